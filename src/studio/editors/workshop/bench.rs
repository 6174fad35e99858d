//! What the workshop has in hand in one frame: the model, and the picked clip with its source and its recipe.

use crate::{
    analysis::gait::Gait,
    assets::{Asset, MadeClip, ModelRef, StagedModel},
    preset::{ClipRecipe, Section},
    runtime::pose::Clip,
    sections::{kind_of, workshop},
    studio::editors::Shell,
};
use std::sync::Arc;

pub struct Bench {
    pub section: Section,
    pub reference: ModelRef,
    pub staged: StagedModel,
}

/// A clip that the model has.
pub struct Picked<'a> {
    pub index: usize,
    pub clip: &'a Clip,
    pub recipe: ClipRecipe,
    /// As the files have it, and its place there.
    pub source: &'a Clip,
    pub source_index: usize,
    pub made: Option<&'a MadeClip>,
}

impl Bench {
    /// None until the section's model is read.
    pub fn of(shell: &mut Shell<'_>, section: Section) -> Option<Self> {
        let reference = shell.preset.model(section);
        let staging = kind_of(section).staging(shell.preset)?.clone();
        let staged = StagedModel { asset: shell.models.get(&reference)?, staging };
        Some(Self { section, reference, staged })
    }

    pub fn asset(&self) -> &Arc<Asset> {
        &self.staged.asset
    }

    pub fn pick(&self, name: &str) -> Option<Picked<'_>> {
        let (asset, recipe) = (self.asset(), workshop::recipe_of(&self.reference.workshop, name));
        let unedited = &asset.unedited().model;
        let source_index = unedited.find_clip(&recipe.source).ok()?;
        // A recipe that makes nothing shows its source, so that it can be mended.
        let index = asset.model.clip_index(name).unwrap_or(source_index);
        let made = asset.made.iter().flatten().find(|made| made.clip == index);
        Some(Picked {
            index,
            clip: &asset.model.clips[index],
            recipe,
            source: &unedited.clips[source_index],
            source_index,
            made,
        })
    }

    /// Stores the recipe of the clip that is called `name`.
    pub fn set_recipe(&self, shell: &mut Shell<'_>, name: &str, recipe: ClipRecipe) {
        let mut edited = self.reference.workshop.clone();
        workshop::set_recipe(&mut edited, name, recipe);
        workshop::set(shell.preset, self.section, &edited);
    }
}

impl Picked<'_> {
    /// The source's time at the clip's start.
    pub fn start_seconds(&self) -> f32 {
        self.made.map_or(0.0, |made| made.start_seconds)
    }

    /// Where the recipe trims the source.
    pub fn trim(&self) -> [f32; 2] {
        let seconds = self.source.duration();
        let to = if self.recipe.to > 0.0 { self.recipe.to as f32 } else { seconds };
        [(self.recipe.from as f32).min(seconds), to.min(seconds)]
    }
}

/// A clip of one read of a model, as a question for another thread.
#[derive(Clone, PartialEq)]
pub struct ClipOf {
    pub staged: StagedModel,
    pub clip: usize,
}

pub type Measured = Option<(ClipOf, Arc<Gait>)>;

impl ClipOf {
    pub fn measure(&self) -> Option<Measured> {
        Some(Some((self.clone(), self.staged.asset.measured(self.clip, &self.staged.staging, None))))
    }
}
