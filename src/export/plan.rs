//! The files of an export, made in memory so that they can be listed before any is written.

use super::{
    c, engines, figure, godot, models, names,
    target::{OutFile, Target},
    unity, unreal, vectors, xml,
};
use crate::{
    assets::{ModelCache, is_remote},
    document::file,
    import::FileError,
    preset::{Preset, PresetError, Section},
    sections::{kind::Companion, kind_of, problems},
};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// With only the sections that are wanted.
    pub preset: Preset,
    /// The preset's own file's name.
    pub file_name: PathBuf,
    /// The file that the preset was read from, if it has one.
    pub origin: Option<PathBuf>,
    pub target: Target,
    pub folder: PathBuf,
    /// The Godot addon's libraries, in place of those that are found.
    pub godot_libraries: Vec<PathBuf>,
    /// The C library's files, in place of those that are found.
    pub c_libraries: Vec<PathBuf>,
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
    /// As the request has it.
    pub(super) origin: Option<PathBuf>,
    pub(super) preset_name: String,
}

/// Why there is nothing to write.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ExportError {
    #[error("no section is chosen")]
    NoSection,
    #[error("XML holds a hierarchy, and the preset has none")]
    NoHierarchy,
    #[error(transparent)]
    Preset(#[from] PresetError),
    #[error(transparent)]
    Xml(#[from] xml::XmlError),
    #[error(transparent)]
    File(#[from] FileError),
    /// With why each section has none.
    #[error("{}", .0.join("; "))]
    NoModel(Vec<String>),
}

/// Refuses a preset that would not play.
pub fn plan(request: &Request, cache: &ModelCache) -> Result<Plan, ExportError> {
    let target = request.target;
    let preset = &chosen_sections(request)?;
    PresetError::refuse_errors(problems::all(preset, |reference| Some(cache.find(reference))))?;
    let own_stem = request.file_name.file_stem().unwrap_or_default();
    let stem = &names::safe(&own_stem.to_string_lossy(), "preset");

    let mut noted = preset.clone();
    let mut files = Vec::new();
    for section in preset.present_sections() {
        for Companion { extension, bytes } in kind_of(section).companion_files(&mut noted, cache)? {
            files.push(OutFile::new(request.file_name.with_extension(extension), bytes));
        }
    }
    files.insert(0, main_file(&noted, request)?);
    let mut warnings = Vec::new();
    match target {
        Target::Gltf => {
            let models = models::files(preset, stem, cache, &mut warnings)?;
            if models.is_empty() {
                return Err(ExportError::NoModel(warnings));
            }
            files.extend(models);
        }
        Target::Godot => {
            files.extend(godot::files(preset, &request.file_name, stem, cache, &mut warnings)?);
            let folders = godot::addon::LIBRARY.usual_folders();
            files.extend(godot::addon::files(&request.godot_libraries, &folders, &request.folder, &mut warnings)?);
        }
        Target::Unreal => files.extend(unreal::files(preset, stem)?),
        Target::Unity => {
            files.extend(unity::package_files(&request.folder, &mut warnings));
            if let Some(body) = files.iter().find(|file| file.path == request.file_name.with_extension("body")) {
                let (named, folders) = (&request.c_libraries, c::LIBRARY.usual_folders());
                files.extend(unity::character_files(body, named, &folders, &request.folder, &mut warnings)?);
            }
        }
        Target::C => {
            files.extend(c::files(&request.c_libraries, &c::LIBRARY.usual_folders(), &request.folder, &mut warnings)?);
        }
        Target::Bevy => files.extend(figure::bevy_files(preset, &request.file_name, stem, cache, &mut warnings)),
        Target::Json | Target::Xml => {}
    }
    files.push(engines::guide(target));
    for section in preset.present_sections() {
        let name: OsString = [own_stem, format!(".{section}.csv").as_ref()].into_iter().collect();
        files.push(OutFile::new(Path::new("vectors").join(name), vectors::csv(preset, section, cache)?));
    }
    files.extend(engines::code(target));
    let sources = file::model_files(preset).into_iter().filter(|file| !is_remote(file)).map(PathBuf::from).collect();
    Ok(Plan {
        folder: request.folder.clone(),
        target,
        files,
        warnings,
        sources,
        origin: request.origin.clone(),
        preset_name: preset.name.clone(),
    })
}

/// The request's preset, with the sections that its target can hold.
fn chosen_sections(Request { preset, target, .. }: &Request) -> Result<Preset, ExportError> {
    match target {
        Target::Xml if preset.hierarchy.is_none() => Err(ExportError::NoHierarchy),
        Target::Xml => Ok(preset.only(&[Section::Hierarchy])),
        Target::Json => Ok(preset.clone()),
        _ if preset.present_sections().is_empty() => Err(ExportError::NoSection),
        _ => Ok(preset.clone()),
    }
}

/// The preset as a game loads it, or the rig.
fn main_file(preset: &Preset, Request { file_name, target, folder, .. }: &Request) -> Result<OutFile, ExportError> {
    Ok(match target {
        Target::Xml => {
            let name = file_name.with_extension("xml");
            let preset = file::with_relative_paths(preset, &folder.join(&name));
            OutFile::new(name, xml::text(&preset.name, &preset.hierarchy.unwrap_or_default())?)
        }
        Target::Json => OutFile::new(file_name, preset.exported().to_json()),
        _ => OutFile::new(file_name.with_extension("json"), preset.exported().to_json()),
    })
}
