//! One bone of an engine's skeleton that has a joint, and how that joint's transform becomes the bone's.

use super::{matching::Matching, tree::RestTree};
use crate::runtime::pose::{Pose, Skeleton, Transform};
use glam::{Affine3A, Quat, Vec3};

#[derive(Clone, Debug)]
pub(super) struct Bone {
    pub index: usize,
    pub joint: usize,
    pub joint_from_bone: Affine3A,
    link: Link,
}

#[derive(Clone, Debug)]
enum Link {
    /// Its parent is the bone of its joint's parent, so only the axes and the units differ.
    Direct { parent_axes: Axes, own_axes: Axes },
    /// There are other joints or bones between it and the nearest bone above that has a joint, if any has.
    Distant { anchor_joint: Option<usize>, anchor_from_parent: Affine3A },
}

/// From a bone's space to its joint's.
#[derive(Clone, Copy, Debug)]
struct Axes {
    turn: Quat,
    scale: f32,
}

impl Axes {
    /// None for a matrix that mirrors or squashes.
    fn of(joint_from_bone: Affine3A) -> Option<Self> {
        let Transform { rotation, scale, .. } = unit_transform(joint_from_bone);
        let is_even = scale.min_element() > 0.999 * scale.max_element();
        is_even.then_some(Self { turn: rotation, scale: scale.x })
    }

    /// A scale along the joint's axes, as one along the bone's.
    fn along_own(self, scale: Vec3) -> Vec3 {
        Vec3::AXES.map(|axis| (scale * (self.turn * axis)).length()).into()
    }
}

impl Bone {
    /// None for a bone that has no joint.
    pub fn new(index: usize, matching: &Matching, bones: &RestTree, joints: &RestTree) -> Option<Self> {
        let joint = matching.joints[index]?;
        let parent = bones.parents[index];
        let anchor = bones.chain(index).skip(1).find(|&above| matching.joints[above].is_some());
        let anchor_joint = anchor.and_then(|anchor| matching.joints[anchor]);
        let axes = |bone: Option<usize>| Axes::of(matching.joint_from_bone[bone?]);
        let link = match (axes(anchor), axes(Some(index))) {
            (Some(parent_axes), Some(own_axes)) if anchor == parent && anchor_joint == joints.parents[joint] => {
                Link::Direct { parent_axes, own_axes }
            }
            _ => {
                let skeleton_from_parent = parent.map_or(Affine3A::IDENTITY, |parent| bones.matrices[parent]);
                let anchor_from_skeleton = anchor
                    .map_or(Affine3A::IDENTITY, |own| matching.joint_from_bone[own] * bones.matrices[own].inverse());
                Link::Distant { anchor_joint, anchor_from_parent: anchor_from_skeleton * skeleton_from_parent }
            }
        };
        Some(Self { index, joint, joint_from_bone: matching.joint_from_bone[index], link })
    }

    /// Its transform in its parent's space.
    #[inline]
    pub fn local(&self, pose: &Pose, joints: &Skeleton, skeleton_from_model: Affine3A) -> Transform {
        match self.link {
            Link::Direct { parent_axes, own_axes } => {
                let Transform { translation, rotation, scale } = pose.local(self.joint);
                let is_even = scale.x == scale.y && scale.y == scale.z;
                let scale = if is_even { scale } else { own_axes.along_own(scale) };
                Transform {
                    translation: parent_axes.turn.inverse() * translation / parent_axes.scale,
                    rotation: parent_axes.turn.inverse() * rotation * own_axes.turn,
                    scale: scale * (own_axes.scale / parent_axes.scale),
                }
            }
            Link::Distant { anchor_joint, anchor_from_parent } => {
                let skeleton_from_joint = |joint: usize| skeleton_from_model * pose.model_matrix(joints, joint);
                let skeleton_from_parent =
                    anchor_joint.map_or(Affine3A::IDENTITY, skeleton_from_joint) * anchor_from_parent;
                unit_transform(skeleton_from_parent.inverse() * skeleton_from_joint(self.joint) * self.joint_from_bone)
            }
        }
    }
}

/// The matrix as a joint of a pose holds it, whatever shear it has.
pub(super) fn unit_transform(matrix: Affine3A) -> Transform {
    let parts = Transform::of_matrix(matrix);
    Transform { rotation: parts.rotation.normalize(), ..parts }
}
