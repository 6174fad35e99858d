//! A position that stays true over many small moves, however far it is from the origin.

use glam::{DVec3, Vec3};

/// In metres. Nearer the origin, rounding changes a tick's move at 1 m/s by under 0.1%, and plain `f32` sums are used, as
/// in a port that has only those.
const FAR: f32 = 128.0;

/// At 10 km an `f32` has steps of a millimetre, and a tick at 1 m/s moves four. What rounding takes off one move is
/// added to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub rounded: Vec3,
    remainder: Vec3,
}

impl Position {
    pub fn new(at: Vec3) -> Self {
        Self { rounded: at, remainder: Vec3::ZERO }
    }

    pub fn move_by(&mut self, step: Vec3) {
        let exact: DVec3 = self.rounded.as_dvec3() + self.remainder.as_dvec3() + step.as_dvec3();
        self.rounded = exact.as_vec3();
        let is_far = self.rounded.abs().cmpge(Vec3::splat(FAR));
        self.remainder = Vec3::select(is_far, (exact - self.rounded.as_dvec3()).as_vec3(), Vec3::ZERO);
    }

    pub fn set_height(&mut self, height: f32) {
        self.rounded.y = height;
        self.remainder.y = 0.0;
    }

    /// What leads here from `start`.
    pub fn offset_from(&self, start: Vec3) -> Vec3 {
        self.rounded - start + self.remainder
    }
}
