//! The top bar: menus, the editors' tabs, and Export.

use super::{
    App, Dialog,
    keys::{self, Command},
};
use crate::{
    preset::{Section, record::Choice},
    studio::{actions::Action, theme::Palette, viewport::Camera, widgets::tab_name},
};
use eframe::egui::{self, RichText, Ui};

impl App {
    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding = egui::vec2(8.0, 3.0);
            ui.menu_button("File", |ui| self.file_menu(ui));
            ui.menu_button("Edit", |ui| {
                self.item(ui, keys::UNDO, self.document.can_undo());
                self.item(ui, keys::REDO, self.document.can_redo());
                ui.separator();
                ui.label("Preset name");
                ui.text_edit_singleline(&mut self.document.preset.name).accessible_name("Preset name");
            });
            ui.menu_button("View", |ui| self.view_menu(ui));
            ui.menu_button("Help", |ui| {
                if ui.add(egui::Button::new("Shortcuts").shortcut_text("F1")).clicked() {
                    self.dialog = Some(Dialog::Shortcuts);
                }
                ui.weak(concat!("animtune ", env!("CARGO_PKG_VERSION")));
            });
            ui.separator();
            for &(section, _, tooltip) in Section::ALL {
                if ui.selectable_label(self.tab() == Some(section), tab_name(section)).on_hover_text(tooltip).clicked()
                {
                    self.show_tab(section);
                }
            }
            let clips = ui.selectable_label(self.shows_workshop, "Workshop");
            if clips.on_hover_text("Put any clip on the character, cut it to a loop, and lock its feet.").clicked() {
                self.show_workshop();
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let export = egui::Button::new(RichText::new(keys::EXPORT.0).color(Palette::of(ui).ink))
                    .fill(ui.visuals().selection.bg_fill);
                if ui.add(export).on_hover_text("Write the preset for Rust, Unity, Godot, Unreal or glTF").clicked() {
                    self.actions.push(keys::EXPORT.2());
                }
                let state = if self.document.has_unsaved_work() { " (unsaved)" } else { "" };
                ui.add(egui::Label::new(RichText::new(format!("{}{state}", self.document.title())).weak()).truncate());
            });
        });
    }

    fn item(&mut self, ui: &mut Ui, (text, shortcut, action): Command, enabled: bool) {
        let button = egui::Button::new(text).shortcut_text(ui.ctx().format_shortcut(&shortcut));
        if ui.add_enabled(enabled, button).accessible_name(text).clicked() {
            self.actions.push(action());
        }
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        ui.set_min_width(190.0);
        self.item(ui, keys::NEW, true);
        self.item(ui, keys::OPEN, true);
        ui.add_enabled_ui(!self.recent.paths().is_empty(), |ui| {
            ui.menu_button("Open recent", |ui| {
                for path in self.recent.paths() {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    if ui
                        .add(egui::Button::new(name).wrap_mode(egui::TextWrapMode::Extend))
                        .on_hover_text(path.to_string_lossy())
                        .clicked()
                    {
                        self.actions.push(Action::Open(path.clone()));
                    }
                }
            });
        });
        ui.separator();
        [keys::SAVE, keys::SAVE_AS, keys::EXPORT].into_iter().for_each(|command| self.item(ui, command, true));
        ui.separator();
        self.item(ui, keys::QUIT, true);
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        ui.set_min_width(190.0);
        let views = [
            ("Side", Camera::SIDE),
            ("Three-quarters", Camera::THREE_QUARTERS),
            ("Front", Camera::FRONT),
            ("Top", Camera::TOP),
        ];
        for (name, camera) in views {
            if ui.button(name).clicked() {
                self.viewport.camera = camera;
            }
        }
        if ui.add(egui::Button::new("Frame").shortcut_text("F")).clicked() {
            self.viewport.camera.frame();
        }
        ui.checkbox(&mut self.viewport.show_joints, "Joints");
        ui.separator();
        let mut theme = ui.ctx().options(|options| options.theme_preference);
        for (preference, name) in [
            (egui::ThemePreference::Dark, "Dark"),
            (egui::ThemePreference::Light, "Light"),
            (egui::ThemePreference::System, "As the system"),
        ] {
            if ui.radio_value(&mut theme, preference, name).changed() {
                ui.ctx().set_theme(theme);
            }
        }
        ui.separator();
        egui::gui_zoom::zoom_menu_buttons(ui);
    }
}
