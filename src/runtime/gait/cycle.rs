//! A moving clip as one of a character's cycles: played either way, in step with the others.

use super::step_shape::{SAMPLES, StepShape, ToePath};
use crate::{
    math::plan::wrapped,
    preset::GaitClip,
    runtime::{
        Body,
        body::BodyClip,
        locomotion::table::{clip_time, cycles_in_loop},
        pose::{Mixer, PackedClip, Pose},
    },
};
use glam::{Quat, Vec2, Vec3};
use std::f32::consts::{PI, TAU};

/// Of a clip that holds more cycles than this, only so many are read.
const MOST_CYCLES_READ: usize = 4;
/// In metres a second. A clip with no speed is taken to have this one, so that nothing divides by zero.
const LEAST_SPEED: f32 = 1e-3;

/// A clip that a locomotion section moves by.
#[derive(Clone)]
pub(super) struct Source {
    /// Its place among the animator's clips.
    pub slot: usize,
    /// With its speeds in metres a second.
    pub gait: GaitClip,
    /// Whether it is turned to go straight ahead, whichever way it goes in its file.
    pub goes_ahead: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Cycle {
    pub slot: usize,
    pub packed: PackedClip,
    gait: GaitClip,
    is_reversed: bool,
    /// In cycles: what puts it in step with the first cycle.
    shift: f64,
    /// The turn about Y that the clip is played with.
    pub turn: f32,
    /// The way that it then goes, from the way that the character faces.
    pub direction: f32,
    pub seconds: f32,
    pub stride: f32,
    /// One for each of the body's legs.
    pub steps: Vec<StepShape>,
}

impl Cycle {
    /// A clip that the body lacks is the rest pose.
    pub fn new(source: &Source, is_reversed: bool, body: &Body, clearance: f32) -> Self {
        let Source { slot, gait, goes_ahead } = source.clone();
        let index = body.find_clip(&gait.clip);
        let clip = index.map(|index| &body.parts.clips[index]);
        let seconds = gait.cycle_seconds as f32;
        let mut cycle = Self {
            slot,
            packed: index.map_or_else(|| PackedClip::rest(body.skeleton()), |index| body.packed(index)),
            is_reversed,
            shift: 0.0,
            turn: clip.filter(|_| goes_ahead).map_or(0.0, |clip| -clip.heading),
            direction: wrapped(gait.direction.to_radians() as f32 + if is_reversed { PI } else { 0.0 }),
            seconds,
            stride: (gait.speed as f32).max(LEAST_SPEED) * seconds,
            steps: Vec::new(),
            gait,
        };
        cycle.steps = cycle.toe_paths(body, clip).iter().map(|path| StepShape::of(path, clearance)).collect();
        cycle
    }

    /// The speed at which it takes over from the slower cycle, where the two are not blended.
    pub fn threshold(&self) -> Option<f32> {
        (self.gait.threshold > 0.0).then_some(self.gait.threshold as f32)
    }

    pub fn speed(&self) -> f32 {
        self.stride / self.seconds
    }

    /// The time to show of the clip, after so many of the character's cycles.
    pub fn time_at(&self, cycles: f64) -> f32 {
        let own = if self.is_reversed { -(cycles + self.shift) } else { cycles + self.shift };
        clip_time(&self.gait, crate::math::within_period(own, cycles_in_loop(&self.gait))) as f32
    }

    /// Shifts it so that the middles of its stances fall on those of `first`.
    pub fn align_with(&mut self, first: &Self) {
        // Phases are summed as directions, since they wrap.
        let leads = self.steps.iter().zip(&first.steps).map(|(own, other)| own.middle - other.middle);
        let shift = leads.map(|lead| Vec2::from_angle(TAU * lead)).sum::<Vec2>().to_angle() / TAU;
        self.shift = shift.into();
        for (own, other) in self.steps.iter_mut().zip(&first.steps) {
            own.middle = other.middle + wrapped(TAU * (own.middle - shift - other.middle)) / TAU;
        }
    }

    /// Each toe's path, as the mean over the clip's cycles.
    fn toe_paths(&self, body: &Body, clip: Option<&BodyClip>) -> Vec<ToePath> {
        let path = |leg: usize| ToePath {
            places: [Vec3::ZERO; SAMPLES],
            in_contact: [false; SAMPLES],
            direction: self.direction,
            stride: self.stride,
            seconds: self.seconds,
            leg_length: body.leg_length(leg),
        };
        let mut paths: Vec<ToePath> = (0..body.legs().len()).map(path).collect();
        let laps = (cycles_in_loop(&self.gait) as usize).clamp(1, MOST_CYCLES_READ);
        let turn = Quat::from_rotation_y(self.turn);
        let mut mixer = Mixer::new(body.skeleton());
        let mut pose = Pose::rest(body.skeleton());
        for moment in 0..laps * SAMPLES {
            let time = self.time_at(moment as f64 / SAMPLES as f64);
            mixer.sample(&self.packed, time, &mut pose);
            for (leg, path) in paths.iter_mut().enumerate() {
                path.places[moment % SAMPLES] += turn * body.toe(leg, &pose) / laps as f32;
                path.in_contact[moment % SAMPLES] |= clip.is_some_and(|clip| clip.is_down(leg, time));
            }
        }
        paths
    }
}
