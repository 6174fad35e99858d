//! What the lab shows in the viewport: the character, the marks of its feet, and the verdict.

use super::{Lab, rate_symbol};
use crate::{
    analysis::zone::{Verdict, judge},
    assets::Asset,
    export::equation::figure,
    playback::Performer,
    runtime::{Controller, gaits},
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

/// A mark longer than this share of the character's height is a slide.
const SLIDE: f32 = 0.03;

impl Lab {
    pub(super) fn describe_scene(&self, ui: &Ui, shell: &mut Shell<'_>) -> Option<Scene> {
        let (section, deck, palette) = (shell.preset.locomotion.as_ref()?, self.deck.as_ref()?, Palette::of(ui));
        let (character, staging) = (shell.models.get(&section.model())?, &section.authoring.staging);
        let size = character.size_in_metres(staging);
        let (height, length) = (size.y, size.z.max(0.6 * size.y));
        let walker = &deck.player().performer;
        let mut scene = Scene { travelled: [0.0, walker.distance], ..Scene::default() };
        let mut add = |character: &Arc<Asset>, walker: &Walker, offset: Vec3, ghost: Option<Color32>| {
            let world_from_model = Affine3A::from_translation(offset) * walker.world_from_model(character, staging);
            scene.figures.push(model_panel::figure_of(
                character,
                staging,
                &walker.pose(character),
                world_from_model,
                ghost,
            ));
            for streak in walker.streaks(character, staging, |clip| self.feet.of(clip).map(|gait| &**gait)) {
                let by_z = |a: &&Vec3, b: &&Vec3| a.z.total_cmp(&b.z);
                let (Some(&from), Some(&to)) = (streak.points.iter().min_by(by_z), streak.points.iter().max_by(by_z))
                else {
                    continue;
                };
                let colour =
                    ghost.unwrap_or(if from.distance(to) > SLIDE * height { palette.slide } else { palette.zone });
                let colour = colour.gamma_multiply((2.0 * streak.freshness).clamp(0.0, 0.95));
                scene.marks.push(Mark { ends: [from + offset, to + offset], radius: 0.016 * height, colour });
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
        let is_idle =
            self.deck.as_ref().is_some_and(|deck| deck.player().performer.controller().output().segment.is_none());
        let unit = rate_symbol(section.rate_unit);
        let character = shell.models.get(&section.model());
        let lacks_clip = character
            .is_some_and(|character| !reading.clip.is_empty() && character.model.clip_index(&reading.clip).is_none());
        let by_feet =
            self.feet.rate(section, &reading.clip, reading.speed).filter(|_| !is_idle && !section.has_gaits());
        let top = section
            .table
            .last()
            .filter(|_| section.has_gaits() && self.line.is_some())
            .map(|row| (section.table[0].speed, row.speed));
        // Outside its table, a set's feet hold the speed of the nearest row.
        let wanted = top.map(|(least, most)| reading.rate * reading.speed / reading.speed.clamp(least, most).max(1e-9));
        let (verdict, colour, detail) = match wanted.or(reading.line_rate).or(by_feet) {
            _ if lacks_clip => (
                format!("no clip {:?}", reading.clip),
                palette.error,
                "click the equation, and choose its clip".to_owned(),
            ),
            _ if is_idle && !shell.transport.playing && reading.speed > section.stop_speed => {
                ("idling".to_owned(), palette.ink, "paused: Space plays".to_owned())
            }
            _ if is_idle => ("idling".to_owned(), palette.ink, "below the stop speed".to_owned()),
            None if self.line.is_some() => {
                ("no line for this clip".to_owned(), palette.ink, "record samples of it".to_owned())
            }
            None => ("no line yet".to_owned(), palette.ink, "dots are good, streaks are slides".to_owned()),
            Some(line_rate) => {
                let (verdict, percent) = judge(reading.rate, line_rate, section.authoring.zone_percent);
                let colour = match verdict {
                    Verdict::OnIce => palette.ice,
                    Verdict::InTheZone => palette.zone,
                    Verdict::Sliding => palette.slide,
                };
                let by = percent.map_or_else(String::new, |percent| format!("  {:+.0}%", percent.round() + 0.0));
                let detail = match (top, reading.line_rate) {
                    (Some(_), _) => format!(
                        "{:.1} cm of slide is in the blend",
                        gaits::at(&section.table, reading.speed, |row| row.slide_cm)
                    ),
                    (None, Some(_)) => format!("the line gives {} {unit}", figure(line_rate, 4)),
                    (None, None) => "no line yet, so this is by the feet".to_owned(),
                };
                (format!("{}{by}", verdict.label()), colour, detail)
            }
        };
        corner(ui, view, Align2::LEFT_TOP, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.set_min_width(150.0);
            ui.label(RichText::new(verdict).size(18.0).color(colour));
            let rate = if is_idle { 0.0 } else { reading.rate };
            ui.label(format!("{rate:.4} {unit} at {:.2} {}", reading.speed, section.speed_unit));
            ui.label(RichText::new(detail).small().weak());
            if let Some(rate) = by_feet {
                let words = format!("the feet hold at {} {unit}", figure(rate, 4));
                ui.label(match judge(reading.rate, rate, 2.0 * section.authoring.zone_percent).0 {
                    Verdict::InTheZone => RichText::new(words).small().weak(),
                    _ => RichText::new(format!("⚠ {words}")).small().color(palette.warning),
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
