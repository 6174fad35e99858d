//! The Zone of Awesomeness: the samples, the line with ice above and sliding below, and the residuals.

use super::{Lab, Selection, rate_symbol};
use crate::{
    export::equation::figure,
    math::rounding::rounded,
    preset::{Locomotion, Sample, record::HUGE},
    runtime::{LocomotionController, locomotion::Mode},
    studio::{dashes::Styled, theme::Palette, widgets},
};
use eframe::egui::{self, Align2, Color32, FontId, Pos2, Response, Ui, vec2};
use egui_plot::{
    FilledArea, HLine, LineStyle, MarkerShape, PlotBounds, PlotPoint, PlotTransform, PlotUi, Points, Text,
};

/// A longer log is thinned on screen, but not in the fit.
const MOST_DRAWN: usize = 1500;
const GRAB_RADIUS: f32 = 10.0;

#[derive(Default)]
pub(super) struct State {
    /// The sample under the pointer, or being dragged.
    grabbed: Option<usize>,
    /// The view, while a drag or the user holds it. Otherwise it fits what there is to see.
    held: Option<PlotBounds>,
    moved_by_user: bool,
}

impl State {
    pub fn refit_view(&mut self) {
        *self = Self::default();
    }
}

fn drawn(samples: &[Sample]) -> impl Iterator<Item = usize> + Clone + use<> {
    (0..samples.len()).step_by(samples.len() / MOST_DRAWN + 1)
}

fn place(sample: &Sample) -> [f64; 2] {
    [sample.velocity.abs(), sample.anim_speed]
}

/// Each segment's stretch of the velocity axis up to `right`, as points of what the runtime gives there.
fn stretches(section: &Locomotion, controller: &LocomotionController, right: f64) -> Vec<Vec<[f64; 2]>> {
    let Mode::Line(line) = &controller.mode else { return Vec::new() };
    let segments = &section.segments;
    let border = |index: usize| segments[index - 1].to.midpoint(segments[index].from);
    let stretch = |index: usize| {
        let from = if index == 0 { 0.0 } else { border(index) }.max(section.stop_speed);
        let to = if index + 1 == segments.len() { right } else { border(index + 1) }.max(from);
        let segment = &segments[index];
        // The line bends only at its ends and where it would go below zero.
        let mut speeds = vec![from, to, segment.from, segment.to, -segment.intercept / segment.slope];
        speeds.retain(|speed| (from..=to).contains(speed));
        speeds.sort_by(f64::total_cmp);
        speeds.into_iter().map(|speed| [speed, line.rate(Some(index), speed)]).collect()
    };
    (0..segments.len()).map(stretch).collect()
}

impl Lab {
    pub(super) fn show_plot(&mut self, ui: &mut Ui, section: &mut Locomotion) {
        let (palette, reading) = (Palette::of(ui), self.reading(section));
        let live = [reading.speed, reading.rate];
        let bounds = self.plot.held.unwrap_or_else(|| whole_view(section, live));
        let residual_height = (0.22 * ui.available_height()).clamp(56.0, 140.0);
        let (speed_unit, rate_unit) = (section.speed_unit, rate_symbol(section.rate_unit));
        let is_free = self.plot.grabbed.is_none();
        let plot = widgets::plot(ui, "zone", None, rate_unit).height(ui.available_height() - residual_height - 4.0);
        let shown = plot.show(ui, |plot| {
            plot.set_plot_bounds(bounds);
            self.draw_line(plot, section, &bounds, &palette);
            let measured = self.feet.rate(section, &self.shown_clip(section), bounds.max()[0]);
            let ends = measured.map(|rate| vec![[0.0; 2], [bounds.max()[0], rate]]).unwrap_or_default();
            plot.add(Styled(widgets::line(ends).color(palette.warning).width(1.5), LineStyle::dashed_loose()));
            self.draw_samples(plot, &section.authoring.samples, &palette);
            plot.points(Points::new("", vec![live]).shape(MarkerShape::Diamond).radius(7.0).color(palette.accent));
        });
        let key = self.controller.as_ref().map(|_| ("above the line: on ice".to_owned(), palette.ice));
        let clip = self.shown_clip(section);
        let measured =
            self.feet.rate(section, &clip, 1.0).map(|_| (format!("long dashes: {clip}, by its feet"), palette.warning));
        widgets::caption(
            ui,
            &shown,
            "Animation speed against velocity",
            &Vec::from_iter(key.into_iter().chain(measured)),
        );
        let (frame, painter) = (shown.transform.frame().shrink(6.0), ui.painter_at(*shown.transform.frame()));
        let write =
            |at: Pos2, align, words: &str, colour| painter.text(at, align, words, FontId::proportional(12.0), colour);
        if self.controller.is_some() {
            write(frame.right_bottom(), Align2::RIGHT_BOTTOM, "sliding", palette.slide);
        }
        write(
            shown.transform.position_from_point(&live.into()) + vec2(-8.0, -4.0),
            Align2::RIGHT_BOTTOM,
            "now",
            palette.accent,
        );
        self.drag_samples(ui, section, &shown.response, &shown.transform);
        if is_free {
            self.move_view(ui, &shown.response, shown.transform);
        }

        let misses = self.residuals(section);
        let reach = 1.25 * misses.iter().fold(0.002 * section.normal_rate(), |reach, miss| reach.max(miss[1].abs()));
        let residuals = widgets::plot(ui, "residuals", Some(&speed_unit.to_string()), "")
            .y_axis_formatter(|_, _| String::new())
            .show_grid([true, false]);
        let shown = residuals.show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max([bounds.min()[0], -reach], [bounds.max()[0], reach]));
            plot.hline(HLine::new("", 0.0).color(palette.zone));
            plot.points(Points::new("", misses).stems(0.0).radius(2.0).color(palette.ink));
        });
        let (left, weak) = (shown.transform.frame().left() - 4.0, ui.visuals().weak_text_color());
        let middle = shown.transform.frame().center().y;
        ui.painter().text(egui::pos2(left, middle), Align2::RIGHT_BOTTOM, "residual", FontId::proportional(10.0), weak);
        ui.painter().text(
            egui::pos2(left, middle),
            Align2::RIGHT_TOP,
            format!("±{}", figure(reach, 1)),
            FontId::proportional(10.0),
            weak,
        );
    }

    /// The drawn samples' distances from the fit, or from the line where that was set by hand.
    fn residuals(&self, section: &Locomotion) -> Vec<[f64; 2]> {
        let (samples, fit) = (&section.authoring.samples, self.fitter.fit().filter(|_| self.fitter.matches(section)));
        let miss = |index: usize| {
            let [x, y] = place(&samples[index]);
            let by_hand = || Some(y - f64::from(self.controller.as_ref()?.rate_at(x as f32)));
            Some([x, fit.map_or_else(by_hand, |fit| *fit.residuals.get(index)?)?])
        };
        drawn(samples).filter(|&index| !samples[index].off).filter_map(miss).collect()
    }

    fn draw_line(&self, plot: &mut PlotUi<'_>, section: &Locomotion, bounds: &PlotBounds, palette: &Palette) {
        let [right, top] = bounds.max();
        let zone = section.authoring.zone_percent / 100.0;
        // The line is compiled a moment after the section changes.
        let line = self.controller.as_ref().filter(|_| !section.segments.is_empty());
        for (index, points) in
            line.map_or_else(Vec::new, |line| stretches(section, line, right)).into_iter().enumerate()
        {
            let speeds: Vec<f64> = points.iter().map(|point| point[0]).collect();
            let edge = |of: &dyn Fn(f64) -> f64| points.iter().map(|point| of(point[1])).collect::<Vec<f64>>();
            let edges = [
                edge(&|_| 0.0),
                edge(&|y| y * (1.0 - zone)),
                edge(&|y| y * (1.0 + zone)),
                edge(&|y| top.max(y * (1.0 + zone))),
            ];
            for (pair, (colour, alpha)) in
                edges.windows(2).zip([(palette.slide, 0.07), (palette.zone, 0.3), (palette.ice, 0.07)])
            {
                plot.add(FilledArea::new("", &speeds, &pair[0], &pair[1]).fill_color(colour.gamma_multiply(alpha)));
            }
            let segment = &section.segments[index];
            let is_inner = |speed: f64| {
                (index > 0 || speed >= segment.from) && (index + 1 < section.segments.len() || speed <= segment.to)
            };
            let sampled: Vec<[f64; 2]> = points.iter().copied().filter(|point| is_inner(point[0])).collect();
            let width = if self.selection == Some(Selection::Segment(index)) { 3.5 } else { 2.0 };
            plot.add(Styled(widgets::line(points).color(palette.zone).width(1.0), LineStyle::dashed_dense()));
            plot.line(widgets::line(sampled).color(palette.zone).width(width));
            if section.segments.len() > 1 {
                let at = PlotPoint::new(segment.from.midpoint(segment.to), bounds.min()[1] + 0.02 * bounds.height());
                plot.text(
                    Text::new("", at, egui::RichText::new(&segment.clip).size(12.0))
                        .anchor(Align2::CENTER_BOTTOM)
                        .color(palette.zone),
                );
            }
        }
        let pinned = self.deck.as_ref().and_then(|deck| deck.pinned());
        for points in pinned.map_or_else(Vec::new, |(setup, walker)| stretches(setup, walker.controller(), right)) {
            plot.add(Styled(widgets::line(points).color(palette.ghost).width(1.5), LineStyle::dashed_loose()));
        }
    }

    fn draw_samples(&self, plot: &mut PlotUi<'_>, samples: &[Sample], palette: &Palette) {
        let mut marks = |indices: &mut dyn Iterator<Item = usize>, shape, radius: f32, filled, colour: Color32| {
            let places: Vec<[f64; 2]> = indices.filter_map(|index| samples.get(index)).map(place).collect();
            plot.points(Points::new("", places).shape(shape).radius(radius).filled(filled).color(colour));
        };
        let radius = if samples.len() > 200 { 1.5 } else { 3.5 };
        marks(&mut drawn(samples).filter(|&index| !samples[index].off), MarkerShape::Circle, radius, true, palette.ink);
        marks(
            &mut drawn(samples).filter(|&index| samples[index].off),
            MarkerShape::Cross,
            5.0,
            false,
            palette.ink.gamma_multiply(0.6),
        );
        let outliers = self.fitter.fit().into_iter().flat_map(|fit| &fit.outliers).take(MOST_DRAWN);
        marks(&mut outliers.map(|outlier| outlier.index), MarkerShape::Up, 10.0, false, palette.warning);
        let selected = if let Some(Selection::Sample(index)) = self.selection { Some(index) } else { None };
        marks(&mut selected.into_iter().chain(self.plot.grabbed), MarkerShape::Circle, 8.0, false, palette.accent);
    }

    fn drag_samples(&mut self, ui: &Ui, section: &mut Locomotion, response: &Response, transform: &PlotTransform) {
        let samples = &section.authoring.samples;
        if !response.dragged() || response.drag_started() {
            let pointer = ui
                .input(|input| input.pointer.press_origin())
                .or(response.hover_pos())
                .filter(|_| response.contains_pointer() || response.dragged());
            let distance = |index: usize| {
                Some((transform.position_from_point(&place(&samples[index]).into()).distance(pointer?), index))
            };
            let near = drawn(samples).filter_map(distance).filter(|found| found.0 <= GRAB_RADIUS);
            self.plot.grabbed = near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1);
            self.plot.held = self.plot.held.filter(|_| self.plot.moved_by_user);
        }
        let Some(index) = self.plot.grabbed.filter(|&index| index < samples.len()) else { return };
        ui.ctx().set_cursor_icon(if response.dragged() { egui::CursorIcon::Grabbing } else { egui::CursorIcon::Grab });
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            // The view stays put under a drag.
            self.plot.held = Some(*transform.bounds());
            let to = transform.value_from_position(pointer);
            let sample = &mut section.authoring.samples.edit()[index];
            (sample.velocity, sample.anim_speed) =
                (rounded(to.x.clamp(0.0, HUGE), 3), rounded(to.y.clamp(0.0, HUGE), 3));
        }
        if response.clicked() || response.dragged() {
            self.preview_sample(section, index);
            self.scroll_to_selection = true;
        }
    }

    /// A drag pans, scrolling or pinching zooms, and a double click shows everything again.
    fn move_view(&mut self, ui: &Ui, response: &Response, mut transform: PlotTransform) {
        let zoom = ui.input(|input| input.zoom_delta() * (0.003 * input.smooth_scroll_delta.y).exp());
        let before = *transform.bounds();
        if response.dragged() && self.plot.grabbed.is_none() {
            transform.translate_bounds((-f64::from(response.drag_delta().x), -f64::from(response.drag_delta().y)));
        }
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            transform.zoom(vec2(zoom, zoom), pointer);
        }
        // Nothing lies below zero.
        let [left, bottom] = transform.bounds().min();
        let mut bounds = *transform.bounds();
        bounds.translate(((-left).max(0.0), (-bottom).max(0.0)));
        if bounds != before && (1e-6..HUGE).contains(&bounds.width()) {
            (self.plot.held, self.plot.moved_by_user) = (Some(bounds), true);
        }
        if response.double_clicked() {
            self.plot.refit_view();
        }
    }
}

/// A view from the origin that holds the samples, the line and the live point.
fn whole_view(section: &Locomotion, live: [f64; 2]) -> PlotBounds {
    let samples = &section.authoring.samples;
    let ends = section
        .segments
        .iter()
        .flat_map(|segment| [[segment.from, segment.at(segment.from)], [segment.to, segment.at(segment.to)]]);
    let has_data = samples.len() > 1 || !section.segments.is_empty();
    let least = if has_data { [1e-6; 2] } else { [3.0 / section.metres_per_second(), 2.0 * section.normal_rate()] };
    let shown = drawn(samples).filter(|&index| !samples[index].off).map(|index| place(&samples[index]));
    let [right, top] = shown.chain(ends).chain([live]).fold(least, |[right, top], [x, y]| [right.max(x), top.max(y)]);
    let [right, top] = [right, top].map(|edge| edge.clamp(1e-6, HUGE));
    PlotBounds::from_min_max([0.0, 0.0], [1.08 * right, 1.25 * top])
}
