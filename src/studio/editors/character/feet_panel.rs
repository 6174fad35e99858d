//! The Character tab's panel for the feet: the ground that they walk on, and how they hold it.

use super::CharacterEditor;
use crate::{
    assets::{COURSE, short_name},
    preset::{Character, Preset},
    sections::character::setup,
    studio::{
        actions::{Action, Purpose},
        widgets,
    },
};
use eframe::egui::Ui;

pub(super) fn settings(ui: &mut Ui, preset: &mut Preset) {
    let Some(section) = &mut preset.character else { return };
    widgets::settings(
        ui,
        [
            (Character::CLEARANCE, &mut section.clearance),
            (Character::DEEPEST_DROP, &mut section.deepest_drop),
            (Character::STEP_THRESHOLD, &mut section.step_threshold),
            (Character::MOST_TILT, &mut section.most_tilt),
            (Character::RIDE_HALF_LIFE, &mut section.ride_half_life),
        ],
    );
}

impl CharacterEditor {
    /// Whether the ghost is the plain blend.
    pub(super) fn shows_plain_blend(&self) -> bool {
        let pinned = self.deck.as_ref().and_then(|deck| deck.pinned());
        pinned.is_some_and(|(setup, _)| *setup == setup.plain_blend())
    }

    pub(super) fn plain_blend_switch(&mut self, ui: &mut Ui) {
        let mut is_on = self.shows_plain_blend();
        let Some(deck) = &mut self.deck else { return };
        let tooltip = "Show a ghost that only blends the clips, as an engine's blend space does";
        if !widgets::switch(ui, "Compare with the plain blend", tooltip, &mut is_on) {
            return;
        }
        if is_on {
            // It plays whatever the present setup plays.
            deck.pin(&deck.setup().plain_blend()).ok();
        } else {
            deck.toggle_pin();
        }
    }
}

pub(super) fn ground_choice(ui: &mut Ui, preset: &mut Preset, actions: &mut Vec<Action>) {
    let Some(level) = preset.character.as_ref().map(|section| section.authoring.level.clone()) else { return };
    ui.horizontal_wrapped(|ui| {
        let built_in =
            [("", "Flat", "Level ground"), (COURSE, "Course", "Ramps of 25°, stairs of 19 cm and a moving platform")];
        for (path, label, tooltip) in built_in {
            if ui.selectable_label(level == path, label).on_hover_text(tooltip).clicked() {
                setup::choose_level(preset, path);
            }
        }
        let is_own = !level.is_empty() && level != COURSE;
        let label = if is_own { short_name(&level) } else { "Your level…".to_owned() };
        let tooltip = "Walk on a model's surfaces, from its origin. Its animated parts are moving platforms";
        if ui.selectable_label(is_own, label).on_hover_text(tooltip).clicked() {
            actions.push(Action::Pick(Purpose::Level));
        }
    });
}
