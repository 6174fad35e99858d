//! The example machines: a helicopter's chin gun, and a robot arm.

use crate::examples::{preset, take};
use ShapeKind::{Box, Cylinder, Sphere};
use animtune::{
    glam::{Quat, Vec3},
    math::rounding::to_places,
    preset::{Aiming, Freedom, Hierarchy, PartKind, Preset, RigidPart, Shape, ShapeKind, Vector},
};
use std::f32::consts::TAU;

fn vector(values: [f32; 3]) -> Vector {
    animtune::sections::editing::tidy(values.into())
}

/// A part with at most one axis, which is free where it has no limits.
fn part(name: &str, parent: &str, pivot: [f32; 3], axis: Option<(usize, Option<[f64; 2]>, f64)>) -> RigidPart {
    let mut part = RigidPart::default();
    (part.name, part.parent, part.pivot) = (name.to_owned(), parent.to_owned(), vector(pivot));
    if let Some((axis, limits, top_speed)) = axis {
        (part.top_speed, part.half_life) = (top_speed, 0.02);
        let axis = &mut *part.axes_mut()[axis];
        axis.kind = if limits.is_some() { Freedom::Limited } else { Freedom::Free };
        [axis.min, axis.max] = limits.unwrap_or_default();
    }
    part
}

/// A part's name, a solid, its colour, its centre, its size and its turn.
type Solid = (&'static str, ShapeKind, &'static str, [f32; 3], [f32; 3], [f32; 3]);

fn shape(&(part, kind, colour, centre, size, turn): &Solid) -> Shape {
    let mut shape = Shape::default();
    (shape.part, shape.kind, shape.colour) = (part.to_owned(), kind, colour.to_owned());
    (shape.centre, shape.size, shape.turn) = (vector(centre), vector(size), vector(turn));
    shape
}

const UPRIGHT: [f32; 3] = [0.0; 3];
const ALONG: [f32; 3] = [90.0, 0.0, 0.0];
const ACROSS: [f32; 3] = [0.0, 0.0, 90.0];
const DARK: &str = "#3a3f47";
const STEEL: &str = "#b4bac2";
const ORANGE: &str = "#e8862a";

fn row(time: f32, cells: &[f32]) -> Vec<Option<f64>> {
    std::iter::once(&time).chain(cells).map(|&cell| Some(to_places(cell, 3))).collect()
}

/// The target circles the helicopter once. Behind it the mount is barred, and has to go the long way round.
pub fn chin_gun() -> Preset {
    const OLIVE: &str = "#6f8260";
    let mut section = Hierarchy::default();
    section.parts = vec![
        part("body", "", [0.0, 1.2, 0.0], None),
        part("mount", "body", [0.0, 0.62, 1.0], Some((1, Some([-135.0, 135.0]), 200.0))),
        part("gun", "mount", [-0.2, 0.36, 1.05], Some((0, Some([-12.0, 80.0]), 140.0))),
    ];
    (section.muzzle.part, section.muzzle.offset) = ("gun".to_owned(), vector([0.0, 0.0, 0.95]));
    let mut solids: Vec<Solid> = vec![
        ("body", Sphere, OLIVE, [0.0, 1.2, 0.1], [1.15, 1.25, 2.9], UPRIGHT),
        ("body", Sphere, "#7fb2d6", [0.0, 1.38, 0.72], [0.9, 0.85, 1.4], [14.0, 0.0, 0.0]),
        ("body", Sphere, OLIVE, [0.0, 1.72, -0.25], [0.62, 0.5, 1.4], UPRIGHT),
        ("body", Cylinder, OLIVE, [0.0, 1.38, -1.85], [0.22, 1.9, 0.26], ALONG),
        ("body", Box, OLIVE, [0.0, 1.68, -2.8], [0.06, 0.85, 0.32], [-24.0, 0.0, 0.0]),
        ("body", Box, OLIVE, [0.0, 1.4, -2.35], [0.9, 0.04, 0.24], UPRIGHT),
        ("body", Box, DARK, [0.07, 1.85, -2.88], [0.02, 0.75, 0.08], [40.0, 0.0, 0.0]),
        ("body", Cylinder, DARK, [0.0, 2.06, -0.1], [0.13, 0.3, 0.13], UPRIGHT),
        ("body", Box, DARK, [0.0, 2.19, -0.1], [4.2, 0.025, 0.17], [0.0, 35.0, 0.0]),
        ("body", Box, DARK, [0.0, 2.19, -0.1], [4.2, 0.025, 0.17], [0.0, -55.0, 0.0]),
        ("mount", Cylinder, STEEL, [0.0, 0.66, 1.0], [0.5, 0.26, 0.5], UPRIGHT),
        ("mount", Box, STEEL, [-0.02, 0.4, 1.03], [0.16, 0.3, 0.24], UPRIGHT),
        ("gun", Box, ORANGE, [-0.2, 0.36, 1.13], [0.19, 0.2, 0.5], UPRIGHT),
        ("gun", Cylinder, DARK, [-0.2, 0.36, 1.66], [0.08, 0.62, 0.08], ALONG),
        ("gun", Cylinder, ORANGE, [-0.2, 0.36, 1.95], [0.115, 0.1, 0.115], ALONG),
    ];
    for side in [-1.0, 1.0] {
        solids.push(("body", Cylinder, DARK, [0.62 * side, 0.04, -0.35], [0.08, 1.7, 0.08], ALONG));
        solids
            .extend([0.15, -0.75].map(|z| {
                ("body", Cylinder, DARK, [0.47 * side, 0.42, z], [0.06, 0.84, 0.06], [0.0, 0.0, 21.0 * side])
            }));
    }
    section.authoring.shapes = solids.iter().map(shape).collect();
    let moment = |step: u8| {
        let (time, turn) = (f32::from(step) / 4.0, TAU * f32::from(step) / 48.0);
        let base = Vec3::new(0.5 * turn.sin(), 1.3 + 0.15 * (2.0 * turn).sin(), 0.0);
        let target = Vec3::new(0.0, 1.1 + 0.65 * (2.0 * turn).cos(), 0.8) + Quat::from_rotation_y(turn) * Vec3::Z * 3.4;
        row(time, &[target.x, target.y, target.z, base.x, base.y, base.z, -22.0 * turn.sin(), -5.0 * turn.cos() + 5.0])
    };
    let columns = [
        "time",
        "target_x",
        "target_y",
        "target_z",
        "base_position_x",
        "base_position_y",
        "base_position_z",
        "base_yaw",
        "base_roll",
    ];
    section.authoring.take = take(&columns, (0..=48).map(moment).collect()).into();
    let mut preset = preset("Chin gun");
    preset.hierarchy = Some(section);
    preset
}

/// The arm picks up at one side, puts down at the other, and stretches after a target that it cannot reach.
pub fn robot_arm() -> Preset {
    let mut section = Hierarchy::default();
    section.kind = Aiming::Arm;
    section.parts = vec![
        part("base", "", [0.0, 0.1, 0.0], Some((1, Some([-170.0, 170.0]), 160.0))),
        part("upper_arm", "base", [0.0, 0.5, 0.1], Some((0, Some([-50.0, 85.0]), 120.0))),
        part("lower_arm", "upper_arm", [0.0, 1.3, 0.1], Some((0, Some([-75.0, 65.0]), 150.0))),
        part("tool", "lower_arm", [0.0, 1.3, 0.75], Some((2, Some([0.0, 0.35]), 0.8))),
    ];
    section.parts[3].kind = PartKind::Translation;
    (section.muzzle.part, section.muzzle.offset) = ("tool".to_owned(), vector([0.0, 0.0, 0.2]));
    let solids: [Solid; 13] = [
        ("", Cylinder, DARK, [0.0, 0.05, 0.0], [0.72, 0.1, 0.72], UPRIGHT),
        ("base", Cylinder, ORANGE, [0.0, 0.2, 0.0], [0.52, 0.2, 0.52], UPRIGHT),
        ("base", Box, ORANGE, [0.14, 0.42, 0.07], [0.07, 0.36, 0.28], UPRIGHT),
        ("base", Box, ORANGE, [-0.14, 0.42, 0.07], [0.07, 0.36, 0.28], UPRIGHT),
        ("upper_arm", Cylinder, DARK, [0.0, 0.5, 0.1], [0.24, 0.39, 0.24], ACROSS),
        ("upper_arm", Box, ORANGE, [0.0, 0.9, 0.1], [0.17, 0.8, 0.17], UPRIGHT),
        ("lower_arm", Cylinder, DARK, [0.0, 1.3, 0.1], [0.25, 0.27, 0.25], ACROSS),
        ("lower_arm", Box, ORANGE, [0.0, 1.3, 0.33], [0.14, 0.14, 0.8], UPRIGHT),
        ("lower_arm", Cylinder, DARK, [0.0, 1.3, 0.73], [0.12, 0.06, 0.12], ALONG),
        ("tool", Cylinder, STEEL, [0.0, 1.3, 0.6], [0.06, 0.5, 0.06], ALONG),
        ("tool", Box, DARK, [0.0, 1.3, 0.85], [0.15, 0.07, 0.04], UPRIGHT),
        ("tool", Box, STEEL, [0.055, 1.3, 0.91], [0.02, 0.05, 0.1], UPRIGHT),
        ("tool", Box, STEEL, [-0.055, 1.3, 0.91], [0.02, 0.05, 0.1], UPRIGHT),
    ];
    section.authoring.shapes = solids.iter().map(shape).collect();
    let (home, from, to) = ([0.0, 1.3, 0.95], [0.85, 0.15, 0.65], [-1.05, 0.2, 0.35]);
    let above = |[x, y, z]: [f32; 3]| [x, y + 0.55, z];
    let (far, high) = ([-1.0, 1.5, 2.1], [0.4, 1.9, 0.7]);
    let stops = [
        (0.0, home),
        (0.3, home),
        (1.4, above(from)),
        (2.1, from),
        (2.7, from),
        (3.3, above(from)),
        (4.1, [0.0, 0.9, 1.15]),
        (4.9, above(to)),
        (5.6, to),
        (6.2, to),
        (6.8, above(to)),
        (8.0, far),
        (8.6, far),
        (9.8, high),
        (10.3, high),
        (11.4, home),
        (12.0, home),
    ];
    let rows = stops.iter().map(|(time, place)| row(*time, place)).collect();
    section.authoring.take = take(&["time", "target_x", "target_y", "target_z"], rows).into();
    let mut preset = preset("Robot arm");
    preset.hierarchy = Some(section);
    preset
}
