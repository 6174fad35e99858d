//! Changes to a hierarchy that touch more than one field.

use crate::{
    analysis::posed,
    import::{model::Model, solids},
    math::rounding::to_places,
    preset::{
        Aiming, Freedom, Hierarchy, PartAxis, PartKind, RigidPart, Shape, ShapeKind, Tip, Vector, hierarchy::turned_by,
    },
    sections::editing::{tidy, unused_name},
};
use glam::{Affine3A, DQuat, EulerRot, Quat, Vec3};

/// A rotation as the degrees that a preset holds.
pub fn degrees_of(rotation: DQuat) -> Vector {
    let (y, x, z) = rotation.normalize().to_euler(EulerRot::YXZ);
    // At a pitch of 90° the other two are one axis, and only their difference means anything.
    let [x, y, z] = if x.cos() < 1e-3 { [x, twist_at_pole(rotation), 0.0] } else { [x, y, z] };
    let [x, y, z] = [x, y, z].map(|angle| to_places(angle.to_degrees(), 2));
    Vector { x, y, z, ..Vector::default() }
}

fn twist_at_pole(rotation: DQuat) -> f64 {
    let across = rotation * glam::DVec3::X;
    (-across.z).atan2(across.x)
}

/// From a part's rest frame to base space.
pub fn base_from_part(part: &RigidPart) -> Affine3A {
    Affine3A::from_rotation_translation(turned_by(&part.frame).as_quat(), part.pivot.to_vec3())
}

/// The muzzle's place and direction in base space, at rest.
pub fn muzzle_at_rest(section: &Hierarchy) -> Option<(Vec3, Vec3)> {
    let (frame, Tip { offset, direction, .. }) =
        (base_from_part(&section.parts[section.find(&section.muzzle.part)?]), &section.muzzle);
    Some((frame.transform_point3(offset.to_vec3()), frame.transform_vector3(direction.to_vec3()).normalize_or(Vec3::Z)))
}

/// Puts the muzzle at a place and a direction in base space, at rest.
pub fn set_muzzle(section: &mut Hierarchy, place: Vec3, direction: Vec3) {
    if let Some(part) = section.find(&section.muzzle.part) {
        let part_from_base = base_from_part(&section.parts[part]).inverse();
        section.muzzle.offset = part_from_base.transform_point3(place).into();
        section.muzzle.direction = part_from_base.transform_vector3(direction).into();
    }
}

/// Gives a part another pivot and frame. Its meshes, its children and the muzzle stay where they are.
pub fn set_pivot(section: &mut Hierarchy, part: usize, pivot: Vector, frame: Vector) {
    let muzzle = muzzle_at_rest(section).filter(|_| section.find(&section.muzzle.part) == Some(part));
    (section.parts[part].pivot, section.parts[part].frame) = (pivot, frame);
    if let Some((place, direction)) = muzzle {
        set_muzzle(section, place, direction);
    }
}

/// Moves a part's pivot and shapes, and those of every part below it.
pub fn move_part(section: &mut Hierarchy, part: usize, by: Vec3) {
    let shift = |place: &mut Vector| *place = (place.to_vec3() + by).into();
    for below in section.subtree(part) {
        let RigidPart { name, pivot, .. } = &mut section.parts[below];
        shift(pivot);
        section
            .authoring
            .shapes
            .iter_mut()
            .filter(|shape| shape.part == *name)
            .for_each(|shape| shift(&mut shape.centre));
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{parent} hangs from {part}, so the links would form a cycle.")]
pub struct CycleError {
    part: String,
    parent: String,
}

/// Links `part` to `parent`, or to nothing. It stays where it is at rest.
pub fn relink(section: &mut Hierarchy, part: usize, parent: Option<usize>) -> Result<(), CycleError> {
    let name = parent.map(|parent| section.parts[parent].name.clone()).unwrap_or_default();
    if section.chain_to_root(parent).contains(&part) {
        return Err(CycleError { part: section.parts[part].name.clone(), parent: name });
    }
    section.parts[part].parent = name;
    Ok(())
}

/// Renames a part wherever it is named. A name that is taken gets a number.
pub fn rename(section: &mut Hierarchy, part: usize, wanted: &str) {
    let old = std::mem::take(&mut section.parts[part].name);
    let new = unused_name(wanted, section.parts.iter().map(|part| part.name.as_str()));
    let Hierarchy { parts, muzzle, authoring, .. } = section;
    let shapes = authoring.shapes.iter_mut().map(|shape| &mut shape.part);
    let remarks = authoring.remarks.iter_mut().map(|remark| &mut remark.part);
    let names = parts.iter_mut().map(|part| &mut part.parent).chain([&mut muzzle.part]).chain(shapes).chain(remarks);
    for name in names.filter(|name| **name == old && !old.is_empty()) {
        name.clone_from(&new);
    }
    parts[part].name = new;
}

/// Removes a part and its shapes. Its children and the muzzle pass to its parent, and stay where they are.
pub fn remove(section: &mut Hierarchy, part: usize) {
    let muzzle = muzzle_at_rest(section);
    let RigidPart { name, parent, .. } = section.parts.remove(part);
    if name.is_empty() || section.find(&name).is_some() {
        return;
    }
    section.authoring.shapes.retain(|shape| shape.part != name);
    for child in section.parts.iter_mut().filter(|child| child.parent == name) {
        child.parent.clone_from(&parent);
    }
    if section.muzzle.part == name {
        section.muzzle.part = parent;
        if let Some((place, direction)) = muzzle {
            set_muzzle(section, place, direction);
        }
    }
}

/// The limits that an axis starts with, for a machine of about `size` metres.
pub fn usual_limits(kind: PartKind, size: f32) -> [f64; 2] {
    let reach = if kind == PartKind::Rotation { 60.0 } else { crate::math::rounding::rounded((0.25 * size).into(), 1) };
    [-reach, reach]
}

/// Makes a part turn or slide. Degrees mean nothing as metres, so its limits and its speed start over.
pub fn set_kind(part: &mut RigidPart, kind: PartKind, size: f32) {
    (part.kind, part.top_speed) = (kind, kind.usual_speed());
    for axis in part.axes_mut() {
        let kept = axis.kind;
        *axis = PartAxis::default();
        set_freedom(axis, kept, usual_limits(kind, size));
    }
}

/// An axis that is limited for the first time gets `limits`.
pub fn set_freedom(axis: &mut PartAxis, kind: Freedom, limits: [f64; 2]) {
    axis.kind = kind;
    if kind == Freedom::Limited && axis.min == axis.max {
        [axis.min, axis.max] = limits;
    }
}

/// Changes the model's unit, and scales the whole machine with it.
pub fn set_unit(section: &mut Hierarchy, metres_per_unit: f64) {
    let factor = metres_per_unit / std::mem::replace(&mut section.metres_per_unit, metres_per_unit);
    if !(factor.is_finite() && factor > 0.0) {
        return;
    }
    let scale = |metres: &mut f64| *metres = crate::math::rounding::rounded(*metres * factor, 7);
    for part in section.parts.iter_mut().filter(|part| part.kind == PartKind::Translation) {
        part.axes_mut().into_iter().flat_map(|axis| [&mut axis.min, &mut axis.max]).for_each(scale);
    }
    let shapes = section.authoring.shapes.iter_mut().flat_map(|shape| [&mut shape.centre, &mut shape.size]);
    let vectors =
        section.parts.iter_mut().map(|part| &mut part.pivot).chain(shapes).chain([&mut section.muzzle.offset]);
    vectors.flat_map(|Vector { x, y, z, .. }| [x, y, z]).for_each(scale);
}

/// The part that moves a node: its own, or that of the nearest node above it.
pub fn part_of_node(section: &Hierarchy, model: &Model, node: usize) -> Option<usize> {
    let own = |node: usize| section.parts.iter().position(|part| part.node == model.skeleton.joints()[node].name);
    model.skeleton.chain_to_root(node).find_map(own)
}

fn base_from_nodes(section: &Hierarchy, model: &Model) -> Vec<Affine3A> {
    let unit = Affine3A::from_scale(Vec3::splat(section.metres_per_unit as f32));
    posed(&model.skeleton, None, 0.0).into_iter().map(|matrix| unit * matrix).collect()
}

/// The point that a node turns about in its file, and its own axes, as a pivot and a frame.
pub fn pivot_of_node(section: &Hierarchy, model: &Model, node: usize) -> (Vector, Vector) {
    pivot_of(model, node, base_from_nodes(section, model)[node])
}

fn pivot_of(model: &Model, node: usize, base_from_node: Affine3A) -> (Vector, Vector) {
    let pivot = base_from_node.transform_point3(model.pivots.get(&node).copied().unwrap_or_default());
    let (_, rotation, _) = base_from_node.to_scale_rotation_translation();
    let rotation = if rotation.is_finite() { rotation } else { Quat::IDENTITY };
    (if pivot.is_finite() { pivot } else { Vec3::ZERO }.into(), degrees_of(rotation.as_dquat().normalize()))
}

/// Makes locked parts of the nodes that are none yet, linked as the model's tree has them.
pub fn add_nodes(section: &mut Hierarchy, model: &Model, nodes: &[usize]) {
    let (skeleton, matrices) = (&model.skeleton, base_from_nodes(section, model));
    for &node in nodes {
        let name = &skeleton.joints()[node].name;
        if section.parts.iter().any(|part| part.node == *name) {
            continue;
        }
        let parent =
            part_of_node(section, model, node).map(|parent| section.parts[parent].name.clone()).unwrap_or_default();
        let own = unused_name(name, section.parts.iter().map(|part| part.name.as_str()));
        let is_below = |part: &&mut RigidPart| {
            part.parent == parent && skeleton.find(&part.node).is_some_and(|other| skeleton.carries(node, other))
        };
        for part in section.parts.iter_mut().filter(is_below) {
            part.parent.clone_from(&own);
        }
        let (pivot, frame) = pivot_of(model, node, matrices[node]);
        section.parts.push(RigidPart { name: own, node: name.clone(), parent, pivot, frame, ..RigidPart::default() });
    }
}

/// The nodes that look like a machine's parts: those that have a mesh, that a skin follows, or that a clip moves.
pub fn likely_nodes(model: &Model) -> Vec<usize> {
    let mut is_likely = crate::analysis::extent::skinned_joints(model);
    let meshes = model.parts.iter().filter(|part| part.skin.is_none()).map(|part| part.node);
    let moved: Vec<usize> = model.clips.iter().flat_map(|clip| clip.tracks.iter()).map(|track| track.joint).collect();
    for &node in &moved {
        is_likely[node] = true;
    }
    // A mesh that only hangs from a moving node is that node's own shape.
    meshes
        .filter(|&node| model.skeleton.parent(node).is_none_or(|parent| !moved.contains(&parent)))
        .for_each(|node| is_likely[node] = true);
    model.skeleton.parents_first().iter().copied().filter(|&node| is_likely[node] || model.parts.is_empty()).collect()
}

/// The least and the greatest corner of the box round what a part moves, at rest, in any frame.
fn bounds_in(frame_from_base: Affine3A, section: &Hierarchy, model: Option<&Model>, part: usize) -> Option<[Vec3; 2]> {
    let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    let mut include = |in_base: Vec3| {
        if in_base.is_finite() {
            let vertex = frame_from_base.transform_point3(in_base);
            min = min.min(vertex);
            max = max.max(vertex);
        }
    };
    for shape in section.authoring.shapes.iter().filter(|shape| shape.part == section.parts[part].name) {
        solids::mesh(shape, Vec3::ZERO).positions.into_iter().for_each(&mut include);
    }
    if let Some(model) = model {
        let matrices = base_from_nodes(section, model);
        for mesh in model.parts.iter().filter(|mesh| part_of_node(section, model, mesh.node) == Some(part)) {
            model.deform(mesh, &matrices, |position, _| include(position));
        }
    }
    min.cmple(max).all().then_some([min, max])
}

/// The least and the greatest corner of the box round a part, in its own rest frame.
pub fn bounds(section: &Hierarchy, model: Option<&Model>, part: usize) -> Option<[Vec3; 2]> {
    bounds_in(base_from_part(&section.parts[part]).inverse(), section, model, part)
}

/// Puts the muzzle on the face of a part that is furthest from its pivot, pointing away. A turret's is at an end of the
/// part's longest side. Where none stands out, it is on its +Z.
pub fn put_muzzle_on(section: &mut Hierarchy, model: Option<&Model>, part: usize) {
    let [min, max] = bounds(section, model, part).unwrap_or_default();
    let faces = [Vec3::Z, Vec3::Y, Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y, Vec3::NEG_X];
    let depth = |way: Vec3| way.dot(min).max(way.dot(max));
    let is_end =
        |way: &Vec3| section.kind == Aiming::Arm || way.z != 0.0 || way.abs().dot(max - min) > 1.25 * (max - min).z;
    let way = faces
        .into_iter()
        .filter(is_end)
        .fold(Vec3::Z, |best, way| if depth(way) > 1.25 * depth(best) { way } else { best });
    let centre = min.midpoint(max);
    let offset = tidy(centre + way * (depth(way) - way.dot(centre)));
    section.muzzle =
        Tip { part: section.parts[part].name.clone(), offset, direction: way.into(), ..section.muzzle.clone() };
}

/// Adds a shape to a part, or to the base, standing on `foot`.
pub fn add_shape(section: &mut Hierarchy, part: Option<usize>, kind: ShapeKind, foot: Vec3, size: f32) {
    let part = part.map(|part| section.parts[part].name.clone()).unwrap_or_default();
    let shapes = &mut section.authoring.shapes;
    let colour = ["#8f9aa8", "#e08a2e", "#4f86c6", "#6aa86a"][shapes.len() % 4].to_owned();
    let (centre, size) = (tidy(foot + Vec3::Y * size / 2.0), tidy(Vec3::splat(size)));
    shapes.push(Shape { part, kind, centre, size, colour, ..Shape::default() });
}

/// Adds a part that is one shape, on top of `parent` and linked to it, and turning about Y. Gives its index.
pub fn add_solid_part(section: &mut Hierarchy, model: Option<&Model>, parent: Option<usize>, kind: ShapeKind) -> usize {
    let below = parent.and_then(|parent| bounds_in(Affine3A::IDENTITY, section, model, parent));
    let (foot, size) = match below {
        Some([min, max]) => (min.midpoint(max).with_y(max.y), (0.6 * (max - min).max_element()).clamp(0.02, 0.5)),
        None => (parent.map_or(Vec3::ZERO, |parent| section.parts[parent].pivot.to_vec3()), 0.5),
    };
    let mut part = RigidPart {
        name: unused_name(&kind.to_string(), section.parts.iter().map(|part| part.name.as_str())),
        parent: parent.map(|parent| section.parts[parent].name.clone()).unwrap_or_default(),
        pivot: tidy(foot),
        ..RigidPart::default()
    };
    part.y.kind = Freedom::Free;
    section.parts.push(part);
    add_shape(section, Some(section.parts.len() - 1), kind, foot, size);
    section.parts.len() - 1
}

/// What the end that aims is called.
pub fn tip_name(section: &Hierarchy) -> &'static str {
    if section.kind == Aiming::Turret { "muzzle" } else { "tip" }
}
