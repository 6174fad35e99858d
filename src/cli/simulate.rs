//! `animtune simulate`

use super::{Failure, choice, keep_input, keep_other_kinds, number_in, report, warn};
use crate::{
    document::file,
    export::{glb, rows},
    import::{
        self, FileError, FileKind,
        model::{FileUnit, Model},
    },
    play::{
        Performer,
        aim::Aimer,
        air::{Glider, MARKER},
        bake::bake,
        blendspace::Surfer,
        character::{Cast, Character, files_of},
        easing::{Table, width_of},
        hierarchy::{self, Machine},
        locomotion::Walker,
        player::Player,
        problems, props,
    },
    preset::{
        AimAuthoring, AirAuthoring, BlendspaceAuthoring, EasingAuthoring, HierarchyAuthoring, LocomotionAuthoring,
        Preset, PresetError, Section, Staging, Take,
    },
    runtime::{
        Controller,
        pose::{Joint, Transform},
    },
};
use std::{
    collections::HashMap,
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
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
    /// Write the rows to a file; or, to a .glb, a copy of the model with the take as its one clip
    #[arg(short, long, value_name = "OUT.csv|OUT.glb")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    if let Some(output) = &args.output {
        std::iter::once(&args.preset).chain(&args.input).try_for_each(|input| keep_input(input, output))?;
    }
    let preset = file::read_preset_or_rig(&args.preset)?;
    let section = pick_section(args, &preset)?;
    let mut models = HashMap::new();
    let mut find = |reference: &str| {
        Some(models.entry(reference.to_owned()).or_insert_with(|| Character::load(reference).map(Arc::new)).clone())
    };
    let mut problems = problems::all(&preset.only(section), &mut find);
    problems.retain(|problem| args.input.is_none() || !problem.path.contains(".authoring.take"));
    let missing = || FileError::new(&args.preset, PresetError::NoSection(section));
    if !preset.present_sections().contains(&section) {
        return Err(missing().into());
    }
    report(&args.preset, &problems)?;
    let mut cast =
        |model: &str, staging: &Staging| Some(Cast { character: find(model)?.ok()?, staging: staging.clone() });
    match section {
        Section::Locomotion => {
            let section = preset.locomotion.as_ref().ok_or_else(missing)?;
            let LocomotionAuthoring { model, staging, take, .. } = &section.authoring;
            write(args, player::<Walker>(args, section, take)?, model, || cast(model, staging), out)
        }
        Section::Aim => {
            let section = preset.aim.as_ref().ok_or_else(missing)?;
            let AimAuthoring { model, staging, take, .. } = &section.authoring;
            let setup = (section.clone(), cast(model, staging));
            write(args, player::<Aimer>(args, &setup, take)?, model, || setup.1, out)
        }
        Section::Air => {
            let section = preset.air.as_ref().ok_or_else(missing)?;
            let AirAuthoring { model, take, .. } = &section.authoring;
            let setup = (section.clone(), cast(model, &Staging::default()));
            let marker = || vec![Joint::new(MARKER, None, Transform::IDENTITY)];
            let marked = |level: Cast| level.character.model.with_nodes(marker()).map(unstaged);
            write(args, player::<Glider>(args, &setup, take)?, model, || setup.1.and_then(marked), out)
        }
        Section::Hierarchy => {
            let section = preset.hierarchy.as_ref().ok_or_else(missing)?;
            let HierarchyAuthoring { model, take, .. } = &section.authoring;
            let own = if model.is_empty() { Some(unstaged(Model::empty())) } else { cast(model, &Staging::default()) };
            let (whole, rig) = own.map(|own| hierarchy::assemble(section, &own.character.model)).unzip();
            let setup = hierarchy::Setup { section: section.clone(), rig, ..Default::default() };
            write(args, player::<Machine>(args, &setup, take)?, model, || whole.map(unstaged), out)
        }
        Section::Easing => {
            let section = preset.easing.as_ref().ok_or_else(missing)?;
            let EasingAuthoring { model, take, .. } = &section.authoring;
            let board = || {
                let piece = if model.is_empty() { None } else { Some(cast(model, &Staging::default())?.character) };
                props::assemble(section, piece.as_deref()).map(unstaged)
            };
            write(args, player::<Table>(args, &(section.clone(), width_of(section)), take)?, model, board, out)
        }
        Section::Blendspace => {
            let section = preset.blendspace.as_ref().ok_or_else(missing)?;
            let BlendspaceAuthoring { model, staging, take, .. } = &section.authoring;
            let setup = (section.clone(), cast(model, staging));
            write(args, player::<Surfer>(args, &setup, take)?, model, || setup.1, out)
        }
    }
}

fn unstaged(model: Model) -> Cast {
    Cast { character: Arc::new(Character::new(Model { unit: FileUnit::Metres, ..model })), staging: Staging::default() }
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
                "the section has no take; record one in the window, or give one with --input TAKE.csv",
            )
            .into());
        }
        return Ok(Player::new(performer, own_take));
    };
    let (take, warnings) = import::take::read(path, &performer.controller().input_channels())?;
    warnings.iter().for_each(|warning| warn(path, warning));
    Ok(Player::new(performer, &take))
}

fn write<P: Performer>(
    args: &Args,
    player: Player<P>,
    model: &str,
    cast: impl FnOnce() -> Option<Cast>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    for file in files_of(model) {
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
            let Cast { character, staging } = &cast().ok_or_else(no_model)?;
            let clip = bake(player, character, args.fps).map_err(|cause| FileError::new(path, cause))?;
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
