//! The character that an engine's plug-in plays, with its model.

use super::{glb, target::OutFile};
use crate::{
    assets::{ModelCache, StagedModel},
    preset::{Preset, Section, Staging},
    runtime::{Animator, Body},
    sections::character::{body, preview::with_root},
};
use std::path::Path;

/// A section that names no model has none, and that is no fault: its numbers play without one.
pub(super) fn staged(
    preset: &Preset,
    section: Section,
    staging: &Staging,
    cache: &ModelCache,
    warnings: &mut Vec<String>,
) -> Option<StagedModel> {
    let reference = preset.model(section);
    let staged = cache.staged(&reference, staging);
    if staged.is_none() && !reference.is_empty() {
        warnings.push(format!("{section} is left out of the scene, since its model does not open"));
    }
    staged
}

/// A locomotion alone is played as a character with the default settings, and its body is then added to `files`.
pub(super) fn character(
    preset: &Preset,
    file_name: &Path,
    cache: &ModelCache,
    files: &mut Vec<OutFile>,
    warnings: &mut Vec<String>,
) -> Option<(StagedModel, Body)> {
    let (section, staging) = match (&preset.character, &preset.locomotion) {
        (Some(own), _) => (Section::Character, &own.authoring.staging),
        (None, own) => (Section::Locomotion, &own.as_ref()?.authoring.staging),
    };
    let staged = staged(preset, section, staging, cache, warnings)?;
    let played = preset.as_a_character();
    let body = body::of_preset(&played, &staged);
    if preset.character.is_none() {
        if let Err(cause) = Animator::new(&played, &body) {
            warnings.push(format!("locomotion is left out of the scene: {cause}"));
            return None;
        }
        files.push(OutFile::new(file_name.with_extension("body"), body.to_bytes()));
    }
    Some((staged, body))
}

/// `STEM.bevy.glb`: the model in metres and facing +Z, whatever file it came from.
pub(super) fn bevy_files(
    preset: &Preset,
    file_name: &Path,
    stem: &str,
    cache: &ModelCache,
    warnings: &mut Vec<String>,
) -> Vec<OutFile> {
    let mut files = Vec::new();
    let model = character(preset, file_name, cache, &mut files, warnings).and_then(|(staged, body)| {
        with_root(&staged.asset.model.without_meshes_named(&staged.staging.hidden_parts), &body)
    });
    let Some(model) = model else {
        warnings
            .push("there is no character for the plugin to pose; the controllers still play in any system".to_owned());
        return files;
    };
    warnings.extend(glb::lost_textures(&model));
    files.push(OutFile::new(format!("{stem}.bevy.glb"), glb::write(&model)));
    files
}
