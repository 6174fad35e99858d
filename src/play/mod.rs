//! Puts a section together with its model, and replays takes through it.

pub mod aim;
pub mod air;
pub mod authored;
pub mod bake;
pub mod blendspace;
pub mod character;
pub mod deck;
pub mod easing;
pub mod hierarchy;
pub mod locomotion;
pub mod player;
pub mod problems;
pub mod props;
pub mod script;
pub mod stage;

use crate::{
    preset::{Preset, PresetError, Section},
    runtime::{Controller, pose::Pose},
};
use character::Character;
use script::Step;

/// A controller, with whatever else moves along with it in a preview.
pub trait Performer: Clone {
    type Controller: Controller;
    /// Everything that it is built from.
    type Setup: Clone + PartialEq;

    fn new(setup: &Self::Setup) -> Result<Self, PresetError>;

    /// Takes a new setup and keeps the state.
    fn retune(&mut self, setup: &Self::Setup) -> Result<(), PresetError>;

    fn controller(&self) -> &Self::Controller;

    /// Steps the controller with one cell per input channel. It may fill in cells that a take left empty.
    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32);

    /// The controller's own steps in the last advance, where that was cut up in a way that changes its results.
    fn pieces(&self) -> &[Step] {
        &[]
    }

    /// The character as it now stands, in its own space and without travel over the ground.
    fn pose(&self, character: &Character) -> Pose;
}

/// Gives `preset` the built-in example of a section.
pub fn use_example(preset: &mut Preset, section: Section) {
    // A test reads every example.
    let read = |text: &str| Preset::from_json(text).unwrap_or_default();
    match section {
        Section::Locomotion => preset.locomotion = read(include_str!("../../presets/locomotion.json")).locomotion,
        Section::Air => preset.air = read(include_str!("../../presets/air.json")).air,
        Section::Hierarchy => preset.hierarchy = Some(hierarchy::chin_gun()),
        Section::Easing => preset.easing = read(include_str!("../../presets/easing.json")).easing,
        Section::Aim => preset.aim = read(include_str!("../../presets/aim.json")).aim,
        Section::Blendspace => preset.blendspace = read(include_str!("../../presets/blendspace.json")).blendspace,
    }
}
