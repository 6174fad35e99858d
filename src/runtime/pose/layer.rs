//! Laying one pose over some joints of another.

use super::{Pose, Skeleton, Transform, unit_rotation};
use glam::{Quat, Vec3};

/// A weight from 0 to 1 for each joint of a skeleton.
#[derive(Clone, Debug, PartialEq)]
pub struct Mask {
    weights: Vec<f32>,
}

impl Mask {
    /// Weights in the order of the skeleton's joints. They are clamped, and a joint past their end has none.
    pub fn new(weights: impl IntoIterator<Item = f32>) -> Self {
        Self { weights: weights.into_iter().map(|weight| if weight > 0.0 { weight.min(1.0) } else { 0.0 }).collect() }
    }

    /// A joint's weight.
    pub fn weight(&self, joint: usize) -> f32 {
        self.weights.get(joint).copied().unwrap_or(0.0)
    }
}

/// The space in which a layer's rotations are blended. Translations and scales are always blended locally.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// Against each joint's parent, so the masked joints swing with whatever carries them.
    Local,
    /// Against the model, so a joint of weight 1 points as the layer has it, whatever carries it.
    Model,
}

impl Pose {
    /// Moves each joint toward `layer` by its weight in `mask`. A joint of weight 0 keeps its local transform exactly.
    pub fn override_with(&mut self, layer: &Self, mask: &Mask, space: Space, skeleton: &Skeleton) {
        // A joint that is the layer's, on a parent that is too, is so in either space.
        let is_inner = |joint: usize| {
            mask.weight(joint) == 1.0 && skeleton.parent(joint).is_some_and(|parent| mask.weight(parent) == 1.0)
        };
        self.lay(
            mask,
            |joint| space == Space::Model && !is_inner(joint),
            skeleton,
            |joint, _| layer.local(joint),
            |joint, _| layer.model_rotation(skeleton, joint),
        );
    }

    /// Adds to each joint, by its weight in `mask`, what takes `reference` to `layer`. A joint of weight 0 keeps its
    /// local transform exactly.
    pub fn add(&mut self, layer: &Self, reference: &Self, mask: &Mask, space: Space, skeleton: &Skeleton) {
        let change =
            |joint| layer.model_rotation(skeleton, joint) * reference.model_rotation(skeleton, joint).inverse();
        self.lay(
            mask,
            |_| space == Space::Model,
            skeleton,
            |joint, own| own.plus(&layer.local(joint), &reference.local(joint)),
            |joint, own| change(joint) * own,
        );
    }

    /// `local` gives a joint's goal from its local transform, and `model` its goal from its rotation in model space.
    fn lay(
        &mut self,
        mask: &Mask,
        is_in_model_space: impl Fn(usize) -> bool,
        skeleton: &Skeleton,
        local: impl Fn(usize, Transform) -> Transform,
        model: impl Fn(usize, Quat) -> Quat,
    ) {
        let masked = || skeleton.parents_first().iter().copied().filter(|&joint| mask.weight(joint) > 0.0);
        // Children go first, so that each sees its parents as they were. In model space a joint holds its model
        // rotation for the moment, which needs no scratch memory.
        for joint in masked().rev() {
            let (own, weight) = (self.local(joint), mask.weight(joint));
            let mut mixed = own.mix(&local(joint, own), weight);
            if is_in_model_space(joint) {
                let own = self.model_rotation(skeleton, joint);
                mixed.rotation = own.slerp(model(joint, own), weight);
            }
            self.set_local(joint, mixed);
        }
        for joint in masked().filter(|&joint| is_in_model_space(joint)) {
            let parent = skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| self.model_rotation(skeleton, parent));
            let held = self.local(joint);
            self.set_local(joint, Transform { rotation: (parent.inverse() * held.rotation).normalize(), ..held });
        }
    }

    /// Becomes `base` + (`pose` − `reference`).
    pub(crate) fn set_sum(&mut self, [base, pose, reference]: [&Self; 3]) {
        for (joint, local) in self.locals.iter_mut().enumerate() {
            *local = base.local(joint).plus(&pose.local(joint), &reference.local(joint));
        }
    }

    /// Gives `joints` the weighted mean of some poses, in whatever order they come. Each rotation is taken on the side of
    /// `near`, which also stands in where there is no weight.
    pub(crate) fn set_mean<'a>(&mut self, joints: &[usize], poses: impl Iterator<Item = (&'a Self, f32)>, near: &Self) {
        for &joint in joints {
            self.locals[joint] =
                Transform { translation: Vec3::ZERO, rotation: Quat::IDENTITY * 0.0, scale: Vec3::ZERO };
        }
        let mut total = 0.0;
        for (pose, weight) in poses {
            total += weight;
            for &joint in joints {
                let (sum, own) = (&mut self.locals[joint], &pose.locals[joint]);
                sum.translation += own.translation * weight;
                sum.rotation += own.rotation * weight.copysign(own.rotation.dot(near.locals[joint].rotation));
                sum.scale += own.scale * weight;
            }
        }
        for &joint in joints {
            let sum = self.locals[joint];
            let mean = Transform {
                translation: sum.translation / total,
                rotation: unit_rotation(sum.rotation),
                scale: sum.scale / total,
            };
            self.locals[joint] = if total > 0.0 { mean } else { near.locals[joint] };
        }
    }

    /// Adds to `joints` a share of what takes `reference` to `layer`.
    pub(crate) fn add_share(&mut self, joints: &[usize], layer: &Self, reference: &Self, share: f32) {
        for &joint in joints {
            let reference = reference.local(joint);
            self.set_local(joint, self.local(joint).plus(&reference.mix(&layer.local(joint), share), &reference));
        }
    }

    /// The joints that are not as `other` has them.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        (0..self.locals.len()).filter(|&joint| self.locals[joint] != other.local(joint))
    }

    /// The product of the rotations from the root down to `joint`.
    pub(crate) fn model_rotation(&self, skeleton: &Skeleton, joint: usize) -> Quat {
        skeleton
            .chain_to_root(joint)
            .fold(Quat::IDENTITY, |below, above| self.local(above).rotation * below)
            .normalize()
    }
}

impl Transform {
    /// This plus (`pose` − `reference`). For the rotation that is `self · reference⁻¹ · pose`.
    pub(crate) fn plus(&self, pose: &Self, reference: &Self) -> Self {
        let growth = pose.scale / reference.scale;
        Self {
            translation: self.translation + pose.translation - reference.translation,
            rotation: (self.rotation * reference.rotation.inverse() * pose.rotation).normalize(),
            scale: self.scale * if growth.is_finite() { growth } else { Vec3::ONE },
        }
    }
}
