//! What is wrong between a character and the sections that it plays.

use crate::{
    assets::Asset,
    preset::{Preset, Problem, Section},
    runtime::{AimStage, BlendspaceStage, character::bind_all},
};

/// A section on the character's own model has been checked against it. One on another model is checked here.
pub(super) fn check_played_sections(preset: &Preset, asset: &Asset, problems: &mut Vec<Problem>) {
    let own = preset.model(Section::Character);
    for section in Section::all().filter(|&section| preset.is_played_by_character(section)) {
        if preset.model(section) == own {
            continue;
        }
        let (path, mend) = match section {
            Section::Locomotion => {
                ("character".to_owned(), "choose the character's model in the Locomotion tab".to_owned())
            }
            _ => (format!("character.plays_{section}"), format!("give it this model, or switch off plays_{section}")),
        };
        let cause = format!("the {section} section is for another model, {}", preset.model(section).short_name());
        problems.push(match first_missing(preset, section, asset, &own.short_name()) {
            Some(missing) => Problem::error(path, format!("{cause}, and {}; {mend}", missing.message)),
            None => Problem::warning(path, format!("{cause}, so its measurements may not hold; {mend}")),
        });
    }
}

/// The clips and the joints that the section's own stages name, and the model lacks.
pub(super) fn check_stages(preset: &Preset, asset: &Asset, problems: &mut Vec<Problem>) {
    let mut binder = asset.binder(&preset.model(Section::Character).short_name());
    bind_all(preset, &mut binder);
    problems.extend(binder.problems.into_iter().filter(|problem| problem.path.starts_with("character.")));
}

/// The first clip or joint that a played section names and the model lacks.
fn first_missing(preset: &Preset, section: Section, asset: &Asset, file: &str) -> Option<Problem> {
    let mut binder = asset.binder(file);
    match section {
        Section::Aim => drop(AimStage::bind(preset.aim.as_ref()?, &mut binder)),
        Section::Blendspace => drop(BlendspaceStage::bind(preset.blendspace.as_ref()?, &mut binder)),
        _ => {
            for field in preset.locomotion.as_ref()?.clip_fields() {
                binder.source_clip(&field.path, field.clip);
            }
        }
    }
    binder.problems.into_iter().next()
}
