//! `addons/animtune/`: the native library, wherever it was built, and the file that has Godot load it.

use crate::{
    export::target::OutFile,
    import::{self, FileError},
};
use std::path::{Path, PathBuf};

const FOLDER: &str = "addons/animtune";

/// The library's name on each platform, after Godot's name for that.
const LIBRARIES: [(&str, &str); 3] =
    [("linux", "libanimtune_godot.so"), ("windows", "animtune_godot.dll"), ("macos", "libanimtune_godot.dylib")];

const CRATE: &str = "engines/godot/extension";

/// The folders in which libraries are looked for, best first: a release archive's, and then cargo's.
pub fn usual_folders() -> Vec<PathBuf> {
    let program = std::env::current_exe().ok();
    let beside = program.as_deref().and_then(Path::parent).map(Path::to_owned);
    let built = Path::new(env!("CARGO_MANIFEST_DIR")).join(CRATE).join("target/release");
    beside.into_iter().chain([built]).collect()
}

/// The name that the library in a file is given, by the file's extension.
fn name_for(file: &Path) -> Result<&'static str, FileError> {
    let mut names = LIBRARIES.into_iter().map(|(_, name)| name);
    let name = names.find(|name| Path::new(name).extension() == file.extension());
    name.ok_or_else(|| FileError::new(file, "the addon's library is a .so, a .dll or a .dylib"))
}

/// The addon's files. `named` libraries are taken in place of those in `folders`. With no library there are no
/// files, since Godot would fail to load the addon at every start.
pub fn files(
    named: &[PathBuf],
    folders: &[PathBuf],
    output: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<OutFile>, FileError> {
    let mut libraries = named.to_vec();
    if named.is_empty() {
        for (_, name) in LIBRARIES {
            libraries.extend(folders.iter().map(|folder| folder.join(name)).find(|file| file.is_file()));
        }
    }
    if libraries.is_empty() {
        if !LIBRARIES.iter().any(|(_, name)| output.join(FOLDER).join(name).is_file()) {
            warnings.push(format!(
                "the scene needs the addon, whose library has not been built; in animtune's source folder, run `cargo build \
                 --release --manifest-path {CRATE}/Cargo.toml` and export again"
            ));
        }
        return Ok(Vec::new());
    }
    let mut files = vec![OutFile::common(format!("{FOLDER}/animtune.gdextension"), manifest())];
    for library in &libraries {
        files.push(OutFile::common(format!("{FOLDER}/{}", name_for(library)?), import::read_bytes(library)?));
    }
    Ok(files)
}

/// It lists every platform, so that a team's exports agree.
fn manifest() -> String {
    let libraries: String = LIBRARIES.iter().map(|(platform, name)| format!("{platform} = \"./{name}\"\n")).collect();
    format!(
        "[configuration]\n\nentry_symbol = \"gdext_rust_init\"\ncompatibility_minimum = 4.4\n\n[libraries]\n\n{libraries}"
    )
}
