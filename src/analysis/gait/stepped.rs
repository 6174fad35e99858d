//! Clips that jump from pose to pose: STEP keys, or keys that repeat each pose, as animation on twos is baked.
//!
//! Their feet stand still and then leap, so they have a speed only from one pose to the next.

use crate::runtime::pose::{Clip, Interpolation, Track};
use std::sync::Arc;

/// Keys repeat their poses if no more than this share of them bring a new one.
const MOST_NEW_POSES: f32 = 0.67;
/// A pose that is held for longer than this is a pause, and part of the motion.
const LONGEST_HOLD_SECONDS: f32 = 0.2;
/// Two keys that differ by less than this are the same.
const SAME_VALUE: f32 = 1e-6;

pub struct Stepped {
    /// The clip, going in straight lines from each pose to the next.
    pub smooth: Clip,
    /// The clip's own keys.
    pub keys: Vec<SteppedKey>,
    pub interpolation: Interpolation,
}

pub struct SteppedKey {
    pub time: f32,
    /// When its pose was first shown.
    pub since: f32,
}

impl Stepped {
    /// None for a clip that moves smoothly.
    pub fn of(clip: &Clip) -> Option<Self> {
        let moving: Vec<&Track> = clip.tracks.iter().filter(|track| track.moves()).collect();
        let densest = moving.iter().max_by_key(|track| track.times.len())?;
        let keys = keys_of(&densest.times, &moving);
        let tracks = match repeated_poses(&keys) {
            Some(times) => clip.tracks.iter().map(|track| through(track, &times)).collect(),
            None if densest.interpolation == Interpolation::Step => clip.tracks.iter().map(without_steps).collect(),
            None => return None,
        };
        let mut smooth = clip.clone();
        smooth.tracks = Arc::new(tracks);
        let has_step_keys = densest.interpolation == Interpolation::Step;
        let interpolation = if has_step_keys { Interpolation::Step } else { Interpolation::Linear };
        Some(Self { smooth, keys, interpolation })
    }
}

fn keys_of(times: &[f32], moving: &[&Track]) -> Vec<SteppedKey> {
    let mut since = times[0];
    let mut keys = Vec::with_capacity(times.len());
    for &time in times {
        if moving.iter().any(|track| !track.sample(time).abs_diff_eq(track.sample(since), SAME_VALUE)) {
            since = time;
        }
        keys.push(SteppedKey { time, since });
    }
    keys
}

/// The time of each new pose, where many keys only repeat the one before.
fn repeated_poses(keys: &[SteppedKey]) -> Option<Vec<f32>> {
    let mut times: Vec<f32> = keys.iter().map(|key| key.since).collect();
    times.dedup();
    let many_repeat = times.len() as f32 <= MOST_NEW_POSES * keys.len() as f32;
    let never_pauses = keys.iter().all(|key| key.time - key.since < LONGEST_HOLD_SECONDS);
    (many_repeat && never_pauses).then_some(times)
}

/// The track in straight lines through its values at `times`.
fn through(track: &Track, times: &[f32]) -> Track {
    let values = times.iter().map(|&time| track.sample(time)).collect();
    Track { interpolation: Interpolation::Linear, times: times.to_vec(), values, ..*track }
}

fn without_steps(track: &Track) -> Track {
    match track.interpolation {
        Interpolation::Step => Track { interpolation: Interpolation::Linear, ..track.clone() },
        _ => track.clone(),
    }
}
