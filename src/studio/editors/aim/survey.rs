//! Keeps the measurements that the plots show up to date, off the UI thread. It never changes the preset.

use crate::{
    analysis::calibration::Calibration,
    play::{aim, character::Cast},
    preset::Aim,
    runtime::{AimController, Controller},
    studio::job::Job,
};
use eframe::egui;

#[derive(Default)]
pub(super) struct Survey {
    pub calibration: Calibration,
    /// For each asked angle of the reachable arc: the error standing, and its least and its most while moving.
    pub errors: Vec<(f32, [f32; 3])>,
}

impl Survey {
    fn of(section: &Aim, cast: &Cast) -> Option<Self> {
        let controller = AimController::new(section).ok().filter(|_| section.has_sweep())?;
        let mut barrel = aim::barrel(section, &cast.character, &cast.staging).0;
        let calibration = Calibration::measure(&mut barrel, section);
        let errors = barrel.errors(&controller, calibration.reachable_angles(section));
        Some(Self { calibration, errors })
    }

    /// The largest error standing, and moving.
    pub fn worst(&self) -> [f32; 2] {
        let worse = |[standing, moving]: [f32; 2], (_, errors): &(f32, [f32; 3])| {
            [standing.max(errors[0].abs()), moving.max(-errors[1]).max(errors[2])]
        };
        self.errors.iter().fold([0.0; 2], worse)
    }
}

#[derive(Default)]
pub(super) struct Surveyor {
    asked: Option<(Aim, Option<Cast>)>,
    job: Option<Job<Option<Survey>>>,
    /// The last that was finished, which lags a drag by a moment.
    pub survey: Survey,
}

impl Surveyor {
    pub fn follow(&mut self, ctx: &egui::Context, setup: (Aim, Option<Cast>)) {
        if let Some(result) = Job::finish(&mut self.job) {
            self.survey = result.ok().flatten().unwrap_or_default();
            ctx.request_repaint();
        }
        if self.job.is_none() && self.asked.as_ref() != Some(&setup) {
            self.asked = Some(setup.clone());
            self.job = Some(Job::spawn(ctx, "Measuring the barrel", move || Survey::of(&setup.0, setup.1.as_ref()?)));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}
