//! The lab's left panel: the model, its clips, and the table of samples.

use super::{Lab, Selection, rate_symbol};
use crate::{
    assets::Asset,
    preset::{Locomotion, LocomotionKind, Sample},
    sections::locomotion::edits,
    studio::{
        actions::{Action, Purpose},
        editors::{Shell, clip_picker::ClipList, model_panel},
        theme::Palette,
        widgets,
    },
};
use eframe::egui::{self, RichText, Ui};

const NUMBER_WIDTH: f32 = 56.0;

impl Lab {
    pub(super) fn show_outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.locomotion else { return };
        let reference = section.model();
        let authoring = &mut section.authoring;
        model_panel::show(ui, shell.models, shell.actions, &reference, &mut authoring.staging);
        match section.kind {
            LocomotionKind::Line => {
                if let Some(character) = shell.models.get(&reference) {
                    widgets::group(ui, "Clips", true, false, |ui| self.clips(ui, section, &character));
                }
                self.sample_tools(ui, section, shell.actions);
                self.sample_table(ui, section);
            }
            LocomotionKind::Gaits => widgets::note(
                ui,
                None,
                "A gait set needs no samples: its clips are measured. Choose them on the right.",
            ),
        }
    }

    fn clips(&mut self, ui: &mut Ui, section: &mut Locomotion, character: &Asset) {
        let playing = self.reading(section).clip;
        let list = ClipList::of(character, &section.authoring.staging);
        if list.clips.is_empty() {
            return widgets::note(ui, None, "This model has no clips. Add some in the Workshop tab.");
        }
        let size = egui::vec2(ui.available_width(), (0.35 * ui.available_height()).max(110.0));
        let Some(clip) = ui.allocate_ui(size, |ui| list.show(ui, &playing, &mut None, |_| "")).inner else { return };
        let clip = character.model.clips[clip].name();
        // Where the line names its own clips, only a rate by hand can show this one.
        if section.segments.iter().all(|segment| !segment.clip.is_empty()) {
            self.set_auto(section, false);
            self.controls.rate = if clip == playing { self.controls.rate } else { 1.0 };
        }
        (section.clip, self.controls.clip) = (clip.to_owned(), None);
        edits::list_clips(section, &character.model, false);
    }

    fn sample_tools(&mut self, ui: &mut Ui, section: &mut Locomotion, actions: &mut Vec<Action>) {
        let count = section.authoring.samples.len();
        ui.label(RichText::new(format!("Samples ({count})")).size(14.0).color(Palette::of(ui).ink));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if widgets::button(ui, "Load…", "Read samples from CSV, xlsx, JSON or a game's log") {
                actions.push(Action::Pick(Purpose::Log));
            }
            if widgets::button(ui, "Follow…", "Add samples as a running game appends them to its log") {
                actions.push(Action::Pick(Purpose::Follow));
            }
            if widgets::button(ui, "Paste", &widgets::keys_here(ui, "Add cells copied from a spreadsheet (Ctrl+V)")) {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
            }
            if widgets::button_if(ui, count > 0, "Clear", "Remove every sample, and the line") {
                self.set_auto(section, false);
                (section.authoring.samples, section.segments, self.selection) = (Default::default(), Vec::new(), None);
            }
        });
        self.logs.show(ui);
    }

    fn sample_table(&mut self, ui: &mut Ui, section: &mut Locomotion) {
        let count = section.authoring.samples.len();
        if count == 0 {
            let steps = "Set a movement rate with 1 and 2. Change the animation speed with 3 and 4 until the feet leave dots, \
                         not streaks. Press Enter. Then do it at other rates.";
            return widgets::note(ui, None, steps);
        }
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 2.0);
        let height = ui.spacing().interact_size.y;
        ui.horizontal(|ui| {
            let rate = format!("rate ({})", rate_symbol(section.rate_unit));
            for (title, width) in
                [("on", 24.0), (&section.speed_unit.to_string(), NUMBER_WIDTH), (&rate, NUMBER_WIDTH), ("clip", 36.0)]
            {
                ui.add_sized([width, 14.0], egui::Label::new(RichText::new(title).small().weak()).truncate());
            }
        });
        let mut table = egui::ScrollArea::vertical().id_salt("samples").auto_shrink(false);
        if std::mem::take(&mut self.scroll_to_selection) {
            let row = if let Some(Selection::Sample(index)) = self.selection { index } else { count - 1 };
            table = table.vertical_scroll_offset(((row + 2) as f32 * (height + 2.0) - ui.available_height()).max(0.0));
        }
        let mut removed = None;
        table.show_rows(ui, height, count, |ui, rows| {
            for index in rows {
                if ui.push_id(index, |ui| ui.horizontal(|ui| self.sample_row(ui, section, index)).inner).inner {
                    removed = Some(index);
                }
            }
        });
        removed.inspect(|&index| self.remove_sample(section, index));
    }

    /// Returns whether the sample is to be removed.
    fn sample_row(&mut self, ui: &mut Ui, section: &mut Locomotion, index: usize) -> bool {
        let (mut sample, number) = (section.authoring.samples[index].clone(), index + 1);
        let mut on = !sample.off;
        ui.add_sized([24.0, 20.0], egui::Checkbox::without_text(&mut on))
            .accessible_name(format!("Use sample {number}"));
        sample.off = !on;
        let velocity = widgets::drag(ui, &Sample::VELOCITY, "", &mut sample.velocity, NUMBER_WIDTH);
        let rate = widgets::drag(ui, &Sample::ANIM_SPEED, "", &mut sample.anim_speed, NUMBER_WIDTH);
        let moved = velocity.accessible_name(format!("Velocity of sample {number}")).changed()
            | rate.accessible_name(format!("Animation speed of sample {number}")).changed();
        let is_outlier = self
            .fitter
            .fit()
            .is_some_and(|fit| fit.outliers.binary_search_by_key(&index, |outlier| outlier.index).is_ok());
        let name = section.clip_or_default(&sample.clip);
        let mut text = RichText::new(format!("{} {name}", if is_outlier { "⚠" } else { "▶" })).size(12.0);
        let tooltip =
            format!("Play this sample of {name}{}", if is_outlier { ". It looks like an outlier." } else { "" });
        if is_outlier {
            text = text.color(Palette::of(ui).warning);
        }
        let preview =
            egui::Button::selectable(self.selection == Some(Selection::Sample(index)), text).right_text("").truncate();
        let preview = ui
            .add_sized([(ui.available_width() - 26.0).max(20.0), 20.0], preview)
            .accessible_name(format!("Preview sample {number}"));
        if sample != section.authoring.samples[index] {
            section.authoring.samples.edit()[index] = sample;
        }
        if preview.on_hover_text(tooltip).clicked() || moved {
            self.preview_sample(section, index);
        }
        widgets::icon_button(ui, "✖", &format!("Remove sample {number}")).clicked()
    }
}
