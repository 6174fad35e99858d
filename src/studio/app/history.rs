//! Undo and Redo, each with the name of its step.

use super::{App, keys};
use crate::{
    preset::Preset,
    studio::{editors::Cause, places::step_name},
};
use eframe::egui::Ui;

/// The names of the steps that the Edit menu offers. They take too long to work out in every frame that it is open.
#[derive(Default)]
pub(super) struct StepNames {
    of: Option<Preset>,
    undo: Option<String>,
    redo: Option<String>,
}

impl App {
    pub(super) fn undo(&mut self) {
        let Some(name) = self.document.last_step().map(step_name) else { return };
        self.document.undo();
        self.notices.inform(format!("Undone: {name}"));
        self.follow(Cause::History);
    }

    pub(super) fn redo(&mut self) {
        let Some(name) = self.document.next_step().map(step_name) else { return };
        self.document.redo();
        self.notices.inform(format!("Redone: {name}"));
        self.follow(Cause::History);
    }

    pub(super) fn history_items(&mut self, ui: &mut Ui) {
        if ui.is_sizing_pass() || self.step_names.of.as_ref() != Some(&self.document.preset) {
            self.step_names = StepNames {
                of: Some(self.document.preset.clone()),
                undo: self.document.last_step().map(step_name),
                redo: self.document.next_step().map(step_name),
            };
        }
        for (command, name) in [(keys::UNDO, self.step_names.undo.clone()), (keys::REDO, self.step_names.redo.clone())]
        {
            let text = name.as_ref().map_or_else(|| command.0.to_owned(), |name| format!("{}: {name}", command.0));
            self.item_with_text(ui, command, &text, name.is_some());
        }
    }
}
