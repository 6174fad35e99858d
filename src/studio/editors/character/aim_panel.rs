//! The Character tab's panels for the aim and for the leans.

use super::{
    CharacterEditor,
    panels::{edit_button, offer_tab},
};
use crate::{
    assets::StagedModel,
    import::model::Model,
    preset::{Aim, Character, CharacterAim, ClipPose, GridPose, Leans, Preset, Section},
    sections::{aim::held_pose, blendspace::leans, character::stages::aim},
    studio::{
        actions::Action,
        editors::{
            clip_picker::{ClipList, clip_row},
            model_panel,
        },
        widgets,
    },
};
use eframe::egui::Ui;

impl CharacterEditor {
    pub(super) fn aim_panel(&mut self, ui: &mut Ui, preset: &mut Preset, actions: &mut Vec<Action>) {
        let Some(staged) = self.staged.clone() else { return };
        let tooltip = "Aim at the marked target. Click another to aim at that, and press Enter to shoot";
        if widgets::switch(ui, "Aim at the target (E)", tooltip, &mut self.driver.is_aiming) {
            self.take_over();
        }
        weapon_pose_row(ui, preset, &staged);
        let Some(section) = &mut preset.character else { return };
        let own = &mut section.aim;
        if preset.aim.is_some() {
            ui.horizontal(|ui| {
                widgets::note(ui, None, "The aim section holds the weapon.");
                edit_button(ui, Section::Aim, actions);
            });
        } else {
            let mut is_armed = !own.muzzle.joint.is_empty();
            if widgets::switch(
                ui,
                "Point a weapon",
                "Raise an arm at the target. Otherwise the head looks",
                &mut is_armed,
            ) {
                own.muzzle =
                    aim::pointed_muzzle(&staged.asset, &staged.staging).filter(|_| is_armed).unwrap_or_default();
                aim::find_joints(own, None, &staged.asset);
            }
            offer_tab(ui, "For a clip that aims up and down:", Section::Aim, actions);
        }
        widgets::settings(
            ui,
            [
                (Character::AIM_HALF_LIFE, &mut section.aim_half_life),
                (CharacterAim::FOLLOW_HALF_LIFE, &mut own.follow_half_life),
                (CharacterAim::MOST_YAW, &mut own.most_yaw),
                (CharacterAim::MOST_MOVING_YAW, &mut own.most_moving_yaw),
                (CharacterAim::MOST_TWIST, &mut own.most_twist),
                (CharacterAim::MOST_BEND, &mut own.most_bend),
                (CharacterAim::MOST_NECK_TURN, &mut own.most_neck_turn),
            ],
        );
        widgets::group(ui, "Joints that turn", false, false, |ui| {
            let model = &staged.asset.model;
            chain_rows(ui, ["Waist", "Chest"], &mut own.spine, model);
            chain_rows(ui, ["Neck", "Head"], &mut own.neck, model);
            arm_row(ui, "Weapon wrist", &mut own.weapon_arm, model);
            arm_row(ui, "Second wrist", &mut own.second_arm, model);
            if widgets::button(ui, "Find the joints", "From the skeleton's shape, and how the weapon is held") {
                aim::find_joints(own, preset.aim.as_ref(), &staged.asset);
            }
        });
        if let Some(section) = &preset.aim {
            widgets::group(ui, "Grid of poses", false, false, |ui| grid_rows(ui, &mut own.grid, section, &staged));
        }
    }

    pub(super) fn leans_panel(&mut self, ui: &mut Ui, preset: &mut Preset, actions: &mut Vec<Action>) {
        let reference = preset.model(Section::Character);
        let Some(section) = &mut preset.character else { return };
        ui.horizontal_wrapped(|ui| {
            edit_button(ui, Section::Blendspace, actions);
            let biped = self.staged.as_ref().filter(|staged| leans::fits(&staged.asset));
            let tooltip = "Make the blendspace a biped's leans and fidgets, in place of what it has";
            if widgets::button_if(ui, biped.is_some(), "Leans template", tooltip) {
                preset.blendspace =
                    biped.and_then(|staged| leans::for_model(&reference, &staged.asset, &staged.staging));
                section.leans = leans::driven_axes();
                section.plays_blendspace = true;
            }
        });
        let Some(blendspace) = preset.blendspace.as_ref().filter(|_| section.plays_blendspace) else {
            return widgets::note(ui, None, "Leans are poses of the blendspace, added over the gait.");
        };
        let inputs = || blendspace.axes.iter().filter(|axis| axis.is_input() && axis.min < axis.max);
        let own = &mut section.leans;
        let driven = [
            ("Turn drives", &mut own.turn_axis),
            ("Surge drives", &mut own.surge_axis),
            ("Speed drives", &mut own.speed_axis),
        ];
        for (label, axis) in driven {
            let names = inputs().map(|axis| axis.name.as_str());
            widgets::name(ui, label, "The axis that the character's own motion sets.", axis, "none", names);
        }
        widgets::setting(ui, &Leans::FULL_AT, &mut own.full_at);
        for axis in inputs().filter(|axis| !own.drives(&axis.name)) {
            let channel = format!("axis.{}", axis.name);
            let mut value = self.driver.held.get(&channel).copied().unwrap_or(axis.home().into());
            if widgets::slider(ui, &axis.name, "An input that the game gives.", "", axis.min..=axis.max, &mut value) {
                self.driver.held.insert(channel, value);
                self.take_over();
            }
        }
    }
}

/// An aim section with a real sweep is edited in its own tab, and has no such row.
fn weapon_pose_row(ui: &mut Ui, preset: &mut Preset, staged: &StagedModel) {
    let mut clip = match preset.aim.as_ref().map(held_pose) {
        None => String::new(),
        Some(Some(pose)) => pose.clip.clone(),
        Some(None) => return,
    };
    let (tooltip, list) = ("A clip that holds the weapon up.", ClipList::of(&staged.asset, &staged.staging));
    if clip_row(ui, "Weapon pose", tooltip, &mut clip, "none", Some(list)) {
        aim::set_weapon_pose(preset, &staged.asset, &clip);
    }
}

/// A chain is picked by its two ends.
fn chain_rows(ui: &mut Ui, labels: [&str; 2], chain: &mut Vec<String>, model: &Model) {
    let [mut low, mut high] = [chain.first(), chain.last()].map(|joint| joint.cloned().unwrap_or_default());
    let tooltip = "The turn is shared among the joints between these two.";
    let is_low_picked = model_panel::joint_row(ui, labels[0], tooltip, &mut low, Some(model));
    let is_high_picked = model_panel::joint_row(ui, labels[1], tooltip, &mut high, Some(model));
    if !(is_low_picked || is_high_picked) {
        return;
    }
    let skeleton = &model.skeleton;
    let ends = skeleton.find(&low).zip(skeleton.find(&high)).filter(|&(low, high)| skeleton.carries(low, high));
    let picked = skeleton.find(if is_low_picked { &low } else { &high });
    chain.clear();
    if let Some((low, high)) = ends.or(picked.zip(picked)) {
        let down = skeleton.chain_to_root(high).take_while(|&joint| skeleton.carries(low, joint));
        chain.extend(down.map(|joint| skeleton.joints()[joint].name.clone()));
        chain.reverse();
    }
}

/// An arm is picked by its wrist.
fn arm_row(ui: &mut Ui, label: &str, arm: &mut Vec<String>, model: &Model) {
    let (skeleton, mut wrist) = (&model.skeleton, arm.last().cloned().unwrap_or_default());
    if model_panel::joint_row(
        ui,
        label,
        "The two joints above it are the elbow and the shoulder.",
        &mut wrist,
        Some(model),
    ) {
        let joints = skeleton.find(&wrist).into_iter().flat_map(|wrist| skeleton.chain_to_root(wrist).take(3));
        *arm = joints.map(|joint| skeleton.joints()[joint].name.clone()).collect();
        arm.reverse();
    }
}

fn grid_rows(ui: &mut Ui, grid: &mut Vec<GridPose>, section: &Aim, staged: &StagedModel) {
    widgets::note(
        ui,
        None,
        "Poses over yaw and pitch take the place of the sweep. Each is put where its barrel points.",
    );
    let list = Some(ClipList::of(&staged.asset, &staged.staging));
    for (index, own) in grid.iter_mut().enumerate() {
        ui.push_id(index, |ui| {
            let before = own.pose.clone();
            model_panel::pose_rows(ui, "Pose", "A moment that aims one way.", &mut own.pose, list);
            if own.pose != before {
                *own = aim::grid_pose(section, &staged.asset, own.pose.clone());
            }
            widgets::settings(ui, [(GridPose::YAW, &mut own.yaw), (GridPose::PITCH, &mut own.pitch)]);
        });
    }
    ui.horizontal(|ui| {
        if widgets::button(ui, "Add a pose", "Then pick its clip") {
            grid.push(aim::grid_pose(section, &staged.asset, ClipPose::default()));
        }
        if widgets::button_if(ui, !grid.is_empty(), "Remove the last", "Remove the last pose") {
            grid.pop();
        }
    });
}
