//! Less usual ways to write a glTF: pointers, integers with a point, and instances.

use crate::support::{Folder, gltf::Gltf, mentions, near, presets::changed, shared};
use animtune::{
    analysis::{level::Level, posed},
    assets::Asset,
    export::glb,
    glam::Vec3,
    import::{model::Model, model_from_bytes, read_model},
    runtime::Ground,
};
use serde_json::{Value, json};

fn sliding() -> Gltf {
    let keys = [0.0, 0.0, 0.0, 2.0, 4.0, 6.0];
    Gltf::new(json!([{ "children": [1] }, {}])).clip("slide", &[(1, "translation", "LINEAR", &[0.0, 1.0], &keys)])
}

fn halfway(model: &Model) -> Vec3 {
    posed(&model.skeleton, model.clips.first(), 0.5)[1].translation.into()
}

fn pointing_at(pointer: &str) -> Gltf {
    let mut file = sliding();
    file.json["animations"][0]["channels"][0]["target"] =
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
    file.json["extensionsUsed"] = json!(["KHR_animation_pointer"]);
    file.json["extensionsRequired"] = json!(["KHR_animation_pointer"]);
    file
}

#[test]
fn a_pointer_to_a_node_plays_and_any_other_is_a_warning() {
    let model = pointing_at("/nodes/1/translation").read().unwrap();
    assert_eq!((halfway(&model), model.warnings.len()), (Vec3::new(1.0, 2.0, 3.0), 0));
    let copy = gltf::Gltf::from_slice(&glb::write(&model)).unwrap();
    assert_eq!(copy.animations().next().unwrap().channels().next().unwrap().target().node().index(), 1);

    let glowing = pointing_at("/materials/0/emissiveFactor").read().unwrap();
    mentions(&glowing.warnings[0], &["slide", "/materials/0/emissiveFactor"]);
    mentions(pointing_at("/nodes/7/translation").read().unwrap_err(), &["node 7", "does not exist"]);
}

fn with_points(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(with_points),
        Value::Object(fields) => fields.values_mut().for_each(with_points),
        Value::Number(number) => *value = number.as_f64().into(),
        _ => {}
    }
}

#[test]
fn an_integer_may_be_written_with_a_point_and_a_fraction_is_refused() {
    let mut json: Value = serde_json::from_str(&sliding().text()).unwrap();
    json["extras"] = json!({ "mass": 2 });
    with_points(&mut json);
    let read = |text: String| model_from_bytes(text.as_bytes(), "a.gltf".as_ref());
    assert!(json.to_string().contains(r#""byteLength":24.0"#));
    let model = read(json.to_string().replace("24.0", "2.4e1")).unwrap();
    assert_eq!(halfway(&model), Vec3::new(1.0, 2.0, 3.0));
    let copy = glb::write(&model);
    assert_eq!(gltf::Gltf::from_slice(&copy).unwrap().nodes().next().unwrap().children().count(), 1);
    mentions(String::from_utf8_lossy(&copy), &[r#""mass":2.0"#]);
    mentions(read(json.to_string().replace("24.0", "23.5")).unwrap_err(), &["byteLength", "23.5"]);
}

/// Mesh 0 is a level triangle with legs of 1 m, drawn `repeats` times over.
fn tiles(nodes: Value, repeats: usize) -> Gltf {
    let mut file = Gltf::new(nodes);
    let corners = file.floats(&[0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0].repeat(repeats), 3);
    file.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": corners } }] }));
    file
}

fn stairs(steps: usize) -> Value {
    (0..steps).map(|step| json!({ "mesh": 0, "translation": [step, step, 0] })).collect()
}

#[test]
fn a_level_of_many_copies_opens_and_each_is_ground() {
    let model = tiles(stairs(2000), 2000).read().unwrap();
    let level = Level::of(&model);
    for step in [0.0, 700.0, 1999.0] {
        near(level.height_below(Vec3::new(step + 0.25, 3000.0, 0.25)).unwrap(), step.into(), 1e-3);
    }
    mentions(tiles(stairs(50_000), 2000).read().unwrap_err(), &["300000000 vertices in all the copies"]);

    // A mirrored copy that is scaled flat.
    let flat = json!([{ "mesh": 0, "translation": [0, -2, 0], "scale": [-10, 0, 10] }]);
    let level = Level::of(&tiles(flat, 1).read().unwrap());
    assert_eq!((level.floor, level.hit(Vec3::new(-4.0, 1.0, 4.0), Vec3::NEG_Y, 9.0)), (-2.0, Some(3.0)));
}

#[test]
fn the_instances_of_one_node_are_all_there_and_a_copy_keeps_them() {
    let mut file = tiles(json!([{ "mesh": 0, "translation": [0, 1, 0] }]), 1);
    let places = file.floats(&[0.0, 0.0, 0.0, 10.0, 2.0, 0.0], 3);
    let sizes = file.floats(&[1.0, 1.0, 1.0, 3.0, 3.0, 3.0], 3);
    let attributes = json!({ "TRANSLATION": places, "SCALE": sizes });
    file.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    file.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    let model = file.read().unwrap();
    for model in [model_from_bytes(&glb::write(&model), "copy.glb".as_ref()).unwrap(), model] {
        let asset = Asset::new(model);
        assert_eq!(asset.extent.max, Vec3::new(13.0, 3.0, 3.0));
        assert_eq!(asset.level().height_below(Vec3::new(11.0, 9.0, 1.0)), Some(3.0));
    }
    let one = file.floats(&[1.0; 3], 3);
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] = json!(one);
    mentions(file.read().unwrap_err(), &["nodes[0]", "instances"]);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn the_fox_plays_through_pointers_and_a_level_of_two_thousand_copies_opens() {
    let [plain, pointed] =
        ["corpus/gltf/fox.glb", "faults/models/animation_pointer.glb"].map(|file| read_model(&shared(file)).unwrap());
    assert_eq!((pointed.clips.len(), &pointed.clips), (3, &plain.clips));

    let (folder, level) = (Folder::new(), shared("faults/models/instanced_level.glb"));
    assert_eq!(read_model(&level).unwrap().parts.len(), 2000);
    folder.write("sky.json", changed("air", &[("/authoring/model", json!(level))]).to_string());
    assert!(!folder.run(&["check", "sky.json"]).ok().err.contains("cannot be shown"));
}
