//! A blend from one moving pose to another that never jumps.

use super::{Pose, Transform, matrices::transposed};
use glam::{Quat, Vec4};
use std::ops::Range;

/// The cosine of half the angle between two rotations, above which the short way is not in doubt.
const CLEARLY_SHORT: f32 = 0.5;

/// A plain blend turns each joint the short way, and jumps when the poses move until the other way is shorter. This keeps to
/// the way that it began with.
#[derive(Clone, Debug)]
pub(crate) struct Fade {
    /// Each joint's turn from the one pose to the other, in the last frame. It is none for a joint that is near.
    turns: Vec<Quat>,
    has_far_joint: bool,
}

impl Fade {
    pub fn new(joints: usize) -> Self {
        Self { turns: vec![Quat::IDENTITY; joints], has_far_joint: false }
    }

    /// Call it in each frame in which one pose is shown alone.
    pub fn rest(&mut self) {
        if std::mem::take(&mut self.has_far_joint) {
            self.turns.fill(Quat::IDENTITY);
        }
    }

    /// Moves `pose` a share of the way to `other`.
    pub fn blend(&mut self, pose: &mut Pose, other: &Pose, share: f32) {
        self.blend_joints(0..self.turns.len(), pose, other, share);
    }

    /// The same, for two poses that differ only in `joints`.
    pub fn blend_joints(&mut self, joints: Range<usize>, pose: &mut Pose, other: &Pose, share: f32) {
        if share >= 1.0 {
            self.rest();
            return pose.copy_from(other);
        }
        // Four at a time is faster than three one by one.
        let count = joints.len().next_multiple_of(4).min(self.turns.len());
        let first = joints.start.min(self.turns.len() - count);
        let joints = first..first + count;
        let (own_groups, own_rest) = pose.locals[joints.clone()].as_chunks_mut::<4>();
        let (other_groups, other_rest) = other.locals[joints.clone()].as_chunks::<4>();
        let (turn_groups, turn_rest) = self.turns[joints].as_chunks_mut::<4>();
        let mut has_far_joint = blend_each(own_rest, other_rest, turn_rest, share);
        for ((own, other), last_turns) in own_groups.iter_mut().zip(other_groups).zip(turn_groups) {
            let are_plain = !self.has_far_joint || *last_turns == [Quat::IDENTITY; 4];
            match near_rotations(own, other, share).filter(|_| are_plain) {
                Some(rotations) => {
                    for ((own, other), rotation) in own.iter_mut().zip(other).zip(rotations) {
                        *own = with_rotation(own, other, share, rotation);
                    }
                }
                None => has_far_joint |= blend_each(own, other, last_turns, share),
            }
        }
        self.has_far_joint = has_far_joint;
    }
}

/// Four joints' mixed rotations at once, unless the short way is in doubt for one of them.
#[inline(always)]
fn near_rotations(own: &[Transform; 4], other: &[Transform; 4], share: f32) -> Option<[Quat; 4]> {
    let products = std::array::from_fn(|lane| Vec4::from(own[lane].rotation) * Vec4::from(other[lane].rotation));
    let [x, y, z, w] = transposed(products);
    let nearness = (x + y) + (z + w);
    if !nearness.abs().cmpgt(Vec4::splat(CLEARLY_SHORT)).all() {
        return None;
    }
    // A straight mix falls short of unit length by this much, squared.
    let short = (Vec4::ONE - nearness.abs()) * (2.0 * share * (1.0 - share));
    let to_unit = (Vec4::ONE - short).sqrt().recip();
    let (kept, taken) = (to_unit * (1.0 - share), (to_unit * share).copysign(nearness));
    Some(std::array::from_fn(|lane| own[lane].rotation * kept[lane] + other[lane].rotation * taken[lane]))
}

/// Gives whether any of the joints is far.
fn blend_each(own: &mut [Transform], other: &[Transform], last_turns: &mut [Quat], share: f32) -> bool {
    let mut has_far_joint = false;
    for ((own, other), last_turn) in own.iter_mut().zip(other).zip(last_turns) {
        let turn = own.rotation.inverse() * other.rotation;
        let is_near = turn.w.abs() > CLEARLY_SHORT && last_turn.w > 0.0;
        let turn = turn * 1_f32.copysign(if is_near { turn.w } else { turn.dot(*last_turn) });
        *own = with_rotation(own, other, share, own.rotation * share_of(turn, share));
        *last_turn = if is_near { Quat::IDENTITY } else { turn };
        has_far_joint |= !is_near;
    }
    has_far_joint
}

#[inline(always)]
fn with_rotation(own: &Transform, other: &Transform, share: f32, rotation: Quat) -> Transform {
    Transform {
        translation: own.translation + (other.translation - own.translation) * share,
        rotation,
        scale: own.scale + (other.scale - own.scale) * share,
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
