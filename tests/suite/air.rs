//! Air currents: the method's nine steps, the cases where it fails by itself, and the example.

use crate::support::{gltf::Gltf, *};
use animtune::{
    analysis::currents::{DropTest, Fate},
    glam::{Quat, Vec2, Vec3, vec3},
    preset::{Air, Preset},
    runtime::{AirController, AirInput, AirOutput, AirRider, Controller},
};
use proptest::prelude::*;
use serde_json::{Value, json};

const FRAME: f32 = 1.0 / 60.0;
const EAST: [[f32; 3]; 2] = [[0.0, 5.0, 0.0], [40.0, 5.0, 0.0]];

/// With the rider's 0.35 m, it catches within 1.15 m, and carries at 8 m/s.
fn current(places: &[[f32; 3]]) -> Value {
    json!({ "points": places.iter().map(|[x, y, z]| json!({ "position": { "x": x, "y": y, "z": z } })).collect::<Vec<_>>() })
}

fn air(currents: &[&[[f32; 3]]]) -> Air {
    preset_with("air", json!({ "currents": currents.iter().map(|places| current(places)).collect::<Vec<_>>() }))
        .air
        .unwrap()
}

fn example() -> Air {
    Preset::from_json(&std::fs::read_to_string(in_repository("presets/air.json")).unwrap()).unwrap().air.unwrap()
}

fn catcher(air: &Air, position: Vec3) -> Option<usize> {
    AirRider::new(air).unwrap().step(position, Vec2::ZERO, Vec3::ZERO, 0.0).current
}

fn dropped(air: &Air, place: Vec3) -> AirController {
    let (mut controller, mut input) = (AirController::new(air).unwrap(), AirInput::default());
    input.place = Some(place);
    controller.step(&input, 0.0);
    controller
}

fn run(controller: &mut AirController, stick: Vec2, seconds: f32) -> Vec<AirOutput> {
    let mut input = AirInput::default();
    input.stick = stick;
    (0..(seconds / FRAME).round() as usize).map(|_| controller.step(&input, FRAME).clone()).collect()
}

fn after(controller: &mut AirController, stick: Vec2, seconds: f32) -> AirOutput {
    run(controller, stick, seconds).pop().unwrap()
}

/// Every tick from the catch until the rider is first let go, that one too.
fn ride(air: &Air, place: Vec3) -> Vec<AirOutput> {
    let (mut controller, mut ticks) = (dropped(air, place), Vec::<AirOutput>::new());
    while ticks.last().is_none_or(|last| last.current.is_some()) {
        assert!(ticks.len() < 240 * 60, "stuck at {:?}", ticks.last());
        ticks.push(controller.step(&AirInput::default(), 1.0 / 240.0).clone());
    }
    ticks
}

#[track_caller]
fn leaves(ticks: &[AirOutput], spout: Vec3, direction: Vec3) -> f32 {
    let last = ticks.last().unwrap();
    let degrees = last.velocity.cross(direction).length().atan2(last.velocity.dot(direction)).to_degrees();
    assert!(last.spouts > 0 && last.position.distance(spout) < 1.3 && degrees < 5.0, "{last:?}");
    degrees
}

/// Places all round a line through `centre`.
fn ring(centre: Vec3, along: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
    let along = along.normalize();
    (0..12u8).map(move |turn| {
        centre
            + Quat::from_axis_angle(along, std::f32::consts::FRAC_PI_6 * f32::from(turn))
                * along.any_orthonormal_vector()
                * radius
    })
}

#[test]
fn step_1_only_the_plane_of_the_segment_and_the_rider_matters() {
    let (air, along) = (air(&[&[[0.0, 9.0, 0.0], [20.0, 29.0, 10.0]]]), vec3(2.0, 2.0, 1.0) / 3.0);
    let ends: Vec<_> =
        ring(vec3(2.0, 11.0, 1.0), along, 1.0).map(|place| after(&mut dropped(&air, place), Vec2::ZERO, 0.5)).collect();
    for end in ends {
        // Two half-lives.
        near((end.position - vec3(2.0, 11.0, 1.0)).reject_from(along).length(), 0.25, 0.01);
        near((end.position - vec3(2.0, 11.0, 1.0)).dot(along), 4.0, 0.05);
    }
}

#[test]
fn step_2_every_segment_of_every_current_catches() {
    let zigzag: Vec<_> = (0..30u8).map(|step| [4.0 * f32::from(step), 5.0, 4.0 * f32::from(step % 2)]).collect();
    let air = air(&[&[[0.0, 20.0, 0.0], [9.0, 20.0, 0.0]], &zigzag]);
    assert!((0..29u8).all(|step| catcher(&air, vec3(4.0 * f32::from(step) + 2.0, 6.0, 2.0)) == Some(1)));
    assert_eq!(catcher(&air, vec3(4.0, 20.0, 0.0)), Some(0));
}

#[test]
fn step_3_the_flow_goes_from_a_to_b() {
    for (places, velocity) in [(EAST, 8.0), ([EAST[1], EAST[0]], -8.0)] {
        let output = after(&mut dropped(&air(&[&places]), vec3(20.0, 5.0, 0.0)), Vec2::ZERO, 0.5);
        assert!(output.velocity.distance(Vec3::X * velocity) < 1e-3);
    }
}

#[test]
fn step_4_the_closest_point_is_on_the_segment_and_not_on_its_line() {
    let air = air(&[&EAST]);
    assert_eq!([-1.1, -1.2].map(|x| catcher(&air, vec3(x, 5.0, 0.0))), [Some(0), None]);
    assert_eq!([0.8, 0.9].map(|gap| catcher(&air, vec3(-gap, 5.0 + gap, 0.0))), [Some(0), None]);
}

#[test]
fn step_5_capture_is_within_both_radii_which_vary_by_point() {
    let mut air = air(&[&EAST]);
    assert_eq!([6.14, 6.16].map(|y| catcher(&air, vec3(17.0, y, 0.0))), [Some(0), None]);
    let end = &mut air.currents[0].points.edit()[1];
    (end.radius, end.speed) = (2.8, 16.0);
    assert_eq!([7.14, 7.16].map(|y| catcher(&air, vec3(20.0, y, 0.0))), [Some(0), None]);
    near(
        AirRider::new(&air).unwrap().step(vec3(20.0, 5.0, 0.0), Vec2::ZERO, Vec3::ZERO, 0.0).velocity.unwrap().x,
        12.0,
        1e-3,
    );
}

#[test]
fn step_6_the_stick_lets_go_above_its_threshold_and_after_the_grace_time() {
    let (air, place) = (air(&[&EAST]), vec3(1.0, 5.0, 0.0));
    assert!(run(&mut dropped(&air, place), Vec2::Y * 0.49, 2.0).iter().all(|output| output.current.is_some()));
    let riding: Vec<_> =
        run(&mut dropped(&air, place), Vec2::Y, 2.0).iter().map(|output| output.current.is_some()).collect();
    assert!(riding[..23].iter().all(|&is| is) && !riding[25..].contains(&true), "{riding:?}");
}

#[test]
fn step_6_a_force_lets_go_until_it_has_decayed() {
    let riding = |impulse: f32| -> Vec<bool> {
        let mut rider = AirRider::new(&air(&[&EAST])).unwrap();
        let impulse = |frame: usize| Vec3::Z * if frame == 1 { impulse } else { 0.0 };
        (0..40).map(|frame| !rider.step(vec3(9.0, 5.0, 0.0), Vec2::ZERO, impulse(frame), FRAME).gravity).collect()
    };
    assert!(!riding(1.9).contains(&false));
    // From 8 to the threshold of 2 is two half-lives of 12 frames.
    let knocked = riding(8.0);
    assert!(knocked[0] && !knocked[1..25].contains(&true) && !knocked[26..].contains(&false), "{knocked:?}");
}

#[test]
fn step_7_the_rider_settles_toward_the_centre_at_a_tunable_rate() {
    for (half_life, left) in [(0.25, 0.0625), (1.0, 0.5)] {
        let mut air = air(&[&EAST]);
        air.settle_half_life = half_life;
        let output = after(&mut dropped(&air, vec3(1.0, 5.0, 1.0)), Vec2::ZERO, 1.0);
        near(output.position.z, left, 0.005);
        assert!(output.velocity.z < 0.0);
    }
}

#[test]
fn step_8_there_is_a_pull_near_the_start_and_none_near_the_end() {
    let air = air(&[&EAST]);
    assert!(after(&mut dropped(&air, vec3(0.0, 5.0, 1.0)), Vec2::ZERO, 0.1).position.z < 0.8);
    let ticks = ride(&air, vec3(39.0, 5.0, 1.0));
    assert!(ticks.iter().all(|tick| tick.position.z == 1.0));
    assert!(leaves(&ticks, vec3(40.0, 5.0, 0.0), Vec3::X) < 0.01);
}

#[test]
fn step_9_the_velocity_is_replaced_and_gravity_is_off() {
    let outputs = run(&mut dropped(&air(&[&EAST]), vec3(1.0, 26.15, 0.0)), Vec2::ZERO, 5.0);
    // A fall of 20 m takes 2.02 s, and ends at 19.8 m/s.
    assert!(outputs[119].current.is_none() && outputs[119].velocity.y < -19.0);
    assert!(outputs[123..].iter().all(|output| output.position.y >= 5.0 && (output.velocity.x - 8.0).abs() < 1e-3));
    near(outputs[299].velocity.y, 0.0, 0.01);
}

#[test]
fn a_rider_keeps_to_its_own_leg_of_a_hairpin() {
    let mut air = air(&[&[[0.0, 5.0, 0.0], [10.0, 5.0, 0.0], [10.0, 5.0, 1.0], [0.0, 5.0, 1.0]]]);
    // It drifts to no centre, so it comes nearer the other leg than its own.
    air.settle_half_life = 100.0;
    let mut rider = AirRider::new(&air).unwrap();
    for (x, z) in [(1.0, 0.0), (2.0, 0.9), (3.0, 1.0)] {
        assert!(rider.step(vec3(x, 5.0, z), Vec2::ZERO, Vec3::ZERO, FRAME).velocity.unwrap().x > 7.9);
    }
    let ticks = ride(&air, vec3(1.0, 5.0, 0.4));
    assert!(ticks.iter().any(|tick| tick.position.x > 9.9));
    leaves(&ticks, vec3(0.0, 5.0, 1.0), Vec3::NEG_X);
}

#[test]
fn a_rider_keeps_to_its_own_stretch_at_a_crossing() {
    let air = air(&[&[[-3.0, 5.0, 0.0], [9.0, 5.0, 0.0], [0.0, 5.0, 9.0], [0.0, 5.0, -9.0]]]);
    for place in ring(vec3(-2.0, 5.0, 0.0), Vec3::X, 1.0) {
        let ticks = ride(&air, place);
        assert!(ticks.iter().any(|tick| tick.position.x > 8.5));
        leaves(&ticks, vec3(0.0, 5.0, -9.0), Vec3::NEG_Z);
    }
}

#[test]
fn a_rider_keeps_to_its_own_current_where_two_overlap() {
    let air = air(&[&[[30.0, 5.0, 0.5], [3.0, 5.0, 0.5]], &EAST]);
    let ticks = ride(&air, vec3(1.0, 5.0, 0.9));
    assert!(ticks.iter().all(|tick| tick.current != Some(0)));
    leaves(&ticks, vec3(40.0, 5.0, 0.0), Vec3::X);
}

#[test]
fn no_corner_holds_a_rider() {
    for degrees in [60.0_f32, 90.0, 135.0, 170.0, 180.0] {
        let out = Quat::from_rotation_y(degrees.to_radians()) * Vec3::X;
        let end = vec3(9.0, 5.0, 0.0) + 5.0 * out;
        let air = air(&[&[EAST[0], [9.0, 5.0, 0.0], end.to_array()]]);
        for place in ring(vec3(1.0, 5.0, 0.0), Vec3::X, 1.0) {
            let ticks = ride(&air, place);
            near(ticks.len() as f64 / 240.0, 13.0 / 8.0, 0.03);
            leaves(&ticks, end, out);
        }
    }
}

#[test]
fn a_thin_current_is_not_missed_in_one_long_frame() {
    let mut air = air(&[&EAST]);
    air.currents[0].points.edit().iter_mut().for_each(|point| point.radius = 0.02);
    air.rider_radius = 0.02;
    let (mut rider, below) = (AirRider::new(&air).unwrap(), vec3(9.0, -5.0, 0.0));
    assert!(rider.step(vec3(9.0, 15.0, 0.0), Vec2::ZERO, Vec3::ZERO, 0.25).gravity);
    let velocity = rider.step(below, Vec2::ZERO, Vec3::ZERO, 0.25).velocity.unwrap();
    assert!((below + velocity * 0.25).distance(vec3(11.0, 5.0, 0.0)) < 0.01);
    // The built-in character, at 62 m/s after 6.3 s.
    let mut controller = dropped(&air, vec3(1.0, 200.0, 0.0));
    assert_eq!((0..14).map(|_| controller.step(&AirInput::default(), 0.5).current).last(), Some(Some(0)));
}

#[test]
fn a_short_last_segment_is_not_skipped() {
    let air = air(&[&[EAST[0], [9.0, 5.0, 0.0], [9.0, 5.01, 0.0]]]);
    ring(vec3(8.0, 5.0, 0.0), Vec3::X, 0.9)
        .for_each(|place| _ = leaves(&ride(&air, place), vec3(9.0, 5.0, 0.0), Vec3::Y));
    // A game that moves its own character, four times a second.
    let (mut rider, mut position) = (AirRider::new(&air).unwrap(), vec3(8.0, 5.0, 0.0));
    position += rider.step(position, Vec2::ZERO, Vec3::ZERO, 0.25).velocity.unwrap() * 0.25;
    let flow = rider.step(position, Vec2::ZERO, Vec3::ZERO, 0.25);
    assert!(
        flow.gravity
            && flow.velocity.unwrap().distance(Vec3::Y * 8.0) < 1e-3
            && position.distance(vec3(9.0, 6.0, 0.0)) < 0.02
    );
}

#[test]
fn a_lift_does_not_catch_again_what_it_has_thrown_until_that_jumps() {
    let mut controller = dropped(&air(&[&[[0.0, 0.5, 0.0], [0.0, 7.0, 0.0]]]), Vec3::Y);
    let last = after(&mut controller, Vec2::ZERO, 10.0);
    assert!(last.spouts == 1 && last.grounded);
    let mut input = AirInput::default();
    input.jump = true;
    controller.step(&input, FRAME);
    assert_eq!(after(&mut controller, Vec2::ZERO, 0.2).current, Some(0));
}

#[test]
fn a_rider_is_handed_on_where_one_current_ends_inside_another() {
    let air = air(&[&[EAST[0], [9.0, 5.0, 0.0]], &[[9.3, 5.0, -5.0], [9.3, 5.0, 9.0]]]);
    leaves(&ride(&air, vec3(1.0, 5.0, 0.5)), vec3(9.3, 5.0, 9.0), Vec3::Z);
}

#[test]
fn the_drop_tests_spread_shows_how_well_riders_settle() {
    // From 20 m before the end, 18.5 m of settling at 8 m/s is 2.3 s.
    for (half_life, least, most) in [(0.25, 0.0, 0.01), (2.3, 0.45, 0.55)] {
        let mut air = air(&[&EAST]);
        air.settle_half_life = half_life;
        let [metres, _] = DropTest::run(&air, 0, None).unwrap().exit_spread.unwrap();
        assert!((least..most).contains(&metres), "{metres}");
    }
}

#[test]
fn a_loop_has_no_spout() {
    let mut air = air(&[&[EAST[0], [9.0, 5.0, 0.0], [9.0, 5.0, 9.0]]]);
    air.currents[0].closed = true;
    assert!(
        run(&mut dropped(&air, vec3(1.0, 5.0, 0.0)), Vec2::ZERO, 20.0).iter().all(|output| output.current.is_some())
    );
}

fn check(folder: &Folder, section: Value) -> Ran {
    folder.write("a.json", json!({ "format": "animtune", "version": 1, "air": section }).to_string());
    folder.run(&["check", "a.json"])
}

#[track_caller]
fn is_told(section: Value, parts: &[&str]) {
    let ran = check(&Folder::new(), section);
    mentions(ran.out + &ran.err, parts);
}

#[test]
fn repeated_points_a_single_point_and_a_zero_radius_play_and_are_named() {
    let repeated = [EAST[0], EAST[0], [9.0, 5.0, 0.0], EAST[1], EAST[1]];
    for shape in ["straight", "smooth"] {
        let mut drawn = current(&repeated);
        drawn["shape"] = shape.into();
        let section = json!({ "currents": [drawn] });
        leaves(&ride(&preset_with("air", section.clone()).air.unwrap(), vec3(0.0, 5.5, 0.0)), EAST[1].into(), Vec3::X);
        is_told(section, &["air.currents[0].points[1]", "repeats"]);
    }
    assert_eq!(catcher(&air(&[&EAST[..1], &[]]), EAST[0].into()), None);
    is_told(json!({ "currents": [current(&EAST[..1])] }), &["air.currents[0]", "fewer than two"]);
    let thin = |radius: f64| json!({ "currents": [{ "points": [{ "position": {}, "radius": radius }, { "position": { "x": 9 }, "radius": radius }] }] });
    let air = preset_with("air", thin(0.0)).air.unwrap();
    assert_eq!([0.34, 0.36].map(|y| catcher(&air, vec3(4.0, y, 0.0))), [Some(0), None]);
    is_told(thin(0.0), &["radius is zero"]);
    assert_eq!(check(&Folder::new(), thin(-1.0)).status, 1);
    is_told(json!({ "currents": [{ "name": "a" }, { "name": "a" }] }), &["air.currents[1]", "is taken"]);
}

#[test]
fn input_that_is_not_finite_is_ignored() {
    let mut controller = dropped(&air(&[&EAST]), vec3(1.0, 5.0, 0.0));
    let before = after(&mut controller, Vec2::ZERO, 0.5);
    assert_eq!(after(&mut controller, Vec2::NAN, 0.5), before);
    assert_eq!(AirRider::new(&air(&[&EAST])).unwrap().step(Vec3::NAN, Vec2::ZERO, Vec3::ZERO, FRAME).velocity, None);
}

#[test]
fn a_smooth_current_has_no_cusp_and_keeps_its_tolerance() {
    // Uneven gaps, with which a uniform spline loops back.
    let mut air = air(&[&[EAST[0], [10.0, 5.0, 4.0], [10.5, 5.0, 4.0], [20.0, 8.0, 0.0]]]);
    (air.currents[0].shape, air.settle_half_life, air.spout_length) =
        (animtune::preset::CurrentShape::Smooth, 0.01, 0.0);
    air.currents[0].points.edit().iter_mut().for_each(|point| point.speed = 2.0);
    let [fine, coarse] = [0.001, 0.05].map(|tolerance| {
        air.tolerance = tolerance;
        ride(&air, EAST[0].into()).into_iter().map(|tick| tick.position).collect::<Vec<_>>()
    });
    assert!(fine.windows(2).all(|pair| pair[1].x > pair[0].x));
    let gap = |place: &Vec3| fine.iter().map(|other| other.distance(*place)).fold(f32::INFINITY, f32::min);
    assert!(gap(&vec3(10.0, 5.0, 4.0)) < 0.01 && (0.01..0.052).contains(&coarse.iter().map(gap).fold(0.0, f32::max)));
}

#[test]
fn an_export_has_an_emitter_from_each_point_to_the_next() {
    let folder = Folder::new();
    check(&folder, json!({ "currents": [current(&[EAST[0], [12.0, 5.0, 16.0], [12.0, 9.0, 16.0]])] })).ok();
    folder.run(&["export", "a.json", "--to", "json", "-o", "out"]).ok();
    let emitters = Preset::from_json(&folder.read("out/a.json")).unwrap().air.unwrap().emitters;
    assert_eq!(emitters.iter().map(|emitter| emitter.lifetime).collect::<Vec<_>>(), [2.5, 0.5]);
    assert!(
        emitters[0].velocity.to_vec3().distance(vec3(4.8, 0.0, 6.4)) < 1e-5
            && emitters[1].velocity.to_vec3() == Vec3::Y * 8.0
    );
}

#[test]
fn a_bend_tighter_than_the_current_is_a_problem() {
    let hairpin = |width: f32| json!({ "currents": [current(&[EAST[0], [9.0, 5.0, 0.0], [9.0, 5.0, width], [0.0, 5.0, width]])] });
    is_told(hairpin(1.0), &["air.currents[0].points[1]", "0.50 m", "tighter"]);
    let ran = check(&Folder::new(), hairpin(2.0));
    assert!(!(ran.out + &ran.err).contains("tighter"));
}

/// A level that is one platform, 20 m square and 3 m up, whose centre is at x = 100.
pub fn platform(folder: &Folder) -> std::path::PathBuf {
    let mut gltf = Gltf::new(json!([{ "mesh": 0, "translation": [100, 3, 0] }]));
    let corners = [[-10.0, -10.0], [-10.0, 10.0], [10.0, 10.0], [-10.0, -10.0], [10.0, 10.0], [10.0, -10.0]];
    let positions = gltf.floats(corners.map(|[x, z]| [x, 0.0, z]).as_flattened(), 3);
    gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    folder.write("level.gltf", gltf.text())
}

#[test]
fn the_rider_stands_on_a_level_and_a_current_through_it_is_a_problem() {
    let folder = Folder::new();
    platform(&folder);
    let take = json!({ "columns": ["time", "stick_x"], "rows": [[0, 0], [3, 0]] });
    let currents = [current(&[[95.0, 3.0, 0.0], [95.0, 9.0, 0.0]]), current(&[[105.0, 0.0, 0.0], [105.0, 9.0, 0.0]])];
    let ran = check(
        &folder,
        json!({ "currents": currents, "start": { "x": 100, "y": 9 }, "authoring": { "model": "level.gltf", "take": take } }),
    );
    let said = ran.out + &ran.err;
    mentions(&said, &["air.currents[1].points[0]", "through the level", "105.0, 3.0, 0.0"]);
    assert!(!said.contains("currents[0]"), "{said}");
    let last = folder.run(&["simulate", "a.json"]).ok().rows().pop().unwrap();
    near(last["position_y"], 3.35, 1e-4);
}

#[test]
fn the_example_carries_every_rider_to_the_end_and_lets_it_go_straight() {
    let (air, mut worst, mut riders) = (example(), 0.0_f32, 0);
    assert_eq!(
        air.currents.iter().map(|current| &*current.name).collect::<Vec<_>>(),
        ["lift", "spiral", "hairpin", "crossing"]
    );
    for (index, current) in air.currents.iter().enumerate() {
        let places: Vec<_> = current.points.iter().map(|point| point.position.to_vec3()).collect();
        let (spout, before) = (places[places.len() - 1], places[places.len() - 2]);
        let along = (spout - before).normalize();
        let at_points = places.windows(2).flat_map(|pair| ring(pair[0], pair[1] - pair[0], 0.8));
        let in_last_metre = [0.05, 0.5, 1.0].into_iter().flat_map(|back| ring(spout - along * back, along, 0.9));
        for place in at_points.chain(in_last_metre) {
            (worst, riders) = (worst.max(leaves(&ride(&air, place), spout, along)), riders + 1);
        }
        let test = DropTest::run(&air, index, None).unwrap();
        assert!(test.count(Fate::Carried) == 300 && test.exit_spread.unwrap()[1] < 5.0, "{}", current.name);
    }
    println!("{riders} riders left within {worst:.2}°");
}

#[test]
fn the_examples_take_is_knocked_out_enters_again_and_spouts_at_any_frame_rate() {
    let path = in_repository("presets/air.json");
    let mut rows = Folder::new().run(&["simulate", path.to_str().unwrap()]).ok().rows();
    assert_eq!(rows.last().unwrap()["grounded"], 1.0);
    rows.dedup_by_key(|row| row["riding"] == 1.0);
    assert_eq!(rows.iter().map(|row| row["current"]).collect::<Vec<_>>(), [-1.0, 2.0, -1.0, 2.0, -1.0]);
    near(rows[2]["time"], 1.1, 0.02);
    assert!(
        vec3(rows[4]["position_x"] as f32, rows[4]["position_y"] as f32, rows[4]["position_z"] as f32)
            .distance(vec3(4.5, 2.5, -4.0))
            < 0.2
    );
    let gap = frame_rate_gap(&path, |name| name.starts_with("position"));
    println!("the air take differs by {gap:.1e} m");
    assert!(gap < 0.05 / 3.0_f64.sqrt());
}

#[test]
fn a_games_own_character_rides_the_same_at_any_frame_rate() {
    let air = air(&[&[EAST[0], [9.0, 5.0, 0.0], [9.0, 5.0, 40.0]]]);
    for fps in [4u8, 30, 60, 144] {
        let (mut rider, mut position, dt) = (AirRider::new(&air).unwrap(), vec3(1.0, 5.5, 0.0), 1.0 / f32::from(fps));
        (0..2 * u16::from(fps))
            .for_each(|_| position += rider.step(position, Vec2::ZERO, Vec3::ZERO, dt).velocity.unwrap() * dt);
        // 16 m in two seconds, half of it after the corner.
        assert!(position.distance(vec3(9.0, 5.0, 8.0)) < 0.01, "{fps}: {position}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_tangle_carries_a_rider_from_its_start_to_its_spout(
        places in prop::collection::vec([-6.0..6.0_f32, 9.0..15.0_f32, -6.0..6.0_f32], 2..9),
        is_smooth: bool,
        turn in 0..12_usize,
    ) {
        let mut air = air(&[&places]);
        if is_smooth {
            air.currents[0].shape = animtune::preset::CurrentShape::Smooth;
        }
        let (start, spout) = (Vec3::from(places[0]), Vec3::from(places[places.len() - 1]));
        let ticks = ride(&air, ring(start, Vec3::from(places[1]) - start, 0.7).nth(turn).unwrap());
        let last = ticks.last().unwrap();
        prop_assert!(last.spouts == 1 && last.position.distance(spout) < 1.3, "{last:?}");
    }
}

#[test]
fn ten_kilometres_out_a_walk_and_a_ride_cover_what_their_speeds_say() {
    const FAR: f32 = 10_000.0;
    let breeze = [0.0, 50.0].map(|z| json!({ "position": { "x": 50, "y": 2, "z": FAR + z }, "speed": 1 }));
    let body = json!({ "start": { "y": 0.35, "z": FAR }, "currents": [{ "points": breeze }] });
    let section = preset_with("air", body).air.unwrap();
    let after_ten_seconds = |first: AirInput, stick: Vec2| {
        let mut controller = AirController::new(&section).unwrap();
        controller.step(&first, 0.0);
        let mut input = AirInput::default();
        input.stick = stick;
        for _ in 0..600 {
            controller.step(&input, FRAME);
        }
        controller.output().position.z - FAR
    };
    // A quarter of the stick is 1 m/s. Getting up to speed costs a half-life of 0.06 s over ln 2.
    near(after_ten_seconds(AirInput::default(), Vec2::new(0.0, 0.25)), 10.0 - 0.06 / 2_f64.ln(), 0.02);
    let mut dropped = AirInput::default();
    dropped.place = Some(vec3(50.0, 2.0, FAR));
    near(after_ten_seconds(dropped, Vec2::ZERO), 10.0, 0.02);

    let flow = AirRider::new(&section).unwrap().step(vec3(50.0, 2.0, FAR + 5.0), Vec2::ZERO, Vec3::ZERO, FRAME);
    near(flow.velocity.unwrap().z, 1.0, 1e-4);
}
