use super::{emit_soon, node_link::NodeLink, tick_after_the_game};
use crate::{
    bones::{
        BoundSkeleton,
        mask::{self, BoneMask},
    },
    export_files::Export,
    playing::{Playing, retuned},
    problem::Problem,
    space::{vec3, vector3},
};
use animtune::{
    glam::{Affine3A, Quat, Vec3},
    preset::{Aim, Section, SectionSettings},
    runtime::{AimController, AimInput, AimRig, AimStage, Controller, pose::Pose, scene::MotionTracker},
};
use godot::{
    classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D},
    prelude::*,
};

/// In metres, for a preset that names no head joint.
const USUAL_HEAD: Vec3 = Vec3::new(0.0, 1.6, 0.0);
/// The head sets the aim, and the aim moves the head, so each frame goes only this share of the way to the last one's head.
const HEAD_SHARE: f32 = 0.5;

/// Aims a side-view character exactly at a target, and turns it round when the target is behind it.
///
/// Make it a child of the model's Skeleton3D. The play plane goes through the character, along the way that its model faces.
/// It plays the preset's idle, moving and jumping clips by how the skeleton moves along that plane.
#[derive(GodotClass)]
#[class(tool, init, base = SkeletonModifier3D)]
pub struct AnimtuneAim {
    base: Base<SkeletonModifier3D>,
    /// The .json that animtune exported, with its .aim.body beside it. A relative path starts from this node's scene.
    #[export(file = "*.json")]
    preset: GString,
    /// What to aim at.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    target_link: NodeLink,
    /// What to aim at where there is no `target`, in the world.
    #[export]
    #[init(val = Vector3::new(0.0, 1.6, 100.0))]
    target_position: Vector3,
    /// Keeps the pose of your own animation, and only lays the aim's layers over it.
    #[export]
    over_own_pose: bool,
    /// Whether `jump` lifts the model. Turn it off if your game moves the character up and down.
    #[export]
    #[init(val = true)]
    jump_lifts: bool,
    /// How much of each bone is taken over, from 0 to 1, by the bone's name. A weight also holds for the bones below it.
    #[export]
    mask: BoneMask,
    playing: Playing<Aimer>,
    tracker: MotionTracker,
    wants_jump: bool,
}

/// It works in the character's space.
struct Aimer {
    controller: AimController,
    rig: AimRig,
    stage: AimStage,
    bound: BoundSkeleton,
    own_pose: Pose,
    character_from_model: Affine3A,
    along_plane: Vec3,
    head: Option<Vec3>,
}

impl Aimer {
    fn new(export: &Export, skeleton: Option<Gd<Skeleton3D>>, so_far: Option<&Self>) -> Result<Self, Problem> {
        let settings = Aim::of(&export.preset)?;
        let body = export.body(Section::Aim)?;
        Ok(Self {
            controller: retuned(so_far.map(|own| &own.controller), settings)?,
            rig: AimRig::of_body(settings, &body)?,
            stage: AimStage::new(settings, &body)?,
            bound: BoundSkeleton::new(skeleton, &body)?,
            own_pose: Pose::rest(body.skeleton()),
            character_from_model: body.character_from_model(),
            along_plane: Quat::from_rotation_y(settings.plane_yaw.to_radians() as f32) * Vec3::Z,
            head: so_far.and_then(|own| own.head),
        })
    }
}

#[godot_api]
impl AnimtuneAim {
    /// It has begun to turn round. `facing` is 1 along the play plane, and −1 back.
    #[signal]
    fn turned(facing: i32);

    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.target_link.node()
    }

    #[func]
    fn set_target(&mut self, node: Option<Gd<Node3D>>) {
        self.target_link = NodeLink::to(node);
    }

    /// Plays the jump. It is ignored in the air.
    #[func]
    fn jump(&mut self) {
        self.wants_jump = true;
    }

    /// Where a shot starts, in the world.
    #[func]
    fn get_shot_origin(&self) -> Vector3 {
        let Some(aimer) = &self.playing.player else { return Vector3::ZERO };
        vector3(aimer.bound.world_from_character().transform_point3(aimer.controller.output().spawn))
    }

    /// The way that a shot goes, in the world. From its origin it passes through the target.
    #[func]
    fn get_shot_direction(&self) -> Vector3 {
        let Some(aimer) = &self.playing.player else { return Vector3::ZERO };
        vector3(
            aimer
                .bound
                .world_from_character()
                .transform_vector3(aimer.controller.output().direction)
                .normalize_or_zero(),
        )
    }

    /// Sets `target_position` to where a ray meets the play plane, such as the camera's ray through the pointer.
    #[func]
    fn aim_along_ray(&mut self, origin: Vector3, direction: Vector3) {
        let Some(aimer) = &self.playing.player else { return };
        let world_from_character = aimer.bound.world_from_character();
        let character_from_world = world_from_character.inverse();
        let (origin, direction) = (
            character_from_world.transform_point3(vec3(origin)),
            character_from_world.transform_vector3(vec3(direction)),
        );
        if let Some(target) = aimer.controller.target_from_ray(origin, direction) {
            self.target_position = vector3(world_from_character.transform_point3(target));
        }
    }
}

#[godot_api]
impl ISkeletonModifier3D for AnimtuneAim {
    fn exit_tree(&mut self) {
        self.playing.start_again();
    }

    fn enter_tree(&mut self) {
        self.tracker = MotionTracker::default();
        tick_after_the_game(&mut self.base_mut());
    }

    fn physics_process(&mut self, delta: f32) {
        if let Some(aimer) = &self.playing.player {
            self.tracker.after_tick(aimer.bound.world_from_character(), delta);
        }
    }

    fn process(&mut self, delta: f32) {
        let node = self.base().clone();
        self.playing.follow(&self.preset, &node.clone().upcast(), |export, so_far| {
            Aimer::new(export, node.get_skeleton(), so_far)
        });
        self.tracker.pass_frame(delta);
    }

    fn process_modification(&mut self) {
        let Some(aimer) = &mut self.playing.player else { return };
        let world_from_character = aimer.bound.world_from_character();
        let character_from_world = world_from_character.inverse();
        let movement =
            self.tracker.read(world_from_character, aimer.bound.skeleton.is_physics_interpolated_and_enabled());
        let target = character_from_world.transform_point3(self.target_link.place_or(self.target_position));
        let mut input = AimInput::new(target, aimer.head.unwrap_or(USUAL_HEAD));
        input.body = Vec3::ZERO;
        input.speed = character_from_world.transform_vector3(movement.velocity).dot(aimer.along_plane);
        input.jump = std::mem::take(&mut self.wants_jump);
        let facing_before = aimer.controller.output().facing;
        aimer.controller.step(&input, movement.seconds);

        let output = aimer.controller.output();
        let pose = if self.over_own_pose {
            aimer.bound.read(&mut aimer.own_pose);
            aimer.stage.apply(output, 1.0, &mut aimer.own_pose);
            &aimer.own_pose
        } else {
            aimer.rig.apply(output)
        };
        let height = if self.jump_lifts { output.height } else { 0.0 };
        let placing = Affine3A::from_translation(aimer.controller.onto_plane(Vec3::Y * height))
            * Affine3A::from_rotation_y(output.yaw.to_radians());
        aimer.bound.write(pose, placing, &self.mask);
        if let Some(head) = aimer.stage.head(pose) {
            let head = (placing * aimer.character_from_model).transform_point3(head);
            aimer.head =
                Some(aimer.head.map_or(head, |before| before.lerp(head, HEAD_SHARE))).filter(|own| own.is_finite());
        }
        let facing = output.facing;
        if facing != facing_before {
            emit_soon(&mut self.base_mut(), "turned", &[(facing as i32).to_variant()]);
        }
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let mut node = self.base().clone();
        mask::set(&mut self.mask, &property, &value, &mut node)
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = self.playing.warnings();
        warnings.extend(mask::warnings(&self.mask, &self.base()));
        warnings
    }
}
