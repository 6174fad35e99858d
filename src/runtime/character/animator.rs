//! One character's state, and the stages that it runs each frame.

use super::{actions::FiredEvent, aiming::Shot, input::AnimatorInput, stages::Stages, walker::Walker};
use crate::{
    preset::{Character, Locomotion, Preset, PresetError, Problem, SectionSettings},
    runtime::{
        Body,
        feet::{FootState, Footfall, footfalls},
        gait::GaitMix,
        pose::{MatrixStage, Pose},
        terrain::{Floor, Terrain},
        ticker::Ticker,
    },
};
use glam::{Affine3A, Quat, Vec3};

/// Plays a preset's `character` section on a [`Body`]. The game moves the character, and this poses it.
///
/// Each step runs the stages over one pose, in order: the gait, the jump, actions, leans, aim, the feet, and the matrices.
/// It cannot panic and does not allocate. Clone one for each character of a crowd.
///
/// ```
/// use animtune::{glam::Vec3, preset::Preset, runtime::{Animator, AnimatorInput, Body}};
///
/// # use animtune::runtime::pose::*;
/// # let skeleton = Skeleton::new(vec![Joint::new("hips", None, Transform::from_translation(Vec3::Y))])?;
/// # let hero_body = Body::new(&skeleton, &[Clip::new("walk", 1.0, Vec::new())?]).to_bytes();
/// # let hero_json = r#"{ "format": "animtune", "version": 1, "character": {}, "locomotion":
/// #     { "clip": "walk", "segments": [{ "from": 0.5, "to": 2, "slope": 0.7, "intercept": 0 }] } }"#;
/// // The two files that `animtune export` wrote.
/// let preset = Preset::from_json(hero_json)?;
/// let body = Body::from_bytes(&hero_body)?;
/// let mut animator = Animator::new(&preset, &body)?;
///
/// // Each frame, once the game has moved the character:
/// let input = AnimatorInput::new(Vec3::new(4.0, 0.0, 2.0), 90.0, Vec3::X * 1.4);
/// let world_from_joint = animator.step(&input, 1.0 / 60.0);
///
/// let hips = body.skeleton().find("hips").unwrap();
/// assert!(Vec3::from(world_from_joint[hips].translation).distance(Vec3::new(4.0, 1.0, 2.0)) < 1e-5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Animator {
    body: Body,
    character_from_model: Affine3A,
    /// The last input, with the yaw that the body has stepped round to; or none before the first step.
    input: Option<AnimatorInput>,
    walker: Walker,
    stages: Stages,
    matrix_stage: MatrixStage,
    pose: Pose,
    world_from_model: Affine3A,
    world_from_joint: Vec<Affine3A>,
}

/// An export's preset is made for its own body. With another, its speeds and its joints would be wrong.
fn check_same_export(settings: &Character, body: &Body) -> Result<(), PresetError> {
    let wanted = &settings.body_checksum;
    match body.checksum_text() {
        Some(found) if !wanted.is_empty() && found != *wanted => {
            let message = format!(
                "the preset was exported with the body {wanted}, and this one is {found}; load the two files of one export"
            );
            Err(PresetError::Invalid(vec![Problem::error("character.body_checksum", message)]))
        }
        _ => Ok(()),
    }
}

impl Animator {
    /// Compiles the `character` section with the sections that it plays, and finds their joints and clips in `body`.
    /// The character stands at the origin until the first step.
    pub fn new(preset: &Preset, body: &Body) -> Result<Self, PresetError> {
        let settings = Character::of(preset)?;
        PresetError::refuse_errors(settings.playing_problems())?;
        check_same_export(settings, body)?;
        let mut walker = Walker::new(Locomotion::of(preset)?, settings, body)?;
        walker.place(&AnimatorInput::default(), &Floor { height: 0.0 });
        let stages = Stages::new(preset, body, walker.gait.standing_pose())?;
        let mut animator = Self {
            body: body.clone(),
            character_from_model: body.character_from_model(),
            input: None,
            walker,
            stages,
            matrix_stage: MatrixStage::new(body.skeleton()),
            pose: Pose::rest(body.skeleton()),
            world_from_model: Affine3A::IDENTITY,
            world_from_joint: Vec::new(),
        };
        animator.run_stages(0.0);
        Ok(animator)
    }

    /// Takes a new preset and body, and keeps the state, so that nothing pops. On an error nothing changes.
    pub fn retune(&mut self, preset: &Preset, body: &Body) -> Result<(), PresetError> {
        let mut new = Self::new(preset, body)?;
        new.input = self.input;
        new.walker.resume(&self.walker, &self.input.unwrap_or_default());
        new.stages.resume(&self.stages, preset)?;
        new.run_stages(0.0);
        *self = new;
        Ok(())
    }

    /// As [`step_over`](Self::step_over), on level ground at the height of the character's position. It is in
    /// the air only while the input says so.
    pub fn step(&mut self, input: &AnimatorInput, dt: f32) -> &[Affine3A] {
        self.step_over(input, &Floor { height: input.position.y }, dt)
    }

    /// Advances by `dt` seconds, at the end of which the input is `input`, and gives [`matrices`](Self::matrices).
    ///
    /// The velocity is taken to change evenly across the step, so the frame rate does not change the steps. A `dt` of
    /// zero is a jump in the input. If a number is not finite, or `dt` is negative, the last pose stands.
    pub fn step_over(&mut self, input: &AnimatorInput, terrain: &dyn Terrain, dt: f32) -> &[Affine3A] {
        if input.is_usable() && Ticker::accepts(dt) {
            self.advance(*input, terrain, dt);
            self.run_stages(Ticker::seconds(dt) as f32);
        }
        &self.world_from_joint
    }

    fn advance(&mut self, mut input: AnimatorInput, terrain: &dyn Terrain, dt: f32) {
        let (seconds, is_first) = (Ticker::seconds(dt) as f32, self.input.is_none());
        let Stages { jumping, actions, leaning, aiming, .. } = &mut self.stages;
        if let Some(aiming) = aiming {
            let stance = input.stance();
            let to_target = input.target.map(|target| target - input.position);
            let walking = self.walker.gait.walking_share(stance.velocity.length());
            aiming.advance(to_target, stance.yaw, walking, is_first || input.teleported, seconds);
            input.yaw += aiming.body_turn().to_degrees();
        }
        self.input = Some(input);
        if is_first {
            self.walker.place(&input, terrain);
        } else {
            self.walker.step(&input, terrain, dt);
        }
        let (gait, ride) = (&self.walker.gait, self.walker.ride());
        jumping.advance(ride, gait.moving(), seconds);
        actions.advance(seconds);
        if let Some(leaning) = leaning {
            leaning.advance(&input.axes, self.walker.motion(), gait.leg_turn(), ride.grip(), dt);
        }
    }

    fn run_stages(&mut self, seconds: f32) {
        let input = self.input.unwrap_or_default();
        let world_from_character =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(input.stance().yaw), input.position);
        self.world_from_model = world_from_character * self.character_from_model;

        self.walker.apply_gait(&mut self.stages.room.mixer, &mut self.pose);
        self.stages.apply(self.walker.raised, &mut self.pose);
        let thighs = self.body.legs().iter().filter_map(|leg| leg.bones).map(|bones| bones.upper);
        let free_share = thighs.map(|thigh| self.stages.actions.free_share(thigh)).fold(1.0, f32::min);
        self.walker.apply_feet(&input, free_share, seconds, &mut self.pose);
        self.matrix_stage.apply(&self.pose, self.world_from_model, &mut self.world_from_joint);
    }

    /// The body that it plays.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Each joint's matrix to the world, in metres, in the order of the body's skeleton.
    pub fn matrices(&self) -> &[Affine3A] {
        &self.world_from_joint
    }

    /// Each joint's transform in its parent's space, in the model's own units, for an engine that holds the joints.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Where the node that holds the model goes, under which [`pose`](Self::pose) gives [`matrices`](Self::matrices).
    pub fn world_from_model(&self) -> Affine3A {
        self.world_from_model
    }

    /// What each of [`Body::legs`] is doing.
    pub fn feet(&self) -> &[FootState] {
        self.walker.feet()
    }

    /// The feet that landed in the last step, each with its place.
    pub fn footfalls(&self) -> impl Iterator<Item = Footfall> {
        footfalls(self.feet())
    }

    /// The height of the smooth line that the hips ride over, for a camera to follow where the position jumps.
    pub fn ride_height(&self) -> f32 {
        self.input.unwrap_or_default().position.y + self.walker.ride_offset()
    }

    /// In metres: the feet follow ground that is within this of the character's position.
    pub(crate) fn highest_step(&self) -> f32 {
        self.walker.highest_step()
    }

    /// The names that go with the weights of [`locomotion`](Self::locomotion).
    pub fn clips(&self) -> &[String] {
        self.walker.gait.clips()
    }

    /// The locomotion stage's weights, rate, stride and phase.
    pub fn locomotion(&self) -> &GaitMix {
        &self.walker.gait.mix
    }

    /// How far the aim has faded in, from 0 to 1.
    pub fn aim_weight(&self) -> f32 {
        self.stages.aiming.as_ref().map_or(0.0, |aiming| aiming.weight())
    }

    /// Where the body faces, in degrees about Y. It is the input's yaw, unless the body has stepped round to aim.
    pub fn yaw(&self) -> f32 {
        self.input.unwrap_or_default().yaw
    }

    /// The muzzle's place and the unit direction of its barrel, in the world, where the preset names one.
    pub fn barrel(&self) -> Option<(Vec3, Vec3)> {
        self.stages.aiming.as_ref()?.barrel(&self.world_from_joint)
    }

    /// A shot at the last input's target, while it aims.
    pub fn shot(&self) -> Option<Shot> {
        let input = self.input?;
        Some(self.stages.aiming.as_ref()?.shot(input.position, input.target?, &self.world_from_joint))
    }

    /// Whether it is off the ground.
    pub fn is_in_air(&self) -> bool {
        self.walker.ride().is_airborne
    }

    /// How fast it was falling, in metres a second, if it landed in the last step.
    pub fn landing_speed(&self) -> Option<f32> {
        self.walker.ride().impact
    }

    /// How much of the pose is the air's, from 0 to 1.
    pub fn air_weight(&self) -> f32 {
        self.stages.jumping.air_weight()
    }

    /// The place in the preset of the action with this name.
    pub fn find_action(&self, name: &str) -> Option<usize> {
        self.stages.actions.list.iter().position(|action| action.settings.name == name)
    }

    /// Starts an action, by its place in the preset. It shows from the next step. A one-shot that overrides interrupts the
    /// others of that kind, and itself. A held action that is playing goes on.
    pub fn play(&mut self, action: usize) {
        self.stages.actions.play(action);
    }

    /// Fades an action out.
    pub fn stop(&mut self, action: usize) {
        self.stages.actions.stop(action);
    }

    /// Whether an action has been started, and has neither ended nor been stopped.
    pub fn is_playing(&self, action: usize) -> bool {
        self.stages.actions.is_playing(action)
    }

    /// How much of an action shows, from 0 to 1.
    pub fn action_weight(&self, action: usize) -> f32 {
        self.stages.actions.weight_of(action)
    }

    /// The actions' events that the last step passed. One that has been stopped or interrupted fires no more.
    pub fn events(&self) -> &[FiredEvent] {
        self.stages.actions.fired()
    }

    /// Which of the preset's other sets of gaits it moves by, if any.
    pub fn gait_set(&self) -> Option<usize> {
        self.walker.gait.other_set()
    }
}
