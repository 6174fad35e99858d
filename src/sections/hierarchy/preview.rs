//! A machine in a preview: its controller, and what its plots show.

use crate::{
    assets::Asset,
    playback::{Performer, Tunable},
    preset::{Hierarchy, PartKind, PresetError},
    runtime::{AnyController, Controller, HierarchyController, HierarchyInput, HierarchyRig, pose::Pose},
};
use glam::Vec3;
use std::{collections::VecDeque, sync::Arc};

/// How far back the plots go.
pub const HISTORY_SECONDS: f64 = 8.0;
const READING_SECONDS: f64 = 1.0 / 70.0;

#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    pub section: Hierarchy,
    /// For each part that aiming does not move, where it is sent.
    pub goals: Vec<Vec3>,
    /// For a baked take.
    pub rig: Option<HierarchyRig>,
}

#[derive(Clone)]
pub struct Reading {
    pub seconds: f64,
    /// Each part's axes.
    pub values: Arc<[Vec3]>,
    pub error_degrees: f32,
    pub error_metres: f32,
    pub is_out_of_reach: bool,
}

#[derive(Clone)]
pub struct Machine {
    controller: HierarchyController,
    rig: Option<HierarchyRig>,
    /// Each part's, which the readings are in the units of.
    kinds: Vec<PartKind>,
    pub input: HierarchyInput,
    pub seconds: f64,
    pub readings: VecDeque<Reading>,
}

impl Machine {
    pub fn controller(&self) -> &HierarchyController {
        &self.controller
    }

    fn take_up(&mut self, setup: &Setup) {
        for (part, &goal) in setup.goals.iter().enumerate() {
            self.controller.drive(part, goal);
        }
        self.rig = setup.rig.clone();
        let kinds: Vec<PartKind> = setup.section.parts.iter().map(|part| part.kind).collect();
        if std::mem::replace(&mut self.kinds, kinds) != self.kinds {
            self.readings.clear();
        }
    }
}

impl Tunable for Machine {
    type Setup = Setup;

    fn new(setup: &Setup) -> Result<Self, PresetError> {
        let controller = HierarchyController::new(&setup.section)?;
        let mut machine = Self {
            controller,
            rig: None,
            kinds: Vec::new(),
            input: HierarchyInput::default(),
            seconds: 0.0,
            readings: VecDeque::new(),
        };
        machine.take_up(setup);
        Ok(machine)
    }

    fn retune(&mut self, setup: &Setup) -> Result<(), PresetError> {
        self.controller.retune(&setup.section).map(|()| self.take_up(setup))
    }
}

impl Performer for Machine {
    fn any_controller(&self) -> &dyn AnyController {
        &self.controller
    }

    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        self.input = self.controller.input_from(cells);
        let (output, seconds) = (self.controller.step(&self.input, dt), self.seconds + f64::from(dt));
        self.seconds = seconds;
        if dt > 0.0 && self.readings.back().is_none_or(|last| seconds - last.seconds >= READING_SECONDS) {
            self.readings.push_back(Reading {
                seconds,
                values: output.parts.iter().map(|part| part.values).collect(),
                error_degrees: output.error_degrees,
                error_metres: output.error_metres,
                is_out_of_reach: !output.reachable && output.error_metres > 0.0,
            });
            self.readings.drain(..self.readings.partition_point(|old| old.seconds < seconds - HISTORY_SECONDS));
        }
    }

    fn pose(&self, character: &Asset) -> Pose {
        let mut pose = Pose::rest(&character.model.skeleton);
        if let Some(rig) = &self.rig {
            rig.apply(self.controller.output(), &mut pose);
        }
        pose
    }
}
