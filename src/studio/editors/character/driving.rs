//! From keys and sticks to the character's input. It stands in for a game's own movement code.

use crate::{
    math::{decay, rounding::rounded},
    playback::script::Cells,
    runtime::{AnyController, ChannelKind},
    sections::character::{
        course::Paces,
        preview::{self, Traveller},
    },
    studio::{editors::Keys, viewport::View},
};
use eframe::egui::Key;
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::collections::HashMap;

pub const DEAD_ZONE: f32 = 0.15;

/// The velocity goes half of the way to what is asked for in this time, so that a start or a stop takes about 0.3 s.
const ACCELERATION_HALF_LIFE: f32 = 0.07;

/// A velocity this near to what is asked for has got there, in metres a second.
const SETTLED_SPEED: f32 = 0.005;

/// One press of 1 or 2 changes the speed by this share of the slowest gait's.
const SPEED_STEP: f64 = 0.1;

/// How fast Z and X turn the body, in degrees a second.
const TURN_RATE: f32 = 120.0;

#[derive(Default)]
pub struct Driver {
    /// What the keys ask for, in metres a second. Until the user sets one, it is the slowest gait's.
    pub speed: Option<f64>,
    /// The on-screen stick while it is held, with `y` away from the camera.
    pub screen_stick: Option<Vec2>,
    /// What the keys or a gamepad push, for the on-screen stick to show.
    pub push: Vec2,
    /// Whether the body keeps its facing as it moves, in place of turning the way that it goes.
    pub holds_facing: bool,
    /// −1, 0 or 1 while a key turns it, and how many degrees that adds in the next frame.
    turning: f32,
    turn_degrees: f32,
    pub is_aiming: bool,
    /// What it aims at, in the world.
    pub target: Option<Vec3>,
    /// The name of the other set of gaits that it moves by.
    pub set: Option<String>,
    /// The blendspace's inputs that have been set, and the events of the next frame, by their channels' names.
    pub held: HashMap<String, f64>,
    pub events: HashMap<String, f32>,
    /// The screen's right, as X and Z.
    right: Vec2,
    /// These two are along X and Z, in metres a second.
    wanted: Vec2,
    velocity: Vec2,
}

impl Driver {
    pub fn speed(&self, paces: Paces) -> f64 {
        self.speed.unwrap_or(paces.slowest)
    }

    pub fn nudge_speed(&mut self, presses: f64, paces: Paces) {
        let step = rounded(SPEED_STEP * paces.slowest, 1);
        self.speed = Some(rounded((self.speed(paces) + presses * step).max(step), 4));
    }

    /// Gives an event's channel a value in the next frame.
    pub fn fire(&mut self, channel: &str, value: f32) {
        self.events.insert(channel.to_owned(), value);
    }

    /// Pushes are relative to this view.
    pub fn look_through(&mut self, view: &View) {
        self.right = view.right().xz();
    }

    /// Takes this frame's keys and sticks. A stick's full push is the fastest gait. Returns whether there is any push.
    pub fn steer(&mut self, keys: &Keys, is_running: bool, paces: Paces) -> bool {
        let by_keys = Vec2::new(keys.axis(Key::A, Key::D), keys.axis(Key::S, Key::W)).normalize_or_zero();
        let by_stick = self.screen_stick.take().unwrap_or(keys.pad.left).clamp_length_max(1.0);
        let speed = if by_keys != Vec2::ZERO {
            self.push = by_keys;
            if is_running { paces.fastest.max(self.speed(paces)) } else { self.speed(paces) }
        } else {
            self.push = by_stick;
            paces.fastest * f64::from((by_stick.length() - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE))
        };
        let right = self.right.normalize_or(Vec2::NEG_X);
        let direction = (right * self.push.x - right.perp() * self.push.y).normalize_or_zero();
        self.wanted = direction * speed as f32;
        self.turning = keys.axis(Key::X, Key::Z);
        self.wanted != Vec2::ZERO || self.turning != 0.0
    }

    pub fn accelerate(&mut self, seconds: f32) {
        self.turn_degrees = self.turning * TURN_RATE * seconds;
        let eased = |velocity: f32, wanted: f32| decay(velocity, wanted, ACCELERATION_HALF_LIFE, seconds);
        self.velocity = Vec2::new(eased(self.velocity.x, self.wanted.x), eased(self.velocity.y, self.wanted.y));
        if self.velocity.distance(self.wanted) < SETTLED_SPEED {
            self.velocity = self.wanted;
        }
    }

    /// Follows a take, so that taking over from it is no jolt.
    pub fn match_velocity(&mut self, velocity: Vec3) {
        self.velocity = velocity.xz();
    }

    pub fn input(&self, traveller: &Traveller) -> Cells {
        let controller = traveller.controller();
        let channels = controller.inputs();
        let mut cells = vec![None; channels.len()];
        cells[preview::VELOCITY_X] = Some(self.velocity.x);
        cells[preview::VELOCITY_Z] = Some(self.velocity.y);
        if self.holds_facing || self.turning != 0.0 {
            cells[preview::YAW] = Some(controller.yaw() + self.turn_degrees);
        }
        cells[preview::AIMING] = Some(self.is_aiming.into());
        if let Some(target) = self.target {
            cells[preview::TARGET].copy_from_slice(&target.to_array().map(Some));
        }
        for (cell, channel) in cells.iter_mut().zip(&channels).skip(preview::JUMP) {
            *cell = match channel.kind {
                ChannelKind::Event => self.events.get(&channel.name).copied(),
                ChannelKind::Switch => Some(f32::from(channel.name.strip_prefix("set.") == self.set.as_deref())),
                _ => Some(self.held.get(&channel.name).map_or(channel.default, |&value| value as f32)),
            };
        }
        cells
    }
}
