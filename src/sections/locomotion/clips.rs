//! A locomotion section as clips that any engine can play.

use crate::{
    assets::Asset,
    clips::sequence::PoseSequence,
    math::smoothstep,
    preset::{GaitClip, Locomotion, LocomotionKind},
    runtime::{locomotion::table, pose::Pose},
    sections::authored::{Made, lean_clip, spans_in},
};
use std::collections::HashSet;

/// Each moving clip with its feet locked, and one cycle of each gait.
pub(super) fn all(section: &Locomotion, asset: &Asset) -> Vec<Made> {
    let mut made = Vec::new();
    let mut seen = HashSet::new();
    for name in section.moving_clips() {
        if let Some(index) = asset.model.clip_index(name).filter(|&index| seen.insert(index)) {
            made.push(locked(section, asset, index, name));
        }
    }
    if section.kind == LocomotionKind::Gaits {
        made.extend(section.gaits.iter().filter_map(|gait| cycle(gait, asset)));
    }
    made
}

fn locked(section: &Locomotion, asset: &Asset, clip: usize, name: &str) -> Made {
    let locked = asset.locked(clip, &section.authoring.staging, section.correction(name))?;
    Ok(locked.asset.model.clips[clip].named(&format!("{name}.locked")))
}

/// In place, from the set's phase 0. Its last quarter fades into what leads up to its start, so that it loops. It is
/// named a stride, since Godot strips "cycle" and "loop" from names.
fn cycle(gait: &GaitClip, asset: &Asset) -> Option<Made> {
    let skeleton = &asset.model.skeleton;
    let source = &asset.motion_named(&gait.clip)?.clip;
    let after = |cycles: f64| {
        let mut pose = Pose::rest(skeleton);
        source.sample(table::clip_time(gait, cycles) as f32, &mut pose);
        pose
    };
    let last_cycle = (gait.loop_seconds / gait.cycle_seconds).round().max(1.0) - 1.0;
    let sequence = PoseSequence::sample(skeleton, gait.cycle_seconds, spans_in(gait.cycle_seconds), |share| {
        let mut pose = after(share);
        pose.blend(&after(last_cycle + share), smoothstep(4.0 * share as f32 - 3.0));
        pose
    });
    Some(lean_clip(&format!("{}.stride", gait.clip), sequence, skeleton))
}
