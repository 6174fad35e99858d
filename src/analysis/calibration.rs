//! Measures where a sweep really points, and makes the table that straightens it.

use crate::{
    math::rounding::to_places,
    preset::{Aim, AimPoint},
    runtime::{AimController, AimOutput, AimRig},
};
use glam::{Affine3A, Vec3};

/// A sweep is measured at this many even steps, or twice a frame if that is more.
const STEPS: usize = 720;
const MOST_STEPS: usize = 8000;

/// In degrees: how closely the table follows the measurement, and how small a gap or a wobble is not worth a word.
const TOLERANCE: f32 = 0.02;
const NEGLIGIBLE: f32 = 0.5;
const MOST_SIDEWAYS: f32 = 25.0;

/// A table that is further off than this is out of date. A fresh one is ten times as close.
pub const STALE_DEGREES: f32 = 0.25;

/// An error that a player would see, in degrees.
pub const VISIBLE_DEGREES: f32 = 5.0;

/// A rig, stood facing +Z, whose barrel can be measured.
#[derive(Clone)]
pub struct Barrel {
    pub rig: AimRig,
    pub stage_from_model: Affine3A,
}

impl Barrel {
    /// The length of the longest clip that loops on a layer.
    fn longest_layer_seconds(&self) -> f32 {
        let clips = self.rig.stage.parts.layers.iter().filter_map(|layer| layer.clip.as_ref());
        clips.map(|clip| clip.duration()).fold(0.0, f32::max)
    }

    /// The barrel's unit direction at a frame of the sweep: standing, or at a phase of the moving clip. The layers'
    /// own clips run through their cycles along with that phase.
    fn direction(&mut self, frame: f32, moving_phase: Option<f32>) -> Option<Vec3> {
        let (moving, phase) = (f32::from(moving_phase.is_some()), moving_phase.unwrap_or(0.0));
        let seconds = f64::from(phase * self.longest_layer_seconds());
        self.rig.apply(&AimOutput {
            frame,
            phase,
            seconds,
            weights: [1.0 - moving, moving, 0.0],
            ..AimOutput::default()
        });
        self.stage_from_model.transform_vector3(self.rig.muzzle()?.1).try_normalize()
    }

    /// The barrel's angle from straight up in the play plane, from −90° to 270°, at such a moment.
    pub fn pitch(&mut self, frame: f32, moving_phase: Option<f32>) -> Option<f32> {
        self.direction(frame, moving_phase).map(|direction| 90.0 + (-direction.y).atan2(direction.z).to_degrees())
    }

    /// How far the barrel is below each asked angle: standing, then the least and the most through the moving cycle.
    pub fn errors(&mut self, controller: &AimController, asked: impl Iterator<Item = f32>) -> Vec<(f32, [f32; 3])> {
        const PHASES: u8 = 16;
        let at = |degrees: f32| {
            let frame = controller.frame_at(degrees);
            let standing = self.pitch(frame, None)? - degrees;
            let moving = (0..PHASES)
                .filter_map(|step| Some(self.pitch(frame, Some(f32::from(step) / f32::from(PHASES)))? - degrees));
            let [least, most] = moving
                .fold([f32::INFINITY, f32::NEG_INFINITY], |[least, most], error| [least.min(error), most.max(error)]);
            Some((degrees, [standing, least, most]))
        };
        asked.filter_map(at).collect()
    }
}

/// A standing character's barrel through its sweep.
#[derive(Clone, Debug, Default)]
pub struct Calibration {
    /// Frames with their angles, in the order that goes from up to down. Empty where there is no muzzle.
    pub measured: Vec<[f32; 2]>,
    /// The stretches of `measured` that keep going down, each starting at the angle where the last ended.
    runs: Vec<Vec<[f32; 2]>>,
    /// The frames between which the barrel turns back, and by how many degrees.
    pub turn_backs: Vec<([f32; 2], f32)>,
    /// The most that the barrel points out of the play plane, in degrees.
    sideways: f32,
}

impl Calibration {
    pub fn measure(barrel: &mut Barrel, section: &Aim) -> Self {
        let (first, span) = (section.first_frame as f32, (section.last_frame - section.first_frame) as f32);
        let steps = ((2.0 * span) as usize).clamp(STEPS, MOST_STEPS);
        let frames = (0..=steps).map(|step| first + span * step as f32 / steps as f32);
        let mut measured: Vec<[f32; 2]> =
            frames.filter_map(|frame| Some([frame, barrel.pitch(frame, None)?])).collect();
        if measured.first().zip(measured.last()).is_some_and(|(first, last)| first[1] > last[1]) {
            measured.reverse();
        }
        // A wind-up before the highest point, or a recoil after the lowest, is not used.
        let extreme = |points: &[[f32; 2]], sign: f32| {
            (0..points.len()).min_by(|&a, &b| (sign * points[a][1]).total_cmp(&(sign * points[b][1]))).unwrap_or(0)
        };
        let end = extreme(&measured, -1.0);
        let Some(used) = measured.get(..=end) else { return Self::default() };
        let start = extreme(used, 1.0);

        let mut calibration = Self { runs: vec![vec![used[start]]], ..Self::default() };
        let depth =
            |points: &[[f32; 2]], level: f32| points.iter().map(|point| (point[1] - level).abs()).fold(0.0, f32::max);
        let mut peak = start;
        calibration.note_turn_back(&measured[..=start], depth(&measured[..=start], measured[start][1]));
        for index in start + 1..=end {
            let ([before, point], level) = ([used[index - 1], used[index]], used[peak][1]);
            if point[1] <= level {
                continue;
            }
            if depth(&used[peak..index], level) > TOLERANCE {
                let again = before[0] + (point[0] - before[0]) * (level - before[1]) / (point[1] - before[1]);
                calibration.runs.push(vec![[again, level]]);
                calibration.note_turn_back(&used[peak..=index], depth(&used[peak..index], level));
            }
            calibration.runs.last_mut().into_iter().for_each(|run| run.push(point));
            peak = index;
        }
        calibration.note_turn_back(&measured[end..], depth(&measured[end..], measured[end][1]));
        let sideways = measured
            .iter()
            .step_by(20)
            .filter_map(|point| barrel.direction(point[0], None))
            .map(|direction| direction.x.abs().min(1.0).asin().to_degrees());
        Self { sideways: sideways.fold(0.0, f32::max), measured, ..calibration }
    }

    fn note_turn_back(&mut self, points: &[[f32; 2]], degrees: f32) {
        let (a, b) = (points[0][0], points[points.len() - 1][0]);
        self.turn_backs.extend((degrees > NEGLIGIBLE).then_some(([a.min(b), a.max(b)], degrees)));
    }

    /// The fewest rows that keep the barrel within [`TOLERANCE`] of any angle that it can reach.
    pub fn table(&self) -> Vec<AimPoint> {
        let mut kept = Vec::new();
        for run in &self.runs {
            kept.push(run[0]);
            simplify(run, &mut kept);
        }
        kept.iter()
            .map(|&[frame, degrees]| AimPoint {
                degrees: to_places(degrees, 3),
                frame: to_places(frame, 3),
                ..AimPoint::default()
            })
            .collect()
    }

    /// Whether the sweep's frames run from down to up.
    pub fn is_reversed(&self) -> bool {
        self.measured.first().zip(self.measured.last()).is_some_and(|(first, last)| first[0] > last[0])
    }

    /// The part of the section's arc that the barrel reaches, if it reaches any.
    pub fn reachable(&self, section: &Aim) -> Option<[f32; 2]> {
        let (from, to) = (self.runs.first()?.first()?[1], self.runs.last()?.last()?[1]);
        Some([from.max(section.arc_from as f32), to.min(section.arc_to as f32)]).filter(|[from, to]| from <= to)
    }

    /// Even steps over the reachable arc.
    pub fn reachable_angles(&self, section: &Aim) -> impl Iterator<Item = f32> + use<> {
        self.reachable(section)
            .into_iter()
            .flat_map(|[from, to]| (0..=90_u8).map(move |step| from + (to - from) * f32::from(step) / 90.0))
    }

    /// The standing barrel's largest error over the reachable arc, in degrees, with the controller's mapping.
    pub fn worst_error(&self, barrel: &mut Barrel, controller: &AimController, section: &Aim) -> f32 {
        let asked = self.reachable_angles(section);
        asked
            .filter_map(|degrees| Some((barrel.pitch(controller.frame_at(degrees), None)? - degrees).abs()))
            .fold(0.0, f32::max)
    }

    /// Where the sweep cannot reach, and where it turns back.
    pub fn findings(&self, section: &Aim) -> Vec<String> {
        let Aim { arc_from, arc_to, .. } = section;
        // Far out of the plane, a pitch in it means nothing.
        if self.sideways > MOST_SIDEWAYS {
            return vec![format!(
                "the barrel points {:.0}° out of the play plane; check the muzzle's direction",
                self.sideways
            )];
        }
        let unreached = match self.reachable(section) {
            Some([from, to]) if to - from < NEGLIGIBLE => Some("the barrel does not move; check the sweep, and that its layer's mask and weight take the muzzle's joint".to_owned()),
            _ if self.measured.is_empty() => {
                Some("there is no muzzle to measure; choose the joint that carries the gun".to_owned())
            }
            Some([from, to]) if from - *arc_from as f32 <= NEGLIGIBLE && *arc_to as f32 - to <= NEGLIGIBLE => None,
            Some([from, to]) => Some(format!(
                "the barrel reaches only {from:.1}° to {to:.1}° of the arc's {arc_from}° to {arc_to}°; narrow the arc, or extend the sweep"
            )),
            None => Some("the barrel never points within the arc; check the muzzle's direction".to_owned()),
        };
        let turn_back = |([from, to], degrees): &([f32; 2], f32)| {
            format!(
                "the barrel turns back by {degrees:.1}° between frames {from:.0} and {to:.0}, which a calibrated aim skips"
            )
        };
        unreached.into_iter().chain(self.turn_backs.iter().take(10).map(turn_back)).collect()
    }
}

/// Douglas–Peucker on the error in degrees. Adds the kept points after the first.
fn simplify(run: &[[f32; 2]], kept: &mut Vec<[f32; 2]>) {
    let [first, inner @ .., last] = run else { return };
    let error = |index: usize| {
        (run[index][1] - first[1] - (last[1] - first[1]) * (run[index][0] - first[0]) / (last[0] - first[0])).abs()
    };
    match (1..=inner.len()).max_by(|&a, &b| error(a).total_cmp(&error(b))).filter(|&worst| error(worst) > TOLERANCE) {
        Some(worst) => [&run[..=worst], &run[worst..]].into_iter().for_each(|half| simplify(half, kept)),
        None => kept.push(*last),
    }
}
