//! Places and turns as seen from above. A `Vec2` holds X and Z, and an angle is in radians about Y, from +Z toward +X.

use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

#[inline]
pub(crate) fn turned(vector: Vec2, yaw: f32) -> Vec2 {
    Vec2::from_angle(-yaw).rotate(vector)
}

/// The unit vector along an angle.
#[inline]
pub(crate) fn toward(yaw: f32) -> Vec2 {
    turned(Vec2::Y, yaw)
}

/// The angle that a vector points along.
#[inline]
pub(crate) fn bearing(vector: Vec2) -> f32 {
    vector.x.atan2(vector.y)
}

/// The same angle, from −π to π.
#[inline]
pub(crate) fn wrapped(angle: f32) -> f32 {
    if angle.abs() <= TAU / 2.0 { angle } else { angle - TAU * (angle / TAU).round() }
}

#[inline]
pub(crate) fn at_height(place: Vec2, height: f32) -> Vec3 {
    Vec3::new(place.x, height, place.y)
}
