//! The inspector of one clip: its recipe, what came of it, and splitting a long take.

use super::{
    Workshop,
    bench::{Bench, Picked},
};
use crate::{
    export::equation::figure,
    math::rounding::rounded,
    preset::{ClipRecipe, RootMotion, record::Setting},
    sections::workshop,
    studio::{editors::Shell, job::Job, theme::Palette, widgets},
};
use eframe::egui::{self, Ui};

const ROOT_MOTIONS: [(RootMotion, &str, &str); 3] = [
    (RootMotion::Keep, "As the source", "The travel stays as the source has it"),
    (RootMotion::InPlace, "In place", "Take the travel and the turning out"),
    (RootMotion::Travel, "Travels", "Give a clip that is in place the travel that its feet show"),
];

impl Workshop {
    pub(super) fn show_recipe(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, bench: &Bench, picked: &Picked<'_>) {
        let (name, mut recipe) = (self.clip.clone(), picked.recipe.clone());
        widgets::group(ui, &format!("Recipe of {name}"), true, false, |ui| {
            self.naming(ui, shell, bench, &mut recipe);
            self.time_rows(ui, picked.source.duration(), &mut recipe);
            steps(ui, &mut recipe);
        });
        if recipe != picked.recipe {
            self.clip.clone_from(&recipe.name);
            bench.set_recipe(shell, &name, recipe);
        }
        widgets::group(ui, "Result", true, false, |ui| self.result(ui, bench, picked));
        widgets::group(ui, "Split a long take", true, false, |ui| self.splitting(ui, shell, bench, picked));
        widgets::group(ui, "The gait set", true, false, |ui| whole_set(ui, shell, bench));
    }

    fn naming(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, bench: &Bench, recipe: &mut ClipRecipe) {
        let mut edited = bench.reference.workshop.clone();
        let is_copy = bench.asset().unedited().model.clip_index(&recipe.name).is_none();
        if is_copy && let Some(name) = widgets::text(ui, "Name", "What presets and games call it.", &recipe.name) {
            recipe.name = workshop::free_name(&edited, bench.asset(), &name);
        }
        ui.horizontal(|ui| {
            if widgets::button(ui, "Copy", "Make a new clip from this one, and leave this as it is") {
                self.clip = workshop::free_name(&edited, bench.asset(), &recipe.name);
                edited.clips.push(ClipRecipe { name: self.clip.clone(), ..recipe.clone() });
            }
            let (label, tooltip) =
                if is_copy { ("Delete", "Remove this clip") } else { ("Revert", "Play it as its file has it") };
            if widgets::button_if(ui, edited.clips.contains(recipe), label, tooltip) {
                edited.clips.retain(|own| own.name != recipe.name);
                self.clip.clone_from(&recipe.source);
            }
            if is_copy {
                ui.add(egui::Label::new(egui::RichText::new(format!("from {}", recipe.source)).weak()).truncate());
            }
        });
        if edited != bench.reference.workshop {
            workshop::set(shell.preset, bench.section, &edited);
        }
    }

    /// From and to, in the unit that the timeline shows.
    fn time_rows(&self, ui: &mut Ui, source_seconds: f32, recipe: &mut ClipRecipe) {
        let (a_second, unit) = self.playhead.unit();
        let (whole, frame) = (f64::from(source_seconds), 1.0 / f64::from(self.playhead.frames_a_second));
        let shown =
            |seconds: f64| if self.playhead.shows_frames { (seconds * a_second).round() } else { rounded(seconds, 5) };
        let end = if recipe.to > 0.0 { recipe.to } else { whole };
        let (mut from, mut to) = (shown(recipe.from), shown(end));
        if widgets::number(ui, &Setting { max: shown(end - frame).max(0.0), ..ClipRecipe::FROM }, unit, &mut from) {
            recipe.from = rounded(from / a_second, 6);
        }
        let tooltip = "Where in the source it ends.";
        let limits = Setting {
            min: shown((recipe.from + frame).min(whole)),
            max: shown(whole),
            default: shown(whole),
            tooltip,
            ..ClipRecipe::TO
        };
        if widgets::number(ui, &limits, unit, &mut to) {
            recipe.to = if to < shown(whole) { rounded(to / a_second, 6) } else { 0.0 };
        }
    }

    fn result(&self, ui: &mut Ui, bench: &Bench, picked: &Picked<'_>) {
        let warn = |ui: &mut Ui, text: &dyn ToString| {
            widgets::note(ui, Some(Palette::of(ui).warning), format!("⚠ {}", widgets::sentence(text.to_string())));
        };
        let place = bench.reference.workshop.clips.iter().position(|recipe| recipe.name == self.clip);
        if let Some(Err(cause)) = place.and_then(|place| bench.asset().made.get(place)) {
            warn(ui, cause);
        }
        let Some(gait) = self.gait_of(bench, picked) else { return widgets::note(ui, None, "Measuring…") };
        match (gait.speed(), &gait.no_speed) {
            (Some(speed), _) => {
                drop(ui.label(format!("{} m/s, slide {:.1} cm a step", figure(speed.into(), 3), gait.slide_cm())))
            }
            (None, Some(cause)) => widgets::note(ui, None, format!("No speed: {cause}.")),
            (None, None) => {}
        }
        let seam =
            picked.made.and_then(|made| made.seam).map(|seam| 100.0 * seam * bench.asset().unit(&bench.staged.staging));
        let ends = match seam {
            Some(centimetres) if centimetres > 0.0 => format!("loops; a gap of {centimetres:.1} cm was closed"),
            _ if gait.loops => "loops".to_owned(),
            _ => "does not loop".to_owned(),
        };
        let travel = if gait.root_velocity.is_some() { "travels" } else { "is in place" };
        widgets::note(ui, None, format!("It lasts {:.3} s, {travel}, and {ends}.", picked.clip.duration()));
        if let Some(made) = picked.made {
            made.skipped.iter().for_each(|cause| warn(ui, cause));
            made.warnings.iter().for_each(|warning| warn(ui, warning));
        }
    }

    fn splitting(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, bench: &Bench, picked: &Picked<'_>) {
        if self.pieces.is_empty() {
            if widgets::button_if(
                ui,
                self.cutting.is_none(),
                "Propose cuts",
                "Find where the source stands, walks, runs and turns",
            ) {
                let (asset, staging) = (bench.asset().unedited().clone(), bench.staged.staging.clone());
                let (edited, clip) = (bench.reference.workshop.clone(), picked.source_index);
                self.cutting = Some(Job::spawn(shell.ctx, "Finding the cuts", move || {
                    let pieces = asset.proposed_cuts(clip, &staging)?;
                    Ok(workshop::recipes_for(&edited, &asset, asset.model.clips[clip].name(), &pieces))
                }));
            }
            return;
        }
        let mut number = 0;
        self.pieces.retain_mut(|piece| {
            number += 1;
            ui.push_id(number, |ui| ui.horizontal(|ui| piece_row(ui, piece, number, picked.source.duration())).inner)
                .inner
        });
        ui.horizontal(|ui| {
            if widgets::button(ui, "Make these clips", "The take itself stays as it is") {
                let mut edited = bench.reference.workshop.clone();
                for piece in self.pieces.drain(..) {
                    let name = Some(piece.name.trim()).filter(|name| !name.is_empty()).unwrap_or("clip");
                    self.clip = workshop::free_name(&edited, bench.asset(), name);
                    edited.clips.push(ClipRecipe { name: self.clip.clone(), ..piece });
                }
                workshop::set(shell.preset, bench.section, &edited);
            }
            if widgets::button(ui, "Cancel", "Forget these cuts") {
                self.pieces.clear();
            }
        });
    }
}

fn steps(ui: &mut Ui, recipe: &mut ClipRecipe) {
    widgets::switch(ui, "Loop", "Cut it down to its best cycle, and close the seam", &mut recipe.loops);
    if widgets::switch(ui, "Mirror", "Have left and right change places", &mut recipe.mirror) {
        recipe.contacts.clear();
    }
    widgets::row(ui, "Root motion", "What becomes of its travel.", |ui| {
        let shown = ROOT_MOTIONS.iter().find(|option| option.0 == recipe.root_motion).map_or("", |option| option.1);
        widgets::pick(ui, shown, &mut recipe.root_motion, ROOT_MOTIONS.into_iter());
    });
    widgets::switch(ui, "Lock the feet", "Hold each planted foot to the ground", &mut recipe.lock);
    if !recipe.contacts.is_empty() && widgets::button(ui, "Find the contacts again", "Forget those that were dragged") {
        recipe.contacts.clear();
    }
}

/// Returns whether the piece stays.
fn piece_row(ui: &mut Ui, piece: &mut ClipRecipe, number: usize, source_seconds: f32) -> bool {
    const TIME_WIDTH: f32 = 66.0;
    let name =
        egui::TextEdit::singleline(&mut piece.name).desired_width(ui.available_width() - 2.0 * TIME_WIDTH - 50.0);
    ui.add(name).accessible_name(format!("Name of piece {number}"));
    widgets::drag(ui, &Setting { max: piece.to, ..ClipRecipe::FROM }, "s", &mut piece.from, TIME_WIDTH)
        .accessible_name(format!("Start of piece {number}"));
    widgets::drag(
        ui,
        &Setting { min: piece.from, max: source_seconds.into(), ..ClipRecipe::TO },
        "s",
        &mut piece.to,
        TIME_WIDTH,
    )
    .accessible_name(format!("End of piece {number}"));
    !widgets::icon_button(ui, "✖", &format!("Leave out piece {number}")).clicked()
}

fn whole_set(ui: &mut Ui, shell: &mut Shell<'_>, bench: &Bench) {
    let clips = workshop::gait_clips(shell.preset, &bench.reference.file);
    if clips.is_empty() {
        return widgets::note(ui, None, "The Character tab makes a set of the clips that walk and run.");
    }
    let mut edited = bench.reference.workshop.clone();
    let mut are_locked = clips.iter().all(|clip| workshop::recipe_of(&edited, clip).lock);
    if widgets::switch(
        ui,
        "Lock the feet of every gait",
        "Each keeps its name, so the set plays it at once",
        &mut are_locked,
    ) {
        workshop::set_locked(&mut edited, &clips, are_locked);
        workshop::set(shell.preset, bench.section, &edited);
    }
    widgets::note(ui, None, clips.join(", "));
}
