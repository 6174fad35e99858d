//! One bone of a Skeleton3D that has a joint, and how that joint's transform becomes the bone's.

use super::{matching::Matching, tree::RestTree};
use crate::space::{affine, joint_transform, vector3};
use animtune::{
    glam::{Affine3A, Quat, Vec3},
    runtime::pose::{Pose, Skeleton, Transform},
};
use godot::{classes::Skeleton3D, prelude::*};

/// A place or a scale that is within this share of the rest's is the rest's.
const AT_REST: f32 = 1e-5;

#[derive(Clone)]
pub struct Bone {
    pub index: i32,
    pub joint: usize,
    pub joint_from_bone: Affine3A,
    pub weight: f32,
    rest: Transform,
    link: Link,
}

#[derive(Clone)]
enum Link {
    /// Its parent is the bone of its joint's parent, so only the axes and the units differ.
    Direct { parent_axes: Axes, own_axes: Axes },
    /// There are other joints or bones between it and the nearest bone above that has a joint, if any has.
    Distant { anchor_joint: Option<usize>, anchor_from_parent: Affine3A },
}

/// From a bone's space to its joint's.
#[derive(Clone, Copy)]
struct Axes {
    turn: Quat,
    scale: f32,
}

impl Axes {
    /// None for a matrix that mirrors or squashes.
    fn of(joint_from_bone: Affine3A) -> Option<Self> {
        let Transform { rotation, scale, .. } = joint_transform(joint_from_bone);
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
        Some(Self {
            index: index as i32,
            joint,
            joint_from_bone: matching.joint_from_bone[index],
            weight: 1.0,
            rest: joint_transform(bones.local(index)),
            link,
        })
    }

    /// Its transform in its parent's space.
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
                joint_transform(skeleton_from_parent.inverse() * skeleton_from_joint(self.joint) * self.joint_from_bone)
            }
        }
    }

    /// Most bones only turn, and each call into the engine counts in a crowd, so a place or a scale at rest is not set.
    pub fn set(&self, mut local: Transform, skeleton: &mut Gd<Skeleton3D>) {
        if self.weight <= 0.0
            || !(local.translation.is_finite() && local.rotation.is_finite() && local.scale.is_finite())
        {
            return;
        }
        let is_partial = self.weight < 1.0;
        if is_partial {
            local = joint_transform(affine(skeleton.get_bone_pose(self.index))).mix(&local, self.weight);
        }
        let Transform { translation, rotation, scale } = local;
        skeleton.set_bone_pose_rotation(self.index, Quaternion::new(rotation.x, rotation.y, rotation.z, rotation.w));
        let has_moved =
            translation.distance_squared(self.rest.translation) > (AT_REST * self.rest.translation).length_squared();
        if has_moved || is_partial || matches!(self.link, Link::Distant { .. }) {
            skeleton.set_bone_pose_position(self.index, vector3(translation));
        }
        if scale.distance_squared(self.rest.scale) > (AT_REST * self.rest.scale).length_squared() || is_partial {
            skeleton.set_bone_pose_scale(self.index, vector3(scale));
        }
    }
}
