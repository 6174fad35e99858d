//! Plays a gait set's table: weights and a rate for each speed, on one phase.

use super::LocomotionOutput;
use crate::{
    math::{phase_of, short_way},
    preset::{GaitClip, GaitRow, Locomotion},
};

/// The two rows about a speed, and how far it is from the first to the second.
pub(crate) fn rows_about(table: &[GaitRow], speed: f64) -> (&GaitRow, &GaitRow, f64) {
    let next = table.partition_point(|row| row.speed <= speed);
    let (below, above) = (&table[next.saturating_sub(1)], &table[next.min(table.len() - 1)]);
    (below, above, if above.speed > below.speed { (speed - below.speed) / (above.speed - below.speed) } else { 0.0 })
}

/// One of a row's numbers at a speed.
pub(crate) fn at(table: &[GaitRow], speed: f64, value: impl Fn(&GaitRow) -> f64) -> f64 {
    let (below, above, share) = rows_about(table, speed);
    value(below) + (value(above) - value(below)) * share
}

pub(crate) fn playback_rate(settings: &Locomotion, speed: f64) -> f64 {
    let rate = at(&settings.table, speed, |row| row.playback_rate)
        .clamp(settings.min_playback_rate, settings.max_playback_rate);
    if speed < settings.stop_speed || speed == 0.0 { 0.0 } else { rate }
}

/// The mean of something over the gaits, by their weights. With none moving, it is the slowest's.
pub(crate) fn mean(gaits: &[GaitClip], weight: impl Fn(usize) -> f64, value: impl Fn(&GaitClip) -> f64) -> f64 {
    let (sum, total) = gaits.iter().enumerate().fold((0.0, 0.0), |(sum, total), (index, gait)| {
        (sum + weight(index + 1) * value(gait), total + weight(index + 1))
    });
    if total > 1e-9 { sum / total } else { value(&gaits[0]) }
}

/// The time to show of a gait's clip, after so many cycles of the set.
pub(crate) fn clip_time(gait: &GaitClip, cycles: f64) -> f64 {
    // Counted in whole loops, so that rounded lengths do not drift apart.
    let loops = cycles / (gait.loop_seconds / gait.cycle_seconds).round().max(1.0);
    gait.loop_start + (gait.offset + loops.fract() * gait.loop_seconds) % gait.loop_seconds
}

/// Where a set is in its play.
#[derive(Clone, Debug, Default)]
pub(super) struct Stride {
    /// Smoothed.
    pub speed: f32,
    cycles: f64,
    /// For each foot, the cycle in which it last landed.
    landed_in: Vec<Option<f64>>,
}

impl Stride {
    /// Fits the state and the output to a set.
    pub fn fit(&mut self, settings: &Locomotion, output: &mut LocomotionOutput) {
        self.landed_in.resize(settings.feet.len(), None);
        output.landed.resize(settings.feet.len(), false);
        output.footfalls.resize(settings.feet.len(), 0);
        output.times.resize(settings.gaits.len() + 1, 0.0);
    }

    /// Plays `seconds`, by the end of which the smoothed speed is `speed`.
    pub fn advance(&mut self, settings: &Locomotion, speed: f32, seconds: f64, output: &mut LocomotionOutput) {
        let middle = f64::from(std::mem::replace(&mut self.speed, speed).midpoint(speed));
        let weight = |clip: usize| at(&settings.table, middle, |row| row.weights[clip]);
        self.cycles +=
            seconds * playback_rate(settings, middle) / mean(&settings.gaits, weight, |gait| gait.cycle_seconds);
        for (foot, landed_in) in self.landed_in.iter_mut().enumerate() {
            let first = settings.gaits[0].footfalls[foot];
            let phase = first
                + mean(&settings.gaits, weight, |gait| short_way(360.0 * first, 360.0 * gait.footfalls[foot]) / 360.0);
            let cycle = (self.cycles - phase).floor();
            if landed_in.is_some_and(|last| cycle > last) {
                (output.landed[foot], output.footfalls[foot]) = (true, output.footfalls[foot].wrapping_add(1));
            }
            *landed_in = Some(landed_in.map_or(cycle, |last| last.max(cycle)));
        }
    }

    pub fn write(&self, settings: &Locomotion, output: &mut LocomotionOutput) {
        let speed = f64::from(self.speed);
        for (clip, weight) in output.weights.iter_mut().enumerate() {
            *weight = at(&settings.table, speed, |row| row.weights[clip]) as f32;
        }
        for (time, gait) in output.times[1..].iter_mut().zip(&settings.gaits) {
            *time = clip_time(gait, self.cycles) as f32;
        }
        let rate = playback_rate(settings, speed);
        (output.playback_rate, output.anim_speed) = (rate as f32, (rate * settings.normal_rate()) as f32);
        (output.phase, output.lift) = (phase_of(self.cycles), at(&settings.table, speed, |row| row.lift) as f32);
        let heaviest = || (1..output.weights.len()).max_by(|&a, &b| output.weights[a].total_cmp(&output.weights[b]));
        output.segment = heaviest().filter(|_| rate > 0.0).map(|clip| clip - 1);
    }
}
