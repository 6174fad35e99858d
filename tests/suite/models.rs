//! What has gone wrong with clips and models in other tools.

use crate::support::{gltf::Gltf, *};
use animtune::{
    analysis::posed,
    assets::{Asset, read_model},
    export::glb,
    glam::{Affine3A, Quat, Vec3},
    import::{model::Model, model_from_bytes},
    preset::Staging,
    runtime::pose::{Joint, Skeleton, Transform},
};
use proptest::prelude::*;
use serde_json::json;
use std::f32::consts::{FRAC_1_SQRT_2 as HALF, FRAC_PI_2, PI};

fn one_node() -> Gltf {
    Gltf::new(json!([{ "name": "a" }]))
}

fn point(model: &Model, time: f32, node: usize, local: Vec3) -> Vec3 {
    posed(&model.skeleton, model.clips.first(), time)[node].transform_point3(local)
}

#[track_caller]
fn same(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.distance(expected.into()) < 1e-4, "{actual} is not {expected:?}");
}

fn vertices(model: &Model) -> Vec<(Vec3, Vec3)> {
    let mut all = Vec::new();
    model.deform(&model.parts[0], &posed(&model.skeleton, None, 0.0), |position, normal| {
        all.push((position, normal.normalize()))
    });
    all
}

/// Gives node 0 a triangle that faces +Z.
fn with_triangle(mut file: Gltf) -> Gltf {
    let positions = file.floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0], 3);
    file.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    file.json["nodes"][0]["mesh"] = json!(0);
    file
}

#[test]
fn time_counts_from_the_first_key_and_clamps() {
    let model = one_node()
        .clip("c", &[(0, "translation", "LINEAR", &[2.0, 4.0], &[1.0, 0.0, 0.0, 5.0, 0.0, 0.0])])
        .read()
        .unwrap();
    assert_eq!(model.clips[0].duration(), 2.0);
    assert_eq!([-1.0, 0.5, 9.0, f32::NAN].map(|time| point(&model, time, 0, Vec3::ZERO).x), [1.0, 2.0, 5.0, 1.0]);
}

#[test]
fn a_clip_with_one_key_or_no_length_is_a_pose() {
    for (times, values) in [(&[3.0][..], &[0.0, 2.0, 0.0][..]), (&[1.0, 1.0], &[0.0, 2.0, 0.0, 0.0, 2.0, 0.0])] {
        let character =
            Asset::new(one_node().clip("c", &[(0, "translation", "LINEAR", times, values)]).read().unwrap());
        assert_eq!(character.motion(0).clip.duration(), 0.0);
        same(point(&character.model, 0.7, 0, Vec3::ZERO), [0.0, 2.0, 0.0]);
    }
}

#[test]
fn a_rotation_turns_the_short_way_to_a_negated_key() {
    let model = one_node()
        .clip("c", &[(0, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, -HALF, 0.0, -HALF])])
        .read()
        .unwrap();
    same(point(&model, 1.0 / 3.0, 0, Vec3::Z), [0.5, 0.0, 0.75_f32.sqrt()]);
}

#[test]
fn step_keys_hold_and_cubic_keys_follow_their_tangents() {
    let model = one_node()
        .clip("c", &[(0, "scale", "STEP", &[0.0, 1.0, 2.0], &[[1.0; 3], [2.0; 3], [3.0; 3]].concat())])
        .read()
        .unwrap();
    assert_eq!([0.99, 1.0, 1.99].map(|time| point(&model, time, 0, Vec3::X).x), [1.0, 2.0, 2.0]);
    // x = t³ over two seconds has slopes 0 and 12.
    let keys = [9.0, 0.0, 0.0, 12.0, 8.0, 9.0].map(|x| [x, 0.0, 0.0]).concat();
    let model = one_node().clip("c", &[(0, "translation", "CUBICSPLINE", &[0.0, 2.0], &keys)]).read().unwrap();
    same(point(&model, 1.5, 0, Vec3::ZERO), [3.375, 0.0, 0.0]);
}

#[test]
fn a_cubic_rotation_is_normalised() {
    let keys = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4], [0.0; 4], [0.0, 1.0, 0.0, 0.0], [0.0; 4]].concat();
    let model = one_node().clip("c", &[(0, "rotation", "CUBICSPLINE", &[0.0, 1.0], &keys)]).read().unwrap();
    same(point(&model, 0.5, 0, Vec3::Z), [1.0, 0.0, 0.0]);
}

#[test]
fn a_loop_that_repeats_its_first_frame_does_not_show_it_twice() {
    let keys = [0.0, 1.0, 2.0, 1.0, 0.0].map(|y| [0.0, y, 0.0]).concat();
    let model =
        one_node().clip("c", &[(0, "translation", "LINEAR", &[0.1, 0.2, 0.3, 0.4, 0.5], &keys)]).read().unwrap();
    let heights = [3.0, 4.0, 5.0]
        .map(|frame: f32| point(&model, (frame / 4.0).fract() * model.clips[0].duration(), 0, Vec3::ZERO).y);
    same(heights.into(), [1.0, 0.0, 1.0]);
}

#[test]
fn missing_and_repeated_names_are_made_unique() {
    let key: &[_] = &[(0, "scale", "STEP", &[0.0][..], &[1.0; 3][..])];
    let nodes = json!([{ "name": "Hand" }, { "name": "Hand" }, { "name": "Hand#3" }, {}, { "name": "Hand" }, {}, { "name": "node_5" }]);
    let model = Gltf::new(nodes).clip("Run", key).clip("Run", key).clip("", key).read().unwrap();
    let names: Vec<_> = model.skeleton.joints().iter().map(|joint| joint.name.as_str()).collect();
    assert_eq!(names, ["Hand", "Hand#2", "Hand#3", "node_3", "Hand#4", "node_5##2", "node_5"]);
    assert_eq!(model.clips.iter().map(|clip| clip.name()).collect::<Vec<_>>(), ["Run", "Run#2", "clip_2"]);
}

#[test]
fn a_scaled_or_mirrored_armature_keeps_its_places_and_its_normals() {
    let mirrored = [-0.01, 0.0, 0.0, 0.0, 0.0, 0.01, 0.0, 0.0, 0.0, 0.0, 0.01, 0.0, 0.0, 0.0, 0.0, 1.0];
    for armature in
        [json!({ "children": [0], "scale": [-0.01, 0.01, 0.01] }), json!({ "children": [0], "matrix": mirrored })]
    {
        let model = with_triangle(Gltf::new(json!([{ "translation": [100, 50, 0] }, armature]))).read().unwrap();
        let (position, normal) = vertices(&model)[1];
        same(position, [-1.01, 0.5, 0.0]);
        same(normal, [0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_skinned_mesh_ignores_its_own_transform_and_uses_all_its_weights() {
    let joints = (1..=8).map(|x| json!({ "translation": [x, 0, 0] }));
    let nodes: Vec<_> = [json!({ "translation": [0, 100, 0], "skin": 0 })].into_iter().chain(joints).collect();
    let mut file = with_triangle(Gltf::new(json!(nodes)));
    file.push("skins", json!({ "joints": [1, 2, 3, 4, 5, 6, 7, 8] }));
    for set in 0..2 {
        // Weights that sum to 2 are scaled down.
        let (slots, weights) =
            (file.slots(&[0, 1, 2, 3].map(|slot| slot + 4 * set).repeat(3)), file.floats(&[0.25; 12], 4));
        let attributes = &mut file.json["meshes"][0]["primitives"][0]["attributes"];
        (attributes[format!("JOINTS_{set}")], attributes[format!("WEIGHTS_{set}")]) = (json!(slots), json!(weights));
    }
    let model = file.read().unwrap();
    same(vertices(&model)[0].0, [4.5, 0.0, 0.0]);
    same(vertices(&model_from_bytes(&glb::write(&model), "copy.glb".as_ref()).unwrap())[0].0, [4.5, 0.0, 0.0]);
}

#[test]
fn a_missing_or_remote_texture_is_a_warning() {
    for (uri, cause) in
        [("skin%20a.png", "skin a.png is missing"), ("https://example.invalid/a.png", "network address")]
    {
        let mut file = with_triangle(one_node());
        file.push("images", json!({ "uri": uri }));
        file.push("textures", json!({ "source": 0 }));
        file.push(
            "materials",
            json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1], "baseColorTexture": { "index": 0 } } }),
        );
        let model = file.read().unwrap();
        mentions(&model.warnings[0], &[cause]);
        assert_eq!(model.materials[0].colour, [1.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_model_with_no_mesh_is_measured_by_its_joints_and_stood_on_the_ground() {
    let character =
        Asset::new(Gltf::new(json!([{ "translation": [0, -90, 0] }, { "translation": [0, 90, 0] }])).read().unwrap());
    let stage = character.stage_from_model(&Staging::default(), 0.0);
    same(stage.transform_point3(Vec3::Y * -90.0), [0.0; 3]);
    same(stage.transform_point3(Vec3::Y * 90.0), [0.0, 1.8, 0.0]);
}

#[test]
fn a_character_that_faces_another_way_is_turned_to_face_along_z() {
    for angle in [0.0, FRAC_PI_2, PI, -FRAC_PI_2] {
        let mut model = read_model("builtin:runner").unwrap();
        let mut joints: Vec<Joint> = model.skeleton.joints().to_vec();
        joints[0].rest =
            Transform { rotation: Quat::from_rotation_y(angle), scale: Vec3::splat(100.0), ..joints[0].rest };
        model.skeleton = Skeleton::new(joints).unwrap();
        let (character, staging) = (Asset::new(model), Staging::default());
        let stage_from_root = character.stage_from_model(&staging, character.facing(&staging))
            * posed(&character.model.skeleton, None, 0.0)[0];
        assert!(stage_from_root.abs_diff_eq(Affine3A::IDENTITY, 1e-4), "{angle}: {stage_from_root}");
    }
}

#[test]
fn root_motion_is_taken_out_wherever_it_sits_and_the_sway_stays() {
    // The armature is in centimetres, and its −Y is the world's +Z.
    let nodes = json!([
        { "children": [1], "rotation": [-HALF, 0, 0, HALF], "scale": [0.01, 0.01, 0.01] },
        { "name": "root", "children": [2] }, { "name": "hips", "children": [3, 4], "translation": [0, 0, 100] },
        { "translation": [0, 0, 70] }, { "translation": [0, 0, -100] },
    ]);
    let times = &[0.0, 1.0, 2.0][..];
    let on_root = [0.0, 0.0, 0.0, 0.0, -150.0, 0.0, 0.0, -300.0, 0.0];
    let sway = [0.0, 0.0, 100.0, 5.0, -10.0, 103.0, 0.0, 0.0, 100.0];
    let on_hips: Vec<f32> = on_root.iter().zip(sway).map(|(travel, sway)| travel + sway).collect();
    let channel = |node, values| (node, "translation", "LINEAR", times, values);
    for channels in [vec![channel(1, &on_root[..]), channel(2, &sway[..])], vec![channel(2, &on_hips[..])]] {
        let character = Asset::new(Gltf::new(nodes.clone()).clip("go", &channels).read().unwrap());
        let motion = character.motion(0);
        same(motion.root_velocity, [0.0, 0.0, 1.5]);
        let hips = |time| posed(&character.model.skeleton, Some(&motion.clip), time)[2].translation.into();
        same(hips(1.0), [0.05, 1.03, 0.1]);
        same(hips(2.0), [0.0, 1.0, 0.0]);
        same(point(&character.model, 2.0, 2, Vec3::ZERO), [0.0, 1.0, 3.0]);
    }
}

#[test]
fn a_damaged_model_names_the_cause() {
    let runner = std::fs::read(in_repository("assets/runner.glb")).unwrap();
    let error = |bytes: &[u8]| model_from_bytes(bytes, "hero.glb".as_ref()).unwrap_err();
    mentions(error(&runner[..runner.len() / 2]), &["hero.glb", "cut short"]);
    mentions(error(&runner[..9]), &["cut short"]);
    mentions(error(CLEAN.as_bytes()), &["not a model"]);
    let clip = |times: &[f32], values: &[f32]| {
        one_node().clip("Run", &[(0, "scale", "LINEAR", times, values)]).read().unwrap_err()
    };
    mentions(clip(&[0.0], &[f32::NAN; 3]), &["Run", "NaN"]);
    mentions(clip(&[1.0, 0.0], &[1.0; 6]), &["backward"]);
    mentions(clip(&[0.0, 1.0], &[1.0; 3]), &["1 values for 2"]);
    mentions(
        Gltf::new(json!([{ "name": "a", "children": [1] }, { "children": [0] }])).read().unwrap_err(),
        &["parent"],
    );
    let mut huge = with_triangle(one_node());
    huge.json["accessors"][0]["count"] = json!(u64::MAX / 2);
    mentions(huge.read().unwrap_err(), &["accessors[0]", "past the end"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_model_with_any_digit_changed_gives_an_error_or_a_model(changes in prop::collection::vec((any::<prop::sample::Index>(), b'0'..=b'9'), 1..4)) {
        let mut bytes = std::fs::read(in_repository("assets/runner.glb")).unwrap();
        let json_length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        let digits: Vec<usize> = (20..20 + json_length).filter(|&at| bytes[at].is_ascii_digit()).collect();
        changes.iter().for_each(|(at, digit)| bytes[*at.get(&digits)] = *digit);
        match model_from_bytes(&bytes, "hero.glb".as_ref()) {
            Ok(model) => prop_assert!(Asset::new(model).extent.size().is_finite()),
            Err(error) => prop_assert!(!error.cause.is_empty()),
        }
    }
}
