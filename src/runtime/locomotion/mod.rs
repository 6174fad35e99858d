//! From a velocity to an animation speed, a phase and clip weights.

mod gait_set;
pub(crate) mod line;
mod stage;
pub(crate) mod table;

pub use stage::LocomotionStage;

use super::{Channel, ChannelKind, Controller, ticker::Ticker};
use crate::{
    math::phase_of,
    preset::{Locomotion, LocomotionKind, Preset, PresetError, SectionSettings},
};
use gait_set::GaitSet;
use line::Line;

/// A clip that the preset gives no length counts as this long, and so does one with less than the least.
const UNLISTED_SECONDS: f64 = 1.0;
const LEAST_SECONDS: f64 = 1e-6;

/// What the game tells a [`LocomotionController`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LocomotionInput {
    /// The character's velocity, in the preset's `speed_unit`. Its sign is ignored.
    pub speed: f32,
}

impl LocomotionInput {
    /// An input with this velocity, in the preset's `speed_unit`.
    pub fn new(speed: f32) -> Self {
        Self { speed }
    }
}

/// What a [`LocomotionController`] answers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LocomotionOutput {
    /// How fast to play the moving clip, in the preset's `rate_unit`. Never negative, and zero while idling.
    pub anim_speed: f32,
    /// `anim_speed` as a multiplier, whatever the preset's unit.
    pub playback_rate: f32,
    /// How far through their cycle the moving clips are, in [0, 1).
    pub phase: f32,
    /// How far through its cycle the idle clip is, in [0, 1). It always plays at its own speed.
    pub idle_phase: f32,
    /// The segment in use, or a set's heaviest gait; none while idling.
    pub segment: Option<usize>,
    /// One weight for each of [`LocomotionController::clips`]. They sum to 1.
    pub weights: Vec<f32>,
    /// For a gait set: the time to show of each of those clips, in seconds.
    pub times: Vec<f32>,
    /// For a gait set: how far to raise the character, in metres, so that its blended feet do not sink.
    pub lift: f32,
    /// For a gait set: whether each of the preset's `feet` landed in this step.
    pub landed: Vec<bool>,
    /// For a gait set: how many times each has landed.
    pub footfalls: Vec<u32>,
}

/// Plays a preset's `locomotion` section.
///
/// ```
/// use animtune::{preset::Preset, runtime::{Controller, LocomotionController, LocomotionInput}};
///
/// let preset = Preset::from_json(r#"{ "format": "animtune", "version": 1, "locomotion":
///     { "segments": [{ "from": 0.5, "to": 6.5, "slope": 2.9, "intercept": 0.56 }] } }"#)?;
/// let mut controller = LocomotionController::from_preset(&preset)?;
/// let output = controller.step(&LocomotionInput::new(2.0), 1.0 / 60.0);
/// assert!((output.anim_speed - 6.36).abs() < 1e-5);
/// # Ok::<(), animtune::preset::PresetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LocomotionController {
    pub(crate) mode: Mode,
    /// The idle clip, then each moving clip once.
    clips: Vec<String>,
    idle_seconds: f64,
    ticker: Ticker,
    /// The last input, or none before the first step.
    speed: Option<f64>,
    idle_cycles: f64,
    output: LocomotionOutput,
}

/// The two ways from a speed to an animation.
#[derive(Clone, Debug)]
pub(crate) enum Mode {
    Line(Line),
    Gaits(GaitSet),
}

/// A part of a step that ends at a tick or at the step's end, with the speed at each end. Speeds have no sign.
struct Span {
    seconds: f32,
    from_speed: f64,
    to_speed: f64,
    ends_on_tick: bool,
}

fn listed_seconds(settings: &Locomotion, clip: &str) -> f64 {
    let listed = settings.clips.iter().find(|listed| listed.name == clip && listed.duration > LEAST_SECONDS);
    listed.map_or(UNLISTED_SECONDS, |listed| listed.duration)
}

impl LocomotionController {
    /// The names that go with [`LocomotionOutput::weights`]: the idle clip first, then each moving clip. Where the
    /// preset names none, they are `idle` and `move`.
    pub fn clips(&self) -> &[String] {
        &self.clips
    }

    /// The line's animation speed at a steady `speed`, with no hysteresis. Both are in the preset's units.
    pub fn rate_at(&self, speed: f32) -> f32 {
        let speed = f64::from(speed.abs());
        match &self.mode {
            Mode::Line(line) => line.rate(line.choose(None, speed), speed) as f32,
            Mode::Gaits(set) => set.rate(speed) as f32,
        }
    }

    /// Advances by `dt`, in which the speed goes evenly from the last one to `end`.
    fn advance(&mut self, end: f64, dt: f32) {
        let start = self.speed.replace(end);
        let is_first = start.is_none();
        let start = start.unwrap_or(end);
        let speed_at = |share: f32| start + (end - start) * f64::from(share);
        let mut from_speed = speed_at(0.0).abs();
        // A step of no length is a jump in the input.
        let jump = (dt == 0.0).then_some(end.abs());
        match &mut self.mode {
            Mode::Line(line) => line.begin_step(is_first, from_speed, jump, &mut self.output),
            Mode::Gaits(set) => set.begin_step(is_first, jump.unwrap_or(from_speed), &mut self.output),
        }
        for slice in self.ticker.advance(dt) {
            let to_speed = speed_at(slice.end).abs();
            let span = Span { seconds: slice.seconds, from_speed, to_speed, ends_on_tick: slice.ends_on_tick };
            match &mut self.mode {
                Mode::Line(line) => line.advance(&span, &mut self.output),
                Mode::Gaits(set) => set.advance(&span, &mut self.output),
            }
            from_speed = to_speed;
        }
        self.idle_cycles = (self.idle_cycles + Ticker::seconds(dt) / self.idle_seconds).fract();
        self.refresh_output();
    }

    fn refresh_output(&mut self) {
        self.output.idle_phase = phase_of(self.idle_cycles);
        match &self.mode {
            Mode::Line(line) => line.write(self.speed.unwrap_or(0.0).abs(), &mut self.output),
            Mode::Gaits(set) => set.write(self.idle_cycles * self.idle_seconds, &mut self.output),
        }
    }
}

impl Controller for LocomotionController {
    type Settings = Locomotion;
    type Input = LocomotionInput;
    type Output = LocomotionOutput;

    fn new(settings: &Locomotion) -> Result<Self, PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        let idle = if settings.idle_clip.is_empty() { "idle" } else { &settings.idle_clip };
        let mut clips = vec![idle.to_owned()];
        let mut output = LocomotionOutput::default();
        let mode = match settings.kind {
            LocomotionKind::Line => Mode::Line(Line::new(settings, &mut clips)),
            LocomotionKind::Gaits => Mode::Gaits(GaitSet::new(settings, &mut clips, &mut output)),
        };
        output.weights = vec![0.0; clips.len()];
        output.weights[0] = 1.0;
        let idle_seconds = listed_seconds(settings, idle);
        let mut controller =
            Self { mode, clips, idle_seconds, ticker: Ticker::new(), speed: None, idle_cycles: 0.0, output };
        controller.refresh_output();
        Ok(controller)
    }

    fn from_preset(preset: &Preset) -> Result<Self, PresetError> {
        Self::new(Locomotion::of(preset)?)
    }

    fn retune(&mut self, settings: &Locomotion) -> Result<(), PresetError> {
        let old = std::mem::replace(self, Self::new(settings)?);
        for (weight, name) in self.output.weights.iter_mut().zip(&self.clips) {
            *weight = old.clips.iter().position(|clip| clip == name).map_or(0.0, |slot| old.output.weights[slot]);
        }
        let speed = old.speed.unwrap_or(0.0).abs();
        match (&mut self.mode, &old.mode) {
            (Mode::Line(line), Mode::Line(old_line)) => line.resume(Some(old_line), speed, &mut self.output),
            (Mode::Line(line), Mode::Gaits(_)) => {
                line.resume(None, speed, &mut self.output);
                let (slot, seconds) = line.playing();
                let shown = old.clips.iter().position(|clip| *clip == self.clips[slot]);
                line.set_phase(
                    shown.map_or(old.output.phase.into(), |shown| f64::from(old.output.times[shown]) / seconds),
                );
            }
            (Mode::Gaits(set), Mode::Gaits(old_set)) => set.resume(old_set, &old.output, &mut self.output),
            (Mode::Gaits(set), Mode::Line(old_line)) => {
                let (slot, seconds) = old_line.playing();
                set.take_over(speed, &old.clips[slot], old.output.phase.into(), seconds);
            }
        }
        self.ticker = old.ticker;
        self.speed = old.speed;
        self.idle_cycles = old.idle_cycles;
        self.refresh_output();
        Ok(())
    }

    fn step(&mut self, input: &LocomotionInput, dt: f32) -> &LocomotionOutput {
        if input.speed.is_finite() && Ticker::accepts(dt) {
            self.advance(input.speed.into(), dt);
        }
        &self.output
    }

    fn output(&self) -> &LocomotionOutput {
        &self.output
    }

    fn input_channels(&self) -> Vec<Channel> {
        vec![Channel::new("speed", ChannelKind::Number, 0.0)]
    }

    fn input_from(&self, cells: &[Option<f32>]) -> LocomotionInput {
        LocomotionInput::new(cells.first().copied().flatten().unwrap_or(0.0))
    }

    fn output_channels(&self) -> Vec<String> {
        let mut names = vec!["anim_speed".to_owned(), "phase".to_owned()];
        names.extend(self.clips.iter().map(|clip| format!("weight.{clip}")));
        names.extend(["playback_rate".to_owned(), "idle_phase".to_owned()]);
        if let Mode::Gaits(set) = &self.mode {
            names.extend(self.clips.iter().map(|clip| format!("time.{clip}")));
            names.extend(set.feet().iter().map(|foot| format!("footfalls.{foot}")));
            names.push("lift".to_owned());
        }
        names
    }

    fn write_output(&self, values: &mut Vec<f32>) {
        let output = &self.output;
        values.extend([output.anim_speed, output.phase]);
        values.extend(&output.weights);
        values.extend([output.playback_rate, output.idle_phase]);
        if let Mode::Gaits(_) = &self.mode {
            values.extend(&output.times);
            values.extend(output.footfalls.iter().map(|&count| count as f32));
            values.push(output.lift);
        }
    }
}
