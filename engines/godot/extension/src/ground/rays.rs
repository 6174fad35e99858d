//! Ray casts straight down, in the world's own lengths.

use crate::space::{vec3, vector3};
use animtune::{glam::Vec3, runtime::Surface};
use godot::{
    classes::{
        CharacterBody3D, CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
        RigidBody3D, World3D, physics_server_3d::BodyMode,
    },
    prelude::*,
};

pub struct Rays {
    /// It is kept so that its space lives.
    world: Gd<World3D>,
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    query: Gd<PhysicsRayQueryParameters3D>,
    pub layers: u32,
    /// The names in a hit's dictionary, which are slow to make.
    position_key: Variant,
    normal_key: Variant,
    body_key: Variant,
    /// The last body that was hit and cannot move.
    still_body: Rid,
    /// All that Godot said of the last hit.
    pub last_hit: VarDictionary,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub surface: Surface,
    pub body: Rid,
    pub is_still: bool,
}

/// The nearest body above a node that a game would move as a character.
pub fn own_body(node: &Gd<Node>) -> Option<Gd<Node>> {
    let is_character = |own: &Gd<Node>| {
        own.clone().try_cast::<CharacterBody3D>().is_ok() || own.clone().try_cast::<RigidBody3D>().is_ok()
    };
    std::iter::successors(node.get_parent(), |own| own.get_parent()).find(is_character)
}

/// Those of a node and of all below it.
pub fn colliders(node: &Gd<Node>) -> Array<Rid> {
    let mut found: Array<Rid> = node.clone().try_cast::<CollisionObject3D>().iter().map(|own| own.get_rid()).collect();
    for child in node.get_children().iter_shared() {
        found.extend_array(&colliders(&child));
    }
    found
}

impl Rays {
    pub fn new(world: Gd<World3D>, passed_through: &Array<Rid>) -> Self {
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_exclude(passed_through);
        Self {
            world,
            space: None,
            layers: query.get_collision_mask(),
            query,
            position_key: "position".to_variant(),
            normal_key: "normal".to_variant(),
            body_key: "rid".to_variant(),
            still_body: Rid::Invalid,
            last_hit: VarDictionary::new(),
        }
    }

    pub fn set_layers(&mut self, layers: u32) {
        if std::mem::replace(&mut self.layers, layers) != layers {
            self.query.set_collision_mask(layers);
        }
    }

    /// It is asked for when it is first needed, since threaded physics gives it only during a tick.
    pub fn space(&mut self) -> Option<&mut Gd<PhysicsDirectSpaceState3D>> {
        if self.space.is_none() {
            self.space = self.world.get_direct_space_state();
        }
        self.space.as_mut()
    }

    pub fn cast(&mut self, from: Vec3, depth: f32) -> Option<Hit> {
        self.space()?;
        self.query.set_from(vector3(from));
        self.query.set_to(vector3(from - Vec3::Y * depth));
        self.last_hit = self.space.as_mut()?.intersect_ray(&self.query);
        let point: Vector3 = self.last_hit.get_or_nil(&self.position_key).try_to().ok()?;
        let normal: Vector3 = self.last_hit.get_or_nil(&self.normal_key).try_to().ok()?;
        let body: Rid = self.last_hit.get_or_nil(&self.body_key).try_to().ok()?;
        let velocity = self.velocity_at(body, point);
        let surface = Surface::new(vec3(point), vec3(normal)).moving(vec3(velocity));
        Some(Hit { surface, body, is_still: body == self.still_body })
    }

    fn velocity_at(&mut self, body: Rid, point: Vector3) -> Vector3 {
        if body == self.still_body {
            return Vector3::ZERO;
        }
        let mut server = PhysicsServer3D::singleton();
        let Some(state) = server.body_get_direct_state(body) else { return Vector3::ZERO };
        let velocity = state.get_velocity_at_local_position(point - state.get_transform().origin);
        // A conveyor belt is a static body that has a velocity.
        if velocity == Vector3::ZERO && server.body_get_mode(body) == BodyMode::STATIC {
            self.still_body = body;
        }
        velocity
    }
}
