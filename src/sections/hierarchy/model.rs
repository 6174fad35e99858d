//! The model that a machine's shapes make.

use crate::{
    import::{
        model::{Material, Mesh, Model, Part},
        solids,
    },
    preset::{Hierarchy, hierarchy::upward},
    runtime::{
        HierarchyRig,
        pose::{Joint, Transform},
    },
};
use glam::Vec3;
use std::sync::Arc;

/// `model` with the section's shapes added, and the rig that moves all of it.
///
/// Each part that has shapes or no node gets a node at its pivot. Each shape gets one below that, in the section's order,
/// and these are the model's last nodes.
pub fn assemble(section: &Hierarchy, model: &Model) -> (Model, HierarchyRig) {
    let (shapes, first, scale) =
        (&section.authoring.shapes, model.skeleton.joints().len(), section.metres_per_unit as f32);
    let own_node = |part: usize| model.skeleton.find(&section.parts[part].node);
    let needs_node =
        |&part: &usize| own_node(part).is_none() || shapes.iter().any(|shape| shape.part == section.parts[part].name);
    let made: Vec<usize> = (0..section.parts.len()).filter(needs_node).collect();
    let node_of = |part: usize| made.binary_search(&part).ok().map(|index| first + 1 + index);
    let pivot = |part: Option<usize>| part.map_or(Vec3::ZERO, |part| section.parts[part].pivot.to_vec3());
    let below = |name: &str, holder: Option<usize>, place: Vec3| {
        Joint::new(name, holder.and_then(node_of).or(Some(first)), Transform::from_translation(place - pivot(holder)))
    };

    let mut joints =
        vec![Joint::new("machine", None, Transform { scale: Vec3::splat(scale.recip()), ..Transform::IDENTITY })];
    let parents = section.parents();
    for &part in &made {
        let holder = upward(&parents, parents[part]).find(|&other| node_of(other).is_some());
        joints.push(below(&section.parts[part].name, holder, pivot(Some(part))));
    }
    let mut parts = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        let (centre, material) = (shape.centre.to_vec3(), Some(model.materials.len() + index));
        let mesh = Arc::new(Mesh { material, ..solids::mesh(shape, centre) });
        parts.push(Part::new(first + joints.len(), None, mesh));
        joints.push(below(&format!("{}_{}", shape.kind, index + 1), section.find(&shape.part), centre));
    }
    let Some(mut whole) = model.with_nodes(joints) else {
        return (model.clone(), HierarchyRig::of_nodes(&[], &model.skeleton, scale));
    };
    whole.parts.append(&mut parts);
    whole.materials.extend(shapes.iter().map(|shape| shape.rgb().map(Material::of_srgb).unwrap_or_default()));
    let nodes = |part: usize| [own_node(part), node_of(part)].into_iter().flatten().map(move |node| (node, part));
    let rig =
        HierarchyRig::of_nodes(&(0..section.parts.len()).flat_map(nodes).collect::<Vec<_>>(), &whole.skeleton, scale);
    (whole, rig)
}
