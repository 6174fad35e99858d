//! The surfer's board, and the pendulum.

use crate::loft::Loft;
use animtune::{
    glam::Vec3,
    import::model::{Material, Mesh, Model, Part},
    runtime::pose::{Joint, PoseError, Skeleton, Transform},
};
use std::sync::Arc;

/// A model of rigid shapes, each with its node and its colour.
fn rigid(joints: Vec<Joint>, shapes: &[(usize, [f32; 3], Loft<'_>)]) -> Result<Model, PoseError> {
    let part = |(material, &(node, _, loft)): (usize, &(usize, [f32; 3], Loft<'_>))| {
        Part::new(node, None, Arc::new(rigid_mesh(&[loft], material)))
    };
    Ok(Model {
        skeleton: Skeleton::new(joints)?,
        parts: shapes.iter().enumerate().map(part).collect(),
        materials: shapes
            .iter()
            .map(|&(_, [r, g, b], _)| Material { colour: [r, g, b, 1.0], ..Material::default() })
            .collect(),
        ..Model::empty()
    })
}

pub fn rigid_mesh(lofts: &[Loft<'_>], material: usize) -> Mesh {
    let mut mesh = Mesh { material: Some(material), ..Mesh::default() };
    lofts.iter().for_each(|loft| loft.add_to(&mut mesh, |_| Default::default()));
    Mesh { normals: mesh.smooth_normals(), influences: Vec::new(), ..mesh }
}

/// 1.7 m long with its nose toward +Z, and its deck at y = 0.
pub fn board() -> Result<Model, PoseError> {
    let deck = [[-0.35, 0.205, -0.05, 0.0], [-0.05, 0.225, -0.055, 0.0], [0.3, 0.21, -0.05, 0.0]];
    let stripe = [[-0.4, 0.022, -0.02, 0.003], [0.4, 0.022, -0.02, 0.003]];
    let shapes = [
        (0, [0.02, 0.42, 0.44], Loft::forward(Vec3::ZERO, &deck, [0.42, 0.62], 3.5)),
        (0, [0.85, 0.83, 0.75], Loft::forward(Vec3::ZERO, &stripe, [0.02; 2], 4.0)),
    ];
    rigid(vec![Joint::new("board", None, Transform::IDENTITY)], &shapes)
}

pub const PENDULUM_LINKS: [&str; 4] = ["link_1", "link_2", "link_3", "link_4"];

/// Four links and a bob, hanging from 1.8 m.
pub fn pendulum() -> Result<Model, PoseError> {
    const LINK: f32 = 0.36;
    let mut joints = vec![Joint::new("mount", None, Transform::from_translation(Vec3::Y * 1.8))];
    let (rod, pin, bob) = (
        [[-LINK, 0.022, -0.022, 0.022], [0.0, 0.03, -0.03, 0.03]],
        [[0.0, 0.045, -0.045, 0.045]],
        [[-LINK - 0.05, 0.12, -0.12, 0.12]],
    );
    let bar = [[-0.12, 0.16, 0.0, 0.07], [0.12, 0.16, 0.0, 0.07]];
    let mut shapes = vec![(0, [0.05, 0.06, 0.08], Loft::forward(Vec3::ZERO, &bar, [0.01; 2], 5.0))];
    for (parent, name) in PENDULUM_LINKS.into_iter().enumerate() {
        joints.push(Joint::new(
            name,
            Some(parent),
            Transform::from_translation(Vec3::NEG_Y * if parent == 0 { 0.0 } else { LINK }),
        ));
        shapes.push((parent + 1, [0.74, 0.72, 0.68], Loft::upright(Vec3::ZERO, &rod, [0.01; 2])));
        shapes.push((parent + 1, [0.05, 0.3, 0.62], Loft::upright(Vec3::ZERO, &pin, [0.045; 2])));
    }
    shapes.push((PENDULUM_LINKS.len(), [0.9, 0.26, 0.04], Loft::upright(Vec3::ZERO, &bob, [0.12; 2])));
    rigid(joints, &shapes)
}
