//! Weights, derived cells, rate axes, boost and fidgets, on small spaces.

use crate::support::*;
use animtune::{
    glam::{Quat, Vec3},
    preset::{Blendspace, Preset, Rotation},
    runtime::{
        BlendspaceController, BlendspaceInput, BlendspaceOutput, BlendspaceRig, Controller,
        pose::{Clip, Interpolation, Joint, Skeleton, Track, Transform},
    },
};
use proptest::prelude::*;
use serde_json::{Value, json};

fn section(body: Value) -> Blendspace {
    preset_with("blendspace", body).blendspace.unwrap()
}

fn controller(body: Value) -> BlendspaceController {
    BlendspaceController::new(&section(body)).unwrap()
}

fn step(controller: &mut BlendspaceController, values: &[f32], dt: f32) -> BlendspaceOutput {
    controller.step(&BlendspaceInput::new(values), dt).clone()
}

/// Unsmoothed axes from −1 to 1, with a pose at each point.
fn layout(kind: &str, points: &[Vec<f32>]) -> Value {
    let axes: Vec<_> = (0..points[0].len()).map(|axis| json!({ "name": format!("a{axis}"), "half_life": 0 })).collect();
    let poses: Vec<_> =
        points.iter().enumerate().map(|(index, at)| json!({ "name": format!("p{index}"), "at": at })).collect();
    json!({ "kind": kind, "axes": axes, "poses": poses })
}

fn weights(kind: &str, points: &[&[f32]], at: &[f32]) -> Vec<f32> {
    step(&mut controller(layout(kind, &points.iter().map(|point| point.to_vec()).collect::<Vec<_>>())), at, 0.0).weights
}

#[test]
fn a_grid_is_multilinear_and_clamps_outside() {
    let square: &[&[f32]] = &[&[0.0, 0.0], &[1.0, 0.0], &[0.0, 0.5], &[1.0, 0.5]];
    assert_eq!(weights("grid", square, &[0.25, 0.25]), [0.375, 0.125, 0.375, 0.125]);
    assert_eq!(weights("grid", square, &[-9.0, 0.9]), [0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn gradient_bands_match_a_worked_triangle() {
    // At (¼, ¼) the bands are ¾, ¼ and ¼ before they are normalised.
    let found = weights("scattered", &[&[0.0, 0.0], &[1.0, 0.0], &[0.0, 1.0]], &[0.25, 0.25]);
    found.into_iter().zip([0.6, 0.2, 0.2]).for_each(|(found, expected)| near(found, expected, 1e-6));
}

#[test]
fn one_two_repeated_and_collinear_points_work() {
    for kind in ["grid", "scattered"] {
        assert_eq!(weights(kind, &[&[0.3, 0.3]], &[-1.0, 1.0]), [1.0]);
        assert_eq!(weights(kind, &[&[-1.0, 0.0], &[1.0, 0.0]], &[0.5, 0.7]), [0.25, 0.75]);
        assert_eq!(weights(kind, &[&[0.0], &[0.0], &[1.0]], &[0.5]), [0.25, 0.25, 0.5]);
        assert_eq!(weights(kind, &[&[-1.0, 0.0], &[0.0, 0.0], &[1.0, 0.0]], &[0.25, 1.0]), [0.0, 0.75, 0.25]);
    }
}

#[test]
fn a_point_that_is_moved_moves_its_weight() {
    let mut moved = controller(layout("grid", &[vec![0.0], vec![1.0]]));
    step(&mut moved, &[0.25], 0.0);
    moved.retune(&section(layout("grid", &[vec![0.0], vec![0.5]]))).unwrap();
    assert_eq!(moved.output().weights, [0.5, 0.5]);
}

fn one_joint() -> Skeleton {
    let rest = Transform { rotation: Quat::from_rotation_z(0.4), ..Transform::from_translation(Vec3::Y) };
    Skeleton::new(vec![Joint::new("j", None, rest)]).unwrap()
}

#[test]
fn an_empty_cell_is_the_slope_pose_plus_the_delta_less_the_flat_whatever_the_axes_order() {
    let [flat, slope, delta] = [Quat::from_rotation_y(0.3), Quat::from_rotation_x(0.9), Quat::from_rotation_z(-0.7)];
    let pose = |name: &str, at: [u8; 2], turn: Quat, x: f32| json!({ "name": name, "at": at, "joints": [{ "joint": "j", "rotation": Rotation::from(turn), "translation": { "x": x } }] });
    let body = json!({
        "axes": [{ "name": "delta", "rate_of": "slope" }, { "name": "slope" }],
        "poses": [pose("flat", [0, 0], flat, 1.0), pose("slope", [0, 1], slope, 10.0), pose("delta", [1, 0], delta, 100.0)],
    });
    let (skeleton, mut output) = (one_joint(), BlendspaceOutput::default());
    output.weights = vec![0.0, 0.0, 0.0, 1.0];
    let local = BlendspaceRig::new(&section(body.clone()), &skeleton, &[]).unwrap().apply(&output).local(0);
    let [flat, slope, delta] = [flat, slope, delta].map(|turn| skeleton.joints()[0].rest.rotation * turn);
    assert!(
        local.rotation.abs_diff_eq(slope * flat.inverse() * delta, 1e-5)
            && local.translation == Vec3::new(109.0, 1.0, 0.0)
    );

    let exported = Preset::from_json(&preset_with("blendspace", body).exported().to_json()).unwrap();
    let derived = &exported.blendspace.as_ref().unwrap().poses[3];
    assert_eq!((derived.name.as_str(), derived.derived, &derived.at[..]), ("delta:1 slope:1", true, &[1.0, 1.0][..]));
    assert!(
        (skeleton.joints()[0].rest.rotation * derived.joints[0].rotation.to_quat()).abs_diff_eq(local.rotation, 1e-5)
    );
    assert_eq!(exported.exported(), exported);
    assert_eq!(BlendspaceController::from_preset(&exported).unwrap().poses().len(), 4);
}

fn lean_and_rate() -> Value {
    json!({
        "axes": [{ "name": "lean", "half_life": 0 }, { "name": "rate", "rate_of": "lean", "gain": 0.5, "rise_half_life": 0.02, "fall_half_life": 0.25 }],
        "poses": [{ "name": "only", "at": [0, 0] }],
    })
}

#[test]
fn a_rate_axis_follows_the_signed_change_and_falls_by_its_half_life() {
    for sign in [1.0, -1.0] {
        let mut lean = controller(lean_and_rate());
        step(&mut lean, &[-0.5 * sign], 0.0);
        near(step(&mut lean, &[0.5 * sign], 1.0).axes[1] * sign, 0.5, 1e-3);
        near(step(&mut lean, &[0.5 * sign], 0.5).axes[1] * sign, 0.125, 2e-3);
        let good = lean.output().clone();
        assert_eq!(step(&mut lean, &[f32::NAN], 0.1), good);
    }
}

#[test]
fn boost_has_hysteresis_and_can_be_interrupted_without_a_pop() {
    let mut body = lean_and_rate();
    body["boost"] = json!({ "axis": "lean", "threshold": 0.6, "hysteresis": 0.2, "seconds": 0.5 });
    let mut boost = controller(body);
    assert_eq!(
        [0.0, 0.55, 0.65, 0.45, 0.35, 0.55].map(|lean| [0.0, 1.0].map(|dt| step(&mut boost, &[lean], dt).boost)[1]),
        [0.0, 0.0, 1.0, 1.0, 0.0, 0.0]
    );
    let path: Vec<f32> =
        (0..100).map(|frame| step(&mut boost, &[if frame < 30 { 1.0 } else { 0.0 }], 0.01).boost).collect();
    near(path.iter().copied().fold(0.0, f32::max), 0.648, 0.03);
    // A smoothstep over half a second moves at most 3 a second.
    assert!(path.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= 0.0301) && path[99] == 0.0);
}

fn slide(name: &str, seconds: f32, to: Vec3) -> Clip {
    Clip::new(
        name,
        seconds,
        vec![Track::translation(0, Interpolation::Linear, &[0.0, seconds], &[Vec3::ZERO, to]).unwrap()],
    )
    .unwrap()
}

#[test]
fn a_transition_clip_leads_from_the_blend_to_the_boost_pose() {
    let mut body = lean_and_rate();
    body["boost"] = json!({ "axis": "lean", "threshold": 0.6, "hysteresis": 0.2, "transition_clip": "in", "joints": [{ "joint": "j", "translation": { "z": 3 } }] });
    let mut rig = BlendspaceRig::new(&section(body), &one_joint(), &[slide("in", 2.0, Vec3::X * 8.0)]).unwrap();
    let places = [0.0, 0.5, 1.0].map(|progress| {
        let mut output = BlendspaceOutput::default();
        (output.weights, output.boost_progress, output.boost) = (vec![1.0], progress, progress);
        rig.apply(&output).local(0).translation
    });
    assert_eq!(places, [Vec3::Y, Vec3::X * 4.0, Vec3::new(0.0, 1.0, 3.0)]);
}

#[test]
fn looping_clips_of_unequal_length_share_a_phase_at_their_mean_length() {
    let mut body = layout("grid", &[vec![0.0], vec![1.0]]);
    for (pose, (clip, seconds)) in [("slow", 1.5), ("fast", 0.5)].into_iter().enumerate() {
        (body["poses"][pose]["clip"], body["poses"][pose]["clip_seconds"]) = (json!(clip), json!(seconds));
    }
    let output = step(&mut controller(body.clone()), &[0.5], 0.25);
    near(output.phase, 0.25, 1e-5);
    let mut rig = BlendspaceRig::new(
        &section(body),
        &one_joint(),
        &[slide("slow", 1.5, Vec3::X * 8.0), slide("fast", 0.5, Vec3::Z * 8.0)],
    )
    .unwrap();
    assert!(rig.apply(&output).local(0).translation.distance(Vec3::new(1.0, 0.0, 1.0)) < 1e-4);
}

fn fidgety() -> Value {
    let mut body = lean_and_rate();
    body["axes"][1] = json!({ "name": "speed", "half_life": 0 });
    body["boost"] = json!({ "axis": "speed", "threshold": 0.5, "hysteresis": 0.1 });
    let fidget = |name: &str, chance: u8| json!({ "name": name, "chance": chance, "seconds": 0.5 });
    let list = [
        fidget("a", 1),
        fidget("b", 1),
        fidget("c", 6),
        fidget("never", 0),
        json!({ "name": "fast", "boost": true }),
        json!({ "name": "shake", "boost": true, "constant": true }),
    ];
    body["fidgets"] = json!({ "turn_axis": "lean", "turn_limit": 0.3, "min_interval": 0.4, "max_interval": 0.8, "fade_seconds": 0.1, "list": list });
    body
}

#[test]
fn fidgets_come_by_chance_at_random_intervals_and_never_twice_running() {
    let (mut calm, mut starts, mut before) = (controller(fidgety()), Vec::new(), None);
    for frame in 0..40_000 {
        let playing = step(&mut calm, &[0.1], 0.05).fidgets.iter().position(|&weight| weight > 0.0);
        starts.extend(playing.filter(|_| before.is_none()).map(|fidget| (frame, fidget)));
        before = playing;
    }
    assert!(starts.windows(2).all(|pair| pair[0].1 != pair[1].1));
    let gaps = || starts.windows(2).map(|pair| pair[1].0 - pair[0].0);
    assert!((17..=19).contains(&gaps().min().unwrap()) && (25..=27).contains(&gaps().max().unwrap()));
    // With no repeats, chances of 1, 1 and 6 settle at shares of 7, 7 and 12 in 26.
    for (fidget, share) in [7.0, 7.0, 12.0, 0.0, 0.0, 0.0].into_iter().enumerate() {
        near(starts.iter().filter(|start| start.1 == fidget).count() as f64 / starts.len() as f64, share / 26.0, 0.025);
    }
}

#[test]
fn a_hard_turn_fades_a_fidget_out_and_boost_has_its_own_set() {
    let mut rider = controller(fidgety());
    let total = |output: BlendspaceOutput| output.fidgets.iter().sum::<f32>();
    while total(step(&mut rider, &[0.0], 0.01)) < 1.0 {}
    step(&mut rider, &[0.9], 0.0);
    near(total(step(&mut rider, &[0.9], 0.05)), 0.5, 0.07);
    step(&mut rider, &[0.9], 0.06);
    assert!((0..200).all(|_| total(step(&mut rider, &[0.9], 0.05)) == 0.0));
    step(&mut rider, &[0.9, 1.0], 0.0);
    step(&mut rider, &[0.9, 1.0], 0.5);
    let boosting: Vec<_> = (0..60).map(|_| step(&mut rider, &[0.0, 1.0], 0.05).fidgets).collect();
    assert!(
        boosting.iter().all(|weights| weights[..4] == [0.0; 4] && weights[5] == 1.0)
            && boosting.iter().any(|weights| weights[4] == 1.0)
    );
}

#[test]
fn a_fidget_clip_is_added_against_its_reference() {
    let mut body = lean_and_rate();
    body["fidgets"] =
        json!({ "list": [{ "name": "f", "clip": "go", "seconds": 2, "reference": { "clip": "go", "time": 0.5 } }] });
    let mut output = BlendspaceOutput::default();
    (output.weights, output.fidgets, output.fidget_time) = (vec![1.0], vec![0.5], 1.5);
    let local = BlendspaceRig::new(&section(body), &one_joint(), &[slide("go", 2.0, Vec3::X * 8.0)])
        .unwrap()
        .apply(&output)
        .local(0);
    assert!(local.translation.distance(Vec3::new(2.0, 1.0, 0.0)) < 1e-5);
}

#[test]
fn a_space_that_cannot_play_is_an_error_at_its_path() {
    let diagonal: Vec<Vec<f32>> = (0..9_u8).map(|step| vec![f32::from(step) / 9.0; 4]).collect();
    mentions(BlendspaceController::new(&section(layout("grid", &diagonal))).unwrap_err(), &["6561 cells", "scattered"]);
    for (pointer, value, parts) in [
        ("/axes", json!([]), ["blendspace.axes", "1 to 6"]),
        ("/axes/0/name", json!("=cmd()"), ["axes[0]", "no name for a channel"]),
        ("/axes/1/rate_of", json!("rate"), ["axes[1]", "not another axis"]),
        ("/poses", json!([]), ["blendspace.poses", "0 poses"]),
        ("/poses/0/at", json!([0]), ["poses[0]", "1 values for 2 axes"]),
        ("/poses/0/at", json!([0, 7]), ["poses[0]", "outside the range of rate"]),
    ] {
        let mut body = lean_and_rate();
        *body.pointer_mut(pointer).unwrap() = value;
        mentions(BlendspaceController::new(&section(body)).unwrap_err(), &parts);
    }
    let mut body = lean_and_rate();
    body["poses"][0]["joints"] = json!([{ "joint": "J" }]);
    mentions(
        BlendspaceRig::new(&section(body), &one_joint(), &[]).unwrap_err(),
        &["blendspace.poses[0]: joint \"J\"", "the closest is \"j\""],
    );
}

/// Points on a coarse lattice, so that repeats and lines are common, and a place among them.
fn points_and_place(steps: i8) -> impl Strategy<Value = (Vec<Vec<f32>>, Vec<f32>)> {
    (1..=6_usize).prop_flat_map(move |axes| {
        let value = (-steps..=steps).prop_map(move |step| 0.9 * f32::from(step) / f32::from(steps));
        (prop::collection::vec(prop::collection::vec(value, axes), 1..12), prop::collection::vec(-1.5_f32..1.5, axes))
    })
}

fn holds_the_rules(kind: &str, points: &[Vec<f32>], place: &[f32]) -> Result<(), TestCaseError> {
    let mut space = controller(layout(kind, points));
    let mut at = |place: &[f32]| step(&mut space, place, 0.0).weights;
    let here = at(place);
    prop_assert!(here.iter().all(|&weight| weight >= 0.0) && (here.iter().sum::<f32>() - 1.0).abs() < 1e-4);
    prop_assert_eq!(&here, &at(&place.iter().map(|value| value.clamp(-1.0, 1.0)).collect::<Vec<_>>()));
    for point in points {
        let (own, twins) = (at(point), points.iter().filter(|other| *other == point).count());
        prop_assert!(
            points
                .iter()
                .zip(&own)
                .all(|(other, weight)| (weight - f32::from(other == point) / twins as f32).abs() < 1e-6)
        );
    }
    // No jump anywhere on the way from the place to a point, which crosses the seams between cells and bands.
    let mut before = here;
    for share in (1..=400_u16).map(|step| f32::from(step) / 400.0) {
        let next = at(&place.iter().zip(&points[0]).map(|(from, to)| from + (to - from) * share).collect::<Vec<_>>());
        prop_assert!(next.iter().zip(&before).all(|(a, b)| (a - b).abs() < 0.08));
        before = next;
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn grid_weights_hold_their_rules_in_one_to_six_dimensions((points, place) in points_and_place(1)) {
        holds_the_rules("grid", &points, &place)?;
    }

    #[test]
    fn scattered_weights_hold_their_rules_in_one_to_six_dimensions((points, place) in points_and_place(4)) {
        holds_the_rules("scattered", &points, &place)?;
    }
}

#[test]
fn a_transition_too_short_for_an_f32_is_a_cut() {
    let json = presets::changed("blendspace", &[("/boost/seconds", json!(1e-300))]);
    let preset = animtune::preset::Preset::from_json(&json.to_string()).unwrap();
    let mut controller = BlendspaceController::from_preset(&preset).unwrap();
    assert_eq!(controller.step(&BlendspaceInput::new(&[0.0, 0.0, 18.0]), 0.0).boost, 1.0);
}
