//! The Export dialog: the choices, and the files that they would write.

use super::{Choices, Exporter, Failure, Listing, write};
use crate::{
    assets::ModelCache,
    export::{
        folder::{Fate, Replacing},
        plan::{ExportError, plan},
        target::Target,
    },
    import::FileError,
    preset::{Preset, PresetError, Problem, Section, record::Choice},
    studio::{
        actions::Purpose,
        app::{App, Dialog},
        job::Job,
        places::Outline,
        theme::Palette,
        widgets::{self, tab_name},
    },
};
use eframe::egui::{self, RichText, Ui};

fn target_name(target: Target) -> &'static str {
    match target {
        Target::Json => "Rust, JSON",
        Target::Unity => "Unity",
        Target::Godot => "Godot 4",
        Target::Unreal => "Unreal",
        Target::Gltf => "glTF",
        Target::Xml => "Rig XML",
        Target::C => "C, C++",
        Target::Bevy => "Bevy",
    }
}

impl App {
    /// Keeps the listing true to the choices.
    fn refresh_listing(&mut self) {
        let request = self.request(&self.exporter.draft);
        let exporter = &mut self.exporter;
        if let Some(result) = Job::finish(&mut exporter.planning) {
            exporter.listing = Some(result.unwrap_or(Err(Failure::Died)));
        }
        if exporter.asked.as_ref() != Some(&request) {
            exporter.listing = None;
        }
        if exporter.listing.is_none() && exporter.planning.is_none() {
            let cache: ModelCache = self.models.cache();
            exporter.asked = Some(request.clone());
            let list = move || {
                let plan = plan(&request, &cache)?;
                Ok(Listing { fates: plan.fates(Replacing::OwnOnly), remarks: plan.remarks(), plan })
            };
            exporter.planning = Some(Job::spawn(&self.ctx, "Making the files", list));
        }
    }

    pub(in crate::studio::app) fn show_export(&mut self, ui: &mut Ui) -> Option<Dialog> {
        ui.set_width(720.0);
        ui.heading("Export");
        let targets: Vec<_> =
            Target::ALL.iter().map(|&(target, _, tooltip)| (target, target_name(target), tooltip)).collect();
        if let Some(target) = widgets::tabs(ui, self.exporter.draft.target, &targets)
            .filter(|&target| target != self.exporter.draft.target)
        {
            self.exporter.draft_for(target);
        }
        let browses = self.exporter.draft.show(ui, &self.document.preset);
        self.refresh_listing();
        let Exporter { draft, listing, planning, writing, .. } = &mut self.exporter;
        let mut is_cancelled = false;
        widgets::card(ui).show(ui, |ui| {
            ui.set_min_size(egui::vec2(ui.available_width(), 236.0));
            match listing {
                Some(listing) => show_listing(ui, listing, &self.document.preset),
                None => is_cancelled = ui.horizontal(|ui| Job::show(planning, ui)).inner,
            }
        });
        let tooltip = "Export to this target again, with these choices, whenever this preset is saved";
        let is_stopped = widgets::switch(ui, "Export on every save", tooltip, &mut draft.on_save) && !draft.on_save;
        let is_clear = |fates: &[Fate]| fates.iter().all(|fate| !matches!(fate, Fate::Blocked(_)));
        let ready = listing
            .iter()
            .flatten()
            .find(|listing| is_clear(&listing.fates) && !draft.folder.trim().is_empty() && writing.is_none());
        let (confirmed, closed) = ui
            .horizontal(|ui| {
                (
                    widgets::button_if(ui, ready.is_some(), "Export", "Write the files that are listed"),
                    ui.button("Cancel").clicked(),
                )
            })
            .inner;
        if let Some(plan) = ready.filter(|_| confirmed).map(|listing| listing.plan.clone()) {
            *writing = Some(Job::spawn(&self.ctx, "Exporting", move || write(&plan)));
            self.exporter.remember(self.exporter.draft.clone());
        } else if browses {
            self.pick(Purpose::ExportFolder, None);
        } else if !(closed || is_cancelled) {
            // This must not wait for an export, which a file in the way would forbid.
            is_stopped.then(|| self.exporter.stop_following_saves());
            return Some(Dialog::Export);
        }
        None
    }
}

impl Choices {
    /// Returns whether a folder is to be browsed for.
    fn show(&mut self, ui: &mut Ui, preset: &Preset) -> bool {
        widgets::note(
            ui,
            None,
            widgets::sentence(Target::ALL.iter().find(|entry| entry.0 == self.target).map_or("", |entry| entry.2)),
        );
        ui.horizontal_wrapped(|ui| {
            for section in preset.present_sections() {
                // A character takes the sections that it plays along.
                let is_played = preset.is_played_by_character(section) && !self.left_out.contains(&Section::Character);
                let is_fixed = self.target == Target::Xml || is_played;
                let mut is_on = match self.target {
                    Target::Xml => section == Section::Hierarchy,
                    _ => is_played || !self.left_out.contains(&section),
                };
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

fn show_listing(ui: &mut Ui, listing: &Result<Listing, Failure>, preset: &Preset) {
    let palette = Palette::of(ui);
    let Listing { plan, fates, remarks } = match listing {
        Ok(listing) => listing,
        Err(Failure::Plan(ExportError::Preset(PresetError::Invalid(problems)))) => {
            let outline = Outline::of(preset);
            let named = |problem: &Problem| format!("{}: {}", outline.place(&problem.path), problem.message);
            let causes = problems.iter().map(named).collect::<Vec<_>>().join("; ");
            let text = format!("⛔ This cannot be exported. {causes}. Mend that, or untick its section.");
            return widgets::note(ui, Some(palette.error), text);
        }
        Err(cause) => return widgets::note(ui, Some(palette.error), format!("⛔ This cannot be exported: {cause}.")),
    };
    egui::ScrollArea::vertical().max_height(236.0).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (file, fate) in plan.files.iter().zip(fates) {
            if let Fate::Blocked(cause) = fate {
                let words = format!("⛔ {}: {cause}. {}", file.path.display(), widgets::sentence(cause.remedy()));
                widgets::note(ui, Some(palette.error), words);
            }
        }
        plan.warnings.iter().for_each(|warning| widgets::note(ui, Some(palette.warning), format!("⚠ {warning}.")));
        for FileError { file, cause } in remarks {
            let name = file.strip_prefix(&plan.folder).unwrap_or(file);
            widgets::note(ui, Some(palette.warning), format!("⚠ {}: {cause}.", name.display()));
        }
        for (file, fate) in plan.files.iter().zip(fates) {
            let (word, colour) = match fate {
                Fate::New => ("new", palette.zone),
                Fate::Same => ("unchanged", ui.visuals().weak_text_color()),
                Fate::Kept => ("yours is kept", ui.visuals().weak_text_color()),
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
