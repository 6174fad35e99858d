//! Joints that only spread a limb's twist along its bone, so that the skin is not wrung at a wrist or a shoulder.

use super::{map::JointMap, rig::Rig};
use crate::{analysis::body_plan::Limb, math::closest::on_segment, runtime::pose::Skeleton};
use glam::{Mat3A, Quat, Vec3};

/// As a share of a bone's length: a twist joint is this near to its line.
const ON_THE_BONE: f32 = 0.08;

pub(super) struct Twist {
    pub joint: usize,
    /// The bone that it lies on.
    pub bone: usize,
    /// The joint whose twist against that bone it takes a share of.
    pub leader: usize,
    share: f32,
    /// Along the bone, in the T-pose.
    axis: Vec3,
}

impl Twist {
    /// Every twist joint that nothing else drives.
    pub fn all(rig: &Rig, linked: &Skeleton, map: &JointMap) -> Vec<Self> {
        let limbs = rig.plan.iter().filter(|plan| plan.is_biped()).flat_map(|plan| plan.pairs().flatten());
        limbs.flat_map(|limb| Self::of_limb(rig, linked, map, limb)).collect()
    }

    /// A forearm's follow the hand, more toward the wrist. An upper arm's hold back, more toward the shoulder.
    fn of_limb(rig: &Rig, linked: &Skeleton, map: &JointMap, limb: &Limb) -> Vec<Self> {
        let (Some(end), Some(above)) = (limb.end, linked.parent(limb.upper)) else { return Vec::new() };
        let mut twists = Vec::new();
        for (bone, next, leader) in [(limb.upper, limb.middle, above), (limb.middle, end, end)] {
            let ends = [rig.place(bone), rig.place(next)];
            let is_free =
                |&joint: &usize| map.sources[joint].is_none() && rig.is_skinned[joint] && !linked.carries(next, joint);
            for joint in linked.subtree(bone).skip(1).filter(is_free) {
                let along = on_segment(ends, rig.place(joint));
                let off_the_line = ends[0].lerp(ends[1], along).distance(rig.place(joint));
                // One in the upper bone's own chain has its twist from that bone already.
                let is_left_alone = bone == limb.upper && linked.carries(joint, next);
                if off_the_line < ON_THE_BONE * ends[0].distance(ends[1]) && !is_left_alone {
                    let share = if bone == limb.upper { 0.5 * (1.0 - along) } else { along };
                    twists.push(Self { joint, bone, leader, share, axis: (ends[1] - ends[0]).normalize_or(Vec3::X) });
                }
            }
        }
        twists
    }

    /// Its turn from the T-pose, given those of its bone and its leader.
    pub fn turn(&self, bone: Mat3A, leader: Mat3A) -> Mat3A {
        let between = Quat::from_mat3a(&(bone.inverse() * leader));
        let radians = 2.0 * (between.xyz().dot(self.axis) / between.w).atan();
        bone * Mat3A::from_axis_angle(self.axis, if radians.is_finite() { self.share * radians } else { 0.0 })
    }
}
