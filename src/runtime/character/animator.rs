//! One character's state, and the stages that it runs each frame.

use super::{
    aiming::Aiming,
    feet::{Feet, FootState},
};
use crate::{
    preset::{Blendspace, Character, Locomotion, Preset, PresetError, Problem, SectionSettings},
    runtime::{
        BlendspaceController, BlendspaceInput, BlendspaceStage, Body, Controller, LocomotionController,
        LocomotionOutput, LocomotionStage, is_usable,
        pose::{MatrixStage, Pose},
        ticker::Ticker,
    },
};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

/// What the game tells an [`Animator`]. Space is glTF's: metres, with Y up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AnimatorInput {
    /// The point on the ground that the character stands over, in the world.
    pub position: Vec3,
    /// Where the body faces, in degrees about Y. 0 is +Z and 90 is +X, whichever way the model's file faces.
    pub yaw: f32,
    /// Over the ground, in the world, in metres a second. Its Y is ignored.
    pub velocity: Vec3,
    /// The point in the world to aim at, while it aims.
    pub target: Option<Vec3>,
    /// The blendspace's inputs.
    pub axes: BlendspaceInput,
}

impl AnimatorInput {
    /// An input that does not aim, with the blendspace's inputs at zero.
    pub fn new(position: Vec3, yaw: f32, velocity: Vec3) -> Self {
        Self { position, yaw, velocity, ..Self::default() }
    }

    fn is_usable(&self) -> bool {
        is_usable(self.position)
            && self.yaw.is_finite()
            && is_usable(self.velocity)
            && self.target.is_none_or(is_usable)
            && self.axes.values.iter().all(|value| value.is_finite())
    }
}

/// Plays a preset's `character` section on a [`Body`]. The game moves the character, and this poses it.
///
/// Each step runs the stages over one pose, in order: locomotion, the blendspace, aim, and the matrices. It cannot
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
    locomotion: LocomotionController,
    /// The locomotion section's unit of speed, in metres a second.
    speed_unit: f64,
    locomotion_stage: LocomotionStage,
    feet: Feet,
    /// A gait set's footfalls as the step began.
    footfalls_before: Vec<u32>,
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
        let locomotion_settings = Locomotion::of(preset)?;
        let locomotion = LocomotionController::new(locomotion_settings)?;
        let leaning = preset.played_blendspace().map(|own| Leaning::new(own, settings.blendspace_weight as f32, body));
        let aiming = preset.played_aim().map(|own| Aiming::new(own, settings.aim_half_life as f32, body));
        let mut animator = Self {
            body: body.clone(),
            character_from_model: body.character_from_model(),
            input: None,
            speed_unit: locomotion_settings.metres_per_second(),
            locomotion_stage: LocomotionStage::new(locomotion_settings, body)?,
            feet: Feet::new(body, &locomotion),
            footfalls_before: locomotion.output().footfalls.clone(),
            locomotion,
            leaning: leaning.transpose()?,
            aiming: aiming.transpose()?,
            matrix_stage: MatrixStage::new(body.skeleton()),
            pose: Pose::rest(body.skeleton()),
            world_from_model: Affine3A::IDENTITY,
            world_from_joint: Vec::new(),
        };
        animator.run_stages();
        Ok(animator)
    }

    /// Takes a new preset and body, and keeps the state, so that nothing pops. On an error nothing changes.
    pub fn retune(&mut self, preset: &Preset, body: &Body) -> Result<(), PresetError> {
        let mut new = Self::new(preset, body)?;
        new.input = self.input;
        new.locomotion.clone_from(&self.locomotion);
        new.locomotion.retune(Locomotion::of(preset)?)?;
        for (foot, old) in new.feet.states.iter_mut().zip(&self.feet.states) {
            *foot = *old;
        }
        if let (Some(leaning), Some(old), Some(settings)) =
            (&mut new.leaning, &self.leaning, preset.played_blendspace())
        {
            leaning.controller.clone_from(&old.controller);
            leaning.controller.retune(settings)?;
        }
        if let (Some(aiming), Some(old)) = (&mut new.aiming, &self.aiming) {
            aiming.state = old.state;
        }
        new.run_stages();
        *self = new;
        Ok(())
    }

    /// Advances by `dt` seconds, at the end of which the input is `input`, and gives [`matrices`](Self::matrices).
    ///
    /// The velocity is taken to change evenly across the step, so the frame rate does not change the pose. A `dt` of
    /// zero is a jump in the input. If a number is not finite, or `dt` is negative, the last pose stands.
    pub fn step(&mut self, input: &AnimatorInput, dt: f32) -> &[Affine3A] {
        if input.is_usable() && Ticker::accepts(dt) {
            let before = self.input.replace(*input).unwrap_or(*input);
            self.step_locomotion(before.velocity.xz(), input.velocity.xz(), dt);
            if let Some(leaning) = &mut self.leaning {
                leaning.controller.step(&input.axes, dt);
            }
            if let Some(aiming) = &mut self.aiming {
                aiming.advance(input.target, Ticker::seconds(dt));
            }
            self.run_stages();
        }
        &self.world_from_joint
    }

    fn step_locomotion(&mut self, from_velocity: Vec2, to_velocity: Vec2, dt: f32) {
        let per_unit = self.speed_unit.recip();
        let speed_at = |share: f32| f64::from(from_velocity.lerp(to_velocity, share).length()) * per_unit;
        self.feet.begin_step();
        self.footfalls_before.copy_from_slice(&self.locomotion.output().footfalls);
        let count_line = |played| self.feet.count_line(played, &self.locomotion_stage, &self.body);
        self.locomotion.step_along(speed_at(1.0), dt, speed_at, count_line);
        self.feet.count_set(&self.footfalls_before, self.locomotion.output());
    }

    fn run_stages(&mut self) {
        let input = self.input.unwrap_or_default();
        let world_from_character =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(input.yaw.to_radians()), input.position);
        self.world_from_model = world_from_character * self.character_from_model;

        let output = self.locomotion.output();
        self.locomotion_stage.apply(output, &mut self.pose);
        self.feet.find_planted(output, &self.locomotion_stage, &self.body);
        // A clip that travels off the model's facing is turned, so that its feet go the way that the character does.
        let heading = self.locomotion_stage.heading(output);
        if heading != 0.0 {
            let turn = Quat::from_rotation_y(-heading);
            let origin = self.body.parts.standing.origin;
            self.pose.move_roots(&self.body.parts.roots, turn, origin - turn * origin);
        }
        if let Some(leaning) = &mut self.leaning {
            leaning.stage.apply(leaning.controller.output(), leaning.weight, &mut self.pose);
        }
        if let Some(aiming) = &mut self.aiming {
            aiming.apply(input.position, self.world_from_model, &mut self.pose);
        }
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
        &self.feet.states
    }

    /// The names that go with the weights of [`locomotion`](Self::locomotion).
    pub fn clips(&self) -> &[String] {
        self.locomotion.clips()
    }

    /// The locomotion stage's weights, rate and phase.
    pub fn locomotion(&self) -> &LocomotionOutput {
        self.locomotion.output()
    }

    /// How far the aim has faded in, from 0 to 1.
    pub fn aim_weight(&self) -> f32 {
        self.aiming.as_ref().and_then(|aiming| aiming.state.weight).unwrap_or(0.0)
    }
}
