//! The lab and the frame around it, without a display.

use crate::support::{ui::Ui, *};
use animtune::preset::{Locomotion, SpeedUnit};
use eframe::egui::{Event, Key, Modifiers, vec2};
use serde_json::json;
use std::io::Write;

fn section(ui: &Ui) -> Locomotion {
    ui.preset().locomotion.unwrap()
}

fn pairs(ui: &Ui) -> Vec<(f64, f64)> {
    section(ui).authoring.samples.iter().map(|sample| (sample.velocity, sample.anim_speed)).collect()
}

fn with_clean_log(folder: &Folder) -> Ui {
    Ui::start(folder, &[&folder.write("clean.csv", CLEAN)])
}

fn runner_copy(folder: &Folder) -> std::path::PathBuf {
    folder.write("hero.glb", std::fs::read(in_repository("assets/runner.glb")).unwrap())
}

#[test]
fn the_example_starts_in_the_zone_and_the_keys_take_it_out_either_way() {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.shows("in the zone");
    ui.shows("No problems");
    ui.shows("piecewise fit of 12 samples");
    ui.press(&[Key::Num4; 10]);
    ui.shows("on ice  +20%");
    ui.press(&[Key::Num3; 20]);
    ui.shows("sliding  -20%");
    ui.press(&[Key::Num9, Key::Num2, Key::Num2, Key::Num2, Key::Num1]);
    ui.shows("at 3.20 m/s");
    ui.shows("in the zone");
    ui.click("Keep moving");
    ui.shows("idling");
    ui.0.key_down(Key::A);
    ui.settle();
    ui.shows("in the zone");
}

#[test]
fn the_buttons_make_a_line_for_a_dropped_model_and_it_all_undoes() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[]);
    let example = ui.preset();
    ui.drop_file(&runner_copy(&folder));
    assert_eq!((section(&ui).clip.as_str(), section(&ui).idle_clip.as_str(), pairs(&ui).len()), ("walk", "idle", 0));
    ui.click("Record a sample (Enter)");
    ui.shows("second velocity");
    ["Raise the movement rate", "Raise the animation speed", "Record a sample (Enter)"]
        .into_iter()
        .for_each(|label| ui.click(label));
    assert_eq!(pairs(&ui), [(1.4, 1.0), (1.5, 1.02)]);
    near(section(&ui).segments[0].slope, 0.2, 1e-9);
    assert_eq!(section(&ui).authoring.take.rows[2], [Some(7.0), Some(1.5)]);
    let tuned = ui.preset();
    (0..3).for_each(|_| ui.command(Key::Z));
    assert_eq!(ui.preset(), example);
    (0..3).for_each(|_| ui.command(Key::Y));
    assert_eq!(ui.preset(), tuned);
}

#[test]
fn samples_are_typed_switched_off_pasted_and_removed() {
    let mut ui = with_clean_log(&Folder::new());
    ui.set("Animation speed of sample 5", "92");
    ui.shows("Sample 5: 92 at velocity 3 looks like an outlier");
    assert_eq!(pairs(&ui).len(), 8, "the Enter that ended the edit recorded a sample");
    ui.click("Use sample 5");
    near(section(&ui).segments[0].slope, 2.897879, 1e-6);
    ui.set("Velocity of sample 1", "NaN");
    ui.0.event(Event::Paste("7\t20,5\n8\t23,5\n".into()));
    ui.settle();
    ui.click("Remove sample 2");
    assert_eq!(pairs(&ui)[..2], [(0.5, 2.1), (1.5, 4.8)]);
    assert_eq!(pairs(&ui)[7..], [(7.0, 20.5), (8.0, 23.5)]);
}

#[test]
fn a_sample_on_the_plot_is_previewed_by_a_click_and_moved_by_a_drag_in_one_undo_step() {
    let mut ui = with_clean_log(&Folder::new());
    ui.press(&[Key::Space]);
    let (before, plot) = (ui.preset(), ui.rect("Animation speed against velocity"));
    // The view reaches 1.08 times the top velocity and 1.25 times the top rate.
    let at = plot.left_bottom() + vec2(plot.width() * 3.0 / (1.08 * 6.5), -plot.height() * 9.2 / (1.25 * 19.45));
    ui.drag(at, at);
    ui.shows("9.2000 × at 3.00 m/s");
    ui.drag(at, at - vec2(0.0, 0.2 * plot.height()));
    near(pairs(&ui)[4].1, 9.2 + 0.2 * 1.25 * 19.45, 0.2);
    ui.command(Key::Z);
    assert_eq!(ui.preset(), before);
}

#[test]
fn shortcuts_are_silent_while_a_field_has_the_focus() {
    let mut ui = with_clean_log(&Folder::new());
    let before = ui.preset();
    ui.click("Velocity of sample 1");
    ui.press(&[Key::Num9, Key::Space, Key::Num4]);
    ui.command(Key::N);
    ui.press(&[Key::Escape]);
    assert_eq!(ui.preset(), before);
    ui.shows("Pause");
    ui.shows("  +0%");
}

#[test]
fn bad_input_is_named_and_leaves_the_work_as_it_was() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[]);
    let before = ui.preset();
    let cut = &std::fs::read(in_repository("assets/runner.glb")).unwrap()[..5000];
    for (name, bytes, cause) in [
        ("empty.csv", &b""[..], "empty.csv: the file is empty"),
        ("cut.glb", cut, "cut.glb: the file is cut short"),
        ("cut.json", br#"{ "format": "animtune", "version": 1, "#, "cut.json: the file is cut short"),
        ("photo.png", b"\x89PNG\0\0\0\0\x01\x02", "photo.png: this is a binary file"),
        ("nan.csv", b"speed,rate\nNaN,1\n", "\"NaN\" is not a number"),
        ("one.csv", b"3,9.1\n3,9.2\n", "second velocity"),
    ] {
        ui.drop_file(&folder.write(name, bytes));
        ui.shows(cause);
        assert_eq!(ui.preset(), before);
    }
}

#[test]
fn the_window_asks_about_ambiguous_columns_and_about_samples_that_it_has() {
    let folder = Folder::new();
    let mut ui = with_clean_log(&folder);
    ui.drop_file(&folder.write("wide.csv", "a,b,c\n1,2,3\n4,5,6\n"));
    ["Velocity is column 3", "Animation speed is column 1", "Use these columns", "Replace them"]
        .into_iter()
        .for_each(|label| ui.click(label));
    assert_eq!(pairs(&ui), [(3.0, 1.0), (6.0, 4.0)]);
    ui.drop_file(&folder.write("unreal.csv", "Speed (cm/s),Rate (%)\n900,700\n"));
    ui.click("Add to them");
    assert_eq!(pairs(&ui)[2], (9.0, 7.0));
}

#[test]
fn a_followed_log_adds_whole_lines_once_and_survives_a_restart() {
    let folder = Folder::new();
    let path = folder.write("game.log", "booting\n");
    let append =
        |text: &str| std::fs::OpenOptions::new().append(true).open(&path).unwrap().write_all(text.as_bytes()).unwrap();
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Follow…");
    ui.enter(path.to_str().unwrap());
    append("velocity=1 animSpeed=2\nvelocity=2 animSpeed=4\nvelocity=3 animSpeed=6");
    ui.wait_until("two samples", |ui| pairs(ui).len() == 2);
    append(".5\nvelocity=4 animSpeed=oops\n");
    ui.wait_until("the bad line is reported", |ui| ui.has("line 5"));
    folder.write("game.log", "velocity=5 animSpeed=10\n");
    ui.wait_until("the new run's sample", |ui| pairs(ui).len() == 4);
    assert_eq!(pairs(&ui), [(1.0, 2.0), (2.0, 4.0), (3.0, 6.5), (5.0, 10.0)]);
    assert_eq!(section(&ui).segments[0].to, 5.0);
}

#[test]
fn a_unit_is_relabelled_or_converted() {
    let mut ui = with_clean_log(&Folder::new());
    ["Units", "Velocity in", "cm/s"].into_iter().for_each(|label| ui.click(label));
    assert_eq!((section(&ui).speed_unit, pairs(&ui)[0]), (SpeedUnit::CentimetresPerSecond, (0.5, 2.1)));
    ["Convert the numbers when a unit changes", "Rate in", "percent"].into_iter().for_each(|label| ui.click(label));
    assert_eq!(pairs(&ui)[0], (0.5, 210.0));
    near(section(&ui).segments[0].slope, 289.7809, 1e-4);
}

#[test]
fn unsaved_work_is_asked_about_and_saved_files_are_recent() {
    let folder = Folder::new();
    let mut ui = with_clean_log(&folder);
    ui.command(Key::N);
    ui.click("Cancel");
    assert_eq!(pairs(&ui).len(), 8);
    ui.command(Key::N);
    ui.click("Save");
    ui.enter(folder.path("hero").to_str().unwrap());
    assert_eq!(pairs(&ui).len(), 12);
    assert_eq!(folder.json("hero.json")["locomotion"]["authoring"]["samples"][7]["anim_speed"], 19.45);

    let mut ui = Ui::start(&folder, &[]);
    ["File", "Open recent", "hero.json"].into_iter().for_each(|label| ui.click(label));
    assert_eq!(pairs(&ui).len(), 8);
}

#[test]
fn a_file_that_something_else_changed_or_owns_is_not_replaced_unasked() {
    let folder = Folder::new();
    let path = folder.write("hero.json", include_str!("../../presets/locomotion.json"));
    let mut ui = Ui::start(&folder, &[&path]);
    ui.press(&[Key::Enter]);
    folder.write("hero.json", "theirs");
    ui.command(Key::S);
    ui.click("Cancel");
    ui.0.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    ui.settle();
    ui.enter(path.to_str().unwrap());
    assert_eq!(folder.read("hero.json"), "theirs");
    ui.click("Replace");
    assert_eq!(folder.json("hero.json")["locomotion"]["authoring"]["samples"].as_array().unwrap().len(), 13);
}

#[test]
fn opening_a_preset_changes_nothing_in_it_and_a_missing_model_can_be_found() {
    let folder = Folder::new();
    let samples = json!([{ "velocity": 1, "anim_speed": 1 }, { "velocity": 2, "anim_speed": 2 }]);
    let body = json!({ "segments": [{ "from": 0, "to": 5, "slope": 3, "intercept": 0 }], "authoring": { "model": "gone.glb", "samples": samples } });
    let mut ui = Ui::start(&folder, &[&folder.write("hero.json", preset_with("locomotion", body).to_json())]);
    assert!(!ui.has("unsaved"));
    ui.shows("not the fit of the samples");
    ui.click("Find the model…");
    ui.enter(runner_copy(&folder).to_str().unwrap());
    assert!(!ui.has("Find the model…"));
    assert_eq!(section(&ui).segments[0].slope, 3.0);
    ui.click("Fit again");
    assert_eq!(section(&ui).segments[0].slope, 1.0);
}

#[test]
fn a_model_that_changes_reloads_and_its_stale_lengths_are_listed_not_redone() {
    let folder = Folder::new();
    let model = |seconds: f32| {
        gltf::Gltf::new(json!([{}])).clip("walk", &[(0, "scale", "LINEAR", &[0.0, seconds], &[1.0; 6])]).text()
    };
    let mut ui = Ui::start(&folder, &[&folder.write("hero.gltf", model(2.0)), &folder.write("clean.csv", CLEAN)]);
    folder.write("hero.gltf", "{");
    ui.wait_until("the damage is reported", |ui| ui.has("the last good one stays"));
    folder.write("hero.gltf", model(0.5));
    ui.wait_until("it reloads", |ui| ui.has("Reloaded hero.gltf"));
    ui.settle();
    assert_eq!(section(&ui).clips[0].duration, 2.0);
    ui.click("Problems");
    ui.drag(ui.rect("Problems").center() - vec2(100.0, 45.0), ui.rect("Problems").center() - vec2(100.0, 45.0));
    ui.0.run_steps(30);
    ui.click("Update the clip lengths");
    assert_eq!(section(&ui).clips[0].duration, 0.5);
}

#[test]
fn a_take_is_recorded_as_one_undo_step_and_scrubbed() {
    let mut ui = Ui::start(&Folder::new(), &[]);
    let before = ui.preset();
    ui.click("Record a take");
    ui.press(&[Key::Num2; 10]);
    ui.click("Stop recording");
    ui.press(&[Key::Space]);
    let timeline = ui.rect("Timeline");
    ui.drag(timeline.center(), timeline.right_center());
    ui.shows("at 4.00 m/s");
    ui.drag(timeline.center(), timeline.left_center());
    ui.shows("at 3.00 m/s");
    ui.press(&[Key::ArrowRight; 3]);
    ui.shows("0.05 /");
    ui.command(Key::Z);
    assert_eq!(ui.preset(), before);
}

#[test]
fn a_preset_without_the_section_offers_the_example() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&folder.write("bare.json", animtune::preset::Preset::default().to_json())]);
    ui.shows("Start from this model");
    ui.click("Use the example");
    ui.shows("in the zone");
}

#[test]
fn a_model_that_lacks_the_tuned_clips_is_asked_about() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&folder.write("own.json", include_str!("../../presets/locomotion.json"))]);
    let walker = gltf::Gltf::new(json!([{}])).clip("walk", &[(0, "scale", "LINEAR", &[0.0, 1.0], &[1.0; 6])]);
    let path = folder.write("walker.gltf", walker.text());
    ui.drop_file(&path);
    ui.click("Keep the settings");
    assert_eq!((pairs(&ui).len(), section(&ui).hysteresis), (12, 0.2));
    ui.shows("no clip \"jog\"");
    ui.drop_file(&path);
    ui.shows("start afresh in: Locomotion.");
    ui.click("Start afresh");
    assert_eq!(pairs(&ui), []);
}

#[test]
fn a_line_that_is_far_from_the_feet_is_not_green_and_is_a_problem_for_check_too() {
    let folder = Folder::new();
    // The runner's walk goes at 1.4 m/s, so at 1 m/s its feet hold at a rate of 0.714.
    let line = |slope: f64| {
        let segments = json!([{ "from": 0.5, "to": 1.5, "slope": slope, "intercept": 0 }]);
        let section = json!({ "clip": "walk", "segments": segments, "authoring": { "model": "builtin:runner" } });
        folder.write("line.json", preset_with("locomotion", section).to_json())
    };
    let ui = Ui::start(&folder, &[&line(14.3)]);
    ui.shows("on the line, off the feet");
    assert!(!ui.has("in the zone"));
    mentions(folder.run(&["check", "line.json"]).ok().err, &["locomotion.segments[0]", "its feet hold at 0.71"]);
    Ui::start(&folder, &[&line(0.714)]).shows("in the zone");
    assert!(!folder.run(&["check", "line.json"]).ok().err.contains("feet"));
}

#[test]
fn a_paused_gait_set_takes_the_speed_that_it_is_given_whatever_the_line_was_set_to() {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.click("Live");
    ui.click("Keep moving");
    ui.0.run_steps(90);
    ui.shows("idling");
    ui.press(&[Key::Space]);
    ui.click("Gait set");
    assert!(!ui.has("Keep moving") && !ui.has("idling"), "{:#?}", ui.texts());
}
