//! From a reference to a model: files, built-in models, and attached clips.

use super::{Asset, BUILTIN_PREFIX, ModelRef, short_name};
use crate::{
    clips::{attach::attach, t_pose, upright},
    import::{
        self, FileError,
        model::{FileUnit, Model},
    },
    preset::{UpAxis, model_ref::SEPARATOR},
};
use std::path::Path;

pub const RUNNER: &str = "builtin:runner";
pub const BOARD: &str = "builtin:board";
pub const COURSE: &str = "builtin:course";

const BUILTINS: [(&str, &[u8]); 4] = [
    (RUNNER, include_bytes!("../../assets/runner.glb")),
    (BOARD, include_bytes!("../../assets/board.glb")),
    (COURSE, include_bytes!("../../assets/course.glb")),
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

/// A model as it is played, and what was changed for that.
struct Tidied {
    model: Model,
    notes: Vec<String>,
}

fn read_tidied(file: &str, up_axis: UpAxis) -> Result<Tidied, FileError> {
    let mut model = read_model(file)?;
    let mut notes = Vec::from_iter(stand_upright(&mut model, up_axis));
    match &t_pose::cut_off(&mut model)[..] {
        [] => {}
        [clip] => notes.push(format!("the first frame of clip {clip:?} is a T-pose, and is left out")),
        clips => notes.push(format!("the first frame of {} clips is a T-pose, and is left out", clips.len())),
    }
    Ok(Tidied { model, notes })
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
        let Tidied { mut model, notes } = read_tidied(&reference.file, reference.up_axis)?;
        model.warnings.extend(notes);
        let alone = Self::new(model).with_whole_cycles();
        if reference.clip_files.is_empty() {
            return Ok(alone);
        }
        let unit = alone.likely_unit();
        let own_clips = alone.own_clips;
        let mut model = alone.model;
        let mut attached = Vec::new();
        for file in &reference.clip_files {
            let first = model.clips.len();
            if !is_remote(file) {
                model.side_files.push(file.into());
            }
            match read_tidied(file, reference.up_axis) {
                Ok(Tidied { model: source, notes }) => {
                    let (source, name) = (Self::new(source), short_name(file));
                    model.warnings.extend(notes.iter().map(|note| format!("{name}: {note}")));
                    attach(&mut model, &source.model, &name, source.likely_unit() / unit);
                }
                Err(error) => model.warnings.push(format!("a file of clips is not attached: {error}")),
            }
            attached.push(first..model.clips.len());
        }
        Ok(Self { own_clips, attached, ..Self::new(model) })
    }
}
