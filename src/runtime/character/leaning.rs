//! The blendspace, added over the gait. The character's own motion drives some of its axes, and the game the rest.

use crate::{
    math::plan::turned,
    preset::{Blendspace, Character, PresetError},
    runtime::{
        BlendspaceController, BlendspaceInput, BlendspaceStage, Controller, binding::Binder, feet::Motion, pose::Pose,
    },
};

/// Where an input axis gets its value.
#[derive(Clone, Copy, Debug)]
enum Driver {
    Turn,
    Surge,
    Speed,
    /// This one of the game's values.
    Game(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Leaning {
    pub controller: BlendspaceController,
    stage: BlendspaceStage,
    drivers: Vec<Driver>,
    /// In metres a second squared.
    full_at: f32,
    weight: f32,
}

impl Leaning {
    /// Leaves out whatever the binder cannot find.
    pub fn bind(space: &Blendspace, settings: &Character, binder: &mut Binder<'_>) -> Result<Self, PresetError> {
        let mut drivers = Vec::new();
        let mut by_the_game = 0;
        for axis in space.axes.iter().filter(|axis| axis.is_input()) {
            let own = settings.leans.axes().iter().position(|name| **name == axis.name);
            drivers
                .push(own.map_or(Driver::Game(by_the_game), |own| [Driver::Turn, Driver::Surge, Driver::Speed][own]));
            by_the_game += usize::from(own.is_none());
        }
        Ok(Self {
            controller: BlendspaceController::new(space)?,
            stage: BlendspaceStage::bind(space, binder)?,
            drivers,
            full_at: settings.leans.full_at as f32,
            weight: settings.blendspace_weight as f32,
        })
    }

    /// `leg_turn` is from the way that the body faces. A lean is half in the hips and half in the chest, so it goes by half of that.
    pub fn advance(&mut self, given: &BlendspaceInput, motion: &Motion, leg_turn: f32, grip: f32, dt: f32) {
        let lean = turned(motion.acceleration, -motion.now.yaw - leg_turn / 2.0) * grip / self.full_at;
        let mut input = BlendspaceInput::default();
        for (value, driver) in input.values.iter_mut().zip(&self.drivers) {
            *value = match *driver {
                Driver::Turn => -lean.x,
                Driver::Surge => lean.y,
                Driver::Speed => motion.speed(),
                Driver::Game(slot) => given.values[slot],
            };
        }
        self.controller.step(&input, dt);
    }

    pub fn apply(&mut self, pose: &mut Pose) {
        self.stage.apply(self.controller.output(), self.weight, pose);
    }
}
