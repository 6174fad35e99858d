//! How fast the ground passes under one foot, and when the foot is on it.

use super::{
    feet::Foot,
    pace::Footstep,
    sampled::SampledClip,
    votes::{self, Vote},
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::ops::Range;

// These are shares of the body's height.

/// A foot is clearly off the floor at `CLEAR_SHARE` of its own lift, kept between these two heights.
const LEAST_CLEAR_HEIGHT: f32 = 0.01;
const MOST_CLEAR_HEIGHT: f32 = 0.05;
/// A joint within this of its lowest in a contact is planted.
pub const PLANTED_HEIGHT: f32 = 0.009;

/// A share of the foot's lift, so that a shuffle has contacts as a march does.
const CLEAR_SHARE: f32 = 0.35;

// These are shares of the speed.

/// The mode's window, for votes that agree.
const WINDOW: f32 = 0.25;
/// The mode's window for scattered votes, and for a first guess that has the swing's votes in it.
const WIDE_WINDOW: f32 = 2.0 * WINDOW;
/// A sole grips while it goes within this of the ground's velocity. It is wide, because that velocity is a first guess.
const GRIP_SLACK: f32 = 0.4;

// These are multiples of the creep speed, at which a foot is all but still. They stand in for the shares at low speeds.

const LEAST_GRIP_SLACK: f32 = 4.0;
const NARROWEST_WINDOW: f32 = 0.1;

/// Scattered votes have several modes, so the window widens to this many times their median distance from the first.
const WINDOW_PER_SPREAD: f32 = 3.0;
/// A reading is judged by this share of its votes, the nearest to its mode, since a foot is still for only part of a contact.
const STEADIEST_SHARE: f32 = 0.33;
/// Added to a reading's squared spread, in narrowest windows, so that an exact one has a finite weight.
const LEAST_VARIANCE: f32 = 1e-4;
/// A rolling foot's joint reads low, so it has this share of the weight that a sole as steady would have.
const JOINT_TRUST: f32 = 0.05;

/// A touch is a scuff where another grips for more than this many times as long.
const SCUFF_RATIO: usize = 4;
/// A stay on the ground is a step if it carries the body this share of the way that the longest does, or lasts longer.
const SHORTEST_FOOTSTEP: f32 = 0.4;

/// One foot's motion through a clip. A step is the span between two frames.
pub struct Sole {
    pub foot: Foot,
    /// The least height that the foot's joint has.
    pub lowest: f32,
    /// The foot's joint at each frame.
    pub path: Vec<Vec3>,
    /// At each step, the ground velocity that would hold the sole still.
    pushes: Vec<Vec2>,
    /// Likewise, were the sole fixed to the ankle's bone.
    ankle_pushes: Vec<Vec2>,
    /// At each step, from 1 where the joint is at its lowest to 0 where it is clearly off the floor.
    lowness: Vec<f32>,
}

/// A run of steps in which a foot is down, which may be a contact or a scuff.
struct Touch {
    steps: Range<usize>,
    gripping_steps: usize,
}

/// A run of steps in which a foot is down, with the velocity that holds it still then.
struct Stay {
    steps: Range<usize>,
    velocity: Vec2,
}

impl Stay {
    /// In proportion to how far it carries the body.
    fn carry(&self) -> f32 {
        self.velocity.length() * self.steps.len() as f32
    }
}

impl Sole {
    pub fn of(sampled: &SampledClip, foot: Foot, height: f32) -> Self {
        let path: Vec<Vec3> = sampled.path(foot.joint).collect();
        let lowest = sampled.lowest(foot.joint);
        let floor = lowest - foot.depth;
        Self {
            foot,
            lowest,
            pushes: (0..sampled.steps).map(|step| push(sampled, step, foot.joint, floor)).collect(),
            ankle_pushes: (0..sampled.steps).map(|step| push(sampled, step, foot.ankle, floor)).collect(),
            lowness: lowness(&path, height),
            path,
        }
    }

    fn steps(&self) -> usize {
        self.pushes.len()
    }

    /// The joint's place at a frame, which may be in a loop's second lap.
    pub fn place(&self, frame: usize) -> Vec3 {
        self.path[if frame > self.steps() { frame - self.steps() } else { frame }]
    }

    /// Makes it as if the clip were in place. `travel` is how far `root_velocity` goes in the whole clip.
    pub fn remove_travel(&mut self, root_velocity: Vec2, travel: Vec3) {
        for push in self.pushes.iter_mut().chain(&mut self.ankle_pushes) {
            *push += root_velocity;
        }
        let steps = self.steps();
        for (frame, place) in self.path.iter_mut().enumerate() {
            *place -= travel * (frame as f32 / steps as f32);
        }
    }

    /// Takes the foot to be on the floor in `contacts` and off it elsewhere, whatever its height.
    pub fn set_low_only_in(&mut self, contacts: &[Range<usize>]) {
        let steps = self.steps();
        self.lowness.fill(0.0);
        for step in contacts.iter().cloned().flatten() {
            self.lowness[step % steps] = 1.0;
        }
    }

    /// A vote from each step in which the foot is low.
    fn votes(&self) -> impl Iterator<Item = Vote> {
        let all = self.pushes.iter().zip(&self.lowness).map(|(&velocity, &weight)| Vote { velocity, weight });
        all.filter(|vote| vote.weight > 0.0)
    }

    /// The mean of its votes. A foot that walks goes one way while it is low, and anything else goes to and fro.
    pub fn drift(&self) -> Vec2 {
        votes::mean(self.votes()).unwrap_or_default()
    }

    /// The ground's velocity over some contacts. A keyframed foot pivots on its toe, a captured one has a noisy toe, and a
    /// locked one has a joint that is still. So each reading gives its mode, and the steadier counts for more.
    pub fn velocity(&self, contacts: &[Range<usize>], step_seconds: f32, creep_speed: f32) -> Option<Vec2> {
        let narrowest = NARROWEST_WINDOW * creep_speed;
        let joint_pushes: Vec<Vec2> =
            self.path.windows(2).map(|pair| (pair[0] - pair[1]).xz() / step_seconds).collect();
        let readings = [
            reading(&self.votes_in(contacts, &self.pushes), 1.0, narrowest)?,
            reading(&self.votes_in(contacts, &self.ankle_pushes), 1.0, narrowest)?,
            reading(&self.votes_in(contacts, &joint_pushes), JOINT_TRUST, narrowest)?,
        ];
        votes::mean(readings).filter(|velocity| velocity.is_finite())
    }

    fn votes_in(&self, contacts: &[Range<usize>], pushes: &[Vec2]) -> Vec<Vote> {
        let steps = contacts.iter().cloned().flatten().map(|step| step % self.steps());
        steps.map(|step| Vote { velocity: pushes[step], weight: self.lowness[step] }).collect()
    }

    /// The steps of each contact, for a body that goes along `heading`. In a loop, one that spans the seam runs on past
    /// the last step.
    pub fn contacts(&self, heading: Vec2, creep_speed: f32, height: f32, loops: bool) -> Vec<Range<usize>> {
        let forward: Vec<Vote> = self.votes().filter(|vote| vote.velocity.dot(heading) >= 0.0).collect();
        let rough_velocity = votes::mode(&forward, WIDE_WINDOW, creep_speed).unwrap_or_default();
        let grips = self.grips(rough_velocity, creep_speed);
        let runs = self.runs_down(rough_velocity, loops);
        let mut touches: Vec<Touch> = runs.into_iter().filter_map(|run| self.touch(run, &grips, height)).collect();
        let longest = touches.iter().map(|touch| touch.gripping_steps).max().unwrap_or(0);
        touches.retain(|touch| SCUFF_RATIO * touch.gripping_steps >= longest.max(1));
        touches.sort_by_key(|touch| touch.steps.start);
        touches.into_iter().map(|touch| touch.steps).collect()
    }

    /// Each whole step with its own velocity. Unlike the contacts, they need not agree.
    pub fn footsteps(&self, heading: Vec2, step_seconds: f32, creep_speed: f32, loops: bool) -> Vec<Footstep> {
        let mut stays = Vec::new();
        for run in self.runs_down(heading, loops) {
            let votes = self.votes_in(std::slice::from_ref(&run), &self.pushes);
            stays.extend(votes::mode(&votes, WIDE_WINDOW, creep_speed).map(|velocity| Stay { steps: run, velocity }));
        }
        let Some(furthest) = stays.iter().max_by(|a, b| a.carry().total_cmp(&b.carry())) else { return Vec::new() };
        let is_whole = |stay: &Stay| loops || (stay.steps.start > 0 && stay.steps.end < self.steps());
        let is_step = |stay: &&Stay| {
            stay.steps.len() > furthest.steps.len()
                || (is_whole(stay) && stay.carry() >= SHORTEST_FOOTSTEP * furthest.carry())
        };
        let footstep = |stay: &Stay| {
            // In a loop, a step that spans the seam is the first.
            let start = if stay.steps.end > self.steps() { 0 } else { stay.steps.start };
            Footstep { from: start as f32 * step_seconds, velocity: stay.velocity }
        };
        stays.iter().filter(is_step).map(footstep).collect()
    }

    /// Whether the sole is low and goes about as the ground does, at each step.
    fn grips(&self, ground_velocity: Vec2, creep_speed: f32) -> Vec<bool> {
        let slack = (GRIP_SLACK * ground_velocity.length()).max(LEAST_GRIP_SLACK * creep_speed);
        let steps = self.pushes.iter().zip(&self.lowness);
        steps.map(|(push, &lowness)| lowness > 0.0 && push.distance(ground_velocity) < slack).collect()
    }

    /// A keyframed foot skids and wobbles, so it is down for as long as it is low and does not swing forward.
    fn runs_down(&self, ground_velocity: Vec2, loops: bool) -> Vec<Range<usize>> {
        let count = self.steps();
        let is_down =
            |step: usize| self.lowness[step % count] > 0.0 && self.pushes[step % count].dot(ground_velocity) >= 0.0;
        // A loop is read from a step in the air, so that the seam does not cut a contact in two.
        let start = if loops { (0..count).position(|step| !is_down(step)).unwrap_or(0) } else { 0 };
        let mut runs: Vec<Range<usize>> = Vec::new();
        for step in (start..start + count).filter(|&step| is_down(step)) {
            match runs.last_mut() {
                Some(run) if run.end == step => run.end += 1,
                _ => runs.push(step..step + 1),
            }
        }
        runs
    }

    /// A run without the steps at its ends in which the foot neither grips nor is planted.
    fn touch(&self, run: Range<usize>, grips: &[bool], height: f32) -> Option<Touch> {
        let count = self.steps();
        let lowest = run.clone().map(|step| self.path[step % count].y).fold(f32::INFINITY, f32::min);
        let is_firm =
            |step: &usize| grips[step % count] || self.path[step % count].y < lowest + PLANTED_HEIGHT * height;
        let first = run.clone().find(is_firm)?;
        let last = run.clone().rfind(is_firm)?;
        let start = first % count;
        Some(Touch {
            steps: start..start + (last + 1 - first),
            gripping_steps: run.filter(|step| grips[step % count]).count(),
        })
    }
}

/// The ground velocity that would hold still the point of `bone` that lies on the floor. A planted foot rolls, so its
/// joints go on moving, but that point does not.
fn push(sampled: &SampledClip, step: usize, bone: usize, floor: f32) -> Vec2 {
    let on_floor = sampled.place(step, bone).with_y(floor);
    let in_bone = sampled.matrix(step, bone).inverse().transform_point3(on_floor);
    let moved = sampled.matrix(step + 1, bone).transform_point3(in_bone) - on_floor;
    let velocity = -moved.xz() / sampled.step_seconds();
    if velocity.is_finite() { velocity } else { Vec2::ZERO }
}

fn lowness(path: &[Vec3], height: f32) -> Vec<f32> {
    let lowest = path.iter().map(|place| place.y).fold(f32::INFINITY, f32::min);
    let highest = path.iter().map(|place| place.y).fold(f32::NEG_INFINITY, f32::max);
    let clear = (CLEAR_SHARE * (highest - lowest)).clamp(LEAST_CLEAR_HEIGHT * height, MOST_CLEAR_HEIGHT * height);
    let lifts = path.windows(2).map(|pair| pair[0].y.midpoint(pair[1].y) - lowest);
    lifts.map(|lift| (1.0 - (lift / clear).powi(2)).max(0.0)).collect()
}

/// The mode of some votes, with a weight that is greater the better they agree.
fn reading(votes: &[Vote], trust: f32, narrowest: f32) -> Option<Vote> {
    let first = votes::mode(votes, WINDOW, narrowest)?;
    let median_spread = votes::spread(votes, first, 0.5);
    let window = (WINDOW_PER_SPREAD * median_spread / first.length().max(narrowest)).clamp(WINDOW, WIDE_WINDOW);
    let velocity = votes::mode(votes, window, narrowest)?;
    let spread = votes::spread(votes, velocity, STEADIEST_SHARE) / narrowest;
    Some(Vote { velocity, weight: trust / (spread.powi(2) + LEAST_VARIANCE) })
}
