//! The C library's files.

use super::{library::Library, target::OutFile};
use crate::import::FileError;
use std::path::{Path, PathBuf};

/// The shared libraries, then the two that link a program to a DLL, and then the static ones.
pub const LIBRARY: Library = Library {
    source: "engines/c/library",
    names: &[
        "libanimtune.so",
        "animtune.dll",
        "libanimtune.dylib",
        "animtune.dll.lib",
        "libanimtune.dll.a",
        "libanimtune.a",
        "animtune.lib",
    ],
    kinds: "the C library is a .so, a .dll, a .dylib, a .a or a .lib",
};

/// `named` libraries are taken in place of those in `folders`.
pub fn files(
    named: &[PathBuf],
    folders: &[PathBuf],
    output: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<OutFile>, FileError> {
    let files = LIBRARY.files(named, folders, "")?;
    if files.is_empty() && !LIBRARY.is_in(output) {
        warnings.push(format!("the C library has not been built; {}", LIBRARY.advice()));
    }
    Ok(files)
}
