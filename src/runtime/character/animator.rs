//! One character's state, and the stages that it runs each frame.

use super::{aiming::Aiming, input::AnimatorInput, walker::Walker};
use crate::{
    preset::{Blendspace, Character, Locomotion, Preset, PresetError, Problem, SectionSettings},
    runtime::{
        BlendspaceController, BlendspaceStage, Body, Controller,
        feet::{FootState, Footfall, footfalls},
        gait::GaitMix,
        pose::{MatrixStage, Pose},
        terrain::{Floor, Terrain},
        ticker::Ticker,
    },
};
use glam::{Affine3A, Quat};

/// Plays a preset's `character` section on a [`Body`]. The game moves the character, and this poses it.
///
/// Each step runs the stages over one pose, in order: locomotion, the blendspace, aim, the feet, and the matrices. It cannot
/// panic and does not allocate. Clone one for each character of a crowd.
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
    /// The last input, or none before the first step.
    input: Option<AnimatorInput>,
    walker: Walker,
    leaning: Option<Leaning>,
    aiming: Option<Aiming>,
    matrix_stage: MatrixStage,
    pose: Pose,
    world_from_model: Affine3A,
    world_from_joint: Vec<Affine3A>,
}

/// The blendspace, added over the gait.
#[derive(Clone, Debug)]
struct Leaning {
    controller: BlendspaceController,
    stage: BlendspaceStage,
    weight: f32,
}

impl Leaning {
    fn new(settings: &Blendspace, weight: f32, body: &Body) -> Result<Self, PresetError> {
        Ok(Self {
            controller: BlendspaceController::new(settings)?,
            stage: BlendspaceStage::new(settings, body)?,
            weight,
        })
    }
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
        let leaning = preset.played_blendspace().map(|own| Leaning::new(own, settings.blendspace_weight as f32, body));
        let aiming = preset.played_aim().map(|own| Aiming::new(own, settings.aim_half_life as f32, body));
        let mut animator = Self {
            body: body.clone(),
            character_from_model: body.character_from_model(),
            input: None,
            walker,
            leaning: leaning.transpose()?,
            aiming: aiming.transpose()?,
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
        if let (Some(leaning), Some(old), Some(settings)) =
            (&mut new.leaning, &self.leaning, preset.played_blendspace())
        {
            leaning.controller.clone_from(&old.controller);
            leaning.controller.retune(settings)?;
        }
        if let (Some(aiming), Some(old)) = (&mut new.aiming, &self.aiming) {
            aiming.state = old.state;
        }
        new.run_stages(0.0);
        *self = new;
        Ok(())
    }

    /// As [`step_over`](Self::step_over), on level ground at the height of the character's position.
    pub fn step(&mut self, input: &AnimatorInput, dt: f32) -> &[Affine3A] {
        self.step_over(input, &Floor { height: input.position.y }, dt)
    }

    /// Advances by `dt` seconds, at the end of which the input is `input`, and gives [`matrices`](Self::matrices).
    ///
    /// The velocity is taken to change evenly across the step, so the frame rate does not change the steps. A `dt` of
    /// zero is a jump in the input. If a number is not finite, or `dt` is negative, the last pose stands.
    pub fn step_over(&mut self, input: &AnimatorInput, terrain: &dyn Terrain, dt: f32) -> &[Affine3A] {
        if input.is_usable() && Ticker::accepts(dt) {
            match self.input.replace(*input) {
                Some(_) => self.walker.step(input, terrain, dt),
                None => self.walker.place(input, terrain),
            }
            if let Some(leaning) = &mut self.leaning {
                leaning.controller.step(&input.axes, dt);
            }
            if let Some(aiming) = &mut self.aiming {
                aiming.advance(input.target, Ticker::seconds(dt));
            }
            self.run_stages(Ticker::seconds(dt) as f32);
        }
        &self.world_from_joint
    }

    fn run_stages(&mut self, seconds: f32) {
        let input = self.input.unwrap_or_default();
        let world_from_character =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(input.stance().yaw), input.position);
        self.world_from_model = world_from_character * self.character_from_model;

        self.walker.apply_gait(&mut self.pose);
        if let Some(leaning) = &mut self.leaning {
            leaning.stage.apply(leaning.controller.output(), leaning.weight, &mut self.pose);
        }
        if let Some(aiming) = &mut self.aiming {
            aiming.apply(input.position, self.world_from_model, &mut self.pose);
        }
        self.walker.apply_feet(&input, seconds, &mut self.pose);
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
        self.aiming.as_ref().and_then(|aiming| aiming.state.weight).unwrap_or(0.0)
    }
}
