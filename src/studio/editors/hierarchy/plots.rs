//! The hierarchy editor's plots: the last seconds of each axis against its limits, and of the error.

use super::{HierarchyEditor, unit_of};
use crate::{
    preset::{Aiming, Freedom, Hierarchy, PartKind, hierarchy::AXIS_NAMES},
    sections::hierarchy::preview::{HISTORY_SECONDS, Machine, Reading},
    studio::{dashes::Styled, theme::Palette, widgets},
};
use eframe::egui::{Color32, Ui};
use egui_plot::{GridMark, HLine, Line, LineStyle, PlotBounds, Span};

/// More strips than this would be too low to read.
const MOST_AXES: usize = 4;

fn history(machine: &Machine, value: impl Fn(&Reading) -> Option<f32>) -> Vec<[f64; 2]> {
    let point = |reading: &Reading| Some([reading.seconds - machine.seconds, value(reading)?.into()]);
    machine.readings.iter().filter_map(point).collect()
}

fn line(points: Vec<[f64; 2]>, colour: Color32) -> Line<'static> {
    widgets::line(points).color(colour).width(2.0)
}

impl HierarchyEditor {
    pub(super) fn show_plots(&self, ui: &mut Ui, section: &Hierarchy) {
        let Some(deck) = &self.deck else { return };
        let (palette, machine, pinned) = (Palette::of(ui), deck.performer(), deck.pinned().map(|pinned| pinned.1));
        let own_axes = |part: usize| section.parts[part].moving_axes().map(move |axis| (part, axis));
        let mut axes = section.aimed_axes();
        // The picked part's axes always find room.
        let picked: Vec<_> = self.selected(section).into_iter().flat_map(own_axes).collect();
        if picked.iter().any(|axis| !axes.iter().take(MOST_AXES).any(|shown| shown == axis)) {
            axes.retain(|axis| !picked.contains(axis));
            axes.splice(..0, picked);
        }
        let more =
            (axes.len() > MOST_AXES).then(|| format!(" ({MOST_AXES} of {} axes: pick a part for its own)", axes.len()));
        axes.truncate(MOST_AXES);
        ui.columns_const(|[left, right]: &mut [Ui; 2]| {
            if axes.is_empty() {
                widgets::note(left, None, "Unlock an axis, and its angle is plotted here against its limits.");
            }
            left.spacing_mut().item_spacing.y = 3.0;
            let height = (left.available_height() - 20.0) / axes.len() as f32 - 3.0;
            for (index, &(part, axis)) in axes.iter().enumerate() {
                let (own, is_last) = (&section.parts[part], index + 1 == axes.len());
                let raw = |reading: &Reading| Some(reading.values.get(part)?[axis]);
                // Whole turns are taken off, so that the line ends at the angle that the field shows.
                let spins = own.kind == PartKind::Rotation && own.axes()[axis].kind == Freedom::Free;
                let turns =
                    machine.readings.back().and_then(raw).filter(|_| spins).map_or(0.0, |last| (last / 360.0).round());
                let value = |reading: &Reading| Some(raw(reading)? - 360.0 * turns);
                let (points, limits) = (history(machine, value), own.axes()[axis]);
                let ends: Vec<f64> = limits.range().into_iter().filter(|_| limits.kind == Freedom::Limited).collect();
                let least = if own.kind == PartKind::Rotation { 10.0 } else { 0.05 };
                let all = || points.iter().map(|point| point[1]).chain(ends.iter().copied());
                let (low, high) = (all().reduce(f64::min).unwrap_or(0.0), all().reduce(f64::max).unwrap_or(0.0));
                let (margin, title) = (0.2 * (high - low).max(least), format!("{}.{}", own.name, AXIS_NAMES[axis]));
                let plot = widgets::plot(left, &format!("axis {index}"), is_last.then_some("s"), unit_of(own));
                let marks: Vec<GridMark> =
                    ends.iter().map(|&value| GridMark { value, step_size: 1e3 * (high - low) }).collect();
                let plot = if marks.is_empty() { plot } else { plot.y_grid_spacer(move |_| marks.clone()) };
                let shown = plot.height(height + if is_last { 20.0 } else { 0.0 }).show(left, |plot| {
                    plot.set_plot_bounds(PlotBounds::from_min_max(
                        [-HISTORY_SECONDS, low - margin],
                        [0.0, high + margin * (2.0 * axes.len() as f64 - 1.0).min(4.0)],
                    ));
                    for &end in &ends {
                        plot.hline(HLine::new("", end).color(palette.error).style(LineStyle::dashed_dense()));
                    }
                    pinned.inspect(|pinned| {
                        plot.add(Styled(line(history(pinned, value), palette.ghost), LineStyle::dashed_loose()))
                    });
                    plot.line(line(points, palette.accent));
                });
                widgets::caption(left, &shown, &(title + more.as_deref().filter(|_| is_last).unwrap_or("")), &[]);
            }
            error_plot(right, section, machine, pinned);
        });
    }
}

fn error_plot(ui: &mut Ui, section: &Hierarchy, machine: &Machine, pinned: Option<&Machine>) {
    let (palette, is_turret) = (Palette::of(ui), section.kind == Aiming::Turret);
    let error = |reading: &Reading| Some(if is_turret { reading.error_degrees } else { 100.0 * reading.error_metres });
    let points = if section.muzzle.part.is_empty() { Vec::new() } else { history(machine, error) };
    let (most, barred) = (
        points.iter().map(|point| point[1]).fold(1.0, f64::max),
        history(machine, |reading| Some(f32::from(reading.is_out_of_reach))),
    );
    let shown = widgets::plot(ui, "error", Some("s"), if is_turret { "°" } else { "cm" }).show(ui, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max([-HISTORY_SECONDS, -0.05 * most], [0.0, 1.25 * most]));
        for run in barred.chunk_by(|a, b| a[1] == b[1]).filter(|run| run[0][1] > 0.0) {
            plot.span(
                Span::new("", run[0][0]..=run[run.len() - 1][0])
                    .fill(palette.error.gamma_multiply(0.14))
                    .border_width(0.0),
            );
        }
        pinned
            .inspect(|pinned| plot.add(Styled(line(history(pinned, error), palette.ghost), LineStyle::dashed_loose())));
        plot.line(line(points, palette.slide));
    });
    widgets::caption(ui, &shown, "Error", &[("shaded: out of reach".to_owned(), palette.error)]);
}
