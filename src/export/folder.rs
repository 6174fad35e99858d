//! Writes a plan into its folder, and replaces only files that an export of the same preset wrote.

use super::{
    ledger::{self, Export, Ledger, fingerprint, key},
    plan::Plan,
    target::{OutFile, Target},
};
use crate::{
    document::file,
    import::{self, FileError, FileKind},
};
use std::path::Path;

/// What writing would do to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    New,
    /// It is left alone, so that an engine does not import or compile it again.
    Same,
    Replaced,
    /// The user or the engine has made it their own.
    Kept,
    Blocked(Obstacle),
}

/// Why a file may not be replaced.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("a folder or a broken link has this name")]
    NoFile,
    #[error("this is the preset's own model, and would be lost")]
    OwnModel,
    #[error("a file that is not a rig is there, and would be lost")]
    NoRig,
    #[error("this is a preset for editing, and would be lost")]
    EditablePreset,
    #[error("it has been changed since it was exported")]
    Edited,
    #[error("animtune did not write the file that is there")]
    Foreign,
    #[error("it is the export of another preset, {preset}")]
    OtherPreset { preset: String },
}

impl Obstacle {
    /// What to do about it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::OtherPreset { .. } => "rename one of the presets, delete that export, or choose another folder",
            _ => "move it, or choose another folder",
        }
    }
}

/// Which files may be replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replacing {
    OwnOnly,
    /// For a script that wants one file: that may replace any export or rig but another preset's, and the others give way to what is there.
    MainFile,
}

impl Plan {
    /// One for each file, as the folder now stands.
    pub fn fates(&self, replacing: Replacing) -> Vec<Fate> {
        let ledger = Ledger::read(&self.folder);
        self.files.iter().enumerate().map(|(index, file)| self.fate(file, index == 0, &ledger, replacing)).collect()
    }

    /// This export, as the ledger lists it.
    fn entry(&self) -> Export {
        let files = self.files.iter().filter(|file| !file.is_common).map(|file| key(&file.path));
        Export::new(self.origin.as_deref(), self.target, &self.folder, files.collect())
    }

    /// What the user should know of the folder as it now stands: the files that earlier exports have left in it, and an
    /// export that is replaced though it may be another preset's.
    pub fn remarks(&self) -> Vec<FileError> {
        let (ledger, own) = (Ledger::read(&self.folder), self.entry());
        let mut remarks: Vec<FileError> = self.doubt_about_main_file(&ledger, &own).into_iter().collect();
        for file in self.files.iter().filter(|file| file.path.extension().is_some_and(|end| end == "tscn")) {
            let is_as_exported = |known: &Vec<String>| known.last() == Some(&fingerprint(&file.bytes));
            let is_kept = self.fate(file, false, &ledger, Replacing::OwnOnly) == Fate::Kept;
            if is_kept && !ledger.fingerprints(&key(&file.path)).is_some_and(is_as_exported) {
                let remark =
                    "your own scene is kept, though the preset's is not the same; delete it to get the preset's";
                remarks.push(FileError::new(self.folder.join(&file.path), remark));
            }
        }
        for ledger::Stale { file, preset } in ledger.stale_files(&own) {
            let whose = preset.map_or_else(String::new, |gone| format!(" of {gone}, which is no longer there"));
            let remark = format!("left from an earlier export{whose}; delete it unless your game uses it");
            remarks.push(FileError::new(self.folder.join(file), remark));
        }
        remarks
    }

    /// The export that is there may be of a preset that has since been moved, or of one that the ledger does not list.
    fn doubt_about_main_file(&self, ledger: &Ledger, own: &Export) -> Option<FileError> {
        let main = self.files.first()?;
        if self.fate(main, true, ledger, Replacing::MainFile) != Fate::Replaced {
            return None;
        }
        let path = self.folder.join(&main.path);
        let whose = match ledger.earlier(own) {
            Some(earlier) if earlier.preset == own.preset => return None,
            Some(earlier) => format!("{}, which is no longer there", earlier.preset.as_ref()?),
            None => {
                let name = Some(file::read_preset_or_rig(&path).ok()?.name).filter(|name| *name != self.preset_name)?;
                format!("a preset with another name, {name:?}")
            }
        };
        Some(FileError::new(path, format!("this replaces the export of {whose}")))
    }

    fn fate(&self, file: &OutFile, is_main: bool, ledger: &Ledger, replacing: Replacing) -> Fate {
        let path = self.folder.join(&file.path);
        if path.symlink_metadata().is_err() {
            return Fate::New;
        } else if !path.is_file() {
            return Fate::Blocked(Obstacle::NoFile);
        }
        if let Some(preset) = ledger.other_owner(&key(&file.path), self.origin.as_deref()) {
            return Fate::Blocked(Obstacle::OtherPreset { preset: preset.to_owned() });
        }
        let there = import::read_bytes(&path).unwrap_or_default();
        let (print, known) = (fingerprint(&there), ledger.fingerprints(&key(&file.path)));
        if print == fingerprint(&file.bytes) {
            return Fate::Same;
        } else if self.sources.iter().any(|source| file::is_same_file(source, &path)) {
            return Fate::Blocked(Obstacle::OwnModel);
        } else if known.is_some_and(|known| known.contains(&print)) {
            return Fate::Replaced;
        } else if file.gives_way {
            return Fate::Kept;
        }
        let is_lenient = replacing == Replacing::MainFile;
        match (is_main, self.target, file::read_preset(&path)) {
            (true, Target::Xml, _) if is_lenient && FileKind::of(Path::new(""), &there) == FileKind::Rig => {
                Fate::Replaced
            }
            (true, Target::Xml, _) if is_lenient => Fate::Blocked(Obstacle::NoRig),
            (true, _, Ok(preset)) if preset.sections.is_empty() || preset.exported() != preset => {
                Fate::Blocked(Obstacle::EditablePreset)
            }
            // A preset with a list of its sections is an export, even in a folder with no ledger.
            (true, _, Ok(_)) if is_lenient || known.is_none() => Fate::Replaced,
            // An earlier export that is damaged.
            (true, _, Err(_)) if is_lenient => Fate::Replaced,
            _ if known.is_some() => Fate::Blocked(Obstacle::Edited),
            _ => Fate::Blocked(Obstacle::Foreign),
        }
    }

    /// Writes nothing if a file is in the way. Gives [the remarks](Self::remarks), and a warning for each file that gave way.
    pub fn write(&self, replacing: Replacing) -> Result<Vec<FileError>, FileError> {
        let mut ledger = Ledger::read(&self.folder);
        let mut entry = self.entry();
        let mut warnings = self.remarks();
        let mut changed = Vec::new();
        for (index, (file, fate)) in self.files.iter().zip(self.fates(replacing)).enumerate() {
            let path = self.folder.join(&file.path);
            match fate {
                Fate::Blocked(cause) if index > 0 && replacing == Replacing::MainFile => {
                    warnings.push(FileError::new(path, format!("not written: {cause}")));
                    entry.files.retain(|own| *own != key(&file.path));
                    continue;
                }
                Fate::Blocked(cause) => {
                    return Err(FileError::new(path, format!("{cause}, so no file was written; {}", cause.remedy())));
                }
                Fate::Kept => continue,
                Fate::Same => {}
                Fate::New | Fate::Replaced => changed.push((path, &file.bytes)),
            }
            ledger.note_file(file);
        }
        ledger.note_export(entry);
        ledger.write()?;
        // The preset goes last, so that a game that follows it finds the rest in place.
        changed.iter().rev().try_for_each(|(path, bytes)| file::write_bytes(path, bytes))?;
        Ok(warnings)
    }
}
