//! The files of an export, made in memory so that they can be listed before any is written.

use super::{engines, godot, models, names, unreal, vectors, xml};
use crate::{
    assets::{files_of, is_remote},
    document::file,
    preset::{Preset, PresetError, Section, record::choice},
    sections::{problems, stage::ModelCache},
};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

choice! {
    /// What an export is for.
    pub enum Target {
        /// The preset without its authoring data, for Rust or a port of your own
        Json = "json",
        /// The preset, a C# runtime, components and a menu that builds the blend tree
        Unity = "unity",
        /// The preset, Curve resources, an AnimationTree script and the C# runtime
        Godot = "godot",
        /// The preset, CurveTable CSVs, and a DataTable CSV for each current
        Unreal = "unreal",
        /// The preset, and your model with what was authored as named clips
        Gltf = "gltf",
        /// The hierarchy section, whole, as a rig that opens again
        Xml = "xml",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// With only the sections that are wanted.
    pub preset: Preset,
    /// The preset's own file's name.
    pub file_name: PathBuf,
    pub target: Target,
    pub folder: PathBuf,
}

#[derive(Clone, Debug)]
pub struct OutFile {
    /// Within the folder.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl OutFile {
    pub(super) fn new(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub folder: PathBuf,
    pub target: Target,
    /// The preset, or the rig, comes first.
    pub files: Vec<OutFile>,
    /// What had to be left out.
    pub warnings: Vec<String>,
    /// The models' files, which are never replaced.
    pub(super) sources: Vec<PathBuf>,
}

/// Refuses a preset that would not play.
pub fn plan(Request { preset, file_name, target, folder }: &Request, cache: &ModelCache) -> Result<Plan, String> {
    let preset = &if *target == Target::Xml { preset.only(&[Section::Hierarchy]) } else { preset.clone() };
    if preset.present_sections().is_empty() && *target != Target::Json {
        let cause = if *target == Target::Xml {
            "XML holds a hierarchy, and the preset has none"
        } else {
            "no section is chosen"
        };
        return Err(cause.to_owned());
    }
    let refused = |error: PresetError| error.to_string();
    PresetError::refuse_errors(problems::all(preset, |reference| Some(cache.find(reference)))).map_err(refused)?;
    let main = match (target, &preset.hierarchy) {
        (Target::Xml, Some(_)) => rig(preset, folder, file_name.with_extension("xml"))?,
        (Target::Json, _) => OutFile::new(file_name, preset.exported().to_json()),
        _ => OutFile::new(file_name.with_extension("json"), preset.exported().to_json()),
    };
    let own_stem = file_name.file_stem().unwrap_or_default();
    let (stem, mut warnings) = (&names::safe(&own_stem.to_string_lossy(), "preset"), Vec::new());
    let made = match target {
        Target::Gltf => models::files(preset, stem, cache, &mut warnings),
        Target::Godot => godot::files(preset, stem),
        Target::Unreal => unreal::files(preset, stem),
        _ => Ok(Vec::new()),
    };
    let mut files = [vec![main], made.map_err(refused)?].concat();
    if *target == Target::Gltf && files.len() == 1 {
        return Err(warnings.join("; "));
    }
    files.push(engines::guide(*target));
    for section in preset.present_sections() {
        let name = [own_stem, format!(".{section}.csv").as_ref()].into_iter().collect::<OsString>();
        files.push(OutFile::new(
            Path::new("vectors").join(name),
            vectors::csv(preset, section, cache).map_err(refused)?,
        ));
    }
    files.extend(engines::code(*target));
    let sources = file::model_references(&mut preset.clone())
        .flat_map(|model| files_of(model))
        .filter(|file| !is_remote(file))
        .map(PathBuf::from)
        .collect();
    Ok(Plan { folder: folder.clone(), target: *target, files, warnings, sources })
}

fn rig(preset: &Preset, folder: &Path, name: PathBuf) -> Result<OutFile, String> {
    let preset = file::with_relative_paths(preset, &folder.join(&name));
    Ok(OutFile::new(name, xml::text(&preset.name, &preset.hierarchy.unwrap_or_default())?))
}
