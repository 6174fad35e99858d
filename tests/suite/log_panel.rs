//! Logs in the lab, without a display.

use crate::support::{ui::Ui, *};
use animtune::preset::Locomotion;
use eframe::egui::{Event, Key};
use serde_json::json;
use std::io::Write;

fn section(ui: &Ui) -> Locomotion {
    ui.preset().locomotion.unwrap()
}

#[test]
fn a_log_over_old_samples_keeps_the_recorded_take_and_the_thresholds() {
    let folder = Folder::new();
    let samples = json!([{ "velocity": 1, "anim_speed": 1 }, { "velocity": 2, "anim_speed": 2 }]);
    let take = json!({ "columns": ["time", "speed"], "rows": [[0, 1], [2, 3]] });
    let body = json!({
        "segments": [{ "from": 1, "to": 2, "slope": 1, "intercept": 0 }], "stop_speed": 0.33, "hysteresis": 0.44,
        "authoring": { "samples": samples, "take": take },
    });
    let mut ui = Ui::start(&folder, &[&folder.write("hero.json", preset_with("locomotion", body).to_json())]);
    let before = section(&ui);
    ui.drop_file(&folder.write("clean.csv", CLEAN));
    ui.click("Replace them");
    let after = section(&ui);
    near(after.segments[0].slope, 2.897809, 1e-6);
    assert_eq!((after.stop_speed, after.hysteresis, after.authoring.take), (0.33, 0.44, before.authoring.take));
}

#[test]
fn a_first_log_gets_thresholds_and_a_sweep_and_the_sweep_follows_the_next() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&folder.write("a.csv", "speed,rate\n100,1\n400,2\n")]);
    assert_eq!((section(&ui).stop_speed, section(&ui).hysteresis), (4.0, 6.0));
    ui.drop_file(&folder.write("b.csv", "speed,rate\n100,1\n900,2\n"));
    ui.click("Replace them");
    assert_eq!((section(&ui).stop_speed, section(&ui).authoring.take.rows[2][1]), (4.0, Some(900.0)));
}

#[test]
fn a_group_is_picked_in_the_panel_and_that_is_one_undo_step() {
    let mut ui = Ui::start(&Folder::new(), &[&in_repository("tests/logs/two_characters.csv")]);
    ui.shows("velocity from \"speed\", animation speed from \"anim_speed\"");
    ui.shows("groups by \"character\"");
    let mixed = ui.preset();
    for (name, slope) in [("Ogre", 0.24), ("Player", 0.297)] {
        ui.click("Only character");
        ui.click(name);
        near(section(&ui).segments[0].slope, slope, 0.002);
    }
    assert!(!ui.has("These groups have different lines"));
    ui.command(Key::Z);
    ui.command(Key::Z);
    assert_eq!(ui.preset(), mixed);
}

#[test]
fn another_up_axis_reads_the_log_again_and_keeps_other_samples() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&folder.write("clean.csv", CLEAN)]);
    ui.0.event(Event::Paste("velocity=(3, 4, 0) rate=1\nvelocity=(6, 8, 0) rate=2\n".into()));
    ui.settle();
    for (up, velocities) in [("y", [6.5, 3.0, 6.0]), ("x", [6.5, 4.0, 8.0])] {
        ui.click("Log's up axis");
        ui.click(up);
        let found: Vec<f64> = section(&ui).authoring.samples[7..].iter().map(|sample| sample.velocity).collect();
        assert_eq!(found, velocities);
    }
}

#[test]
fn a_followed_log_loses_its_standstill_once_it_has_a_line_and_waits_for_half_a_sample() {
    let folder = Folder::new();
    let path = folder.write("game.log", "speed: 0\nrate: 1\nspeed: 1\nrate: 2\nspeed: 2\n");
    let velocities = |ui: &Ui| section(ui).authoring.samples.iter().map(|sample| sample.velocity).collect::<Vec<_>>();
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Follow…");
    ui.enter(path.to_str().unwrap());
    assert_eq!(velocities(&ui), [0.0, 1.0]);
    assert!(!ui.has("is missing"));
    std::fs::OpenOptions::new().append(true).open(&path).unwrap().write_all(b"rate: 4\n").unwrap();
    ui.wait_until("the standstill has gone", |ui| velocities(ui) == [1.0, 2.0]);
    ui.settle();
    ui.shows("1 row at a standstill");
}
