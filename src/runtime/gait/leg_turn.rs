//! Turns the legs toward the way that the character goes, and the spine back.

use crate::{
    math::plan::{about, sin_cos},
    runtime::{Body, pose::Pose},
};
use glam::{Quat, Vec3, Vec3A};

/// In radians. A smaller turn moves no joint by a visible amount.
const LEAST_TURN: f32 = 1e-5;

/// Turns the whole body by `body_turn`, and the legs by `leg_turn` more. A body with no spine turns as a whole.
pub(super) fn apply(body: &Body, body_turn: f32, leg_turn: f32, pose: &mut Pose) {
    let parts = &body.parts;
    if (body_turn + leg_turn).abs() > LEAST_TURN {
        let turn = about(Vec3::Y, body_turn + leg_turn);
        pose.move_roots(&parts.roots, turn, parts.standing.origin - turn * parts.standing.origin);
    }
    let Some(&lowest) = parts.spine.first().filter(|_| leg_turn.abs() > LEAST_TURN) else { return };
    // The upright is followed up the spine. A turn about it leaves it where it is.
    let above = pose.parent_matrix(&parts.skeleton, lowest).matrix3;
    let mut upright = (above.transpose() * Vec3A::Y).normalize_or_zero() * above.determinant().signum();
    let (sin, cos) = sin_cos(-0.5 * leg_turn / parts.spine.len() as f32);
    for &joint in &parts.spine {
        let mut local = pose.local(joint);
        let turn = Quat::from_vec4((upright * sin).extend(cos));
        upright = local.rotation.inverse() * upright;
        local.rotation = (turn * local.rotation).normalize();
        pose.set_local(joint, local);
    }
}
