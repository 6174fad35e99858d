//! Writes unsaved work to the recovery folder, a moment after it changes.

use crate::{
    document::{
        Document,
        recovery::{Draft, Slot},
    },
    import::FileError,
    preset::Preset,
    studio::{job::Job, notices::Notices},
};
use eframe::egui;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

/// At most this much work is lost to a crash, and the disk is written no more often.
const INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Autosave {
    /// None where autosave is off or has failed.
    folder: Option<PathBuf>,
    slot: Option<Arc<Slot>>,
    /// What the slot holds, or none if it is empty.
    written: Option<Preset>,
    last_write: Option<Instant>,
    job: Option<Job<Result<(), FileError>>>,
}

impl Autosave {
    pub fn new(state_folder: Option<&Path>) -> Self {
        Self {
            folder: state_folder.map(|folder| folder.join("recovery")),
            slot: None,
            written: None,
            last_write: None,
            job: None,
        }
    }

    pub fn find_abandoned(&self) -> Option<(Slot, Document)> {
        Slot::find_abandoned(self.folder.as_ref()?)
    }

    /// Goes on in a dead window's slot, so that its work is never without a copy.
    pub fn adopt(&mut self, slot: Slot) {
        self.discard();
        (self.slot, self.written) = (Some(Arc::new(slot)), Some(Preset::default()));
    }

    pub fn update(&mut self, ctx: &egui::Context, document: &Document, notices: &mut Notices) {
        if let Err(error) = self.try_update(ctx, document) {
            notices.warn(format!("Autosave is off, so save often. {error}"));
            self.folder = None;
        }
    }

    fn try_update(&mut self, ctx: &egui::Context, document: &Document) -> Result<(), FileError> {
        Job::finish(&mut self.job).and_then(Result::ok).transpose()?;
        let unsaved = document.has_unsaved_work().then_some(&document.preset);
        let Some(folder) = self.folder.as_ref().filter(|_| self.job.is_none() && unsaved != self.written.as_ref())
        else {
            return Ok(());
        };
        if unsaved.is_none() {
            self.discard();
        } else if self.last_write.is_some_and(|time| time.elapsed() < INTERVAL) {
            ctx.request_repaint_after(INTERVAL / 4);
        } else {
            let slot = self.slot.take().map_or_else(|| Slot::create(folder).map(Arc::new), Ok)?;
            (self.slot, self.written, self.last_write) = (Some(slot.clone()), unsaved.cloned(), Some(Instant::now()));
            let draft = Draft::of(document);
            self.job = Some(Job::spawn(ctx, "Autosaving", move || slot.write(&draft)));
        }
        Ok(())
    }

    /// Forgets the draft, because the work was saved or given up.
    pub fn discard(&mut self) {
        // A write under way would bring it back.
        self.job.take().map(Job::wait);
        self.slot.take().inspect(|slot| slot.clear());
        self.written = None;
    }
}
