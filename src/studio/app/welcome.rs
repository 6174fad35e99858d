//! The card over the opening example, which invites the user to open a character.

use super::App;
use crate::studio::{
    actions::{Action, Purpose},
    theme::Palette,
    viewport::View,
    widgets,
};
use eframe::egui::{self, RichText, Ui};

const WIDTH: f32 = 206.0;
const MOST_RECENT: usize = 3;

impl App {
    pub(super) fn show_welcome(&mut self, ui: &Ui, view: &View) {
        self.welcome_tab.take_if(|_| self.document.can_undo());
        if self.welcome_tab.is_none() || self.welcome_tab != self.tab() {
            return;
        }
        let place =
            egui::Area::new(egui::Id::unique("welcome")).pivot(egui::Align2::LEFT_BOTTOM).order(egui::Order::Middle);
        place.fixed_pos(view.rect.left_bottom() + egui::vec2(8.0, -28.0)).show(ui.ctx(), |ui| {
            widgets::card(ui).inner_margin(10).stroke((1.0, Palette::of(ui).accent)).show(ui, |ui| self.welcome(ui));
        });
    }

    fn welcome(&mut self, ui: &mut Ui) {
        ui.set_width(WIDTH);
        let ink = Palette::of(ui).ink;
        ui.horizontal(|ui| {
            ui.label(RichText::new("This is an example").size(15.0).color(ink));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if widgets::icon_button(ui, "✖", "Close the welcome").clicked() {
                    self.welcome_tab = None;
                }
            });
        });
        widgets::note(
            ui,
            None,
            "Open your own glTF, FBX or BVH. Then drive it with W A S D, and export it to your engine.",
        );
        let open =
            egui::Button::new(RichText::new("Open a character…").color(ink)).fill(ui.visuals().selection.bg_fill);
        if ui.add_sized([WIDTH, 26.0], open).clicked() {
            self.actions.push(Action::Pick(Purpose::Character));
        }
        if !self.recent.paths().is_empty() {
            widgets::note(ui, None, "Recent");
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            self.recent_items(ui, MOST_RECENT);
        }
        if ui.link("Read the tutorial").clicked() {
            self.actions.push(Action::Manual("tutorial"));
        }
    }
}
