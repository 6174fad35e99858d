//! From where an engine has put a character to its pose.

use super::scale_of;
use crate::{
    math::{decay, plan::wrapped},
    preset::{Character, Preset, PresetError, SectionSettings},
    runtime::{
        Animator, AnimatorInput, Body, FeetStage, FiredEvent, FootState, Footfall, Shot, Surface, Terrain,
        feet::footfalls, pose::Pose, terrain::Floor, ticker::Ticker,
    },
};
use glam::{Affine3A, Quat, Vec3};

/// In metres a second: slower than this, it has no way to turn toward.
const LEAST_TURNING_SPEED: f32 = 0.05;
/// In metres, and in metres a second: this far above its ground and rising this fast, it has jumped, and its feet let go.
const JUMP_GAP: f32 = 0.03;
const JUMP_SPEED: f32 = 1.0;
/// In metres: the ground under the character is looked for this far above and below it.
const UNDER_WITHIN: f32 = 0.35;

/// What an engine tells a [`Follower`]. All is in the world's units, whatever the character's scale.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct FollowerInput {
    /// Where the character stands, the way that it faces, and its size.
    pub world_from_character: Affine3A,
    /// How that place moves, with whatever carries it.
    pub measured_velocity: Vec3,
    /// Its velocity over the ground, if the game knows that better.
    pub velocity: Option<Vec3>,
    /// The ground under it, if the engine has looked already.
    pub ground: Option<Surface>,
    /// Whether the game's capsule stands. Its lowest point hovers over a slope or a stair, so the body is then put on the ground.
    pub is_on_floor: bool,
    /// Turns the body the way that it goes, for a game that does not turn it.
    pub turns_toward_velocity: bool,
    /// Keeps [the game's own pose](Follower::own_pose), and only pins its feet and stands them on the ground.
    pub feet_only: bool,
    /// The rest of the input. Its position, its yaw and its velocity are ignored.
    pub animator: AnimatorInput,
}

/// An [`Animator`] for a character that an engine places, at any scale. It notices jumps and moving platforms by itself.
///
/// Clone one for each character of a crowd. A step cannot panic and does not allocate.
#[derive(Clone, Debug)]
pub struct Follower {
    animator: Animator,
    feet_stage: FeetStage,
    own_pose: Pose,
    turn_half_life: f32,
    /// Until the terrain has answered once, the ground is taken to be level, so that a scene with no colliders plays.
    has_met_ground: bool,
    /// Where the body faces in the world, in radians.
    yaw: Option<f32>,
    is_feet_only: bool,
    /// How many times its own size it is.
    scale: f32,
    placing: Affine3A,
}

/// The world's ground, as a character that is at its own size meets it.
struct Scaled<'a> {
    terrain: &'a dyn Terrain,
    scale: f32,
}

impl Scaled<'_> {
    fn shrunk(&self, surface: Surface) -> Surface {
        Surface::new(surface.point / self.scale, surface.normal).moving(surface.velocity / self.scale)
    }
}

impl Terrain for Scaled<'_> {
    fn surface(&self, from: Vec3, depth: f32) -> Option<Surface> {
        Some(self.shrunk(self.terrain.surface(from * self.scale, depth * self.scale)?))
    }
}

impl Follower {
    /// As [`Animator::new`]. A preset that has a locomotion and no character plays too.
    pub fn new(preset: &Preset, body: &Body) -> Result<Self, PresetError> {
        let preset = preset.as_a_character();
        Ok(Self {
            animator: Animator::new(&preset, body)?,
            feet_stage: FeetStage::new(&preset, body)?,
            own_pose: Pose::rest(body.skeleton()),
            turn_half_life: Character::of(&preset)?.turn_half_life as f32,
            has_met_ground: false,
            yaw: None,
            is_feet_only: false,
            scale: 1.0,
            placing: Affine3A::IDENTITY,
        })
    }

    /// As [`Animator::retune`].
    pub fn retune(&mut self, preset: &Preset, body: &Body) -> Result<(), PresetError> {
        let preset = preset.as_a_character();
        let feet_stage = FeetStage::new(&preset, body)?;
        self.animator.retune(&preset, body)?;
        self.feet_stage = feet_stage;
        self.own_pose = Pose::rest(body.skeleton());
        self.turn_half_life = Character::of(&preset)?.turn_half_life as f32;
        Ok(())
    }

    /// Advances by `dt` seconds. It gives false, and the last pose stands, if a number is not finite, the character has
    /// no size, or `dt` is negative.
    pub fn step(&mut self, given: &FollowerInput, terrain: &dyn Terrain, dt: f32) -> bool {
        let scale = scale_of(given.world_from_character);
        if !(scale.is_normal() && given.world_from_character.is_finite() && Ticker::accepts(dt)) {
            return false;
        }
        let terrain = Scaled { terrain, scale };
        let node_place = Vec3::from(given.world_from_character.translation) / scale;
        let look = || terrain.surface(node_place + Vec3::Y * UNDER_WITHIN, 2.0 * UNDER_WITHIN);
        let under = given.ground.map(|ground| terrain.shrunk(ground)).or_else(look);
        let under = under.filter(|under| under.point.is_finite() && under.velocity.is_finite());
        let own_velocity = given.measured_velocity / scale - under.map_or(Vec3::ZERO, |under| under.velocity);

        let mut input = given.animator;
        input.position = under.filter(|_| given.is_on_floor).map_or(node_place, |under| under.point);
        input.velocity = given.velocity.map_or(own_velocity, |velocity| velocity / scale);
        input.is_in_air |=
            own_velocity.y > JUMP_SPEED && under.is_some_and(|under| input.position.y - under.point.y > JUMP_GAP);
        input.target = input.target.map(|target| target / scale);
        let ahead = given.world_from_character.transform_vector3(Vec3::Z);
        let node_yaw = ahead.x.atan2(ahead.z);
        let yaw = match self.yaw.filter(|_| given.turns_toward_velocity) {
            Some(yaw) => turned_toward(yaw, input.velocity, self.turn_half_life, dt),
            None => node_yaw,
        };
        input.yaw = yaw.to_degrees();
        if !input.is_usable() {
            return false;
        }
        self.yaw = Some(yaw);
        self.scale = scale;
        self.is_feet_only = given.feet_only;
        self.has_met_ground |= under.is_some();

        let level = Floor { height: input.position.y };
        let terrain: &dyn Terrain = if self.has_met_ground { &terrain } else { &level };
        let body_yaw = if given.feet_only {
            self.feet_stage.apply(&input, terrain, dt, &mut self.own_pose);
            yaw
        } else {
            self.animator.step_over(&input, terrain, dt);
            self.animator.yaw().to_radians()
        };
        let turn = Quat::from_rotation_y(body_yaw - node_yaw);
        self.placing = Affine3A::from_rotation_translation(turn, input.position - node_place);
        true
    }

    /// The animator, for its weights and its events. Its lengths are the world's divided by [`scale`](Self::scale).
    pub fn animator(&self) -> &Animator {
        &self.animator
    }

    /// The animator, to play and stop actions.
    pub fn animator_mut(&mut self) -> &mut Animator {
        &mut self.animator
    }

    /// Set this before each step that is for the feet only.
    pub fn own_pose(&mut self) -> &mut Pose {
        &mut self.own_pose
    }

    /// The last step's pose.
    pub fn pose(&self) -> &Pose {
        if self.is_feet_only { &self.own_pose } else { self.animator.pose() }
    }

    /// How the body is turned and lowered from where the engine has the character, in the character's own space.
    pub fn placing(&self) -> Affine3A {
        self.placing
    }

    /// How many times its own size the character was in the last step.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// What each of [`Body::legs`] is doing. Places are the world's divided by [`scale`](Self::scale).
    pub fn feet(&self) -> &[FootState] {
        if self.is_feet_only { self.feet_stage.feet() } else { self.animator.feet() }
    }

    /// The feet that landed in the last step, in the world.
    pub fn footfalls(&self) -> impl Iterator<Item = Footfall> {
        footfalls(self.feet()).map(|footfall| Footfall { place: footfall.place * self.scale, ..footfall })
    }

    /// As [`Animator::events`]. A step for the feet only has none.
    pub fn events(&self) -> &[FiredEvent] {
        if self.is_feet_only { &[] } else { self.animator.events() }
    }

    /// As [`Animator::landing_speed`], in the world.
    pub fn landing_speed(&self) -> Option<f32> {
        self.animator.landing_speed().filter(|_| !self.is_feet_only).map(|speed| speed * self.scale)
    }

    /// As [`Animator::shot`], in the world.
    pub fn shot(&self) -> Option<Shot> {
        self.animator.shot().map(|shot| Shot { origin: shot.origin * self.scale, ..shot })
    }
}

fn turned_toward(yaw: f32, velocity: Vec3, half_life: f32, seconds: f32) -> f32 {
    if velocity.with_y(0.0).length() < LEAST_TURNING_SPEED {
        return yaw;
    }
    wrapped(decay(yaw, yaw + wrapped(velocity.x.atan2(velocity.z) - yaw), half_life, seconds))
}
