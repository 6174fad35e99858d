//! Writers: what a game loads, and what people paste and print.

pub mod equation;
pub mod glb;
pub mod plot;
pub mod rows;

use crate::{
    document::file,
    import::FileError,
    preset::{Preset, PresetError},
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

/// The JSON Schema of presets.
pub fn schema() -> String {
    let mut schema = schemars::schema_for!(Preset);
    schema.insert("required".to_owned(), ["format", "version"].into());
    schema.insert("description".to_owned(), "An animtune preset.".into());
    format!("{:#}\n", schema.as_value())
}
