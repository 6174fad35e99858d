//! Measuring every clip of a model, against reading it and posing each frame once.
//!
//!     cargo bench --bench measure
//!
//! The model is gltf/knight.glb in `ANIMTUNE_CORPUS`, or else the built-in runner.

use animtune::{
    assets::{Asset, ModelRef, read_model},
    preset::Staging,
    runtime::pose::Pose,
};
use std::{hint::black_box, time::Instant};

const FRAMES_PER_SECOND: f32 = 30.0;

fn best_seconds(work: impl Fn()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..5).map(time).fold(f64::INFINITY, f64::min)
}

fn main() {
    let path = std::env::var("ANIMTUNE_CORPUS")
        .map_or("builtin:runner".to_owned(), |corpus| format!("{corpus}/gltf/knight.glb"));
    let posing = best_seconds(|| {
        let model = read_model(&path).unwrap();
        let (mut pose, mut matrices) = (Pose::rest(&model.skeleton), Vec::new());
        for clip in &model.clips {
            for frame in 0..=(clip.duration() * FRAMES_PER_SECOND).round() as u32 {
                clip.sample(frame as f32 / FRAMES_PER_SECOND, &mut pose);
                pose.model_matrices(&model.skeleton, &mut matrices);
                black_box(&matrices);
            }
        }
    });
    let measuring = best_seconds(|| {
        let character = Asset::load(&ModelRef::new(&path)).unwrap();
        character
            .model
            .clips
            .iter()
            .for_each(|clip| drop(black_box(character.measure(clip, &Staging::default(), None))));
    });
    println!(
        "reading and posing {:.1} ms, reading and measuring {:.1} ms, ratio {:.2}",
        1e3 * posing,
        1e3 * measuring,
        measuring / posing
    );
}
