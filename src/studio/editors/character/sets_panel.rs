//! The Character tab's panel for other sets of gaits.

use super::CharacterEditor;
use crate::{
    assets::StagedModel,
    preset::{GaitSet, Locomotion},
    sections::{character::stages::sets, editing::unused_name},
    studio::{
        editors::clip_picker::{ClipList, clip_row},
        theme::Palette,
        widgets,
    },
};
use eframe::egui::Ui;

impl CharacterEditor {
    pub(super) fn sets_panel(&mut self, ui: &mut Ui, all: &mut Vec<GaitSet>, locomotion: &Locomotion) {
        let Some(staged) = self.staged.clone() else { return };
        let mut removed = None;
        for (index, set) in all.iter_mut().enumerate() {
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    let mut is_on = self.driver.set.as_ref() == Some(&set.name);
                    if widgets::switch(
                        ui,
                        &format!("Use the {} gaits", set.name),
                        "C goes through the sets",
                        &mut is_on,
                    ) {
                        self.driver.set = is_on.then(|| set.name.clone());
                        self.take_over();
                    }
                    if widgets::icon_button(ui, "🗑", &format!("Remove the set {}", set.name)).clicked() {
                        removed = Some(index);
                    }
                });
                self.set_rows(ui, set, locomotion, &staged);
            });
        }
        if let Some(index) = removed {
            all.remove(index);
        }
        if let Some(refusal) = &self.set_refusal {
            widgets::note(ui, Some(Palette::of(ui).warning), refusal);
        }
        if widgets::button(ui, "Add a set", "Other gaits that the game can change to, such as crouched") {
            let name = unused_name("set", all.iter().map(|set| set.name.as_str()));
            all.push(GaitSet { name, ..GaitSet::default() });
        }
    }

    fn set_rows(&mut self, ui: &mut Ui, set: &mut GaitSet, locomotion: &Locomotion, staged: &StagedModel) {
        let list = Some(ClipList::of(&staged.asset, &staged.staging));
        if let Some(name) = widgets::text(ui, "Set's name", "What the game changes to it by.", &set.name) {
            set.name = name;
        }
        clip_row(ui, "Its idle", "The clip that it stands in.", &mut set.idle_clip, "the usual one", list);
        let mut clips = sets::clip_names(set);
        clips.push(String::new());
        let mut changed = false;
        for (index, clip) in clips.iter_mut().enumerate() {
            let none = if clip.is_empty() { "add one" } else { "remove it" };
            changed |= ui
                .push_id(index, |ui| {
                    clip_row(ui, "Its gait", "With none, it moves by the usual gaits.", clip, none, list)
                })
                .inner;
        }
        if changed {
            clips.retain(|clip| !clip.is_empty());
            self.set_refusal = sets::measure(set, locomotion, &staged.asset, &clips).err().map(widgets::sentence);
        }
    }
}
