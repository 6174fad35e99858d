//! The `aim` section: a sweep, and layers with masks.

mod clips;
pub mod edits;
pub mod preview;
mod problems;

use super::{
    authored::Made,
    kind::{Findings, Preview, SectionKind, example},
};
use crate::{
    assets::{Asset, ModelCache, ModelRef},
    playback::Tunable,
    preset::{Aim, ClipPose, Preset, PresetError, Section, SectionSettings, Staging, SweepKind},
    runtime::{AimController, AnyController, Controller, Ground},
};
use preview::Aimer;
use std::sync::Arc;

/// The one pose of a section whose sweep does not move.
pub fn held_pose(section: &Aim) -> Option<&ClipPose> {
    let is_held = section.kind == SweepKind::Poses && section.poses.windows(2).all(|pair| pair[0] == pair[1]);
    section.poses.first().filter(|_| is_held)
}

pub struct Kind;

impl SectionKind for Kind {
    fn use_example(&self, preset: &mut Preset) {
        preset.aim = example(include_str!("../../../presets/aim.json")).aim;
    }

    fn use_model(&self, preset: &mut Preset, reference: &ModelRef, asset: &Asset, afresh: bool) {
        if afresh {
            preset.aim = Some(edits::for_model(reference, asset));
        } else {
            preset.set_model(Section::Aim, reference);
        }
    }

    fn check(&self, preset: &Preset, asset: Option<&Asset>, findings: &mut Findings<'_>) {
        let Some(section) = &preset.aim else { return };
        if let Some(asset) = asset {
            problems::check(section, asset, &mut findings.problems);
        }
    }

    fn controller(
        &self,
        preset: &Preset,
        _: &ModelCache,
        _: Option<Arc<dyn Ground>>,
    ) -> Result<Box<dyn AnyController>, PresetError> {
        Ok(Box::new(AimController::from_preset(preset)?))
    }

    fn preview<'a>(&self, preset: &'a Preset, cache: &'a ModelCache) -> Result<Preview<'a>, PresetError> {
        let section = Aim::of(preset)?;
        let staged = cache.staged(&section.model(), &section.authoring.staging);
        Ok(Preview::new(Aimer::new(&(section.clone(), staged.clone()))?, || staged))
    }

    fn staging<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut Staging> {
        Some(&mut preset.aim.as_mut()?.authoring.staging)
    }

    fn authored_clips(&self, preset: &Preset, asset: &Asset) -> Vec<Made> {
        preset.aim.as_ref().map(|section| clips::all(section, asset)).unwrap_or_default()
    }
}
