//! A character that runs along Z at the locomotion controller's input speed.

use super::{Performer, character::Character};
use crate::{
    math::decay,
    preset::{Facing, Locomotion, PresetError, Staging},
    runtime::{Controller, LocomotionController, pose::Pose},
};
use glam::{Affine3A, Quat, Vec3};
use std::{collections::VecDeque, f32::consts::PI};

/// How long a mark on the ground lasts, and how often one is left.
const MARK_SECONDS: f32 = 4.0;
const MARK_STEP_SECONDS: f32 = 1.0 / 120.0;
const TURN_HALF_LIFE: f32 = 0.04;

#[derive(Clone)]
pub struct Walker {
    controller: LocomotionController,
    metres_per_second: f64,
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

#[derive(Clone, Copy)]
struct Moment {
    clock: f64,
    distance: f64,
    yaw: f32,
    phase: f32,
    /// The clip that has the feet to itself, if one does.
    clip: Option<usize>,
}

/// The path over the ground of one foot during one touch.
pub struct Streak {
    /// In metres from the walker's present place.
    pub points: Vec<Vec3>,
    /// From 1 when new to 0 when gone.
    pub freshness: f32,
}

impl Performer for Walker {
    type Controller = LocomotionController;
    type Setup = Locomotion;

    fn new(setup: &Locomotion) -> Result<Self, PresetError> {
        Ok(Self {
            controller: LocomotionController::new(setup)?,
            metres_per_second: setup.metres_per_second(),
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
        if clips != self.controller.clips() {
            self.trail.clear();
        }
        Ok(())
    }

    fn controller(&self) -> &LocomotionController {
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
            let clip = output.weights.iter().position(|&weight| weight > 0.9).filter(|_| output.segment.is_some());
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
                phase: output.phase,
                clip,
            });
        }
        while self.trail.front().is_some_and(|moment| self.clock - moment.clock > f64::from(MARK_SECONDS)) {
            self.trail.pop_front();
        }
    }

    /// A clip that the model lacks shows as its rest pose.
    fn pose(&self, character: &Character) -> Pose {
        let skeleton = &character.model.skeleton;
        let output = self.controller.output();
        let (mut pose, mut total) = (Pose::rest(skeleton), 0.0);
        for (slot, (name, &weight)) in
            self.controller.clips().iter().zip(&output.weights).enumerate().filter(|(_, (_, w))| **w > 0.0)
        {
            let mut layer = Pose::rest(skeleton);
            let phase =
                if slot == 0 && !self.controller.moves_with_idle_clip() { output.idle_phase } else { output.phase };
            match character.motion_named(name) {
                Some(motion) => motion.clip.sample(phase * motion.clip.duration(), &mut layer),
                // With no idle clip, the moving clip stands still.
                None if slot == 0 => {
                    let moving = self.controller.clips().get(1).and_then(|name| character.motion_named(name));
                    moving.inspect(|motion| motion.clip.sample(output.phase * motion.clip.duration(), &mut layer));
                }
                None => {}
            }
            total += weight;
            pose.blend(&layer, weight / total);
        }
        pose
    }
}

impl Walker {
    /// The input speed, in the preset's unit.
    pub fn speed(&self) -> f32 {
        self.speed.unwrap_or(0.0)
    }

    /// The matrix from the model to a world whose origin is under the walker. Each clip is turned so that it travels
    /// along the track, which makes a strafe go sideways and a backward walk go backward.
    pub fn world_from_model(&self, character: &Character, staging: &Staging) -> Affine3A {
        let weights = self.controller.output().weights.iter();
        let towards = |(slot, weight): (usize, &f32)| {
            Quat::from_rotation_y(self.heading(character, staging, slot)) * Vec3::Z * weight
        };
        let heading: Vec3 = weights.enumerate().filter(|(_, weight)| **weight > 0.0).map(towards).sum();
        Affine3A::from_rotation_y(self.yaw) * character.stage_from_model(staging, heading.x.atan2(heading.z))
    }

    fn heading(&self, character: &Character, staging: &Staging, slot: usize) -> f32 {
        let own = character.motion_named(&self.controller.clips()[slot]).and_then(|motion| motion.heading);
        own.filter(|_| staging.facing == Facing::Auto).unwrap_or_else(|| character.facing(staging))
    }

    /// Where feet have touched the ground lately. A foot that stayed put leaves a dot, and one that slid a line.
    pub fn streaks(&self, character: &Character, staging: &Staging) -> Vec<Streak> {
        let mut streaks = Vec::new();
        for (slot, name) in self.controller.clips().iter().enumerate() {
            let Some(motion) = character.motion_named(name) else { continue };
            let stage_from_model = character.stage_from_model(staging, self.heading(character, staging, slot));
            for foot in 0..motion.touches.feet() {
                let mut is_down = false;
                for moment in &self.trail {
                    let touch = motion.touches.at(foot, moment.phase).filter(|_| moment.clip == Some(slot));
                    if let Some(point) = touch {
                        let point = Quat::from_rotation_y(moment.yaw) * stage_from_model.transform_point3(point);
                        let point = Vec3::new(point.x, 0.0, point.z + (moment.distance - self.distance) as f32);
                        let freshness = 1.0 - (self.clock - moment.clock) as f32 / MARK_SECONDS;
                        match streaks.last_mut().filter(|_| is_down) {
                            Some(Streak { points, .. }) => points.push(point),
                            None => streaks.push(Streak { points: vec![point], freshness }),
                        }
                    }
                    is_down = touch.is_some();
                }
            }
        }
        streaks
    }
}
