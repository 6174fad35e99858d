//! What the lab shows in the viewport: the character, the marks of its feet, and the verdict.

use super::{
    Lab, rate_symbol,
    read_out::{Footing, ReadOut, SLIDE},
};
use crate::{
    assets::Asset,
    export::equation::figure,
    playback::Performer,
    preset::LocomotionKind,
    runtime::Controller,
    sections::locomotion::preview::Walker,
    studio::{
        editors::{Shell, corner, model_panel},
        theme::Palette,
        viewport::{Focus, Mark, Scene, View},
    },
};
use eframe::egui::{Align2, Color32, RichText, Ui};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

impl Lab {
    pub(super) fn describe_scene(&self, ui: &Ui, shell: &mut Shell<'_>) -> Option<Scene> {
        let (section, deck, palette) = (shell.preset.locomotion.as_ref()?, self.deck.as_ref()?, Palette::of(ui));
        let (character, staging) = (shell.models.get(&section.model())?, &section.authoring.staging);
        let size = character.size_in_metres(staging);
        let (height, length) = (size.y, size.z.max(0.6 * size.y));
        let walker = &deck.player().performer;
        let mut scene = Scene { travelled: [0.0, walker.distance], ..Scene::default() };
        let mut add = |character: &Arc<Asset>, walker: &Walker, offset: Vec3, ghost: Option<Color32>| {
            let world_from_model = Affine3A::from_translation(offset) * walker.world_from_model(character);
            scene.figures.push(model_panel::figure_of(
                character,
                staging,
                &walker.pose(character),
                world_from_model,
                ghost,
            ));
            for streak in walker.streaks(character, |clip| self.feet.of(clip).map(|gait| &**gait)) {
                let by_z = |a: &&Vec3, b: &&Vec3| a.z.total_cmp(&b.z);
                let (Some(&from), Some(&to)) = (streak.points.iter().min_by(by_z), streak.points.iter().max_by(by_z))
                else {
                    continue;
                };
                let colour =
                    ghost.unwrap_or(if from.distance(to) > SLIDE * height { palette.slide } else { palette.zone });
                let colour = colour.gamma_multiply((2.0 * streak.freshness).clamp(0.0, 0.95));
                scene.marks.push(Mark {
                    ends: [from + offset, to + offset],
                    normal: Vec3::Y,
                    radius: 0.016 * height,
                    colour,
                });
            }
        };
        let locked = self.feet.locked.as_ref().map(|locked| &locked.1);
        add(locked.unwrap_or(&character), walker, Vec3::ZERO, None);
        let beside = locked.map(|_| walker).or(deck.pinned().map(|pinned| pinned.1)).map_or(Vec3::ZERO, |other| {
            let offset = Vec3::new(size.x.min(height), 0.0, -1.15 * length);
            add(&character, other, offset, Some(palette.ghost));
            offset
        });
        // The marks are behind the character, so the close view leans that way.
        let behind = -0.15 * length * walker.speed().signum();
        scene.focus = match self.feet_camera {
            true => Focus {
                centre: Vec3::new(0.0, 0.13 * height, behind),
                half_size: [0.75 * length, 0.24 * height],
                reach: 0.0,
            },
            false => Focus {
                centre: Vec3::Y * 0.47 * height,
                half_size: [0.8 * length, 0.68 * height.max(0.35 * size.x)],
                reach: 0.0,
            },
        };
        scene.focus.centre.z += beside.z / 2.0;
        scene.focus.half_size[0] += beside.z.abs() / 2.0;
        scene.focus.reach = size.max_element();
        Some(scene)
    }

    pub(super) fn show_overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View) {
        let Some(section) = &shell.preset.locomotion else { return };
        let (palette, reading) = (Palette::of(ui), self.reading(section));
        let is_idle = self.deck.as_ref().is_some_and(|deck| deck.performer().controller().output().segment.is_none());
        let unit = rate_symbol(section.rate_unit);
        let character = shell.models.get(&section.model());
        let lacks = |character: &Arc<Asset>| character.model.clip_index(&reading.clip).is_none();
        let lacks_clip = !reading.clip.is_empty() && character.as_ref().is_some_and(lacks);
        let height = character.map(|character| character.size_in_metres(&section.authoring.staging).y);
        let by_feet = self
            .feet
            .rate(section, &reading.clip, reading.speed)
            .filter(|_| !is_idle && section.kind == LocomotionKind::Line);
        let footing = by_feet.map(|rate| Footing { rate, slide_cm: self.feet.slide_cm(&reading.clip) });
        let ReadOut { verdict, colour, detail } = match section.kind {
            _ if lacks_clip => ReadOut::new(
                format!("no clip {:?}", reading.clip),
                palette.error,
                "click the equation, and choose its clip",
            ),
            _ if is_idle
                && reading.speed > section.stop_speed
                && self.deck.as_ref().is_some_and(|deck| !deck.is_live()) =>
            {
                ReadOut::new("setting off", palette.ink, "it is still in its idle")
            }
            _ if is_idle && reading.speed > section.stop_speed && !self.keeps_moving() => {
                ReadOut::new("idling", palette.ink, "A or D moves it")
            }
            _ if is_idle => ReadOut::new("idling", palette.ink, "below the stop speed"),
            LocomotionKind::Gaits if self.controller.is_some() && !section.table.is_empty() => {
                ReadOut::of_gaits(section, &reading, height, &palette)
            }
            _ => ReadOut::of_line(section, &reading, footing, height, self.controller.is_some(), &palette),
        };
        corner(ui, view, Align2::LEFT_TOP, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.set_min_width(150.0);
            ui.label(RichText::new(verdict).size(18.0).color(colour));
            let rate = if is_idle { 0.0 } else { reading.rate };
            ui.label(format!("{rate:.4} {unit} at {:.2} {}", reading.speed, section.speed_unit));
            ui.label(RichText::new(detail).small().weak());
            if let Some(footing) = footing {
                let words = format!("the feet hold at {} {unit}", figure(footing.rate, 4));
                ui.label(match footing.holds_at(reading.rate) {
                    true => RichText::new(words).small().weak(),
                    false => RichText::new(format!("⚠ {words}")).small().color(palette.warning),
                });
            }
            if self.feet.locked.is_some() {
                ui.label(RichText::new("locked; the ghost is the source").small().color(palette.ghost));
            } else if self.deck.as_ref().is_some_and(|deck| deck.pinned().is_some()) {
                ui.label(RichText::new("the ghost plays the pinned settings").small().color(palette.ghost));
            }
        });
        corner(ui, view, Align2::RIGHT_TOP, |ui| {
            ui.toggle_value(&mut self.feet_camera, "Feet camera").on_hover_text("Stay close on the feet (C)");
        });
        let reference = section.model();
        model_panel::invite(ui, shell, &reference, view.rect);
    }
}
