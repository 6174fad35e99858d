//! Draws a preset's currents as lines: each one's centre, with rings of its radius and arrows along it.

use crate::space::vector3;
use animtune::{
    glam::{Quat, Vec3},
    preset::Air,
};
use godot::builtin::math::FloatExt;
use godot::{
    classes::{ImmediateMesh, StandardMaterial3D, base_material_3d::ShadingMode, mesh::PrimitiveType},
    prelude::*,
};
use std::f32::consts::TAU;

const COLOUR: Color = Color::from_rgb(0.45, 0.85, 1.0);
/// In metres along a current.
const RING_SPACING: f32 = 1.0;
/// A segment has no more rings than this, however long it is.
const MOST_RINGS: usize = 200;
const RING_SIDES: u8 = 16;

fn add_ring(centre: Vec3, way: Vec3, radius: f32, lines: &mut Vec<[Vec3; 2]>) {
    let spoke = |side: u8| {
        Quat::from_axis_angle(way, TAU * f32::from(side) / f32::from(RING_SIDES))
            * way.any_orthonormal_vector()
            * radius
    };
    lines.extend((0..RING_SIDES).map(|side| [centre + spoke(side), centre + spoke(side + 1)]));
    let barbs = (0..RING_SIDES).step_by(4).map(|side| [centre, centre + 0.2 * spoke(side) - 0.4 * radius * way]);
    lines.extend(barbs);
}

pub fn mesh_of(air: &Air) -> Gd<ImmediateMesh> {
    let mut lines = Vec::new();
    for current in &air.currents {
        let mut to_next_ring = 0.0;
        for [from, to] in current.centre_line(air.tolerance).array_windows() {
            let (way, length) = (to.position.to_vec3() - from.position.to_vec3()).normalize_and_length();
            lines.push([from.position.to_vec3(), to.position.to_vec3()]);
            let mut rings = 0;
            while to_next_ring <= length && rings < MOST_RINGS {
                let radius = (from.radius as f32).lerp(to.radius as f32, to_next_ring / length);
                add_ring(from.position.to_vec3() + way * to_next_ring, way, radius, &mut lines);
                to_next_ring += RING_SPACING;
                rings += 1;
            }
            to_next_ring = (to_next_ring - length).max(0.0);
        }
    }
    let mut mesh = ImmediateMesh::new_gd();
    if lines.is_empty() {
        return mesh;
    }
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_albedo(COLOUR);
    mesh.surface_begin_ex(PrimitiveType::LINES).material(&material).done();
    for &end in lines.as_flattened() {
        mesh.surface_add_vertex(vector3(end));
    }
    mesh.surface_end();
    mesh
}
