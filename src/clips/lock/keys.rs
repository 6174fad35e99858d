//! Gathers the keys of the joints that a lock changes, and puts them in a clip.

use crate::{
    analysis::gait::{sampled::Sampler, stepped::Stepped},
    runtime::pose::{Clip, Interpolation, Pose, PoseError, Track},
};
use glam::{Quat, Vec3};
use std::collections::{BTreeMap, BTreeSet};

/// When a locked clip has keys: at every frame of the sampling, or where a stepped source has its own.
pub struct Timing {
    times: Vec<f32>,
    /// For each, the frame whose pose it shows.
    pub frames: Vec<usize>,
    interpolation: Interpolation,
}

impl Timing {
    pub fn of(source: &Clip, sampler: &Sampler<'_>) -> Self {
        let step_seconds = f64::from(sampler.seconds) / sampler.steps as f64;
        let Some(Stepped { keys, interpolation, .. }) = Stepped::of(source) else {
            let frames: Vec<usize> = (0..=sampler.steps).collect();
            let times = frames.iter().map(|&frame| (frame as f64 * step_seconds) as f32).collect();
            return Self { times, frames, interpolation: Interpolation::Linear };
        };
        let frame_at = |seconds: f32| ((f64::from(seconds) / step_seconds).round() as usize).min(sampler.steps);
        Self {
            times: keys.iter().map(|key| key.time).collect(),
            frames: keys.iter().map(|key| frame_at(key.since)).collect(),
            interpolation,
        }
    }
}

/// By joint.
pub struct Keys {
    rotations: BTreeMap<usize, Vec<Quat>>,
    translations: BTreeMap<usize, Vec<Vec3>>,
}

impl Keys {
    pub fn new(turned: BTreeSet<usize>, moved: BTreeSet<usize>) -> Self {
        Self {
            rotations: turned.into_iter().map(|joint| (joint, Vec::new())).collect(),
            translations: moved.into_iter().map(|joint| (joint, Vec::new())).collect(),
        }
    }

    pub fn push(&mut self, pose: &Pose) {
        for (&joint, keys) in &mut self.rotations {
            // Each key takes the sign that is nearer to the one before, so that any player goes the short way.
            let rotation = pose.local(joint).rotation;
            keys.push(rotation * keys.last().map_or(1.0, |before| rotation.dot(*before).signum()));
        }
        for (&joint, keys) in &mut self.translations {
            keys.push(pose.local(joint).translation);
        }
    }

    /// A copy of `source` in which these keys replace those of the same joint and property.
    pub fn over(&self, source: &Clip, timing: &Timing) -> Result<Clip, PoseError> {
        let mut tracks = Vec::new();
        for (&joint, keys) in &self.rotations {
            tracks.push(Track::rotation(joint, timing.interpolation, &timing.times, keys)?);
        }
        for (&joint, keys) in &self.translations {
            tracks.push(Track::translation(joint, timing.interpolation, &timing.times, keys)?);
        }
        let is_replaced = |old: &Track| tracks.iter().any(|new| new.joint == old.joint && new.property == old.property);
        let kept: Vec<Track> = source.tracks.iter().filter(|old| !is_replaced(old)).cloned().collect();
        tracks.extend(kept);
        Clip::new(source.name(), source.duration(), tracks)
    }
}
