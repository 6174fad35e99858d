//! How the game is moving the character, and where that leads. Places are X and Z in the world.

use crate::math::{
    plan::{turned, wrapped},
    remaining,
};
use glam::Vec2;

/// In seconds. A game's velocity is noisy from frame to frame, and its differences are more so.
const TREND_HALF_LIFE: f32 = 0.025;
/// In seconds: a character that speeds up is expected to go on doing so for this long. One that slows down will stop.
const SPEEDING_UP_SECONDS: f32 = 0.12;
/// It is expected to gain no more than this many metres a second, and this share of its speed.
const MOST_GAIN: f32 = 0.5;
const MOST_GAIN_SHARE: f32 = 0.5;
/// The gait is chosen for this share of that gain. More would overshoot into a jog at the start of a walk.
const GAIT_LEAD_SHARE: f32 = 0.35;
/// In radians. A turn is expected to go no further than this.
const MOST_TURN: f32 = 0.9;
/// A curve is expected to keep this share of its bend, so that a foot is not stranded when the player steers back.
const KEPT_CURVE: f32 = 0.65;
/// In metres a second. A slower velocity has no direction.
const LEAST_SPEED: f32 = 1e-3;

/// The character at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stance {
    pub place: Vec2,
    pub velocity: Vec2,
    pub yaw: f32,
}

impl Stance {
    /// `share` of the way through a step of `seconds` to `end`, in which the velocity changes evenly.
    pub fn toward(&self, end: &Self, share: f32, seconds: f32) -> Self {
        let bow = (end.velocity - self.velocity) * (0.5 * seconds * share * (1.0 - share));
        Self {
            place: self.place.lerp(end.place, share) - bow,
            velocity: self.velocity.lerp(end.velocity, share),
            yaw: self.yaw + wrapped(end.yaw - self.yaw) * share,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    /// Change it with [`Self::move_to`].
    pub now: Stance,
    /// The length and the direction of its velocity, which are asked for many times a tick.
    speed: f32,
    way: Vec2,
    pub acceleration: Vec2,
    /// In radians a second.
    pub yaw_rate: f32,
}

/// Where the character is expected to be.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    pub place: Vec2,
    pub yaw: f32,
    pub speed: f32,
}

impl Motion {
    pub fn at(now: Stance) -> Self {
        let mut motion = Self::default();
        motion.move_to(now);
        motion
    }

    pub fn move_to(&mut self, now: Stance) {
        self.now = now;
        self.speed = now.velocity.length();
        self.way = now.velocity.normalize_or_zero();
    }

    /// Goes to `next` in `seconds`, during which the input changes as `trend` does.
    pub fn advance(&mut self, next: Stance, trend: Trend, seconds: f32) {
        let left = remaining(TREND_HALF_LIFE, seconds);
        self.acceleration = trend.acceleration.lerp(self.acceleration, left);
        self.yaw_rate = trend.yaw_rate + (self.yaw_rate - trend.yaw_rate) * left;
        self.move_to(next);
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// The unit vector along its velocity, or zero.
    pub fn way(&self) -> Vec2 {
        self.way
    }

    /// The rate at which the speed changes.
    fn surge(&self) -> f32 {
        self.acceleration.dot(self.way)
    }

    /// The speed that is still to be gained.
    fn gain(&self) -> f32 {
        (self.surge() * SPEEDING_UP_SECONDS).clamp(0.0, MOST_GAIN + MOST_GAIN_SHARE * self.speed())
    }

    /// The speed that the gait is chosen for. It leads a little, since the mix takes time to change.
    pub fn coming_speed(&self) -> f32 {
        self.speed() + GAIT_LEAD_SHARE * self.gain()
    }

    #[inline]
    pub fn ahead(&self, seconds: f32) -> Forecast {
        let yaw = self.now.yaw + (self.yaw_rate * seconds).clamp(-MOST_TURN, MOST_TURN);
        let (speed, surge) = (self.speed(), self.surge());
        if speed < LEAST_SPEED {
            return Forecast { place: self.now.place, yaw, speed: 0.0 };
        }
        let (changing, end_speed) = if surge < 0.0 {
            (seconds.min(speed / -surge), (speed + surge * seconds).max(0.0))
        } else {
            (seconds.min(SPEEDING_UP_SECONDS), speed + self.gain() * (seconds / SPEEDING_UP_SECONDS).min(1.0))
        };
        let distance = speed.midpoint(end_speed) * changing + end_speed * (seconds - changing);
        // The chord of a curve lies at half of its turn.
        let way = self.way;
        let turn = (-KEPT_CURVE * way.perp_dot(self.acceleration) / speed * changing.max(distance / speed))
            .clamp(-MOST_TURN, MOST_TURN);
        let chord = distance * (1.0 - turn * turn / 24.0);
        Forecast { place: self.now.place + turned(way, turn / 2.0) * chord, yaw, speed: end_speed }
    }
}

/// How the input changes across one step of the game.
#[derive(Clone, Copy)]
pub(crate) struct Trend {
    acceleration: Vec2,
    yaw_rate: f32,
}

impl Trend {
    /// In seconds. A shorter step is taken to be this long, so that a jump in the input stays a number.
    const SHORTEST_STEP: f32 = 1e-3;

    pub fn between(from: &Stance, to: &Stance, seconds: f32) -> Self {
        let per_second = seconds.max(Self::SHORTEST_STEP).recip();
        Self {
            acceleration: (to.velocity - from.velocity) * per_second,
            yaw_rate: wrapped(to.yaw - from.yaw) * per_second,
        }
    }
}
