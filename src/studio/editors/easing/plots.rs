//! The easing editor's plots: value and velocity against t, with the playhead.

use super::{
    EasingEditor,
    item::{Graph, Item},
};
use crate::{
    preset::{CursorMotion, CurveKind, Easing},
    runtime::{Controller, Ease, easing::board::Cursor},
    sections::easing::{
        inspect,
        preview::{BoardGame, RIVAL_RATES},
    },
    studio::{dashes::Styled, theme::Palette, widgets},
};
use eframe::egui::{Color32, Ui};
use egui_plot::{LineStyle, PlotBounds, PlotResponse, Points, VLine};
use glam::Vec2;

const SAMPLES: u16 = 240;

/// A line of both plots.
struct Trace {
    values: Vec<[f64; 2]>,
    /// The seconds in one unit of x.
    seconds: f64,
    colour: Color32,
    is_dashed: bool,
    /// What the plot's key calls it.
    name: String,
}

impl Trace {
    fn of_curve(section: &Easing, item: Item, colour: Color32) -> Option<Self> {
        let (ease, graph) = (Ease::new(item.curve(section)?).ok()?, item.graph(section)?);
        let values = (0..=SAMPLES)
            .map(|step| f64::from(step) / f64::from(SAMPLES))
            .map(|t| [t, graph.value(&ease, t)])
            .collect();
        Some(Self { values, seconds: graph.seconds, colour, is_dashed: false, name: String::new() })
    }

    /// The cursor's way to the next tile, frame by frame.
    fn of_cursor(settings: &CursorMotion, rate: f64, seconds: f64) -> Vec<[f64; 2]> {
        let mut cursor = Cursor::default();
        let frame = |frame: u32| {
            cursor.step(settings, Vec2::X, false, if frame == 0 { 0.0 } else { rate.recip() as f32 });
            [f64::from(frame) / rate, 100.0 * f64::from(cursor.position.x)]
        };
        (0..=(seconds * rate).ceil() as u32).map(frame).collect()
    }

    fn velocities(&self) -> Vec<[f64; 2]> {
        let between = |pair: &[[f64; 2]]| {
            [pair[0][0].midpoint(pair[1][0]), (pair[1][1] - pair[0][1]) / (pair[1][0] - pair[0][0]) / self.seconds]
        };
        self.values.windows(2).filter(|_| self.seconds > 0.0).map(between).collect()
    }
}

/// The least and the greatest of some values, with room around. The outermost `spikes` are left out.
fn range_of(values: impl Iterator<Item = f64>, spikes: usize) -> [f64; 2] {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    let inner = values.get(spikes..values.len().saturating_sub(spikes)).unwrap_or_default();
    let [low, high] = [inner.first().map_or(0.0, |low| low.min(0.0)), inner.last().map_or(1.0, |high| high.max(0.0))];
    let room = if high > low { high - low } else { 1.0 };
    [low - 0.14 * room, high + 0.24 * room]
}

struct Chart<'a> {
    title: &'a str,
    units: [&'a str; 2],
    bounds: PlotBounds,
    playhead: Option<f64>,
}

impl Chart<'_> {
    fn show(
        &self,
        ui: &mut Ui,
        traces: &[Trace],
        points: impl Fn(&Trace) -> Vec<[f64; 2]>,
        has_key: bool,
    ) -> PlotResponse<()> {
        let ink = Palette::of(ui).ink;
        let shown = widgets::plot(ui, self.title, Some(self.units[0]), self.units[1]).show(ui, |plot| {
            plot.set_plot_bounds(self.bounds);
            for trace in traces {
                let style = if trace.is_dashed { LineStyle::dashed_dense() } else { LineStyle::Solid };
                plot.add(Styled(widgets::line(points(trace)).color(trace.colour).width(2.0), style));
            }
            if let Some(x) = self.playhead {
                plot.vline(VLine::new("", x).color(ink.gamma_multiply(0.6)));
                let nearest = traces.last().and_then(|trace| {
                    points(trace).into_iter().min_by(|a, b| (a[0] - x).abs().total_cmp(&(b[0] - x).abs()))
                });
                plot.points(Points::new("", Vec::from_iter(nearest)).radius(3.5).color(ink));
            }
        });
        let named = traces.iter().filter(|trace| has_key && !trace.name.is_empty());
        widgets::caption(
            ui,
            &shown,
            self.title,
            &named.map(|trace| (trace.name.clone(), trace.colour)).collect::<Vec<_>>(),
        );
        shown
    }
}

impl EasingEditor {
    fn playhead(&self, section: &Easing, table: &BoardGame) -> Option<f64> {
        let output = table.controller().output();
        let progress = match self.item {
            Item::Cursor => return Some(table.seconds_on_tile),
            Item::Motion(_) => return None,
            Item::Channel(_, channel) => return inspect::channel_progress(self.tween(section)?, channel),
            Item::Pop | Item::Shrink => {
                let own = table.highlights.iter().filter(|highlight| highlight.is_shown() == (self.item == Item::Pop));
                own.map(|highlight| highlight.state().progress).fold(1.0, f32::min)
            }
            Item::Swing => output.camera.progress,
            _ => output.hop.progress,
        };
        (progress < 1.0).then_some(progress.into())
    }

    fn cursor_traces(&self, section: &Easing, palette: &Palette, seconds: f64) -> Vec<Trace> {
        let pinned = self
            .deck
            .iter()
            .filter_map(|deck| deck.pinned())
            .map(|(setup, _)| (&setup.0.cursor, "pinned", palette.ghost));
        let traces = |(settings, name, colour): (&CursorMotion, &str, Color32)| {
            RIVAL_RATES.map(|rate| {
                let is_dashed = rate == RIVAL_RATES[0];
                let name = if is_dashed { "" } else { name }.to_owned();
                Trace { values: Trace::of_cursor(settings, rate, seconds), seconds: 1.0, colour, is_dashed, name }
            })
        };
        pinned.chain([(&section.cursor, "", palette.accent)]).flat_map(traces).collect()
    }

    pub(super) fn show_plots(&mut self, ui: &mut Ui, section: &mut Easing) {
        let (palette, item, graph) = (Palette::of(ui), self.item, self.item.graph(section));
        let (traces, end) = match item {
            Item::Motion(_) => {
                return widgets::note(ui, None, "Pick one of the motion's channels, or add one, to see its curve.");
            }
            Item::Cursor => {
                let seconds = (4.5 / section.cursor.follow_speed).clamp(0.1, 10.0);
                (self.cursor_traces(section, &palette, seconds), seconds)
            }
            _ => {
                let pinned =
                    self.deck.iter().filter_map(|deck| Trace::of_curve(&deck.pinned()?.0.0, item, palette.ghost));
                let pinned = pinned.map(|trace| Trace { is_dashed: true, name: "pinned (dashed)".to_owned(), ..trace });
                (pinned.chain(Trace::of_curve(section, item, palette.accent)).collect(), 1.0)
            }
        };
        let bezier = item.curve(section).filter(|curve| curve.kind == CurveKind::CubicBezier).zip(graph);
        let handles = bezier
            .into_iter()
            .flat_map(|(curve, graph)| [curve.bezier.y1, curve.bezier.y2].map(|y| graph.placed([0.0, y])[1]));
        let values = traces.iter().flat_map(|trace| &trace.values).map(|point| point[1]).chain(handles);
        let held = self.curve_plot.range.filter(|_| {
            ui.input(|input| {
                input.pointer.any_down() && input.pointer.press_origin().is_some_and(|at| ui.max_rect().contains(at))
            })
        });
        let range = *self.curve_plot.range.insert(held.unwrap_or_else(|| range_of(values, 0)));
        let bounds = |[low, high]: [f64; 2]| PlotBounds::from_min_max([-0.04 * end, low], [1.04 * end, high]);
        let (x_unit, unit) = graph.map_or(("s", "%"), |Graph { unit, .. }| ("", unit));
        let against = if graph.is_some() { "against t" } else { "at 30 fps (dashed) and 144" };
        let value = Chart {
            title: &format!("Value {against}"),
            units: [x_unit, unit],
            bounds: bounds(range),
            playhead: self.table().and_then(|table| self.playhead(section, table)),
        };
        // A jump has no velocity that would fit.
        let spikes = if graph.is_some() { 3 } else { 0 };
        let velocity = Chart {
            title: &format!("Velocity {against}"),
            units: [x_unit, &format!("{unit}/s")],
            bounds: bounds(range_of(traces.iter().flat_map(Trace::velocities).map(|point| point[1]), spikes)),
            ..value
        };
        ui.columns_const(|[left, right]: &mut [Ui; 2]| {
            let shown = value.show(left, &traces, |trace| trace.values.clone(), false);
            if let Some((curve, graph)) = item.curve_mut(section).zip(graph) {
                self.curve_plot.edit(left, &shown, graph, curve);
            }
            velocity.show(right, &traces, Trace::velocities, true);
        });
    }
}
