//! A foot on its way from one place on the ground to the next.

use super::{
    goal::FootGoal,
    survey::{Relief, Step, TRUSTED_WITHIN, humps},
};
use crate::{
    math::{
        plan::{at_height, toward, turned, wrapped},
        smoothstep,
        spring::Spring,
    },
    runtime::{
        gait::{GaitPlayer, SwingPoint},
        terrain::{Probe, Surface},
    },
};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

// These are shares of the swing's time.

/// The toe is steered to a landing that has moved only in this part, in which it is clear of the ground.
const STEERED: [f32; 2] = [0.13, 0.87];
/// The toe is free of the ground from this far in, until as far from the end.
const FREE_FROM: f32 = 0.2;
/// The ground is surveyed as the foot lifts, and again this often while there is time to act on it.
const SURVEY_EVERY: f32 = 0.3;
const LAST_SURVEY: f32 = 0.7;
/// From here on the swing keeps its pace, whatever the cycle does.
const SET_PACE_FROM: f32 = 0.8;

/// Steering accelerates the toe no harder than this many strides for each square of the swing's time. A swing itself
/// takes about six.
const STEERING: f32 = 3.0;
/// A landing that has moved counts this many times over, so that a sudden sprint does not leave the foot behind.
const OFF_PLAN_STEERING: f32 = 3.0;
/// In metres a second squared: a toe that would land out of reach may be steered this hard. More looks like a jump.
const STRANDED_STEERING: f32 = 300.0;
/// In seconds: how fast the pace, the foot's turn and the heights follow a new plan.
const PACE_HALF_LIFE: f32 = 0.028;
const REPLAN_HALF_LIFE: f32 = 0.04;

/// As a share of a leg's length: a free toe may be this far to the side of its goal.
const MISS: f32 = 0.015;

/// Where a foot stands or is to stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub ground: Surface,
    /// The way that the legs face when the foot is as its clips have it, in the world.
    pub yaw: f32,
    /// How far it is from where it was wanted, for lack of room there.
    pub leeway: f32,
}

/// Where and when a swinging foot should land, as it now seems.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub place: Vec2,
    pub yaw: f32,
    /// In shares of the swing a second.
    pub pace: f32,
}

/// What a swing needs to know of its leg.
#[derive(Clone, Copy)]
pub(super) struct Swinger<'a> {
    pub leg: usize,
    pub leg_length: f32,
    pub gait: &'a GaitPlayer,
    pub probe: Probe<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Swing {
    from: Footing,
    /// The landing as it was first planned. `detour` leads from there to where it is now.
    to: Vec2,
    detour: Vec2,
    detour_velocity: Vec2,
    aim: Vec2,
    leeway: f32,
    /// Whether a sudden change of velocity has put its landing out of reach.
    pub is_stranded: bool,
    /// Through the swing's time, from 0 to 1.
    pub share: f32,
    pace: Spring<f32>,
    wanted_pace: f32,
    /// From `from.yaw` to the yaw that it lands with.
    turn: Spring<f32>,
    wanted_turn: f32,
    relief: Relief,
    next_survey: f32,
    /// From the ground that it left to the ground that it lands on.
    rise: Spring<f32>,
    humps: Spring<Vec4>,
}

impl Swing {
    pub fn start(from: Footing, landing: Landing, swinger: Swinger<'_>) -> Self {
        let turn = wrapped(landing.yaw - from.yaw);
        let mut swing = Self {
            from,
            to: landing.place,
            detour: Vec2::ZERO,
            detour_velocity: Vec2::ZERO,
            aim: landing.place,
            leeway: 0.0,
            is_stranded: false,
            share: 0.0,
            pace: Spring::at(landing.pace),
            wanted_pace: landing.pace,
            turn: Spring::at(turn),
            wanted_turn: turn,
            relief: Relief { landing: from.ground, is_even: true, humps: Vec4::ZERO },
            next_survey: SURVEY_EVERY,
            rise: Spring::default(),
            humps: Spring::default(),
        };
        swing.survey(landing.place, f32::INFINITY, swinger);
        swing.to = swing.aim;
        swing.rise = Spring::at(swing.wanted_rise());
        swing.humps = Spring::at(swing.relief.humps);
        swing
    }

    pub fn seconds_left(&self) -> f32 {
        (1.0 - self.share) / self.pace.value
    }

    /// The place on the ground under the toe.
    pub fn place(&self, point: SwingPoint) -> Vec2 {
        self.under(point.progress()).xz()
    }

    /// Where it is now heading.
    pub fn aim(&self) -> Vec2 {
        self.aim
    }

    /// The hardest that it is steered, in metres a second squared.
    fn steering(&self, leg_length: f32) -> f32 {
        let from = self.from.ground.point.xz();
        let stride = self.to.distance(from).max(1.5 * leg_length) + OFF_PLAN_STEERING * self.aim.distance(self.to);
        let usual = STEERING * stride * self.pace.value.powi(2);
        if self.is_stranded { usual.max(STRANDED_STEERING) } else { usual }
    }

    fn steering_seconds(&self) -> f32 {
        (STEERED[1] - self.share) / self.pace.value
    }

    fn survey(&mut self, to: Vec2, freedom: f32, swinger: Swinger<'_>) {
        let Swinger { leg, leg_length, gait, probe } = swinger;
        let heading_for = self.to + self.detour;
        let step = Step { from: self.from.ground, to, facing: toward(self.from.yaw), leg_length, heading_for, freedom };
        let swing = |share: f32| {
            let point = gait.swing_at(leg, share);
            (point.progress(), point.lift())
        };
        self.relief = step.survey(probe, gait.clearance(), swing);
        self.aim = self.relief.landing.point.xz();
        self.leeway = self.aim.distance(to);
    }

    /// On even ground the detour has a slope of its own. Elsewhere it ends on the surveyed height.
    fn wanted_rise(&self) -> f32 {
        let ground = &self.relief.landing;
        ground.point.y - self.slope().dot(ground.point.xz() - self.to) - self.from.ground.point.y
    }

    fn slope(&self) -> Vec2 {
        self.from.ground.gradient()
    }

    pub fn replan(&mut self, landing: Landing, swinger: Swinger<'_>) {
        if self.share < SET_PACE_FROM {
            self.wanted_pace = landing.pace;
            self.wanted_turn += wrapped(landing.yaw - self.from.yaw - self.wanted_turn);
        }
        let trusted = TRUSTED_WITHIN * swinger.leg_length;
        let has_strayed = self.relief.is_even && landing.place.distance(self.relief.landing.point.xz()) > trusted;
        let last_survey = if self.is_stranded { STEERED[1] } else { LAST_SURVEY };
        if (self.share >= self.next_survey || has_strayed) && self.share < last_survey {
            self.next_survey = self.share + SURVEY_EVERY;
            // From rest to rest, a steady push and a steady pull go a quarter of the push times the time squared.
            let freedom = self.steering(swinger.leg_length) * self.steering_seconds().powi(2) / 6.0;
            self.survey(landing.place, freedom, swinger);
        }
        if self.relief.is_even {
            let surveyed = self.relief.landing.point.xz();
            self.aim = surveyed + (landing.place - surveyed).clamp_length_max(trusted);
        }
    }

    pub fn advance(&mut self, seconds: f32, leg_length: f32) {
        self.steer(seconds, leg_length);
        self.share = (self.share + seconds * self.pace.value).min(1.0);
        self.pace.follow(self.wanted_pace, PACE_HALF_LIFE, seconds);
        self.turn.follow(self.wanted_turn, REPLAN_HALF_LIFE, seconds);
        if !self.relief.is_even || self.humps.value != Vec4::ZERO {
            self.humps.follow(self.relief.humps, REPLAN_HALF_LIFE, seconds);
        }
        self.rise.follow(self.wanted_rise(), REPLAN_HALF_LIFE, seconds);
    }

    /// Takes the detour toward the aim along a cubic that ends at rest, as far as the toe may be accelerated.
    fn steer(&mut self, seconds: f32, leg_length: f32) {
        let left = self.steering_seconds();
        if self.share < STEERED[0] || left <= seconds {
            self.detour_velocity = Vec2::ZERO;
            return;
        }
        let hardest = self.steering(leg_length);
        let gap = self.aim - self.to - self.detour;
        let push = (6.0 * gap / (left * left) - 4.0 * self.detour_velocity / left).clamp_length_max(hardest);
        let velocity = (self.detour_velocity + push * seconds).clamp_length_max(hardest * (left - seconds));
        self.detour += self.detour_velocity.midpoint(velocity) * seconds;
        self.detour_velocity = velocity;
    }

    /// Moves it all with the ground.
    pub fn carry(&mut self, by: Vec3) {
        self.from.ground.point += by;
        self.relief.landing.point += by;
        self.to += by.xz();
        self.aim += by.xz();
    }

    /// Where it ends, as far as it knows.
    pub fn end(&self) -> Footing {
        let ground = Surface { point: self.under(1.0), ..self.relief.landing };
        Footing { ground, yaw: self.from.yaw + self.turn.value, leeway: self.leeway }
    }

    /// The place on the line from ground to ground that is `progress` of the way along.
    fn under(&self, progress: f32) -> Vec3 {
        let from = self.from.ground.point;
        from.lerp(at_height(self.to, from.y + self.rise.value), progress)
            + at_height(self.detour, self.slope().dot(self.detour))
    }

    /// The height of the highest ground that a toe which is sent to `place` may be over.
    pub fn ground_round(&self, place: Vec3, leg_length: f32, probe: Probe<'_>) -> Option<f32> {
        let height = |offset: Vec3| probe.near_or_over(place + offset * MISS * leg_length).map(|ground| ground.point.y);
        if self.relief.is_even {
            return height(Vec3::ZERO);
        }
        [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().filter_map(height).reduce(f32::max)
    }

    pub fn goal(&self, point: SwingPoint) -> FootGoal {
        let eased = smoothstep(self.share);
        let yaw = self.from.yaw + self.turn.value * eased;
        let stray = turned(point.stray(), yaw);
        let under = self.under(point.progress()) + at_height(stray, self.slope().dot(stray));
        FootGoal {
            sole: under + Vec3::Y * (point.lift() + self.humps.value.dot(humps(self.share))),
            ground_height: under.y,
            normal: self.from.ground.normal.lerp(self.relief.landing.normal, eased),
            yaw,
            freedom: smoothstep(self.share.min(1.0 - self.share) / FREE_FROM),
            room: f32::INFINITY,
        }
    }
}
