//! Keeps a source's contacts. With turns alone, other proportions would have the feet slide, sink and hover.
//!
//! The hips rise or sink to stand on the feet, and each leg then takes up what is left.

use super::{
    copy::{Copier, Placement},
    foot::Foot,
};
use crate::{
    analysis::{body_plan::Matrices, matrices},
    clips::smoothing::Window,
    math::smoothstep,
    runtime::pose::{Pose, Skeleton},
};
use glam::{Mat3A, Quat, Vec3};

// These are shares of a leg's length.

/// A foot that is lower than this is held in its place.
const TOUCHING: f32 = 0.025;
/// One that is higher than this bears no weight.
const LIFTED: f32 = 0.08;
/// A swinging foot need not be lifted to clear more than this.
const CLEAR: f32 = 0.05;
/// A leg is straightened no further, unless the source's is.
const STRAIGHTEST: f32 = 0.995;
/// The hips come down by no more than this for a leg to reach.
const DEEPEST_DROP: f32 = 0.05;
/// A knee that is bent by less than this goes the way that knees do.
const KNEE_BIAS: f32 = 0.02;

/// What holds a foot in its place fades out, as it swings, over this many times the smoothing's radius.
const FADE_WINDOWS: usize = 4;
/// A foot that turns with its shin changes height as the leg bends, so each leg reaches this many times.
const REACH_PASSES: usize = 3;
/// In radians, for each of those.
const MOST_TOE_BEND: f32 = 0.5;

/// One leg in one frame, before it is bent.
#[derive(Clone, Copy)]
struct Step {
    /// The source's, scaled to the character.
    wanted_height: f32,
    height: f32,
    /// From the source's ball, scaled to the character, to the character's own. It is level.
    ball_offset: Vec3,
    hip_to_ankle: Vec3,
}

/// One of the character's legs, through a clip.
pub(super) struct Leg<'a> {
    foot: &'a Foot,
    source: &'a Foot,
    /// The way that the knee bends, in the thigh's space.
    knee_way: Vec3,
    steps: Vec<Step>,
}

impl<'a> Leg<'a> {
    /// The legs whose thighs and shins are driven by a leg of the source.
    pub fn all(copier: &Copier<'a>) -> Vec<Self> {
        let rig = copier.target;
        let mut legs = Vec::new();
        for foot in &rig.feet {
            let leg = &foot.leg;
            let drivers = [leg.upper, leg.middle].map(|joint| copier.map.sources[joint]);
            let source =
                copier.source.feet.iter().find(|source| drivers == [source.leg.upper, source.leg.middle].map(Some));
            let Some(source) = source else { continue };
            let bend = rig.place(leg.middle) - rig.place(leg.upper).midpoint(foot.ankle.point.at(&rig.t_pose));
            let is_biped = rig.feet.len() == 2;
            let way = if is_biped { rig.turn() * Vec3::Z } else { bend };
            legs.push(Self {
                foot,
                source,
                knee_way: rig.t_pose[leg.upper].inverse().transform_vector3(way),
                steps: Vec::new(),
            });
        }
        legs
    }

    /// Takes in the next frame.
    pub fn record(&mut self, source_pose: &Matrices, pose: &Matrices, placement: &Placement) {
        self.steps.push(Step {
            wanted_height: self.source.height(source_pose).max(0.0) * placement.scale,
            height: self.foot.height(pose),
            ball_offset: (self.foot.ball.at(pose) - placement.of(self.source.ball.at(source_pose))).with_y(0.0),
            hip_to_ankle: self.foot.ankle.point.at(pose) - Vec3::from(pose[self.foot.leg.upper].translation),
        });
    }

    /// From 1 on the ground to 0 in the air.
    fn weight(&self, frame: usize) -> f32 {
        1.0 - smoothstep(self.steps[frame].wanted_height / (LIFTED * self.foot.leg_length))
    }

    /// How far the foot is moved over the ground at each frame, so that in each contact it moves just as the source's does.
    fn level_shifts(&self, window: Window) -> Vec<Vec3> {
        let fade_frames = FADE_WINDOWS * window.radius.max(1);
        let count = self.steps.len();
        // A loop is laid out three times, so that a contact may run over its seam.
        let lap = if window.loops { count - 1 } else { 0 };
        let steps: Vec<Step> = [&self.steps[..lap], &self.steps, &self.steps[count - lap..]].concat();
        let touches = |step: &Step| step.wanted_height < TOUCHING * self.foot.leg_length;
        let mut held: Vec<Option<Vec3>> = Vec::new();
        for run in steps.chunk_by(|a, b| touches(a) == touches(b)) {
            let mean = run.iter().map(|step| step.ball_offset).sum::<Vec3>() / run.len() as f32;
            held.extend(run.iter().map(|step| touches(step).then(|| mean - step.ball_offset)));
        }
        let mut shifts: Vec<Vec3> = Vec::new();
        for run in held.chunk_by(|a, b| a.is_some() == b.is_some()) {
            let before = shifts.last().copied();
            let after = held.get(shifts.len() + run.len()).copied().flatten();
            let fade = fade_frames.min(run.len() + 1) as f32;
            let left_of =
                |shift: Option<Vec3>, away: usize| shift.unwrap_or_default() * (1.0 - smoothstep(away as f32 / fade));
            let eased = |index: usize| left_of(before, index + 1) + left_of(after, run.len() - index);
            shifts.extend(run.iter().enumerate().map(|(index, shift)| shift.unwrap_or_else(|| eased(index))));
        }
        shifts[lap..lap + count].to_vec()
    }

    /// The height that the foot is to have, when the hips are raised by `rise`.
    fn goal_height(&self, frame: usize, rise: f32) -> f32 {
        let step = self.steps[frame];
        let swinging = (step.height + rise).max(step.wanted_height.min(CLEAR * self.foot.leg_length));
        swinging + (step.wanted_height - swinging) * self.weight(frame)
    }

    /// How much further the hips must come down for the leg to reach.
    fn shortfall(&self, frame: usize, rise: f32, shift: Vec3) -> f32 {
        let step = self.steps[frame];
        let reach = step.hip_to_ankle.length().max(STRAIGHTEST * self.foot.leg_length);
        let goal = step.hip_to_ankle + shift + Vec3::Y * (self.goal_height(frame, rise) - step.height - rise);
        let lowest = (reach.powi(2) - goal.with_y(0.0).length_squared()).max(0.0).sqrt();
        (-goal.y - lowest).clamp(0.0, DEEPEST_DROP * self.foot.leg_length) * self.weight(frame)
    }

    /// Bends the leg until its foot is at `height`, and moved by `shift`.
    fn plant(&self, skeleton: &Skeleton, pose: &mut Pose, shift: Vec3, height: f32) {
        let mut shift = shift;
        for _ in 0..REACH_PASSES {
            let own = matrices(skeleton, pose);
            let lift = height - self.foot.height(&own);
            self.move_ankle(skeleton, pose, &own, shift + Vec3::Y * lift);
            self.bend_toe(skeleton, pose);
            shift = Vec3::ZERO;
        }
        // What the toe could not bend out of the ground lifts the foot.
        let own = matrices(skeleton, pose);
        let sunk = self.foot.toes.iter().map(|toe| -toe.height(&own)).fold(0.0, f32::max);
        self.move_ankle(skeleton, pose, &own, Vec3::Y * sunk);
    }

    /// Swings the thigh and the shin, and does not twist them. The foot stays turned as it is.
    fn move_ankle(&self, skeleton: &Skeleton, pose: &mut Pose, own: &Matrices, by: Vec3) {
        let leg = &self.foot.leg;
        let [hip, knee] = [leg.upper, leg.middle].map(|joint| Vec3::from(own[joint].translation));
        let ankle = self.foot.ankle.point.at(own);
        let (thigh, shin) = (hip.distance(knee), knee.distance(ankle));
        let Some(toward) = (ankle + by - hip).try_normalize() else { return };
        let distance = hip.distance(ankle + by).min(thigh + shin).max((thigh - shin).abs());
        let usual = own[leg.upper].transform_vector3(self.knee_way).normalize_or_zero() * KNEE_BIAS * (thigh + shin);
        let bent = (knee - hip).reject_from(ankle - hip);
        let side =
            (bent + usual * (1.0 - bent.length() / (3.0 * usual.length())).max(0.0)).reject_from_normalized(toward);
        let along = (distance.powi(2) + thigh.powi(2) - shin.powi(2)) / (2.0 * distance);
        let new_knee =
            hip + toward * along + side.normalize_or_zero() * (thigh.powi(2) - along.powi(2)).max(0.0).sqrt();
        let swings =
            [(leg.upper, knee - hip, new_knee - hip), (leg.middle, ankle - knee, hip + toward * distance - new_knee)];
        for (joint, from, to) in swings {
            if let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) {
                pose.orient(skeleton, joint, Mat3A::from_quat(Quat::from_rotation_arc(from, to)) * own[joint].matrix3);
            }
        }
        if let Some(end) = leg.end {
            pose.orient(skeleton, end, own[end].matrix3);
        }
    }

    /// Bends the toe up out of the ground.
    fn bend_toe(&self, skeleton: &Skeleton, pose: &mut Pose) {
        let Some(toe) = self.foot.leg.toe else { return };
        let own = matrices(skeleton, pose);
        let ball = Vec3::from(own[toe].translation);
        let ahead = self.foot.toes.iter().map(|support| support.point.at(&own) - ball).sum::<Vec3>();
        let Some(axis) = ahead.cross(Vec3::Y).try_normalize() else { return };
        let mut radians = 0.0_f32;
        for support in &self.foot.toes {
            let lever = axis.cross(support.point.at(&own) - ball).y;
            if lever > TOUCHING * self.foot.leg_length {
                radians = radians.max(-support.height(&own) / lever);
            }
        }
        pose.orient(skeleton, toe, Mat3A::from_axis_angle(axis, radians.min(MOST_TOE_BEND)) * own[toe].matrix3);
    }
}

/// How far the hips go up to stand on the feet that are down; and in the air, for long feet to clear the ground.
fn rise(legs: &[Leg<'_>], frame: usize) -> f32 {
    let lift = |leg: &Leg<'_>| leg.goal_height(frame, 0.0) - leg.steps[frame].height;
    let borne: f32 = legs.iter().map(|leg| leg.weight(frame)).sum();
    let standing = legs.iter().map(|leg| leg.weight(frame) * lift(leg)).sum::<f32>() / borne.max(1.0);
    standing + (1.0 - borne).max(0.0) * legs.iter().map(lift).fold(0.0, f32::max)
}

/// Stands `poses` on the ground. Each of `legs` has recorded them all.
pub(super) fn keep_contacts(skeleton: &Skeleton, hips: usize, legs: &[Leg<'_>], poses: &mut [Pose], window: Window) {
    let frames = 0..poses.len();
    let rises = window.smooth(&frames.clone().map(|frame| rise(legs, frame)).collect::<Vec<_>>());
    let shifts: Vec<Vec<Vec3>> = legs.iter().map(|leg| leg.level_shifts(window)).collect();
    let shortfall = |frame: usize| {
        legs.iter()
            .zip(&shifts)
            .map(|(leg, shifts)| leg.shortfall(frame, rises[frame], shifts[frame]))
            .fold(0.0, f32::max)
    };
    let drops = window.smooth(&frames.map(shortfall).collect::<Vec<_>>());
    for (frame, pose) in poses.iter_mut().enumerate() {
        let rise = rises[frame] - drops[frame];
        pose.shift(skeleton, hips, Vec3::Y * rise);
        for (leg, shifts) in legs.iter().zip(&shifts) {
            leg.plant(skeleton, pose, shifts[frame], leg.goal_height(frame, rise));
        }
    }
}
