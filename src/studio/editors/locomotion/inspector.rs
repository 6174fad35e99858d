//! The lab's right panel: the live controls, the line, and how the preset behaves.

use super::{FIRST_SPEED, Lab, Selection, rate_symbol};
use crate::{
    analysis::fit::{FitError, Piece},
    assets::Asset,
    export::equation::{Language, code, figure, formula},
    math::rounding::rounded,
    preset::{
        Locomotion, LocomotionAuthoring, LocomotionKind, RateUnit, Sample, Segment, SpeedUnit,
        record::{Setting, Unit},
    },
    sections::locomotion::edits,
    studio::{
        actions::Action,
        editors::{
            Shell,
            clip_picker::{ClipList, clip_row},
        },
        notices::Notices,
        theme::Palette,
        widgets,
    },
};
use eframe::egui::{self, RichText, Ui};

/// The symbols of a section's own units.
struct Symbols(SpeedUnit, RateUnit);

impl Symbols {
    fn of(section: &Locomotion) -> Self {
        Self(section.speed_unit, section.rate_unit)
    }

    fn number(&self, ui: &mut Ui, setting: &Setting, value: &mut f64) -> bool {
        let unit = match setting.unit {
            Unit::Speed => self.0.to_string(),
            Unit::Rate => rate_symbol(self.1).to_owned(),
            Unit::Slope => format!("{} per {}", rate_symbol(self.1), self.0),
            other => other.symbol().to_owned(),
        };
        widgets::number(ui, setting, &unit, value)
    }
}

fn names_any(path: &str, fields: &[&str]) -> bool {
    fields.iter().any(|field| path.contains(field))
}

impl Lab {
    pub(super) fn show_inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.locomotion else { return };
        let character = shell.models.get(&section.model());
        let character = character.as_deref();
        let revealed = self.revealed.take().unwrap_or_default();

        self.kind_tabs(ui, section, character, shell.notices);
        match section.kind {
            LocomotionKind::Line => {
                widgets::group(ui, "Try a speed", true, false, |ui| {
                    self.speed_control(ui, section);
                    self.rate_controls(ui, section, shell.notices);
                });
                self.feet_group(ui, section, character, shell.actions, shell.notices);
                self.line_groups(
                    ui,
                    section,
                    character.map(|character| ClipList::of(character, &section.authoring.staging)),
                    &revealed,
                    shell.notices,
                );
            }
            LocomotionKind::Gaits => {
                widgets::group(ui, "Try a speed", true, false, |ui| self.speed_control(ui, section));
                widgets::group(ui, "Gaits", true, names_any(&revealed, &["gaits", "table"]), |ui| {
                    self.gait_panel(ui, section, character, shell.notices)
                });
                self.feet_group(ui, section, character, shell.actions, shell.notices);
            }
        }
        widgets::group(ui, "Units", false, names_any(&revealed, &["per_unit", "clip_fps"]), |ui| {
            self.units(ui, section)
        });
    }

    fn feet_group(
        &mut self,
        ui: &mut Ui,
        section: &mut Locomotion,
        character: Option<&Asset>,
        actions: &mut Vec<Action>,
        notices: &mut Notices,
    ) {
        if let Some(character) = character {
            widgets::group(ui, "Measured from the feet", true, false, |ui| {
                self.feet_panel(ui, section, character, actions, notices)
            });
        }
    }

    /// `revealed` is the path of a problem that was just clicked.
    fn line_groups(
        &mut self,
        ui: &mut Ui,
        section: &mut Locomotion,
        model: Option<ClipList<'_>>,
        revealed: &str,
        notices: &mut Notices,
    ) {
        let named_before: Vec<String> = edits::named_clips(section).cloned().collect();
        widgets::group(ui, "Line", true, names_any(revealed, &["segments"]), |ui| {
            self.line_panel(ui, section, model, notices)
        });
        if let Some(Selection::Sample(index)) = self.selection.filter(|_| !section.authoring.samples.is_empty()) {
            widgets::group(ui, "Selected sample", true, names_any(revealed, &["samples"]), |ui| {
                self.sample(ui, section, index, model)
            });
        }
        let in_game = names_any(revealed, &["hysteresis", "stop_speed", "fade", "locomotion.clips", "idle_clip"]);
        widgets::group(ui, "In the game", false, in_game, |ui| behaviour(ui, section, model));
        if let Some(model) = model
            && edits::named_clips(section).ne(&named_before)
        {
            edits::list_clips(section, &model, false);
        }
    }

    fn speed_control(&mut self, ui: &mut Ui, section: &Locomotion) {
        let reading = self.reading(section);
        let speed_setting = Setting {
            label: "Movement rate",
            tooltip: "How fast the character moves over the ground (1 and 2).",
            min: 0.0,
            default: rounded(FIRST_SPEED / section.metres_per_second(), 3),
            ..Sample::VELOCITY
        };
        match stepper(ui, &speed_setting, &section.speed_unit.to_string(), reading.speed) {
            Some(Change::To(speed)) => self.set_speed(section, speed),
            Some(Change::By(presses)) => self.nudge_speed(section, presses),
            None => {}
        }
    }

    fn rate_controls(&mut self, ui: &mut Ui, section: &mut Locomotion, notices: &mut Notices) {
        let reading = self.reading(section);
        let rate_setting = Setting {
            tooltip: "How fast the clip plays (3 and 4).",
            min: 0.0,
            default: section.normal_rate(),
            ..Sample::ANIM_SPEED
        };
        match stepper(ui, &rate_setting, rate_symbol(section.rate_unit), reading.rate) {
            Some(Change::To(rate)) => self.set_rate(section, rate),
            Some(Change::By(presses)) => self.nudge_rate(section, presses),
            None => {}
        }
        let tooltip = "Let the line set the animation speed, as it will in the game";
        if ui.checkbox(&mut self.is_auto(), "Automatic animation speed (9)").on_hover_text(tooltip).clicked() {
            self.toggle_auto(section, notices);
        }
        ui.horizontal(|ui| {
            self.controls.pushed = widgets::steer(ui);
            let keep = ui.checkbox(&mut self.controls.keep_moving, "Keep moving");
            if keep.on_hover_text("Off, the character moves only while A or D is held").changed() {
                self.go_live(section);
            }
        });
        let record = egui::Button::new(RichText::new("Record a sample (Enter)").color(Palette::of(ui).ink))
            .fill(ui.visuals().selection.bg_fill);
        if ui
            .add_sized([ui.available_width(), 24.0], record)
            .on_hover_text("Keep this velocity and animation speed")
            .clicked()
        {
            self.record_sample(section);
        }
    }

    fn line_panel(
        &mut self,
        ui: &mut Ui,
        section: &mut Locomotion,
        model: Option<ClipList<'_>>,
        notices: &mut Notices,
    ) {
        let palette = Palette::of(ui);
        widgets::choice(ui, "Fit", "The shape that is fitted to the samples.", &mut section.authoring.fit);
        let is_fit = self.fitter.matches(section);
        for index in 0..section.segments.len() {
            let piece = self.fitter.fit().filter(|_| is_fit).map(|fit| fit.pieces[index].clone());
            ui.push_id(index, |ui| self.segment(ui, section, index, piece, model));
        }
        let mut refit = false;
        match &self.fitter.result {
            Some(Ok(fit)) if is_fit => {
                ui.label(format!("R² = {:.6}, {} fit of {} samples", fit.r_squared, fit.model, fit.samples));
                for warning in fit.warnings(&section.authoring.samples, |index| format!("sample {}", index + 1)) {
                    widgets::note(ui, Some(palette.warning), format!("⚠ {}", widgets::sentence(warning)));
                }
            }
            Some(Err(FitError::NoSamples)) => {
                widgets::note(ui, None, "Record or load samples at two or more velocities to fit a line.")
            }
            Some(Err(error)) => widgets::note(ui, Some(palette.warning), format!("⚠ {}", widgets::sentence(error))),
            _ if self.fitter.is_busy() => widgets::note(ui, None, "Fitting…"),
            _ => {
                widgets::note(ui, None, "This line is not the fit of the samples. Changing a sample fits it again.");
                refit = ui.button("Fit again").clicked();
            }
        }
        if refit {
            self.fitter.refit();
        }
        ui.add_enabled_ui(self.controller.is_some(), |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.label("Copy as");
                for language in Language::ALL {
                    if ui.button(language.name()).on_hover_text("Copy the equation as a function").clicked() {
                        ui.ctx().copy_text(code(section, language));
                        notices.inform(format!("Copied the equation as {}", language.name()));
                    }
                }
            });
        });
    }

    fn segment(
        &mut self,
        ui: &mut Ui,
        section: &mut Locomotion,
        index: usize,
        piece: Option<Piece>,
        model: Option<ClipList<'_>>,
    ) {
        let (symbols, is_selected) = (Symbols::of(section), self.selection == Some(Selection::Segment(index)));
        let segment = &section.segments[index];
        let item = widgets::list_item(ui, is_selected, &formula(segment, 4), section.clip_or_default(&segment.clip));
        if item.on_hover_text("The animation speed on this segment. Click to change it by hand.").clicked() {
            self.selection = (!is_selected).then_some(Selection::Segment(index));
        }
        let errors =
            piece.iter().flat_map(|piece| [("slope", piece.slope_error), ("intercept", piece.intercept_error)]);
        let errors: String =
            errors.filter_map(|(name, error)| Some(format!(", {name} ±{}", figure(error?, 2)))).collect();
        let range =
            format!("   {} to {} {}{errors}", figure(segment.from, 3), figure(segment.to, 3), section.speed_unit);
        ui.add(egui::Label::new(RichText::new(range).small().weak()).truncate())
            .on_hover_text("Its range, and the standard errors");
        if !is_selected {
            return;
        }
        let old_clip = segment.clip.clone();
        let fitted = self
            .fitter
            .fit()
            .and_then(|fit| fit.pieces.get(index))
            .map_or_else(Segment::default, |piece| piece.segment.clone());
        let segment = &mut section.segments[index];
        symbols.number(ui, &Setting { default: fitted.slope, ..Segment::SLOPE }, &mut segment.slope);
        symbols.number(ui, &Setting { default: fitted.intercept, ..Segment::INTERCEPT }, &mut segment.intercept);
        let moved_from = symbols.number(ui, &Setting { default: fitted.from, ..Segment::FROM }, &mut segment.from);
        let moved_to = symbols.number(ui, &Setting { default: fitted.to, ..Segment::TO }, &mut segment.to);
        let renamed =
            clip_row(ui, "Clip", "The clip that plays on this segment.", &mut segment.clip, "the chosen clip", model);
        let Segment { from, to, clip, .. } = segment.clone();
        // A border belongs to the segments on both sides of it.
        section.segments[..index].last_mut().filter(|_| moved_from).into_iter().for_each(|before| before.to = from);
        section.segments.get_mut(index + 1).filter(|_| moved_to).into_iter().for_each(|after| after.from = to);
        // Samples that name the old clip would bring it back at the next fit.
        if renamed && !old_clip.is_empty() && section.authoring.samples.iter().any(|sample| sample.clip == old_clip) {
            section
                .authoring
                .samples
                .edit()
                .iter_mut()
                .filter(|sample| sample.clip == old_clip)
                .for_each(|sample| sample.clip = clip.clone());
        }
    }

    fn sample(&mut self, ui: &mut Ui, section: &mut Locomotion, index: usize, model: Option<ClipList<'_>>) {
        let Some(mut sample) = section.authoring.samples.get(index).cloned() else { return };
        let symbols = Symbols::of(section);
        let on_line = self
            .controller
            .as_ref()
            .map_or(section.normal_rate(), |line| rounded(line.rate_at(sample.velocity as f32).into(), 5));
        let rate = Setting { label: "Rate", default: on_line, ..Sample::ANIM_SPEED };
        if symbols.number(ui, &Sample::VELOCITY, &mut sample.velocity)
            | symbols.number(ui, &rate, &mut sample.anim_speed)
            | clip_row(ui, "Sample's clip", "The clip that was playing.", &mut sample.clip, "the chosen clip", model)
        {
            section.authoring.samples.edit()[index] = sample;
            self.preview_sample(section, index);
        }
    }

    fn units(&mut self, ui: &mut Ui, section: &mut Locomotion) {
        let (mut speed_unit, mut rate_unit) = (section.speed_unit, section.rate_unit);
        let (speed_before, rate_before) = (section.metres_per_second(), section.normal_rate());
        let changed = widgets::choice(ui, "Velocity in", "What every velocity here is measured in.", &mut speed_unit)
            | widgets::choice(ui, "Rate in", "What every animation speed here is measured in.", &mut rate_unit);
        if changed && (self.convert_numbers || section.kind == LocomotionKind::Gaits) {
            edits::convert_units(section, speed_unit, rate_unit);
        } else if changed {
            (section.speed_unit, section.rate_unit) = (speed_unit, rate_unit);
            // With numbers that stay, the live ones stay too.
            if !section.authoring.samples.is_empty() {
                self.controls.speed *= section.metres_per_second() / speed_before;
                self.controls.rate *= rate_before / section.normal_rate();
            }
        }
        if changed {
            self.plot.refit_view();
        }
        let symbols = Symbols::of(section);
        if section.speed_unit == SpeedUnit::GameUnitsPerSecond {
            symbols.number(ui, &Locomotion::METRES_PER_UNIT, &mut section.metres_per_unit);
        }
        if section.rate_unit == RateUnit::FramesPerSecond {
            symbols.number(ui, &Locomotion::CLIP_FPS, &mut section.clip_fps);
        }
        let tooltip =
            "On, 3 m/s becomes 300 cm/s. Off, it becomes 3 cm/s, which mends a log that was read in the wrong unit.";
        ui.checkbox(&mut self.convert_numbers, "Convert the numbers when a unit changes").on_hover_text(tooltip);
    }
}

fn behaviour(ui: &mut Ui, section: &mut Locomotion, model: Option<ClipList<'_>>) {
    let symbols = Symbols::of(section);
    let in_own_unit =
        |setting: Setting| Setting { default: rounded(setting.default / section.metres_per_second(), 3), ..setting };
    let (hysteresis, stop_speed) = (in_own_unit(Locomotion::HYSTERESIS), in_own_unit(Locomotion::STOP_SPEED));
    widgets::choice(ui, "Outside the range", "What happens at velocities that no sample covers.", &mut section.outside);
    symbols.number(ui, &hysteresis, &mut section.hysteresis);
    symbols.number(ui, &stop_speed, &mut section.stop_speed);
    clip_row(ui, "Idle clip", "The clip that plays below the stop speed.", &mut section.idle_clip, "none", model);
    symbols.number(ui, &Locomotion::FADE_HALF_LIFE, &mut section.fade_half_life);
    symbols.number(ui, &LocomotionAuthoring::ZONE_PERCENT, &mut section.authoring.zone_percent);
    let tooltip = "Replace the take with one that goes up the line and down again";
    if widgets::button_if(ui, !section.segments.is_empty(), "Make the take a sweep", tooltip) {
        section.authoring.take = edits::sweep(section).into();
    }
    if let Some(model) = model {
        let mut fresh = section.without_authoring();
        edits::list_clips(&mut fresh, &model, true);
        let is_stale = fresh.clips.iter().any(|clip| !section.clips.contains(clip));
        if is_stale
            && widgets::button(ui, "Update the clip lengths", "The model's clips are not as long as the preset says")
        {
            section.clips = fresh.clips;
        }
    }
}

enum Change {
    To(f64),
    /// As this many presses of its key.
    By(f64),
}

/// A live number, with buttons that do what its keys do.
fn stepper(ui: &mut Ui, setting: &Setting, unit: &str, value: f64) -> Option<Change> {
    widgets::row(ui, setting.label, setting.tooltip, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let name = setting.label.to_lowercase();
        let mut value = rounded(value, 4);
        let lower = widgets::icon_button(ui, "➖", &format!("Lower the {name}")).clicked();
        let typed = widgets::drag(ui, setting, unit, &mut value, ui.available_width() - 44.0).changed();
        let raise = widgets::icon_button(ui, "➕", &format!("Raise the {name}")).clicked();
        let reset = widgets::reset(ui, setting, &mut value);
        (typed || reset)
            .then_some(Change::To(value))
            .or(lower.then_some(Change::By(-1.0)))
            .or(raise.then_some(Change::By(1.0)))
    })
}
