//! What a Unity project gets beside the scripts: the files that make them a package, and what a character needs.

use super::{c, engines, library::Library, target::OutFile, target::Target};
use crate::import::FileError;
use std::path::{Path, PathBuf};

const PACKAGE: &str = "Animtune";
const PLUGINS: &str = "Animtune/Plugins";
/// Its name must not be the native library's, which on Windows is a DLL too.
const ASSEMBLY: &str = "Animtune/Animtune.Runtime.asmdef";

/// Unity loads the shared ones.
pub const LIBRARY: Library = Library {
    names: c::LIBRARY.names.split_at(3).0,
    kinds: "Unity takes the C library as a .so, a .dll or a .dylib",
    ..c::LIBRARY
};

/// The body again, since Unity gives a script only the files that end in `.bytes`, and the library that plays it.
pub fn character_files(
    body: &OutFile,
    named: &[PathBuf],
    folders: &[PathBuf],
    output: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<OutFile>, FileError> {
    let mut files = LIBRARY.files(named, folders, PLUGINS)?;
    if files.is_empty() && !LIBRARY.is_in(&output.join(PLUGINS)) {
        warnings.push(format!(
            "the Character component needs the C library, which has not been built; {}",
            LIBRARY.advice()
        ));
    }
    files.insert(0, OutFile::new(body.path.with_extension("body.bytes"), body.bytes.clone()));
    Ok(files)
}

/// An assembly takes in every script below it, and those could then no longer see the game's classes. So a folder in which
/// the user has put scripts is left as it is.
pub(super) fn package_files(output: &Path, warnings: &mut Vec<String>) -> Vec<OutFile> {
    let own: Vec<PathBuf> = engines::code(Target::Unity).map(|file| output.join(file.path)).collect();
    let foreign = scripts_below(&output.join(PACKAGE)).into_iter().find(|script| !own.contains(script));
    if let Some(script) = foreign.filter(|_| !output.join(ASSEMBLY).exists()) {
        warnings.push(format!(
            "the scripts are not made a package, since that would cut {} off from your game's classes; move it out of \
             {PACKAGE} and export again",
            script.display()
        ));
        return Vec::new();
    }
    vec![
        OutFile::common("Animtune/package.json", include_str!("../../engines/unity/package.json")),
        OutFile::common(ASSEMBLY, include_str!("../../engines/unity/Animtune.Runtime.asmdef")),
        OutFile::common(
            "Animtune/Editor/Animtune.Editor.asmdef",
            include_str!("../../engines/unity/Editor/Animtune.Editor.asmdef"),
        ),
    ]
}

fn scripts_below(folder: &Path) -> Vec<PathBuf> {
    let mut scripts = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            scripts.extend(scripts_below(&entry.path()));
        } else if entry.path().extension().is_some_and(|end| end == "cs") {
            scripts.push(entry.path());
        }
    }
    scripts
}
