//! Moves poses between a body and the game's own Skeleton3D.

mod bone;
pub mod mask;
mod matching;
mod tree;

pub use tree::name_key;

use crate::{
    problem::Problem,
    space::{affine, joint_transform},
};
use animtune::{
    glam::Affine3A,
    runtime::{Body, pose::Pose},
};
use bone::Bone;
use godot::{classes::Skeleton3D, prelude::*};
use mask::BoneMask;
use tree::RestTree;

/// A body's skeleton bound to a Skeleton3D.
pub struct BoundSkeleton {
    pub skeleton: Gd<Skeleton3D>,
    body: Body,
    bones: Vec<Bone>,
    skeleton_from_model: Affine3A,
    /// Stands the model at the origin, in metres, facing +Z.
    pub skeleton_from_character: Affine3A,
    mask_hash: Option<u32>,
    skeleton_from_joint: Vec<Affine3A>,
    /// For each joint, its place in `bones`.
    bone_of_joint: Vec<Option<usize>>,
    joints_parents_first: Vec<usize>,
}

impl BoundSkeleton {
    pub fn new(skeleton: Option<Gd<Skeleton3D>>, body: &Body) -> Result<Self, Problem> {
        let skeleton = skeleton.ok_or(Problem::NoSkeleton)?;
        let (bone_tree, joint_tree) = (RestTree::of_bones(&skeleton), RestTree::of_joints(body.skeleton()));
        let matching = matching::find(&bone_tree, &joint_tree)?;
        let bones: Vec<Bone> =
            bone_tree.all().filter_map(|index| Bone::new(index, &matching, &bone_tree, &joint_tree)).collect();
        Ok(Self {
            body: body.clone(),
            skeleton_from_model: matching.skeleton_from_model,
            skeleton_from_character: matching.skeleton_from_model * body.character_from_model().inverse(),
            mask_hash: None,
            skeleton_from_joint: joint_tree.matrices.clone(),
            bone_of_joint: joint_tree.all().map(|joint| bones.iter().position(|own| own.joint == joint)).collect(),
            joints_parents_first: joint_tree.parents_first(),
            bones,
            skeleton,
        })
    }

    pub fn world_from_character(&self) -> Affine3A {
        affine(self.skeleton.get_global_transform()) * self.skeleton_from_character
    }

    /// The name that a joint has in Godot.
    pub fn name_of(&self, joint: usize) -> StringName {
        match self.bone_of_joint[joint] {
            Some(bone) => StringName::from(&self.skeleton.get_bone_name(self.bones[bone].index)),
            None => StringName::from(&self.body.skeleton().joints()[joint].name),
        }
    }

    /// The pose that the skeleton has. A joint that is no bone is at rest.
    pub fn read(&mut self, pose: &mut Pose) {
        for &joint in &self.joints_parents_first {
            let own = &self.body.skeleton().joints()[joint];
            let skeleton_from_parent = own.parent.map_or(self.skeleton_from_model, |own| self.skeleton_from_joint[own]);
            let Some(bone) = self.bone_of_joint[joint].map(|bone| &self.bones[bone]) else {
                self.skeleton_from_joint[joint] = skeleton_from_parent * own.rest.matrix();
                pose.set_local(joint, own.rest);
                continue;
            };
            let matrix = affine(self.skeleton.get_bone_global_pose(bone.index)) * bone.joint_from_bone.inverse();
            self.skeleton_from_joint[joint] = matrix;
            let local = joint_transform(skeleton_from_parent.inverse() * matrix);
            pose.set_local(joint, if local.matrix().is_finite() { local } else { own.rest });
        }
    }

    /// Sets the bones to `pose`, as far as `mask` lets it. `placing` moves the whole character, in its own space.
    pub fn write(&mut self, pose: &Pose, placing: Affine3A, mask: &BoneMask) {
        self.follow_mask(mask);
        let skeleton_from_model = self.skeleton_from_character * placing * self.body.character_from_model();
        for bone in &self.bones {
            bone.set(bone.local(pose, self.body.skeleton(), skeleton_from_model), &mut self.skeleton);
        }
    }

    fn follow_mask(&mut self, mask: &BoneMask) {
        let hash = Some(mask.hash_u32());
        if std::mem::replace(&mut self.mask_hash, hash) == hash {
            return;
        }
        let skeleton = &self.skeleton;
        let parent = |&bone: &i32| Some(skeleton.get_bone_parent(bone)).filter(|&parent| parent >= 0);
        let own_weight = |bone: i32| mask.get(&StringName::from(&skeleton.get_bone_name(bone)));
        for bone in &mut self.bones {
            bone.weight = std::iter::successors(Some(bone.index), parent).find_map(own_weight).unwrap_or(1.0);
        }
    }
}
