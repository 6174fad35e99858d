//! Readers for what people bring: models, rigs, sample logs and takes.

mod bvh;
pub mod css;
mod delimited;
mod fbx;
mod gltf;
mod limits;
pub mod log;
pub mod model;
mod number;
pub mod rig;
pub mod solids;
mod table;
pub mod take;
pub mod text;
pub mod texture;
mod vector;
mod xml;

pub use number::Decimal;

use crate::preset::limits::LimitError;
use limits::LARGEST_FILE_BYTES;
use model::Model;
use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

/// A failure that names its file: `hero.glb: the file is cut short`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}: {cause}", file.display())]
pub struct FileError {
    pub file: PathBuf,
    /// The place in the file, the cause and the mend.
    pub cause: String,
}

impl FileError {
    pub fn new(file: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self { file: file.into(), cause: cause.to_string() }
    }
}

/// A cause, with the line of the file that it is on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct AtLine<E> {
    /// Counted from 1.
    pub line: usize,
    pub cause: E,
}

/// Why some bytes give no model.
#[derive(Debug, thiserror::Error)]
enum ModelError {
    #[error("this is a preset, not a model; choose a .glb, .gltf, .fbx or .bvh file")]
    IsPreset,
    #[error(transparent)]
    Gltf(#[from] gltf::GltfError),
    #[error(transparent)]
    Fbx(#[from] fbx::FbxError),
    #[error(transparent)]
    Bvh(#[from] bvh::BvhError),
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// A file's bytes. An empty file is an error, since no format of ours allows one.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let refuse = |cause: &str| FileError::new(path, cause);
    if path.is_dir() {
        return Err(refuse("this is a folder; choose a file in it"));
    }
    let too_large = || refuse(&format!("the file is larger than the limit of {} MiB", LARGEST_FILE_BYTES >> 20));
    if path.metadata().is_ok_and(|metadata| metadata.len() > LARGEST_FILE_BYTES) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(refuse("there is no such file")),
        Err(error) => Err(refuse(&format!("cannot be read: {error}"))),
        Ok(0) => Err(refuse("the file is empty")),
        Ok(length) if length as u64 > LARGEST_FILE_BYTES => Err(too_large()),
        Ok(_) => Ok(bytes),
    }
}

/// What a file holds, as far as its name and its start tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Preset,
    Model,
    /// A hierarchy as XML.
    Rig,
    Log,
}

impl FileKind {
    /// The content decides. Where it says nothing, the extension does, so that a damaged file gets its own reader's
    /// message.
    pub fn of(path: &Path, bytes: &[u8]) -> Self {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let start = text::decode(&bytes[..bytes.len().min(1 << 16)]).unwrap_or_default();
        let is_object = start.trim_start().starts_with('{');
        let has_key = |key: &str| is_object && start.contains(&format!("\"{key}\""));
        if has_key("format") && has_key("animtune") {
            Self::Preset
        } else if bytes.starts_with(b"glTF")
            || is_fbx(bytes, &start)
            || is_bvh(&start)
            || (has_key("asset") && has_key("nodes"))
            || ["glb", "gltf", "fbx", "bvh", "obj", "blend", "dae"].contains(&extension.as_str())
        {
            Self::Model
        } else if extension == "xml"
            || (start.trim_start().starts_with('<') && start.to_lowercase().contains("<hierarchy"))
        {
            Self::Rig
        } else {
            Self::Log
        }
    }
}

fn is_fbx(bytes: &[u8], start: &str) -> bool {
    bytes.starts_with(b"Kaydara FBX") || start.lines().take(40).any(|line| line.starts_with("FBXHeaderExtension:"))
}

fn is_bvh(start: &str) -> bool {
    start.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
}

/// A file's name without its folder or its extension.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Reads a model, and the files beside it that it refers to.
pub fn read_model(path: &Path) -> Result<Model, FileError> {
    model_from_bytes(&read_bytes(path)?, path)
}

/// As [`read_model`], for a file that is already in memory.
pub fn model_from_bytes(bytes: &[u8], path: &Path) -> Result<Model, FileError> {
    parse_model(bytes, path).map_err(|cause| FileError::new(path, cause))
}

fn parse_model(bytes: &[u8], path: &Path) -> Result<Model, ModelError> {
    if FileKind::of(path, bytes) == FileKind::Preset {
        return Err(ModelError::IsPreset);
    }
    let start = text::decode(&bytes[..bytes.len().min(4096)]).unwrap_or_default();
    // Where the content does not tell, the extension picks the reader whose message will help.
    let is_named =
        |name: &str| !bytes.starts_with(b"glTF") && path.extension().is_some_and(|end| end.eq_ignore_ascii_case(name));
    let is_fbx = is_fbx(bytes, &start) || (is_named("fbx") && !is_bvh(&start));
    let mut model = if is_fbx {
        fbx::read(bytes, path)?
    } else if is_bvh(&start) || is_named("bvh") {
        bvh::read(bytes, path)?
    } else {
        gltf::read(bytes, path)?
    };
    model.check_size()?;
    if !is_fbx && !bytes.starts_with(b"glTF") {
        model.warnings.extend(text::Replaced::in_bytes(bytes).map(|replaced| replaced.to_string()));
    }
    Ok(model)
}
