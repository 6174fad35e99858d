//! `animtune export`

use super::{Failure, check::problems_of, keep_input, report};
use crate::{document::file, export};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The preset to export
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
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let preset = file::read_preset(&args.preset)?;
    report(&args.preset, &problems_of(&preset))?;
    let path = args.output.join(args.preset.file_name().unwrap_or_default());
    keep_input(&args.preset, &path)?;
    match args.to {
        Target::Json => export::json(&preset, &path)?,
    }
    Ok(writeln!(out, "{}", path.display())?)
}
