//! A fit as an SVG picture: the samples, the line, its zone, and the residuals below.

use super::equation::{figure, formula};
use crate::{analysis::fit::Fit, preset::Locomotion};

const LEFT: f64 = 70.0;
const RIGHT: f64 = 770.0;

/// More marks than this only make the file heavy.
const MOST_MARKS: usize = 2000;

/// Maps values to pixels.
struct Axis {
    values: [f64; 2],
    pixels: [f64; 2],
}

impl Axis {
    /// An axis that holds zero and every value, with a margin.
    fn around(values: impl Iterator<Item = f64>, pixels: [f64; 2]) -> Self {
        let (low, high) = values.fold((0.0_f64, 1e-9_f64), |(low, high), value| (low.min(value), high.max(value)));
        Self { values: [1.08 * low, 1.08 * high], pixels }
    }

    fn pixel(&self, value: f64) -> f64 {
        let share = (value - self.values[0]) / (self.values[1] - self.values[0]);
        (100.0 * (self.pixels[0] + share * (self.pixels[1] - self.pixels[0]))).round() / 100.0
    }

    /// About `count` round values.
    fn ticks(&self, count: f64) -> impl Iterator<Item = f64> {
        let step = round_step((self.values[1] - self.values[0]) / count);
        ((self.values[0] / step).ceil() as i64..=(self.values[1] / step).floor() as i64)
            .map(move |index| index as f64 * step)
    }
}

/// The least 1, 2 or 5 times a power of ten that is `rough` or more.
pub fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0)
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    let escaped: String = words.chars().filter(|c| !c.is_control()).collect();
    let escaped = escaped.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{escaped}</text>\n")
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], colour: &str, width: f64) -> String {
    format!("<line x1=\"{x1}\" y1=\"{y1}\" x2=\"{x2}\" y2=\"{y2}\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n")
}

/// `section` holds the samples that `fit` was made from.
pub fn svg(section: &Locomotion, fit: &Fit, title: &str) -> String {
    let samples = &section.authoring.samples;
    let top = 60.0 + 18.0 * fit.pieces.len() as f64;
    let x = Axis::around(samples.iter().map(|sample| sample.velocity), [LEFT, RIGHT]);
    let ends = section.segments.iter().flat_map(|segment| [segment.at(segment.from), segment.at(segment.to)]);
    let y = Axis::around(samples.iter().map(|sample| sample.anim_speed).chain(ends), [top + 320.0, top]);
    let misses =
        Axis::around(fit.residuals.iter().flatten().flat_map(|&miss| [miss, -miss]), [top + 440.0, top + 360.0]);
    let height = top + 495.0;

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"800\" height=\"{height}\" viewBox=\"0 0 800 {height}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
    );
    svg += &text(
        LEFT,
        24.0,
        "start",
        &format!("{title}: {} fit of {} samples, R² = {:.6}", fit.model, fit.samples, fit.r_squared),
    );
    for (axis, count) in [(&y, 7.0), (&misses, 3.0)] {
        for tick in axis.ticks(count) {
            svg += &line(
                [LEFT, axis.pixel(tick)],
                [RIGHT, axis.pixel(tick)],
                if tick == 0.0 { "#777" } else { "#e2e2e2" },
                1.0,
            );
            svg += &text(LEFT - 8.0, axis.pixel(tick) + 4.0, "end", &figure(tick, 6));
        }
    }
    for tick in x.ticks(9.0) {
        svg += &line([x.pixel(tick), y.pixels[0]], [x.pixel(tick), top], "#e2e2e2", 1.0);
        svg += &text(x.pixel(tick), top + 462.0, "middle", &figure(tick, 6));
    }
    svg += &text(LEFT.midpoint(RIGHT), top + 484.0, "middle", &format!("velocity ({})", section.speed_unit));
    svg += &text(
        LEFT + 8.0,
        top + 16.0,
        "start",
        &format!("animation speed ({}); above the line is on ice", section.rate_unit),
    );
    svg += &text(RIGHT - 8.0, top + 310.0, "end", "below the line is sliding");
    svg += &text(LEFT + 8.0, top + 352.0, "start", "residuals");

    let zone = section.authoring.zone_percent / 100.0;
    for (index, segment) in section.segments.iter().enumerate() {
        let at = |velocity: f64, share: f64| [x.pixel(velocity), y.pixel(segment.at(velocity) * (1.0 + share))];
        let corners = [at(segment.from, zone), at(segment.to, zone), at(segment.to, -zone), at(segment.from, -zone)];
        svg +=
            &format!("<polygon points=\"{}\" fill=\"#c9ecd2\"/>\n", corners.map(|[x, y]| format!("{x},{y}")).join(" "));
        svg += &line(at(segment.from, 0.0), at(segment.to, 0.0), "#1a8a43", 2.0);
        let words = format!(
            "{} to {}:  {}  {}",
            figure(segment.from, 4),
            figure(segment.to, 4),
            formula(segment, 6),
            segment.clip
        );
        svg += &text(LEFT, 46.0 + 18.0 * index as f64, "start", words.trim_end());
    }
    let shown = (0..samples.len()).step_by(samples.len().div_ceil(MOST_MARKS).max(1)).map(|index| (index, false));
    for (index, is_outlier) in shown.chain(fit.outliers.iter().take(MOST_MARKS).map(|outlier| (outlier.index, true))) {
        let (across, up) = (x.pixel(samples[index].velocity), y.pixel(samples[index].anim_speed));
        let look = if is_outlier { "r=\"8\" fill=\"none\" stroke=\"#c22\" stroke-width=\"2\"" } else { "r=\"3.5\"" };
        svg += &format!("<circle cx=\"{across}\" cy=\"{up}\" {look}/>\n");
        if let Some(miss) = fit.residuals[index] {
            svg += &line([across, misses.pixel(0.0)], [across, misses.pixel(miss)], "#222", 2.0);
        }
    }
    svg + "</svg>\n"
}
