//! Legs of every build. In `tests/models` the box figure's planted feet go at 1.2 m/s in a walk and 3.5 m/s in a run.

use crate::{
    corpus::load,
    measure::{corpus, measured},
    support::*,
};
use animtune::{
    analysis::posed,
    assets::{Asset, ModelRef, RUNNER},
    glam::{Affine3A, Vec3, Vec3Swizzles},
    import::model::Model,
    preset::Staging,
    runtime::{
        Body,
        pose::{Clip, Interpolation, Pose, Skeleton, Track},
    },
};
use serde_json::{Value, json};

pub fn figure(name: &str) -> String {
    in_repository("tests/models").join(name).to_str().unwrap().to_owned()
}

#[track_caller]
pub fn has_speed(clip: &Value, speed: f64) {
    near(clip["speed"].as_f64().unwrap_or_else(|| panic!("{clip}")), speed, 0.03 * speed);
}

/// The file's one clip that has a speed.
#[track_caller]
pub fn moving_clip(path: &str) -> Value {
    let clips = measured(path, &[]);
    let moving: Vec<&Value> = clips.iter().filter(|clip| !clip["speed"].is_null()).collect();
    assert_eq!(moving.len(), 1, "{path}: {clips:#?}");
    moving[0].clone()
}

#[test]
fn feet_are_found_by_what_they_do() {
    for (file, speed) in [
        ("ik_feet.glb", 1.2),
        // Its feet skate, at 0.5 to 1.9 m/s. This is the mean of their keys while they are down.
        ("ik_feet_leaf.glb", 1.244),
        ("no_foot_joint.glb", 1.2),
        ("peg_legs.glb", 1.0),
        ("stretchy.glb", 3.5),
        ("flat_bones.glb", 3.5),
        ("step_keys.glb", 1.2),
        ("two_characters.glb", 1.2),
        ("long_giant.glb", 9.6),
    ] {
        let clip = moving_clip(&figure(file));
        has_speed(&clip, speed);
        assert_eq!((clip["feet"].as_array().unwrap().len(), &clip["warnings"]), (2, &json!([])), "{file}: {clip}");
    }
}

#[test]
fn a_long_tail_does_not_turn_a_giant_into_centimetres() {
    near(load(figure("long_giant.glb").as_ref()).size_in_metres(&Staging::default()).y, 13.0, 0.5);
}

#[test]
fn a_root_that_is_scaled_unevenly_scales_the_speed_along_it() {
    let mut model = Asset::load(&ModelRef::new(RUNNER)).unwrap().model;
    let mut joints = model.skeleton.joints().to_vec();
    for root in joints.iter_mut().filter(|joint| joint.parent.is_none()) {
        root.rest.scale *= Vec3::new(1.0, 0.6, 1.5);
    }
    model.skeleton = Skeleton::new(joints).unwrap();
    let walk = model.clip_index("walk").unwrap();
    let gait = Asset::new(model).measured(walk, &Staging::default(), None);
    near(gait.speed().unwrap(), 1.5 * 1.4, 0.03 * 2.1);
}

#[test]
fn a_take_of_two_gaits_has_no_one_speed_and_names_both() {
    let clip = &measured(&figure("one_take.glb"), &[])[0];
    assert_eq!(clip["speed"], Value::Null);
    mentions(&clip["warnings"], &["no one speed", "1.2", "then 3.", "cut it"]);
}

#[test]
fn no_speed_says_why_and_what_to_do() {
    let said = Folder::new().run(&["measure", RUNNER, "--clip", "idle"]).ok().out;
    mentions(said, &["idle: no speed", "its feet take no steps; choose a clip that walks or runs"]);
    for clip in measured(RUNNER, &[]) {
        assert_ne!(clip["speed"].is_null(), clip["no_speed"].is_null(), "{clip}");
    }
}

/// Every joint's matrix at 120 moments of a clip.
fn frames(model: &Model, clip: &str) -> Vec<Vec<Affine3A>> {
    let clip = &model.clips[model.clip_index(clip).unwrap()];
    (0..120_u8).map(|step| posed(&model.skeleton, Some(clip), clip.duration() * f32::from(step) / 120.0)).collect()
}

/// Locks a clip, and gives how far any foot has moved on its shin, as a share of the model's height. `shins` names each
/// shin and then its foot.
fn tear_of_lock(path: &str, clip: &str, shins: &[&str]) -> f32 {
    let folder = Folder::new();
    let before = &measured(path, &["--clip", clip])[0];
    let after = &folder.run(&["lock", path, "--clip", clip, "-o", "out.glb", "--json"]).ok().json()["clips"][0];
    let [was, is] = [before, after].map(|clip| clip["slide_cm"].as_f64().unwrap());
    println!("figure: {clip} goes at {} m/s, and a lock takes its slide from {was:.1} to {is:.1} cm", before["speed"]);
    assert!(is <= was.max(0.1));
    let (source, locked) = (load(path.as_ref()), load(&folder.path("out.glb")));
    let (old, new) = (frames(&source.model, clip), frames(&locked.model, clip));
    let skeleton = &source.model.skeleton;
    let mut worst = 0.0_f32;
    for pair in shins.chunks(2) {
        let [shin, foot] = [pair[0], pair[1]].map(|name| skeleton.find(name).unwrap_or_else(|| panic!("{name}")));
        for (old, new) in old.iter().zip(&new) {
            let on_shin = old[shin].inverse().transform_point3a(old[foot].translation);
            worst = worst.max(new[shin].transform_point3a(on_shin).distance(new[foot].translation));
        }
    }
    worst / source.extent.size().y
}

#[test]
fn a_lock_moves_a_foot_that_hangs_from_the_root_together_with_its_shin() {
    let (folder, path) = (Folder::new(), figure("ik_feet_leaf.glb"));
    assert!(tear_of_lock(&path, "Walk", &["LeftLeg", "LeftFoot", "RightLeg", "RightFoot"]) < 1e-3);
    let report = folder.run(&["lock", &path, "--clip", "Walk", "-o", "out.glb", "--json"]).ok().json();
    let speed = report["clips"][0]["speed"].as_f64().unwrap();
    let locked = load(&folder.path("out.glb")).model;
    let foot = locked.skeleton.find("LeftToe").unwrap();
    let seconds = locked.clips[locked.clip_index("Walk").unwrap()].duration();
    let path: Vec<Vec3> = frames(&locked, "Walk").iter().map(|frame| frame[foot].translation.into()).collect();
    let lowest = path.iter().map(|place| place.y).fold(f32::INFINITY, f32::min);
    let planted: Vec<_> = path.windows(2).filter(|pair| pair.iter().all(|place| place.y < lowest + 0.002)).collect();
    assert!(planted.len() > 30);
    for pair in planted {
        near((pair[0] - pair[1]).xz().length() * 120.0 / seconds, speed, 0.03 * speed);
    }
}

#[test]
fn a_leg_with_no_knee_is_not_locked() {
    let ran = Folder::new().run(&["lock", &figure("peg_legs.glb"), "--clip", "0", "-o", "out.glb"]);
    ran.fails(1, &["no thigh and shin", "give the leg a knee"]);
}

#[test]
fn a_body_keeps_a_foot_that_is_not_its_shins_child_and_a_sole_that_is_no_joint() {
    let body_of = |file: &str| {
        let folder = Folder::new();
        folder.run(&["character", &figure(file), "-o", "hero.json"]).ok();
        folder.run(&["export", "hero.json", "--to", "json", "-o", "out"]).ok();
        Body::from_bytes(&std::fs::read(folder.path("out/hero.body")).unwrap()).unwrap()
    };
    let body = body_of("ik_feet.glb");
    let name = |joint: usize| body.skeleton().joints()[joint].name.as_str();
    let bones = body.legs()[0].bones.unwrap();
    assert_eq!([bones.upper, bones.middle, bones.end].map(name), ["LeftUpLeg", "LeftLeg", "LeftFoot"]);
    assert_eq!(body.leader(bones.end), Some(bones.middle));
    assert_ne!(body.skeleton().joints()[bones.end].parent, Some(bones.middle));
    assert!(body_of("no_foot_joint.glb").legs().iter().all(|leg| leg.sole.length() > 0.4));
}

#[test]
fn a_walk_that_holds_one_step_is_completed_with_its_mirror_image() {
    let mut model = Asset::load(&ModelRef::new(RUNNER)).unwrap().model;
    let walk = model.clips[model.clip_index("walk").unwrap()].clone();
    let times: Vec<f32> = (0..=15_u8).map(|key| f32::from(key) / 30.0 * walk.duration()).collect();
    model.clips = vec![Clip::new("walk", times[15], keyed_at(&model.skeleton, &walk, &times)).unwrap()];
    let asset = Asset::new(model).with_whole_cycles();
    mentions(asset.model.warnings.join("\n"), &["holds only a step", "walk loop"]);
    let gait = asset.measured(asset.model.clip_index("walk loop").unwrap(), &Staging::default(), None);
    near(gait.speed().unwrap(), 1.4, 0.03 * 1.4);
    near(gait.cycle_seconds.unwrap(), walk.duration().into(), 0.01);
}

/// The tracks of a looping clip, keyed at these times.
fn keyed_at(skeleton: &Skeleton, clip: &Clip, times: &[f32]) -> Vec<Track> {
    let pose_at = |&time: &f32| {
        let mut pose = Pose::rest(skeleton);
        clip.sample_looped(time.into(), &mut pose);
        pose
    };
    let poses: Vec<Pose> = times.iter().map(pose_at).collect();
    let mut tracks = Vec::new();
    for joint in 0..skeleton.joints().len() {
        let locals = poses.iter().map(|pose| pose.local(joint));
        let (places, turns): (Vec<_>, Vec<_>) = locals.map(|local| (local.translation, local.rotation)).unzip();
        tracks.push(Track::translation(joint, Interpolation::Linear, times, &places).unwrap());
        tracks.push(Track::rotation(joint, Interpolation::Linear, times, &turns).unwrap());
    }
    tracks
}

/// The runner, with its jog played over and over as its one clip.
fn jogging_for(seconds: f32) -> Asset {
    let mut model = Asset::load(&ModelRef::new(RUNNER)).unwrap().model;
    let jog = model.clips[model.clip_index("jog").unwrap()].clone();
    let laps = (seconds / jog.duration()).round() as u32;
    let keys_per_lap = (jog.duration() * 30.0).round() as u32;
    let time_of = |key: u32| (f64::from(key) / f64::from(keys_per_lap) * f64::from(jog.duration())) as f32;
    let times: Vec<f32> = (0..=laps * keys_per_lap).map(time_of).collect();
    let tracks = keyed_at(&model.skeleton, &jog, &times);
    model.clips = vec![Clip::new("jog", laps as f32 * jog.duration(), tracks).unwrap()];
    Asset::new(model)
}

#[test]
#[ignore = "takes a minute"]
fn ten_minutes_measure_and_lock_as_half_a_minute_does() {
    let staging = Staging::default();
    let [short, long] = [30.0, 600.0].map(jogging_for);
    let [short_speed, long_speed] = [&short, &long].map(|own| own.measured(0, &staging, None).speed().unwrap());
    near(long_speed, short_speed.into(), 0.003);
    near(long_speed, 3.0, 0.015);
    let [short, long] = [short, long].map(|own| own.locked(0, &staging, None).unwrap().asset.model);
    let toe = short.skeleton.find("toe.L").unwrap();
    for step in 0..300_u16 {
        let place = |model: &Model| posed(&model.skeleton, model.clips.first(), 10.0 + f32::from(step) / 120.0)[toe];
        assert!(place(&short).translation.distance(place(&long).translation) < 0.003);
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn what_does_not_walk_has_no_speed_and_tails_and_fingers_are_no_feet() {
    for (file, legs) in [
        ("stylised/boxman.glb", 2),
        ("stylised/godot_player.glb", 2),
        ("stylised/ik_horse.glb", 4),
        ("stylised/ik_knight.glb", 2),
        ("stylised/ik_trex.glb", 2),
        ("gltf/robot_expressive.glb", 2),
    ] {
        for clip in measured(&corpus(file), &[]) {
            let name = clip["name"].as_str().unwrap().rsplit('|').next().unwrap().to_lowercase();
            let name = name.trim_start_matches("trex_");
            let is_named = |words: &[&str]| words.iter().any(|word| name.contains(word));
            if is_named(&["roll", "death", "idle", "attack", "punch", "eating"]) && !name.starts_with("run") {
                assert!(clip["speed"].is_null() && clip["no_speed"].is_string(), "{file}: {clip}");
            } else if ["walk", "walking", "run", "running", "sprint", "gallop"].contains(&name) {
                assert!(clip["speed"].is_number() && clip["feet"].as_array().unwrap().len() == legs, "{file}: {clip}");
            }
        }
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn a_lock_of_each_stylised_walk_and_run_keeps_the_feet_on_the_legs() {
    let horse = [
        "FrontLowerLeg.L",
        "IKFrontLeg.L",
        "FrontLowerLeg.R",
        "IKFrontLeg.R",
        "BackLowerLeg.L",
        "IKBackLeg.L",
        "BackLowerLeg.R",
        "IKBackLeg.R",
    ];
    let knight = ["LowerLeg.L", "Foot.L", "LowerLeg.R", "Foot.R"];
    let trex = ["BackLowLeg.L", "BackFoot.L", "BackLowLeg.R", "BackFoot.R"];
    // The box man's legs end at the shin.
    for (file, clips, shins) in [
        ("boxman", ["run", "sprint"], &[][..]),
        ("godot_player", ["walk", "run"], &["l-leg", "l-foot", "r-leg", "r-foot"]),
        ("ik_horse", ["AnimalArmature|Walk", "AnimalArmature|Gallop"], &horse),
        ("ik_knight", ["HumanArmature|Walking", "HumanArmature|Run"], &knight),
        ("ik_trex", ["Armature|TRex_Walk", "Armature|TRex_Run"], &trex),
    ] {
        for clip in clips {
            let tear = tear_of_lock(&corpus(&format!("stylised/{file}.glb")), clip, shins);
            assert!(tear < 2e-3, "{file} {clip}: {tear}");
        }
    }
}
