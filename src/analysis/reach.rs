//! What a machine can and cannot reach, found by asking its own solver along lines through the space around it.

use crate::{
    preset::{Aiming, Hierarchy, Problem},
    runtime::hierarchy::{
        linkage::Linkage,
        solver::{Solver, Trial},
    },
};
use glam::{DQuat, DVec3, Vec3};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// A turret is asked along meridians and parallels this many to a turn, and an arm along as many bearings.
pub const BEARINGS: u32 = 24;
const LEVELS: u32 = 36;
const HALVINGS: u32 = 5;

/// A turret is asked about targets this many of its lengths away.
const FAR: f64 = 200.0;

/// A piece of a line that is all within reach, or all out of it.
#[derive(Clone, Debug)]
pub struct Run {
    /// From the centre: for a turret, directions; for an arm, metres.
    pub points: Vec<Vec3>,
    pub is_reachable: bool,
    /// Which of the [`BEARINGS`] its line is on, from +Z toward +X. A turret's parallels are numbered from below.
    pub bearing: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// The first aimed pivot, in base space.
    pub centre: Vec3,
    pub runs: Vec<Run>,
}

struct Prober<'a> {
    linkage: &'a Linkage,
    solver: &'a Solver,
    trial: Trial,
    centre: DVec3,
    /// Metres for each unit of a run's points.
    scale: f64,
}

impl Prober<'_> {
    fn reaches(&mut self, point: DVec3) -> bool {
        let Self { linkage, solver, trial, .. } = self;
        let target = self.centre + point * self.scale;
        solver.follow(linkage, target, 0.0, trial).error <= solver.tolerance
            || solver.search(linkage, target, 0, trial) <= solver.tolerance
    }

    /// Walks `line` from 0 to 1 in `steps`, and cuts it where the answer changes.
    fn trace(&mut self, bearing: u32, steps: u32, line: impl Fn(f64) -> DVec3) -> Vec<Run> {
        let start = |share: f64, is_reachable: bool| Run { points: vec![line(share).as_vec3()], is_reachable, bearing };
        let (mut runs, mut run) = (Vec::new(), start(0.0, self.reaches(line(0.0))));
        for step in 1..=steps {
            let (mut before, end) = (f64::from(step - 1) / f64::from(steps), f64::from(step) / f64::from(steps));
            if self.reaches(line(end)) != run.is_reachable {
                let mut after = end;
                for _ in 0..HALVINGS {
                    let middle = before.midpoint(after);
                    *(if self.reaches(line(middle)) == run.is_reachable { &mut before } else { &mut after }) = middle;
                }
                let next = start(before.midpoint(after), !run.is_reachable);
                run.points.push(next.points[0]);
                runs.push(std::mem::replace(&mut run, next));
            }
            run.points.push(line(end).as_vec3());
        }
        runs.push(run);
        runs
    }
}

impl Reach {
    /// None where the section does not play, or does not aim.
    pub fn of(section: &Hierarchy) -> Option<Self> {
        if section.playing_problems().iter().any(Problem::is_error) || section.aimed_axes().is_empty() {
            return None;
        }
        let linkage = Linkage::new(section);
        let solver = Solver::new(section, &linkage)?;
        let (centre, length) = (linkage.links[solver.root].pivot, solver.length);
        let scale = if section.kind == Aiming::Turret { FAR * length } else { 1.0 };
        let mut prober = Prober { linkage: &linkage, solver: &solver, trial: Trial::at_rest(&linkage), centre, scale };
        let toward = |yaw: f64, rise: f64| DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(-rise) * DVec3::Z;
        let share = |step: u32| f64::from(step) / f64::from(BEARINGS);
        let mut runs = Vec::new();
        for bearing in 0..BEARINGS {
            let yaw = TAU * share(bearing);
            if section.kind == Aiming::Turret {
                // A little short of the poles, where every meridian meets.
                runs.extend(prober.trace(bearing, 24, |along| toward(yaw, 0.96 * PI * (along - 0.5))));
                let rise = Some(yaw - FRAC_PI_2).filter(|rise| rise.abs() < 1.5);
                runs.extend(
                    rise.into_iter().flat_map(|rise| prober.trace(bearing, 72, |along| toward(TAU * along, rise))),
                );
                continue;
            }
            for level in 1..LEVELS {
                let height = length * (2.0 * f64::from(level) / f64::from(LEVELS) - 1.0);
                let width = (length * length - height * height).sqrt() * 1.04;
                runs.extend(
                    prober.trace(bearing, 10, |along| {
                        DVec3::Y * height + toward(yaw, 0.0) * width * (0.02 + 0.98 * along)
                    }),
                );
            }
        }
        Some(Self { centre: centre.as_vec3(), runs })
    }
}
