//! What is wrong with an aim section on its model.

use super::preview::barrel;
use crate::{
    analysis::calibration::{Calibration, STALE_DEGREES, VISIBLE_DEGREES},
    assets::Asset,
    preset::{Aim, AimMapping, Problem, SweepKind},
    runtime::{AimController, Controller},
};

pub(super) fn check(section: &Aim, character: &Asset, problems: &mut Vec<Problem>) {
    let (mut barrel, unbound) = barrel(section, character, &section.authoring.staging);
    let is_bound = unbound.is_empty();
    problems.extend(unbound);
    // A character turns its trunk to aim one held pose, so that need not sweep.
    if super::held_pose(section).is_some() {
        return;
    }
    let Some(controller) = AimController::new(section).ok().filter(|_| is_bound && section.has_sweep()) else { return };
    let calibration = Calibration::measure(&mut barrel, section);
    problems.extend(calibration.findings(section).into_iter().map(|finding| Problem::warning("aim.clip", finding)));
    let error = calibration.worst_error(&mut barrel, &controller, section);
    let mut warn = |path: &str, message: String| problems.push(Problem::warning(format!("aim.{path}"), message));
    let is_calibrated = section.mapping == AimMapping::Calibrated && !section.table.is_empty();
    if is_calibrated && error > STALE_DEGREES {
        warn("table", format!("the table is out of date, and puts the barrel up to {error:.1}° off; calibrate again"));
    } else if error > VISIBLE_DEGREES {
        let mend = if calibration.is_reversed() == section.reversed {
            "calibrate"
        } else {
            "the sweep runs the other way, so change reversed"
        };
        warn("mapping", format!("the linear mapping puts the barrel up to {error:.1}° off; {mend}"));
    }
    let errors = barrel.errors(&controller, calibration.reachable_angles(section).step_by(30));
    let swing =
        errors.iter().map(|(_, [standing, least, most])| (most - standing).max(standing - least)).fold(0.0, f32::max);
    if swing > VISIBLE_DEGREES {
        warn(
            "layers",
            format!(
                "the moving clip or a layer swings the barrel by {swing:.1}°; blend the sweep last, and in model space"
            ),
        );
    }
    let clip = character.model.clip_index(&section.clip).filter(|_| section.kind == SweepKind::Clip);
    let frames = clip
        .map_or(Aim::POSE_FRAMES.into(), |clip| f64::from(character.model.clips[clip].duration()) * section.clip_fps);
    if section.last_frame > frames.max(1.0) + 0.01 {
        warn("last_frame", format!("the sweep ends at frame {frames:.0}; end the range there"));
    }
    if section.head_joint.is_empty() {
        warn("head_joint", "there is no head joint, so aim is taken from a fixed height; choose one".to_owned());
    }
}
