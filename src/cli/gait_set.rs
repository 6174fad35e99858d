//! The preset that `animtune measure -o` writes.

use super::{Failure, say, warn, warn_of_text};
use crate::{
    assets::{Asset, ModelRef},
    document::file,
    import::{FileError, stem},
    preset::{Locomotion, Preset, Section, Workshop},
    sections::{
        locomotion::{edits, gaits, left_out},
        sharing, workshop,
    },
};
use std::path::Path;

/// Makes the locomotion section at `path` a set of the clips that were `asked` for, or else of the likely ones.
pub(super) fn write(
    path: &Path,
    reference: &ModelRef,
    character: &Asset,
    asked: Option<Vec<String>>,
    unit_scale: Option<f64>,
) -> Result<(), Failure> {
    let mut preset =
        if path.exists() { file::read_preset(path)? } else { Preset { name: stem(path), ..Preset::default() } };
    warn_of_text(path);
    // The preset's recipes for this model stay, and it is their clips that the set plays.
    let reference = &workshop::kept_for(&preset, reference.clone());
    let reworked = (reference.workshop != Workshop::default()).then(|| Asset::load(reference)).transpose()?;
    let character = reworked.as_ref().unwrap_or(character);
    // A preset's character follows its locomotion.
    let sections = sharing::changing_together(&mut preset, Section::Locomotion, reference);
    if sections.contains(&Section::Character) {
        for &section in &sections {
            preset.set_model(section, reference);
        }
        if let Some(unit_scale) = unit_scale {
            sharing::set_unit(&mut preset, &reference.file, unit_scale);
        }
    }
    let section = preset.locomotion.get_or_insert_default();
    section.authoring.staging.unit_scale = unit_scale.unwrap_or(section.authoring.staging.unit_scale);
    edits::attach_model(section, reference, character);

    let names = asked.clone().unwrap_or_else(|| likely_and_attached(section, character));
    let moving = gaits::take_idle(section, character, &names, asked.is_some());
    let built = gaits::build(section, character, &moving);
    if built.is_err() {
        // What the section played before must not hide a clip from the list below.
        section.gaits.clear();
        section.other_ways.clear();
        section.segments.clear();
    }
    let left_out = match &asked {
        Some(asked) => left_out::of_asked(section, character, asked),
        None => left_out::of_all(section, character),
    };
    for clip in left_out.iter().filter(|clip| built.is_ok() || clip.is_the_clips_fault()) {
        warn(path, clip);
    }
    built.map_err(|cause| FileError::new(path, format!("not written: {cause}")))?;
    say("note", format_args!("{}: it blends {}", path.display(), gaits::summary(section)));
    Ok(file::write_preset(&preset, path)?)
}

/// The model's own walk, run and so on, and every clip of the other files.
fn likely_and_attached(section: &Locomotion, character: &Asset) -> Vec<String> {
    let mut names = gaits::likely_clips(section, character);
    names.extend(character.model.clips[character.own_clips..].iter().map(|clip| clip.name().to_owned()));
    names
}
