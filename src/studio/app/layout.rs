//! The window's panels, which are the same for every editor.

use super::App;
use crate::{
    assets::ModelRef,
    preset::Section,
    sections::kind_of,
    studio::{
        actions::{Action, Purpose},
        editors::start_button,
        job::Job,
        widgets::tab_name,
    },
};
use eframe::egui::{self, Margin, Panel, Ui};

impl App {
    pub(super) fn lay_out(&mut self, ui: &mut Ui) {
        let frame =
            |x: i8, y: i8| egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(x, y));
        let (bar, side, bare) = (frame(8, 4), frame(9, 7), frame(0, 0));
        Panel::top("menu").frame(bar).show(ui, |ui| self.top_bar(ui));
        let has_section = self.document.preset.present_sections().contains(&self.section);
        Panel::bottom("timeline").frame(bar).exact_size(36.0).show(ui, |ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                self.problem_list(ui);
                Job::show(&mut self.reading, ui);
                self.models.show_progress(ui);
                for editor in self.editors.all() {
                    editor.show_progress(ui);
                }
                self.show_export_progress(ui);
                ui.separator();
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| self.timeline(ui));
            });
        });
        if !has_section {
            let area = egui::CentralPanel::default().frame(side).show(ui, |ui| self.offer_start(ui)).response.rect;
            return self.notices.show(ui.ctx(), area, Some(self.section));
        }
        let section = self.tab();
        Panel::left("outline").frame(side).default_size(272.0).size_range(220.0..=520.0).show(ui, |ui| {
            ui.take_available_space();
            ui.push_id(section, |ui| self.with_editor(|editor, shell| editor.outline(ui, shell)));
        });
        Panel::right("inspector").frame(side).default_size(308.0).size_range(290.0..=520.0).show(ui, |ui| {
            let scroll = egui::ScrollArea::vertical().id_salt(section).auto_shrink(false);
            scroll.show(ui, |ui| self.with_editor(|editor, shell| editor.inspector(ui, shell)));
        });
        let height = ui.available_height();
        // The workshop's timeline needs less room than a plot.
        let (id, share) = if self.shows_workshop { ("clip timeline", 0.23) } else { ("plot", 0.38) };
        if self.shows_plot {
            Panel::bottom(id)
                .frame(side)
                .resizable(true)
                .default_size(share * height)
                .size_range(140.0..=(0.8 * height).max(140.0))
                .show(ui, |ui| {
                    ui.take_available_space();
                    ui.push_id(section, |ui| self.with_editor(|editor, shell| editor.plot(ui, shell)));
                });
        }
        egui::CentralPanel::default().frame(bare).show(ui, |ui| self.view(ui));
    }

    fn timeline(&mut self, ui: &mut Ui) {
        let section = self.section;
        self.with_editor(|editor, shell| {
            editor.before_timeline(ui, shell.preset);
            if let (Some(deck), Some(take)) = (editor.deck(), shell.preset.take_mut(section))
                && deck.show_timeline(ui, shell.transport, take)
            {
                editor.timeline_used();
            }
        });
    }

    /// The section whose own tab is shown, or none for the Workshop tab.
    pub(super) fn tab(&self) -> Option<Section> {
        (!self.shows_workshop).then_some(self.section)
    }

    /// What a tab shows when the preset lacks its section.
    fn offer_start(&mut self, ui: &mut Ui) {
        ui.vertical_centered(|ui| {
            ui.add_space(0.3 * ui.available_height());
            ui.heading(format!("This preset has no {} section", tab_name(self.section).to_lowercase()));
            ui.add_space(8.0);
            let preset = &mut self.document.preset;
            let model = Section::all().map(|section| preset.model(section)).find(|model| !model.is_empty());
            let tooltip = model.as_ref().map_or_else(|| "Choose a model".to_owned(), ModelRef::short_name);
            if start_button(ui, "Start from this model").on_hover_text(tooltip).clicked() {
                self.actions.push(model.map_or(Action::Pick(Purpose::Model), Action::OpenModel));
            }
            self.editors.get(self.section).offer_blank_start(ui, preset);
            if start_button(ui, "Use the example").clicked() {
                kind_of(self.section).use_example(preset);
            }
        });
    }
}
