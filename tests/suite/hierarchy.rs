//! Where a machine's parts are, and what that makes of a model's nodes.

use crate::support::{gltf::Gltf, *};
use animtune::{
    glam::{Quat, Vec3},
    preset::{Hierarchy, ShapeKind},
    runtime::{
        Controller, HierarchyController, HierarchyInput, HierarchyRig,
        pose::{Joint, Pose, Skeleton, Transform},
    },
    sections::hierarchy::edits,
};
use serde_json::{Value, json};

pub fn xyz([x, y, z]: [f32; 3]) -> Value {
    json!({ "x": x, "y": y, "z": z })
}

/// A part that is free on all three axes.
fn part(name: &str, parent: &str, kind: &str, pivot: [f32; 3]) -> Value {
    let free = json!({ "kind": "free" });
    json!({ "name": name, "node": name, "parent": parent, "kind": kind, "pivot": xyz(pivot), "x": free, "y": free, "z": free })
}

fn machine(parts: &[Value]) -> Hierarchy {
    preset_with("hierarchy", json!({ "parts": parts })).hierarchy.unwrap()
}

fn posed(section: &Hierarchy, values: &[[f32; 3]]) -> HierarchyController {
    let mut controller = HierarchyController::new(section).unwrap();
    controller.place(values.iter().map(|&values| values.into()).enumerate());
    controller
}

#[track_caller]
fn at(actual: impl Into<Vec3>, expected: [f32; 3]) {
    let actual = actual.into();
    assert!(actual.distance(expected.into()) < 2e-5, "{actual} is not {expected:?}");
}

fn moved(controller: &HierarchyController, part: usize, point: [f32; 3]) -> Vec3 {
    controller.output().parts[part].motion.transform_point3(point.into())
}

#[test]
fn an_off_centre_child_turns_about_its_own_pivot_and_swings_about_its_parents() {
    let section =
        machine(&[part("gun", "mount", "rotation", [2.5, 0.5, 3.0]), part("mount", "", "rotation", [2.0, 1.0, 3.0])]);
    let controller = posed(&section, &[[30.0, 0.0, 0.0], [0.0, 90.0, 0.0]]);
    // A quarter turn about Y takes +X to −Z and +Z to +X. A barrel of 2 m dips by 2 sin 30°.
    at(moved(&controller, 1, [2.0, 1.0, 3.0]), [2.0, 1.0, 3.0]);
    at(moved(&controller, 0, [2.5, 0.5, 3.0]), [2.0, 0.5, 2.5]);
    at(moved(&controller, 0, [2.5, 0.5, 5.0]), [2.0 + 3_f32.sqrt(), -0.5, 2.5]);
}

#[test]
fn a_part_turns_about_y_then_x_then_z_of_its_rest_frame() {
    let mut ball = part("ball", "", "rotation", [0.0; 3]);
    // The roll takes +X to +Y, the pitch takes that to +Z, and the yaw takes that to +X.
    at(moved(&posed(&machine(&[ball.clone()]), &[[90.0; 3]]), 0, [1.0, 0.0, 0.0]), [1.0, 0.0, 0.0]);
    // With the frame tipped forward, its Y is the world's Z.
    ball["frame"] = xyz([90.0, 0.0, 0.0]);
    at(moved(&posed(&machine(&[ball.clone()]), &[[0.0, 90.0, 0.0]]), 0, [1.0, 0.0, 0.0]), [0.0, 1.0, 0.0]);
    ball["kind"] = "translation".into();
    at(moved(&posed(&machine(&[ball]), &[[0.0, 2.0, 0.0]]), 0, [1.0, 0.0, 0.0]), [1.0, 0.0, 2.0]);
}

#[test]
fn each_rotation_switch_keeps_out_its_own_axis_and_the_pivot_still_swings() {
    // The point (1, 2, 3), a quarter turn about each axis.
    let turned = [[1.0, -3.0, 2.0], [3.0, 2.0, -1.0], [-2.0, 1.0, 3.0]];
    for (off, name) in ["x", "y", "z"].into_iter().enumerate() {
        let mut child = part("child", "parent", "rotation", [1.0, 2.0, 3.0]);
        child["inherit_rotation"] = json!({ name: false });
        let section = machine(&[part("parent", "", "rotation", [0.0; 3]), child]);
        for (axis, turned) in turned.into_iter().enumerate() {
            let controller = posed(&section, &[(Vec3::AXES[axis] * 90.0).into()]);
            at(moved(&controller, 1, [1.0, 2.0, 3.0]), turned);
            let spoke = if axis == off { [1.0, 2.0, 3.0] } else { turned };
            at(moved(&controller, 1, [2.0, 4.0, 6.0]) - Vec3::from(turned), spoke);
        }
    }
}

#[test]
fn each_translation_switch_keeps_out_its_own_axis() {
    for (name, slid, swung) in [
        ("x", [1.0, 22.0, 33.0], [1.0, 2.0, -1.0]),
        ("y", [11.0, 2.0, 33.0], [3.0, 2.0, -1.0]),
        ("z", [11.0, 22.0, 3.0], [3.0, 2.0, 3.0]),
    ] {
        let mut child = part("child", "parent", "rotation", [1.0, 2.0, 3.0]);
        child["inherit_translation"] = json!({ name: false });
        for (kind, values, expected) in
            [("translation", [10.0, 20.0, 30.0], slid), ("rotation", [0.0, 90.0, 0.0], swung)]
        {
            let section = machine(&[part("parent", "", kind, [0.0; 3]), child.clone()]);
            at(moved(&posed(&section, &[values]), 1, [1.0, 2.0, 3.0]), expected);
        }
    }
}

#[test]
fn the_switches_are_along_the_childs_own_axes() {
    // Turned a quarter about Z, the child's X is the world's Y.
    let mut child = part("child", "parent", "rotation", [0.0; 3]);
    (child["frame"], child["inherit_rotation"], child["inherit_translation"]) =
        (xyz([0.0, 0.0, 90.0]), json!({ "x": false }), json!({ "x": false }));
    for (kind, values, expected) in
        [("rotation", [0.0, 70.0, 0.0], [0.0, 0.0, 1.0]), ("translation", [4.0, 5.0, 6.0], [4.0, 0.0, 7.0])]
    {
        let section = machine(&[part("parent", "", kind, [0.0; 3]), child.clone()]);
        at(moved(&posed(&section, &[values]), 1, [0.0, 0.0, 1.0]), expected);
    }
}

#[test]
fn a_tool_that_does_not_inherit_pitch_stays_level_past_a_quarter_turn() {
    let mut tool = part("tool", "lower", "rotation", [0.0; 3]);
    tool["inherit_rotation"] = json!({ "x": false });
    let section =
        machine(&[part("upper", "", "rotation", [0.0; 3]), part("lower", "upper", "rotation", [0.0; 3]), tool]);
    at(moved(&posed(&section, &[[70.0, 90.0, 0.0], [65.0, 0.0, 0.0]]), 2, [0.0, 1.0, 2.0]), [2.0, 1.0, 0.0]);
}

/// A root that is turned 90° about X and scaled, then a mount 100 units along its Y, then a gun 50 along that one's X.
fn turned_and_scaled(scale: Vec3) -> Skeleton {
    let root = Transform { translation: Vec3::ZERO, rotation: Quat::from_rotation_x(90_f32.to_radians()), scale };
    let [mount, gun] = [Vec3::Y * 100.0, Vec3::X * 50.0].map(Transform::from_translation);
    Skeleton::new(vec![
        Joint::new("root", None, root),
        Joint::new("mount", Some(0), mount),
        Joint::new("gun", Some(1), gun),
    ])
    .unwrap()
}

fn node_pose(section: &Hierarchy, skeleton: &Skeleton, values: &[[f32; 3]]) -> Pose {
    let mut pose = Pose::rest(skeleton);
    HierarchyRig::new(section, skeleton).unwrap().apply(posed(section, values).output(), &mut pose);
    pose
}

#[test]
fn the_pivot_is_folded_into_a_node_under_a_parent_turned_90_degrees_and_scaled_a_hundredth() {
    // At rest the mount's node is at (0, 0, 1) and the gun's at (0.5, 0, 1). The pivot is a metre beyond the mount.
    let (skeleton, section) =
        (turned_and_scaled(Vec3::splat(0.01)), machine(&[part("mount", "", "rotation", [0.0, 0.0, 2.0])]));
    let pose = node_pose(&section, &skeleton, &[[0.0, 90.0, 0.0]]);
    at(pose.model_matrix(&skeleton, 1).translation, [-1.0, 0.0, 2.0]);
    at(pose.model_matrix(&skeleton, 2).translation, [-1.0, 0.0, 1.5]);
    // In the root's own space the world's Z is Y, and the world's Y is −Z.
    let local = pose.local(1);
    at(local.translation / 100.0, [-1.0, 2.0, 0.0]);
    at(local.rotation.to_scaled_axis(), [0.0, 0.0, -90_f32.to_radians()]);
    assert_eq!((local.scale, pose.local(2)), (Vec3::ONE, Pose::rest(&skeleton).local(2)));
}

#[test]
fn the_links_decide_and_not_the_models_own_tree_even_when_it_is_mirrored_or_in_centimetres() {
    for (scale, unit) in [(Vec3::splat(0.01), 1.0), (Vec3::new(-0.01, 0.01, 0.01), 1.0), (Vec3::ONE, 0.01)] {
        let (skeleton, side) = (turned_and_scaled(scale), 0.5 * scale.x.signum());
        // The gun's node is below the mount's, and here it is the mount that hangs from the gun.
        let mut section = machine(&[
            part("mount", "gun", "rotation", [0.0, 0.0, 1.0]),
            part("gun", "", "translation", [side, 0.0, 1.0]),
        ]);
        section.metres_per_unit = unit;
        let pose = node_pose(&section, &skeleton, &[[0.0, 90.0, 0.0], [0.0, 3.0, 0.0]]);
        let world = |node: usize, point: Vec3| pose.model_matrix(&skeleton, node).transform_point3(point) * unit as f32;
        at(world(1, Vec3::Y * 100.0), [1.0, 3.0, 1.0]);
        at(world(2, Vec3::Y * 100.0), [side, 3.0, 2.0]);
    }
}

#[test]
fn a_missing_node_is_an_error_and_an_uneven_scale_above_a_part_is_a_warning() {
    let section = machine(&[part("mount2", "", "rotation", [0.0; 3])]);
    mentions(
        HierarchyRig::new(&section, &turned_and_scaled(Vec3::ONE)).unwrap_err(),
        &["parts[0].node", "the closest is \"mount\""],
    );
    let folder = Folder::new();
    folder.write("m.gltf", Gltf::new(json!([{ "scale": [1, 2, 1], "children": [1] }, { "name": "mount" }])).text());
    let body = json!({ "parts": [part("mount", "", "rotation", [0.0; 3])], "authoring": { "model": "m.gltf" } });
    folder.write("p.json", preset_with("hierarchy", body).to_json());
    mentions(folder.run(&["check", "p.json"]).ok().err, &["scaled unevenly"]);
}

#[test]
fn a_driven_part_keeps_to_its_top_speed_its_half_life_and_its_limit() {
    let limited = json!({ "kind": "limited", "min": 0, "max": 80 });
    let section = machine(&[
        json!({ "name": "slow", "x": limited, "top_speed": 20, "half_life": 0 }),
        json!({ "name": "smooth", "x": limited, "top_speed": 1e5, "half_life": 0.5 }),
    ]);
    let mut controller = HierarchyController::new(&section).unwrap();
    (0..2).for_each(|part| controller.drive(part, Vec3::splat(500.0)));
    let output = controller.step(&HierarchyInput::default(), 1.0);
    near(output.parts[0].values.x, 20.0, 0.05);
    near(output.parts[1].values.x, 60.0, 0.1);
    assert_eq!(controller.step(&HierarchyInput::default(), 9.0).parts[0].values, Vec3::X * 80.0);
}

#[test]
fn cycles_unknown_names_and_crossed_limits_are_errors_at_their_paths() {
    let linked = |name: &str, parent: &str| json!({ "name": name, "parent": parent });
    for (body, path, words) in [
        (json!({ "parts": [linked("c", "a"), linked("a", "b"), linked("b", "a")] }), "parts[1].parent", "a → b → a"),
        (json!({ "parts": [linked("a", "a")] }), "parts[0].parent", "a → a"),
        (json!({ "parts": [linked("mount", ""), linked("b", "mont")] }), "parts[1].parent", "\"mount\""),
        (json!({ "parts": [linked("a", ""), linked("a", "")] }), "parts[1].name", "taken"),
        (json!({ "parts": [{ "name": "a", "z": { "kind": "limited", "min": 2, "max": 1 } }] }), "parts[0].z", "above"),
        (json!({ "muzzle": { "part": "gun" } }), "muzzle.part", "no part"),
        (json!({ "muzzle": { "direction": {} } }), "muzzle.direction", "no length"),
    ] {
        let preset = preset_with("hierarchy", body);
        let [problem] = &preset.problems()[..] else { panic!("{:?}", preset.problems()) };
        assert_eq!(problem.path, format!("hierarchy.{path}"));
        mentions(HierarchyController::from_preset(&preset).unwrap_err(), &[words]);
    }
}

#[test]
fn relinking_and_moving_a_pivot_leave_every_node_and_the_muzzle_where_they_are() {
    let model = Gltf::new(json!([
        { "name": "root", "rotation": [0.5, 0.5, 0.5, 0.5], "scale": [0.01, 0.01, 0.01], "children": [1, 2] },
        { "name": "a", "translation": [100, 0, 0] },
        { "name": "b", "translation": [0, 200, 0] },
    ]));
    let (model, mut section) = (model.read().unwrap(), Hierarchy::default());
    edits::add_nodes(&mut section, &model, &[1, 2, 0]);
    assert_eq!(section.parts.iter().map(|part| part.parent.as_str()).collect::<Vec<_>>(), ["root", "root", ""]);
    (section.muzzle.part, section.muzzle.offset) = ("b".to_owned(), Vec3::X.into());
    edits::relink(&mut section, 1, Some(0)).unwrap();
    mentions(edits::relink(&mut section, 2, Some(1)).unwrap_err(), &["cycle"]);
    edits::set_pivot(&mut section, 1, Vec3::splat(7.0).into(), Vec3::new(10.0, 20.0, 30.0).into());
    edits::rename(&mut section, 1, "a");
    assert_eq!((section.muzzle.part.as_str(), section.parts[1].parent.as_str()), ("a_2", "a"));
    // The root's turn takes X to Y, Y to Z and Z to X.
    let pose = node_pose(&section, &model.skeleton, &[]);
    at(pose.model_matrix(&model.skeleton, 1).translation, [0.0, 1.0, 0.0]);
    at(pose.model_matrix(&model.skeleton, 2).translation, [0.0, 0.0, 2.0]);
    edits::remove(&mut section, 1);
    at(posed(&section, &[]).output().muzzle, [0.0, 1.0, 2.0]);
    at(posed(&section, &[]).output().direction, [1.0, 0.0, 0.0]);
}

#[test]
fn a_baked_take_moves_a_models_nodes_and_the_shapes_beside_them() {
    let folder = Folder::new();
    folder.write("m.gltf", Gltf::new(json!([{ "name": "dish", "translation": [0, 0, 100] }])).text());
    let body = json!({
        "metres_per_unit": 0.01,
        "parts": [part("dish", "", "rotation", [0.0; 3])],
        "muzzle": { "part": "dish" },
        "authoring": { "model": "m.gltf", "take": { "columns": ["time", "target_x", "target_y", "target_z"], "rows": [[0, 5, 0, 1], [2, 5, 0, 0]] } },
    });
    let mut preset = preset_with("hierarchy", body);
    let section = preset.hierarchy.as_mut().unwrap();
    (section.parts[0].x, section.parts[0].z, section.parts[0].half_life) =
        (Default::default(), Default::default(), 0.0);
    edits::add_shape(section, Some(0), ShapeKind::Box, Vec3::Z * 2.0, 1.0);
    folder.write("p.json", preset.to_json());
    folder.run(&["simulate", "p.json", "-o", "out.glb"]).ok();
    let posed = folder.run(&["pose", "out.glb", "--clip", "take", "--time", "2", "--json"]).ok().json();
    for (name, expected) in [("dish", [100.0, 0.0, 0.0]), ("box_1", [200.0, 50.0, 0.0])] {
        let node = posed["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap();
        (0..3).for_each(|axis| near(node["world"][12 + axis].as_f64().unwrap(), expected[axis], 0.3));
    }
}
