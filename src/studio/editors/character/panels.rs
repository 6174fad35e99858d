//! The Character tab's side panels: the model and what plays, and the controls and the stages.

use super::{CharacterEditor, driving::DEAD_ZONE, feet_panel, stack::Stage};
use crate::{
    export::equation::figure,
    preset::{
        Character, LocomotionKind, Preset, Section,
        record::{Setting, Unit},
    },
    sections::locomotion::gaits::way_in_words,
    studio::{
        actions::Action,
        editors::{Shell, model_panel},
        theme::Palette,
        widgets,
    },
};
use eframe::egui::{self, RichText, Ui};

const STICK_POINTS: f32 = 96.0;

impl CharacterEditor {
    pub(super) fn show_outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.character else { return };
        let reference = section.model();
        model_panel::show(ui, shell.models, shell.actions, &reference, &mut section.authoring.staging);
        let palette = Palette::of(ui);
        egui::ScrollArea::vertical().id_salt("playing").show(ui, |ui| {
            widgets::group(ui, "Stages", true, false, |ui| {
                self.stack(ui, section);
                let tooltip = "Give each stage that has nothing yet the clips and the joints that suit it";
                if widgets::button_if(ui, self.staged.is_some(), "Fill in the stages", tooltip) {
                    self.gait_finder.ask(true);
                }
            });
            let Some(animator) = self.traveller().map(|traveller| traveller.animator()) else { return };
            widgets::group(ui, "Clips", true, false, |ui| {
                for (name, &weight) in animator.clips().iter().zip(&animator.locomotion().weights) {
                    if self.staged.as_ref().is_some_and(|staged| staged.asset.model.clip_index(name).is_some()) {
                        let text = RichText::new(format!("{name}  {:.0}%", 100.0 * weight)).color(palette.ink);
                        let bar = egui::ProgressBar::new(weight).text(text).fill(ui.visuals().selection.bg_fill);
                        ui.add(bar.corner_radius(3)).on_hover_text("This clip's share of the pose");
                    }
                }
            });
            widgets::group(ui, "Feet", true, false, |ui| {
                let body = animator.body();
                if body.legs().is_empty() {
                    widgets::note(
                        ui,
                        None,
                        "No feet were found. Name them in the Locomotion tab, under Correct the feet and contacts.",
                    );
                }
                for (leg, foot) in body.legs().iter().zip(animator.feet()) {
                    let state = format!("{}, steps: {}", if foot.planted { "down" } else { "up" }, foot.footfalls);
                    widgets::row(
                        ui,
                        &body.skeleton().joints()[leg.foot].name,
                        "The joint that this leg stands on",
                        |ui| ui.label(state),
                    );
                }
            });
        });
    }

    pub(super) fn show_inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        widgets::group(ui, "Drive", true, false, |ui| {
            self.drive_panel(ui);
            feet_panel::ground_choice(ui, shell.preset, shell.actions);
            self.plain_blend_switch(ui);
        });
        let (preset, actions) = (&mut *shell.preset, &mut *shell.actions);
        widgets::group(ui, &format!("{} settings", self.stage.name()), true, false, |ui| {
            match (self.stage, &mut preset.character) {
                (Stage::Gaits, _) => self.locomotion_panel(ui, preset, actions),
                (Stage::Jump, Some(section)) => self.jump_panel(ui, &mut section.jump),
                (Stage::Actions, Some(section)) => self.actions_panel(ui, section),
                (Stage::Leans, _) => self.leans_panel(ui, preset, actions),
                (Stage::Aim, _) => self.aim_panel(ui, preset, actions),
                (Stage::Feet, _) => feet_panel::settings(ui, preset),
                (_, None) => {}
            }
        });
        if let (Stage::Gaits, Some(section), Some(locomotion)) = (self.stage, &mut preset.character, &preset.locomotion)
        {
            widgets::group(ui, "Other sets", true, false, |ui| self.sets_panel(ui, &mut section.sets, locomotion));
        }
    }

    fn drive_panel(&mut self, ui: &mut Ui) {
        let Some(paces) = self.paces else {
            return widgets::note(ui, None, "It can be driven once it has a walk.");
        };
        ui.horizontal(|ui| {
            self.driver.screen_stick = widgets::stick(ui, "Move stick", STICK_POINTS, DEAD_ZONE, self.driver.push);
            let fastest = figure(paces.fastest, 3);
            widgets::note(
                ui,
                None,
                format!("W, A, S and D move it as the camera sees it. Shift, or the stick's rim, is {fastest} m/s."),
            );
        });
        let setting = Setting {
            label: "Key speed",
            tooltip: "How fast W, A, S and D move it (1 and 2).",
            unit: Unit::MetresPerSecond,
            min: 0.0,
            max: 4.0 * paces.fastest,
            default: paces.slowest,
        };
        let mut speed = self.driver.speed(paces);
        if widgets::setting(ui, &setting, &mut speed) {
            self.driver.speed = Some(speed).filter(|&speed| speed != paces.slowest);
        }
        let tooltip = "Keep facing one way while moving, to strafe and back up. Z and X turn it";
        widgets::switch(ui, "Hold the facing (Q)", tooltip, &mut self.driver.holds_facing);
    }

    fn locomotion_panel(&mut self, ui: &mut Ui, preset: &mut Preset, actions: &mut Vec<Action>) {
        let (Some(section), Some(locomotion)) = (&mut preset.character, &preset.locomotion) else {
            return offer_tab(ui, "The preset has no locomotion section.", Section::Locomotion, actions);
        };
        let plays = match locomotion.kind {
            LocomotionKind::Line if locomotion.segments.is_empty() => "It has no line and no gaits yet.".to_owned(),
            LocomotionKind::Line => "It plays the lab's line.".to_owned(),
            LocomotionKind::Gaits => {
                let speeds: Vec<String> = locomotion.gaits.iter().map(|gait| figure(gait.speed, 3)).collect();
                let mut ways: Vec<String> =
                    locomotion.other_ways.iter().map(|gait| way_in_words(gait.direction)).collect();
                ways.sort();
                ways.dedup();
                let others = if ways.is_empty() { String::new() } else { format!(" Others go {}.", ways.join(", ")) };
                format!("It blends gaits at {} {}.{others}", speeds.join(", "), locomotion.speed_unit)
            }
        };
        widgets::note(ui, None, plays);
        ui.horizontal_wrapped(|ui| {
            edit_button(ui, Section::Locomotion, actions);
            let tooltip = "Make the section a gait set of the model's walk, jog and run, or measure the set again";
            if widgets::button_if(ui, self.staged.is_some(), "Measure the gaits", tooltip) {
                self.gait_finder.ask(false);
            }
        });
        widgets::setting(ui, &Character::TURN_HALF_LIFE, &mut section.turn_half_life);
        widgets::setting(ui, &Character::RATE_SHARE, &mut section.rate_share);
        widgets::setting(ui, &Character::LONGEST_STRIDE, &mut section.longest_stride);
        widgets::setting(ui, &Character::MOST_LEG_TURN, &mut section.most_leg_turn);
        let tooltip = "Where no clip goes backward at a speed, play a forward clip from its end";
        widgets::switch(ui, "Play forward clips backward", tooltip, &mut section.plays_backward);
        let [slowest, fastest] =
            [locomotion.min_playback_rate, locomotion.max_playback_rate].map(|rate| figure(rate, 3));
        widgets::note(
            ui,
            None,
            format!("The rate stays from {slowest}× to {fastest}×, which the Locomotion tab sets."),
        );
    }
}

pub(super) fn edit_button(ui: &mut Ui, section: Section, actions: &mut Vec<Action>) {
    let tooltip = format!("Open the {} tab. What you change there shows here at once.", widgets::tab_name(section));
    if ui.button("Edit…").accessible_name(format!("Edit the {section}")).on_hover_text(tooltip).clicked() {
        actions.push(Action::Show(section));
    }
}

/// For a section that the preset lacks.
pub(super) fn offer_tab(ui: &mut Ui, words: &str, section: Section, actions: &mut Vec<Action>) {
    widgets::note(ui, None, words);
    if widgets::button(ui, &format!("Open the {} tab", widgets::tab_name(section)), "Start the section there") {
        actions.push(Action::Show(section));
    }
}
