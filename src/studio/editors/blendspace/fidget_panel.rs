//! The list of fidgets, and the selected one's settings and keys.

use super::{BlendspaceEditor, Selection, Tool};
use crate::{
    math::rounding::rounded,
    preset::{Fidget, FidgetKey, record::Setting},
    runtime::{BlendspaceOutput, Controller},
    sections::editing::unused_name,
    studio::{
        editors::{
            clip_picker::{ClipList, clip_row},
            model_panel::pose_rows,
        },
        theme::Palette,
        widgets,
    },
};
use eframe::egui::Ui;

/// A fidget that the user has asked to see. It takes the place of those that the controller picks.
#[derive(Clone, Copy)]
pub(super) struct Audition {
    pub fidget: usize,
    pub seconds: f64,
}

impl BlendspaceEditor {
    /// The controller's output, with the fidget that was asked for.
    pub(super) fn auditioned(&self) -> Option<BlendspaceOutput> {
        let mut output = self.surfer()?.controller().output().clone();
        let list = &self.layout.as_ref()?.section.fidgets.list;
        if let Some(Audition { fidget: asked, seconds }) = self.audition {
            for (index, (weight, fidget)) in output.fidgets.iter_mut().zip(list).enumerate() {
                *weight = if index == asked { fidget.strength as f32 } else { 0.0 };
            }
            output.fidget_time = seconds as f32;
        }
        Some(output)
    }

    pub(super) fn advance_audition(&mut self, seconds: f64) {
        let list = self.layout.as_ref().map(|layout| &layout.section.fidgets.list);
        self.audition.take_if(|audition| {
            audition.seconds += seconds;
            list.and_then(|list| list.get(audition.fidget)).is_none_or(|fidget| audition.seconds > fidget.seconds)
        });
    }

    pub(super) fn play_fidget(&mut self, fidget: usize) {
        self.audition = Some(Audition { fidget, seconds: 0.0 });
        self.tool = Tool::Extras;
        if let Some(deck) = &mut self.deck {
            deck.resume();
        }
    }

    pub(super) fn fidget_list(&mut self, ui: &mut Ui, list: &mut Vec<Fidget>, model: Option<ClipList<'_>>) {
        let weights = self.auditioned().map(|output| output.fidgets).unwrap_or_default();
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, fidget) in list.iter().enumerate() {
                let plays = weights.get(index).is_some_and(|&weight| weight > 0.0);
                let words = [(plays, "playing"), (fidget.boost, "boost"), (fidget.constant, "constant")];
                let detail = words.iter().filter(|word| word.0).map(|word| word.1).collect::<Vec<_>>().join(", ");
                if widgets::list_item(ui, index == self.fidget, &fidget.name, &detail).clicked() {
                    self.fidget = index;
                }
            }
        });
        ui.horizontal_wrapped(|ui| {
            if widgets::button_if(ui, self.fidget < list.len(), "Play it", "Play the selected fidget now (P)") {
                self.play_fidget(self.fidget);
            }
            if widgets::button(ui, "Add a fidget", "Then pose its keys, or choose its clip") {
                let name = unused_name("fidget", list.iter().map(|fidget| fidget.name.as_str()));
                list.push(Fidget { name, ..Fidget::default() });
                self.fidget = list.len() - 1;
            }
            if widgets::button_if(ui, self.fidget < list.len(), "Remove the fidget", "Remove the selected fidget") {
                list.remove(self.fidget);
                self.selection.take_if(|selection| matches!(selection, Selection::FidgetKey { .. }));
            }
        });
        let Some(name) = list.get(self.fidget).map(|fidget| fidget.name.clone()) else { return };
        if let Some(typed) = widgets::text(ui, "Fidget name", "Its channel is named after it.", &name) {
            list[self.fidget].name = unused_name(&typed, list.iter().map(|fidget| fidget.name.as_str()));
        }
        self.fidget_settings(ui, &mut list[self.fidget], model);
    }

    fn fidget_settings(&mut self, ui: &mut Ui, fidget: &mut Fidget, model: Option<ClipList<'_>>) {
        let tooltip = "Any clip. Its difference from the reference is added.";
        let is_new = clip_row(ui, "Fidget clip", tooltip, &mut fidget.clip, "none: its own keys", model);
        let seconds =
            model.and_then(|model| Some(rounded(model.clips[model.clip_index(&fidget.clip)?].duration().into(), 6)));
        let length = Setting {
            default: seconds.unwrap_or(1.0).clamp(Fidget::SECONDS.min, Fidget::SECONDS.max),
            ..Fidget::SECONDS
        };
        if fidget.clip.is_empty() {
            self.key_row(ui, fidget);
        } else {
            if is_new {
                fidget.reference.clip.clone_from(&fidget.clip);
                fidget.reference.time = 0.0;
                fidget.seconds = length.default;
            }
            pose_rows(ui, "Reference", "The pose that the clip is measured against.", &mut fidget.reference, model);
        }
        widgets::setting(ui, &length, &mut fidget.seconds);
        ui.add_enabled_ui(!fidget.constant, |ui| widgets::setting(ui, &Fidget::CHANCE, &mut fidget.chance));
        widgets::setting(ui, &Fidget::STRENGTH, &mut fidget.strength);
        ui.horizontal(|ui| {
            widgets::switch(ui, "In boost's set", "It plays only while boosting", &mut fidget.boost);
            widgets::switch(ui, "Constant", "It loops all the time, as a shake does", &mut fidget.constant);
        });
    }

    /// A button for each key of the selected fidget, which poses it, and one that adds a key.
    pub(super) fn key_row(&mut self, ui: &mut Ui, fidget: &mut Fidget) {
        let selection_of = |key: usize| Some(Selection::FidgetKey { fidget: self.fidget, key });
        let posed = (0..fidget.keys.len()).find(|&key| self.tool == Tool::Pose && self.selection == selection_of(key));
        let mut picked = None;
        ui.horizontal_wrapped(|ui| {
            for key in 0..fidget.keys.len() {
                let button = ui.selectable_label(posed == Some(key), format!("Key {}", key + 1));
                if button.on_hover_text("Pose this key. Keys are evenly spaced in time").clicked() {
                    picked = Some(key);
                }
            }
            if widgets::button(ui, "Add a key", "A copy of the one before it, to be posed") {
                let place = posed.map_or(fidget.keys.len(), |key| key + 1);
                let copy = place.checked_sub(1).map_or_else(FidgetKey::default, |before| fidget.keys[before].clone());
                fidget.keys.edit().insert(place, copy);
                picked = Some(place);
            }
        });
        if fidget.keys.is_empty() {
            widgets::note(ui, Some(Palette::of(ui).warning), "⚠ With no clip and no keys, this fidget moves nothing.");
        }
        if let Some(key) = picked {
            self.selection = selection_of(key);
            self.tool = Tool::Pose;
        }
    }
}
