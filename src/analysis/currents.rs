//! Trying a current before the game does: its tight bends, what is in its way, and a drop test.

use super::level::Level;
use crate::{
    preset::{Air, CurrentShape, Problem, air::Node},
    runtime::{AirController, AirInput, Controller},
};
use glam::{Quat, Vec3};

const RIDERS: u16 = 300;
const STEP_SECONDS: f32 = 1.0 / 60.0;

/// No rider is followed for longer, nor is its path kept in more points.
const LONGEST_SECONDS: f32 = 600.0;
const PATH_POINTS: usize = 60;

/// Each current's tightest bend, if that is tighter than its radius, and where it first goes through the level.
pub fn problems(section: &Air, level: Option<&Level>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, current) in section.currents.iter().enumerate() {
        let mut path = current.path(section.tolerance);
        let at = |node: &Node| format!("air.currents[{index}].points[{}]", node.point);
        // A current may start or end on a surface, as a lift does.
        let blocked = |pair: &[Node]| {
            Some((pair[0], level?.crossing(pair[0].position.move_towards(pair[1].position, 1e-3), pair[1].position)?))
        };
        let is_inner = |place: &Vec3| {
            current.closed || [path[0], path[path.len() - 1]].iter().all(|end| end.position.distance(*place) > 0.02)
        };
        if let Some((node, place)) = path.windows(2).filter_map(blocked).find(|(_, place)| is_inner(place)) {
            problems.push(Problem::warning(
                at(&node),
                format!("after this point the current goes through the level, at {place:.1}; move it clear"),
            ));
        }
        path.extend(path.get(1).copied().filter(|_| current.closed));
        // The radius of the largest arc that rounds a corner off.
        let bend = |corner: &[Node]| {
            let (into, out) = (corner[1].position - corner[0].position, corner[2].position - corner[1].position);
            let room = if current.shape == CurrentShape::Smooth {
                into.length().midpoint(out.length())
            } else {
                into.length().min(out.length())
            };
            (room / 2.0 / (into.angle_between(out) / 2.0).tan().abs(), corner[1])
        };
        if let Some((radius, node)) =
            path.windows(3).map(bend).filter(|(radius, node)| *radius < node.radius).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            let message = format!(
                "the bend here has a radius of {radius:.2} m, tighter than the current's {:.2} m; widen it, or thin the current",
                node.radius
            );
            problems.push(Problem::warning(at(&node), message));
        }
    }
    problems
}

/// The parts of a path that are inside the level, each from where it goes in to where it comes out.
#[cfg(feature = "studio")]
pub(crate) fn buried_spans(path: &[Node], level: &Level) -> Vec<Vec<Vec3>> {
    /// In metres, and in all.
    const STEP: f32 = 0.1;
    const MOST_STEPS: f32 = 2000.0;
    let length: f32 = path.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum();
    let mut places: Vec<Vec3> = path.first().map(|start| start.position).into_iter().collect();
    for pair in path.windows(2) {
        let steps = (pair[0].position.distance(pair[1].position) / STEP.max(length / MOST_STEPS)).ceil() as u32;
        places.extend((1..=steps).map(|step| pair[0].position.lerp(pair[1].position, step as f32 / steps as f32)));
    }
    // From inside, the surface overhead is one that faces up.
    let is_inside = |place: Vec3| {
        let overhead = level.cast(place, Vec3::Y, f32::MAX).map(|hit| hit.triangle);
        overhead.is_some_and(|[a, b, c]| (b - a).cross(c - a).y > 0.0)
    };
    let mut is_buried = vec![false; places.len()];
    for step in 1..places.len() {
        // A current may start or end on a surface, as a lift does.
        let is_inner =
            |place: &Vec3| [places[0], places[places.len() - 1]].iter().all(|end| end.distance(*place) > 0.02);
        if level.crossing(places[step - 1], places[step]).filter(is_inner).is_some() {
            let first = (0..step).rev().find(|&index| !is_inside(places[index])).unwrap_or(0);
            let last = (step..places.len()).find(|&index| !is_inside(places[index])).unwrap_or(places.len() - 1);
            is_buried[first..=last].fill(true);
        }
    }
    let marked: Vec<(Vec3, bool)> = places.into_iter().zip(is_buried).collect();
    let spans = marked.split(|(_, is_buried)| !is_buried).filter(|span| !span.is_empty());
    spans.map(|span| span.iter().map(|(place, _)| *place).collect()).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// To the spout, or once round a loop.
    Carried,
    /// It was let go, or taken by another current.
    FellOut,
    /// It ran into the level, or never arrived.
    Stuck,
}

#[derive(Clone, Debug)]
pub struct Ride {
    pub fate: Fate,
    /// It ends where its fate met it.
    pub path: Vec<Vec3>,
    seconds: f32,
    exit_velocity: Vec3,
}

#[derive(Clone, Debug, Default)]
pub struct DropTest {
    pub rides: Vec<Ride>,
    /// From the start, if that rider was carried; and the same length on foot.
    pub ride_seconds: Option<f32>,
    pub walk_seconds: f32,
    /// Of the riders that were carried to a spout: the furthest from its centre line in metres, among those from the
    /// current's first half, which have had time to settle; and the furthest of all from its direction, in degrees.
    pub exit_spread: Option<[f32; 2]>,
}

impl DropTest {
    /// Releases riders at rest, evenly along one current and all over the disc within which it catches them. The first
    /// is at the very start. There is no test of a current without a segment.
    pub fn run(section: &Air, current: usize, level: Option<&Level>) -> Option<Self> {
        let (controller, drawn) = (AirController::new(section).ok()?, section.currents.get(current)?);
        let path = drawn.path(section.tolerance);
        let length_of = |pair: &[Node]| pair[0].position.distance(pair[1].position);
        let (length, last) = (path.windows(2).map(length_of).sum::<f32>(), path.windows(2).next_back()?);
        let lap = path
            .windows(2)
            .map(|pair| length_of(pair) / pair[0].speed.min(pair[1].speed))
            .sum::<f32>()
            .min(LONGEST_SECONDS);
        let ride = |rider: u16| {
            let mut left = length * f32::from(rider) / f32::from(RIDERS);
            let mut pairs = path.windows(2).peekable();
            while let Some(passed) = pairs.next_if(|pair| left > length_of(pair)) {
                left -= length_of(passed);
            }
            let pair = pairs.next().unwrap_or(last);
            let (along, share) = ((pair[1].position - pair[0].position).normalize(), left / length_of(pair));
            // Two irrational steps fill a disc evenly with no random numbers.
            let reach = 0.95
                * (pair[0].radius.min(pair[1].radius) + section.rider_radius as f32)
                * (0.754_877_7 * f32::from(rider)).fract().sqrt();
            let across =
                Quat::from_axis_angle(along, 2.399_963 * f32::from(rider)) * along.any_orthonormal_vector() * reach;
            follow(
                controller.clone(),
                pair[0].position.lerp(pair[1].position, share) + across,
                current,
                (lap, drawn.closed),
                level,
            )
        };
        let rides: Vec<Ride> = (0..RIDERS).map(ride).collect();
        let direction = (last[1].position - last[0].position).normalize();
        let spread = |(rider, ride): (u16, &Ride)| {
            let off_centre =
                (ride.path[ride.path.len() - 1] - last[1].position).reject_from_normalized(direction).length();
            [
                if rider < RIDERS / 2 { off_centre } else { 0.0 },
                ride.exit_velocity.cross(direction).length().atan2(ride.exit_velocity.dot(direction)).to_degrees(),
            ]
        };
        let spreads = (0..).zip(&rides).filter(|(_, ride)| ride.fate == Fate::Carried && !drawn.closed).map(spread);
        Some(Self {
            exit_spread: spreads.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]),
            ride_seconds: (rides[0].fate == Fate::Carried).then_some(rides[0].seconds),
            walk_seconds: length / section.walk_speed as f32,
            rides,
        })
    }

    pub fn count(&self, fate: Fate) -> usize {
        self.rides.iter().filter(|ride| ride.fate == fate).count()
    }
}

/// `lap` is the longest that the whole current can take.
fn follow(
    mut controller: AirController,
    start: Vec3,
    current: usize,
    (lap, is_loop): (f32, bool),
    level: Option<&Level>,
) -> Ride {
    let mut input = AirInput { place: Some(start), ..AirInput::default() };
    controller.step(&input, 0.0);
    input.place = None;
    let (mut path, mut seconds) = (vec![start], 0.0);
    let fate = loop {
        let (output, from) = (controller.step(&input, STEP_SECONDS), path[path.len() - 1]);
        // The first centimetres are free, so that a current may start on the floor.
        let blocked = level
            .and_then(|level| level.crossing(from, output.position))
            .filter(|place| place.distance(start) > 0.02 && output.spouts == 0);
        path.push(blocked.unwrap_or(output.position));
        seconds += STEP_SECONDS;
        match () {
            () if blocked.is_some() || seconds > 2.0 * lap + 1.0 => break Fate::Stuck,
            () if output.spouts > 0 || (is_loop && seconds >= lap) => break Fate::Carried,
            () if output.current != Some(current) => break Fate::FellOut,
            () => {}
        }
    };
    let (end, stride) = (path[path.len() - 1], path.len().div_ceil(PATH_POINTS));
    Ride {
        fate,
        path: path.into_iter().step_by(stride).chain([end]).collect(),
        seconds,
        exit_velocity: controller.output().velocity,
    }
}
