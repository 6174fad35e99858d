//! Gait sets, and the lab's use of measurements.

use crate::{
    corpus::load,
    measure::{corpus, measured},
    support::{ui::Ui, *},
};
use animtune::{
    analysis::posed,
    assets::RUNNER,
    preset::{LocomotionKind, Preset},
    runtime::{Controller, LocomotionController, LocomotionInput},
};
use serde_json::json;

fn set_of(model: &str, more: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.run(&[&["measure", model, "-o", "set.json"], more].concat()).ok();
    folder
}

/// The worst error in the speed of a baked take, in per cent, and the furthest that a foot sinks, in centimetres.
fn worst_baked(folder: &Folder, steps: u8) -> [f64; 2] {
    let section = Preset::from_json(&folder.read("set.json")).unwrap().locomotion.unwrap();
    let (slowest, fastest) = (section.gaits[0].speed, section.gaits.last().unwrap().speed);
    let baked = |step: u8| {
        let speed = slowest + (fastest - slowest) * f64::from(step) / f64::from(steps);
        folder.write("take.csv", format!("time,speed\n0,{speed}\n4,{speed}\n"));
        folder.run(&["simulate", "set.json", "--input", "take.csv", "-o", "take.glb"]).ok();
        let model = load(&folder.path("take.glb")).model;
        let feet = section.feet.iter().map(|foot| model.skeleton.find(foot).unwrap());
        let heights = (0..240_u8).map(|frame| posed(&model.skeleton, model.clips.first(), f32::from(frame) / 60.0));
        let lowest = heights
            .flat_map(|frame| feet.clone().map(move |foot| frame[foot].translation.y))
            .fold(f32::INFINITY, f32::min);
        let found = measured(folder.path("take.glb").to_str().unwrap(), &[])[0]["speed"].as_f64().unwrap_or(0.0);
        (100.0 * (found / speed - 1.0), f64::from(lowest))
    };
    let (errors, floors): (Vec<f64>, Vec<f64>) = (0..=steps).map(baked).unzip();
    println!("figure: baked errors {:?}", errors.iter().map(|error| (error * 10.0).round() / 10.0).collect::<Vec<_>>());
    let floor = floors[0].min(floors[floors.len() - 1]);
    [
        errors.iter().fold(0.0, |worst, error| error.abs().max(worst)),
        floors.iter().fold(0.0, |worst, own| (100.0 * (floor - own)).max(worst)),
    ]
}

#[test]
fn a_set_is_ordered_by_speed_and_its_blends_go_at_the_asked_speed() {
    let folder = set_of(RUNNER, &["--clip", "run", "--clip", "idle", "--clip", "walk", "--clip", "jog"]);
    let section = Preset::from_json(&folder.read("set.json")).unwrap().locomotion.unwrap();
    assert_eq!(
        (section.idle_clip.as_str(), section.gaits.iter().map(|gait| gait.clip.as_str()).collect::<Vec<_>>()),
        ("idle", vec!["walk", "jog", "run"])
    );
    assert_eq!(folder.run(&["check", "set.json"]).ok().err, "");
    let [error, sink] = worst_baked(&folder, 7);
    assert!(error < 3.0 && sink < 0.5, "{error} {sink}");
    assert!(
        frame_rate_gap(&folder.path("set.json"), |column| ["phase", "anim_speed", "lift"].contains(&column)
            || column.starts_with("weight."))
            < 1e-3
    );
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn the_mannequins_walk_jog_and_sprint_blend_to_within_3_per_cent_of_any_speed_without_sinking() {
    let folder = set_of(
        &corpus("gltf/mannequin.glb"),
        &["--clip", "Walk_Loop", "--clip", "Jog_Fwd_Loop", "--clip", "Sprint_Loop"],
    );
    let [error, sink] = worst_baked(&folder, 40);
    println!("figure: the mannequin's blends are at worst {error:.2}% off, and sink {sink:.2} cm");
    assert!(error < 3.0 && sink < 1.0);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn clips_with_root_motion_from_several_files_make_a_set_on_the_first() {
    let files = ["walk", "jog", "run"].map(|name| corpus(&format!("fbx/pab_{name}.fbx")));
    let folder = set_of(&corpus("fbx/pab_arnaud.fbx"), &files.each_ref().map(String::as_str));
    assert_eq!(folder.json("set.json")["locomotion"]["gaits"].as_array().unwrap().len(), 3);
    assert!(worst_baked(&folder, 5)[0] < 6.0);
}

/// A walk of a second and a run of 0.6 s, whose second foot lands half a cycle after the first.
fn typed_set() -> LocomotionController {
    let gait = |clip: &str, speed: f64, cycle: f64| json!({ "clip": clip, "speed": speed, "cycle_seconds": cycle, "loop_seconds": cycle, "offset": 0.1, "footfalls": [0, 0.5] });
    let row =
        |speed: f64, weights: [f64; 3], rate: f64| json!({ "speed": speed, "weights": weights, "playback_rate": rate });
    let table = [
        row(0.9, [0.0, 1.0, 0.0], 0.6),
        row(1.5, [0.0, 1.0, 0.0], 1.0),
        row(2.625, [0.0, 0.5, 0.5], 1.0),
        row(4.5, [0.0, 0.0, 1.0], 1.0),
        row(6.3, [0.0, 0.0, 1.0], 1.4),
    ];
    let body = json!({ "kind": "gaits", "gaits": [gait("walk", 1.5, 1.0), gait("run", 4.5, 0.6)], "feet": ["left", "right"], "table": table });
    LocomotionController::from_preset(&preset_with("locomotion", body)).unwrap()
}

#[test]
fn a_set_plays_its_table_on_one_phase_within_its_rate_limits_and_reports_each_footfall_once() {
    let output = typed_set().step(&LocomotionInput::new(2.625), 0.2).clone();
    assert_eq!(output.weights, [0.0, 0.5, 0.5]);
    [(output.phase, 0.25), (output.times[1], 0.35), (output.times[2], 0.25)]
        .into_iter()
        .for_each(|(found, expected)| near(found, expected, 1e-5));
    assert_eq!(
        [0.0, 0.2, 1.2, 5.4, 50.0].map(|speed| typed_set().step(&LocomotionInput::new(speed), 0.0).playback_rate),
        [0.0, 0.6, 0.8, 1.2, 1.4]
    );
    let (mut controller, mut landings) = (typed_set(), Vec::new());
    for frame in 1..=17 {
        let landed = &controller.step(&LocomotionInput::new(2.625), 0.07).landed;
        landings.extend((0..2).filter(|&foot| landed[foot]).map(|foot| (frame, foot)));
    }
    assert_eq!((landings, &controller.output().footfalls[..]), (vec![(6, 1), (12, 0)], &[1, 1][..]));
}

#[test]
fn a_dropped_characters_measured_line_is_adopted_with_a_click_and_contacts_can_be_corrected() {
    let mut ui = Ui::start(&Folder::new(), &[&in_repository("assets/runner.glb")]);
    ui.shows("Contacts");
    ui.click("Use this line");
    let line = ui.preset().locomotion.unwrap().segments[0].clone();
    near(line.at(2.8), 2.0, 0.01);
    ui.click("Correct the feet and contacts");
    ui.click("Remove contact 1 of foot 2");
    ui.set("Start of contact 1 of foot 1", "0.2");
    let correction = ui.preset().locomotion.unwrap().authoring.corrections[0].clone();
    near(correction.contacts[0].from, 0.2, 1e-9);
    ui.click("Find them again");
    assert!(ui.preset().locomotion.unwrap().authoring.corrections.is_empty());
}

#[test]
fn the_lab_makes_a_set_measures_it_again_for_new_limits_and_saves_a_locked_clip() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&in_repository("assets/runner.glb")]);
    ui.click("Gait set");
    ui.set("Fastest rate", "2");
    let section = ui.preset().locomotion.unwrap();
    assert_eq!((section.kind, section.gaits.len()), (LocomotionKind::Gaits, 3));
    near(section.table.last().unwrap().speed, 10.0, 0.05);
    ui.shows("No problems");
    ui.click("One line");
    ui.click("Lock the feet");
    ui.shows("the ghost is the source");
    ui.click("Save as GLB…");
    ui.enter(folder.path("held.glb").to_str().unwrap());
    let slide = |model: &str| measured(model, &["--clip", "walk"])[0]["slide_cm"].as_f64().unwrap();
    assert!(slide(folder.path("held.glb").to_str().unwrap()) < 0.75 * slide(RUNNER));
}

#[test]
fn a_line_that_becomes_a_set_goes_on_at_its_speed() {
    let mut controller =
        LocomotionController::from_preset(&Preset::from_json(&presets::example("locomotion").to_string()).unwrap())
            .unwrap();
    controller.step(&LocomotionInput::new(3.0), 1.0);
    controller.retune(&Preset::from_json(&presets::gait_set().to_string()).unwrap().locomotion.unwrap()).unwrap();
    let jog = controller.clips().iter().position(|clip| clip == "jog").unwrap();
    near(controller.output().weights[jog], 1.0, 0.02);
}

#[test]
fn a_clip_goes_on_from_the_same_time_when_a_line_becomes_a_set_and_back() {
    let set = Preset::from_json(&presets::gait_set().to_string()).unwrap().locomotion.unwrap();
    let mut line = Preset::from_json(&presets::example("locomotion").to_string()).unwrap().locomotion.unwrap();
    line.segments.iter_mut().for_each(|segment| segment.clip = "jog".to_owned());
    line.clips.clone_from(&set.clips);
    let seconds = line.clips.iter().find(|clip| clip.name == "jog").unwrap().duration;
    let mut controller = LocomotionController::new(&line).unwrap();
    let phase = f64::from(controller.step(&LocomotionInput::new(3.0), 0.3).phase);
    assert!(phase > 0.1);
    controller.retune(&set).unwrap();
    let jog = controller.clips().iter().position(|clip| clip == "jog").unwrap();
    near(controller.output().times[jog], phase * seconds, 1e-4);
    let time = f64::from(controller.step(&LocomotionInput::new(3.0), 0.1).times[jog]);
    controller.retune(&line).unwrap();
    near(controller.output().phase, time / seconds, 1e-4);
}
