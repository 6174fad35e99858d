//! `animtune export`

use super::{Failure, choice, keep_input, report, say, warn};
use crate::{
    assets::ModelCache,
    document::file,
    export::{
        folder::Replacing,
        plan::{Request, plan},
        target::Target,
    },
    import::FileError,
    preset::{PresetError, Section},
    sections::problems,
};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The preset, or the rig as XML, to export
    preset: PathBuf,
    /// What to write
    #[arg(long, value_name = "TARGET", value_parser = choice::<Target>())]
    to: Target,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// A section to export, in place of all; it may be repeated
    #[arg(long, value_name = "NAME", value_parser = choice::<Section>())]
    section: Vec<Section>,
    /// The Godot addon's library, in place of the one that is found; it may be repeated, for other platforms
    #[arg(long, value_name = "FILE")]
    godot_library: Vec<PathBuf>,
    /// A file of the C library, for c and unity, in place of those that are found; it may be repeated
    #[arg(long, value_name = "FILE")]
    c_library: Vec<PathBuf>,
    /// List the files, and write none
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let whole = file::read_preset_or_rig(&args.preset)?;
    super::warn_of_text(&args.preset);
    if let Some(&missing) = args.section.iter().find(|section| !whole.present_sections().contains(section)) {
        return Err(FileError::new(&args.preset, PresetError::NoSection(missing)).into());
    }
    let mut sections = if args.section.is_empty() { whole.present_sections() } else { args.section.clone() };
    sections.retain(|&section| args.to != Target::Xml || section == Section::Hierarchy);
    let (preset, cache) = (whole.only(&sections), ModelCache::default());
    let mut file_name = PathBuf::from(args.preset.file_name().unwrap_or_default());
    if file::is_rig(&args.preset) {
        file_name.set_extension("json");
    }
    if !sections.is_empty() {
        report(&args.preset, &problems::all(&preset, |reference| Some(cache.find(reference))))?;
    }
    let request = Request {
        preset,
        file_name,
        origin: Some(args.preset.clone()),
        target: args.to,
        folder: args.output.clone(),
        godot_libraries: args.godot_library.clone(),
        c_libraries: args.c_library.clone(),
    };
    let plan = plan(&request, &cache).map_err(|cause| FileError::new(&args.preset, cause))?;
    plan.warnings.iter().for_each(|warning| warn(&args.preset, warning));
    let paths: Vec<PathBuf> = plan.files.iter().map(|file| args.output.join(&file.path)).collect();
    paths.iter().try_for_each(|path| keep_input(&args.preset, path))?;
    // Scripts read these two targets' one line as the path.
    let wants_one = matches!(args.to, Target::Json | Target::Xml) && !args.dry_run;
    let replacing = if wants_one { Replacing::MainFile } else { Replacing::OwnOnly };
    let warnings = if args.dry_run { plan.remarks() } else { plan.write(replacing)? };
    warnings.iter().for_each(|warning| say("warning", warning));
    let listed = &paths[..if wants_one { 1 } else { paths.len() }];
    Ok(listed.iter().try_for_each(|path| writeln!(out, "{}", path.display()))?)
}
