//! Changes to an air section's currents.

use crate::{
    math::closest,
    preset::{Air, Current, CurrentPoint, CurrentShape},
    sections::editing::{tidy, unused_name},
};
use glam::Vec3;

/// Adds a current through some places, and gives its index.
pub fn add_current(section: &mut Air, shape: CurrentShape, places: &[Vec3]) -> usize {
    let name = unused_name("current", section.currents.iter().map(|current| current.name.as_str()));
    let points: Vec<CurrentPoint> =
        places.iter().map(|&place| CurrentPoint { position: tidy(place), ..CurrentPoint::default() }).collect();
    section.currents.push(Current { name, shape, points: points.into(), ..Current::default() });
    section.currents.len() - 1
}

/// Adds a point at the end, with the radius and the speed of the one before.
pub fn append_point(current: &mut Current, place: Vec3) {
    let point = CurrentPoint { position: tidy(place), ..current.points.last().cloned().unwrap_or_default() };
    if current.points.last() != Some(&point) {
        current.points.edit().push(point);
    }
}

/// Adds a point after `index`: on the path half-way to the next, or a little beyond the end.
pub fn insert_point(current: &mut Current, index: usize, tolerance: f64) {
    let (points, path) = (&current.points, current.path(tolerance));
    let own = &points[index];
    let point = match points.get(index + 1).or(points.first().filter(|_| current.closed)) {
        Some(next) => {
            let middle = own.position.to_vec3().midpoint(next.position.to_vec3());
            let lines =
                path.windows(2).filter(|pair| pair[0].point == index).map(|pair| [pair[0].position, pair[1].position]);
            let on_path = lines
                .map(|line| line[0].lerp(line[1], closest::on_segment(line, middle)))
                .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
            CurrentPoint {
                position: tidy(on_path.unwrap_or(middle)),
                radius: own.radius.midpoint(next.radius),
                speed: own.speed.midpoint(next.speed),
                ..own.clone()
            }
        }
        None => {
            let onward =
                path.windows(2).next_back().map_or(Vec3::Z, |pair| (pair[1].position - pair[0].position).normalize());
            CurrentPoint { position: tidy(own.position.to_vec3() + 2.0 * onward), ..own.clone() }
        }
    };
    current.points.edit().insert(index + 1, point);
}

/// The few points of a freehand stroke that keep its shape to within `tolerance`, by Douglas–Peucker.
pub fn simplified(stroke: &[Vec3], tolerance: f32) -> Vec<Vec3> {
    let [first, inner @ .., last] = stroke else { return stroke.to_vec() };
    let gap =
        |index: usize| stroke[index].distance(first.lerp(*last, closest::on_segment([*first, *last], stroke[index])));
    match (1..=inner.len()).max_by(|&a, &b| gap(a).total_cmp(&gap(b))).filter(|&worst| gap(worst) > tolerance) {
        Some(worst) => {
            [&simplified(&stroke[..=worst], tolerance)[..], &simplified(&stroke[worst..], tolerance)[1..]].concat()
        }
        None => vec![*first, *last],
    }
}

/// Changes the level's unit. Until a current has been drawn, the rider's start keeps its place over the level.
pub fn set_level_unit(section: &mut Air, unit: f64) {
    let factor = unit / std::mem::replace(&mut section.authoring.level_unit, unit);
    if section.currents.is_empty() && factor.is_finite() {
        let lift = Vec3::Y * super::START_METRES_ABOVE;
        section.start = tidy((section.start.to_vec3() - lift) * factor as f32 + lift);
    }
}
