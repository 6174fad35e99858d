//! Any section with its models, for work that is the same for all six.

use super::{
    Performer,
    aim::Aimer,
    air::{Glider, MARKER},
    blendspace::Surfer,
    character::{Cast, Character},
    easing::{Table, width_of},
    hierarchy::{self, Machine},
    locomotion::Walker,
    props,
};
use crate::{
    import::{
        FileError,
        model::{FileUnit, Model},
    },
    preset::{
        Aim, Air, Blendspace, Easing, Hierarchy, Locomotion, Preset, PresetError, Section, SectionSettings, Staging,
        Take,
    },
    runtime::pose::{Joint, Transform},
};
use std::{cell::RefCell, collections::HashMap, sync::Arc};

/// Models by their references, each read once.
#[derive(Default)]
pub struct Shelf(RefCell<HashMap<String, Result<Arc<Character>, FileError>>>);

impl FromIterator<(String, Arc<Character>)> for Shelf {
    fn from_iter<I: IntoIterator<Item = (String, Arc<Character>)>>(models: I) -> Self {
        Self(RefCell::new(models.into_iter().map(|(reference, model)| (reference, Ok(model))).collect()))
    }
}

impl Shelf {
    pub fn find(&self, reference: &str) -> Result<Arc<Character>, FileError> {
        let read = || Character::load(reference).map(Arc::new);
        self.0.borrow_mut().entry(reference.to_owned()).or_insert_with(read).clone()
    }

    /// None for an empty reference, or one that cannot be read.
    pub fn cast(&self, reference: &str, staging: &Staging) -> Option<Cast> {
        let character = Some(reference)
            .filter(|reference| !reference.is_empty())
            .and_then(|reference| self.find(reference).ok())?;
        Some(Cast { character, staging: staging.clone() })
    }

    /// A model that keeps its own coordinates, and is an empty one for an empty reference.
    fn scenery(&self, reference: &str) -> Option<Cast> {
        if reference.is_empty() { Some(unstaged(Model::empty())) } else { self.cast(reference, &Staging::default()) }
    }
}

/// A section, ready to play.
pub struct Staged<'a, P> {
    pub performer: P,
    pub take: &'a Take,
    pub model: &'a str,
    /// Makes the model that the performer poses, unless that needs one that cannot be read.
    pub cast: Box<dyn FnOnce() -> Option<Cast> + 'a>,
}

pub trait Visitor {
    type Outcome;

    fn visit<P: Performer>(self, staged: Staged<'_, P>) -> Self::Outcome;
}

fn staged<'a, P: Performer>(
    setup: &P::Setup,
    take: &'a Take,
    model: &'a str,
    cast: impl FnOnce() -> Option<Cast> + 'a,
) -> Result<Staged<'a, P>, PresetError> {
    Ok(Staged { performer: P::new(setup)?, take, model, cast: Box::new(cast) })
}

pub fn visit<V: Visitor>(
    preset: &Preset,
    section: Section,
    shelf: &Shelf,
    visitor: V,
) -> Result<V::Outcome, PresetError> {
    Ok(match section {
        Section::Locomotion => {
            let section @ Locomotion { authoring, .. } = Locomotion::of(preset)?;
            let cast = || shelf.cast(&authoring.model, &authoring.staging);
            visitor.visit(staged::<Walker>(section, &authoring.take, &authoring.model, cast)?)
        }
        Section::Aim => {
            let section @ Aim { authoring, .. } = Aim::of(preset)?;
            let cast = || shelf.cast(&authoring.model, &authoring.staging);
            visitor.visit(staged::<Aimer>(&(section.clone(), cast()), &authoring.take, &authoring.model, cast)?)
        }
        Section::Blendspace => {
            let section @ Blendspace { authoring, .. } = Blendspace::of(preset)?;
            let cast = || shelf.cast(&authoring.model, &authoring.staging);
            visitor.visit(staged::<Surfer>(&(section.clone(), cast()), &authoring.take, &authoring.model, cast)?)
        }
        Section::Air => {
            let section @ Air { authoring, .. } = Air::of(preset)?;
            let setup = (section.clone(), shelf.cast(&authoring.model, &Staging::default()));
            let marker = vec![Joint::new(MARKER, None, Transform::IDENTITY)];
            let marked = || shelf.scenery(&authoring.model)?.character.model.with_nodes(marker).map(unstaged);
            visitor.visit(staged::<Glider>(&setup, &authoring.take, &authoring.model, marked)?)
        }
        Section::Hierarchy => {
            let section @ Hierarchy { authoring, .. } = Hierarchy::of(preset)?;
            PresetError::refuse_errors(section.playing_problems())?;
            let own = shelf.scenery(&authoring.model);
            let (whole, rig) = own.map(|own| hierarchy::assemble(section, &own.character.model)).unzip();
            let setup = hierarchy::Setup { section: section.clone(), rig, ..Default::default() };
            visitor.visit(staged::<Machine>(&setup, &authoring.take, &authoring.model, || whole.map(unstaged))?)
        }
        Section::Easing => {
            let section @ Easing { authoring, .. } = Easing::of(preset)?;
            let board = || {
                let piece = if authoring.model.is_empty() { None } else { Some(shelf.find(&authoring.model).ok()?) };
                props::assemble(section, piece.as_deref()).map(unstaged)
            };
            let setup = (section.clone(), width_of(section));
            visitor.visit(staged::<Table>(&setup, &authoring.take, &authoring.model, board)?)
        }
    })
}

fn unstaged(model: Model) -> Cast {
    Cast { character: Arc::new(Character::new(Model { unit: FileUnit::Metres, ..model })), staging: Staging::default() }
}
