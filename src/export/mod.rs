//! Writers: what a game loads, and what people paste and print.

pub mod c;
pub mod css;
mod curves;
mod engines;
pub mod equation;
mod figure;
pub mod folder;
pub mod glb;
pub mod godot;
mod ledger;
pub mod library;
mod models;
pub mod names;
pub mod plan;
pub mod plot;
pub mod rows;
pub mod target;
pub mod unity;
mod unreal;
pub mod vectors;
pub mod xml;

use crate::{
    assets::ModelRef,
    document::file,
    import::{FileError, model::Model},
    preset::Preset,
};
use std::path::Path;

/// Writes a model with all its clips as a GLB. It never replaces a file of `reference`.
pub fn model_copy(model: &Model, reference: &ModelRef, path: &Path) -> Result<(), FileError> {
    let sources = reference.files().map(Path::new).chain(model.side_files.iter().map(AsRef::as_ref));
    if sources.into_iter().any(|source| file::is_same_file(source, path)) {
        return Err(FileError::new(path, "this is the source, and would be lost; choose another path"));
    } else if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("glb")) {
        return Err(FileError::new(path, "the copy is a GLB; end its name with .glb"));
    }
    file::write_bytes(path, &glb::write(model))
}

/// The JSON Schema of presets.
pub fn schema() -> String {
    let mut schema = schemars::schema_for!(Preset);
    schema.insert("required".to_owned(), ["format", "version"].into());
    schema.insert("description".to_owned(), "An animtune preset.".into());
    format!("{:#}\n", schema.as_value())
}
