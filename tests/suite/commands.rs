use crate::support::*;
use serde_json::json;

fn fitted() -> Folder {
    let folder = Folder::new();
    folder.write("log.csv", CLEAN);
    folder.run(&["fit", "log.csv", "-o", "hero.json"]).ok();
    folder
}

#[test]
fn fit_prints_json_and_draws_a_plot_in_which_names_stay_text() {
    let folder = Folder::new();
    folder.write("a&b.csv", "speed,rate,clip\n1,2,<x>\n2,4,<x>\n3,oops,<x>\n");
    let ran = folder.run(&["fit", "a&b.csv", "--json", "--plot", "out/plot.svg"]).ok();
    mentions(&ran.err, &["warning: a&b.csv: line 4", "oops"]);
    let result = ran.json();
    assert_eq!(
        [&result["model"], &result["samples"], &result["segments"][0]["slope"]],
        [&json!("linear"), &json!(2), &json!(2.0)]
    );
    mentions(folder.read("out/plot.svg"), &["a&amp;b", "&lt;x&gt;", "<circle"]);
}

#[test]
fn fit_names_the_columns_and_the_flags_that_choose_them() {
    let folder = Folder::new();
    folder.write("log.csv", "a,b,c\n1,2,3\n2,4,9\n");
    folder.run(&["fit", "log.csv"]).fails(1, &["log.csv", "\"a\"", "\"c\"", "--velocity-column", "--rate-column"]);
    let ran = folder.run(&["fit", "log.csv", "--velocity-column", "a", "--rate-column", "c", "--json"]).ok();
    assert_eq!(ran.json()["segments"][0]["slope"], 6.0);
}

#[test]
fn fit_replaces_only_what_it_computed_and_never_another_kind_of_file() {
    let folder = fitted();
    let mut preset = folder.json("hero.json");
    (preset["name"], preset["mine"], preset["locomotion"]["stop_speed"]) = (json!("Hero"), json!(1), json!(0.3));
    preset["locomotion"]["authoring"]["model"] = json!("art/hero.glb");
    folder.write("hero.json", preset.to_string());
    folder.write("log.csv", "1,1\n2,3\n");
    folder.run(&["fit", "log.csv", "-o", "hero.json"]).ok();
    preset["locomotion"]["segments"] = json!([{ "from": 1.0, "to": 2.0, "slope": 2.0, "intercept": -1.0, "clip": "" }]);
    preset["locomotion"]["authoring"]["samples"] =
        json!([{ "velocity": 1.0, "anim_speed": 1.0 }, { "velocity": 2.0, "anim_speed": 3.0 }]);
    assert_eq!(folder.json("hero.json"), preset);

    folder.write("other.json", "{}");
    folder.run(&["fit", "log.csv", "-o", "other.json"]).fails(1, &["other.json", "not an animtune preset"]);
    folder.run(&["fit", "log.csv", "--plot", "./log.csv"]).fails(1, &["would be lost"]);
    folder.run(&["fit", "log.csv", "--plot", "hero.json"]).fails(1, &["is a preset"]);
    let example = in_repository("presets/locomotion.json");
    folder.run(&["simulate", example.to_str().unwrap(), "-o", "hero.json"]).fails(2, &[".csv or .glb"]);
    assert_eq!((folder.read("other.json"), folder.read("log.csv")), ("{}".into(), "1,1\n2,3\n".into()));
}

#[test]
fn a_new_section_sweeps_its_range_and_simulates_on_the_line() {
    let rows = fitted().run(&["simulate", "hero.json", "--fps", "10"]).ok().rows();
    let speeds = || rows.iter().map(|row| row["speed"]);
    assert_eq!((speeds().reduce(f64::min), speeds().reduce(f64::max)), (Some(0.5), Some(6.5)));
    for (index, row) in rows.iter().enumerate() {
        assert_eq!(row["time"], index as f64 / 10.0);
        near(row["anim_speed"], 2.897809 * row["speed"] + 0.565880, 1e-5);
    }
}

#[test]
fn a_take_is_linear_between_rows_and_jumps_where_two_share_a_time() {
    let folder = fitted();
    folder.write("take.csv", "Time;Speed;sped\n0;1;\n0,25;;\n1;3;\n1;-5;\n1,6;-5;\n");
    let ran = folder.run(&["simulate", "hero.json", "--input", "take.csv", "--fps", "2"]).ok();
    assert!(ran.out.starts_with("time,speed,anim_speed,phase,weight.idle,weight.move"));
    assert_eq!(ran.rows().iter().map(|row| row["speed"]).collect::<Vec<_>>(), [1.0, 2.0, -5.0, -5.0]);
    mentions(&ran.err, &["\"sped\"", "ignored"]);
    for (text, parts) in [
        ("time,speed\n1,1\n0,1\n", &["line 3", "goes back"][..]),
        ("time,speed\n0,NaN\n", &["line 2", "NaN"]),
        ("speed\n1\n", &["\"time\""]),
        ("time,speed\n", &["no rows"]),
    ] {
        folder.write("take.csv", text);
        folder.run(&["simulate", "hero.json", "--input", "take.csv"]).fails(1, parts);
    }
}

#[test]
fn the_example_agrees_at_30_60_and_144_frames_a_second() {
    assert!(frame_rate_gap(&in_repository("presets/locomotion.json"), |_| true) < 1e-4);
}

#[test]
fn check_fails_on_an_error_and_not_on_a_warning() {
    let folder = fitted();
    let mut preset = folder.json("hero.json");
    preset["locomotion"]["authoring"]["model"] = json!("gone.glb");
    folder.write("missing.json", preset.to_string());
    let problem = &folder.run(&["check", "hero.json", "missing.json", "--json"]).ok().json()["problems"][0];
    assert_eq!([&problem["severity"], &problem["path"]], ["warning", "locomotion.authoring.model"]);

    (preset["locomotion"]["authoring"]["model"], preset["locomotion"]["clip"]) =
        (json!("builtin:runner"), json!("jog"));
    folder.write("stale.json", preset.to_string());
    mentions(folder.run(&["check", "stale.json"]).ok().err, &["locomotion.clips", "0.7500 s"]);

    preset["locomotion"]["clip"] = json!("Walking");
    folder.write("wrong.json", preset.to_string());
    folder
        .run(&["check", "wrong.json", "hero.json"])
        .fails(1, &["wrong.json: locomotion.clip:", "the closest is \"walk\""]);
    let ran = folder.run(&["check", "log.csv", "nothing.json", "--json"]);
    ran.fails(1, &["log.csv", "no such file"]);
    assert_eq!(ran.json()["problems"].as_array().unwrap().len(), 2);
}

#[test]
fn export_keeps_the_file_name_and_never_replaces_a_preset_for_editing() {
    let folder = fitted();
    for _ in 0..2 {
        folder.run(&["export", "hero.json", "--to", "json", "-o", "game/data"]).ok();
    }
    assert!(folder.json("game/data/hero.json")["locomotion"].get("authoring").is_none());
    folder.run(&["check", "game/data/hero.json"]).ok();
    folder.run(&["simulate", "game/data/hero.json"]).fails(1, &["--input"]);
    let source = folder.read("hero.json");
    folder.write("copy/hero.json", &source);
    folder.run(&["export", "hero.json", "--to", "json", "-o", "."]).fails(1, &["would be lost"]);
    folder.run(&["export", "hero.json", "--to", "json", "-o", "copy"]).fails(1, &["another folder"]);
    assert_eq!([folder.read("hero.json"), folder.read("copy/hero.json")], [source.clone(), source]);
}

#[test]
fn inspect_and_pose_describe_a_model() {
    let folder = Folder::new();
    let nodes = json!([{ "name": "tip", "translation": [0, 1, 0] }, { "name": "base", "children": [0] }]);
    folder.write(
        "m.gltf",
        gltf::Gltf::new(nodes)
            .clip("Slide", &[(1, "translation", "LINEAR", &[1.0, 3.0], &[0.0, 0.0, 0.0, 0.0, 0.0, 8.0])])
            .text(),
    );
    let listed = folder.run(&["inspect", "m.gltf", "--json"]).ok().json();
    assert_eq!(listed["nodes"], json!([{ "name": "tip", "parent": 1 }, { "name": "base", "parent": null }]));
    assert_eq!(listed["clips"], json!([{ "name": "Slide", "duration": 2.0 }]));
    for (clip, time, z) in [("Slide", "0.5", 2.0), ("0", "99", 8.0), ("0", "-1", 0.0)] {
        let posed = folder.run(&["pose", "m.gltf", "--clip", clip, "--time", time, "--json"]).ok().json();
        assert_eq!(posed["nodes"][0]["world"].as_array().unwrap()[12..], [0.0, 1.0, z, 1.0]);
    }
    folder.run(&["pose", "m.gltf", "--clip", "slid", "--time", "0"]).fails(1, &["m.gltf", "the closest is \"Slide\""]);
}

#[test]
fn bad_usage_is_status_2_and_bad_input_status_1() {
    let folder = fitted();
    folder.write("empty.csv", "");
    for args in [
        &["fit"][..],
        &["fti", "log.csv"],
        &["simulate", "hero.json", "--fps", "0"],
        &["pose", "m", "--clip", "0", "--time", "NaN"],
    ] {
        folder.run(args).fails(2, &["error"]);
    }
    folder.run(&["fit", "empty.csv"]).fails(1, &["empty.csv", "empty"]);
    folder.run(&["fit", "."]).fails(1, &["folder"]);
    folder.run(&["inspect", "hero.json"]).fails(1, &["preset, not a model"]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_window_points_to_the_commands() {
    Folder::new().run(&[]).fails(1, &["no display", "fit", "simulate"]);
}
