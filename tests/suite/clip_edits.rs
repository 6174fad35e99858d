//! `animtune clip`, and recipes in a preset.

use crate::support::{
    Folder, mentions,
    motion::{Played, load},
    near, shared,
};
use animtune::{
    assets::{Asset, RUNNER},
    clips::{edit::cuts::Doing, sequence::PoseSequence},
    export::glb,
    glam::{Quat, Vec3, Vec3Swizzles},
    preset::Staging,
    runtime::pose::{Pose, Transform},
};
use serde_json::{Value, json};

/// Runs `clip`, and gives what it printed of the new clip, with the copy.
fn made(folder: &Folder, args: &[&str]) -> (Value, Asset) {
    let printed = folder.run(&[&["clip"], args, &["--name", "made", "-o", "made.glb", "--json"]].concat()).ok().json();
    (printed["clips"][0].clone(), load(&[folder.path("made.glb")]))
}

fn velocity_of(printed: &Value) -> Vec3 {
    let [x, z] = ["x", "z"].map(|axis| printed["velocity"][axis].as_f64().unwrap() as f32);
    Vec3::new(x, 0.0, z)
}

/// The runner with one take, in which `at` gives each moment's clip, its time there, and the root's place and yaw.
fn take(folder: &Folder, seconds: f64, at: impl Fn(f64) -> (&'static str, f64, Vec3, f32)) {
    let model = load(&[RUNNER]).model;
    let (skeleton, root) = (&model.skeleton, model.skeleton.find("root").unwrap());
    let pose_at = |share: f64| {
        let (clip, time, translation, yaw) = at(share * seconds);
        let mut pose = Pose::rest(skeleton);
        model.clips[model.clip_index(clip).unwrap()].sample_looped(time, &mut pose);
        pose.set_local(root, Transform { translation, rotation: Quat::from_rotation_y(yaw), scale: Vec3::ONE });
        pose
    };
    let clip = PoseSequence::sample(skeleton, seconds, (60.0 * seconds) as usize, pose_at)
        .unwrap()
        .lean_clip("take", skeleton);
    folder.write("take.glb", glb::write_with_clips(&model, &[clip.unwrap()]));
}

/// How far the worst joint ends from where it starts, in metres; and how much its velocity changes over the seam, against
/// the most that it does at any other key.
fn seam(played: &Played) -> (f32, f32) {
    let (mut gap, mut jump) = (0.0_f32, 0.0_f32);
    for joint in 0..played.model.skeleton.joints().len() {
        let path = played.path(joint);
        let last = path.len() - 1;
        let at_seam = (path[1] - path[0]).distance(path[last] - path[last - 1]);
        let elsewhere =
            path.windows(3).map(|keys| (keys[2] - keys[1]).distance(keys[1] - keys[0])).fold(1e-5, f32::max);
        gap = gap.max(path[0].distance(path[last]));
        jump = jump.max(at_seam / elsewhere);
    }
    (gap, jump)
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn every_steady_capture_gives_a_closed_locked_loop() {
    let folder = Folder::new();
    let table = std::fs::read_to_string(shared("corpus/speeds.tsv")).unwrap();
    let in_place = table.lines().filter_map(|line| line.split_once('\t')).filter(|(file, _)| file.starts_with("bvh"));
    let mut captures: Vec<(String, f32)> =
        in_place.map(|(file, speed)| (file.to_owned(), speed.parse().unwrap())).collect();
    captures.extend(captures.clone().into_iter().map(|(file, speed)| (file.replace("in_place/", ""), speed)));
    captures
        .extend([("bvh/as_published/07_01.bvh".to_owned(), 1.365), ("bvh/as_published/35_17.bvh".to_owned(), 3.179)]);
    let (mut worst, mut failures) = ([0.0_f32; 4], Vec::new());
    for (file, speed) in captures {
        let path = shared(&format!("corpus/{file}"));
        let (printed, copy) = made(&folder, &[path.to_str().unwrap(), "--loop", "--lock", "--in-place"]);
        let seconds = copy.model.clips[1].duration();
        let played = Played::of(&copy, "made", (seconds * 120.0).round() as usize);
        let toes = if file.contains("published") { ["LeftToeBase", "RightToeBase"] } else { ["ltoes", "rtoes"] };
        let slides = played.loop_slides_cm(&toes, velocity_of(&printed));
        let ((gap, jump), slide) = (seam(&played), slides.iter().copied().fold(0.0, f32::max));
        let off_speed = (velocity_of(&printed).length() / speed - 1.0).abs();
        if !(gap < 0.002 && jump <= 1.0 && slides.len() >= 5 && slide <= 1.0 && off_speed < 0.08) {
            failures.push(format!("{file}: gap {gap}, jump {jump}, off its speed {off_speed}, slides {slides:?}"));
        }
        for (worst, own) in worst.iter_mut().zip([gap, jump, slide, off_speed]) {
            *worst = worst.max(own);
        }
    }
    println!("loops, at worst: gap in metres, jump, slide in cm, share off the capture's speed: {worst:?}");
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn a_body_with_two_captures_stands_walks_and_runs() {
    let folder = Folder::new();
    let files = ["rigs/ue_names_male.glb", "bvh/cmu_02_01.bvh", "bvh/cmu_16_35.bvh"]
        .map(|file| shared(&format!("corpus/{file}")));
    let [body, walk, run] = files.each_ref().map(|file| file.to_str().unwrap());
    mentions(folder.run(&["character", body, walk, run, "-o", "hero.json"]).ok().out, &["cmu_02_01", "cmu_16_35"]);
    for fps in ["30", "60", "144"] {
        let report = folder.run(&["slide", "hero.json", "--fps", fps, "--json"]).ok().json();
        let [mean, worst] = ["mean_cm", "worst_cm"].map(|name| report[name].as_f64().unwrap());
        println!("two captures on another body, at {fps} fps: {mean} cm in the mean, {worst} at worst");
        assert!(mean <= 1.0 && worst <= 4.0 && report["steps"].as_array().unwrap().len() > 20, "{mean}, {worst}");
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn one_take_is_cut_into_its_walk_and_its_run() {
    let (folder, path) = (Folder::new(), shared("faults/models/one_take.glb"));
    let pieces = load(&[&path]).proposed_cuts(0, &Staging::default()).unwrap();
    assert_eq!(pieces.iter().map(|piece| piece.doing).collect::<Vec<_>>(), [Doing::Walk, Doing::Run]);
    near(pieces[0].to, 2.0, 0.1);
    for (piece, speed) in pieces.iter().zip([1.2, 3.5]) {
        let [from, to] = [piece.from, piece.to].map(|seconds| seconds.to_string());
        let (printed, _) = made(&folder, &[path.to_str().unwrap(), "--from", &from, "--to", &to, "--loop"]);
        near(printed["speed"].as_f64().unwrap(), speed, 0.03 * speed);
    }
}

#[test]
fn a_take_is_cut_where_its_motion_changes() {
    let folder = Folder::new();
    take(&folder, 7.0, |time| match time {
        ..2.0 => ("idle", time, Vec3::ZERO, 0.0),
        ..5.0 => ("walk", time, Vec3::Z * 1.4 * (time as f32 - 2.0), 0.0),
        _ => ("run", time, Vec3::Z * (4.2 + 5.0 * (time as f32 - 5.0)), 0.0),
    });
    let pieces = load(&[folder.path("take.glb")]).proposed_cuts(0, &Staging::default()).unwrap();
    assert_eq!(pieces.iter().map(|piece| piece.doing).collect::<Vec<_>>(), [Doing::Idle, Doing::Walk, Doing::Run]);
    near(pieces[1].from, 2.0, 0.1);
    near(pieces[1].to, 5.0, 0.1);
}

#[test]
fn a_walk_round_a_corner_becomes_a_straight_loop_in_place() {
    let folder = Folder::new();
    // On a circle of 3 m, at 1.4 m/s, far from the origin.
    take(&folder, 4.3, |time| {
        let yaw = 2.0 + 1.4 / 3.0 * time as f32;
        ("walk", time, Vec3::X * 9.0 - Quat::from_rotation_y(yaw) * Vec3::X * 3.0, yaw)
    });
    let cycle = load(&[RUNNER]).model.clips.iter().find(|clip| clip.name() == "walk").unwrap().duration();
    for loops in [&["--loop"][..], &[]] {
        let (printed, copy) = made(&folder, &[&["take.glb", "--in-place", "--from", "0.2"], loops].concat());
        let played = Played::of(&copy, "made", 60);
        assert!(velocity_of(&printed).distance(Vec3::Z * 1.4) < 0.15, "{printed}");
        assert!(played.path_of("hips").iter().all(|hips| hips.xz().length() < 0.1));
        if !loops.is_empty() {
            near(played.seconds, cycle.into(), 0.02);
            assert!(seam(&played).0 < 0.002);
        }
    }
}

#[test]
fn a_clip_in_place_is_given_its_own_speed_on_its_root() {
    let folder = Folder::new();
    let (printed, copy) = made(&folder, &[RUNNER, "--clip", "jog", "--root-motion"]);
    near(printed["root_speed"].as_f64().unwrap(), 3.0, 0.03);
    let played = Played::of(&copy, "made", 4);
    near(played.path_of("root")[4].z / played.seconds, 3.0, 0.03);
    folder
        .run(&["clip", RUNNER, "--clip", "idle", "--root-motion", "-o", "no.glb"])
        .fails(1, &["no speed to travel at"]);
    assert!(!folder.path("no.glb").exists());
}

#[test]
fn a_trimmed_mirror_image_has_each_joint_where_its_twin_was() {
    let folder = Folder::new();
    let (_, copy) = made(&folder, &[RUNNER, "--clip", "walk", "--mirror", "--from", "0.25", "--to", "0.75"]);
    let mirrored = Played::of(&copy, "made", 1);
    near(mirrored.seconds, 0.5, 1e-4);
    let walk = &copy.model.clips[copy.model.clip_index("walk").unwrap()];
    for (frame, time) in [(0, 0.25), (1, 0.75)] {
        let source = animtune::analysis::posed(&copy.model.skeleton, Some(walk), time);
        for [own, twin] in [["toe.L", "toe.R"], ["hand.R", "hand.L"], ["head", "head"]] {
            let wanted =
                Vec3::from(source[copy.model.skeleton.find(twin).unwrap()].translation) * Vec3::new(-1.0, 1.0, 1.0);
            assert!(
                mirrored.path_of(own)[frame].distance(wanted) < 0.002,
                "{own}: {} is not {wanted}",
                mirrored.path_of(own)[frame]
            );
        }
    }
}

#[test]
fn the_command_names_what_is_wrong_and_writes_nothing() {
    let folder = Folder::new();
    let refuses = |args: &[&str], status: i32, parts: &[&str]| {
        folder.run(&[&["clip"], args, &["-o", "out.glb"]].concat()).fails(status, parts);
        assert!(!folder.path("out.glb").exists());
    };
    refuses(&[RUNNER], 1, &["choose one with --clip"]);
    refuses(&[RUNNER, "--clip", "wlak"], 1, &["\"walk\""]);
    refuses(&[RUNNER, "--clip", "walk", "--from", "9"], 1, &["nothing from 9 s"]);
    refuses(&[RUNNER, "--clip", "walk", "--from", "0.5", "--to", "0.2"], 1, &["nothing from 0.5 s to 0.2 s"]);
    refuses(&[RUNNER, "--clip", "idle", "--lock"], 1, &["cannot be locked"]);
    refuses(&[RUNNER, "--clip", "walk", "--in-place", "--root-motion"], 2, &["cannot be used with"]);
    refuses(&[RUNNER, "--clip", "walk", "--onto", "builtin:pendulum"], 1, &["no pair of legs", "cannot be put on"]);
    refuses(&["gone.bvh", "--onto", RUNNER], 1, &["gone.bvh"]);
}

#[test]
fn recipes_follow_their_source_and_reach_the_exports() {
    let folder = Folder::new();
    let write_take = |clip: &'static str, speed: f32| {
        take(&folder, 3.0, |time| (clip, time, Vec3::X * speed * time as f32, std::f32::consts::FRAC_PI_2))
    };
    write_take("jog", 3.0);
    folder.run(&["character", RUNNER, "take.glb", "--clip", "walk", "-o", "hero.json"]).ok();
    let mut preset = folder.json("hero.json");
    let recipe = json!({ "name": "dash", "source": "take", "from": 0.4, "loops": true, "root_motion": "in_place", "lock": true });
    preset["character"]["authoring"]["workshop"] = json!({ "clips": [recipe, { "name": "lost", "source": "tkae" }] });
    folder.write("hero.json", preset.to_string());
    let speed_of_dash = || {
        let ran =
            folder.run(&["character", RUNNER, "take.glb", "--clip", "walk", "--clip", "dash", "-o", "hero.json"]).ok();
        mentions(ran.err, &["clip \"lost\" is not made", "\"take\""]);
        folder.json("hero.json")["locomotion"]["gaits"][1]["speed"].as_f64().unwrap()
    };
    near(speed_of_dash(), 3.0, 0.06);
    write_take("run", 5.0);
    near(speed_of_dash(), 5.0, 0.1);

    folder.run(&["export", "hero.json", "--to", "gltf", "-o", "out"]).ok();
    assert!(!folder.read("out/hero.json").contains("workshop"));
    let exported = load(&[folder.path("out/hero.glb")]);
    assert!(seam(&Played::of(&exported, "dash", 30)).0 < 0.002);
    // The export plays on its body alone.
    std::fs::remove_file(folder.path("take.glb")).unwrap();
    folder.write("fast.csv", "time,velocity_z\n0,5\n2,5\n");
    near(
        folder
            .run(&["simulate", "out/hero.json", "--section", "character", "--input", "fast.csv"])
            .ok()
            .rows()
            .last()
            .unwrap()["weight.dash"],
        1.0,
        0.05,
    );
}
