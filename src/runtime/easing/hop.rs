//! A piece's hop from tile to tile.

use super::{
    Ease, MotionState,
    glide::{Glide, Timing},
    is_usable,
};
use crate::{
    math::{short_way, smoothstep},
    preset::HopMotion,
    runtime::ticker::Ticker,
};
use glam::{DQuat, DVec3, EulerRot, Vec2};
use std::f64::consts::{PI, TAU};

/// The squash on landing takes this share of the hop's time.
const LANDING: f64 = 0.35;

/// A move shorter than this has no direction, in metres.
const NO_WAY: f64 = 1e-6;

/// What a hop adds to a piece's place and turn on the board.
#[derive(Clone, Copy, Debug, Default)]
struct Flight {
    height: f64,
    /// A rotation vector in the world.
    rock: DVec3,
    /// The logarithm of its scale in Y.
    stretch: f64,
}

/// A piece that hops. An [`EasingController`](super::EasingController) has one; clone that for pieces that move at the
/// same time.
#[derive(Clone, Debug)]
pub struct Hop {
    travel: Timing,
    pub(crate) turn: Timing,
    lift: Ease,
    rock: Ease,
    height: f64,
    rock_radians: f64,
    has_classic_rock: bool,
    squash: f64,
    pub(crate) ground: Glide,
    /// Its yaw in degrees, in X.
    pub(crate) yaw: Glide,
    /// What it had when it was last sent elsewhere, which fades into the new hop.
    leftover: Option<Flight>,
    pub(crate) seconds_since_landing: f64,
}

impl Hop {
    pub(super) fn new(settings: &HopMotion) -> Self {
        let timing = |curve| Timing { ease: Ease::of_valid(curve), seconds: settings.seconds };
        Self {
            travel: timing(&settings.travel),
            turn: timing(&settings.turn),
            lift: Ease::of_valid(&settings.lift),
            rock: Ease::of_valid(&settings.rock),
            height: settings.height,
            rock_radians: settings.rock_degrees.to_radians(),
            has_classic_rock: settings.classic_rock,
            squash: settings.squash,
            ground: Glide::at_rest(DVec3::ZERO),
            yaw: Glide::at_rest(DVec3::ZERO),
            leftover: None,
            seconds_since_landing: f64::INFINITY,
        }
    }

    pub(super) fn resume(&mut self, old: &Self) {
        (self.ground, self.yaw, self.leftover) = (old.ground, old.yaw, old.leftover);
        self.seconds_since_landing = old.seconds_since_landing;
    }

    /// Puts the piece on a tile at once, turned by so many degrees from +Z.
    pub fn place(&mut self, tile: Vec2, yaw_degrees: f32) {
        if is_usable(tile.extend(yaw_degrees)) {
            (self.ground, self.yaw) =
                (Glide::at_rest(on_board(tile)), Glide::at_rest(DVec3::X * f64::from(yaw_degrees)));
            (self.leftover, self.seconds_since_landing) = (None, f64::INFINITY);
        }
    }

    /// Starts a hop to a tile. In the air, it turns toward the new tile without a jump.
    pub fn move_to(&mut self, tile: Vec2) {
        if !is_usable(tile.extend(0.0)) || (self.is_in_the_air() && self.ground.to == on_board(tile)) {
            return;
        }
        let flight = self.flight(self.ground.progress(&self.travel), self.seconds_since_landing);
        self.leftover = (self.is_in_the_air() || flight.stretch != 0.0).then_some(flight);
        self.ground.retarget(&self.travel, on_board(tile), &self.travel, 0.0);
        let (way, yaw) = (self.ground.to - self.ground.from, self.yaw.value(&self.turn).x);
        let turn = if way.length() > NO_WAY { short_way(yaw, way.x.atan2(way.z).to_degrees()) } else { 0.0 };
        self.yaw.retarget(&self.turn, DVec3::X * (yaw + turn), &self.turn, 0.0);
        self.seconds_since_landing = f64::INFINITY;
    }

    /// Whether it has yet to land.
    pub fn is_in_the_air(&self) -> bool {
        !self.ground.is_done()
    }

    /// Advances by `dt` seconds.
    pub fn step(&mut self, dt: f32) -> MotionState {
        self.advance(Ticker::seconds(dt));
        self.state()
    }

    /// Gives how long ago it landed, if that was within this step.
    pub(super) fn advance(&mut self, dt: f64) -> Option<f64> {
        self.yaw.advance(&self.turn, dt);
        let landed = self.ground.advance(&self.travel, dt);
        self.seconds_since_landing = landed.unwrap_or(self.seconds_since_landing + dt);
        landed
    }

    /// Where it is.
    pub fn state(&self) -> MotionState {
        self.state_at(self.ground.progress(&self.travel), self.seconds_since_landing)
    }

    fn flight(&self, t: f64, seconds_since_landing: f64) -> Flight {
        let way = self.ground.to - self.ground.from;
        let axis = DVec3::new(if self.has_classic_rock { -way.z } else { way.z }, 0.0, -way.x);
        let axis = if way.length() > NO_WAY { axis.normalize() } else { DVec3::ZERO };
        let landing = seconds_since_landing / (LANDING * self.travel.seconds);
        // It is longest where it rises and falls, and is itself at the top.
        let stretch = if landing < 1.0 {
            -(PI * landing).sin()
        } else if t < 1.0 {
            (TAU * t).sin().powi(2)
        } else {
            0.0
        };
        let own = Flight {
            height: self.height * self.lift.arch(t),
            rock: axis * self.rock_radians * self.rock.wave(t),
            stretch: self.squash.ln_1p() * stretch,
        };
        let Some(old) = self.leftover else { return own };
        let share = f64::from(smoothstep(2.0 * t as f32));
        let mix = |old: f64, own: f64| old * (1.0 - share) + own * share;
        Flight {
            height: mix(old.height, own.height),
            rock: old.rock.lerp(own.rock, share),
            stretch: mix(old.stretch, own.stretch),
        }
    }

    pub(crate) fn state_at(&self, t: f64, seconds_since_landing: f64) -> MotionState {
        let (flight, yaw) = (self.flight(t, seconds_since_landing), self.yaw.value_at(&self.turn.ease, t).x);
        // The rock in the piece's own frame, so that the yaw counts on past 180 and does not wrap.
        let own_rock = DQuat::from_scaled_axis(DQuat::from_rotation_y(-yaw.to_radians()) * flight.rock);
        let (twist, pitch, roll) = own_rock.to_euler(EulerRot::YXZ);
        let (tall, wide) = (flight.stretch.exp(), (-0.5 * flight.stretch).exp());
        MotionState {
            position: self.ground.value_at(&self.travel.ease, t).with_y(flight.height).as_vec3(),
            degrees: DVec3::new(pitch.to_degrees(), yaw + twist.to_degrees(), roll.to_degrees()).as_vec3(),
            scale: DVec3::new(wide, tall, wide).as_vec3(),
            progress: t as f32,
        }
    }
}

fn on_board(tile: Vec2) -> DVec3 {
    DVec3::new(tile.x.into(), 0.0, tile.y.into())
}
