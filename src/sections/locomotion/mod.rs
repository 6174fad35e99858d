//! The `locomotion` section: a line or a gait set.

mod blends;
mod clips;
pub mod edits;
pub mod gaits;
pub mod left_out;
pub mod preview;
mod problems;

use super::{
    authored::Made,
    kind::{Companion, Findings, Preview, SectionKind, example},
};
use crate::{
    assets::{Asset, ModelCache, ModelRef},
    playback::Tunable,
    preset::{Locomotion, Preset, PresetError, SectionSettings, Staging},
    runtime::{AnyController, Controller, Ground, LocomotionController},
};
use preview::Walker;
use std::sync::Arc;

pub struct Kind;

impl SectionKind for Kind {
    fn use_example(&self, preset: &mut Preset) {
        preset.locomotion = example(include_str!("../../../presets/locomotion.json")).locomotion;
    }

    fn use_model(&self, preset: &mut Preset, reference: &ModelRef, asset: &Asset, afresh: bool) {
        if afresh {
            preset.locomotion = Some(Locomotion::default());
        }
        if let Some(section) = &mut preset.locomotion {
            edits::attach_model(section, reference, asset);
        }
    }

    fn check(&self, preset: &Preset, asset: Option<&Asset>, findings: &mut Findings<'_>) {
        let Some(section) = &preset.locomotion else { return };
        if let Some(asset) = asset {
            problems::check_clips(section, &asset.model, &mut findings.problems);
            problems::check_line(section, asset, &mut findings.problems);
        }
        problems::check_samples(section, &mut findings.problems);
    }

    fn controller(
        &self,
        preset: &Preset,
        _: &ModelCache,
        _: Option<Arc<dyn Ground>>,
    ) -> Result<Box<dyn AnyController>, PresetError> {
        Ok(Box::new(LocomotionController::from_preset(preset)?))
    }

    fn preview<'a>(&self, preset: &'a Preset, cache: &'a ModelCache) -> Result<Preview<'a>, PresetError> {
        let section = Locomotion::of(preset)?;
        Ok(Preview::new(Walker::new(section)?, || cache.staged(&section.model(), &section.authoring.staging)))
    }

    /// It has no files, but notes which way the model faces, which is otherwise known only to the editor.
    fn companion_files(&self, preset: &mut Preset, cache: &ModelCache) -> Result<Vec<Companion>, PresetError> {
        if let Some(section) = &mut preset.locomotion
            && let Some(staged) = cache.staged(&section.model(), &section.authoring.staging)
        {
            let degrees = staged.asset.facing(&staged.staging).to_degrees();
            section.model_facing = crate::math::rounding::to_places(degrees, 2);
        }
        Ok(Vec::new())
    }

    fn staging<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut Staging> {
        Some(&mut preset.locomotion.as_mut()?.authoring.staging)
    }

    fn authored_clips(&self, preset: &Preset, asset: &Asset) -> Vec<Made> {
        preset.locomotion.as_ref().map(|section| clips::all(section, asset)).unwrap_or_default()
    }
}
