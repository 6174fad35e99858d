//! The ground that a game gives a character's feet.

use super::is_usable;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// A surface whose normal has less Y than this is a wall, and counts as level. It is 60° from level.
const STEEPEST: f32 = 0.5;

/// Where a ray meets the ground. Space is the world's, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// The place that was hit.
    pub point: Vec3,
    /// Out of the surface.
    pub normal: Vec3,
    /// How that place moves, in metres a second. It is zero but on a moving platform.
    pub velocity: Vec3,
}

impl Surface {
    /// A surface that does not move.
    pub fn new(point: Vec3, normal: Vec3) -> Self {
        Self { point, normal, velocity: Vec3::ZERO }
    }

    /// The same place on a moving platform.
    #[must_use]
    pub fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// How much it rises for each metre along X and Z.
    pub(crate) fn gradient(&self) -> Vec2 {
        -self.normal.xz() / self.normal.y
    }

    /// The height of its plane over another place.
    pub(crate) fn height_at(&self, place: Vec2) -> f32 {
        self.point.y + self.gradient().dot(place - self.point.xz())
    }
}

/// What a character's feet stand on. In a game it is a ray cast that passes through the character itself.
///
/// A closure is one. On even ground a frame asks about five times.
///
/// ```
/// use animtune::{glam::Vec3, runtime::{Surface, Terrain}};
///
/// let ramp = |from: Vec3, _depth: f32| Some(Surface::new(from.with_y(0.5 * from.z), Vec3::new(0.0, 2.0, -1.0)));
/// assert_eq!(ramp.surface(Vec3::new(0.0, 3.0, 4.0), 2.0).unwrap().point.y, 2.0);
/// ```
pub trait Terrain {
    /// The first surface straight below `from`, if it is within `depth` metres.
    fn surface(&self, from: Vec3, depth: f32) -> Option<Surface>;
}

impl<F: Fn(Vec3, f32) -> Option<Surface>> Terrain for F {
    fn surface(&self, from: Vec3, depth: f32) -> Option<Surface> {
        self(from, depth)
    }
}

/// A terrain that may change with time, for a character that no game moves.
pub(crate) trait Scenery: std::fmt::Debug + Send + Sync {
    /// As [`Terrain::surface`], `seconds` after the start.
    fn surface_at(&self, seconds: f64, from: Vec3, depth: f32) -> Option<Surface>;
}

/// Level ground, without end.
pub(crate) struct Floor {
    pub height: f32,
}

impl Terrain for Floor {
    fn surface(&self, from: Vec3, _: f32) -> Option<Surface> {
        Some(Surface::new(from.with_y(self.height), Vec3::Y))
    }
}

/// Asks a terrain for the ground that can be stepped to, and trusts none of its numbers.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub terrain: &'a dyn Terrain,
    /// In metres, up or down.
    pub highest_step: f32,
}

impl Probe<'_> {
    /// The surface within a step above or below `place`.
    pub fn near(&self, place: Vec3) -> Option<Surface> {
        self.within(place, self.highest_step)
    }

    /// As [`Self::near`], or else the surface that `place` is buried under, within two steps.
    pub fn near_or_over(&self, place: Vec3) -> Option<Surface> {
        self.near(place).or_else(|| self.near(place + Vec3::Y * self.highest_step))
    }

    #[inline]
    pub fn within(&self, place: Vec3, metres: f32) -> Option<Surface> {
        let found = self.terrain.surface(place + Vec3::Y * metres, 2.0 * metres)?;
        let tilted = Some(found.normal).filter(|&normal| normal != Vec3::Y).and_then(Vec3::try_normalize);
        let normal = tilted.filter(|normal| normal.y >= STEEPEST).unwrap_or(Vec3::Y);
        let velocity = if is_usable(found.velocity) { found.velocity } else { Vec3::ZERO };
        ((found.point.y - place.y).abs() <= metres).then_some(Surface {
            point: place.with_y(found.point.y),
            normal,
            velocity,
        })
    }
}
