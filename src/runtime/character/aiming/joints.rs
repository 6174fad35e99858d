//! The few joints that an aim turns, with their matrices in the character's space.

use crate::runtime::pose::{Pose, Skeleton, TwoBoneChain, unit_rotation};
use glam::{Affine3A, Quat, Vec3, Vec3A};

/// An arm is straightened no further than this share of its length.
const STRAIGHTEST: f32 = 0.9995;
/// As a share of an arm's length: an elbow that is bent by less than about this goes downward.
const ELBOW_BIAS: f32 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct Joints {
    character_from_model: Affine3A,
    /// Each joint that is followed, with its parent, after that parent.
    order: Vec<(usize, Option<usize>)>,
    /// By joint. Only those that are followed are kept up.
    matrices: Vec<Affine3A>,
    parents: Vec<Option<usize>>,
    /// By joint, for the last that was read below.
    is_below: Vec<bool>,
}

impl Joints {
    /// Follows `ends`, and all above them.
    pub fn new(skeleton: &Skeleton, character_from_model: Affine3A, ends: impl Iterator<Item = usize>) -> Self {
        let parents: Vec<Option<usize>> = skeleton.joints().iter().map(|joint| joint.parent).collect();
        let mut is_followed = vec![false; parents.len()];
        for joint in ends.flat_map(|end| skeleton.chain_to_root(end)) {
            is_followed[joint] = true;
        }
        let followed = skeleton.parents_first().iter().filter(|&&joint| is_followed[joint]);
        Self {
            character_from_model,
            order: followed.map(|&joint| (joint, parents[joint])).collect(),
            matrices: vec![Affine3A::IDENTITY; parents.len()],
            is_below: vec![false; parents.len()],
            parents,
        }
    }

    pub fn read(&mut self, pose: &Pose) {
        for &(joint, parent) in &self.order {
            let above = parent.map_or(self.character_from_model, |parent| self.matrices[parent]);
            self.matrices[joint] = above * pose.local(joint).matrix();
        }
    }

    /// Reads one joint again, with all that is below it.
    pub fn read_below(&mut self, top: usize, pose: &Pose) {
        self.is_below.fill(false);
        for &(joint, parent) in self.order.iter().skip_while(|own| own.0 != top) {
            self.is_below[joint] = joint == top || parent.is_some_and(|parent| self.is_below[parent]);
            if !self.is_below[joint] {
                continue;
            }
            let above = parent.map_or(self.character_from_model, |parent| self.matrices[parent]);
            self.matrices[joint] = above * pose.local(joint).matrix();
        }
    }

    pub fn matrix(&self, joint: usize) -> Affine3A {
        self.matrices[joint]
    }

    pub fn place(&self, joint: usize) -> Vec3 {
        self.matrices[joint].translation.into()
    }

    /// Turns a joint about its own place, by a turn in the character's space as the joints were last read.
    pub fn turn(&self, joint: usize, turn: Quat, pose: &mut Pose) {
        let above = self.parents[joint].map_or(self.character_from_model, |parent| self.matrices[parent]).matrix3;
        let sine = Vec3A::from(turn.xyz());
        let axis = (above.transpose() * sine).normalize_or_zero() * above.determinant().signum();
        let mut local = pose.local(joint);
        local.rotation = unit_rotation(Quat::from_vec4((axis * sine.length()).extend(turn.w)) * local.rotation);
        pose.set_local(joint, local);
    }

    /// Shares a turn evenly among joints that each hang below the one before.
    pub fn share(&self, joints: &[usize], turn: Quat, pose: &mut Pose) {
        let step = Quat::from_scaled_axis(turn.to_scaled_axis() / joints.len().max(1) as f32);
        for &joint in joints {
            self.turn(joint, step, pose);
        }
    }

    /// How much further than an arm can reach `goal` is, as a vector from the goal toward the shoulder.
    pub fn shortfall(&self, arm: TwoBoneChain, goal: Vec3) -> Vec3 {
        let [shoulder, elbow, wrist] = [arm.upper, arm.middle, arm.end].map(|joint| self.place(joint));
        let reach = STRAIGHTEST * (shoulder.distance(elbow) + elbow.distance(wrist));
        (shoulder - goal) - (shoulder - goal).clamp_length_max(reach)
    }

    /// Puts an arm's wrist at `goal`, with its hand turned by `hand_turn` from how it is. The elbow stays on its side.
    pub fn reach(&mut self, arm: TwoBoneChain, goal: Vec3, hand_turn: Quat, pose: &mut Pose) {
        let [shoulder, elbow, wrist] = [arm.upper, arm.middle, arm.end].map(|joint| self.place(joint));
        let (upper, lower) = (shoulder.distance(elbow), elbow.distance(wrist));
        let (Some(was), Some(toward)) = ((wrist - shoulder).try_normalize(), (goal - shoulder).try_normalize()) else {
            return;
        };
        let distance = shoulder.distance(goal).min(upper + lower).max((upper - lower).abs());
        let side =
            arc(was, toward) * (elbow - shoulder).reject_from_normalized(was) - Vec3::Y * ELBOW_BIAS * (upper + lower);
        let along = (distance * distance + upper * upper - lower * lower) / (2.0 * distance);
        let out = (upper * upper - along * along).max(0.0).sqrt();
        let new_elbow = toward * along + side.reject_from_normalized(toward).normalize_or_zero() * out;
        let upper_turn = arc(elbow - shoulder, new_elbow);
        let lower_turn = arc(upper_turn * (wrist - elbow), toward * distance - new_elbow) * upper_turn;
        self.turn(arm.upper, upper_turn, pose);
        self.turn(arm.middle, upper_turn.inverse() * lower_turn, pose);
        self.turn(arm.end, lower_turn.inverse() * hand_turn, pose);
        self.read_below(arm.upper, pose);
    }
}

/// The shortest turn from one direction to another, or none where either has no length.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    // Unlike glam's own, this does not round a small turn to none.
    unit_rotation(Quat::from_vec4(
        from.cross(to).extend(from.dot(to) + (from.length_squared() * to.length_squared()).sqrt()),
    ))
}
