//! GLBs in Khronos's validator and in three.js.

use super::{everything, run};
use crate::support::{Folder, in_repository, presets::changed, shared};
use animtune::{analysis::posed, glam::Mat4, import::read_model};
use serde_json::json;

/// Checks a GLB with the validator, and gives how far three.js's poses are from ours, as a share of the model's size.
fn gap_in_three(folder: &Folder, file: &str) -> f32 {
    let script = in_repository("tests/engines/glb.mjs");
    let report = run(folder, "node", &[script.to_str().unwrap(), file, "0", "0.37", "0.81"]).ok().json();
    assert_eq!(report["errors"], json!([]), "{file}");
    let (model, mut worst) = (read_model(&folder.path(file)).unwrap(), 0.0_f32);
    assert_eq!(report["poses"].as_array().unwrap().len(), 3 * model.clips.len(), "{file}");
    for pose in report["poses"].as_array().unwrap() {
        let clip = &model.clips[model.clip_index(pose["clip"].as_str().unwrap()).unwrap()];
        let ours = posed(&model.skeleton, Some(clip), pose["time"].as_f64().unwrap() as f32);
        let size = ours.iter().map(|matrix| matrix.translation.length()).fold(1e-3, f32::max);
        let theirs: Vec<(usize, [f32; 16])> = serde_json::from_value(pose["worlds"].clone()).unwrap();
        assert!(!theirs.is_empty());
        for (node, columns) in theirs {
            let (theirs, ours) = (Mat4::from_cols_array(&columns), Mat4::from(ours[node]));
            let turn = (0..3).map(|axis| theirs.col(axis).distance(ours.col(axis)) / ours.col(axis).length().max(1e-3));
            worst = turn.fold(worst.max(theirs.w_axis.distance(ours.w_axis) / size), f32::max);
        }
    }
    assert!(worst < 1e-3, "{file}: {worst}");
    worst
}

#[test]
#[ignore = "needs Node, and the corpus"]
fn every_glb_is_valid_and_three_js_poses_it_as_we_do() {
    let folder = Folder::new();
    let mut files: Vec<String> =
        everything().iter().flat_map(|(name, preset)| folder.export(name, preset, "gltf")).collect();
    let corpus = |path: &str| shared(&format!("corpus/{path}")).display().to_string();
    for (index, path) in [
        "gltf/knight.glb",
        "gltf/fox_meshopt.glb",
        "gltf/cesium_man_draco.glb",
        "fbx/pab_walk.fbx",
        "bvh/cmu_16_35.bvh",
    ]
    .iter()
    .enumerate()
    {
        let [preset, locked, take] = ["json", "locked.glb", "take.glb"].map(|end| format!("set{index}.{end}"));
        let clip = folder.run(&["measure", &corpus(path), "-o", &preset]).ok();
        let clip = folder.json(&preset)["locomotion"]["gaits"][0]["clip"].as_str().unwrap_or(&clip.err).to_owned();
        folder.run(&["lock", &corpus(path), "--clip", &clip, "-o", &locked]).ok();
        folder.run(&["simulate", &preset, "-o", &take]).ok();
        files.extend(
            folder
                .run(&["export", &preset, "--to", "gltf", "-o", "out"])
                .ok()
                .out
                .lines()
                .map(String::from)
                .chain([locked, take]),
        );
    }
    // Any model can be a level, or a piece on the board.
    for kind in ["gltf", "fbx"] {
        for path in std::fs::read_dir(corpus(kind)).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            if path.extension().unwrap() != "bin" {
                files.extend(folder.export(name, &changed("air", &[("/authoring/model", json!(path))]), "gltf"));
            }
        }
    }
    files.extend(folder.export(
        "piece",
        &changed("easing", &[("/authoring/model", json!(corpus("gltf/fox.glb")))]),
        "gltf",
    ));
    files.extend(
        ["runner", "board", "pendulum"].map(|name| in_repository(&format!("assets/{name}.glb")).display().to_string()),
    );
    files.retain(|file| file.ends_with(".glb"));
    let worst = files.iter().map(|file| gap_in_three(&folder, file)).fold(0.0, f32::max);
    println!("figure: {} GLBs have no errors, and three.js differs by at most {worst:e}", files.len());
    let morphs = gltf::Gltf::open(folder.path("out/morph_cube.glb")).unwrap();
    assert!(
        morphs
            .animations()
            .next()
            .unwrap()
            .channels()
            .any(|channel| channel.target().property() == gltf::animation::Property::MorphTargetWeights)
    );
}
