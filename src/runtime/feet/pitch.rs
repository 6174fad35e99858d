//! Pitches a body that has front and hind legs, so that both reach a slope.

use super::goal::FootGoal;
use crate::{
    math::plan::{at_height, toward},
    runtime::{Body, pose::Pose},
};
use glam::{Quat, Vec3, Vec3Swizzles};

/// As a share of a leg's length: feet that are spread less than this along the body say little about the slope.
const LEAST_SPREAD: f32 = 0.15;

/// In radians, uphill: the slope of the ground under the feet, along the way `yaw` in the world.
pub(super) fn under_feet(goals: &[FootGoal], yaw: f32, leg_length: f32) -> f32 {
    let along = |goal: &FootGoal| (goal.sole - goals[0].sole).xz().dot(toward(yaw));
    let middle = goals.iter().map(along).sum::<f32>() / goals.len() as f32;
    // The line of least squares.
    let mut moment = 0.0;
    let mut spread = (LEAST_SPREAD * leg_length).powi(2);
    for goal in goals {
        moment += (along(goal) - middle) * (goal.ground_height - goals[0].ground_height);
        spread += (along(goal) - middle).powi(2);
    }
    (moment / spread).atan()
}

/// Raises the nose by `angle` about the height of the hips, for a body that is turned by `turn` from the character's facing.
/// Gives that rotation in the character's space.
pub(super) fn apply(angle: f32, turn: f32, hip_height: f32, body: &Body, pose: &mut Pose) -> Quat {
    let axis = at_height(toward(turn), 0.0).cross(Vec3::Y);
    let model_from_character = body.character_from_model().inverse();
    let in_model = Quat::from_axis_angle(model_from_character.transform_vector3(axis).normalize(), angle);
    let pivot = model_from_character.transform_point3(Vec3::Y * hip_height);
    pose.move_roots(&body.parts.roots, in_model, pivot - in_model * pivot);
    Quat::from_axis_angle(axis, angle)
}
