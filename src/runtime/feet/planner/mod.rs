//! Plans each footstep. A foot is either pinned in the world, or swinging to a place that is chosen as it lifts.
//!
//! The gait's cycle says when a foot may step, and the character's motion says where to. At a standstill the cycle
//! goes on for as long as a foot is out of its place, which is what ends a stop and makes a turn on the spot.

mod places;

use super::{
    flight::Flight,
    goal::{FootGoal, FootState},
    motion::Motion,
    swing::{Footing, Swing, Swinger},
};
use crate::{
    math::{
        plan::{at_height, bearing, turned, wrapped},
        remaining,
    },
    runtime::{
        gait::{Demand, GaitPlayer, StepCue},
        terrain::{Probe, Surface},
    },
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use places::Spot;

/// As a share of the leg's length: however short the clips' strides are, a planted toe may be this far from where it stands at rest.
const LEAST_REACH: f32 = 0.36;

/// A foot that is left this many times its reach behind lifts at once, whatever the cycle says.
const OVERREACH: f32 = 1.2;
/// In radians: a planted foot that is turned this far from the legs takes a step, and this far lifts at once.
const ASTRAY_TURN: f32 = 0.25;
const OVERTURN: f32 = 1.4;
/// In radians: the cycle speeds up so that the body turns no further than this over one foot.
const TURN_PER_STANCE: f32 = 1.1;

/// The cycle is hurried by no more than this factor, for a foot that is being left behind.
const MOST_HURRY: f32 = 1.6;
/// A swing is hurried by no more than this factor, once its foot trails by more than this share of the stride.
const MOST_CATCHING_UP: f32 = 1.25;
const TRAILING_STRIDE: f32 = 0.33;
/// The cycle is hurried by this much for a slope of one, which shortens the stride.
const SLOPE_HURRY: f32 = 1.1;
/// A foot steps late only if this share of its time to swing is left.
const LATEST_START: f32 = 0.5;
/// A start has its first foot this share of the way into its swing, as the other is already under the body.
const HEAD_START: f32 = 0.15;
/// A start may choose its phase while the clips that move are less than this share of the pose.
const HIDDEN_WEIGHT: f32 = 0.05;
/// In seconds: a character that will have stopped by then finishes its steps at the clips' own rate.
const STOPPING_SECONDS: f32 = 0.3;
/// In seconds: a foot that finds its ground lower than it thought comes down to it this fast.
const HOVER_HALF_LIFE: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
enum Doing {
    /// `hover` is how far it still is above its ground.
    Standing {
        footing: Footing,
        hover: f32,
    },
    Swinging(Swing),
}

#[derive(Clone, Copy, Debug)]
struct Foot {
    leg_length: f32,
    /// Its mirror image, which it must not cross.
    partner: Option<usize>,
    doing: Doing,
    /// The cycle in which lies the stance that it is in, or is swinging to.
    lap: f64,
    cue: StepCue,
}

#[derive(Clone, Debug)]
pub(crate) struct Planner {
    feet: Vec<Foot>,
    /// As a share of a leg's length: a foot that is nearer than this to its place takes no step.
    step_threshold: f32,
    /// Whether the cycle has stopped, with every foot in its place.
    is_resting: bool,
    /// Feet lift and land at every tick. The gait and the landings, which cost far more, are planned at every other.
    plans_now: bool,
    flight: Flight,
    pub states: Vec<FootState>,
}

/// What the planner works from, at one tick.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub motion: &'a Motion,
    pub probe: Probe<'a>,
    /// The character's height, and how much the ground rises for each metre along X and Z.
    pub height: f32,
    pub slope: Vec2,
    pub feet_weight: f32,
    pub is_airborne: bool,
}

impl Foot {
    /// How far the cycle is past the middle of its stance.
    fn past_middle(&self, gait: &GaitPlayer) -> f32 {
        (gait.cycles - self.lap) as f32 - self.cue.middle
    }

    fn swing_cycles(&self) -> f32 {
        1.0 - 2.0 * self.cue.half_stance
    }

    /// How far its toe may be from the middle of its stance.
    fn reach(&self, gait: &GaitPlayer) -> f32 {
        (gait.stride() * self.cue.half_stance * gait.longest_stride()).max(LEAST_REACH * self.leg_length)
    }

    /// Where it stands, or is heading.
    fn place(&self) -> Vec2 {
        match &self.doing {
            Doing::Standing { footing, .. } => footing.ground.point.xz(),
            Doing::Swinging(swing) => swing.aim(),
        }
    }
}

impl Planner {
    pub fn new(leg_lengths: impl Iterator<Item = f32>, gait: &GaitPlayer, step_threshold: f32) -> Self {
        let footing = Footing { ground: Surface::new(Vec3::ZERO, Vec3::Y), yaw: 0.0, leeway: 0.0 };
        let foot = |(leg, leg_length)| Foot {
            leg_length,
            partner: gait.partner(leg),
            doing: Doing::Standing { footing, hover: 0.0 },
            lap: 0.0,
            cue: StepCue::default(),
        };
        let feet: Vec<Foot> = leg_lengths.enumerate().map(foot).collect();
        Self {
            states: vec![FootState::default(); feet.len()],
            feet,
            step_threshold,
            is_resting: true,
            plans_now: false,
            flight: Flight::default(),
        }
    }

    /// Goes on from where a planner of the same legs was.
    pub fn resume(&mut self, old: &Self) {
        self.is_resting = old.is_resting;
        self.plans_now = old.plans_now;
        self.flight = old.flight;
        self.states.clone_from(&old.states);
        for (foot, old) in self.feet.iter_mut().zip(&old.feet) {
            *foot = Foot { leg_length: foot.leg_length, partner: foot.partner, ..*old };
        }
    }

    /// Puts the feet where they would be had the character always moved as it does now.
    pub fn place_feet(&mut self, gait: &mut GaitPlayer, scene: Scene<'_>) {
        let now = scene.motion.now;
        gait.aim_for(Demand { least_rate: 0.0, hurry: 1.0, ..self.demand(gait, scene) });
        gait.snap();
        self.flight.end();
        self.is_resting = gait.cycles_per_second() == 0.0;
        for leg in 0..self.feet.len() {
            let foot = &mut self.feet[leg];
            foot.cue = gait.cue(leg);
            foot.lap = (gait.cycles - f64::from(foot.cue.middle - foot.cue.half_stance)).floor();
            let past = foot.past_middle(gait);
            let spot = self.spot(leg, 0.0, gait, scene);
            let back = if self.is_resting { Vec2::ZERO } else { now.velocity * past / gait.cycles_per_second() };
            let place = at_height(spot.place - back, scene.height + scene.slope.dot(spot.place - back - now.place));
            let ground = scene.probe.near(place).unwrap_or(Surface::new(place, Vec3::Y));
            let foot = &mut self.feet[leg];
            foot.doing = Doing::Standing { footing: Footing { ground, yaw: spot.yaw, leeway: 0.0 }, hover: 0.0 };
            self.states[leg] = FootState { planted: true, place, normal: ground.normal, ..self.states[leg] };
            if !self.is_resting && past > foot.cue.half_stance {
                let share = (past - foot.cue.half_stance) / foot.swing_cycles();
                self.lift(leg, share, gait, scene);
            }
        }
    }

    /// Decides what each foot does next, and what the gait plays.
    pub fn tick(&mut self, gait: &mut GaitPlayer, scene: Scene<'_>) {
        for (leg, foot) in self.feet.iter_mut().enumerate() {
            foot.cue = gait.cue(leg);
        }
        self.plans_now = !self.plans_now;
        if self.plans_now {
            self.plan_gait(gait, scene);
        }
        for leg in 0..self.feet.len() {
            match self.feet[leg].doing {
                Doing::Standing { footing, .. } => self.tick_standing(leg, footing, gait, scene),
                Doing::Swinging(swing) if swing.share >= 1.0 => self.land(leg, swing.end(), scene),
                Doing::Swinging(_) if !self.plans_now => {}
                Doing::Swinging(mut swing) => {
                    let mut landing = self.landing(leg, swing.share, Some(swing.seconds_left()), gait, scene);
                    landing.pace *= self.catching_up(leg, &swing, gait, scene);
                    swing.is_stranded |= self.is_stranded(leg, &swing, gait, scene);
                    if self.is_first_to_land(&swing) {
                        let cues = self.feet.iter().map(|foot| foot.cue);
                        landing.pace = landing.pace.max(self.flight.least_pace(swing.share, cues, gait));
                    }
                    swing.replan(landing, self.swinger(leg, gait, scene));
                    self.feet[leg].doing = Doing::Swinging(swing);
                }
            }
        }
        if scene.is_airborne {
            self.flight.end();
        }
    }

    /// Whether no foot stands, and none will land before this swing does.
    fn is_first_to_land(&self, swing: &Swing) -> bool {
        self.feet.iter().all(|foot| match &foot.doing {
            Doing::Standing { .. } => false,
            Doing::Swinging(other) => other.share <= swing.share,
        })
    }

    fn plan_gait(&mut self, gait: &mut GaitPlayer, scene: Scene<'_>) {
        let demand = self.demand(gait, scene);
        gait.aim_for(demand);
        let was_resting = self.is_resting;
        self.is_resting = demand.least_rate == 0.0 && !gait.is_moving_at(demand.speed);
        if was_resting && !self.is_resting && gait.moving() < HIDDEN_WEIGHT {
            self.start(gait, scene);
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.flight.advance(seconds);
        for foot in &mut self.feet {
            match &mut foot.doing {
                Doing::Standing { hover, .. } if *hover > 1e-5 => *hover *= remaining(HOVER_HALF_LIFE, seconds),
                Doing::Standing { hover, .. } => *hover = 0.0,
                Doing::Swinging(swing) => swing.advance(seconds, foot.leg_length),
            }
        }
    }

    fn demand(&self, gait: &GaitPlayer, scene: Scene<'_>) -> Demand {
        let motion = scene.motion;
        let speed = if gait.is_moving_at(motion.speed()) { motion.coming_speed() } else { motion.speed() };
        let is_stopping = !gait.is_moving_at(motion.ahead(STOPPING_SECONDS).speed);
        let mut least_rate = 0.0_f32;
        let mut hurry = 1.0_f32;
        for (leg, foot) in self.feet.iter().enumerate().filter(|_| scene.feet_weight > 0.0) {
            let is_unsettled = match &foot.doing {
                Doing::Standing { footing, .. } => {
                    hurry = hurry.max(self.hurry_for(leg, footing, gait, scene));
                    is_stopping && self.is_astray(leg, footing, self.spot(leg, 0.0, gait, scene))
                }
                Doing::Swinging(_) => true,
            };
            if is_unsettled {
                let stance_seconds = 2.0 * foot.cue.half_stance * gait.cycle_seconds();
                let for_the_turn = motion.yaw_rate.abs() * stance_seconds / TURN_PER_STANCE;
                let to_get_going = if is_stopping || speed > 1.07 * motion.speed() { 1.0 } else { f32::MIN_POSITIVE };
                least_rate = least_rate.max(for_the_turn).max(to_get_going);
            }
        }
        let for_the_slope = 1.0 + SLOPE_HURRY * scene.feet_weight * scene.slope.length();
        Demand {
            speed,
            direction: wrapped(bearing(motion.now.velocity) - motion.now.yaw),
            least_rate,
            hurry: hurry.max(for_the_slope),
            feet_weight: scene.feet_weight,
        }
    }

    /// How much sooner than the cycle would have it a standing foot must lift, to stay within reach.
    fn hurry_for(&self, leg: usize, footing: &Footing, gait: &GaitPlayer, scene: Scene<'_>) -> f32 {
        let (foot, motion) = (&self.feet[leg], scene.motion);
        let cycles_left = foot.cue.half_stance - foot.past_middle(gait);
        if cycles_left <= 0.0 || !gait.is_moving_at(motion.speed()) {
            return 1.0;
        }
        let way = motion.way();
        let behind = (self.spot(leg, 0.0, gait, scene).place - footing.ground.point.xz()).dot(way);
        let room = (foot.reach(gait) - behind).max(0.1 * foot.leg_length);
        let seconds_left = cycles_left * gait.cycle_seconds();
        ((motion.ahead(seconds_left).place - motion.now.place).length() / room).clamp(1.0, MOST_HURRY)
    }

    /// How much faster a swing goes while its foot is left behind.
    fn catching_up(&self, leg: usize, swing: &Swing, gait: &GaitPlayer, scene: Scene<'_>) -> f32 {
        if swing.share > 0.5 {
            return 1.0;
        }
        let foot = &self.feet[leg];
        let gap = self.spot(leg, 0.0, gait, scene).place - swing.place(gait.swing_at(leg, swing.share));
        let behind = gap.dot(scene.motion.way());
        // A run's foot goes on trailing after it lifts.
        let usual = foot.reach(gait).max(TRAILING_STRIDE * gait.stride());
        (behind / usual).clamp(1.0, MOST_CATCHING_UP)
    }

    fn is_astray(&self, leg: usize, footing: &Footing, spot: Spot) -> bool {
        // On uneven ground a foot stands where there was room, which may be off its spot.
        footing.ground.point.xz().distance(spot.place)
            > self.step_threshold * self.feet[leg].leg_length + footing.leeway
            || wrapped(spot.yaw - footing.yaw).abs() > ASTRAY_TURN
    }

    /// Sets the cycle so that the foot that most needs to steps first.
    fn start(&mut self, gait: &mut GaitPlayer, scene: Scene<'_>) {
        let need = |&leg: &usize| {
            let (foot, spot) = (&self.feet[leg], self.spot(leg, STOPPING_SECONDS, gait, scene));
            // The foot on the side that the character goes or turns toward has room to move.
            let outward = turned(Vec2::X * gait.homes()[leg].x.signum(), scene.motion.now.yaw);
            let opening = outward.dot(scene.motion.way())
                + (scene.motion.yaw_rate * gait.homes()[leg].x.signum()).clamp(-1.0, 1.0);
            foot.place().distance(spot.place) + 0.2 * foot.leg_length * opening
        };
        let Some(first) = (0..self.feet.len()).max_by(|a, b| need(a).total_cmp(&need(b))) else { return };
        gait.restart_at(0.0);
        let StepCue { middle, half_stance, .. } = gait.cue(first);
        let head_start = if gait.is_moving_at(scene.motion.speed()) { HEAD_START } else { 0.0 };
        gait.restart_at(middle + half_stance + (head_start + 1e-3) * (1.0 - 2.0 * half_stance));
        for (leg, foot) in self.feet.iter_mut().enumerate() {
            foot.cue = gait.cue(leg);
            foot.lap = (gait.cycles - f64::from(foot.cue.middle - foot.cue.half_stance)).floor();
        }
    }

    fn tick_standing(&mut self, leg: usize, footing: Footing, gait: &GaitPlayer, scene: Scene<'_>) {
        let foot = &mut self.feet[leg];
        // It stays down through a swing that it has too little of left.
        let latest = foot.cue.half_stance + (1.0 - LATEST_START) * foot.swing_cycles();
        if foot.past_middle(gait) > latest {
            foot.lap += f64::from((foot.past_middle(gait) - latest).ceil());
        }
        let foot = &self.feet[leg];
        let wants_to_lift = if foot.past_middle(gait) >= foot.cue.half_stance && !self.is_resting {
            let seconds = (1.0 - foot.past_middle(gait)) / gait.stepping_cycles_per_second();
            self.is_astray(leg, &footing, self.spot(leg, seconds, gait, scene))
        } else {
            let spot = self.spot(leg, 0.0, gait, scene);
            let behind = spot.place - footing.ground.point.xz();
            let is_leaving = behind.dot(scene.motion.now.velocity) >= 0.0 || behind.length() > foot.leg_length;
            (is_leaving && behind.length() > OVERREACH * foot.reach(gait))
                || wrapped(spot.yaw - footing.yaw).abs() > OVERTURN
        };
        if wants_to_lift {
            self.lift(leg, 0.0, gait, scene);
        } else {
            self.flight.end();
        }
    }

    fn swinger<'a>(&self, leg: usize, gait: &'a GaitPlayer, scene: Scene<'a>) -> Swinger<'a> {
        Swinger { leg, leg_length: self.feet[leg].leg_length, gait, probe: scene.probe }
    }

    /// Starts a swing, `share` of the way through it.
    fn lift(&mut self, leg: usize, share: f32, gait: &GaitPlayer, scene: Scene<'_>) {
        let Doing::Standing { mut footing, hover } = self.feet[leg].doing else { return };
        // A foot that lifts before its stance has begun swings to that one.
        if self.feet[leg].past_middle(gait) > -self.feet[leg].cue.half_stance {
            self.feet[leg].lap += 1.0;
        }
        footing.ground.point.y += hover;
        let landing = self.landing(leg, share, None, gait, scene);
        let mut swing = Swing::start(footing, landing, self.swinger(leg, gait, scene));
        swing.share = share;
        self.feet[leg].doing = Doing::Swinging(swing);
        self.states[leg].planted = false;
    }

    fn land(&mut self, leg: usize, mut footing: Footing, scene: Scene<'_>) {
        let planned = footing.ground.point;
        footing.ground = scene.probe.near_or_over(planned).unwrap_or(footing.ground);
        self.feet[leg].doing = Doing::Standing { footing, hover: (planned.y - footing.ground.point.y).max(0.0) };
        if !scene.is_airborne {
            self.states[leg].land(footing.ground.point, footing.ground.normal);
        }
    }

    /// Begins a step of the game, which lasts `seconds`. The ground under the character has moved by `carried`.
    pub fn begin_step(&mut self, carried: Vec3, seconds: f32, scene: Scene<'_>) {
        for (foot, state) in self.feet.iter_mut().zip(&mut self.states) {
            state.landed = false;
            state.planted = matches!(foot.doing, Doing::Standing { .. }) && !scene.is_airborne;
            match &mut foot.doing {
                Doing::Swinging(swing) => swing.carry(carried),
                Doing::Standing { footing, .. } if scene.is_airborne => footing.ground.point += carried,
                Doing::Standing { footing, hover } => {
                    let was = footing.ground;
                    let Some(mut found) = scene.probe.near(was.point + was.velocity * seconds) else {
                        footing.ground.point += carried;
                        continue;
                    };
                    let expected = was.point + was.velocity.midpoint(found.velocity) * seconds;
                    found.point = at_height(expected.xz(), found.height_at(expected.xz()));
                    // Ground that sinks without saying so is followed at once, but not ground that is gone.
                    if expected.y - found.point.y > 0.1 * foot.leg_length {
                        *hover += expected.y - found.point.y;
                    }
                    footing.ground = found;
                }
            }
        }
    }

    /// Whether any foot is on its way or about to be.
    pub fn is_stepping(&self) -> bool {
        !self.is_resting
    }

    pub fn write_goals(&self, gait: &GaitPlayer, probe: Probe<'_>, goals: &mut [FootGoal]) {
        for (leg, (foot, goal)) in self.feet.iter().zip(goals).enumerate() {
            *goal = match &foot.doing {
                Doing::Standing { footing: Footing { ground, yaw, .. }, hover } => FootGoal {
                    sole: ground.point + Vec3::Y * *hover,
                    ground_height: ground.point.y,
                    normal: ground.normal,
                    yaw: *yaw,
                    freedom: 0.0,
                    room: 0.0,
                },
                Doing::Swinging(swing) => {
                    let mut goal = swing.goal(gait.swing_at(leg, swing.share));
                    // What the survey missed still does not get a toe inside it.
                    if let Some(height) = swing.ground_round(goal.sole, foot.leg_length, probe) {
                        goal.sole.y = goal.sole.y.max(height);
                        goal.room = goal.sole.y - height;
                    }
                    goal
                }
            };
        }
    }
}
