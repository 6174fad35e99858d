//! Has left and right change places in a clip.

use super::frames::Frames;
use crate::{analysis::body_plan::Matrices, clips::poser::twins, runtime::pose::Transform};
use glam::{Affine3A, Vec3};

/// As a share of the body's height: a joint that would be moved by less keeps the length of its own bone.
const SAME_BONE: f32 = 0.002;

/// Each joint is turned from the T-pose as its twin was, in the mirror. One with no twin, such as a prop, keeps its keys.
pub fn mirror(frames: &mut Frames<'_>) {
    let (rig, skeleton) = (frames.subject.rig, frames.skeleton());
    let turn = Affine3A::from_quat(rig.turn());
    let rest_place = |joint: usize| Vec3::from(rig.t_pose[joint].translation);
    let lowest = frames.subject.body.iter().map(|&joint| rest_place(joint).y).fold(0.0, f32::min);
    let middle = rig.plan.as_ref().map_or(Vec3::ZERO, |plan| plan.centre(&rest_place)).with_y(lowest);
    let standing: Matrices =
        rig.t_pose.iter().map(|&joint| turn.inverse() * Affine3A::from_translation(-middle) * joint).collect();
    let twins = twins(skeleton, &standing);
    let flip = turn * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)) * turn.inverse();

    for frame in 0..frames.poses.len() {
        let before = frames.matrices(frame);
        let pose = &mut frames.poses[frame];
        for &joint in skeleton.parents_first() {
            let Some(twin) = twins[joint] else { continue };
            pose.set_local(joint, Transform { scale: pose.local(joint).scale, ..skeleton.joints()[joint].rest });
            let turned = before[twin].matrix3 * rig.t_pose[twin].matrix3.inverse();
            pose.orient(skeleton, joint, flip.matrix3 * turned * flip.matrix3 * rig.t_pose[joint].matrix3);
            let goal = flip.transform_point3(before[twin].translation.into());
            let shift = goal - Vec3::from(pose.model_matrix(skeleton, joint).translation);
            if frames.carriers.contains(&joint) || shift.length() > SAME_BONE * frames.subject.height {
                pose.shift(skeleton, joint, shift);
            }
        }
    }
}
