//! The `air` section: currents that carry a rider over a level.

pub mod edits;
pub mod preview;

use super::{
    editing::tidy,
    kind::{Findings, Preview, SectionKind, example},
};
use crate::{
    analysis::currents,
    assets::{Asset, ModelCache, ModelRef, StagedModel},
    playback::Tunable,
    preset::{Air, Preset, PresetError, Section, SectionSettings, Staging},
    runtime::{
        AirController, AnyController, Controller, Ground,
        pose::{Joint, Transform},
    },
};
use preview::{Glider, MARKER};
use std::sync::Arc;

/// On a new level, the rider starts this far above the highest point.
const START_METRES_ABOVE: f32 = 1.0;

/// The section's level, in metres.
pub fn level_of(section: &Air, model: StagedModel) -> StagedModel {
    StagedModel { asset: model.asset.scaled(section.authoring.level_unit as f32).unwrap_or(model.asset), ..model }
}

pub struct Kind;

impl SectionKind for Kind {
    fn use_example(&self, preset: &mut Preset) {
        preset.air = example(include_str!("../../../presets/air.json")).air;
    }

    fn use_model(&self, preset: &mut Preset, reference: &ModelRef, asset: &Asset, afresh: bool) {
        let section = preset.air.get_or_insert_default();
        if afresh {
            *section = Air::default();
        }
        // A built-in character is no level.
        if reference.is_builtin() {
            return;
        }
        section.set_model(reference);
        if afresh {
            section.start = tidy(asset.extent.centre().with_y(asset.extent.max.y + START_METRES_ABOVE));
        }
    }

    fn check(&self, preset: &Preset, asset: Option<&Asset>, findings: &mut Findings<'_>) {
        if let Some(section) = preset.air.as_ref().filter(|section| AirController::new(section).is_ok()) {
            let scaled = asset.and_then(|asset| asset.scaled(section.authoring.level_unit as f32));
            findings
                .problems
                .extend(currents::problems(section, scaled.as_deref().or(asset).map(|level| &**level.level())));
        }
    }

    fn controller(
        &self,
        preset: &Preset,
        _: &ModelCache,
        ground: Option<Arc<dyn Ground>>,
    ) -> Result<Box<dyn AnyController>, PresetError> {
        let mut controller = AirController::from_preset(preset)?;
        controller.set_ground(ground);
        Ok(Box::new(controller))
    }

    fn preview<'a>(&self, preset: &'a Preset, cache: &'a ModelCache) -> Result<Preview<'a>, PresetError> {
        let section = Air::of(preset)?;
        let level = cache.staged(&section.model(), &Staging::default()).map(|model| level_of(section, model));
        let with_marker = || {
            let marker = Joint::new(MARKER, None, Transform::IDENTITY);
            level_of(section, cache.scenery(&section.model())?)
                .asset
                .model
                .with_nodes(vec![marker])
                .map(StagedModel::as_it_is)
        };
        Ok(Preview::new(Glider::new(&(section.clone(), level))?, with_marker))
    }

    fn ground(&self, preset: &Preset, cache: &ModelCache) -> Option<Arc<dyn Ground>> {
        let level = cache.staged(&preset.model(Section::Air), &Staging::default())?;
        Some(level_of(preset.air.as_ref()?, level).asset.level().clone())
    }
}
