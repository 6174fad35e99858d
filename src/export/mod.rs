//! Writers: what a game loads, and what people paste and print.

pub mod css;
pub mod equation;
pub mod glb;
pub mod plot;
pub mod rows;
pub mod xml;

use crate::{
    document::file,
    import::{self, FileError, FileKind, model::Model},
    play::character::files_of,
    preset::{Preset, PresetError, Section},
};
use std::path::Path;

/// Writes the preset as a game loads it. It refuses a preset that would not play, and never replaces a file that holds
/// authoring data, since that would be lost.
pub fn json(preset: &Preset, path: &Path) -> Result<(), FileError> {
    let exported = preset.exported();
    PresetError::refuse_errors(exported.problems())
        .map_err(|error| FileError::new(path, format!("not written: {error}")))?;
    if file::read_preset(path).is_ok_and(|there| there.sections.is_empty() || there.exported() != there) {
        return Err(FileError::new(
            path,
            "this is a preset for editing, and an export would replace it; choose another folder",
        ));
    }
    file::write_bytes(path, exported.to_json().as_bytes())
}

/// Writes the preset's hierarchy as XML, whole. It replaces no file but another rig.
pub fn xml(preset: &Preset, path: &Path) -> Result<(), FileError> {
    let refuse = |cause: String| FileError::new(path, format!("not written: {cause}"));
    let preset = file::with_relative_paths(&preset.only(Section::Hierarchy), path);
    let section =
        preset.hierarchy.as_ref().ok_or_else(|| refuse(PresetError::NoSection(Section::Hierarchy).to_string()))?;
    PresetError::refuse_errors(preset.problems()).map_err(|error| refuse(error.to_string()))?;
    // With no name to go by, only the content can make it a rig.
    if path.is_file()
        && import::read_bytes(path).is_ok_and(|there| FileKind::of(Path::new(""), &there) != FileKind::Rig)
    {
        return Err(refuse("a file that is not a rig is there, and would be lost; choose another folder".to_owned()));
    }
    file::write_bytes(path, xml::text(&preset.name, section).map_err(refuse)?.as_bytes())
}

/// Writes a model with all its clips as a GLB. It never replaces a file of `reference`.
pub fn model_copy(model: &Model, reference: &str, path: &Path) -> Result<(), FileError> {
    let sources = files_of(reference).into_iter().map(Path::new).chain(model.side_files.iter().map(AsRef::as_ref));
    if sources.into_iter().any(|source| file::is_same_file(source, path)) {
        return Err(FileError::new(path, "this is the source, and would be lost; choose another path"));
    } else if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("glb")) {
        return Err(FileError::new(path, "the copy is a GLB; end its name with .glb"));
    }
    file::write_bytes(path, &glb::write_with_clips(model, &model.clips))
}

/// The JSON Schema of presets.
pub fn schema() -> String {
    let mut schema = schemars::schema_for!(Preset);
    schema.insert("required".to_owned(), ["format", "version"].into());
    schema.insert("description".to_owned(), "An animtune preset.".into());
    format!("{:#}\n", schema.as_value())
}
