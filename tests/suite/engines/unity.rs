//! The Unity components under Mono, against a stand-in for Unity.

use super::{STRICT, numbers, run};
use crate::support::{
    Folder, in_repository, mentions, near,
    presets::{self, EXAMPLES, example, section_of},
};
use animtune::{
    assets::{Asset, ModelCache, ModelRef},
    clips::sequence::PoseSequence,
    export::vectors,
    glam::{Affine3A, Vec3},
    import::model::Model,
    playback::script::Step,
    preset::Preset,
    runtime::{
        AimController, AimInput, AimRig, AirController, BlendspaceController, BlendspaceRig, Controller,
        EasingController, HierarchyController, HierarchyInput, LocomotionController,
        pose::{Clip, Pose},
    },
    sections::hierarchy::model::assemble,
};
use serde_json::{Value, json};

/// A folder with `harness.exe`, and the package built as Unity builds it: an assembly for each of its definitions.
pub fn harness() -> Folder {
    let folder = Folder::new();
    folder.export("aim", &example("aim"), "unity");
    let source = |name: &str| in_repository(&format!("tests/engines/{name}.cs")).display().to_string();
    let build = |out: &str, more: &[&str]| {
        run(&folder, "mcs", &[&STRICT[..3], &["-r:System.Numerics", &format!("-out:{out}")], more].concat()).ok();
    };
    let (player, editor) = ("-define:UNITY_5_3_OR_NEWER", "-define:UNITY_5_3_OR_NEWER;UNITY_EDITOR");
    let runtime = ["-recurse:out/Animtune/Runtime/*.cs", "-recurse:out/Animtune/Unity/*.cs"];
    build("Unity.dll", &["-target:library", "-nowarn:649", &source("FakeUnity")]);
    build("player.dll", &[&["-target:library", "-r:Unity.dll", player][..], &runtime].concat());
    build("Animtune.Runtime.dll", &[&["-target:library", "-r:Unity.dll", editor][..], &runtime].concat());
    let menu = ["-target:library", "-r:Unity.dll,Animtune.Runtime.dll", editor, "-recurse:out/Animtune/Editor/*.cs"];
    build("Animtune.Editor.dll", &menu);
    // A folder with no definitions is one assembly with the game.
    let own = ["FakeUnity", "Harness", "PlayerLoop", "UnityHabits", "UnityCharacter"].map(source);
    build("harness.exe", &[&[editor, STRICT[3]][..], &own.each_ref().map(String::as_str)].concat());
    folder
}

pub fn scene(model: &Model, clips: &[Clip]) -> Value {
    let joints = model.skeleton.joints();
    let locals = |clip: Option<&Clip>, time: f32| {
        let mut pose = Pose::rest(&model.skeleton);
        clip.inspect(|clip| clip.sample(time, &mut pose));
        let local = |joint| pose.local(joint);
        (0..joints.len())
            .map(|joint| {
                [
                    &local(joint).translation.to_array()[..],
                    &local(joint).rotation.to_array(),
                    &local(joint).scale.to_array(),
                ]
                .concat()
            })
            .collect::<Vec<_>>()
    };
    let clip = |clip: &Clip| {
        let spans = (clip.duration() * 60.0 - 0.01).ceil();
        let frames: Vec<_> =
            (0..=spans as usize).map(|frame| locals(Some(clip), clip.duration() * frame as f32 / spans)).collect();
        json!({ "name": clip.name(), "seconds": clip.duration(), "frames": frames })
    };
    json!({
        // Importers change case and punctuation, and add prefixes.
        "names": joints.iter().map(|joint| format!("rig:{}", joint.name.replace('.', "_").to_uppercase())).collect::<Vec<_>>(),
        "parents": joints.iter().map(|joint| joint.parent.map_or(-1, |parent| parent as i64)).collect::<Vec<_>>(),
        "rest": locals(None, 0.0),
        "clips": clips.iter().map(clip).collect::<Vec<_>>(),
    })
}

/// A clip with keys only where the components sample it.
fn at_sixty(model: &Model, clip: &Clip) -> Clip {
    let (seconds, spans) = (f64::from(clip.duration()), (clip.duration() * 60.0 - 0.01).ceil() as usize);
    let sequence = PoseSequence::sample(&model.skeleton, seconds, spans, |share| {
        let mut pose = Pose::rest(&model.skeleton);
        clip.sample((share * seconds) as f32, &mut pose);
        pose
    });
    sequence.unwrap().lean_clip(clip.name(), &model.skeleton).unwrap()
}

fn in_unity(points: impl IntoIterator<Item = Vec3>) -> Vec<f32> {
    points.into_iter().flat_map(|point| [-point.x, point.y, point.z]).collect()
}

fn places(model: &Model, pose: &Pose, world_from_model: Affine3A) -> Vec<Vec3> {
    let place = |joint| (world_from_model * pose.model_matrix(&model.skeleton, joint)).translation.into();
    (0..model.skeleton.joints().len()).map(place).collect()
}

/// The scene for a preset's component, and what the Rust runtime has it show after each step.
fn expected(preset: &Preset, steps: &[Step]) -> (Value, Vec<Vec<f32>>) {
    fn play<C: Controller>(
        preset: &Preset,
        steps: &[Step],
        mut each: impl FnMut(&mut C, C::Input, f32) -> Vec<f32>,
    ) -> Vec<Vec<f32>> {
        let mut controller = C::from_preset(preset).unwrap();
        steps
            .iter()
            .map(|Step { dt, cells }| (controller.input_from(cells), *dt))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|(input, dt)| each(&mut controller, input, dt))
            .collect()
    }
    let reference = preset.blendspace.as_ref().map_or("builtin:runner", |section| &section.authoring.model);
    let character = Asset::load(&ModelRef::new(reference)).unwrap();
    let (model, skeleton) = (&character.model, &character.model.skeleton);
    let clips: Vec<Clip> = (0..model.clips.len()).map(|clip| at_sixty(model, &character.motion(clip).clip)).collect();
    let shown = if let Some(section) = &preset.aim {
        let (mut rig, mut placed) = (AimRig::new(section, skeleton, &clips).unwrap(), Affine3A::IDENTITY);
        play(preset, steps, |controller: &mut AimController, mut input: AimInput, dt| {
            (input.head, input.body) = (placed.transform_point3(rig.head().unwrap()), Vec3::ZERO);
            let output = controller.step(&input, dt);
            placed = Affine3A::from_translation(Vec3::Y * output.height)
                * Affine3A::from_rotation_y(output.yaw.to_radians());
            in_unity(places(model, rig.apply(output), placed))
        })
    } else if let Some(section) = &preset.blendspace {
        let mut rig = BlendspaceRig::new(section, skeleton, &clips).unwrap();
        play(preset, steps, |controller: &mut BlendspaceController, input, dt| {
            in_unity(places(model, rig.apply(controller.step(&input, dt)), Affine3A::IDENTITY))
        })
    } else if let Some(section) = &preset.hierarchy {
        let (model, rig) = assemble(section, &Model::empty());
        let shown = play(preset, steps, |controller: &mut HierarchyController, input, dt| {
            let (output, mut pose) =
                (controller.step(&HierarchyInput::new(input.target), dt), Pose::rest(&model.skeleton));
            rig.apply(output, &mut pose);
            in_unity(places(&model, &pose, Affine3A::IDENTITY).into_iter().chain([output.muzzle]))
        });
        return (scene(&model, &[]), shown);
    } else if let Some(section) = &preset.air {
        let spout = section.currents.last().unwrap().points.last().unwrap().position.to_vec3();
        play(preset, steps, |controller: &mut AirController, input, dt| {
            in_unity([controller.step(&input, dt).position, spout])
        })
    } else if preset.easing.is_some() {
        play(preset, steps, |controller: &mut EasingController, input, dt| {
            let output = controller.step(&input, dt);
            let [piece, camera] = [output.hop, output.camera].map(|state| state.transform().matrix());
            in_unity([piece.transform_point3(Vec3::new(0.0, 1.0, 1.0)), camera.transform_point3(Vec3::NEG_Z)])
        })
    } else {
        play(preset, steps, |controller: &mut LocomotionController, input, dt| {
            let mut ahead = controller.clone();
            let (phase, weights) = (ahead.step(&input, dt).phase, controller.step(&input, dt).weights.clone());
            let pace = (ahead.step(&input, 1e-4).phase - phase).rem_euclid(1.0) / 1e-4;
            [&[pace], &weights[1..]].concat()
        })
    };
    (scene(model, &clips), shown)
}

#[test]
#[ignore = "needs Mono"]
fn the_unity_components_show_what_the_rust_runtime_does_and_allocate_nothing() {
    let folder = harness();
    let more =
        [("gaits", presets::gait_set()), ("clips", presets::blended_clips()), ("poses", presets::aimed_by_poses())];
    for (name, json) in EXAMPLES[1..].iter().map(|&name| (name, example(name))).chain(more) {
        let (preset, section) = (Preset::from_json(&json.to_string()).unwrap(), section_of(&json));
        let file = folder.export(name, &json, "unity").remove(0);
        let (scene, wanted) =
            expected(&preset, &vectors::steps(&preset, preset.present_sections()[0], &ModelCache::default()).unwrap());
        folder.write("scene.json", scene.to_string());
        let ran = run(&folder, "mono", &["harness.exe", "play", &file, section, "scene.json"]).ok();
        let shown = numbers(&ran.out);
        assert_eq!((ran.err.as_str(), shown.len(), shown[0].len()), ("", wanted.len(), wanted[0].len()), "{name}");
        let worst = shown.concat().iter().zip(wanted.concat()).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        println!("figure: {name} in the components differs by {worst:e}");
        // A gait's pace is read from a difference.
        assert!(worst < if name == "gaits" { 0.01 } else { 0.001 }, "{name}: {worst}");
        let bytes =
            numbers(&run(&folder, "mono", &["harness.exe", "allocations", &file, section, "scene.json"]).ok().out);
        assert!(bytes[0][0] == 0.0 && bytes[0][1] > 0.0, "{name}: {bytes:?}");
    }
}

#[test]
#[ignore = "needs Mono"]
fn a_unity_component_offers_a_slot_for_a_lost_joint_and_reloads_only_a_good_preset() {
    let folder = harness();
    let model = Asset::load(&ModelRef::new("builtin:runner")).unwrap().model;
    folder.write("scene.json", scene(&model, &model.clips).to_string().replace("rig:NECK", "renamed"));
    let ran = run(&folder, "mono", &["harness.exe", "Slots", "out/aim.json", "aim", "scene.json"]).ok();
    assert_eq!((ran.out.trim(), ran.err.as_str()), ("neck", ""));

    let dish = |half_life: f64, most: f64| {
        let part =
            json!({ "name": "dish", "half_life": half_life, "y": { "kind": "limited", "min": -90, "max": most } });
        json!({ "format": "animtune", "version": 1, "hierarchy": { "parts": [part], "muzzle": { "part": "dish" } } })
    };
    folder.export("narrow", &dish(0.05, 20.0), "unity");
    folder.export("wide", &dish(0.05, 90.0), "unity");
    let ran = run(&folder, "mono", &["harness.exe", "reload", "out/narrow.json", "hierarchy", "out/wide.json"]).ok();
    numbers(&ran.out)
        .concat()
        .into_iter()
        .zip([20.0, 20.0, 20.0, 45.0])
        .for_each(|(degrees, wanted)| near(degrees, wanted, 0.06));
    mentions(ran.err, &["cut short"]);
}

/// Runs one of the trials in `UnityHabits.cs`, on the runner, with the locomotion of a preset.
fn habit_trials(mut preset: Value) -> impl Fn(&str) -> crate::support::Ran {
    let folder = harness();
    preset["aim"] = example("aim")["aim"].clone();
    preset["blendspace"] = presets::blended_clips()["blendspace"].clone();
    folder.export("runner", &preset, "unity");
    let runner = Asset::load(&ModelRef::new("builtin:runner")).unwrap();
    let clips: Vec<Clip> = (0..runner.model.clips.len()).map(|clip| runner.motion(clip).clip.clone()).collect();
    folder.write("scene.json", scene(&runner.model, &clips).to_string());
    move |trial| run(&folder, "mono", &["harness.exe", trial, "out/runner.json", "aim", "scene.json"]).ok()
}

#[test]
#[ignore = "needs Mono"]
fn clips_play_whatever_unity_calls_them_wherever_their_root_is_and_whenever_their_first_key_is() {
    let trial = habit_trials(presets::gait_set());
    for name in ["ClipsNamedAfterTheirTake", "ModelAboveTheImport"] {
        let ran = trial(name);
        assert!(
            ran.err.is_empty() && numbers(&ran.out)[0].iter().all(|&gap| gap < 1e-5),
            "{name}: {}{}",
            ran.out,
            ran.err
        );
    }
    mentions(trial("ClipsThatReachNothing").err, &["the clip for idle moves nothing", "Preserve Hierarchy"]);
    let [gap, first_key, late_cycles, cycles] = numbers(&trial("FirstKeyAfterZero").out).concat()[..] else { panic!() };
    assert!(gap < 1e-4 && first_key == 0.0 && cycles > 1.0, "{gap}, {first_key}");
    near(late_cycles, cycles.into(), 1e-3);
}

#[test]
#[ignore = "needs Mono"]
fn a_component_leaves_a_camera_and_a_dropped_joint_alone_and_reloads_without_the_focus() {
    let trial = habit_trials(presets::gait_set());
    assert_eq!(numbers(&trial("WhatTheGameHangsOrDrops").out), [[0.0; 2]; 3]);
    assert_eq!(trial("WithoutTheFocus").out.split_whitespace().collect::<Vec<_>>(), ["True", "True", "False"]);
}

#[test]
#[ignore = "needs Mono"]
fn the_legs_keep_their_pace_on_a_rigidbody_and_the_footfalls_their_phase_after_being_switched_off() {
    // A line has no smoothing to hide the frames in which a Rigidbody stands still.
    let cycles = numbers(&habit_trials(example("locomotion"))("SpeedOfARigidbody").out).concat();
    assert!(cycles.len() == 4 && cycles[0] > 4.0);
    cycles.iter().for_each(|&own| near(own / cycles[0], 1.0, 0.005));
    let phases = numbers(&habit_trials(presets::gait_set())("SwitchedOffAndOn").out).concat();
    assert!(phases.len() >= 5);
    for phase in &phases {
        near((phase - phases[0] + 0.5).rem_euclid(1.0), 0.5, 0.03);
    }
}
