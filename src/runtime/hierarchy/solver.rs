//! Finds the values of a machine's axes that meet a target, within their limits.
//!
//! Damped least squares follows the target from the last answer. That cannot cross a barred range, so when it sticks it
//! is started again from poses spread over the limits, and the answer nearest to the last one wins.

use super::linkage::{Linkage, Placement};
use crate::preset::{Aiming, Hierarchy, hierarchy::MOST_AIMED_AXES};
use glam::{DMat3, DVec3};
use std::f64::consts::{PI, TAU};

// Errors, and moves of an axis, are in radians or in lengths of the machine.

/// An error within this is a hit: 0.05° for a turret, and a ten-thousandth of its length for an arm.
const TURRET_TOLERANCE: f64 = 8.7e-4;
const ARM_TOLERANCE: f64 = 1e-4;

/// An axis holds still while the target is off it by less than this share of the error, since turning would gain little.
/// While following it also holds within this many tolerances, and leaves the rest to a search.
const HELD_SHARE: f64 = 0.1;
const HELD_TOLERANCES: f64 = 10.0;

/// A move must gain at least this many tolerances for each unit moved.
const FRICTION: f64 = 0.5;
const LEAST_DAMPING: f64 = 1e-4;

/// For the numerical derivative, which serves any mix of links.
const NUDGE: f64 = 1e-6;

const STARTS_PER_SEARCH: u32 = 12;

/// How hard a descent tries.
#[derive(Clone, Copy)]
struct Effort {
    steps: usize,
    held_tolerances: f64,
}

const FOLLOWING: Effort = Effort { steps: 12, held_tolerances: HELD_TOLERANCES };
const SEARCHING: Effort = Effort { steps: 40, held_tolerances: 0.0 };

/// One number for each aimed axis.
type Angles = [f64; MOST_AIMED_AXES];

#[derive(Clone, Copy, Debug)]
struct Aimed {
    part: usize,
    axis: usize,
    /// Degrees in a radian, or metres in a length of the machine.
    scale: f64,
    min: f64,
    max: f64,
    wraps: bool,
}

/// Room to try poses in.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    /// Each part's axes. The solver changes those that it aims with.
    pub values: Vec<DVec3>,
    pub placements: Vec<Placement>,
}

impl Trial {
    /// With each axis as near to zero as its limits allow.
    pub fn at_rest(linkage: &Linkage) -> Self {
        let values: Vec<DVec3> = linkage.links.iter().map(|link| DVec3::ZERO.clamp(link.min, link.max)).collect();
        let mut placements = vec![Placement::default(); values.len()];
        linkage.place(&linkage.parents_first, &values, &mut placements);
        Self { values, placements }
    }
}

/// How a descent ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub error: f64,
    /// Whether its last step gained little.
    pub is_slow: bool,
    /// Whether no step gains anything.
    pub is_still: bool,
}

#[derive(Debug)]
pub(crate) struct Solver {
    pub kind: Aiming,
    pub part: usize,
    /// The parts from the root to `part`.
    chain: Vec<usize>,
    aimed: Vec<Aimed>,
    /// The first part that aiming moves.
    pub root: usize,
    /// About as far as the muzzle can get from the root's pivot, in metres.
    pub length: f64,
    pub tolerance: f64,
    /// From `part`'s pivot at rest.
    offset: DVec3,
    direction: DVec3,
}

impl Solver {
    /// None where the machine has no muzzle.
    pub fn new(settings: &Hierarchy, linkage: &Linkage) -> Option<Self> {
        let (part, axes, links) = (settings.find(&settings.muzzle.part)?, settings.aimed_axes(), &linkage.links);
        let chain: Vec<usize> = settings.chain_to_root(Some(part)).into_iter().rev().collect();
        let root = axes.first().map_or(part, |first| first.0);
        let offset = links[part].frame * settings.muzzle.offset.to_dvec3();
        let moved = &chain[chain.iter().position(|&other| other == root)?..];
        let bones: f64 = moved.windows(2).map(|pair| links[pair[0]].pivot.distance(links[pair[1]].pivot)).sum();
        let slide = |&part: &usize| {
            let travel = links[part].min.abs().max(links[part].max.abs());
            DVec3::select(travel.is_finite_mask(), travel, DVec3::ONE).length() * f64::from(links[part].slides)
        };
        let length = (bones + offset.length() + moved.iter().map(slide).sum::<f64>()).max(1e-3);
        let aimed = |(part, axis): (usize, usize)| {
            let link = &links[part];
            let scale = if link.slides { length } else { 1_f64.to_degrees() };
            Aimed {
                part,
                axis,
                scale,
                min: link.min[axis] / scale,
                max: link.max[axis] / scale,
                wraps: link.wraps(axis),
            }
        };
        Some(Self {
            kind: settings.kind,
            part,
            chain,
            aimed: axes.into_iter().map(aimed).collect(),
            root,
            length,
            tolerance: if settings.kind == Aiming::Turret { TURRET_TOLERANCE } else { ARM_TOLERANCE },
            offset,
            direction: links[part].frame * settings.muzzle.direction.to_dvec3().normalize_or(DVec3::Z),
        })
    }

    pub fn moves(&self, part: usize) -> bool {
        self.aimed.iter().any(|aimed| aimed.part == part)
    }

    /// The muzzle's place and direction.
    pub fn muzzle(&self, placements: &[Placement]) -> (DVec3, DVec3) {
        let Placement { pivot, turn } = placements[self.part];
        (pivot + turn * self.offset, turn * self.direction)
    }

    /// From the breech, which is the barrel's point nearest to the pivot, to the muzzle.
    fn barrel(&self) -> f64 {
        self.offset.dot(self.direction).max(0.0)
    }

    /// Whether a turret's target is so near that it would be inside the barrel.
    pub fn is_too_near(&self, target: DVec3, placements: &[Placement]) -> bool {
        let (muzzle, direction) = self.muzzle(placements);
        self.kind == Aiming::Turret && target.distance(muzzle - direction * self.barrel()) < self.barrel()
    }

    /// The length that makes a move of the target into an error.
    pub fn range(&self, linkage: &Linkage, target: DVec3) -> f64 {
        target.distance(linkage.links[self.root].pivot).max(self.length)
    }

    fn read(&self, trial: &Trial) -> Angles {
        let mut angles = [0.0; MOST_AIMED_AXES];
        for (angle, aimed) in angles.iter_mut().zip(&self.aimed) {
            *angle = trial.values[aimed.part][aimed.axis] / aimed.scale;
        }
        angles
    }

    fn write(&self, angles: &Angles, trial: &mut Trial) {
        for (angle, aimed) in angles.iter().zip(&self.aimed) {
            trial.values[aimed.part][aimed.axis] = angle * aimed.scale;
        }
    }

    /// What must become zero.
    fn residual(&self, linkage: &Linkage, angles: &Angles, target: DVec3, trial: &mut Trial) -> DVec3 {
        self.write(angles, trial);
        linkage.place(&self.chain, &trial.values, &mut trial.placements);
        let (muzzle, direction) = self.muzzle(&trial.placements);
        match self.kind {
            Aiming::Arm => (muzzle - target) / self.length,
            Aiming::Turret => {
                // From the breech, so that a target beside the muzzle is no harder than any other.
                let breech = muzzle - direction * self.barrel();
                direction - (target - breech).normalize_or(direction)
            }
        }
    }

    fn distance(&self, a: &Angles, b: &Angles) -> f64 {
        (0..self.aimed.len()).map(|index| (a[index] - b[index]).powi(2)).sum::<f64>().sqrt()
    }

    /// One damped step. An axis that it would take past a limit stops there, and the others make up for it.
    fn step(&self, from: &Angles, slopes: &[DVec3], mut residual: DVec3, damping: f64) -> Angles {
        let (mut to, mut is_stopped) = (*from, [false; MOST_AIMED_AXES]);
        for _ in 0..self.aimed.len() {
            let moving = slopes.iter().zip(is_stopped).filter(|(_, is_stopped)| !is_stopped);
            let normal = moving.fold(DMat3::IDENTITY * damping, |sum, (&slope, _)| {
                sum + DMat3::from_cols(slope * slope.x, slope * slope.y, slope * slope.z)
            });
            let (pull, before) = (normal.inverse() * residual, is_stopped);
            for (index, aimed) in self.aimed.iter().enumerate().filter(|(index, _)| !before[*index]) {
                let wanted = from[index] - slopes[index].dot(pull);
                to[index] = wanted.max(aimed.min).min(aimed.max);
                if to[index] != wanted {
                    is_stopped[index] = true;
                    residual += slopes[index] * (to[index] - from[index]);
                }
            }
            if is_stopped == before {
                break;
            }
        }
        to
    }

    /// Goes downhill until that is slow, or for at most the steps of `effort`.
    fn descend(
        &self,
        linkage: &Linkage,
        angles: &mut Angles,
        target: DVec3,
        trial: &mut Trial,
        effort: Effort,
    ) -> Outcome {
        let mut residual = self.residual(linkage, angles, target, trial);
        let mut outcome = Outcome { error: residual.length(), is_slow: false, is_still: false };
        let (mut slopes, friction) = ([DVec3::ZERO; MOST_AIMED_AXES], FRICTION * self.tolerance);
        let range = self.range(linkage, target);
        for _ in 0..effort.steps {
            let (error, Placement { pivot, turn }) = (outcome.error, trial.placements[self.part]);
            let (held, riding) = (
                (HELD_SHARE * error.min(0.5)).max(effort.held_tolerances * self.tolerance),
                turn.inverse() * (target - pivot),
            );
            for (index, slope) in slopes.iter_mut().enumerate().take(self.aimed.len()) {
                let mut nudged = *angles;
                nudged[index] += NUDGE;
                let found = (self.residual(linkage, &nudged, target, trial) - residual) / NUDGE;
                // How far the nudge would carry the target, were it fixed to the muzzle, is how far off the axis that is.
                let Placement { pivot, turn } = trial.placements[self.part];
                let off_axis = target.distance(pivot + turn * riding) / NUDGE / range;
                let is_held = !linkage.links[self.aimed[index].part].slides && off_axis < held;
                *slope = if is_held || found.length() <= friction { DVec3::ZERO } else { found };
            }
            // Damping by the error keeps a stretched arm from swinging about a target that it cannot reach.
            let damping = 0.5 * error * error.min(1.0) + LEAST_DAMPING;
            let better = [1.0, 8.0, 64.0, 512.0].into_iter().filter(|_| error > 1e-8).find_map(|firmness| {
                let next = self.step(angles, &slopes[..self.aimed.len()], residual, firmness * damping);
                let left = self.residual(linkage, &next, target, trial);
                (error - left.length() > friction * self.distance(&next, angles) + 1e-12).then_some((next, left))
            });
            (*angles, residual) = better.unwrap_or((*angles, residual));
            let is_slow = error - residual.length() <= 0.02 * error.min(1.0);
            outcome = Outcome { error: residual.length(), is_slow, is_still: better.is_none() };
            if is_slow {
                break;
            }
        }
        outcome
    }

    /// Improves the pose in `trial`, for a target that has come `travelled` metres since.
    pub fn follow(&self, linkage: &Linkage, target: DVec3, travelled: f64, trial: &mut Trial) -> Outcome {
        let mut angles = self.read(trial);
        // Axes to spare would drift to their limits as the target goes round, so they lean toward rest as it moves.
        if self.aimed.len() > if self.kind == Aiming::Turret { 2 } else { 3 } {
            let share = (travelled / self.range(linkage, target)).min(0.02);
            for (angle, aimed) in angles.iter_mut().zip(&self.aimed).filter(|(_, aimed)| !aimed.wraps) {
                *angle += (0_f64.clamp(aimed.min, aimed.max) - *angle) * share;
            }
        }
        let outcome = self.descend(linkage, &mut angles, target, trial, FOLLOWING);
        self.write(&angles, trial);
        outcome
    }

    /// Tries the poses of one `round` of starts, and keeps the best in `trial` if it is clearly better than the one
    /// there. Gives the error that is left.
    pub fn search(&self, linkage: &Linkage, target: DVec3, round: u32, trial: &mut Trial) -> f64 {
        let present = self.read(trial);
        let error = self.residual(linkage, &present, target, trial).length();
        // The margin keeps a machine from flipping between two poses that are both wrong.
        let to_beat = (error - (0.3 * error).min(0.15) - self.tolerance).max(0.7 * self.tolerance).min(error);
        let mut best = (f64::INFINITY, present, error);
        for start in round * STARTS_PER_SEARCH..(round + 1) * STARTS_PER_SEARCH {
            let mut angles = self.start(start, &present);
            let found = self.descend(linkage, &mut angles, target, trial, SEARCHING).error;
            for (index, _) in self.aimed.iter().enumerate().filter(|(_, aimed)| aimed.wraps) {
                angles[index] -= ((angles[index] - present[index]) / TAU).round() * TAU;
            }
            let is_miss = f64::from(found > self.tolerance);
            let cost = is_miss * (1e3 + 100.0 * found) + self.distance(&angles, &present);
            if found < to_beat && cost < best.0 {
                best = (cost, angles, found);
            }
        }
        self.write(&best.1, trial);
        best.2
    }

    /// The pose numbered `index` of a sequence that fills the limits evenly, by steps of an irrational share of each.
    fn start(&self, index: u32, present: &Angles) -> Angles {
        let exponent = 1.0 / (self.aimed.len() + 1) as f64;
        // The golden ratio's kin for this many dimensions: the root of x^(n + 1) = x + 1.
        let ratio = (0..12).fold(2.0, |x: f64, _| (1.0 + x).powf(exponent));
        let mut angles = *present;
        for ((angle, aimed), power) in angles.iter_mut().zip(&self.aimed).zip(1..) {
            let share = (0.5 + f64::from(index) * ratio.powi(-power)).fract();
            let span = if aimed.wraps { PI } else { 1.0 };
            let [min, max] =
                if aimed.min.is_finite() { [aimed.min, aimed.max] } else { [*angle - span, *angle + span] };
            *angle = min + (max - min) * share;
        }
        angles
    }
}
