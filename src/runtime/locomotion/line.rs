//! Plays a line: one clip at a time, at the rate that its segment gives.

use super::{LocomotionOutput, Span, listed_seconds};
use crate::{
    math::{decay, phase_of},
    preset::{Locomotion, Outside, record::HUGE},
};
use std::sync::Arc;

/// Rates on the two sides of a border that differ by more than this share make a jump.
const JUMP_SHARE: f64 = 1e-4;

/// A clip that has faded below this weight is gone.
const LEAST_WEIGHT: f32 = 1e-6;

/// Where one segment gives way to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Border {
    pub speed: f64,
    /// By how much it must be passed.
    margin: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// Never without a segment.
    settings: Arc<Locomotion>,
    pub borders: Vec<Border>,
    /// For each segment, its clip's place among the controller's.
    slot_of_segment: Vec<usize>,
    /// The length of each of the controller's clips.
    seconds: Vec<f64>,
    /// The segment as of the last tick. It drives the phase and the weights.
    segment: Option<usize>,
    /// In [0, 1).
    cycles: f64,
}

impl Line {
    /// Adds the segments' clips to `clips`. The settings must have no errors.
    pub(super) fn new(settings: &Locomotion, clips: &mut Vec<String>) -> Self {
        let mut slot_of_segment = Vec::new();
        for name in settings.moving_clips() {
            let name = if name.is_empty() { "move" } else { name };
            let slot = clips.iter().position(|clip| clip == name).unwrap_or(clips.len());
            if slot == clips.len() {
                clips.push(name.to_owned());
            }
            slot_of_segment.push(slot);
        }
        let mut borders = Vec::new();
        for (index, [below, above]) in settings.segments.array_windows().enumerate() {
            let speed = below.to.midpoint(above.from);
            let larger_rate = below.at(speed).abs().max(above.at(speed).abs());
            let jumps = slot_of_segment[index] != slot_of_segment[index + 1]
                || (below.at(speed) - above.at(speed)).abs() > JUMP_SHARE * larger_rate;
            borders.push(Border { speed, margin: if jumps { settings.hysteresis / 2.0 } else { 0.0 } });
        }
        Self {
            settings: Arc::new(settings.without_authoring()),
            borders,
            slot_of_segment,
            seconds: clips.iter().map(|clip| listed_seconds(settings, clip)).collect(),
            segment: None,
            cycles: 0.0,
        }
    }

    /// Goes on from where an earlier line was, if there was one.
    pub(super) fn resume(&mut self, old: Option<&Self>, speed: f64, output: &mut LocomotionOutput) {
        self.cycles = old.map_or(0.0, |old| old.cycles);
        self.segment = self.choose(old.and_then(|old| old.segment), speed);
        // No time passes, but the weight of a clip that is gone goes to the one that now plays.
        self.fade(1.0, 0.0, &mut output.weights);
    }

    /// The clip that plays, as its place among the controller's and its length.
    pub(super) fn playing(&self) -> (usize, f64) {
        let slot = self.slot(self.segment);
        (slot, self.seconds[slot])
    }

    pub(super) fn set_phase(&mut self, phase: f64) {
        self.cycles = phase.rem_euclid(1.0).fract();
    }

    /// The segment for `speed`, for a character that was in `present`. There is none while it idles.
    pub fn choose(&self, present: Option<usize>, speed: f64) -> Option<usize> {
        // The input is an f32, so a speed of exactly the stop speed must be compared as one.
        if (speed as f32) < self.settings.stop_speed as f32 || speed == 0.0 {
            return None;
        }
        let Some(present) = present else {
            return Some(self.borders.partition_point(|border| border.speed as f32 <= speed as f32));
        };
        let mut index = present.min(self.borders.len());
        while self.borders.get(index).is_some_and(|border| speed >= border.speed + border.margin) {
            index += 1;
        }
        while self.borders[..index].last().is_some_and(|border| speed < border.speed - border.margin) {
            index -= 1;
        }
        Some(index)
    }

    /// A segment's animation speed, in the preset's unit.
    pub fn rate(&self, segment: Option<usize>, speed: f64) -> f64 {
        let segments = &self.settings.segments;
        let Some(segment) = segment.and_then(|index| segments.get(index)) else { return 0.0 };
        let speed = match self.settings.outside {
            Outside::Extend => speed.min(HUGE),
            Outside::Clamp => speed.max(segments[0].from).min(segments[segments.len() - 1].to),
        };
        segment.at(speed).max(0.0)
    }

    /// The place among the controller's clips of the one that a segment plays.
    fn slot(&self, segment: Option<usize>) -> usize {
        segment.and_then(|index| self.slot_of_segment.get(index)).copied().unwrap_or(0)
    }

    /// The segments that play the idle clip.
    pub(super) fn idle_segments(&self) -> Vec<usize> {
        (0..self.slot_of_segment.len()).filter(|&segment| self.slot_of_segment[segment] == 0).collect()
    }

    fn fade(&self, half_life: f32, dt: f32, weights: &mut [f32]) {
        let active = self.slot(self.segment);
        let mut others = 0.0;
        for (slot, weight) in weights.iter_mut().enumerate() {
            if slot != active {
                let faded = decay(*weight, 0.0, half_life, dt);
                *weight = if faded < LEAST_WEIGHT { 0.0 } else { faded };
                others += *weight;
            }
        }
        weights[active] = (1.0 - others).max(0.0);
    }

    /// The first step starts in its segment, with no fade. A `jump` in the speed does not wait for a tick.
    pub(super) fn begin_step(&mut self, is_first: bool, speed: f64, jump: Option<f64>, output: &mut LocomotionOutput) {
        if is_first || jump.is_some() {
            self.segment = self.choose(self.segment, jump.unwrap_or(speed));
            let half_life = if is_first { 0.0 } else { self.settings.fade_half_life as f32 };
            self.fade(half_life, 0.0, &mut output.weights);
        }
    }

    pub(super) fn advance(&mut self, span: &Span, output: &mut LocomotionOutput) {
        let rate = self.rate(self.segment, span.from_speed.midpoint(span.to_speed));
        let played_seconds = f64::from(span.seconds) * (rate / self.settings.normal_rate());
        let slot = self.slot(self.segment);
        self.cycles = (self.cycles + played_seconds / self.seconds[slot]).fract();
        self.fade(self.settings.fade_half_life as f32, span.seconds, &mut output.weights);
        if span.ends_on_tick {
            self.segment = self.choose(self.segment, span.to_speed);
        }
    }

    /// The rate follows the input at once, and does not wait for the next tick.
    pub(super) fn write(&self, speed: f64, output: &mut LocomotionOutput) {
        output.segment = self.choose(self.segment, speed);
        let rate = self.rate(output.segment, speed);
        output.anim_speed = rate as f32;
        output.playback_rate = (rate / self.settings.normal_rate()) as f32;
        output.phase = phase_of(self.cycles);
    }
}
