//! A preset's problems that show only against its models and controllers.

use super::character::{Character, short_name};
use crate::{
    import::{FileError, model::Model},
    preset::{Locomotion, Preset, Problem, Take, problem::closest_hint},
    runtime::{Controller, LocomotionController},
};
use std::sync::Arc;

/// A model as far as it is known: read, unreadable, or not read yet.
pub type Found = Option<Result<Arc<Character>, FileError>>;

/// Every problem of a preset, errors first. `find` gives the model for a reference.
pub fn all(preset: &Preset, mut find: impl FnMut(&str) -> Found) -> Vec<Problem> {
    let mut problems = preset.problems();
    if let Some(section) = &preset.locomotion {
        let reference = &section.authoring.model;
        if let Some(character) = model("locomotion", reference, &mut find, &mut problems) {
            locomotion(section, &character.model, &short_name(reference), &mut problems);
        }
        if let Ok(controller) = LocomotionController::new(section) {
            take_columns("locomotion", &section.authoring.take, &controller, &mut problems);
        }
    }
    problems.sort_by_key(|problem| problem.severity);
    problems
}

/// A section's model. One that cannot be read is a warning, since the preset plays without it.
fn model(
    section: &str,
    reference: &str,
    find: &mut impl FnMut(&str) -> Found,
    problems: &mut Vec<Problem>,
) -> Option<Arc<Character>> {
    let path = format!("{section}.authoring.model");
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
    let named =
        [("clip".to_owned(), &section.clip), ("idle_clip".to_owned(), &section.idle_clip)].into_iter().chain(segments);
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
                "clip {name:?} lasts {:.4} s in {file}, and {listed:.4} s here, so its phase will drift; update the clip lengths",
                clip.duration()
            );
            problems.push(Problem::warning("locomotion.clips", message));
        }
    }
}
