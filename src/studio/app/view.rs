//! The viewport, with what every editor has round it: the hints, the axes, and the menu and the keys of the view.

use super::App;
use crate::studio::{
    theme::Palette,
    viewport::{AxisView, View},
    widgets,
};
use eframe::egui::{self, Align2, FontId, Key, Rect, Ui};

/// The key for each axis, which are Blender's. Shift looks from the other side.
const AXIS_KEYS: [(Key, AxisView); 3] =
    [(Key::Num1, AxisView::Front), (Key::Num3, AxisView::Right), (Key::Num7, AxisView::Top)];

/// In points.
const STRIP_HEIGHT: f32 = 21.0;
const FOLD_WIDTH: f32 = 26.0;

impl App {
    pub(super) fn view(&mut self, ui: &mut Ui) {
        let scene = self.with_editor(|editor, shell| editor.scene(ui, shell));
        let home = self.with_editor(|editor, _| editor.home_camera());
        self.viewport.set_home(self.tab(), home);
        let (view, response) = self.viewport.show(ui, scene);
        self.with_editor(|editor, shell| editor.overlay(ui, shell, &view, &response));
        self.viewport.show_axes(ui, &view);
        self.show_strip(ui, &view);
        self.show_welcome(ui, &view);
        response.context_menu(|ui| {
            ui.set_min_width(190.0);
            self.with_editor(|editor, shell| editor.context_menu(ui, shell));
            self.view_items(ui);
        });
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            let (painter, words) = (ui.painter_at(view.rect), "Drop a model, a log, a rig or a preset");
            painter.rect_filled(view.rect, 0.0, ui.visuals().panel_fill.gamma_multiply(0.8));
            painter.text(
                view.rect.center(),
                Align2::CENTER_CENTER,
                words,
                FontId::proportional(20.0),
                Palette::of(ui).ink,
            );
        }
        self.notices.show(ui.ctx(), view.rect, self.tab());
    }

    /// As many of the editor's hints as fit, beside the button that folds the plots away.
    fn show_strip(&mut self, ui: &mut Ui, view: &View) {
        let (painter, ink) = (ui.painter_at(view.rect), Palette::of(ui).ink);
        let strip = view.rect.with_min_y(view.rect.bottom() - STRIP_HEIGHT);
        painter.rect_filled(strip, 0.0, ui.visuals().panel_fill.gamma_multiply(0.7));
        let hints = self.with_editor(|editor, _| editor.hints());
        let hints: Vec<String> =
            hints.iter().map(|(keys, what)| format!("{}  {what}", widgets::keys_here(ui, keys))).collect();
        let room = strip.with_min_x(strip.left() + FOLD_WIDTH);
        let first =
            |count: usize| painter.layout_no_wrap(hints[..count].join("    ·    "), FontId::proportional(11.5), ink);
        if let Some(text) = (1..=hints.len()).map(first).take_while(|text| text.size().x < room.width() - 8.0).last() {
            painter.galley(Align2::CENTER_CENTER.align_size_within_rect(text.size(), room).min, text, ink);
        }
        let (icon, name) = if self.shows_plot { ("⏷", "Fold the plots away") } else { ("⏶", "Show the plots") };
        let place = Rect::from_min_size(strip.min + egui::vec2(3.0, 1.0), egui::vec2(FOLD_WIDTH, STRIP_HEIGHT));
        let mut corner = ui.new_child(egui::UiBuilder::new().id_salt("fold").max_rect(place));
        self.shows_plot ^= widgets::icon_button(&mut corner, icon, name).clicked();
    }

    /// What the View menu and the viewport's own both have.
    pub(super) fn view_items(&mut self, ui: &mut Ui) {
        let item = |ui: &mut Ui, text: &str, keys: &str, is_on: bool| {
            let button = egui::Button::selectable(is_on, text).shortcut_text(widgets::keys_here(ui, keys));
            ui.add(button).accessible_name(text).clicked()
        };
        let camera = &mut self.viewport.camera;
        if item(ui, "Frame", "F", false) {
            camera.frame();
            self.keyboard.press(Key::F);
        }
        for (key, side) in AXIS_KEYS {
            for (side, shift) in [(side, ""), (side.opposite(), "Shift+")] {
                if item(ui, side.name(), &format!("Alt+{shift}{}", key.name()), camera.axis_view() == Some(side)) {
                    camera.look_along(side);
                }
            }
        }
        if item(ui, "Orthographic", "Alt+5", camera.is_orthographic()) {
            camera.set_orthographic(!camera.is_orthographic());
        }
        if item(ui, "The usual view", "Alt+0", false) {
            self.viewport.go_home();
        }
        ui.separator();
        self.viewport.show_bones ^= item(ui, "Bones", "", self.viewport.show_bones);
        self.shows_plot ^= item(ui, "Plots", "Alt+P", self.shows_plot);
    }

    /// A key that was pressed with Alt.
    pub(super) fn press_view_key(&mut self, key: Key, has_shift: bool) {
        let camera = &mut self.viewport.camera;
        match (key, AXIS_KEYS.into_iter().find(|&(own, _)| own == key)) {
            (_, Some((_, side))) => camera.look_along(if has_shift { side.opposite() } else { side }),
            (Key::Num5, _) => camera.set_orthographic(!camera.is_orthographic()),
            (Key::Num0, _) => self.viewport.go_home(),
            (Key::P, _) => self.shows_plot = !self.shows_plot,
            _ => {}
        }
    }
}
