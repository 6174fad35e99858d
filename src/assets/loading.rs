//! From a reference to a model: files, built-in models, and attached clips.

use super::{Asset, BUILTIN_PREFIX, ModelRef, short_name};
use crate::{
    clips::attach::attach,
    import::{self, FileError, model::Model},
    preset::model_ref::SEPARATOR,
};
use std::path::Path;

pub const RUNNER: &str = "builtin:runner";
pub const BOARD: &str = "builtin:board";

const BUILTINS: [(&str, &[u8]); 3] = [
    (RUNNER, include_bytes!("../../assets/runner.glb")),
    (BOARD, include_bytes!("../../assets/board.glb")),
    ("builtin:pendulum", include_bytes!("../../assets/pendulum.glb")),
];

/// Whether a path is a URL, or a Windows share as a preset spells it. A share that the user picks has backslashes.
pub fn is_remote(file: &str) -> bool {
    let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.chars().all(char::is_alphanumeric);
    file.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) || (cfg!(windows) && file.starts_with("//"))
}

/// Reads the one-line spelling, `hero.glb | walk.fbx`, whose paths start from `folder`. It is one path with a bar in it
/// if that file is there, or if what comes before the bar is no file's name.
pub fn parse_reference(text: &str, folder: &Path) -> ModelRef {
    let Some((first, _)) = text.split_once(SEPARATOR) else { return ModelRef::new(text) };
    let exists = |file: &str| !is_remote(&file.replace('\\', "/")) && folder.join(file).is_file();
    let first_is_model = first.starts_with(BUILTIN_PREFIX) || Path::new(first).extension().is_some() || exists(first);
    if first_is_model && !exists(text) {
        ModelRef::from_files(text.split(SEPARATOR).map(str::to_owned))
    } else {
        ModelRef::new(text)
    }
}

/// Reads one file of a reference: a path, or `builtin:NAME`.
pub fn read_model(file: &str) -> Result<Model, FileError> {
    if is_remote(file) {
        return Err(FileError::new(file, "this is a network address, which is never followed; choose the file itself"));
    }
    if !file.starts_with(BUILTIN_PREFIX) {
        return import::read_model(Path::new(file));
    }
    match BUILTINS.iter().find(|(name, _)| *name == file) {
        Some((_, bytes)) => import::model_from_bytes(bytes, Path::new(file)),
        None => {
            let names = BUILTINS.map(|(name, _)| name).join(", ");
            Err(FileError::new(file, format!("there is no such built-in model; use {names}")))
        }
    }
}

/// A preset must not make us wait on one of these.
fn is_device_or_pipe(file: &str) -> bool {
    !is_remote(file) && Path::new(file).metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

impl Asset {
    /// Reads a model, with the clips of the files that are attached to it. One of those that cannot be read is a warning.
    pub fn load(reference: &ModelRef) -> Result<Self, FileError> {
        if let Some(special) = reference.files().find(|file| is_device_or_pipe(file)) {
            return Err(FileError::new(special, "this is a device or a pipe; choose a file"));
        }
        let alone = Self::new(read_model(&reference.file)?);
        if reference.clip_files.is_empty() {
            return Ok(alone);
        }
        let unit = alone.likely_unit();
        let own_clips = alone.own_clips;
        let mut model = alone.model;
        for file in &reference.clip_files {
            if !is_remote(file) {
                model.side_files.push(file.into());
            }
            match read_model(file).map(Self::new) {
                Ok(source) => attach(&mut model, &source.model, &short_name(file), source.likely_unit() / unit),
                Err(error) => model.warnings.push(format!("a file of clips is not attached: {error}")),
            }
        }
        Ok(Self { own_clips, ..Self::new(model) })
    }
}
