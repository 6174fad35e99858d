//! What a game tells a character.

use crate::runtime::{BlendspaceInput, feet::Stance, is_usable};
use glam::{Vec3, Vec3Swizzles};

/// What the game tells an [`Animator`](super::Animator). Space is glTF's: metres, with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimatorInput {
    /// The point on the ground that the character stands over, in the world.
    pub position: Vec3,
    /// Where the body faces, in degrees about Y. 0 is +Z and 90 is +X, whichever way the model's file faces.
    pub yaw: f32,
    /// Over the ground, in the world, in metres a second. A moving platform's own velocity is no part of it, and its Y
    /// is ignored.
    pub velocity: Vec3,
    /// Whether it has just been put at `position`, so that its feet should not walk there. A jump of more than a leg's
    /// length is taken as one anyway.
    pub teleported: bool,
    /// From 0 to 1: fades the feet stage, on top of the preset's own weight.
    pub feet_weight: f32,
    /// The point in the world to aim at, while it aims.
    pub target: Option<Vec3>,
    /// Whether the game knows it to be off the ground. With a terrain, a jump and a fall are also told from `position`.
    pub is_in_air: bool,
    /// Which of the preset's other sets of gaits it moves by, if any.
    pub gait_set: Option<usize>,
    /// The blendspace's inputs, without those that the character's own motion drives.
    pub axes: BlendspaceInput,
}

impl Default for AnimatorInput {
    fn default() -> Self {
        Self::new(Vec3::ZERO, 0.0, Vec3::ZERO)
    }
}

impl AnimatorInput {
    /// An input that does not aim, with the feet on and the blendspace's inputs at zero.
    pub fn new(position: Vec3, yaw: f32, velocity: Vec3) -> Self {
        let axes = BlendspaceInput::default();
        Self {
            position,
            yaw,
            velocity,
            teleported: false,
            feet_weight: 1.0,
            target: None,
            is_in_air: false,
            gait_set: None,
            axes,
        }
    }

    pub(crate) fn is_usable(&self) -> bool {
        is_usable(self.position)
            && self.yaw.is_finite()
            && is_usable(self.velocity)
            && self.feet_weight.is_finite()
            && self.target.is_none_or(is_usable)
            && self.axes.values.iter().all(|value| value.is_finite())
    }

    pub(super) fn stance(&self) -> Stance {
        Stance { place: self.position.xz(), velocity: self.velocity.xz(), yaw: within_a_turn(self.yaw).to_radians() }
    }
}

/// A remainder is slow, and seldom needed.
fn within_a_turn(degrees: f32) -> f32 {
    if degrees.abs() < 360.0 { degrees } else { degrees % 360.0 }
}
