//! A vector's speed over the ground.

use super::{Reading, trend::Trend};
use crate::import::vector::{Style, Vector};

/// Unreal's characters go faster than this many cm/s, and few others go faster than this many m/s.
const SLOWEST_CM_PER_SECOND: f64 = 30.0;

/// A part of a velocity under this share of its length is no movement along that axis.
const NEGLIGIBLE_SHARE: f64 = 0.01;

/// The part of a velocity that is not over the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum UpAxis {
    X,
    /// As in Unity, Godot and Bevy
    Y,
    /// As in Unreal
    Z,
    /// The whole vector counts, as for a swimmer
    None,
}

impl UpAxis {
    pub const ALL: [Self; 4] = [Self::X, Self::Y, Self::Z, Self::None];

    pub fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Z => "z",
            Self::None => "none",
        }
    }

    fn speed(self, [x, y, z]: [f64; 3]) -> f64 {
        match self {
            Self::X => y * y + z * z,
            Self::Y => x * x + z * z,
            Self::Z => x * x + y * y,
            Self::None => x * x + y * y + z * z,
        }
        .sqrt()
    }
}

/// A velocity that waits for the up axis to be known.
struct Waiting {
    /// Which reading it belongs to.
    reading: u32,
    style: Style,
    parts: [f64; 3],
}

#[derive(Default)]
pub(super) struct Vectors(Vec<Waiting>);

impl Vectors {
    pub fn push(&mut self, reading: usize, Vector { parts, style }: Vector) {
        self.0.push(Waiting { reading: reading as u32, style, parts });
    }

    /// Whether they are printed as Unreal prints them, and are as large as centimetres make them.
    pub fn are_from_unreal(&self) -> bool {
        let is_fast = |vector: &Waiting| UpAxis::None.speed(vector.parts) > SLOWEST_CM_PER_SECOND;
        self.0.iter().any(|vector| vector.style == Style::Unreal && is_fast(vector))
    }

    /// Gives each reading its speed, and returns the up axis. There is none where there are no vectors.
    pub fn flatten(self, readings: &mut [Reading], asked: Option<UpAxis>) -> Option<UpAxis> {
        if self.0.is_empty() {
            return None;
        }
        let are_flat = self.0.iter().all(|vector| vector.style == Style::Flat);
        let up = asked.unwrap_or_else(|| self.likely_up(readings, are_flat));
        for vector in &self.0 {
            // Among vectors of three parts, one of two is on the ground already.
            let up = if vector.style == Style::Flat && !are_flat { UpAxis::None } else { up };
            readings[vector.reading as usize].velocity = up.speed(vector.parts);
        }
        Some(up)
    }

    /// The engine's usual axis, unless the rates or the movement speak for the other.
    fn likely_up(&self, readings: &[Reading], are_flat: bool) -> UpAxis {
        let is_z_usual = are_flat || self.are_from_unreal();
        let (usual, other) = if is_z_usual { (UpAxis::Z, UpAxis::Y) } else { (UpAxis::Y, UpAxis::Z) };
        let (by_usual, by_other) = (self.trend(readings, usual), self.trend(readings, other));
        let is_other = if by_usual.is_clearly_better_than(&by_other) {
            false
        } else {
            by_other.is_clearly_better_than(&by_usual) || (!are_flat && self.travels_along(usual, other))
        };
        match if is_other { other } else { usual } {
            UpAxis::Z if are_flat => UpAxis::None,
            up => up,
        }
    }

    fn trend(&self, readings: &[Reading], up: UpAxis) -> Trend {
        let mut trend = Trend::default();
        // Rows at a standstill are off the line under either axis, and would hide the difference.
        for vector in self.0.iter().filter(|vector| vector.parts != [0.0; 3]) {
            trend.add(up.speed(vector.parts), readings[vector.reading as usize].rate);
        }
        trend
    }

    /// Whether most velocities have a part along `axis` that differs from the first's, and few have along `other`.
    fn travels_along(&self, axis: UpAxis, other: UpAxis) -> bool {
        let whole = || self.0.iter().filter(|vector| vector.style != Style::Flat);
        let moving = || whole().map(|vector| vector.parts).filter(|parts| *parts != [0.0; 3]);
        let Some(first) = moving().next() else { return false };
        let changes = |axis: UpAxis| {
            let part = if axis == UpAxis::Y { 1 } else { 2 };
            let differs = |parts: &[f64; 3]| {
                let least = NEGLIGIBLE_SHARE * UpAxis::None.speed(*parts);
                parts[part].abs() > least && (parts[part] - first[part]).abs() > least
            };
            moving().filter(differs).count()
        };
        2 * changes(axis) >= moving().count() && 2 * changes(other) < changes(axis)
    }
}
