//! `animtune lock`

use super::{
    Failure,
    measure::{Common, Measured, load, print},
};
use crate::{analysis::gait::Gait, export, import::FileError, preset::problem::closest_hint};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The model, which is never changed
    model: PathBuf,
    /// The clip whose feet are to be held
    #[arg(long, value_name = "NAME")]
    clip: String,
    /// Where to write the copy of the model that has the locked clip
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
    #[command(flatten)]
    common: Common,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let (character, staging, name) = (load(&args.model, &args.common)?, args.common.staging(), &args.clip);
    let hint = || closest_hint(name, character.model.clips.iter().map(|clip| clip.name()));
    let clip = character
        .model
        .clip_index(name)
        .ok_or_else(|| FileError::new(&args.model, format!("there is no clip {name:?}{}", hint())))?;
    let locked = character.locked(clip, &staging, None).map_err(|cause| FileError::new(&args.model, cause))?;
    export::model_copy(&locked.model, &args.model.to_string_lossy(), &args.output)?;
    // The velocity that the feet were pinned at is known, and need not be read back.
    let [source, result] = [&character, &locked].map(|own| own.measure(&own.model.clips[clip], &staging, None));
    let gait = Gait { velocity: source.velocity, ..result };
    print(&[Measured { file: &args.output, character: &locked, name, gait }], &args.common, out)
}
