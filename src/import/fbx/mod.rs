//! FBX, binary or ASCII, brought to metres with Y up. ufbx bakes its pivots, layers and curves into plain keys.

mod error;
mod materials;
mod meshes;

pub(super) use error::FbxError;

use super::{
    limits,
    model::{FileUnit, Model, unique_names},
};
use crate::runtime::pose::{Clip, Interpolation, Joint, Pose, Skeleton, Track, Transform, clip::Property};
use glam::{Affine3A, DQuat, DVec3, Vec3, Vec4};
use std::path::Path;

const MOST_BYTES: usize = 1 << 30;

fn vector(vector: ufbx::Vec3) -> Vec3 {
    DVec3::new(vector.x, vector.y, vector.z).as_vec3()
}

fn rotation(turn: ufbx::Quat) -> glam::Quat {
    DQuat::from_xyzw(turn.x, turn.y, turn.z, turn.w).as_quat()
}

fn matrix(m: &ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|value| value as f32))
}

fn limited() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: MOST_BYTES, ..Default::default() }
}

/// For each of the scene's nodes, its joint. The scene's own root has none, and nor do cameras, lights and their targets.
type Joints = Vec<Option<usize>>;

pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Model, FbxError> {
    let options = ufbx::LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        node_depth_limit: limits::DEPTH.1 as u32,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options)?;
    limits::NODES.check(scene.nodes.len())?;
    let is_stray = |node: &ufbx::Node| {
        let is_alone = node.node_depth == 1 && node.mesh.is_none() && node.bone.is_none() && !scene.bones.is_empty();
        node.children.is_empty() && (node.camera.is_some() || node.light.is_some() || is_alone)
    };
    let is_kept = |node: &ufbx::Node| !node.is_root && !is_stray(node);
    let nodes: Vec<&ufbx::Node> = scene.nodes.iter().map(AsRef::as_ref).filter(|node| is_kept(node)).collect();
    if nodes.is_empty() {
        return Err(FbxError::NoNodes);
    }
    let mut joints: Joints = vec![None; scene.nodes.len()];
    nodes.iter().enumerate().for_each(|(joint, node)| joints[node.element.typed_id as usize] = Some(joint));
    let names = unique_names(nodes.iter().map(|node| Some(&*node.element.name)), "node");
    let joint = |(name, node): (String, &&ufbx::Node)| {
        let ufbx::Transform { translation, rotation: turn, scale } = node.local_transform;
        let parent = node.parent.as_ref().and_then(|parent| joints[parent.element.typed_id as usize]);
        Joint::new(
            name,
            parent,
            Transform { translation: vector(translation), rotation: rotation(turn), scale: vector(scale) },
        )
    };
    let skeleton = Skeleton::new(names.into_iter().zip(&nodes).map(joint).collect()).map_err(FbxError::Skeleton)?;
    let clips = takes(&scene, &joints, &skeleton, path)?;
    let unit = Some(scene.metadata.geometry_scale as f32).filter(|unit| unit.is_normal()).unwrap_or(1.0);
    let mut model = Model { skeleton, clips, unit: FileUnit::Converted(unit.abs()), ..Model::empty() };
    for (joint, node) in nodes.iter().enumerate() {
        model.pivots.extend(pivot(node).map(|pivot| (joint, pivot)));
        let holder = node.scale_helper.as_ref().and_then(|helper| joints[helper.element.typed_id as usize]);
        model.scale_holders.extend(holder.map(|holder| (joint, holder)));
    }
    materials::add(&mut model, &scene, path);
    meshes::add(&mut model, &nodes, &joints)?;
    Ok(model)
}

/// The point of a node's own space that its rotation leaves in place, unless that is its origin.
///
/// FBX scales a point about the scaling pivot, moves it by the scaling offset, and then turns it about the rotation pivot.
fn pivot(node: &ufbx::Node) -> Option<Vec3> {
    let property = |name: &str, usual: Vec3| match node.element.props.find_prop(name) {
        Some(own) => DVec3::new(own.value_vec4.x, own.value_vec4.y, own.value_vec4.z).as_vec3(),
        None => usual,
    };
    let [rotation_pivot, scaling_pivot, scaling_offset] =
        ["RotationPivot", "ScalingPivot", "ScalingOffset"].map(|name| property(name, Vec3::ZERO));
    let in_file =
        scaling_pivot + (rotation_pivot - scaling_offset - scaling_pivot) / property("Lcl Scaling", Vec3::ONE);
    // What ufbx has done to the node's space, to bring it to metres and to make up for a parent's scale.
    let unit = (node.adjust_translation_scale / node.adjust_post_scale) as f32;
    let pivot = rotation(node.adjust_post_rotation).inverse() * in_file * unit;
    (pivot.is_finite() && pivot != Vec3::ZERO).then_some(pivot)
}

fn take(scene: &ufbx::Scene, stack: &ufbx::AnimStack, name: &str, joints: &Joints) -> Result<Clip, FbxError> {
    let options = ufbx::BakeOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        trim_start_time: true,
        resample_rate: 60.0,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options)?;
    let mut tracks: Vec<Track> = Vec::new();
    for (node, joint) in baked.nodes.iter().filter_map(|node| Some((node, (*joints.get(node.typed_id as usize)?)?))) {
        let vectors = |keys: &[ufbx::BakedVec3]| {
            keys.iter().map(|key| (key.time as f32, vector(key.value).extend(0.0))).collect()
        };
        let turns = node.rotation_keys.iter().map(|key| (key.time as f32, Vec4::from(rotation(key.value)))).collect();
        let keys: [(Vec<f32>, Vec<Vec4>); 3] = [vectors(&node.translation_keys), turns, vectors(&node.scale_keys)];
        for (property, (times, values)) in Property::ALL.into_iter().zip(keys).filter(|(_, keys)| !keys.0.is_empty()) {
            tracks.push(Track::new(joint, property, Interpolation::Linear, times, values)?);
        }
    }
    // A take's own span says what plays. Where it has none, its keys do.
    let last_key = || tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
    let duration = Some(baked.playback_duration as f32).filter(|&seconds| seconds > 0.0).unwrap_or_else(last_key);
    Ok(Clip::new(name, duration, tracks)?.trimmed())
}

/// The takes that move. Exporters add a still one, and give every file's the same name, so a lone one is named after its
/// file.
fn takes(scene: &ufbx::Scene, joints: &Joints, skeleton: &Skeleton, path: &Path) -> Result<Vec<Clip>, FbxError> {
    let names = unique_names(scene.anim_stacks.iter().map(|stack| Some(&*stack.element.name)), "clip");
    let read = |(name, stack): (&String, &ufbx::Ref<ufbx::AnimStack>)| {
        take(scene, stack, name, joints)
            .map_err(|cause| FbxError::InTake { name: name.clone(), cause: Box::new(cause) })
    };
    let clips = names.iter().zip(scene.anim_stacks.iter()).map(read).collect::<Result<Vec<_>, _>>()?;
    let (mut kept, still): (Vec<Clip>, Vec<Clip>) = clips.into_iter().partition(Clip::moves);
    if kept.is_empty() {
        // A file may hold one pose, and nothing else.
        let is_a_pose = |clip: &Clip| {
            let (rest, mut pose) = (Pose::rest(skeleton), Pose::rest(skeleton));
            clip.sample(0.0, &mut pose);
            (0..skeleton.joints().len())
                .any(|joint| pose.local(joint).rotation.angle_between(rest.local(joint).rotation) > 0.01)
        };
        kept.extend(still.into_iter().filter(is_a_pose));
    }
    if let [only] = &mut kept[..] {
        *only = only.named(&super::stem(path));
    }
    Ok(kept)
}
