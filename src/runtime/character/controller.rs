//! Moves a character as a take says, in a game's place.

use super::{animator::Animator, capsule::Capsule, input::AnimatorInput};
use crate::{
    math::{remaining, short_way},
    preset::{Character, Preset, PresetError, SectionSettings, record::HUGE},
    runtime::{
        AnyController, BlendspaceInput, Body, Channel, ChannelKind, axis_names, terrain::Scenery, ticker::Ticker,
        vector_from,
    },
};
use glam::Vec3;
use std::sync::Arc;

/// Slower than this, in metres a second, a velocity has no direction to turn toward.
const LEAST_TURNING_SPEED: f32 = 1e-3;

/// Far ahead, at a person's eye level.
const USUAL_TARGET: Vec3 = Vec3::new(0.0, 1.6, 1000.0);

/// Where each input is among the cells.
impl CharacterController {
    pub(crate) const VELOCITY_X: usize = 0;
    pub(crate) const VELOCITY_Z: usize = 1;
    pub(crate) const YAW: usize = 2;
    pub(crate) const TARGET: usize = 3;
    pub(crate) const AIMING: usize = 6;
    pub(crate) const PLACE: usize = 7;
    pub(crate) const AXES: usize = 10;
}

/// An [`Animator`] that is moved by the `character` section's named inputs, as `animtune simulate` does it. It starts at
/// the origin, goes where the velocity leads, and turns toward that unless it is given a yaw.
///
/// Use it to replay a take or an export's test vectors, through [`AnyController`]. A game that moves its own character
/// needs only the animator.
#[derive(Clone, Debug)]
pub struct CharacterController {
    animator: Animator,
    inputs: Vec<Channel>,
    turn_half_life: f32,
    ticker: Ticker,
    /// The last input's, or none before the first step.
    velocity: Option<Vec3>,
    capsule: Capsule,
    /// What it walks on, where that is not level ground; and for how long it has.
    scenery: Option<Arc<dyn Scenery>>,
    seconds: f64,
    /// In degrees. It counts on past a whole turn, so that it never jumps.
    yaw: f64,
    /// What it turns toward. It is kept at a standstill, so that a turn is finished.
    yaw_goal: f64,
}

/// The direction of a velocity in degrees about Y, unless it has none.
fn yaw_of(velocity: Vec3) -> Option<f64> {
    (velocity.length() > LEAST_TURNING_SPEED).then(|| f64::from(velocity.x.atan2(velocity.z)).to_degrees())
}

impl CharacterController {
    /// See [`Animator::new`].
    pub fn new(preset: &Preset, body: &Body) -> Result<Self, PresetError> {
        Ok(Self {
            animator: Animator::new(preset, body)?,
            inputs: Self::inputs_of(preset),
            turn_half_life: Character::of(preset)?.turn_half_life as f32,
            ticker: Ticker::new(),
            velocity: None,
            capsule: Capsule::default(),
            scenery: None,
            seconds: 0.0,
            yaw: 0.0,
            yaw_goal: 0.0,
        })
    }

    /// See [`Animator::retune`].
    pub fn retune(&mut self, preset: &Preset, body: &Body) -> Result<(), PresetError> {
        self.animator.retune(preset, body)?;
        self.inputs = Self::inputs_of(preset);
        self.turn_half_life = Character::of(preset)?.turn_half_life as f32;
        Ok(())
    }

    /// Puts it on other ground, where it starts anew.
    #[cfg(feature = "tools")]
    pub(crate) fn set_scenery(&mut self, scenery: Option<Arc<dyn Scenery>>) {
        self.scenery = scenery;
        self.capsule.position.y = 0.0;
        self.velocity = None;
    }

    /// The animator that it moves, which has the joints.
    pub fn animator(&self) -> &Animator {
        &self.animator
    }

    /// Where the character is, in the world.
    pub fn position(&self) -> Vec3 {
        self.capsule.position.as_vec3()
    }

    /// Where its body faces, in degrees about Y. It counts on past a whole turn.
    pub fn yaw(&self) -> f32 {
        self.yaw as f32
    }

    pub(crate) fn inputs_of(preset: &Preset) -> Vec<Channel> {
        let mut inputs =
            Vec::from(["velocity_x", "velocity_z", "yaw"].map(|name| Channel::new(name, ChannelKind::Number, 0.0)));
        inputs.extend(Channel::vector("target", USUAL_TARGET));
        inputs.push(Channel::new("aiming", ChannelKind::Switch, 0.0));
        inputs.extend(axis_names("place").map(|name| Channel::new(&name, ChannelKind::Event, 0.0)));
        for axis in preset.played_blendspace().iter().flat_map(|own| &own.axes).filter(|axis| axis.is_input()) {
            inputs.push(Channel::new(&format!("axis.{}", axis.name), ChannelKind::Number, axis.home()));
        }
        inputs
    }

    /// Moves by a velocity that goes evenly from `from` to the input's, or else to `place`, and steps the animator there.
    fn travel(&mut self, input: AnimatorInput, from: Vec3, place: Option<Vec3>, dt: f32) {
        let seconds = Ticker::seconds(dt);
        self.seconds += seconds;
        let mut over_the_ground = from.as_dvec3().midpoint(input.velocity.as_dvec3()) * seconds;
        if let Some(place) = place {
            self.capsule.position = place.as_dvec3();
            over_the_ground *= 0.0;
        }
        let Some(scenery) = &self.scenery else {
            self.capsule.glide(over_the_ground);
            self.animator.step(&AnimatorInput { position: self.position(), ..input }, dt);
            return;
        };
        let terrain = |from: Vec3, depth: f32| scenery.surface_at(self.seconds, from, depth);
        let highest_step = self.animator.highest_step();
        if input.teleported {
            self.capsule.settle(&terrain, highest_step);
        }
        self.capsule.travel(over_the_ground, seconds, &terrain, highest_step);
        self.animator.step_over(&AnimatorInput { position: self.capsule.position.as_vec3(), ..input }, &terrain, dt);
    }

    /// Turns toward a velocity that goes evenly from `from` to `to`. The first step starts facing it.
    fn turn(&mut self, from: Option<Vec3>, to: Vec3, dt: f32) {
        if let (None, Some(yaw)) = (from, yaw_of(to)) {
            self.yaw = yaw;
            self.yaw_goal = yaw;
        }
        let mut start = 0.0_f32;
        for slice in self.ticker.advance(dt) {
            let middle = from.unwrap_or(to).lerp(to, start.midpoint(slice.end));
            if let Some(yaw) = yaw_of(middle) {
                self.yaw_goal = self.yaw + short_way(self.yaw, yaw);
            }
            self.yaw =
                self.yaw_goal + (self.yaw - self.yaw_goal) * f64::from(remaining(self.turn_half_life, slice.seconds));
            start = slice.end;
        }
    }
}

impl AnyController for CharacterController {
    fn inputs(&self) -> Vec<Channel> {
        self.inputs.clone()
    }

    fn outputs(&self) -> Vec<String> {
        let body = self.animator.body();
        let feet = || body.legs().iter().map(|leg| &body.skeleton().joints()[leg.foot].name);
        let mut names = Vec::from(axis_names("position"));
        names.extend(self.animator.clips().iter().map(|clip| format!("weight.{clip}")));
        names.extend(feet().map(|foot| format!("planted.{foot}")));
        names.extend(feet().map(|foot| format!("footfalls.{foot}")));
        names.extend(["phase", "playback_rate", "aim_weight"].map(String::from));
        names
    }

    fn step_cells(&mut self, cells: &[Option<f32>], dt: f32) {
        let is_usable = |value: &f32| f64::from(value.abs()) <= HUGE;
        if !Ticker::accepts(dt) || !cells.iter().flatten().all(is_usable) {
            return;
        }
        let cell = |index: usize| cells.get(index).copied().flatten();
        let velocity = Vec3::new(cell(Self::VELOCITY_X).unwrap_or(0.0), 0.0, cell(Self::VELOCITY_Z).unwrap_or(0.0));
        let before = self.velocity.replace(velocity);

        self.turn(before, velocity, dt);
        if let Some(yaw) = cell(Self::YAW) {
            self.yaw = yaw.into();
            self.yaw_goal = self.yaw;
        }

        let mut axes = BlendspaceInput::default();
        for (slot, (value, channel)) in axes.values.iter_mut().zip(&self.inputs[Self::AXES..]).enumerate() {
            *value = cell(Self::AXES + slot).unwrap_or(channel.default);
        }
        let is_aiming = cell(Self::AIMING).is_some_and(|switch| switch != 0.0);
        let target = is_aiming.then(|| vector_from(cells, Self::TARGET, USUAL_TARGET));
        let is_placed = (Self::PLACE..Self::AXES).any(|index| cell(index).is_some());
        let place = is_placed.then(|| vector_from(cells, Self::PLACE, Vec3::ZERO));
        let teleported = is_placed || before.is_none();
        let input = AnimatorInput { target, axes, teleported, ..AnimatorInput::new(Vec3::ZERO, self.yaw(), velocity) };
        self.travel(input, before.unwrap_or(velocity), place, dt);
    }

    fn append_values(&self, values: &mut Vec<f32>) {
        let locomotion = self.animator.locomotion();
        values.extend(self.position().to_array());
        values.extend(&locomotion.weights);
        values.extend(self.animator.feet().iter().map(|foot| f32::from(foot.planted)));
        values.extend(self.animator.feet().iter().map(|foot| foot.footfalls as f32));
        values.extend([locomotion.phase, locomotion.playback_rate, self.animator.aim_weight()]);
    }
}
