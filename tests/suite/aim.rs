use crate::support::*;
use animtune::{
    analysis::calibration::Calibration,
    assets::{Asset, ModelRef, RUNNER, StagedModel, read_model},
    glam::{Quat, Vec2, Vec3},
    playback::{Performer, Tunable},
    preset::{Aim, AimMapping, Preset},
    runtime::{
        AimController, AimInput, AimOutput, AimRig, Controller,
        pose::{Clip, Interpolation, Joint, Mixer, PackedClip, Pose, Skeleton, Track},
    },
    sections::aim::{
        edits,
        preview::{Aimer, barrel},
    },
};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::sync::Arc;

const HEAD: Vec3 = Vec3::new(0.0, 1.5, 0.0);

fn example() -> Aim {
    Preset::from_json(include_str!("../../presets/aim.json")).unwrap().aim.unwrap()
}

fn controller(body: Value) -> AimController {
    AimController::from_preset(&preset_with("aim", body)).unwrap()
}

/// Aims 5 m off at an angle from straight up. A negative one is toward −Z.
fn aim(controller: &mut AimController, degrees: f32, dt: f32) -> AimOutput {
    controller
        .step(&AimInput::new(HEAD + Quat::from_rotation_x(degrees.to_radians()) * Vec3::Y * 5.0, HEAD), dt)
        .clone()
}

#[test]
fn the_frame_is_linear_in_the_angle_between_frames_too() {
    let mut plain = controller(json!({}));
    for (degrees, frame) in [(0.0, 0.0), (45.25, 90.5), (90.0, 180.0), (180.0, 360.0), (-135.0, 270.0)] {
        let output = aim(&mut plain, degrees, 0.0);
        near(output.degrees, f64::from(degrees).abs(), 1e-3);
        near(output.frame, frame, 2e-3);
    }
    let narrow =
        controller(json!({ "first_frame": 10, "last_frame": 70, "arc_from": 30, "arc_to": 150, "reversed": true }));
    assert_eq!([0.0, 30.0, 60.0, 150.0, 180.0].map(|degrees| narrow.frame_at(degrees)), [70.0, 70.0, 55.0, 10.0, 10.0]);
}

#[test]
fn the_facing_flips_behind_and_does_not_flicker_overhead() {
    let mut aimer = controller(json!({ "flip_margin": 5, "turn_half_life": 0.1 }));
    let facings =
        [30.0, -3.0, 3.0, -4.0, -7.0, 3.0, -3.0, 4.0, 7.0].map(|degrees| aim(&mut aimer, degrees, 0.0).facing);
    assert_eq!(facings, [1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0, 1.0]);
    assert_eq!(aim(&mut aimer, -3.0, 0.0).degrees, 0.0);
    aim(&mut aimer, -90.0, 0.0);
    near(aim(&mut aimer, -90.0, 0.2).yaw, -135.0, 1e-2);
}

#[test]
fn a_character_that_leans_over_a_target_at_its_feet_does_not_flicker() {
    let staged =
        StagedModel { asset: Arc::new(Asset::load(&ModelRef::new(RUNNER)).unwrap()), staging: Default::default() };
    let mut aimer = Aimer::new(&(example(), Some(staged))).unwrap();
    for _ in 0..120 {
        let mut cells = [None; 11];
        cells[..3].copy_from_slice(&[Some(0.0), Some(0.0), Some(0.08)]);
        aimer.advance(&mut cells, 1.0 / 60.0);
        assert_eq!(aimer.controller().output().facing, 1.0);
    }
    assert!(aimer.input().head.z > 0.25);
}

#[test]
fn a_near_target_and_a_target_on_the_head_keep_a_sensible_aim() {
    let mut aimer = controller(json!({ "gun_length": 0.8 }));
    assert!(aim(&mut aimer, 90.0, 0.0).spawn.distance(HEAD + Vec3::Z * 0.8) < 1e-5);
    let near_target = aimer.step(&AimInput::new(HEAD + Vec3::new(0.0, 0.3, 0.4), HEAD), 0.1).clone();
    assert!(
        near_target.direction.distance(Vec3::new(0.0, 0.6, 0.8)) < 1e-5
            && (0.49..0.5).contains(&near_target.spawn.distance(HEAD))
    );
    let on_head = aimer.step(&AimInput::new(HEAD, HEAD), 0.1).clone();
    assert!(on_head.direction.distance(near_target.direction) < 1e-6 && on_head.spawn == HEAD);
    assert_eq!(*aimer.step(&AimInput::new(Vec3::NAN, HEAD), 0.1), on_head);
}

#[test]
fn a_ray_meets_the_plane_or_gives_a_far_point_along_it() {
    let aimer = controller(json!({ "plane_offset": 1 }));
    let eye = Vec3::new(-3.0, 2.0, 0.0);
    assert!(aimer.target_from_ray(eye, Vec3::new(2.0, -0.5, 1.0)).unwrap().distance(Vec3::new(1.0, 1.0, 2.0)) < 1e-5);
    for direction in [Vec3::Z, Vec3::new(-1.0, 0.0, 1.0), Vec3::new(1e-9, 0.0, 1.0)] {
        assert!(aimer.target_from_ray(eye, direction).unwrap().distance(Vec3::new(1.0, 2.0, 100.0)) < 1e-3);
    }
    assert_eq!([Vec3::NEG_X, Vec3::ZERO, Vec3::NAN].map(|direction| aimer.target_from_ray(eye, direction)), [None; 3]);
}

#[test]
fn a_stick_aims_in_its_direction_outside_the_dead_zone() {
    let mut aimer = controller(json!({ "dead_zone": 0.3 }));
    assert_eq!(aimer.target_from_stick(HEAD, Vec2::new(0.2, 0.2)), None);
    let target = aimer.target_from_stick(HEAD, Vec2::new(-0.25, -0.25)).unwrap();
    let output = aimer.step(&AimInput::new(target, HEAD), 0.0);
    assert_eq!((output.degrees.round(), output.facing), (135.0, -1.0));
}

#[test]
fn a_jump_is_a_parabola_that_cannot_be_restarted_and_backing_away_plays_backward() {
    let mut aimer = controller(json!({ "jump_height": 1, "jump_seconds": 0.8, "stride": 2 }));
    let mut input = AimInput::new(Vec3::Z * 9.0, HEAD);
    (input.jump, input.speed) = (true, -1.0);
    let heights = [0.0, 0.2, 0.2, 0.2].map(|dt| aimer.step(&input, dt).height);
    heights.into_iter().zip([0.0, 0.75, 1.0, 0.75]).for_each(|(height, expected)| near(height, expected, 1e-5));
    near(aimer.output().phase, 0.7, 1e-5);
    input.jump = false;
    let landed = aimer.step(&input, 2.0);
    assert_eq!((landed.height, landed.weights), (0.0, [0.0, 1.0, 0.0]));
}

#[test]
fn a_shot_passes_through_any_target_in_the_plane_while_running_and_jumping() {
    let folder = Folder::new();
    let row = |step: u32| {
        let [y, z] =
            [1.7, 2.9].map(|rate: f64| (f64::from(step * step) * rate).sin() * [0.3, 3.0, 40.0][step as usize % 3]);
        format!(
            "{},{},{z},{},{}\n",
            f64::from(step) / 10.0,
            1.5 + y,
            3 - step as i32 % 7,
            if step.is_multiple_of(9) { "1" } else { "" }
        )
    };
    folder.write("take.csv", format!("time,target_y,target_z,speed,jump\n{}", (0..200).map(row).collect::<String>()));
    let mut worst = 0.0_f32;
    for row in folder
        .run(&["simulate", in_repository("presets/aim.json").to_str().unwrap(), "--input", "take.csv"])
        .ok()
        .rows()
    {
        let [target, spawn, direction] = ["target", "spawn", "direction"]
            .map(|name| Vec3::from(["x", "y", "z"].map(|axis| row[&format!("{name}_{axis}")] as f32)));
        assert_eq!((spawn.x, direction.x), (0.0, 0.0));
        worst = worst.max((spawn + direction * (target - spawn).dot(direction).max(0.0)).distance(target));
    }
    println!("the worst shot passes {:.4} mm from its target", worst * 1000.0);
    assert!(worst < 1e-3);
}

#[test]
fn the_example_agrees_at_30_60_and_144_frames_a_second() {
    let gap = frame_rate_gap(&in_repository("presets/aim.json"), |name| name != "jump");
    assert!(gap < 0.05, "{gap}");
}

/// The barrel's largest pitch error from the posed joints: standing, and through the moving clip.
fn pitch_errors(section: &Aim, character: &Asset, arc: std::ops::RangeInclusive<u8>) -> [f32; 2] {
    let skeleton = &character.model.skeleton;
    let mut rig = AimRig::new(section, skeleton, &character.model.clips).unwrap();
    [0.0, section.stride as f32].map(|speed| {
        let mut worst = 0.0_f32;
        for degrees in arc.clone().map(f32::from) {
            let mut aimer = AimController::new(section).unwrap();
            let mut input = AimInput::new(Quat::from_rotation_x(degrees.to_radians()) * Vec3::Y, Vec3::ZERO);
            input.speed = speed;
            for _ in 0..24 {
                let model_from_gun = rig
                    .apply(aimer.step(&input, 1.0 / 24.0))
                    .model_matrix(skeleton, skeleton.find(&section.muzzle.joint).unwrap());
                let barrel = model_from_gun.transform_vector3(section.muzzle.direction.to_vec3());
                worst = worst.max((90.0 - barrel.y.atan2(barrel.z).to_degrees() - degrees).abs());
            }
        }
        worst
    })
}

/// The runner with its sweep retimed: `warp` takes a share of the new clip to a share of the old.
fn retimed(warp: impl Fn(f32) -> f32) -> Asset {
    let mut model = read_model(RUNNER).unwrap();
    let index = model.clip_index("aim").unwrap();
    let times: Vec<f32> = (0..=360_u16).map(|frame| f32::from(frame) / 30.0).collect();
    let rotation = |joint: usize, time: f32| {
        let mut pose = Pose::rest(&model.skeleton);
        model.clips[index].sample(12.0 * warp(time / 12.0), &mut pose);
        pose.local(joint).rotation
    };
    let track = |joint| {
        Track::rotation(
            joint,
            Interpolation::Linear,
            &times,
            &times.iter().map(|&time| rotation(joint, time)).collect::<Vec<_>>(),
        )
        .unwrap()
    };
    model.clips[index] = Clip::new("aim", 12.0, (0..model.skeleton.joints().len()).map(track).collect()).unwrap();
    Asset::new(model)
}

fn calibrated(character: &Asset) -> (Aim, Vec<String>) {
    let mut section = example();
    edits::calibrate(&mut section, character);
    let findings =
        Calibration::measure(&mut barrel(&section, character, &Default::default()).0, &section).findings(&section);
    (section, findings)
}

#[test]
fn the_runners_calibrated_barrel_is_within_half_a_degree_with_even_or_eased_ends() {
    let eased = retimed(|share| share * share * (3.0 - 2.0 * share));
    for (name, character) in [("even", &Asset::load(&ModelRef::new(RUNNER)).unwrap()), ("eased", &eased)] {
        let (section, findings) = calibrated(character);
        let errors = pitch_errors(&section, character, 0..=180);
        println!(
            "the runner's {name} sweep is off by {errors:.3?} degrees standing and jogging, with {} rows",
            section.table.len()
        );
        assert!(errors.iter().all(|&error| error < 0.5) && findings.is_empty());
    }
    // Smoothstep strays from a straight line by at most √3 / 18.
    let mut linear = example();
    linear.mapping = AimMapping::Linear;
    near(pitch_errors(&linear, &eased, 0..=180)[0], 180.0 * 3_f64.sqrt() / 18.0, 0.05);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn the_mannequins_three_poses_are_found_and_calibrated_to_half_a_degree() {
    let mannequin = crate::corpus::load(&shared("corpus/gltf/mannequin.glb"));
    let mut section = edits::for_model(&ModelRef::new("mannequin.glb"), &mannequin);
    assert_eq!(
        section.poses.iter().map(|pose| pose.clip.as_str()).collect::<Vec<_>>(),
        ["Pistol_Aim_Up", "Pistol_Aim_Neutral", "Pistol_Aim_Down"]
    );
    assert_eq!(
        [&section.muzzle.joint, &section.head_joint, &section.move_clip],
        ["DEF-hand.R", "DEF-head", "Jog_Fwd_Loop"]
    );
    assert_eq!(section.layers[0].mask[..3].iter().map(|entry| entry.weight).collect::<Vec<_>>(), [0.333, 0.667, 1.0]);
    let errors = pitch_errors(&section, &mannequin, 5..=178);
    section.layers[0].model_space = false;
    edits::calibrate(&mut section, &mannequin);
    let local = pitch_errors(&section, &mannequin, 30..=150);
    println!(
        "the mannequin's poses are off by {errors:.3?} degrees standing and jogging, and {local:.1?} in local space"
    );
    assert!(errors.iter().all(|&error| error < 0.5) && local[1] > 5.0);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn the_upper_body_of_other_peoples_bipeds_starts_at_the_waist() {
    for (file, waist, hand) in
        [("knight", "spine", "wrist.r"), ("cesium_man", "node_11", "node_15"), ("robot_expressive", "Hips", "Palm")]
    {
        let character = crate::corpus::load(&shared(&format!("corpus/gltf/{file}.glb")));
        let (anatomy, joints) = (character.anatomy(&Default::default()), character.model.skeleton.joints());
        assert_eq!(joints[anatomy.spine[0]].name, waist);
        // The robot's hand is three palm bones side by side.
        assert!(joints[anatomy.arms[1].unwrap().end].name.starts_with(hand), "{file}");
    }
}

#[test]
fn a_sweep_that_is_backward_short_or_turns_back_is_named_and_straightened() {
    let backward = retimed(|share| 0.9 - 0.7 * share);
    let (section, findings) = calibrated(&backward);
    mentions(findings.concat(), &["reaches only 36.0° to 162.0°"]);
    assert!(section.reversed && pitch_errors(&section, &backward, 36..=162)[0] < 0.05);

    // It goes to 90° by frame 120, back to 72° by frame 180, and passes 90° again at frame 210.
    let wobbly = retimed(|share| {
        if share < 1.0 / 3.0 {
            1.5 * share
        } else if share < 0.5 {
            0.7 - 0.6 * share
        } else {
            1.2 * share - 0.2
        }
    });
    let (section, findings) = calibrated(&wobbly);
    mentions(findings.concat(), &["turns back by 18.0° between frames 120 and 21"]);
    assert!(pitch_errors(&section, &wobbly, 0..=180)[0] < 0.05);
}

#[test]
fn joints_outside_the_mask_have_the_base_clips_local_transforms_exactly() {
    let model = read_model(RUNNER).unwrap();
    let jog = &model.clips[model.clip_index("jog").unwrap()];
    for model_space in [false, true] {
        let mut section = example();
        section.layers[0].model_space = model_space;
        section.layers[0].mask.retain(|entry| entry.joint != "forearm.L");
        let (mut aimer, mut rig) =
            (AimController::new(&section).unwrap(), AimRig::new(&section, &model.skeleton, &model.clips).unwrap());
        let (packed, mut mixer) = (PackedClip::new(&model.skeleton, jog), Mixer::new(&model.skeleton));
        let mut input = AimInput::new(Vec3::ONE, Vec3::ZERO);
        input.speed = 3.0;
        for _ in 0..30 {
            let (output, mut base) = (aimer.step(&input, 1.0 / 30.0), Pose::rest(&model.skeleton));
            mixer.mix([(&packed, output.phase * jog.duration(), 1.0)]).write_pose(&mut base);
            let pose = rig.apply(output);
            for (index, joint) in model.skeleton.joints().iter().enumerate().filter(|(_, joint)| joint.name != "gun") {
                let is_masked = section.layers[0].mask.iter().any(|entry| entry.joint == joint.name);
                assert_eq!(pose.local(index) == base.local(index), !is_masked, "{}", joint.name);
            }
        }
    }
}

#[test]
fn the_body_is_found_from_its_shape_whatever_its_names() {
    let mut model = read_model(RUNNER).unwrap();
    let named = model.skeleton.clone();
    model.skeleton =
        Skeleton::new(named.joints().iter().map(|joint| Joint::new("leg", joint.parent, joint.rest)).collect())
            .unwrap();
    let anatomy = Asset::new(model).anatomy(&Default::default());
    let name = |joint: usize| named.joints()[joint].name.as_str();
    assert_eq!(anatomy.spine.iter().copied().map(name).collect::<Vec<_>>(), ["spine", "chest", "upper_chest"]);
    assert_eq!(
        [anatomy.head.unwrap(), anatomy.arms[1].unwrap().end, anatomy.legs[0].unwrap().upper].map(name),
        ["head", "hand.R", "thigh.L"]
    );
}

#[test]
fn check_lists_a_stale_table_and_names_that_the_model_lacks() {
    let folder = Folder::new();
    let mut preset: Value = serde_json::from_str(include_str!("../../presets/aim.json")).unwrap();
    preset["aim"]["muzzle"]["direction"]["y"] = json!(0.1);
    folder.write("a.json", preset.to_string());
    mentions(folder.run(&["check", "a.json"]).ok().err, &["aim.table", "5.7° off", "reaches only"]);
    preset["aim"]["layers"][0]["mask"][1]["joint"] = json!("Chest2");
    folder.write("a.json", preset.to_string());
    folder
        .run(&["check", "a.json"])
        .fails(1, &["aim.layers[0].mask[1]: joint \"Chest2\" is not in builtin:runner; the closest is \"chest\""]);
    preset["aim"]["arc_to"] = json!(0);
    folder.write("a.json", preset.to_string());
    folder.run(&["simulate", "a.json"]).fails(1, &["aim.arc_to"]);
}

#[test]
fn check_warns_of_whatever_puts_the_barrel_far_off() {
    let folder = Folder::new();
    let jog = json!({ "clip": "jog", "mode": "additive", "mask": [{ "joint": "forearm.R", "weight": 1 }], "reference": { "clip": "jog" } });
    let example: Value = serde_json::from_str(include_str!("../../presets/aim.json")).unwrap();
    for (changes, warning) in [
        (json!({ "mapping": "linear", "reversed": true }), "runs the other way"),
        (json!({ "mapping": "linear", "last_frame": 900 }), "ends at frame 360"),
        (json!({ "first_frame": 100, "last_frame": 200 }), "outside the range"),
        (json!({ "layers": [example["aim"]["layers"][0], jog] }), "swings the barrel"),
        (json!({ "muzzle": { "joint": "gun", "direction": { "x": 1, "z": 1 } } }), "45° out of the play plane"),
        (json!({ "muzzle": { "joint": "toe.L" } }), "does not move"),
        (json!({ "head_joint": "" }), "no head joint"),
    ] {
        let mut preset = example.clone();
        preset["aim"].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        folder.write("a.json", preset.to_string());
        mentions(folder.run(&["check", "a.json"]).ok().err, &[warning]);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn in_any_plane_a_shot_stays_in_it_and_meets_the_target(
        (yaw, offset) in (-180.0_f32..180.0, -20.0_f32..20.0),
        (along, up) in (-30.0_f32..30.0, -30.0_f32..30.0),
        head in prop::array::uniform3(-2.0_f32..2.0),
    ) {
        let turn = Quat::from_rotation_y(yaw.to_radians());
        let target = turn * Vec3::new(offset, up, along);
        let output = controller(json!({ "plane_yaw": yaw, "plane_offset": offset })).step(&AimInput::new(target, head.into()), 0.016).clone();
        prop_assert!((output.spawn + output.direction * output.spawn.distance(target)).distance(target) < 1e-3);
        prop_assert!((output.spawn.dot(turn * Vec3::X) - offset).abs() < 1e-4 && output.direction.dot(turn * Vec3::X).abs() < 1e-6);
    }
}
