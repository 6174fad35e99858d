//! The open preset: its history, its file, and recovery after a crash.

pub mod body_file;
pub mod file;
pub mod recovery;

use crate::{import::FileError, preset::Preset};
use file::Stamp;
use std::path::{Path, PathBuf};

const MOST_UNDO_STEPS: usize = 1000;

/// A preset being edited. Its model paths are absolute; they become relative in the file.
pub struct Document {
    /// Editors change this freely. [`Document::settle`] turns the changes into an undo step.
    pub preset: Preset,
    settled: Preset,
    undo: Vec<Preset>,
    redo: Vec<Preset>,
    /// The preset as it was opened or last saved, or none for recovered work.
    saved: Option<Preset>,
    /// Whether `settled` is that. Long logs are too slow to compare each frame.
    is_saved: bool,
    path: Option<PathBuf>,
    stamp: Option<Stamp>,
}

impl Document {
    /// A document with no file yet.
    pub fn new(preset: Preset) -> Self {
        let (settled, saved) = (preset.clone(), Some(preset.clone()));
        Self { preset, settled, undo: Vec::new(), redo: Vec::new(), saved, is_saved: true, path: None, stamp: None }
    }

    /// A rig opens as a preset with no file yet, so that saving does not write JSON over it.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        if file::is_rig(path) {
            let mut preset = file::read_preset_or_rig(path)?;
            if preset.name.is_empty() {
                preset.name = crate::import::stem(path);
            }
            return Ok(Self::new(preset));
        }
        let stamp = Stamp::of(path);
        Ok(Self { path: Some(file::absolute(path)), stamp, ..Self::new(file::read_preset(path)?) })
    }

    /// Work that was never saved, for the file at `path` if it had one.
    pub fn recovered(preset: Preset, path: Option<PathBuf>, stamp: Option<Stamp>) -> Self {
        Self { saved: None, is_saved: false, stamp, path, ..Self::new(preset) }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn title(&self) -> String {
        self.path()
            .and_then(Path::file_name)
            .map_or_else(|| "Untitled".to_owned(), |name| name.to_string_lossy().into_owned())
    }

    pub fn has_unsaved_work(&self) -> bool {
        if self.preset == self.settled { !self.is_saved } else { self.saved.as_ref() != Some(&self.preset) }
    }

    /// Gives the last settled preset.
    fn settle_on(&mut self, preset: Preset) -> Preset {
        (self.preset, self.is_saved) = (preset.clone(), self.saved.as_ref() == Some(&preset));
        std::mem::replace(&mut self.settled, preset)
    }

    /// Whether something else has written the file since it was opened or saved.
    pub fn changed_on_disk(&self) -> bool {
        self.path().and_then(Stamp::of).is_some_and(|stamp| Some(stamp) != self.stamp)
    }

    /// Makes one undo step of whatever has changed. Call it when no drag, text edit or recording is under way.
    pub fn settle(&mut self) {
        if self.preset != self.settled {
            let earlier = self.settle_on(self.preset.clone());
            self.undo.push(earlier);
            self.redo.clear();
            if self.undo.len() > MOST_UNDO_STEPS {
                self.undo.remove(0);
            }
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty() || self.preset != self.settled
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty() && self.preset == self.settled
    }

    /// The preset before and after the step that [`Self::undo`] would take back.
    pub fn last_step(&self) -> Option<[&Preset; 2]> {
        let before = if self.preset == self.settled { self.undo.last()? } else { &self.settled };
        Some([before, &self.preset])
    }

    /// The preset before and after the step that [`Self::redo`] would make again.
    pub fn next_step(&self) -> Option<[&Preset; 2]> {
        Some([&self.preset, self.redo.last().filter(|_| self.can_redo())?])
    }

    pub fn undo(&mut self) {
        self.settle();
        if let Some(earlier) = self.undo.pop() {
            let later = self.settle_on(earlier);
            self.redo.push(later);
        }
    }

    pub fn redo(&mut self) {
        self.settle();
        if let Some(later) = self.redo.pop() {
            let earlier = self.settle_on(later);
            self.undo.push(earlier);
        }
    }

    /// Saves to `path`, which becomes the document's file. On an error nothing changes, on disk or here.
    pub fn save_as(&mut self, path: &Path) -> Result<(), FileError> {
        file::write_preset(&self.preset, path)?;
        (self.path, self.stamp, self.saved) = (Some(file::absolute(path)), Stamp::of(path), Some(self.preset.clone()));
        self.is_saved = self.settled == self.preset;
        Ok(())
    }
}
