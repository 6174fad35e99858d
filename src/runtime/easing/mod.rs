//! A board game's motions, and named tweens. Each is a closed form of the time since it began, so it needs no ticks.

pub(crate) mod board;
mod ease;
mod glide;
mod hop;
mod tween;

pub use board::Highlight;
pub use ease::Ease;
pub use hop::Hop;
pub use tween::Tween;

use super::{Channel, ChannelKind, Controller, axis_names, is_usable, pose::Transform, ticker::Ticker};
use crate::preset::{CursorMotion, Easing, Preset, PresetError, SectionSettings, easing::BOARD_MOTIONS};
use board::{Cursor, Swing};
use glam::{EulerRot, Quat, Vec2, Vec3};

/// Where each input starts among the channels. One for each named motion comes last.
pub(crate) mod cell {
    pub const CURSOR: usize = 0;
    pub const HIGHLIGHTED: usize = 2;
    pub const MOVE: usize = 3;
    pub const SELECT: usize = 5;
    pub const SELECT_YAW: usize = 7;
    pub const PLAY: usize = 8;
}

/// Where one motion has its object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionState {
    /// In metres.
    pub position: Vec3,
    /// Its turn about Y, then X, then Z. These count on past 360.
    pub degrees: Vec3,
    /// Along its own axes.
    pub scale: Vec3,
    /// From 0 as it starts to 1 once it is at rest.
    pub progress: f32,
}

impl Default for MotionState {
    fn default() -> Self {
        Self { position: Vec3::ZERO, degrees: Vec3::ZERO, scale: Vec3::ONE, progress: 1.0 }
    }
}

impl MotionState {
    /// The same, for a node.
    pub fn transform(&self) -> Transform {
        let [x, y, z] = self.degrees.to_array().map(|degrees| (degrees % 360.0).to_radians());
        Transform { translation: self.position, rotation: Quat::from_euler(EulerRot::YXZ, y, x, z), scale: self.scale }
    }
}

/// What the game tells an [`EasingController`]. A tile is its X and Z, from the board's centre.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EasingInput {
    /// The pointer's tile.
    pub cursor_target: Vec2,
    /// Whether that tile is highlighted.
    pub highlighted: bool,
    /// The tile of a piece that is picked now, which becomes the one that hops.
    pub select: Option<Vec2>,
    /// That piece's turn from +Z, in degrees.
    pub select_yaw: f32,
    /// The tile that the piece sets off for now.
    pub move_to: Option<Vec2>,
    /// From a take: named motions that start now, and whether each plays in reverse.
    cues: Vec<(usize, bool)>,
}

impl EasingInput {
    /// With nothing picked or moved.
    pub fn new(cursor_target: Vec2, highlighted: bool) -> Self {
        Self { cursor_target, highlighted, ..Self::default() }
    }
}

/// What an [`EasingController`] answers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EasingOutput {
    /// The cursor.
    pub cursor: MotionState,
    /// A highlight that is shown while the input's tile is highlighted.
    pub highlight: MotionState,
    /// The piece, which faces +Z and stands on its origin.
    pub hop: MotionState,
    /// The camera, which looks along its −Z.
    pub camera: MotionState,
    /// The named motions, in the preset's order.
    pub motions: Vec<MotionState>,
    /// Whose turn it is, 0 or 1. It passes as the piece lands.
    pub side: u8,
}

/// Plays a preset's `easing` section.
///
/// ```
/// use animtune::{preset::Preset, runtime::{Controller, EasingController, EasingInput}};
///
/// let preset = Preset::from_json(
///     r#"{ "format": "animtune", "version": 1, "easing": { "motions": [
///         { "name": "door", "channels": [{ "kind": "rotation", "to": { "y": 90 }, "seconds": 2 }] }] } }"#,
/// )?;
/// let mut easing = EasingController::from_preset(&preset)?;
/// easing.play("door");
/// assert_eq!(easing.step(&EasingInput::default(), 1.0).motions[0].degrees.y, 45.0);
/// # Ok::<(), animtune::preset::PresetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct EasingController {
    pub(crate) follow: CursorMotion,
    cursor: Cursor,
    highlight: Highlight,
    hop: Hop,
    pub(crate) camera: Swing,
    tweens: Vec<Tween>,
    output: EasingOutput,
}

impl EasingController {
    /// [Plays](Tween::play) a named motion. Returns whether there is one.
    pub fn play(&mut self, name: &str) -> bool {
        self.motion_mut(name).map(Tween::play).is_some()
    }

    /// A named motion.
    pub fn motion(&self, name: &str) -> Option<&Tween> {
        self.tweens.iter().find(|tween| tween.name == name)
    }

    /// A named motion, for reversing or retargeting it.
    pub fn motion_mut(&mut self, name: &str) -> Option<&mut Tween> {
        self.tweens.iter_mut().find(|tween| tween.name == name)
    }

    /// A new highlight, hidden.
    pub fn highlight(&self) -> Highlight {
        self.highlight.resumed(None)
    }

    /// The piece.
    pub fn hop(&self) -> &Hop {
        &self.hop
    }

    /// Advances the piece and the camera. The camera's time counts from the very instant of the landing.
    fn advance_move(&mut self, dt: f64) {
        let Some(since) = self.hop.advance(dt).map(|since| since.min(dt)) else { return self.camera.advance(dt) };
        self.output.side = 1 - self.output.side;
        self.camera.advance(dt - since);
        self.camera.turn_to(self.output.side);
        self.camera.advance(since);
    }

    fn refresh_output(&mut self) {
        let output = &mut self.output;
        (output.cursor, output.highlight) = (self.cursor.state(), self.highlight.state());
        (output.hop, output.camera) = (self.hop.state(), self.camera.state());
        output.motions.clear();
        output.motions.extend(self.tweens.iter().map(Tween::state));
    }
}

impl Controller for EasingController {
    type Settings = Easing;
    type Input = EasingInput;
    type Output = EasingOutput;

    fn new(settings: &Easing) -> Result<Self, PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        let mut controller = Self {
            follow: settings.cursor.clone(),
            cursor: Cursor::default(),
            highlight: Highlight::new(&settings.highlight),
            hop: Hop::new(&settings.hop),
            camera: Swing::new(&settings.camera, None),
            tweens: settings.motions.iter().map(Tween::new).collect(),
            output: EasingOutput::default(),
        };
        controller.refresh_output();
        Ok(controller)
    }

    fn from_preset(preset: &Preset) -> Result<Self, PresetError> {
        Self::new(Easing::of(preset)?)
    }

    /// A named motion keeps its state by its name.
    fn retune(&mut self, settings: &Easing) -> Result<(), PresetError> {
        let mut next = Self::new(settings)?;
        (next.cursor, next.output.side) = (self.cursor, self.output.side);
        (next.highlight, next.camera) =
            (next.highlight.resumed(Some(&self.highlight)), Swing::new(&settings.camera, Some(&self.camera)));
        next.hop.resume(&self.hop);
        for old in &self.tweens {
            next.motion_mut(&old.name).into_iter().for_each(|tween| tween.resume(old));
        }
        next.refresh_output();
        *self = next;
        Ok(())
    }

    fn step(&mut self, input: &EasingInput, dt: f32) -> &EasingOutput {
        let tiles = [Some(input.cursor_target), input.select, input.move_to];
        if !(tiles.iter().flatten().all(|tile| is_usable(tile.extend(input.select_yaw))) && Ticker::accepts(dt)) {
            return &self.output;
        }
        let seconds = Ticker::seconds(dt);
        self.cursor.step(&self.follow, input.cursor_target, input.highlighted, seconds as f32);
        self.highlight.step(input.highlighted, dt);
        self.advance_move(seconds);
        for tween in &mut self.tweens {
            tween.step(dt);
        }
        input.select.inspect(|&tile| self.hop.place(tile, input.select_yaw));
        input.move_to.inspect(|&tile| self.hop.move_to(tile));
        // A hop of no length lands at once.
        self.advance_move(0.0);
        for &(motion, reverses) in &input.cues {
            self.tweens.get_mut(motion).into_iter().for_each(if reverses { Tween::reverse } else { Tween::play });
        }
        self.refresh_output();
        &self.output
    }

    fn output(&self) -> &EasingOutput {
        &self.output
    }

    fn input_channels(&self) -> Vec<Channel> {
        let steady = [
            ("cursor_target_x", ChannelKind::Number),
            ("cursor_target_z", ChannelKind::Number),
            ("highlighted", ChannelKind::Switch),
        ];
        let events = ["move_x", "move_z", "select_x", "select_z", "select_yaw"].map(String::from);
        let events = events.into_iter().chain(self.tweens.iter().map(|tween| format!("play.{}", tween.name)));
        let steady = steady.into_iter().map(|(name, kind)| Channel::new(name, kind, 0.0));
        steady.chain(events.map(|name| Channel::new(&name, ChannelKind::Event, 0.0))).collect()
    }

    fn input_from(&self, cells: &[Option<f32>]) -> EasingInput {
        let value = |index: usize| cells.get(index).copied().flatten();
        let tile = |first: usize| {
            value(first)
                .or(value(first + 1))
                .map(|_| [first, first + 1].map(|index| value(index).unwrap_or(0.0)).into())
        };
        let cue = |motion: usize| Some((motion, value(cell::PLAY + motion).filter(|&way| way != 0.0)? < 0.0));
        EasingInput {
            cursor_target: tile(cell::CURSOR).unwrap_or_default(),
            highlighted: value(cell::HIGHLIGHTED).is_some_and(|on| on != 0.0),
            select: tile(cell::SELECT),
            select_yaw: value(cell::SELECT_YAW).unwrap_or(0.0),
            move_to: tile(cell::MOVE),
            cues: (0..self.tweens.len()).filter_map(cue).collect(),
        }
    }

    fn output_channels(&self) -> Vec<String> {
        let motions = BOARD_MOTIONS.into_iter().chain(self.tweens.iter().map(|tween| tween.name.as_str()));
        let columns = |motion: &str| {
            let vectors = ["position", "rotation", "scale"].map(|property| axis_names(&format!("{motion}.{property}")));
            vectors.into_iter().flatten().chain([format!("{motion}.progress")])
        };
        motions.flat_map(columns).chain(["side".to_owned()]).collect()
    }

    fn write_output(&self, values: &mut Vec<f32>) {
        let EasingOutput { cursor, highlight, hop, camera, motions, side } = &self.output;
        for state in [cursor, highlight, hop, camera].into_iter().chain(motions) {
            values.extend(
                [state.position, state.degrees, state.scale].iter().flat_map(Vec3::to_array).chain([state.progress]),
            );
        }
        values.push(f32::from(*side));
    }
}
