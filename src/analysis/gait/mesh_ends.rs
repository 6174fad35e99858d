//! Where a leg ends that has no joint there. Only its mesh shows it.

use crate::{
    analysis::extent::Extent,
    import::model::{Model, Part},
    runtime::pose::{Joint, Pose, Skeleton, Transform},
};
use glam::{Affine3A, Vec3};

/// A mesh's end is the middle of its vertices that are in this last share of its length.
const END_SHARE: f32 = 0.1;
/// As a share of the mesh's length: a joint that is this near to its end marks it already.
const MARKED_WITHIN: f32 = 0.35;
/// As a share of the mesh's length: a shin's joint stays this far above its end, and a foot's comes lower.
const STEEPEST_FOOT: f32 = 0.6;

// These are shares of the model's height.

/// A leg's end comes this near to the floor.
const NEAR_THE_FLOOR: f32 = 0.1;
/// A joint that is nearer than this above its mesh's end will do for that end.
const LEAST_DROP: f32 = 0.04;

/// A model's skeleton, with one more joint at the end of each such leg.
#[derive(Debug)]
pub struct MeshEnds {
    /// The model's own joints come first.
    pub skeleton: Skeleton,
    own_joints: usize,
}

impl MeshEnds {
    /// `standing` has some poses in which the model stands or walks, within `extent`.
    pub fn of(model: &Model, standing: &[Vec<Affine3A>], extent: Extent) -> Self {
        let own = &model.skeleton;
        let vertices = vertices_by_bone(model);
        let mut has_mesh_below = vec![false; vertices.len()];
        for bone in (0..vertices.len()).filter(|&bone| !vertices[bone].is_empty()) {
            for above in own.chain_to_root(bone).skip(1) {
                has_mesh_below[above] = true;
            }
        }
        let mut joints = own.joints().to_vec();
        for bone in (0..vertices.len()).filter(|&bone| !has_mesh_below[bone]) {
            let Some(end) = far_end(&vertices[bone]) else { continue };
            if ends_a_leg(bone, end, standing, extent) && !is_marked(model, bone, end) {
                joints.push(Joint::new(own.joints()[bone].name.clone(), Some(bone), Transform::from_translation(end)));
            }
        }
        Self { skeleton: Skeleton::new(joints).unwrap_or_else(|_| own.clone()), own_joints: own.joints().len() }
    }

    pub fn is_added(&self, joint: usize) -> bool {
        joint >= self.own_joints
    }

    fn added(&self) -> impl Iterator<Item = usize> {
        self.own_joints..self.skeleton.joints().len()
    }

    /// The joint that was added at the end of `bone`, or else the bone itself.
    pub fn end_of(&self, bone: usize) -> usize {
        self.added().find(|&end| self.skeleton.parent(end) == Some(bone)).unwrap_or(bone)
    }

    /// The model's own joint that `joint` is, or is fixed to.
    pub fn own_joint(&self, joint: usize) -> usize {
        self.skeleton.parent(joint).filter(|_| self.is_added(joint)).unwrap_or(joint)
    }

    /// The place of `joint` in the space of [`Self::own_joint`].
    pub fn offset(&self, joint: usize) -> Vec3 {
        if self.is_added(joint) { self.skeleton.joints()[joint].rest.translation } else { Vec3::ZERO }
    }

    /// `body` with the ends of its legs, in order.
    pub fn with_ends(&self, body: &[usize]) -> Vec<usize> {
        let is_of_body = |&end: &usize| body.iter().any(|&joint| self.skeleton.carries(self.own_joint(end), joint));
        body.iter().copied().chain(self.added().filter(is_of_body)).collect()
    }
}

/// For each joint, the vertices that mostly follow it, in its own space.
pub fn vertices_by_bone(model: &Model) -> Vec<Vec<Vec3>> {
    let mut vertices = vec![Vec::new(); model.skeleton.joints().len()];
    for part in &model.parts {
        let Some(skin) = part.skin.map(|skin| &model.skins[skin]) else {
            add_rigid(model, part, &mut vertices);
            continue;
        };
        for (vertex, &position) in part.mesh.positions.iter().enumerate() {
            let strongest = part.mesh.influences_of(vertex).iter().max_by(|a, b| a.weight.total_cmp(&b.weight));
            if let Some(slot) = strongest.map(|influence| usize::from(influence.slot)) {
                vertices[skin.joints[slot]].push(skin.joint_from_mesh[slot].transform_point3(position));
            }
        }
    }
    vertices
}

/// A rigid part belongs to the nearest joint that a clip moves. One that nothing moves is no leg.
fn add_rigid(model: &Model, part: &Part, vertices: &mut [Vec<Vec3>]) {
    let skeleton = &model.skeleton;
    let Some(bone) = skeleton.chain_to_root(part.node).find(|&joint| model.is_animated(joint)) else { return };
    let rest = Pose::rest(skeleton);
    let bone_from_part =
        rest.model_matrix(skeleton, bone).inverse() * rest.model_matrix(skeleton, part.node) * part.node_from_mesh;
    vertices[bone].extend(part.mesh.positions.iter().map(|&position| bone_from_part.transform_point3(position)));
}

/// The end of a bone's mesh that is away from its joint.
fn far_end(vertices: &[Vec3]) -> Option<Vec3> {
    let axis = vertices.iter().sum::<Vec3>().try_normalize()?;
    let length = vertices.iter().map(|vertex| vertex.dot(axis)).fold(0.0, f32::max);
    let last: Vec<Vec3> =
        vertices.iter().copied().filter(|vertex| vertex.dot(axis) > (1.0 - END_SHARE) * length).collect();
    let middle = last.iter().sum::<Vec3>() / last.len() as f32;
    Some(middle.reject_from_normalized(axis) + axis * length).filter(|end| end.is_finite())
}

/// Whether `end` comes down to the floor, while its bone's joint stays well above it.
fn ends_a_leg(bone: usize, end: Vec3, standing: &[Vec<Affine3A>], extent: Extent) -> bool {
    let lowest =
        |point: Vec3| standing.iter().map(|pose| pose[bone].transform_point3(point).y).fold(f32::INFINITY, f32::min);
    let length = standing.first().map_or(0.0, |pose| pose[bone].transform_vector3(end).length());
    let height = extent.size().y;
    let drop = lowest(Vec3::ZERO) - lowest(end);
    lowest(end) < extent.min.y + NEAR_THE_FLOOR * height && drop > (STEEPEST_FOOT * length).max(LEAST_DROP * height)
}

/// Whether the rig has a joint of its own at the end.
fn is_marked(model: &Model, bone: usize, end: Vec3) -> bool {
    let mut children = model.skeleton.joints().iter().filter(|joint| joint.parent == Some(bone));
    children.any(|child| child.rest.translation.distance(end) < MARKED_WITHIN * end.length())
}
