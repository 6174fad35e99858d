//! What a Godot project gets beside the preset: the addon, a scene with its models, and curves.

pub mod addon;
mod curves;
pub(super) mod import_settings;
mod scene;
mod text;

use super::target::OutFile;
use crate::{
    assets::ModelCache,
    preset::{Preset, PresetError},
};
use std::path::Path;

pub(super) fn files(
    preset: &Preset,
    file_name: &Path,
    stem: &str,
    cache: &ModelCache,
    warnings: &mut Vec<String>,
) -> Result<Vec<OutFile>, PresetError> {
    let mut files = curves::files(preset, stem)?;
    files.extend(scene::files(preset, file_name, stem, cache, warnings));
    Ok(files)
}
