//! Writes the files that are generated and committed: the built-in runner and the presets' JSON Schema.
//!
//!     cargo run --example generate

mod body;
mod gait;
mod loft;
mod rig;
mod spline;

use animtune::{export, import::model::Model};
use std::{error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let skeleton = rig::skeleton()?;
    let mut clips = vec![gait::idle(&skeleton)?];
    for gait in gait::GAITS {
        clips.push(gait.clip(&skeleton)?);
    }
    let runner = Model {
        parts: body::parts(&skeleton),
        skins: vec![rig::skin(&skeleton)],
        materials: body::materials(),
        skeleton,
        clips,
        warnings: Vec::new(),
        side_files: Vec::new(),
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    std::fs::write(root.join("assets/runner.glb"), export::glb::write(&runner))?;
    std::fs::write(root.join("presets/schema.json"), export::schema())?;
    Ok(())
}
