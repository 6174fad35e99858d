//! Any section with its models, for work that is the same for all six.

use super::{
    aim::preview::Aimer,
    air::preview::{Glider, MARKER},
    blendspace::preview::Surfer,
    easing::{
        preview::{BoardGame, width_of},
        props,
    },
    hierarchy::{preview as hierarchy, preview::Machine},
    locomotion::preview::Walker,
};
use crate::{
    assets::{Asset, StagedModel},
    import::{
        FileError,
        model::{FileUnit, Model},
    },
    playback::Performer,
    preset::{
        Aim, Air, Blendspace, Easing, Hierarchy, Locomotion, Preset, PresetError, Section, SectionSettings, Staging,
        Take,
    },
    runtime::pose::{Joint, Transform},
};
use std::{cell::RefCell, collections::HashMap, sync::Arc};

/// Models by their references, each read once.
#[derive(Default)]
pub struct ModelCache(RefCell<HashMap<String, Result<Arc<Asset>, FileError>>>);

impl FromIterator<(String, Arc<Asset>)> for ModelCache {
    fn from_iter<I: IntoIterator<Item = (String, Arc<Asset>)>>(models: I) -> Self {
        Self(RefCell::new(models.into_iter().map(|(reference, model)| (reference, Ok(model))).collect()))
    }
}

impl ModelCache {
    pub fn find(&self, reference: &str) -> Result<Arc<Asset>, FileError> {
        let read = || Asset::load(reference).map(Arc::new);
        self.0.borrow_mut().entry(reference.to_owned()).or_insert_with(read).clone()
    }

    /// None for an empty reference, or one that cannot be read.
    pub fn staged(&self, reference: &str, staging: &Staging) -> Option<StagedModel> {
        let character = Some(reference)
            .filter(|reference| !reference.is_empty())
            .and_then(|reference| self.find(reference).ok())?;
        Some(StagedModel { asset: character, staging: staging.clone() })
    }

    /// A model that keeps its own coordinates, and is an empty one for an empty reference.
    fn scenery(&self, reference: &str) -> Option<StagedModel> {
        if reference.is_empty() { Some(unstaged(Model::empty())) } else { self.staged(reference, &Staging::default()) }
    }
}

/// A section, ready to play.
pub struct Staged<'a, P> {
    pub performer: P,
    pub take: &'a Take,
    pub model: &'a str,
    /// Makes the model that the performer poses, unless that needs one that cannot be read.
    pub staged: Box<dyn FnOnce() -> Option<StagedModel> + 'a>,
}

pub trait Visitor {
    type Outcome;

    fn visit<P: Performer>(self, staged: Staged<'_, P>) -> Self::Outcome;
}

fn ready<'a, P: Performer>(
    setup: &P::Setup,
    take: &'a Take,
    model: &'a str,
    staged: impl FnOnce() -> Option<StagedModel> + 'a,
) -> Result<Staged<'a, P>, PresetError> {
    Ok(Staged { performer: P::new(setup)?, take, model, staged: Box::new(staged) })
}

pub fn visit<V: Visitor>(
    preset: &Preset,
    section: Section,
    cache: &ModelCache,
    visitor: V,
) -> Result<V::Outcome, PresetError> {
    Ok(match section {
        Section::Locomotion => {
            let section @ Locomotion { authoring, .. } = Locomotion::of(preset)?;
            let staged = || cache.staged(&authoring.model, &authoring.staging);
            visitor.visit(ready::<Walker>(section, &authoring.take, &authoring.model, staged)?)
        }
        Section::Aim => {
            let section @ Aim { authoring, .. } = Aim::of(preset)?;
            let staged = || cache.staged(&authoring.model, &authoring.staging);
            visitor.visit(ready::<Aimer>(&(section.clone(), staged()), &authoring.take, &authoring.model, staged)?)
        }
        Section::Blendspace => {
            let section @ Blendspace { authoring, .. } = Blendspace::of(preset)?;
            let staged = || cache.staged(&authoring.model, &authoring.staging);
            visitor.visit(ready::<Surfer>(&(section.clone(), staged()), &authoring.take, &authoring.model, staged)?)
        }
        Section::Air => {
            let section @ Air { authoring, .. } = Air::of(preset)?;
            let setup = (section.clone(), cache.staged(&authoring.model, &Staging::default()));
            let marker = vec![Joint::new(MARKER, None, Transform::IDENTITY)];
            let marked = || cache.scenery(&authoring.model)?.asset.model.with_nodes(marker).map(unstaged);
            visitor.visit(ready::<Glider>(&setup, &authoring.take, &authoring.model, marked)?)
        }
        Section::Hierarchy => {
            let section @ Hierarchy { authoring, .. } = Hierarchy::of(preset)?;
            PresetError::refuse_errors(section.playing_problems())?;
            let own = cache.scenery(&authoring.model);
            let (whole, rig) = own.map(|own| hierarchy::assemble(section, &own.asset.model)).unzip();
            let setup = hierarchy::Setup { section: section.clone(), rig, ..Default::default() };
            visitor.visit(ready::<Machine>(&setup, &authoring.take, &authoring.model, || whole.map(unstaged))?)
        }
        Section::Easing => {
            let section @ Easing { authoring, .. } = Easing::of(preset)?;
            let board = || {
                let piece = if authoring.model.is_empty() { None } else { Some(cache.find(&authoring.model).ok()?) };
                props::assemble(section, piece.as_deref()).map(unstaged)
            };
            let setup = (section.clone(), width_of(section));
            visitor.visit(ready::<BoardGame>(&setup, &authoring.take, &authoring.model, board)?)
        }
    })
}

fn unstaged(model: Model) -> StagedModel {
    StagedModel { asset: Arc::new(Asset::new(Model { unit: FileUnit::Metres, ..model })), staging: Staging::default() }
}
