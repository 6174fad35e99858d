//! Pins the feet of a pose that comes with no plan. All that is known of a step is what the pose shows now.
//!
//! A toe that is low and slow is pinned. When the pose lifts it, the gap between the two dies away on a spring.

use super::goal::{FootGoal, FootState};
use crate::{
    math::{
        plan::{at_height, wrapped},
        spring::Spring,
    },
    runtime::terrain::{Probe, Surface},
};
use glam::{Vec2, Vec3, Vec3Swizzles};

// These are shares of the leg's length.

/// A toe is pinned once the pose has it this low, and let go once it is this high.
const PINNED_BELOW: f32 = 0.025;
const FREED_ABOVE: f32 = 0.035;
/// A pin is given up when the pose is this far from it; or, at a standstill with the other feet down, this far.
const FURTHEST: f32 = 0.36;
const FURTHEST_AT_REST: f32 = 0.1;
/// A foot that has given up its pin is pinned again this near to its pose.
const CAUGHT_UP: f32 = 0.01;
/// Each second: a toe that goes faster than this, and `SLIP_SHARE` of the character's speed more, is swinging.
const LEAST_SWING_SPEED: f32 = 0.7;
const SLIP_SHARE: f32 = 0.6;

/// In radians: as `FURTHEST`, for the foot's turn.
const MOST_TURN: f32 = 0.8;
/// A free toe is lifted by this many times its distance from its last pin and from its pose, up to the clearance.
const LIFT_STEEPNESS: f32 = 3.0;
/// In seconds.
const RELEASE_HALF_LIFE: f32 = 0.07;
const GROUND_HALF_LIFE: f32 = 0.04;

/// A toe as the game's pose has it, in the world.
#[derive(Clone, Copy)]
pub(crate) struct PosedToe {
    pub place: Vec2,
    /// Above the height that it is planted at.
    pub lift: f32,
}

/// The character in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub yaw: f32,
    pub speed: f32,
    pub height: f32,
    pub carried: Vec3,
    pub is_airborne: bool,
    pub probe: Probe<'a>,
    pub seconds: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Pin {
    leg_length: f32,
    /// Where it is or was last pinned.
    place: Vec2,
    yaw: f32,
    /// Where the pose had it a frame ago. None before the first.
    posed: Option<Vec2>,
    /// From the pose to the goal: X, the turn, and Z.
    gap: Spring<Vec3>,
    /// The goal a frame ago, and the height of the ground under it.
    shown: Vec2,
    ground: Spring<f32>,
    /// Whether it is stepping to catch up with a pose that has it down.
    is_catching_up: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Pins {
    pins: Vec<Pin>,
    clearance: f32,
    pub states: Vec<FootState>,
}

impl Pins {
    pub fn new(leg_lengths: impl Iterator<Item = f32>, clearance: f32) -> Self {
        let pins: Vec<Pin> = leg_lengths.map(|leg_length| Pin { leg_length, ..Pin::default() }).collect();
        Self { states: vec![FootState::default(); pins.len()], pins, clearance }
    }

    /// Forgets where the feet were.
    pub fn let_go(&mut self) {
        for (pin, state) in self.pins.iter_mut().zip(&mut self.states) {
            *pin = Pin { leg_length: pin.leg_length, ..Pin::default() };
            state.planted = false;
        }
    }

    pub fn goal(&mut self, leg: usize, toe: PosedToe, frame: Frame<'_>) -> FootGoal {
        let are_all_down = self.states.iter().all(|state| state.planted);
        let (pin, state) = (&mut self.pins[leg], &mut self.states[leg]);
        let is_first = pin.posed.is_none();
        let moved = toe.place - frame.carried.xz() - pin.posed.replace(toe.place).unwrap_or(toe.place);
        let velocity = if frame.seconds > 0.0 && !is_first { moved / frame.seconds } else { Vec2::ZERO };
        let swings = velocity.length() > LEAST_SWING_SPEED * pin.leg_length + SLIP_SHARE * frame.speed;
        pin.place += frame.carried.xz();
        state.landed = false;

        if state.planted {
            let gap = at_height(pin.place - toe.place, wrapped(pin.yaw - frame.yaw));
            pin.gap = Spring { value: gap, velocity: at_height(-velocity, 0.0) };
            let furthest = if are_all_down && frame.speed == 0.0 { FURTHEST_AT_REST } else { FURTHEST };
            let most_turn = if are_all_down { MOST_TURN } else { 2.0 * MOST_TURN };
            pin.is_catching_up = gap.xz().length() > furthest * pin.leg_length || gap.y.abs() > most_turn;
            state.planted = !(pin.is_catching_up || frame.is_airborne || toe.lift > FREED_ABOVE * pin.leg_length);
        } else {
            pin.gap.follow(Vec3::ZERO, RELEASE_HALF_LIFE, frame.seconds);
            pin.is_catching_up &= pin.gap.value.xz().length() > CAUGHT_UP * pin.leg_length;
        }
        let place = toe.place + pin.gap.value.xz();
        let under = at_height(place, frame.height);
        let ground = frame.probe.within(under, 1.5 * frame.probe.highest_step).unwrap_or(Surface::new(under, Vec3::Y));
        // A slope is followed at once, and a step is smoothed.
        pin.ground.value += frame.carried.y + ground.gradient().dot(place - pin.shown - frame.carried.xz());
        pin.shown = place;
        pin.ground.follow(ground.point.y, if is_first { 0.0 } else { GROUND_HALF_LIFE }, frame.seconds);

        let is_down = toe.lift < PINNED_BELOW * pin.leg_length && !swings;
        if !state.planted && is_down && !pin.is_catching_up && !frame.is_airborne {
            pin.place = place;
            pin.yaw = frame.yaw + pin.gap.value.y;
            state.planted = true;
            if !is_first {
                state.land(ground.point, ground.normal);
            }
        }
        let to_go = if pin.is_catching_up { pin.gap.value.xz().length() } else { velocity.length() * frame.seconds };
        let clear = (LIFT_STEEPNESS * place.distance(pin.place).min(to_go)).min(self.clearance);
        // A pinned toe comes down to its planted height with the pose.
        let lift = if state.planted {
            toe.lift.max(0.0).powi(2) / (FREED_ABOVE * pin.leg_length)
        } else {
            toe.lift.max(clear)
        };
        FootGoal {
            sole: at_height(place, (pin.ground.value + lift).max(ground.point.y + lift.min(self.clearance))),
            ground_height: ground.point.y,
            normal: ground.normal,
            yaw: frame.yaw + pin.gap.value.y,
            freedom: 0.0,
            room: 0.0,
        }
    }
}
