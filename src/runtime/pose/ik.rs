//! Two-bone inverse kinematics, for legs and arms.

use super::{Pose, Skeleton};
use glam::{Affine3A, Mat3, Quat, Vec3};

/// Three joints, each below the one before: a hip, a knee and an ankle, or a shoulder, an elbow and a wrist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TwoBoneChain {
    /// The hip or the shoulder.
    pub upper: usize,
    /// The knee or the elbow.
    pub middle: usize,
    /// The ankle or the wrist.
    pub end: usize,
}

impl TwoBoneChain {
    /// Puts the end joint at the place and the turn of `model_from_end`, as near as the limb reaches. The limb goes on
    /// bending the way that it does, and one that is straight bends toward +Z.
    pub fn plant(&self, skeleton: &Skeleton, pose: &mut Pose, model_from_end: Affine3A) {
        let [root, middle, end] =
            [self.upper, self.middle, self.end].map(|joint| Vec3::from(pose.model_matrix(skeleton, joint).translation));
        let bent = (middle - root).reject_from(end - root);
        let bend = if bent.length() > 1e-3 * root.distance(middle) { bent } else { Vec3::Z };
        self.reach(skeleton, pose, model_from_end.translation.into(), bend);
        pose.orient(skeleton, self.end, model_from_end.matrix3);
    }

    /// Turns the upper and middle joints so that the end reaches `target`, with the middle joint bending toward the
    /// direction `bend`. Both are in model space. Bones keep their lengths, so a target out of reach is pointed at.
    /// A chain with a bone of no length, or a number that is not finite, leaves the pose as it is.
    pub fn reach(&self, skeleton: &Skeleton, pose: &mut Pose, target: Vec3, bend: Vec3) {
        // Each turn is worked out in its joint's parent space, so that a mirrored or scaled armature needs no care.
        let base_from_model = pose.parent_matrix(skeleton, self.upper).inverse();
        let place = |pose: &Pose, joint| Vec3::from((base_from_model * pose.model_matrix(skeleton, joint)).translation);
        let root = place(pose, self.upper);
        let (to_middle, to_end) = (place(pose, self.middle) - root, place(pose, self.end) - root);
        let to_target = base_from_model.transform_point3(target) - root;
        let bend = base_from_model.transform_vector3(bend);
        let (upper, lower) = (to_middle.length(), to_end.distance(to_middle));
        if !(upper > 0.0 && lower > 0.0 && to_target.is_finite() && bend.is_finite()) {
            return;
        }
        let upper_direction = to_middle / upper;

        // A bent limb keeps its hinge. A straight one has none yet, and takes it from `bend`.
        let bent_side = -(to_end - to_middle).reject_from_normalized(upper_direction);
        let side = perpendicular(upper_direction, if bent_side.length() > 1e-3 * lower { bent_side } else { bend });
        // The law of cosines, for the angle by which the lower bone leaves the upper bone's line.
        let cos =
            ((to_target.length_squared() - upper * upper - lower * lower) / (2.0 * upper * lower)).clamp(-1.0, 1.0);
        let new_lower = upper_direction * cos - side * (1.0 - cos * cos).sqrt();
        let knee_from_base = (base_from_model * pose.parent_matrix(skeleton, self.middle)).inverse();
        let in_knee = |direction| knee_from_base.transform_vector3(direction).normalize_or_zero();
        let hinge = Quat::from_rotation_arc(in_knee(to_end - to_middle), in_knee(new_lower));

        let reach = (to_middle + new_lower * lower).normalize_or(upper_direction);
        let frame = |along: Vec3, side: Vec3| {
            let side = perpendicular(along, side);
            Quat::from_mat3(&Mat3::from_cols(along, side, along.cross(side)))
        };
        let plane_side = upper_direction.cross(side).cross(reach);
        let swing = frame(to_target.normalize_or(reach), bend) * frame(reach, plane_side).inverse();
        if hinge.is_finite() && swing.is_finite() {
            for (joint, turn) in [(self.middle, hinge), (self.upper, swing)] {
                let mut local = pose.local(joint);
                local.rotation = (turn * local.rotation).normalize();
                pose.set_local(joint, local);
            }
        }
    }
}

/// The unit vector nearest to `toward` that is perpendicular to the unit vector `axis`.
fn perpendicular(axis: Vec3, toward: Vec3) -> Vec3 {
    let across = toward.reject_from_normalized(axis);
    if across.length() > 1e-5 * toward.length() { across.normalize() } else { axis.any_orthonormal_vector() }
}
