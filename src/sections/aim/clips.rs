//! An aim section as clips that any engine can play.

use super::preview::barrel;
use crate::{
    assets::Asset,
    clips::sequence::PoseSequence,
    preset::{Aim, LayerMode},
    runtime::{AimController, Controller, pose::Clip},
    sections::authored::{Made, lean_clip},
};
use std::{collections::HashSet, sync::Arc};

/// The calibrated sweep turns this fast, so that at 30 frames a second a frame is a degree.
const SWEEP_DEGREES_PER_SECOND: f64 = 30.0;

/// The sweep at an even rate from straight up to straight down, each layer's clip cut down to its mask, and each base
/// clip without what the layers replace.
pub(super) fn all(section: &Aim, character: &Asset) -> Vec<Made> {
    let skeleton = &character.model.skeleton;
    let sweep = AimController::new(section).ok().filter(|_| section.has_sweep()).map(|controller| {
        let (mut rig, mut output) =
            (barrel(section, character, &section.authoring.staging).0.rig, controller.output().clone());
        let sequence = PoseSequence::sample(skeleton, 180.0 / SWEEP_DEGREES_PER_SECOND, 360, |share| {
            output.frame = controller.frame_at(180.0 * share as f32);
            rig.apply(&output).clone()
        });
        lean_clip("aim.calibrated", sequence, skeleton)
    });
    let in_place = |name: &str| character.motion_named(name).map(|motion| motion.clip.named(name));
    let cut = |clip: &Clip, ending: &str, keeps: &dyn Fn(&str) -> bool| {
        let mut cut = clip.named(&format!("{}.{ending}", clip.name()));
        Arc::make_mut(&mut cut.tracks).retain(|track| keeps(&skeleton.joints()[track.joint].name));
        Ok(cut)
    };
    let weight = |layer: &crate::preset::Layer, joint: &str| {
        layer.mask.iter().rfind(|entry| entry.joint == joint).map_or(0.0, |entry| entry.weight * layer.weight)
    };
    let layers = section.layers.iter().filter_map(|layer| {
        let clip = if layer.clip.is_empty() { sweep.clone()?.ok() } else { in_place(&layer.clip) }?;
        Some(cut(&clip, "masked", &|joint| weight(layer, joint) > 0.0))
    });
    let is_replaced = |joint: &str| {
        section.layers.iter().any(|layer| layer.mode == LayerMode::Override && weight(layer, joint) >= 1.0)
    };
    let mut seen = HashSet::new();
    let base =
        [&section.idle_clip, &section.move_clip, &section.jump_clip].into_iter().filter(|name| seen.insert(*name));
    let base = base.filter_map(|name| Some(cut(&in_place(name)?, "base", &|joint| !is_replaced(joint))));
    sweep.clone().into_iter().chain(layers).chain(base).collect()
}
