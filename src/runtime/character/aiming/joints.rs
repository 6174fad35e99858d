//! The few joints that an aim turns, with their matrices in the character's space.

use crate::{
    math::plan::about,
    runtime::pose::{Pose, Skeleton, TwoBoneChain, unit_rotation},
};
use glam::{Affine3A, Quat, Vec3, Vec3A};

/// An arm is straightened no further than this share of its length.
const STRAIGHTEST: f32 = 0.9995;
/// As a share of an arm's length: an elbow that is bent by less than about this goes downward.
const ELBOW_BIAS: f32 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct Joints {
    character_from_model: Affine3A,
    /// Depth first, so that all that is below a joint comes straight after it.
    followed: Vec<Followed>,
    /// By joint: its slot in `followed`.
    slots: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Followed {
    joint: usize,
    /// These two are slots. `end` is the first after it that is not below it.
    parent: Option<usize>,
    end: usize,
    matrix: Affine3A,
    local_matrix: Affine3A,
    /// Whether the pose has changed since `matrix` was read, and since `local_matrix` was.
    is_stale: bool,
    is_local_stale: bool,
    /// The child that leads to the joint which is being read.
    next: usize,
}

impl Joints {
    /// Follows `ends`, and all above them.
    pub fn new(skeleton: &Skeleton, character_from_model: Affine3A, ends: impl Iterator<Item = usize>) -> Self {
        let mut is_followed = vec![false; skeleton.joints().len()];
        for joint in ends.flat_map(|end| skeleton.chain_to_root(end)) {
            is_followed[joint] = true;
        }
        let mut slots = vec![0; is_followed.len()];
        let mut followed: Vec<Followed> = Vec::new();
        for &joint in skeleton.parents_first().iter().filter(|&&joint| is_followed[joint]) {
            slots[joint] = followed.len();
            let parent = skeleton.parent(joint).map(|parent| slots[parent]);
            let (matrix, local_matrix) = (Affine3A::IDENTITY, Affine3A::IDENTITY);
            followed.push(Followed {
                joint,
                parent,
                end: 0,
                matrix,
                local_matrix,
                is_stale: true,
                is_local_stale: true,
                next: 0,
            });
            for above in skeleton.chain_to_root(joint) {
                followed[slots[above]].end = followed.len();
            }
        }
        Self { character_from_model, followed, slots }
    }

    /// Call it before reading from another pose.
    pub fn forget(&mut self) {
        for own in &mut self.followed {
            own.is_stale = true;
            own.is_local_stale = true;
        }
    }

    /// A joint's matrix. Only what has been turned since it was last read is worked out again.
    #[inline]
    pub fn read(&mut self, joint: usize, pose: &Pose) -> Affine3A {
        let slot = self.slots[joint];
        if self.followed[slot].is_stale {
            self.refresh(slot, pose);
        }
        self.followed[slot].matrix
    }

    /// Climbs to the highest joint that is stale, and works down from there.
    fn refresh(&mut self, wanted: usize, pose: &Pose) {
        let mut slot = wanted;
        while let Some(parent) = self.followed[slot].parent.filter(|&parent| self.followed[parent].is_stale) {
            self.followed[parent].next = slot;
            slot = parent;
        }
        let mut matrix = *self.above(slot);
        loop {
            let own = &mut self.followed[slot];
            if std::mem::take(&mut own.is_local_stale) {
                own.local_matrix = pose.local(own.joint).matrix();
            }
            matrix *= own.local_matrix;
            own.matrix = matrix;
            own.is_stale = false;
            if slot == wanted {
                return;
            }
            slot = own.next;
        }
    }

    pub fn place(&mut self, joint: usize, pose: &Pose) -> Vec3 {
        self.read(joint, pose).translation.into()
    }

    fn above(&self, slot: usize) -> &Affine3A {
        self.followed[slot].parent.map_or(&self.character_from_model, |parent| &self.followed[parent].matrix)
    }

    /// Turns a joint about its own place, by a turn in the character's space as its parent was last read.
    pub fn turn(&mut self, joint: usize, turn: Quat, pose: &mut Pose) {
        let slot = self.slots[joint];
        let above = self.above(slot).matrix3;
        let sine = Vec3A::from(turn.xyz());
        let axis = above.transpose() * sine;
        let scale = (sine.length_squared() / axis.length_squared()).sqrt().copysign(above.determinant());
        if scale.is_finite() {
            pose.turn(joint, Quat::from_vec4((axis * scale).extend(turn.w)));
        }
        self.followed[slot].is_local_stale = true;
        let end = self.followed[slot].end;
        for below in &mut self.followed[slot..end] {
            below.is_stale = true;
        }
    }

    /// Shares a turn evenly among joints that each hang below the one before. `turn` is an axis times an angle.
    pub fn share(&mut self, joints: &[usize], turn: Vec3, pose: &mut Pose) {
        let Some(&last) = joints.last() else { return };
        self.read(last, pose);
        let step = Quat::from_scaled_axis(turn / joints.len() as f32);
        for &joint in joints {
            self.turn(joint, step, pose);
        }
    }

    /// Turns joints that each hang below the one before, so that each has gone an even share further round `yaw`, and up
    /// `pitch` about `right`. The angles are in radians.
    pub fn share_angles(&mut self, joints: &[usize], yaw: f32, pitch: f32, right: Vec3, pose: &mut Pose) {
        let Some(&last) = joints.last() else { return };
        self.read(last, pose);
        let share = (joints.len() as f32).recip();
        let (round, up) = (about(Vec3::Y, yaw * share), about(right, pitch * share));
        // Each joint goes round the upright, which those before it have pitched.
        let mut step = round * up;
        for &joint in joints {
            self.turn(joint, step, pose);
            step = up.inverse() * step * up;
        }
    }

    fn places(&mut self, arm: TwoBoneChain, pose: &Pose) -> [Vec3; 3] {
        let wrist = self.place(arm.end, pose);
        [self.place(arm.upper, pose), self.place(arm.middle, pose), wrist]
    }

    /// How much further than an arm can reach `goal` is, as a vector from the goal toward the shoulder.
    pub fn shortfall(&mut self, arm: TwoBoneChain, goal: Vec3, pose: &Pose) -> Vec3 {
        let [shoulder, elbow, wrist] = self.places(arm, pose);
        let reach = STRAIGHTEST * (shoulder.distance(elbow) + elbow.distance(wrist));
        (shoulder - goal) - (shoulder - goal).clamp_length_max(reach)
    }

    /// Puts an arm's wrist at `goal`, with its hand turned by `hand_turn` from how it is. The elbow stays on its side.
    pub fn reach(&mut self, arm: TwoBoneChain, goal: Vec3, hand_turn: Quat, pose: &mut Pose) {
        let [shoulder, elbow, wrist] = self.places(arm, pose);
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
    }
}

/// The shortest turn from one direction to another, or none where either has no length.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    // Unlike glam's own, this does not round a small turn to none.
    unit_rotation(Quat::from_vec4(
        from.cross(to).extend(from.dot(to) + (from.length_squared() * to.length_squared()).sqrt()),
    ))
}
