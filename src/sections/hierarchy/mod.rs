//! The `hierarchy` section: machines of rigid parts.

pub mod edits;
pub mod inspect;
pub mod model;
pub mod preview;
pub mod proposal;

use super::kind::{Findings, Preview, SectionKind, example};
use crate::{
    assets::{Asset, ModelCache, ModelRef, StagedModel},
    math::rounding::rounded,
    playback::Tunable,
    preset::{Hierarchy, Preset, PresetError, SectionSettings},
    runtime::{AnyController, Controller, Ground, HierarchyController, HierarchyRig},
};
use preview::{Machine, Setup};
use std::sync::Arc;

pub struct Kind;

impl SectionKind for Kind {
    fn use_example(&self, preset: &mut Preset) {
        preset.hierarchy = Some(chin_gun());
    }

    fn use_model(&self, preset: &mut Preset, reference: &ModelRef, asset: &Asset, afresh: bool) {
        let section = preset.hierarchy.get_or_insert_default();
        if afresh {
            *section = Hierarchy { metres_per_unit: rounded(asset.likely_unit().into(), 6), ..Hierarchy::default() };
        }
        section.set_model(reference);
    }

    fn check(&self, preset: &Preset, asset: Option<&Asset>, findings: &mut Findings<'_>) {
        if let (Some(section), Some(asset)) = (&preset.hierarchy, asset) {
            let (_, unbound) = HierarchyRig::bind(section, &asset.model.skeleton, &section.model().short_name());
            findings.problems.extend(unbound);
        }
    }

    fn controller(
        &self,
        preset: &Preset,
        _: &ModelCache,
        _: Option<Arc<dyn Ground>>,
    ) -> Result<Box<dyn AnyController>, PresetError> {
        Ok(Box::new(HierarchyController::from_preset(preset)?))
    }

    fn preview<'a>(&self, preset: &'a Preset, cache: &'a ModelCache) -> Result<Preview<'a>, PresetError> {
        let section = Hierarchy::of(preset)?;
        PresetError::refuse_errors(section.playing_problems())?;
        let own = cache.scenery(&section.model());
        let (whole, rig) = own.map(|own| model::assemble(section, &own.asset.model)).unzip();
        let setup = Setup { section: section.clone(), rig, ..Setup::default() };
        Ok(Preview::new(Machine::new(&setup)?, || whole.map(StagedModel::as_it_is)))
    }
}

pub fn chin_gun() -> Hierarchy {
    example(include_str!("../../../presets/hierarchy.json")).hierarchy.unwrap_or_default()
}

pub fn robot_arm() -> Hierarchy {
    example(include_str!("../../../presets/robot_arm.json")).hierarchy.unwrap_or_default()
}
