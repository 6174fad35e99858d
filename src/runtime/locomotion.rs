//! From a velocity to an animation speed, a phase and clip weights.

use super::{
    Channel, ChannelKind, Controller,
    gaits::{self, Stride},
    ticker::Ticker,
};
use crate::{
    math::{decay, decay_along, phase_of},
    preset::{Locomotion, Outside, Preset, PresetError, SectionSettings, Segment, record::HUGE},
};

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
    line: Line,
    ticker: Ticker,
    /// The last input, or none before the first step.
    speed: Option<f64>,
    /// The segment as of the last tick. It drives the phase and the weights.
    segment: Option<usize>,
    cycles: f64,
    idle_cycles: f64,
    stride: Stride,
    output: LocomotionOutput,
}

/// The settings, ready to play.
#[derive(Clone, Debug)]
struct Line {
    /// Never without a segment, unless it is a gait set, which has none.
    settings: Locomotion,
    /// Where segment `i` gives way to `i + 1`, and by how much that must be passed.
    borders: Vec<(f64, f64)>,
    /// The idle clip, then each moving clip once.
    clips: Vec<String>,
    seconds_per_cycle: Vec<f64>,
    clip_of_segment: Vec<usize>,
}

impl Line {
    fn compile(settings: &Locomotion) -> Result<Self, PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        let name_or = |name: &str, fallback: &str| if name.is_empty() { fallback } else { name }.to_owned();
        let mut clips = vec![name_or(&settings.idle_clip, "idle")];
        let (mut clip_of_segment, mut settings) = (Vec::new(), settings.without_authoring());
        if settings.has_gaits() {
            settings.segments.clear();
            clips.extend(settings.gaits.iter().map(|gait| gait.clip.clone()));
        }
        for segment in &settings.segments {
            let name = name_or(settings.clip_or_default(&segment.clip), "move");
            let known = clips.iter().position(|clip| *clip == name);
            clip_of_segment.push(known.unwrap_or(clips.len()));
            clips.extend(known.is_none().then_some(name));
        }
        let seconds = |name: &String| {
            let listed = settings.clips.iter().find(|clip| clip.name == *name && clip.duration > 1e-6);
            listed.map_or(1.0, |clip| clip.duration)
        };
        let border = |(pair, clips): (&[Segment], &[usize])| {
            let speed = pair[0].to.midpoint(pair[1].from);
            let (below, above) = (pair[0].at(speed), pair[1].at(speed));
            let jumps = clips[0] != clips[1] || (below - above).abs() > 1e-4 * below.abs().max(above.abs());
            (speed, if jumps { settings.hysteresis / 2.0 } else { 0.0 })
        };
        Ok(Self {
            borders: settings.segments.windows(2).zip(clip_of_segment.windows(2)).map(border).collect(),
            seconds_per_cycle: clips.iter().map(seconds).collect(),
            clips,
            clip_of_segment,
            settings,
        })
    }

    /// The segment for `speed`, for a character that was in `present`.
    fn choose(&self, present: Option<usize>, speed: f64) -> Option<usize> {
        // The input is an f32, so a speed of exactly the stop speed must be compared as one.
        if (speed as f32) < self.settings.stop_speed as f32 || speed == 0.0 {
            return None;
        }
        let Some(mut index) = present else {
            return Some(self.borders.partition_point(|&(border, _)| border as f32 <= speed as f32));
        };
        index = index.min(self.borders.len());
        while self.borders.get(index).is_some_and(|&(border, margin)| speed >= border + margin) {
            index += 1;
        }
        while self.borders[..index].last().is_some_and(|&(border, margin)| speed < border - margin) {
            index -= 1;
        }
        Some(index)
    }

    fn rate(&self, segment: Option<usize>, speed: f64) -> f64 {
        if self.settings.has_gaits() {
            return gaits::playback_rate(&self.settings, speed) * self.settings.normal_rate();
        }
        let segments = &self.settings.segments;
        let Some(segment) = segment.and_then(|index| segments.get(index)) else { return 0.0 };
        let speed = match self.settings.outside {
            Outside::Extend => speed.min(HUGE),
            Outside::Clamp => speed.max(segments[0].from).min(segments[segments.len() - 1].to),
        };
        segment.at(speed).max(0.0)
    }

    fn clip(&self, segment: Option<usize>) -> usize {
        segment.and_then(|index| self.clip_of_segment.get(index)).copied().unwrap_or(0)
    }
}

impl LocomotionController {
    /// The names that go with [`LocomotionOutput::weights`]: the idle clip first, then each moving clip. Where the
    /// preset names none, they are `idle` and `move`.
    pub fn clips(&self) -> &[String] {
        &self.line.clips
    }

    /// The line's animation speed at a steady `speed`, with no hysteresis. Both are in the preset's units.
    pub fn rate_at(&self, speed: f32) -> f32 {
        self.rate_on(self.segment_at(speed), speed)
    }

    /// The speeds at which the line may bend or jump, in rising order of segment.
    #[cfg(feature = "tools")]
    pub(crate) fn borders(&self) -> impl Iterator<Item = f64> {
        self.line.borders.iter().map(|border| border.0)
    }

    pub(crate) fn segment_at(&self, speed: f32) -> Option<usize> {
        self.line.choose(None, f64::from(speed.abs()))
    }

    pub(crate) fn rate_on(&self, segment: Option<usize>, speed: f32) -> f32 {
        self.line.rate(segment, f64::from(speed.abs())) as f32
    }

    /// Whether the segment in use names the idle clip, which then follows `phase`.
    #[cfg(feature = "tools")]
    pub(crate) fn moves_with_idle_clip(&self) -> bool {
        self.segment.is_some() && self.line.clip(self.segment) == 0
    }

    fn fade(&mut self, half_life: f32, dt: f32) {
        let active = self.line.clip(self.segment);
        let mut others = 0.0;
        for (_, weight) in self.output.weights.iter_mut().enumerate().filter(|&(index, _)| index != active) {
            let faded = decay(*weight, 0.0, half_life, dt);
            *weight = if faded < 1e-6 { 0.0 } else { faded };
            others += *weight;
        }
        self.output.weights[active] = (1.0 - others).max(0.0);
    }

    /// The rate follows the input at once, and does not wait for the next tick.
    fn refresh_output(&mut self) {
        let speed = self.speed.unwrap_or(0.0).abs();
        let segment = self.line.choose(self.segment, speed);
        let rate = self.line.rate(segment, speed);
        self.output.segment = segment;
        self.output.anim_speed = rate as f32;
        self.output.playback_rate = (rate / self.line.settings.normal_rate()) as f32;
        self.output.phase = phase_of(self.cycles);
        self.output.idle_phase = phase_of(self.idle_cycles);
        if self.line.settings.has_gaits() {
            self.stride.write(&self.line.settings, &mut self.output);
            self.output.times[0] = (self.idle_cycles * self.line.seconds_per_cycle[0]) as f32;
        }
    }

    /// Gives the output the lists that these settings need.
    fn fit_output(&mut self) {
        if self.line.settings.has_gaits() {
            self.stride.fit(&self.line.settings, &mut self.output);
        } else {
            let weights = std::mem::take(&mut self.output.weights);
            self.output = LocomotionOutput { weights, ..LocomotionOutput::default() };
        }
        self.refresh_output();
    }

    /// A set follows a smoothed speed, so that a jump in the input is no jump in the pose.
    fn step_gaits(&mut self, start: Option<f64>, end: f64, dt: f32) {
        let (settings, most) = (&self.line.settings, HUGE as f32);
        let mut before = (start.unwrap_or(end).abs() as f32).min(most);
        if start.is_none() || settings.fade_half_life == 0.0 {
            self.stride.speed = if dt == 0.0 { (end.abs() as f32).min(most) } else { before };
        }
        self.output.landed.fill(false);
        let start = start.unwrap_or(end);
        for slice in self.ticker.advance(dt) {
            let after = ((start + (end - start) * f64::from(slice.end)).abs() as f32).min(most);
            let speed = decay_along(self.stride.speed, before, after, settings.fade_half_life as f32, slice.seconds);
            self.stride.advance(settings, speed.max(0.0), slice.seconds.into(), &mut self.output);
            self.idle_cycles = (self.idle_cycles + f64::from(slice.seconds) / self.line.seconds_per_cycle[0]).fract();
            before = after;
        }
    }
}

impl Controller for LocomotionController {
    type Settings = Locomotion;
    type Input = LocomotionInput;
    type Output = LocomotionOutput;

    fn new(settings: &Locomotion) -> Result<Self, PresetError> {
        let line = Line::compile(settings)?;
        let mut weights = vec![0.0; line.clips.len()];
        weights[0] = 1.0;
        let output = LocomotionOutput { weights, ..LocomotionOutput::default() };
        let (ticker, stride) = (Ticker::new(), Stride::default());
        let mut controller =
            Self { line, ticker, speed: None, segment: None, cycles: 0.0, idle_cycles: 0.0, stride, output };
        controller.fit_output();
        Ok(controller)
    }

    fn from_preset(preset: &Preset) -> Result<Self, PresetError> {
        Self::new(Locomotion::of(preset)?)
    }

    fn retune(&mut self, settings: &Locomotion) -> Result<(), PresetError> {
        let old = std::mem::replace(&mut self.line, Line::compile(settings)?);
        let kept = |name| old.clips.iter().position(|clip| clip == name).map_or(0.0, |at| self.output.weights[at]);
        self.output.weights = self.line.clips.iter().map(kept).collect();
        self.segment = self.line.choose(self.segment, self.speed.unwrap_or(0.0).abs());
        // The weight of a clip that is gone goes to the one that now plays.
        self.fade(1.0, 0.0);
        self.fit_output();
        Ok(())
    }

    fn step(&mut self, input: &LocomotionInput, dt: f32) -> &LocomotionOutput {
        if !input.speed.is_finite() || !Ticker::accepts(dt) {
            return &self.output;
        }
        let end = f64::from(input.speed);
        let half_life = self.line.settings.fade_half_life as f32;
        let start = self.speed.replace(end);
        if self.line.settings.has_gaits() {
            self.step_gaits(start, end, dt);
            self.refresh_output();
            return &self.output;
        }
        if start.is_none() || dt == 0.0 {
            self.segment = self.line.choose(self.segment, end.abs());
            self.fade(if start.is_none() { 0.0 } else { half_life }, 0.0);
        }
        let start = start.unwrap_or(end);
        let mut before = start.abs();
        for slice in self.ticker.advance(dt) {
            let after = (start + (end - start) * f64::from(slice.end)).abs();
            let seconds = f64::from(slice.seconds);
            let playback = self.line.rate(self.segment, before.midpoint(after)) / self.line.settings.normal_rate();
            let cycle = self.line.seconds_per_cycle[self.line.clip(self.segment)];
            self.cycles = (self.cycles + seconds * playback / cycle).fract();
            self.idle_cycles = (self.idle_cycles + seconds / self.line.seconds_per_cycle[0]).fract();
            self.fade(half_life, slice.seconds);
            if slice.ends_on_tick {
                self.segment = self.line.choose(self.segment, after);
            }
            before = after;
        }
        self.refresh_output();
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
        let weights = self.line.clips.iter().map(|clip| format!("weight.{clip}"));
        let times = self.line.clips.iter().map(|clip| format!("time.{clip}"));
        let footfalls = self.line.settings.feet.iter().map(|foot| format!("footfalls.{foot}"));
        let of_gaits = times.chain(footfalls).chain(["lift".to_owned()]).filter(|_| self.line.settings.has_gaits());
        let rest = ["playback_rate", "idle_phase"].map(String::from);
        ["anim_speed", "phase"].map(String::from).into_iter().chain(weights).chain(rest).chain(of_gaits).collect()
    }

    fn write_output(&self, values: &mut Vec<f32>) {
        let output = &self.output;
        values.extend([output.anim_speed, output.phase]);
        values.extend(&output.weights);
        values.extend([output.playback_rate, output.idle_phase]);
        if self.line.settings.has_gaits() {
            values.extend(
                output
                    .times
                    .iter()
                    .copied()
                    .chain(output.footfalls.iter().map(|&count| count as f32))
                    .chain([output.lift]),
            );
        }
    }
}
