//! Laying one pose over some joints of another.

use super::{Pose, Skeleton, Transform, nearer_unit};
use glam::{Quat, Vec3};
use std::ops::Range;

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

/// A joint of a mask, with its weight.
#[derive(Clone, Copy, Debug)]
struct Masked {
    joint: usize,
    weight: f32,
}

/// The joints of a mask whose rotations are blended in `wanted`, parents first.
fn blended_in<'a>(
    wanted: Space,
    mask: &'a Mask,
    space: Space,
    is_additive: bool,
    skeleton: &'a Skeleton,
) -> impl DoubleEndedIterator<Item = Masked> + Clone + 'a {
    // A joint that is the layer's, on a parent that is too, is so in either space.
    let is_inner = move |own: &Masked| {
        !is_additive && own.weight == 1.0 && skeleton.parent(own.joint).is_some_and(|parent| mask.weight(parent) == 1.0)
    };
    let all = skeleton.parents_first().iter().map(|&joint| Masked { joint, weight: mask.weight(joint) });
    all.filter(move |own| own.weight > 0.0 && wanted == if is_inner(own) { Space::Local } else { space })
}

/// A way to lay poses over others, with its joints sorted once for the frames to come.
#[derive(Debug)]
pub(crate) struct Layer {
    pub mask: Mask,
    /// Only an additive layer has one.
    pub reference: Option<Pose>,
    /// All that it changes are among these.
    pub joints: Range<usize>,
    /// Runs of joints that simply become the layer's.
    replaced: Vec<Range<usize>>,
    in_local_space: Vec<Masked>,
    in_model_space: Vec<Masked>,
}

impl Layer {
    pub fn new(mask: Mask, space: Space, reference: Option<Pose>, skeleton: &Skeleton) -> Self {
        let sorted = |wanted: Space| blended_in(wanted, &mask, space, reference.is_some(), skeleton);
        let (mut whole, in_local_space): (Vec<Masked>, Vec<Masked>) =
            sorted(Space::Local).partition(|own| own.weight == 1.0 && reference.is_none());
        whole.sort_by_key(|own| own.joint);
        let runs = whole.chunk_by(|own, next| own.joint + 1 == next.joint);
        let masked = || (0..skeleton.joints().len()).filter(|&joint| mask.weight(joint) > 0.0);
        Self {
            joints: span_of(masked()),
            replaced: runs.map(|run| run[0].joint..run[0].joint + run.len()).collect(),
            in_local_space,
            in_model_space: sorted(Space::Model).collect(),
            mask,
            reference,
        }
    }

    /// As [`Pose::override_with`], or with a reference, [`Pose::add`].
    pub fn apply(&self, layer: &Pose, skeleton: &Skeleton, pose: &mut Pose) {
        let (reference, in_model_space) = (self.reference.as_ref(), self.in_model_space.iter().copied());
        pose.blend_in_model_space(layer, reference, in_model_space.clone(), skeleton);
        pose.blend_locally(layer, reference, self.in_local_space.iter().copied());
        for run in &self.replaced {
            if let (Some(own), Some(new)) = (pose.locals.get_mut(run.clone()), layer.locals.get(run.clone())) {
                own.copy_from_slice(new);
            }
        }
        pose.return_to_local_space(in_model_space, skeleton);
    }
}

/// From the lowest of some joints to the highest.
pub(crate) fn span_of(joints: impl Iterator<Item = usize> + Clone) -> Range<usize> {
    joints.clone().min().unwrap_or(0)..joints.max().map_or(0, |last| last + 1)
}

/// The rotations in model space of a pose's joints, read from children to parents. Each comes from the last
/// where that is its child or its sibling.
struct Climb {
    /// The last joint's parent, and its rotation.
    next: Option<usize>,
    rotation: Quat,
}

impl Climb {
    const START: Self = Self { next: None, rotation: Quat::IDENTITY };

    fn model_rotation(&mut self, pose: &Pose, skeleton: &Skeleton, joint: usize) -> Quat {
        let (parent, local) = (skeleton.parent(joint), pose.local(joint).rotation);
        if self.next == Some(joint) {
            let rotation = self.rotation;
            *self = Self { next: parent, rotation: rotation * local.inverse() };
            return rotation;
        }
        if self.next != parent {
            let rotation = parent.map_or(Quat::IDENTITY, |parent| pose.model_rotation(skeleton, parent));
            *self = Self { next: parent, rotation };
        }
        self.rotation * local
    }
}

impl Pose {
    /// Moves each joint toward `layer` by its weight in `mask`. A joint of weight 0 keeps its local transform exactly.
    pub fn override_with(&mut self, layer: &Self, mask: &Mask, space: Space, skeleton: &Skeleton) {
        self.lay(layer, None, mask, space, skeleton);
    }

    /// Adds to each joint, by its weight in `mask`, what takes `reference` to `layer`. A joint of weight 0 keeps its
    /// local transform exactly.
    pub fn add(&mut self, layer: &Self, reference: &Self, mask: &Mask, space: Space, skeleton: &Skeleton) {
        self.lay(layer, Some(reference), mask, space, skeleton);
    }

    fn lay(&mut self, layer: &Self, reference: Option<&Self>, mask: &Mask, space: Space, skeleton: &Skeleton) {
        let sorted = |wanted: Space| blended_in(wanted, mask, space, reference.is_some(), skeleton);
        self.blend_in_model_space(layer, reference, sorted(Space::Model), skeleton);
        self.blend_locally(layer, reference, sorted(Space::Local));
        self.return_to_local_space(sorted(Space::Model), skeleton);
    }

    /// What a joint of weight 1 becomes, in local space.
    fn goal(&self, joint: usize, layer: &Self, reference: Option<&Self>) -> Transform {
        match reference {
            None => layer.local(joint),
            Some(reference) => self.local(joint).plus(&layer.local(joint), &reference.local(joint)),
        }
    }

    fn blend_locally(&mut self, layer: &Self, reference: Option<&Self>, joints: impl Iterator<Item = Masked>) {
        for Masked { joint, weight } in joints {
            self.set_local(joint, self.local(joint).mix(&self.goal(joint, layer, reference), weight));
        }
    }

    /// Leaves each joint holding its rotation in model space, which needs no scratch memory. Children go first, so that each
    /// sees its parents as they were.
    fn blend_in_model_space(
        &mut self,
        layer: &Self,
        reference: Option<&Self>,
        joints: impl DoubleEndedIterator<Item = Masked>,
        skeleton: &Skeleton,
    ) {
        let [mut own_climb, mut layer_climb, mut reference_climb] = [Climb::START; 3];
        for Masked { joint, weight } in joints.rev() {
            let own = Transform { rotation: own_climb.model_rotation(self, skeleton, joint), ..self.local(joint) };
            let mut rotation = layer_climb.model_rotation(layer, skeleton, joint);
            if let Some(reference) = reference {
                rotation =
                    rotation * reference_climb.model_rotation(reference, skeleton, joint).inverse() * own.rotation;
            }
            self.set_local(joint, own.mix(&Transform { rotation, ..self.goal(joint, layer, reference) }, weight));
        }
    }

    fn return_to_local_space(&mut self, joints: impl Iterator<Item = Masked>, skeleton: &Skeleton) {
        let (mut last_joint, mut last_rotation) = (None, Quat::IDENTITY);
        let (mut last_parent, mut above) = (None, Quat::IDENTITY);
        for Masked { joint, .. } in joints {
            let parent = skeleton.parent(joint);
            above = match parent {
                None => Quat::IDENTITY,
                _ if parent == last_joint => last_rotation,
                _ if parent == last_parent => above,
                Some(parent) => self.model_rotation(skeleton, parent),
            };
            last_parent = parent;
            let held = self.local(joint);
            self.set_local(joint, Transform { rotation: nearer_unit(above.inverse() * held.rotation), ..held });
            last_joint = Some(joint);
            last_rotation = held.rotation;
        }
    }

    /// Becomes `base` + (`pose` − `reference`).
    pub(crate) fn set_sum(&mut self, [base, pose, reference]: [&Self; 3]) {
        for (joint, local) in self.locals.iter_mut().enumerate() {
            *local = base.local(joint).plus(&pose.local(joint), &reference.local(joint));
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
        let above = skeleton.chain_to_root(joint).skip(1);
        above.fold(self.local(joint).rotation, |below, above| self.local(above).rotation * below)
    }
}

impl Transform {
    /// This plus (`pose` − `reference`). For the rotation that is `self · reference⁻¹ · pose`.
    #[inline]
    pub(crate) fn plus(&self, pose: &Self, reference: &Self) -> Self {
        let mut scale = self.scale;
        if pose.scale != reference.scale {
            let growth = pose.scale / reference.scale;
            scale *= if growth.is_finite() { growth } else { Vec3::ONE };
        }
        Self {
            translation: self.translation + pose.translation - reference.translation,
            rotation: nearer_unit(self.rotation * (reference.rotation.inverse() * pose.rotation)),
            scale,
        }
    }
}
