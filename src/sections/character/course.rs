//! The take that a character starts with: it walks, turns, speeds up, and stops.

use crate::{
    math::rounding::{rounded, to_places},
    preset::{Locomotion, LocomotionKind, Take},
};

/// A curve has a row for each turn of this many degrees, so that the speed barely dips between rows.
const DEGREES_PER_ROW: f64 = 15.0;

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

/// A stretch of the course, in which the speed and the direction change evenly.
struct Stretch {
    seconds: f64,
    to_speed: f64,
    turn_degrees: f64,
}

/// An empty take for a section with no speeds yet.
pub fn course(locomotion: &Locomotion) -> Take {
    let Some(Paces { slowest, fastest }) = Paces::of(locomotion) else { return Take::default() };
    let stretch = |seconds, to_speed, turn_degrees| Stretch { seconds, to_speed, turn_degrees };
    let stretches = [
        stretch(0.5, slowest, 0.0),
        stretch(2.5, slowest, 0.0),
        stretch(2.0, slowest, 90.0),
        stretch(3.0, fastest, 0.0),
        stretch(3.0, fastest, 180.0),
        stretch(2.0, slowest, 0.0),
        stretch(1.5, slowest, 90.0),
        stretch(0.5, 0.0, 0.0),
        stretch(1.0, 0.0, 0.0),
    ];
    let row = |seconds: f64, speed: f64, degrees: f64| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        [seconds, speed * sin, speed * cos].map(|value| Some(to_places(value, 4))).to_vec()
    };
    let mut rows = vec![row(0.0, 0.0, 0.0)];
    let (mut seconds, mut speed, mut degrees) = (0.0, 0.0, 0.0);
    for stretch in stretches {
        let count = (stretch.turn_degrees / DEGREES_PER_ROW).ceil().max(1.0);
        for index in 1..=count as u32 {
            let share = f64::from(index) / count;
            rows.push(row(
                seconds + share * stretch.seconds,
                speed + share * (stretch.to_speed - speed),
                degrees + share * stretch.turn_degrees,
            ));
        }
        seconds += stretch.seconds;
        speed = stretch.to_speed;
        degrees += stretch.turn_degrees;
    }
    Take { columns: ["time", "velocity_x", "velocity_z"].map(String::from).to_vec(), rows, ..Take::default() }
}
