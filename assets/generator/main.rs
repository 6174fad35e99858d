//! Writes the files that are generated and committed: the built-in models, the examples that are made from them, and
//! the presets' JSON Schema.
//!
//!     cargo run --example generate

mod acting;
mod aiming;
mod body;
mod course;
mod examples;
mod gait;
mod game;
mod loft;
mod machines;
mod props;
mod rig;
mod side_step;
mod spline;

use animtune::{
    assets::Asset,
    export,
    import::{self, model::Model},
};
use std::{error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let skeleton = rig::skeleton()?;
    let mut clips = vec![gait::idle(&skeleton)?];
    for gait in gait::GAITS {
        clips.push(gait.clip(&skeleton)?);
    }
    clips.extend([aiming::jump(&skeleton)?, aiming::sweep(&skeleton)?]);
    for gait in gait::BACKWARD {
        clips.push(gait.reversed_clip(&skeleton)?);
    }
    clips.push(side_step::clip(&skeleton, "walk_left", rig::Side::Left)?);
    clips.push(side_step::clip(&skeleton, "walk_right", rig::Side::Right)?);
    clips.extend([acting::crouch_idle(&skeleton)?, gait::CROUCHED.clip(&skeleton)?]);
    clips.extend([acting::shoot(&skeleton)?, acting::punch(&skeleton)?]);
    let runner = Model {
        parts: body::parts(&skeleton),
        skins: vec![rig::skin(&skeleton)],
        materials: body::materials(),
        skeleton,
        clips,
        ..Model::empty()
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    std::fs::write(root.join("assets/runner.glb"), export::glb::write(&runner))?;
    std::fs::write(root.join("assets/board.glb"), export::glb::write(&props::board()?))?;
    std::fs::write(root.join("assets/course.glb"), export::glb::write(&course::model()?))?;
    std::fs::write(root.join("assets/pendulum.glb"), export::glb::write(&props::pendulum()?))?;
    let runner = Asset::new(import::read_model(&root.join("assets/runner.glb"))?);
    std::fs::write(root.join("presets/aim.json"), examples::aim(&runner).to_json())?;
    std::fs::write(root.join("presets/blendspace.json"), examples::surfer(&runner).to_json())?;
    std::fs::write(root.join("presets/character.json"), examples::character(&runner)?.to_json())?;
    std::fs::write(root.join("presets/pendulum.json"), examples::pendulum().to_json())?;
    std::fs::write(root.join("presets/air.json"), examples::air().to_json())?;
    std::fs::write(root.join("presets/hierarchy.json"), machines::chin_gun().to_json())?;
    std::fs::write(root.join("presets/robot_arm.json"), machines::robot_arm().to_json())?;
    std::fs::write(root.join("presets/easing.json"), game::easing().to_json())?;
    std::fs::write(root.join("presets/schema.json"), export::schema())?;
    Ok(())
}
