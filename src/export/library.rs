//! The native libraries that exports copy, from wherever they were built.

use super::target::OutFile;
use crate::import::{self, FileError};
use std::path::{Path, PathBuf};

/// A crate that is built apart from the program.
pub struct Library {
    /// Its folder in the source.
    pub source: &'static str,
    /// Its files' names, on every platform. A file is known by all that follows its name's first dot.
    pub names: &'static [&'static str],
    /// What to say of a file that is none of those.
    pub kinds: &'static str,
}

impl Library {
    /// The folders in which it is looked for, best first: a release archive's, and then cargo's.
    pub fn usual_folders(&self) -> Vec<PathBuf> {
        let program = std::env::current_exe().ok();
        let beside = program.as_deref().and_then(Path::parent).map(Path::to_owned);
        let built = Path::new(env!("CARGO_MANIFEST_DIR")).join(self.source).join("target/release");
        beside.into_iter().chain([built]).collect()
    }

    /// Its files, for the export's folder `within`. `named` ones are taken in place of those in `folders`.
    pub fn files(&self, named: &[PathBuf], folders: &[PathBuf], within: &str) -> Result<Vec<OutFile>, FileError> {
        let mut sources = named.to_vec();
        if named.is_empty() {
            for name in self.names {
                sources.extend(folders.iter().map(|folder| folder.join(name)).find(|file| file.is_file()));
            }
        }
        let mut files: Vec<OutFile> = Vec::new();
        for source in &sources {
            let path = Path::new(within).join(self.name_for(source)?);
            if files.iter().any(|file| file.path == path) {
                return Err(FileError::new(source, "another library of this kind is named too; name one of them"));
            }
            files.push(OutFile::common(path, import::read_bytes(source)?));
        }
        Ok(files)
    }

    /// Whether an earlier export has put it in a folder.
    pub fn is_in(&self, folder: &Path) -> bool {
        self.names.iter().any(|name| folder.join(name).is_file())
    }

    /// The end of a warning that it is missing.
    pub fn advice(&self) -> String {
        let command = format!("cargo build --release --manifest-path {}/Cargo.toml", self.source);
        format!("in animtune's source folder, run `{command}` and export again")
    }

    fn name_for(&self, file: &Path) -> Result<&'static str, FileError> {
        let own = file.to_string_lossy().to_lowercase();
        let ends_alike = |name: &&str| name.find('.').is_some_and(|dot| own.ends_with(&name[dot..]));
        self.names.iter().copied().find(ends_alike).ok_or_else(|| FileError::new(file, self.kinds))
    }
}
