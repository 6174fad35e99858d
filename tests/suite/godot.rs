//! Exports in Godot itself. These need `GODOT`, and the addon's library, which `.ci/run` builds.

use crate::{
    character::{baked, hero, path_of, slides_cm_at, turned, write_take_of_every_stage},
    measure::corpus,
    support::{presets::*, *},
};
use animtune::{assets::RUNNER, glam::Vec3, import::model::Model, preset::Preset, sections::character::course::course};
use serde_json::{Value, json};

const PAB: [&str; 4] = ["fbx/pab_arnaud.fbx", "fbx/pab_walk.fbx", "fbx/pab_jog.fbx", "fbx/pab_run.fbx"];

fn export(folder: &Folder) {
    let said = folder.run(&["export", "hero.json", "--to", "godot", "-o", "out"]).ok().err;
    assert!(!said.contains("cargo build"), "{said}");
}

/// A project with a character's export in `out`, and a copy of its model in `own`.
fn project(files: &[String]) -> Folder {
    let folder = hero(&files.iter().map(String::as_str).collect::<Vec<_>>());
    export(&folder);
    folder.import_into_godot();
    let source = if files[0] == RUNNER { in_repository("assets/runner.glb") } else { files[0].clone().into() };
    folder.write(&format!("own/hero.{}", source.extension().unwrap().display()), std::fs::read(&source).unwrap());
    // What Godot says of the user's own file is not ours.
    assert!(!folder.godot(&["--import"]).concat().contains("animtune"));
    folder
}

fn runner() -> Folder {
    project(&[RUNNER.to_owned()])
}

fn backward_runner(folder: &Folder) -> String {
    folder.write("backward.glb", turned(RUNNER, 180.0)).to_str().unwrap().to_owned()
}

/// The five characters, each with the turn that makes its own file face +Z.
fn characters(store: &Folder) -> [(&'static str, Vec<String>, f64); 5] {
    [
        ("the runner", vec![RUNNER.to_owned()], 0.0),
        ("the mannequin", vec![corpus("gltf/mannequin.glb")], 0.0),
        ("the knight", vec![corpus("gltf/knight.glb")], 0.0),
        ("the captured set", PAB.map(corpus).to_vec(), 0.0),
        ("a runner that faces −Z", vec![backward_runner(store)], 180.0),
    ]
}

fn vec3(numbers: &Value) -> Vec3 {
    [0, 1, 2].map(|axis| numbers[axis].as_f64().unwrap() as f32).into()
}

fn path(places: &Value) -> Vec<Vec3> {
    places.as_array().unwrap().iter().map(vec3).collect()
}

fn mean(values: &[f32]) -> f32 {
    assert!(values.len() >= 3, "{values:?}");
    values.iter().sum::<f32>() / values.len() as f32
}

fn mean_slide(toe: &Value) -> f32 {
    mean(&slides_cm_at(&path(toe), 60.0))
}

/// In millimetres: the furthest that a bone of Godot's is from its joint in a bake, over frames of bones by name.
fn gap_mm(frames: &[Value], bake: &Model, first_frame: usize) -> f32 {
    let (mut worst, mut compared) = (0.0_f32, 0);
    let bones = frames[0].as_object().unwrap();
    // The bake's own root goes with the character, and Godot's stays at the skeleton's origin.
    for joint in bake.skeleton.joints().iter().filter(|joint| joint.parent.is_some()) {
        let name = joint.name.replace([':', '/'], "_");
        if bones.contains_key(&name) {
            compared += 1;
            for (frame, wanted) in frames.iter().zip(&path_of(bake, &joint.name)[first_frame..]) {
                worst = worst.max(1000.0 * vec3(&frame[&name]).distance(*wanted));
            }
        }
    }
    assert!(4 * compared >= 3 * bones.len(), "only {compared} of {:?}", bones.keys());
    worst
}

#[test]
#[ignore = "needs Godot and ANIMTUNE_SHARED"]
fn the_bones_are_where_simulate_has_them_in_our_scene_and_on_the_users_own_import() {
    let store = Folder::new();
    for (name, files, turn) in characters(&store) {
        let folder = project(&files);
        let speed = folder.json("hero.json")["locomotion"]["gaits"][0]["speed"].as_f64().unwrap();
        let (walk, jog) = (speed, 1.8 * speed);
        let take =
            format!("0,0,0,0\n0.3,0,{walk},0\n1.5,0,{walk},0\n3,{jog},0,90\n3.5,{jog},0,90\n3.8,0,0,90\n5,0,0,170");
        folder.write("take.txt", format!("time,velocity_x,velocity_z,yaw\n{take}\n"));
        let rows = folder.run(&["simulate", "hero.json", "--input", "take.txt"]).ok().rows();
        let bake = baked(&folder, &["--input", "take.txt", "--travel"]);
        let own = if files[0].ends_with("fbx") { "res://own/hero.fbx" } else { "res://own/hero.glb" };
        for (way, mut given) in [
            ("our scene", json!({ "scene": "res://out/hero.tscn" })),
            ("its own import", json!({ "scene": own, "turn": turn })),
            ("a disguised skeleton", json!({ "scene": "res://out/hero.character.glb", "disguise": true })),
        ] {
            given["rows"] = json!(rows);
            let seen = folder.trial("follow.gd", 60, &given).clean();
            let gap = gap_mm(seen.as_array().unwrap(), &bake, 0);
            println!("figure: {name}, in {way}, is within {gap:.3} mm");
            assert!(gap < 1.0 && seen.as_array().unwrap().len() == rows.len());
        }
    }
}

#[test]
#[ignore = "needs Godot and ANIMTUNE_SHARED"]
fn the_bones_match_while_it_strafes_aims_jumps_acts_and_changes_its_set() {
    let store = Folder::new();
    for (name, files, _) in &characters(&store)[..3] {
        let folder = project(files);
        write_take_of_every_stage(&folder);
        let rows = folder.run(&["simulate", "hero.json", "--input", "take.txt"]).ok().rows();
        let bake = baked(&folder, &["--input", "take.txt", "--travel"]);
        let given = json!({ "scene": "res://out/hero.tscn", "rows": rows, "has_floor": true });
        let seen = folder.trial("follow.gd", 60, &given).clean();
        let frames = seen.as_array().unwrap();
        let gap = gap_mm(frames, &bake, 0);
        println!("figure: {name}, with every stage, is within {gap:.3} mm");
        assert!(
            gap < 1.0,
            "from frame {:?}",
            (1..frames.len()).find(|&frame| gap_mm(&frames[frame..=frame], &bake, frame) > 1.0)
        );
    }
}

#[test]
#[ignore = "needs Godot and ANIMTUNE_SHARED"]
fn on_a_character_body_the_feet_hold_over_the_course_and_its_stairs() {
    let store = Folder::new();
    for (name, files, _) in &characters(&store)[..4] {
        let folder = project(files);
        // The level course starts well away from the other.
        for (ground, level, start_x, fps) in
            [("flat", "", 100, 60), ("stairs", "builtin:course", 0, 60), ("stairs", "builtin:course", 0, 144)]
        {
            let preset = Preset::from_json(&folder.read("hero.json")).unwrap();
            let take = course(preset.locomotion.as_ref().unwrap(), level);
            let mut driven = folder.json("hero.json");
            driven["character"]["authoring"]["take"] = json!(take);
            folder.write("driven.json", driven.to_string());
            let rows = folder.run(&["simulate", "driven.json"]).ok().rows();
            let seen = folder.trial("course_run.gd", fps, &json!({ "rows": rows, "start_x": start_x })).clean();
            let [ours, plain] = ["ours", "plain"].map(|who| {
                let toes = seen[who].as_object().unwrap().values();
                toes.flat_map(|toe| slides_cm_at(&path(toe), fps as f32)).collect::<Vec<f32>>()
            });
            let (steps, footfalls) = (ours.len(), seen["footfalls"].as_array().unwrap().len());
            let worst = ours.iter().copied().fold(0.0, f32::max);
            println!(
                "figure: {name}, {ground}, {fps} fps: {steps} steps slide {:.2} cm, {worst:.1} at worst; a blend space's {:.1}",
                mean(&ours),
                plain.iter().sum::<f32>() / plain.len() as f32
            );
            assert!(mean(&ours) <= 1.5 && steps >= 20 && 4 * footfalls >= 3 * steps);
            let top = seen["heights"].as_array().unwrap().iter().filter_map(Value::as_f64).fold(0.0, f64::max);
            near(top, if level.is_empty() { 0.0 } else { 0.95 }, 0.03);
        }
    }
}

#[test]
#[ignore = "needs Godot"]
fn every_section_replays_its_vectors() {
    let folder = hero(&[RUNNER]);
    export(&folder);
    let presets = EXAMPLES.into_iter().chain(["character"]).map(|name| (name, example(name)));
    for (name, preset) in presets.chain(variety()) {
        folder.export(name, &preset, "godot");
    }
    folder.import_into_godot();
    let seen = folder.trial("vectors.gd", 60, &json!({})).clean();
    for section in ["locomotion", "aim", "blendspace", "air", "hierarchy", "easing", "character"] {
        assert!(seen.get(format!("{section}.{section}.csv")).is_some(), "{section}");
    }
    for (file, result) in seen.as_object().unwrap() {
        assert!(result["gap"].as_f64().unwrap() <= 1.0 && result["steps"].as_u64().unwrap() >= 60, "{file}: {result}");
    }
    println!("figure: {} files of vectors replay", seen.as_object().unwrap().len());
}

fn node_trial(folder: &Folder, trial: &str) -> Value {
    folder.trial("nodes.gd", 60, &json!({ "trial": trial })).clean()
}

#[test]
#[ignore = "needs Godot"]
fn the_scene_walks_under_a_plain_node_at_any_size_and_shares_the_skeleton_with_a_tree() {
    let folder = runner();
    for (size, seen) in node_trial(&folder, "plain_parent").as_object().unwrap() {
        assert!(mean_slide(&seen["toe"]) < 1.0 && seen["walk"].as_f64().unwrap() > 0.95, "at size {size}");
    }
    let seen = node_trial(&folder, "over_own_tree");
    let gap = |a: &Value, b: &Value| path(a).iter().zip(path(b)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
    assert!(gap(&seen["faded"]["toe"], &seen["none"]["toe"]) < 1e-4);
    for (masked, own) in
        seen["masked"]["reach"].as_array().unwrap().iter().zip(seen["none"]["reach"].as_array().unwrap())
    {
        near(masked.as_f64().unwrap(), own.as_f64().unwrap(), 1e-4);
    }
    // The tree plays a walk of 1.4 m/s while the character goes at 1.15, which would slide 12 cm a step.
    assert!(mean_slide(&seen["masked"]["toe"]) < 1.0 && mean_slide(&seen["feet"]["toe"]) < 2.5);
}

#[test]
#[ignore = "needs Godot"]
fn a_new_export_is_taken_up_and_a_missing_or_broken_file_gives_one_error() {
    let folder = runner();
    let good = folder.read("out/hero.json");
    let mut changed = folder.json("out/hero.json");
    changed["character"]["feet_weight"] = 0.into();
    changed["locomotion"]["min_playback_rate"] = 1.into();
    let trial = folder.trial("nodes.gd", 60, &json!({ "trial": "reload", "changed": changed.to_string() }));
    let [before, while_broken, after] = [0, 1, 2].map(|stage| mean_slide(&trial.seen[stage]));
    assert!(before < 1.5 && while_broken < 1.5 && after > 5.0, "{before} {while_broken} {after}");
    assert_eq!(trial.complaints.len(), 1, "{:?}", trial.complaints);
    mentions(&trial.complaints[0], &["animtune: res://out/hero.json"]);

    folder.write("out/hero.json", &good);
    let body = std::fs::read(folder.path("out/hero.body")).unwrap();
    let only_complaint = || {
        let trial = folder.trial("nodes.gd", 60, &json!({ "trial": "crowd" }));
        assert_eq!((trial.complaints.len(), trial.seen), (1, json!(0)), "{:?}", trial.complaints);
        trial.complaints[0].clone()
    };
    folder.write("out/hero.body", &body[..body.len() / 2]);
    mentions(only_complaint(), &["hero.body", "cut short"]);
    for file in ["hero.body", "hero.json"] {
        std::fs::remove_file(folder.path("out").join(file)).unwrap();
        mentions(only_complaint(), &[file, "is missing"]);
    }
}

#[test]
#[ignore = "needs Godot"]
fn each_other_section_has_a_node_that_plays_and_signals() {
    let folder = Folder::new();
    for name in ["aim", "blendspace", "air", "hierarchy", "easing"] {
        folder.export(name, &example(name), "godot");
    }
    folder.import_into_godot();

    let aim = node_trial(&folder, "aim");
    assert!(aim["misses"].as_array().unwrap().iter().all(|miss| miss.as_f64().unwrap() < 1e-3), "{aim}");
    let [up, down, behind] = [0, 1, 2].map(|target| vec3(&aim["hands"][target]));
    assert!(up.y > down.y + 0.15 && down.z > 0.1 && behind.z < -0.1 && aim["turns"] == json!([-1]), "{aim}");

    let surfer = node_trial(&folder, "blendspace");
    assert_eq!(surfer["axes"], json!(["axes/lean", "axes/slope", "axes/speed"]));
    assert_eq!(surfer["boosts"], json!([true]));
    let meshes = surfer["meshes"].to_string();
    assert!(meshes.contains("board") && !meshes.contains("gun"), "{meshes}");
    folder.write("take.txt", "time,lean,speed\n0,1,18\n3,1,18\n");
    folder.run(&["simulate", "blendspace.json", "--input", "take.txt", "-o", "bake.glb"]).ok();
    let bake = animtune::assets::read_model(folder.path("bake.glb").to_str().unwrap()).unwrap();
    assert!(gap_mm(surfer["bones"].as_array().unwrap(), &bake, 1) < 1.0);

    // The lift goes straight up at 8 m/s.
    let air = node_trial(&folder, "air");
    assert_eq!((&air["signals"], &air["draws_lift"]), (&json!(["caught lift", "released lift"]), &json!(true)));
    near(air["speeds"][20].as_f64().unwrap(), 8.0, 0.01);

    let turret = node_trial(&folder, "turret");
    assert!(turret["signals"] == json!(["on", "off", "on"]) && turret["miss"].as_f64().unwrap() < 0.02, "{turret}");

    // The door turns 100° in 1.1 s.
    let motion = node_trial(&folder, "motion");
    near(motion["frames"].as_f64().unwrap(), 66.0, 1.0);
    for (value, wanted) in [(&motion["open"][0], 4.0), (&motion["open"][1], 100.0), (&motion["shut"], 0.0)] {
        near(value.as_f64().unwrap(), wanted, 1e-3);
    }
    assert!(vec3(&motion["landed"]).distance(Vec3::new(1.0, 0.0, 2.0)) < 1e-4);
}

#[test]
#[ignore = "needs Godot"]
fn a_jump_lifts_the_hips_at_once_and_nodes_can_be_copied_moved_and_freed() {
    let folder = hero(&[RUNNER]);
    export(&folder);
    for name in ["hierarchy", "easing"] {
        folder.export(name, &example(name), "godot");
    }
    folder.import_into_godot();
    let lags = node_trial(&folder, "jump");
    assert!(lags.as_array().unwrap().iter().all(|lag| lag.as_f64().unwrap().abs() < 0.03), "{lags}");

    let trial = folder.trial("nodes.gd", 60, &json!({ "trial": "rough_handling" }));
    // Godot itself objects to freeing a node within its own signal.
    assert!(
        trial.complaints.iter().all(|own| own.contains("while a signal is being emitted")),
        "{:?}",
        trial.complaints
    );
    let seen = trial.seen;
    assert!(
        seen["gun_gap"].as_f64().unwrap() < 1e-3 && vec3(&seen["doors"]).distance(Vec3::new(100.0, 0.0, 9.0)) < 1e-2,
        "{seen}"
    );
    assert!(seen["is_on_lost_target"] == false && seen["is_hero_freed"] == true, "{seen}");
}

#[test]
#[ignore = "needs Godot"]
fn the_released_script_fires_each_method_key_once_and_goes_forward_whichever_way_its_model_faces() {
    let store = Folder::new();
    for model in [RUNNER.to_owned(), backward_runner(&store)] {
        let seen = node_trial(&project(&[model]), "released_script");
        // Ten cycles of 1.05 s, with two keys in each. A walk that went backward would slide a metre and a half a step,
        // and this one's toe skims the ground as it lifts.
        near(seen["calls"].as_f64().unwrap(), 20.0, 1.0);
        assert!(mean_slide(&seen["toe"]) < 15.0, "{}", mean_slide(&seen["toe"]));
    }
}

#[test]
#[ignore = "needs Godot"]
fn the_strides_and_the_locked_clips_of_a_gltf_export_loop_and_its_vectors_are_no_translations() {
    let folder = hero(&[RUNNER]);
    folder.run(&["export", "hero.json", "--to", "gltf", "-o", "out"]).ok();
    folder.run(&["export", "hero.json", "--to", "godot", "-o", "addon"]).ok();
    folder.import_into_godot();
    let loops = node_trial(&folder, "loops");
    assert_eq!(json!([loops["walk_stride"], loops["jog_locked"], loops["take_character"]]), json!([true, true, false]));
    assert!(!folder.path("out/vectors/hero.character.csv.import").exists());
    // Godot has rewritten the .import file, which does not stand in the way.
    assert_eq!(folder.run(&["export", "hero.json", "--to", "gltf", "-o", "out"]).ok().err, "");
}

#[test]
#[ignore = "needs Godot"]
fn a_game_in_a_pack_finds_its_presets_and_plays() {
    let folder = runner();
    let preset = "[preset.0]\nrunnable=true\nname=\"Game\"\nplatform=\"Linux\"\nexport_filter=\"resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
        export_files=PackedStringArray(\"res://out/hero.tscn\", \"res://nodes.gd\", \"res://trial.gd\", \"res://blend_space.gd\", \
        \"res://out/addons/animtune/animtune.gdextension\")\n[preset.0.options]\ntexture_format/s3tc_bptc=true\n";
    folder.write("export_presets.cfg", preset);
    let game = Folder::new();
    assert_eq!(folder.godot(&["--export-pack", "Game", game.path("game.pck").to_str().unwrap()]), [""; 0]);
    // A whole export puts the library beside the program, which a pack alone lacks.
    let library =
        format!("out/addons/animtune/{}animtune_godot{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
    game.write(&library, std::fs::read(folder.path(&library)).unwrap());
    game.write("given.json", json!({ "trial": "plain_parent" }).to_string());
    let args = ["--main-pack", "game.pck", "--fixed-fps", "60", "--quit-after", "2000", "-s", "res://nodes.gd"];
    assert_eq!(game.godot(&args), [""; 0]);
    let seen = &game.json("seen.json")["1"];
    assert!(mean_slide(&seen["toe"]) < 1.0 && seen["walk"].as_f64().unwrap() > 0.95);
}

#[test]
#[ignore = "needs Godot"]
fn the_demos_tour_runs_the_course_passes_the_turret_surfs_and_rides_a_current() {
    let folder = Folder::new();
    let mut make = std::process::Command::new(in_repository("engines/godot/make-demo"));
    assert!(
        make.arg(folder.path("")).env("ANIMTUNE", env!("CARGO_BIN_EXE_animtune")).output().unwrap().status.success()
    );
    folder.import_into_godot();
    let seen = node_trial(&folder, "demo");
    near(seen["top_of_course"].as_f64().unwrap(), 0.95, 0.03);
    assert!(seen["surfed"] == true && seen["on_target"] == true && seen["highest"].as_f64().unwrap() > 6.0, "{seen}");
}

/// It prints a ratio, and holds nothing to a time.
#[test]
#[ignore = "needs Godot and ANIMTUNE_SHARED"]
fn a_crowd_is_timed_beside_a_plain_blend_space() {
    for file in [RUNNER.to_owned(), corpus("gltf/mannequin.glb")] {
        let folder = project(std::slice::from_ref(&file));
        let gaits = &folder.json("hero.json")["locomotion"]["gaits"];
        let speed = gaits[0]["speed"].as_f64().unwrap().midpoint(gaits[1]["speed"].as_f64().unwrap());
        let seen = folder.trial("crowd.gd", 60, &json!({ "speed": speed })).clean();
        let [still, plain, ours] = ["still", "plain", "ours"].map(|way| seen[way].as_f64().unwrap());
        println!(
            "figure: {file}: {still:.1} µs still, {plain:.1} plain, {ours:.1} ours: {:.2}",
            (ours - still) / (plain - still)
        );
    }
}
