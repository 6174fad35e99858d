use crate::support::*;
use animtune::{
    glam::{Quat, Vec3},
    runtime::pose::{Joint, Pose, Skeleton, Transform, TwoBoneChain},
};
use proptest::prelude::*;

const LEG: TwoBoneChain = TwoBoneChain { upper: 1, middle: 2, end: 3 };

/// A straight leg with bones of 3 and 4, hanging from the origin under `armature`.
fn leg(armature: Transform) -> Skeleton {
    let bone = |parent, length: f32| Joint::new("", Some(parent), Transform::from_translation(Vec3::NEG_Y * length));
    Skeleton::new(vec![Joint::new("", None, armature), bone(0, 0.0), bone(1, 3.0), bone(2, 4.0)]).unwrap()
}

fn solved(skeleton: &Skeleton, target: Vec3, bend: Vec3) -> [Vec3; 2] {
    let mut pose = Pose::rest(skeleton);
    LEG.reach(skeleton, &mut pose, target, bend);
    [2, 3].map(|joint| pose.model_matrix(skeleton, joint).translation.into())
}

#[test]
fn a_leg_bends_into_a_three_four_five_triangle_on_the_asked_side() {
    let [knee, ankle] = solved(&leg(Transform::IDENTITY), Vec3::NEG_Y * 5.0, Vec3::Z);
    assert!(
        knee.distance(Vec3::new(0.0, -1.8, 2.4)) < 1e-4 && ankle.distance(Vec3::NEG_Y * 5.0) < 1e-4,
        "{knee} {ankle}"
    );
}

#[test]
fn a_target_out_of_reach_is_pointed_at_and_a_bad_one_ignored() {
    let skeleton = leg(Transform::IDENTITY);
    assert!(solved(&skeleton, Vec3::X * 50.0, Vec3::Z)[1].distance(Vec3::X * 7.0) < 1e-4);
    near(solved(&skeleton, Vec3::ZERO, Vec3::Z)[1].length(), 1.0, 1e-4);
    near(solved(&skeleton, Vec3::NEG_Y * 5.0, Vec3::Y)[1].y, -5.0, 1e-4);
    assert_eq!(solved(&skeleton, Vec3::NAN, Vec3::Z)[1], Vec3::NEG_Y * 7.0);
}

#[test]
fn a_blend_is_exact_at_its_ends_and_turns_the_short_way() {
    let from = Transform { rotation: Quat::from_rotation_y(170_f32.to_radians()), ..Transform::IDENTITY };
    let to =
        Transform { rotation: Quat::from_rotation_y(-170_f32.to_radians()), ..Transform::from_translation(Vec3::X) };
    assert_eq!((from.mix(&to, 0.0), from.mix(&to, 1.0)), (from, to));
    assert!(from.mix(&to, 0.5).matrix().transform_point3(Vec3::Z).distance(Vec3::new(0.5, 0.0, -1.0)) < 1e-5);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_target_in_reach_is_reached_under_a_scaled_or_mirrored_armature(
        (yaw, pitch, distance) in (-3.0_f32..3.0, -1.5_f32..1.5, 1.2_f32..6.9),
        scale in prop::sample::select(vec![Vec3::ONE, Vec3::splat(0.01), Vec3::new(-2.0, 2.0, 2.0)]),
    ) {
        let skeleton = leg(Transform { rotation: Quat::from_rotation_x(1.0), scale, translation: Vec3::ZERO });
        let target = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) * Vec3::Z * distance * scale.y;
        let [knee, ankle] = solved(&skeleton, target, Vec3::Y);
        prop_assert!(ankle.distance(target) < 1e-3 * scale.y);
        prop_assert!((knee.length() - 3.0 * scale.y).abs() < 1e-3 * scale.y && knee.reject_from(target).y > 0.0);
    }
}
