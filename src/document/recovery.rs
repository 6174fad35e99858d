//! Autosave, and bringing back what a crash left.
//!
//! Each window has a file in the recovery folder and holds a lock beside it. A file whose lock is free was left by a
//! window that died.

use super::{
    Document,
    file::{self, Stamp},
};
use crate::{import::FileError, preset::Preset};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Unsaved work, with absolute model paths.
#[derive(Serialize, Deserialize)]
pub struct Draft {
    path: Option<PathBuf>,
    stamp: Option<Stamp>,
    preset: Preset,
}

impl Draft {
    pub fn of(document: &Document) -> Self {
        Self { path: document.path.clone(), stamp: document.stamp, preset: document.preset.clone() }
    }
}

/// One window's place in the recovery folder. It is held for as long as this lives.
pub struct Slot {
    file: PathBuf,
    _lock: File,
}

impl Slot {
    pub fn create(folder: &Path) -> Result<Self, FileError> {
        let nanos = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos());
        fs::create_dir_all(folder).map_err(|error| FileError::new(folder, error))?;
        let file = folder.join(format!("{nanos}-{}.json", std::process::id()));
        Self::claim(file).ok_or_else(|| FileError::new(folder, "a lock cannot be made here"))
    }

    fn claim(file: PathBuf) -> Option<Self> {
        let lock = File::create(file.with_extension("lock")).ok()?;
        lock.try_lock().ok().map(|()| Self { file, _lock: lock })
    }

    pub fn write(&self, draft: &Draft) -> Result<(), FileError> {
        file::write_with(&self.file, |out| Ok(serde_json::to_writer(out, draft)?))
    }

    /// Forgets the draft, because it was saved or given up.
    pub fn clear(&self) {
        // There may be no draft, and one that stays is only offered once more.
        fs::remove_file(&self.file).ok();
    }

    /// The newest work that a dead window left, with its slot.
    pub fn find_abandoned(folder: &Path) -> Option<(Self, Document)> {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let mut drafts: Vec<PathBuf> =
            paths.filter(|path| path.extension().is_some_and(|end| end == "lock" || end == "json")).collect();
        drafts.sort();
        drafts.into_iter().rev().find_map(|path| {
            let slot = Self::claim(path.with_extension("json"))?;
            let mut draft: Draft = serde_json::from_slice(&fs::read(&slot.file).ok()?).ok()?;
            file::split_one_line_models(&mut draft.preset, folder);
            Some((slot, Document::recovered(draft.preset, draft.path, draft.stamp)))
        })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        fs::remove_file(self.file.with_extension("lock")).ok();
    }
}
