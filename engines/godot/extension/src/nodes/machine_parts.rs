//! The nodes and the bones below a turret node, as a skeleton for its rig.

use crate::{
    problem::Problem,
    space::{affine, joint_transform, transform3d},
};
use animtune::{
    preset::Hierarchy,
    runtime::{
        pose::{Joint, Skeleton, Transform},
        scene::name_key,
    },
};
use godot::{classes::Skeleton3D, prelude::*};

/// A node that has been moved keeps its rest in this metadata, so that a duplicate of the machine has it too.
const REST: &str = "_animtune_rest";

#[derive(Clone)]
enum Handle {
    Node(Gd<Node3D>),
    Bone(Gd<Skeleton3D>, i32),
}

/// They are in metres, and at rest as they were found.
#[derive(Clone, Default)]
pub struct MachineParts {
    joints: Vec<Joint>,
    handles: Vec<Handle>,
}

impl MachineParts {
    pub fn below(node: &Gd<Node>) -> Self {
        let mut parts = Self::default();
        parts.add_children(node, None);
        parts
    }

    fn add(&mut self, name: String, parent: Option<usize>, rest: Transform3D, handle: Handle) -> usize {
        self.joints.push(Joint::new(name, parent, joint_transform(affine(rest))));
        self.handles.push(handle);
        self.joints.len() - 1
    }

    fn add_children(&mut self, node: &Gd<Node>, parent: Option<usize>) {
        for child in node.get_children().iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok()) {
            let rest = if child.has_meta(REST) { child.get_meta(REST).try_to().ok() } else { None };
            let own = self.add(
                child.get_name().to_string(),
                parent,
                rest.unwrap_or(child.get_transform()),
                Handle::Node(child.clone()),
            );
            // Its bones come before its attachments, which may have their names.
            if let Ok(skeleton) = child.clone().try_cast::<Skeleton3D>() {
                for bone in 0..skeleton.get_bone_count() {
                    let above = usize::try_from(skeleton.get_bone_parent(bone)).map_or(own, |above| own + 1 + above);
                    let name = skeleton.get_bone_name(bone).to_string();
                    self.add(name, Some(above), skeleton.get_bone_rest(bone), Handle::Bone(skeleton.clone(), bone));
                }
            }
            self.add_children(&child.upcast(), Some(own));
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.joints.iter().any(|joint| name_key(&joint.name) == name_key(name))
    }

    /// The skeleton, with each node that a part moves named as the preset names it. The importer changes punctuation.
    pub fn skeleton_for(&self, settings: &Hierarchy) -> Result<Skeleton, Problem> {
        let mut joints = self.joints.clone();
        for part in settings.parts.iter().filter(|part| !part.node.is_empty()) {
            let is_alike = |joint: &Joint| name_key(&joint.name) == name_key(&part.node);
            let found = self.joints.iter().position(|joint| joint.name == part.node);
            if let Some(found) = found.or_else(|| self.joints.iter().position(is_alike)) {
                joints[found].name.clone_from(&part.node);
            }
        }
        Ok(Skeleton::new(joints)?)
    }

    pub fn set_local(&mut self, joint: usize, local: Transform) {
        let local = transform3d(local.matrix());
        match &mut self.handles[joint] {
            Handle::Node(node) if node.is_instance_valid() => {
                if !node.has_meta(REST) {
                    node.set_meta(REST, &transform3d(self.joints[joint].rest.matrix()).to_variant());
                }
                node.set_transform(local);
            }
            Handle::Bone(skeleton, bone) if skeleton.is_instance_valid() => skeleton.set_bone_pose(*bone, local),
            _ => {}
        }
    }

    pub fn put_at_rest(&mut self, joint: usize) {
        self.set_local(joint, self.joints[joint].rest);
        if let Handle::Node(node) = &mut self.handles[joint]
            && node.is_instance_valid()
        {
            node.remove_meta(REST);
        }
    }
}
