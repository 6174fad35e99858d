//! How a section names its model.

use super::{UpAxis, Workshop};
use std::{fmt, path::Path};

/// What the name of a built-in model starts with.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// Stands between the files in a model's one-line spelling.
pub(crate) const SEPARATOR: &str = " | ";

/// A model's file, and the files whose clips are attached to it. Each is a path, or `builtin:NAME`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelRef {
    /// Empty for no model.
    pub file: String,
    /// Their clips are attached, and retargeted where they need it.
    pub clip_files: Vec<String>,
    /// Of the files that do not state one.
    pub up_axis: UpAxis,
    /// What is done to the clips.
    pub workshop: Workshop,
}

impl ModelRef {
    /// A model with nothing attached.
    pub fn new(file: impl Into<String>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// The first file is the model, and the others give it clips.
    pub fn from_files(files: impl IntoIterator<Item = String>) -> Self {
        let mut files = files.into_iter();
        Self { file: files.next().unwrap_or_default(), clip_files: files.collect(), ..Self::default() }
    }

    /// Whether it names no model.
    pub fn is_empty(&self) -> bool {
        self.file.is_empty()
    }

    /// Whether the model is one of the program's own.
    pub fn is_builtin(&self) -> bool {
        self.file.starts_with(BUILTIN_PREFIX)
    }

    /// The model's own file, and then the attached ones.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.file).chain(&self.clip_files).map(String::as_str)
    }

    /// The same model with each file's path changed.
    pub fn map_files(&self, change: impl Fn(&str) -> String) -> Self {
        let mut workshop = self.workshop.clone();
        for attachment in &mut workshop.attachments {
            attachment.file = change(&attachment.file);
        }
        Self { up_axis: self.up_axis, workshop, ..Self::from_files(self.files().map(change)) }
    }

    /// Whether the two are read from the same files in the same way, whatever is then done to their clips.
    pub fn has_the_files_of(&self, other: &Self) -> bool {
        self.files().eq(other.files()) && self.up_axis == other.up_axis
    }

    /// The name of the model's own file, for messages.
    pub fn short_name(&self) -> String {
        short_name(&self.file)
    }
}

/// The one-line spelling, for places that hold one text.
impl fmt::Display for ModelRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.files().collect::<Vec<_>>().join(SEPARATOR))
    }
}

/// A file's name without its folder, for messages.
pub fn short_name(file: &str) -> String {
    Path::new(file).file_name().map_or_else(|| file.to_owned(), |name| name.to_string_lossy().into_owned())
}

/// Whether a path is a URL, or a Windows share as a preset spells it. A share that the user picks has backslashes.
pub fn is_remote(file: &str) -> bool {
    let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.chars().all(char::is_alphanumeric);
    file.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) || (cfg!(windows) && file.starts_with("//"))
}
