//! The easing editor's inspector: the picked motion's settings, and what the viewport shows of it.

use super::{EasingEditor, curve_panel, item::Item};
use crate::{
    preset::{CameraMotion, CursorMotion, Easing, HighlightMotion, HopMotion, MotionChannel, Property, record::Choice},
    sections::easing::{edits, preview::width_of},
    studio::{notices::Notices, widgets},
};
use eframe::egui::Ui;

impl EasingEditor {
    pub(super) fn show_inspector(&mut self, ui: &mut Ui, section: &mut Easing, notices: &mut Notices) {
        match self.item {
            Item::Cursor => widgets::group(ui, "The cursor", true, false, |ui| cursor(ui, &mut section.cursor)),
            Item::Pop | Item::Shrink => widgets::group(ui, "The highlights", true, false, |ui| {
                let HighlightMotion { pop_seconds, shrink_seconds, .. } = &mut section.highlight;
                widgets::settings(
                    ui,
                    [(HighlightMotion::POP_SECONDS, pop_seconds), (HighlightMotion::SHRINK_SECONDS, shrink_seconds)],
                );
            }),
            Item::Swing => widgets::group(ui, "The camera", true, false, |ui| camera(ui, &mut section.camera)),
            Item::Motion(motion) | Item::Channel(motion, _) => self.motion_panel(ui, section, motion),
            _ => widgets::group(ui, "The hop", true, false, |ui| hop(ui, &mut section.hop)),
        }
        let usual = self.item.curve(&Easing::default()).cloned().unwrap_or(MotionChannel::default().curve);
        if let Some(curve) = self.item.curve_mut(section) {
            widgets::group(ui, "Curve", true, false, |ui| {
                curve_panel::show(ui, curve, &usual, &mut self.curve_plot, notices)
            });
        }
        widgets::group(ui, "Preview", true, false, |ui| self.preview_panel(ui, section, notices));
    }

    fn motion_panel(&mut self, ui: &mut Ui, section: &mut Easing, motion: usize) {
        if let Some(name) = widgets::text(ui, "Name", "What the game plays it by.", &section.motions[motion].name) {
            edits::rename(section, motion, &name);
        }
        ui.horizontal(|ui| {
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (5.0, 3.0);
            for &(kind, name, _) in Property::ALL {
                if widgets::button(ui, &format!("+ {name}"), "Add a channel") {
                    section.motions[motion].channels.push(edits::usual_channel(kind));
                    self.pick(Item::Channel(motion, section.motions[motion].channels.len() - 1));
                }
            }
            let what =
                if self.item == Item::Motion(motion) { "Remove the whole motion" } else { "Remove the picked channel" };
            if widgets::icon_button(ui, "✖", what).clicked() {
                self.remove_picked(section);
            }
        });
        ui.separator();
        if let Item::Channel(motion, index) = self.item {
            let channel = &mut section.motions[motion].channels[index];
            let unit = match channel.kind {
                Property::Position => " (m)",
                Property::Rotation => " (°)",
                Property::Scale => " (×)",
            };
            let usual = edits::usual_channel(channel.kind);
            widgets::vector(
                ui,
                &format!("From{unit}"),
                "Its value at the start.",
                &mut channel.from,
                usual.from.to_vec3(),
            );
            widgets::vector(ui, &format!("To{unit}"), "Its value at the end.", &mut channel.to, usual.to.to_vec3());
            widgets::settings(
                ui,
                [(MotionChannel::DELAY, &mut channel.delay), (MotionChannel::SECONDS, &mut channel.seconds)],
            );
            ui.separator();
        }
    }

    fn preview_panel(&mut self, ui: &mut Ui, section: &mut Easing, notices: &mut Notices) {
        widgets::unless(ui, "Show the path and ghosts", "The ghosts are at equal times", &mut self.hides_ghosts);
        if let Some(motion) = self.item.motion() {
            let (name, mut prop) =
                (section.motions[motion].name.clone(), section.prop_of(&section.motions[motion].name));
            if widgets::choice(ui, "Shown on", "What the viewport moves.", &mut prop) {
                edits::set_prop(section, &name, prop);
                self.focus = None;
            }
            ui.horizontal(|ui| {
                for (label, way) in [("Play it (P)", 1.0), ("Back (B)", -1.0)] {
                    if widgets::button(ui, label, "On the way, it turns round without a jump") {
                        self.cue(way);
                    }
                }
                widgets::unless(ui, "Loop", "Play it there and back, while the input is live", &mut self.plays_once);
            });
            return;
        }
        widgets::unless(
            ui,
            "Look through the game's camera",
            "Off, the camera's path is shown (C)",
            &mut self.stands_back,
        );
        ui.horizontal_wrapped(|ui| {
            let tooltip = "Pin the classic ease, follow, hop and rock as the A/B ghost";
            if let Some(deck) = self.deck.as_mut().filter(|_| widgets::button(ui, "Compare with classic", tooltip)) {
                let classic = (edits::classic(section).without_authoring(), width_of(section));
                deck.pin(&classic).unwrap_or_else(|error| notices.error(error));
            }
            if widgets::button(ui, "Use classic", "Switch to the classic ease, follow, hop and rock, flaws and all") {
                *section = edits::classic(section);
            }
            if widgets::button(ui, "New game (R)", "Put the pieces back") {
                self.restart_game();
            }
        });
    }
}

fn cursor(ui: &mut Ui, cursor: &mut CursorMotion) {
    widgets::settings(
        ui,
        [
            (CursorMotion::FOLLOW_SPEED, &mut cursor.follow_speed),
            (CursorMotion::SCALE_SPEED, &mut cursor.scale_speed),
            (CursorMotion::HIGHLIGHTED_SCALE, &mut cursor.highlighted_scale),
        ],
    );
    widgets::switch(ui, "Classic follow", "Blend by dt × speed, which depends on the frame rate", &mut cursor.classic);
}

fn hop(ui: &mut Ui, hop: &mut HopMotion) {
    widgets::settings(
        ui,
        [
            (HopMotion::SECONDS, &mut hop.seconds),
            (HopMotion::HEIGHT, &mut hop.height),
            (HopMotion::ROCK_DEGREES, &mut hop.rock_degrees),
            (HopMotion::SQUASH, &mut hop.squash),
        ],
    );
    widgets::switch(ui, "Classic rock axis", "On a diagonal, it tips sideways and not forward", &mut hop.classic_rock);
}

fn camera(ui: &mut Ui, camera: &mut CameraMotion) {
    widgets::switch(ui, "Swing after a move", "Off, the camera stays where it is", &mut camera.swings);
    widgets::settings(
        ui,
        [
            (CameraMotion::DELAY, &mut camera.delay),
            (CameraMotion::SECONDS, &mut camera.seconds),
            (CameraMotion::DISTANCE, &mut camera.distance),
            (CameraMotion::HEIGHT, &mut camera.height),
        ],
    );
}
