//! Moves poses between a body and the game's own Skeleton3D.

pub mod mask;

use crate::{
    problem::Problem,
    space::{affine, joint_transform, vector3},
};
use animtune::{
    glam::Affine3A,
    runtime::{
        Body,
        pose::{Joint, Pose, Skeleton, Transform},
        scene::BoneMap,
    },
};
use godot::{classes::Skeleton3D, prelude::*};
use mask::BoneMask;

/// A place or a scale that is within this share of the rest's is the rest's.
const AT_REST: f32 = 1e-5;

/// A body's skeleton bound to a Skeleton3D.
pub struct BoundSkeleton {
    pub skeleton: Gd<Skeleton3D>,
    pub map: BoneMap,
    body: Body,
    bones: Vec<Bone>,
    mask_hash: Option<u32>,
}

struct Bone {
    index: i32,
    weight: f32,
    rest: Transform,
    /// Whether it has been seen away from its place at rest.
    moves: bool,
}

impl BoundSkeleton {
    pub fn new(skeleton: Option<Gd<Skeleton3D>>, body: &Body) -> Result<Self, Problem> {
        let skeleton = skeleton.ok_or(Problem::NoSkeleton)?;
        let mut bones = Vec::new();
        let mut joints = Vec::new();
        for index in 0..skeleton.get_bone_count() {
            let rest = joint_transform(affine(skeleton.get_bone_rest(index)));
            let parent = skeleton.get_bone_parent(index).try_into().ok();
            joints.push(Joint::new(skeleton.get_bone_name(index).to_string(), parent, rest));
            bones.push(Bone { index, weight: 1.0, rest, moves: parent.is_none() });
        }
        let map = BoneMap::new(body, &Skeleton::new(joints)?)?;
        Ok(Self { skeleton, map, body: body.clone(), bones, mask_hash: None })
    }

    pub fn world_from_character(&self) -> Affine3A {
        affine(self.skeleton.get_global_transform()) * self.map.skeleton_from_character()
    }

    /// The name that a joint has in Godot.
    pub fn name_of(&self, joint: usize) -> StringName {
        match self.map.bone_of(joint) {
            Some(bone) => StringName::from(&self.skeleton.get_bone_name(self.bones[bone].index)),
            None => StringName::from(&self.body.skeleton().joints()[joint].name),
        }
    }

    /// The pose that the skeleton has. A joint that is no bone is at rest.
    pub fn read(&mut self, pose: &mut Pose) {
        self.map.read(|bone| affine(self.skeleton.get_bone_global_pose(self.bones[bone].index)), pose);
    }

    /// Sets the bones to `pose`, as far as `mask` lets it. `placing` moves the whole character, in its own space.
    pub fn write(&mut self, pose: &Pose, placing: Affine3A, mask: &BoneMask) {
        self.follow_mask(mask);
        for (bone, local) in self.map.bones(pose, placing) {
            self.bones[bone].set(local, &mut self.skeleton);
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

impl Bone {
    /// Most bones only turn, and each call into the engine counts in a crowd, so a place or a scale at rest is not set.
    fn set(&mut self, mut local: Transform, skeleton: &mut Gd<Skeleton3D>) {
        if self.weight <= 0.0 {
            return;
        }
        let is_partial = self.weight < 1.0;
        if is_partial {
            local = joint_transform(affine(skeleton.get_bone_pose(self.index))).mix(&local, self.weight);
        }
        let Transform { translation, rotation, scale } = local;
        skeleton.set_bone_pose_rotation(self.index, Quaternion::new(rotation.x, rotation.y, rotation.z, rotation.w));
        self.moves |=
            translation.distance_squared(self.rest.translation) > (AT_REST * self.rest.translation).length_squared();
        if self.moves || is_partial {
            skeleton.set_bone_pose_position(self.index, vector3(translation));
        }
        if scale.distance_squared(self.rest.scale) > (AT_REST * self.rest.scale).length_squared() || is_partial {
            skeleton.set_bone_pose_scale(self.index, vector3(scale));
        }
    }
}
