//! Makes a whole cycle of a clip that holds one step or less, and is meant to be followed by its mirror image.

use super::{
    poser::Poser,
    sequence::{BakeError, PoseSequence},
};
use crate::runtime::pose::{Clip, Pose, Skeleton};
use glam::Affine3A;

/// The cycle has this many keys, less one.
const SPANS: usize = 48;
/// The gap from the clip's end to its mirrored start may be this many times the way that the clip itself goes.
const WIDEST_GAP: f32 = 1.5;

/// The sum of the distances between each joint's two places.
fn distance(skeleton: &Skeleton, a: &Pose, b: &Pose) -> f32 {
    let place = |pose: &Pose, joint: usize| pose.model_matrix(skeleton, joint).translation;
    (0..skeleton.joints().len()).map(|joint| place(a, joint).distance(place(b, joint))).sum()
}

/// The clip, a blend to its mirrored start, and both again mirrored. None for a clip that does not lead toward that start.
/// `stage_from_model` stands the model facing +Z.
pub fn completed(
    skeleton: &Skeleton,
    stage_from_model: Affine3A,
    clip: &Clip,
    name: &str,
) -> Result<Option<Clip>, BakeError> {
    let pose_at = |seconds: f32| {
        let mut pose = Pose::rest(skeleton);
        clip.sample(seconds, &mut pose);
        pose
    };
    let mirrored = |pose: Pose| {
        let mut poser = Poser { skeleton, stage_from_model, pose };
        poser.mirror();
        poser.pose
    };
    let (start, end) = (pose_at(0.0), pose_at(clip.duration()));
    let next_start = mirrored(start.clone());
    let (gone, gap) = (distance(skeleton, &start, &end), distance(skeleton, &end, &next_start));
    if gap >= WIDEST_GAP * gone || gap >= distance(skeleton, &start, &next_start) {
        return Ok(None);
    }
    // The blend goes at the clip's own pace.
    let blend_seconds = clip.duration() * gap / gone;
    let step_seconds = clip.duration() + blend_seconds;
    let in_step = |share: f32| {
        let seconds = share * step_seconds;
        let mut pose = pose_at(seconds);
        if seconds > clip.duration() {
            pose.blend(&next_start, (seconds - clip.duration()) / blend_seconds);
        }
        pose
    };
    let in_cycle = |share: f64| {
        let steps = 2.0 * share.fract() as f32;
        if steps < 1.0 { in_step(steps) } else { mirrored(in_step(steps - 1.0)) }
    };
    PoseSequence::sample(skeleton, (2.0 * step_seconds).into(), SPANS, in_cycle)?.lean_clip(name, skeleton).map(Some)
}
