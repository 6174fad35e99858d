//! A preset's problems that show only against its models and controllers.

use super::{aim::preview as aim, blendspace::preview as blendspace};
use crate::{
    analysis::{
        calibration::{Calibration, STALE_DEGREES, VISIBLE_DEGREES},
        currents,
        fit::{QUICK_SAMPLES, fit},
    },
    assets::{Asset, short_name},
    import::{FileError, model::Model},
    preset::{Aim, AimMapping, Blendspace, Locomotion, Preset, Problem, SweepKind, Take, problem::closest_hint},
    runtime::{
        AimController, AirController, BlendspaceController, Controller, EasingController, HierarchyController,
        HierarchyRig, LocomotionController,
    },
};
use std::sync::Arc;

/// A model as far as it is known: read, unreadable, or not read yet.
pub type Found = Option<Result<Arc<Asset>, FileError>>;

/// Every problem of a preset, errors first. `find` gives the model for a reference.
pub fn all(preset: &Preset, mut find: impl FnMut(&str) -> Found) -> Vec<Problem> {
    let mut problems = preset.problems();
    if let Some(section) = &preset.locomotion {
        let reference = &section.authoring.model;
        if let Some(character) = model("locomotion.authoring", reference, &mut find, &mut problems) {
            locomotion(section, &character.model, &short_name(reference), &mut problems);
        }
        let samples = &section.authoring.samples;
        if let Some(fit) =
            (samples.len() <= QUICK_SAMPLES).then(|| fit(samples, section.authoring.fit, &section.clip).ok()).flatten()
        {
            let first = fit.outliers.first().map_or_else(String::new, |outlier| format!("[{}]", outlier.index));
            let doubts = fit.warnings(samples, |index| format!("sample {}", index + 1));
            problems.extend(
                doubts.first().map(|doubt| Problem::warning(format!("locomotion.authoring.samples{first}"), doubt)),
            );
        }
        if let Ok(controller) = LocomotionController::new(section) {
            take_columns("locomotion", &section.authoring.take, &controller, &mut problems);
        }
    }
    if let Some(section) = &preset.aim {
        if let Some(character) = model("aim.authoring", &section.authoring.model, &mut find, &mut problems) {
            aim(section, &character, &mut problems);
        }
        if let Ok(controller) = AimController::new(section) {
            take_columns("aim", &section.authoring.take, &controller, &mut problems);
        }
    }
    if let Some(section) = &preset.blendspace {
        model("blendspace.authoring.board", &section.authoring.board.model, &mut find, &mut problems);
        if let Some(character) = model("blendspace.authoring", &section.authoring.model, &mut find, &mut problems) {
            blendspace(section, &character, &mut problems);
        }
        if let Ok(controller) = BlendspaceController::new(section) {
            take_columns("blendspace", &section.authoring.take, &controller, &mut problems);
        }
    }
    if let Some(section) = &preset.air {
        let level = model("air.authoring", &section.authoring.model, &mut find, &mut problems);
        if let Ok(controller) = AirController::new(section) {
            problems.extend(currents::problems(section, level.as_ref().map(|level| &**level.level())));
            take_columns("air", &section.authoring.take, &controller, &mut problems);
        }
    }
    if let Some(section) = &preset.hierarchy {
        let reference = &section.authoring.model;
        if let Some(character) = model("hierarchy.authoring", reference, &mut find, &mut problems) {
            problems.extend(HierarchyRig::bind(section, &character.model.skeleton, &short_name(reference)).1);
        }
        if let Ok(controller) = HierarchyController::new(section) {
            take_columns("hierarchy", &section.authoring.take, &controller, &mut problems);
        }
    }
    if let Some(section) = &preset.easing {
        model("easing.authoring", &section.authoring.model, &mut find, &mut problems);
        if !super::easing::preview::take_fits(section) {
            let message =
                "the take picks a piece that this board lacks; record a new one, or go back to its board's size";
            problems.push(Problem::warning("easing.authoring.take", message));
        }
        if let Ok(controller) = EasingController::new(section) {
            take_columns("easing", &section.authoring.take, &controller, &mut problems);
        }
    }
    problems.sort_by_key(|problem| problem.severity);
    problems
}

/// A section's model. One that cannot be read is a warning, since the preset plays without it.
fn model(
    owner: &str,
    reference: &str,
    find: &mut impl FnMut(&str) -> Found,
    problems: &mut Vec<Problem>,
) -> Option<Arc<Asset>> {
    let path = format!("{owner}.model");
    match Some(reference).filter(|reference| !reference.is_empty()).and_then(find)? {
        Ok(character) => {
            problems.extend(character.model.warnings.iter().map(|warning| Problem::warning(&path, warning)));
            Some(character)
        }
        Err(error) => {
            problems.push(Problem::warning(path, format!("the model cannot be shown: {error}")));
            None
        }
    }
}

fn take_columns(section: &str, take: &Take, controller: &impl Controller, problems: &mut Vec<Problem>) {
    let channels = controller.input_channels();
    let names = || channels.iter().map(|channel| channel.name.as_str());
    for (index, column) in
        take.columns.iter().enumerate().skip(1).filter(|(_, column)| names().all(|name| name != *column))
    {
        let message = format!("{column:?} is not an input, and is ignored{}", closest_hint(column, names()));
        problems.push(Problem::warning(format!("{section}.authoring.take.columns[{index}]"), message));
    }
}

fn missing_clip(name: &str, model: &Model, file: &str) -> String {
    format!("clip {name:?} is not in {file}{}", closest_hint(name, model.clips.iter().map(|clip| clip.name())))
}

fn locomotion(section: &Locomotion, model: &Model, file: &str, problems: &mut Vec<Problem>) {
    let segments =
        section.segments.iter().enumerate().map(|(index, segment)| (format!("segments[{index}].clip"), &segment.clip));
    let gaits = section
        .gaits
        .iter()
        .enumerate()
        .filter(|_| section.has_gaits())
        .map(|(index, gait)| (format!("gaits[{index}].clip"), &gait.clip));
    let named = [("clip".to_owned(), &section.clip), ("idle_clip".to_owned(), &section.idle_clip)]
        .into_iter()
        .chain(segments)
        .filter(|(path, _)| !section.has_gaits() || path == "idle_clip")
        .chain(gaits);
    let mut stale = Vec::new();
    for (path, name) in named.filter(|(_, name)| !name.is_empty()) {
        let Some(clip) = model.clip_index(name).map(|index| &model.clips[index]) else {
            problems.push(Problem::error(format!("locomotion.{path}"), missing_clip(name, model, file)));
            continue;
        };
        let listed = section.clips.iter().find(|listed| listed.name == *name).map_or(1.0, |listed| listed.duration);
        if (listed - f64::from(clip.duration())).abs() > 1e-4 && !stale.contains(&name) {
            stale.push(name);
            let message = format!(
                "clip {name:?} lasts {:.4} s in {file}, and {listed:.4} s here, so its phase will drift; {}",
                clip.duration(),
                if section.has_gaits() { "measure the set again" } else { "update the clip lengths" }
            );
            problems.push(Problem::warning("locomotion.clips", message));
        }
    }
}

fn aim(section: &Aim, character: &Asset, problems: &mut Vec<Problem>) {
    let (mut barrel, unbound) = aim::barrel(section, character, &section.authoring.staging);
    let is_bound = unbound.is_empty();
    problems.extend(unbound);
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

fn blendspace(section: &Blendspace, character: &Asset, problems: &mut Vec<Problem>) {
    // A joint that the model lacks is in every pose, and once is enough to say so.
    let mut told = std::collections::HashSet::new();
    let (rig, unbound) = blendspace::rig(section, character);
    problems.extend(unbound.into_iter().filter(|problem| told.insert(problem.message.clone())));
    if let Some(rig) = rig {
        blendspace::check_feet(section, character, rig, problems);
    }
    for (index, pose) in section.authored() {
        let seconds =
            character.model.clip_index(&pose.clip).map(|clip| f64::from(character.model.clips[clip].duration()));
        if let Some(seconds) = seconds.filter(|seconds| (seconds - pose.clip_seconds).abs() > 1e-4) {
            let message = format!(
                "clip {:?} lasts {seconds:.4} s, and {:.4} s here; update its length",
                pose.clip, pose.clip_seconds
            );
            problems.push(Problem::warning(format!("blendspace.poses[{index}].clip_seconds"), message));
        }
    }
}
