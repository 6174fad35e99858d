//! Cuts off the T-pose that many captures and exports have for a first frame.

use crate::{
    import::model::Model,
    runtime::pose::{Clip, Interpolation, Pose, Skeleton, Track},
};
use glam::Vec4;
use std::sync::Arc;

/// A first span that is longer than this is a motion, and no single frame.
const LONGEST_FRAME_SECONDS: f32 = 0.11;
/// The jump is compared with this many spans after it.
const SPANS_AFTER: usize = 6;
/// In the jump out of a T-pose, this many joints turn by this much,
const FEWEST_JOINTS: usize = 3;
const LEAST_TURN_DEGREES: f32 = 15.0;
/// and the joints together turn this many times as far as in any of those spans.
const SUDDENNESS: f32 = 3.0;
/// A T-pose is nearer to the rest pose than this share of the jump. A clip that starts with a flinch is not.
const NEAR_REST: f32 = 0.6;

/// Cuts the first frame off each clip in which it is a T-pose, and gives those clips' names.
pub fn cut_off(model: &mut Model) -> Vec<String> {
    let mut names = Vec::new();
    for clip in &mut model.clips {
        let Some(start) = second_frame_after_t_pose(&model.skeleton, clip) else { continue };
        let tracks = clip.tracks.iter().map(|track| track_from(track, start)).collect();
        let Ok(cut) = Clip::new(clip.name(), clip.duration() - start, tracks) else { continue };
        *clip = cut;
        if let Some(source) = &mut model.source {
            for morph in Arc::make_mut(source).morphs.iter_mut().filter(|morph| morph.clip == clip.name()) {
                morph.trim(start, f32::INFINITY);
            }
        }
        names.push(clip.name().to_owned());
    }
    names
}

/// The time at which the motion starts, where a T-pose comes before it.
fn second_frame_after_t_pose(skeleton: &Skeleton, clip: &Clip) -> Option<f32> {
    let densest = clip.tracks.iter().max_by_key(|track| track.times.len())?;
    let times = densest.times.get(..SPANS_AFTER + 2).filter(|times| times[1] <= LONGEST_FRAME_SECONDS)?;
    let pose_at = |&time: &f32| {
        let mut pose = Pose::rest(skeleton);
        clip.sample(time, &mut pose);
        pose
    };
    let poses: Vec<Pose> = times.iter().map(pose_at).collect();
    let whole_turn = |from: &Pose, to: &Pose| turns(skeleton, from, to).sum::<f32>();
    let jump = whole_turn(&poses[0], &poses[1]);
    let far_turns = turns(skeleton, &poses[0], &poses[1]).filter(|&turn| turn > LEAST_TURN_DEGREES.to_radians());
    let is_t_pose = far_turns.count() >= FEWEST_JOINTS
        && poses[1..].windows(2).all(|pair| jump > SUDDENNESS * whole_turn(&pair[0], &pair[1]))
        && whole_turn(&Pose::rest(skeleton), &poses[0]) < NEAR_REST * jump;
    is_t_pose.then_some(times[1])
}

/// How far each joint turns from one pose to another, in radians.
fn turns(skeleton: &Skeleton, from: &Pose, to: &Pose) -> impl Iterator<Item = f32> {
    (0..skeleton.joints().len()).map(|joint| from.local(joint).rotation.angle_between(to.local(joint).rotation))
}

/// The part of a track from `start` on, moved to begin at zero.
fn track_from(track: &Track, start: f32) -> Track {
    let values_per_key = track.values.len() / track.times.len();
    let first = track.times.partition_point(|&time| time < start);
    let mut times: Vec<f32> = track.times[first..].iter().map(|time| time - start).collect();
    let mut values = track.values[first * values_per_key..].to_vec();
    if times.first() != Some(&0.0) {
        let value = track.sample(start);
        let key = match track.interpolation {
            Interpolation::Cubic => vec![Vec4::ZERO, value, Vec4::ZERO],
            _ => vec![value],
        };
        times.insert(0, 0.0);
        values.splice(..0, key);
    }
    Track { times, values, ..*track }
}
