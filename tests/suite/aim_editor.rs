//! The aim editor, without a display.

use crate::support::{ui::Ui, *};
use animtune::preset::{Aim, LayerMode};
use eframe::egui::{Key, vec2};

fn start() -> Ui {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.click("Aim");
    ui
}

fn section(ui: &Ui) -> Aim {
    ui.preset().aim.unwrap()
}

fn weight(ui: &Ui, joint: &str) -> f64 {
    section(ui).layers[0].mask.iter().find(|entry| entry.joint == joint).map_or(0.0, |entry| entry.weight)
}

#[test]
fn the_number_the_slider_the_plot_and_the_stick_all_scrub_while_paused() {
    let mut ui = start();
    ui.press(&[Key::Space]);
    ui.set("Angle", "33.5");
    ui.shows("33.5°   frame 67.0");
    let slider = ui.rect("Sweep");
    ui.drag(slider.center(), slider.right_center());
    ui.shows("180.0°   frame 360.0");
    let plot = ui.rect("Barrel angle at each frame").center();
    ui.drag(plot, plot);
    ui.shows("90.0°   frame 180.0");
    let stick = ui.rect("Stick").center();
    ui.drag(stick, stick + vec2(3.0, -3.0));
    ui.shows("90.0°   frame 180.0");
    ui.drag(stick, stick + vec2(25.0, -25.0));
    ui.shows("45.0°   frame 90.0");
}

#[test]
fn a_mask_is_proposed_feathered_and_weighted() {
    let mut ui = start();
    ["Mask", "Lower body"].into_iter().for_each(|label| ui.click(label));
    assert_eq!(["hips", "toe.L", "spine", "head"].map(|joint| weight(&ui, joint)), [1.0, 1.0, 0.0, 0.0]);
    ui.click("Upper body");
    ui.set("Feather", "1");
    assert_eq!(["hips", "spine", "chest", "hand.L"].map(|joint| weight(&ui, joint)), [0.0, 0.5, 1.0, 1.0]);
    ui.click("forearm.L");
    ui.set("Joint weight", "0.25");
    ui.click("Match");
    assert_eq!(["upper_arm.L", "forearm.L", "hand.L"].map(|joint| weight(&ui, joint)), [1.0, 0.25, 0.25]);
    ui.shows("spine: 50% layer (rotation)");
    ["Add", "Plays", "walk", "Earlier"].into_iter().for_each(|label| ui.click(label));
    assert_eq!((section(&ui).layers[0].clip.as_str(), section(&ui).layers[0].mode), ("walk", LayerMode::Additive));
}

#[test]
fn moving_the_muzzle_makes_the_table_stale_until_it_is_calibrated() {
    let mut ui = start();
    ui.press(&[Key::Space, Key::Num3]);
    let (before, arrow) = (section(&ui), ui.rect("Muzzle position Z").center());
    ui.drag(arrow, arrow + vec2(30.0, 15.0));
    let offset = section(&ui).muzzle.offset;
    assert!(offset.z > 0.56 && (offset.y - 0.085).abs() < 1e-3, "{offset:?}");
    let tip = ui.rect("Barrel direction").center();
    ui.drag(tip, tip - vec2(0.0, 20.0));
    assert!(section(&ui).muzzle.direction.y > 0.05 && section(&ui).table == before.table);
    assert!(section(&ui).muzzle.direction.x.abs() < 1e-4);
    ui.shows("the table is out of date");
    ui.click("Calibrate");
    assert!(!ui.has("out of date") && section(&ui).table[0].degrees < -3.0);
    (0..3).for_each(|_| ui.command(Key::Z));
    assert_eq!(section(&ui), before);
}

#[test]
fn a_preset_without_aim_starts_it_from_its_model() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&folder.write("hero.json", include_str!("../../presets/locomotion.json"))]);
    ["Aim", "Start from this model"].into_iter().for_each(|label| ui.click(label));
    assert_eq!([section(&ui).clip, section(&ui).muzzle.joint], ["aim", "gun"]);
    ui.shows("No problems");
    ui.command(Key::S);
    folder.run(&["simulate", "hero.json"]).fails(2, &["--section", "locomotion, aim"]);
    folder.run(&["simulate", "hero.json", "--section", "aim"]).ok();
}
