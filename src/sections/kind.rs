//! What the layers below ask of every section.

use super::authored::Made;
use crate::{
    assets::{Asset, ModelCache, ModelRef, StagedModel},
    import::FileError,
    playback::Performer,
    preset::{Preset, PresetError, Problem, Staging},
    runtime::{AnyController, Channel, Ground},
};
use std::sync::Arc;

/// One kind of section. Each method works on that section of a preset.
pub trait SectionKind: Sync {
    /// Gives the preset this section's built-in example.
    fn use_example(&self, preset: &mut Preset);

    /// Makes `asset` the section's model. The section is started anew if `afresh`, and otherwise keeps its settings.
    fn use_model(&self, preset: &mut Preset, reference: &ModelRef, asset: &Asset, afresh: bool);

    /// Lists the problems that the preset cannot tell by itself. `asset` is the section's model, if that is read.
    fn check(&self, preset: &Preset, asset: Option<&Asset>, findings: &mut Findings<'_>);

    /// The section as a game plays it, on `ground` if it stands on any.
    fn controller(
        &self,
        preset: &Preset,
        cache: &ModelCache,
        ground: Option<Arc<dyn Ground>>,
    ) -> Result<Box<dyn AnyController>, PresetError>;

    /// The section as the preview plays it.
    fn preview<'a>(&self, preset: &'a Preset, cache: &'a ModelCache) -> Result<Preview<'a>, PresetError>;

    /// The columns that its take may have. This reads no model.
    fn inputs(&self, preset: &Preset) -> Result<Vec<Channel>, PresetError> {
        Ok(self.controller(preset, &ModelCache::default(), None)?.inputs())
    }

    /// What the preview stands on, where that is not flat.
    fn ground(&self, _preset: &Preset, _cache: &ModelCache) -> Option<Arc<dyn Ground>> {
        None
    }

    /// What was authored, as clips that any engine can play.
    fn authored_clips(&self, _preset: &Preset, _asset: &Asset) -> Vec<Made> {
        Vec::new()
    }

    /// The files that a game loads beside the preset. The section may note them in `preset`.
    fn companion_files(&self, _preset: &mut Preset, _cache: &ModelCache) -> Result<Vec<Companion>, PresetError> {
        Ok(Vec::new())
    }

    /// How its model is stood on the ground, for a section that shows a character.
    fn staging<'a>(&self, _preset: &'a mut Preset) -> Option<&'a mut Staging> {
        None
    }

    /// The path of a model that it shows beside its own.
    fn prop_file<'a>(&self, _preset: &'a mut Preset) -> Option<&'a mut String> {
        None
    }
}

/// A file that has the preset's name, with another extension.
pub struct Companion {
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

/// A section, ready to play a take.
pub struct Preview<'a> {
    pub performer: Box<dyn Performer>,
    /// Makes the model that the performer poses, unless that needs one that cannot be read.
    pub posed_model: Box<dyn FnOnce() -> Option<StagedModel> + 'a>,
}

impl<'a> Preview<'a> {
    pub(super) fn new(
        performer: impl Performer + 'static,
        posed_model: impl FnOnce() -> Option<StagedModel> + 'a,
    ) -> Self {
        Self { performer: Box::new(performer), posed_model: Box::new(posed_model) }
    }
}

/// A model as far as it is known: read, unreadable, or not read yet.
pub type Found = Option<Result<Arc<Asset>, FileError>>;

/// The problems so far, and the way to the models.
pub struct Findings<'a> {
    pub(super) find: &'a mut dyn FnMut(&ModelRef) -> Found,
    pub(super) problems: Vec<Problem>,
}

impl Findings<'_> {
    /// A model, with no word of what is wrong with it.
    pub(super) fn quietly(&mut self, reference: &ModelRef) -> Option<Arc<Asset>> {
        if reference.is_empty() { None } else { (self.find)(reference)?.ok() }
    }

    /// The model that the field at `path` names. One that cannot be read is a warning, since the preset plays without it.
    pub(super) fn model(&mut self, path: &str, reference: &ModelRef) -> Option<Arc<Asset>> {
        if reference.is_empty() {
            return None;
        }
        match (self.find)(reference)? {
            Ok(asset) => {
                self.problems.extend(asset.model.warnings.iter().map(|warning| Problem::warning(path, warning)));
                Some(asset)
            }
            Err(error) => {
                self.problems.push(Problem::warning(path, format!("the model cannot be shown: {error}")));
                None
            }
        }
    }
}

/// A built-in example. A test reads every one.
pub(super) fn example(json: &str) -> Preset {
    Preset::from_json(json).unwrap_or_default()
}
