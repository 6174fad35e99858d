//! Logs as games write them, through `animtune fit`. The files in `tests/logs` were made from the lines that are expected.

use crate::support::*;
use serde_json::{Value, json};

fn fit_file(name: &str, flags: &[&str]) -> Ran {
    let path = in_repository("tests/logs").join(name);
    Folder::new().run(&[&["fit", path.to_str().unwrap(), "--json"], flags].concat())
}

fn fit_text(text: &str, flags: &[&str]) -> Value {
    let folder = Folder::new();
    folder.write("game.log", text);
    folder.run(&[&["fit", "game.log", "--json"], flags].concat()).ok().json()
}

/// One segment, within half a percent of the slope and 0.005 of the intercept, and no warning.
#[track_caller]
fn is_line(result: &Value, slope: f64, intercept: f64) {
    assert_eq!((result["segments"].as_array().unwrap().len(), &result["warnings"]), (1, &json!([])), "{result}");
    near(result["segments"][0]["slope"].as_f64().unwrap(), slope, 0.005 * slope);
    near(result["segments"][0]["intercept"].as_f64().unwrap(), intercept, 0.005);
}

/// A line for each of 20 speeds from 0.25 to 5, given the row's number, the speed and the rate 0.3 v + 0.1.
fn rows(line: impl Fn(u32, f64, f64) -> String) -> String {
    (1..=20).map(|row| line(row, 0.25 * f64::from(row), 0.075 * f64::from(row) + 0.1) + "\n").collect()
}

#[test]
fn each_kind_of_game_log_gives_its_line_and_says_what_it_assumed() {
    for (name, slope, intercept, unit, note) in [
        ("unreal_vector.log", 1.0 / 300.0, 0.0, "cm/s", "z up"),
        ("unreal_struct.log", 0.003, 0.1, "cm/s", "z up"),
        ("typed_vector.log", 0.4, 0.2, "m/s", "y up"),
        ("components.csv", 0.4, 0.2, "m/s", "y up"),
        ("vector_object.jsonl", 0.3, 0.1, "m/s", "y up"),
        ("rich_text.log", 0.3, 0.1, "m/s", "[]"),
        ("two_lines.log", 0.4, 0.2, "m/s", "separate lines"),
        ("gravity.log", 0.4, 0.2, "m/s", "over the ground"),
        ("idle_rows.csv", 0.3, 0.4, "m/s", "70 rows at a standstill"),
        ("jump_rows.csv", 0.3, 0.1, "m/s", "jump"),
        ("units_kmh.log", 0.3, 0.1, "m/s", "km/h"),
        ("frame_rate.log", 0.3, 0.1, "m/s", "[]"),
    ] {
        let result = fit_file(name, &[]).ok().json();
        is_line(&result, slope, intercept);
        assert_eq!(result["speed_unit"], unit, "{name}");
        mentions(&result["notes"], &[note]);
    }
}

#[test]
fn other_lines_with_the_same_keys_are_named_and_can_be_left_out() {
    mentions(
        fit_file("other_speed.log", &[]).ok().err,
        &["Net download", "lines 2, 10, 21", "--group \"line=speed rate\""],
    );
    is_line(&fit_file("other_speed.log", &["--group", "line=speed rate"]).ok().json(), 0.3, 0.1);
}

#[test]
fn two_characters_get_a_warning_that_names_the_column_and_either_can_be_picked() {
    let both = fit_file("two_characters.csv", &[]).ok();
    mentions(&both.err, &["warning", "\"character\"", "Ogre", "--group"]);
    assert_eq!(both.json()["groups"], json!([{ "column": "character", "values": ["Player", "Ogre"] }]));
    // By numpy's polyfit. One of the player's rows is off its line of 0.3 v + 0.1.
    is_line(&fit_file("two_characters.csv", &["--group", "character=Player"]).ok().json(), 0.297, 0.105);
    is_line(&fit_file("two_characters.csv", &["--group", "Character=ogre"]).ok().json(), 0.24, 0.1);
    fit_file("two_characters.csv", &["--group", "character=Elf"]).fails(1, &["\"Elf\"", "\"Player\", \"Ogre\""]);
    fit_file("two_characters.csv", &["--group", "who=Ogre"]).fails(1, &["\"who\"", "\"character\""]);
    fit_file("two_characters.csv", &["--group", "Ogre"]).fails(2, &["COLUMN=VALUE"]);
}

#[test]
fn groups_are_found_by_an_id_a_key_or_a_prefix_and_only_where_their_lines_differ() {
    for (header, form, pick) in [
        ("id,speed,rate\n", "@,V,R", "id=1"),
        ("", "who=npc@ speed=V rate=R", "who=npc1"),
        ("", "12:00:01 [Npc@] speed=V rate=R", "line=Npc1 speed rate"),
        ("", "Name: npc@\nSpeed: V\nRate: R", "Name=npc1"),
        ("", r#"{"entity": @, "speed": V, "rate": R}"#, "entity=1"),
    ] {
        let line = |id: &str, v: f64, rate: f64| {
            form.replace('@', id).replace("V", &v.to_string()).replace("Rate", "rate").replace('R', &rate.to_string())
        };
        let log = |factor: f64| {
            header.to_owned() + &rows(|_, v, rate| line("1", v, rate) + "\n" + &line("2", v, factor * rate))
        };
        assert_eq!(fit_text(&log(0.9), &[])["groups"][0]["column"], pick.split('=').next().unwrap(), "{form}");
        is_line(&fit_text(&log(0.9), &["--group", pick]), 0.3, 0.1);
        is_line(&fit_text(&log(1.0), &[]), 0.3, 0.1);
    }
}

#[test]
fn a_clamped_rate_gets_the_offer_of_three_segments_and_piecewise_gives_them() {
    mentions(&fit_file("clamped.csv", &[]).ok().json()["warnings"], &["three segments", "piecewise"]);
    let result = fit_file("clamped.csv", &["--model", "piecewise"]).ok().json();
    assert_eq!(result["warnings"], json!([]));
    for (index, (slope, to)) in [(0.0, 1.8), (1.0 / 3.0, 4.2), (0.0, 6.0)].into_iter().enumerate() {
        near(result["segments"][index]["slope"].as_f64().unwrap(), slope, 0.002);
        near(result["segments"][index]["to"].as_f64().unwrap(), to, 0.01);
    }
}

#[test]
fn a_vector_is_read_as_each_engine_prints_it() {
    for form in [
        "velocity=Vector3(@x, -2.0, @z)",
        "velocity: Vec3 { x: @x, y: -2.0, z: @z }",
        "velocity=float3(@xf, -2f, @zf)",
        "velocity=[@x, -2.0, @z]",
        "velocity=<@x, -2, @z>",
        "velocity={X:@x Y:-2 Z:@z}",
        "velocity=(@x -2.0 @z) m/s",
        "velocity=@x, -2, @z",
        "Velocity x=@x y=-2 z=@z",
        "vel.x=@x vel.y=-2 vel.z=@z",
        "velocity=(@x, @z)",
        "velocity=(@x, @z, -2.0)",
        "velocity=V(X=@x, Y=@z)",
    ] {
        let line = |_, v: f64, rate: f64| {
            let vector = form.replace("@x", &format!("{:.3}", 0.6 * v)).replace("@z", &format!("{:.3}", -0.8 * v));
            format!("pos=(1.0, 2.0, 3.0) {vector} animSpeed={rate:.4}")
        };
        is_line(&fit_text(&rows(line), &[]), 0.3, 0.1);
    }
    let german = rows(|_, v, rate| format!("velocity=({v:.2}, -2.00, 0.00) rate={rate:.4}").replace('.', ","));
    is_line(&fit_text(&german, &[]), 0.3, 0.1);
}

#[test]
fn a_jump_does_not_count_as_speed_unless_the_up_axis_says_so() {
    let jump = |row: u32| if row.is_multiple_of(4) { 4.0 } else { 0.0 };
    is_line(&fit_text(&rows(|row, v, rate| format!("velocity=({v}, {}) rate={rate}", jump(row))), &[]), 0.3, 0.1);
    is_line(&fit_text(&rows(|row, v, rate| format!("velocity=(0, {v}, {}) rate={rate}", jump(row))), &[]), 0.3, 0.1);
    let climbing = rows(|_, v, rate| format!("velocity=({}, {}, 0) rate={rate}", 0.6 * v, 0.8 * v));
    for (up, share) in [("x", 0.8), ("Y", 0.6), ("z", 1.0), ("none", 1.0)] {
        let result = fit_text(&climbing, &["--up", up]);
        is_line(&result, 0.3 / share, 0.1);
        assert_eq!(result["up"], up.to_lowercase());
    }
}

#[test]
fn values_on_separate_lines_pair_up_when_the_log_starts_in_the_middle_of_a_sample() {
    let speed = |row: u32| f64::from(row * 7 % 20 + 1) / 4.0;
    let pairs = rows(|row, _, _| format!("Speed: {}\nAnim Speed: {}", speed(row), 0.3 * speed(row) + 0.1));
    let result = fit_text(&format!("Anim Speed: 1\n{pairs}Speed: 2\n"), &[]);
    near(result["segments"][0]["slope"].as_f64().unwrap(), 0.3, 1e-9);
    mentions(&result["warnings"], &["line 1:", "line 42:"]);
}

#[test]
fn a_jittering_standstill_is_left_out_and_a_zero_that_the_line_needs_is_not() {
    let idle = rows(|row, _, _| format!("{},1", 0.001 * f64::from(row)));
    is_line(&fit_text(&format!("speed,rate\n{idle}{}", rows(|_, v, rate| format!("{v},{rate}"))), &[]), 0.3, 0.1);
    is_line(&fit_text("speed,rate\n0,0.1\n3,1\n", &[]), 0.3, 0.1);
}

#[test]
fn a_gait_that_was_logged_at_one_speed_is_kept_and_a_clip_that_is_picked_is_too() {
    let walk = rows(|_, v, rate| format!("walk,{v},{rate}"));
    let log = format!("clip,speed,rate\n{walk}{}{}", "sprint,8,1\n".repeat(20), rows(|_, v, _| format!("fall,{v},1")));
    let clips = |flags| -> Vec<Value> {
        fit_text(&log, flags)["segments"].as_array().unwrap().iter().map(|segment| segment["clip"].clone()).collect()
    };
    assert_eq!(clips(&[]), ["walk", "sprint"]);
    assert_eq!(clips(&["--group", "clip=fall"]), ["fall"]);
}

#[test]
fn a_clip_is_one_clip_in_any_letter_case_and_is_spelt_as_the_preset_spells_it() {
    let log = rows(|row, v, rate| format!("clip={} speed={v} rate={rate}", if row % 2 == 1 { "WALK" } else { "walk" }));
    is_line(&fit_text(&log, &[]), 0.3, 0.1);
    let folder = Folder::new();
    folder.write("game.log", log);
    folder.write("hero.json", include_str!("../../presets/locomotion.json"));
    folder.run(&["fit", "game.log", "-o", "hero.json"]).ok();
    assert_eq!(folder.json("hero.json")["locomotion"]["segments"][0]["clip"], "walk");
}

#[test]
fn fit_says_which_keys_it_read() {
    let keys = json!({ "velocity": ["vel_x", "vel_y", "vel_z"], "anim_speed": "anim_speed", "clip": null });
    assert_eq!(fit_file("components.csv", &[]).ok().json()["keys"], keys);
    let path = in_repository("tests/logs/frame_rate.log");
    let said = Folder::new().run(&["fit", path.to_str().unwrap()]).ok().err;
    mentions(said, &["velocity from \"speed\", animation speed from \"anim\""]);
}

#[test]
fn fit_says_when_it_turns_a_gait_set_off_and_keeps_the_set() {
    let folder = Folder::new();
    folder.write("log.csv", CLEAN);
    folder.run(&["measure", in_repository("assets/runner.glb").to_str().unwrap(), "-o", "set.json"]).ok();
    let before = folder.json("set.json");
    mentions(folder.run(&["fit", "log.csv", "-o", "set.json"]).ok().err, &["note: set.json", "gait set is turned off"]);
    let after = folder.json("set.json");
    for field in ["/gaits", "/table", "/stop_speed", "/hysteresis", "/authoring/take"] {
        assert_eq!(after["locomotion"].pointer(field), Some(before["locomotion"].pointer(field).unwrap()));
    }
    assert!(!folder.run(&["fit", "log.csv", "-o", "set.json"]).ok().err.contains("turned off"));
}
