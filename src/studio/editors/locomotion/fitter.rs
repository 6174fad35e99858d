//! Keeps the line fitted to the samples as they change.

use crate::{
    analysis::fit::{Fit, FitError, QUICK_SAMPLES, fit},
    preset::{FitModel, Locomotion, Sample, Shared},
    sections::locomotion::edits,
    studio::{editors::Cause, job::Job},
};
use eframe::egui;

/// Everything that a fit depends on.
#[derive(Clone, PartialEq)]
struct Question {
    samples: Shared<Vec<Sample>>,
    model: FitModel,
    /// The clip of samples that name none. It matters only beside samples that do.
    clip: String,
}

#[derive(Default)]
pub(super) struct Fitter {
    question: Option<Question>,
    job: Option<Job<Result<Fit, FitError>>>,
    /// The answer to `question`, once it is known.
    pub result: Option<Result<Fit, FitError>>,
    /// Whether the answer is to become the section's line.
    adopt: bool,
    /// Whether the section's thresholds are then to be made to suit it.
    pub suit_thresholds: bool,
}

impl Fitter {
    /// Fits again if the samples have changed. Returns whether it changed the section's line, which it does only
    /// after an edit.
    pub fn follow(&mut self, ctx: &egui::Context, section: &mut Locomotion, cause: Cause) -> bool {
        let question = Question {
            samples: section.authoring.samples.clone(),
            model: section.authoring.fit,
            clip: section.clip.clone(),
        };
        if self.question.as_ref() != Some(&question) {
            let is_mixed = || {
                [true, false].iter().all(|&named| question.samples.iter().any(|sample| sample.clip.is_empty() != named))
            };
            let matters = |old: &Question| old.samples != question.samples || old.model != question.model || is_mixed();
            self.adopt = cause == Cause::Edit && (self.adopt || self.question.as_ref().is_none_or(matters));
            self.question = Some(question.clone());
            let is_quick = question.samples.len() <= QUICK_SAMPLES;
            let answer = move || fit(&question.samples, question.model, &question.clip);
            (self.result, self.job) = if is_quick {
                (Some(answer()), None)
            } else {
                (None, Some(Job::spawn(ctx, "Fitting the line", answer)))
            };
        }
        if let Some(result) = Job::finish(&mut self.job) {
            self.result = result.ok();
        }
        let is_due = self.job.is_none() && (std::mem::take(&mut self.adopt) || self.suit_thresholds);
        let Some(fit) = self.fit().filter(|_| is_due && cause == Cause::Edit) else { return false };
        let sweeps = edits::has_sweep_for_take(section);
        edits::adopt_fit(section, fit);
        if sweeps {
            section.authoring.take = edits::sweep(section).into();
        }
        if std::mem::take(&mut self.suit_thresholds) {
            edits::suit_thresholds(section);
        }
        true
    }

    pub fn fit(&self) -> Option<&Fit> {
        self.result.as_ref()?.as_ref().ok()
    }

    /// Whether the section's line is the fit, as it is unless someone has changed it by hand.
    pub fn matches(&self, section: &Locomotion) -> bool {
        let close = |a: f64, b: f64| (a - b).abs() <= 1e-9 * (1.0 + a.abs());
        self.fit().is_some_and(|fit| {
            let mut pairs = fit.pieces.iter().map(|piece| &piece.segment).zip(&section.segments);
            fit.pieces.len() == section.segments.len()
                && pairs.all(|(a, b)| {
                    close(a.slope, b.slope)
                        && close(a.intercept, b.intercept)
                        && close(a.from, b.from)
                        && close(a.to, b.to)
                })
        })
    }

    /// Has the next [`Self::follow`] fit again, and make the result the line.
    pub fn refit(&mut self) {
        self.question = None;
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn show_progress(&mut self, ui: &mut egui::Ui) {
        Job::show(&mut self.job, ui);
    }
}
