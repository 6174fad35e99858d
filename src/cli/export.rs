//! `animtune export`

use super::{Failure, check::problems_of, keep_input, report};
use crate::{document::file, export, import::FileError, preset::Section};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The preset, or the rig as XML, to export
    preset: PathBuf,
    /// What to write
    #[arg(long, value_name = "TARGET")]
    to: Target,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// The preset without its authoring data, under the same file name
    Json,
    /// The hierarchy section, whole, as a rig that opens again
    Xml,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let mut preset = file::read_preset_or_rig(&args.preset)?;
    let mut path = args.output.join(args.preset.file_name().unwrap_or_default());
    match args.to {
        Target::Json if file::is_rig(&args.preset) => drop(path.set_extension("json")),
        Target::Json => {}
        Target::Xml => {
            if preset.hierarchy.is_none() {
                return Err(FileError::new(&args.preset, "XML holds a hierarchy, and the preset has none").into());
            }
            (preset, path) = (preset.only(Section::Hierarchy), path.with_extension("xml"));
        }
    }
    report(&args.preset, &problems_of(&preset))?;
    keep_input(&args.preset, &path)?;
    match args.to {
        Target::Json => export::json(&preset, &path)?,
        Target::Xml => export::xml(&preset, &path)?,
    }
    Ok(writeln!(out, "{}", path.display())?)
}
