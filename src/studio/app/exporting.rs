//! The Export dialog, and exporting on every save.

use super::{App, Purpose, dialogs::Dialog, menu::tab_name};
use crate::{
    document::file,
    export::{
        folder::{Fate, Replacing},
        plan::{Plan, Request, Target, plan},
    },
    play::stage::Shelf,
    preset::{Section, record::Choice},
    studio::{job::Job, theme::Palette, widgets},
};
use eframe::egui::{self, RichText, Ui};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const MOST_REMEMBERED: usize = 200;

/// How one preset is exported.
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

type Listing = Result<(Plan, Vec<Fate>), String>;

/// What was done and what was left out, or why nothing was.
type Outcome = Result<(String, Vec<String>), String>;

#[derive(Default)]
pub(super) struct Exporter {
    store: Option<PathBuf>,
    /// The newest first.
    remembered: Vec<Choices>,
    /// What the dialog shows.
    draft: Choices,
    /// What the listing is for, or is being made for.
    asked: Option<Request>,
    planning: Option<Job<Listing>>,
    listing: Option<Listing>,
    writing: Option<Job<Outcome>>,
    /// The next export, which waits for that.
    queued: Option<Request>,
}

impl Exporter {
    pub fn load(state_folder: Option<&Path>) -> Self {
        let store = state_folder.map(|folder| folder.join("exports.json"));
        let remembered = store.as_ref().and_then(|store| serde_json::from_slice(&std::fs::read(store).ok()?).ok());
        let mut exporter = Self { store, remembered: remembered.unwrap_or_default(), ..Self::default() };
        exporter.forget_untitled();
        exporter
    }

    fn choices_of(&self, owner: Option<&Path>) -> Option<&Choices> {
        self.remembered.iter().find(|choices| choices.owner.as_deref() == owner)
    }

    fn remember(&mut self, choices: Choices) {
        self.remembered.retain(|known| known.owner != choices.owner);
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
        self.planning.is_some() || self.writing.is_some() || self.queued.is_some()
    }
}

fn write(plan: &Plan) -> Outcome {
    plan.write(Replacing::OwnOnly).map_err(|error| error.to_string())?;
    Ok((format!("Exported {} files to {}", plan.files.len(), plan.folder.display()), plan.warnings.clone()))
}

fn target_name(target: Target) -> &'static str {
    match target {
        Target::Json => "Rust, JSON",
        Target::Unity => "Unity",
        Target::Godot => "Godot 4",
        Target::Unreal => "Unreal",
        Target::Gltf => "glTF",
        Target::Xml => "Rig XML",
    }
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
        let mut draft = exporter
            .choices_of(owner)
            .filter(|own| own.owner.is_some() || own.on_save)
            .cloned()
            .unwrap_or_else(inherited);
        (draft.owner, draft.target) = (owner.map(Path::to_owned), target.unwrap_or(draft.target));
        if draft.folder.is_empty() {
            draft.folder = self.near_folder().join("export").to_string_lossy().into_owned();
        }
        (self.exporter.draft, self.exporter.asked) = (draft, None);
        self.dialog = Some(Dialog::Export);
    }

    fn request(&self, choices: &Choices) -> Request {
        let mut sections = self.document.preset.present_sections();
        sections.retain(|section| choices.target == Target::Xml || !choices.left_out.contains(section));
        let folder = file::absolute(&super::picker::typed_path(&choices.folder));
        Request {
            preset: self.document.preset.only(&sections),
            file_name: self.file_name(),
            target: choices.target,
            folder,
        }
    }

    /// After a save, exports if that was asked for. `before` is the file that the document had.
    pub(super) fn export_saved(&mut self, before: Option<&Path>) {
        let owner = self.document.path().map(Path::to_owned);
        let untitled = self.exporter.choices_of(None).filter(|choices| before.is_none() && choices.on_save).cloned();
        if let Some(choices) = untitled {
            self.exporter.forget_untitled();
            self.exporter.remember(Choices { owner: owner.clone(), ..choices });
        }
        let choices = self.exporter.choices_of(owner.as_deref()).filter(|choices| choices.on_save);
        self.exporter.queued = choices.map(|choices| self.request(choices)).or(self.exporter.queued.take());
    }

    /// Tells how an export ended, and starts the next.
    pub(super) fn run_exports(&mut self) {
        match Job::finish(&mut self.exporter.writing) {
            Some(Ok(Ok((done, warnings)))) => {
                self.notices.inform(done);
                self.notices.warn_of_all("The export lacks something.", warnings.iter().map(widgets::sentence));
            }
            Some(Ok(Err(cause))) => self.notices.error(format!("Not exported: {cause}")),
            Some(Err(_)) => self.notices.error("The export failed."),
            None => {}
        }
        let is_free = self.exporter.writing.is_none();
        if let Some(request) = self.exporter.queued.take_if(|_| is_free) {
            let shelf = self.models.shelf();
            self.exporter.writing = Some(Job::spawn(&self.ctx, "Exporting", move || write(&plan(&request, &shelf)?)));
        }
    }

    /// An export that a last save began must not be cut off.
    pub(super) fn finish_exports(&mut self) {
        self.exporter.writing.take().map(Job::wait);
        self.run_exports();
        self.exporter.writing.take().map(Job::wait);
    }

    pub(super) fn show_export_progress(&mut self, ui: &mut Ui) {
        if self.exporter.writing.is_some() {
            ui.spinner();
            ui.label("Exporting");
        }
    }

    /// Keeps the listing true to the choices.
    fn refresh_listing(&mut self) {
        let request = self.request(&self.exporter.draft);
        let exporter = &mut self.exporter;
        if let Some(result) = Job::finish(&mut exporter.planning) {
            exporter.listing = Some(result.unwrap_or_else(|_| Err("the files could not be made".to_owned())));
        }
        if exporter.asked.as_ref() != Some(&request) {
            exporter.listing = None;
        }
        if exporter.listing.is_none() && exporter.planning.is_none() {
            let shelf: Shelf = self.models.shelf();
            exporter.asked = Some(request.clone());
            let list = move || {
                plan(&request, &shelf)
                    .map(|plan| (plan.fates(Replacing::OwnOnly), plan))
                    .map(|(fates, plan)| (plan, fates))
            };
            exporter.planning = Some(Job::spawn(&self.ctx, "Making the files", list));
        }
    }

    pub(super) fn show_export(&mut self, ui: &mut Ui) -> Option<Dialog> {
        ui.set_width(560.0);
        ui.heading("Export");
        let browses = self.exporter.draft.show(ui, &self.document.preset.present_sections());
        self.refresh_listing();
        let Exporter { draft, listing, planning, writing, .. } = &mut self.exporter;
        let mut is_cancelled = false;
        widgets::card(ui).show(ui, |ui| {
            ui.set_min_size(egui::vec2(ui.available_width(), 236.0));
            match listing {
                Some(listing) => show_listing(ui, listing),
                None => is_cancelled = ui.horizontal(|ui| Job::show(planning, ui)).inner,
            }
        });
        let tooltip = "Export again, with these choices, whenever this preset is saved";
        widgets::switch(ui, "Export on every save", tooltip, &mut draft.on_save);
        let is_clear = |fates: &[Fate]| fates.iter().all(|fate| !matches!(fate, Fate::Blocked(_)));
        let ready = listing
            .iter()
            .flatten()
            .find(|(_, fates)| is_clear(fates) && !draft.folder.trim().is_empty() && writing.is_none());
        let (confirmed, closed) = ui
            .horizontal(|ui| {
                (
                    widgets::button_if(ui, ready.is_some(), "Export", "Write the files that are listed"),
                    ui.button("Cancel").clicked(),
                )
            })
            .inner;
        if let Some((plan, _)) = ready.filter(|_| confirmed).cloned() {
            *writing = Some(Job::spawn(&self.ctx, "Exporting", move || write(&plan)));
            self.exporter.remember(self.exporter.draft.clone());
        } else if browses {
            self.pick(Purpose::ExportFolder, None);
        } else if !(closed || is_cancelled) {
            return Some(Dialog::Export);
        }
        None
    }
}

impl Choices {
    /// Returns whether a folder is to be browsed for.
    fn show(&mut self, ui: &mut Ui, present: &[Section]) -> bool {
        let targets: Vec<_> =
            Target::ALL.iter().map(|&(target, _, tooltip)| (target, target_name(target), tooltip)).collect();
        self.target = widgets::tabs(ui, self.target, &targets).unwrap_or(self.target);
        widgets::note(
            ui,
            None,
            widgets::sentence(Target::ALL.iter().find(|entry| entry.0 == self.target).map_or("", |entry| entry.2)),
        );
        ui.horizontal_wrapped(|ui| {
            for &section in present {
                let is_fixed = self.target == Target::Xml;
                let mut is_on =
                    if is_fixed { section == Section::Hierarchy } else { !self.left_out.contains(&section) };
                if ui.add_enabled(!is_fixed, egui::Checkbox::new(&mut is_on, tab_name(section))).changed() {
                    self.left_out.retain(|&other| other != section);
                    self.left_out.extend((!is_on).then_some(section));
                }
            }
        });
        ui.horizontal(|ui| {
            ui.label("Folder");
            ui.add(egui::TextEdit::singleline(&mut self.folder).desired_width(ui.available_width() - 80.0))
                .accessible_name("Export folder");
            widgets::button(ui, "Browse…", "Choose the folder")
        })
        .inner
    }
}

fn show_listing(ui: &mut Ui, listing: &Listing) {
    let palette = Palette::of(ui);
    let (plan, fates) = match listing {
        Ok(listing) => listing,
        Err(cause) => return widgets::note(ui, Some(palette.error), format!("⛔ This cannot be exported: {cause}.")),
    };
    egui::ScrollArea::vertical().max_height(236.0).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (file, fate) in plan.files.iter().zip(fates) {
            if let Fate::Blocked(cause) = fate {
                let words = format!("⛔ {}: {cause}. Move it, or choose another folder.", file.path.display());
                widgets::note(ui, Some(palette.error), words);
            }
        }
        plan.warnings.iter().for_each(|warning| widgets::note(ui, Some(palette.warning), format!("⚠ {warning}.")));
        for (file, fate) in plan.files.iter().zip(fates) {
            let (word, colour) = match fate {
                Fate::New => ("new", palette.zone),
                Fate::Same => ("unchanged", ui.visuals().weak_text_color()),
                Fate::Replaced => ("replaced", palette.warning),
                Fate::Blocked(_) => ("in the way", palette.error),
            };
            egui::Sides::new().shrink_left().truncate().show(
                ui,
                |ui| ui.label(file.path.to_string_lossy()),
                |ui| {
                    ui.add_space(12.0);
                    ui.add_sized([72.0, 16.0], egui::Label::new(RichText::new(word).color(colour)));
                    ui.weak(format!("{} kB", file.bytes.len().div_ceil(1000)));
                },
            );
        }
    });
}
