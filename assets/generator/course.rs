//! The built-in course, along +Z: a ramp up and stairs down, stairs up and a ramp down, and a platform that sways.

use animtune::{
    glam::{Vec2, Vec3},
    import::model::{Material, Mesh, Model, Part},
    runtime::pose::{Clip, Interpolation, Joint, PoseError, Skeleton, Track, Transform},
    sections::character::course::PLATFORM_AT,
};
use std::{f32::consts::TAU, sync::Arc};

// These are in metres.
const HALF_WIDTH: f32 = 1.5;
const RISER: f32 = 0.19;
const TREAD: f32 = 0.3;
const PLATFORM_SWAY: f32 = 1.0;

const RISERS: u8 = 5;
const RAMP_DEGREES: f32 = 25.0;
const SWAY_SECONDS: f32 = 6.0;
const SWAY_KEYS: u16 = 180;

/// The materials. Steps take the first two in turn, so that their edges show from above.
const COLOURS: [[f32; 4]; 4] =
    [[0.3, 0.32, 0.36, 1.0], [0.22, 0.24, 0.28, 1.0], [0.3, 0.26, 0.2, 1.0], [0.1, 0.2, 0.36, 1.0]];
const RAMP: usize = 2;
const PLATFORM: usize = 3;

/// A solid that stands on the ground. `near` and `far` are the Z and the height of its top's two ends.
fn block(near: Vec2, far: Vec2, half_width: f32, material: usize) -> Mesh {
    let corner =
        |side: f32, end: Vec2, is_top: bool| Vec3::new(side * half_width, if is_top { end.y } else { 0.0 }, end.x);
    let faces = [
        [(-1.0, near, true), (-1.0, far, true), (1.0, far, true), (1.0, near, true)],
        [(-1.0, near, false), (-1.0, near, true), (1.0, near, true), (1.0, near, false)],
        [(1.0, far, false), (1.0, far, true), (-1.0, far, true), (-1.0, far, false)],
        [(1.0, near, false), (1.0, near, true), (1.0, far, true), (1.0, far, false)],
        [(-1.0, far, false), (-1.0, far, true), (-1.0, near, true), (-1.0, near, false)],
    ];
    let mut mesh = Mesh { material: Some(material), ..Mesh::default() };
    for face in faces {
        let [a, b, c, d] = face.map(|(side, end, is_top)| corner(side, end, is_top));
        // A ramp has no face at its foot.
        let Some(normal) = (c - a).cross(d - b).try_normalize() else { continue };
        let first = mesh.positions.len() as u32;
        mesh.positions.extend([a, b, c, d]);
        mesh.normals.extend([normal; 4]);
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    mesh
}

fn level_block(from_z: f32, to_z: f32, height: f32, material: usize) -> Mesh {
    block(Vec2::new(from_z.min(to_z), height), Vec2::new(from_z.max(to_z), height), HALF_WIDTH, material)
}

/// The steps below a landing whose edge is at `edge_z`. They go down toward +Z where `way` is 1, and −Z where it is −1.
fn stairs(edge_z: f32, way: f32) -> impl Iterator<Item = Mesh> {
    (1..RISERS).map(move |step| {
        let front = edge_z + way * TREAD * f32::from(step);
        level_block(front - way * TREAD, front, RISER * f32::from(RISERS - step), usize::from(step % 2))
    })
}

pub fn model() -> Result<Model, PoseError> {
    let top = RISER * f32::from(RISERS);
    let ramp_length = top / RAMP_DEGREES.to_radians().tan();
    let mut still = vec![
        block(Vec2::new(5.0 - ramp_length, 0.0), Vec2::new(5.0, top), HALF_WIDTH, RAMP),
        level_block(5.0, 7.0, top, 0),
        level_block(12.0, 14.0, top, 0),
        block(Vec2::new(14.0, top), Vec2::new(14.0 + ramp_length, 0.0), HALF_WIDTH, RAMP),
    ];
    still.extend(stairs(7.0, 1.0).chain(stairs(12.0, -1.0)));
    // It is wide enough that the way along +Z always leads onto it.
    let [near, far] = [-1.5, 1.5].map(|offset| Vec2::new(PLATFORM_AT as f32 + offset, 0.12));
    let platform = block(near, far, HALF_WIDTH + PLATFORM_SWAY, PLATFORM);

    let shares = (0..=SWAY_KEYS).map(|key| f32::from(key) / f32::from(SWAY_KEYS));
    let (times, places): (Vec<f32>, Vec<Vec3>) =
        shares.map(|share| (share * SWAY_SECONDS, Vec3::X * PLATFORM_SWAY * (TAU * share).sin())).unzip();
    let sway = Track::translation(1, Interpolation::Linear, &times, &places)?;

    let mut parts: Vec<Part> = still.into_iter().map(|mesh| Part::new(0, None, Arc::new(mesh))).collect();
    parts.push(Part::new(1, None, Arc::new(platform)));
    Ok(Model {
        skeleton: Skeleton::new(["ground", "platform"].map(|name| Joint::new(name, None, Transform::IDENTITY)).into())?,
        parts,
        materials: COLOURS.map(|colour| Material { colour, ..Material::default() }).into(),
        clips: vec![Clip::new("sway", SWAY_SECONDS, vec![sway])?],
        ..Model::empty()
    })
}
