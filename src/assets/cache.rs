//! Models by their references, each read once.

use super::{Asset, ModelRef, StagedModel};
use crate::{import::FileError, preset::Staging};
use std::{cell::RefCell, sync::Arc};

type Read = Result<Arc<Asset>, FileError>;

#[derive(Default)]
pub struct ModelCache(RefCell<Vec<(ModelRef, Read)>>);

impl FromIterator<(ModelRef, Arc<Asset>)> for ModelCache {
    fn from_iter<I: IntoIterator<Item = (ModelRef, Arc<Asset>)>>(models: I) -> Self {
        Self(RefCell::new(models.into_iter().map(|(reference, asset)| (reference, Ok(asset))).collect()))
    }
}

impl ModelCache {
    pub fn find(&self, reference: &ModelRef) -> Result<Arc<Asset>, FileError> {
        if let Some((_, read)) = self.0.borrow().iter().find(|(known, _)| known == reference) {
            return read.clone();
        }
        let read = Asset::load(reference).map(Arc::new);
        self.0.borrow_mut().push((reference.clone(), read.clone()));
        read
    }

    /// None for an empty reference, or one that cannot be read.
    pub fn staged(&self, reference: &ModelRef, staging: &Staging) -> Option<StagedModel> {
        if reference.is_empty() {
            return None;
        }
        Some(StagedModel { asset: self.find(reference).ok()?, staging: staging.clone() })
    }

    /// A model that keeps its own coordinates, and is an empty one for an empty reference.
    pub fn scenery(&self, reference: &ModelRef) -> Option<StagedModel> {
        if reference.is_empty() {
            return Some(StagedModel::as_it_is(crate::import::model::Model::empty()));
        }
        self.staged(reference, &Staging::default())
    }
}
