//! A character that runs along Z at the locomotion controller's input speed.

use crate::{
    analysis::gait::Gait,
    assets::Asset,
    math::decay,
    playback::{Performer, Tunable, bake::move_roots},
    preset::{Facing, Locomotion, PresetError, Staging},
    runtime::{AnyController, Controller, LocomotionController, LocomotionOutput, locomotion::Mode, pose::Pose},
};
use glam::{Affine3A, Quat, Vec3};
use std::{collections::VecDeque, f32::consts::PI};

/// How long a mark on the ground lasts, and how often one is left.
const MARK_SECONDS: f32 = 4.0;
const MARK_STEP_SECONDS: f32 = 1.0 / 120.0;

/// A foot leaves a mark within this share of the character's height of its lowest.
const MARK_HEIGHT: f32 = 0.008;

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
        (self.metres_per_second, self.staging) = (setup.metres_per_second(), setup.authoring.staging.clone());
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
        self.pose_of(character, self.controller.output())
    }
}

/// The mix of some clips in place, each with its weight and its time. A clip that the model lacks is its rest pose.
pub fn blend<'a>(character: &Asset, layers: impl Iterator<Item = (&'a str, f32, f32)>) -> Pose {
    let (mut pose, mut total) = (Pose::rest(&character.model.skeleton), 0.0);
    for (name, weight, time) in layers.filter(|layer| layer.1 > 0.0) {
        let mut layer = Pose::rest(&character.model.skeleton);
        character.motion_named(name).inspect(|motion| motion.clip.sample(time, &mut layer));
        total += weight;
        pose.blend(&layer, weight / total);
    }
    pose
}

impl Walker {
    pub fn controller(&self) -> &LocomotionController {
        &self.controller
    }

    /// The clip that one of the controller's stands for, and the time to show of it.
    fn layer<'a>(&'a self, character: &Asset, output: &LocomotionOutput, slot: usize) -> (&'a str, f32) {
        let (clips, seconds) =
            (self.controller.clips(), |name: &str| character.motion_named(name).map(|motion| motion.clip.duration()));
        // With no idle clip, the moving clip stands still.
        let slot = if slot == 0 && seconds(&clips[0]).is_none() { 1.min(clips.len() - 1) } else { slot };
        let moves_with_idle_clip = matches!(&self.controller.mode, Mode::Line(line) if output.segment.is_some() && line.slot(output.segment) == 0);
        let phase = if slot == 0 && !moves_with_idle_clip { output.idle_phase } else { output.phase };
        (&clips[slot], output.times.get(slot).copied().unwrap_or(phase * seconds(&clips[slot]).unwrap_or(0.0)))
    }

    fn pose_of(&self, character: &Asset, output: &LocomotionOutput) -> Pose {
        let layer = |(slot, &weight): (usize, &f32)| {
            let (name, time) = self.layer(character, output, slot);
            (name, weight, time)
        };
        let mut pose = blend(character, output.weights.iter().enumerate().map(layer));
        if output.lift > 0.0 {
            move_roots(
                &mut pose,
                &character.model,
                Affine3A::from_translation(Vec3::Y * output.lift / character.unit(&self.staging)),
            );
        }
        pose
    }

    /// The input speed, in the preset's unit.
    pub fn speed(&self) -> f32 {
        self.speed.unwrap_or(0.0)
    }

    /// The matrix from the model to a world whose origin is under the walker. Each clip is turned so that it travels
    /// along the track, which makes a strafe go sideways and a backward walk go backward.
    pub fn world_from_model(&self, character: &Asset, staging: &Staging) -> Affine3A {
        let weights = self.controller.output().weights.iter();
        let towards = |(slot, weight): (usize, &f32)| {
            Quat::from_rotation_y(self.heading(character, staging, slot)) * Vec3::Z * weight
        };
        let heading: Vec3 = weights.enumerate().filter(|(_, weight)| **weight > 0.0).map(towards).sum();
        Affine3A::from_rotation_y(self.yaw) * character.stage_from_model(staging, heading.x.atan2(heading.z))
    }

    fn heading(&self, character: &Asset, staging: &Staging, slot: usize) -> f32 {
        let own = character.motion_named(&self.controller.clips()[slot]).and_then(|motion| motion.heading);
        own.filter(|_| staging.facing == Facing::Auto).unwrap_or_else(|| character.facing(staging))
    }

    /// Where feet have touched the ground lately. A foot that stayed put leaves a dot, and one that slid a line.
    /// `gait_of` gives a clip's measurement, which says when its feet are planted.
    pub fn streaks<'a>(
        &self,
        character: &Asset,
        staging: &Staging,
        gait_of: impl Fn(&str) -> Option<&'a Gait>,
    ) -> Vec<Streak> {
        let (mut streaks, mut open) = (Vec::<Streak>::new(), Vec::<(usize, usize)>::new());
        for Moment { clock, distance, yaw, output } in &self.trail {
            // A line's clips are not in step with each other, so they leave marks only once one has taken over.
            let least = if output.times.is_empty() { 0.9 } else { 0.0 };
            let heaviest = (0..output.weights.len())
                .filter(|&slot| slot > 0 || least > 0.0)
                .max_by(|&a, &b| output.weights[a].total_cmp(&output.weights[b]));
            let slot = heaviest.filter(|&slot| output.segment.is_some() && output.weights[slot] > least);
            let layer = slot.map(|slot| self.layer(character, output, slot));
            let planted = layer
                .and_then(|(name, time)| Some(gait_of(name)?.planted_at(time).collect::<Vec<usize>>()))
                .unwrap_or_default();
            open.retain(|(foot, _)| planted.contains(foot));
            let Some(slot) = slot.filter(|_| !planted.is_empty()) else { continue };
            let pose = self.pose_of(character, output);
            let world_from_model = Affine3A::from_rotation_y(*yaw)
                * character.stage_from_model(staging, self.heading(character, staging, slot));
            for foot in planted {
                let point = (world_from_model * pose.model_matrix(&character.model.skeleton, foot)).translation;
                let point = Vec3::new(point.x, point.y, point.z + (distance - self.distance) as f32);
                match open.iter().find(|open| open.0 == foot) {
                    Some(&(_, streak)) => streaks[streak].points.push(point),
                    None => {
                        open.push((foot, streaks.len()));
                        streaks.push(Streak {
                            points: vec![point],
                            freshness: 1.0 - (self.clock - clock) as f32 / MARK_SECONDS,
                        });
                    }
                }
            }
        }
        // In a blend, a foot may be off the ground for part of the heaviest clip's contact.
        let band = MARK_HEIGHT * character.size_in_metres(staging).y;
        for Streak { points, .. } in &mut streaks {
            let lowest = points.iter().map(|point| point.y).fold(f32::INFINITY, f32::min);
            points.retain(|point| point.y <= lowest + band);
            points.iter_mut().for_each(|point| point.y = 0.0);
        }
        streaks
    }
}
