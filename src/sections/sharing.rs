//! Sections that show the same character share its model, its attached clips and its staging.
//!
//! An open preset has these in every section, so that each stands alone. A file states them once, in `character`.

use super::kind_of;
use crate::{
    assets::ModelRef,
    preset::{Preset, Section, Staging},
};

/// The character that a section shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    model: ModelRef,
    staging: Staging,
}

impl Shown {
    /// None for a section that is absent, or shows no character.
    pub fn of(preset: &mut Preset, section: Section) -> Option<Self> {
        Some(Self { staging: kind_of(section).staging(preset)?.clone(), model: preset.model(section) })
    }

    /// Gives `sections` this unit and this facing. One that hides nothing hides what this does.
    pub fn stand_alike(&self, preset: &mut Preset, sections: &[Section]) {
        for &section in sections {
            if let Some(staging) = kind_of(section).staging(preset) {
                staging.unit_scale = self.staging.unit_scale;
                staging.facing = self.staging.facing;
                if staging.hidden_parts.is_empty() && !self.model.is_builtin() {
                    staging.hidden_parts.clone_from(&self.staging.hidden_parts);
                }
            }
        }
    }

    fn put(&self, preset: &mut Preset, section: Section) {
        preset.set_model(section, &self.model);
        if let Some(staging) = kind_of(section).staging(preset) {
            staging.clone_from(&self.staging);
        }
    }
}

/// The sections that show the character in `file`.
pub fn showing(preset: &mut Preset, file: &str) -> Vec<Section> {
    let shows_it = |&section: &Section| Shown::of(preset, section).is_some_and(|shown| shown.model.file == file);
    Section::all().filter(shows_it).collect()
}

/// Gives the `character` section's model to each section that shows a character and names none.
pub fn inherit(preset: &mut Preset) {
    if let Some(character) = Shown::of(preset, Section::Character).filter(|shown| !shown.model.is_empty()) {
        for section in showing(preset, "") {
            // A staging of its own stays.
            let own = Shown::of(preset, section).map(|shown| shown.staging).filter(|own| *own != Staging::default());
            Shown { staging: own.unwrap_or_else(|| character.staging.clone()), ..character.clone() }
                .put(preset, section);
        }
    }
}

/// Leaves out what [`inherit`] puts back.
pub fn state_once(preset: &mut Preset) {
    let Some(character) = Shown::of(preset, Section::Character).filter(|shown| !shown.model.is_empty()) else { return };
    let nothing = Shown { model: ModelRef::default(), staging: Staging::default() };
    for section in Section::all().filter(|&section| section != Section::Character) {
        if Shown::of(preset, section).as_ref() == Some(&character) {
            nothing.put(preset, section);
        }
    }
}

/// The sections that take `model` when it is chosen for `section`, in the preset's order.
///
/// Clips that are attached or detached reach every section with that character. Another character does so only where the
/// preset has a `character` section, or is about to, since only that says that the sections are of one character.
pub fn changing_together(preset: &mut Preset, section: Section, model: &ModelRef) -> Vec<Section> {
    let starts_character = section == Section::Character && preset.character.is_none();
    let leader = if starts_character { Section::Locomotion } else { section };
    let mut sections = Vec::new();
    if let Some(shown) = Shown::of(preset, leader) {
        sections = showing(preset, &shown.model.file);
        if !(starts_character || shown.model.file == model.file || sections.contains(&Section::Character)) {
            sections.clear();
        }
    }
    Section::all().filter(|own| *own == section || sections.contains(own)).collect()
}

/// Sets the unit of the character in `file`, wherever it is shown.
pub fn set_unit(preset: &mut Preset, file: &str, unit_scale: f64) {
    for section in showing(preset, file) {
        if let Some(staging) = kind_of(section).staging(preset) {
            staging.unit_scale = unit_scale;
        }
    }
}

/// Makes each change to `edited`'s staging since `before` in the other sections with that character. Only changes are
/// carried over, so a section can still show a prop that the others hide, as the built-in aim does with its gun.
pub fn spread_staging(preset: &mut Preset, edited: Section, before: &Shown) {
    let is_changed = |now: &Shown| now.model.file == before.model.file && now.staging != before.staging;
    let Some(Shown { model, staging: now }) = Shown::of(preset, edited).filter(is_changed) else { return };
    let before = &before.staging;
    for section in showing(preset, &model.file) {
        let Some(staging) = kind_of(section).staging(preset) else { continue };
        if now.unit_scale != before.unit_scale {
            staging.unit_scale = now.unit_scale;
        }
        if now.facing != before.facing {
            staging.facing = now.facing;
        }
        staging.hidden_parts.retain(|part| now.hidden_parts.contains(part) || !before.hidden_parts.contains(part));
        for part in now.hidden_parts.iter().filter(|part| !before.hidden_parts.contains(part)) {
            if !staging.hidden_parts.contains(part) {
                staging.hidden_parts.push(part.clone());
            }
        }
    }
}
