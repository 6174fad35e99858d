//! The character section through its commands: setting up, playing takes, and baking them.

use crate::{measure::corpus, support::*};
use animtune::{
    analysis::posed,
    assets::{RUNNER, read_model},
    export::glb,
    glam::{Quat, Vec3, Vec3Swizzles},
    import::model::Model,
    runtime::pose::{Joint, Transform},
};
use serde_json::json;
use std::collections::HashMap;

/// A folder with `hero.json`.
pub fn hero(args: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.run(&[&["character", "-o", "hero.json"], args].concat()).ok();
    folder
}

pub fn pab_files() -> [String; 5] {
    ["arnaud", "jog", "locomotions", "run", "walk"].map(|name| corpus(&format!("fbx/pab_{name}.fbx")))
}

fn played(folder: &Folder, take: &str) -> Vec<HashMap<String, f64>> {
    folder.write("take.csv", take);
    folder.run(&["simulate", "hero.json", "--input", "take.csv"]).ok().rows()
}

/// Writes `take.txt`, which strafes, aims, jumps, acts and changes to the set of gaits whose name it gives.
pub fn write_take_of_every_stage(folder: &Folder) -> String {
    let set = folder.json("hero.json")["character"]["sets"][0]["name"].as_str().unwrap().to_owned();
    let columns = format!(
        "time,velocity_x,velocity_z,yaw,aiming,target_x,target_y,target_z,jump,action.attack,action.shoot,set.{set}"
    );
    let take = [
        "0,0,0,0,0,3,2,9,,,,0",
        "0.3,1,0,0,1,3,2,9,,,,0",
        "1.2,1,0.5,0,1,3,2,9,,,1,0",
        "1.6,0,2,0,1,-6,0,4,1,,,0",
        "2,0,2,0,1,-6,0,4,,1,,0",
        "3,0,1,20,1,-6,1,-4,,,,1",
        "4,0,0,20,0,-6,1,-4,,1,,1",
        "5.5,0,0,20,0,-6,1,-4,,,,0",
    ];
    folder.write("take.txt", format!("{columns}\n{}\n", take.join("\n")));
    set
}

/// The model with a take baked into it.
pub fn baked(folder: &Folder, more: &[&str]) -> Model {
    folder.run(&[&["simulate", "hero.json", "--section", "character", "-o", "take.glb"], more].concat()).ok();
    read_model(folder.path("take.glb").to_str().unwrap()).unwrap()
}

/// A joint's place at 60 frames a second.
pub fn path_of(model: &Model, joint: &str) -> Vec<Vec3> {
    let (clip, joint) = (&model.clips[0], model.skeleton.find(joint).unwrap());
    let place = |frame: u32| posed(&model.skeleton, Some(clip), frame as f32 / 60.0)[joint].translation.into();
    (0..=(60.0 * clip.duration()).round() as u32).map(place).collect()
}

/// Each step's slide, in centimetres: the widest span of a stay of 50 ms or more within 1.5 cm of the planted height.
pub fn slides_cm_at(toe: &[Vec3], fps: f32) -> Vec<f32> {
    let mut heights: Vec<f32> = toe.iter().map(|place| place.y).collect();
    heights.sort_by(f32::total_cmp);
    let planted = heights[heights.len() / 10];
    let span =
        |stay: &[Vec3]| stay.iter().flat_map(|a| stay.iter().map(|b| a.xz().distance(b.xz()))).fold(0.0, f32::max);
    toe.split(|place| (place.y - planted).abs() > 0.015)
        .filter(|stay| stay.len() as f32 / fps >= 0.05)
        .map(|stay| 100.0 * span(stay))
        .collect()
}

#[test]
fn the_command_finds_the_gaits_and_names_the_model_once() {
    let folder = Folder::new();
    folder.write("art/hero.glb", std::fs::read(in_repository("assets/runner.glb")).unwrap());
    mentions(
        folder.run(&["character", "art/hero.glb", "-o", "hero.json"]).ok().out,
        &["idle", "walk at 1.", "run at "],
    );
    let preset = folder.json("hero.json");
    for (gait, speed) in preset["locomotion"]["gaits"].as_array().unwrap().iter().zip([1.4, 3.0, 5.0]) {
        near(gait["speed"].as_f64().unwrap(), speed, 0.02 * speed);
    }
    assert_eq!(preset["character"]["authoring"]["model"], "art/hero.glb");
    assert_eq!(folder.read("hero.json").matches("hero.glb").count(), 1);
    assert_eq!(folder.run(&["check", "hero.json"]).ok().err, "");
    // The sections that it plays have its model.
    folder.run(&["simulate", "hero.json", "--section", "locomotion", "-o", "lab.glb"]).ok();

    folder.run(&["character", "art/hero.glb", "--clip", "jog", "--unit-scale", "2", "-o", "hero.json"]).ok();
    let preset = folder.json("hero.json");
    assert_eq!(preset["locomotion"]["gaits"].as_array().unwrap().len(), 1);
    near(preset["locomotion"]["gaits"][0]["speed"].as_f64().unwrap(), 6.0, 0.1);
    assert_eq!(preset["character"]["authoring"]["staging"]["unit_scale"], 2.0);
    assert_eq!(folder.read("hero.json").matches("unit_scale").count(), 1);
}

#[test]
fn the_command_keeps_other_sections_and_writes_nothing_for_a_model_with_no_walk() {
    let folder = Folder::new();
    folder.write("hero.json", presets::example("aim").to_string());
    let before = folder.read("hero.json");
    folder
        .run(&["character", "builtin:board", "-o", "hero.json"])
        .fails(1, &["not written", "needs a clip that has a speed"]);
    folder.run(&["character", RUNNER, "--clip", "wlak", "-o", "hero.json"]).fails(1, &["no clip \"wlak\"", "\"walk\""]);
    assert_eq!(folder.read("hero.json"), before);

    folder.write("hero.glb", std::fs::read(in_repository("assets/runner.glb")).unwrap());
    folder.run(&["character", "hero.glb", "-o", "hero.glb"]).fails(1, &["would be lost"]);
    folder.run(&["character", "hero.glb", "-o", "hero.json"]).ok();
    let preset = folder.json("hero.json");
    assert_eq!(preset["aim"], presets::example("aim")["aim"]);
    assert_eq!(preset["character"]["plays_aim"], false);
    folder.run(&["simulate", "hero.json", "--section", "aim", "--travel"]).fails(2, &["--travel is for the character"]);
}

#[test]
fn a_take_goes_where_its_velocity_leads_and_turns_toward_it_unless_it_has_a_yaw() {
    let folder = hero(&[RUNNER]);
    let rows = played(&folder, "time,velocity_x,velocity_z\n0,0,0\n2,0,3\n2,-2,0\n4,-2,0\n");
    for (frame, [x, z, yaw]) in [(60, [0.0, 0.75, 0.0]), (240, [-4.0, 3.0, -90.0])] {
        near(rows[frame]["position_x"], x, 1e-5);
        near(rows[frame]["position_z"], z, 1e-5);
        near(rows[frame]["yaw"], yaw, 1e-3);
    }
    // 0.3 s is five half-lives.
    near(rows[138]["yaw"], -90.0 + 90.0 / 32.0, 1e-2);

    let rows = played(&folder, "time,velocity_z,yaw,place_x,place_y\n0,1,10,,\n1,1,50,7,2\n2,1,50,,\n");
    near(rows[30]["yaw"], 30.0, 1e-4);
    assert_eq!(["position_x", "position_y", "position_z"].map(|name| rows[120][name].round()), [7.0, 2.0, 1.0]);
}

/// The runner's walk takes 1.05 s a cycle at 1.4 m/s.
#[test]
fn each_foot_lands_once_a_cycle_with_a_gait_set_or_a_line_and_both_are_down_at_rest() {
    let folder = hero(&[RUNNER]);
    let mut line = presets::example("locomotion");
    line["character"] = json!({ "authoring": { "model": RUNNER } });
    for preset in [folder.json("hero.json"), line] {
        folder.write("hero.json", preset.to_string());
        let rows = played(&folder, "time,velocity_x\n0,1.4\n10.6,1.4\n10.6,0\n12,0\n");
        let feet: Vec<&str> = rows[0].keys().filter_map(|name| name.strip_prefix("planted.")).collect();
        assert_eq!(feet.len(), 2);
        for foot in feet {
            let (planted, footfalls) = (format!("planted.{foot}"), format!("footfalls.{foot}"));
            near(rows[633][&footfalls] - rows[3][&footfalls], 10.0, 0.0);
            let landings = rows[3..=633].windows(2).filter(|pair| pair[0][&planted] < pair[1][&planted]).count();
            assert_eq!(landings, 10);
            // Its foot is down for 0.6 of a cycle, and the toe comes down a fifth of the way through that.
            near(rows[..630].iter().map(|row| row[&planted]).sum::<f64>() / 630.0, 0.6 * 0.8, 0.05);
            assert_eq!(rows[720][&planted], 1.0);
        }
    }
}

#[test]
fn the_example_plays_alike_at_any_frame_rate() {
    let example = in_repository("presets/character.json");
    assert_eq!(Folder::new().run(&["check", example.to_str().unwrap()]).ok().err, "");

    let follows_phase =
        |column: &str| ["phase", "planted.", "footfalls."].iter().any(|start| column.starts_with(start));
    assert!(frame_rate_gap(&example, |column| !follows_phase(column) && column != "body_yaw") < 1e-3);
    assert!(frame_rate_gap(&example, |column| column == "body_yaw") < 0.05);
    // A set passes its stop speed within a tick of 1/240 s, in which its slowest walk goes 0.0024 of a cycle.
    assert!(frame_rate_gap(&example, |column| column == "phase") < 0.0024);
}

/// The model under a node that turns it about Y, so that it faces another way in its file.
pub fn turned(model: &str, degrees: f32) -> Vec<u8> {
    let model = read_model(model).unwrap();
    let count = model.skeleton.joints().len();
    let turn = Transform { rotation: Quat::from_rotation_y(degrees.to_radians()), ..Transform::IDENTITY };
    glb::write(&model.with_nodes(vec![Joint::new("turn", None, turn)]).unwrap().with_roots_under(count, count).unwrap())
}

/// The mean slide of a model's walk at its own speed, whichever way its file faces and it goes.
fn goes_forward(model: &str) {
    for degrees in [0.0, 180.0, 90.0] {
        let folder = Folder::new();
        folder.write("hero.glb", turned(model, degrees));
        folder.run(&["character", "hero.glb", "-o", "hero.json"]).ok();
        let section = folder.json("hero.json")["locomotion"].clone();
        let speed = section["gaits"][0]["speed"].as_f64().unwrap();
        let [x, z] = [-0.6 * speed, 0.8 * speed];
        folder.write("take.csv", format!("time,velocity_x,velocity_z\n0,{x},{z}\n8,{x},{z}\n"));
        let baked = baked(&folder, &["--input", "take.csv", "--travel"]);
        let toes: Vec<Vec<Vec3>> =
            section["feet"].as_array().unwrap().iter().map(|foot| path_of(&baked, foot.as_str().unwrap())).collect();
        assert!(toes[0][480].xz().distance(Vec3::new(8.0 * x as f32, 0.0, 8.0 * z as f32).xz()) < 1.0);
        let slides: Vec<f32> = toes.iter().flat_map(|toe| slides_cm_at(toe, 60.0)).collect();
        let mean = slides.iter().sum::<f32>() / slides.len() as f32;
        println!("figure: {model} turned {degrees}° slides {mean:.2} cm in the mean of {} steps", slides.len());
        assert!(slides.len() >= 10 && mean < 6.0, "{slides:?}");
    }
}

#[test]
fn a_runner_whose_file_faces_any_way_goes_forward() {
    goes_forward(RUNNER);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn a_mannequin_whose_file_faces_any_way_goes_forward() {
    goes_forward(&corpus("gltf/mannequin.glb"));
}

#[test]
fn a_bake_without_travel_stays_at_the_origin_in_metres_and_faces_z() {
    let [plain, other] = [(0.0, "1"), (180.0, "2")].map(|(degrees, unit)| {
        let folder = Folder::new();
        folder.write("hero.glb", turned(RUNNER, degrees));
        folder.run(&["character", "hero.glb", "--unit-scale", unit, "-o", "hero.json"]).ok();
        folder.write("take.csv", "time,velocity_x,yaw,place_z\n0,0,70,9\n1,0,70,\n");
        path_of(&baked(&folder, &["--input", "take.csv"]), "gun")
    });
    let source = read_model(RUNNER).unwrap();
    let idle = &source.clips[source.clip_index("idle").unwrap()];
    let gun = Vec3::from(posed(&source.skeleton, Some(idle), 0.5)[source.skeleton.find("gun").unwrap()].translation);
    assert!(
        plain[30].distance(gun) < 1e-3 && other[30].distance(2.0 * gun) < 2e-3,
        "{gun} {} {}",
        plain[30],
        other[30]
    );
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn attached_clips_that_repeat_a_gait_are_left_out_with_a_word() {
    let folder = Folder::new();
    let files = pab_files();
    let ran = folder.run(&[&["character", "-o", "hero.json"][..], &files.each_ref().map(String::as_str)].concat()).ok();
    assert_eq!(ran.err.matches("is left out").count(), 3, "{}", ran.err);
    assert_eq!(folder.json("hero.json")["locomotion"]["gaits"].as_array().unwrap().len(), 3);
    assert_eq!(folder.json("hero.json")["character"]["authoring"]["clip_files"].as_array().unwrap().len(), 4);
}

#[test]
fn a_character_that_lacks_its_model_or_its_locomotion_is_an_error() {
    let folder = hero(&[RUNNER]);
    let mut preset = folder.json("hero.json");
    preset["character"]["authoring"]["model"] = json!("lost.glb");
    folder.write("lost.json", preset.to_string());
    folder
        .run(&["export", "lost.json", "--to", "json", "-o", "out"])
        .fails(1, &["lost.glb", "does not play without its model"]);
    folder.write("alone.json", preset_with("character", json!({ "authoring": { "model": RUNNER } })).to_json());
    folder.run(&["check", "alone.json"]).fails(1, &["no locomotion section"]);
    let mut preset = folder.json("hero.json");
    preset["blendspace"] = presets::example("pendulum")["blendspace"].clone();
    folder.write("other.json", preset.to_string());
    folder.run(&["check", "other.json"]).fails(1, &["character.plays_blendspace", "for another model"]);
}
