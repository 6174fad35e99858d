//! Where a log of samples comes from.

use crate::import::log::{self, Log, LogError, LogOptions};
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub enum Source {
    File(PathBuf),
    /// A file that a game may be writing, so that its last line may be unfinished.
    Growing(PathBuf),
    Pasted(String),
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::Growing(path) => {
                path.file_name().unwrap_or_default().to_string_lossy().into_owned()
            }
            Self::Pasted(_) => "the clipboard".to_owned(),
        }
    }

    pub fn read(&self, options: &LogOptions) -> Result<Log, LogError> {
        match self {
            Self::Pasted(text) => log::parse_text(text, options),
            Self::File(path) => log::read(path, options),
            Self::Growing(path) => log::read_growing(path, options),
        }
    }
}

/// A log that has been read, on its way into the lab.
#[derive(Clone)]
pub struct Arrival {
    pub source: Source,
    pub options: LogOptions,
    pub log: Log,
}
