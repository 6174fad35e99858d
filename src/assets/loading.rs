//! From a reference to a model: files, built-in models, and attached clips.

use super::{Asset, BUILTIN_PREFIX, ClipSource, Files, ModelRef, is_remote};
use crate::{
    clips::{t_pose, upright},
    import::{
        self, FileError,
        model::{FileUnit, Model},
    },
    preset::{UpAxis, model_ref::SEPARATOR},
};
use std::{path::Path, sync::Arc};

pub const RUNNER: &str = "builtin:runner";
pub const BOARD: &str = "builtin:board";
pub const COURSE: &str = "builtin:course";

const BUILTINS: [(&str, &[u8]); 4] = [
    (RUNNER, include_bytes!("../../assets/runner.glb")),
    (BOARD, include_bytes!("../../assets/board.glb")),
    (COURSE, include_bytes!("../../assets/course.glb")),
    ("builtin:pendulum", include_bytes!("../../assets/pendulum.glb")),
];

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

/// Turns a model to have Y up, where its file states no axes. Gives a note if that was guessed.
pub fn stand_upright(model: &mut Model, up_axis: UpAxis) -> Option<String> {
    // Only BVH states no unit.
    let is_z_up = model.unit == FileUnit::Unstated
        && match up_axis {
            UpAxis::Auto => upright::has_z_up(model),
            chosen => chosen == UpAxis::Z,
        };
    if is_z_up {
        upright::turn_z_up_to_y(model);
    }
    let note = "Z is taken to be up, so it is turned upright; set Up axis in the window, or use --up, to say otherwise";
    (is_z_up && up_axis == UpAxis::Auto).then(|| note.to_owned())
}

/// A preset must not make us wait on one of these.
fn is_device_or_pipe(file: &str) -> bool {
    !is_remote(file) && Path::new(file).metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// One file as it is played, with no other.
fn read_alone(file: &str, up_axis: UpAxis) -> Result<(Asset, Vec<String>), FileError> {
    let mut model = read_model(file)?;
    let mut notes = Vec::from_iter(stand_upright(&mut model, up_axis));
    match &t_pose::cut_off(&mut model)[..] {
        [] => {}
        [clip] => notes.push(format!("the first frame of clip {clip:?} is a T-pose, and is left out")),
        clips => notes.push(format!("the first frame of {} clips is a T-pose, and is left out", clips.len())),
    }
    Ok((Asset::new(model), notes))
}

impl Asset {
    /// Reads a model, with the clips of the files that are attached to it and those that its recipes make. A file of clips
    /// that cannot be read is a warning.
    pub fn load(reference: &ModelRef) -> Result<Self, FileError> {
        if let Some(special) = reference.files().find(|file| is_device_or_pipe(file)) {
            return Err(FileError::new(special, "this is a device or a pipe; choose a file"));
        }
        let (mut alone, notes) = read_alone(&reference.file, reference.up_axis)?;
        alone.model.warnings.extend(notes);
        let mut asset = alone.with_whole_cycles();
        if !reference.clip_files.is_empty() {
            let read = |file: &String| {
                let (source, notes) = read_alone(file, reference.up_axis)?;
                Ok(ClipSource { asset: Arc::new(source), notes })
            };
            let files = Files { own: Arc::new(asset), sources: reference.clip_files.iter().map(read).collect() };
            asset = Self::with_attached(Arc::new(files), reference);
        }
        if !reference.workshop.clips.is_empty() {
            asset = Self::with_recipes(Arc::new(asset), &reference.workshop.clips);
        }
        Ok(asset)
    }

    /// As [`Self::load`], for a reference that has this model's files. They are not read again.
    pub fn reworked(self: &Arc<Self>, reference: &ModelRef) -> Arc<Self> {
        let mut asset = self.unedited().clone();
        if let Some(files) = asset.files.as_ref().filter(|_| !asset.is_attached_as(reference)) {
            asset = Arc::new(Self::with_attached(files.clone(), reference));
        }
        if !reference.workshop.clips.is_empty() {
            asset = Arc::new(Self::with_recipes(asset, &reference.workshop.clips));
        }
        asset
    }
}
