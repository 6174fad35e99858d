//! Closest points of segments, after Christer Ericson's Real-Time Collision Detection.

use glam::Vec3;

/// The share of the way along `[a, b]` that is closest to `point`. A segment of no length gives 0.
pub(crate) fn on_segment([a, b]: [Vec3; 2], point: Vec3) -> f32 {
    let share = (point - a).dot(b - a) / a.distance_squared(b);
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}

/// The shares of the way along each segment at which the two are closest.
pub(crate) fn between_segments(first: [Vec3; 2], second: [Vec3; 2]) -> [f32; 2] {
    let (along_first, along_second) = (first[1] - first[0], second[1] - second[0]);
    let normal = along_first.cross(along_second);
    // Where the lines are closest; parallel ones are as close anywhere, so at the first's end.
    let on_line = (second[0] - first[0]).cross(along_second).dot(normal) / normal.length_squared();
    let share = if on_line.is_finite() { on_line.clamp(0.0, 1.0) } else { 1.0 };
    let on_second = on_segment(second, first[0].lerp(first[1], share));
    [on_segment(first, second[0].lerp(second[1], on_second)), on_second]
}

/// How many lengths of `direction` it is from `origin` to a triangle, by Möller and Trumbore. There is a little slack, so
/// that a ray cannot slip between two triangles.
#[cfg(feature = "tools")]
pub(crate) fn along_ray(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let (across, turned) = (direction.cross(c - a), (origin - a).cross(b - a));
    let [u, v, distance] =
        [(origin - a).dot(across), direction.dot(turned), (c - a).dot(turned)].map(|value| value / (b - a).dot(across));
    (u >= -1e-5 && v >= -1e-5 && u + v <= 1.0 + 1e-5 && distance >= 0.0).then_some(distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_point_is_the_foot_of_the_perpendicular_or_an_end() {
        let segment = [Vec3::ZERO, Vec3::Z * 4.0];
        assert_eq!([-3.0, 1.0, 9.0].map(|z| on_segment(segment, Vec3::new(5.0, 5.0, z))), [0.0, 0.25, 1.0]);
        assert_eq!(on_segment([Vec3::ONE; 2], Vec3::ZERO), 0.0);
    }

    #[test]
    fn segments_that_cross_miss_or_run_alongside_have_closest_points() {
        let line = [Vec3::ZERO, Vec3::Z * 4.0];
        assert_eq!(between_segments([Vec3::new(1.0, 3.0, 1.0), Vec3::new(1.0, -1.0, 1.0)], line), [0.75, 0.25]);
        assert_eq!(between_segments([Vec3::new(0.0, 3.0, 9.0), Vec3::new(0.0, 1.0, 9.0)], line), [1.0, 1.0]);
        assert_eq!(between_segments([Vec3::new(1.0, 0.0, 2.0), Vec3::new(1.0, 0.0, 6.0)], line), [0.5, 1.0]);
    }
}
