//! `animtune character`

use super::{
    Failure, keep_input,
    model_flags::{ModelFlags, tell_about},
    warn,
};
use crate::{
    assets::Asset,
    document::file,
    import::{FileError, stem},
    preset::{Preset, Section, problem::closest_hint},
    sections::{
        character::{setup, stages},
        kind_of,
        locomotion::left_out,
        sharing, workshop,
    },
};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The character, and then any files whose clips are attached to it
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// Play this clip, in place of the likely ones; may be given again
    #[arg(long = "clip", value_name = "NAME")]
    clips: Vec<String>,
    #[command(flatten)]
    flags: ModelFlags,
    /// The preset to write. One that is there keeps its other sections
    #[arg(short, long, value_name = "PRESET")]
    output: PathBuf,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let path = &args.output;
    for model in &args.models {
        keep_input(model, path)?;
    }
    let mut preset =
        if path.exists() { file::read_preset(path)? } else { Preset { name: stem(path), ..Preset::default() } };
    let reference = workshop::kept_for(&preset, args.flags.whole_reference(&args.models));
    let asset = Asset::load(&reference)?;
    let names = || asset.model.clips.iter().map(|clip| clip.name());
    if let Some(missing) = args.clips.iter().find(|wanted| asset.model.clip_index(wanted).is_none()) {
        let cause = format!("there is no clip {missing:?}{}", closest_hint(missing, names()));
        return Err(FileError::new(&args.models[0], cause).into());
    }
    super::warn_of_text(path);

    // A locomotion section's samples and units stay, and so do the settings of a character on the same model.
    let is_new = preset.model(Section::Character).file != reference.file;
    let is_same_model = preset.model(Section::Locomotion).file == reference.file;
    if let Some(locomotion) = preset.locomotion.as_mut().filter(|_| !is_same_model) {
        locomotion.authoring.staging = Default::default();
        locomotion.authoring.corrections.clear();
    }
    let sections = sharing::showing(&mut preset, &reference.file);
    for &section in [Section::Locomotion].iter().chain(&sections) {
        kind_of(section).use_model(&mut preset, &reference, &asset, false);
    }
    if is_new || preset.locomotion.is_none() {
        setup::start(&mut preset, &reference, &asset);
    }
    if let Some(unit_scale) = args.flags.unit_scale {
        sharing::set_unit(&mut preset, &reference.file, unit_scale);
    }

    let mut locomotion = preset.locomotion.clone().unwrap_or_default();
    tell_about(&args.models[0], &asset, &locomotion.authoring.staging);
    let skipped = if args.clips.is_empty() {
        setup::measure_likely(&mut locomotion, &asset, Vec::new())
    } else {
        setup::measure_named(&mut locomotion, &asset, args.clips.clone())
    };
    let mut skipped = skipped.map_err(|cause| {
        FileError::new(
            path,
            format!("not written: {cause}; `animtune measure` shows each clip's speed, and more files can add clips"),
        )
    })?;
    let summary = setup::summary(&locomotion);
    setup::adopt_locomotion(&mut preset, locomotion);
    stages::follow_gaits(&mut preset, &asset, true);
    if args.clips.is_empty() {
        left_out::except(&mut skipped, &stages::clips(&preset));
    }
    for clip in skipped {
        warn(path, clip);
    }
    file::write_preset(&preset, path)?;
    Ok(writeln!(out, "{}: {summary}; {}", path.display(), stages::summary(&preset))?)
}
