//! The Workshop tab: scrubs any clip, edits it by a recipe, and shows how an attached file's joints are paired.
//!
//! It has no section of its own. It works on the model of the section that was last shown.

mod bench;
mod map_panel;
mod map_view;
mod playhead;
mod recipe_panel;
mod stage;
mod strips;

use super::{Cause, Editor, Keys, Shell, Shortcuts, clip_picker::ClipList, corner, model_panel};
use crate::{
    analysis::gait::Gait,
    assets::{Asset, AttachedFile, ModelRef, short_name},
    clips::sequence::BakeError,
    math::rounding::to_places,
    playback::script::Cells,
    preset::{ClipRecipe, LocomotionKind, Preset, Section},
    sections::{
        kind_of,
        locomotion::{edits, gaits},
    },
    studio::{
        job::{Job, Latest},
        theme::Palette,
        timeline::AnyDeck,
        viewport::{Camera, Scene, View},
        widgets,
    },
};
use bench::{Bench, ClipOf, Measured, Picked};
use eframe::egui::{self, Align2, Key, Response, RichText, Ui};
use glam::Vec3;
use map_view::Mapped;
use playhead::Playhead;
use std::sync::Arc;
use strips::Drag;

#[derive(Default)]
pub struct Workshop {
    /// The section whose model is worked on.
    pub section: Section,
    /// The picked clip's name.
    clip: String,
    playhead: Playhead,
    /// How far the ground has gone by, in seconds of the clip. It runs on where a loop starts again.
    played_seconds: f32,
    /// The moment of the source that is shown in the clip's place.
    source_seconds: Option<f32>,
    drag: Option<Drag>,
    measured: Latest<ClipOf, Measured>,
    cutting: Option<Job<Result<Vec<ClipRecipe>, BakeError>>>,
    /// The cuts that are proposed.
    pieces: Vec<ClipRecipe>,
    /// The attached file whose joint map is shown in the clip's place.
    mapped_file: Option<String>,
    /// The character's joint that is being corrected.
    joint: String,
    shows_t_pose: bool,
    /// The source's joints and the character's, as the viewport last had them.
    shown_joints: [Vec<Vec3>; 2],
    /// The attached files as they were last seen, so that a new one's clip is picked.
    seen_files: Vec<String>,
    /// The locomotion's model as its clips were last measured.
    measured_model: ModelRef,
    is_locomotion_stale: bool,
}

impl Workshop {
    /// The picked clip's measurement, once it has arrived.
    fn gait_of(&self, bench: &Bench, picked: &Picked<'_>) -> Option<Arc<Gait>> {
        let (of, gait) = self.measured.answer.as_ref()?;
        (of.staged == bench.staged && of.clip == picked.index).then(|| gait.clone())
    }

    fn mapped<'a>(&self, bench: &'a Bench) -> Option<Mapped<'a>> {
        Mapped::of(bench, self.mapped_file.as_ref()?)
    }

    fn pick(&mut self, name: &str) {
        name.clone_into(&mut self.clip);
        self.playhead.seconds = 0.0;
        self.source_seconds = None;
        self.pieces.clear();
        self.cutting = None;
    }

    /// Picks a clip where none is, and the first of a file that has just been attached.
    fn keep_a_clip_picked(&mut self, bench: &Bench) {
        let asset = bench.asset();
        let is_new = |file: &&AttachedFile| !self.seen_files.contains(&file.corrections.file) && !file.clips.is_empty();
        let arrived = asset.attached.iter().rfind(is_new).map(|file| file.clips.start);
        self.seen_files = asset.attached.iter().map(|file| file.corrections.file.clone()).collect();
        let any = || asset.likely_moving_clip().or((!asset.model.clips.is_empty()).then_some(0));
        if let Some(clip) = arrived.or_else(|| any().filter(|_| bench.pick(&self.clip).is_none())) {
            self.pick(asset.model.clips[clip].name());
        }
    }

    /// A locomotion's table is of its clips as they were. Where it has a character, that tab measures it again.
    fn keep_locomotion_measured(&mut self, shell: &mut Shell<'_>, cause: Cause) {
        let model = shell.preset.model(Section::Locomotion);
        let is_edited = model.has_the_files_of(&self.measured_model) && model != self.measured_model;
        self.is_locomotion_stale = cause == Cause::Edit && (self.is_locomotion_stale || is_edited);
        self.measured_model = model;
        let is_the_characters = shell.preset.model(Section::Character) == self.measured_model;
        let asset = shell.models.get(&self.measured_model);
        if shell.models.has_stand_in()
            || shell.ctx.egui_is_using_pointer()
            || !std::mem::take(&mut self.is_locomotion_stale)
        {
            return;
        }
        let (Some(section), Some(asset)) = (&mut shell.preset.locomotion, asset) else { return };
        match section.kind {
            LocomotionKind::Line => edits::list_clips(section, &asset.model, true),
            LocomotionKind::Gaits if is_the_characters => {}
            LocomotionKind::Gaits => {
                if let Err(cause) = gaits::build(section, &asset, &gaits::clip_names(section)) {
                    shell.notices.warn(format!("The gait set is as it was: {cause}."));
                }
            }
        }
    }

    fn file_list(&mut self, ui: &mut Ui, bench: &Bench) {
        let asset = bench.asset();
        for file in &asset.attached {
            let path = &file.corrections.file;
            let how = match file {
                _ if file.clips.is_empty() => "⚠ not attached",
                _ if file.is_retargeted => "retargeted",
                _ => "by name",
            };
            let item = widgets::list_item(ui, self.mapped_file.as_ref() == Some(path), &short_name(path), how);
            if item.on_hover_text("Show how its joints are paired with the character's").clicked() {
                self.mapped_file = Some(path.clone());
                if !file.clips.is_empty()
                    && bench.pick(&self.clip).is_none_or(|picked| !file.clips.contains(&picked.source_index))
                {
                    self.pick(asset.model.clips[file.clips.start].name());
                }
            }
        }
    }

    fn clip_list(&mut self, ui: &mut Ui, bench: &Bench) {
        let (asset, recipes) = (bench.asset(), &bench.reference.workshop.clips);
        for (recipe, _) in recipes.iter().zip(&asset.made).filter(|(_, made)| made.is_err()) {
            if widgets::list_item(ui, recipe.name == self.clip, &recipe.name, "⚠ not made").clicked() {
                self.pick(&recipe.name);
            }
        }
        let mark = |name: &str| if recipes.iter().any(|recipe| recipe.name == name) { "✂ " } else { "" };
        if let Some(clip) = ClipList::of(asset, &bench.staged.staging).show(ui, &self.clip, &mut None, mark) {
            self.pick(asset.model.clips[clip].name());
            self.mapped_file = None;
        }
    }
}

impl Editor for Workshop {
    fn model_changed(&mut self, _: &Asset, _: bool) {}

    fn follow(&mut self, shell: &mut Shell<'_>, cause: Cause) {
        self.keep_locomotion_measured(shell, cause);
        match Job::finish(&mut self.cutting) {
            Some(Ok(Ok(pieces))) if pieces.is_empty() => shell.notices.inform("This clip is too short to split."),
            Some(Ok(Ok(pieces))) => self.pieces = pieces,
            Some(Ok(Err(cause))) => shell.notices.error(cause),
            _ => {}
        }
    }

    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys) {
        let Some(bench) = Bench::of(shell, self.section) else { return };
        self.keep_a_clip_picked(&bench);
        self.shows_t_pose ^= keys.was_pressed(Key::T);
        let Some(picked) = bench.pick(&self.clip) else { return };
        self.measured.follow(shell.ctx, ClipOf { staged: bench.staged.clone(), clip: picked.index }, ClipOf::measure);
        self.playhead.take_rate_of(picked.source);
        self.playhead.duration = if self.mapped_file.is_some() { picked.source } else { picked.clip }.duration();
        let (before, is_playing) = (self.playhead.seconds, shell.transport.playing);
        self.source_seconds.take_if(|_| is_playing || shell.transport.steps != 0);
        self.playhead.advance(shell.ctx, shell.transport);
        let moved = (self.playhead.seconds - before).rem_euclid(self.playhead.duration.max(1e-6));
        self.played_seconds = if is_playing { self.played_seconds + moved } else { self.playhead.seconds };

        let here = to_places(self.source_seconds.unwrap_or(picked.start_seconds() + self.playhead.seconds), 4);
        let [from, to] = picked.trim().map(f64::from);
        if keys.was_pressed(Key::I) && here < to {
            bench.set_recipe(shell, &self.clip, ClipRecipe { from: here, ..picked.recipe });
        } else if keys.was_pressed(Key::O) && here > from {
            bench.set_recipe(shell, &self.clip, ClipRecipe { to: here, ..picked.recipe });
        }
    }

    fn deck(&mut self) -> Option<&mut dyn AnyDeck> {
        Some(&mut self.playhead)
    }

    fn resting_input(&mut self, _: &Preset) -> Cells {
        Cells::default()
    }

    fn is_mid_edit(&self) -> bool {
        self.is_locomotion_stale
    }

    fn is_calculating(&self) -> bool {
        self.is_locomotion_stale || self.cutting.is_some() || self.measured.is_running()
    }

    fn show_progress(&mut self, ui: &mut Ui) {
        Job::show(&mut self.cutting, ui);
    }

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let reference = shell.preset.model(self.section);
        if let Some(staging) = kind_of(self.section).staging(shell.preset) {
            model_panel::show(ui, shell.models, shell.actions, &reference, staging);
        }
        let Some(bench) = Bench::of(shell, self.section) else { return };
        if !bench.asset().attached.is_empty() {
            widgets::group(ui, "Files of clips", true, false, |ui| {
                egui::ScrollArea::vertical()
                    .id_salt("files")
                    .max_height(150.0)
                    .show(ui, |ui| self.file_list(ui, &bench));
            });
        }
        self.clip_list(ui, &bench);
    }

    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(bench) = Bench::of(shell, self.section) else { return };
        if let Some(mapped) = self.mapped(&bench) {
            self.show_map(ui, shell, &bench, &mapped);
        } else if let Some(picked) = bench.pick(&self.clip) {
            self.show_recipe(ui, shell, &bench, &picked);
        } else {
            widgets::note(
                ui,
                None,
                "This model has no clips. Add some from any biped's file, on the left, or drop them here.",
            );
        }
    }

    fn plot(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(bench) = Bench::of(shell, self.section) else { return };
        match bench.pick(&self.clip) {
            Some(picked) if self.mapped(&bench).is_some() => self.ruler(ui, shell, picked.source),
            Some(picked) => self.show_strips(ui, shell, &bench, &picked),
            None => {}
        }
    }

    fn scene(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Scene {
        let Some(bench) = Bench::of(shell, self.section) else { return Scene::default() };
        match self.mapped(&bench) {
            Some(mapped) => self.map_scene(ui, &bench, &mapped),
            None => {
                self.mapped_file = None;
                self.clip_scene(ui, &bench, bench.pick(&self.clip).as_ref())
            }
        }
    }

    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response) {
        let Some(bench) = Bench::of(shell, self.section) else {
            return model_panel::invite(ui, shell, &shell.preset.model(self.section), view.rect);
        };
        if let Some(mapped) = self.mapped(&bench) {
            self.map_overlay(ui, shell, &bench, &mapped, view, response);
        } else if let Some(seconds) = self.scrubbed_source() {
            let words = format!("The source, at {} {}", self.playhead.words(seconds), self.playhead.unit().1);
            corner(ui, view, Align2::LEFT_TOP, |ui| drop(ui.label(RichText::new(words).color(Palette::of(ui).ink))));
        }
    }

    fn home_camera(&self) -> Camera {
        if self.mapped_file.is_some() { Camera::FRONT } else { Camera::THREE_QUARTERS }
    }

    fn shortcuts(&self) -> Shortcuts {
        &[("I / O", "start, end here"), ("Left / Right", "a frame back, on"), ("T", "T-poses, in a joint map")]
    }

    fn hints(&self) -> Shortcuts {
        match self.mapped_file {
            Some(_) => &[("Click", "pair joints"), ("T", "T-poses"), ("Space", "pause")],
            None => &self.shortcuts()[..2],
        }
    }
}
