//! Poses in a row, and the clip that they make.

use crate::runtime::pose::{Clip, Interpolation, Pose, PoseError, Skeleton, Track, Transform, clip::Property};
use glam::Vec4;

/// Frames times joints. A bake of more would not fit in memory.
const MOST_KEYS: f64 = 1.5e7;

/// Values this close are the same, and need no key.
const SAME: f32 = 5e-7;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    #[error("{what} is too long to bake for {joints} joints; shorten it, or lower --fps")]
    TooLong { what: &'static str, joints: usize },
    #[error("the pose overflows: {0}")]
    Overflow(#[from] PoseError),
}

/// Poses at rising times from 0.
#[derive(Default)]
pub struct PoseSequence {
    times: Vec<f32>,
    poses: Vec<Pose>,
}

/// A joint's translation, rotation or scale.
#[derive(Clone, Copy)]
pub struct TrackTarget {
    joint: usize,
    property: Property,
}

fn value_of(transform: Transform, property: Property) -> Vec4 {
    match property {
        Property::Translation => transform.translation.extend(0.0),
        Property::Rotation => Vec4::from(transform.rotation),
        Property::Scale => transform.scale.extend(0.0),
    }
}

/// Refuses a number of frames that would not fit in memory. `what` is what the message calls them.
pub fn check_length(what: &'static str, frames: f64, skeleton: &Skeleton) -> Result<(), BakeError> {
    let joints = skeleton.joints().len();
    if frames * joints as f64 <= MOST_KEYS { Ok(()) } else { Err(BakeError::TooLong { what, joints }) }
}

/// Into how many even spans a clip is cut to be worked on: at each of its own keys, and between them where they are few.
pub fn spans_of(clip: &Clip) -> usize {
    const FEWEST_A_SECOND: f32 = 59.0;
    const MOST_A_SECOND: f32 = 241.0;
    let own = clip.tracks.iter().map(|track| track.times.len() - 1).max().unwrap_or(0).max(1);
    let cuts = (FEWEST_A_SECOND * clip.duration() / own as f32).ceil().max(1.0);
    (own as f32 * cuts).min((MOST_A_SECOND * clip.duration()).ceil()).max(1.0) as usize
}

impl PoseSequence {
    /// Asks `pose_at` for `spans` + 1 even shares of `seconds`, from 0 to 1.
    pub fn sample(
        skeleton: &Skeleton,
        seconds: f64,
        spans: usize,
        mut pose_at: impl FnMut(f64) -> Pose,
    ) -> Result<Self, BakeError> {
        check_length("it", spans as f64, skeleton)?;
        let mut sequence = Self::default();
        for frame in 0..=spans {
            let share = frame as f64 / spans.max(1) as f64;
            sequence.push(share * seconds, pose_at(share));
        }
        Ok(sequence)
    }

    pub fn push(&mut self, seconds: f64, pose: Pose) {
        self.times.push(seconds as f32);
        self.poses.push(pose);
    }

    fn values(&self, target: TrackTarget) -> impl Iterator<Item = Vec4> {
        self.poses.iter().map(move |pose| value_of(pose.local(target.joint), target.property))
    }

    /// What ever leaves its rest in any of `sequences`. It is never empty, so that even a clip that stands still has its
    /// length.
    pub fn moved(sequences: &[&Self], skeleton: &Skeleton) -> Vec<TrackTarget> {
        let mut moved = Vec::new();
        for (joint, own) in skeleton.joints().iter().enumerate() {
            for property in Property::ALL {
                let target = TrackTarget { joint, property };
                let rest = value_of(own.rest, property);
                let mut values = sequences.iter().flat_map(|sequence| sequence.values(target));
                if values.any(|value| !value.abs_diff_eq(rest, SAME)) {
                    moved.push(target);
                }
            }
        }
        if moved.is_empty() {
            moved.push(TrackTarget { joint: skeleton.joints().len() - 1, property: Property::Translation });
        }
        moved
    }

    fn duration(&self) -> f32 {
        self.times.last().copied().unwrap_or(0.0)
    }

    fn track(&self, target: TrackTarget) -> Result<Track, PoseError> {
        let mut values: Vec<Vec4> = self.values(target).collect();
        if target.property == Property::Rotation {
            // Some engines do not take the short way between q and −q.
            for key in 1..values.len() {
                values[key] = values[key] * values[key].dot(values[key - 1]).signum();
            }
        }
        let is_constant = values.iter().all(|other| other.abs_diff_eq(values[0], SAME));
        let mut times = if is_constant { vec![0.0, self.duration()] } else { self.times.clone() };
        times.dedup();
        values.truncate(times.len());
        Track::new(target.joint, target.property, Interpolation::Linear, times, values)
    }

    /// A clip with a track for each of `targets`.
    pub fn clip(&self, name: &str, targets: &[TrackTarget]) -> Result<Clip, BakeError> {
        let tracks = targets.iter().map(|&target| self.track(target)).collect::<Result<_, _>>()?;
        Ok(Clip::new(name, self.duration(), tracks)?)
    }

    /// A clip in which what stays at rest has no track.
    pub fn lean_clip(&self, name: &str, skeleton: &Skeleton) -> Result<Clip, BakeError> {
        self.clip(name, &Self::moved(&[self], skeleton))
    }
}
