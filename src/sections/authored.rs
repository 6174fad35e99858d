//! What was authored for a character, as clips that any engine can play.

use super::{aim::preview as aim, blendspace::preview as blendspace};
use crate::{
    assets::Asset,
    math::smoothstep,
    playback::bake::PoseSequence,
    preset::{Aim, Blendspace, GaitClip, LayerMode, Locomotion},
    runtime::{
        AimController, BlendspaceController, BlendspaceOutput, Controller, gaits,
        pose::{Clip, Pose},
    },
};
use std::sync::Arc;

pub const FRAMES_PER_SECOND: f64 = 60.0;

/// A still pose lasts one frame at 30 a second, since some importers drop a clip of no length.
const POSE_SECONDS: f64 = 1.0 / 30.0;

/// The calibrated sweep turns this fast, so that at 30 frames a second a frame is a degree.
const SWEEP_DEGREES_PER_SECOND: f64 = 30.0;

/// A clip, or why it cannot be made.
pub type Made = Result<Clip, String>;

fn spans_in(seconds: f64) -> usize {
    (seconds * FRAMES_PER_SECOND).round().max(1.0) as usize
}

fn named(name: &str, made: Made) -> Made {
    made.map_err(|cause| format!("{name} is left out: {cause}"))
}

/// Each moving clip with its feet locked, and one cycle of each gait.
pub fn locomotion(section: &Locomotion, character: &Asset) -> Vec<Made> {
    let mut names: Vec<&str> = match section.has_gaits() {
        true => section.gaits.iter().map(|gait| gait.clip.as_str()).collect(),
        false => section.segments.iter().map(|segment| section.clip_or_default(&segment.clip)).collect(),
    };
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| seen.insert(*name));
    let locked = names.into_iter().filter_map(|name| {
        let index = character.model.clip_index(name)?;
        let locked = character.locked(index, &section.authoring.staging, section.correction(name));
        Some(locked.map(|(locked, _)| locked.model.clips[index].named(&format!("{name}.locked"))))
    });
    let gaits = section.gaits.iter().filter(|_| section.has_gaits());
    locked.chain(gaits.filter_map(|gait| cycle(gait, character))).collect()
}

/// In place, from the set's phase 0. Its end fades into what leads up to its start, so that it loops. It is named a
/// stride, since Godot strips "cycle" and "loop" from names.
fn cycle(gait: &GaitClip, character: &Asset) -> Option<Made> {
    let (skeleton, source) = (&character.model.skeleton, &character.motion_named(&gait.clip)?.clip);
    let after = |cycles: f64| {
        let mut pose = Pose::rest(skeleton);
        source.sample(gaits::clip_time(gait, cycles) as f32, &mut pose);
        pose
    };
    let last_cycle = (gait.loop_seconds / gait.cycle_seconds).round().max(1.0) - 1.0;
    let sequence = PoseSequence::sample(skeleton, gait.cycle_seconds, spans_in(gait.cycle_seconds), |share| {
        let mut pose = after(share);
        pose.blend(&after(last_cycle + share), smoothstep(4.0 * share as f32 - 3.0));
        pose
    });
    let name = format!("{}.stride", gait.clip);
    Some(named(&name, sequence.and_then(|sequence| sequence.lean_clip(&name, skeleton))))
}

/// The sweep at an even rate from straight up to straight down, each layer's clip cut down to its mask, and each base
/// clip without what the layers replace.
pub fn aim(section: &Aim, character: &Asset) -> Vec<Made> {
    let skeleton = &character.model.skeleton;
    let sweep = AimController::new(section).ok().filter(|_| section.has_sweep()).map(|controller| {
        let (mut rig, mut output) =
            (aim::barrel(section, character, &section.authoring.staging).0.rig, controller.output().clone());
        let sequence = PoseSequence::sample(skeleton, 180.0 / SWEEP_DEGREES_PER_SECOND, 360, |share| {
            output.frame = controller.frame_at(180.0 * share as f32);
            rig.apply(&output).clone()
        });
        named("aim.calibrated", sequence.and_then(|sequence| sequence.lean_clip("aim.calibrated", skeleton)))
    });
    let in_place = |name: &str| character.motion_named(name).map(|motion| &motion.clip);
    let cut = |clip: &Clip, ending: &str, keeps: &dyn Fn(&str) -> bool| {
        let mut cut = clip.named(&format!("{}.{ending}", clip.name()));
        Arc::make_mut(&mut cut.tracks).retain(|track| keeps(&skeleton.joints()[track.joint].name));
        Ok(cut)
    };
    let weight = |layer: &crate::preset::Layer, joint: &str| {
        layer.mask.iter().rfind(|entry| entry.joint == joint).map_or(0.0, |entry| entry.weight * layer.weight)
    };
    let layers = section.layers.iter().filter_map(|layer| {
        let clip = if layer.clip.is_empty() { sweep.as_ref()?.as_ref().ok() } else { in_place(&layer.clip) }?;
        Some(cut(clip, "masked", &|joint| weight(layer, joint) > 0.0))
    });
    let is_replaced = |joint: &str| {
        section.layers.iter().any(|layer| layer.mode == LayerMode::Override && weight(layer, joint) >= 1.0)
    };
    let mut base = vec![&section.idle_clip, &section.move_clip, &section.jump_clip];
    base.dedup();
    let base = base.into_iter().filter_map(|name| Some(cut(in_place(name)?, "base", &|joint| !is_replaced(joint))));
    sweep.clone().into_iter().chain(layers).chain(base).collect()
}

/// Each pose and the boost, which all key the same tracks so that they blend, and each fidget over the rest pose.
pub fn blendspace(section: &Blendspace, character: &Asset) -> Vec<Made> {
    let section = &Blendspace { pin_feet: false, ..section.clone() };
    let (Ok(controller), Some(mut rig)) = (BlendspaceController::new(section), blendspace::rig(section, character).0)
    else {
        return Vec::new();
    };
    let skeleton = &character.model.skeleton;
    let still = BlendspaceOutput { weights: vec![0.0; controller.poses().len()], ..BlendspaceOutput::default() };
    let mut shoot = |seconds: f64, change: &dyn Fn(&mut BlendspaceOutput, f64)| {
        PoseSequence::sample(skeleton, seconds.max(POSE_SECONDS), spans_in(seconds), |share| {
            let mut output = still.clone();
            change(&mut output, share);
            rig.apply(&output).clone()
        })
    };
    let mut sequences = Vec::new();
    for (index, (name, &seconds)) in controller.poses().iter().zip(controller.clip_seconds()).enumerate() {
        let sequence =
            shoot(seconds.into(), &|output, share| (output.weights[index], output.phase) = (1.0, share as f32));
        sequences.push((format!("pose.{name}"), sequence));
    }
    if !section.boost.axis.is_empty() {
        let seconds = character.motion_named(&section.boost.clip).map_or(0.0, |motion| motion.clip.duration().into());
        sequences.push((
            "boost".to_owned(),
            shoot(seconds, &|output, share| (output.boost, output.seconds) = (1.0, share * seconds)),
        ));
    }
    let keyed = PoseSequence::moved(
        &sequences.iter().filter_map(|(_, sequence)| sequence.as_ref().ok()).collect::<Vec<_>>(),
        skeleton,
    );
    let poses = sequences
        .into_iter()
        .map(|(name, sequence)| named(&name, sequence.and_then(|sequence| sequence.clip(&name, &keyed))));
    let fidgets = section.fidgets.list.iter().enumerate().map(|(index, fidget)| {
        let sequence = PoseSequence::sample(skeleton, fidget.seconds, spans_in(fidget.seconds), |share| {
            rig.fidget_over_rest(index, share as f32, fidget.strength as f32).clone()
        });
        let name = format!("fidget.{}", fidget.name);
        named(&name, sequence.and_then(|sequence| sequence.lean_clip(&name, skeleton)))
    });
    poses.chain(fidgets).collect()
}
