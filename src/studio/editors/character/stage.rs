//! What the Character tab shows in the viewport: the character, its footprints, and how it is doing.

use super::{CharacterEditor, HOLDING_CM};
use crate::{
    analysis::slide::Touch,
    assets::StagedModel,
    preset::Section,
    runtime::pose::Pose,
    sections::character::preview::{TRAIL_SECONDS, Traveller},
    studio::{
        actions::{Action, Purpose},
        editors::{Shell, corner, model_panel},
        theme::Palette,
        viewport::{Figure, Focus, Mark, Scene, View},
    },
};
use eframe::egui::{Align2, RichText, Ui};
use glam::{Affine3A, Vec3};

/// A footprint's radius, as a share of the character's height.
const PRINT_RADIUS: f32 = 0.022;

/// A footprint fades over this much of the end of the trail, in seconds.
const FADE_SECONDS: f64 = 2.0;

/// The read-out is the mean slide of the steps that ended within this many seconds.
const RECENT_SECONDS: f64 = 2.5;

/// A level with its platforms where they are after `seconds`.
fn level_figure(level: &StagedModel, seconds: f64, scene_from_world: Affine3A) -> Figure {
    let model = &level.asset.model;
    let mut pose = Pose::rest(&model.skeleton);
    for clip in &model.clips {
        clip.sample_looped(seconds, &mut pose);
    }
    model_panel::level_figure(level, &pose, scene_from_world)
}

/// A stroke as long as the toe slid.
fn footprint(touch: &Touch, traveller: &Traveller, scene_from_world: Affine3A, radius: f32, palette: &Palette) -> Mark {
    let freshness = (TRAIL_SECONDS - (traveller.seconds - touch.from_seconds)) / FADE_SECONDS;
    let colour = match touch.slide_cm() {
        // A sprint's touch may be too short to judge.
        _ if !touch.is_step() => palette.grid,
        ..=HOLDING_CM => palette.zone,
        _ => palette.slide,
    };
    let scene_from_touch = scene_from_world * traveller.world_from_touch(touch);
    Mark {
        ends: touch.ends.map(|end| scene_from_touch.transform_point3(end)),
        normal: scene_from_touch.transform_vector3(touch.normal),
        radius,
        colour: colour.gamma_multiply(freshness.clamp(0.0, 0.95) as f32),
    }
}

/// The mean over the last few steps that are over, if there are any.
fn recent_slide_cm(touches: &[Vec<Touch>], now: f64) -> Option<f32> {
    let is_recent = |touch: &&Touch| touch.is_step() && (now - RECENT_SECONDS..now - 0.05).contains(&touch.to_seconds);
    let slides: Vec<f32> = touches.iter().flatten().filter(is_recent).map(Touch::slide_cm).collect();
    (!slides.is_empty()).then(|| slides.iter().sum::<f32>() / slides.len() as f32)
}

/// Where in the world the scene's origin is.
pub(super) fn origin_of(traveller: &Traveller) -> Vec3 {
    traveller.controller().position().with_y(traveller.animator().ride_height())
}

impl CharacterEditor {
    /// The scene's origin is under the character, so the camera follows it.
    pub(super) fn describe_scene(&self, ui: &Ui) -> Option<Scene> {
        let StagedModel { asset, staging } = self.staged.as_ref()?;
        let palette = Palette::of(ui);
        let size = asset.size_in_metres(staging);
        let extent = size.y.max(0.7 * size.z);
        let focus =
            Focus { centre: Vec3::Y * 0.25 * size.y, half_size: [extent, 1.15 * extent], reach: size.max_element() };
        let mut scene = Scene { focus, roams: true, ..Scene::default() };
        let Some((deck, traveller)) = self.deck.as_ref().zip(self.traveller()) else {
            let rest = Pose::rest(&asset.model.skeleton);
            scene.figures.push(model_panel::figure_of(asset, staging, &rest, asset.standing(staging), None));
            return Some(scene);
        };
        let origin = origin_of(traveller);
        scene.travelled = [origin.x.into(), origin.z.into()];
        let scene_from_world = Affine3A::from_translation(-origin);
        if let Some(level) = &deck.setup().level {
            scene.floor = level.asset.walkable().floor - origin.y;
            scene.figures.push(level_figure(level, traveller.seconds, scene_from_world));
        }
        if deck.setup().level.is_none() {
            scene.floor = -origin.y;
        }
        if deck.setup().character().is_some_and(|section| section.plays_aim) {
            self.targets.describe(
                &mut scene,
                traveller.animator(),
                traveller.target(),
                origin,
                traveller.seconds,
                &palette,
            );
        }
        let mut add = |traveller: &Traveller, staged: &StagedModel, touches: &[Vec<Touch>], placed: Affine3A, ghost| {
            let animator = traveller.animator();
            let scene_from_model = placed * animator.world_from_model();
            scene.figures.push(model_panel::figure_of(
                &staged.asset,
                &staged.staging,
                animator.pose(),
                scene_from_model,
                ghost,
            ));
            for touch in touches.iter().flatten() {
                scene.marks.push(footprint(touch, traveller, placed, PRINT_RADIUS * size.y, &palette));
            }
        };
        add(traveller, &deck.setup().staged, &self.touches, scene_from_world, None);
        if let Some((setup, pinned)) = deck.pinned() {
            let gap = (traveller.controller().position() - pinned.controller().position()).with_y(0.0);
            let beside = Affine3A::from_translation(gap + Vec3::X * 0.6 * extent) * scene_from_world;
            add(pinned, &setup.staged, &pinned.touches(), beside, Some(palette.ghost));
        }
        Some(scene)
    }

    /// Whether the toes have lately touched the ground, but never for long enough to make a step.
    fn only_grazes(&self, now: f64) -> bool {
        let recent = || self.touches.iter().flatten().filter(|touch| touch.to_seconds > now - RECENT_SECONDS);
        recent().next().is_some() && !recent().any(Touch::is_step)
    }

    pub(super) fn show_overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View) {
        let palette = Palette::of(ui);
        let reference = shell.preset.model(Section::Character);
        model_panel::invite(ui, shell, &reference, view.rect);
        if self.staged.is_none() {
            return;
        }
        corner(ui, view, Align2::LEFT_TOP, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.set_min_width(150.0);
            let Some(traveller) = self.traveller() else { return self.explain_stillness(ui, shell) };
            let controller = traveller.controller();
            let position = controller.position();
            ui.label(RichText::new(format!("{:.2} m/s", traveller.velocity().length())).size(18.0).color(palette.ink));
            // Adding zero turns −0 into 0.
            let [x, z] = [position.x, position.z].map(|metres| (10.0 * metres).round() / 10.0 + 0.0);
            ui.label(format!(
                "at x {x:.1} m, z {z:.1} m, facing {:.0}°",
                controller.yaw().round().rem_euclid(360.0) + 0.0
            ));
            if let Some(slide) = recent_slide_cm(&self.touches, traveller.seconds) {
                let (verb, colour) =
                    if slide <= HOLDING_CM { ("hold", palette.zone) } else { ("slide", palette.slide) };
                ui.label(RichText::new(format!("the feet {verb}: {slide:.1} cm a step")).color(colour));
            } else if self.only_grazes(traveller.seconds) {
                ui.label("the toes touch too briefly to measure slide");
            }
            if let Some((_, pinned)) = self.deck.as_ref().and_then(|deck| deck.pinned()) {
                let plays = if self.shows_plain_blend() { "the plain blend" } else { "the pinned settings" };
                let slide = recent_slide_cm(&pinned.touches(), pinned.seconds);
                let slide = slide.map_or(String::new(), |slide| format!(": {slide:.1} cm a step"));
                ui.label(RichText::new(format!("the ghost plays {plays}{slide}")).color(palette.ghost));
            }
        });
    }

    /// Says why a character that is shown does not play.
    fn explain_stillness(&self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let heading = |ui: &mut Ui, text: &str| ui.label(RichText::new(text).size(18.0).color(Palette::of(ui).ink));
        if self.gait_finder.is_busy() {
            heading(ui, "Measuring its gaits…");
        } else if self.paces.is_none() {
            heading(ui, "It has no walk yet");
            ui.label("Drop a file with a clip that walks or runs.");
            if ui.button("Attach a walk…").clicked() {
                shell.actions.push(Action::Pick(Purpose::Clips));
            }
        } else {
            heading(ui, "It cannot play");
            ui.label("The list of problems, at the bottom right, says why.");
        }
    }
}
