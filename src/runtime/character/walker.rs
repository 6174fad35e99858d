//! The gait and the footsteps together. Each depends on the other, so they are advanced tick by tick.

use super::input::AnimatorInput;
use crate::{
    math::plan::wrapped,
    preset::{Character, Locomotion, PresetError},
    runtime::{
        Body,
        feet::{Carriage, FootGoal, FootState, Legs, Motion, Planner, Ride, RideState, Scene, Trend},
        gait::GaitPlayer,
        pose::{Mixer, Pose},
        terrain::{Floor, Terrain},
        ticker::Ticker,
    },
};
use glam::{Vec3, Vec3Swizzles};

/// Feet lift and land at ticks that come this often, whatever the frame rate.
const TICKS_PER_SECOND: f64 = 120.0;

/// In radians, and in radians a second: no step could follow a turn that is larger and faster than these, so the feet turn with it.
const LEAST_SNAP: f32 = 0.7;
const FASTEST_TURN: f32 = 50.0;

#[derive(Clone, Debug)]
pub(super) struct Walker {
    pub gait: GaitPlayer,
    planner: Planner,
    legs: Legs,
    ride: Ride,
    motion: Motion,
    ticker: Ticker,
    /// The preset's, and that times the game's.
    own_weight: f32,
    weight: f32,
    goals: Vec<FootGoal>,
    /// How far the feet stage last raised the body, in metres.
    pub raised: f32,
}

impl Walker {
    pub fn new(locomotion: &Locomotion, settings: &Character, body: &Body) -> Result<Self, PresetError> {
        let gait = GaitPlayer::new(locomotion, settings, body)?;
        let leg_lengths = (0..body.legs().len()).map(|leg| body.leg_length(leg));
        let has_knees = body.legs().iter().any(|leg| leg.bones.is_some());
        let own_weight = Character::weight_if(has_knees && settings.plays_feet, settings.feet_weight);
        Ok(Self {
            planner: Planner::new(leg_lengths, &gait, settings.step_threshold as f32 / 100.0),
            legs: Legs::new(settings, body, &gait),
            ride: Ride::new(body.longest_leg(), settings.ride_half_life as f32),
            motion: Motion::default(),
            ticker: Ticker::at(TICKS_PER_SECOND),
            own_weight,
            weight: own_weight,
            goals: vec![FootGoal::default(); body.legs().len()],
            raised: 0.0,
            gait,
        })
    }

    pub fn feet(&self) -> &[FootState] {
        &self.planner.states
    }

    pub fn highest_step(&self) -> f32 {
        self.ride.highest_step
    }

    pub fn ride(&self) -> &RideState {
        &self.ride.state
    }

    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    pub fn ride_offset(&self) -> f32 {
        self.ride.offset()
    }

    /// Goes on from where an earlier walker was at `input`.
    pub fn resume(&mut self, old: &Self, input: &AnimatorInput) {
        self.weight = self.own_weight * input.feet_weight.clamp(0.0, 1.0);
        self.ticker = old.ticker.clone();
        if self.gait.resume(&old.gait) && self.goals.len() == old.goals.len() {
            self.planner.resume(&old.planner);
            self.ride.state = old.ride.state;
            self.legs.drop = old.legs.drop;
            self.motion = old.motion;
            self.raised = old.raised;
            self.goals.clone_from(&old.goals);
        } else {
            self.place(input, &Floor { height: input.position.y });
        }
    }

    /// Starts anew, as if the character had always moved as `input` says.
    pub fn place(&mut self, input: &AnimatorInput, terrain: &dyn Terrain) {
        self.weight = self.own_weight * input.feet_weight.clamp(0.0, 1.0);
        self.motion = Motion::at(input.stance());
        self.ride.place(input.position, input.velocity.xz(), input.is_in_air, terrain);
        self.gait.choose_set(input.gait_set);
        self.legs.drop = Default::default();
        let floor = Floor { height: input.position.y };
        let scene = scene(
            &self.motion,
            &self.ride,
            self.weight,
            if self.ride.state.is_airborne { &floor } else { terrain },
            input,
        );
        self.planner.place_feet(&mut self.gait, scene);
        self.planner.begin_step(Vec3::ZERO, 0.0, scene);
        self.planner.write_goals(&self.gait, scene.probe, &mut self.goals);
    }

    pub fn step(&mut self, input: &AnimatorInput, terrain: &dyn Terrain, dt: f32) {
        let seconds = Ticker::seconds(dt) as f32;
        let (mut from, to) = (self.motion.now, input.stance());
        self.gait.pass_time(dt);
        let turn = wrapped(to.yaw - from.yaw).abs();
        let has_snapped_round = turn > LEAST_SNAP.max(FASTEST_TURN * seconds);
        if input.teleported
            || has_snapped_round
            || self.ride.is_teleport(input.position, from.velocity.midpoint(to.velocity), seconds)
        {
            return self.place(input, terrain);
        }
        self.weight = self.own_weight * input.feet_weight.clamp(0.0, 1.0);
        let carried = self.ride.follow(input.position, to.velocity, input.is_in_air, terrain, seconds);
        self.gait.choose_set(input.gait_set);
        from.place += carried.xz();
        // In the air the legs go on over a floor that goes with them.
        let floor = Floor { height: input.position.y };
        let terrain = if self.ride.state.is_airborne { &floor } else { terrain };
        self.planner.begin_step(carried, seconds, scene(&self.motion, &self.ride, self.weight, terrain, input));

        let trend = Trend::between(&from, &to, seconds);
        for slice in self.ticker.advance(dt) {
            self.motion.advance(from.toward(&to, slice.end, seconds), trend, slice.seconds);
            self.gait.advance(slice.seconds);
            self.planner.advance(slice.seconds);
            if slice.ends_on_tick {
                self.planner.tick(&mut self.gait, scene(&self.motion, &self.ride, self.weight, terrain, input));
            }
        }
        self.motion.move_to(to);
        self.planner.write_goals(&self.gait, self.ride.probe(terrain), &mut self.goals);
    }

    /// The locomotion stage, which sets every joint.
    pub fn apply_gait(&mut self, mixer: &mut Mixer, pose: &mut Pose) {
        self.gait.apply(self.motion.speed(), mixer, pose);
    }

    /// The feet stage. `seconds` have passed since it last ran, and `free_share` of the legs is left to it by the actions.
    pub fn apply_feet(&mut self, input: &AnimatorInput, free_share: f32, seconds: f32, pose: &mut Pose) {
        let carriage = Carriage {
            position: input.position,
            yaw: self.motion.now.yaw,
            leg_turn: self.gait.leg_turn(),
            ride: self.ride.offset(),
            unlocking: if self.planner.is_stepping() { 1.0 - self.gait.moving() } else { 0.0 },
            striding: self.gait.moving(),
            weight: self.weight * self.ride.state.grip() * free_share,
        };
        self.raised = 0.0;
        if carriage.weight > 0.0 {
            self.legs.read(pose);
            self.raised = self.legs.plant(&self.goals, carriage, seconds, pose);
        }
    }
}

fn scene<'a>(
    motion: &'a Motion,
    ride: &Ride,
    weight: f32,
    terrain: &'a dyn Terrain,
    input: &AnimatorInput,
) -> Scene<'a> {
    Scene {
        motion,
        probe: ride.probe(terrain),
        height: input.position.y,
        slope: ride.state.slope,
        feet_weight: weight,
        is_airborne: ride.state.is_airborne,
    }
}
