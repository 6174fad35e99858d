//! The barrel's angle at each frame against the ideal line, and its error over the arc.

use super::AimEditor;
use crate::{
    preset::Aim,
    studio::{dashes::Styled, theme::Palette, widgets},
};
use eframe::egui::{self, Color32, Ui};
use egui_plot::{FilledArea, HLine, LineStyle, MarkerShape, PlotBounds, PlotResponse, Points, Span, VLine};

/// Within this many degrees, a player cannot see that the barrel is off.
const GOOD_DEGREES: f64 = 0.5;

fn pair([x, y]: [f32; 2]) -> [f64; 2] {
    [x.into(), y.into()]
}

/// Names a plot, writes its key in its corner, and gives the value along it that the pointer is pressing.
fn finish(ui: &Ui, shown: &PlotResponse<()>, title: &str, key: &[(String, Color32)]) -> Option<f32> {
    widgets::caption(ui, shown, title, key);
    shown.response.interact_pointer_pos().map(|at| shown.transform.value_from_position(at).x as f32)
}

impl AimEditor {
    pub(super) fn show_plots(&mut self, ui: &mut Ui, section: &Aim) {
        let (frame, degrees) =
            ui.columns_const(|[left, right]| (self.sweep_plot(left, section), self.error_plot(right)));
        frame.inspect(|&frame| self.aim_frame(frame));
        degrees.inspect(|&degrees| self.aim_degrees(degrees));
    }

    fn sweep_plot(&self, ui: &mut Ui, section: &Aim) -> Option<f32> {
        let (palette, output, calibration) = (Palette::of(ui), self.output(), &self.surveyor.answer.calibration);
        let (first, last) = (section.first_frame, section.last_frame.max(section.first_frame + 1e-3));
        let ends =
            if section.reversed { [section.arc_to, section.arc_from] } else { [section.arc_from, section.arc_to] };
        let (low, high) = calibration
            .measured
            .iter()
            .fold((0.0_f32, 180.0_f32), |(low, high), point| (low.min(point[1]), high.max(point[1])));
        let weak = ui.visuals().weak_text_color();
        let shown = widgets::plot(ui, "sweep", Some("frames"), "°").show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max(
                [first, f64::from(low) - 15.0],
                [last, f64::from(high) + 35.0],
            ));
            for ([from, to], _) in &calibration.turn_backs {
                plot.span(
                    Span::new("", f64::from(*from)..=f64::from(*to))
                        .fill(palette.warning.gamma_multiply(0.25))
                        .border_width(0.0),
                );
            }
            plot.line(
                widgets::line(calibration.measured.iter().copied().map(pair).collect::<Vec<_>>())
                    .color(palette.zone)
                    .width(2.0),
            );
            plot.add(Styled(
                widgets::line(vec![[first, ends[0]], [last, ends[1]]]).color(palette.ink).width(1.0),
                LineStyle::dashed_loose(),
            ));
            plot.points(
                Points::new("", section.table.iter().map(|row| [row.frame, row.degrees]).collect::<Vec<_>>())
                    .radius(1.8)
                    .color(palette.zone),
            );
            plot.vline(VLine::new("", output.frame).color(palette.accent).width(1.0));
            plot.points(
                Points::new("", vec![pair([output.frame, output.degrees])])
                    .shape(MarkerShape::Diamond)
                    .radius(6.0)
                    .color(palette.accent),
            );
        });
        let mut key = vec![("solid: measured".to_owned(), palette.zone), ("dashed: ideal".to_owned(), weak)];
        key.extend((!calibration.turn_backs.is_empty()).then(|| ("shaded: turns back".to_owned(), palette.warning)));
        finish(ui, &shown, "Barrel angle at each frame", &key)
    }

    fn error_plot(&self, ui: &mut Ui) -> Option<f32> {
        let (palette, survey) = (Palette::of(ui), &self.surveyor.answer);
        let [standing, moving] = survey.worst();
        let reach = f64::from(standing.max(moving)).max(GOOD_DEGREES);
        let asked: Vec<f64> = survey.errors.iter().map(|error| error.0.into()).collect();
        let [still, least, most] =
            [0, 1, 2].map(|column| survey.errors.iter().map(|error| f64::from(error.1[column])).collect::<Vec<_>>());
        let curve = |errors: &[f64]| widgets::line(asked.iter().zip(errors).map(|(&x, &y)| [x, y]).collect::<Vec<_>>());
        let shown = widgets::plot(ui, "error", Some("°"), "°").show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max([0.0, -1.2 * reach], [180.0, 2.6 * reach]));
            for unreached in
                asked.first().zip(asked.last()).into_iter().flat_map(|(&from, &to)| [0.0..=from, to..=180.0])
            {
                plot.span(Span::new("", unreached).fill(palette.error.gamma_multiply(0.18)).border_width(0.0));
            }
            for limit in [-GOOD_DEGREES, GOOD_DEGREES] {
                plot.hline(
                    HLine::new("", limit)
                        .color(palette.zone.gamma_multiply(0.6))
                        .width(1.0)
                        .style(LineStyle::dashed_dense()),
                );
            }
            if !asked.is_empty() {
                plot.add(FilledArea::new("", &asked, &least, &most).fill_color(palette.slide.gamma_multiply(0.3)));
            }
            [&least, &most].into_iter().for_each(|edge| plot.line(curve(edge).color(palette.slide).width(1.0)));
            plot.line(curve(&still).color(palette.zone).width(2.0));
            plot.vline(VLine::new("", self.output().degrees).color(palette.accent).width(1.0));
        });
        let mut key = vec![
            (format!("line: standing, up to {standing:.2}°"), palette.zone),
            (format!("band: moving, up to {moving:.2}°"), palette.slide),
        ];
        let is_short = asked.first().zip(asked.last()).is_some_and(|(from, to)| to - from < 178.0);
        key.extend(is_short.then(|| ("shaded: out of reach".to_owned(), palette.error)));
        finish(ui, &shown, "Barrel error over the arc", if asked.is_empty() { &[] } else { &key })
    }

    /// The sweep's own timeline, beside the take's.
    pub(super) fn sweep_scrubber(&mut self, ui: &mut Ui, section: &Aim) {
        let output = self.output();
        let mut frame = f64::from(output.frame);
        ui.spacing_mut().slider_width = 130.0;
        let slider = egui::Slider::new(&mut frame, section.first_frame..=section.last_frame)
            .show_value(false)
            .clamping(egui::SliderClamping::Edits);
        if ui.add(slider).accessible_name("Sweep").on_hover_text("Scrub the sweep").changed() {
            self.aim_frame(frame as f32);
        }
        ui.monospace(format!("{:3.0}° frame {:3.0}", output.degrees, output.frame));
        ui.separator();
    }
}
