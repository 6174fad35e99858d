//! Poses that are made from a gait, for a character with no clip of its own: one to stand in, and one for the air.

use super::{
    linkage::Linkage,
    sequence::{BakeError, PoseSequence},
};
use crate::runtime::{
    BodyLeg,
    body::{BodyClip, BodyParts},
    character::AIR_POSE,
    pose::{Clip, Pose, Skeleton},
};
use glam::{Quat, Vec3};

/// The brackets keep it apart from a model's own clips.
const NAME: &str = "(stance)";
/// The mean is over this many moments of the walk.
const MOMENTS: u8 = 25;
/// A foot is flat this far through its toe's contact, before the heel rises.
const FLAT_SHARE: f32 = 0.3;

/// As a share of the way from the ankle to the hip: how far the legs are drawn up in the air.
const TUCK: f32 = 0.16;

/// A clip that holds the walk's mean pose, with each foot flat on the ground. `walk` is one of the body's clips.
pub(crate) fn from_walk(parts: &BodyParts, walk: &BodyClip) -> Result<Clip, BakeError> {
    let linkage = Linkage::new(&parts.skeleton, &parts.links);
    let clip = &walk.clip.source;
    let pose_at = |seconds: f32| linked_pose_at(parts, &linkage, walk, seconds);
    let mut stance = pose_at(0.0);
    for moment in 1..MOMENTS {
        let share = f32::from(moment) / f32::from(MOMENTS);
        stance.blend(&pose_at(share * clip.duration()), 1.0 / f32::from(moment + 1));
    }
    for (index, leg) in parts.legs.iter().enumerate() {
        if let Some(contact) = walk.contacts.iter().find(|contact| contact.foot == index) {
            let flat = pose_at(contact.from + FLAT_SHARE * (contact.to - contact.from));
            stand_leg(&linkage.linked, leg, &flat, parts.legs.len() == 2, &mut stance);
        }
    }
    held(parts, &linkage, stance, walk, NAME)
}

/// A clip that holds the moment of a gait at which its feet are highest, with the legs drawn up.
pub(crate) fn in_the_air(parts: &BodyParts, gait: &BodyClip) -> Result<Clip, BakeError> {
    let linkage = Linkage::new(&parts.skeleton, &parts.links);
    let place = |pose: &Pose, joint: usize| pose.model_matrix(&linkage.linked, joint).translation;
    let lowest = |pose: &Pose| parts.legs.iter().map(|leg| place(pose, leg.foot).y).fold(f32::INFINITY, f32::min);
    let mut highest = linked_pose_at(parts, &linkage, gait, 0.0);
    for moment in 1..MOMENTS {
        let pose =
            linked_pose_at(parts, &linkage, gait, f32::from(moment) / f32::from(MOMENTS) * gait.clip.source.duration());
        if lowest(&pose) > lowest(&highest) {
            highest = pose;
        }
    }
    for bones in parts.legs.iter().filter_map(|leg| leg.bones).filter(|bones| bones.end != bones.middle) {
        let mut model_from_ankle = highest.model_matrix(&linkage.linked, bones.end);
        model_from_ankle.translation = model_from_ankle.translation.lerp(place(&highest, bones.upper), TUCK);
        bones.plant(&linkage.linked, &mut highest, model_from_ankle);
    }
    held(parts, &linkage, highest, gait, AIR_POSE)
}

fn linked_pose_at(parts: &BodyParts, linkage: &Linkage<'_>, gait: &BodyClip, seconds: f32) -> Pose {
    let mut pose = Pose::rest(&parts.skeleton);
    gait.clip.source.sample_looped(seconds.into(), &mut pose);
    linkage.linked_pose(&pose)
}

/// A clip of one linked pose that was taken from `gait`, turned to face ahead.
fn held(
    parts: &BodyParts,
    linkage: &Linkage<'_>,
    linked_pose: Pose,
    gait: &BodyClip,
    name: &str,
) -> Result<Clip, BakeError> {
    let mut pose = Pose::rest(&parts.skeleton);
    linkage.edit(&mut pose, |linked| *linked = linked_pose);
    let (turn, origin) = (Quat::from_rotation_y(-gait.heading), parts.standing.origin);
    pose.move_roots(&parts.roots, turn, origin - turn * origin);
    PoseSequence::sample(&parts.skeleton, 1.0, 1, |_| pose.clone())?.lean_clip(name, &parts.skeleton)
}

/// Gives `stance` the leg as `flat` has it. A biped's ankle is put under its hip.
fn stand_leg(skeleton: &Skeleton, leg: &BodyLeg, flat: &Pose, is_biped: bool, stance: &mut Pose) {
    let Some(bones) = leg.bones else { return };
    for joint in (0..skeleton.joints().len()).filter(|&joint| skeleton.carries(bones.upper, joint)) {
        stance.set_local(joint, flat.local(joint));
    }
    if bones.end == bones.middle {
        return;
    }
    let mut model_from_ankle = flat.model_matrix(skeleton, bones.end);
    if is_biped {
        let hip = Vec3::from(stance.model_matrix(skeleton, bones.upper).translation);
        model_from_ankle.translation = hip.with_y(model_from_ankle.translation.y).into();
    }
    bones.plant(skeleton, stance, model_from_ankle);
}
