//! The feet stage alone, for a pose that the game's own animation system has made.

use super::input::AnimatorInput;
use crate::{
    math::plan::turned,
    preset::{Character, Locomotion, Preset, PresetError, SectionSettings},
    runtime::{
        Body,
        feet::{Carriage, FootGoal, FootState, Footfall, Frame, Legs, Pins, PosedToe, Ride, footfalls},
        gait::GaitPlayer,
        pose::Pose,
        terrain::Terrain,
        ticker::Ticker,
    },
};
use glam::Vec3Swizzles;

/// Pins the feet of any pose of a [`Body`]'s skeleton, and stands them on the ground.
///
/// It cannot know where a foot is going, so it holds the feet less well than an [`Animator`](super::Animator) holds its
/// own. It cannot panic and does not allocate.
#[derive(Clone, Debug)]
pub struct FeetStage {
    pins: Pins,
    legs: Legs,
    ride: Ride,
    weight: f32,
    is_placed: bool,
    goals: Vec<FootGoal>,
}

impl FeetStage {
    /// Takes its settings from the `character` section, and each toe's planted height from the locomotion's idle.
    pub fn new(preset: &Preset, body: &Body) -> Result<Self, PresetError> {
        let settings = Character::of(preset)?;
        PresetError::refuse_errors(settings.playing_problems())?;
        let gait = GaitPlayer::new(Locomotion::of(preset)?, settings, body)?;
        Ok(Self {
            pins: Pins::new((0..body.legs().len()).map(|leg| body.leg_length(leg)), gait.clearance()),
            legs: Legs::new(settings, body, &gait),
            ride: Ride::new(body.longest_leg(), settings.ride_half_life as f32),
            weight: Character::weight_if(settings.plays_feet, settings.feet_weight),
            is_placed: false,
            goals: vec![FootGoal::default(); body.legs().len()],
        })
    }

    /// Changes `pose`, which is in place and on level ground, for a character that is as `input` says after `dt` seconds.
    /// If a number is not finite, or `dt` is negative, the pose is left as it is.
    pub fn apply(&mut self, input: &AnimatorInput, terrain: &dyn Terrain, dt: f32, pose: &mut Pose) {
        if !input.is_usable() || !Ticker::accepts(dt) {
            return;
        }
        let (seconds, stance) = (Ticker::seconds(dt) as f32, input.stance());
        if !self.is_placed || input.teleported || self.ride.is_teleport(input.position, stance.velocity, seconds) {
            self.is_placed = true;
            self.ride.place(input.position, stance.velocity, input.is_in_air, terrain);
            self.legs.drop = Default::default();
            self.pins.let_go();
        }
        let frame = Frame {
            yaw: stance.yaw,
            speed: stance.velocity.length(),
            height: input.position.y,
            carried: self.ride.follow(input.position, stance.velocity, input.is_in_air, terrain, seconds),
            is_airborne: self.ride.state.is_airborne,
            probe: self.ride.probe(terrain),
            seconds,
        };
        self.legs.read(pose);
        for (leg, goal) in self.goals.iter_mut().enumerate() {
            if let Some(sole) = self.legs.sole(leg) {
                let toe = PosedToe { place: stance.place + turned(sole.xz(), stance.yaw), lift: sole.y };
                *goal = self.pins.goal(leg, toe, frame);
            }
        }
        let weight = self.weight * input.feet_weight.clamp(0.0, 1.0) * self.ride.state.grip();
        if weight > 0.0 {
            let ride = self.ride.offset();
            let carriage = Carriage {
                position: input.position,
                yaw: stance.yaw,
                leg_turn: 0.0,
                ride,
                unlocking: 0.0,
                striding: 0.0,
                weight,
            };
            self.legs.plant(&self.goals, carriage, seconds, pose);
        }
    }

    /// What each of [`Body::legs`] is doing.
    pub fn feet(&self) -> &[FootState] {
        &self.pins.states
    }

    /// The feet that landed in the last frame.
    pub fn footfalls(&self) -> impl Iterator<Item = Footfall> {
        footfalls(self.feet())
    }
}
