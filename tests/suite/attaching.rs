//! Clips from other files: their names, scaled joints, and rigs that do not fit.

use crate::support::{
    Folder,
    fbx::{Fbx, ROOT},
    gltf::Gltf,
    mentions, near,
    presets::{self, changed},
    shared,
};
use animtune::{
    analysis::posed,
    assets::{Asset, ModelRef},
    export::glb,
    glam::{Quat, Vec3},
    import::{model::Model, model_from_bytes, read_model},
    runtime::pose::Clip,
};
use serde_json::{Value, json};
use std::path::PathBuf;

fn attached<const N: usize>(files: [PathBuf; N]) -> Model {
    Asset::load(&ModelRef::from_files(files.map(|file| file.to_str().unwrap().to_owned()))).unwrap().model
}

fn names(model: &Model) -> Vec<&str> {
    model.clips.iter().map(Clip::name).collect()
}

fn place(model: &Model, time: f32, joint: &str) -> Vec3 {
    posed(&model.skeleton, model.clips.last(), time)[model.skeleton.find(joint).unwrap()].translation.into()
}

fn vertices(model: &Model, time: f32) -> Vec<Vec3> {
    let mut found = Vec::new();
    for part in &model.parts {
        model.deform(part, &posed(&model.skeleton, model.clips.last(), time), |position, _| found.push(position));
    }
    found
}

#[track_caller]
fn same(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.distance(expected.into()) < 1e-4, "{actual} is not {expected:?}");
}

/// Gives a file a clip that moves node 0, or with `to` at zero holds it still.
fn with_clip(file: Gltf, name: &str, to: f32) -> Gltf {
    file.clip(name, &[(0, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, to, 0.0, 0.0])])
}

#[test]
fn a_files_one_clip_with_a_stock_name_is_named_after_the_file() {
    let folder = Folder::new();
    let read = |clips: &[(&str, f32)]| {
        let file = clips.iter().fold(Gltf::new(json!([{}])), |file, &(name, to)| with_clip(file, name, to));
        read_model(&folder.write("Sneak.gltf", file.text())).unwrap()
    };
    for stock in ["mixamo.com", "Armature|mixamo.com|Layer0", "Take 001"] {
        let model = read(&[(stock, 1.0)]);
        assert_eq!((names(&model), model.clip_index(stock)), (vec!["Sneak"], Some(0)));
    }
    assert_eq!(names(&read(&[("Take 001", 0.0), ("mixamo.com", 1.0)])), ["Take 001", "Sneak"]);
    assert_eq!(names(&read(&[("mixamo.com", 1.0), ("Run", 1.0)])), ["mixamo.com", "Run"]);
    assert_eq!(names(&read(&[("Crawl", 1.0)])), ["Crawl"]);
}

#[test]
fn presets_and_scripts_that_use_the_stock_name_still_work() {
    let folder = Folder::new();
    let runner = animtune::assets::read_model("builtin:runner").unwrap();
    let write = |file: &str, name: &str| {
        let mut bytes = glb::write_with_clips(&runner, &runner.clips[runner.clip_index("walk").unwrap()..][..1]);
        let mut whole = gltf::Glb::from_slice(&bytes).unwrap();
        whole.json =
            String::from_utf8_lossy(&whole.json).replace("\"walk\"", &json!(name).to_string()).into_bytes().into();
        bytes = whole.to_vec().unwrap();
        folder.write(file, bytes);
    };
    write("Stroll.glb", "oldtake");
    folder.run(&["character", "Stroll.glb", "-o", "made.json"]).ok();
    let expected = folder.run(&["simulate", "made.json", "--fps", "5"]).ok().out.replace("oldtake", "mixamo.com");
    folder.write("hero.json", folder.read("made.json").replace("oldtake", "mixamo.com"));
    write("Stroll.glb", "mixamo.com");

    assert_eq!(folder.run(&["simulate", "hero.json", "--fps", "5"]).ok().out, expected);
    folder.run(&["export", "hero.json", "--to", "gltf", "-o", "out"]).ok();
    assert_eq!(folder.run(&["check", "hero.json", "out/hero.json"]).ok().err, "");
    let clips_in = |file: &str| -> Vec<String> {
        let file = gltf::Gltf::open(folder.path(file)).unwrap();
        file.animations().map(|clip| clip.name().unwrap().to_owned()).collect()
    };
    assert_eq!(clips_in("out/hero.glb")[..3], ["mixamo.com", "mixamo.com.locked", "mixamo.com.stride"]);
    mentions(folder.run(&["measure", "Stroll.glb", "--clip", "mixamo.com"]).ok().out, &["Stroll"]);
    folder.run(&["lock", "Stroll.glb", "--clip", "mixamo.com", "-o", "held.glb"]).ok();
    assert_eq!(clips_in("held.glb"), ["mixamo.com"]);
}

#[test]
fn a_clip_that_is_both_idle_and_jump_is_exported_once() {
    let folder = Folder::new();
    let idle = presets::example("aim")["aim"]["idle_clip"].clone();
    folder.export("hero", &changed("aim", &[("/jump_clip", idle)]), "gltf");
    let model = read_model(&folder.path("out/hero.glb")).unwrap();
    assert_eq!(
        names(&model).into_iter().filter(|name| name.contains(".base")).collect::<Vec<_>>(),
        ["idle.base", "jog.base"]
    );
}

/// Three of Maya's joints, a metre apart along X, and their numbers in the file.
fn maya_arm() -> (Fbx, [usize; 3]) {
    let mut file = Fbx::default();
    let shoulder = file.joint("shoulder", ROOT, [0.0; 3]);
    let elbow = file.joint("elbow", shoulder, [100.0, 0.0, 0.0]);
    let wrist = file.joint("wrist", elbow, [100.0, 0.0, 0.0]);
    (file, [shoulder, elbow, wrist])
}

#[test]
fn a_clip_scales_a_maya_joints_skin_and_not_the_joints_below_it() {
    let folder = Folder::new();
    let (mut body, [shoulder, ..]) = maya_arm();
    let sleeve = body.node("sleeve", ROOT, "");
    let mesh = body.triangle(sleeve);
    body.skin(mesh, shoulder);
    let (mut clip, [shoulder, elbow, wrist]) = maya_arm();
    clip.animate(shoulder, "Lcl Scaling", [1.0; 3], [2.0, 3.0, 1.0]);
    clip.animate(elbow, "Lcl Rotation", [0.0; 3], [0.0, 0.0, 90.0]);
    clip.animate(wrist, "Lcl Translation", [50.0, 0.0, 0.0], [50.0, 0.0, 0.0]);
    let (fbx, clip) = (folder.write("body.fbx", body.text()), folder.write("swell.fbx", clip.text()));
    let converted = folder.write("body.glb", glb::write(&read_model(&fbx).unwrap()));
    for body in [fbx, converted] {
        let model = attached([body, clip.clone()]);
        assert_eq!(model.warnings, [""; 0]);
        for model in [model_from_bytes(&glb::write(&model), "copy.glb".as_ref()).unwrap(), model] {
            // The upper arm is twice as long. The forearm keeps the half metre that the clip gives it.
            same(place(&model, 1.0, "wrist"), [2.0, 0.5, 0.0]);
            let corners = vertices(&model, 1.0);
            same(corners[0] + corners[1] + corners[2], [2.0, 3.0, 0.0]);
        }
    }
}

/// A leg that hangs straight down at rest, with each joint's axes turned by its `turns`, and a clip if it `moves`.
fn leg(turns: [Quat; 5], moves: bool) -> Gltf {
    let node = |(index, name): (usize, &str)| {
        let above = index.checked_sub(1).map_or(Quat::IDENTITY, |above| turns[above]).inverse();
        let mut node = json!({ "name": name, "rotation": (above * turns[index]).to_array() });
        node["translation"] = json!((above * Vec3::new(0.0, -0.4, 0.0)).to_array());
        if index < 4 {
            node["children"] = json!([index + 1]);
        }
        node
    };
    let nodes: Value = ["hips", "thigh", "shin", "foot", "toe"].into_iter().enumerate().map(node).collect();
    if moves { with_clip(Gltf::new(nodes), "kick", 1.0) } else { Gltf::new(nodes) }
}

#[test]
fn a_rig_with_the_same_names_and_other_axes_is_retargeted_by_those_names() {
    let folder = Folder::new();
    let hero = folder.write("hero.gltf", leg([Quat::IDENTITY; 5], false).text());
    let about = |axis: Vec3, degrees: f32| Quat::from_axis_angle(axis, degrees.to_radians());
    let rolled = [0.0, 90.0, 0.0, 180.0, 0.0].map(|degrees| about(Vec3::Y, degrees));
    for turns in [[about(Vec3::Z, 180.0); 5], [about(Vec3::Z, 90.0); 5], [about(Vec3::Z, 45.0); 5], rolled] {
        let model = attached([hero.clone(), folder.write("kick.gltf", leg(turns, true).text())]);
        assert_eq!(model.warnings, [""; 0]);
        same(place(&model, 1.0, "toe"), [1.0, -1.6, 0.0]);
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn mayas_scaled_clip_plays_on_its_mesh_as_in_the_file_that_has_both() {
    let path = |ending: &str| shared(&format!("corpus/fbx/maya_game_sausage_7500_{ending}.fbx"));
    let (dressed, whole) = (attached([path("binary"), path("binary_deform")]), attached([path("ascii_combined")]));
    assert_eq!(dressed.warnings, [""; 0]);
    near(place(&dressed, 0.3, "joint3").y, 0.0096, 1e-4);
    for time in [0.0, 0.3, 0.45, 0.6, 0.8] {
        let (own, wanted) = (vertices(&dressed, time), vertices(&whole, time));
        assert!(own.len() > 20 && own.len() == wanted.len());
        assert!(own.iter().zip(wanted).all(|(own, wanted)| own.distance(wanted) < 1e-5), "at {time} s");
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn mixamos_glbs_make_a_set() {
    let folder = Folder::new();
    let path = |file: &str| shared(&format!("faults/models/{file}"));
    folder
        .run(&["measure", path("Idle.glb").to_str().unwrap(), path("Walk.glb").to_str().unwrap(), "-o", "set.json"])
        .ok();
    let set = &folder.json("set.json")["locomotion"];
    assert_eq!([&set["idle_clip"], &set["gaits"][0]["clip"]], ["Idle", "Walk"]);
}
