//! The part of an outline that shows a section's model and how it is stood on the ground.

use super::{
    Shell,
    clip_picker::{ClipList, clip_row},
};
use crate::{
    assets::{Asset, ModelRef, StagedModel, short_name},
    export::equation::figure,
    import::{
        FileError,
        model::{FileUnit, Model},
    },
    preset::{ClipPose, Facing, Staging, record::Setting},
    runtime::pose::Pose,
    studio::{
        actions::{Action, Purpose},
        models::Models,
        theme::Palette,
        viewport::Figure,
        widgets,
    },
};
use eframe::egui::{self, Color32, Ui};
use glam::Affine3A;
use std::sync::Arc;

/// The model's name with a button to change it, and why it cannot be shown if it cannot. Gives the model.
pub fn heading(
    ui: &mut Ui,
    models: &mut Models,
    actions: &mut Vec<Action>,
    reference: &ModelRef,
    none: &str,
) -> Option<Arc<Asset>> {
    let found = models.find(reference);
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let verb = if matches!(found, Some(Err(_))) { "Find…" } else { "Change…" };
            if ui.button(verb).on_hover_text("Choose a glTF, FBX or BVH file, or drop one on the window").clicked() {
                actions.push(Action::Pick(Purpose::Model));
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let name = if reference.is_empty() { none.to_owned() } else { reference.short_name() };
                ui.add(egui::Label::new(egui::RichText::new(name).size(14.0).color(Palette::of(ui).ink)).truncate())
                    .on_hover_text(reference.to_string());
            });
        });
    });
    let warn = |error: &FileError| {
        widgets::note(ui, Some(Palette::of(ui).warning), format!("⚠ {}", widgets::sentence(&error.cause)))
    };
    found?.inspect_err(warn).ok()
}

pub fn show(ui: &mut Ui, models: &mut Models, actions: &mut Vec<Action>, reference: &ModelRef, staging: &mut Staging) {
    if let Some(character) = heading(ui, models, actions, reference, "No model") {
        let title = format!("{} m tall: scale, facing, parts", figure(character.size_in_metres(staging).y.into(), 3));
        egui::CollapsingHeader::new(title).id_salt("staging").show_unindented(ui, |ui| {
            corrections(ui, &character, staging);
            up_axis(ui, actions, reference, &character);
        });
        attached(ui, actions, reference);
    }
    ui.separator();
}

/// Shown only where there is a BVH file, since the others state their axes.
fn up_axis(ui: &mut Ui, actions: &mut Vec<Action>, reference: &ModelRef, character: &Asset) {
    let is_bvh = |file: &String| file.to_lowercase().ends_with(".bvh");
    if character.model.unit != FileUnit::Unstated && !reference.clip_files.iter().any(is_bvh) {
        return;
    }
    let mut up_axis = reference.up_axis;
    if widgets::choice(ui, "Up axis", "The axis that points up in a BVH file.", &mut up_axis) {
        actions.push(Action::OpenModel(ModelRef { up_axis, ..reference.clone() }));
    }
}

/// A button that attaches clips, and a menu of the files that are attached.
fn attached(ui: &mut Ui, actions: &mut Vec<Action>, reference: &ModelRef) {
    ui.horizontal(|ui| {
        let tooltip = "From another file, retargeted if need be. A file with no mesh can also be dropped.";
        if widgets::button(ui, "Attach clips…", tooltip) {
            actions.push(Action::Pick(Purpose::Clips));
        }
        if reference.clip_files.is_empty() {
            return;
        }
        ui.menu_button(format!("{} attached", reference.clip_files.len()), |ui| {
            for (index, file) in reference.clip_files.iter().enumerate() {
                if ui.button(format!("Detach {}", short_name(file))).clicked() {
                    let mut without = reference.clone();
                    without.clip_files.remove(index);
                    without.workshop.attachments.retain(|attachment| attachment.file != *file);
                    actions.push(Action::OpenModel(without));
                }
            }
        });
    });
}

fn corrections(ui: &mut Ui, character: &Asset, staging: &mut Staging) {
    let guess = character.file_unit(&Staging::default());
    let mut unit = if staging.unit_scale > 0.0 { staging.unit_scale } else { guess };
    let tooltip = "The length of one unit of the model's file. Reset goes back to the guess.";
    let setting = Setting { default: guess, min: 1e-5, tooltip, ..Staging::UNIT_SCALE };
    if widgets::number(ui, &setting, "m", &mut unit) {
        staging.unit_scale = if unit == guess { 0.0 } else { unit };
    }
    widgets::choice::<Facing>(ui, "Faces", "The axis that the model faces in its file.", &mut staging.facing);
    let mut nodes: Vec<usize> = character.model.parts.iter().map(|part| part.node).collect();
    nodes.dedup();
    if nodes.len() > 1 {
        egui::ScrollArea::vertical().id_salt("parts").max_height(130.0).auto_shrink([false, true]).show(ui, |ui| {
            for name in nodes.iter().map(|&node| &character.model.skeleton.joints()[node].name) {
                let mut shown = !staging.hidden_parts.contains(name);
                if ui.checkbox(&mut shown, name).on_hover_text("Whether this part is drawn").changed() {
                    staging.hidden_parts.retain(|hidden| hidden != name);
                    staging.hidden_parts.extend((!shown).then(|| name.clone()));
                }
            }
        });
    }
}

/// A posed character for a scene.
pub fn figure_of(
    character: &Arc<Asset>,
    staging: &Staging,
    pose: &Pose,
    world_from_model: Affine3A,
    ghost: Option<Color32>,
) -> Figure {
    let skeleton = &character.model.skeleton;
    let mut world_from_joint = Vec::new();
    pose.model_matrices(skeleton, &mut world_from_joint);
    world_from_joint.iter_mut().for_each(|matrix| *matrix = world_from_model * *matrix);
    let hidden = staging.hidden_parts.iter().filter_map(|name| skeleton.find(name)).collect();
    Figure { asset: character.clone(), world_from_joint, hidden, ghost, joint_colours: None, has_edges: false }
}

/// A level for a scene, in its own coordinates.
pub fn level_figure(level: &StagedModel, pose: &Pose, world_from_level: Affine3A) -> Figure {
    Figure { has_edges: true, ..figure_of(&level.asset, &level.staging, pose, world_from_level, None) }
}

/// What stands in the middle of a viewport that has no model to show.
pub fn invite(ui: &mut Ui, shell: &mut Shell<'_>, reference: &ModelRef, area: egui::Rect) {
    let words = match shell.models.find(reference) {
        Some(Err(_)) => format!("{} cannot be shown. The rest of the preset works without it.", reference.short_name()),
        None if reference.is_empty() => "Drop a glTF, FBX or BVH character here to see it move.".to_owned(),
        _ => return,
    };
    let rect = egui::Rect::from_center_size(area.center(), egui::vec2(300.0, 80.0));
    let mut child =
        ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(egui::Layout::top_down(egui::Align::Center)));
    widgets::card(ui).inner_margin(12).show(&mut child, |ui| {
        ui.label(words);
        if ui.button("Find the model…").clicked() {
            shell.actions.push(Action::Pick(Purpose::Model));
        }
        if ui.button("Use the built-in runner").clicked() {
            shell.actions.push(Action::OpenModel(ModelRef::new(crate::assets::RUNNER)));
        }
    });
}

/// A row that picks one of the model's joints. Without the model, the name is typed.
pub fn joint_row(ui: &mut Ui, label: &str, tooltip: &str, joint: &mut String, model: Option<&Model>) -> bool {
    let Some(skeleton) = model.map(|model| &model.skeleton) else {
        return clip_row(ui, label, tooltip, joint, "none", None);
    };
    let names = skeleton.parents_first().iter().map(|&index| skeleton.joints()[index].name.as_str());
    let own = names.map(|name| (name.to_owned(), widgets::joint_name(name), name));
    let shown = if joint.is_empty() { "none" } else { widgets::joint_name(joint) }.to_owned();
    let options = std::iter::once((String::new(), "none", "")).chain(own);
    widgets::row(ui, label, tooltip, |ui| widgets::pick(ui, &shown, joint, options))
}

/// Two rows that pick a moment of a clip.
pub fn pose_rows(ui: &mut Ui, label: &str, tooltip: &str, pose: &mut ClipPose, model: Option<ClipList<'_>>) -> bool {
    let changed = clip_row(ui, label, tooltip, &mut pose.clip, "the rest pose", model);
    let length = model
        .and_then(|model| Some(model.clips[model.clip_index(&pose.clip)?].duration()))
        .map_or(ClipPose::TIME.max, f64::from);
    let time = Setting { label: "   at", max: length, ..ClipPose::TIME };
    (!pose.clip.is_empty()
        && length > 0.25
        && ui.push_id(label, |ui| widgets::setting(ui, &time, &mut pose.time)).inner)
        || changed
}
