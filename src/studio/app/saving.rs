//! Save and Save As.

use super::{Action, App, Purpose, dialogs::Dialog};
use crate::{
    export::{self, names},
    import::FileError,
};
use std::path::{Path, PathBuf};

impl App {
    /// Saves to the document's file, asking for one if need be. `then` is carried out once the work is safe.
    pub(super) fn save(&mut self, then: Option<Action>) {
        match self.document.path().map(Path::to_owned) {
            None => self.pick(Purpose::SaveAs, then),
            Some(path) if self.document.changed_on_disk() => {
                let question =
                    format!("{} has been changed by something else since you opened it.", self.document.title());
                self.dialog = Some(Dialog::Overwrite { question, path, then });
            }
            Some(path) => self.save_to(&path, then),
        }
    }

    pub(super) fn save_to(&mut self, path: &Path, then: Option<Action>) {
        let before = self.document.path().map(Path::to_owned);
        match self.document.save_as(path) {
            Ok(()) => {
                self.recent.add(path);
                self.notices.inform(format!("Saved {}", self.document.title()));
                self.export_saved(before.as_deref());
                self.actions.extend(then);
            }
            Err(error) => self.notices.error(error),
        }
    }

    /// Unless the system's dialog has asked, a file that is there is left alone.
    pub(super) fn save_locked(&mut self, path: &Path, may_replace: bool) {
        let Some((locked, section)) = self.editors.lab.locked_model().zip(self.document.preset.locomotion.as_ref())
        else {
            return;
        };
        let refusal =
            (path.exists() && !may_replace).then(|| FileError::new(path, "this exists already; choose another name"));
        match refusal.map_or_else(
            || export::model_copy(&locked.for_writing(&section.authoring.staging), &section.authoring.model, path),
            Err,
        ) {
            Ok(()) => self.notices.inform(format!("Saved {}", path.display())),
            Err(error) => self.notices.error(error),
        }
    }

    /// The name that the preset's file has or would have.
    pub(super) fn file_name(&self) -> PathBuf {
        let from_name = || format!("{}.json", names::safe(&self.document.preset.name, "preset")).into();
        self.document.path().and_then(Path::file_name).map_or_else(from_name, PathBuf::from)
    }
}
