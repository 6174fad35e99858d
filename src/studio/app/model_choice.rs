//! Gives a model that has been read to the shown section, and to the others that show the same character.

use super::{App, Dialog, examples, opening::Request};
use crate::{
    assets::{Asset, ModelRef},
    preset::{Problem, Section},
    sections::{
        character::{setup, stages},
        kind_of, problems, sharing,
    },
    studio::{models::Loaded, widgets},
};
use std::{path::Path, sync::Arc};

impl App {
    /// A character that has just been dropped on another tab needs no more set-up in the Character tab. A saved preset
    /// is not changed by looking at it.
    pub(super) fn show_tab(&mut self, section: Section) {
        self.section = section;
        self.shows_workshop = false;
        let preset = &self.document.preset;
        if section == Section::Character && preset.character.is_none() && self.document.path().is_none() {
            let model = [Section::Locomotion, Section::Aim, Section::Blendspace]
                .map(|other| preset.model(other))
                .into_iter()
                .find(|model| !model.is_empty());
            self.requests.extend(model.map(Request::Model));
        }
    }

    /// Goes to the Workshop tab, on the shown section's character, or else on the preset's first.
    pub(super) fn show_workshop(&mut self) {
        let preset = &mut self.document.preset;
        let mut sections = [self.section, Section::Character].into_iter().chain(Section::all());
        self.section =
            sections.find(|&section| kind_of(section).staging(preset).is_some()).unwrap_or(Section::Character);
        self.shows_workshop = true;
    }

    pub(super) fn take_model(&mut self, reference: ModelRef, loaded: Loaded) {
        let asset = match loaded.character.clone() {
            Ok(asset) => asset,
            Err(error) => return self.notices.error(error),
        };
        // Clips with no mesh are for the user's own character, where one is shown.
        if asset.model.parts.is_empty() && reference.clip_files.is_empty() && self.shows_own_character() {
            return self.attach_clips(reference.file);
        }
        self.models.insert(&reference, loaded);
        let sections = sharing::changing_together(&mut self.document.preset, self.section, &reference);
        match self.question_about(&sections, &reference, &asset) {
            Some(question) => self.dialog = Some(Dialog::KeepOrRestart(reference, asset, question)),
            None => self.accept_model(&reference, &asset, false),
        }
    }

    /// What to ask where a model does not fit the user's work. It names every tab that would be started afresh.
    fn question_about(&self, sections: &[Section], reference: &ModelRef, asset: &Arc<Asset>) -> Option<String> {
        let shown = self.document.preset.model(self.section);
        let only_clips_change = shown.file == reference.file && shown != *reference;
        if only_clips_change {
            return None;
        }
        let mut lacks = Vec::new();
        let mut tabs = Vec::new();
        for &section in sections.iter().filter(|&&section| !self.is_example(section)) {
            if let Some(lack) = self.misfit(section, reference, asset) {
                lacks.push(widgets::sentence(lack));
                tabs.push(widgets::tab_name(section));
            }
        }
        let lack = lacks.first()?;
        Some(format!("{lack}\nKeep the settings and mend them, or lose them and start afresh in: {}.", tabs.join(", ")))
    }

    fn shows_own_character(&mut self) -> bool {
        let own = self.document.preset.model(self.section);
        let has_mesh = self.models.get(&own).is_some_and(|asset| !asset.model.parts.is_empty());
        kind_of(self.section).staging(&mut self.document.preset).is_some()
            && (self.shows_workshop || !own.is_builtin())
            && has_mesh
    }

    pub(super) fn attach_clips(&mut self, file: String) {
        let mut model = self.document.preset.model(self.section);
        if model.files().all(|own| own != file) {
            model.clip_files.push(file);
            self.requests.push_front(Request::Model(model));
        }
    }

    /// An example says nothing about another character, so nothing is lost with it.
    fn is_example(&self, section: Section) -> bool {
        self.document.path().is_none() && self.document.preset.only(&[section]) == examples().only(&[section])
    }

    /// The first thing that a section would name and `asset` lacks.
    fn misfit(&self, section: Section, reference: &ModelRef, asset: &Arc<Asset>) -> Option<String> {
        let mut trial = self.document.preset.only(&[section]);
        for present in trial.present_sections() {
            kind_of(present).use_model(&mut trial, reference, asset, false);
        }
        let known = trial.problems();
        let is_misfit = |problem: &Problem| {
            problem.is_error() && problem.path.starts_with(&section.to_string()) && !known.contains(problem)
        };
        problems::all(&trial, |_| Some(Ok(asset.clone()))).into_iter().find(is_misfit).map(|problem| problem.message)
    }

    /// With `restart`, the sections that the model does not fit are started afresh. Examples always are.
    pub(super) fn accept_model(&mut self, reference: &ModelRef, asset: &Arc<Asset>, restart: bool) {
        self.leave_examples(&reference.short_name(), |app| app.change_model(reference, asset, restart));
        self.viewport.frame_all();
        if !reference.is_builtin() {
            self.recent.add(Path::new(&reference.file));
        }
    }

    fn change_model(&mut self, reference: &ModelRef, asset: &Arc<Asset>, restart: bool) {
        let sections = sharing::changing_together(&mut self.document.preset, self.section, reference);
        let is_afresh = |&section: &Section| {
            let is_new_to_it = self.document.preset.model(section).file != reference.file;
            !self.document.preset.has(section)
                || (self.is_example(section) && (is_new_to_it || section == self.section))
                || (restart && self.misfit(section, reference, asset).is_some())
        };
        let mut afresh: Vec<Section> = sections.iter().copied().filter(is_afresh).collect();
        // A character's take goes at its locomotion's speeds.
        if afresh.contains(&Section::Locomotion) {
            afresh.push(Section::Character);
        }
        let preset = &mut self.document.preset;
        // A section that joins a character stands as that does.
        let leader = sharing::showing(preset, &reference.file).first().copied().unwrap_or(self.section);
        let before = sharing::Shown::of(preset, leader).filter(|_| preset.model(leader).file == reference.file);
        for &section in &sections {
            kind_of(section).use_model(preset, reference, asset, afresh.contains(&section));
            self.editors.get(section).model_changed(asset, afresh.contains(&section));
        }
        if let Some(shown) = before.or_else(|| sharing::Shown::of(preset, sections[0])) {
            shown.stand_alike(preset, &sections);
        }
        setup::leave_out_other_characters(preset);
        if afresh.contains(&Section::Character) {
            stages::suit(preset, asset, &afresh, self.section == Section::Character);
        }
    }
}
