//! Where a character is aiming, as that follows its target; and how far its body has stepped round for it.

use crate::{
    math::{plan::wrapped, smoothstep, spring::Spring},
    preset::Character,
};
use glam::Vec3;
use std::f32::consts::{FRAC_PI_2, PI};

/// A target is followed exactly while its direction turns no faster than this many radians a second, and one over its
/// distance in metres changes no faster. What it does beyond that is smoothed.
const FASTEST_TRACKED: Vec3 = Vec3::new(2.0, 2.0, 1.5);
/// In seconds. Any faster, and the feet could not keep up.
const BODY_HALF_LIFE: f32 = 0.16;
/// Over this many radians past its limit, the body comes round until the aim is at half of that limit.
const EASING_RANGE: f32 = 0.7;
/// In radians: how far past that limit the arms reach meanwhile. Any further would wring them.
const PAST_THE_LIMIT: f32 = 0.2;
/// In radians: a target that passes behind the character is followed this much further, before it turns the other way.
const PAST_THE_BACK: f32 = 0.35;

/// Angles are in radians, and the yaws are to the left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    fade_half_life: f32,
    follow_half_life: f32,
    /// Standing, and moving.
    most_yaws: [f32; 2],
    /// The furthest to the side that it aims, while the body is still coming round.
    widest: f32,
    /// In metres: a nearer target is aimed at as if it were this far off, so that the barrel does not fold back.
    nearest: f32,
    pub state: SightState,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SightState {
    weight: Spring<f32>,
    /// The target's yaw from the way that the game faces the character, its pitch, and one over its distance.
    bearing: Vec3,
    /// How far the aim is behind that.
    lag: Spring<Vec3>,
    pub body_turn: Spring<f32>,
    wanted_turn: Option<f32>,
    pub seconds: f64,
}

impl Sight {
    pub fn new(settings: &Character, nearest: f32) -> Self {
        Self {
            fade_half_life: settings.aim_half_life as f32,
            follow_half_life: settings.aim.follow_half_life as f32,
            most_yaws: [settings.aim.most_yaw, settings.aim.most_moving_yaw].map(|degrees| degrees.to_radians() as f32),
            widest: settings.aim.most_yaw.max(settings.aim.most_moving_yaw).to_radians() as f32 + PAST_THE_LIMIT,
            nearest,
            state: SightState::default(),
        }
    }

    /// `to_target` is in the space that the game faces the character in. It `snaps` where the character starts anew.
    pub fn advance(&mut self, to_target: Option<Vec3>, moving: f32, snaps: bool, seconds: f32) {
        let half_life = |own: f32| if snaps { 0.0 } else { own };
        if let Some(to_target) = to_target {
            self.track(to_target, snaps || self.weight() == 0.0, seconds);
        }
        let limit = self.most_yaws[0] + (self.most_yaws[1] - self.most_yaws[0]) * moving;
        let state = &mut self.state;
        state.seconds += f64::from(seconds);
        state.lag.follow(Vec3::ZERO, half_life(self.follow_half_life), seconds);
        state.weight.settle_on(f32::from(to_target.is_some()), half_life(self.fade_half_life), seconds);
        let yaw = state.bearing.x;
        let twist = limit * (1.0 - 0.5 * smoothstep((yaw.abs() - limit) / EASING_RANGE));
        let turn = if to_target.is_some() && limit < PI { yaw - yaw.clamp(-twist, twist) } else { 0.0 };
        // While it aims, what is wanted changes evenly across the step.
        let before = state.wanted_turn.filter(|_| !snaps && to_target.is_some()).unwrap_or(turn);
        state.wanted_turn = to_target.map(|_| turn);
        state.body_turn.settle_on(before.midpoint(turn), half_life(BODY_HALF_LIFE), seconds);
    }

    fn track(&mut self, to_target: Vec3, is_first: bool, seconds: f32) {
        let state = &mut self.state;
        let level = to_target.with_y(0.0).length();
        // A target straight above has no yaw, and keeps the last.
        let yaw = if level > 0.0 { to_target.x.atan2(to_target.z) } else { state.bearing.x };
        let onward = state.bearing.x + wrapped(yaw - state.bearing.x);
        let yaw = if onward.abs() < PI + PAST_THE_BACK && !is_first { onward } else { yaw };
        let bearing = Vec3::new(yaw, to_target.y.atan2(level), to_target.length().max(self.nearest).recip());
        let change = bearing - state.bearing;
        state.bearing = bearing;
        state.lag.value += change - change.clamp(-FASTEST_TRACKED * seconds, FASTEST_TRACKED * seconds);
        if is_first {
            state.lag = Spring::default();
        }
    }

    pub fn weight(&self) -> f32 {
        self.state.weight.value.clamp(0.0, 1.0)
    }

    /// The yaw from the way that the body faces, the pitch, and the distance in metres.
    pub fn aim(&self) -> Vec3 {
        let Vec3 { x: yaw, y: pitch, z: nearness } = self.state.bearing - self.state.lag.value;
        let distance = nearness.max(f32::EPSILON).recip().max(self.nearest);
        Vec3::new(
            (yaw - self.state.body_turn.value).clamp(-self.widest, self.widest),
            pitch.clamp(-FRAC_PI_2, FRAC_PI_2),
            distance,
        )
    }
}
