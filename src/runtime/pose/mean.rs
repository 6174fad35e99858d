//! The weighted mean of many poses over a few joints, four joints at a time.

use super::{
    Pose, Transform,
    matrices::transposed,
    packed::{Lanes, dot},
};
use glam::{Quat, Vec3, Vec4};

/// Some joints of a pose, in groups of four, ready to be summed.
#[derive(Clone, Debug)]
pub(crate) struct PackedPose {
    rotations: Vec<Lanes<4>>,
    /// Translations and then scales, as differences from a pose that is near. Most joints only turn, so the last groups
    /// are left out where they have none.
    changes: Vec<Lanes<6>>,
}

impl PackedPose {
    /// Room for any pose of so many joints.
    pub fn zero(joints: usize) -> Self {
        let groups = joints.div_ceil(4);
        Self { rotations: vec![[Vec4::ZERO; 4]; groups], changes: vec![[Vec4::ZERO; 6]; groups] }
    }

    /// A pose that will not be set again.
    pub fn still(joints: &[usize], pose: &Pose, near: &Pose) -> Self {
        let mut packed = Self::zero(joints.len());
        packed.set(joints, pose, near);
        while packed.changes.pop_if(|group| *group == [Vec4::ZERO; 6]).is_some() {}
        packed
    }

    /// Each rotation is taken on the side of `near`'s, so that the mean does not depend on the poses' order.
    pub fn set(&mut self, joints: &[usize], pose: &Pose, near: &Pose) {
        for ((rotations, changes), joints) in self.rotations.iter_mut().zip(&mut self.changes).zip(joints.chunks(4)) {
            for (lane, &joint) in joints.iter().enumerate() {
                let (own, near) = (pose.local(joint), near.local(joint));
                let rotation = own.rotation * 1_f32.copysign(own.rotation.dot(near.rotation));
                let change = [(own.translation - near.translation).to_array(), (own.scale - near.scale).to_array()];
                for (lanes, part) in rotations.iter_mut().zip(rotation.to_array()) {
                    lanes[lane] = part;
                }
                for (lanes, &part) in changes.iter_mut().zip(change.as_flattened()) {
                    lanes[lane] = part;
                }
            }
        }
    }
}

/// A sum of packed poses, which all have the same joints.
#[derive(Clone, Debug)]
pub(crate) struct Mean {
    sum: PackedPose,
    total: f32,
}

#[inline(always)]
fn add_groups<const N: usize>(sums: &mut [Lanes<N>], groups: &[Lanes<N>], weight: f32) {
    for (sum, own) in sums.iter_mut().zip(groups) {
        *sum = std::array::from_fn(|axis| sum[axis] + own[axis] * weight);
    }
}

impl Mean {
    pub fn new(joints: usize) -> Self {
        Self { sum: PackedPose::zero(joints), total: 0.0 }
    }

    pub fn add(&mut self, pose: &PackedPose, weight: f32) {
        self.total += weight;
        add_groups(&mut self.sum.rotations, &pose.rotations, weight);
        add_groups(&mut self.sum.changes, &pose.changes, weight);
    }

    /// Gives the joints their mean, or `near`'s where nothing has been added, and starts the sum anew.
    pub fn finish(&mut self, joints: &[usize], near: &Pose, pose: &mut Pose) {
        let share = std::mem::take(&mut self.total).recip();
        let groups = self.sum.rotations.iter_mut().zip(&mut self.sum.changes);
        for ((rotations, changes), joints) in groups.zip(joints.chunks(4)) {
            let rotations = std::mem::take(rotations);
            let [x, y, z, scale_x, scale_y, scale_z] = std::mem::take(changes).map(|axis| axis * share);
            let to_unit = dot(&rotations, &rotations).sqrt().recip();
            let rotations = transposed(rotations.map(|axis| axis * to_unit));
            let (moves, growths) =
                (transposed([x, y, z, Vec4::ZERO]), transposed([scale_x, scale_y, scale_z, Vec4::ZERO]));
            for (lane, &joint) in joints.iter().enumerate() {
                let near = near.local(joint);
                let mean = Transform {
                    translation: near.translation + moves[lane].truncate(),
                    rotation: Quat::from_vec4(rotations[lane]),
                    scale: near.scale + growths[lane].truncate(),
                };
                pose.set_local(joint, if to_unit[lane].is_finite() { mean } else { near });
            }
        }
    }

    /// As [`Self::finish`], and then adding to `pose` what takes `near` to that mean, in one go. `packed_near` is `near`.
    pub fn finish_onto(&mut self, joints: &[usize], near: &Pose, packed_near: &PackedPose, pose: &mut Pose) {
        let share = std::mem::take(&mut self.total).recip();
        let groups = self.sum.rotations.iter_mut().zip(&mut self.sum.changes).zip(&packed_near.rotations);
        for (((rotations, changes), &[x, y, z, w]), joints) in groups.zip(joints.chunks(4)) {
            let turns = product([-x, -y, -z, w], std::mem::take(rotations));
            let own = std::array::from_fn(|lane| pose.locals[joints[lane.min(joints.len() - 1)]].rotation.into());
            let turned = product(transposed(own), turns);
            let to_unit = dot(&turned, &turned).sqrt().recip();
            let turned = transposed(turned.map(|axis| axis * to_unit));
            let changes = std::mem::take(changes);
            let has_changes = changes.iter().fold(Vec4::ZERO, |sum, axis| sum + axis.abs()) != Vec4::ZERO;
            for (lane, &joint) in joints.iter().enumerate().filter(|&(lane, _)| to_unit[lane].is_finite()) {
                let own = &mut pose.locals[joint];
                own.rotation = Quat::from_vec4(turned[lane]);
                if has_changes {
                    let [x, y, z, growth @ ..] = changes.map(|axis| axis[lane] * share);
                    own.translation += Vec3::new(x, y, z);
                    let growth = Vec3::from(growth) / near.locals[joint].scale;
                    own.scale *= 1.0 + if growth.is_finite() { growth } else { Vec3::ZERO };
                }
            }
        }
    }
}

/// Four products of quaternions.
#[inline(always)]
fn product([ax, ay, az, aw]: Lanes<4>, [bx, by, bz, bw]: Lanes<4>) -> Lanes<4> {
    [
        (aw * bx + ax * bw) + (ay * bz - az * by),
        (aw * by + ay * bw) + (az * bx - ax * bz),
        (aw * bz + az * bw) + (ax * by - ay * bx),
        (aw * bw - ax * bx) - (ay * by + az * bz),
    ]
}
