//! The air editor, without a display.

use crate::support::{ui::Ui, *};
use animtune::{glam::Vec3, preset::CurrentShape};
use eframe::egui::{Key, vec2};

fn start() -> Ui {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.click("Air");
    ui
}

fn drawn(ui: &Ui) -> Vec<Vec3> {
    ui.preset().air.unwrap().currents.last().unwrap().points.iter().map(|point| point.position.to_vec3()).collect()
}

fn click_at(ui: &mut Ui, x: f32, y: f32) {
    let at = ui.rect("Viewport").center() + vec2(x, y);
    ui.drag(at, at);
}

#[test]
fn points_are_snapped_inserted_reversed_deleted_and_closed() {
    let mut ui = start();
    ui.click("New current");
    ui.set("Height", "2");
    ui.click("Snap to a grid");
    [-120.0, 0.0, 130.0].into_iter().for_each(|x| click_at(&mut ui, x, 40.0));
    let places = drawn(&ui);
    assert!(
        places.len() == 3 && places.iter().all(|place| (place.y - 2.0).abs() < 1e-3 && (2.0 * place.x).fract() == 0.0),
        "{places:?}"
    );
    ui.press(&[Key::Enter]);
    ui.click("Reverse");
    ui.click("Insert");
    assert!(drawn(&ui)[1].distance(places[2].midpoint(places[1])) < 1e-2);
    ui.press(&[Key::Delete]);
    assert_eq!(drawn(&ui), [places[2], places[1], places[0]]);
    ui.click("Close into a loop");
    assert!(ui.preset().air.unwrap().currents[4].closed);
}

#[test]
fn a_stroke_becomes_a_smooth_current_and_the_drop_test_reports_on_it() {
    let mut ui = start();
    ui.click("Drop 300 riders");
    ui.wait_until("the report", |ui| ui.has("100% carried to the end"));
    // The lift is 7 m, at 8 m/s against 4.
    ui.shows("Riding takes 0.9 s; walking as far takes 1.8 s.");
    ui.click("Clear");
    assert!(!ui.has("carried"));
    ui.click("Sketch");
    let centre = ui.rect("Viewport").center();
    ui.drag(centre - vec2(150.0, -60.0), centre + vec2(150.0, 60.0));
    assert_eq!((ui.preset().air.unwrap().currents[4].shape, drawn(&ui).len()), (CurrentShape::Smooth, 2));
}

#[test]
fn clicks_land_on_a_level_in_its_own_coordinates() {
    let (mut ui, folder) = (start(), Folder::new());
    ui.drop_file(&crate::air::platform(&folder));
    ui.wait_until("the level", |ui| ui.has("level.gltf") && !ui.preset().air.unwrap().authoring.model.is_empty());
    ui.click("New current");
    ui.set("Height", "0");
    let found = (0..12u8).any(|step| {
        click_at(&mut ui, 25.0 * f32::from(step), 0.0);
        drawn(&ui).last().is_some_and(|place| (place.y - 3.0).abs() < 1e-2 && (place.x - 100.0).abs() <= 10.0)
    });
    assert!(found, "{:?}", drawn(&ui));
}

#[test]
fn help_lists_every_tools_keys_and_the_menus_and_riding_ends_a_pause() {
    let mut ui = start();
    ui.press(&[Key::Num2, Key::F1]);
    ["knock the rider", "finish drawing", "Ctrl+Shift+S", "undo"].into_iter().for_each(|text| ui.shows(text));
    ui.click("Close");
    ui.press(&[Key::Space]);
    assert!(!ui.has("Pause"));
    ui.press(&[Key::R]);
    ui.shows("Pause");
}

#[test]
fn points_in_a_box_are_set_moved_and_deleted_together() {
    let mut ui = start();
    ui.click("New current");
    [-120.0, -40.0, 40.0, 120.0].into_iter().for_each(|x| click_at(&mut ui, x, 250.0));
    ui.press(&[Key::Enter, Key::Num4]);
    let (before, centre) = (drawn(&ui), ui.rect("Viewport").center());
    ui.drag(centre + vec2(-80.0, 270.0), centre + vec2(80.0, 230.0));
    ui.shows("2 points");
    let arrow = ui.rect("Point Y").center();
    ui.drag(arrow, arrow - vec2(0.0, 50.0));
    let lifts: Vec<f32> = drawn(&ui).iter().zip(&before).map(|(now, before)| now.y - before.y).collect();
    assert!(lifts[1] > 0.2 && (lifts[1] - lifts[2]).abs() < 2e-3 && lifts[0] == 0.0 && lifts[3] == 0.0, "{lifts:?}");
    ui.press(&[Key::Delete]);
    assert_eq!(drawn(&ui), [before[0], before[3]]);
}

#[test]
fn a_levels_unit_scales_what_the_rider_stands_on() {
    let folder = Folder::new();
    crate::air::platform(&folder);
    let take = serde_json::json!({ "columns": ["time", "stick_x"], "rows": [[0, 0], [3, 0]] });
    let authoring = serde_json::json!({ "model": "level.gltf", "level_unit": 0.5, "take": take });
    let preset = preset_with("air", serde_json::json!({ "start": { "x": 50, "y": 9 }, "authoring": authoring }));
    folder.write("a.json", serde_json::to_string(&preset).unwrap());
    // The platform is 3 units up, and the rider's radius is 0.35 m.
    near(folder.run(&["simulate", "a.json"]).ok().rows().pop().unwrap()["position_y"], 1.85, 1e-4);
}
