//! `addons/animtune/`: the native library, and the file that has Godot load it.

use crate::{
    export::{library::Library, target::OutFile},
    import::FileError,
};
use std::path::{Path, PathBuf};

const FOLDER: &str = "addons/animtune";

pub const LIBRARY: Library = Library {
    source: "engines/godot/extension",
    names: &["libanimtune_godot.so", "animtune_godot.dll", "libanimtune_godot.dylib"],
    kinds: "the addon's library is a .so, a .dll or a .dylib",
};

/// Godot's word for the platform of each of those names.
const PLATFORMS: [&str; 3] = ["linux", "windows", "macos"];

/// The addon's files. `named` libraries are taken in place of those in `folders`. With no library there are no
/// files, since Godot would fail to load the addon at every start.
pub fn files(
    named: &[PathBuf],
    folders: &[PathBuf],
    output: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<OutFile>, FileError> {
    let mut files = LIBRARY.files(named, folders, FOLDER)?;
    if !files.is_empty() {
        files.insert(0, OutFile::common(format!("{FOLDER}/animtune.gdextension"), manifest()));
    } else if !LIBRARY.is_in(&output.join(FOLDER)) {
        warnings.push(format!("the scene needs the addon, whose library has not been built; {}", LIBRARY.advice()));
    }
    Ok(files)
}

/// It lists every platform, so that a team's exports agree.
fn manifest() -> String {
    let line = |(platform, name)| format!("{platform} = \"./{name}\"\n");
    let libraries: String = PLATFORMS.iter().zip(LIBRARY.names).map(line).collect();
    format!(
        "[configuration]\n\nentry_symbol = \"gdext_rust_init\"\ncompatibility_minimum = 4.4\n\n[libraries]\n\n{libraries}"
    )
}
