//! The aim section on a moving character: it pitches toward a target, and fades in and out.

use crate::{
    math::decay,
    preset::{Aim, PresetError},
    runtime::{AimController, AimOutput, AimStage, Body, Controller, pose::Pose},
};
use glam::{Affine3A, Vec3};

/// With no head joint, aim is taken from this far above the character's place, in metres.
const HEAD_HEIGHT: f32 = 1.6;

/// A fade that is this near its end has ended, so that a settled character shows exactly its clips.
const SETTLED: f32 = 1e-4;

#[derive(Clone, Debug)]
pub(super) struct Aiming {
    /// It gives the sweep's frame for an angle.
    controller: AimController,
    stage: AimStage,
    half_life: f32,
    pub state: AimingState,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AimingState {
    /// None before the first step.
    pub weight: Option<f32>,
    /// The last one, which is kept while the aim fades out.
    target: Vec3,
    seconds: f64,
}

impl Aiming {
    pub fn new(settings: &Aim, half_life: f32, body: &Body) -> Result<Self, PresetError> {
        Ok(Self {
            controller: AimController::new(settings)?,
            stage: AimStage::new(settings, body)?,
            half_life,
            state: AimingState::default(),
        })
    }

    pub fn advance(&mut self, target: Option<Vec3>, seconds: f64) {
        let state = &mut self.state;
        let goal = f32::from(target.is_some());
        let weight = state.weight.map_or(goal, |weight| decay(weight, goal, self.half_life, seconds as f32));
        state.weight = Some(if (weight - goal).abs() < SETTLED { goal } else { weight });
        state.target = target.unwrap_or(state.target);
        state.seconds += seconds;
    }

    /// `position` is the character's, in the world.
    pub fn apply(&mut self, position: Vec3, world_from_model: Affine3A, pose: &mut Pose) {
        let Some(weight) = self.state.weight.filter(|&weight| weight > 0.0) else { return };
        let head = self
            .stage
            .head(pose)
            .map_or(position + Vec3::Y * HEAD_HEIGHT, |head| world_from_model.transform_point3(head));
        let sight = self.state.target - head;
        let degrees_from_up = sight.with_y(0.0).length().atan2(sight.y).to_degrees();
        let output = AimOutput {
            frame: self.controller.frame_at(degrees_from_up),
            seconds: self.state.seconds,
            ..AimOutput::default()
        };
        self.stage.apply(&output, weight, pose);
    }
}
