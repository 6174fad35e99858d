//! Reads a gait set's table, and its clips' times.

use crate::preset::{GaitClip, GaitRow, Locomotion};

/// With less weight than this on the gaits together, none is moving.
const LEAST_WEIGHT: f64 = 1e-9;

/// A table at one speed: the two rows about it, and how far it is from the first to the second.
#[derive(Clone, Copy)]
pub(crate) struct Between<'a> {
    below: &'a GaitRow,
    above: &'a GaitRow,
    share: f64,
}

impl<'a> Between<'a> {
    /// The table must have a row.
    pub fn at(table: &'a [GaitRow], speed: f64) -> Self {
        let next = table.partition_point(|row| row.speed <= speed);
        let below = &table[next.saturating_sub(1)];
        let above = &table[next.min(table.len() - 1)];
        let share = if above.speed > below.speed { (speed - below.speed) / (above.speed - below.speed) } else { 0.0 };
        Self { below, above, share }
    }

    /// One of a row's numbers.
    pub fn value(&self, of: impl Fn(&GaitRow) -> f64) -> f64 {
        of(self.below) + (of(self.above) - of(self.below)) * self.share
    }

    /// The weight of the idle clip (0) or of a gait.
    pub fn weight(&self, slot: usize) -> f64 {
        self.value(|row| row.weights[slot])
    }
}

/// As a multiplier. It is zero below the stop speed.
pub(crate) fn playback_rate(settings: &Locomotion, speed: f64) -> f64 {
    if speed < settings.stop_speed || speed == 0.0 {
        return 0.0;
    }
    let rate = Between::at(&settings.table, speed).value(|row| row.playback_rate);
    rate.clamp(settings.min_playback_rate, settings.max_playback_rate)
}

/// The mean of something over the gaits, by the weights of their slots. With none moving, it is the slowest's.
pub(crate) fn mean(gaits: &[GaitClip], weight_of: impl Fn(usize) -> f64, value: impl Fn(&GaitClip) -> f64) -> f64 {
    let mut sum = 0.0;
    let mut total = 0.0;
    for (index, gait) in gaits.iter().enumerate() {
        let weight = weight_of(index + 1);
        if weight != 0.0 {
            sum += weight * value(gait);
            total += weight;
        }
    }
    if total > LEAST_WEIGHT { sum / total } else { value(&gaits[0]) }
}

/// The time to show of a gait's clip, after so many cycles of the set.
pub(crate) fn clip_time(gait: &GaitClip, cycles: f64) -> f64 {
    // Counted in whole loops, so that rounded lengths do not drift apart.
    let loops = cycles / (gait.loop_seconds / gait.cycle_seconds).round().max(1.0);
    gait.loop_start + (gait.offset + loops.fract() * gait.loop_seconds) % gait.loop_seconds
}
