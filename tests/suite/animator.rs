//! What a game links for a character: the body, the animator and the stages.

use crate::{
    character::{baked, hero},
    support::*,
};
use allocation_counter::measure;
use animtune::{
    analysis::posed,
    assets::{RUNNER, read_model},
    glam::{Affine3A, Vec3},
    preset::Preset,
    runtime::{pose::*, *},
};
use proptest::prelude::*;
use std::hint::black_box;

/// Exports `hero.json`, and reads it as a game does.
fn exported(folder: &Folder) -> (Preset, Vec<u8>) {
    folder.run(&["export", "hero.json", "--section", "character", "--to", "json", "-o", "out"]).ok();
    (Preset::from_json(&folder.read("out/hero.json")).unwrap(), std::fs::read(folder.path("out/hero.body")).unwrap())
}

/// The example, with the surfer's blendspace too.
fn whole_hero() -> (Preset, Body) {
    let folder = Folder::new();
    let mut preset = presets::example("character");
    preset["blendspace"] = presets::example("blendspace")["blendspace"].clone();
    preset["character"]["plays_blendspace"] = true.into();
    folder.write("hero.json", preset.to_string());
    let (preset, bytes) = exported(&folder);
    (preset, Body::from_bytes(&bytes).unwrap())
}

fn furthest(a: &[Affine3A], b: &[Affine3A]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.translation.distance(b.translation)).fold(0.0, f32::max)
}

#[test]
fn an_export_gives_the_joints_that_simulate_bakes() {
    let folder = hero(&[RUNNER]);
    // It speeds up evenly from a stand, along (3, 0, 4) / 5.
    folder.write("take.csv", "time,velocity_x,velocity_z,yaw\n0,0,0,0\n5,3,4,50\n");
    let model = baked(&folder, &["--input", "take.csv", "--travel"]);
    let (preset, bytes) = exported(&folder);
    let mut animator = Animator::new(&preset, &Body::from_bytes(&bytes).unwrap()).unwrap();
    for frame in 0..=300_u16 {
        let (time, way) = (f32::from(frame) / 60.0, Vec3::new(0.6, 0.0, 0.8));
        let input = AnimatorInput::new(way * time * time / 2.0, 10.0 * time, way * time);
        let matrices = animator.step(&input, if frame == 0 { 0.0 } else { 1.0 / 60.0 });
        assert!(furthest(matrices, &posed(&model.skeleton, model.clips.first(), time)) < 1e-4, "{time}");
    }
    // An engine that holds the joints gets the same from the pose.
    let mut in_model = Vec::new();
    animator.pose().model_matrices(animator.body().skeleton(), &mut in_model);
    let in_world: Vec<Affine3A> = in_model.iter().map(|matrix| animator.world_from_model() * *matrix).collect();
    assert!(furthest(animator.matrices(), &in_world) < 1e-5);
    // The export plays from its own files too.
    let [own, from_export] =
        ["hero.json", "out/hero.json"].map(|file| folder.run(&["simulate", file, "--input", "take.csv"]).ok().out);
    assert_eq!(own, from_export);
}

#[test]
fn every_target_but_xml_adds_the_body_and_the_sections_that_are_played() {
    let folder = hero(&[RUNNER]);
    for target in ["json", "unity", "godot", "unreal", "c", "bevy", "gltf"] {
        folder.run(&["export", "hero.json", "--section", "character", "--to", target, "-o", target]).ok();
        assert_eq!(
            folder.json(&format!("{target}/hero.json"))["sections"],
            serde_json::json!(["locomotion", "aim", "blendspace", "character"])
        );
        assert_eq!(folder.run(&["check", &format!("{target}/hero.json"), &format!("{target}/hero.body")]).ok().err, "");
    }
    assert!(read_model(folder.path("gltf/hero.glb").to_str().unwrap()).unwrap().clip_index("take.character").is_some());
    let listed =
        folder.run(&["export", "hero.json", "--section", "locomotion", "--to", "unreal", "-o", "alone"]).ok().out;
    assert!(!listed.contains(".body"));
}

#[test]
fn no_step_allocates_with_every_stage_on_and_a_crowd_shares_one_body_across_threads() {
    let (preset, body) = whole_hero();
    let play = |speed: f32| {
        let mut animator = Animator::new(&preset, &body).unwrap();
        let counted = measure(|| {
            for frame in 0..400_u16 {
                let wave = (f32::from(frame) / 30.0).sin();
                let mut input = AnimatorInput::new(Vec3::X * wave, 90.0 * wave, Vec3::Z * speed * wave);
                input.target = (frame % 100 < 50).then_some(Vec3::new(0.0, 9.0 * wave, 9.0));
                input.axes = BlendspaceInput::new(&[wave, 0.5, 20.0 * wave]);
                black_box(animator.step(&input, 1.0 / 60.0));
            }
        });
        assert_eq!(counted.count_total, 0);
        animator.matrices().to_vec()
    };
    let on_threads = std::thread::scope(|scope| {
        [2.0, 6.0].map(|speed| scope.spawn(move || play(speed))).map(|own| own.join().unwrap())
    });
    assert_eq!(on_threads, [play(2.0), play(6.0)]);
    assert!(furthest(&on_threads[0], &on_threads[1]) > 0.05);
}

#[test]
fn bad_input_leaves_the_last_pose_and_a_retune_does_not_pop() {
    let (mut preset, body) = whole_hero();
    let mut animator = Animator::new(&preset, &body).unwrap();
    let mut input = AnimatorInput::new(Vec3::ZERO, 0.0, Vec3::Z * 2.2);
    input.target = Some(Vec3::new(0.0, 5.0, 5.0));
    input.axes = BlendspaceInput::new(&[0.7]);
    let good = animator.step(&input, 0.7).to_vec();
    let bad = [
        AnimatorInput::new(Vec3::NAN, 0.0, Vec3::ZERO),
        AnimatorInput::new(Vec3::ZERO, f32::INFINITY, Vec3::ZERO),
        AnimatorInput::new(Vec3::ZERO, 0.0, Vec3::MAX),
    ];
    for (input, dt) in bad.map(|input| (input, 0.1)).into_iter().chain([(input, -1.0), (input, f32::NAN)]) {
        assert_eq!(animator.step(&input, dt), good);
    }
    preset.character.as_mut().unwrap().aim_half_life = 1.0;
    animator.retune(&preset, &body).unwrap();
    assert!(furthest(animator.matrices(), &good) < 1e-6);
    preset.locomotion.as_mut().unwrap().idle_clip = "idel".to_owned();
    mentions(animator.retune(&preset, &body).unwrap_err(), &["clip \"idel\" is not in the body", "\"idle\""]);
    assert!(furthest(animator.matrices(), &good) < 1e-6);
}

#[test]
fn a_running_character_pitches_its_barrel_to_the_target_and_keeps_its_legs() {
    let (mut preset, body) = whole_hero();
    preset.character.as_mut().unwrap().plays_blendspace = false;
    let joint = |name: &str| body.skeleton().find(name).unwrap();
    for degrees in [-40.0_f32, 0.0, 50.0] {
        let [mut plain, mut aiming] = [(); 2].map(|()| Animator::new(&preset, &body).unwrap());
        let mut input = AnimatorInput::new(Vec3::new(5.0, 1.0, 0.0), 90.0, Vec3::X * 3.0);
        plain.step(&input, 0.4);
        let way = Vec3::new(degrees.to_radians().cos(), degrees.to_radians().sin(), 0.0);
        input.target = Some(input.position + Vec3::Y * 1.6 + 100.0 * way);
        aiming.step(&input, 0.4);
        assert!(aiming.matrices()[joint("gun")].transform_vector3(Vec3::Z).angle_between(way) < 0.5_f32.to_radians());
        assert!(body.legs().iter().all(|leg| aiming.matrices()[leg.foot] == plain.matrices()[leg.foot]));
        // The fade's half-life is 0.06 s.
        input.target = None;
        aiming.step(&input, 0.06);
        near(aiming.aim_weight(), 0.5, 1e-4);
    }
}

#[test]
fn a_blendspace_adds_its_difference_from_home_to_a_pose_of_the_games_own() {
    let skeleton = Skeleton::new(vec![Joint::new("hips", None, Transform::IDENTITY)]).unwrap();
    let pose = |name: &str, at: f64, x: f64| serde_json::json!({ "name": name, "at": [at], "joints": [{ "joint": "hips", "translation": { "x": x } }] });
    let preset = preset_with(
        "blendspace",
        serde_json::json!({ "axes": [{ "name": "lean" }], "poses": [pose("home", 0.0, 1.0), pose("right", 1.0, 5.0)] }),
    );
    let mut stage = BlendspaceStage::new(preset.blendspace.as_ref().unwrap(), &Body::new(&skeleton, &[])).unwrap();
    for (lean, weight, x) in [(0.0, 1.0, 10.0), (1.0, 1.0, 14.0), (0.5, 0.5, 11.0), (1.0, 0.0, 10.0)] {
        let mut controller = BlendspaceController::from_preset(&preset).unwrap();
        let mut own = Pose::rest(&skeleton);
        own.set_local(0, Transform::from_translation(Vec3::X * 10.0));
        stage.apply(controller.step(&BlendspaceInput::new(&[lean]), 0.0), weight, &mut own);
        near(own.local(0).translation.x, x, 1e-5);
    }
}

#[test]
fn a_blendspace_that_pins_the_feet_leaves_them_where_the_gait_has_them() {
    let (mut preset, body) = whole_hero();
    let blendspace = preset.blendspace.clone().unwrap();
    let mut input = AnimatorInput::new(Vec3::ZERO, 0.0, Vec3::Z * 1.4);
    input.axes = BlendspaceInput::new(&[0.6]);
    let leaning = Animator::new(&preset, &body).unwrap().step(&input, 0.3).to_vec();
    preset.character.as_mut().unwrap().blendspace_weight = 0.0;
    let upright = Animator::new(&preset, &body).unwrap().step(&input, 0.3).to_vec();
    let moved = |name: &str| {
        body.skeleton().find(name).map(|joint| leaning[joint].translation.distance(upright[joint].translation)).unwrap()
    };
    assert!(blendspace.pin_feet && moved("head") > 0.05);
    assert!(blendspace.legs.iter().all(|leg| moved(&leg.ankle) < 0.02), "{}", moved(&blendspace.legs[0].ankle));
}

#[test]
fn a_body_that_is_damaged_or_of_another_export_is_refused_with_its_cause() {
    let folder = hero(&[RUNNER]);
    let (preset, bytes) = exported(&folder);
    for length in (0..40).chain([bytes.len() / 2, bytes.len() - 1]) {
        assert_eq!(Body::from_bytes(&bytes[..length]).unwrap_err(), BodyError::CutShort, "{length}");
    }
    let changed = |at: usize, to: u8| {
        let mut bytes = bytes.clone();
        bytes[at] = to;
        Body::from_bytes(&bytes).unwrap_err()
    };
    assert_eq!([changed(0, b'{'), changed(8, 2)], [BodyError::NotABody, BodyError::TooNew { needed: 2 }]);
    mentions(changed(5000, !bytes[5000]), &["damaged", "checksum"]);

    let (_, other) = exported(&hero(&[RUNNER, "--unit-scale", "2"]));
    mentions(Animator::new(&preset, &Body::from_bytes(&other).unwrap()).unwrap_err(), &["two files of one export"]);
    folder.write("out/hero.body", other);
    folder.run(&["check", "out/hero.json"]).fails(1, &["two files of one export"]);
    folder.write("out/hero.body", &bytes[..999]);
    folder.run(&["check", "out/hero.body"]).fails(1, &["hero.body", "cut short"]);
    std::fs::remove_file(folder.path("out/hero.body")).unwrap();
    folder.run(&["check", "out/hero.json"]).fails(1, &["hero.body", "no such file"]);
}

#[test]
fn a_body_with_any_data_under_a_true_checksum_is_refused_or_plays() {
    const HEADER: usize = 24;
    let (mut preset, bytes) = exported(&hero(&[RUNNER, "--clip", "run"]));
    preset.character.as_mut().unwrap().body_checksum.clear();
    // Its counts and indices are thickest at the start.
    let changes = prop::collection::vec((prop_oneof![HEADER..2500, HEADER..bytes.len()], any::<u8>()), 1..4);
    let played = std::cell::Cell::new(0);
    let play = |changes: Vec<(usize, u8)>| {
        let mut bytes = bytes.clone();
        changes.into_iter().for_each(|(at, to)| bytes[at] = to);
        let checksum = crc32fast::hash(&bytes[HEADER..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        if let Some(mut animator) = Body::from_bytes(&bytes).ok().and_then(|body| Animator::new(&preset, &body).ok()) {
            animator.step(&AnimatorInput::new(Vec3::ZERO, 0.0, Vec3::Z * 3.0), 0.3);
            played.set(played.get() + 1);
        }
        Ok(())
    };
    proptest::test_runner::TestRunner::new(seeded(cases(120))).run(&changes, play).unwrap();
    assert!((10..cases(120) - 10).contains(&played.get()), "{}", played.get());
}
