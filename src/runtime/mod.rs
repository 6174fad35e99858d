//! What a game links.
//!
//! Controllers turn input into numbers, and stages turn numbers into a [`pose`]. An [`Animator`] runs both for one
//! character on a [`Body`], and is the place to start.

mod aim;

mod air;
mod any_controller;
pub(crate) mod binding;
mod blendspace;
pub(crate) mod body;
pub(crate) mod character;
pub(crate) mod easing;
mod feet;
mod gait;

pub(crate) mod hierarchy;
pub(crate) mod locomotion;
pub mod pose;
pub mod scene;
pub(crate) mod terrain;
mod ticker;
#[cfg(feature = "watch")]
mod watch;

pub use aim::{AimController, AimInput, AimOutput, AimRig, AimStage};

pub use air::{AirController, AirFlow, AirInput, AirOutput, AirRider, Ground};
pub use any_controller::AnyController;
pub use blendspace::{BlendspaceController, BlendspaceInput, BlendspaceOutput, BlendspaceRig, BlendspaceStage};
pub use body::{Body, BodyError, BodyLeg};
pub use character::{Animator, AnimatorInput, CharacterController, FeetStage, FiredEvent, Shot};
pub use easing::{Ease, EasingController, EasingInput, EasingOutput, Highlight, Hop, MotionState, Tween};
pub use feet::{FootState, Footfall};
pub use gait::GaitMix;
pub use hierarchy::{HierarchyController, HierarchyInput, HierarchyOutput, HierarchyRig, PartState};
pub use locomotion::{LocomotionController, LocomotionInput, LocomotionOutput, LocomotionStage};
pub use terrain::{Surface, Terrain};
#[cfg(feature = "watch")]
pub use watch::{PresetWatcher, WatchError};

use crate::preset::{Preset, PresetError};

/// A compiled section of a preset.
///
/// Once compiled, a controller cannot panic and does not allocate in [`step`](Self::step). It treats input as linear
/// across a step, so the frame rate does not change its results.
pub trait Controller: Clone {
    /// The section of a preset that this plays.
    type Settings;
    /// What the game says each frame.
    type Input;
    /// What the game gets back.
    type Output;

    /// Validates `settings` and compiles them.
    fn new(settings: &Self::Settings) -> Result<Self, PresetError>;

    /// Compiles this controller's section of `preset`.
    fn from_preset(preset: &Preset) -> Result<Self, PresetError>;

    /// Takes new settings and keeps the state, so that nothing pops. On an error nothing changes.
    fn retune(&mut self, settings: &Self::Settings) -> Result<(), PresetError>;

    /// Advances by `dt` seconds, at the end of which the input is `input`.
    ///
    /// A `dt` of zero is a jump in the input. A `dt` above ten seconds counts as ten. If a number is not finite, or
    /// `dt` is negative, the step is ignored and the last output stands.
    fn step(&mut self, input: &Self::Input, dt: f32) -> &Self::Output;

    /// The result of the last step.
    fn output(&self) -> &Self::Output;

    /// The input as named numbers, in the order that [`input_from`](Self::input_from) takes them.
    fn input_channels(&self) -> Vec<Channel>;

    /// An input from one cell per input channel. An empty cell is the channel's default, or an event that does not fire.
    fn input_from(&self, cells: &[Option<f32>]) -> Self::Input;

    /// The names of the output's numbers, in the order of [`write_output`](Self::write_output).
    fn output_channels(&self) -> Vec<String>;

    /// Appends the last output to `values`, one number per output channel.
    fn write_output(&self, values: &mut Vec<f32>);
}

/// One named number of a controller's input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Channel {
    /// Its column in a take.
    pub name: String,
    /// How it behaves between a take's rows.
    pub kind: ChannelKind,
    /// Its value where a take does not give one.
    pub default: f32,
}

impl Channel {
    pub(crate) fn new(name: &str, kind: ChannelKind, default: f32) -> Self {
        Self { name: name.to_owned(), kind, default }
    }

    /// The three channels of a vector.
    pub(crate) fn vector(name: &str, default: glam::Vec3) -> [Self; 3] {
        [0, 1, 2].map(|axis| Self::new(&axis_names(name)[axis], ChannelKind::Number, default[axis]))
    }
}

/// How an input behaves between a take's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChannelKind {
    /// It changes linearly.
    Number,
    /// It holds, as 0 or 1.
    Switch,
    /// It fires once, at its row.
    Event,
}

fn axis_names(name: &str) -> [String; 3] {
    ['x', 'y', 'z'].map(|axis| format!("{name}_{axis}"))
}

/// The vector in three cells from `first` on, with `default` where they are empty.
pub(crate) fn vector_from(cells: &[Option<f32>], first: usize, default: glam::Vec3) -> glam::Vec3 {
    [0, 1, 2].map(|axis| cells.get(first + axis).copied().flatten().unwrap_or(default[axis])).into()
}

/// Whether a vector from the game is finite, and small enough to calculate with.
fn is_usable(vector: glam::Vec3) -> bool {
    vector.abs().cmple(glam::Vec3::splat(crate::preset::record::HUGE as f32)).all()
}
