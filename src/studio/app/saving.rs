//! Save and Save As.

use super::{App, Dialog};
use crate::{
    export::names,
    studio::actions::{Action, Purpose},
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

    /// The name that the preset's file has or would have.
    pub(super) fn file_name(&self) -> PathBuf {
        let from_name = || format!("{}.json", names::safe(&self.document.preset.name, "preset")).into();
        self.document.path().and_then(Path::file_name).map_or_else(from_name, PathBuf::from)
    }
}
