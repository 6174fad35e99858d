use crate::support::*;
use animtune::{
    glam::{Quat, Vec3},
    runtime::pose::{Joint, Mask, Pose, Skeleton, Space, Transform},
};

/// Hips, spine, chest and hand in a row.
fn chain() -> Skeleton {
    Skeleton::new(
        (0..4_usize).map(|joint| Joint::new("", joint.checked_sub(1), Transform::from_translation(Vec3::Y))).collect(),
    )
    .unwrap()
}

/// Each joint turned about X by so many degrees.
fn bent(degrees: [f32; 4]) -> Pose {
    let mut pose = Pose::rest(&chain());
    for (joint, degrees) in degrees.into_iter().enumerate() {
        pose.set_local(joint, Transform { rotation: Quat::from_rotation_x(degrees.to_radians()), ..pose.local(joint) });
    }
    pose
}

#[track_caller]
fn same(pose: &Pose, expected: [f32; 4]) {
    for (joint, degrees) in expected.into_iter().enumerate() {
        near(pose.local(joint).rotation.to_scaled_axis().x.to_degrees(), degrees.into(), 1e-2);
    }
}

#[test]
fn an_override_blends_each_joint_by_its_weight_in_either_space() {
    let mask = Mask::new([0.0, 0.5, 1.0, 0.0]);
    // In model space the base is at 20, 30, 30 and the layer at 0, 40, 70; so the result is at 20, 35, 70.
    for (space, expected) in [(Space::Local, [20.0, 25.0, 30.0, 5.0]), (Space::Model, [20.0, 15.0, 35.0, 5.0])] {
        let mut pose = bent([20.0, 10.0, 0.0, 5.0]);
        pose.override_with(&bent([0.0, 40.0, 30.0, 60.0]), &mask, space, &chain());
        same(&pose, expected);
    }
}

#[test]
fn an_additive_adds_its_difference_from_the_reference_and_nothing_at_the_reference() {
    let (mask, reference) = (Mask::new([0.0, 0.5, 1.0, f32::NAN]), bent([0.0, 30.0, 10.0, 0.0]));
    // In model space the differences are 0, 10, 30, and the base is at 20, 30, 30.
    for (space, expected) in [(Space::Local, [20.0, 15.0, 20.0, 5.0]), (Space::Model, [20.0, 15.0, 25.0, 5.0])] {
        let mut pose = bent([20.0, 10.0, 0.0, 5.0]);
        pose.add(&reference, &reference, &mask, space, &chain());
        same(&pose, [20.0, 10.0, 0.0, 5.0]);
        pose.add(&bent([0.0, 40.0, 30.0, 60.0]), &reference, &mask, space, &chain());
        same(&pose, expected);
    }
}

#[test]
fn a_local_additive_turns_about_the_joints_own_axis() {
    let mut pose = Pose::rest(&chain());
    pose.set_local(0, Transform { rotation: Quat::from_rotation_y(90_f32.to_radians()), ..Transform::IDENTITY });
    pose.add(&bent([90.0, 0.0, 0.0, 0.0]), &bent([0.0; 4]), &Mask::new([1.0]), Space::Local, &chain());
    // A bow while facing +X goes toward +X.
    assert!((pose.local(0).rotation * Vec3::Y).distance(Vec3::X) < 1e-5);
}
