//! Motion as it is published: other up axes, T-poses before it, loops that are cut short, and clips from other legs.

use crate::{
    corpus::load,
    legs::{figure, has_speed, moving_clip},
    measure::{corpus, measured},
    support::{ui::Ui, *},
};
use animtune::{
    analysis::posed,
    preset::{Staging, UpAxis},
};
use serde_json::{Value, json};

#[test]
fn a_bvh_with_z_up_is_stood_upright_with_a_note_unless_the_flag_says_otherwise() {
    for file in ["blender_walk.bvh", "z_up_walk.bvh"].map(figure) {
        let ran = Folder::new().run(&["measure", &file, "--json"]).ok();
        mentions(&ran.err, &["Z is taken to be up", "--up"]);
        has_speed(&ran.json()["clips"][0], 1.2);
        let size = load(file.as_ref()).size_in_metres(&Staging::default());
        assert!(size.y > 1.5 && size.y == size.max_element(), "{size}");
        assert!(!Folder::new().run(&["measure", &file, "--up", "z"]).ok().err.contains("taken to be up"));
    }
    assert_eq!(measured(&figure("z_up_walk.bvh"), &["--up", "y"])[0]["speed"], Value::Null);
}

#[test]
fn the_up_axis_is_chosen_in_the_window_and_saved() {
    let mut ui = Ui::start(&Folder::new(), &[figure("z_up_walk.bvh").as_ref()]);
    ui.shows("z_up_walk: 1.2");
    ui.click_part("m tall");
    ui.click("Up axis");
    ui.click("y");
    assert_eq!(ui.preset().locomotion.unwrap().authoring.up_axis, UpAxis::Y);
    ui.shows("has no speed");
}

#[test]
fn a_t_pose_before_the_motion_is_left_out_with_a_note() {
    for file in ["tpose_first.bvh", "tpose_loop.glb"].map(figure) {
        mentions(Folder::new().run(&["measure", &file]).ok().err, &["is a T-pose, and is left out"]);
        has_speed(&moving_clip(&file), 1.2);
    }
    near(moving_clip(&figure("tpose_loop.glb"))["cycle_seconds"].as_f64().unwrap(), 1.0, 5e-4);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn the_cmu_database_is_read_as_it_is_published() {
    for (file, speed) in [("07_01", 1.365), ("35_17", 3.179)] {
        has_speed(&moving_clip(&corpus(&format!("bvh/as_published/{file}.bvh"))), speed);
    }
}

/// The gaits of the set that `measure -o` makes of some files, and what it said.
fn set_of(files: &[&str]) -> (Vec<Value>, String) {
    let (folder, paths) = (Folder::new(), files.iter().map(|file| figure(file)).collect::<Vec<_>>());
    let mut args = vec!["measure", "-o", "set.json"];
    args.extend(paths.iter().map(String::as_str));
    let said = folder.run(&args).ok().err;
    (folder.json("set.json")["locomotion"]["gaits"].as_array().unwrap().clone(), said)
}

#[test]
fn a_loop_that_lacks_its_last_keys_is_in_the_set_with_a_warning() {
    let (gaits, said) = set_of(&["run_two_keys_short.glb"]);
    assert_eq!(gaits.iter().map(|gait| &gait["clip"]).collect::<Vec<_>>(), [&json!("Walk"), &json!("Run")]);
    has_speed(&gaits[1], 3.5);
    mentions(said, &["\"Run\"", "export it with its last keys"]);
}

#[test]
fn one_cycle_of_root_motion_with_no_skin_makes_a_set() {
    let (gaits, _) = set_of(&["clip_only_walk.fbx"]);
    near(gaits[0]["cycle_seconds"].as_f64().unwrap(), 1.0, 5e-4);
    has_speed(&gaits[0], 1.2);
}

#[test]
fn a_clip_from_longer_legs_goes_at_the_speed_of_the_legs_that_play_it() {
    let (gaits, said) = set_of(&["small_hero.glb", "walk_root_motion.glb"]);
    has_speed(&gaits[0], 0.9);
    mentions(said, &["legs are 0.75 times as long"]);
    let both = format!("{} | {}", figure("small_hero.glb"), figure("walk_root_motion.glb"));
    let clip = moving_clip(&both);
    has_speed(&clip, 0.9);
    near(clip["feet_speed"].as_f64().unwrap(), 0.9, 0.027);
}

#[test]
fn a_clip_with_no_speed_is_not_left_out_of_a_set_without_a_word() {
    let (gaits, said) = set_of(&["run_two_keys_short.glb", "one_take.glb"]);
    assert_eq!(gaits.len(), 2);
    mentions(said, &["\"one_take\" is left out", "no one speed"]);
}

#[test]
fn a_body_that_is_far_from_its_still_root_is_framed_by_itself() {
    let asset = load(figure("far_from_root.bvh").as_ref());
    let size = asset.size_in_metres(&Staging::default());
    assert!((1.5..1.9).contains(&size.y) && size.x < 1.5 && size.z < 1.5, "{size}");
    let pose = posed(&asset.model.skeleton, Some(&asset.motion(0).clip), 0.3);
    let hips = pose[asset.model.skeleton.find("Hips").unwrap()].translation;
    let on_stage = asset.standing(&Staging::default()).transform_point3a(hips);
    assert!(on_stage.x.abs() < 0.2 && on_stage.z.abs() < 0.2, "{on_stage}");
}
