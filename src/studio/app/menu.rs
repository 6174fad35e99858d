//! The top bar: menus, the editors' tabs, and Export.

use super::{
    App, Dialog,
    keys::{self, Command},
};
use crate::{
    preset::{Section, record::Choice},
    studio::{actions::Action, manual, theme::Palette, widgets::tab_name},
};
use eframe::egui::{self, RichText, Ui};

impl App {
    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding = egui::vec2(8.0, 3.0);
            ui.menu_button("File", |ui| self.file_menu(ui));
            ui.menu_button("Edit", |ui| {
                self.history_items(ui);
                ui.separator();
                ui.label("Preset name");
                ui.text_edit_singleline(&mut self.document.preset.name).accessible_name("Preset name");
            });
            ui.menu_button("View", |ui| self.view_menu(ui));
            ui.menu_button("Help", |ui| {
                let own_page = (format!("Manual: {}", self.tab_title()), manual::page_of(self.tab()));
                for (text, page) in
                    [("Tutorial".to_owned(), "tutorial"), own_page, ("Manual".to_owned(), manual::FRONT_PAGE)]
                {
                    if ui.button(text).on_hover_text("Opens in your browser").clicked() {
                        self.actions.push(Action::Manual(page));
                    }
                }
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
                if ui.add(export).on_hover_text("Write the preset for your engine").clicked() {
                    self.actions.push(keys::EXPORT.2());
                }
                let state = if self.document.has_unsaved_work() { " (unsaved)" } else { "" };
                ui.add(egui::Label::new(RichText::new(format!("{}{state}", self.document.title())).weak()).truncate());
            });
        });
    }

    pub(super) fn tab_title(&self) -> String {
        self.tab().map_or_else(|| "Workshop".to_owned(), tab_name)
    }

    fn item(&mut self, ui: &mut Ui, command: Command) {
        self.item_with_text(ui, command, command.0, true);
    }

    pub(super) fn item_with_text(&mut self, ui: &mut Ui, (_, shortcut, action): Command, text: &str, enabled: bool) {
        let button = egui::Button::new(text).shortcut_text(ui.ctx().format_shortcut(&shortcut));
        if ui.add_enabled(enabled, button).accessible_name(text).clicked() {
            self.actions.push(action());
        }
    }

    pub(super) fn open_manual(&mut self, page: &str) {
        let folder = self.state_folder.clone().unwrap_or_else(std::env::temp_dir).join("manual");
        let path = match manual::write(&folder, page) {
            Ok(path) => path,
            Err(error) => return self.notices.error(error),
        };
        if !self.has_browser || open::that_detached(&path).is_err() {
            self.notices.warn(format!("No browser could be started. The page is {}", path.display()));
        }
    }

    /// A button for each of the newest `most` files.
    pub(super) fn recent_items(&mut self, ui: &mut Ui, most: usize) {
        for path in self.recent.paths().iter().take(most) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if ui.button(name).on_hover_text(path.to_string_lossy()).clicked() {
                self.actions.push(Action::Open(path.clone()));
            }
        }
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        ui.set_min_width(190.0);
        self.item(ui, keys::NEW);
        self.item(ui, keys::OPEN);
        ui.add_enabled_ui(!self.recent.paths().is_empty(), |ui| {
            ui.menu_button("Open recent", |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                self.recent_items(ui, usize::MAX);
            });
        });
        ui.separator();
        for command in [keys::SAVE, keys::SAVE_AS, keys::EXPORT] {
            self.item(ui, command);
        }
        ui.separator();
        self.item(ui, keys::QUIT);
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        ui.set_min_width(190.0);
        self.view_items(ui);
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
