//! Measures the character's gaits whenever its model, its clips or its unit change, off the UI thread.

use crate::{
    assets::{ModelRef, StagedModel},
    preset::{Locomotion, LocomotionKind, Section},
    runtime::{Controller, LocomotionController},
    sections::{
        character::{body, setup},
        locomotion::{
            gaits::{self, GaitSetError},
            left_out::LeftOut,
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
    /// The section as it was when the work began.
    before: Locomotion,
    after: Locomotion,
    skipped: Result<Vec<LeftOut>, GaitSetError>,
}

#[derive(Default)]
pub struct GaitFinder {
    seen: Option<Subject>,
    /// Whether a model has just been chosen.
    expects_model: bool,
    is_due: bool,
    job: Option<Job<Found>>,
}

impl GaitFinder {
    pub fn expect_model(&mut self) {
        self.expects_model = true;
    }

    /// Measures the gaits, or measures them again.
    pub fn ask(&mut self) {
        self.is_due = true;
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
        let has_changed = self.seen.replace(subject.clone()).is_some_and(|seen| seen != subject);
        let is_new_model = std::mem::take(&mut self.expects_model);
        let own = shell.preset.locomotion.as_ref().filter(|locomotion| locomotion.model() == subject.model);
        let Some(locomotion) = own.filter(|_| cause == Cause::Edit) else {
            self.is_due = false;
            self.job = None;
            return;
        };
        self.is_due |= has_changed && locomotion.kind == LocomotionKind::Gaits;
        self.is_due |= is_new_model && LocomotionController::new(locomotion).is_err();

        if let Some(Ok(found)) = Job::finish(&mut self.job) {
            if found.before == *locomotion {
                return take_in(shell, found);
            }
            self.is_due = true;
        }
        // It waits for the end of a drag, and for the clips that recipes make.
        let is_settled = !shell.ctx.input(|input| input.pointer.any_down()) && !shell.models.has_stand_in();
        if self.is_due && self.job.is_none() && is_settled {
            self.is_due = false;
            let (before, staged) = (locomotion.clone(), staged.clone());
            let mut preset = shell.preset.only(&[Section::Character]);
            self.job = Some(Job::spawn(shell.ctx, "Measuring the gaits", move || {
                let mut after = before.clone();
                let kept = gaits::clip_names(&before);
                let skipped = setup::measure_likely(&mut after, &staged.asset, kept);
                // The asset keeps what is measured for the body, so the window does not wait for them.
                preset.locomotion = Some(after.clone());
                body::of_preset(&preset, &staged);
                Found { before, after, skipped }
            }));
        }
    }
}

fn take_in(shell: &mut Shell<'_>, found: Found) {
    let name = found.after.model().short_name();
    match found.skipped {
        Ok(skipped) => {
            shell.notices.inform(format!("Measured {name}: {}.", setup::summary(&found.after)));
            shell.notices.warn_of_all("Some clips are not played.", skipped.iter().map(widgets::sentence));
            setup::adopt_locomotion(shell.preset, found.after);
        }
        // The viewport says what a character with no walk needs.
        Err(GaitSetError::NoGait) => {}
        Err(cause) => shell.notices.warn(format!("The gaits of {name} cannot be measured: {cause}.")),
    }
}
