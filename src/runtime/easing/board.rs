//! The board's smaller motions: the cursor, a highlight and the camera.

use super::{
    Ease, MotionState,
    glide::{Glide, Timing},
};
use crate::{
    math::{decay, decay_along},
    preset::{CameraMotion, CursorMotion, HighlightMotion},
    runtime::ticker::Ticker,
};
use glam::{DVec3, Vec2, Vec3};
use std::f32::consts::LN_2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub position: Vec2,
    pub scale: f32,
    target: Vec2,
}

impl Default for Cursor {
    fn default() -> Self {
        Self { position: Vec2::ZERO, scale: 1.0, target: Vec2::ZERO }
    }
}

impl Cursor {
    pub fn step(&mut self, settings: &CursorMotion, target: Vec2, is_highlighted: bool, dt: f32) {
        let (from, scale) = (
            std::mem::replace(&mut self.target, target),
            if is_highlighted { settings.highlighted_scale as f32 } else { 1.0 },
        );
        let [follow_speed, scale_speed] = [settings.follow_speed, settings.scale_speed].map(|speed| speed as f32);
        if settings.classic || dt == 0.0 {
            self.position = self.position.lerp(target, (dt * follow_speed).min(1.0));
            self.scale += (scale - self.scale) * (dt * scale_speed).min(1.0);
        } else {
            self.position = [0, 1]
                .map(|axis| decay_along(self.position[axis], from[axis], target[axis], LN_2 / follow_speed, dt))
                .into();
            self.scale = decay(self.scale, scale, LN_2 / scale_speed, dt);
        }
    }

    pub fn state(&self) -> MotionState {
        MotionState {
            position: Vec3::new(self.position.x, 0.0, self.position.y),
            scale: Vec3::splat(self.scale),
            ..MotionState::default()
        }
    }
}

/// A highlight, which pops up and shrinks away. An [`EasingController`](super::EasingController) has one; get one for each
/// tile from [`highlight`](super::EasingController::highlight).
#[derive(Clone, Debug)]
pub struct Highlight {
    /// For shrinking, and for popping.
    timings: [Timing; 2],
    /// Its scale, in X.
    glide: Glide,
}

impl Highlight {
    pub(super) fn new(settings: &HighlightMotion) -> Self {
        let timings = [(&settings.shrink, settings.shrink_seconds), (&settings.pop, settings.pop_seconds)];
        Self {
            timings: timings.map(|(curve, seconds)| Timing { ease: Ease::of_valid(curve), seconds }),
            glide: Glide::at_rest(DVec3::ZERO),
        }
    }

    /// The same highlight, hidden; or in the state of `old`.
    pub(crate) fn resumed(&self, old: Option<&Self>) -> Self {
        Self { timings: self.timings.clone(), glide: old.map_or(Glide::at_rest(DVec3::ZERO), |old| old.glide) }
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.glide.to.x > 0.0
    }

    /// Advances by `dt` seconds, at the end of which it is shown or not. Its scale is the state's.
    pub fn step(&mut self, is_shown: bool, dt: f32) -> MotionState {
        let [present, next] = [self.is_shown(), is_shown].map(|is_shown| &self.timings[usize::from(is_shown)]);
        self.glide.advance(present, Ticker::seconds(dt));
        if is_shown != self.is_shown() {
            self.glide.retarget(present, DVec3::X * f64::from(is_shown), next, 0.0);
        }
        self.state()
    }

    pub(crate) fn state(&self) -> MotionState {
        let timing = &self.timings[usize::from(self.is_shown())];
        // A curve that overshoots must not turn it inside out.
        let (scale, progress) = (self.glide.value(timing).x.max(0.0) as f32, self.glide.progress(timing) as f32);
        MotionState { scale: Vec3::splat(scale), progress, ..MotionState::default() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Swing {
    pub timing: Timing,
    swings: bool,
    delay: f64,
    distance: f64,
    height: f64,
    /// Degrees about Y, in X. At 0 the camera is at +Z.
    pub yaw: Glide,
}

impl Swing {
    pub(super) fn new(settings: &CameraMotion, old: Option<&Self>) -> Self {
        let CameraMotion { swings, delay, seconds, distance, height, .. } = *settings;
        let yaw = old.map_or(Glide::at_rest(DVec3::ZERO), |old| old.yaw);
        Self { timing: Timing { ease: Ease::of_valid(&settings.swing), seconds }, swings, delay, distance, height, yaw }
    }

    pub(super) fn advance(&mut self, dt: f64) {
        self.yaw.advance(&self.timing, dt);
    }

    /// Sends it on to `side`, always the same way round.
    pub(super) fn turn_to(&mut self, side: u8) {
        if self.swings && (self.yaw.to.x / 180.0) % 2.0 != f64::from(side) {
            self.yaw.retarget(&self.timing, self.yaw.to + DVec3::X * 180.0, &self.timing, self.delay);
        }
    }

    pub(super) fn state(&self) -> MotionState {
        self.state_of(self.yaw.value(&self.timing).x, self.yaw.progress(&self.timing))
    }

    pub fn state_of(&self, yaw: f64, progress: f64) -> MotionState {
        let (sin, cos) = yaw.to_radians().sin_cos();
        MotionState {
            position: DVec3::new(self.distance * sin, self.height, self.distance * cos).as_vec3(),
            degrees: DVec3::new(-self.height.atan2(self.distance).to_degrees(), yaw, 0.0).as_vec3(),
            progress: progress as f32,
            ..MotionState::default()
        }
    }
}
