//! glTF 2.0, as .glb or .gltf.
//!
//! Only the `gltf` crate's JSON types are used. Its readers panic on indices and offsets that a damaged file gets wrong.

mod accessor;
mod clips;
mod compression;
mod container;
mod materials;
mod meshes;

use super::model::{FileUnit, GltfSource, Model, Part, Skin, image_type, unique_names};
use crate::runtime::pose::{Joint, Skeleton, Transform};
use container::Container;
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::{Node, Root};
use std::{collections::HashMap, path::Path, sync::Arc};

pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Model, String> {
    let mut file = Container::open(bytes, path)?;
    let mut warnings = Vec::new();
    let skeleton = skeleton(&file.root)?;
    let skins =
        (0..file.root.skins.len()).map(|index| skin(&file, index).map_err(|cause| format!("skins[{index}]: {cause}")));
    let skins = skins.collect::<Result<Vec<_>, _>>()?;
    let parts = parts(&file, &skeleton, &skins)?;
    let (clips, morphs) = clips::read(&file)?;
    let materials = materials::read(&mut file, &mut warnings);
    let uris: Vec<Option<String>> = file.root.images.iter().map(|image| image.uri.clone()).collect();
    let images =
        uris.into_iter().map(|uri| file.fetch(&uri?).ok().filter(|bytes| image_type(bytes).is_some())).collect();
    let source = Some(Arc::new(GltfSource { json: file.json, buffers: file.buffers, images, morphs }));
    Ok(Model {
        skeleton,
        clips,
        parts,
        skins,
        materials,
        warnings,
        side_files: file.side_files,
        source,
        unit: FileUnit::Metres,
    })
}

fn skeleton(root: &Root) -> Result<Skeleton, String> {
    if root.nodes.is_empty() {
        return Err("the model has no nodes".to_owned());
    }
    let names = unique_names(root.nodes.iter().map(|node| node.name.as_deref()), "node");
    let mut joints: Vec<Joint> =
        names.into_iter().zip(&root.nodes).map(|(name, node)| Joint::new(name, None, rest(node))).collect();
    for (parent, node) in root.nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(|child| child.value()) {
            let joint =
                joints.get_mut(child).ok_or_else(|| format!("nodes[{parent}]: child {child} does not exist"))?;
            if joint.parent.replace(parent).is_some_and(|other| other != parent) {
                return Err(format!("nodes[{child}] has two parents"));
            }
        }
    }
    Skeleton::new(joints).map_err(|error| format!("nodes: {error}"))
}

fn rest(node: &Node) -> Transform {
    if let Some(columns) = node.matrix {
        let matrix = Mat4::from_cols_array(&columns);
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        return Transform {
            translation,
            rotation: if rotation.is_finite() { rotation } else { Quat::IDENTITY },
            scale,
        };
    }
    Transform {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

fn skin(file: &Container, index: usize) -> Result<Skin, String> {
    let skin = &file.root.skins[index];
    let joints: Vec<usize> = skin.joints.iter().map(|joint| joint.value()).collect();
    if let Some(missing) = joints.iter().find(|&&joint| joint >= file.root.nodes.len()) {
        return Err(format!("node {missing} does not exist"));
    }
    let joint_from_mesh: Vec<Affine3A> = match skin.inverse_bind_matrices {
        None => vec![Affine3A::IDENTITY; joints.len()],
        Some(matrices) => {
            let matrices = file.numbers(matrices, &[16])?;
            matrices.elements(0.0).map(|columns| Affine3A::from_mat4(Mat4::from_cols_array(&columns))).collect()
        }
    };
    if joint_from_mesh.len() < joints.len() {
        return Err(format!("it has {} inverse bind matrices for {} joints", joint_from_mesh.len(), joints.len()));
    }
    Ok(Skin { joints, joint_from_mesh })
}

/// The meshes of the file's scene, or of all its nodes where it has no scene.
fn parts(file: &Container, skeleton: &Skeleton, skins: &[Skin]) -> Result<Vec<Part>, String> {
    let scene =
        file.root.scenes.get(file.root.scene.map_or(0, |scene| scene.value())).filter(|scene| !scene.nodes.is_empty());
    let mut shown = vec![scene.is_none(); file.root.nodes.len()];
    for root in scene.iter().flat_map(|scene| &scene.nodes) {
        *shown.get_mut(root.value()).ok_or("the scene has a node that does not exist")? = true;
    }
    let mut loaded = HashMap::new();
    let mut parts = Vec::new();
    for &node in skeleton.parents_first() {
        shown[node] |= skeleton.parent(node).is_some_and(|parent| shown[parent]);
        let Node { mesh, skin, .. } = &file.root.nodes[node];
        let Some(index) = mesh.filter(|_| shown[node]).map(|mesh| mesh.value()) else { continue };
        if let std::collections::hash_map::Entry::Vacant(entry) = loaded.entry(index) {
            entry.insert(meshes::read(file, index).map_err(|cause| format!("meshes[{index}]: {cause}"))?);
        }
        for mesh in &loaded[&index] {
            let skin = skin.map(|skin| skin.value()).filter(|_| !mesh.influences.is_empty());
            if let Some(skin) = skin {
                let joints =
                    skins.get(skin).ok_or_else(|| format!("nodes[{node}]: skin {skin} does not exist"))?.joints.len();
                if mesh
                    .influences
                    .iter()
                    .any(|influence| influence.weight > 0.0 && usize::from(influence.slot) >= joints)
                {
                    return Err(format!("meshes[{index}]: a vertex is bound to a joint that its skin does not have"));
                }
            }
            parts.push(Part { node, skin, mesh: mesh.clone() });
        }
    }
    Ok(parts)
}
