//! The easing editor, without a display.

use crate::support::{ui::Ui, *};
use animtune::{
    preset::{CurveKind, Easing},
    runtime::Ease,
};
use eframe::egui::{Event, Key, OutputCommand, vec2};

fn start() -> Ui {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.click("Easing");
    ui
}

fn section(ui: &Ui) -> Easing {
    ui.preset().easing.unwrap()
}

#[test]
fn css_pastes_into_the_picked_channel_and_copies_out_and_other_text_changes_nothing() {
    let mut ui = start();
    ui.click("swing");
    ui.0.event(Event::Paste("transition: all 1s cubic-bezier(.1, .7, .9, 1.2);".to_owned()));
    ui.settle();
    let pasted = section(&ui);
    assert_eq!((pasted.camera.swing.kind, pasted.camera.swing.bezier.y2), (CurveKind::CubicBezier, 1.2));
    ui.set("CSS", "cubic-bezier(2, 0, 0, 1)");
    ui.shows("from 0 to 1");
    assert_eq!(section(&ui), pasted);
    egui_kittest::kittest::Queryable::get_by_label(&ui.0, "Copy the CSS").click_accesskit();
    ui.0.step();
    assert_eq!(
        ui.0.output().platform_output.commands,
        [OutputCommand::CopyText("cubic-bezier(0.1, 0.7, 0.9, 1.2)".to_owned())]
    );
}

#[test]
fn keys_are_drawn_moved_and_removed_in_the_plot() {
    let mut ui = start();
    ["travel", "Gallery", "keys"].into_iter().for_each(|label| ui.click(label));
    let (first, last) = (ui.rect("Key 1").center(), ui.rect("Key 2").center());
    let at = |t: f32, value: f32| first + (last - first) * vec2(t, value);
    let straight = section(&ui);
    ui.drag(at(0.3, 0.8), at(0.7, 0.8));
    assert_eq!(section(&ui), straight);
    ui.click("Draw freehand");
    ui.drag(at(0.3, 0.8), at(0.7, 0.8));
    ui.click("Draw freehand");
    near(Ease::new(&section(&ui).hop.travel).unwrap().at(0.5), 0.8, 0.02);
    ui.drag(ui.rect("Key 2").center(), at(0.2, 0.4));
    let key = section(&ui).hop.travel.keys[1].clone();
    assert!((key.t - 0.2).abs() < 0.02 && (key.value - 0.4).abs() < 0.02, "{key:?}");
    ui.drag(ui.rect("Slope out handle").center(), at(0.3, 0.6));
    near(section(&ui).hop.travel.keys[1].in_slope, 2.0, 0.3);
    ui.press(&[Key::Delete]);
    assert_eq!(section(&ui).hop.travel.keys.len(), 3);
}

#[test]
fn a_motion_is_added_shaped_renamed_and_removed_with_its_cues() {
    let mut ui = start();
    ["New motion", "A plain move", "+ rotation"].into_iter().for_each(|label| ui.click(label));
    ui.set("Delay", "0.25");
    ui.click("position");
    let end = ui.rect("End Y").center();
    ui.drag(end, end - vec2(0.0, 40.0));
    ui.set("Name", "hop");
    let motion = section(&ui).motions[3].clone();
    assert!(motion.name == "hop_2" && motion.channels[0].to.y > 0.05 && motion.channels[1].delay == 0.25, "{motion:?}");
    ui.click("door");
    ui.set("Name", "gate");
    assert!(section(&ui).authoring.take.columns.contains(&"play.gate".to_owned()));
    ui.press(&[Key::Delete, Key::Delete]);
    assert_eq!((section(&ui).motions.len(), section(&ui).authoring.take.columns.len()), (3, 10));
    ui.shows("No problems");
}

#[test]
fn comparing_with_classic_changes_no_setting_and_using_it_is_one_undo_step() {
    let mut ui = start();
    let before = section(&ui);
    ui.click("Compare with classic");
    assert_eq!(section(&ui), before);
    ui.click("Use classic");
    assert!(section(&ui).cursor.classic && section(&ui).hop.lift.kind == CurveKind::ClassicHop);
    ui.command(Key::Z);
    assert_eq!(section(&ui), before);
}

#[test]
fn a_wider_board_moves_the_camera_back_and_says_that_the_take_no_longer_fits() {
    let mut ui = start();
    ui.set("Board", "10");
    assert_eq!([section(&ui).camera.distance, section(&ui).camera.height], [13.0, 11.0]);
    ui.click("Problems");
    ui.shows("record a new one");
}

#[test]
fn a_held_piece_is_put_down_by_a_second_click_and_cannot_go_far() {
    let mut ui = start();
    ui.press(&[Key::R]);
    let view = ui.rect("Viewport");
    for (down, then) in [(0.72, "click a green tile"), (0.41, "click a green tile"), (0.72, "click a piece")] {
        let at = view.lerp_inside(vec2(0.5, down));
        ui.drag(at, at);
        ui.shows(then);
    }
}

#[test]
fn keys_in_a_box_move_together() {
    let mut ui = start();
    ["travel", "Gallery", "keys", "Draw freehand"].into_iter().for_each(|label| ui.click(label));
    let (first, last) = (ui.rect("Key 1").center(), ui.rect("Key 2").center());
    let at = |t: f32, value: f32| first + (last - first) * vec2(t, value);
    ui.drag(at(0.3, 0.8), at(0.7, 0.8));
    ui.click("Draw freehand");
    let before = section(&ui).hop.travel.keys;
    ui.drag(at(0.15, 0.95), at(0.85, 0.6));
    let key = ui.rect("Key 2").center();
    ui.drag(key, key + (at(0.0, 0.0) - at(0.0, 0.3)));
    let after = section(&ui).hop.travel.keys;
    for key in [1, 2] {
        near(after[key].value, before[key].value - 0.3, 0.03);
    }
    ui.press(&[Key::Delete]);
    assert_eq!(section(&ui).hop.travel.keys.len(), 2);
}

#[test]
fn a_door_of_its_own_has_no_board_game_in_the_window_or_in_its_curves() {
    let (mut ui, folder) = (start(), Folder::new());
    ["New motion", "In a preset of its own", "A door alone"].into_iter().for_each(|label| ui.click(label));
    assert!(section(&ui).motions.len() == 1 && !ui.has("travel") && ui.has("No problems"));
    folder.write("door.json", serde_json::to_string(&ui.preset()).unwrap());
    folder.run(&["export", "door.json", "--to", "unreal", "-o", "out"]).ok();
    let table = folder.read("out/CT_door_easing.csv");
    assert!(table.contains("door_rotation") && !table.contains("hop"), "{table}");
}
