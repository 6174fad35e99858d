//! The character node's work in a frame: from where its skeleton is to a pose on it.

use super::axes::input_axes;
use crate::{
    bones::{BoundSkeleton, mask::BoneMask},
    export_files::Export,
    ground::{Ground, Whereabouts},
    problem::Problem,
    space::scale_of,
};
use animtune::{
    glam::{Affine3A, Quat, Vec3},
    preset::{Axis, Character},
    runtime::{Animator, AnimatorInput, FeetStage, FootState, Surface, Terrain, pose::Pose},
};
use godot::{classes::Skeleton3D, prelude::*};

/// In metres a second: slower than this, it has no way to turn toward.
const LEAST_TURNING_SPEED: f32 = 0.05;
/// In metres, and in metres a second: this far above its ground and rising this fast, it has jumped, and its feet let go.
const JUMP_GAP: f32 = 0.03;
const JUMP_SPEED: f32 = 1.0;

pub struct Gait {
    pub animator: Animator,
    pub axes: Vec<Axis>,
    pub bound: BoundSkeleton,
    feet_stage: FeetStage,
    own_pose: Pose,
    ground: Option<Ground>,
    /// The preset's, for its names.
    pub settings: Character,
    pub state: GaitState,
}

#[derive(Clone, Copy, Default)]
pub struct GaitState {
    /// Until a ray has hit something, the ground is taken to be level, so that a scene with no colliders plays.
    has_met_ground: bool,
    /// Where the body faces in the world, in radians.
    yaw: Option<f32>,
    /// In the editor: how far it has walked on the spot.
    preview_travel: Vec3,
    /// Over the ground, in the last frame.
    velocity: Vec3,
    is_feet_only: bool,
    /// How many times its own size it is.
    pub scale: f32,
}

/// What the node gives for one frame.
pub struct Frame<'a> {
    pub world_from_character: Affine3A,
    pub velocity: Velocity,
    /// How fast it is going up, in metres a second.
    pub rise: f32,
    pub seconds: f32,
    /// With all but its place, its yaw and its velocity. The target is in the world.
    pub input: AnimatorInput,
    /// None where no rays can be cast.
    pub ground_layers: Option<u32>,
    pub is_feet_only: bool,
    pub turns_toward_velocity: bool,
    pub mask: &'a BoneMask,
}

/// In the world, in metres a second.
#[derive(Clone, Copy)]
pub enum Velocity {
    /// As the node moves, with whatever carries it.
    Measured(Vec3),
    OverTheGround(Vec3),
    /// The node stays where it is.
    OnTheSpot(Vec3),
}

/// How the character stands on its ground.
struct Support {
    place: Vec3,
    ground_velocity: Vec3,
    is_jumping: bool,
}

impl Gait {
    pub fn new(export: &Export, skeleton: Option<Gd<Skeleton3D>>, so_far: Option<&Self>) -> Result<Self, Problem> {
        let mut animator = export.animator()?;
        let (preset, body) = (export.preset.as_a_character(), animator.body().clone());
        if let Some(so_far) = so_far {
            animator = so_far.animator.clone();
            animator.retune(&preset, &body)?;
        }
        let bound = BoundSkeleton::new(skeleton, &body)?;
        let settings = preset.character.clone().unwrap_or_default();
        let axes = preset.blendspace.iter().filter(|_| settings.plays_blendspace).flat_map(input_axes);
        Ok(Self {
            animator,
            axes: axes.filter(|axis| !settings.leans.drives(&axis.name)).collect(),
            feet_stage: export.feet_stage()?,
            own_pose: Pose::rest(body.skeleton()),
            ground: Ground::new(&bound.skeleton.clone().upcast()),
            bound,
            settings,
            state: so_far.map(|so_far| so_far.state).unwrap_or_default(),
        })
    }

    pub fn feet(&self) -> &[FootState] {
        if self.state.is_feet_only { self.feet_stage.feet() } else { self.animator.feet() }
    }

    fn find_support(&mut self, node_place: Vec3, scale: f32, frame: &Frame<'_>) -> Support {
        let none = Support { place: node_place, ground_velocity: Vec3::ZERO, is_jumping: false };
        let (Some(ground), Some(layers)) = (&mut self.ground, frame.ground_layers) else { return none };
        let now =
            Whereabouts { place: node_place, velocity: self.state.velocity, scale, layers, seconds: frame.seconds };
        let Some(under) = ground.follow(now) else { return none };
        self.state.has_met_ground = true;
        // A capsule's lowest point hovers over a slope or a stair.
        let place = if ground.is_on_floor() { under.point } else { node_place };
        let is_jumping = place.y - under.point.y > JUMP_GAP && frame.rise / scale - under.velocity.y > JUMP_SPEED;
        Support { place, ground_velocity: under.velocity, is_jumping }
    }

    /// The runtime is given a world in which the character is at its own size. Gives whether the frame's numbers could be played.
    pub fn play(&mut self, frame: Frame<'_>) -> bool {
        let scale = scale_of(frame.world_from_character);
        let (Velocity::Measured(given) | Velocity::OverTheGround(given) | Velocity::OnTheSpot(given)) = frame.velocity;
        if !(scale.is_normal() && frame.world_from_character.is_finite() && given.is_finite()) {
            return false;
        }
        let node_place = Vec3::from(frame.world_from_character.translation) / scale;
        let Support { place, ground_velocity, is_jumping } = self.find_support(node_place, scale, &frame);
        let ground = self.ground.as_ref().filter(|_| frame.ground_layers.is_some());
        let state = &mut self.state;
        state.scale = scale;
        state.is_feet_only = frame.is_feet_only;
        let velocity = match frame.velocity {
            Velocity::Measured(own) => own / scale - ground_velocity,
            Velocity::OverTheGround(own) => own / scale,
            Velocity::OnTheSpot(own) => {
                state.preview_travel += own / scale * frame.seconds;
                own / scale
            }
        };

        let ahead = frame.world_from_character.transform_vector3(Vec3::Z);
        let node_yaw = ahead.x.atan2(ahead.z);
        let yaw = match state.yaw.filter(|_| frame.turns_toward_velocity) {
            Some(yaw) => turned_toward(yaw, velocity, self.settings.turn_half_life as f32, frame.seconds),
            None => node_yaw,
        };
        state.yaw = Some(yaw);
        state.velocity = velocity;

        let mut input = frame.input;
        input.position = place + state.preview_travel;
        input.yaw = yaw.to_degrees();
        input.velocity = velocity;
        input.is_in_air |= is_jumping;
        input.target = input.target.map(|target| target / scale + state.preview_travel);
        let level = |from: Vec3, _: f32| Some(Surface::new(from.with_y(place.y), Vec3::Y));
        let terrain: &dyn Terrain = match ground {
            Some(ground) if state.has_met_ground => ground,
            _ => &level,
        };
        let pose = if frame.is_feet_only {
            self.bound.read(&mut self.own_pose);
            self.feet_stage.apply(&input, terrain, frame.seconds, &mut self.own_pose);
            &self.own_pose
        } else {
            self.animator.step_over(&input, terrain, frame.seconds);
            self.animator.pose()
        };
        // The body may have stepped round to aim.
        let yaw = if frame.is_feet_only { yaw } else { self.animator.yaw().to_radians() };
        let placing = Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw - node_yaw), place - node_place);
        self.bound.write(pose, placing, frame.mask);
        true
    }
}

fn turned_toward(yaw: f32, velocity: Vec3, half_life: f32, seconds: f32) -> f32 {
    if velocity.with_y(0.0).length() < LEAST_TURNING_SPEED {
        return yaw;
    }
    let turn = godot::global::angle_difference(yaw.into(), velocity.x.atan2(velocity.z).into()) as f32;
    animtune::math::decay(yaw, yaw + turn, half_life, seconds)
}
