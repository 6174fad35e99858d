//! The `air` section: currents that carry a character along a path.

use super::{
    Problem, Shared, Take, UpAxis, Vector, Workshop, limits,
    record::{HUGE, choice, is_default, record},
};
use crate::math::spline::{DEEPEST, Span};
use glam::Vec3;

/// In metres: points nearer than this are one, and no point is further than that from the origin, where an `f32` still
/// has centimetres.
const SAME_POINT: f32 = 1e-3;
const FURTHEST: f64 = 1e5;

choice! {
    /// How a current gets from one point to the next.
    pub enum CurrentShape {
        /// In straight segments.
        Straight = "straight",
        /// On a smooth spline through the points.
        Smooth = "smooth",
    }
}

record! {
    /// A drawn point of a current. The radius and the speed change evenly from one point to the next.
    pub struct CurrentPoint {
        /// Its place in the level, in metres.
        position: Vector = Vector::default(),
        /// How far from its centre line the current reaches here.
        #[serde(default = "usual_radius")]
        radius: f64 = USUAL_RADIUS => RADIUS("Radius", Metres, 0.0, 1000.0),
        /// How fast the current carries a rider here.
        #[serde(default = "usual_speed")]
        speed: f64 = USUAL_SPEED => SPEED("Speed", MetresPerSecond, 0.1, 1000.0),
    }
}

const USUAL_RADIUS: f64 = 0.8;
const USUAL_SPEED: f64 = 8.0;

fn usual_radius() -> f64 {
    USUAL_RADIUS
}

fn usual_speed() -> f64 {
    USUAL_SPEED
}

record! {
    /// A path of moving air.
    #[serde(default)]
    pub struct Current {
        /// A name for people.
        name: String = String::new(),
        /// How it gets from one point to the next.
        shape: CurrentShape = CurrentShape::Straight,
        /// Whether its last point leads back to its first, so that it has no spout.
        closed: bool = false,
        /// From its start to its spout.
        points: Shared<Vec<CurrentPoint>> = Shared::default(),
    }
}

record! {
    /// Rings that go from one drawn point to the next, for a particle system. Exports have these.
    #[serde(default)]
    pub struct Emitter {
        /// The current's name.
        current: String = String::new(),
        /// Where a ring starts.
        position: Vector = Vector::default(),
        /// A ring's velocity, which it also faces along.
        velocity: Vector = Vector::default(),
        /// How long a ring takes to reach the next point.
        lifetime: f64 = 0.0 => LIFETIME("Lifetime", Seconds, 0.0, HUGE),
        /// A ring's radius as it starts.
        start_radius: f64 = 0.0 => START_RADIUS("Start radius", Metres, 0.0, 1000.0),
        /// A ring's radius as it ends.
        end_radius: f64 = 0.0 => END_RADIUS("End radius", Metres, 0.0, 1000.0),
    }
}

record! {
    /// What only the air editor needs.
    #[serde(default)]
    pub struct AirAuthoring {
        /// The level: a path relative to the preset. It keeps its own coordinates.
        model: String = String::new(),
        /// The length of one of the level's units, as its file is read.
        #[serde(skip_serializing_if = "is_one")]
        level_unit: f64 = 1.0 => LEVEL_UNIT("Unit", Metres, 1e-5, 1e5),
        /// Files whose clips are attached to the model.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        clip_files: Vec<String> = Vec::new(),
        /// The axis that points up in those of these files that are BVH.
        #[serde(skip_serializing_if = "is_default")]
        up_axis: UpAxis = UpAxis::Auto,
        /// How the attached clips are fitted to the model, and the clips that are made from others.
        #[serde(skip_serializing_if = "is_default")]
        workshop: Workshop = Workshop::default(),
        /// Recorded input.
        take: Shared<Take> = Shared::default(),
    }
}

record! {
    /// Currents of air, and how a character rides them.
    #[serde(default)]
    pub struct Air {
        /// The currents.
        currents: Vec<Current> = Vec::new(),
        /// How far a smooth current's segments may stray from its spline.
        tolerance: f64 = 0.01 => TOLERANCE("Tolerance", Metres, 0.001, 1.0),
        /// A rider is caught within this plus the current's radius.
        rider_radius: f64 = 0.35 => RIDER_RADIUS("Rider radius", Metres, 0.0, 100.0),
        /// A rider's distance from the centre line halves in this time.
        settle_half_life: f64 = 0.25 => SETTLE_HALF_LIFE("Settle half-life", Seconds, 0.01, 100.0),
        /// Within this of the end there is no pull to the centre, so that the current spouts.
        spout_length: f64 = 1.5 => SPOUT_LENGTH("Spout length", Metres, 0.0, 1000.0),
        /// A stick that is pushed further than this lets go.
        stick_threshold: f64 = 0.5 => STICK_THRESHOLD("Stick threshold", Plain, 0.0, 2.0),
        /// For this long after entering, the stick does not let go, so that one can steer into a current.
        grace_seconds: f64 = 0.4 => GRACE_SECONDS("Grace time", Seconds, 0.0, 60.0),
        /// An outside force above this lets go, and the rider is not caught until it has decayed below it.
        force_threshold: f64 = 2.0 => FORCE_THRESHOLD("Force threshold", MetresPerSecond, 0.01, 1000.0),
        /// An outside force halves in this time.
        force_half_life: f64 = 0.2 => FORCE_HALF_LIFE("Force half-life", Seconds, 0.01, 60.0),
        /// The time between one ring and the next.
        ring_interval: f64 = 0.2 => RING_INTERVAL("Ring interval", Seconds, 0.02, 10.0),
        /// Where the built-in character's centre starts.
        start: Vector = Vec3::Y.into(),
        /// How fast the built-in character falls faster.
        gravity: f64 = 9.81 => GRAVITY("Gravity", MetresPerSecondSquared, 0.0, 1000.0),
        /// How fast the built-in character walks.
        walk_speed: f64 = 4.0 => WALK_SPEED("Walk speed", MetresPerSecond, 0.01, 1000.0),
        /// How fast the built-in character leaves the ground.
        jump_speed: f64 = 5.5 => JUMP_SPEED("Jump speed", MetresPerSecond, 0.0, 1000.0),
        /// How fast the stick changes the built-in character's velocity in the air.
        air_control: f64 = 10.0 => AIR_CONTROL("Air control", MetresPerSecondSquared, 0.0, 1000.0),
        /// The rings' emitters. An export makes them from the currents, and they are not read.
        emitters: Vec<Emitter> = Vec::new(),
        /// What only the editor needs. Exports leave it out.
        #[serde(skip_serializing_if = "is_default")]
        authoring: AirAuthoring = AirAuthoring::default(),
    }
}

fn is_one(value: &f64) -> bool {
    *value == 1.0
}

/// A corner of a current's path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub position: Vec3,
    pub radius: f32,
    pub speed: f32,
    /// The drawn point that it is, or that it comes after.
    pub point: usize,
}

impl Current {
    /// The drawn points without repeats. A loop ends with its first again.
    fn drawn(&self) -> Vec<Node> {
        let node = |(point, own): (usize, &CurrentPoint)| Node {
            position: own.position.to_vec3(),
            radius: own.radius as f32,
            speed: own.speed as f32,
            point,
        };
        let mut nodes: Vec<Node> = self.points.iter().enumerate().map(node).collect();
        nodes.extend(nodes.first().copied().filter(|_| self.closed));
        nodes.dedup_by(|next, kept| next.position.distance(kept.position) < SAME_POINT);
        nodes
    }

    /// The spline from each drawn point to the next. A straight current has none.
    fn spans(&self, drawn: &[Node]) -> Vec<Span> {
        if self.shape == CurrentShape::Straight || drawn.len() < 3 {
            return Vec::new();
        }
        let (last, at) = (drawn.len() - 1, |index: usize| drawn[index].position);
        let [before, after] =
            if self.closed { [at(last - 1), at(1)] } else { [2.0 * at(0) - at(1), 2.0 * at(last) - at(last - 1)] };
        let places: Vec<Vec3> = [before].into_iter().chain((0..=last).map(at)).chain([after]).collect();
        places.array_windows().copied().map(Span::new).collect()
    }

    /// Each drawn point, with the Hermite tangents by which the path arrives and leaves. A straight current's are zero.
    #[cfg(feature = "tools")]
    pub(crate) fn knots(&self) -> Vec<(Node, [Vec3; 2])> {
        let drawn = self.drawn();
        let spans = self.spans(&drawn);
        let tangent = |span: usize, end: usize| spans.get(span).map_or(Vec3::ZERO, |span| span.tangents[end]);
        let knot = |(index, node): (usize, Node)| (node, [tangent(index.wrapping_sub(1), 1), tangent(index, 0)]);
        drawn.into_iter().enumerate().map(knot).collect()
    }

    /// The corners of the straight segments that a rider follows. Neighbours always differ.
    pub(crate) fn path(&self, tolerance: f64) -> Vec<Node> {
        let drawn = self.drawn();
        let spans = self.spans(&drawn);
        if spans.is_empty() {
            return drawn;
        }
        let mut path = vec![drawn[0]];
        for (span, &[from, to]) in spans.iter().zip(drawn.array_windows()) {
            let between = |u: f32| Node {
                position: span.at(u),
                radius: from.radius + (to.radius - from.radius) * u,
                speed: from.speed + (to.speed - from.speed) * u,
                ..from
            };
            span.flatten([0.0, 1.0], tolerance as f32, &mut |u| path.push(if u < 1.0 { between(u) } else { to }));
        }
        path.dedup_by(|next, kept| next.position.distance(kept.position) < 0.1 * SAME_POINT);
        path
    }

    /// The corners of the straight segments that a rider follows, for drawing it. `tolerance` is the section's.
    pub fn centre_line(&self, tolerance: f64) -> Vec<CurrentPoint> {
        let point = |node: Node| CurrentPoint {
            position: node.position.into(),
            radius: node.radius.into(),
            speed: node.speed.into(),
            ..CurrentPoint::default()
        };
        self.path(tolerance).into_iter().map(point).collect()
    }

    /// How many segments each span of a smooth current is cut into.
    fn count_pieces(&self, tolerance: f64) -> impl Iterator<Item = usize> {
        self.spans(&self.drawn()).into_iter().map(move |span| {
            let mut count = 0;
            span.flatten([0.0, 1.0], tolerance as f32, &mut |_| count += 1);
            count
        })
    }

    /// One emitter from each drawn point to the next.
    pub fn emitters(&self) -> Vec<Emitter> {
        let emitter = |pair: &[Node]| {
            let (reach, speed) = (pair[1].position - pair[0].position, pair[0].speed.midpoint(pair[1].speed));
            Emitter {
                current: self.name.clone(),
                position: pair[0].position.into(),
                velocity: (reach.normalize() * speed).into(),
                lifetime: super::vector::to_six_places(reach.length() / speed),
                start_radius: self.points[pair[0].point].radius,
                end_radius: self.points[pair[1].point].radius,
                ..Emitter::default()
            }
        };
        self.drawn().windows(2).map(emitter).collect()
    }
}

impl Air {
    /// The section as a game loads it, with its emitters written out.
    pub(super) fn exported(&self) -> Self {
        Self { emitters: self.currents.iter().flat_map(Current::emitters).collect(), ..self.without_authoring() }
    }

    /// The rules that span fields.
    pub(super) fn check_rules(&self, problems: &mut Vec<Problem>) {
        let points = self.currents.iter().map(|current| current.points.len()).sum();
        if limits::POINTS.is_passed(points, "air.currents", problems) {
            return;
        }
        // Only then can the pieces be too many, and they take a while to count.
        if points << DEEPEST > limits::PIECES.1 {
            let mut pieces = self.currents.iter().flat_map(|current| current.count_pieces(self.tolerance));
            let fits = pieces.try_fold(0, |sum, more| limits::PIECES.check(sum + more).map(|()| sum + more));
            problems.extend(fits.err().map(|cause| Problem::error("air.tolerance", format!("{cause}; raise it"))));
        }
        let mut names = std::collections::HashSet::new();
        for (index, current) in self.currents.iter().enumerate() {
            let (path, points) = (format!("air.currents[{index}]"), &current.points);
            let at = |point: usize| format!("{path}.points[{point}]");
            let is_far = |Vector { x, y, z, .. }: &Vector| [x, y, z].iter().any(|value| value.abs() > FURTHEST);
            let is_repeat =
                |pair: &[CurrentPoint]| pair[0].position.to_vec3().distance(pair[1].position.to_vec3()) < SAME_POINT;
            if let Some(point) = points.iter().position(|point| is_far(&point.position)) {
                problems.push(Problem::error(
                    at(point),
                    format!("it is more than {FURTHEST} m from the origin; move it nearer"),
                ));
            }
            if !current.name.is_empty() && !names.insert(&current.name) {
                problems.push(Problem::warning(
                    &path,
                    format!(
                        "the name {:?} is taken, so its emitters cannot be told apart; choose another",
                        current.name
                    ),
                ));
            }
            if current.drawn().len() < 2 {
                problems.push(Problem::warning(
                    &path,
                    "it has fewer than two different points, so it carries no one; add a point",
                ));
            } else if let Some(point) = points.windows(2).position(is_repeat) {
                problems.push(Problem::warning(
                    at(point + 1),
                    "it repeats the point before it, and is passed over; remove it",
                ));
            }
            if let Some(point) = points.iter().position(|point| point.radius == 0.0) {
                problems.push(Problem::warning(
                    at(point),
                    "its radius is zero, so only the rider's own radius catches it here",
                ));
            }
        }
    }
}
