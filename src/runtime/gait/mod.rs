//! A character's locomotion stage: from a velocity in any direction to a mix of clips on one phase.

mod cycle;
mod leg_turn;
mod library;
mod step_shape;
mod ways;

#[cfg(feature = "tools")]
pub(crate) use library::bind_sets;
pub(crate) use step_shape::SwingPoint;

use super::{
    Body,
    pose::{Mixer, Pose},
    ticker::Ticker,
};
use crate::{
    math::{
        phase_of,
        plan::{turned, wrapped},
        remaining,
        spring::Spring,
    },
    preset::{Character, Locomotion, PresetError},
};
use cycle::Cycle;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use library::Library;
use std::sync::Arc;
use ways::{Wanted, Ways};

/// A weight that is fading out has gone when it is this small, so that its clip is not sampled for nothing.
const LEAST_WEIGHT: f32 = 1e-3;
/// In seconds. A jump in the rate would be a jump in a swinging foot's velocity.
const RATE_HALF_LIFE: f32 = 0.04;
/// In seconds.
const LEG_TURN_HALF_LIFE: f32 = 0.09;
/// In seconds: how fast one set of gaits gives way to another.
const SET_HALF_LIFE: f32 = 0.1;
/// The legs are turned in full from this share of the slowest gait's speed up. Slower steps need no turn.
const FULL_TURN_PACE: f32 = 0.6;

/// What the locomotion stage plays.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GaitMix {
    /// One for each of [`Animator::clips`](super::Animator::clips). They sum to 1.
    pub weights: Vec<f32>,
    /// How far through their cycle the moving clips are, in [0, 1).
    pub phase: f32,
    /// How fast they play, as a multiplier.
    pub playback_rate: f32,
    /// How long the stride is, as a multiple of theirs.
    pub stride_scale: f32,
    /// How far the legs are turned from the way that the body faces, in degrees.
    pub leg_turn: f32,
}

/// What the character is doing, at one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demand {
    /// In metres a second.
    pub speed: f32,
    /// The way that it goes, in radians from the way that it faces.
    pub direction: f32,
    /// The playback rate that the feet need at least, or zero.
    pub least_rate: f32,
    /// Multiplies the rate, to shorten the stride.
    pub hurry: f32,
    /// How far the feet stage is on, from 0 to 1. Without it a stride has one length.
    pub feet_weight: f32,
}

/// One foot's step in the present mix.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StepCue {
    /// The phase in the middle of the stance, and half of the stance as a share of the cycle.
    pub middle: f32,
    pub half_stance: f32,
    /// Where the toe is then, in the space of the legs.
    pub centre: Vec2,
}

/// The limits that the user has set. Speeds are in metres a second.
#[derive(Clone, Copy, Debug)]
struct Limits {
    speed_unit: f64,
    normal_rate: f64,
    stop_speed: f32,
    fade_half_life: f32,
    rates: [f32; 2],
    rate_share: f32,
    longest_stride: f32,
    most_leg_turn: f32,
    weight: f32,
}

/// What the mix is on its way to.
#[derive(Clone, Debug, Default)]
struct Goal {
    shares: Vec<f32>,
    moving: f32,
    rate: f32,
    /// In full, before it is faded at low speeds.
    leg_turn: f32,
    speed: f32,
    segment: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct GaitPlayer {
    body: Body,
    library: Arc<Library>,
    limits: Limits,
    /// Each set's, and the least speed that is a real walk in it.
    ways: Vec<Ways>,
    walking_speeds: Vec<f32>,
    /// The set that it moves by, and each set's share of the idle.
    set: usize,
    set_shares: Vec<Spring<f32>>,
    /// Where each toe is in that idle.
    homes: Vec<Vec3>,
    goal: Goal,
    /// Each cycle's share of what moves, and the share of the pose that moves.
    shares: Vec<f32>,
    moving: Spring<f32>,
    rate: f32,
    leg_turn: Spring<f32>,
    pub cycles: f64,
    idle_seconds: f64,
    pub mix: GaitMix,
}

impl GaitPlayer {
    pub fn new(locomotion: &Locomotion, settings: &Character, body: &Body) -> Result<Self, PresetError> {
        let (library, ways) = Library::new(locomotion, settings, body)?;
        let mut shares = vec![0.0; library.cycles.len()];
        shares[0] = 1.0;
        let limits = Limits {
            speed_unit: locomotion.metres_per_second(),
            normal_rate: locomotion.normal_rate(),
            stop_speed: (locomotion.stop_speed * locomotion.metres_per_second()) as f32,
            fade_half_life: locomotion.fade_half_life as f32,
            rates: [locomotion.min_playback_rate as f32, locomotion.max_playback_rate as f32],
            rate_share: settings.rate_share as f32,
            longest_stride: settings.longest_stride as f32,
            most_leg_turn: settings.most_leg_turn.to_radians() as f32,
            weight: Character::weight_if(settings.plays_gaits, settings.gaits_weight),
        };
        Ok(Self {
            body: body.clone(),
            limits,
            walking_speeds: ways.iter().map(|ways| FULL_TURN_PACE * library.cycles[ways.slowest()].speed()).collect(),
            ways,
            set: 0,
            set_shares: (0..library.sets.len()).map(|set| Spring::at(f32::from(set == 0))).collect(),
            homes: library.sets[0].homes.clone(),
            goal: Goal { shares: shares.clone(), ..Goal::default() },
            shares,
            moving: Spring::default(),
            rate: 0.0,
            leg_turn: Spring::default(),
            cycles: 0.0,
            idle_seconds: 0.0,
            mix: GaitMix { weights: vec![0.0; library.clips.len()], ..GaitMix::default() },
            library: Arc::new(library),
        })
    }

    /// Goes on from where an earlier player was. Returns whether it has the same cycles, so that the steps go on too.
    pub fn resume(&mut self, old: &Self) -> bool {
        for (ways, old) in self.ways.iter_mut().zip(&old.ways) {
            ways.resume(old);
        }
        if self.set_shares.len() == old.set_shares.len() {
            self.set = old.set;
            self.set_shares.clone_from(&old.set_shares);
            self.blend_homes();
        }
        self.moving = old.moving;
        self.rate = old.rate;
        self.leg_turn = old.leg_turn;
        self.cycles = old.cycles;
        self.idle_seconds = old.idle_seconds;
        let is_same = self.library.clips == old.library.clips && self.shares.len() == old.shares.len();
        if is_same {
            self.shares.clone_from(&old.shares);
            self.goal.clone_from(&old.goal);
        }
        is_same
    }

    /// The idle, and then each moving clip once.
    pub fn clips(&self) -> &[String] {
        &self.library.clips
    }

    /// Where each toe is in the idle, in the character's space.
    pub fn homes(&self) -> &[Vec3] {
        &self.homes
    }

    /// Goes over to one of the character's other sets, or with none to the locomotion's own. The phase runs on.
    pub fn choose_set(&mut self, other: Option<usize>) {
        self.set = other.filter(|&other| other < self.library.sets.len() - 1).map_or(0, |other| other + 1);
    }

    /// The other set that it moves by, if any.
    pub fn other_set(&self) -> Option<usize> {
        self.set.checked_sub(1)
    }

    fn blend_homes(&mut self) {
        self.homes.fill(Vec3::ZERO);
        for (set, share) in self.library.sets.iter().zip(&self.set_shares) {
            for (home, own) in self.homes.iter_mut().zip(&set.homes) {
                *home += *own * share.value;
            }
        }
    }

    /// The leg that is another's mirror image.
    pub fn partner(&self, leg: usize) -> Option<usize> {
        let homes = self.homes();
        let mirrored = homes[leg] * Vec3::new(-1.0, 1.0, 1.0);
        let across = (0..homes.len()).filter(|&other| homes[other].x * homes[leg].x < 0.0);
        across.min_by(|&a, &b| homes[a].distance(mirrored).total_cmp(&homes[b].distance(mirrored)))
    }

    /// The idle's first pose.
    pub fn standing_pose(&self) -> &Pose {
        &self.library.standing_pose
    }

    /// The share of the pose that is not the idle's.
    pub fn moving(&self) -> f32 {
        self.moving.value.clamp(0.0, 1.0)
    }

    pub fn clearance(&self) -> f32 {
        self.library.clearance
    }

    pub fn longest_stride(&self) -> f32 {
        self.limits.longest_stride
    }

    pub fn is_moving_at(&self, speed: f32) -> bool {
        speed > 0.0 && speed >= self.limits.stop_speed
    }

    /// From 0 at a standstill to 1 at a speed that is a real walk.
    pub fn walking_share(&self, speed: f32) -> f32 {
        let walking_speed = self.walking_speeds[self.set];
        match self.is_moving_at(speed) {
            false => 0.0,
            true if speed >= walking_speed => 1.0,
            true => speed / walking_speed,
        }
    }

    /// The legs' turn, in radians; and what it is on its way to at a walk.
    pub fn leg_turn(&self) -> f32 {
        self.leg_turn.value
    }

    pub fn full_leg_turn(&self) -> f32 {
        self.goal.leg_turn
    }

    fn playing<'a>(&'a self, shares: &'a [f32]) -> impl Iterator<Item = (&'a Cycle, f32)> + Clone {
        self.library.cycles.iter().zip(shares.iter().copied()).filter(|(_, share)| *share > 0.0)
    }

    /// The length of the mix's cycle at its own rate.
    pub fn cycle_seconds(&self) -> f32 {
        self.playing(&self.shares).map(|(cycle, share)| share * cycle.seconds).sum()
    }

    /// How far the mix goes in a cycle, in metres.
    pub fn stride(&self) -> f32 {
        self.playing(&self.shares).map(|(cycle, share)| share * cycle.stride).sum()
    }

    pub fn cycles_per_second(&self) -> f32 {
        self.rate / self.cycle_seconds()
    }

    /// The same for timing a step, which must end even if the cycle has all but stopped.
    pub fn stepping_cycles_per_second(&self) -> f32 {
        const SLOWEST_RATE: f32 = 0.5;
        self.cycles_per_second().max(SLOWEST_RATE / self.cycle_seconds())
    }

    pub fn cue(&self, leg: usize) -> StepCue {
        let mut cue = StepCue::default();
        for (cycle, share) in self.playing(&self.shares) {
            let step = &cycle.steps[leg];
            cue.middle += share * step.middle;
            cue.half_stance += share * step.half_stance;
            cue.centre += share * step.centre.xz();
        }
        cue
    }

    /// A toe's swing in the present mix, `share` of the way through its time.
    pub fn swing_at(&self, leg: usize, share: f32) -> SwingPoint {
        let points = self.playing(&self.shares).map(|(cycle, weight)| weight * cycle.steps[leg].swing_at(share).0);
        SwingPoint(SwingPoint::on_the_spot(share, self.clearance()).0.lerp(points.sum::<Vec4>(), self.moving()))
    }

    /// Sets what the mix goes toward.
    pub fn aim_for(&mut self, demand: Demand) {
        let Limits { rates: [slowest, fastest], speed_unit, normal_rate, most_leg_turn, .. } = self.limits;
        let line_speed = f64::from(demand.speed) / speed_unit;
        self.goal.speed = demand.speed;
        let line = self.library.line.as_ref().filter(|_| self.library.sets[self.set].borrows_gaits);
        self.goal.segment = line.and_then(|line| line.choose(self.goal.segment, line_speed));
        if !self.is_moving_at(demand.speed) || (line.is_some() && self.goal.segment.is_none()) {
            self.goal.moving = 0.0;
            self.goal.rate = demand.least_rate.min(fastest);
            self.ways[self.set].rest();
            return;
        }
        let wanted = Wanted { speed: demand.speed, direction: demand.direction, segment: self.goal.segment };
        let direction = self.ways[self.set].choose(&self.library.cycles, wanted, &mut self.goal.shares);
        let short_of_it = wrapped(demand.direction - direction);
        // Going straight backward with only a forward walk, the legs stay turned to the side that they were.
        let flips = short_of_it.abs() > 3.0 && short_of_it * self.goal.leg_turn < 0.0;
        self.goal.leg_turn = if flips { -short_of_it } else { short_of_it }.clamp(-most_leg_turn, most_leg_turn);

        if let Some(line) = line {
            let rate = (line.rate(self.goal.segment, line_speed) / normal_rate) as f32;
            self.goal.rate = (rate * demand.hurry).max(demand.least_rate).min(rate.max(fastest));
            self.goal.moving = 1.0;
            return;
        }
        let rate_for = |pace: f32| {
            let rate_share = 1.0 + (self.limits.rate_share - 1.0) * demand.feet_weight;
            pace.powf(rate_share).max(pace / self.limits.longest_stride).clamp(slowest, fastest)
        };
        let speed_of = |shares: &[f32]| {
            let sum = self.playing(shares).map(|(cycle, share)| share * Vec2::new(cycle.stride, cycle.seconds));
            let Vec2 { x: stride, y: seconds } = sum.sum();
            stride / seconds
        };
        // The clips that still play decide the rate, and those that are coming decide how much of the idle is left.
        let rate = rate_for(demand.speed / speed_of(&self.shares)) * demand.hurry;
        let pace = demand.speed / speed_of(&self.goal.shares);
        // A gait that has taken over at a threshold shortens its stride, and takes in none of the idle.
        let has_taken_over = self.playing(&self.goal.shares).any(|(cycle, _)| cycle.threshold().is_some());
        let moving = if pace < 1.0 && !has_taken_over { pace / rate_for(pace) } else { 1.0 };
        self.goal.rate = rate.max(demand.least_rate).min(fastest);
        self.goal.moving = moving;
    }

    /// Plays the goal at once.
    pub fn snap(&mut self) {
        self.shares.copy_from_slice(&self.goal.shares);
        for (set, share) in self.set_shares.iter_mut().enumerate() {
            *share = Spring::at(f32::from(set == self.set));
        }
        self.blend_homes();
        self.moving = Spring::at(self.goal.moving);
        self.rate = self.goal.rate;
        self.leg_turn = Spring::at(self.goal.leg_turn * self.walking_share(self.goal.speed));
    }

    /// Starts the cycle anew at a phase. Only the idle may be showing.
    pub fn restart_at(&mut self, phase: f32) {
        self.cycles = self.cycles.floor() + f64::from(phase);
        self.shares.copy_from_slice(&self.goal.shares);
        self.rate = self.goal.rate;
    }

    /// Returns whether one set is still giving way to another.
    fn fade_sets(&mut self, seconds: f32) -> bool {
        let own = self.set_shares[self.set].value;
        if own == 1.0 {
            return false;
        }
        for (set, share) in self.set_shares.iter_mut().enumerate() {
            share.follow(
                f32::from(set == self.set),
                if own > 1.0 - LEAST_WEIGHT { 0.0 } else { SET_HALF_LIFE },
                seconds,
            );
        }
        self.blend_homes();
        true
    }

    pub fn advance(&mut self, seconds: f32) {
        let least_half_life = if self.fade_sets(seconds) { SET_HALF_LIFE } else { 0.0 };
        let left = remaining(self.limits.fade_half_life.max(least_half_life), seconds);
        let fade = |value: f32, goal: f32| {
            let faded = goal + (value - goal) * left;
            if (faded - goal).abs() < LEAST_WEIGHT && goal == 0.0 { goal } else { faded }
        };
        let mut total = 0.0;
        for (share, &goal) in self.shares.iter_mut().zip(&self.goal.shares) {
            *share = fade(*share, goal);
            total += *share;
        }
        for share in &mut self.shares {
            *share /= total;
        }
        // A spring, so that no joint is jerked as a start begins.
        self.moving.follow(self.goal.moving, self.limits.fade_half_life, seconds);
        if [0.0, 1.0].contains(&self.goal.moving) && (self.moving.value - self.goal.moving).abs() < LEAST_WEIGHT {
            self.moving = Spring::at(self.goal.moving);
        }
        let before = self.rate;
        self.rate = self.goal.rate + (before - self.goal.rate) * remaining(RATE_HALF_LIFE, seconds);
        if self.goal.rate == 0.0 && self.rate < LEAST_WEIGHT {
            self.rate = 0.0;
        }
        self.cycles += f64::from(seconds * before.midpoint(self.rate) / self.cycle_seconds());
        self.leg_turn.follow(self.goal.leg_turn * self.walking_share(self.goal.speed), LEG_TURN_HALF_LIFE, seconds);
    }

    pub fn pass_time(&mut self, dt: f32) {
        self.idle_seconds += Ticker::seconds(dt);
    }

    /// Sets every joint of `pose`, and [`Self::mix`]. `speed` is the character's.
    pub fn apply(&mut self, speed: f32, mixer: &mut Mixer, pose: &mut Pose) {
        let moving = self.moving() * self.limits.weight;
        let Self { library, shares, set_shares, cycles, idle_seconds, mix, .. } = self;
        let playing =
            library.cycles.iter().zip(shares.iter().map(|share| share * moving)).filter(|(_, own)| *own > 0.0);
        let layers = playing.clone().map(|(cycle, weight)| (&cycle.packed, cycle.time_at(*cycles), weight));
        let idles = library.sets.iter().zip(set_shares.iter().map(|share| share.value.max(0.0) * (1.0 - moving)));
        let standing = idles
            .clone()
            .filter(|(_, own)| *own > 0.0)
            .map(|(set, weight)| (&set.idle, set.idle.looped(*idle_seconds), weight));
        mixer.mix(standing.chain(layers)).write_pose(pose);

        mix.weights.fill(0.0);
        for (set, weight) in idles {
            mix.weights[set.idle_slot] += weight;
        }
        // A clip that travels off the model's facing is turned, so that its feet go the way that the character does.
        let mut clip_turn = Vec2::X * (1.0 - moving);
        for (cycle, weight) in playing {
            mix.weights[cycle.slot] += weight;
            clip_turn += if cycle.turn == 0.0 { Vec2::X * weight } else { turned(Vec2::X * weight, -cycle.turn) };
        }
        let clip_turn = if clip_turn.y == 0.0 && clip_turn.x >= 0.0 { 0.0 } else { clip_turn.to_angle() };
        leg_turn::apply(&self.body, clip_turn, self.leg_turn.value, pose);

        let held_speed = self.stride() * self.cycles_per_second();
        self.mix.stride_scale = if held_speed > 0.0 { speed / held_speed } else { 0.0 };
        self.mix.phase = phase_of(self.cycles);
        self.mix.playback_rate = self.rate;
        self.mix.leg_turn = self.leg_turn.value.to_degrees();
    }
}
