//! Air currents, with a simple character that walks, jumps, falls and rides them.

mod field;
mod position;
mod rider;

pub use rider::{AirFlow, AirRider};

use super::{
    Channel, ChannelKind, Controller, axis_names, is_usable,
    ticker::{TICKS_PER_SECOND, Ticker},
    vector_from,
};
use crate::{
    math::remaining,
    preset::{Air, Preset, PresetError, SectionSettings},
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use position::Position;
use std::{fmt::Debug, sync::Arc};

const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// On the ground, the gap to the stick's velocity halves in this time.
const GRIP_HALF_LIFE: f32 = 0.06;

/// A walker keeps to ground that drops by less than this in a tick. In metres.
const STEP_DOWN: f32 = 0.05;

/// What an [`AirController`]'s character stands on.
pub trait Ground: Debug + Send + Sync {
    /// The height of the highest surface at or below `point`.
    fn height_below(&self, point: Vec3) -> Option<f32>;
}

/// What the game tells an [`AirController`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AirInput {
    /// The push along the world's X and Z. More than 1 counts as 1.
    pub stick: Vec2,
    /// Whether a jump starts now. It needs the ground.
    pub jump: bool,
    /// A change of velocity from outside, now.
    pub impulse: Vec3,
    /// Where to put the character's centre now, at rest.
    pub place: Option<Vec3>,
}

/// What an [`AirController`] answers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AirOutput {
    /// The character's centre.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// The current that it rides, as an index into the preset's.
    pub current: Option<usize>,
    /// How far it is from that current's centre line.
    pub distance_from_centre: f32,
    /// Whether it stands on the ground.
    pub grounded: bool,
    /// How many times it has reached a current's end. A change is the cue for a sound or a puff.
    pub spouts: u32,
}

/// Plays a preset's `air` section with its built-in character, which stands on y = 0 unless it is given a [`Ground`]. A
/// game with its own character controller uses [`AirRider`] instead.
///
/// ```
/// use animtune::{preset::Preset, runtime::{AirController, AirInput, Controller}};
///
/// let preset = Preset::from_json(r#"{ "format": "animtune", "version": 1, "air": { "start": { "y": 1 }, "currents":
///     [{ "points": [{ "position": { "y": 0 }, "speed": 6 }, { "position": { "y": 20 }, "speed": 6 }] }] } }"#)?;
/// let mut controller = AirController::from_preset(&preset)?;
/// let output = controller.step(&AirInput::default(), 1.0);
/// assert_eq!((output.current, output.position.y.round()), (Some(0), 7.0));
/// # Ok::<(), animtune::preset::PresetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct AirController {
    rider: AirRider,
    ground: Option<Arc<dyn Ground>>,
    ticker: Ticker,
    stick: Option<Vec2>,
    /// The centre at the last tick but one, and at the last.
    before: Vec3,
    last: Position,
    output: AirOutput,
}

impl AirController {
    /// Sets what the character stands on. With none, that is the plane y = 0.
    pub fn set_ground(&mut self, ground: Option<Arc<dyn Ground>>) {
        self.ground = ground;
    }

    fn tick(&mut self, stick: Vec2) {
        let mut position = self.rider.decide([self.before, self.last.rounded], stick).map_or(self.last, Position::new);
        self.before = self.last.rounded;
        match self.rider.carry(&mut position, TICK_SECONDS) {
            Some(velocity) => (self.output.velocity, self.output.grounded) = (velocity, false),
            None => self.move_freely(&mut position, stick),
        }
        self.last = position;
        self.rider.pass_time(TICK_SECONDS);
    }

    fn move_freely(&mut self, position: &mut Position, stick: Vec2) {
        let Air { gravity, walk_speed, air_control, rider_radius, .. } = self.rider.field.settings;
        let (velocity, wanted) = (self.output.velocity, stick * walk_speed as f32);
        let level = if self.output.grounded {
            wanted + (velocity.xz() - wanted) * remaining(GRIP_HALF_LIFE, TICK_SECONDS)
        } else {
            // In the air the stick only adds speed, up to a walk, so that a throw is not damped.
            let direction = stick.normalize_or_zero();
            velocity.xz()
                + direction
                    * (wanted.length() - velocity.xz().dot(direction)).clamp(0.0, air_control as f32 * TICK_SECONDS)
        };
        let mut next = Vec3::new(level.x, velocity.y - gravity as f32 * TICK_SECONDS, level.y);
        let height = position.rounded.y;
        position.move_by(velocity.midpoint(next) * TICK_SECONDS);
        // From the height that it had, so that it cannot fall through a floor in one tick.
        let above = position.rounded.with_y(height.max(position.rounded.y));
        let floor = self.ground.as_ref().map_or((above.y >= 0.0).then_some(0.0), |ground| ground.height_below(above));
        let slack = if self.output.grounded { STEP_DOWN } else { 0.0 };
        let standing = floor
            .map(|floor| floor + rider_radius as f32)
            .filter(|&standing| next.y <= 0.0 && position.rounded.y <= standing + slack);
        if let Some(standing) = standing {
            position.set_height(standing);
            next.y = 0.0;
        }
        (self.output.velocity, self.output.grounded) = (next, standing.is_some());
    }

    fn refresh_output(&mut self) {
        let position = self.before.lerp(self.last.rounded, self.ticker.share());
        let (current, distance_from_centre) =
            (self.rider.current(), self.rider.distance_from_centre(self.last.rounded));
        self.output = AirOutput { position, current, distance_from_centre, spouts: self.rider.spouts, ..self.output };
    }
}

impl Controller for AirController {
    type Settings = Air;
    type Input = AirInput;
    type Output = AirOutput;

    fn new(settings: &Air) -> Result<Self, PresetError> {
        let (rider, position) = (AirRider::new(settings)?, settings.start.to_vec3());
        Ok(Self {
            rider,
            ground: None,
            ticker: Ticker::new(),
            stick: None,
            before: position,
            last: Position::new(position),
            output: AirOutput { position, ..AirOutput::default() },
        })
    }

    fn from_preset(preset: &Preset) -> Result<Self, PresetError> {
        Self::new(Air::of(preset)?)
    }

    fn retune(&mut self, settings: &Air) -> Result<(), PresetError> {
        self.rider.retune(settings).map(|()| self.refresh_output())
    }

    fn step(&mut self, input: &AirInput, dt: f32) -> &AirOutput {
        if !(is_usable(input.stick.extend(0.0))
            && is_usable(input.impulse)
            && input.place.is_none_or(is_usable)
            && Ticker::accepts(dt))
        {
            return &self.output;
        }
        let start = self.stick.replace(input.stick).unwrap_or(input.stick);
        for slice in self.ticker.advance(dt).filter(|slice| slice.ends_on_tick) {
            self.tick(start.lerp(input.stick, slice.end).clamp_length_max(1.0));
        }
        if let Some(place) = input.place {
            self.rider.reset();
            self.before = place;
            self.last = Position::new(place);
            self.output.velocity = Vec3::ZERO;
            self.output.grounded = false;
        }
        if input.jump && self.output.grounded {
            self.rider.reset();
            (self.output.velocity.y, self.output.grounded) = (self.rider.field.settings.jump_speed as f32, false);
        }
        self.rider.push(input.impulse);
        self.output.velocity += input.impulse;
        self.refresh_output();
        &self.output
    }

    fn output(&self) -> &AirOutput {
        &self.output
    }

    fn input_channels(&self) -> Vec<Channel> {
        let events = ["jump".to_owned()].into_iter().chain(axis_names("impulse")).chain(axis_names("place"));
        let stick = ["stick_x", "stick_z"].map(|name| Channel::new(name, ChannelKind::Number, 0.0));
        stick.into_iter().chain(events.map(|name| Channel::new(&name, ChannelKind::Event, 0.0))).collect()
    }

    fn input_from(&self, cells: &[Option<f32>]) -> AirInput {
        let (first, is_placed) = (vector_from(cells, 0, Vec3::ZERO), cells.iter().skip(6).any(Option::is_some));
        AirInput {
            stick: first.xy(),
            jump: first.z != 0.0,
            impulse: vector_from(cells, 3, Vec3::ZERO),
            place: is_placed.then(|| vector_from(cells, 6, Vec3::ZERO)),
        }
    }

    fn output_channels(&self) -> Vec<String> {
        [
            &axis_names("position")[..],
            &axis_names("velocity"),
            &["riding", "current", "distance_from_centre", "grounded"].map(String::from),
        ]
        .concat()
    }

    fn write_output(&self, values: &mut Vec<f32>) {
        let AirOutput { position, velocity, current, distance_from_centre, grounded, .. } = self.output;
        values.extend([position, velocity].iter().flat_map(Vec3::to_array));
        values.extend([
            f32::from(current.is_some()),
            current.map_or(-1.0, |index| index as f32),
            distance_from_centre,
            f32::from(grounded),
        ]);
    }
}
