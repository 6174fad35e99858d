//! The record that exports keep in a folder: what was written there, and from which preset.

use super::target::{OutFile, Target};
use crate::{
    assets::is_remote,
    document::file,
    import::{self, FileError},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Component, Path, PathBuf},
};

/// Engines pass over a name that starts with a dot.
const FILE_NAME: &str = ".animtune-files";

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ledger {
    #[serde(skip)]
    folder: PathBuf,
    /// For each file, the fingerprints of its last two versions: an export that is killed leaves either.
    #[serde(flatten)]
    fingerprints: BTreeMap<String, Vec<String>>,
    /// Under a key that is no file's.
    #[serde(rename = "/exports", default)]
    exports: Vec<Export>,
}

/// What one preset's exports to one target have written.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Export {
    /// Its path from the folder, which is the same in each checkout. None for a preset that has no file.
    pub preset: Option<String>,
    target: Target,
    /// The exported preset, or the rig.
    main_file: String,
    /// The files that are common to all presets are not listed.
    pub files: Vec<String>,
}

/// A file that no export writes any more.
pub(super) struct Stale<'a> {
    pub file: &'a str,
    /// Its preset, where that is another one, and is gone.
    pub preset: Option<&'a str>,
}

/// FNV-1a, without carriage returns, which version control adds and removes.
pub(super) fn fingerprint(bytes: &[u8]) -> String {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.iter().filter(|&&byte| byte != b'\r').fold(0xcbf2_9ce4_8422_2325, mix))
}

/// A path as the ledger spells it.
pub(super) fn key(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

impl Export {
    /// The main file comes first in `files`.
    pub fn new(preset: Option<&Path>, target: Target, folder: &Path, files: Vec<String>) -> Self {
        let from_folder = |preset: &Path| {
            let preset = file::real_path(preset);
            key(&pathdiff::diff_paths(&preset, file::real_path(folder)).unwrap_or(preset))
        };
        Self { preset: preset.map(from_folder), target, main_file: files.first().cloned().unwrap_or_default(), files }
    }

    fn lists(&self, file: &str) -> bool {
        self.files.iter().any(|own| own == file)
    }

    /// Whether `other` is the same export, made again.
    fn is_redone_by(&self, other: &Self) -> bool {
        self.main_file == other.main_file && self.target == other.target
    }
}

impl Ledger {
    /// An empty one where there is none, or it is damaged.
    pub fn read(folder: &Path) -> Self {
        let bytes = import::read_bytes(&folder.join(FILE_NAME)).unwrap_or_default();
        let mut ledger = Self { folder: folder.to_owned(), ..serde_json::from_slice(&bytes).unwrap_or_default() };
        // Whoever wrote it, it must not have us suggest deleting a file outside the folder.
        let is_inside = |file: &String| Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        for export in &mut ledger.exports {
            export.files.retain(is_inside);
        }
        ledger
    }

    /// Does nothing if nothing has changed.
    pub fn write(&self) -> Result<(), FileError> {
        if *self == Self::read(&self.folder) {
            return Ok(());
        }
        file::write_bytes(&self.folder.join(FILE_NAME), format!("{:#}\n", serde_json::json!(self)).as_bytes())
    }

    pub fn fingerprints(&self, file: &str) -> Option<&Vec<String>> {
        self.fingerprints.get(file)
    }

    /// An earlier export that wrote the same main file.
    pub fn earlier(&self, own: &Export) -> Option<&Export> {
        self.exports.iter().find(|export| export.main_file == own.main_file)
    }

    /// The file of an export's preset, if that is still there.
    fn find_preset(&self, export: &Export) -> Option<PathBuf> {
        let path = export.preset.as_ref().filter(|path| !is_remote(path))?;
        Some(self.folder.join(path)).filter(|path| path.is_file())
    }

    /// The preset other than `origin` whose export `file` belongs to. A claim ends when that preset is moved, or its export's
    /// main file is deleted.
    pub fn other_owner(&self, file: &str, origin: Option<&Path>) -> Option<&str> {
        let holds_claim = |export: &&Export| {
            let is_other = |preset: PathBuf| !origin.is_some_and(|origin| file::is_same_file(origin, &preset));
            export.lists(file) && self.has(&export.main_file) && self.find_preset(export).is_some_and(is_other)
        };
        self.exports.iter().find(holds_claim)?.preset.as_deref()
    }

    fn has(&self, file: &str) -> bool {
        self.folder.join(file).is_file()
    }

    /// The files that `own` no longer writes since it was last made, and those of presets that are gone.
    pub fn stale_files(&self, own: &Export) -> Vec<Stale<'_>> {
        let mut accounted_for: BTreeSet<&String> = own.files.iter().collect();
        let mut candidates = Vec::new();
        for export in &self.exports {
            if export.is_redone_by(own) {
                candidates.extend(export.files.iter().map(|file| (file, None)));
            } else if export.main_file != own.main_file {
                match export.preset.as_deref().filter(|_| self.find_preset(export).is_none()) {
                    Some(gone) => candidates.extend(export.files.iter().map(|file| (file, Some(gone)))),
                    None => accounted_for.extend(&export.files),
                }
            }
        }
        candidates.retain(|(file, _)| self.has(file) && accounted_for.insert(file));
        candidates.into_iter().map(|(file, preset)| Stale { file, preset }).collect()
    }

    /// Call it before the file is written.
    pub fn note_file(&mut self, file: &OutFile) {
        let there = import::read_bytes(&self.folder.join(&file.path)).ok();
        let prints = self.fingerprints.entry(key(&file.path)).or_default();
        prints.extend(there.map(|bytes| fingerprint(&bytes)));
        prints.push(fingerprint(&file.bytes));
        prints.dedup();
        prints.drain(..prints.len().saturating_sub(2));
    }

    /// Makes the export's files its own. Its stale files stay listed for as long as they are there.
    pub fn note_export(&mut self, mut own: Export) {
        let stale = self.stale_files(&own).into_iter().filter(|stale| stale.preset.is_none());
        let stale: Vec<String> = stale.map(|stale| stale.file.to_owned()).collect();
        self.exports.retain(|export| !export.is_redone_by(&own));
        for other in &mut self.exports {
            if other.main_file == own.main_file {
                other.preset.clone_from(&own.preset);
            } else if other.preset != own.preset {
                other.files.retain(|file| !own.lists(file));
            }
        }
        self.exports.retain(|export| export.files.iter().any(|file| self.folder.join(file).is_file()));
        own.files.extend(stale);
        self.exports.push(own);
        // In a fixed order, so that exporting again changes nothing in version control.
        self.exports.sort_by_key(|export| (export.main_file.clone(), export.target.to_string()));
    }
}
