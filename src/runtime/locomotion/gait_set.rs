//! Plays a gait set: weights and a rate for each speed, on one phase.

use super::{
    LocomotionOutput, Span,
    table::{Between, clip_time, mean, playback_rate},
};
use crate::{
    math::{decay_along, phase_of, short_way},
    preset::{Locomotion, record::HUGE},
};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct GaitSet {
    settings: Arc<Locomotion>,
    /// Smoothed, so that a jump in the input is no jump in the pose.
    speed: f32,
    cycles: f64,
    /// For each foot, the cycle in which it last landed.
    landed_in: Vec<Option<f64>>,
}

fn bounded(speed: f64) -> f32 {
    speed.min(HUGE) as f32
}

impl GaitSet {
    /// Adds the gaits' clips to `clips`, and a set's lists to `output`. The settings must have no errors.
    pub(super) fn new(settings: &Locomotion, clips: &mut Vec<String>, output: &mut LocomotionOutput) -> Self {
        let feet = settings.feet.len();
        clips.extend(settings.gaits.iter().map(|gait| gait.clip.clone()));
        output.landed = vec![false; feet];
        output.footfalls = vec![0; feet];
        output.times = vec![0.0; clips.len()];
        Self { settings: Arc::new(settings.without_authoring()), speed: 0.0, cycles: 0.0, landed_in: vec![None; feet] }
    }

    /// Goes on from where an earlier set was.
    pub(super) fn resume(&mut self, old: &Self, old_output: &LocomotionOutput, output: &mut LocomotionOutput) {
        self.speed = old.speed;
        self.cycles = old.cycles;
        for foot in 0..self.landed_in.len().min(old.landed_in.len()) {
            self.landed_in[foot] = old.landed_in[foot];
            output.landed[foot] = old_output.landed[foot];
            output.footfalls[foot] = old_output.footfalls[foot];
        }
    }

    /// Plays `speed` at once, with no smoothing.
    pub(super) fn snap_to(&mut self, speed: f64) {
        self.speed = bounded(speed);
    }

    pub fn feet(&self) -> &[String] {
        &self.settings.feet
    }

    /// The animation speed at a steady speed, in the preset's unit.
    pub(super) fn rate(&self, speed: f64) -> f64 {
        playback_rate(&self.settings, speed) * self.settings.normal_rate()
    }

    pub(super) fn begin_step(&mut self, is_first: bool, speed: f64, output: &mut LocomotionOutput) {
        if is_first || self.settings.fade_half_life == 0.0 {
            self.snap_to(speed);
        }
        output.landed.fill(false);
    }

    pub(super) fn advance(&mut self, span: &Span, output: &mut LocomotionOutput) {
        let settings = &*self.settings;
        let before = self.speed;
        let half_life = settings.fade_half_life as f32;
        self.speed =
            decay_along(before, bounded(span.from_speed), bounded(span.to_speed), half_life, span.seconds).max(0.0);

        let middle = f64::from(before.midpoint(self.speed));
        let rows = Between::at(&settings.table, middle);
        let cycle_seconds = mean(&settings.gaits, |slot| rows.weight(slot), |gait| gait.cycle_seconds);
        self.cycles += f64::from(span.seconds) * playback_rate(settings, middle) / cycle_seconds;

        for (foot, landed_in) in self.landed_in.iter_mut().enumerate() {
            let cycle = (self.cycles - landing_phase(settings, rows, foot)).floor();
            if landed_in.is_some_and(|last| cycle > last) {
                output.landed[foot] = true;
                output.footfalls[foot] = output.footfalls[foot].wrapping_add(1);
            }
            *landed_in = Some(landed_in.map_or(cycle, |last| last.max(cycle)));
        }
    }

    /// `idle_time` is the time to show of the idle clip.
    pub(super) fn write(&self, idle_time: f64, output: &mut LocomotionOutput) {
        let settings = &*self.settings;
        let speed = f64::from(self.speed);
        let rows = Between::at(&settings.table, speed);
        for (slot, weight) in output.weights.iter_mut().enumerate() {
            *weight = rows.weight(slot) as f32;
        }
        output.times[0] = idle_time as f32;
        for (time, gait) in output.times[1..].iter_mut().zip(&settings.gaits) {
            *time = clip_time(gait, self.cycles) as f32;
        }
        let rate = playback_rate(settings, speed);
        output.playback_rate = rate as f32;
        output.anim_speed = (rate * settings.normal_rate()) as f32;
        output.phase = phase_of(self.cycles);
        output.lift = rows.value(|row| row.lift) as f32;
        let gait_weights = &output.weights[1..];
        let heaviest = (0..gait_weights.len()).max_by(|&a, &b| gait_weights[a].total_cmp(&gait_weights[b]));
        output.segment = heaviest.filter(|_| rate > 0.0);
    }
}

/// The phase at which a foot lands in a blend: the mean of the gaits' own, each taken the short way from the slowest's.
fn landing_phase(settings: &Locomotion, rows: Between<'_>, foot: usize) -> f64 {
    let slowest = settings.gaits[0].footfalls[foot];
    let lead = mean(
        &settings.gaits,
        |slot| rows.weight(slot),
        |gait| short_way(360.0 * slowest, 360.0 * gait.footfalls[foot]) / 360.0,
    );
    slowest + lead
}
