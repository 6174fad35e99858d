//! One module for each section of a preset.

pub mod aim;
pub mod air;
pub mod authored;
pub mod blendspace;
pub mod easing;
pub mod editing;
pub mod hierarchy;
pub mod locomotion;
pub mod problems;
pub mod stage;

use crate::preset::{Preset, Section};

/// Gives `preset` the built-in example of a section.
pub fn use_example(preset: &mut Preset, section: Section) {
    // A test reads every example.
    let read = |text: &str| Preset::from_json(text).unwrap_or_default();
    match section {
        Section::Locomotion => preset.locomotion = read(include_str!("../../presets/locomotion.json")).locomotion,
        Section::Air => preset.air = read(include_str!("../../presets/air.json")).air,
        Section::Hierarchy => preset.hierarchy = Some(hierarchy::preview::chin_gun()),
        Section::Easing => preset.easing = read(include_str!("../../presets/easing.json")).easing,
        Section::Aim => preset.aim = read(include_str!("../../presets/aim.json")).aim,
        Section::Blendspace => preset.blendspace = read(include_str!("../../presets/blendspace.json")).blendspace,
    }
}
