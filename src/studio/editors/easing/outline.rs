//! The easing editor's outline: the piece, the board's motions and the user's own.

use super::{
    EasingEditor,
    item::{BOARD, Item},
};
use crate::{
    document::Document,
    export::equation::figure,
    preset::{Easing, EasingAuthoring, Preset, PropKind},
    sections::easing::edits,
    studio::{
        actions::Action,
        editors::{Shell, model_panel},
        widgets,
    },
};
use eframe::egui::{self, Ui};

/// The motions that can be started from, with their names.
pub(super) const STARTS: [(PropKind, &str); 4] = [
    (PropKind::Door, "A door"),
    (PropKind::Gem, "A pickup"),
    (PropKind::Panel, "A menu"),
    (PropKind::Piece, "A plain move"),
];

impl EasingEditor {
    pub(super) fn show_outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.easing else { return };
        let reference = section.model();
        let authoring = &mut section.authoring;
        model_panel::heading(ui, shell.models, shell.actions, &reference, "Built-in piece");
        if !authoring.model.is_empty() {
            widgets::setting(ui, &EasingAuthoring::PIECE_SCALE, &mut authoring.piece_scale);
            widgets::choice(ui, "Faces", "The axis that the model faces in its file.", &mut authoring.facing);
            if widgets::button(ui, "Use the built-in piece", "Stop showing this model") {
                authoring.model.clear();
                authoring.clip_files.clear();
                authoring.workshop = Default::default();
            }
        }
        // With no motion of its own, the board is all that there is to show.
        authoring.hides_board &= !section.motions.is_empty();
        ui.add_enabled_ui(!section.motions.is_empty(), |ui| {
            widgets::unless(
                ui,
                "Board game",
                "Show and export the board's own motions too",
                &mut authoring.hides_board,
            );
        });
        let (mut tiles, has_board) = (authoring.tiles, !authoring.hides_board);
        if has_board && widgets::count(ui, &EasingAuthoring::TILES, "tiles", &mut tiles) {
            edits::set_tiles(section, tiles);
            self.take_over();
        }
        ui.separator();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (motion, channels) in BOARD.into_iter().filter(|_| has_board) {
                if widgets::list_item(ui, false, motion, "").clicked() {
                    self.pick(channels[0].0);
                }
                channels.iter().for_each(|&(item, name)| self.channel_row(ui, section, item, name));
            }
            ui.add_space(4.0);
            ui.separator();
            ui.add_space(4.0);
            for (index, motion) in section.motions.iter().enumerate() {
                let seconds = format!("{} s", figure(motion.seconds(), 3));
                if widgets::list_item(ui, self.item == Item::Motion(index), &motion.name, &seconds).clicked() {
                    self.watch(section, index);
                }
                for (channel, own) in motion.channels.iter().enumerate().filter({
                    let is_open = self.item.motion() == Some(index);
                    move |_| is_open
                }) {
                    ui.push_id(channel, |ui| {
                        self.channel_row(ui, section, Item::Channel(index, channel), &own.kind.to_string())
                    });
                }
            }
            ui.add_space(4.0);
            ui.menu_button("New motion", |ui| {
                for (prop, name) in STARTS {
                    if ui.button(name).clicked() {
                        let motion = edits::add_motion(section, prop);
                        self.watch(section, motion);
                    }
                }
                ui.separator();
                ui.menu_button("In a preset of its own", |ui| {
                    for (prop, name) in STARTS {
                        if ui.button(name).accessible_name(format!("{name} alone")).clicked() {
                            let preset = Preset { easing: Some(edits::of_one_motion(prop)), ..Preset::default() };
                            shell.actions.push(Action::Replace(Box::new(Document::new(preset))));
                        }
                    }
                });
            });
        });
    }

    /// Picks a named motion, and sets it going.
    fn watch(&mut self, section: &Easing, motion: usize) {
        let is_new = self.item.motion() != Some(motion);
        self.pick(if is_new { Item::Channel(motion, 0).within(section) } else { Item::Motion(motion) });
        self.take_over();
    }

    fn channel_row(&mut self, ui: &mut Ui, section: &Easing, item: Item, name: &str) {
        let follow = if section.cursor.classic { "classic" } else { "exact" };
        let detail = item.curve(section).map_or(follow.to_owned(), |curve| curve.kind.to_string());
        ui.horizontal(|ui| {
            ui.add_space(14.0);
            if widgets::list_item(ui, self.item == item, name, &detail).clicked() {
                self.pick(item);
            }
        });
    }
}
