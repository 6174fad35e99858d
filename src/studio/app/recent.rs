//! The files that were opened or saved last.

use crate::document::file;
use std::path::{Path, PathBuf};

const MOST: usize = 10;

pub(super) struct Recent {
    store: Option<PathBuf>,
    paths: Vec<PathBuf>,
}

impl Recent {
    pub fn load(state_folder: Option<&Path>) -> Self {
        let store = state_folder.map(|folder| folder.join("recent.json"));
        let paths = store.as_ref().and_then(|store| serde_json::from_slice(&std::fs::read(store).ok()?).ok());
        Self { store, paths: paths.unwrap_or_default() }
    }

    /// The newest first.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn add(&mut self, path: &Path) {
        let path = file::absolute(path);
        self.paths.retain(|known| *known != path);
        self.paths.insert(0, path);
        self.paths.truncate(MOST);
        if let (Some(store), Ok(bytes)) = (&self.store, serde_json::to_vec(&self.paths)) {
            // A list that cannot be kept is not worth interrupting anyone for.
            file::write_bytes(store, &bytes).ok();
        }
    }
}
