//! Writes a plan into its folder, and replaces only files that an export wrote.

use super::{
    plan::Plan,
    target::{OutFile, Target},
};
use crate::{
    document::file,
    import::{self, FileError, FileKind},
};
use std::{collections::BTreeMap, path::Path};

/// Lists what exports have written in a folder. Engines pass over a name that starts with a dot.
const LEDGER: &str = ".animtune-files";

/// For each file, the fingerprints of its last two versions: an export that is killed leaves either.
type Ledger = BTreeMap<String, Vec<String>>;

/// What writing would do to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    New,
    /// It is left alone, so that an engine does not import or compile it again.
    Same,
    Replaced,
    /// With why it may not be replaced.
    Blocked(&'static str),
}

/// Which files may be replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replacing {
    OwnOnly,
    /// For a script that wants one file: that may replace any export or rig, and the others give way to what is there.
    MainFile,
}

/// FNV-1a, without carriage returns, which version control adds and removes.
fn fingerprint(bytes: &[u8]) -> String {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.iter().filter(|&&byte| byte != b'\r').fold(0xcbf2_9ce4_8422_2325, mix))
}

fn key(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

impl Plan {
    fn ledger(&self) -> Ledger {
        let bytes = import::read_bytes(&self.folder.join(LEDGER)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// One for each file, as the folder now stands.
    pub fn fates(&self, replacing: Replacing) -> Vec<Fate> {
        let ledger = self.ledger();
        self.files.iter().enumerate().map(|(index, file)| self.fate(file, index == 0, &ledger, replacing)).collect()
    }

    fn fate(&self, file: &OutFile, is_main: bool, ledger: &Ledger, replacing: Replacing) -> Fate {
        let path = self.folder.join(&file.path);
        if path.symlink_metadata().is_err() {
            return Fate::New;
        } else if !path.is_file() {
            return Fate::Blocked("a folder or a broken link has this name");
        }
        let there = import::read_bytes(&path).unwrap_or_default();
        let (print, known) = (fingerprint(&there), ledger.get(&key(&file.path)));
        if print == fingerprint(&file.bytes) {
            return Fate::Same;
        } else if self.sources.iter().any(|source| file::is_same_file(source, &path)) {
            return Fate::Blocked("this is the preset's own model, and would be lost");
        } else if known.is_some_and(|known| known.contains(&print)) {
            return Fate::Replaced;
        }
        let is_lenient = replacing == Replacing::MainFile;
        match (is_main, self.target, file::read_preset(&path)) {
            (true, Target::Xml, _) if is_lenient && FileKind::of(Path::new(""), &there) == FileKind::Rig => {
                Fate::Replaced
            }
            (true, Target::Xml, _) if is_lenient => {
                Fate::Blocked("a file that is not a rig is there, and would be lost")
            }
            (true, _, Ok(preset)) if preset.sections.is_empty() || preset.exported() != preset => {
                Fate::Blocked("this is a preset for editing, and would be lost")
            }
            // A preset with a list of its sections is an export, even in a folder with no ledger.
            (true, _, Ok(_)) if is_lenient || known.is_none() => Fate::Replaced,
            // An earlier export that is damaged.
            (true, _, Err(_)) if is_lenient => Fate::Replaced,
            _ if known.is_some() => Fate::Blocked("it has been changed since it was exported"),
            _ => Fate::Blocked("animtune did not write the file that is there"),
        }
    }

    /// Writes nothing if a file is in the way. Gives a warning for each that gave way instead.
    pub fn write(&self, replacing: Replacing) -> Result<Vec<FileError>, FileError> {
        let (mut ledger, mut gave_way, mut changed) = (self.ledger(), Vec::new(), Vec::new());
        for (index, (file, fate)) in self.files.iter().zip(self.fates(replacing)).enumerate() {
            let path = self.folder.join(&file.path);
            match fate {
                Fate::Blocked(cause) if index > 0 && replacing == Replacing::MainFile => {
                    gave_way.push(FileError::new(path, format!("not written: {cause}")));
                    continue;
                }
                Fate::Blocked(cause) => {
                    return Err(FileError::new(
                        path,
                        format!("{cause}, so no file was written; move it, or choose another folder"),
                    ));
                }
                Fate::Same => {}
                Fate::New | Fate::Replaced => changed.push((path.clone(), &file.bytes)),
            }
            let prints = ledger.entry(key(&file.path)).or_default();
            prints.extend(import::read_bytes(&path).ok().map(|there| fingerprint(&there)));
            prints.push(fingerprint(&file.bytes));
            prints.dedup();
            prints.drain(..prints.len().saturating_sub(2));
        }
        if ledger != self.ledger() {
            file::write_bytes(&self.folder.join(LEDGER), format!("{:#}\n", serde_json::json!(ledger)).as_bytes())?;
        }
        // The preset goes last, so that a game that follows it finds the rest in place.
        changed.iter().rev().try_for_each(|(path, bytes)| file::write_bytes(path, bytes))?;
        Ok(gave_way)
    }
}
