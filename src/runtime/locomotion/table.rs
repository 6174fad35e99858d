//! Reads a gait set's table, and its clips' times.

use crate::math::within_period;
use crate::preset::{GaitClip, GaitRow, Locomotion};

/// With less weight than this on the gaits together, none is moving.
const LEAST_WEIGHT: f64 = 1e-9;

/// A table at one speed: the two rows about it, and how far it is from the first to the second.
#[derive(Clone, Copy)]
pub(crate) struct Between<'a> {
    below: &'a GaitRow,
    above: &'a GaitRow,
    share: f64,
    speed: f64,
}

impl<'a> Between<'a> {
    /// The table must have a row.
    pub fn at(table: &'a [GaitRow], speed: f64) -> Self {
        let next = table.partition_point(|row| row.speed <= speed);
        let below = &table[next.saturating_sub(1)];
        let above = &table[next.min(table.len() - 1)];
        let share = if above.speed > below.speed { (speed - below.speed) / (above.speed - below.speed) } else { 0.0 };
        Self { below, above, share, speed }
    }

    /// One of a row's numbers.
    pub fn value(&self, of: impl Fn(&GaitRow) -> f64) -> f64 {
        of(self.below) + (of(self.above) - of(self.below)) * self.share
    }

    /// The weight of the idle clip (0) or of a gait.
    pub fn weight(&self, slot: usize) -> f64 {
        self.value(|row| row.weights[slot])
    }

    /// Sets each gait's share of what moves.
    pub fn share_among_gaits(&self, shares: &mut [f64]) {
        for (gait, share) in shares.iter_mut().enumerate() {
            *share = self.weight(gait + 1);
        }
        to_shares(shares);
    }

    /// As a multiplier. It is zero below the stop speed.
    pub fn playback_rate(&self, settings: &Locomotion) -> f64 {
        if self.speed < settings.stop_speed || self.speed == 0.0 {
            return 0.0;
        }
        self.value(|row| row.playback_rate).clamp(settings.min_playback_rate, settings.max_playback_rate)
    }
}

/// See [`Between::playback_rate`].
pub(crate) fn playback_rate(settings: &Locomotion, speed: f64) -> f64 {
    Between::at(&settings.table, speed).playback_rate(settings)
}

/// Turns the gaits' weights into their shares of what moves. With none moving, the slowest has it all.
pub(crate) fn to_shares(weights: &mut [f64]) {
    let total: f64 = weights.iter().sum();
    if total > LEAST_WEIGHT {
        let per_total = total.recip();
        for weight in weights {
            *weight *= per_total;
        }
    } else {
        weights.fill(0.0);
        weights[0] = 1.0;
    }
}

/// The time to show of a gait's clip, after so many cycles of the set.
pub(crate) fn clip_time(gait: &GaitClip, cycles: f64) -> f64 {
    // Counted in whole loops, so that rounded lengths do not drift apart.
    let loops = cycles / cycles_in_loop(gait);
    gait.loop_start + within_period(gait.offset + loops * gait.loop_seconds, gait.loop_seconds)
}

/// The first count of cycles for which [`clip_time`] gives `time`.
pub(super) fn cycles_at(gait: &GaitClip, time: f64) -> f64 {
    ((time - gait.loop_start - gait.offset) / gait.loop_seconds).rem_euclid(1.0) * cycles_in_loop(gait)
}

pub(crate) fn cycles_in_loop(gait: &GaitClip) -> f64 {
    (gait.loop_seconds / gait.cycle_seconds).round().max(1.0)
}
