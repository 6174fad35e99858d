//! Places and turns as seen from above. A `Vec2` holds X and Z, and an angle is in radians about Y, from +Z toward +X.

use glam::{Quat, Vec2, Vec3};
use std::f32::consts::TAU;

#[inline]
pub(crate) fn turned(vector: Vec2, yaw: f32) -> Vec2 {
    let (sin, cos) = sin_cos(yaw);
    Vec2::new(cos, -sin).rotate(vector)
}

/// A turn about a unit axis, as `Quat::from_axis_angle` gives it.
#[inline]
pub(crate) fn about(axis: Vec3, angle: f32) -> Quat {
    let (sin, cos) = sin_cos(angle / 2.0);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// Most angles in a frame are small. For those, Taylor's series is as exact as an `f32` can be, and spares a call.
#[inline]
pub(crate) fn sin_cos(angle: f32) -> (f32, f32) {
    const SMALL_RADIANS: f32 = 0.5;
    if angle.abs() > SMALL_RADIANS {
        return angle.sin_cos();
    }
    let square = angle * angle;
    let sin = angle + angle * square * (-1.0 / 6.0 + square * (1.0 / 120.0 + square * (-1.0 / 5040.0)));
    let cos = 1.0 + square * (-0.5 + square * (1.0 / 24.0 + square * (-1.0 / 720.0 + square * (1.0 / 40320.0))));
    (sin, cos)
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_series_is_as_exact_as_the_standard_library() {
        for angle in (-1000..=1000).map(|step| step as f32 / 1000.0) {
            let ((sin, cos), exact) = (super::sin_cos(angle), f64::from(angle).sin_cos());
            assert!((f64::from(sin) - exact.0).abs() < 1e-7 && (f64::from(cos) - exact.1).abs() < 1e-7, "{angle}");
        }
    }
}
