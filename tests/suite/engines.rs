//! Exports in other people's programs: Mono, three.js, Khronos's validator, gdtoolkit, and a crate of its own.

use crate::{
    character,
    measure::corpus,
    support::{
        Folder, Ran, in_repository, mentions, near,
        presets::{self, EXAMPLES, changed, example, section_of},
        shared,
    },
};
use animtune::{
    analysis::posed,
    assets::{Asset, ModelCache, ModelRef},
    clips::sequence::PoseSequence,
    export::vectors,
    glam::{Affine3A, Mat4, Vec3},
    import::{model::Model, read_model},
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
use std::process::Command;

fn run(folder: &Folder, program: &str, args: &[&str]) -> Ran {
    let output = Command::new(program).args(args).current_dir(folder.path("")).output().expect(program);
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ran { status: output.status.code().unwrap(), err: if output.status.success() { err } else { err + &out }, out }
}

fn everything() -> Vec<(&'static str, Value)> {
    EXAMPLES.map(|name| (name, example(name))).into_iter().chain(presets::variety()).collect()
}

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

fn numbers(text: &str) -> Vec<Vec<f32>> {
    text.lines().map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect()).collect()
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

/// Checks a GLB with the validator, and gives how far three.js's poses are from ours, as a share of the model's size.
fn gap_in_three(folder: &Folder, file: &str) -> f32 {
    let script = in_repository("tests/engines/glb.mjs");
    let report = run(folder, "node", &[script.to_str().unwrap(), file, "0", "0.37", "0.81"]).ok().json();
    assert_eq!(report["errors"], json!([]), "{file}");
    let (model, mut worst) = (read_model(&folder.path(file)).unwrap(), 0.0_f32);
    assert_eq!(report["poses"].as_array().unwrap().len(), 3 * model.clips.len(), "{file}");
    for pose in report["poses"].as_array().unwrap() {
        let clip = &model.clips[model.clip_index(pose["clip"].as_str().unwrap()).unwrap()];
        let ours = posed(&model.skeleton, Some(clip), pose["time"].as_f64().unwrap() as f32);
        let size = ours.iter().map(|matrix| matrix.translation.length()).fold(1e-3, f32::max);
        let theirs: Vec<(usize, [f32; 16])> = serde_json::from_value(pose["worlds"].clone()).unwrap();
        assert!(!theirs.is_empty());
        for (node, columns) in theirs {
            let (theirs, ours) = (Mat4::from_cols_array(&columns), Mat4::from(ours[node]));
            let turn = (0..3).map(|axis| theirs.col(axis).distance(ours.col(axis)) / ours.col(axis).length().max(1e-3));
            worst = turn.fold(worst.max(theirs.w_axis.distance(ours.w_axis) / size), f32::max);
        }
    }
    assert!(worst < 1e-3, "{file}: {worst}");
    worst
}

#[test]
#[ignore = "needs Node, and the corpus"]
fn every_glb_is_valid_and_three_js_poses_it_as_we_do() {
    let folder = Folder::new();
    let mut files: Vec<String> =
        everything().iter().flat_map(|(name, preset)| folder.export(name, preset, "gltf")).collect();
    let corpus = |path: &str| shared(&format!("corpus/{path}")).display().to_string();
    for (index, path) in [
        "gltf/knight.glb",
        "gltf/fox_meshopt.glb",
        "gltf/cesium_man_draco.glb",
        "fbx/pab_walk.fbx",
        "bvh/cmu_16_35.bvh",
    ]
    .iter()
    .enumerate()
    {
        let [preset, locked, take] = ["json", "locked.glb", "take.glb"].map(|end| format!("set{index}.{end}"));
        let clip = folder.run(&["measure", &corpus(path), "-o", &preset]).ok();
        let clip = folder.json(&preset)["locomotion"]["gaits"][0]["clip"].as_str().unwrap_or(&clip.err).to_owned();
        folder.run(&["lock", &corpus(path), "--clip", &clip, "-o", &locked]).ok();
        folder.run(&["simulate", &preset, "-o", &take]).ok();
        files.extend(
            folder
                .run(&["export", &preset, "--to", "gltf", "-o", "out"])
                .ok()
                .out
                .lines()
                .map(String::from)
                .chain([locked, take]),
        );
    }
    // Any model can be a level, or a piece on the board.
    for kind in ["gltf", "fbx"] {
        for path in std::fs::read_dir(corpus(kind)).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            if path.extension().unwrap() != "bin" {
                files.extend(folder.export(name, &changed("air", &[("/authoring/model", json!(path))]), "gltf"));
            }
        }
    }
    files.extend(folder.export(
        "piece",
        &changed("easing", &[("/authoring/model", json!(corpus("gltf/fox.glb")))]),
        "gltf",
    ));
    files.extend(
        ["runner", "board", "pendulum"].map(|name| in_repository(&format!("assets/{name}.glb")).display().to_string()),
    );
    files.retain(|file| file.ends_with(".glb"));
    let worst = files.iter().map(|file| gap_in_three(&folder, file)).fold(0.0, f32::max);
    println!("figure: {} GLBs have no errors, and three.js differs by at most {worst:e}", files.len());
    let morphs = gltf::Gltf::open(folder.path("out/morph_cube.glb")).unwrap();
    assert!(
        morphs
            .animations()
            .next()
            .unwrap()
            .channels()
            .any(|channel| channel.target().property() == gltf::animation::Property::MorphTargetWeights)
    );
}

const GAME_TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/game");

/// A crate outside the checkout, which has animtune by a git URL with only these features.
fn game_crate(source: &str, features: &str) -> Folder {
    let folder = Folder::new();
    let root = in_repository("");
    // A repository of the files as they stand, committed or not.
    let listed =
        run(&folder, "git", &["-C", root.to_str().unwrap(), "ls-files", "--cached", "--others", "--exclude-standard"])
            .ok()
            .out;
    for file in listed.lines().filter(|file| root.join(file).is_file()) {
        folder.write(&format!("animtune/{file}"), std::fs::read(root.join(file)).unwrap());
    }
    let author = [
        "-C",
        "animtune",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ];
    for command in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "All"]] {
        run(&folder, "git", &[&author[..], command].concat()).ok();
    }
    let url = format!("file://{}", folder.path("animtune").display());
    let dependency = format!("animtune = {{ git = {url:?}, default-features = false, features = [{features}] }}");
    folder.write(
        "Cargo.toml",
        format!("[package]\nname = \"game\"\nedition = \"2024\"\n\n[dependencies]\nallocation-counter = \"0.8\"\n{dependency}\n"),
    );
    folder.write("src/main.rs", source);
    folder
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED and git, and builds a crate"]
fn a_crate_of_its_own_poses_exported_characters_as_simulate_does() {
    let game = game_crate(include_str!("../engines/character_game.rs"), "");
    // It starts, curves up past its fastest gait and down again, and stops.
    let mut take = "time,velocity_x,velocity_z,yaw\n".to_owned();
    for frame in 0..=720 {
        let time = f64::from(frame) / 60.0;
        let (speed, yaw) = (6.5 * (time * std::f64::consts::PI / 11.0).sin().max(0.0).powi(2), 40.0 * time);
        take += &format!("{time},{},{},{yaw}\n", speed * yaw.to_radians().sin(), speed * yaw.to_radians().cos());
    }
    for files in [vec![corpus("gltf/mannequin.glb")], character::pab_files().to_vec()] {
        let folder = character::hero(&files.iter().map(String::as_str).collect::<Vec<_>>());
        folder.run(&["export", "hero.json", "--to", "json", "-o", "data"]).ok();
        folder.write("data/take.csv", &take);
        let model = character::baked(&folder, &["--input", "data/take.csv", "--travel"]);
        let data = folder.path("data");
        let frames = numbers(
            &run(&game, env!("CARGO"), &["run", "-q", "--target-dir", GAME_TARGET, data.to_str().unwrap()]).ok().out,
        );
        assert_eq!((frames.len(), frames[0].len()), (721, 3 * (model.skeleton.joints().len() - 1)));
        let mut worst = 0.0_f32;
        for (frame, joints) in frames.iter().enumerate() {
            let wanted = animtune::analysis::posed(&model.skeleton, model.clips.first(), (frame as f64 / 60.0) as f32);
            for (place, matrix) in joints.chunks(3).zip(wanted) {
                worst = worst.max(Vec3::from_slice(place).distance(matrix.translation.into()));
            }
        }
        println!("figure: {} is within {:.4} mm of simulate's", files[0], 1e3 * worst);
        assert!(worst < 1e-4);
    }
}

#[test]
#[ignore = "needs git, and builds a crate"]
fn a_crate_of_its_own_plays_an_export_through_a_git_url_with_no_gui_crate() {
    let folder = game_crate(include_str!("../engines/game.rs"), "\"watch\"");
    let preset = in_repository("presets/locomotion.json");
    folder.run(&["export", preset.to_str().unwrap(), "--to", "json", "-o", "data"]).ok();
    mentions(run(&folder, env!("CARGO"), &["run", "-q", "--target-dir", GAME_TARGET]).ok().out, &["played"]);
    let tree = run(&folder, env!("CARGO"), &["tree", "--prefix", "none"]).ok().out;
    for gui in ["eframe", "egui", "epaint", "three-d", "rfd", "winit", "glow", "glutin", "wgpu", "x11", "wayland"] {
        assert!(tree.contains("glam") && !tree.contains(gui), "{tree}");
    }
}
