//! `animtune simulate`

use super::{Failure, choice, keep_input, number_in, report, warn};
use crate::{
    document::file,
    export::rows,
    import::{self, FileError},
    play::{Performer, locomotion::Walker, player::Player},
    preset::{Preset, PresetError, Problem, Section, Take},
    runtime::Controller,
};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The preset to play
    preset: PathBuf,
    /// The section to play, where the preset has several
    #[arg(long, value_name = "NAME", value_parser = choice::<Section>())]
    section: Option<Section>,
    /// Play this take in place of the preset's own
    #[arg(long, value_name = "TAKE.csv")]
    input: Option<PathBuf>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "60", value_parser = number_in(0.1..=100_000.0))]
    fps: f64,
    /// Write to this file in place of standard output
    #[arg(short, long, value_name = "OUT.csv")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    if let Some(output) = &args.output {
        std::iter::once(&args.preset).chain(&args.input).try_for_each(|input| keep_input(input, output))?;
    }
    let preset = file::read_preset(&args.preset)?;
    let section = pick_section(args, &preset)?;
    let is_relevant = |problem: &Problem| {
        let is_replaced = args.input.is_some() && problem.path.contains(".authoring.take");
        !is_replaced && (problem.path.starts_with(&format!("{section}.")) || !problem.path.contains('.'))
    };
    report(&args.preset, &preset.problems().into_iter().filter(is_relevant).collect::<Vec<_>>())?;
    let missing = || FileError::new(&args.preset, PresetError::NoSection(section));
    match section {
        Section::Locomotion => {
            let section = preset.locomotion.as_ref().ok_or_else(missing)?;
            write_rows(args, player::<Walker>(args, section, &section.authoring.take)?, out)
        }
    }
}

fn pick_section(args: &Args, preset: &Preset) -> Result<Section, Failure> {
    match (args.section, preset.present_sections().as_slice()) {
        (Some(section), _) | (None, &[section]) => Ok(section),
        (None, []) => Err(FileError::new(&args.preset, "the preset has no section to play").into()),
        (None, several) => {
            let names = several.iter().map(Section::to_string).collect::<Vec<_>>().join(", ");
            Err(Failure::Usage(format!(
                "{} has several sections; choose one of {names} with --section",
                args.preset.display()
            )))
        }
    }
}

fn player<P: Performer>(args: &Args, setup: &P::Setup, own_take: &Take) -> Result<Player<P>, Failure> {
    let performer = P::new(setup).map_err(|error| FileError::new(&args.preset, error))?;
    let Some(path) = &args.input else {
        if own_take.rows.is_empty() {
            return Err(FileError::new(
                &args.preset,
                "the preset has no take, as exports do not; give one with --input TAKE.csv",
            )
            .into());
        }
        return Ok(Player::new(performer, own_take));
    };
    let (take, warnings) = import::take::read(path, &performer.controller().input_channels())?;
    warnings.iter().for_each(|warning| warn(path, warning));
    Ok(Player::new(performer, &take))
}

fn write_rows<P: Performer>(args: &Args, player: Player<P>, out: &mut dyn Write) -> Result<(), Failure> {
    match &args.output {
        Some(path) => Ok(file::write_with(path, |out| rows::write(player, args.fps, out))?),
        None => Ok(rows::write(player, args.fps, out)?),
    }
}
