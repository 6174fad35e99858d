//! The blendspace editor, without a display.

use crate::support::{ui::Ui, *};
use animtune::{
    assets::{RUNNER, read_model},
    glam::Vec3,
    preset::{BlendPose, Blendspace},
    runtime::{BlendspaceOutput, BlendspaceRig},
};
use eframe::egui::{Key, vec2};

fn start() -> Ui {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.click("Blendspace");
    ui
}

fn section(ui: &Ui) -> Blendspace {
    ui.preset().blendspace.unwrap()
}

fn pose(ui: &Ui, name: &str) -> BlendPose {
    section(ui).poses.into_iter().find(|pose| pose.name == name).unwrap()
}

/// Where a joint is in the second pose, `slow_centre`, with no pinning at run time.
fn place(ui: &Ui, joint: &str) -> Vec3 {
    place_in(ui, 1, joint)
}

fn place_in(ui: &Ui, pose: usize, joint: &str) -> Vec3 {
    let (model, mut section, mut output) = (read_model(RUNNER).unwrap(), section(ui), BlendspaceOutput::default());
    section.pin_feet = false;
    output.weights = (0..=pose).map(|index| f32::from(index == pose)).collect();
    let mut rig = BlendspaceRig::new(&section, &model.skeleton, &model.clips).unwrap();
    rig.apply(&output).model_matrix(&model.skeleton, model.skeleton.find(joint).unwrap()).translation.into()
}

#[test]
fn the_keys_lean_and_boost_and_a_recording_has_the_grounds_slope() {
    let mut ui = start();
    ui.click("Record a take");
    ui.0.key_down(Key::D);
    ui.0.run_steps(12);
    ui.shows("delta_right");
    ui.0.key_down(Key::W);
    ui.0.run_steps(150);
    ui.shows("boosting");
    ui.click("Stop recording");
    let take = section(&ui).authoring.take;
    assert_eq!(take.columns, ["time", "lean", "slope", "speed"]);
    assert!([1.0, -1.0].iter().all(|sign| take.rows.iter().any(|row| sign * row[2].unwrap() > 0.2)));
}

#[test]
fn the_hips_and_a_hand_are_dragged_while_the_feet_stay() {
    let mut ui = start();
    ui.click("slow_centre");
    let before = ["hips", "hand.L", "toe.L", "toe.R"].map(|joint| place(&ui, joint));
    let hips = ui.rect("Hips").center();
    ui.drag(hips, hips + vec2(0.0, 40.0));
    let lowered = place(&ui, "hand.L");
    let hand = ui.rect("Left hand").center();
    ui.drag(hand, hand - vec2(0.0, 40.0));
    assert!(before[0].y - place(&ui, "hips").y > 0.1 && place(&ui, "hand.L").y - lowered.y > 0.08);
    assert!(place(&ui, "toe.L").distance(before[2]) < 1e-3 && place(&ui, "toe.R").distance(before[3]) < 1e-3);
}

#[test]
fn a_pose_is_typed_taken_from_a_clip_and_given_a_loop() {
    let mut ui = start();
    ["slow_centre", "head"].into_iter().for_each(|label| ui.click(label));
    ui.click("Reset turn (°)");
    ui.set("Turn (°) Y", "60");
    let turn = pose(&ui, "slow_centre").joints.iter().find(|offset| offset.joint == "head").unwrap().rotation.clone();
    [(turn.x, 0.0), (turn.y, 0.5), (turn.z, 0.0)].into_iter().for_each(|(part, expected)| near(part, expected, 1e-4));
    ["From a clip", "idle", "Take that frame"].into_iter().for_each(|label| ui.click(label));
    near(place(&ui, "hips").y, 0.966, 0.002);
    ["Looping clip", "jog"].into_iter().for_each(|label| ui.click(label));
    assert_eq!((pose(&ui, "slow_centre").clip_seconds, pose(&ui, "slow_centre").joints.len()), (0.75, 0));
    // A clip's feet are not where the surfer's are pinned.
    ui.click("Problems");
    ui.shows("from where it is pinned");
}

#[test]
fn a_removed_pose_is_derived_until_it_is_taken_over_and_a_cell_is_filled_from_a_blend() {
    let mut ui = start();
    let pad = ui.rect("Pad");
    let point = pad.right_center() - vec2(15.0, 0.0);
    ui.click("slow_centre");
    let middle = place(&ui, "hips");
    ui.drag(pad.center() + vec2(30.0, 0.0), pad.center().lerp(point, 0.5));
    ui.click("Fill from the blend");
    // A full right lean moves the hips 8 cm toward −X.
    near(place(&ui, "hips").x - middle.x, -0.041, 0.006);
    ["slow_right_up", "Remove"].into_iter().for_each(|label| ui.click(label));
    ui.shows("Poses (29, and 25 derived)");
    ui.drag(point, point);
    ui.click("Take it over");
    assert_eq!(section(&ui).poses[29].at, [1.0, 1.0, 0.0, 4.0]);
}

#[test]
fn a_line_is_dragged_a_slice_copied_and_an_axis_added() {
    let mut ui = start();
    let before = ui.preset();
    ui.click("slow_centre");
    ui.press(&[Key::Num3]);
    let pad = ui.rect("Pad");
    ui.drag(pad.center(), pad.center() + vec2(0.2 * (pad.width() - 30.0), 0.0));
    assert_eq!(
        [pose(&ui, "slow_centre").at[0], pose(&ui, "fast_centre_up").at[0], pose(&ui, "slow_left").at[0]],
        [0.4, 0.4, -1.0]
    );
    ["speed", "Copy the slice at speed 4"].into_iter().for_each(|label| ui.click(label));
    assert_eq!((section(&ui).poses.len(), pose(&ui, "slow_left_copy").at[3]), (45, 18.0));
    ui.click("Add an axis");
    ui.set("Axis name", "wind speed");
    assert_eq!((section(&ui).axes[4].name.as_str(), section(&ui).poses[0].at.len()), ("wind_speed", 5));
    ui.shows("No problems");
    (0..4).for_each(|_| ui.command(Key::Z));
    assert_eq!(ui.preset(), before);
}

#[test]
fn a_clip_becomes_a_fidget_and_a_board_comes_from_a_file() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&folder.write("surf.json", include_str!("../../presets/blendspace.json"))]);
    ["Extras", "Boost"].into_iter().for_each(|label| ui.click(label));
    ui.0.run_steps(30);
    ["Add a fidget", "Fidget clip", "jump"].into_iter().for_each(|label| ui.click(label));
    let fidget = section(&ui).fidgets.list.pop().unwrap();
    assert_eq!((fidget.reference.clip.as_str(), fidget.seconds), ("jump", 0.7));
    ui.click("From a file…");
    ui.enter(
        folder.write("art/plank.glb", std::fs::read(in_repository("assets/board.glb")).unwrap()).to_str().unwrap(),
    );
    ui.command(Key::S);
    assert_eq!(folder.json("surf.json")["blendspace"]["authoring"]["board"]["model"], "art/plank.glb");
    ui.shows("drift at most");
}

#[test]
fn what_an_edit_would_drop_or_replace_is_said_beforehand() {
    let mut ui = start();
    ui.click("slow_left");
    ui.press(&[Key::Num3]);
    ui.shows("It replaces 10 of the poses at lean 1.");
    ui.click("speed");
    ui.shows("Removing speed drops 15 of the poses, and turns the boost off.");
}

#[test]
fn a_moved_foot_and_broken_data_are_problems() {
    let mut ui = start();
    ui.click("slow_left");
    let foot = ui.rect("Left foot").center();
    ui.drag(foot, foot - vec2(0.0, 60.0));
    let (folder, mut preset) = (Folder::new(), ui.preset());
    let mut check = |damage: fn(&mut Blendspace), parts: &[&str]| {
        damage(preset.blendspace.as_mut().unwrap());
        folder.write("a.json", serde_json::to_string(&preset).unwrap());
        let ran = folder.run(&["check", "a.json"]).ok();
        mentions(ran.out + &ran.err, parts);
    };
    check(|_| {}, &["poses[0]", "from where it is pinned"]);
    check(|space| space.legs[0].knee = "head".into(), &["legs[0]", "below the knee"]);
    check(|space| space.poses[0].at[0] = -0.999, &["lean -1 and -0.999"]);
    check(
        |space| space.fidgets.list.iter_mut().for_each(|fidget| (fidget.chance, fidget.constant) = (0.0, false)),
        &["every chance"],
    );
    check(
        |space| space.poses[1].joints.edit()[0].rotation = animtune::glam::Quat::from_array([0.0; 4]).into(),
        &["poses[1]", "all zeros"],
    );
}

#[test]
fn a_pose_at_fault_in_a_file_can_be_picked_and_mended() {
    let (folder, mut preset) = (Folder::new(), start().preset());
    preset.blendspace.as_mut().unwrap().poses[1].at.truncate(1);
    let mut ui = Ui::start(&folder, &[&folder.write("a.json", serde_json::to_string(&preset).unwrap())]);
    ui.click("Blendspace");
    ui.shows("The space has an error");
    ui.click("slow_centre");
    ui.click("Give it one value for each axis");
    assert_eq!(pose(&ui, "slow_centre").at, [0.0; 4]);
    assert!(!ui.has("The space has an error"));
}

#[test]
fn a_new_boost_can_be_reached_on_the_axis_that_it_watches() {
    let mut ui = start();
    ui.press(&[Key::Num3]);
    ui.click("Empty space");
    ui.press(&[Key::Num4]);
    ui.click("Watches");
    ui.click(&section(&ui).axes[0].name);
    let Blendspace { axes, boost, poses, .. } = section(&ui);
    assert_eq!((axes[0].min, axes[0].max, boost.threshold, boost.hysteresis), (-1.0, 1.0, 0.5, 0.15));
    assert_eq!(boost.joints, poses[0].joints);
}

#[test]
fn mirror_keeps_a_sideways_stance_and_leans_the_other_way() {
    let mut ui = start();
    let lean = |ui: &Ui| place_in(ui, 0, "head").x - place(ui, "head").x;
    let before = lean(&ui);
    ui.click("slow_left");
    ui.click("Mirror");
    assert!(before.abs() > 0.1 && (lean(&ui) + before).abs() < 0.2 * before.abs(), "{before} and {}", lean(&ui));
    assert!(["toe.L", "toe.R"].iter().all(|toe| place_in(&ui, 0, toe).distance(place(&ui, toe)) < 0.01));
    ui.shows("No problems");
}

#[test]
fn a_knee_and_an_elbow_are_pointed_while_the_foot_and_the_hand_stay() {
    let mut ui = start();
    ui.click("slow_centre");
    for (handle, middle, end) in [("Left knee", "shin.L", "foot.L"), ("Left elbow", "forearm.L", "hand.L")] {
        let before = [middle, end].map(|joint| place(&ui, joint));
        let at = ui.rect(handle).center();
        ui.drag(at, at + vec2(40.0, -40.0));
        assert!(
            place(&ui, middle).distance(before[0]) > 0.01 && place(&ui, end).distance(before[1]) < 1e-3,
            "{handle}"
        );
    }
}

#[test]
fn w_and_e_choose_the_gizmo_and_x_its_axes() {
    let mut ui = start();
    ui.click("slow_left");
    ui.click("upper_arm.L");
    ui.press(&[Key::W]);
    let first = ui.rect("Move Y").center();
    ui.press(&[Key::X]);
    assert!(ui.rect("Move Y").center().distance(first) > 5.0);
    ui.press(&[Key::E]);
    assert!(ui.has("Turn Y") && !ui.has("Move Y"));
}

#[test]
fn a_fidget_is_keyed_and_plays_when_it_is_asked_to() {
    let mut ui = start();
    ["Extras", "Add a fidget", "Add a key"].into_iter().for_each(|label| ui.click(label));
    let poses = section(&ui).poses;
    let hand = ui.rect("Left hand").center();
    ui.drag(hand, hand - vec2(0.0, 40.0));
    let fidget = section(&ui).fidgets.list.pop().unwrap();
    assert!(fidget.keys[0].joints.iter().any(|offset| offset.joint == "forearm.L") && section(&ui).poses == poses);
    ui.press(&[Key::P]);
    ui.shows("playing");
}
