//! The C# under Mono, and the GDScript under gdtoolkit.

use super::{everything, numbers, run};
use crate::support::{
    Folder, in_repository, mentions, near,
    presets::{self, EXAMPLES, changed, example, section_of},
    shared,
};
use animtune::{
    assets::{Asset, ModelCache, ModelRef},
    clips::sequence::PoseSequence,
    export::vectors,
    glam::{Affine3A, Vec3},
    import::model::Model,
    playback::script::Step,
    preset::{Preset, SectionSettings},
    runtime::{
        AimController, AimInput, AimRig, AirController, BlendspaceController, BlendspaceRig, Controller,
        EasingController, HierarchyController, HierarchyInput, LocomotionController,
        pose::{Clip, Pose},
    },
    sections::hierarchy::model::assemble,
};
use serde_json::{Value, json};

const STRICT: [&str; 4] = ["-langversion:6", "-warn:4", "-warnaserror", "-recurse:out/Animtune/*.cs"];

#[test]
#[ignore = "needs Mono"]
fn the_c_sharp_runtime_replays_every_vector_and_fails_on_a_changed_one() {
    let folder = Folder::new();
    let files: Vec<String> =
        everything().iter().map(|(name, preset)| folder.export(name, preset, "unity").remove(0)).collect();
    run(&folder, "mcs", &[&STRICT[..], &["-define:ANIMTUNE_SELF_CHECK", "-out:check.exe"]].concat()).ok();
    for flag in ["-O=float32", "-O=-float32"] {
        let args: Vec<&str> = [flag, "check.exe"].into_iter().chain(files.iter().map(String::as_str)).collect();
        let said = run(&folder, "mono", &args).ok().out;
        assert_eq!(said.lines().filter(|line| line.starts_with("ok: ")).count(), files.len());
        let worst =
            said.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).fold(0.0, f64::max);
        println!("figure: with {flag}, {} presets differ by at most {worst:e}", files.len());
        assert!(worst <= 1e-3);
    }
    folder.export("hero", &example("character"), "unity");
    mentions(
        run(&folder, "mono", &["check.exe", "out/hero.json"]).ok().out,
        &["ok: locomotion", "ok: aim", "skipped: character"],
    );
    for name in EXAMPLES {
        let path = format!("out/vectors/{name}.{}.csv", section_of(&example(name)));
        let mut rows: Vec<String> = folder.read(&path).lines().map(String::from).collect();
        let (start, last) = rows[101].rsplit_once(',').unwrap();
        rows[101] = format!("{start},{}", last.parse::<f64>().unwrap() + 0.002);
        folder.write(&path, rows.join("\r\n"));
        run(&folder, "mono", &["check.exe", &format!("out/{name}.json")]).fails(1, &["step 100", "should be"]);
    }
    folder.write("out/cut.json", &folder.read("out/aim.json")[..300]);
    folder.write("out/new.json", folder.read("out/aim.json").replace("\"version\": 1", "\"version\": 2"));
    folder.write("out/wrong.json", folder.read("out/aim.json").replace("\"stride\": 2.25", "\"stride\": \"long\""));
    folder.write("out/vectors/wrong.aim.csv", folder.read("out/vectors/aim.aim.csv"));
    let causes = ["cut short", "newer runtime", "aim.stride: it must be a number", "for editing"];
    run(&folder, "mono", &["check.exe", "out/cut.json", "out/new.json", "out/wrong.json", "aim.json"])
        .fails(1, &causes);
}

/// A folder with the components compiled against a stand-in for Unity.
fn harness() -> Folder {
    let folder = Folder::new();
    folder.export("aim", &example("aim"), "unity");
    let [fake, harness] =
        ["FakeUnity", "Harness"].map(|name| in_repository(&format!("tests/engines/{name}.cs")).display().to_string());
    let player = [
        "-r:System.Numerics",
        "-define:UNITY_5_3_OR_NEWER",
        "-target:library",
        "-nowarn:649",
        "-out:player.dll",
        &fake,
    ];
    run(&folder, "mcs", &[&STRICT[..], &player].concat()).ok();
    let editor = ["-r:System.Numerics", "-define:UNITY_5_3_OR_NEWER;UNITY_EDITOR", "-out:harness.exe", &fake, &harness];
    run(&folder, "mcs", &[&STRICT[..], &editor].concat()).ok();
    folder
}

fn scene(model: &Model, clips: &[Clip]) -> Value {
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
    let ran = run(&folder, "mono", &["harness.exe", "slots", "out/aim.json", "aim", "scene.json"]).ok();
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

#[test]
#[ignore = "needs Mono"]
fn the_c_sharp_runtime_keeps_its_state_through_a_retune_as_the_rust_one_does() {
    fn retuned<C: Controller<Settings: SectionSettings>>(vectors: &str, [first, second]: [&Preset; 2]) -> String {
        let (mut controller, mut rows) =
            (C::from_preset(first).unwrap(), vectors.lines().map(String::from).collect::<Vec<_>>());
        let (inputs, half) = (controller.input_channels().len(), (rows.len() - 1) / 2);
        for (step, row) in rows[1..].iter_mut().enumerate() {
            let given: Vec<&str> = row.split(',').take(1 + inputs).collect();
            let (cells, mut values) = (given.iter().map(|cell| cell.parse().ok()).collect::<Vec<_>>(), Vec::new());
            (step == half).then(|| controller.retune(C::Settings::of(second).unwrap()).unwrap());
            controller.step(&controller.input_from(&cells[1..]), cells[0].unwrap());
            controller.write_output(&mut values);
            *row = format!("{},{}", given.join(","), values.iter().map(f32::to_string).collect::<Vec<_>>().join(","));
        }
        rows.join("\n")
    }
    type Retuned = fn(&str, [&Preset; 2]) -> String;
    let folder = harness();
    for (name, pointer, value, retuned) in [
        ("locomotion", "/segments/1/slope", 0.5, retuned::<LocomotionController> as Retuned),
        ("aim", "/stride", 1.0, retuned::<AimController>),
        ("blendspace", "/axes/0/half_life", 0.5, retuned::<BlendspaceController>),
        ("air", "/gravity", 5.0, retuned::<AirController>),
        ("hierarchy", "/parts/1/top_speed", 20.0, retuned::<HierarchyController>),
        ("easing", "/hop/seconds", 1.1, retuned::<EasingController>),
    ] {
        let both = [example(name), changed(name, &[(pointer, json!(value))])];
        let files = [(name, &both[0]), ("other", &both[1])]
            .map(|(name, preset)| folder.export(name, preset, "unity").remove(0));
        let (path, both) =
            (format!("out/vectors/{name}.{name}.csv"), both.map(|json| Preset::from_json(&json.to_string()).unwrap()));
        let args = ["harness.exe", "retune", &files[0], name, &files[1]];
        assert!(run(&folder, "mono", &args).err.contains("should be"), "the retune of {name} changes nothing");
        folder.write(&path, retuned(&folder.read(&path), both.each_ref()));
        run(&folder, "mono", &args).ok();
    }
}

#[test]
#[ignore = "needs Mono"]
fn the_c_sharp_runtime_turns_a_line_into_a_set_and_back_as_the_rust_one_does() {
    let folder = Folder::new();
    let presets = [("line", example("locomotion")), ("set", presets::gait_set())];
    let [line, set] = presets.map(|(name, preset)| folder.export(name, &preset, "unity").remove(0));
    let source = r#"class Retuning { static void Main(string[] files) {
        var controller = new Animtune.LocomotionController(new Animtune.Preset(System.IO.File.ReadAllText(files[0])));
        foreach (string file in files) {
            controller.Retune(new Animtune.Preset(System.IO.File.ReadAllText(file)));
            controller.Step(3, 0.05f);
            var values = new float[controller.OutputNames.Length];
            controller.WriteOutput(values);
            var culture = System.Globalization.CultureInfo.InvariantCulture;
            System.Console.WriteLine(string.Join(" ", System.Array.ConvertAll(values, value => value.ToString(culture))));
        } } }"#;
    folder.write("Retuning.cs", source);
    run(&folder, "mcs", &[&STRICT[..], &["Retuning.cs", "-out:retuning.exe"]].concat()).ok();
    let rows = numbers(&run(&folder, "mono", &["retuning.exe", &line, &set, &line]).ok().out);
    assert_eq!(rows.len(), 3);
    let settings = |file: &str| Preset::from_json(&folder.read(file)).unwrap().locomotion.unwrap();
    let mut controller = LocomotionController::new(&settings(&line)).unwrap();
    for (file, row) in [&line, &set, &line].into_iter().zip(rows) {
        controller.retune(&settings(file)).unwrap();
        near(controller.step(&animtune::runtime::LocomotionInput::new(3.0), 0.05).weights[0], 0.0, 1e-3);
        let mut values = Vec::new();
        controller.write_output(&mut values);
        assert_eq!(values.len(), row.len());
        values.into_iter().zip(row).for_each(|(wanted, value)| near(value, wanted.into(), 1e-3));
    }
}

#[test]
#[ignore = "needs Mono and ANIMTUNE_SHARED"]
fn the_c_sharp_runtime_agrees_far_from_the_origin_and_among_five_hundred_poses() {
    let folder = Folder::new();
    let read = |name: &str| -> Value {
        serde_json::from_slice(&std::fs::read(shared(&format!("faults/presets/{name}.json"))).unwrap()).unwrap()
    };
    let mut far = read("far_rider");
    let columns = ["time", "stick_z", "place_x", "place_y", "place_z"];
    let rows = json!([
        [0, 0.25, null, null, null],
        [10, 0.25, 50, 2, 10000],
        [10, 0, null, null, null],
        [13, 0, null, null, null]
    ]);
    far["air"]["authoring"] = json!({ "take": { "columns": columns, "rows": rows } });
    folder.export("far", &far, "unity");
    folder.export("crowd", &read("scattered_500"), "unity");
    run(&folder, "mcs", &[&STRICT[..], &["-define:ANIMTUNE_SELF_CHECK", "-out:check.exe"]].concat()).ok();
    mentions(
        run(&folder, "mono", &["check.exe", "out/far.json", "out/crowd.json"]).ok().out,
        &["ok: air", "ok: blendspace"],
    );
}

#[test]
#[ignore = "needs gdtoolkit"]
fn the_gdscript_passes_gdtoolkit_and_the_godot_export_has_a_runtime_that_compiles() {
    let folder = Folder::new();
    folder.export("hero", &presets::gait_set(), "godot");
    run(&folder, "gdlint", &["out/animtune_locomotion.gd"]).ok();
    run(&folder, "gdformat", &["--check", "out/animtune_locomotion.gd"]).ok();
    run(&folder, "mcs", &[&STRICT[..], &["-define:GODOT", "-target:library", "-out:godot.dll"]].concat()).ok();
}
