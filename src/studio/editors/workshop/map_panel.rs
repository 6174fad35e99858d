//! The inspector of one attached file: how it is attached, its pairs, and the turns of the rest pose.

use super::{Workshop, bench::Bench, map_view::Mapped};
use crate::{
    assets::short_name,
    clips::retarget,
    preset::{Attachment, RestTurn, Staging, record::Setting},
    sections::workshop,
    studio::{
        editors::{Shell, model_panel::joint_row},
        theme::Palette,
        widgets,
    },
};
use eframe::egui::Ui;

impl Workshop {
    pub(super) fn show_map(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, bench: &Bench, mapped: &Mapped<'_>) {
        let mut edited = bench.reference.workshop.clone();
        let mut attachment = edited.attachment(&mapped.file.corrections.file);
        let mut is_for_all = false;
        widgets::group(ui, &format!("Joint map of {}", short_name(&attachment.file)), true, false, |ui| {
            summary(ui, bench, mapped, &mut attachment);
            let tooltip = "Give every attached file that has this skeleton these pairs and turns";
            is_for_all = widgets::button_if(
                ui,
                !alike_files(bench, mapped).is_empty(),
                "Use for every file of this rig",
                tooltip,
            );
        });
        widgets::group(ui, "Joint", true, false, |ui| self.joint_panel(ui, mapped, &mut attachment));
        widgets::group(ui, "Pairs", true, false, |ui| self.pair_list(ui, mapped, &attachment));
        for file in alike_files(bench, mapped).into_iter().filter(|_| is_for_all) {
            edited.set_attachment(Attachment { file, ..attachment.clone() });
        }
        edited.set_attachment(attachment);
        if edited != bench.reference.workshop {
            workshop::set(shell.preset, bench.section, &edited);
        }
    }

    fn joint_panel(&mut self, ui: &mut Ui, mapped: &Mapped<'_>, attachment: &mut Attachment) {
        let (character, source) = (&mapped.character.model, &mapped.source.model);
        joint_row(
            ui,
            "Character's",
            "The joint to correct. It can also be clicked in the viewport.",
            &mut self.joint,
            Some(character),
        );
        let Some(joint) = character.skeleton.find(&self.joint) else { return };
        let mut driver =
            mapped.map.sources[joint].map(|driver| source.skeleton.joints()[driver].name.clone()).unwrap_or_default();
        if joint_row(
            ui,
            "Driven by",
            "The source's joint. With none, it goes with its parent.",
            &mut driver,
            Some(source),
        ) {
            workshop::set_pair(attachment, &self.joint, Some(&driver));
        }
        let is_corrected = attachment.pairs.iter().any(|pair| pair.joint == self.joint);
        if widgets::button_if(ui, is_corrected, "Use the pair that was found", "Forget this joint's correction") {
            workshop::set_pair(attachment, &self.joint, None);
        }
        widgets::note(ui, None, "Turn its rest pose, until the two T-poses look alike:");
        let before = workshop::turn_of(attachment, &self.joint);
        let mut turn = before.clone();
        for (setting, degrees) in [(RestTurn::X, &mut turn.x), (RestTurn::Y, &mut turn.y), (RestTurn::Z, &mut turn.z)] {
            widgets::slider(ui, setting.label, setting.tooltip, "°", setting.min..=setting.max, degrees);
        }
        if turn != before {
            workshop::set_turn(attachment, turn);
        }
    }

    fn pair_list(&mut self, ui: &mut Ui, mapped: &Mapped<'_>, attachment: &Attachment) {
        let (skeleton, source) = (&mapped.character.model.skeleton, &mapped.source.model.skeleton);
        ui.spacing_mut().item_spacing.y = 1.0;
        for &joint in skeleton.parents_first() {
            let (name, driver) = (&skeleton.joints()[joint].name, mapped.map.sources[joint]);
            let is_corrected = attachment.pairs.iter().any(|pair| pair.joint == *name)
                || attachment.rest.iter().any(|turn| turn.joint == *name);
            if driver.is_some() || is_corrected {
                let driver = driver.map_or("none", |driver| &source.joints()[driver].name);
                let detail = format!("{driver}{}", if is_corrected { " (yours)" } else { "" });
                if widgets::list_item(ui, *name == self.joint, name, &detail).clicked() {
                    self.joint.clone_from(name);
                }
            }
        }
    }
}

fn summary(ui: &mut Ui, bench: &Bench, mapped: &Mapped<'_>, attachment: &mut Attachment) {
    let Mapped { file, map, source, character } = mapped;
    let source_staging = Staging { unit_scale: attachment.unit_scale, ..Staging::default() };
    match map.unlike {
        _ if !file.is_retargeted => {
            widgets::note(
                ui,
                None,
                "Its keys are copied by joint name. The pairs below are used once it is retargeted.",
            );
        }
        Some(unlike) => {
            let words = format!("⚠ It cannot be paired by its shape, since {unlike}. Pair its joints by hand.");
            widgets::note(ui, Some(Palette::of(ui).warning), words);
        }
        None => {
            let ratio = retarget::scale(source.rig(), character.rig(), map) * character.unit(&bench.staged.staging)
                / source.unit(&source_staging);
            let words = format!(
                "Retargeted, with {} joints paired. The character's legs are {ratio:.2} times as long.",
                map.pairs().count()
            );
            widgets::note(ui, None, words);
        }
    }
    widgets::choice(ui, "Retarget", "When this file's clips are retargeted.", &mut attachment.retarget);
    if !file.is_retargeted {
        let guess = source.file_unit(&Staging::default());
        let mut unit = source.file_unit(&source_staging);
        if widgets::number(ui, &Setting { default: guess, min: 1e-5, ..Attachment::UNIT_SCALE }, "m", &mut unit) {
            attachment.unit_scale = if unit == guess { 0.0 } else { unit };
        }
    }
}

/// The other attached files that have this one's joints.
fn alike_files(bench: &Bench, mapped: &Mapped<'_>) -> Vec<String> {
    let names = |mapped: &Mapped<'_>| {
        mapped.source.model.skeleton.joints().iter().map(|joint| joint.name.clone()).collect::<Vec<_>>()
    };
    let is_alike = |file: &&String| {
        **file != mapped.file.corrections.file
            && Mapped::of(bench, file).is_some_and(|other| names(&other) == names(mapped))
    };
    bench.reference.clip_files.iter().filter(is_alike).cloned().collect()
}
