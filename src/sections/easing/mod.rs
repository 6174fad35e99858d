//! The `easing` section: curves, board-game motion and tweens.

pub mod curve;
pub mod edits;
pub mod inspect;
pub mod preview;
pub mod props;

use super::kind::{Findings, Preview, SectionKind, example};
use crate::{
    assets::{Asset, ModelCache, ModelRef, StagedModel},
    playback::Tunable,
    preset::{Easing, Preset, PresetError, Problem, SectionSettings},
    runtime::{AnyController, Controller, EasingController, Ground},
};
use preview::{BoardGame, take_fits, width_of};
use std::sync::Arc;

pub struct Kind;

impl SectionKind for Kind {
    fn use_example(&self, preset: &mut Preset) {
        preset.easing = example(include_str!("../../../presets/easing.json")).easing;
    }

    fn use_model(&self, preset: &mut Preset, reference: &ModelRef, _: &Asset, afresh: bool) {
        // The example's take shows any piece off.
        if afresh {
            self.use_example(preset);
        }
        preset.easing.get_or_insert_default().set_model(reference);
    }

    fn check(&self, preset: &Preset, _: Option<&Asset>, findings: &mut Findings<'_>) {
        if preset.easing.as_ref().is_some_and(|section| !take_fits(section)) {
            let message =
                "the take picks a piece that this board lacks; record a new one, or go back to its board's size";
            findings.problems.push(Problem::warning("easing.authoring.take", message));
        }
    }

    fn controller(
        &self,
        preset: &Preset,
        _: &ModelCache,
        _: Option<Arc<dyn Ground>>,
    ) -> Result<Box<dyn AnyController>, PresetError> {
        Ok(Box::new(EasingController::from_preset(preset)?))
    }

    fn preview<'a>(&self, preset: &'a Preset, cache: &'a ModelCache) -> Result<Preview<'a>, PresetError> {
        let section = Easing::of(preset)?;
        let board = || {
            let reference = section.model();
            let piece = if reference.is_empty() { None } else { Some(cache.find(&reference).ok()?) };
            props::assemble(section, piece.as_deref()).map(StagedModel::as_it_is)
        };
        Ok(Preview::new(BoardGame::new(&(section.clone(), width_of(section)))?, board))
    }
}
