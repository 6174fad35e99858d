//! Gives a character the nodes that a clip needs to scale a joint and not the joints below it.
//!
//! An FBX has such a node only where one of its own takes scales the joint, so a mesh's file lacks those of its clips.

use super::mapping::JointMapping;
use crate::{
    import::model::Model,
    runtime::pose::{Joint, Skeleton, Transform, clip::Property},
};
use glam::Vec3;

/// A scale within this of 1 is none.
const LEAST_SCALING: f32 = 1e-4;

/// A joint of the character that needs a holder.
pub(super) struct Missing {
    joint: usize,
    /// Its children that are scaled with it.
    scaled_children: Vec<usize>,
}

pub(super) fn missing(mapping: &JointMapping<'_>) -> Vec<Missing> {
    let (source, target) = (mapping.source, mapping.target);
    let mut missing: Vec<Missing> = Vec::new();
    for (&source_joint, &source_holder) in &source.scale_holders {
        let Some(joint) = mapping.target_of(source_joint) else { continue };
        let has_holder = target.scale_holders.contains_key(&joint) || missing.iter().any(|known| known.joint == joint);
        if has_holder || !is_scaled(source, source_holder) {
            continue;
        }
        // A prop that the clip's file does not have is scaled with its joint, as in Maya.
        let is_scaled_too = |&child: &usize| match mapping.matches().find(|&(_, own)| own == child) {
            Some((source_child, _)) => source.skeleton.parent(source_child) == Some(source_holder),
            None => target.parts.iter().any(|part| part.node == child),
        };
        let children = (0..target.skeleton.joints().len()).filter(|&node| target.skeleton.parent(node) == Some(joint));
        missing.push(Missing { joint, scaled_children: children.filter(is_scaled_too).collect() });
    }
    missing
}

fn is_scaled(model: &Model, node: usize) -> bool {
    let tracks = model.clips.iter().flat_map(|clip| clip.tracks.iter());
    let mut scales =
        tracks.filter(|track| track.joint == node && track.property == Property::Scale).flat_map(|track| &track.values);
    scales.any(|scale| !scale.truncate().abs_diff_eq(Vec3::ONE, LEAST_SCALING))
}

/// Each holder comes after the model's nodes, and takes its joint's place in the skins. At rest it changes nothing.
pub(super) fn add(model: &mut Model, missing: &[Missing]) {
    if missing.is_empty() {
        return;
    }
    let first = model.skeleton.joints().len();
    let holder = |own: &Missing| {
        Joint::new(format!("{}.scale", model.skeleton.joints()[own.joint].name), Some(own.joint), Transform::IDENTITY)
    };
    let Some(grown) = model.with_nodes(missing.iter().map(holder).collect()) else { return };
    let mut joints = grown.skeleton.joints().to_vec();
    for (holder, own) in (first..).zip(missing) {
        for &child in &own.scaled_children {
            joints[child].parent = Some(holder);
        }
    }
    let Ok(skeleton) = Skeleton::new(joints) else { return };
    model.skeleton = skeleton;
    for (holder, own) in (first..).zip(missing) {
        model.scale_holders.insert(own.joint, holder);
        for slot in model.skins.iter_mut().flat_map(|skin| &mut skin.joints).filter(|slot| **slot == own.joint) {
            *slot = holder;
        }
    }
}
