//! How the body as a whole travels, and whether the clip loops.

use super::sampled::SampledClip;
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
/// Some loops leave out the key that would repeat their first, so the gap may be wider by the motion of this many keys.
const SEAM_KEYS: f32 = 1.5;

/// The travel of the hips over the ground.
#[derive(Clone, Copy)]
pub struct RootMotion {
    /// From the first frame to the last, in metres a second.
    pub velocity: Vec2,
    pub unsteady: Option<Unsteady>,
}

/// Why a root has no one velocity.
#[derive(Clone, Copy)]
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
    pub fn of(sampled: &SampledClip, hips: usize, height: f32) -> Option<Self> {
        let third = sampled.steps / 3;
        let velocity = mean_velocity(sampled, hips, 0, sampled.steps);
        let early = mean_velocity(sampled, hips, 0, third);
        let late = mean_velocity(sampled, hips, sampled.steps - third, sampled.steps);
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

/// A joint's velocity over the ground between two frames.
fn mean_velocity(sampled: &SampledClip, joint: usize, from: usize, to: usize) -> Vec2 {
    let moved = sampled.place(to, joint) - sampled.place(from, joint);
    moved.xz() / ((to - from) as f32 * sampled.step_seconds())
}

/// How far the root goes in the whole clip.
pub fn travel(root: Option<RootMotion>, sampled: &SampledClip) -> Vec3 {
    let velocity = root.map_or(Vec2::ZERO, |root| root.velocity);
    Vec3::new(velocity.x, 0.0, velocity.y) * sampled.seconds
}

/// Whether the body ends as it began, but for its `travel`.
pub fn loops(sampled: &SampledClip, body: &[usize], travel: Vec3, height: f32) -> bool {
    body.iter().all(|&joint| joint_loops(sampled, joint, travel, height))
}

fn joint_loops(sampled: &SampledClip, joint: usize, travel: Vec3, height: f32) -> bool {
    let moved_in_place = |from: usize, to: usize| {
        let carried = travel * ((to - from) as f32 / sampled.steps as f32);
        (sampled.place(to, joint) - sampled.place(from, joint) - carried).length()
    };
    let over_first_key = moved_in_place(0, sampled.key_steps);
    let over_last_key = moved_in_place(sampled.steps - sampled.key_steps, sampled.steps);
    moved_in_place(0, sampled.steps) < SEAM_GAP * height + SEAM_KEYS * over_first_key.max(over_last_key)
}
