//! A property that names another node, which the game may free at any time.

use crate::space::vec3;
use animtune::glam::Vec3;
use godot::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct NodeLink {
    id: Option<InstanceId>,
    last_place: Option<Vector3>,
}

impl NodeLink {
    pub fn to(node: Option<Gd<Node3D>>) -> Self {
        Self { id: node.map(|node| node.instance_id()), last_place: None }
    }

    /// None once it has been freed.
    pub fn node(self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.id?).ok()
    }

    /// None unless it is in the tree.
    pub fn world_transform(self) -> Option<Transform3D> {
        self.node().filter(|node| node.is_inside_tree()).map(|node| node.get_global_transform())
    }

    /// Whether it names a node that has been freed, or has left the tree.
    pub fn is_lost(self) -> bool {
        self.id.is_some() && self.world_transform().is_none()
    }

    /// Where the node is, or was last seen.
    pub fn place_or(&mut self, otherwise: Vector3) -> Vec3 {
        self.last_place = self.world_transform().map(|transform| transform.origin).or(self.last_place);
        vec3(self.last_place.unwrap_or(otherwise))
    }
}
