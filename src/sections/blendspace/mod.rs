//! The `blendspace` section: poses in a space of up to six axes.

pub mod board;
mod clips;
pub mod edits;
pub mod leans;
pub mod preview;
mod problems;
pub mod template;

use super::{
    authored::Made,
    kind::{Findings, Preview, SectionKind, example},
};
use crate::{
    assets::{Asset, ModelCache, ModelRef},
    playback::Tunable,
    preset::{Blendspace, Preset, PresetError, Section, SectionSettings, Staging},
    runtime::{AnyController, BlendspaceController, Controller, Ground},
};
use preview::Surfer;
use std::sync::Arc;

pub struct Kind;

impl SectionKind for Kind {
    fn use_example(&self, preset: &mut Preset) {
        preset.blendspace = example(include_str!("../../../presets/blendspace.json")).blendspace;
    }

    fn use_model(&self, preset: &mut Preset, reference: &ModelRef, asset: &Asset, afresh: bool) {
        if afresh {
            preset.blendspace = Some(edits::for_model(reference, asset));
        } else {
            preset.set_model(Section::Blendspace, reference);
        }
    }

    fn check(&self, preset: &Preset, asset: Option<&Asset>, findings: &mut Findings<'_>) {
        let Some(section) = &preset.blendspace else { return };
        findings.model("blendspace.authoring.board.model", &ModelRef::new(&section.authoring.board.model));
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
        Ok(Box::new(BlendspaceController::from_preset(preset)?))
    }

    fn preview<'a>(&self, preset: &'a Preset, cache: &'a ModelCache) -> Result<Preview<'a>, PresetError> {
        let section = Blendspace::of(preset)?;
        let staged = cache.staged(&section.model(), &section.authoring.staging);
        Ok(Preview::new(Surfer::new(&(section.clone(), staged.clone()))?, || staged))
    }

    fn staging<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut Staging> {
        Some(&mut preset.blendspace.as_mut()?.authoring.staging)
    }

    fn authored_clips(&self, preset: &Preset, asset: &Asset) -> Vec<Made> {
        preset.blendspace.as_ref().map(|section| clips::all(section, asset)).unwrap_or_default()
    }

    fn prop_file<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut String> {
        Some(&mut preset.blendspace.as_mut()?.authoring.board.model)
    }
}
