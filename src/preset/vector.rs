//! A point or a direction.

use super::record::{HUGE, record};
use glam::{DVec3, Vec3};

record! {
    /// A point or a direction.
    #[serde(default)]
    pub struct Vector {
        /// To a character's left.
        x: f64 = 0.0 => X("X", Plain, -HUGE, HUGE),
        /// Up.
        y: f64 = 0.0 => Y("Y", Plain, -HUGE, HUGE),
        /// The way that a character faces.
        z: f64 = 0.0 => Z("Z", Plain, -HUGE, HUGE),
    }
}

impl Vector {
    /// The same vector, for maths.
    pub fn to_vec3(&self) -> Vec3 {
        Vec3::new(self.x as f32, self.y as f32, self.z as f32)
    }

    pub(crate) fn to_dvec3(&self) -> DVec3 {
        DVec3::new(self.x, self.y, self.z)
    }
}

/// Keeps six decimals, so that a preset stays readable.
impl From<Vec3> for Vector {
    fn from(vector: Vec3) -> Self {
        let [x, y, z] = vector.to_array().map(to_six_places);
        Self { x, y, z, ..Self::default() }
    }
}

pub(super) fn to_six_places(value: f32) -> f64 {
    // Adding zero turns −0 into 0.
    (f64::from(value) * 1e6).round() / 1e6 + 0.0
}
