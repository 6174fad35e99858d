//! An export's `.body` on disk.

use crate::{
    import::{self, FileError},
    preset::{Preset, Section},
    runtime::Body,
};
use std::path::{Path, PathBuf};

pub fn is_body(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("body"))
}

pub fn read(path: &Path) -> Result<Body, FileError> {
    Body::from_bytes(&import::read_bytes(path)?).map_err(|error| FileError::new(path, error))
}

/// Where the body of the preset at `path` is, if that preset is an export of a character.
pub fn beside(preset: &Preset, path: &Path) -> Option<PathBuf> {
    let is_export = !preset.character.as_ref()?.body_checksum.is_empty() && preset.model(Section::Character).is_empty();
    is_export.then(|| super::file::beside(path, |preset| preset.with_extension("body")))
}
