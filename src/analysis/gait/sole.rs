//! How fast the ground passes under one foot, and when the foot is on it.

use super::{feet::Foot, sampled::SampledClip};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::ops::Range;

/// The mode's window, as a share of the speed.
pub const WINDOW: f32 = 0.25;

/// A rolling foot's joint reads low, so it counts for little unless it is far steadier than the sole.
const JOINT_TRUST: f32 = 0.05;

// These are shares of the body's height.

/// The sole is this far below the foot's joint at its lowest: 2 cm on a person.
const SOLE_DEPTH: f32 = 0.013;
/// A foot is clearly off the floor at this height, or at a share of its own lift if that is less.
const CLEAR_HEIGHT: f32 = 0.05;
const CLEAR_SHARE: f32 = 0.35;
/// A joint within this of its lowest in a contact is planted.
pub const PLANTED_HEIGHT: f32 = 0.009;

/// A foot's steps through a sampled.
pub struct Sole {
    pub foot: Foot,
    /// The foot's joint at each frame.
    pub path: Vec<Vec3>,
    /// At each step, the ground velocity that would hold the sole still.
    pub pushes: Vec<Vec2>,
    /// Likewise, were the sole fixed to the ankle's bone.
    pub ankle_pushes: Vec<Vec2>,
    /// At each step, from 1 where the joint is at its lowest to 0 where it is clearly off the floor.
    pub lowness: Vec<f32>,
}

impl Sole {
    /// A planted foot rolls, so its joints go on moving. The point of the foot that lies on the floor does not, and that
    /// point's velocity follows from the joint's own and from its turn.
    pub fn of(sampled: &SampledClip, foot: Foot, height: f32) -> Self {
        let (path, floor) = (sampled.path(foot.joint).collect::<Vec<_>>(), foot.lowest - SOLE_DEPTH * height);
        let push = |step: usize, bone: usize| {
            let [before, after] = [step, step + 1].map(|frame| sampled.matrix(frame, bone));
            let under = sampled.place(step, bone).with_y(floor);
            let moved = after.transform_point3(before.inverse().transform_point3(under)) - under;
            Some(-moved.xz() / sampled.step_seconds()).filter(|push| push.is_finite()).unwrap_or_default()
        };
        let [pushes, ankle_pushes] =
            [foot.joint, foot.ankle].map(|bone| (0..sampled.steps).map(|step| push(step, bone)).collect());
        let [least, most] = path
            .iter()
            .fold([f32::INFINITY, f32::NEG_INFINITY], |[least, most], place| [least.min(place.y), most.max(place.y)]);
        let band = (CLEAR_SHARE * (most - least)).clamp(0.01 * height, CLEAR_HEIGHT * height);
        let lowness = path
            .windows(2)
            .map(|pair| (1.0 - ((pair[0].y.midpoint(pair[1].y) - least) / band).powi(2)).max(0.0))
            .collect();
        Self { foot, pushes, ankle_pushes, lowness, path }
    }

    pub fn votes(&self) -> impl Iterator<Item = (Vec2, f32)> + Clone {
        self.pushes.iter().copied().zip(self.lowness.iter().copied()).filter(|vote| vote.1 > 0.0)
    }

    /// The ground's velocity over some contacts. A keyframed foot pivots on its toe, a captured one has a noisy toe, and a
    /// locked one has a joint that is still. So each reading gives its mode, and the steadier counts for more.
    pub fn velocity(&self, contacts: &[Range<usize>], step_seconds: f32, least: f32) -> Option<Vec2> {
        let joint_pushes: Vec<Vec2> =
            self.path.windows(2).map(|pair| (pair[0] - pair[1]).xz() / step_seconds).collect();
        let (mut sum, mut total) = (Vec2::ZERO, 0.0);
        for (pushes, trust) in [(&self.pushes, 1.0), (&self.ankle_pushes, 1.0), (&joint_pushes, JOINT_TRUST)] {
            let votes = contacts
                .iter()
                .cloned()
                .flatten()
                .map(|step| (pushes[step % pushes.len()], self.lowness[step % pushes.len()]));
            let spread = |centre: Vec2, rank: f32| {
                let mut misses: Vec<f32> = votes.clone().map(|vote| vote.0.distance(centre)).collect();
                misses.sort_by(f32::total_cmp);
                misses[(rank * misses.len() as f32) as usize]
            };
            // Scattered votes have several modes, so the window widens with them.
            let first = mode(votes.clone(), WINDOW, least)?;
            let centre = mode(
                votes.clone(),
                (3.0 * spread(first, 0.5) / first.length().max(least)).clamp(WINDOW, 2.0 * WINDOW),
                least,
            )?;
            let weight = trust / ((spread(centre, 0.33) / least).powi(2) + 1e-4);
            (sum, total) = (sum + centre * weight, total + weight);
        }
        Some(sum / total).filter(|velocity| velocity.is_finite())
    }

    /// The mean of its votes. A foot that walks goes one way while it is low, and anything else goes to and fro.
    pub fn drift(&self) -> Vec2 {
        let (sum, total) =
            self.votes().fold((Vec2::ZERO, 0.0), |(sum, total), (push, weight)| (sum + push * weight, total + weight));
        if total > 0.0 { sum / total } else { sum }
    }

    /// Whether the sole is low and goes about as the ground does, at each step.
    fn grips(&self, ground: Vec2, slack: f32) -> Vec<bool> {
        self.pushes
            .iter()
            .zip(&self.lowness)
            .map(|(push, &lowness)| lowness > 0.0 && push.distance(ground) < slack)
            .collect()
    }

    /// The steps of each contact. In a loop, one that spans the seam runs on past the last step.
    pub fn contacts(&self, ground: Vec2, slack: f32, height: f32, loops: bool) -> Vec<Range<usize>> {
        let (count, grips) = (self.pushes.len(), self.grips(ground, slack));
        // A keyframed foot skids and wobbles, so a contact lasts for as long as it is low and does not swing forward.
        let is_down = |step: usize| self.lowness[step] > 0.0 && self.pushes[step].dot(ground) >= 0.0;
        let start = if loops { (0..count).position(|step| !is_down(step)).unwrap_or(0) } else { 0 };
        let steps: Vec<usize> = (start..start + count).collect();
        let runs =
            steps.chunk_by(|&a, &b| is_down(a % count) == is_down(b % count)).filter(|run| is_down(run[0] % count));
        let trimmed = |run: &[usize]| {
            let lowest = run.iter().map(|step| self.path[step % count].y).fold(f32::INFINITY, f32::min);
            let is_firm =
                |step: &&usize| grips[**step % count] || self.path[**step % count].y < lowest + PLANTED_HEIGHT * height;
            let [first, last] = [*run.iter().find(is_firm)?, *run.iter().rfind(is_firm)?];
            let gripping = run.iter().filter(|&&step| grips[step % count]).count();
            Some((first % count..first % count + last + 1 - first, gripping))
        };
        let mut found: Vec<(Range<usize>, usize)> = runs.filter_map(trimmed).collect();
        // A touch that is far shorter than the longest is a scuff.
        let longest = found.iter().map(|contact| contact.1).max().unwrap_or(0);
        found.retain(|contact| 4 * contact.1 >= longest.max(1));
        found.sort_by_key(|contact| contact.0.start);
        found.into_iter().map(|contact| contact.0).collect()
    }
}

/// The most common of some weighted velocities. Its window is a share of the speed, and no narrower than `least`.
pub fn mode(votes: impl Iterator<Item = (Vec2, f32)> + Clone, share: f32, least: f32) -> Option<Vec2> {
    const SEEDS: usize = 48;
    let votes: Vec<(Vec2, f32)> = votes.collect();
    let weighed = |centre: Vec2, width: f32| {
        votes.iter().fold((Vec2::ZERO, 0.0), |(sum, total), &(vote, weight)| {
            let weight = weight * (1.0 - vote.distance_squared(centre) / (width * width)).max(0.0).powi(2);
            (sum + vote * weight, total + weight)
        })
    };
    // Every seed is judged through one window, or the fastest would win for having the widest.
    let mut speeds: Vec<f32> = votes.iter().map(|vote| vote.0.length()).collect();
    speeds.sort_by(f32::total_cmp);
    let first_width = (0.3 * speeds.get(speeds.len() / 2)?).max(least);
    let seeds = votes.iter().step_by(votes.len() / SEEDS + 1).map(|vote| (vote.0, weighed(vote.0, first_width).1));
    let seed = seeds.max_by(|a, b| a.1.total_cmp(&b.1))?.0;
    let shifted = |centre: Vec2, share: f32| {
        let (sum, total) = weighed(centre, (share * centre.length()).max(least));
        if total > 0.0 { sum / total } else { centre }
    };
    // The window narrows as it goes, so that the answer does not hang on the seed.
    Some((0..40_u8).fold(seed, |centre, round| shifted(centre, share.max(0.5 - 0.02 * f32::from(round)))))
}
