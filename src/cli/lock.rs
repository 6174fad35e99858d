//! `animtune lock`

use super::{
    Failure,
    measure::{Common, Measured, print},
    warn,
};
use crate::{assets::Locked, export, import::FileError};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The model, which is never changed
    model: PathBuf,
    /// The clip whose feet are to be held
    #[arg(long, value_name = "NAME|INDEX")]
    clip: String,
    /// Where to write the copy of the model that has the locked clip
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
    #[command(flatten)]
    common: Common,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let flags = &args.common.model;
    let (character, staging) = (flags.load(&args.model)?, flags.staging());
    let clip = character.model.find_clip(&args.clip).map_err(|cause| FileError::new(&args.model, cause))?;
    let Locked { asset: locked, gait } =
        character.locked(clip, &staging, None).map_err(|cause| FileError::new(&args.model, cause))?;
    export::model_copy(&locked.for_writing(&staging), &flags.typed_reference(&args.model), &args.output)?;
    for warning in export::glb::lost_textures(&locked.model) {
        warn(&args.model, warning);
    }
    print(
        &[Measured {
            file: &args.output,
            character: &locked,
            name: locked.model.clips[clip].name(),
            gait: gait.into(),
        }],
        &staging,
        &args.common,
        out,
    )
}
