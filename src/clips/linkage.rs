//! Poses a skeleton whose legs do not hang together, as if they did.

use crate::{
    analysis::gait::links,
    runtime::{
        body::Link,
        pose::{Pose, Skeleton, Transform},
    },
};

/// A skeleton, and the same with each linked joint under its leader. A leg is bent in the second, so that an IK foot
/// goes with its shin, and is then written back to the first.
pub struct Linkage<'a> {
    own: &'a Skeleton,
    pub linked: Skeleton,
    /// Each after those above it in `own`.
    pub joints: Vec<usize>,
}

impl<'a> Linkage<'a> {
    pub fn new(own: &'a Skeleton, links: &[Link]) -> Self {
        let is_linked = |joint: &usize| links.iter().any(|link| link.joint == *joint);
        let joints = own.parents_first().iter().copied().filter(is_linked).collect();
        Self { own, linked: links::linked(own, links), joints }
    }

    /// Lets `edit` change a pose of the skeleton as one of the linked skeleton.
    pub fn edit(&self, pose: &mut Pose, edit: impl FnOnce(&mut Pose)) {
        let mut linked_pose = self.linked_pose(pose);
        edit(&mut linked_pose);
        let before = std::mem::replace(pose, linked_pose.clone());
        for &joint in &self.joints {
            let model_from_joint = linked_pose.model_matrix(&self.linked, joint);
            let parent_from_model = pose.parent_matrix(self.own, joint).inverse();
            let translation = parent_from_model.transform_point3(model_from_joint.translation.into());
            pose.set_local(joint, Transform { translation, ..before.local(joint) });
            pose.orient(self.own, joint, model_from_joint.matrix3);
        }
    }

    /// A pose of the skeleton, as one of the linked skeleton.
    pub fn linked_pose(&self, pose: &Pose) -> Pose {
        let mut linked_pose = pose.clone();
        for &joint in &self.joints {
            let Some(leader) = self.linked.parent(joint) else { continue };
            let leader_from_joint = pose.model_matrix(self.own, leader).inverse() * pose.model_matrix(self.own, joint);
            let (scale, rotation, translation) = leader_from_joint.to_scale_rotation_translation();
            linked_pose.set_local(joint, Transform { translation, rotation: rotation.normalize(), scale });
        }
        linked_pose
    }
}
