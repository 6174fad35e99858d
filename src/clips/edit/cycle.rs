//! Finds the best cycle of a clip, and closes its seam.

use super::{
    frames::{Frames, Station},
    travel::{LEAST_TURN, arc},
};
use crate::runtime::pose::{Pose, Transform};
use glam::{Quat, Vec3};
use std::ops::RangeInclusive;

/// No gait's cycle is shorter, or longer, in seconds.
const SHORTEST_CYCLE: f32 = 0.25;
const LONGEST_CYCLE: f32 = 3.0;
/// A motion repeats after a time at which its poses differ by less than this share of the most that they did before.
const REPEATS: f32 = 0.25;
/// One cycle is within this share of the usual one's length.
const CYCLE_PLAY: f32 = 0.12;
/// Poses are compared this far to each side too, so that their velocities count.
const LOOK_SECONDS: f32 = 0.04;
/// No more frames than this are tried as a start, nor more lengths.
const MOST_TRIED: usize = 500;
/// As a share of the cycle: a change of velocity at the seam is spread this far to each side.
const EASING_SHARE: f32 = 0.12;
/// As a share of the body's height: ends that are this near are the same pose.
const CLOSED_WITHIN: f32 = 2e-4;

/// Each frame's joints, as the hips see them, in body heights.
struct Shapes(Vec<Vec<Vec3>>);

impl Shapes {
    fn of(frames: &Frames<'_>) -> Self {
        let subject = frames.subject;
        let mut joints = subject.body.to_vec();
        if let Some(plan) = &subject.rig.plan {
            // Fingers would outvote the legs.
            joints =
                plan.pairs().flatten().flat_map(|limb| limb.joints().chain(limb.toe)).chain(plan.trunk.head).collect();
        }
        let shape = |(frame, station): (usize, Station)| {
            let (pose, from_model) = (frames.matrices(frame), station.matrix().inverse());
            joints
                .iter()
                .map(|&joint| from_model.transform_point3(pose[joint].translation.into()) / subject.height)
                .collect()
        };
        Self(frames.stations().into_iter().enumerate().map(shape).collect())
    }

    fn gaps(&self, a: usize, b: usize) -> impl Iterator<Item = f32> {
        self.0[a].iter().zip(&self.0[b]).map(|(a, b)| a.distance(*b))
    }

    fn difference(&self, a: usize, b: usize) -> f32 {
        self.gaps(a, b).map(|gap| gap * gap).sum()
    }

    /// The mean difference about two frames.
    fn seam_cost(&self, a: usize, b: usize, look: usize) -> f32 {
        let (back, on) = (look.min(a), look.min(self.0.len() - 1 - b));
        self.difference(a, b) + self.difference(a - back, b - back) + self.difference(a + on, b + on)
    }

    /// The number of frames after which the motion repeats, if it does.
    fn period(&self, lags: RangeInclusive<usize>) -> Option<usize> {
        let mean_difference = |lag: usize| {
            let starts = (0..self.0.len() - lag).step_by(self.0.len().div_ceil(MOST_TRIED));
            starts.clone().map(|start| self.difference(start, start + lag)).sum::<f32>() / starts.len() as f32
        };
        let mut most = 0.0_f32;
        let mut best: Option<(usize, f32)> = None;
        for lag in 1..=*lags.end() {
            let difference = mean_difference(lag);
            most = most.max(difference);
            let repeats = difference < REPEATS * most && lags.contains(&lag);
            match best {
                Some(_) if !repeats => break,
                Some((_, least)) if least <= difference => {}
                _ if repeats => best = Some((lag, difference)),
                _ => {}
            }
        }
        best.map(|(lag, _)| lag)
    }
}

/// Cuts the frames down to their best cycle, and closes its seam. Gives how far apart its ends were at the worst joint, in
/// the model's units.
pub fn make_loop(frames: &mut Frames<'_>) -> f32 {
    let (shapes, last) = (Shapes::of(frames), frames.last());
    let widest_gap = |a: usize, b: usize| shapes.gaps(a, b).fold(0.0, f32::max);
    if widest_gap(0, last) < CLOSED_WITHIN {
        return 0.0;
    }
    let lags = frames.in_seconds(SHORTEST_CYCLE)..=frames.in_seconds(LONGEST_CYCLE).min(last);
    // What does not repeat, such as an idle, keeps at least half of its length.
    let lengths = shapes.period(lags).map_or(last.div_ceil(2)..=last, |period| {
        let play = (CYCLE_PLAY * period as f32) as usize;
        period - play..=(period + play).min(last)
    });
    let look = frames.in_seconds(LOOK_SECONDS);
    let (mut best, mut least) = (0..=last, f32::INFINITY);
    for length in lengths.clone().step_by(lengths.count().div_ceil(MOST_TRIED)) {
        for start in (0..=last - length).step_by((last - length + 1).div_ceil(4 * MOST_TRIED)) {
            let cost = shapes.seam_cost(start, start + length, look);
            if cost < least {
                (best, least) = (start..=start + length, cost);
            }
        }
    }
    let gap = widest_gap(*best.start(), *best.end()) * frames.subject.height;
    frames.keep(best);
    close_seam(frames);
    gap
}

/// The body is taken off its path, made to end as it starts, and put back. A path that only drifts is made straight.
fn close_seam(frames: &mut Frames<'_>) {
    let (stations, last) = (frames.stations(), frames.last());
    let (start, end) = (stations[0], stations[last]);
    let path = arc(start, end, last);
    for (frame, station) in path.iter().enumerate() {
        frames.move_body(frame, station.matrix().inverse());
    }
    let joints = 0..frames.skeleton().joints().len();
    for joint in joints {
        close_joint(&mut frames.poses, joint);
    }
    let heading = start.heading.midpoint(end.heading);
    let straight = arc(Station { heading, ..start }, Station { heading, ..end }, last);
    let turns = (end.heading - start.heading).abs() > LEAST_TURN;
    for (frame, station) in if turns { path } else { straight }.into_iter().enumerate() {
        frames.move_body(frame, station.matrix());
    }
}

/// The difference between two transforms of a joint.
#[derive(Clone, Copy)]
struct Change {
    translation: Vec3,
    /// A rotation vector, in the parent's space.
    rotation: Vec3,
    scale: Vec3,
}

impl Change {
    fn between(from: Transform, to: Transform) -> Self {
        let turn = to.rotation * from.rotation.inverse();
        Self {
            translation: to.translation - from.translation,
            rotation: (turn * turn.w.signum()).to_scaled_axis(),
            scale: to.scale - from.scale,
        }
    }

    fn add_to(self, pose: &mut Pose, joint: usize, share: f32) {
        let local = pose.local(joint);
        let changed = Transform {
            translation: local.translation + self.translation * share,
            rotation: (Quat::from_scaled_axis(self.rotation * share) * local.rotation).normalize(),
            scale: local.scale + self.scale * share,
        };
        pose.set_local(joint, changed);
    }
}

/// Spreads the gap between the ends over the whole cycle, and then the difference of their velocities near the seam.
fn close_joint(poses: &mut [Pose], joint: usize) {
    let last = poses.len() - 1;
    if poses.iter().all(|pose| pose.local(joint) == poses[0].local(joint)) {
        return;
    }
    let gap = Change::between(poses[last].local(joint), poses[0].local(joint));
    for (frame, pose) in poses.iter_mut().enumerate() {
        gap.add_to(pose, joint, frame as f32 / last as f32 - 0.5);
    }
    let leaving = Change::between(poses[0].local(joint), poses[1].local(joint));
    let arriving = Change::between(poses[last - 1].local(joint), poses[last].local(joint));
    let reach = (EASING_SHARE * last as f32).max(2.0).min(last as f32 / 2.0);
    // It is 1 at the first frame from the seam, where it is to make up half of the difference.
    let bump = |away: usize| away as f32 * ((reach - away as f32) / (reach - 1.0)).powi(3);
    for away in (1..last).take_while(|&away| (away as f32) < reach) {
        for frame in [away, last - away] {
            arriving.add_to(&mut poses[frame], joint, 0.5 * bump(away));
            leaving.add_to(&mut poses[frame], joint, -0.5 * bump(away));
        }
    }
    let first = poses[0].local(joint);
    poses[last].set_local(joint, first);
}
