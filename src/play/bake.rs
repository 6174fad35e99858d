//! A take as a clip.

use super::{Performer, character::Character, player::Player};
use crate::{
    import::model::Model,
    runtime::pose::{Clip, Interpolation, Pose, Track, Transform, clip::Property},
};
use glam::{Affine3A, Quat, Vec4};

/// Frames times joints. A bake of more would not fit in memory.
const MOST_KEYS: f64 = 1.5e7;

/// The take's poses as a clip named `take`, with a key at each frame. What stays at rest gets no track.
pub fn bake<P: Performer>(player: Player<P>, character: &Character, fps: f64) -> Result<Clip, String> {
    let joints = character.model.skeleton.joints();
    if player.duration() * fps * joints.len() as f64 > MOST_KEYS {
        return Err(format!("the take is too long to bake for {} joints; shorten it, or lower --fps", joints.len()));
    }
    let (mut times, mut poses) = (Vec::new(), Vec::new());
    let Ok(()) = player.run::<std::convert::Infallible>(fps, |time, player| {
        times.push(time as f32);
        poses.push(player.performer.pose(character));
        Ok(())
    });
    let duration = times[times.len() - 1];
    let mut tracks = Vec::new();
    for (joint, property) in (0..joints.len()).flat_map(|joint| Property::ALL.map(|property| (joint, property))) {
        let value = |transform: Transform| match property {
            Property::Translation => transform.translation.extend(0.0),
            Property::Rotation => Vec4::from(transform.rotation),
            Property::Scale => transform.scale.extend(0.0),
        };
        let mut values: Vec<Vec4> = poses.iter().map(|pose| value(pose.local(joint))).collect();
        // Some engines do not take the short way between q and −q.
        for key in (1..values.len()).filter(|_| property == Property::Rotation) {
            values[key] = values[key] * values[key].dot(values[key - 1]).signum();
        }
        let is_constant = values.iter().all(|other| other.abs_diff_eq(values[0], 1e-7));
        // At least one track is kept, so that even a take that stands still has its length.
        if !is_constant
            || !values[0].abs_diff_eq(value(joints[joint].rest), 1e-7)
            || (tracks.is_empty() && joint + 1 == joints.len())
        {
            let mut times = if is_constant { vec![0.0, duration] } else { times.clone() };
            times.dedup();
            values.truncate(times.len());
            tracks.push(
                Track::new(joint, property, Interpolation::Linear, times, values)
                    .map_err(|error| format!("the pose overflows: {error}"))?,
            );
        }
    }
    Clip::new("take", duration, tracks).map_err(|error| error.to_string())
}

/// Moves the whole of a posed model by a rigid motion in its own space.
pub(super) fn move_roots(pose: &mut Pose, model: &Model, motion: Affine3A) {
    let skeleton = &model.skeleton;
    // A skinned mesh follows its joints, and its own node must not be animated.
    let is_only_skin = |node: usize| {
        model.parts.iter().any(|part| part.node == node && part.skin.is_some()) && skeleton.subtree(node).count() == 1
    };
    for root in (0..skeleton.joints().len()).filter(|&node| skeleton.parent(node).is_none() && !is_only_skin(node)) {
        let local = pose.local(root);
        let rotation = (Quat::from_mat3a(&motion.matrix3) * local.rotation).normalize();
        pose.set_local(root, Transform { translation: motion.transform_point3(local.translation), rotation, ..local });
    }
}
