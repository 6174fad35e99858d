//! The board's motions, and named tweens.

use crate::{hierarchy::xyz, support::*};
use animtune::{
    assets::ModelRef,
    glam::{Quat, Vec2, Vec3},
    preset::{CurveKind, Easing, Property},
    runtime::{Controller, EasingController, EasingInput, EasingOutput, Hop, MotionState},
    sections::easing::edits::classic,
};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::f32::consts::TAU;

fn section(body: Value) -> Easing {
    preset_with("easing", body).easing.unwrap()
}

/// A hop of a second, 2 m high, that rocks by 20°.
fn slow() -> Easing {
    section(
        json!({ "hop": { "seconds": 1, "height": 2, "rock_degrees": 20 }, "camera": { "delay": 0.5, "seconds": 2 } }),
    )
}

fn hop(settings: &Easing, yaw: f32, to: [f32; 2]) -> Hop {
    let mut hop = EasingController::new(settings).unwrap().hop().clone();
    hop.place(Vec2::ZERO, yaw);
    hop.move_to(to.into());
    hop
}

fn moved(settings: &Easing, to: [f32; 2]) -> EasingController {
    let (mut controller, mut input) = (EasingController::new(settings).unwrap(), EasingInput::default());
    input.move_to = Some(to.into());
    controller.step(&input, 0.0);
    controller
}

fn wait(controller: &mut EasingController, seconds: f32) -> EasingOutput {
    controller.step(&EasingInput::default(), seconds).clone()
}

#[track_caller]
fn same(actual: Vec3, expected: Vec3) {
    assert!(actual.distance(expected) < 1e-4, "{actual} is not {expected}");
}

const TIMES: [f32; 6] = [0.1, 0.25, 0.4, 0.5, 0.8, 1.0];

#[test]
fn a_hop_is_linear_across_and_a_parabola_up_and_leans_along_its_way_even_on_a_diagonal() {
    for t in TIMES {
        let state = hop(&slow(), 0.0, [3.0, 4.0]).step(t);
        same(state.position, Vec3::new(3.0 * t, 2.0 * 4.0 * t * (1.0 - t), 4.0 * t));
        let lean = (20.0 * (TAU * t).sin()).to_radians();
        same(state.transform().rotation * Vec3::Y, Vec3::new(0.6 * lean.sin(), lean.cos(), 0.8 * lean.sin()));
        assert_eq!(state.scale, Vec3::ONE);
    }
}

#[test]
fn the_classic_hop_and_rock_are_as_printed() {
    for t in TIMES {
        let state = hop(&classic(&slow()), 0.0, [3.0, 4.0]).step(t);
        same(state.position, Vec3::new(3.0 * t, 2.0 * (1.0 - (2.0 * t - 1.0).abs()).powf(1.5), 4.0 * t));
        let rock = Quat::from_axis_angle(Vec3::new(-0.8, 0.0, -0.6), (20.0 * (TAU * t).sin()).to_radians());
        let turn = Quat::from_rotation_y(0.6_f32.atan2(0.8) * (1.0 - (-8.0 * t).exp2()));
        Vec3::AXES.into_iter().for_each(|axis| same(state.transform().rotation * axis, rock * turn * axis));
    }
}

#[test]
fn a_piece_turns_the_short_way_about_the_up_axis_and_lands_facing_its_goal() {
    let mut settings = slow();
    settings.hop.rock_degrees = 0.0;
    // From 170°, the way to −X is 100° on, and not 260° back. Half-way the ease is at 16/17.
    same(hop(&settings, 170.0, [-1.0, 0.0]).step(0.5).degrees, Vec3::Y * (170.0 + 1600.0 / 17.0));
    assert_eq!(hop(&settings, 170.0, [-1.0, 0.0]).step(1.0).degrees, Vec3::Y * 270.0);
}

#[test]
fn squash_and_stretch_keeps_the_volume_and_ends_at_rest() {
    let mut settings = slow();
    settings.hop.squash = 0.5;
    let mut hop = hop(&settings, 0.0, [1.0, 0.0]);
    let scales: Vec<Vec3> = (0..300).map(|_| hop.step(0.005).scale).collect();
    scales.iter().for_each(|scale| near(scale.element_product(), 1.0, 1e-6));
    near(scales[49].y, 1.5, 1e-4);
    near(scales[234].y, 1.0 / 1.5, 1e-4);
    assert_eq!(scales[299], Vec3::ONE);
}

/// The cursor's place and scale a tenth of a second after its target has jumped to a highlight at x = 1.
fn followed(settings: &Easing, frames: u8) -> [f32; 2] {
    let (mut controller, input) = (EasingController::new(settings).unwrap(), EasingInput::new(Vec2::X, true));
    controller.step(&input, 0.0);
    (0..frames).for_each(|_| _ = controller.step(&input, 0.1 / f32::from(frames)));
    [controller.output().cursor.position.x, controller.output().cursor.scale.x]
}

#[test]
fn the_cursor_follows_and_shrinks_each_at_its_own_speed_and_only_the_classic_one_depends_on_the_frame_rate() {
    let settings = section(json!({ "cursor": { "follow_speed": 15, "scale_speed": 6 } }));
    for frames in [1, 3, 15] {
        let [place, scale] = followed(&settings, frames);
        near(place, 1.0 - (-1.5_f64).exp(), 1e-6);
        near(scale, 0.75 + 0.25 * (-0.6_f64).exp(), 1e-6);
    }
    // At 30 frames a second the blends are a half and a fifth. A long frame is clamped.
    let [place, scale] = followed(&classic(&settings), 3);
    near(place, 1.0 - 0.125, 1e-6);
    near(scale, 0.75 + 0.25 * 0.512, 1e-6);
    near(followed(&classic(&settings), 15)[0], 1.0 - 0.9_f64.powi(15), 1e-6);
    assert_eq!(followed(&classic(&settings), 1)[0], 1.0);
}

#[test]
fn a_highlight_pops_to_exactly_1_and_shrinks_away_from_wherever_it_is() {
    for (settings, half_way, end) in
        [(Easing::default(), 16.0 / 17.0, 1.0), (classic(&Easing::default()), 0.9375, 0.99609375)]
    {
        let mut highlight = EasingController::new(&settings).unwrap().highlight();
        assert_eq!(highlight.step(true, 0.0).scale, Vec3::ZERO);
        let popping = highlight.step(true, 0.25).scale.x;
        near(popping, half_way, 1e-6);
        assert_eq!(highlight.clone().step(true, 5.0).scale.x, end);
        assert_eq!(highlight.step(false, 0.0).scale.x, popping);
        assert_eq!(highlight.step(false, 0.3).scale.x, 0.0);
    }
}

#[test]
fn after_a_move_the_camera_circles_to_the_other_side_facing_the_centre_all_the_way() {
    let mut controller = moved(&slow(), [1.0, 0.0]);
    assert_eq!((wait(&mut controller, 0.9).side, wait(&mut controller, 0.6).side), (0, 1));
    let mut places = vec![controller.output().camera.position];
    for _ in 0..8 {
        let camera = wait(&mut controller, 0.25).camera;
        same(camera.transform().rotation * Vec3::NEG_Z, -camera.position.normalize());
        near((camera.transform().rotation * Vec3::X).y, 0.0, 1e-6);
        near(camera.position.with_y(0.0).length(), 6.5, 1e-5);
        places.push(camera.position);
    }
    [[0.0, 5.5, 6.5], [6.5, 5.5, 0.0], [0.0, 5.5, -6.5]]
        .into_iter()
        .zip([0, 4, 8])
        .for_each(|(place, index)| same(places[index], place.into()));
    let mut still = slow();
    still.camera.swings = false;
    assert_eq!(wait(&mut moved(&still, [1.0, 0.0]), 9.0).camera.degrees.y, 0.0);
}

#[test]
fn no_duration_no_distance_and_a_frame_of_a_second_end_where_they_should() {
    let instant = section(json!({
        "hop": { "seconds": 0, "squash": 1 }, "camera": { "delay": 0, "seconds": 0 }, "highlight": { "pop_seconds": 0 },
        "motions": [{ "name": "cut", "channels": [{ "to": xyz([1.0, 2.0, 3.0]), "seconds": 0 }] }],
    }));
    let mut controller = moved(&instant, [2.0, 0.0]);
    assert!(controller.play("cut") && !controller.play("uncut"));
    let EasingOutput { hop: piece, camera, highlight, motions, side, .. } =
        controller.step(&EasingInput::new(Vec2::ZERO, true), 0.0);
    assert_eq!(
        (piece.position, piece.degrees.y, piece.scale, camera.degrees.y, *side),
        (Vec3::X * 2.0, 90.0, Vec3::ONE, 180.0, 1)
    );
    assert_eq!((highlight.scale.x, motions[0].position), (1.0, Vec3::new(1.0, 2.0, 3.0)));

    let on_the_spot = hop(&slow(), 30.0, [0.0; 2]).step(0.25);
    assert_eq!((on_the_spot.position, on_the_spot.degrees), (Vec3::Y * 1.5, Vec3::Y * 30.0));

    // The hop takes 0.7 s and the camera waits 0.15, so it is 0.15 into its 1.4, on 4t³.
    let output = moved(&Easing::default(), [2.0, 0.0]).step(&EasingInput::new(Vec2::ONE, true), 1.0).clone();
    assert_eq!(output.hop.position, Vec3::X * 2.0);
    near(output.camera.degrees.y, 720.0 * (0.15_f64 / 1.4).powi(3), 1e-4);
    assert!((0.9..=1.0).contains(&output.cursor.position.x) && (0.75..0.76).contains(&output.cursor.scale.x));
}

/// A door that slides for a second, and then turns for two.
fn door(curve: &str) -> EasingController {
    let curve = json!({ "kind": curve });
    let channels = json!([
        { "to": xyz([0.0, 1.0, 0.0]), "seconds": 1, "curve": curve },
        { "from": xyz([5.0, 0.0, 0.0]), "to": xyz([7.0, 0.0, 0.0]), "seconds": 1, "curve": curve },
        { "kind": "rotation", "to": xyz([0.0, 400.0, 0.0]), "delay": 1, "seconds": 2, "curve": curve },
    ]);
    EasingController::new(&section(json!({ "motions": [{ "name": "door", "channels": channels }] }))).unwrap()
}

#[test]
fn channels_add_up_wait_for_their_delays_and_go_back_in_the_opposite_order() {
    let mut tween = door("linear").motion("door").unwrap().clone();
    let shown = |state: MotionState| (state.position.to_array(), state.degrees.y);
    assert_eq!(shown(tween.step(9.0)), ([5.0, 0.0, 0.0], 0.0));
    tween.play();
    assert_eq!(
        [0.5, 1.0, 5.0].map(|dt| shown(tween.step(dt))),
        [([6.0, 0.5, 0.0], 0.0), ([7.0, 1.0, 0.0], 100.0), ([7.0, 1.0, 0.0], 400.0)]
    );
    tween.reverse();
    assert_eq!([1.0, 1.5].map(|dt| shown(tween.step(dt))), [([7.0, 1.0, 0.0], 200.0), ([6.0, 0.5, 0.0], 0.0)]);
    assert!(
        tween.is_playing()
            && !tween.retarget(Property::Scale, Vec3::ONE)
            && !tween.retarget(Property::Position, Vec3::NAN)
    );
}

#[test]
fn progress_is_even_a_channel_that_never_set_off_keeps_its_delay_and_no_scale_goes_inside_out() {
    let mut settings = Easing::default();
    animtune::sections::easing::edits::add_motion(&mut settings, animtune::preset::PropKind::Gem);
    // The pickup takes 0.95 s, and shrinks to nothing from 0.55 s on.
    let mut tween = EasingController::new(&settings).unwrap().motion("pickup").unwrap().clone();
    tween.play();
    near(tween.step(0.19).progress, 0.2, 1e-6);
    tween.reverse();
    tween.step(0.1);
    tween.play();
    assert_eq!([0.5, 0.5].map(|dt| tween.step(dt).scale.x), [1.0, 0.0]);
    tween.reverse();
    assert!((0..20).all(|_| tween.step(0.05).scale.x >= 0.0));
}

#[test]
fn a_retargeted_motion_keeps_its_place_and_its_velocity_and_arrives_exactly() {
    const BLINK: f32 = 1e-4;
    for curve in ["linear", "in_out_cubic", "out_back", "out_quint", "spring", "in_bounce"] {
        let mut tween = door(curve).motion("door").unwrap().clone();
        tween.play();
        let [earlier, before] = [0.3, BLINK].map(|dt| tween.step(dt).position);
        assert!(tween.retarget(Property::Position, Vec3::new(-1.0, 4.0, 2.0)));
        same(tween.state().position, before);
        let after = tween.step(BLINK).position;
        // A fresh start toward the new goal would differ by metres a second.
        assert!((after - before).distance(before - earlier) / BLINK < 0.25, "{curve}: {earlier} {before} {after}");
        same(tween.step(1.0).position, Vec3::new(-1.0, 4.0, 2.0));
    }
}

#[test]
fn playing_a_motion_every_frame_does_not_hold_it_up_and_retuning_does_not_restart_it() {
    let mut controller = door("linear");
    for _ in 0..4 {
        controller.play("door");
        wait(&mut controller, 0.125);
    }
    let mut settings = section(
        json!({ "motions": [{ "name": "other" }, { "name": "door", "channels": [{ "to": xyz([0.0, 3.0, 0.0]), "seconds": 1 }] }] }),
    );
    settings.motions[1].channels[0].curve.kind = CurveKind::Linear;
    controller.retune(&settings).unwrap();
    assert_eq!(controller.output().motions[1].position.y, 1.5);
}

#[test]
fn a_piece_that_is_sent_elsewhere_in_the_air_goes_on_without_a_jump() {
    let mut settings = slow();
    settings.hop.squash = 0.4;
    let mut hop = hop(&settings, 0.0, [3.0, 0.0]);
    let mut last = hop.state().transform();
    for step in 0..2000 {
        if [300, 450, 1500].contains(&step) {
            hop.move_to(Vec2::new(-2.0, step as f32 / 300.0));
        }
        let now = hop.step(0.001).transform();
        assert!(now.translation.distance(last.translation) < 0.012 && now.scale.distance(last.scale) < 0.01, "{step}");
        assert!(now.rotation.angle_between(last.rotation).to_degrees() < 1.0, "{step}");
        last = now;
    }
    assert_eq!(hop.step(1.0).position, Vec3::new(-2.0, 0.0, 5.0));
}

#[test]
fn the_examples_take_agrees_at_30_60_and_144_frames_a_second_in_every_output() {
    let is_output = |column: &str| (column.contains('.') && !column.starts_with("play.")) || column == "side";
    let gap = frame_rate_gap(&in_repository("presets/easing.json"), is_output);
    println!("figure: the easing example differs by {gap:.1e} across frame rates");
    assert!(gap < 1e-3);
}

#[test]
fn a_take_moves_to_any_tile_even_the_centre_and_plays_a_motion_by_its_name() {
    let (folder, preset) = (Folder::new(), in_repository("presets/easing.json"));
    folder.write("take.csv", "time,move_x,move_z,play.door\n0,2,1,\n1,0,0,1\n3,,,-1\n5,,,\n");
    let rows = folder.run(&["simulate", preset.to_str().unwrap(), "--input", "take.csv", "--fps", "1"]).ok().rows();
    let column = |name: &str| rows.iter().map(|row| row[name]).collect::<Vec<_>>();
    assert_eq!(
        (column("hop.position_x"), column("side")),
        (vec![0.0, 2.0, 0.0, 0.0, 0.0, 0.0], vec![0.0, 1.0, 0.0, 0.0, 0.0, 0.0])
    );
    assert_eq!([1, 3, 5].map(|row| column("door.rotation_y")[row]), [0.0, 100.0, 0.0]);
}

#[test]
fn a_baked_take_carries_the_users_own_piece_fitted_to_a_tile() {
    let folder = Folder::new();
    let take = json!({ "columns": ["time", "move_x"], "rows": [[0, 2], [1, null]] });
    folder.write(
        "p.json",
        preset_with("easing", json!({ "authoring": { "model": "builtin:board", "take": take } })).to_json(),
    );
    folder.run(&["simulate", "p.json", "-o", "out.glb"]).ok();
    let posed = folder.run(&["pose", "out.glb", "--clip", "take", "--time", "1", "--json"]).ok().json();
    // The surfboard's own +Z has turned to +X, and its 1.7 m have become 0.85.
    let world: Vec<f64> = serde_json::from_value(posed["nodes"][0]["world"].clone()).unwrap();
    near(world[8], 0.5, 0.01);
    near(world[12], 2.0, 0.06);
}

#[test]
fn a_motions_name_must_be_its_own_and_a_bad_curve_is_an_error_at_its_path() {
    for (body, path) in [
        (json!({ "motions": [{ "name": "hop" }] }), "motions[0].name"),
        (json!({ "motions": [{ "name": "a" }, { "name": "a" }] }), "motions[1].name"),
        (json!({ "hop": { "lift": { "kind": "keys" } } }), "hop.lift.keys"),
        (
            json!({ "motions": [{ "name": "a", "channels": [{ "curve": { "bezier": { "x1": 2 } } }] }] }),
            "motions[0].channels[0].curve.bezier.x1",
        ),
    ] {
        mentions(
            EasingController::from_preset(&preset_with("easing", body)).unwrap_err(),
            &[&format!("easing.{path}:")],
        );
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_play_gives_finite_numbers(
        seconds in prop::array::uniform3(prop::sample::select(vec![0.0, 1e-300, 1e-6, 0.5, 3600.0])),
        steps in prop::collection::vec((prop::collection::vec(prop::option::of(prop::sample::select(vec![0.0, -1.0, 2.0, 1e9, f32::NAN])), 9), 0..4_usize), 1..30),
    ) {
        let (curve, huge) = (json!({ "kind": "out_circ" }), xyz([1e9, 0.0, -1e9]));
        let channels = vec![json!({ "kind": "scale", "to": huge, "seconds": seconds[0], "curve": curve }); 6];
        let settings = section(json!({
            "hop": { "seconds": seconds[0], "squash": 2, "travel": curve }, "camera": { "seconds": seconds[1] },
            "highlight": { "pop_seconds": seconds[2], "shrink_seconds": seconds[1] }, "motions": [{ "name": "m", "channels": channels }],
        }));
        let mut controller = EasingController::new(&settings).unwrap();
        for (cells, frame) in steps {
            controller.step(&controller.input_from(&cells), [0.0, 1e-7, 0.2, 1e9][frame]);
            let mut values = Vec::new();
            controller.write_output(&mut values);
            prop_assert!(values.iter().all(|value| value.is_finite()), "{values:?}");
        }
    }
}

#[test]
fn a_model_with_its_arms_out_fits_its_tile() {
    let character = animtune::assets::Asset::load(&ModelRef::new(animtune::assets::RUNNER)).unwrap();
    let (model, fit) =
        (&character.model, animtune::sections::easing::props::piece_from_model(&character, &Default::default()));
    let (rest, mut widest) = (animtune::analysis::posed(&model.skeleton, None, 0.0), 0.0_f32);
    for part in &model.parts {
        model.deform(part, &rest, |place, _| {
            widest = widest.max(fit.transform_point3(place).with_y(0.0).abs().max_element())
        });
    }
    assert!((0.1..0.5).contains(&widest), "{widest}");
}
