//! Moves a model's own nodes as a machine's parts move.

use super::HierarchyOutput;
use crate::{
    preset::{Hierarchy, PresetError, Problem},
    runtime::{
        binding::Binder,
        pose::{Pose, Skeleton, Transform, unit_rotation},
    },
};
use glam::{Affine3A, Mat3A, Quat, Vec3};

#[derive(Clone, Debug, PartialEq)]
struct Bound {
    node: usize,
    part: usize,
    /// The part that moves the node's parent in the model, if one does. It need not be the part's own parent.
    carrier: Option<usize>,
    rest: Transform,
    /// At rest.
    base_from_parent: Affine3A,
    parent_from_base: Affine3A,
}

/// A `hierarchy` section bound to a model. It gives each moved node's local transform with the pivot and the link folded
/// in, so the model needs no extra nodes and keeps its own tree.
#[derive(Clone, Debug, PartialEq)]
pub struct HierarchyRig {
    bound: Vec<Bound>,
}

impl HierarchyRig {
    /// Finds the parts' nodes. A node that the skeleton lacks is an error.
    pub fn new(settings: &Hierarchy, skeleton: &Skeleton) -> Result<Self, PresetError> {
        let (rig, problems) = Self::bind(settings, skeleton, "the model");
        PresetError::refuse_errors(problems).map(|()| rig)
    }

    /// The rig of the nodes that are there, and what is wrong. `model` is what messages call the model.
    pub(crate) fn bind(settings: &Hierarchy, skeleton: &Skeleton, model: &str) -> (Self, Vec<Problem>) {
        let (mut binder, path) = (Binder::for_joints(skeleton, model), |part| format!("hierarchy.parts[{part}].node"));
        let nodes = settings.parts.iter().enumerate();
        let pairs: Vec<_> =
            nodes.filter_map(|(index, part)| Some((binder.node(&path(index), &part.node)?, index))).collect();
        let rig = Self::of_nodes(&pairs, skeleton, settings.metres_per_unit as f32);
        for bound in rig.bound.iter().filter(|bound| !is_evenly_scaled(bound.base_from_parent.matrix3)) {
            let message = "a node above it is scaled unevenly, so it will be squashed as it turns; apply that scale";
            binder.problems.push(Problem::warning(path(bound.part), message));
        }
        (rig, binder.problems)
    }

    /// Each pair is a node and the part that moves it.
    pub(crate) fn of_nodes(pairs: &[(usize, usize)], skeleton: &Skeleton, metres_per_unit: f32) -> Self {
        let (rest, mut parts) = (Pose::rest(skeleton), vec![None; skeleton.joints().len()]);
        pairs.iter().for_each(|&(node, part)| parts[node] = Some(part));
        let bind = |&(node, part): &(usize, usize)| {
            let base_from_parent =
                Affine3A::from_scale(Vec3::splat(metres_per_unit)) * rest.parent_matrix(skeleton, node);
            let carrier = skeleton.chain_to_root(node).skip(1).find_map(|above| parts[above]);
            // In f32, the determinant of a tiny scale underflows.
            let parent_from_base = base_from_parent.as_daffine3().inverse().as_affine3a();
            Bound { node, part, carrier, rest: rest.local(node), base_from_parent, parent_from_base }
        };
        Self { bound: pairs.iter().map(bind).collect() }
    }

    /// Each moved node's index in the skeleton, and its transform in its parent's space. It does not allocate.
    pub fn locals(&self, output: &HierarchyOutput) -> impl Iterator<Item = (usize, Transform)> {
        let motion = |part: Option<usize>| part.and_then(|part| output.parts.get(part)).map(|state| state.motion);
        self.bound.iter().map(move |bound| {
            let [carried, moved] = [bound.carrier, Some(bound.part)].map(|part| motion(part).unwrap_or_default());
            let change = bound.parent_from_base * carried.inverse() * moved * bound.base_from_parent;
            let Mat3A { x_axis, y_axis, .. } = change.matrix3;
            let (x_axis, z_axis) = (x_axis.normalize(), x_axis.cross(y_axis).normalize());
            let turn = Mat3A::from_cols(x_axis, z_axis.cross(x_axis), z_axis);
            let local = || Transform {
                translation: change.transform_point3(bound.rest.translation),
                rotation: unit_rotation(Quat::from_mat3a(&turn) * bound.rest.rotation),
                scale: bound.rest.scale,
            };
            (bound.node, if change.is_finite() && turn.is_finite() { local() } else { bound.rest })
        })
    }

    /// Sets the moved nodes in `pose`, and leaves the others alone.
    pub fn apply(&self, output: &HierarchyOutput, pose: &mut Pose) {
        self.locals(output).for_each(|(node, local)| pose.set_local(node, local));
    }
}

/// Whether a turn stays a turn under this matrix, and does not become a shear, which a node cannot hold.
fn is_evenly_scaled(matrix: Mat3A) -> bool {
    let gram = matrix.transpose() * matrix;
    (gram / gram.x_axis.x).abs_diff_eq(Mat3A::IDENTITY, 5e-3)
}
