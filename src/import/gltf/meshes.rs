//! glTF's primitives as triangle meshes. Points and lines are not drawn.

use super::{accessor::Numbers, container::Container, error::GltfError};
use crate::import::model::{Influence, Mesh};
use glam::{Affine2, Vec2, Vec3};
use gltf::json::{
    mesh::{Mode, Primitive, Semantic},
    validation::Checked::Valid,
};
use std::sync::Arc;

pub(super) fn read(file: &Container, index: usize) -> Result<Vec<Arc<Mesh>>, GltfError> {
    let mesh = file.root.meshes.get(index).ok_or(GltfError::DoesNotExist)?;
    mesh.primitives
        .iter()
        .filter_map(|primitive| triangles(file, primitive).map(|mesh| mesh.map(Arc::new)).transpose())
        .collect()
}

fn triangles(file: &Container, primitive: &Primitive) -> Result<Option<Mesh>, GltfError> {
    let accessor = |semantic: Semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let Some(positions) = accessor(Semantic::Positions) else { return Ok(None) };
    let positions: Vec<Vec3> = file.numbers(positions, &[3])?.elements(0.0).map(Vec3::from).collect();
    let count = positions.len();
    let attribute = |semantic: Semantic, widths: &[usize]| -> Result<Option<Numbers>, GltfError> {
        match accessor(semantic.clone()).map(|index| file.numbers(index, widths)).transpose()? {
            Some(numbers) if numbers.len() != count => {
                Err(GltfError::AttributeCount { semantic, values: numbers.len(), vertices: count })
            }
            numbers => Ok(numbers),
        }
    };
    let corners = match primitive.indices {
        Some(indices) => file.numbers(indices, &[1])?.integers(),
        None => (0..count as u32).collect(),
    };
    if corners.iter().any(|&corner| corner as usize >= count) {
        return Err(GltfError::NoSuchVertex);
    }
    let indices: Vec<u32> = match primitive.mode {
        Valid(Mode::Triangles) => corners.chunks_exact(3).flatten().copied().collect(),
        Valid(Mode::TriangleStrip) => {
            corners.windows(3).enumerate().flat_map(|(i, c)| [c[0], c[1 + i % 2], c[2 - i % 2]]).collect()
        }
        Valid(Mode::TriangleFan) => corners.windows(2).skip(1).flat_map(|c| [corners[0], c[0], c[1]]).collect(),
        _ => Vec::new(),
    };
    if indices.is_empty() {
        return Ok(None);
    }

    let mut sets = Vec::new();
    for set in 0.. {
        let (Some(slots), Some(weights)) =
            (attribute(Semantic::Joints(set), &[4])?, attribute(Semantic::Weights(set), &[4])?)
        else {
            break;
        };
        sets.push((slots.integers(), weights.elements::<4>(0.0).collect::<Vec<_>>()));
    }
    let material = primitive.material.map(|index| index.value()).filter(|&index| index < file.root.materials.len());
    let (uv_set, uv_transform) =
        material.map_or((0, Affine2::IDENTITY), |index| super::materials::uv_mapping(&file.root.materials[index]));
    let place = |uv: [f32; 2]| uv_transform.transform_point2(Vec2::from(uv)).to_array();
    let mut mesh = Mesh {
        normals: attribute(Semantic::Normals, &[3])?
            .map_or_else(Vec::new, |normals| normals.elements(0.0).map(Vec3::from).collect()),
        uvs: attribute(Semantic::TexCoords(uv_set), &[2])?
            .map_or_else(Vec::new, |uvs| uvs.elements(0.0).map(place).collect()),
        colours: attribute(Semantic::Colors(0), &[3, 4])?
            .map_or_else(Vec::new, |colours| colours.elements(1.0).collect()),
        influences: (0..count).flat_map(|vertex| influences(&sets, vertex)).collect(),
        positions,
        indices,
        material,
    };
    if mesh.normals.is_empty() {
        mesh.normals = mesh.smooth_normals();
    }
    Ok(Some(mesh))
}

/// A vertex's influences from every set of four, scaled to sum to 1. With no weight at all it follows its first joint.
fn influences(sets: &[(Vec<u32>, Vec<[f32; 4]>)], vertex: usize) -> impl Iterator<Item = Influence> {
    let given = move || {
        sets.iter()
            .flat_map(move |(slots, weights)| (0..4).map(move |i| (slots[4 * vertex + i], weights[vertex][i].max(0.0))))
    };
    let total: f32 = given().map(|(_, weight)| weight).sum();
    given().enumerate().map(move |(index, (slot, weight))| Influence {
        slot: u16::try_from(slot).unwrap_or(u16::MAX),
        weight: if total > 0.0 { weight / total } else { f32::from(index == 0) },
    })
}
