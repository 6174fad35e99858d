//! Turrets and arms as they aim. Where their muzzles are is worked out here by trigonometry.

use crate::{hierarchy::xyz, support::*};
use animtune::{
    analysis::reach::Reach,
    glam::{DVec3, Quat, Vec3},
    preset::{Freedom, Hierarchy},
    runtime::{Controller, HierarchyController, HierarchyInput},
    sections::hierarchy::{chin_gun, robot_arm},
};
use proptest::{
    prelude::*,
    test_runner::{RngAlgorithm, TestRng},
};
use serde_json::json;

const FRAME: f32 = 1.0 / 30.0;

fn yawed(DVec3 { x, y, z }: DVec3, degrees: f64) -> DVec3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    DVec3::new(x * cos + z * sin, y, z * cos - x * sin)
}

fn forward(pitch_degrees: f64) -> DVec3 {
    let (sin, cos) = pitch_degrees.to_radians().sin_cos();
    DVec3::new(0.0, -sin, cos)
}

/// The chin gun's muzzle and its direction.
fn barrel(values: &[f64]) -> (DVec3, DVec3) {
    let from_mount = DVec3::new(-0.2, -0.26, 0.05) + 0.95 * forward(values[1]);
    (DVec3::new(0.0, 0.62, 1.0) + yawed(from_mount, values[0]), yawed(forward(values[1]), values[0]))
}

fn tip(values: &[f64]) -> DVec3 {
    let elbow = DVec3::new(0.0, 0.5, 0.1) + 0.8 * forward(values[1] - 90.0);
    yawed(elbow + (0.85 + values[3]) * forward(values[1] + values[2]), values[0])
}

/// A controller whose every frame is checked against its limits and top speeds.
struct Watched {
    section: Hierarchy,
    controller: HierarchyController,
}

impl Watched {
    fn new(section: Hierarchy) -> Self {
        Self { controller: HierarchyController::new(&section).unwrap(), section }
    }

    /// The axes that are not locked.
    fn values(&self) -> Vec<f64> {
        let mut values = Vec::new();
        self.controller.write_output(&mut values);
        values[..values.len() - 9].iter().map(|&value| value.into()).collect()
    }

    /// Gives the furthest that a part moved.
    fn frame(&mut self, input: &HierarchyInput, dt: f32) -> f32 {
        let before = self.controller.output().parts.clone();
        let after = &self.controller.step(input, dt).parts;
        let mut furthest = 0.0_f32;
        for ((part, before), after) in self.section.parts.iter().zip(before).zip(after) {
            // Only the output's own rounding is allowed for.
            let (moved, rounding) = (
                before.values.distance(after.values),
                4.0 * f32::EPSILON * after.values.length().max(before.values.length()),
            );
            assert!(moved <= part.top_speed as f32 * dt * (1.0 + 1e-6) + rounding, "{} moved by {moved}", part.name);
            for (axis, value) in part.axes().into_iter().zip(after.values.to_array()) {
                let [min, max] = axis.range().map(|end| end as f32);
                assert!((min..=max).contains(&value), "{} is at {value}", part.name);
            }
            furthest = furthest.max(moved);
        }
        furthest
    }

    fn settle(&mut self, target: impl Into<DVec3>) -> Vec<f64> {
        let input = HierarchyInput::new(target.into().as_vec3());
        self.frame(&input, 0.0);
        let mut still = 0;
        for _ in 0..150 {
            still = if self.frame(&input, FRAME) < 1e-6 && self.controller.output().reachable { still + 1 } else { 0 };
            if still > 2 && self.controller.output().error_metres < 1e-4 {
                break;
            }
        }
        self.values()
    }

    fn any_pose(&self, random: &mut TestRng) -> Vec<f64> {
        let axes = self.section.parts.iter().flat_map(|part| part.axes()).filter(|axis| axis.kind != Freedom::Locked);
        axes.map(|axis| {
            if axis.kind == Freedom::Free {
                random.random_range(-180.0..180.0)
            } else {
                random.random_range(axis.min..=axis.max)
            }
        })
        .collect()
    }
}

fn random() -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32])
}

fn worst_turret_error(section: Hierarchy, targets: u32) -> f64 {
    let (mut turret, mut random) = (Watched::new(section), random());
    let error = |_| {
        let (muzzle, direction) = barrel(&turret.any_pose(&mut random));
        let target = muzzle + direction * 10_f64.powf(random.random_range(-1.0..3.0));
        let (muzzle, direction) = barrel(&turret.settle(target));
        direction.angle_between(target - muzzle).to_degrees()
    };
    (0..targets).map(error).fold(0.0, f64::max)
}

#[test]
fn the_settled_chin_gun_is_within_a_tenth_of_a_degree_of_ten_thousand_targets() {
    let worst = worst_turret_error(chin_gun(), 10_000);
    println!("figure: the chin gun's worst error is {worst:.5}°");
    assert!(worst < 0.1);
}

#[test]
fn so_is_a_turret_that_turns_freely_or_over_the_top_or_more_than_once_round() {
    for (yaw, pitch) in
        [(None, [-90.0, 90.0]), (Some([-20.0, 200.0]), [-170.0, 10.0]), (Some([-400.0, 400.0]), [30.0, 60.0])]
    {
        let mut section = chin_gun();
        section.parts[1].y.kind = if yaw.is_some() { Freedom::Limited } else { Freedom::Free };
        [section.parts[1].y.min, section.parts[1].y.max] = yaw.unwrap_or_default();
        [section.parts[2].x.min, section.parts[2].x.max] = pitch;
        let worst = worst_turret_error(section, 1000);
        assert!(worst < 0.1, "{yaw:?} {pitch:?}: {worst}");
    }
}

#[test]
fn the_settled_arm_is_within_a_millimetre_of_ten_thousand_targets() {
    let (mut arm, mut random) = (Watched::new(robot_arm()), random());
    let error = |_| {
        let target = tip(&arm.any_pose(&mut random));
        tip(&arm.settle(target)).distance(target)
    };
    let errors: Vec<f64> = (0..10_000).map(error).collect();
    let hits = errors.iter().filter(|&&error| error < 1e-3).count();
    println!(
        "figure: the arm hits {hits} of 10000, and is at worst {:.4} mm off",
        1e3 * errors.iter().copied().fold(0.0, f64::max)
    );
    assert!(hits >= 9900);
}

#[test]
fn arms_of_any_build_reach_what_they_can_be_posed_at() {
    let (mut random, mut hits) = (random(), 0);
    for _ in 0..40 {
        let mut part = |index: usize| {
            let [pivot, frame] = [1.0, 90.0].map(|most| xyz([0; 3].map(|_| random.random_range(-most..most))));
            let (slides, axis) = (random.random_bool(0.2), ["x", "y", "z"][random.random_range(0..3)]);
            let [min, max] =
                [-1.0, 1.0].map(|side| side * random.random_range(0.1..1.0) * if slides { 1.0 } else { 170.0 });
            json!({
                "name": index.to_string(), "parent": index.checked_sub(1).map(|above| above.to_string()).unwrap_or_default(),
                "kind": if slides { "translation" } else { "rotation" }, "pivot": pivot, "frame": frame,
                axis: { "kind": "limited", "min": min, "max": max }, "inherit_rotation": { "x": random.random_bool(0.8) },
            })
        };
        let parts: Vec<_> = (0..5).map(&mut part).collect();
        let body = json!({ "kind": "arm", "parts": parts, "muzzle": { "part": "4", "offset": xyz([0.3; 3]) } });
        let mut arm = Watched::new(preset_with("hierarchy", body).hierarchy.unwrap());
        for _ in 0..25 {
            let mut poser = arm.controller.clone();
            let pose = arm.any_pose(&mut random).into_iter().map(|value| Vec3::splat(value as f32));
            poser.place(pose.enumerate());
            arm.settle(poser.output().muzzle);
            hits += u32::from(arm.controller.output().muzzle.distance(poser.output().muzzle) < 1e-3);
        }
    }
    println!("figure: random arms hit {hits} of 1000");
    assert!(hits >= 990);
}

fn far(yaw: f64) -> DVec3 {
    yawed(forward(20.0), yaw) * 1e4
}

#[test]
fn a_barred_mount_goes_the_long_way_round_and_a_free_one_the_short_way() {
    let mut turret = Watched::new(chin_gun());
    near(turret.settle(far(130.0))[0], 130.0, 0.01);
    near(turret.settle(far(230.0))[0], -130.0, 0.01);
    let mut section = chin_gun();
    section.parts[1].y.kind = Freedom::Free;
    let mut turret = Watched::new(section);
    for yaw in [130.0, 230.0, 370.0, 200.0] {
        near(turret.settle(far(yaw))[0], yaw, 0.01);
    }
}

#[test]
fn a_target_straight_behind_is_found_though_no_small_turn_helps() {
    let body = json!({ "parts": [{ "name": "dish", "y": { "kind": "free" } }], "muzzle": { "part": "dish" } });
    near(Watched::new(preset_with("hierarchy", body).hierarchy.unwrap()).settle(DVec3::NEG_Z)[0].abs(), 180.0, 0.01);
}

/// How far each axis ranges over three seconds in which the target trembles by a millimetre.
fn restlessness(machine: &mut Watched, target: DVec3) -> Vec<f64> {
    let (start, mut random) = (machine.settle(target), random());
    let mut ranges = vec![0.0; start.len()];
    for _ in 0..90 {
        let tremble = Vec3::from([0; 3].map(|_| random.random_range(-1e-3..1e-3)));
        machine.frame(&HierarchyInput::new(target.as_vec3() + tremble), FRAME);
        for ((range, value), start) in ranges.iter_mut().zip(machine.values()).zip(&start) {
            *range = (value - start).abs().max(*range);
        }
    }
    ranges
}

#[test]
fn a_turret_holds_still_for_a_target_on_its_axis_or_out_of_reach() {
    let mut centred = chin_gun();
    (centred.parts[2].pivot, centred.parts[2].x.max) = (Vec3::new(0.0, 0.36, 1.0).into(), 90.0);
    let [above, below] = [6.0, -5.0].map(|height| DVec3::new(0.0, height, 1.0));
    for (section, target) in
        [(centred.clone(), below), (centred, above), (chin_gun(), below), (chin_gun(), above), (chin_gun(), far(180.0))]
    {
        let mut turret = Watched::new(section);
        turret.settle(far(40.0));
        let ranges = restlessness(&mut turret, target);
        assert!(ranges.iter().all(|&range| range < 1.0), "{target}: {ranges:?}");
    }
    let mut turret = Watched::new(chin_gun());
    turret.settle(far(40.0));
    near(turret.settle(above)[0], 40.0, 1.0);
    assert!(!turret.controller.output().reachable);
    let (muzzle, direction) = barrel(&[10.0, 10.0]);
    near(turret.settle(muzzle - 0.2 * direction)[0], 10.0, 0.01);
    assert!(!turret.controller.output().reachable);
}

#[test]
fn an_arm_stretches_toward_what_it_cannot_reach_and_holds_still_there_and_on_its_axis() {
    for distance in [2.5, 10.0, 1e4] {
        let (mut arm, way) = (Watched::new(robot_arm()), yawed(forward(-50.0), 30.0));
        let target = yawed(DVec3::new(0.0, 0.5, 0.1), 30.0) + way * distance;
        assert!(restlessness(&mut arm, target).iter().all(|&range| range < 1.0), "{distance}");
        // The elbow stops 15° short of straight.
        let stretch = (0.8_f64.powi(2) + 1.2_f64.powi(2) + 2.0 * 0.8 * 1.2 * 15_f64.to_radians().cos()).sqrt();
        near(tip(&arm.values()).distance(target), distance - stretch, 2e-3);
    }
    let ranges = restlessness(&mut Watched::new(robot_arm()), DVec3::Y * 2.1);
    assert!(ranges.iter().all(|&range| range < 3.0), "{ranges:?}");
}

#[test]
fn a_target_that_circles_an_axis_closely_is_not_chased_round_it() {
    let mut centred = chin_gun();
    (centred.parts[1].y.kind, centred.parts[2].pivot, centred.parts[2].x.max) =
        (Freedom::Free, Vec3::new(0.0, 0.36, 1.0).into(), 90.0);
    let [below, in_the_barrel] = [-5.0, -0.2].map(|height| Vec3::new(0.0, height, 1.0));
    for (section, centre, radius) in [
        (robot_arm(), Vec3::Y * 1.5, 0.002),
        (chin_gun(), below, 0.01),
        (centred.clone(), below, 0.01),
        (centred, in_the_barrel, 0.002),
    ] {
        let mut machine = Watched::new(section);
        let start = machine.settle(centre)[0];
        for frame in 0..300_u16 {
            machine.frame(
                &HierarchyInput::new(centre + Quat::from_rotation_y(f32::from(frame) / 3.0) * Vec3::Z * radius),
                FRAME,
            );
            near(machine.values()[0], start, 1.0);
        }
    }
}

#[test]
fn an_arm_with_an_axis_to_spare_does_not_drift_as_its_target_goes_round() {
    let mut arm = Watched::new(robot_arm());
    let mut lap = || {
        for step in 0..60_u8 {
            let spoke = Quat::from_rotation_x(f32::from(step) * 6_f32.to_radians()) * Vec3::Y * 0.3;
            arm.frame(&HierarchyInput::new(Vec3::new(0.0, 1.0, 1.0) + spoke), FRAME);
        }
        arm.values()
    };
    let laps: Vec<_> = (0..20).map(|_| lap()).collect();
    laps[9].iter().zip(&laps[19]).for_each(|(&early, &late)| near(late, early, 0.05));
}

#[test]
fn the_gun_allows_for_a_body_that_moves_banks_and_turns_past_180_degrees() {
    let (mut turret, place) = (Watched::new(chin_gun()), Vec3::new(30.0, 20.0, -10.0));
    let turn =
        |yaw: f32| Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(0.2) * Quat::from_rotation_z(-0.3);
    let (muzzle, direction) = barrel(&[50.0, 25.0]);
    let target = place + turn(180.0) * (muzzle + 40.0 * direction).as_vec3();
    for frame in 0..90_u8 {
        turret.frame(&HierarchyInput::new(target).with_base(place, turn(179.99 + 0.02 * f32::from(frame % 2))), FRAME);
    }
    turret.values().into_iter().zip([50.0, 25.0]).for_each(|(value, expected)| near(value, expected, 0.02));
    assert!(turret.controller.output().muzzle.distance(place + turn(180.0) * muzzle.as_vec3()) < 2e-3);
}

#[test]
fn retuning_keeps_the_pose_within_the_new_limits_and_bad_input_is_ignored() {
    let mut turret = Watched::new(chin_gun());
    turret.settle(far(100.0));
    let before = turret.controller.output().clone();
    assert_eq!(*turret.controller.step(&HierarchyInput::new(Vec3::NAN), FRAME), before);
    assert_eq!(*turret.controller.step(&HierarchyInput::default(), -1.0), before);
    turret.section.parts.reverse();
    turret.section.parts[1].y.max = 60.0;
    turret.controller.retune(&turret.section).unwrap();
    turret.values().into_iter().zip([20.0, 60.0]).for_each(|(value, expected)| near(value, expected, 0.01));
}

#[test]
fn the_examples_takes_agree_at_30_60_and_144_frames_a_second() {
    for name in ["hierarchy", "robot_arm"] {
        let gap = frame_rate_gap(&in_repository(&format!("presets/{name}.json")), |column| {
            column.contains('.') || column == "error_degrees"
        });
        println!("figure: {name} differs by {gap:.1e}° across frame rates");
        assert!(gap < 0.5);
    }
}

#[test]
fn the_reach_of_a_turret_ends_at_its_limits_and_that_of_an_arm_at_its_length() {
    let within = |section: &Hierarchy| -> Vec<Vec3> {
        Reach::of(section).unwrap().runs.into_iter().filter(|run| run.is_reachable).flat_map(|run| run.points).collect()
    };
    let most = |points: &[Vec3], measure: fn(&Vec3) -> f32| points.iter().map(measure).fold(f32::MIN, f32::max);
    let directions = within(&chin_gun());
    near(most(&directions, |way| way.y.asin().to_degrees()), 12.0, 0.5);
    near(most(&directions, |way| -way.y.asin().to_degrees()), 80.0, 0.5);
    near(most(&directions, |way| way.x.atan2(way.z).to_degrees()), 135.0, 0.5);
    // The shoulder is 0.1 m out, and the arm stretches 1.98 m from there.
    near(most(&within(&robot_arm()), |place| place.with_y(0.0).length()), 2.08, 0.02);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_target_and_frame_give_finite_numbers(
        steps in prop::collection::vec((prop::array::uniform3(-9.0_f32..9.0), -9..9, 0.0_f32..0.3), 1..12),
        is_arm: bool,
    ) {
        let mut machine = Watched::new(if is_arm { robot_arm() } else { chin_gun() });
        for (place, power, dt) in steps {
            machine.frame(&HierarchyInput::new(Vec3::from(place) * 10_f32.powi(power)), dt);
            let mut values = Vec::new();
            machine.controller.write_output(&mut values);
            prop_assert!(values.iter().all(|value| value.is_finite()));
        }
    }
}
