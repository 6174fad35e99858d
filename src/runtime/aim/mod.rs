//! From a target to a frame of the sweep, a facing, and a shot that cannot miss.

mod rig;
mod stage;

pub use rig::AimRig;
pub use stage::AimStage;

use super::{Channel, ChannelKind, Controller, axis_names, is_usable, ticker::Ticker, vector_from};
use crate::{
    math::{decay, phase_of},
    preset::{Aim, AimMapping, Preset, PresetError, SectionSettings, record::HUGE},
};
use glam::{Quat, Vec2, Vec3};
use std::sync::Arc;

const DEFAULT_TARGET: Vec3 = Vec3::new(0.0, 1.6, 10.0);
const DEFAULT_HEAD: Vec3 = Vec3::new(0.0, 1.6, 0.0);

/// A target this near the head has no direction. In metres.
const TOO_NEAR: f32 = 1e-4;

/// A stick, or a pointer's ray that misses the plane, aims at a point this far off. In metres.
const FAR: f32 = 100.0;

/// Slower than this is standing. In metres a second.
const STOP_SPEED: f32 = 0.05;

/// What the game tells an [`AimController`]. Points are in world space, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AimInput {
    /// What to aim at. It is moved onto the play plane.
    pub target: Vec3,
    /// The head joint. It is moved onto the play plane.
    pub head: Vec3,
    /// The character's velocity along the plane, in metres a second, signed as [`AimOutput::facing`] is.
    pub speed: f32,
    /// Whether a jump starts now. It is ignored in the air.
    pub jump: bool,
    /// Where the character stands. It turns only for a target that is behind this as well as the head: a head that
    /// leans out would otherwise swing past a near target with each turn, and turn it back.
    pub body: Vec3,
}

impl AimInput {
    /// A character that stands still, with its body under its head.
    pub fn new(target: Vec3, head: Vec3) -> Self {
        Self { target, head, speed: 0.0, jump: false, body: head }
    }

    fn is_usable(&self) -> bool {
        is_usable(self.target) && is_usable(self.head) && is_usable(self.body) && self.speed.abs() <= HUGE as f32
    }

    pub(crate) fn toward(&self, end: &Self, share: f32) -> Self {
        Self {
            target: self.target.lerp(end.target, share),
            head: self.head.lerp(end.head, share),
            body: self.body.lerp(end.body, share),
            speed: self.speed + (end.speed - self.speed) * share,
            jump: false,
        }
    }
}

/// What an [`AimController`] answers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AimOutput {
    /// The target's angle from straight up (0) through ahead (90) to straight down (180).
    pub degrees: f32,
    /// The frame of the sweep to show, which may lie between two frames.
    pub frame: f32,
    /// 1 when facing along the plane's forward axis (+Z unless it is turned), and −1 when facing back.
    pub facing: f32,
    /// Where a shot starts.
    pub spawn: Vec3,
    /// The unit direction of a shot. From `spawn`, it passes through the target and stays in the plane.
    pub direction: Vec3,
    /// The body's turn about the up axis from +Z, in degrees. It follows `facing` smoothly.
    pub yaw: f32,
    /// How far above the ground a jump has carried the character, in metres.
    pub height: f32,
    /// How far through its cycle the moving clip is, in [0, 1).
    pub phase: f32,
    /// How far through the last jump the character is, in [0, 1].
    pub jump_phase: f32,
    /// The weights of the idle, the moving and the jumping base clip. They sum to 1.
    pub weights: [f32; 3],
    /// The time since the first step, for clips that simply loop.
    pub seconds: f64,
}

/// Plays a preset's `aim` section. [`AimRig`](super::AimRig) turns its output into a pose.
///
/// ```
/// use animtune::{glam::Vec3, preset::Aim, runtime::{AimController, AimInput, Controller}};
///
/// let mut controller = AimController::new(&Aim::default())?;
/// let input = AimInput::new(Vec3::new(0.0, 4.6, -3.0), Vec3::new(0.0, 1.6, 0.0));
/// let output = controller.step(&input, 1.0 / 60.0);
/// assert_eq!((output.degrees.round(), output.frame.round(), output.facing), (45.0, 90.0, -1.0));
/// # Ok::<(), animtune::preset::PresetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct AimController {
    settings: Arc<Aim>,
    /// The plane's forward axis.
    pub(crate) forward: Vec3,
    ticker: Ticker,
    /// The last input, or none before the first step.
    input: Option<AimInput>,
    /// These three are as of the last tick.
    facing: f32,
    is_moving: bool,
    is_airborne: bool,
    /// From 0 when facing forward to 1 when facing back.
    turned: f32,
    since_jump: f64,
    cycles: f64,
    output: AimOutput,
}

impl AimController {
    /// Where a pointer's ray meets the play plane. A ray that runs along the plane or away from it gives a far point
    /// of the plane in the ray's own direction, and one that points straight away gives none.
    pub fn target_from_ray(&self, origin: Vec3, direction: Vec3) -> Option<Vec3> {
        let (direction, foot) = (direction.try_normalize()?, self.onto_plane(origin));
        let along = direction.reject_from_normalized(self.normal());
        let travel = (foot - origin).dot(self.normal()) / direction.dot(self.normal());
        let point = if (0.0..=100.0 * FAR).contains(&travel) {
            foot + along * travel
        } else {
            foot + along.try_normalize()? * FAR
        };
        point.is_finite().then_some(point)
    }

    /// The target for a stick whose `x` is along the plane's forward axis and whose `y` is up, or none inside the dead
    /// zone, where the last target should be kept.
    pub fn target_from_stick(&self, head: Vec3, stick: Vec2) -> Option<Vec3> {
        let direction = stick.try_normalize().filter(|_| stick.length() > self.settings.dead_zone as f32)?;
        Some(self.onto_plane(head) + (self.forward * direction.x + Vec3::Y * direction.y) * FAR)
    }

    /// The frame of the sweep for an angle from straight up. Outside the arc it is that of the arc's nearer end.
    pub fn frame_at(&self, degrees: f32) -> f32 {
        let Aim { arc_from, arc_to, first_frame, last_frame, reversed, mapping, table, .. } = &*self.settings;
        let degrees = f64::from(degrees).max(*arc_from).min(*arc_to);
        if *mapping == AimMapping::Linear || table.is_empty() {
            let share = (degrees - arc_from) / (arc_to - arc_from);
            return (first_frame + (last_frame - first_frame) * if *reversed { 1.0 - share } else { share }) as f32;
        }
        let next = table.partition_point(|row| row.degrees <= degrees);
        let (below, above) = (&table[next.saturating_sub(1)], &table[next.min(table.len() - 1)]);
        let share = if above.degrees > below.degrees {
            (degrees - below.degrees) / (above.degrees - below.degrees)
        } else {
            0.0
        };
        (below.frame + (above.frame - below.frame) * share).clamp(*first_frame, *last_frame) as f32
    }

    /// The nearest point of the play plane.
    pub fn onto_plane(&self, point: Vec3) -> Vec3 {
        self.normal() * self.settings.plane_offset as f32 + self.forward * point.dot(self.forward) + Vec3::Y * point.y
    }

    fn normal(&self) -> Vec3 {
        Vec3::Y.cross(self.forward)
    }

    /// From the head to the target: how far along the plane, and how far up.
    fn sight(&self, input: &AimInput) -> Vec2 {
        let to_target = input.target - input.head;
        Vec2::new(to_target.dot(self.forward), to_target.y)
    }

    fn choose_facing(&self, input: &AimInput, margin_degrees: f32) -> f32 {
        let sight = self.sight(input);
        let behind_head = -self.facing * sight.x > (sight.length() * margin_degrees.to_radians().sin()).max(TOO_NEAR);
        let behind_body = self.facing * (input.target - input.body).dot(self.forward) < 0.0;
        if behind_head && behind_body { -self.facing } else { self.facing }
    }

    /// Trips the thresholds and the timer.
    fn tick(&mut self, input: &AimInput, margin_degrees: f32) {
        self.facing = self.choose_facing(input, margin_degrees);
        self.is_moving = input.speed.abs() >= STOP_SPEED;
        self.is_airborne = self.since_jump < self.settings.jump_seconds;
    }

    fn ease(&mut self, dt: f32, snap: bool) {
        let half_life = |seconds: f64| if snap { 0.0 } else { seconds as f32 };
        self.turned = decay(self.turned, f32::from(self.facing < 0.0), half_life(self.settings.turn_half_life), dt);
        let active = if self.is_airborne { 2 } else { usize::from(self.is_moving) };
        for (index, weight) in self.output.weights.iter_mut().enumerate() {
            *weight = decay(*weight, f32::from(index == active), half_life(self.settings.fade_half_life), dt);
        }
        // A fade must end, so that a settled character shows exactly its clip.
        if self.output.weights[active] > 1.0 - 1e-5 {
            self.output.weights = [0, 1, 2].map(|index| f32::from(index == active));
        }
        if (self.turned - self.turned.round()).abs() < 1e-6 {
            self.turned = self.turned.round();
        }
    }

    /// The aim follows the input at once, and does not wait for the next tick.
    fn refresh_output(&mut self) {
        let input = self.input.unwrap_or(AimInput::new(DEFAULT_TARGET, DEFAULT_HEAD));
        let settings = &self.settings;
        let (sight, facing) = (self.sight(&input), self.choose_facing(&input, settings.flip_margin as f32));
        let kept = Vec2::new(self.output.direction.dot(self.forward), self.output.direction.y);
        let aim = if sight.length() > TOO_NEAR { sight } else { kept }.normalize_or(Vec2::X * facing);
        let degrees = (aim.x * facing).max(0.0).abs().atan2(aim.y).to_degrees();
        let direction = self.forward * aim.x + Vec3::Y * aim.y;
        // A shot must not start beyond a near target.
        let reach = (settings.gun_length as f32).min(sight.length() - 10.0 * TOO_NEAR).max(0.0);
        let jump_phase = (self.since_jump / settings.jump_seconds).min(1.0) as f32;
        self.output = AimOutput {
            degrees,
            frame: self.frame_at(degrees),
            facing,
            spawn: self.onto_plane(input.head) + direction * reach,
            direction,
            // It turns through its right side, which is toward a camera that sees it run to the right.
            yaw: settings.plane_yaw as f32 - 180.0 * self.turned,
            height: settings.jump_height as f32 * 4.0 * jump_phase * (1.0 - jump_phase),
            phase: phase_of(self.cycles),
            jump_phase,
            ..self.output
        };
    }
}

impl Controller for AimController {
    type Settings = Aim;
    type Input = AimInput;
    type Output = AimOutput;

    fn new(settings: &Aim) -> Result<Self, PresetError> {
        let mut controller = Self {
            settings: Arc::default(),
            forward: Vec3::Z,
            ticker: Ticker::new(),
            input: None,
            facing: 1.0,
            is_moving: false,
            is_airborne: false,
            turned: 0.0,
            since_jump: f64::INFINITY,
            cycles: 0.0,
            output: AimOutput { weights: [1.0, 0.0, 0.0], ..AimOutput::default() },
        };
        controller.retune(settings).map(|()| controller)
    }

    fn from_preset(preset: &Preset) -> Result<Self, PresetError> {
        Self::new(Aim::of(preset)?)
    }

    fn retune(&mut self, settings: &Aim) -> Result<(), PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        self.settings = Arc::new(settings.without_authoring());
        self.forward = Quat::from_rotation_y(settings.plane_yaw.to_radians() as f32) * Vec3::Z;
        self.refresh_output();
        Ok(())
    }

    fn step(&mut self, input: &AimInput, dt: f32) -> &AimOutput {
        if !input.is_usable() || !Ticker::accepts(dt) {
            return &self.output;
        }
        let margin = self.settings.flip_margin as f32;
        let start = self.input.replace(*input);
        if start.is_none() || dt == 0.0 {
            self.tick(input, if start.is_none() { 0.0 } else { margin });
            self.ease(0.0, start.is_none());
        }
        let start = start.unwrap_or(*input);
        let mut speed = start.speed;
        for slice in self.ticker.advance(dt) {
            let now = start.toward(input, slice.end);
            self.cycles = (self.cycles
                + f64::from(speed.midpoint(now.speed) * self.facing * slice.seconds) / self.settings.stride)
                .fract();
            self.since_jump += f64::from(slice.seconds);
            self.output.seconds += f64::from(slice.seconds);
            self.ease(slice.seconds, false);
            if slice.ends_on_tick {
                self.tick(&now, margin);
            }
            speed = now.speed;
        }
        if input.jump && !self.is_airborne {
            (self.since_jump, self.is_airborne) = (0.0, true);
        }
        self.refresh_output();
        &self.output
    }

    fn output(&self) -> &AimOutput {
        &self.output
    }

    fn input_channels(&self) -> Vec<Channel> {
        let rest = [Channel::new("speed", ChannelKind::Number, 0.0), Channel::new("jump", ChannelKind::Event, 0.0)];
        [
            &Channel::vector("target", DEFAULT_TARGET)[..],
            &Channel::vector("head", DEFAULT_HEAD),
            &rest,
            &Channel::vector("body", Vec3::ZERO),
        ]
        .concat()
    }

    fn input_from(&self, cells: &[Option<f32>]) -> AimInput {
        let (head, number) =
            (vector_from(cells, 3, DEFAULT_HEAD), |index: usize| cells.get(index).copied().flatten().unwrap_or(0.0));
        AimInput {
            target: vector_from(cells, 0, DEFAULT_TARGET),
            head,
            speed: number(6),
            jump: number(7) != 0.0,
            body: vector_from(cells, 8, head),
        }
    }

    fn output_channels(&self) -> Vec<String> {
        let rest =
            ["yaw", "height", "phase", "jump_phase", "weight.idle", "weight.move", "weight.jump"].map(String::from);
        [&["degrees", "frame", "facing"].map(String::from)[..], &axis_names("spawn"), &axis_names("direction"), &rest]
            .concat()
    }

    fn write_output(&self, values: &mut Vec<f32>) {
        let output = &self.output;
        values.extend([output.degrees, output.frame, output.facing]);
        values.extend([output.spawn, output.direction].iter().flat_map(Vec3::to_array));
        values.extend([output.yaw, output.height, output.phase, output.jump_phase]);
        values.extend(output.weights);
    }
}
