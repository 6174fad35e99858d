//! Poses the legs for the feet's goals, and lowers the hips as far as that needs.

use super::{
    goal::FootGoal,
    pitch,
    reach::{Reach, Target, arc},
    rig::{LegMoves, LegRig},
};
use crate::{
    math::{
        plan::{about, wrapped},
        remaining, smoothstep,
        spring::Spring,
    },
    preset::Character,
    runtime::{Body, gait::GaitPlayer, pose::Pose},
};
use glam::{Affine3A, Quat, Vec3, Vec3A};
use std::{f32::consts::PI, sync::Arc};

/// In radians. A planted foot that is turned further than this from the legs pivots on its toe.
const MOST_FOOT_TURN: f32 = 0.9;
/// In radians. One that would be this near to backward comes in line with them, so that it does not flip to their other side.
const BACKWARD_FOOT: f32 = 1.3;
/// The heel is counted on for this share of what a leg cannot reach, and the hips come down for the rest.
const HEEL_SHARE: f32 = 0.6;
/// As a share of a leg's length: an ankle may be this much lower than in the idle, as it rolls over its heel.
const HEEL_DIP: f32 = 0.012;
/// In seconds: the hips come down this fast, and forget a drop this slowly. In a steady gait they are then ready for
/// the next step.
const DROP_HALF_LIFE: f32 = 0.06;
const RECOVERY_HALF_LIFE: f32 = 0.25;
/// In metres, and as a share of a leg's length: the hips come down for a foot on lower ground by no more than the greater of
/// these. Past that the foot leaves the ground early, which looks better than a squat.
const DEEPEST_FOR_GROUND: f32 = 0.18;
const DEEPEST_FOR_GROUND_SHARE: f32 = 0.2;
/// As a share of a leg's length: the hips are this much lower for small steps, which a straight knee would snap in.
const UNLOCKING_DROP: f32 = 0.02;

/// In seconds: how fast a body on more than two legs pitches with the ground.
const PITCH_HALF_LIFE: f32 = 0.08;

/// How the character stands this frame.
#[derive(Clone, Copy)]
pub(crate) struct Carriage {
    pub position: Vec3,
    pub yaw: f32,
    /// From the body's yaw to the legs'.
    pub leg_turn: f32,
    /// How far the ground that the hips ride over is above `position`.
    pub ride: f32,
    /// From 0 to 1: how far the knees should be unlocked.
    pub unlocking: f32,
    /// From 0 to 1: how far it is under way.
    pub striding: f32,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Legs {
    body: Body,
    rig: Arc<LegRig>,
    /// Of each toe, above its ground.
    planted_heights: Vec<f32>,
    /// Of each ankle above its toe, when the foot is flat.
    ankle_heights: Vec<f32>,
    length: f32,
    /// In metres and in radians.
    deepest_drop: f32,
    most_tilt: f32,
    pub drop: Drop,
    matrices: Vec<Affine3A>,
    reaches: Vec<Option<(Reach, Target)>>,
    moves: Vec<LegMoves>,
}

/// How far the hips are lowered, in metres, and the body pitched, in radians.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drop {
    /// The deepest that has lately been needed. None before the first frame.
    lately: Option<f32>,
    shown: Spring<f32>,
    pitch: Spring<f32>,
}

impl Legs {
    pub fn new(settings: &Character, body: &Body, gait: &GaitPlayer) -> Self {
        let rig = LegRig::new(body);
        let mut matrices = rig.matrices();
        rig.read(gait.standing_pose(), &mut matrices);
        // An idle may have a heel raised, so the lower of each pair counts.
        let height = |leg: usize| rig.leg(leg, &matrices).map_or(0.0, |posed| posed.ankle.y - posed.toe.y);
        let legs = 0..body.legs().len();
        let ankle_heights = legs.map(|leg| height(leg).min(gait.partner(leg).map_or(f32::MAX, height))).collect();
        let length = body.longest_leg();
        Self {
            body: body.clone(),
            planted_heights: gait.homes().iter().map(|home| home.y).collect(),
            ankle_heights,
            length,
            deepest_drop: settings.deepest_drop as f32 / 100.0 * length,
            most_tilt: settings.most_tilt.to_radians() as f32,
            drop: Drop::default(),
            matrices,
            reaches: vec![None; body.legs().len()],
            moves: vec![LegMoves::default(); body.legs().len()],
            rig: Arc::new(rig),
        }
    }

    /// Takes in the pose that [`Self::plant`] is to change.
    pub fn read(&mut self, pose: &Pose) {
        self.rig.read(pose, &mut self.matrices);
    }

    /// Where that pose has the place under a toe that a goal is for, in the character's space.
    pub fn sole(&self, leg: usize) -> Option<Vec3> {
        Some(Vec3::from(self.rig.leg(leg, &self.matrices)?.toe) - Vec3::Y * self.planted_heights[leg])
    }

    /// `seconds` have passed since the last frame. Gives how far the body has been raised, in metres.
    pub fn plant(&mut self, goals: &[FootGoal], carriage: Carriage, seconds: f32, pose: &mut Pose) -> f32 {
        let Carriage { position, yaw, weight, .. } = carriage;
        let ride_height = position.y + carriage.ride;
        let character_from_world = Quat::from_rotation_y(-yaw);
        let unpitched = self.pitch_body(goals, carriage, seconds, pose).inverse();
        let mut needed = UNLOCKING_DROP * self.length * carriage.unlocking;
        let mut lowest_ground = ride_height;
        for (leg, goal) in goals.iter().enumerate() {
            self.reaches[leg] = self.rig.leg(leg, &self.matrices).map(|posed| {
                let toe = goal.sole + Vec3::Y * self.planted_heights[leg] - position.with_y(ride_height);
                let mut target = self.target(goal, (character_from_world * toe).into(), character_from_world, carriage);
                let up = target.turn * Vec3A::Y;
                target.turn *= unpitched;
                let reach = Reach::of(posed, goal.freedom, carriage.striding, weight);
                let least = self.ankle_heights[leg] - HEEL_DIP * self.length - (goal.sole.y - goal.ground_height);
                target.turn = reach.flattening(target.turn, up, least) * target.turn;
                (reach, target)
            });
            if let Some((reach, target)) = &self.reaches[leg] {
                needed = needed.max(reach.drop_for(target, HEEL_SHARE));
                lowest_ground = lowest_ground.min(goal.ground_height);
            }
        }
        let for_the_ground =
            (ride_height - lowest_ground).min(DEEPEST_FOR_GROUND.max(DEEPEST_FOR_GROUND_SHARE * self.length));
        let drop = self.drop.follow(needed.min(self.deepest_drop + for_the_ground), seconds);
        for (moves, reach) in self.moves.iter_mut().zip(&self.reaches) {
            let Some((reach, target)) = reach else { continue };
            let toe = reach.leg.toe.lerp(target.toe + Vec3A::Y * drop, weight);
            let turn = if weight < 1.0 { Quat::IDENTITY.lerp(target.turn, weight) } else { target.turn };
            *moves = reach.solve(&Target { toe, turn, yaw: weight * target.yaw, ..*target }, weight);
        }
        self.rig.write(&self.moves, &self.matrices, pose);
        let parts = &self.body.parts;
        let raised = weight * (carriage.ride - drop);
        pose.move_roots(&parts.roots, Quat::IDENTITY, Vec3::Y * raised / parts.standing.metres_per_unit);
        raised
    }

    /// Gives the turn that the pose has been given.
    fn pitch_body(&mut self, goals: &[FootGoal], carriage: Carriage, seconds: f32, pose: &mut Pose) -> Quat {
        if goals.len() <= 2 {
            return Quat::IDENTITY;
        }
        let slope = pitch::under_feet(goals, carriage.yaw + carriage.leg_turn, self.length);
        let half_life = if self.drop.lately.is_some() { PITCH_HALF_LIFE } else { 0.0 };
        self.drop.pitch.follow(slope.clamp(-self.most_tilt, self.most_tilt), half_life, seconds);
        let turn =
            pitch::apply(carriage.weight * self.drop.pitch.value, carriage.leg_turn, self.length, &self.body, pose);
        self.read(pose);
        turn
    }

    fn target(&self, goal: &FootGoal, toe: Vec3A, character_from_world: Quat, carriage: Carriage) -> Target {
        let wanted = wrapped(goal.yaw - carriage.yaw - carriage.leg_turn);
        let yaw = wanted / (1.0 + (wanted / MOST_FOOT_TURN).powi(4)).sqrt().sqrt();
        let yaw = yaw * smoothstep((PI - wanted.abs()) / BACKWARD_FOOT);
        let mut turn = about(Vec3::Y, yaw);
        if goal.normal.x != 0.0 || goal.normal.z != 0.0 {
            let normal = Vec3A::from(character_from_world * goal.normal.normalize_or(Vec3::Y));
            let share = (self.most_tilt / normal.y.min(1.0).acos()).min(1.0);
            turn = Quat::IDENTITY.lerp(arc(Vec3A::Y, normal), share) * turn;
        }
        Target { toe, turn, yaw, room: goal.room }
    }
}

impl Drop {
    fn follow(&mut self, needed: f32, seconds: f32) -> f32 {
        let needed = if needed.is_finite() { needed.max(0.0) } else { 0.0 };
        let lately = match self.lately {
            Some(lately) => needed.max(needed + (lately - needed) * remaining(RECOVERY_HALF_LIFE, seconds)),
            None => {
                self.shown = Spring::at(needed);
                needed
            }
        };
        self.lately = Some(lately);
        self.shown.follow(lately, DROP_HALF_LIFE, seconds);
        self.shown.value
    }
}
