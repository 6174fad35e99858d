//! The lab's gait set: its clips and limits, and the plot of its slide and rate.

use super::Lab;
use crate::{
    assets::Asset,
    export::equation::figure,
    math::rounding::rounded,
    preset::{GaitClip, record::Setting},
    preset::{GaitRow, Locomotion, LocomotionKind},
    sections::locomotion::{gaits as edits, left_out},
    studio::{
        dashes::Styled,
        editors::clip_picker::{ClipList, clip_row},
        notices::Notices,
        theme::Palette,
        widgets,
    },
};
use eframe::egui::{Align2, RichText, Ui};
use egui_plot::{LineStyle, PlotBounds, PlotPoint, Span, Text, VLine};

/// A blend that slides this much more than the worse of its two clips wants a clip of its own, in centimetres.
const TOO_MUCH_MORE: f64 = 3.0;

/// The speeds at which another clip is needed, up to `right`.
fn gaps(section: &Locomotion, right: f64) -> Vec<[f64; 2]> {
    let table = &section.table;
    let pure = |clip: usize| table.iter().find(|row| row.weights[clip] == 1.0).map_or(0.0, |row| row.slide_cm);
    let slides = |row: &GaitRow| {
        row.slide_cm
            > TOO_MUCH_MORE
                + (0..row.weights.len()).filter(|&clip| row.weights[clip] > 0.0).map(pure).fold(0.0, f64::max)
    };
    let blends = table
        .windows(3)
        .filter(|rows| slides(&rows[1]))
        .map(|rows| [0, 2].map(|side| rows[side].speed.midpoint(rows[1].speed)));
    let below = [section.stop_speed, table[0].speed];
    [below]
        .into_iter()
        .chain(blends)
        .chain([[table[table.len() - 1].speed, right]])
        .filter(|gap| gap[0] < gap[1])
        .collect()
}

impl Lab {
    pub(super) fn kind_tabs(
        &mut self,
        ui: &mut Ui,
        section: &mut Locomotion,
        character: Option<&Asset>,
        notices: &mut Notices,
    ) {
        let kinds = [
            (LocomotionKind::Line, "One line", "One clip at a time, sped up and slowed down"),
            (LocomotionKind::Gaits, "Gait set", "Idle, walk and run, blended by their measured speeds"),
        ];
        match (widgets::tabs(ui, section.kind, &kinds), character) {
            (Some(LocomotionKind::Gaits), Some(character)) if section.gaits.is_empty() => {
                let clips = edits::likely_clips(section, character);
                edits::build(section, character, &clips).unwrap_or_else(|cause| notices.warn(widgets::sentence(cause)));
                let left_out = left_out::of_all(section, character);
                notices.warn_of_all("Some clips are not in the set.", left_out.iter().map(widgets::sentence));
            }
            (Some(LocomotionKind::Gaits), None) if section.gaits.is_empty() => {
                notices.inform("A gait set is measured from a model. Drop one in.")
            }
            (Some(kind), _) => section.kind = kind,
            (None, _) => {}
        }
    }

    pub(super) fn gait_panel(
        &mut self,
        ui: &mut Ui,
        section: &mut Locomotion,
        character: Option<&Asset>,
        notices: &mut Notices,
    ) {
        let model = character.map(|character| ClipList::of(character, &section.authoring.staging));
        let mut clips = edits::clip_names(section);
        let mut is_stale =
            clip_row(ui, "Idle clip", "The clip that it stands in.", &mut section.idle_clip, "none", model);
        for (index, gait) in section.gaits.iter().chain(&section.other_ways).enumerate() {
            let mut label = format!("{} {}", figure(gait.speed, 3), section.speed_unit);
            if index >= section.gaits.len() {
                label += &format!(", {}", edits::way_in_words(gait.direction));
            }
            is_stale |= clip_row(
                ui,
                &label,
                "A gait, at its measured speed. None removes it.",
                &mut clips[index],
                "none",
                model,
            );
        }
        is_stale |= threshold_rows(ui, section);
        let mut added = String::new();
        is_stale |= clip_row(
            ui,
            "Add a gait",
            "It takes its place by its speed and its way. Only a character plays one that goes backward or sideways.",
            &mut added,
            "none",
            model,
        );
        clips.push(added);
        is_stale |= widgets::setting(ui, &Locomotion::MIN_PLAYBACK_RATE, &mut section.min_playback_rate);
        is_stale |= widgets::setting(ui, &Locomotion::MAX_PLAYBACK_RATE, &mut section.max_playback_rate);
        let smoothing = Setting {
            label: "Smoothing",
            tooltip: "A change of speed is half felt in this time.",
            ..Locomotion::FADE_HALF_LIFE
        };
        widgets::setting(ui, &smoothing, &mut section.fade_half_life);
        is_stale |= widgets::button_if(
            ui,
            model.is_some(),
            "Measure the set again",
            "After the model or a correction has changed",
        );
        let mut seen = std::collections::HashSet::new();
        clips.retain(|clip| !clip.is_empty() && seen.insert(clip.clone()));
        // Measuring takes a moment, so it waits for the end of a drag.
        self.gaits_due = if is_stale { Some(clips) } else { self.gaits_due.take() };
        if let Some((clips, character)) =
            self.gaits_due.take_if(|_| !ui.input(|input| input.pointer.any_down())).zip(character)
        {
            edits::build(section, character, &clips).unwrap_or_else(|cause| notices.warn(widgets::sentence(cause)));
        }
    }

    pub(super) fn show_gait_plots(&self, ui: &mut Ui, section: &Locomotion) {
        let (palette, table, now) = (Palette::of(ui), &section.table, self.reading(section).speed);
        let Some(last) = table.last().filter(|_| section.playing_problems().iter().all(|problem| !problem.is_error()))
        else {
            return;
        };
        let (right, unit, height) = (1.15 * last.speed, section.speed_unit.to_string(), ui.available_height());
        type Column = fn(&GaitRow) -> f64;
        let plots: [(&str, &str, Column, f32); 2] =
            [("Slide in a step", "cm", |row| row.slide_cm, 0.5), ("Playback rate", "×", |row| row.playback_rate, 0.47)];
        for (index, (title, y_unit, value, share)) in plots.into_iter().enumerate() {
            let points = |table: &[GaitRow]| table.iter().map(|row| [row.speed, value(row)]).collect::<Vec<_>>();
            let top = 1.5 * table.iter().map(value).fold(1.0, f64::max);
            let shown = widgets::plot(ui, title, (index == 1).then_some(&unit), y_unit).height(share * height).show(
                ui,
                |plot| {
                    plot.set_plot_bounds(PlotBounds::from_min_max([0.0, -0.1 * top], [right, top]));
                    for [from, to] in gaps(section, right) {
                        plot.span(
                            Span::new("", from..=to).fill(palette.warning.gamma_multiply(0.16)).border_width(0.0),
                        );
                    }
                    for gait in &section.gaits {
                        plot.vline(VLine::new("", gait.speed).color(palette.zone).style(LineStyle::dashed_dense()));
                        let name = RichText::new(if index == 1 { gait.clip.as_str() } else { "" }).size(11.0);
                        plot.text(
                            Text::new("", PlotPoint::new(gait.speed, 0.0), name)
                                .anchor(Align2::LEFT_BOTTOM)
                                .color(palette.zone),
                        );
                    }
                    if let Some((pinned, _)) = self.deck.as_ref().and_then(|deck| deck.pinned()) {
                        plot.add(Styled(
                            widgets::line(points(&pinned.table)).color(palette.ghost),
                            LineStyle::dashed_loose(),
                        ));
                    }
                    plot.line(widgets::line(points(table)).color([palette.slide, palette.accent][index]).width(2.0));
                    plot.vline(VLine::new("", now).color(palette.ink));
                },
            );
            let key = (index == 0).then(|| ("shaded: another clip is needed".to_owned(), palette.warning));
            widgets::caption(ui, &shown, title, key.as_slice());
        }
    }
}

/// For each gait after the slowest, whether it takes over at one speed, and which. Returns whether anything changed.
fn threshold_rows(ui: &mut Ui, section: &mut Locomotion) -> bool {
    let mut changed = false;
    for faster in 1..section.gaits.len() {
        let slower = section.gaits[faster - 1].speed;
        let gait = &mut section.gaits[faster];
        let (mut switches, middle) = (gait.threshold > 0.0, rounded(slower.midpoint(gait.speed), 3));
        let tooltip = "Change to it at one speed, as a horse does from a trot to a gallop";
        if widgets::switch(ui, &format!("Do not blend into {}", gait.clip), tooltip, &mut switches) {
            gait.threshold = if switches { middle } else { 0.0 };
            changed = true;
        }
        if switches {
            let setting = Setting {
                min: slower.min(gait.speed),
                max: gait.speed.max(slower),
                default: middle,
                ..GaitClip::THRESHOLD
            };
            changed |= ui
                .push_id(faster, |ui| {
                    widgets::number(ui, &setting, &section.speed_unit.to_string(), &mut gait.threshold)
                })
                .inner;
        }
    }
    changed
}
