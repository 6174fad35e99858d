//! How the body as a whole travels, and whether the clip loops.

use super::{
    sampled::{SampledClip, Sampler},
    trunk::Trunk,
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::fmt;

/// In body heights: less travel than this over a whole clip is sway.
pub const SHORTEST_TRAVEL: f32 = 0.12;

// A steady root goes about the same way in the first third of a clip as in the last. It surges and sways with each
// step, so the limits are wide.

/// As a share of the mean speed.
const GREATEST_SPEED_CHANGE: f32 = 0.45;
const GREATEST_TURN_DEGREES: f32 = 35.0;

/// In body heights: a joint of a loop ends this near to where it began, since few loops close exactly.
const SEAM_GAP: f32 = 0.03;
/// A joint that is no part of a leg may end this far off. An arm that jumps does not stop the steps from repeating.
const UPPER_SEAM_GAP: f32 = 0.08;
/// Some loops leave out the key that would repeat their first, so the gap may be wider by the motion of this many keys.
const SEAM_KEYS: f32 = 1.5;
/// A clip whose gap is no wider than the motion of this many keys may be a loop that was cut short.
const SHORT_SEAM_KEYS: f32 = 6.0;

/// The travel of the hips over the ground.
#[derive(Clone, Copy)]
pub struct RootMotion {
    /// From the first frame to the last, in metres a second.
    pub velocity: Vec2,
    pub unsteady: Option<Unsteady>,
}

/// Why a root has no one velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unsteady {
    ChangesSpeed,
    Turns,
}

impl fmt::Display for Unsteady {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ChangesSpeed => "speeds up or slows down",
            Self::Turns => "turns",
        })
    }
}

impl RootMotion {
    /// None where the clip is in place.
    pub fn of(sampled: &SampledClip, trunk: &Trunk, height: f32) -> Option<Self> {
        let third = sampled.steps / 3;
        let velocity = mean_velocity(sampled, trunk, 0, sampled.steps);
        let early = mean_velocity(sampled, trunk, 0, third);
        let late = mean_velocity(sampled, trunk, sampled.steps - third, sampled.steps);
        let unsteady = if (early.length() - late.length()).abs() > GREATEST_SPEED_CHANGE * velocity.length() {
            Some(Unsteady::ChangesSpeed)
        } else if early.angle_to(late).abs() > GREATEST_TURN_DEGREES.to_radians() {
            Some(Unsteady::Turns)
        } else {
            None
        };
        (velocity.length() * sampled.seconds > SHORTEST_TRAVEL * height).then_some(Self { velocity, unsteady })
    }
}

/// The trunk's velocity over the ground between two frames.
fn mean_velocity(sampled: &SampledClip, trunk: &Trunk, from: usize, to: usize) -> Vec2 {
    let moved = trunk.place(sampled, to) - trunk.place(sampled, from);
    moved.xz() / ((to - from) as f32 * sampled.step_seconds())
}

/// How far the root goes in the whole clip.
pub fn travel(root: Option<RootMotion>, seconds: f32) -> Vec3 {
    let velocity = root.map_or(Vec2::ZERO, |root| root.velocity);
    Vec3::new(velocity.x, 0.0, velocity.y) * seconds
}

/// How a clip's end meets its start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seam {
    Closed,
    /// A few more keys would close it.
    Short,
    Open,
}

impl Seam {
    /// `travel` is how far the body goes in the whole clip. `legs` has the joints that the feet hang from.
    pub fn of(sampler: &Sampler<'_>, body: &[usize], legs: &[usize], travel: Vec3, height: f32) -> Self {
        let Sampler { steps, key_steps, .. } = *sampler;
        let [first, second, last_but_one, last] =
            [0, key_steps, steps - key_steps, steps].map(|frame| sampler.places(frame));
        let key_travel = travel * (key_steps as f32 / steps as f32);
        let closes_within = |keys: f32| {
            body.iter().all(|&joint| {
                let over_first_key = (second[joint] - first[joint] - key_travel).length();
                let over_last_key = (last[joint] - last_but_one[joint] - key_travel).length();
                let gap = (last[joint] - first[joint] - travel).length();
                // A root or a prop may stay behind.
                let is_left_behind = last[joint] == first[joint];
                let allowed = if legs.is_empty() || legs.contains(&joint) { SEAM_GAP } else { UPPER_SEAM_GAP };
                is_left_behind || gap < allowed * height + keys * over_first_key.max(over_last_key)
            })
        };
        if closes_within(SEAM_KEYS) {
            Self::Closed
        } else if closes_within(SHORT_SEAM_KEYS) {
            Self::Short
        } else {
            Self::Open
        }
    }
}
