//! A value on its way from one place to another, which can be sent elsewhere without a jump.

use super::Ease;
use glam::DVec3;

/// Times this close to a start or an end are at it, so that rounding does not pick the side.
const INSTANT: f64 = 1e-6;

/// A curve that starts faster than this, in goals per duration, keeps the rest as a kick: to cancel it all would send the
/// value backward.
const STEEPEST_START: f64 = 6.0;

#[derive(Clone, Debug)]
pub(crate) struct Timing {
    pub ease: Ease,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Glide {
    pub from: DVec3,
    pub to: DVec3,
    /// What the curve's first velocity lacked of the one that the value had, per duration. It fades out.
    carry: DVec3,
    /// Seconds since it began: negative while it waits, and infinite once it has arrived.
    pub clock: f64,
}

impl Glide {
    pub fn at_rest(value: DVec3) -> Self {
        Self { from: value, to: value, carry: DVec3::ZERO, clock: f64::INFINITY }
    }

    pub fn is_done(&self) -> bool {
        self.clock.is_infinite()
    }

    pub fn progress(&self, timing: &Timing) -> f64 {
        if self.clock >= timing.seconds - INSTANT { 1.0 } else { (self.clock / timing.seconds).max(0.0) }
    }

    pub fn value_at(&self, ease: &Ease, t: f64) -> DVec3 {
        let share = ease.at(t);
        if t >= 1.0 && share == 1.0 {
            self.to
        } else {
            self.from + (self.to - self.from) * share + self.carry * t * (1.0 - t).powi(3)
        }
    }

    pub fn value(&self, timing: &Timing) -> DVec3 {
        self.value_at(&timing.ease, self.progress(timing))
    }

    /// Gives how long ago it arrived, if that was within this step.
    pub fn advance(&mut self, timing: &Timing, dt: f64) -> Option<f64> {
        self.clock += dt;
        let arrives = !self.is_done() && self.progress(timing) == 1.0;
        arrives.then(|| (std::mem::replace(&mut self.clock, f64::INFINITY) - timing.seconds).max(0.0))
    }

    /// Sends it to `goal` by `next`. If it is moving, it goes at once and keeps its velocity; otherwise after `delay`.
    pub fn retarget(&mut self, present: &Timing, goal: DVec3, next: &Timing, delay: f64) {
        const BLINK: f64 = 1e-5;
        let (t, value) = (self.progress(present), self.value(present));
        *self = if t > 0.0 && t < 1.0 {
            let earlier = (t - BLINK).max(0.0);
            let velocity =
                (value - self.value_at(&present.ease, earlier)) / (t - earlier) * (next.seconds / present.seconds);
            let kick = (next.ease.at(BLINK) / BLINK).clamp(-STEEPEST_START, STEEPEST_START);
            // Caught on a step, or on a far shorter channel, it must not be flung far beyond both goals.
            let most = 2.0 * STEEPEST_START * self.from.distance(self.to).max(goal.distance(value));
            Self { from: value, to: goal, carry: (velocity - (goal - value) * kick).clamp_length_max(most), clock: 0.0 }
        } else if self.clock <= 0.0 && value == goal {
            // It is called back before it has set off.
            Self::at_rest(goal)
        } else {
            Self { from: value, to: goal, carry: DVec3::ZERO, clock: -delay }
        };
    }
}
