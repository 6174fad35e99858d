//! Bakes the slide out of a clip: each planted foot is held to the ground by its leg.
//!
//! Each toe is pinned for its contacts. Where that would stretch a leg, the heel rises, and then the hips come down.

mod chain;
mod leg;
mod pins;
mod smoothing;

use crate::{
    analysis::gait::{Gait, hips, sampled::SampledClip},
    runtime::pose::{Clip, Interpolation, Pose, PoseError, Skeleton, Track, clip::Property},
};
use glam::{Quat, Vec3};
use leg::LockedLeg;
use smoothing::Window;
use std::collections::BTreeSet;

/// As a share of a cycle: the heels and the hips are smoothed this far either way, so that neither jerks.
const SMOOTHING: f32 = 0.04;

#[derive(Clone, Debug, thiserror::Error)]
pub enum LockError {
    #[error("it has no speed to hold its feet at")]
    NoSpeed,
    #[error("{foot} has no thigh and shin to be held by")]
    NoLeg { foot: String },
    #[error("the pose overflows: {0}")]
    Overflow(#[from] PoseError),
}

/// `clip` with its feet held at the velocity of `gait`, which is its own measurement. `unit` is in metres.
pub fn lock(skeleton: &Skeleton, clip: &Clip, gait: &Gait, unit: f32) -> Result<Clip, LockError> {
    let ground_velocity = gait.velocity.filter(|_| !gait.legs.is_empty()).ok_or(LockError::NoSpeed)?;
    let sampled = SampledClip::of_clip(skeleton, clip, unit);
    let cycle_seconds = gait.cycle_seconds.unwrap_or(gait.seconds);
    let window =
        Window { radius: (SMOOTHING * cycle_seconds / sampled.step_seconds()).ceil() as usize, loops: gait.loops };

    let hips = if gait.legs.len() > 1 { hips(skeleton, gait.legs.iter().map(|leg| leg.foot)) } else { None };
    let mut legs = Vec::new();
    for leg in &gait.legs {
        let chain = chain::find(&sampled, skeleton, leg.foot, hips)
            .ok_or_else(|| LockError::NoLeg { foot: skeleton.joints()[leg.foot].name.clone() })?;
        let shifts = pins::toe_shifts(gait, leg, ground_velocity);
        legs.push(LockedLeg::new(&sampled, leg.foot, chain, &shifts, window));
    }
    let carrier = carrier(skeleton, clip, &legs);
    let drops = hip_drops(&legs, sampled.steps, window);

    let times: Vec<f32> =
        (0..=sampled.steps).map(|frame| frame as f32 / sampled.steps as f32 * clip.duration()).collect();
    let mut poses = Vec::with_capacity(times.len());
    for (frame, &time) in times.iter().enumerate() {
        let mut pose = Pose::rest(skeleton);
        clip.sample(time, &mut pose);
        if let Some(carrier) = carrier {
            lower(skeleton, &mut pose, carrier, Vec3::Y * drops[frame] / unit);
        }
        for leg in &legs {
            leg.plant(frame, unit, skeleton, &mut pose);
        }
        poses.push(pose);
    }

    let mut tracks = Vec::new();
    for joint in turned_joints(&legs) {
        tracks.push(rotation_track(joint, &times, &poses)?);
    }
    if let Some(carrier) = carrier {
        tracks.push(translation_track(carrier, &times, &poses)?);
    }
    Ok(with_tracks(clip, tracks)?)
}

/// The joint by which the body is lowered. It is above every leg, and is one that the clip itself moves the body by if
/// there is one, so that no bone is stretched.
fn carrier(skeleton: &Skeleton, clip: &Clip, legs: &[LockedLeg<'_>]) -> Option<usize> {
    let carries_all = |&joint: &usize| legs.iter().all(|leg| skeleton.carries(joint, leg.foot));
    let above_all: Vec<usize> = skeleton.chain_to_root(legs[0].chain.upper).skip(1).filter(carries_all).collect();
    above_all.iter().find(|&&joint| is_translated(clip, joint)).or(above_all.last()).copied()
}

fn is_translated(clip: &Clip, joint: usize) -> bool {
    clip.tracks.iter().any(|track| track.joint == joint && track.property == Property::Translation && track.moves())
}

/// How far the hips come down at each frame, in metres, for every ankle to be within reach.
fn hip_drops(legs: &[LockedLeg<'_>], steps: usize, window: Window) -> Vec<f32> {
    let needed: Vec<f32> =
        (0..=steps).map(|frame| legs.iter().map(|leg| leg.hip_drop(frame)).fold(0.0, f32::max)).collect();
    window.smooth_above(&needed)
}

/// Moves a joint back by `drop`, which is in the model's space.
fn lower(skeleton: &Skeleton, pose: &mut Pose, joint: usize, drop: Vec3) {
    let mut local = pose.local(joint);
    local.translation -= pose.parent_matrix(skeleton, joint).inverse().transform_vector3(drop);
    pose.set_local(joint, local);
}

fn turned_joints(legs: &[LockedLeg<'_>]) -> BTreeSet<usize> {
    legs.iter().flat_map(|leg| [leg.chain.upper, leg.chain.middle, leg.chain.end, leg.foot]).collect()
}

fn rotation_track(joint: usize, times: &[f32], poses: &[Pose]) -> Result<Track, PoseError> {
    let mut rotations: Vec<Quat> = poses.iter().map(|pose| pose.local(joint).rotation).collect();
    // Each key takes the sign that is nearer to the one before, so that any player goes the short way between them.
    for key in 1..rotations.len() {
        rotations[key] = rotations[key] * rotations[key].dot(rotations[key - 1]).signum();
    }
    Track::rotation(joint, Interpolation::Linear, times, &rotations)
}

fn translation_track(joint: usize, times: &[f32], poses: &[Pose]) -> Result<Track, PoseError> {
    let translations: Vec<Vec3> = poses.iter().map(|pose| pose.local(joint).translation).collect();
    Track::translation(joint, Interpolation::Linear, times, &translations)
}

/// A copy of `clip` in which `tracks` replace those of the same joint and property.
fn with_tracks(clip: &Clip, mut tracks: Vec<Track>) -> Result<Clip, PoseError> {
    let is_replaced = |old: &Track| tracks.iter().any(|new| new.joint == old.joint && new.property == old.property);
    let kept: Vec<Track> = clip.tracks.iter().filter(|old| !is_replaced(old)).cloned().collect();
    tracks.extend(kept);
    Clip::new(clip.name(), clip.duration(), tracks)
}
