//! What the preview and its plots ask about a motion, beyond its present state.

use crate::runtime::{EasingController, Hop, MotionState, Tween};
use glam::Vec2;

/// How far through its glide one of a motion's channels is, unless it is at rest.
pub fn channel_progress(tween: &Tween, channel: usize) -> Option<f64> {
    let lane = tween.lanes.get(channel).filter(|lane| !lane.glide.is_done())?;
    Some(lane.glide.progress(&lane.timing))
}

/// Whether a motion is at its start, or bound for it.
pub fn is_back(tween: &Tween) -> bool {
    tween.lanes.iter().all(|lane| lane.heading == Some(0))
}

/// Where the camera's present swing or its last has it at `t`; or its first, where there has been none.
pub fn camera_at(controller: &EasingController, t: f64) -> MotionState {
    let swing = &controller.camera;
    let is_first = swing.yaw.from == swing.yaw.to;
    let yaw = if is_first { 180.0 * swing.timing.ease.at(t) } else { swing.yaw.value_at(&swing.timing.ease, t).x };
    swing.state_of(yaw, t)
}

/// Where the present hop or the last has the piece at `t`, if there has been one.
pub fn hop_at(hop: &Hop, t: f64) -> Option<MotionState> {
    let has_hopped = hop.is_in_the_air() || hop.seconds_since_landing.is_finite();
    has_hopped.then(|| hop.state_at(t, f64::INFINITY))
}

/// The tile that a piece is on, or bound for, and its yaw there.
pub fn hop_goal(hop: &Hop) -> (Vec2, f32) {
    let tile = Vec2::new(hop.ground.to.x as f32, hop.ground.to.z as f32);
    (tile, hop.yaw.value_at(&hop.turn.ease, 1.0).x as f32)
}
