//! A pose to stand in, made from a walk: the walk's mean pose, with each foot flat on the ground.

use super::{
    linkage::Linkage,
    sequence::{BakeError, PoseSequence},
};
use crate::runtime::{
    BodyLeg,
    body::{BodyClip, BodyParts},
    pose::{Clip, Pose, Skeleton},
};
use glam::{Quat, Vec3};

/// The brackets keep it apart from a model's own clips.
const NAME: &str = "(stance)";
/// The mean is over this many moments of the walk.
const MOMENTS: u8 = 25;
/// A foot is flat this far through its toe's contact, before the heel rises.
const FLAT_SHARE: f32 = 0.3;

/// A clip that holds the stance. `walk` is one of the body's clips.
pub(crate) fn from_walk(parts: &BodyParts, walk: &BodyClip) -> Result<Clip, BakeError> {
    let linkage = Linkage::new(&parts.skeleton, &parts.links);
    let clip = &walk.clip.source;
    let pose_at = |seconds: f32| {
        let mut pose = Pose::rest(&parts.skeleton);
        clip.sample_looped(seconds.into(), &mut pose);
        linkage.linked_pose(&pose)
    };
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
    let mut pose = Pose::rest(&parts.skeleton);
    linkage.edit(&mut pose, |linked| *linked = stance);
    let (turn, origin) = (Quat::from_rotation_y(-walk.heading), parts.standing.origin);
    pose.move_roots(&parts.roots, turn, origin - turn * origin);
    PoseSequence::sample(&parts.skeleton, 1.0, 1, |_| pose.clone())?.lean_clip(NAME, &parts.skeleton)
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
