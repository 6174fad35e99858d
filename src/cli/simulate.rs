//! `animtune simulate`

use super::{Failure, choice, keep_input, keep_other_kinds, playing::PlayFlags, warn};
use crate::{
    assets::{ModelCache, ModelRef, StagedModel},
    document::{body_file, file},
    export::{glb, rows},
    import::{FileError, FileKind},
    playback::{Performer, bake::bake, player::Player},
    preset::{Preset, Section},
    sections::{character, kind_of},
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
    #[command(flatten)]
    play: PlayFlags,
    /// Bake the character in the world, going and turning as the take says
    #[arg(long)]
    travel: bool,
    /// Write the rows to a file; or, to a .glb, a copy of the model with the take as its one clip
    #[arg(short, long, value_name = "OUT.csv|OUT.glb")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    if let Some(output) = &args.output {
        for input in [&args.preset].into_iter().chain(&args.play.input).chain(&args.play.level) {
            keep_input(input, output)?;
        }
    }
    let mut preset = file::read_preset_or_rig(&args.preset)?;
    super::warn_of_text(&args.preset);
    let section = pick_section(args, &preset)?;
    for (flag, is_given) in [("--travel", args.travel), ("--level", args.play.level.is_some())] {
        if is_given && section != Section::Character {
            return Err(Failure::Usage(format!("{flag} is for the character section, and not for {section}")));
        }
    }
    if let Some((character, output)) = preset.character.as_ref().zip(args.output.as_ref()) {
        keep_input(Path::new(&character.authoring.level), output)?;
    }
    let cache = ModelCache::default();
    args.play.prepare(&mut preset, &args.preset, section, &cache)?;
    let preview = match (section, body_file::beside(&preset, &args.preset)) {
        (Section::Character, Some(body)) => character::exported_preview(&preset, body_file::read(&body)?, &cache),
        (Section::Character, None) => character::world_preview(&preset, &cache, args.travel),
        _ => kind_of(section).preview(&preset, &cache),
    };
    let preview = preview.map_err(|error| FileError::new(&args.preset, error))?;
    let player =
        args.play.player(preview.performer, &preset.take(section).cloned().unwrap_or_default(), &args.preset)?;
    write(args, player, &preset.model(section), preview.posed_model, out)
}

fn pick_section(args: &Args, preset: &Preset) -> Result<Section, Failure> {
    match (args.section.or_else(|| preset.main_section()), preset.present_sections().as_slice()) {
        (Some(section), _) => Ok(section),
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
        None => Ok(rows::write(player, args.play.fps, out)?),
        Some(path) if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb")) => {
            keep_other_kinds(path, FileKind::Model)?;
            let no_model = || {
                FileError::new(
                    &args.preset,
                    "a .glb needs the section's model; set authoring.model to a file that opens",
                )
            };
            let StagedModel { asset: character, staging } = &staged().ok_or_else(no_model)?;
            let clip = bake(player, character, args.play.fps).map_err(|cause| FileError::new(path, cause))?;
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
            Ok(file::write_with(path, |out| rows::write(player, args.play.fps, out))?)
        }
    }
}
