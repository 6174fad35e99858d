//! The test rider: the air controller's character on a level, with what its plots and its trail show.

use crate::{
    assets::{Asset, StagedModel},
    playback::{Performer, Tunable},
    preset::{Air, PresetError},
    runtime::{
        AirController, AnyController, Controller, Ground,
        pose::{Pose, Transform},
    },
};
use glam::Vec3;
use std::{collections::VecDeque, sync::Arc};

/// The node that a baked take moves.
pub const MARKER: &str = "rider";

const TRAIL_POINTS: usize = 240;
const MOST_READINGS: usize = 4000;

/// In metres: how far the rider goes between one reading and the next.
const READING_STEP: f32 = 0.08;

#[derive(Clone)]
pub struct Glider {
    controller: AirController,
    pub trail: VecDeque<Vec3>,
    /// Of the present ride or the last: metres ridden, the speed, and the distance from the centre line.
    pub readings: VecDeque<[f32; 3]>,
    was_riding: bool,
}

impl Tunable for Glider {
    type Setup = (Air, Option<StagedModel>);

    fn new(setup: &Self::Setup) -> Result<Self, PresetError> {
        let mut glider = Self {
            controller: AirController::new(&setup.0)?,
            trail: VecDeque::new(),
            readings: VecDeque::new(),
            was_riding: false,
        };
        glider.stand_on(setup.1.as_ref());
        Ok(glider)
    }

    fn retune(&mut self, setup: &Self::Setup) -> Result<(), PresetError> {
        self.controller.retune(&setup.0).map(|()| self.stand_on(setup.1.as_ref()))
    }
}

impl Performer for Glider {
    fn any_controller(&self) -> &dyn AnyController {
        &self.controller
    }

    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        let input = self.controller.input_from(cells);
        let output = self.controller.step(&input, dt);
        if input.place.is_some() {
            self.trail.clear();
        }
        let moved = self.trail.back().map_or(READING_STEP, |last| last.distance(output.position));
        if moved < READING_STEP {
            return;
        }
        self.trail.push_back(output.position);
        if output.current.is_some() {
            if !self.was_riding {
                self.readings.clear();
            }
            let ridden = self.readings.back().map_or(0.0, |last| last[0] + moved);
            self.readings.push_back([ridden, output.velocity.length(), output.distance_from_centre]);
        }
        self.was_riding = output.current.is_some();
        self.trail.drain(..self.trail.len().saturating_sub(TRAIL_POINTS));
        self.readings.drain(..self.readings.len().saturating_sub(MOST_READINGS));
    }

    /// The level at rest, with its last node at the rider.
    fn pose(&self, character: &Asset) -> Pose {
        let skeleton = &character.model.skeleton;
        let mut pose = Pose::rest(skeleton);
        pose.set_local(skeleton.joints().len() - 1, Transform::from_translation(self.controller.output().position));
        pose
    }
}

impl Glider {
    pub fn controller(&self) -> &AirController {
        &self.controller
    }

    fn stand_on(&mut self, level: Option<&StagedModel>) {
        self.controller.set_ground(level.map(|level| level.asset.level().clone() as Arc<dyn Ground>));
    }
}
