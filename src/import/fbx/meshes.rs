//! An FBX scene's meshes and skins.

use super::{Joints, error::FbxError, matrix, vector};
use crate::import::{
    limits,
    model::{Influence, Mesh, Model, Part, Skin},
};
use glam::Affine3A;
use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

/// A vertex follows no more joints than this, its heaviest.
const MOST_INFLUENCES: usize = 8;

/// What the copies of one part of a mesh have in common.
#[derive(PartialEq, Eq, Hash)]
struct SharedPart {
    mesh: u32,
    part: u32,
    material: Option<usize>,
}

pub(super) fn add(model: &mut Model, nodes: &[&ufbx::Node], joints: &Joints) -> Result<(), FbxError> {
    let mut made = HashMap::new();
    for (node, owner, mesh) in
        nodes.iter().enumerate().filter_map(|(node, owner)| Some((node, owner, owner.mesh.as_ref()?)))
    {
        let deformer = mesh
            .skin_deformers
            .first()
            .filter(|skin| !skin.clusters.is_empty() && skin.clusters.len() < usize::from(u16::MAX));
        let skin = deformer.map(|deformer| {
            let bone = |cluster: &ufbx::SkinCluster| {
                cluster.bone_node.as_ref().and_then(|bone| joints[bone.element.typed_id as usize])
            };
            let bound = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
                bone(cluster).map_or((node, Affine3A::IDENTITY), |bone| (bone, matrix(&cluster.geometry_to_bone)))
            };
            let is_loose = |vertex: &ufbx::SkinVertex| vertex.num_weights == 0;
            // A vertex with no weight follows the mesh's own node, in the last slot.
            let loose = deformer.vertices.iter().any(is_loose).then_some((node, Affine3A::IDENTITY));
            let (joints, joint_from_mesh) = deformer.clusters.iter().map(bound).chain(loose).unzip();
            model.skins.push(Skin { joints, joint_from_mesh });
            model.skins.len() - 1
        });
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let material = owner.materials.get(part.index as usize).map(|material| material.element.typed_id as usize);
            let shared = match made.entry(SharedPart { mesh: mesh.element.typed_id, part: part.index, material }) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let mesh = Mesh { material, ..triangles(mesh, part, deformer.map(AsRef::as_ref)) };
                    if !mesh.positions.iter().all(|position| position.is_finite()) {
                        return Err(FbxError::VertexNotFinite { mesh: owner.element.name.to_string() });
                    }
                    entry.insert(Arc::new(mesh))
                }
            };
            model.parts.push(Part::new(node, skin, shared.clone()));
            limits::PARTS.check(model.parts.len())?;
        }
    }
    Ok(())
}

fn triangles(source: &ufbx::Mesh, part: &ufbx::MeshPart, skin: Option<&ufbx::SkinDeformer>) -> Mesh {
    let (mut mesh, mut corners, mut known) = (Mesh::default(), Vec::new(), HashMap::new());
    let each = skin.map_or(0, |skin| skin.max_weights_per_vertex.clamp(1, MOST_INFLUENCES));
    for &face in part.face_indices.iter() {
        let count = ufbx::triangulate_face_vec(&mut corners, source, source.faces[face as usize]) as usize;
        for corner in corners.iter().take(3 * count).map(|&corner| corner as usize) {
            let (vertex, normal) =
                (source.vertex_indices[corner], vector(source.vertex_normal[corner]).normalize_or(glam::Vec3::Y));
            // FBX's V runs upward.
            let uv =
                source.vertex_uv.exists.then(|| source.vertex_uv[corner]).map(|uv| [uv.x as f32, 1.0 - uv.y as f32]);
            let key = (vertex, normal.to_array().map(f32::to_bits), uv.map(|uv| uv.map(f32::to_bits)));
            let index = *known.entry(key).or_insert_with(|| {
                mesh.positions.push(vector(source.vertex_position[corner]));
                mesh.normals.push(normal);
                mesh.uvs.extend(uv);
                mesh.influences.extend(skin.into_iter().flat_map(|skin| influences(skin, vertex as usize, each)));
                mesh.positions.len() as u32 - 1
            });
            mesh.indices.push(index);
        }
    }
    mesh
}

/// ufbx sorts a vertex's weights, heaviest first.
fn influences(skin: &ufbx::SkinDeformer, vertex: usize, count: usize) -> Vec<Influence> {
    let own = skin
        .vertices
        .get(vertex)
        .and_then(|own| skin.weights.get(own.weight_begin as usize..)?.get(..count.min(own.num_weights as usize)));
    let total: f64 = own.into_iter().flatten().map(|weight| weight.weight).sum();
    let mut found = vec![Influence::default(); count];
    match own.filter(|_| total > 0.0 && total.is_finite()) {
        Some(own) => {
            let influence = |weight: &ufbx::SkinWeight| Influence {
                slot: weight.cluster_index as u16,
                weight: (weight.weight / total) as f32,
            };
            found.iter_mut().zip(own).for_each(|(found, weight)| *found = influence(weight));
        }
        None => {
            found[0] = Influence {
                slot: if own.is_some_and(<[_]>::is_empty) { skin.clusters.len() as u16 } else { 0 },
                weight: 1.0,
            }
        }
    }
    found
}
