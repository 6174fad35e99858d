//! What each preset is exported to, and exporting on every save.

mod dialog;

use super::{App, Dialog};
use crate::{
    document::file,
    export::{
        folder::{Fate, Replacing},
        plan::{ExportError, Plan, Request, plan},
        target::Target,
    },
    import::FileError,
    preset::Section,
    studio::{job::Job, widgets},
};
use eframe::egui::Ui;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const MOST_REMEMBERED: usize = 200;

/// How one preset is exported to one target.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Choices {
    /// The preset's file, if it has one.
    owner: Option<PathBuf>,
    folder: String,
    target: Target,
    /// So that a section which is added later is exported too.
    left_out: Vec<Section>,
    on_save: bool,
}

/// The files of an export, and what writing each would do.
struct Listing {
    plan: Plan,
    fates: Vec<Fate>,
    remarks: Vec<FileError>,
}

struct Written {
    summary: String,
    /// What was left out.
    warnings: Vec<String>,
    /// About other files in the folder.
    remarks: Vec<FileError>,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Plan(#[from] ExportError),
    #[error(transparent)]
    Write(#[from] FileError),
    #[error("the files could not be made")]
    Died,
}

#[derive(Default)]
pub(super) struct Exporter {
    store: Option<PathBuf>,
    /// The newest first.
    remembered: Vec<Choices>,
    /// What the dialog shows.
    draft: Choices,
    /// What the listing is for, or is being made for.
    asked: Option<Request>,
    planning: Option<Job<Result<Listing, Failure>>>,
    listing: Option<Result<Listing, Failure>>,
    writing: Option<Job<Result<Written, Failure>>>,
    /// The exports that wait for that.
    queued: Vec<Request>,
}

impl Exporter {
    pub fn load(state_folder: Option<&Path>) -> Self {
        let store = state_folder.map(|folder| folder.join("exports.json"));
        let remembered = store.as_ref().and_then(|store| serde_json::from_slice(&std::fs::read(store).ok()?).ok());
        let mut exporter = Self { store, remembered: remembered.unwrap_or_default(), ..Self::default() };
        exporter.forget_untitled();
        exporter
    }

    /// A preset's choices for each target, the newest first. With no file, only those that follow saves are its own.
    fn choices_of(&self, owner: Option<&Path>) -> impl Iterator<Item = &Choices> {
        self.remembered
            .iter()
            .filter(move |choices| choices.owner.as_deref() == owner && (owner.is_some() || choices.on_save))
    }

    /// Shows what was last chosen for `target`, or else carries the folder and the sections over.
    fn draft_for(&mut self, target: Target) {
        let own = self.choices_of(self.draft.owner.as_deref()).find(|choices| choices.target == target).cloned();
        self.draft = own.unwrap_or_else(|| Choices { target, on_save: false, ..self.draft.clone() });
    }

    fn stop_following_saves(&mut self) {
        let own = self.choices_of(self.draft.owner.as_deref()).find(|choices| choices.target == self.draft.target);
        if let Some(own) = own.cloned() {
            self.remember(Choices { on_save: false, ..own });
        }
    }

    fn remember(&mut self, choices: Choices) {
        self.remembered.retain(|known| known.owner != choices.owner || known.target != choices.target);
        self.remembered.insert(0, choices);
        self.remembered.truncate(MOST_REMEMBERED);
        if let (Some(store), Ok(bytes)) = (&self.store, serde_json::to_vec(&self.remembered)) {
            // Choices that cannot be kept are not worth interrupting anyone for.
            file::write_bytes(store, &bytes).ok();
        }
    }

    /// Another document has been opened, so what was chosen for one with no file no longer applies.
    pub fn forget_untitled(&mut self) {
        self.remembered
            .iter_mut()
            .filter(|choices| choices.owner.is_none())
            .for_each(|choices| choices.on_save = false);
    }

    pub fn set_folder(&mut self, folder: &Path) {
        self.draft.folder = folder.to_string_lossy().into_owned();
    }

    pub fn folder(&self) -> PathBuf {
        super::picker::typed_path(&self.draft.folder)
    }

    pub fn is_working(&self) -> bool {
        self.planning.is_some() || self.writing.is_some() || !self.queued.is_empty()
    }
}

fn write(plan: &Plan) -> Result<Written, Failure> {
    let remarks = plan.write(Replacing::OwnOnly)?;
    let mut summary = format!("Exported {} files to {}", plan.files.len(), plan.folder.display());
    if plan.target == Target::Godot {
        let is_in_a_project = plan.folder.ancestors().any(|folder| folder.join("project.godot").is_file());
        summary += if is_in_a_project {
            ". Switch to Godot, and it imports them."
        } else {
            ". No Godot project holds that folder: move it into one, or export there."
        };
    }
    Ok(Written { summary, warnings: plan.warnings.clone(), remarks })
}

impl App {
    /// Opens the dialog with this preset's last choices, or else with the last folder and target of any.
    pub(super) fn open_export(&mut self, target: Option<Target>) {
        let (owner, exporter) = (self.document.path(), &self.exporter);
        let inherited = || Choices {
            left_out: Vec::new(),
            on_save: false,
            ..exporter.remembered.first().cloned().unwrap_or_default()
        };
        let mut draft = exporter.choices_of(owner).next().cloned().unwrap_or_else(inherited);
        draft.owner = owner.map(Path::to_owned);
        if draft.folder.is_empty() {
            draft.folder = self.near_folder().join("export").to_string_lossy().into_owned();
        }
        (self.exporter.draft, self.exporter.asked) = (draft, None);
        target.inspect(|&target| self.exporter.draft_for(target));
        self.dialog = Some(Dialog::Export);
    }

    fn request(&self, choices: &Choices) -> Request {
        let mut sections = self.document.preset.present_sections();
        sections.retain(|section| choices.target == Target::Xml || !choices.left_out.contains(section));
        let folder = file::absolute(&super::picker::typed_path(&choices.folder));
        Request {
            godot_libraries: Vec::new(),
            c_libraries: Vec::new(),
            preset: self.document.preset.only(&sections),
            file_name: self.file_name(),
            origin: self.document.path().map(Path::to_owned),
            target: choices.target,
            folder,
        }
    }

    /// After a save, exports if that was asked for. `before` is the file that the document had.
    pub(super) fn export_saved(&mut self, before: Option<&Path>) {
        let owner = self.document.path().map(Path::to_owned);
        let untitled: Vec<_> = self.exporter.choices_of(None).filter(|_| before.is_none()).cloned().collect();
        for choices in untitled.into_iter().rev() {
            self.exporter.forget_untitled();
            self.exporter.remember(Choices { owner: owner.clone(), ..choices });
        }
        let following = self.exporter.choices_of(owner.as_deref()).filter(|choices| choices.on_save);
        for request in following.map(|choices| self.request(choices)).collect::<Vec<_>>() {
            let is_outdated = |old: &Request| old.target == request.target && old.origin == request.origin;
            self.exporter.queued.retain(|old| !is_outdated(old));
            self.exporter.queued.push(request);
        }
    }

    /// Tells how an export ended, and starts the next.
    pub(super) fn run_exports(&mut self) {
        if let Some(outcome) = Job::finish(&mut self.exporter.writing) {
            self.report_export(&outcome.unwrap_or(Err(Failure::Died)));
        }
        self.start_next_export();
    }

    fn report_export(&mut self, outcome: &Result<Written, Failure>) {
        match outcome {
            Ok(Written { summary, warnings, remarks }) => {
                self.notices.inform(summary);
                self.notices.warn_of_all("The export lacks something.", warnings.iter().map(widgets::sentence));
                self.notices.warn_of_all("In the export's folder:", remarks.iter().map(|remark| format!("{remark}.")));
            }
            Err(cause) => self.notices.error(format!("Not exported: {cause}")),
        }
    }

    fn start_next_export(&mut self) {
        let is_free = self.exporter.writing.is_none();
        if let Some(request) = self.exporter.queued.pop_if(|_| is_free) {
            let cache = self.models.cache();
            self.exporter.writing = Some(Job::spawn(&self.ctx, "Exporting", move || write(&plan(&request, &cache)?)));
        }
    }

    /// Waits for the exports that a last save began, which must not be cut off. Gives why each that failed did.
    pub(super) fn finish_exports(&mut self) -> Vec<String> {
        let mut failures = Vec::new();
        self.start_next_export();
        while let Some(job) = self.exporter.writing.take() {
            let outcome = job.wait().unwrap_or(Err(Failure::Died));
            self.report_export(&outcome);
            failures.extend(outcome.err().map(|cause| cause.to_string()));
            self.start_next_export();
        }
        failures
    }

    pub(super) fn show_export_progress(&mut self, ui: &mut Ui) {
        if self.exporter.writing.is_some() {
            ui.spinner();
            ui.label("Exporting");
        }
    }
}
