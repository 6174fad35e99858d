//! The status bar's list of problems, and of steps that are still to be taken.

use super::App;
use crate::{
    preset::{Problem, Section, record::Choice},
    studio::{places::Outline, theme::Palette, widgets},
};
use eframe::egui::{self, Color32, RichText, Ui, text::LayoutJob};

/// In points.
const WIDTH: f32 = 480.0;

impl App {
    /// A lab that has no line yet cannot be exported, but nothing in it is wrong.
    fn is_next_step(&self, problem: &Problem) -> bool {
        problem.path == "locomotion.segments"
            && self.document.preset.locomotion.as_ref().is_some_and(|own| own.segments.is_empty())
    }

    fn look_of(&self, problem: &Problem, palette: &Palette) -> (&'static str, Color32) {
        match () {
            () if self.is_next_step(problem) => ("➡", palette.accent),
            () if problem.is_error() => ("⛔", palette.error),
            () => ("⚠", palette.warning),
        }
    }

    pub(super) fn problem_list(&mut self, ui: &mut Ui) {
        let Some(first) = self.problems.first() else {
            ui.label(RichText::new("✔ No problems").weak());
            return;
        };
        let faults: Vec<&Problem> = self.problems.iter().filter(|problem| !self.is_next_step(problem)).collect();
        let (icon, colour) = self.look_of(faults.first().unwrap_or(&first), &Palette::of(ui));
        let words = match faults.len() {
            0 => "Next: make a line".to_owned(),
            1 => "1 problem".to_owned(),
            count => format!("{count} problems"),
        };
        let button = ui.button(RichText::new(format!("{icon} {words}")).color(colour)).accessible_name("Problems");
        let width = WIDTH.min(ui.ctx().content_rect().width() - 40.0);
        let mut clicked = None;
        egui::Popup::menu(&button).align(egui::RectAlign::TOP_END).width(width).show(|ui| {
            ui.set_width(width);
            egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| clicked = self.problem_rows(ui, width));
        });
        if let Some(path) = clicked {
            let section = Section::ALL.iter().find(|entry| path.starts_with(entry.1));
            self.section = section.map_or(self.section, |entry| entry.0);
            self.shows_workshop = false;
            self.editors.get(self.section).reveal(&path);
        }
    }

    /// Gives the path of the one that was clicked.
    fn problem_rows(&mut self, ui: &mut Ui, width: f32) -> Option<String> {
        if self.problem_places.len() != self.problems.len() {
            let outline = Outline::of(&self.document.preset);
            self.problem_places = self.problems.iter().map(|problem| outline.place(&problem.path)).collect();
        }
        let mut clicked = None;
        for (problem, place) in self.problems.iter().zip(&self.problem_places) {
            let (icon, colour) = self.look_of(problem, &Palette::of(ui));
            let format = |colour: Color32| egui::TextFormat::simple(egui::FontId::proportional(13.0), colour);
            let mut job = LayoutJob::default();
            job.append(&format!("{icon} {place}\n"), 0.0, format(colour));
            job.append(&widgets::sentence(&problem.message), 0.0, format(ui.visuals().text_color()));
            // A menu's button would keep its text on one line.
            job.wrap.max_width = width - 24.0;
            let text = ui.painter().layout_job(job);
            if ui.button(text).clicked() {
                clicked = Some(problem.path.clone());
            }
        }
        clicked
    }
}
