use super::{current_lines, emit_soon, node_link::NodeLink};
use crate::{
    export_files::Export,
    playing::{Playing, is_editor},
    problem::Problem,
    space::{affine, transform3d, vec2, vec3, vector3},
};
use animtune::{
    glam::{Affine3A, Vec3, Vec3Swizzles},
    preset::{Air, SectionSettings},
    runtime::AirRider,
};
use godot::{
    classes::{ImmediateMesh, Mesh, MeshInstance3D, geometry_instance_3d::ShadowCastingSetting, node::InternalMode},
    prelude::*,
};

/// Lets your own character ride a preset's air currents.
///
/// Put it at the centre of the character. In `_physics_process`, after you have added gravity and before `move_and_slide`,
/// write `velocity = rider.carry(velocity, stick, delta)`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AnimtuneAirRider {
    base: Base<Node3D>,
    /// The .json that animtune exported. A relative path starts from this node's scene.
    #[export(file = "*.json")]
    preset: GString,
    /// The level that the currents were drawn in, if that is not at the world's origin.
    #[export]
    #[var(get, set)]
    level: PhantomVar<Option<Gd<Node3D>>>,
    level_link: NodeLink,
    /// Draws the currents in the running game too. The editor always draws them.
    #[export]
    shows_currents: bool,
    playing: Playing<Rider>,
    lines: Option<Gd<MeshInstance3D>>,
    /// In the world, since the last `carry`.
    impulse: Vec3,
    riding: Option<GString>,
}

struct Rider {
    rider: AirRider,
    air: Air,
    /// It is made when it is first shown.
    mesh: Option<Gd<ImmediateMesh>>,
}

impl Rider {
    fn new(export: &Export, so_far: Option<&Self>) -> Result<Self, Problem> {
        let air = Air::of(&export.preset)?;
        let mut rider = so_far.map_or_else(|| AirRider::new(air), |own| Ok(own.rider.clone()))?;
        if so_far.is_some() {
            rider.retune(air)?;
        }
        Ok(Self { rider, air: air.clone(), mesh: None })
    }
}

#[godot_api]
impl AnimtuneAirRider {
    /// A current has caught the character.
    #[signal]
    fn caught(current: GString);

    /// It has left the current: at its spout, by the stick, or by a push.
    #[signal]
    fn released(current: GString);

    #[func]
    fn get_level(&self) -> Option<Gd<Node3D>> {
        self.level_link.node()
    }

    #[func]
    fn set_level(&mut self, node: Option<Gd<Node3D>>) {
        self.level_link = NodeLink::to(node);
    }

    /// Gives the velocity to move by in this tick: the current's while it rides, and otherwise `velocity`. `stick` is the
    /// player's push along the world's X and Z.
    #[func]
    fn carry(&mut self, velocity: Vector3, stick: Vector2, delta: f32) -> Vector3 {
        self.follow_preset();
        let world_from_level = self.world_from_level();
        let level_from_world = world_from_level.inverse();
        let centre = level_from_world.transform_point3(vec3(self.base().get_global_position()));
        let Some(Rider { rider, air, .. }) = &mut self.playing.player else { return velocity };
        let push =
            level_from_world.transform_vector3(vec2(stick).extend(0.0).xzy()).xz().normalize_or_zero() * stick.length();
        let flow =
            rider.step(centre, push, level_from_world.transform_vector3(std::mem::take(&mut self.impulse)), delta);
        let riding = flow.current.map(|current| GString::from(&air.currents[current].name));
        let before = std::mem::replace(&mut self.riding, riding.clone());
        if before != riding {
            if let Some(current) = before {
                emit_soon(&mut self.base_mut(), "released", &[current.to_variant()]);
            }
            if let Some(current) = riding {
                emit_soon(&mut self.base_mut(), "caught", &[current.to_variant()]);
            }
        }
        flow.velocity.map_or(velocity, |own| vector3(world_from_level.transform_vector3(own)))
    }

    /// Tells it of a change of velocity from outside, such as a hit. A hard one knocks the character out of its current.
    #[func]
    fn push(&mut self, impulse: Vector3) {
        self.impulse += vec3(impulse);
    }

    /// Call it on a teleport, and on a jump from the ground, so that a current that has let go may catch again.
    #[func]
    fn reset(&mut self) {
        if let Some(own) = &mut self.playing.player {
            own.rider.reset();
        }
    }

    /// Whether a current carries the character.
    #[func]
    fn is_riding(&self) -> bool {
        self.riding.is_some()
    }
}

impl AnimtuneAirRider {
    fn follow_preset(&mut self) {
        let node = self.base().clone();
        self.playing.follow(&self.preset, &node.upcast(), Rider::new);
    }

    fn world_from_level(&self) -> Affine3A {
        self.level_link.world_transform().map_or(Affine3A::IDENTITY, affine)
    }

    fn draw_currents(&mut self) {
        let shown = self.playing.player.as_mut().filter(|_| self.shows_currents || is_editor());
        let mesh = shown.map(|own| own.mesh.get_or_insert_with(|| current_lines::mesh_of(&own.air)).clone());
        if self.lines.is_none() && mesh.is_some() {
            let mut lines = MeshInstance3D::new_alloc();
            lines.set_as_top_level(true);
            lines.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            self.base_mut().add_child_ex(&lines).internal(InternalMode::BACK).done();
            self.lines = Some(lines);
        }
        let world_from_level = transform3d(self.world_from_level());
        if let Some(lines) = self.lines.as_mut().filter(|lines| lines.is_instance_valid()) {
            lines.set_mesh(mesh.map(Gd::upcast::<Mesh>).as_ref());
            lines.set_transform(world_from_level);
        }
    }
}

#[godot_api]
impl INode3D for AnimtuneAirRider {
    fn process(&mut self, _delta: f32) {
        self.follow_preset();
        self.draw_currents();
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.playing.warnings()
    }
}
