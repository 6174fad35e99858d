//! A character that runs along Z at the locomotion controller's input speed.

use crate::{
    analysis::gait::Gait,
    assets::Asset,
    math::decay,
    playback::{Performer, Tunable},
    preset::{Locomotion, PresetError, Staging},
    runtime::{AnyController, Body, Controller, LocomotionController, LocomotionOutput, LocomotionStage, pose::Pose},
};
use glam::{Affine3A, Vec3};
use std::{
    collections::{HashMap, VecDeque},
    f32::consts::PI,
};

/// How long a mark on the ground lasts, and how often one is left.
const MARK_SECONDS: f32 = 4.0;
const MARK_STEP_SECONDS: f32 = 1.0 / 120.0;

/// A foot leaves a mark within this share of the character's height of its lowest.
const MARK_HEIGHT: f32 = 0.008;

/// A clip of a line has taken over above this weight.
const TAKEN_OVER: f32 = 0.9;

const TURN_HALF_LIFE: f32 = 0.04;

#[derive(Clone)]
pub struct Walker {
    controller: LocomotionController,
    metres_per_second: f64,
    staging: Staging,
    speed: Option<f32>,
    /// Along Z, in metres.
    pub distance: f64,
    /// About Y: 0 when going along +Z, and π when going back.
    yaw: f32,
    yaw_goal: f32,
    /// The last few seconds, oldest first.
    trail: VecDeque<Moment>,
    clock: f64,
}

#[derive(Clone)]
struct Moment {
    clock: f64,
    distance: f64,
    yaw: f32,
    output: LocomotionOutput,
}

/// The path over the ground of one foot during one touch.
pub struct Streak {
    /// In metres from the walker's present place.
    pub points: Vec<Vec3>,
    /// From 1 when new to 0 when gone.
    pub freshness: f32,
}

impl Tunable for Walker {
    type Setup = Locomotion;

    fn new(setup: &Locomotion) -> Result<Self, PresetError> {
        Ok(Self {
            controller: LocomotionController::new(setup)?,
            metres_per_second: setup.metres_per_second(),
            staging: setup.authoring.staging.clone(),
            speed: None,
            distance: 0.0,
            yaw: 0.0,
            yaw_goal: 0.0,
            trail: VecDeque::new(),
            clock: 0.0,
        })
    }

    fn retune(&mut self, setup: &Locomotion) -> Result<(), PresetError> {
        let clips = self.controller.clips().to_vec();
        self.controller.retune(setup)?;
        self.metres_per_second = setup.metres_per_second();
        self.staging = setup.authoring.staging.clone();
        if clips != self.controller.clips() {
            self.trail.clear();
        }
        Ok(())
    }
}

impl Performer for Walker {
    fn any_controller(&self) -> &dyn AnyController {
        &self.controller
    }

    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        let end = self.controller.input_from(cells).speed;
        let is_first = self.speed.is_none();
        let start = self.speed.replace(end).unwrap_or(end);
        // A frame is cut finer than a footfall, so that marks do not depend on the frame rate.
        let pieces = (dt / MARK_STEP_SECONDS).ceil().max(1.0);
        let speed_at = |piece: f32| if piece >= pieces { end } else { start + (end - start) * piece / pieces };
        for piece in 1..=pieces as usize {
            let (before, after, dt) = (speed_at(piece as f32 - 1.0), speed_at(piece as f32), dt / pieces);
            let output = self.controller.step(&self.controller.input_from(&[Some(after)]), dt);
            if after != 0.0 {
                self.yaw_goal = if after < 0.0 { PI } else { 0.0 };
            }
            self.yaw = decay(self.yaw, self.yaw_goal, if is_first { 0.0 } else { TURN_HALF_LIFE }, dt);
            self.distance += f64::from(before.midpoint(after) * dt) * self.metres_per_second;
            self.clock += f64::from(dt);
            // In slow motion there are many short frames to a mark.
            if self.trail.len() > 1
                && self.clock - self.trail[self.trail.len() - 2].clock < f64::from(MARK_STEP_SECONDS)
            {
                self.trail.pop_back();
            }
            self.trail.push_back(Moment {
                clock: self.clock,
                distance: self.distance,
                yaw: self.yaw,
                output: output.clone(),
            });
        }
        while self.trail.front().is_some_and(|moment| self.clock - moment.clock > f64::from(MARK_SECONDS)) {
            self.trail.pop_front();
        }
    }

    fn pose(&self, character: &Asset) -> Pose {
        let mut pose = Pose::rest(&character.model.skeleton);
        self.stage(character).apply(self.controller.output(), &mut pose);
        pose
    }
}

impl Walker {
    pub fn controller(&self) -> &LocomotionController {
        &self.controller
    }

    /// The input speed, in the preset's unit.
    pub fn speed(&self) -> f32 {
        self.speed.unwrap_or(0.0)
    }

    /// The model is given with each call, since the lab shows a locked copy beside its source.
    fn stage(&self, asset: &Asset) -> LocomotionStage {
        let clips: Vec<&str> = self.controller.clips().iter().map(String::as_str).collect();
        LocomotionStage::bind(&self.controller, &Body::of_parts(asset.body_parts(&self.staging, &clips)))
    }

    /// The matrix from the model to a world whose origin is under the walker. Each clip is turned so that it travels
    /// along the track, which makes a strafe go sideways and a backward walk go backward.
    pub fn world_from_model(&self, asset: &Asset) -> Affine3A {
        let heading = self.stage(asset).heading(self.controller.output());
        Affine3A::from_rotation_y(self.yaw - heading) * asset.standing(&self.staging)
    }

    /// Where feet have touched the ground lately. A foot that stayed put leaves a dot, and one that slid a line.
    /// `gait_of` gives a clip's measurement, which says when its feet are planted.
    pub fn streaks<'a>(&self, asset: &Asset, gait_of: impl Fn(&str) -> Option<&'a Gait>) -> Vec<Streak> {
        let skeleton = &asset.model.skeleton;
        let stage_from_model = asset.standing(&self.staging);
        let mut stage = self.stage(asset);
        let mut pose = Pose::rest(skeleton);
        let mut streaks: Vec<Streak> = Vec::new();
        // The streak that each planted foot is leaving.
        let mut open: HashMap<usize, usize> = HashMap::new();
        for moment in &self.trail {
            let mut planted = Vec::new();
            if let Some(shown) = leading_slot(&moment.output).map(|slot| stage.shown(&moment.output, slot))
                && let Some(gait) = gait_of(&self.controller.clips()[shown.slot])
            {
                planted.extend(gait.planted_at(shown.time));
            }
            open.retain(|foot, _| planted.iter().any(|leg| leg.foot == *foot));
            if planted.is_empty() {
                continue;
            }
            stage.apply(&moment.output, &mut pose);
            let behind = Affine3A::from_translation(Vec3::Z * (moment.distance - self.distance) as f32);
            let world_from_model =
                behind * Affine3A::from_rotation_y(moment.yaw - stage.heading(&moment.output)) * stage_from_model;
            for leg in planted {
                let streak = *open.entry(leg.foot).or_insert(streaks.len());
                if streak == streaks.len() {
                    streaks.push(Streak {
                        points: Vec::new(),
                        freshness: 1.0 - (self.clock - moment.clock) as f32 / MARK_SECONDS,
                    });
                }
                let world_from_foot = world_from_model * pose.model_matrix(skeleton, leg.foot);
                streaks[streak].points.push(world_from_foot.transform_point3(leg.sole));
            }
        }
        // In a blend, a foot may be off the ground for part of the heaviest clip's contact.
        let band = MARK_HEIGHT * asset.size_in_metres(&self.staging).y;
        for Streak { points, .. } in &mut streaks {
            let lowest = points.iter().map(|point| point.y).fold(f32::INFINITY, f32::min);
            points.retain(|point| point.y <= lowest + band);
            for point in points {
                point.y = 0.0;
            }
        }
        streaks
    }
}

/// The moving clip whose contacts leave marks, if there is one.
fn leading_slot(output: &LocomotionOutput) -> Option<usize> {
    let is_line = output.times.is_empty();
    // A line may move with its idle clip. Its clips are not in step, so one leaves marks only once it has taken over.
    let (first_slot, least_weight) = if is_line { (0, TAKEN_OVER) } else { (1, 0.0) };
    let heaviest =
        (first_slot..output.weights.len()).max_by(|&a, &b| output.weights[a].total_cmp(&output.weights[b]))?;
    (output.segment.is_some() && output.weights[heaviest] > least_weight).then_some(heaviest)
}
