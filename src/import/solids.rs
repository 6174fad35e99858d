//! Meshes for the boxes, cylinders and spheres that stand in for a model.

use super::model::Mesh;
use crate::preset::{Shape, ShapeKind, hierarchy::turned_by};
use glam::{Affine3A, Quat, Vec2, Vec3};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4, PI, TAU};

const ROUND_SIDES: u8 = 32;
const SPHERE_RINGS: u8 = 16;

/// A point of an outline, as a radius and a height, with its normal.
type Ring = (Vec2, Vec2);

/// Turns `outline`, which runs upward, about Y. Each side has its own vertices, so that a box's can be flat.
fn lathe(outline: &[[Ring; 2]], sides: u8, is_flat: bool) -> Mesh {
    let mut mesh = Mesh::default();
    let about =
        |side: f32, flat: Vec2| Quat::from_rotation_y(FRAC_PI_4 + TAU * side / f32::from(sides)) * flat.extend(0.0);
    for (band, side) in outline.iter().flat_map(|band| (0..sides).map(move |side| (band, f32::from(side)))) {
        let first = mesh.positions.len() as u32;
        for (edge, (place, normal)) in [(0.0, band[0]), (1.0, band[0]), (1.0, band[1]), (0.0, band[1])] {
            mesh.positions.push(about(side + edge, place));
            mesh.normals.push(about(side + if is_flat { 0.5 } else { edge }, normal));
        }
        let triangles = [([0, 1, 2], band[0]), ([0, 2, 3], band[1])].into_iter();
        mesh.indices.extend(
            triangles.filter(|(_, ring)| ring.0.x > 1e-6).flat_map(|(corners, _)| corners.map(|corner| first + corner)),
        );
    }
    mesh
}

fn prism(radius: f32) -> [[Ring; 2]; 3] {
    let [bottom, low, high, top] = [[0.0, -0.5], [radius, -0.5], [radius, 0.5], [0.0, 0.5]].map(Vec2::from);
    [[(bottom, Vec2::NEG_Y), (low, Vec2::NEG_Y)], [(low, Vec2::X), (high, Vec2::X)], [(high, Vec2::Y), (top, Vec2::Y)]]
}

/// The shape's triangles, with `origin` as their origin.
pub fn mesh(shape: &Shape, origin: Vec3) -> Mesh {
    let ring = |step: u8| {
        let normal = Vec2::from_angle(PI * (f32::from(step) / f32::from(SPHERE_RINGS) - 0.5));
        (0.5 * normal, normal)
    };
    let mut mesh = match shape.kind {
        ShapeKind::Box => lathe(&prism(FRAC_1_SQRT_2), 4, true),
        ShapeKind::Cylinder => lathe(&prism(0.5), ROUND_SIDES, false),
        ShapeKind::Sphere => {
            lathe(&(0..SPHERE_RINGS).map(|step| [ring(step), ring(step + 1)]).collect::<Vec<_>>(), ROUND_SIDES, false)
        }
    };
    let (size, turn) = (shape.size.to_vec3().abs().max(Vec3::splat(1e-4)), turned_by(&shape.turn).as_quat());
    let placed = Affine3A::from_scale_rotation_translation(size, turn, shape.centre.to_vec3() - origin);
    mesh.positions.iter_mut().for_each(|position| *position = placed.transform_point3(*position));
    mesh.normals.iter_mut().for_each(|normal| *normal = (turn * (*normal / size)).normalize_or(Vec3::Y));
    mesh
}

/// A solid of revolution from an outline of radii and heights, which runs upward. With few sides, its faces are flat.
pub fn turned(outline: &[[f32; 2]], sides: u8) -> Mesh {
    let is_flat = sides < 10;
    let normal = |band: usize| (Vec2::from(outline[band]) - Vec2::from(outline[band + 1])).perp().normalize_or_zero();
    // A gentle bend is smoothed, and a sharp one keeps its edge.
    let ring = |point: usize, band: usize| {
        let other =
            if point == band { band.checked_sub(1) } else { Some(band + 1).filter(|next| next + 1 < outline.len()) };
        let gentle = other.map(normal).filter(|other| !is_flat && other.dot(normal(band)) > 0.7);
        (Vec2::from(outline[point]), (normal(band) + gentle.unwrap_or_default()).normalize_or(Vec2::Y))
    };
    lathe(
        &(1..outline.len()).map(|end| [ring(end - 1, end - 1), ring(end, end - 1)]).collect::<Vec<_>>(),
        sides,
        is_flat,
    )
}

/// Several of these meshes as one.
pub fn joined(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    meshes.into_iter().fold(Mesh::default(), |mut whole, mesh| {
        whole.indices.extend(mesh.indices.iter().map(|index| index + whole.positions.len() as u32));
        whole.positions.extend(mesh.positions);
        whole.normals.extend(mesh.normals);
        whole
    })
}
