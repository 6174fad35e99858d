//! Presets on disk: relative paths, and writes that are all or nothing.

use crate::{
    assets::{BUILTIN_PREFIX, ModelRef, is_remote, parse_reference},
    import::{self, FileError, FileKind, rig, text},
    preset::Preset,
    sections::{kind_of, sharing},
};
use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};
use std::{
    io::{self, BufWriter, Write},
    path::{Component, Path, PathBuf},
    time::SystemTime,
};

/// Enough about a file to tell that it has been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    modified: SystemTime,
    length: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok()?, length: metadata.len() })
    }
}

/// `path` with its links followed. On a mapped drive Windows would also swap the letter for the share, and a preset may not
/// name a share, so such a path stays as it is.
fn followed(path: &Path) -> io::Result<PathBuf> {
    let (given, real) = (std::path::absolute(path)?, dunce::canonicalize(path)?);
    Ok(if has_lost_its_drive(&given, &real) { given } else { real })
}

fn has_lost_its_drive(given: &Path, real: &Path) -> bool {
    let [given, real] = [given, real].map(Path::to_string_lossy);
    real.starts_with(r"\\?\UNC\") && !given.starts_with(r"\\")
}

/// `path` from the root, with no `..`, and with links followed in the folders that exist.
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real =
        path.ancestors().skip(1).find_map(|folder| Some((followed(folder).ok()?, path.strip_prefix(folder).ok()?)));
    let (mut result, rest) = real.unwrap_or((PathBuf::new(), &path));
    for component in rest.components() {
        if component == Component::ParentDir {
            result.pop();
        } else {
            result.push(component);
        }
    }
    result
}

/// How an open preset names the model or the clips at `path`.
pub fn model_file(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with(BUILTIN_PREFIX) { text.into_owned() } else { absolute(path).to_string_lossy().into_owned() }
}

/// How an open preset names the model that a user has typed or picked.
pub fn model_reference(path: &Path) -> ModelRef {
    parse_reference(&path.to_string_lossy(), Path::new("")).map_files(|file| model_file(file.as_ref()))
}

/// Every file that a preset's sections name, the built-in ones too.
pub fn model_files(preset: &Preset) -> Vec<String> {
    let mut preset = preset.clone();
    let mut files = Vec::new();
    for section in preset.present_sections() {
        files.extend(preset.model(section).files().map(str::to_owned));
        files.extend(kind_of(section).prop_file(&mut preset).cloned());
    }
    files.retain(|file| !file.is_empty());
    files
}

/// Gives each model that is spelled on one line, as `hero.glb | walk.fbx`, its `clip_files`.
pub(super) fn split_one_line_models(preset: &mut Preset, folder: &Path) {
    for section in preset.present_sections() {
        let model = preset.model(section);
        if model.clip_files.is_empty() {
            let ModelRef { file, clip_files, .. } = parse_reference(&model.file, folder);
            preset.set_model(section, &ModelRef { file, clip_files, ..model });
        }
    }
}

/// As [`absolute`], and where `path` itself is a link, the file that it leads to.
pub fn real_path(path: &Path) -> PathBuf {
    followed(path).unwrap_or_else(|_| absolute(path))
}

/// The file that `locate` finds from the path of a preset. Behind a link, that is from the preset itself, unless the file is
/// only found from the link.
pub(super) fn beside(preset: &Path, locate: impl Fn(&Path) -> PathBuf) -> PathBuf {
    if !preset.is_symlink() {
        return locate(preset);
    }
    let (from_file, from_link) = (locate(&real_path(preset)), locate(preset));
    if !from_file.exists() && from_link.exists() { from_link } else { from_file }
}

fn change_paths(preset: &mut Preset, file: &Path, change: impl Fn(&Path, &str) -> String) {
    let file = real_path(file);
    let folder = file.parent().unwrap_or(&file);
    let changed = |file: &str| {
        match file.replace('\\', "/") {
            _ if file.is_empty() || file.starts_with(BUILTIN_PREFIX) => file.to_owned(),
            // Even to look at a share is to reach the network, unless it is the preset's own.
            address
                if is_remote(&address) && !Path::new(file).starts_with(folder.ancestors().last().unwrap_or(folder)) =>
            {
                address
            }
            _ => change(folder, file),
        }
    };
    for section in preset.present_sections() {
        preset.set_model(section, &preset.model(section).map_files(changed));
        if let Some(prop) = kind_of(section).prop_file(preset) {
            *prop = changed(prop);
        }
    }
}

fn with_absolute_paths(mut preset: Preset, path: &Path) -> Preset {
    let real = real_path(path);
    split_one_line_models(&mut preset, real.parent().unwrap_or(&real));
    sharing::inherit(&mut preset);
    change_paths(&mut preset, path, |_, relative| {
        let relative = relative.replace('\\', "/");
        model_file(&beside(&absolute(path), |preset| preset.parent().unwrap_or(preset).join(&relative)))
    });
    preset
}

/// The preset as the file at `path` holds it.
pub fn with_relative_paths(preset: &Preset, path: &Path) -> Preset {
    let mut preset = preset.clone();
    sharing::state_once(&mut preset);
    change_paths(&mut preset, path, |folder, model| {
        pathdiff::diff_paths(model, folder).unwrap_or_else(|| model.into()).to_string_lossy().replace('\\', "/")
    });
    preset
}

/// Reads a preset, and makes its model paths absolute.
pub fn read_preset(path: &Path) -> Result<Preset, FileError> {
    let preset = Preset::from_json(&text::read(path, "a preset")?).map_err(|error| FileError::new(path, error))?;
    Ok(with_absolute_paths(preset, path))
}

/// Whether the file is a hierarchy as XML.
pub fn is_rig(path: &Path) -> bool {
    path.is_file() && import::read_bytes(path).is_ok_and(|bytes| FileKind::of(path, &bytes) == FileKind::Rig)
}

/// As [`read_preset`], and for a rig as well. That is for reading only: a preset must not be saved over it.
pub fn read_preset_or_rig(path: &Path) -> Result<Preset, FileError> {
    if !is_rig(path) {
        return read_preset(path);
    }
    let preset = rig::parse(&text::read(path, "a rig")?).map_err(|cause| FileError::new(path, cause))?;
    Ok(with_absolute_paths(preset, path))
}

/// Writes a preset, with its model paths relative to `path`.
pub fn write_preset(preset: &Preset, path: &Path) -> Result<(), FileError> {
    write_bytes(path, with_relative_paths(preset, path).to_json().as_bytes())
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    write_with(path, |out| out.write_all(bytes))
}

/// Replaces a file with what `write` gives, making its folder if need be. A kill, a full disk or an error from `write`
/// leaves the old file whole.
pub fn write_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), FileError> {
    let attempt = || {
        // A link is followed, so that it is the linked file that changes.
        let target = real_path(path);
        match target.metadata() {
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(found) if found.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            // A device or a pipe cannot be replaced, only written to.
            Ok(found) if !found.is_file() => return write(&mut std::fs::File::create(path)?),
            _ => {}
        }
        target.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut out = BufWriter::new(AtomicWriteFile::open(&target)?);
        write(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
    };
    attempt().map_err(|error| FileError::new(path, format!("cannot be written: {error}")))
}

/// Whether two paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    dunce::canonicalize(a).is_ok_and(|a| dunce::canonicalize(b).is_ok_and(|b| a == b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_drive_that_became_a_share_is_kept_as_it_was_given() {
        let is_kept = |given: &str, real: &str| has_lost_its_drive(given.as_ref(), real.as_ref());
        assert!(is_kept(r"Z:\art", r"\\?\UNC\nas\team\art"));
        assert!(!is_kept(r"\\nas\team\art", r"\\?\UNC\nas\team\art") && !is_kept(r"C:\link", r"D:\art"));
    }
}
