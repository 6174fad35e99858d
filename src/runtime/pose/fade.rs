//! A blend from one moving pose to another that never jumps.

use super::{Pose, Transform};
use glam::Quat;

/// The cosine of half the angle between two rotations, above which the short way is not in doubt.
const CLEARLY_SHORT: f32 = 0.5;

/// A plain blend turns each joint the short way, and jumps when the poses move until the other way is shorter. This keeps to
/// the way that it began with.
#[derive(Clone, Debug)]
pub(crate) struct Fade {
    /// Each joint's turn from the one pose to the other, in the last frame. It is none while no blend is under way.
    turns: Vec<Quat>,
    is_under_way: bool,
}

impl Fade {
    pub fn new(joints: usize) -> Self {
        Self { turns: vec![Quat::IDENTITY; joints], is_under_way: false }
    }

    /// Call it in each frame in which one pose is shown alone.
    pub fn rest(&mut self) {
        if std::mem::take(&mut self.is_under_way) {
            self.turns.fill(Quat::IDENTITY);
        }
    }

    /// Moves `pose` a share of the way to `other`.
    pub fn blend(&mut self, pose: &mut Pose, other: &Pose, share: f32) {
        if share >= 1.0 {
            self.rest();
            return pose.copy_from(other);
        }
        self.is_under_way = true;
        for ((own, other), last_turn) in pose.locals.iter_mut().zip(&other.locals).zip(&mut self.turns) {
            let nearness = own.rotation.dot(other.rotation);
            let rotation = if nearness.abs() > CLEARLY_SHORT && last_turn.w > 0.0 {
                *last_turn = Quat::IDENTITY;
                (own.rotation * (1.0 - share) + other.rotation * share.copysign(nearness)).normalize()
            } else {
                let turn = own.rotation.inverse() * other.rotation;
                *last_turn = turn * 1_f32.copysign(turn.dot(*last_turn));
                own.rotation * share_of(*last_turn, share)
            };
            *own = Transform {
                translation: own.translation.lerp(other.translation, share),
                rotation,
                scale: own.scale.lerp(other.scale, share),
            };
        }
    }
}

/// A straight mix is cheap, and even enough up to a half turn. Past that it would whip round in its middle.
fn share_of(turn: Quat, share: f32) -> Quat {
    let mixed = super::unit_rotation(Quat::IDENTITY * (1.0 - share) + turn * share);
    if turn.w >= 0.0 {
        return mixed;
    }
    let even = Quat::from_scaled_axis(turn.xyz().normalize_or_zero() * 2.0 * turn.w.max(-1.0).acos() * share);
    mixed.lerp(even, (-4.0 * turn.w).min(1.0))
}
