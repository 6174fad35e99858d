//! The measurements that the plots show. They never change the preset.

use crate::{
    analysis::calibration::Calibration,
    assets::StagedModel,
    preset::Aim,
    runtime::{AimController, Controller},
    sections::aim::preview as aim,
};

#[derive(Default)]
pub(super) struct Survey {
    pub calibration: Calibration,
    /// For each asked angle of the reachable arc: the error standing, and its least and its most while moving.
    pub errors: Vec<(f32, [f32; 3])>,
}

impl Survey {
    pub fn of((section, staged): &(Aim, Option<StagedModel>)) -> Option<Self> {
        let staged = staged.as_ref()?;
        let controller = AimController::new(section).ok().filter(|_| section.has_sweep())?;
        let mut barrel = aim::barrel(section, &staged.asset, &staged.staging).0;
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
