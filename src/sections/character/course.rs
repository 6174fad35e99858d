//! The take that a character starts with. On level ground it starts, turns, runs, stops, strafes and backs up; on the
//! built-in course it crosses the ramps, the stairs and the platform.

use crate::{
    assets::COURSE,
    math::rounding::{rounded, to_places},
    preset::{Locomotion, LocomotionKind, Take},
};

/// A curve has a row for each turn of this many degrees, so that the speed barely dips between rows.
const DEGREES_PER_ROW: f64 = 15.0;

/// A start or a stop takes this long, as in a game.
const START_SECONDS: f64 = 0.3;

/// In metres along +Z: the middle of the built-in course's platform.
pub const PLATFORM_AT: f64 = 19.5;

const COLUMNS: [&str; 4] = ["time", "velocity_x", "velocity_z", "yaw"];

/// The speeds that a locomotion section plays best, in metres a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paces {
    pub slowest: f64,
    pub fastest: f64,
}

impl Paces {
    /// Those of its first and last gaits, or the middles of its first and last segments.
    pub fn of(locomotion: &Locomotion) -> Option<Self> {
        let speeds: Vec<f64> = match locomotion.kind {
            LocomotionKind::Gaits => locomotion.gaits.iter().map(|gait| gait.speed).collect(),
            LocomotionKind::Line => {
                locomotion.segments.iter().map(|segment| segment.from.midpoint(segment.to)).collect()
            }
        };
        let in_metres = |speed: &f64| rounded(speed * locomotion.metres_per_second(), 4);
        Some(Self { slowest: in_metres(speeds.first()?), fastest: in_metres(speeds.last()?) })
    }
}

/// A take that is being written. Angles are in degrees about Y.
#[derive(Default)]
struct Route {
    rows: Vec<Vec<Option<f64>>>,
    seconds: f64,
    speed: f64,
    yaw: f64,
    /// The way that it goes, from the way that it faces.
    direction: f64,
}

impl Route {
    fn add_row(&mut self) {
        let (sin, cos) = (self.yaw + self.direction).to_radians().sin_cos();
        let row = [self.seconds, self.speed * sin, self.speed * cos, self.yaw];
        // Adding zero turns −0 into 0.
        self.rows.push(row.map(|value| Some(to_places(value, 4) + 0.0)).to_vec());
    }

    /// Changes the speed and the yaw evenly.
    fn go(&mut self, seconds: f64, to_speed: f64, turn: f64) {
        let rows = (turn.abs() / DEGREES_PER_ROW).ceil().max(1.0);
        let gain = to_speed - self.speed;
        for _ in 0..rows as u32 {
            self.seconds += seconds / rows;
            self.speed += gain / rows;
            self.yaw += turn / rows;
            self.add_row();
        }
    }

    fn start(&mut self, speed: f64, direction: f64) {
        self.direction = direction;
        self.go(START_SECONDS, speed, 0.0);
    }

    fn keep_on(&mut self, seconds: f64) {
        self.go(seconds, self.speed, 0.0);
    }

    /// Stops, and stands for a while.
    fn stop(&mut self, standing_seconds: f64) {
        self.go(START_SECONDS, 0.0, 0.0);
        self.keep_on(standing_seconds);
    }

    fn on_level_ground(&mut self, Paces { slowest, fastest }: Paces) {
        self.start(slowest, 0.0);
        self.keep_on(2.7);
        self.go(2.0, slowest, 90.0);
        self.go(3.0, fastest, 0.0);
        self.go(3.0, fastest, 180.0);
        self.go(2.0, slowest, 0.0);
        self.stop(1.2);
        self.go(1.5, 0.0, 90.0);
        self.keep_on(0.8);
        for direction in [90.0, 180.0] {
            self.start(0.7 * slowest, direction);
            self.keep_on(2.2);
            self.stop(1.0);
        }
    }

    fn over_the_built_in_course(&mut self, Paces { slowest, .. }: Paces) {
        self.start(slowest, 0.0);
        self.keep_on((PLATFORM_AT / slowest - START_SECONDS).clamp(0.1, 60.0));
        self.stop(2.0);
        self.go(2.0, 0.0, 180.0);
        self.keep_on(2.0);
    }
}

/// The take for a character on `level`. It is empty for a section with no speeds yet.
pub fn course(locomotion: &Locomotion, level: &str) -> Take {
    let Some(paces) = Paces::of(locomotion).filter(|paces| paces.slowest > 0.0) else { return Take::default() };
    let mut route = Route::default();
    route.add_row();
    if level == COURSE {
        route.over_the_built_in_course(paces);
    } else {
        route.on_level_ground(paces);
    }
    Take { columns: COLUMNS.map(String::from).to_vec(), rows: route.rows, ..Take::default() }
}

/// Whether `take` is none of the user's own: it is empty, or it moves as [`course`] does.
pub fn is_course(take: &Take, locomotion: &Locomotion, level: &str) -> bool {
    let course = course(locomotion, level);
    let moves_alike = take.rows.iter().zip(&course.rows).all(|(own, row)| own.starts_with(row));
    take.rows.is_empty()
        || (take.rows.len() == course.rows.len() && take.columns.starts_with(&course.columns) && moves_alike)
}
