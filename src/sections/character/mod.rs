//! The `character` section: one character that plays the locomotion, the blendspace and the aim together.

pub mod body;
pub mod course;
pub mod preview;
mod problems;
pub mod setup;
pub mod slide_report;
pub mod stages;

use super::kind::{Companion, Findings, Preview, SectionKind, example};
use crate::{
    assets::{Asset, ModelCache, ModelRef, StagedModel},
    import::FileError,
    preset::{Character, Preset, PresetError, Problem, Section, SectionSettings, Staging},
    runtime::{AnyController, Body, Channel, CharacterController, Ground},
};
use preview::{Placing, Traveller};
use std::sync::Arc;

const LEVEL_FIELD: &str = "character.authoring.level";

pub struct Kind;

/// The section's model. Unlike the other sections, this one does not play without it.
fn staged_model(preset: &Preset, cache: &ModelCache) -> Result<StagedModel, PresetError> {
    let section = Character::of(preset)?;
    let staged = cache.staged(&section.model(), &section.authoring.staging);
    staged.ok_or_else(|| PresetError::Invalid(vec![no_model()]))
}

fn no_model() -> Problem {
    Problem::error(
        "character.authoring.model",
        "the character does not play without its model; choose a file that opens",
    )
}

/// The section's level, where it has one.
fn level(preset: &Preset, cache: &ModelCache) -> Result<Option<Arc<Asset>>, PresetError> {
    let path = &Character::of(preset)?.authoring.level;
    let unreadable = |error: FileError| PresetError::Invalid(vec![Problem::error(LEVEL_FIELD, error.to_string())]);
    (!path.is_empty()).then(|| cache.find(&ModelRef::new(path)).map_err(unreadable)).transpose()
}

/// The section on its level. An exported one plays on its `body`.
pub fn traveller(
    preset: &Preset,
    body: Option<Body>,
    cache: &ModelCache,
    placing: Placing,
) -> Result<Traveller, PresetError> {
    let body = match body {
        Some(body) => body,
        None => body::of_preset(preset, &staged_model(preset, cache)?),
    };
    let mut traveller = Traveller::of_body(preset, &body, placing)?;
    traveller.walk_on(level(preset, cache)?.as_deref());
    Ok(traveller)
}

/// The section as `simulate` bakes it: under a new root node, in metres, facing +Z. If it `travels`, that node goes and
/// turns as the take says.
pub fn world_preview<'a>(preset: &Preset, cache: &ModelCache, travels: bool) -> Result<Preview<'a>, PresetError> {
    let staged = staged_model(preset, cache)?;
    let traveller = traveller(preset, None, cache, if travels { Placing::InTheWorld } else { Placing::AtTheOrigin })?;
    let body = traveller.animator().body().clone();
    Ok(Preview::new(traveller, move || preview::with_root(&staged.asset.model, &body).map(StagedModel::as_it_is)))
}

/// An exported section on its body. That has no mesh to bake into.
pub fn exported_preview<'a>(preset: &Preset, body: Body, cache: &ModelCache) -> Result<Preview<'a>, PresetError> {
    Ok(Preview::new(traveller(preset, Some(body), cache, Placing::AsTheModel)?, || None))
}

impl SectionKind for Kind {
    /// The example's settings. Where the preset has a locomotion section, the character is that section's.
    /// A blendspace that is there already is not taken for the example's leans.
    fn use_example(&self, preset: &mut Preset) {
        let example = example(include_str!("../../../presets/character.json"));
        preset.character = example.character;
        let Some(character) = &mut preset.character else { return };
        let locomotion = preset.locomotion.get_or_insert_with(|| example.locomotion.unwrap_or_default());
        if locomotion.model().is_empty() {
            locomotion.set_model(&character.model());
        } else if locomotion.model() != character.model() {
            // The example's stages name the runner's clips and joints.
            *character = Character { authoring: character.authoring.clone(), ..Character::default() };
            character.set_model(&locomotion.model());
            character.authoring.staging = locomotion.authoring.staging.clone();
            return setup::leave_out_other_characters(preset);
        }
        if preset.blendspace.is_some() {
            character.plays_blendspace = false;
            character.leans = Default::default();
        }
        preset.blendspace = preset.blendspace.take().or(example.blendspace);
        preset.aim = preset.aim.take().or(example.aim);
        super::sharing::inherit(preset);
        setup::leave_out_other_characters(preset);
    }

    fn use_model(&self, preset: &mut Preset, reference: &ModelRef, asset: &Asset, afresh: bool) {
        if afresh {
            setup::start(preset, reference, asset);
        } else {
            preset.set_model(Section::Character, reference);
        }
    }

    fn check(&self, preset: &Preset, asset: Option<&Asset>, findings: &mut Findings<'_>) {
        let Some(section) = &preset.character else { return };
        let reference = section.model();
        // An export names no model, since its body has all that it needs.
        let lacks_model = if reference.is_empty() {
            section.body_checksum.is_empty()
        } else {
            matches!((findings.find)(&reference), Some(Err(_)))
        };
        if lacks_model {
            findings.problems.push(no_model());
        }
        findings.model(LEVEL_FIELD, &ModelRef::new(&section.authoring.level));
        if let Some(asset) = asset {
            problems::check_played_sections(preset, asset, &mut findings.problems);
            problems::check_stages(preset, asset, &mut findings.problems);
        }
    }

    fn controller(
        &self,
        preset: &Preset,
        cache: &ModelCache,
        _: Option<Arc<dyn Ground>>,
    ) -> Result<Box<dyn AnyController>, PresetError> {
        let body = body::of_preset(preset, &staged_model(preset, cache)?);
        Ok(Box::new(CharacterController::new(preset, &body)?))
    }

    fn inputs(&self, preset: &Preset) -> Result<Vec<Channel>, PresetError> {
        Ok(CharacterController::inputs_of(preset))
    }

    fn preview<'a>(&self, preset: &'a Preset, cache: &'a ModelCache) -> Result<Preview<'a>, PresetError> {
        let staged = staged_model(preset, cache)?;
        let traveller = Traveller::of_body(preset, &body::of_preset(preset, &staged), Placing::AsTheModel)?;
        Ok(Preview::new(traveller, || Some(staged)))
    }

    fn companion_files(&self, preset: &mut Preset, cache: &ModelCache) -> Result<Vec<Companion>, PresetError> {
        let bytes = body::of_preset(preset, &staged_model(preset, cache)?).to_bytes();
        // Reading it back shows that a game can.
        let body = Body::from_bytes(&bytes).map_err(|error| {
            PresetError::Invalid(vec![Problem::error("character.authoring.model", error.to_string())])
        })?;
        if let Some(section) = &mut preset.character {
            section.body_checksum = body.checksum_text().unwrap_or_default();
        }
        Ok(vec![Companion { extension: "body", bytes }])
    }

    fn staging<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut Staging> {
        Some(&mut preset.character.as_mut()?.authoring.staging)
    }

    fn prop_file<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut String> {
        Some(&mut preset.character.as_mut()?.authoring.level)
    }
}
