//! Measures the character's gaits whenever its model, its clips or its unit change, off the UI thread.

use crate::{
    assets::{ModelRef, StagedModel},
    preset::{LocomotionKind, Preset, Section},
    runtime::{Controller, LocomotionController},
    sections::{
        character::{body, setup, stages},
        locomotion::{
            gaits::{self, GaitSetError},
            left_out::{self, LeftOut},
        },
    },
    studio::{
        editors::{Cause, Shell},
        job::Job,
        widgets,
    },
};
use eframe::egui::Ui;

/// What a gait set's measurements depend on.
#[derive(Clone, PartialEq)]
struct Subject {
    model: ModelRef,
    metres_per_unit: f32,
}

struct Found {
    /// The character with the sections that it could play, as they were when the work began and as it left them.
    before: Preset,
    after: Preset,
    skipped: Result<Vec<LeftOut>, GaitSetError>,
}

#[derive(Default)]
pub struct GaitFinder {
    seen: Option<Subject>,
    /// Whether a model has just been chosen.
    expects_model: bool,
    is_due: bool,
    /// Whether the stages that have nothing yet are to be filled in too.
    fills: bool,
    job: Option<Job<Found>>,
}

impl GaitFinder {
    pub fn expect_model(&mut self) {
        self.expects_model = true;
    }

    /// Measures the gaits, or measures them again. If it `fills`, the other stages are then filled in.
    pub fn ask(&mut self, fills: bool) {
        self.is_due = true;
        self.fills |= fills;
    }

    pub fn is_busy(&self) -> bool {
        self.is_due || self.job.is_some()
    }

    pub fn show_progress(&mut self, ui: &mut Ui) {
        Job::show(&mut self.job, ui);
    }

    /// A line that plays is the user's own work, and is left alone.
    pub fn follow(&mut self, shell: &mut Shell<'_>, staged: &StagedModel, cause: Cause) {
        let subject = Subject {
            model: shell.preset.model(Section::Character),
            metres_per_unit: staged.asset.unit(&staged.staging),
        };
        let seen = self.seen.replace(subject.clone());
        let has_changed = seen.as_ref().is_some_and(|seen| *seen != subject);
        let has_new_clips = seen.is_some_and(|seen| seen.model.clip_files.len() < subject.model.clip_files.len());
        let is_new_model = std::mem::take(&mut self.expects_model);
        let own = shell.preset.locomotion.as_ref().filter(|locomotion| locomotion.model() == subject.model);
        let Some(locomotion) = own.filter(|_| cause == Cause::Edit) else {
            self.is_due = false;
            self.fills = false;
            self.job = None;
            return;
        };
        self.is_due |= has_changed && locomotion.kind == LocomotionKind::Gaits;
        self.is_due |= is_new_model && LocomotionController::new(locomotion).is_err();
        self.fills |= self.is_due && (is_new_model || has_new_clips);

        if let Some(Ok(found)) = Job::finish(&mut self.job) {
            if found.before == sections_of(shell.preset) {
                self.fills = false;
                return take_in(shell, found);
            }
            self.is_due = true;
        }
        // It waits for the end of a drag, and for the clips that recipes make.
        let is_settled = !shell.ctx.input(|input| input.pointer.any_down()) && !shell.models.has_stand_in();
        if self.is_due && self.job.is_none() && is_settled {
            self.is_due = false;
            let (before, staged, fills) = (sections_of(shell.preset), staged.clone(), self.fills);
            self.job = Some(Job::spawn(shell.ctx, "Measuring the gaits", move || find(before, &staged, fills)));
        }
    }
}

fn sections_of(preset: &Preset) -> Preset {
    preset.only(&[Section::Locomotion, Section::Aim, Section::Blendspace, Section::Character])
}

fn find(before: Preset, staged: &StagedModel, fills: bool) -> Found {
    let mut after = before.clone();
    let mut locomotion = before.locomotion.clone().unwrap_or_default();
    let is_own_line = locomotion.kind == LocomotionKind::Line && LocomotionController::new(&locomotion).is_ok();
    let kept = gaits::clip_names(&locomotion);
    let mut skipped =
        if is_own_line && fills { Ok(Vec::new()) } else { setup::measure_likely(&mut locomotion, &staged.asset, kept) };
    if let Ok(skipped) = &mut skipped {
        setup::adopt_locomotion(&mut after, locomotion);
        stages::follow_gaits(&mut after, &staged.asset, fills);
        left_out::except(skipped, &stages::clips(&after));
    }
    // The asset keeps what is measured for the body, so the window does not wait for them.
    body::of_preset(&after, staged);
    Found { before, after, skipped }
}

fn take_in(shell: &mut Shell<'_>, Found { after, skipped, .. }: Found) {
    let name = after.model(Section::Character).short_name();
    match skipped {
        Ok(skipped) => {
            let gaits = after.locomotion.as_ref().map(setup::summary).unwrap_or_default();
            shell.notices.inform(format!("Measured {name}: {gaits}; {}.", stages::summary(&after)));
            shell.notices.warn_of_all("Some clips are not played.", skipped.iter().map(widgets::sentence));
            shell.preset.locomotion = after.locomotion;
            shell.preset.aim = after.aim;
            shell.preset.blendspace = after.blendspace;
            shell.preset.character = after.character;
        }
        // The viewport says what a character with no walk needs.
        Err(GaitSetError::NoGait) => {}
        Err(cause) => shell.notices.warn(format!("The gaits of {name} cannot be measured: {cause}.")),
    }
}
