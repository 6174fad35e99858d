//! `animtune pose`

use super::{
    Failure,
    inspect::{read_model, short},
    model_flags::UpFlag,
    number_in, warn,
};
use crate::{analysis::posed, assets::stand_upright, import::FileError, preset::record::HUGE};
use glam::Mat4;
use serde_json::json;
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .glb or .gltf file, or builtin:runner
    model: PathBuf,
    /// A clip's name, or its index from 0
    #[arg(long, value_name = "NAME|INDEX")]
    clip: String,
    /// Seconds from the clip's first key; it is clamped to the clip
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = number_in(-HUGE..=HUGE))]
    time: f64,
    #[command(flatten)]
    up: UpFlag,
    /// Print each joint's world matrix as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let mut model = read_model(&args.model)?;
    if let Some(note) = stand_upright(&mut model, args.up.axis) {
        warn(&args.model, note);
    }
    let clip = &model.clips[model.find_clip(&args.clip).map_err(|cause| FileError::new(&args.model, cause))?];
    let world_from_joint = posed(&model.skeleton, Some(clip), args.time as f32);
    if !world_from_joint.iter().all(|matrix| matrix.is_finite()) {
        return Err(FileError::new(&args.model, "its transforms are so large that the pose overflows").into());
    }
    let nodes = model.skeleton.joints().iter().zip(world_from_joint);
    if args.json {
        let nodes: Vec<_> = nodes
            .map(|(joint, world)| json!({ "name": joint.name, "world": Mat4::from(world).to_cols_array().map(short) }))
            .collect();
        return Ok(writeln!(out, "{}", json!({ "nodes": nodes }))?);
    }
    writeln!(out, "{:>12} {:>12} {:>12}  node", "x", "y", "z")?;
    for (joint, world) in nodes {
        let [x, y, z] = world.translation.to_array();
        writeln!(out, "{x:>12.5} {y:>12.5} {z:>12.5}  {}", joint.name)?;
    }
    Ok(())
}
