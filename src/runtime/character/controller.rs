//! Moves a character as a take says, in a game's place.

use super::{animator::Animator, capsule::Capsule, input::AnimatorInput};
use crate::{
    math::{remaining, short_way},
    preset::{Character, Preset, PresetError, SectionSettings, record::HUGE},
    runtime::{
        AnyController, BlendspaceInput, Body, Channel, ChannelKind, axis_names,
        terrain::{Floor, Scenery, Terrain},
        ticker::Ticker,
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
    pub(crate) const JUMP: usize = 10;
    /// The actions come first, then the sets of gaits, and then the blendspace's axes.
    const NAMED: usize = 11;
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
    settings: Arc<Character>,
    /// Each action's events' names, once each, with how often they have fired.
    event_counts: Vec<EventCount>,
    ticker: Ticker,
    /// The last input's, or none before the first step.
    velocity: Option<Vec3>,
    capsule: Capsule,
    /// What it walks on, where that is not level ground; and for how long it has.
    scenery: Option<Arc<dyn Scenery>>,
    seconds: f64,
    /// The height of the level ground.
    floor: f32,
    /// In degrees. It counts on past a whole turn, so that it never jumps.
    yaw: f64,
    /// What it turns toward. It is kept at a standstill, so that a turn is finished.
    yaw_goal: f64,
}

#[derive(Clone, Debug)]
struct EventCount {
    action: usize,
    name: String,
    count: u32,
}

fn event_counts(settings: &Character) -> Vec<EventCount> {
    let mut counts: Vec<EventCount> = Vec::new();
    for (action, own) in settings.actions.iter().enumerate() {
        for event in &own.events {
            if !counts.iter().any(|known| known.action == action && known.name == event.name) {
                counts.push(EventCount { action, name: event.name.clone(), count: 0 });
            }
        }
    }
    counts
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
            settings: Arc::new(Character::of(preset)?.without_authoring()),
            event_counts: event_counts(Character::of(preset)?),
            ticker: Ticker::new(),
            velocity: None,
            capsule: Capsule::default(),
            scenery: None,
            seconds: 0.0,
            floor: 0.0,
            yaw: 0.0,
            yaw_goal: 0.0,
        })
    }

    /// See [`Animator::retune`].
    pub fn retune(&mut self, preset: &Preset, body: &Body) -> Result<(), PresetError> {
        self.animator.retune(preset, body)?;
        self.inputs = Self::inputs_of(preset);
        self.settings = Arc::new(Character::of(preset)?.without_authoring());
        self.event_counts = event_counts(&self.settings);
        Ok(())
    }

    /// Puts it on other ground, where it starts anew.
    #[cfg(feature = "tools")]
    pub(crate) fn set_scenery(&mut self, scenery: Option<Arc<dyn Scenery>>) {
        self.scenery = scenery;
        self.capsule.position.y = 0.0;
        self.floor = 0.0;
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
        inputs.push(Channel::new("jump", ChannelKind::Event, 0.0));
        let Some(settings) = &preset.character else { return inputs };
        inputs.extend(
            settings.actions.iter().map(|own| Channel::new(&format!("action.{}", own.name), ChannelKind::Event, 0.0)),
        );
        inputs.extend(
            settings.sets.iter().map(|own| Channel::new(&format!("set.{}", own.name), ChannelKind::Switch, 0.0)),
        );
        let axes = preset.played_blendspace().into_iter().flat_map(|own| &own.axes);
        for axis in axes.filter(|axis| axis.is_input() && !settings.leans.drives(&axis.name)) {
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
            self.floor = place.y;
            over_the_ground *= 0.0;
        }
        let terrain = |from: Vec3, depth: f32| match &self.scenery {
            Some(scenery) => scenery.surface_at(self.seconds, from, depth),
            None => Floor { height: self.floor }.surface(from, depth),
        };
        let highest_step = self.animator.highest_step();
        if input.teleported {
            self.capsule.settle(&terrain, highest_step);
        }
        self.capsule.travel(over_the_ground, seconds, &terrain, highest_step);
        self.animator.step_over(&AnimatorInput { position: self.capsule.position.as_vec3(), ..input }, &terrain, dt);
    }

    fn count_events(&mut self) {
        for fired in self.animator.events() {
            let name = &self.settings.actions[fired.action].events[fired.event].name;
            for own in self.event_counts.iter_mut().filter(|own| own.action == fired.action && own.name == *name) {
                own.count = own.count.wrapping_add(1);
            }
        }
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
            self.yaw = self.yaw_goal
                + (self.yaw - self.yaw_goal) * f64::from(remaining(self.settings.turn_half_life as f32, slice.seconds));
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
        names.extend(["phase", "playback_rate", "aim_weight", "body_yaw", "in_air"].map(String::from));
        names.extend(axis_names("spawn").into_iter().chain(axis_names("direction")));
        let actions = &self.settings.actions;
        names.extend(actions.iter().map(|action| format!("action_weight.{}", action.name)));
        names.extend(
            self.event_counts.iter().map(|event| format!("events.{}.{}", actions[event.action].name, event.name)),
        );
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

        let is_on = |index: usize| cell(index).is_some_and(|switch| switch != 0.0);
        let first_set = Self::NAMED + self.settings.actions.len();
        let first_axis = first_set + self.settings.sets.len();
        let gait_set = (first_set..first_axis).position(is_on);
        let mut axes = BlendspaceInput::default();
        for (slot, (value, channel)) in axes.values.iter_mut().zip(&self.inputs[first_axis..]).enumerate() {
            *value = cell(first_axis + slot).unwrap_or(channel.default);
        }
        let target = is_on(Self::AIMING).then(|| vector_from(cells, Self::TARGET, USUAL_TARGET));
        let is_placed = (Self::PLACE..Self::JUMP).any(|index| cell(index).is_some());
        let place = is_placed.then(|| vector_from(cells, Self::PLACE, Vec3::ZERO));
        let teleported = is_placed || before.is_none();
        let input = AnimatorInput {
            target,
            gait_set,
            axes,
            teleported,
            ..AnimatorInput::new(Vec3::ZERO, self.yaw(), velocity)
        };
        self.travel(input, before.unwrap_or(velocity), place, dt);
        self.count_events();

        // An event comes at the end of its step.
        if is_on(Self::JUMP) {
            self.capsule.jump(self.settings.jump.height);
        }
        for action in 0..self.settings.actions.len() {
            match cell(Self::NAMED + action) {
                Some(value) if value > 0.0 => self.animator.play(action),
                Some(_) => self.animator.stop(action),
                None => {}
            }
        }
    }

    fn append_values(&self, values: &mut Vec<f32>) {
        let locomotion = self.animator.locomotion();
        values.extend(self.position().to_array());
        values.extend(&locomotion.weights);
        values.extend(self.animator.feet().iter().map(|foot| f32::from(foot.planted)));
        values.extend(self.animator.feet().iter().map(|foot| foot.footfalls as f32));
        values.extend([locomotion.phase, locomotion.playback_rate, self.animator.aim_weight()]);
        values.extend([self.animator.yaw(), f32::from(self.animator.is_in_air())]);
        let [origin, direction] = self.animator.shot().map_or([Vec3::ZERO; 2], |shot| [shot.origin, shot.direction]);
        values.extend(origin.to_array().into_iter().chain(direction.to_array()));
        values.extend((0..self.settings.actions.len()).map(|action| self.animator.action_weight(action)));
        values.extend(self.event_counts.iter().map(|event| event.count as f32));
    }
}
