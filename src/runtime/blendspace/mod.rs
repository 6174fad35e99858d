//! From inputs to pose weights, a boost and fidgets.

mod bound_fidget;
mod fidgets;
mod rig;
mod smoothing;
mod stage;

pub use rig::BlendspaceRig;
pub use stage::BlendspaceStage;

use super::{
    Channel, ChannelKind, Controller,
    ticker::{TICKS_PER_SECOND, Ticker},
};
use crate::{
    math::{
        phase_of, smoothstep,
        weights::{MOST_AXES, Place, Weigher},
        within_period,
    },
    preset::{Axis, Blendspace, Preset, PresetError, SectionSettings, cells::Source},
};
use fidgets::Scheduler;
use smoothing::Smoothing;
use std::sync::Arc;

/// What the game tells a [`BlendspaceController`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BlendspaceInput {
    /// One value for each axis that an input drives, in the preset's order. The rest are ignored.
    pub values: [f32; MOST_AXES],
}

impl BlendspaceInput {
    /// An input with these values first, and zero for the rest.
    pub fn new(values: &[f32]) -> Self {
        Self { values: std::array::from_fn(|index| values.get(index).copied().unwrap_or(0.0)) }
    }
}

/// What a [`BlendspaceController`] answers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BlendspaceOutput {
    /// Where the character stands on each of the preset's axes, after smoothing.
    pub axes: [f32; MOST_AXES],
    /// One weight for each of [`BlendspaceController::poses`]. They sum to 1, whatever the boost.
    pub weights: Vec<f32>,
    /// How far the boost pose has taken over, from 0 to 1.
    pub boost: f32,
    /// How far through the transition to boost the character is. `boost` is this, eased.
    pub boost_progress: f32,
    /// One weight for each of the preset's fidgets.
    pub fidgets: Vec<f32>,
    /// How long the present one-shot has played, in seconds.
    pub fidget_time: f32,
    /// How far through their cycle the poses' clips are, in [0, 1). They share it, so they stay in step.
    pub phase: f32,
    /// The time since the first step, for motions that simply loop.
    pub seconds: f64,
}

/// Plays a preset's `blendspace` section. [`BlendspaceRig`] turns its output into a pose.
///
/// ```
/// use animtune::{preset::Preset, runtime::{BlendspaceController, BlendspaceInput, Controller}};
///
/// let preset = Preset::from_json(r#"{ "format": "animtune", "version": 1, "blendspace": {
///     "axes": [{ "name": "lean" }],
///     "poses": [{ "name": "left", "at": [-1] }, { "name": "right", "at": [1] }] } }"#)?;
/// let mut controller = BlendspaceController::from_preset(&preset)?;
/// assert_eq!(controller.step(&BlendspaceInput::new(&[0.5]), 1.0 / 60.0).weights, [0.25, 0.75]);
/// # Ok::<(), animtune::preset::PresetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct BlendspaceController {
    pub(crate) space: Arc<Space>,
    ticker: Ticker,
    /// The last input by axis, or none before the first step.
    input: Option<Place>,
    /// These four are as of the last tick: the axes, what each rate axis heads for, the boost, and the clips' pace.
    ticked: Place,
    goals: Place,
    is_boosting: bool,
    cycles_per_second: f32,
    cycles: f64,
    scheduler: Scheduler,
    output: BlendspaceOutput,
}

/// The settings, ready to play.
#[derive(Debug)]
pub(crate) struct Space {
    pub settings: Blendspace,
    names: Vec<String>,
    pub weigher: Weigher,
    /// Each pose's clip length, or zero.
    pub clip_seconds: Vec<f32>,
    /// For each axis, the one whose rate drives it.
    sources: Vec<Option<usize>>,
    smoothing: Smoothing,
    has_clips: bool,
    boost_axis: Option<usize>,
    turn_axis: Option<usize>,
}

impl Space {
    fn compile(settings: &Blendspace) -> Result<Arc<Self>, PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        let cells = settings.cells();
        let mut clip_seconds: Vec<f32> = Vec::new();
        for cell in &cells {
            clip_seconds.push(match cell.source {
                Source::Authored(index) if settings.poses[index].clip.is_empty() => 0.0,
                Source::Authored(index) => settings.poses[index].clip_seconds as f32,
                Source::Derived(sources) => {
                    sources.map(|cell| clip_seconds[cell]).into_iter().find(|&seconds| seconds > 0.0).unwrap_or(0.0)
                }
            });
        }
        Ok(Arc::new(Self {
            weigher: settings.weigher(&cells),
            names: cells.into_iter().map(|cell| cell.name).collect(),
            has_clips: clip_seconds.iter().any(|&seconds| seconds > 0.0),
            clip_seconds,
            smoothing: Smoothing::new(&settings.axes),
            sources: settings.axes.iter().map(|axis| settings.axis(&axis.rate_of)).collect(),
            boost_axis: settings.axis(&settings.boost.axis),
            turn_axis: settings.axis(&settings.fidgets.turn_axis),
            settings: settings.without_authoring(),
        }))
    }

    fn inputs(&self) -> impl Iterator<Item = (usize, &Axis)> {
        self.settings.axes.iter().enumerate().filter(|(_, axis)| axis.is_input())
    }
}

impl BlendspaceController {
    /// The names that go with [`BlendspaceOutput::weights`]: the authored poses, then the derived ones.
    pub fn poses(&self) -> &[String] {
        &self.space.names
    }

    /// Moves everything that is continuous, while the input goes from `from` to `to`.
    fn flow(&mut self, from: &Place, to: &Place, dt: f32) {
        let settings = &self.space.settings;
        self.space.smoothing.follow(&mut self.output.axes, [from, to, &self.goals], dt);
        let seconds = settings.boost.seconds as f32;
        let step = if seconds > 0.0 { dt / seconds } else { 1.0 };
        self.output.boost_progress =
            (self.output.boost_progress + if self.is_boosting { step } else { -step }).clamp(0.0, 1.0);
        self.cycles = within_period(self.cycles + f64::from(self.cycles_per_second * dt), 1.0);
        self.output.seconds += f64::from(dt);
        self.scheduler.advance(dt);
    }

    fn tick(&mut self) {
        let (space, axes) = (&*self.space, self.output.axes);
        for ((goal, axis), source) in self.goals.iter_mut().zip(&space.settings.axes).zip(&space.sources) {
            source.inspect(|&source| {
                *goal = axis.clamp((axis.gain * TICKS_PER_SECOND) as f32 * (axes[source] - self.ticked[source]))
            });
        }
        self.ticked = axes;
        self.choose_states();
        let fidgets = &self.space.settings.fidgets;
        let is_calm = self.space.turn_axis.is_none_or(|axis| axes[axis].abs() <= fidgets.turn_limit as f32);
        self.scheduler.tick(fidgets, is_calm, self.is_boosting);
    }

    /// Sets the boost, and the clips' pace: one cycle takes their weighted mean length.
    fn choose_states(&mut self) {
        let (space, boost) = (&*self.space, &self.space.settings.boost);
        let limit = boost.threshold - if self.is_boosting { boost.hysteresis } else { 0.0 };
        self.is_boosting = space.boost_axis.is_some_and(|axis| self.output.axes[axis] >= limit as f32);
        if space.has_clips {
            space.weigher.weigh(&self.output.axes, &mut self.output.weights);
            let clips = self.output.weights.iter().zip(&space.clip_seconds).filter(|(_, seconds)| **seconds > 0.0);
            let (weight, seconds) =
                clips.fold((0.0, 0.0), |sum, (weight, seconds)| (sum.0 + weight, sum.1 + weight * seconds));
            self.cycles_per_second = if seconds > 1e-9 { weight / seconds } else { 0.0 };
        }
    }

    fn refresh_output(&mut self) {
        let output = &mut self.output;
        self.space.weigher.weigh(&output.axes, &mut output.weights);
        output.boost = smoothstep(output.boost_progress);
        output.fidget_time = self.scheduler.write(&self.space.settings.fidgets, output.boost, &mut output.fidgets);
        output.phase = phase_of(self.cycles);
    }

    fn resize_output(&mut self) {
        self.output.weights.resize(self.space.names.len(), 0.0);
        self.output.fidgets.resize(self.space.settings.fidgets.list.len(), 0.0);
        self.refresh_output();
    }
}

impl Controller for BlendspaceController {
    type Settings = Blendspace;
    type Input = BlendspaceInput;
    type Output = BlendspaceOutput;

    fn new(settings: &Blendspace) -> Result<Self, PresetError> {
        let (space, home) = (Space::compile(settings)?, settings.home());
        let mut controller = Self {
            space,
            ticker: Ticker::new(),
            input: None,
            ticked: home,
            goals: home,
            is_boosting: false,
            cycles_per_second: 0.0,
            cycles: 0.0,
            scheduler: Scheduler::new(&settings.fidgets),
            output: BlendspaceOutput { axes: home, ..BlendspaceOutput::default() },
        };
        controller.resize_output();
        Ok(controller)
    }

    fn from_preset(preset: &Preset) -> Result<Self, PresetError> {
        Self::new(Blendspace::of(preset)?)
    }

    fn retune(&mut self, settings: &Blendspace) -> Result<(), PresetError> {
        let old = std::mem::replace(&mut self.space, Space::compile(settings)?);
        // An axis keeps its state by its name.
        let carry = |place: &mut Place| {
            let kept = |axis: &Axis| axis.clamp(old.settings.axis(&axis.name).map_or(0.0, |index| place[index]));
            *place = std::array::from_fn(|index| settings.axes.get(index).map_or(0.0, kept));
        };
        [&mut self.output.axes, &mut self.ticked, &mut self.goals].into_iter().chain(&mut self.input).for_each(carry);
        self.scheduler.retune(&old.settings.fidgets, &settings.fidgets);
        self.resize_output();
        Ok(())
    }

    fn step(&mut self, input: &BlendspaceInput, dt: f32) -> &BlendspaceOutput {
        let mut end = self.space.settings.home();
        self.space.inputs().zip(input.values).for_each(|((index, _), value)| end[index] = value);
        if !end.iter().all(|value| value.is_finite()) || !Ticker::accepts(dt) {
            return &self.output;
        }
        let start = self.input.replace(end).unwrap_or_else(|| {
            // The first input is where the character already is.
            self.space.inputs().for_each(|(index, axis)| self.output.axes[index] = axis.clamp(end[index]));
            self.ticked = self.output.axes;
            self.choose_states();
            self.output.boost_progress = f32::from(self.is_boosting);
            end
        });
        if dt == 0.0 {
            self.flow(&end, &end, 0.0);
        }
        let mut before = start;
        for slice in self.ticker.advance(dt) {
            let after = std::array::from_fn(|axis| start[axis] * (1.0 - slice.end) + end[axis] * slice.end);
            self.flow(&before, &after, slice.seconds);
            if slice.ends_on_tick {
                self.tick();
            }
            before = after;
        }
        self.refresh_output();
        &self.output
    }

    fn output(&self) -> &BlendspaceOutput {
        &self.output
    }

    fn input_channels(&self) -> Vec<Channel> {
        self.space.inputs().map(|(_, axis)| Channel::new(&axis.name, ChannelKind::Number, axis.home())).collect()
    }

    fn input_from(&self, cells: &[Option<f32>]) -> BlendspaceInput {
        let mut input = BlendspaceInput::default();
        for (slot, (value, (_, axis))) in input.values.iter_mut().zip(self.space.inputs()).enumerate() {
            *value = cells.get(slot).copied().flatten().unwrap_or(axis.home());
        }
        input
    }

    fn output_channels(&self) -> Vec<String> {
        let settings = &self.space.settings;
        let axes =
            settings.axes.iter().map(|axis| format!("{}{}", if axis.is_input() { "smoothed." } else { "" }, axis.name));
        let weights = self.space.names.iter().map(|name| format!("weight.{name}"));
        let fidgets = settings.fidgets.list.iter().map(|fidget| format!("fidget.{}", fidget.name));
        axes.chain(["boost".to_owned()])
            .chain(weights)
            .chain(fidgets)
            .chain(["fidget_time", "phase"].map(String::from))
            .collect()
    }

    fn write_output(&self, values: &mut Vec<f32>) {
        let output = &self.output;
        values.extend(&output.axes[..self.space.settings.axes.len()]);
        values.push(output.boost);
        values.extend(output.weights.iter().chain(&output.fidgets));
        values.extend([output.fidget_time, output.phase]);
    }
}
