//! A preset's curves as the runtime plays them, and the few points that follow them closely.

use crate::{
    preset::{Aim, Easing, Locomotion, Outside, Preset, PresetError, SweepKind},
    runtime::{
        AimController, Controller, Ease, LocomotionController,
        locomotion::{Mode, table},
    },
};
use std::rc::Rc;

/// Points are within this of a curve whose values stay under 10, and in proportion for a larger one.
const TOLERANCE: f64 = 5e-4;

/// No two points are nearer than this share of the range, so that a jump's two sides differ as `f32`.
const LEAST_GAP: f64 = 2e-5;

/// A line that goes on past its last segment is written to this many times that speed.
const EXTENDED: f64 = 1.5;

pub(super) struct Graph {
    pub name: String,
    pub at: Box<dyn Fn(f64) -> f64>,
}

/// Graphs over one range, which starts at 0.
pub(super) struct Table {
    pub name: &'static str,
    pub end: f64,
    /// Where a graph may bend or jump.
    corners: Vec<f64>,
    /// From its x to the engine's.
    pub x_scale: f64,
    pub graphs: Vec<Graph>,
}

fn graph(name: impl Into<String>, at: impl Fn(f64) -> f64 + 'static) -> Graph {
    Graph { name: name.into(), at: Box::new(at) }
}

/// `per_metre` is the number of the engine's units in a metre.
pub(super) fn tables(preset: &Preset, per_metre: f64) -> Result<Vec<Table>, PresetError> {
    let locomotion = preset.locomotion.iter().map(|section| locomotion(section, per_metre));
    locomotion.chain(preset.aim.iter().map(aim)).chain(preset.easing.iter().map(easing)).collect()
}

/// Against the speed: the playback rate as a multiplier, and a gait set's weights and lift.
fn locomotion(section: &Locomotion, per_metre: f64) -> Result<Table, PresetError> {
    let (controller, settings) = (LocomotionController::new(section)?, Rc::new(section.without_authoring()));
    let (mut corners, mut graphs) = (vec![section.stop_speed], Vec::new());
    let mut end = section.stop_speed;
    match &controller.mode {
        Mode::Gaits(_) => {
            corners.extend(section.table.iter().map(|row| row.speed));
            end = corners.iter().copied().fold(end, f64::max);
            let own = settings.clone();
            graphs.push(graph("playback_rate", move |speed| table::playback_rate(&own, speed)));
            for (clip, name) in controller.clips().iter().enumerate() {
                let own = settings.clone();
                graphs.push(graph(format!("weight.{name}"), move |speed| {
                    table::Between::at(&own.table, speed).value(|row| row.weights[clip])
                }));
            }
            graphs.push(graph("lift", move |speed| {
                per_metre * table::Between::at(&settings.table, speed).value(|row| row.lift)
            }));
        }
        Mode::Line(line) => {
            corners.extend(
                section
                    .segments
                    .iter()
                    .flat_map(|segment| [segment.from, segment.to])
                    .chain(line.borders.iter().map(|border| border.speed)),
            );
            end = corners.iter().copied().fold(end, f64::max)
                * if section.outside == Outside::Extend { EXTENDED } else { 1.0 };
            let normal = section.normal_rate();
            graphs.push(graph("playback_rate", move |speed| f64::from(controller.rate_at(speed as f32)) / normal));
        }
    }
    let end = if end > 1e-9 { end } else { 1.0 };
    Ok(Table { name: "locomotion", end, corners, x_scale: section.metres_per_second() * per_metre, graphs })
}

/// Against the angle from straight up: the sweep's frame, and its time.
fn aim(section: &Aim) -> Result<Table, PresetError> {
    let controller = AimController::new(section)?;
    let in_units = |name: &str, per_frame: f64| {
        let controller = controller.clone();
        graph(name, move |degrees| per_frame * f64::from(controller.frame_at(degrees as f32)))
    };
    let seconds = (section.kind == SweepKind::Clip).then(|| in_units("seconds", section.clip_fps.recip()));
    let corners = section.table.iter().map(|row| row.degrees).chain([section.arc_from, section.arc_to]).collect();
    let graphs = std::iter::once(in_units("frame", 1.0)).chain(seconds).collect();
    Ok(Table { name: "aim", end: 180.0, corners, x_scale: 1.0, graphs })
}

/// Against the share of the time: each of the board's curves, and each channel's.
fn easing(section: &Easing) -> Result<Table, PresetError> {
    let channels = section.motions.iter().flat_map(|motion| {
        motion.channels.iter().map(|channel| (format!("{}.{}", motion.name, channel.kind), &channel.curve))
    });
    let of_board = section.board_curves().into_iter().filter(|_| !section.authoring.hides_board);
    let curves = of_board.map(|(path, curve)| (path.to_owned(), curve)).chain(channels);
    let (mut corners, mut graphs) = (Vec::new(), Vec::new());
    for (name, curve) in curves {
        let ease = Ease::new(curve)?;
        corners.extend(curve.keys.iter().filter(|_| curve.kind == crate::preset::CurveKind::Keys).map(|key| key.t));
        graphs.push(graph(name, move |t| ease.at(t)));
    }
    Ok(Table { name: "easing", end: 1.0, corners, x_scale: 1.0, graphs })
}

/// How an engine gets from one point to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Joining {
    Straight,
    /// On a cubic with the slopes of [`Table::slopes`].
    Cubic,
}

impl Table {
    fn tolerance(&self, graph: &Graph) -> f64 {
        let size = (0..=64).map(|step| (graph.at)(self.end * f64::from(step) / 64.0).abs()).fold(10.0, f64::max);
        TOLERANCE * size / 10.0
    }

    /// Whether a cubic with these slopes keeps within `tolerance` of a graph. The uneven probes catch a fast swing too.
    fn follows(graph: &Graph, [from, to]: [f64; 2], [leaving, arriving]: [f64; 2], tolerance: f64) -> bool {
        let (start, span) = ((graph.at)(from), to - from);
        let rise = (graph.at)(to) - start;
        (1..32).map(|probe| (f64::from(probe) * 0.618_033_988_75).fract()).all(|u| {
            let bend = (1.0 - u) * (leaving * span - rise) - u * (arriving * span - rise);
            (start + u * (rise + (1.0 - u) * bend) - (graph.at)(from + u * span)).abs() <= 0.8 * tolerance
        })
    }

    fn chord(graph: &Graph, [from, to]: [f64; 2]) -> [f64; 2] {
        [((graph.at)(to) - (graph.at)(from)) / (to - from); 2]
    }

    /// A span's slopes at its start and its end: the chord's where that is near enough, and otherwise the graph's own.
    pub fn slopes(&self, graph: &Graph, span @ [from, to]: [f64; 2]) -> [f64; 2] {
        let (chord, nudge) = (Self::chord(graph, span), 1e-4 * (to - from));
        if to - from < 2.0 * LEAST_GAP * self.end || Self::follows(graph, span, chord, 0.1 * self.tolerance(graph)) {
            return chord;
        }
        [[from, from + nudge], [to - nudge, to]].map(|end| Self::chord(graph, end)[0])
    }

    /// The values of x, in rising order, at which points follow all of `graphs`.
    pub fn knots(&self, graphs: &[Graph], joining: Joining) -> Vec<f64> {
        let (least, tolerances) =
            (LEAST_GAP * self.end, graphs.iter().map(|graph| self.tolerance(graph)).collect::<Vec<_>>());
        let fits = |span: [f64; 2]| {
            graphs.iter().zip(&tolerances).all(|(graph, &tolerance)| {
                let slopes =
                    if joining == Joining::Cubic { self.slopes(graph, span) } else { Self::chord(graph, span) };
                Self::follows(graph, span, slopes, tolerance)
            })
        };
        let jumps = |corner: f64| {
            let change = |graph: &Graph, x: f64| (graph.at)(x) - (graph.at)(x - least);
            let is_sudden =
                |(graph, &tolerance)| (change(graph, corner) - change(graph, corner - least)).abs() > tolerance;
            graphs.iter().zip(&tolerances).any(is_sudden)
        };
        let sides =
            self.corners.iter().flat_map(|&corner| jumps(corner).then_some(corner - least).into_iter().chain([corner]));
        let mut ahead: Vec<f64> =
            sides.filter(|&x| x > 0.5 * least && x < self.end - 0.5 * least).chain([self.end]).collect();
        ahead.sort_by(|a, b| b.total_cmp(a));
        ahead.dedup_by(|next, kept| *kept - *next < 0.5 * least);
        let (mut knots, mut from) = (vec![0.0], 0.0);
        while let Some(&to) = ahead.last() {
            if to - from < 2.0 * least || fits([from, to]) {
                knots.extend(ahead.pop());
                from = to;
            } else {
                ahead.push(from.midpoint(to));
            }
        }
        knots
    }
}
