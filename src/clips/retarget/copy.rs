//! Turns a character's joints from their T-pose as a source's are turned from its own, and puts its hips in place.

use super::{
    map::{JointMap, alike_plans},
    rig::Rig,
    twist::Twist,
};
use crate::{
    analysis::{body_plan::Matrices, matrices},
    clips::linkage::Linkage,
    runtime::pose::{Pose, Skeleton},
};
use glam::{Affine3A, Mat3A, Quat, Vec3};

/// A joint of the trunk that has no pair, and bends part of the way from one that has to the next.
struct Between {
    joint: usize,
    ends: [usize; 2],
    share: f32,
}

/// Takes a source's places to the character's: turned, scaled by the legs, and stood on its ground.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub turn: Quat,
    pub scale: f32,
    /// In the source, and in the character.
    pub origins: [Vec3; 2],
}

impl Placement {
    pub fn of(&self, source_place: Vec3) -> Vec3 {
        self.origins[1] + self.turn * (source_place - self.origins[0]) * self.scale
    }
}

pub(super) struct Copier<'a> {
    pub source: &'a Rig,
    pub target: &'a Rig,
    pub map: &'a JointMap,
    /// The character's skeleton, with its links made.
    pub linked: &'a Skeleton,
    rest: Pose,
    betweens: Vec<Between>,
    twists: Vec<Twist>,
}

impl<'a> Copier<'a> {
    pub fn new(source: &'a Rig, target: &'a Rig, map: &'a JointMap, linkage: &'a Linkage<'_>) -> Self {
        let (linked, rest) = (&linkage.linked, linkage.linked_pose(&Pose::rest(&target.skeleton)));
        Self {
            source,
            target,
            map,
            linked,
            rest,
            betweens: betweens(target, map),
            twists: Twist::all(target, linked, map),
        }
    }

    /// The character's pose, in the linked skeleton.
    pub fn pose(&self, source_pose: &Matrices, placement: &Placement) -> Pose {
        let mut pose = self.rest.clone();
        let turns = self.turns(source_pose, placement.turn);
        let facing = self.target.turn();
        for &joint in self.linked.parents_first() {
            let adjusted = Mat3A::from_quat(facing * self.map.turns[joint] * facing.inverse());
            if let Some(turn) = turns[joint] {
                pose.orient(self.linked, joint, turn * adjusted * self.target.t_pose[joint].matrix3);
            } else if let Some(parent) =
                self.linked.parent(joint).filter(|&parent| self.map.turns[parent] != self.map.turns[joint])
            {
                // An unpaired joint takes its own adjustment, against its parent.
                let in_t_pose = |joint: usize| {
                    Mat3A::from_quat(facing * self.map.turns[joint] * facing.inverse())
                        * self.target.t_pose[joint].matrix3
                };
                let axes =
                    pose.model_matrix(self.linked, parent).matrix3 * in_t_pose(parent).inverse() * in_t_pose(joint);
                pose.orient(self.linked, joint, axes);
            }
        }
        self.place_the_top(source_pose, placement, &mut pose);
        pose
    }

    /// For each joint that is driven, its turn from the T-pose.
    fn turns(&self, source_pose: &Matrices, turn: Quat) -> Vec<Option<Mat3A>> {
        let between_facings = self.source.turn() * self.target.turn().inverse();
        let turn_of = |source: usize| {
            turn * rotation(source_pose[source]) * rotation(self.source.t_pose[source]).inverse() * between_facings
        };
        let paired: Vec<Option<Quat>> = self.map.sources.iter().map(|source| source.map(turn_of)).collect();
        let mut turns: Vec<Option<Mat3A>> = paired.iter().map(|turn| turn.map(Mat3A::from_quat)).collect();
        for &Between { joint, ends: [below, above], share } in &self.betweens {
            turns[joint] =
                paired[below].zip(paired[above]).map(|(below, above)| Mat3A::from_quat(below.slerp(above, share)));
        }
        for twist in &self.twists {
            let leader = self.linked.chain_to_root(twist.leader).find_map(|joint| turns[joint]);
            turns[twist.joint] = turns[twist.bone].zip(leader).map(|(bone, leader)| twist.turn(bone, leader));
        }
        turns
    }

    /// Moves the hips, or in a body with no legs, each paired joint that hangs from no other.
    fn place_the_top(&self, source_pose: &Matrices, placement: &Placement, pose: &mut Pose) {
        if let Ok([from, to]) = alike_plans(self.source, self.target) {
            let own = matrices(self.linked, pose);
            let goal = placement.of(from.centre(&|joint| source_pose[joint].translation.into()));
            pose.shift(self.linked, to.trunk.hips, goal - to.centre(&|joint| own[joint].translation.into()));
            return;
        }
        for (joint, source) in self.map.pairs() {
            if self.linked.chain_to_root(joint).skip(1).all(|above| self.map.sources[above].is_none()) {
                let moved = Vec3::from(source_pose[source].translation) - self.source.place(source);
                pose.shift(self.linked, joint, placement.turn * moved * placement.scale);
            }
        }
    }
}

/// A matrix's turn. A mirrored one gives the same turn in every pose, so that two can be compared.
fn rotation(matrix: Affine3A) -> Quat {
    crate::runtime::pose::unit_rotation(matrix.to_scale_rotation_translation().1)
}

fn betweens(rig: &Rig, map: &JointMap) -> Vec<Between> {
    let Some(plan) = &rig.plan else { return Vec::new() };
    let trunk = &plan.trunk;
    let upward = [&[trunk.hips][..], &trunk.spine, &trunk.neck, trunk.head.as_slice()].concat();
    let backward = [&[trunk.hips][..], &trunk.tail].concat();
    let mut betweens = Vec::new();
    for chain in [upward, backward] {
        let paired: Vec<usize> = (0..chain.len()).filter(|&index| map.sources[chain[index]].is_some()).collect();
        for span in paired.windows(2) {
            for index in span[0] + 1..span[1] {
                let share = (index - span[0]) as f32 / (span[1] - span[0]) as f32;
                betweens.push(Between { joint: chain[index], ends: [chain[span[0]], chain[span[1]]], share });
            }
        }
    }
    betweens
}
