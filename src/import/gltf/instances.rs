//! The copies of a mesh that `EXT_mesh_gpu_instancing` gives one node.

use super::{container::Container, error::GltfError};
use crate::import::limits;
use glam::{Affine3A, Quat, Vec3};
use gltf::json::Index;

const EXTENSION: &str = "EXT_mesh_gpu_instancing";

/// Where each copy of a node's mesh is, in the node's space. Without the extension there is one.
pub(super) fn node_from_copies(file: &Container, node: usize) -> Result<Vec<Affine3A>, GltfError> {
    let attributes = &file.json["nodes"][node]["extensions"][EXTENSION]["attributes"];
    let translations = attribute(file, &attributes["TRANSLATION"], Vec3::from_array)?;
    let rotations = attribute(file, &attributes["ROTATION"], Quat::from_array)?;
    let scales = attribute(file, &attributes["SCALE"], Vec3::from_array)?;
    let lengths = [translations.len(), rotations.len(), scales.len()];
    let count = lengths.into_iter().fold(1, usize::max);
    if lengths.iter().any(|&length| length != 0 && length != count) {
        return Err(GltfError::UnevenInstances);
    }
    let copy = |index: usize| {
        let rotation = rotations.get(index).map(|own| own.normalize()).filter(|own| own.is_finite());
        Affine3A::from_scale_rotation_translation(
            scales.get(index).copied().unwrap_or(Vec3::ONE),
            rotation.unwrap_or_default(),
            translations.get(index).copied().unwrap_or_default(),
        )
    };
    Ok((0..count).map(copy).collect())
}

/// One value for each copy, or none where the attribute is not given.
fn attribute<T, const WIDTH: usize>(
    file: &Container,
    accessor: &serde_json::Value,
    make: fn([f32; WIDTH]) -> T,
) -> Result<Vec<T>, GltfError> {
    let Some(index) = accessor.as_u64() else { return Ok(Vec::new()) };
    let numbers = file.numbers(Index::new(u32::try_from(index).unwrap_or(u32::MAX)), &[WIDTH])?;
    limits::PARTS.check(numbers.len())?;
    Ok(numbers.elements(0.0).map(make).collect())
}
