//! glTF 2.0, as .glb or .gltf.
//!
//! Only the `gltf` crate's JSON types are used. Its readers panic on indices and offsets that a damaged file gets wrong.

mod accessor;
mod clips;
mod compression;
mod container;
mod error;
mod instances;
mod json;
mod materials;
mod meshes;
mod pointer;

pub(super) use error::GltfError;

use super::{
    limits,
    model::{GltfSource, Model, Part, Skin, unique_names},
    texture::image_type,
};
use crate::runtime::pose::{Joint, Skeleton, Transform};
use container::Container;
use error::Place;
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::{Node, Root};
use std::{collections::HashMap, path::Path, sync::Arc};

pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Model, GltfError> {
    let mut file = Container::open(bytes, path)?;
    let mut warnings = std::mem::take(&mut file.warnings);
    let skeleton = skeleton(&file.root)?;
    let skins =
        (0..file.root.skins.len()).map(|index| skin(&file, index).map_err(|cause| cause.within(Place::Skin(index))));
    let skins = skins.collect::<Result<Vec<_>, _>>()?;
    let parts = parts(&file, &skeleton, &skins)?;
    let (clips, morphs) = clips::read(&file)?;
    let materials = materials::read(&mut file, &mut warnings);
    let uris: Vec<Option<String>> = file.root.images.iter().map(|image| image.uri.clone()).collect();
    let images =
        uris.into_iter().map(|uri| file.fetch(&uri?).ok().filter(|bytes| image_type(bytes).is_some())).collect();
    let source = Some(Arc::new(GltfSource { json: file.json, buffers: file.buffers, images, morphs }));
    let side_files = file.side_files;
    let mut model = Model { skeleton, clips, parts, skins, materials, warnings, side_files, source, ..Model::empty() };
    clips::name_after_file(&mut model, path);
    Ok(model)
}

fn skeleton(root: &Root) -> Result<Skeleton, GltfError> {
    if root.nodes.is_empty() {
        return Err(GltfError::NoNodes);
    }
    let names = unique_names(root.nodes.iter().map(|node| node.name.as_deref()), "node");
    let mut joints: Vec<Joint> =
        names.into_iter().zip(&root.nodes).map(|(name, node)| Joint::new(name, None, rest(node))).collect();
    for (parent, node) in root.nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(|child| child.value()) {
            let joint = joints.get_mut(child).ok_or(GltfError::NoSuchChild { node: parent, child })?;
            if joint.parent.replace(parent).is_some_and(|other| other != parent) {
                return Err(GltfError::TwoParents { node: child });
            }
        }
    }
    Skeleton::new(joints).map_err(GltfError::Skeleton)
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

fn skin(file: &Container, index: usize) -> Result<Skin, GltfError> {
    let skin = &file.root.skins[index];
    let joints: Vec<usize> = skin.joints.iter().map(|joint| joint.value()).collect();
    if let Some(&node) = joints.iter().find(|&&joint| joint >= file.root.nodes.len()) {
        return Err(GltfError::NoSuchJoint { node });
    }
    let joint_from_mesh: Vec<Affine3A> = match skin.inverse_bind_matrices {
        None => vec![Affine3A::IDENTITY; joints.len()],
        Some(matrices) => {
            let matrices = file.numbers(matrices, &[16])?;
            matrices.elements(0.0).map(|columns| Affine3A::from_mat4(Mat4::from_cols_array(&columns))).collect()
        }
    };
    if joint_from_mesh.len() < joints.len() {
        return Err(GltfError::TooFewBindMatrices { matrices: joint_from_mesh.len(), joints: joints.len() });
    }
    Ok(Skin { joints, joint_from_mesh })
}

/// The meshes of the file's scene, or of all its nodes where it has no scene.
fn parts(file: &Container, skeleton: &Skeleton, skins: &[Skin]) -> Result<Vec<Part>, GltfError> {
    let scene =
        file.root.scenes.get(file.root.scene.map_or(0, |scene| scene.value())).filter(|scene| !scene.nodes.is_empty());
    let mut shown = vec![scene.is_none(); file.root.nodes.len()];
    for root in scene.iter().flat_map(|scene| &scene.nodes) {
        *shown.get_mut(root.value()).ok_or(GltfError::NoSuchSceneNode)? = true;
    }
    let mut loaded = HashMap::new();
    let mut parts = Vec::new();
    for &node in skeleton.parents_first() {
        shown[node] |= skeleton.parent(node).is_some_and(|parent| shown[parent]);
        let Node { mesh, skin, .. } = &file.root.nodes[node];
        let Some(index) = mesh.filter(|_| shown[node]).map(|mesh| mesh.value()) else { continue };
        if let std::collections::hash_map::Entry::Vacant(entry) = loaded.entry(index) {
            entry.insert(meshes::read(file, index).map_err(|cause| cause.within(Place::Mesh(index)))?);
        }
        let copies = instances::node_from_copies(file, node).map_err(|cause| cause.within(Place::Node(node)))?;
        for mesh in &loaded[&index] {
            let skin = skin.map(|skin| skin.value()).filter(|_| !mesh.influences.is_empty());
            if let Some(skin) = skin {
                let joints = skins.get(skin).ok_or(GltfError::NoSuchSkin { node, skin })?.joints.len();
                if mesh
                    .influences
                    .iter()
                    .any(|influence| influence.weight > 0.0 && usize::from(influence.slot) >= joints)
                {
                    return Err(GltfError::JointOutsideSkin.within(Place::Mesh(index)));
                }
            }
            limits::PARTS.check(parts.len() + copies.len())?;
            for &node_from_mesh in &copies {
                parts.push(Part { node, skin, mesh: mesh.clone(), node_from_mesh });
            }
        }
    }
    Ok(parts)
}
