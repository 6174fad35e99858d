//! How large a model is, and which joints make up its body.

use crate::import::model::Model;
use glam::{Affine3A, Vec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: Vec3,
    pub max: Vec3,
}

/// Whether at least a third of the parts have a skin.
pub(super) fn is_skinned(model: &Model) -> bool {
    model.parts.iter().filter(|part| part.skin.is_some()).count() * 3 >= model.parts.len()
}

impl Extent {
    const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box around a model in some poses: around its meshes, or its joints where it has none.
    pub fn of(model: &Model, poses: impl IntoIterator<Item = Vec<Affine3A>>) -> Self {
        let mut extent = Self::EMPTY;
        // Props that are not skinned can hang below the feet, so they do not count in a skinned model.
        let has_skin = is_skinned(model);
        for model_from_joint in poses {
            for part in model.parts.iter().filter(|part| part.skin.is_some() || !has_skin) {
                model.deform(part, &model_from_joint, |position, _| extent.include(position));
            }
            if model.parts.is_empty() {
                body_joints(model)
                    .into_iter()
                    .for_each(|joint| extent.include(model_from_joint[joint].translation.into()));
            }
        }
        match extent.longest_side() {
            1e-6..1e12 => extent,
            _ => Self { min: Vec3::new(-0.5, 0.0, -0.5), max: Vec3::new(0.5, 1.0, 0.5) },
        }
    }

    /// The box around all that is drawn at rest, props too, unless that is nothing.
    pub(crate) fn at_rest(model: &Model) -> Option<Self> {
        let (mut extent, rest) = (Self::EMPTY, super::posed(&model.skeleton, None, 0.0));
        model.parts.iter().for_each(|part| model.deform(part, &rest, |position, _| extent.include(position)));
        (1e-6..1e12).contains(&extent.longest_side()).then_some(extent)
    }

    fn include(&mut self, point: Vec3) {
        if point.is_finite() {
            (self.min, self.max) = (self.min.min(point), self.max.max(point));
        }
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn longest_side(&self) -> f32 {
        self.size().max_element()
    }

    /// The length of a unit of a file with this extent, in metres. glTF is in metres, but rigs in centimetres and in
    /// millimetres are common.
    pub fn likely_unit(&self) -> f32 {
        match self.longest_side() {
            600.0.. => 0.001,
            100.0.. => 0.01,
            // A dinosaur is that long in metres, and not that tall.
            _ if self.size().y >= 25.0 => 0.01,
            ..0.05 => 100.0,
            _ => 1.0,
        }
    }
}

/// For each joint, whether a skin's vertices follow it.
pub fn skinned_joints(model: &Model) -> Vec<bool> {
    let mut carries = vec![false; model.skeleton.joints().len()];
    for (part, skin) in model.parts.iter().filter_map(|part| Some((part, &model.skins[part.skin?]))) {
        let held = part.mesh.influences.iter().filter(|influence| influence.weight > 0.1);
        held.for_each(|influence| carries[skin.joints[usize::from(influence.slot)]] = true);
    }
    carries
}

/// The joints that carry something visible, with the tips just beyond them; where nothing is visible, the largest tree.
/// Roots and IK helpers carry nothing, so they are left out.
pub fn body_joints(model: &Model) -> Vec<usize> {
    let joints = model.skeleton.joints();
    let mut carries = if model.parts.is_empty() { bare_body(model) } else { skinned_joints(model) };
    model.parts.iter().filter(|part| part.skin.is_none()).for_each(|part| carries[part.node] = true);
    let mut is_tip = vec![true; joints.len()];
    joints.iter().filter_map(|joint| joint.parent).for_each(|parent| is_tip[parent] = false);
    let is_body_tip = |joint: usize| is_tip[joint] && joints[joint].parent.is_some_and(|parent| carries[parent]);
    (0..joints.len()).filter(|&joint| carries[joint] || is_body_tip(joint)).collect()
}

/// For each joint, whether it is of the body of a model that has no mesh. The still roots above the hips are not, since
/// the body may be far from them.
fn bare_body(model: &Model) -> Vec<bool> {
    let skeleton = &model.skeleton;
    let mut is_body = largest_tree(model);
    let mut children = vec![0; is_body.len()];
    for parent in skeleton.joints().iter().filter_map(|joint| joint.parent) {
        children[parent] += 1;
    }
    let first_fork = skeleton.parents_first().iter().copied().find(|&joint| is_body[joint] && children[joint] > 1);
    if let Some(fork) = first_fork.filter(|_| !model.clips.is_empty()) {
        let above: Vec<usize> = skeleton.chain_to_root(fork).skip(1).collect();
        for &root in above.iter().rev().take_while(|&&root| !model.is_animated(root)) {
            is_body[root] = false;
        }
    }
    is_body
}

/// For each joint, whether it is in the tree that has the most; or, where no tree has half of them, in any.
fn largest_tree(model: &Model) -> Vec<bool> {
    let (skeleton, count) = (&model.skeleton, model.skeleton.joints().len());
    let (mut roots, mut sizes) = (vec![0; count], vec![0; count]);
    for &joint in skeleton.parents_first() {
        roots[joint] = skeleton.parent(joint).map_or(joint, |parent| roots[parent]);
        sizes[roots[joint]] += 1;
    }
    let largest = sizes.iter().position(|&size| 2 * size > count);
    roots.into_iter().map(|root| largest.is_none_or(|largest| root == largest)).collect()
}
