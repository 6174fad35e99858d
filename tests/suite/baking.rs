//! `simulate -o OUT.glb`

use crate::support::*;
use animtune::{analysis::posed, glam::Vec3, import::read_model};
use serde_json::{Value, json};

#[test]
fn a_baked_aim_has_the_simulated_head_and_barrel_at_each_frame() {
    let (folder, example) = (Folder::new(), in_repository("presets/aim.json"));
    let args = ["simulate", example.to_str().unwrap(), "--fps", "30"];
    folder.run(&[&args[..], &["-o", "take.glb"]].concat()).ok();
    let model = read_model(&folder.path("take.glb")).unwrap();
    assert_eq!((model.clips.len(), model.clips[0].name(), model.clips[0].duration()), (1, "take", 16.0));
    for row in folder.run(&args).ok().rows() {
        let joints = posed(&model.skeleton, model.clips.first(), row["time"] as f32);
        let [head, gun] = ["head", "gun"].map(|name| joints[model.skeleton.find(name).unwrap()]);
        near(head.translation.y, row["head_y"], 1e-3);
        near(head.translation.z, row["head_z"], 1e-3);
        near(gun.transform_vector3(Vec3::Z).y, row["degrees"].to_radians().cos(), 1e-3);
    }
}

#[test]
fn a_baked_walk_stays_in_place_and_keeps_what_the_preview_does_not_show() {
    let folder = Folder::new();
    let matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 7, 0, 1];
    let mut file =
        gltf::Gltf::new(json!([{ "name": "hips", "mesh": 0, "extras": { "mine": 1 } }, { "matrix": matrix }]));
    let triangle = file.floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0], 3);
    file.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": triangle }, "targets": [{ "POSITION": triangle }], "material": 0 }] }));
    file.push("materials", json!({ "normalTexture": { "index": 0 } }));
    file.push("textures", json!({ "source": 0 }));
    file.push("images", json!({ "uri": "bumps.png" }));
    image::RgbImage::new(2, 2).save(folder.path("bumps.png")).unwrap();
    folder.write(
        "m.gltf",
        file.clip(
            "walk",
            &[(0, "translation", "LINEAR", &[0.0, 1.0, 2.0], &[0.0, 0.0, 0.0, 0.0, 0.5, 2.0, 0.0, 0.0, 4.0])],
        )
        .text(),
    );
    let take = json!({ "columns": ["time", "speed"], "rows": [[0, 1], [3, 1]] });
    let body = json!({
        "segments": [{ "from": 0, "to": 2, "slope": 2, "intercept": 0 }], "clip": "walk", "clips": [{ "name": "walk", "duration": 2 }],
        "authoring": { "model": "m.gltf", "take": take },
    });
    folder.write("p.json", preset_with("locomotion", body).to_json());
    folder.run(&["simulate", "p.json", "-o", "out/take.glb"]).ok();

    let model = read_model(&folder.path("out/take.glb")).unwrap();
    assert!(Vec3::from(posed(&model.skeleton, model.clips.first(), 2.5)[0].translation).distance(Vec3::Y * 0.5) < 1e-4);
    let json: &Value = &model.source.unwrap().json;
    assert_eq!(
        [
            &json["nodes"][0]["extras"]["mine"],
            &json["nodes"][1]["matrix"][13],
            &json["materials"][0]["normalTexture"]["index"]
        ],
        [1, 7, 0]
    );
    assert_eq!(json["meshes"][0]["primitives"][0]["targets"][0]["POSITION"], 0);
    assert!(json["images"][0]["uri"].is_null() && json["images"][0]["mimeType"] == "image/png");
    assert_eq!(json["accessors"].as_array().unwrap().len(), 3);
}

#[test]
fn a_bake_needs_a_model_and_never_replaces_it() {
    let folder = Folder::new();
    let mut preset: Value = serde_json::from_str(include_str!("../../presets/aim.json")).unwrap();
    preset["aim"]["authoring"]["model"] = json!("hero.glb");
    folder.write("a.json", preset.to_string());
    folder.run(&["simulate", "a.json", "-o", "take.glb"]).fails(1, &["needs the section's model"]);
    assert_eq!(folder.run(&["simulate", "a.json"]).ok().rows()[0]["head_y"], 1.6);
    folder.write("hero.glb", std::fs::read(in_repository("assets/runner.glb")).unwrap());
    folder.run(&["simulate", "a.json", "-o", "hero.glb"]).fails(1, &["would be lost"]);
}
