//! Plays a gait set: weights and a rate for each speed, on one phase.

use super::{
    LocomotionOutput, Span,
    table::{Between, clip_time, cycles_at, playback_rate},
};
use crate::{
    math::{decay_along, phase_of, short_way},
    preset::{GaitClip, Locomotion, record::HUGE},
};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct GaitSet {
    settings: Arc<Locomotion>,
    /// Smoothed, so that a jump in the input is no jump in the pose.
    speed: f32,
    cycles: f64,
    feet: Vec<Foot>,
    /// Room for each gait's share of what moves.
    shares: Vec<f64>,
}

#[derive(Clone, Debug)]
struct Foot {
    /// The phase at which it lands in each gait, taken the short way from the slowest's.
    landing_phases: Vec<f64>,
    /// The cycle in which it last landed.
    landed_in: Option<f64>,
}

impl Foot {
    fn new(gaits: &[GaitClip], foot: usize) -> Self {
        let slowest = gaits[0].footfalls[foot];
        let phase = |gait: &GaitClip| slowest + short_way(360.0 * slowest, 360.0 * gait.footfalls[foot]) / 360.0;
        Self { landing_phases: gaits.iter().map(phase).collect(), landed_in: None }
    }

    /// Whether it has landed again, with the set `cycles` past the phase at which it lands.
    fn lands(&mut self, cycles: f64) -> bool {
        if self.landed_in.is_some_and(|last| cycles < last + 1.0) {
            return false;
        }
        self.landed_in.replace(cycles.floor()).is_some()
    }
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
        Self {
            settings: Arc::new(settings.without_authoring()),
            speed: 0.0,
            cycles: 0.0,
            shares: vec![0.0; settings.gaits.len()],
            feet: (0..feet).map(|foot| Foot::new(&settings.gaits, foot)).collect(),
        }
    }

    /// Goes on from where an earlier set was.
    pub(super) fn resume(&mut self, old: &Self, old_output: &LocomotionOutput, output: &mut LocomotionOutput) {
        self.speed = old.speed;
        self.cycles = old.cycles;
        for foot in 0..self.feet.len().min(old.feet.len()) {
            self.feet[foot].landed_in = old.feet[foot].landed_in;
            output.landed[foot] = old_output.landed[foot];
            output.footfalls[foot] = old_output.footfalls[foot];
        }
    }

    /// Goes on from a line that was at `phase` of a `clip` that lasts `seconds`. Where that is one of the gaits, it goes on
    /// from the same time.
    pub(super) fn take_over(&mut self, speed: f64, clip: &str, phase: f64, seconds: f64) {
        self.snap_to(speed);
        let gait = self.settings.gaits.iter().find(|gait| gait.clip == clip);
        self.cycles = gait.map_or(phase, |gait| cycles_at(gait, phase * seconds));
    }

    /// Plays `speed` at once, with no smoothing.
    fn snap_to(&mut self, speed: f64) {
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
        let shares = &mut self.shares;
        rows.share_among_gaits(shares);
        let cycle_seconds: f64 =
            shares.iter().zip(&settings.gaits).map(|(share, gait)| share * gait.cycle_seconds).sum();
        self.cycles += f64::from(span.seconds) * rows.playback_rate(settings) / cycle_seconds;

        for (index, foot) in self.feet.iter_mut().enumerate() {
            let landing_phase: f64 = shares.iter().zip(&foot.landing_phases).map(|(share, phase)| share * phase).sum();
            if foot.lands(self.cycles - landing_phase) {
                output.landed[index] = true;
                output.footfalls[index] = output.footfalls[index].wrapping_add(1);
            }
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
        let rate = rows.playback_rate(settings);
        output.playback_rate = rate as f32;
        output.anim_speed = (rate * settings.normal_rate()) as f32;
        output.phase = phase_of(self.cycles);
        output.lift = rows.value(|row| row.lift) as f32;
        let gait_weights = &output.weights[1..];
        let heaviest = (0..gait_weights.len()).max_by(|&a, &b| gait_weights[a].total_cmp(&gait_weights[b]));
        output.segment = heaviest.filter(|_| rate > 0.0);
    }
}
