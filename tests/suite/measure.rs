//! Speeds read from the feet, and the foot lock.

use crate::{corpus::load, support::*};
use animtune::{
    analysis::{gait::Gait, posed},
    assets::{Asset, ModelRef, RUNNER},
    glam::{Quat, Vec2, Vec3, Vec3Swizzles},
    import::model::Model,
    preset::Staging,
    runtime::pose::{Clip, Interpolation, Joint, Pose, Skeleton, Track, Transform},
};
use serde_json::{Value, json};

pub fn measured(model: &str, more: &[&str]) -> Vec<Value> {
    Folder::new().run(&[&["measure", model, "--json"], more].concat()).ok().json()["clips"].as_array().unwrap().clone()
}

pub fn corpus(path: &str) -> String {
    shared(&format!("corpus/{path}")).to_str().unwrap().to_owned()
}

#[test]
fn the_runners_speeds_are_those_that_it_was_made_with_and_its_idle_has_none() {
    let clips = measured(RUNNER, &["--clip", "idle", "--clip", "walk", "--clip", "jog", "--clip", "run"]);
    assert_eq!((&clips[0]["speed"], &clips[1]["feet"]), (&Value::Null, &json!(["toe.L", "toe.R"])));
    for (clip, speed) in clips[1..].iter().zip([1.4, 3.0, 5.0]) {
        println!(
            "figure: the runner's {} is {:+.2}% off",
            clip["name"],
            100.0 * (clip["speed"].as_f64().unwrap() / speed - 1.0)
        );
        near(clip["velocity"]["z"].as_f64().unwrap(), speed, 0.005 * speed);
        assert_eq!(clip["warnings"], json!([]));
    }
    Folder::new().run(&["measure", RUNNER, "--clip", "wlak"]).fails(1, &["the closest is \"walk\""]);
}

/// The model with other names, under a root that turns and scales it, and with its clip played `pace` times as fast and
/// carried along by `travel` each second.
fn changed(model: &Model, clip: &str, degrees: f32, scale: f32, pace: f32, travel: Vec3) -> Asset {
    let (count, clip) = (model.skeleton.joints().len(), &model.clips[model.clip_index(clip).unwrap()]);
    let renamed =
        |(index, joint): (usize, &Joint)| Joint::new(format!("n{index}"), joint.parent.or(Some(count)), joint.rest);
    let root = Transform {
        translation: Vec3::ZERO,
        rotation: Quat::from_rotation_y(degrees.to_radians()),
        scale: Vec3::splat(scale),
    };
    let joints =
        model.skeleton.joints().iter().enumerate().map(renamed).chain([Joint::new("top", None, root)]).collect();
    let (keys, seconds) = ((clip.duration() * 120.0).round() as u16, clip.duration() / pace);
    let times: Vec<f32> = (0..=keys).map(|key| seconds * f32::from(key) / f32::from(keys)).collect();
    let pose = |time: &f32| {
        let mut pose = Pose::rest(&model.skeleton);
        clip.sample(time * pace, &mut pose);
        pose
    };
    let (poses, how): (Vec<Pose>, _) = (times.iter().map(pose).collect(), Interpolation::Linear);
    let tracks = (0..count).flat_map(|joint| {
        let (places, turns): (Vec<_>, Vec<_>) =
            poses.iter().map(|pose| (pose.local(joint).translation, pose.local(joint).rotation)).unzip();
        [Track::translation(joint, how, &times, &places), Track::rotation(joint, how, &times, &turns)]
    });
    let tracks = tracks.chain([Track::translation(count, how, &[0.0, seconds], &[Vec3::ZERO, travel * seconds])]);
    let clips = vec![Clip::new("other", seconds, tracks.map(Result::unwrap).collect()).unwrap()];
    Asset::new(Model { skeleton: Skeleton::new(joints).unwrap(), clips, ..model.clone() })
}

fn first_gait(character: &Asset, unit: f64) -> Gait {
    let mut staging = Staging::default();
    staging.unit_scale = unit;
    character.measure(&character.model.clips[0], &staging, None)
}

fn worst_change(model: &Model, clip: &str, unit: f64) -> f32 {
    let plain = first_gait(&changed(model, clip, 0.0, 1.0, 1.0, Vec3::ZERO), unit).velocity.unwrap();
    let change = |(degrees, scale, pace): (f32, f32, f32)| {
        let found = first_gait(&changed(model, clip, degrees, scale, pace, Vec3::ZERO), unit).velocity.unwrap();
        found.distance(Vec2::from_angle(-degrees.to_radians()).rotate(plain) * scale * pace) / found.length()
    };
    [(77.0, 1.0, 1.0), (180.0, 0.1, 1.0), (0.0, 7.0, 1.0), (0.0, 1.0, 0.3), (-90.0, 2.0, 2.5)]
        .map(change)
        .into_iter()
        .fold(0.0, f32::max)
}

#[test]
fn renaming_turning_scaling_and_retiming_change_the_velocity_only_as_they_should() {
    assert!(worst_change(&Asset::load(&ModelRef::new(RUNNER)).unwrap().model, "jog", 1.0) < 0.005);
}

#[test]
fn with_root_motion_the_speed_is_the_roots_and_feet_that_disagree_with_it_are_told() {
    let model = Asset::load(&ModelRef::new(RUNNER)).unwrap().model;
    for (speed, warnings) in [(1.4, 0), (2.0, 1)] {
        let gait = first_gait(&changed(&model, "walk", 0.0, 1.0, 1.0, Vec3::Z * speed), 1.0);
        near(gait.speed().unwrap(), speed.into(), 1e-3);
        near(gait.feet_velocity.unwrap().y, 1.4, 0.007);
        near(gait.stride().unwrap(), 1.05 * f64::from(speed), 2e-3);
        assert_eq!(gait.warnings.len(), warnings);
    }
}

#[test]
fn the_lock_never_writes_over_its_source_and_refuses_a_clip_with_no_speed() {
    let folder = Folder::new();
    folder.write("hero.glb", std::fs::read(in_repository("assets/runner.glb")).unwrap());
    folder.run(&["lock", "hero.glb", "--clip", "walk", "-o", "./hero.glb"]).fails(1, &["would be lost"]);
    folder.run(&["lock", "hero.glb", "--clip", "idle", "-o", "out.glb"]).fails(1, &["no speed"]);
    // The walk's toe swings forward while it is still low, and is not held then.
    let [_, jog] = ["walk", "jog"].map(|clip| check_lock(folder.path("hero.glb").to_str().unwrap(), clip));
    assert!(jog <= 1.0);
}

/// Holds a locked clip to its speed, its heights, its bones and its seam, and gives its worst drift in centimetres.
fn check_lock(path: &str, name: &str) -> f32 {
    let (folder, before) = (Folder::new(), measured(path, &["--clip", name])[0].clone());
    let after = folder.run(&["lock", path, "--clip", name, "-o", "out.glb", "--json"]).ok().json()["clips"][0].clone();
    let [was, speed] = [&before, &after].map(|clip| clip["speed"].as_f64().unwrap());
    near(speed, was, 0.05 * was);
    let ground = Vec2::from(["x", "z"].map(|axis| after["velocity"][axis].as_f64().unwrap() as f32));
    let [source, locked] = [path.into(), folder.path("out.glb")].map(|path| load(&path).model);
    let counts = |model: &Model| [model.parts.len(), model.skins.len(), model.materials.len(), model.clips.len()];
    assert_eq!(counts(&source), counts(&locked));
    let seconds = source.clips[source.clip_index(name).unwrap()].duration();
    let sampled = |model: &Model| -> Vec<Vec<Vec3>> {
        let frame = |step: u16| {
            posed(
                &model.skeleton,
                Some(&model.clips[model.clip_index(name).unwrap()]),
                seconds * f32::from(step) / 400.0,
            )
        };
        (0..=400).map(|step| frame(step).iter().map(|joint| joint.translation.into()).collect()).collect()
    };
    let (old, new, mut worst) = (sampled(&source), sampled(&locked), 0.0_f32);
    for toe in
        before["feet"].as_array().unwrap().iter().map(|foot| source.skeleton.find(foot.as_str().unwrap()).unwrap())
    {
        let lowest = old.iter().map(|frame| frame[toe].y).fold(f32::INFINITY, f32::min);
        let twice: Vec<usize> = (0..800).collect();
        for run in twice.split(|step| old[step % 400][toe].y > lowest + 0.01) {
            let marks: Vec<Vec2> =
                run.iter().map(|&step| new[step % 400][toe].xz() + ground * seconds * step as f32 / 400.0).collect();
            worst = marks.iter().flat_map(|a| marks.iter().map(|b| a.distance(*b))).fold(worst, f32::max);
        }
        let leg: Vec<usize> =
            std::iter::successors(Some(toe), |&joint| source.skeleton.joints()[joint].parent).collect();
        let jerk = |sampled: &[Vec<Vec3>]| {
            (0..392)
                .map(|step| {
                    (sampled[step][leg[2]] + sampled[step + 8][leg[2]] - 2.0 * sampled[step + 4][leg[2]]).length()
                })
                .fold(0.0, f32::max)
        };
        assert!(jerk(&new) < 1.5 * jerk(&old), "the knee pops: {} against {}", jerk(&new), jerk(&old));
        for (old, new) in old.iter().zip(&new) {
            near(new[toe].y, old[toe].y.into(), 0.005);
            near(new[leg[4]].y, old[leg[4]].y.into(), 0.03);
            leg[..5].windows(2).for_each(|bone| {
                near(new[bone[0]].distance(new[bone[1]]), old[bone[0]].distance(old[bone[1]]).into(), 1e-4)
            });
        }
        leg.iter().for_each(|&joint| {
            near(new[0][joint].distance(new[400][joint]), old[0][joint].distance(old[400][joint]).into(), 1e-3)
        });
    }
    println!("figure: locked, {name} drifts {:.2} cm at {speed} m/s, from {was}", 100.0 * worst);
    100.0 * worst
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn locked_walks_drift_at_most_a_centimetre() {
    assert!(check_lock(&corpus("gltf/mannequin.glb"), "Walk_Loop") <= 1.0);
    assert!(check_lock(&corpus("gltf/knight.glb"), "Walking_A") <= 1.0);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn captured_speeds_are_read_from_the_feet_and_from_root_motion() {
    let mut errors = Vec::new();
    for row in std::fs::read_to_string(shared("corpus/speeds.tsv")).unwrap().lines().skip(1) {
        let (file, speed) = row.split_once('\t').unwrap();
        let clip = &measured(&corpus(file), &[])[0];
        let error = (clip["speed"].as_f64().unwrap() / speed.parse::<f64>().unwrap() - 1.0).abs();
        assert!(clip["warnings"] == json!([]) && error < if file.ends_with("fbx") { 0.01 } else { 0.04 }, "{clip}");
        errors.extend(file.ends_with("bvh").then_some(100.0 * error));
    }
    errors.sort_by(f64::total_cmp);
    println!(
        "figure: in place, the error is {:.2}% in the median and {:.2}% at worst",
        errors[3].midpoint(errors[4]),
        errors[7]
    );
    assert!(errors[3].midpoint(errors[4]) <= 2.0);
    for file in ["bvh/cmu_16_08.bvh", "bvh/cmu_16_17.bvh"] {
        mentions(&measured(&corpus(file), &[])[0], &["\"speed\":null", "no one speed"]);
    }
    for (file, clip, unit) in [
        ("bvh/in_place/cmu_02_02.bvh", "cmu_02_02", 0.056444),
        ("gltf/mannequin.glb", "Walk_Loop", 1.0),
        ("gltf/knight.glb", "Running_A", 1.0),
    ] {
        let worst = worst_change(&load(corpus(file).as_ref()).model, clip, unit);
        println!("figure: changed, {clip} is off by {:.3}%", 100.0 * worst);
        assert!(worst < 0.005);
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn any_number_of_legs_is_found_and_what_does_not_walk_has_no_speed() {
    for (model, clip, legs) in
        [("knight", "Walking_A", 2), ("fox", "Walk", 4), ("quadruped", "Walk", 4), ("spider", "Walk", 8)]
    {
        let clip = &measured(&corpus(&format!("gltf/{model}.glb")), &["--clip", clip])[0];
        assert_eq!(
            (clip["feet"].as_array().unwrap().len(), clip["warnings"].to_string().contains("disagree")),
            (legs, legs > 2),
            "{clip}"
        );
    }
    for clip in ["mannequin", "knight", "spider", "quadruped"]
        .iter()
        .flat_map(|model| measured(&corpus(&format!("gltf/{model}.glb")), &[]))
    {
        let name = clip["name"].as_str().unwrap();
        assert!(
            clip["speed"].is_null()
                || !["Idle", "Swim", "_Attack", "Sit", "Death"].iter().any(|word| name.contains(word)),
            "{clip}"
        );
        let velocity = |axis: &str| clip["velocity"][axis].as_f64().unwrap();
        assert!(name != "Walking_Backwards" || velocity("z") < -0.5);
        assert!(name != "Running_Strafe_Left" || velocity("x") > 2.0, "{clip}");
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn a_glb_made_from_a_bvh_is_in_metres_and_a_turning_walk_is_no_idle() {
    let (folder, [walk, turn, run]) =
        (Folder::new(), ["15", "17", "35"].map(|take| corpus(&format!("bvh/cmu_16_{take}.bvh"))));
    folder.run(&["lock", &walk, "--clip", "0", "-o", "held.glb"]).ok();
    near(measured(folder.path("held.glb").to_str().unwrap(), &[])[0]["speed"].as_f64().unwrap(), 1.094, 0.011);
    mentions(
        folder.run(&["measure", &walk, &turn, &run, "-o", "set.json"]).ok().err,
        &["\"cmu_16_17\" is left out", "no idle"],
    );
    folder.write("take.csv", "time,speed\n0,2\n3,2\n");
    folder.run(&["simulate", "set.json", "--input", "take.csv", "-o", "take.glb"]).ok();
    near(measured(folder.path("take.glb").to_str().unwrap(), &[])[0]["speed"].as_f64().unwrap(), 2.0, 0.06);
}
