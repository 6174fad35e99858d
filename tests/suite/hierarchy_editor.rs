//! The hierarchy editor, without a display.

use crate::support::{ui::Ui, *};
use animtune::preset::{Hierarchy, PartKind};
use eframe::egui::{Key, vec2};

fn start() -> Ui {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.click("Hierarchy");
    ui
}

fn section(ui: &Ui) -> Hierarchy {
    ui.preset().hierarchy.unwrap()
}

fn drag_onto(ui: &mut Ui, from: &str, to: &str) {
    ui.drag(ui.rect(from).center(), ui.rect(to).center());
}

#[test]
fn dragging_in_the_tree_relinks_a_part_in_place_and_refuses_a_cycle() {
    let mut ui = start();
    let mut expected = section(&ui);
    drag_onto(&mut ui, "body", "gun");
    ui.shows("cycle");
    assert_eq!(section(&ui), expected);
    for (onto, parent) in [("body", "body"), ("No parent", "")] {
        drag_onto(&mut ui, "gun", onto);
        expected.parts[2].parent = parent.to_owned();
        assert_eq!(section(&ui), expected);
    }
    ui.command(Key::Z);
    assert_eq!(section(&ui).parts[2].parent, "body");
}

#[test]
fn an_arcs_end_is_dragged_and_stops_at_the_other_and_a_slider_changes_no_setting() {
    let mut ui = start();
    ui.click("gun");
    ui.click("Part");
    let before = section(&ui);
    ui.set("gun.x value", "40");
    ui.shows("40°");
    assert_eq!(section(&ui), before);
    let end = ui.rect("Lower X limit").center();
    ui.drag(end, end - vec2(0.0, 20.0));
    assert!((-40.0..-20.0).contains(&section(&ui).parts[2].x.min), "{:?}", section(&ui).parts[2].x);
    ui.set("X minimum", "500");
    assert_eq!(section(&ui).parts[2].x.range(), [80.0; 2]);
}

#[test]
fn a_machine_is_built_from_solids_and_slides_along_a_rail_to_its_target() {
    let mut ui = start();
    for label in ["Start over", "Empty", "Cylinder", "Box", "Part", "Moves by", "translation", "Y limited"] {
        ui.click(label);
    }
    let end = ui.rect("Upper Y limit").center();
    ui.drag(end, end - vec2(0.0, 30.0));
    ui.set("Name", "ram");
    for label in ["Muzzle", "Machine", "arm", "Put the tip on the picked part"] {
        ui.click(label);
    }
    let built = section(&ui);
    let ram = &built.parts[1];
    assert_eq!(
        (ram.parent.as_str(), ram.kind, ram.pivot.y, built.muzzle.offset.y),
        ("cylinder", PartKind::Translation, 0.5, 0.3)
    );
    assert!(ram.y.max > 0.25 && built.authoring.shapes[1].part == "ram", "{ram:?}");
    ui.press(&[Key::Num1]);
    ui.wait_until("it gives up", |ui| ui.has("out of reach"));
    [("X", "0"), ("Y", "1"), ("Z", "0")].iter().for_each(|(axis, value)| ui.set(&format!("Target (m) {axis}"), value));
    ui.wait_until("it arrives", |ui| ui.has("on target") && ui.has("0.2 m"));
    ui.press(&[Key::Delete]);
    assert_eq!(
        (section(&ui).parts.len(), section(&ui).authoring.shapes.len(), section(&ui).muzzle.offset.y),
        (1, 1, 0.8)
    );
}

#[test]
fn a_rig_opens_and_is_exported_and_a_broken_one_changes_nothing() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&folder.write("gun.xml", crate::rigs::RIG)]);
    ui.shows("bolt");
    let opened = ui.preset();
    ui.drop_file(&folder.write("bad.xml", crate::rigs::RIG.replace("-10", "70")));
    ui.shows("line 9");
    assert_eq!(ui.preset(), opened);
    ui.click("Export XML…");
    ui.set("Export folder", folder.path("out").to_str().unwrap());
    ui.click("Export");
    assert_eq!(animtune::import::rig::parse(&folder.read("out/Nose___tail.xml")).unwrap(), opened);
}

#[test]
fn a_preset_with_a_cycle_and_crossed_limits_opens_and_can_be_mended() {
    let folder = Folder::new();
    let mut preset = animtune::preset::Preset::default();
    let broken = preset.hierarchy.insert(animtune::sections::hierarchy::chin_gun());
    (broken.parts[0].parent, broken.parts[1].y.min) = ("gun".to_owned(), 200.0);
    let mut ui = Ui::start(&folder, &[&folder.write("p.json", preset.to_json())]);
    ui.shows("Problems");
    ui.click("mount");
    ui.press(&[Key::Num3, Key::Num4, Key::Num5, Key::F, Key::Num2]);
    ui.click("Reset the limits");
    drag_onto(&mut ui, "body", "No parent");
    ui.shows("No problems");
}

#[test]
fn rig_all_proposes_the_axes_that_a_clip_moves_or_else_a_turntable_and_a_hinge() {
    use animtune::preset::Freedom::{Free, Limited, Locked};
    use serde_json::json;
    let rigged = |has_a_clip: bool| {
        let mut gltf = crate::support::gltf::Gltf::new(json!([
            { "name": "base", "mesh": 0, "children": [1] },
            { "name": "mount", "mesh": 0, "translation": [0, 1, 0], "children": [2] },
            { "name": "barrel", "mesh": 0, "translation": [0, 0.5, 1] },
        ]));
        let positions = gltf.floats(&[-0.2, 0.0, 0.0, 0.2, 0.0, 0.0, 0.0, 0.2, 1.0], 3);
        gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
        if has_a_clip {
            let (sin, cos) = 20_f32.to_radians().sin_cos();
            let (input, output) =
                (gltf.floats(&[0.0, 1.0], 1), gltf.floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, sin, cos], 4));
            let channel = json!({ "sampler": 0, "target": { "node": 2, "path": "rotation" } });
            gltf.push(
                "animations",
                json!({ "samplers": [{ "input": input, "output": output }], "channels": [channel] }),
            );
        }
        let (mut ui, folder) = (start(), Folder::new());
        ui.drop_file(&folder.write("gun.gltf", gltf.text()));
        ui.click("Rig all");
        section(&ui).parts
    };
    let kinds = |part: &animtune::preset::RigidPart| [part.x.kind, part.y.kind, part.z.kind];
    let still: Vec<_> = rigged(false).iter().map(kinds).collect();
    assert_eq!(still, [[Locked; 3], [Locked, Free, Locked], [Limited, Locked, Locked]]);
    let animated = rigged(true);
    assert_eq!((kinds(&animated[1]), kinds(&animated[2])), ([Locked; 3], [Locked, Locked, Limited]));
    assert_eq!((animated[2].z.min, animated[2].z.max), (0.0, 40.0));
}
