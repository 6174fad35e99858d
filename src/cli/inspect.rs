//! `animtune inspect`

use super::{Failure, warn};
use crate::{assets as character, import::model::Model};
use serde_json::json;
use std::{
    io::Write,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .glb or .gltf file, or builtin:runner
    model: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Reads a model and prints its warnings.
pub(super) fn read_model(path: &Path) -> Result<Model, Failure> {
    let model = character::read_model(&path.to_string_lossy())?;
    model.warnings.iter().for_each(|warning| warn(path, warning));
    Ok(model)
}

/// An `f32` as the JSON number with the same shortest digits.
pub(super) fn short(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let model = read_model(&args.model)?;
    let joints = model.skeleton.joints();
    if args.json {
        let nodes: Vec<_> = joints.iter().map(|joint| json!({ "name": joint.name, "parent": joint.parent })).collect();
        let clips: Vec<_> =
            model.clips.iter().map(|clip| json!({ "name": clip.name(), "duration": short(clip.duration()) })).collect();
        return Ok(writeln!(out, "{:#}", json!({ "nodes": nodes, "clips": clips, "warnings": model.warnings }))?);
    }
    writeln!(out, "{} nodes:", joints.len())?;
    for &joint in model.skeleton.parents_first() {
        let depth = model.skeleton.chain_to_root(joint).take(40).count();
        writeln!(out, "{joint:>5}{}{}", "  ".repeat(depth), joints[joint].name)?;
    }
    writeln!(out, "{} clips:", model.clips.len())?;
    for (index, clip) in model.clips.iter().enumerate() {
        writeln!(out, "{index:>5}  {:>8.3} s  {}", clip.duration(), clip.name())?;
    }
    Ok(())
}
