//! Moves poses between a body's joints and an engine's own bones.

use super::{
    bone::{Bone, unit_transform},
    matching::{self, BoneMapError},
    tree::RestTree,
};
use crate::runtime::{
    Body,
    pose::{Pose, Skeleton, Transform},
};
use glam::Affine3A;

/// Which joint of a [`Body`] each bone of an engine's skeleton is, and how their axes differ.
///
/// An import may rename bones, add some, scale and turn the skeleton, and give each bone other axes. A bone that is no joint,
/// such as a camera or a hat, is left alone. "Skeleton space" is the space above the engine's root bones. It must be
/// right-handed. Only [`new`](Self::new) allocates.
#[derive(Clone, Debug)]
pub struct BoneMap {
    body: Body,
    bones: Vec<Bone>,
    /// For each joint, its place in `bones`.
    bone_of_joint: Vec<Option<usize>>,
    skeleton_from_model: Affine3A,
    skeleton_from_character: Affine3A,
    skeleton_from_joint: Vec<Affine3A>,
}

impl BoneMap {
    /// Lays the two over each other. `skeleton` has the engine's bones at rest.
    pub fn new(body: &Body, skeleton: &Skeleton) -> Result<Self, BoneMapError> {
        let (bone_tree, joint_tree) = (RestTree::of(skeleton), RestTree::of(body.skeleton()));
        let matching = matching::find(&bone_tree, &joint_tree)?;
        let bones: Vec<Bone> =
            bone_tree.all().filter_map(|index| Bone::new(index, &matching, &bone_tree, &joint_tree)).collect();
        Ok(Self {
            body: body.clone(),
            bone_of_joint: joint_tree.all().map(|joint| bones.iter().position(|own| own.joint == joint)).collect(),
            skeleton_from_model: matching.skeleton_from_model,
            skeleton_from_character: matching.skeleton_from_model * body.character_from_model().inverse(),
            skeleton_from_joint: joint_tree.matrices,
            bones,
        })
    }

    /// Where the character stands in skeleton space. The character's own space is in metres, and it faces +Z there.
    pub fn skeleton_from_character(&self) -> Affine3A {
        self.skeleton_from_character
    }

    /// The engine's bone for one of the body's joints.
    pub fn bone_of(&self, joint: usize) -> Option<usize> {
        Some(self.bones[(*self.bone_of_joint.get(joint)?)?].index)
    }

    /// Whether one of the engine's bones is a joint.
    pub fn has_joint(&self, bone: usize) -> bool {
        self.bones.binary_search_by_key(&bone, |own| own.index).is_ok()
    }

    /// Each bone that has a joint, in the skeleton's order, with its transform in its parent's space. `placing` moves the
    /// whole character, in its own space. A bone under a scale of zero is left out.
    pub fn bones<'a>(&'a self, pose: &'a Pose, placing: Affine3A) -> impl Iterator<Item = (usize, Transform)> + 'a {
        let skeleton_from_model = self.skeleton_from_character * placing * self.body.character_from_model();
        let local = move |bone: &Bone| (bone.index, bone.local(pose, self.body.skeleton(), skeleton_from_model));
        self.bones.iter().map(local).filter(|(_, local)| local.is_finite())
    }

    /// Sets `pose` to what the engine's bones show, given each one's matrix to skeleton space. A joint that is no bone is at rest.
    pub fn read(&mut self, skeleton_from_bone: impl Fn(usize) -> Affine3A, pose: &mut Pose) {
        let skeleton = self.body.skeleton();
        for &joint in skeleton.parents_first() {
            let own = &skeleton.joints()[joint];
            let skeleton_from_parent = own.parent.map_or(self.skeleton_from_model, |own| self.skeleton_from_joint[own]);
            let Some(bone) = self.bone_of_joint[joint].map(|bone| &self.bones[bone]) else {
                self.skeleton_from_joint[joint] = skeleton_from_parent * own.rest.matrix();
                pose.set_local(joint, own.rest);
                continue;
            };
            let matrix = skeleton_from_bone(bone.index) * bone.joint_from_bone.inverse();
            self.skeleton_from_joint[joint] = matrix;
            let local = unit_transform(skeleton_from_parent.inverse() * matrix);
            pose.set_local(joint, if local.is_finite() { local } else { own.rest });
        }
    }
}
