//! `animtune simulate`

use super::{Failure, choice, keep_input, keep_other_kinds, number_in, report, warn};
use crate::{
    assets::{ModelCache, ModelRef, StagedModel},
    document::{body_file, file},
    export::{glb, rows},
    import::{self, FileError, FileKind},
    playback::{Performer, bake::bake, player::Player},
    preset::{Preset, PresetError, Section, Take},
    sections::{character, kind_of, problems},
};
use std::{
    io::Write,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The preset, or the rig as XML, to play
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
    /// Bake the character in the world, going and turning as the take says
    #[arg(long)]
    travel: bool,
    /// Write the rows to a file; or, to a .glb, a copy of the model with the take as its one clip
    #[arg(short, long, value_name = "OUT.csv|OUT.glb")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    if let Some(output) = &args.output {
        std::iter::once(&args.preset).chain(&args.input).try_for_each(|input| keep_input(input, output))?;
    }
    let preset = file::read_preset_or_rig(&args.preset)?;
    super::warn_of_text(&args.preset);
    let section = pick_section(args, &preset)?;
    if args.travel && section != Section::Character {
        return Err(Failure::Usage(format!("--travel is for the character section, and not for {section}")));
    }
    let cache = ModelCache::default();
    let mut problems = problems::all(&preset.only(&[section]), |reference| Some(cache.find(reference)));
    // Only the take that is played matters.
    let own_take = format!("{section}.authoring.take");
    problems.retain(|problem| {
        !problem.path.contains(".authoring.take") || (args.input.is_none() && problem.path.starts_with(&own_take))
    });
    if !preset.present_sections().contains(&section) {
        return Err(FileError::new(&args.preset, PresetError::NoSection(section)).into());
    }
    report(&args.preset, &problems)?;
    let preview = match (section, body_file::beside(&preset, &args.preset)) {
        (Section::Character, Some(body)) => character::exported_preview(&preset, &body_file::read(&body)?),
        (Section::Character, None) => character::world_preview(&preset, &cache, args.travel),
        _ => kind_of(section).preview(&preset, &cache),
    };
    let preview = preview.map_err(|error| FileError::new(&args.preset, error))?;
    let player = player(args, preview.performer, &preset.take(section).cloned().unwrap_or_default())?;
    write(args, player, &preset.model(section), preview.posed_model, out)
}

fn pick_section(args: &Args, preset: &Preset) -> Result<Section, Failure> {
    match (args.section, preset.present_sections().as_slice()) {
        (Some(section), _) | (None, &[section]) => Ok(section),
        // A character plays the sections that it is written with.
        (None, present)
            if preset.character.is_some() && preset.only(&[Section::Character]).present_sections() == present =>
        {
            Ok(Section::Character)
        }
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

fn player<P: Performer>(args: &Args, performer: P, own_take: &Take) -> Result<Player<P>, Failure> {
    let Some(path) = &args.input else {
        if own_take.rows.is_empty() {
            return Err(FileError::new(
                &args.preset,
                "the section has no take; record one in the window, or give one with --input TAKE.csv",
            )
            .into());
        }
        return Ok(Player::new(performer, own_take));
    };
    let (take, warnings) = import::take::read(path, &performer.any_controller().inputs())?;
    warnings.iter().for_each(|warning| warn(path, warning));
    Ok(Player::new(performer, &take))
}

fn write<P: Performer>(
    args: &Args,
    player: Player<P>,
    model: &ModelRef,
    staged: impl FnOnce() -> Option<StagedModel>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    for file in model.files() {
        args.output.iter().try_for_each(|path| keep_input(Path::new(file), path))?;
    }
    match &args.output {
        None => Ok(rows::write(player, args.fps, out)?),
        Some(path) if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb")) => {
            keep_other_kinds(path, FileKind::Model)?;
            let no_model = || {
                FileError::new(
                    &args.preset,
                    "a .glb needs the section's model; set authoring.model to a file that opens",
                )
            };
            let StagedModel { asset: character, staging } = &staged().ok_or_else(no_model)?;
            let clip = bake(player, character, args.fps).map_err(|cause| FileError::new(path, cause))?;
            glb::lost_textures(&character.model).iter().for_each(|warning| warn(path, warning));
            Ok(file::write_bytes(path, &glb::write_with_clips(&character.for_writing(staging), &[clip]))?)
        }
        Some(path)
            if path
                .extension()
                .is_some_and(|end| ["gltf", "fbx", "json"].iter().any(|wrong| end.eq_ignore_ascii_case(wrong))) =>
        {
            Err(Failure::Usage(format!("{}: simulate writes .csv or .glb", path.display())))
        }
        Some(path) => {
            keep_other_kinds(path, FileKind::Log)?;
            Ok(file::write_with(path, |out| rows::write(player, args.fps, out))?)
        }
    }
}
