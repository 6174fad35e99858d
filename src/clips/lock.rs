//! Bakes the slide out of a clip: each planted foot is held to the ground by its leg.

use crate::{
    analysis::gait::{Gait, Leg, hips, sampled::SampledClip},
    math::smoothstep,
    runtime::pose::{Clip, Interpolation, Pose, Skeleton, Track, TwoBoneChain, clip::Property},
};
use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3Swizzles};
use std::{iter::Sum, ops::Div};

/// A leg is straightened no further than this share of its length, or than its source has it. Nearer to straight, a small
/// change of reach snaps the knee.
const STRAIGHTEST: f32 = 0.985;

/// The hips go down at most this share of a leg's length.
const DEEPEST_DROP: f32 = 0.025;

/// A heel rises at most this many radians more than it did.
const HIGHEST_HEEL: f32 = 0.6;

/// In metres: a toe this near to its lowest is seen to be on the ground.
const DRAGGING_HEIGHT: f32 = 0.011;

/// A toe that goes over the ground more than this many times as fast as the body is swinging.
const FASTEST_DRAG: f32 = 1.4;

/// As shares of a cycle: how long a correction takes to fade, and how long its velocity does.
const FADE: f32 = 0.3;
const COAST: f32 = 0.12;

/// The heels and the hips are smoothed over this share of a cycle either way.
const SMOOTHING: f32 = 0.04;

/// The hip, the knee and the ankle above a foot: of the joints with bones of fixed length between them, the three that make
/// the largest triangle.
fn chain_of(sampled: &SampledClip, skeleton: &Skeleton, foot: usize, hips: usize) -> Option<TwoBoneChain> {
    let limb: Vec<usize> = skeleton.chain_to_root(foot).take_while(|&above| above != hips).collect();
    let is_ankle = limb.len() > 3 && sampled.gap(foot, limb[1])[1] < 0.4 * sampled.gap(foot, *limb.last()?)[1];
    let (end, above) = limb[usize::from(is_ankle)..].split_first()?;
    let is_bone = |a: usize, b: usize| sampled.gap(a, b)[0] > 0.97 * sampled.gap(a, b)[1];
    let chains = (0..above.len()).flat_map(|middle| {
        (middle + 1..above.len()).map(move |upper| TwoBoneChain {
            upper: above[upper],
            middle: above[middle],
            end: *end,
        })
    });
    let area = |chain: &TwoBoneChain| -> f32 {
        let sides = |frame: usize| {
            [chain.upper, chain.end].map(|joint| sampled.place(frame, joint) - sampled.place(frame, chain.middle))
        };
        (0..sampled.steps).step_by(sampled.steps / 24 + 1).map(sides).map(|[a, b]| a.cross(b).length()).sum()
    };
    let rigid = chains.clone().filter(|chain| is_bone(chain.upper, chain.middle) && is_bone(chain.middle, chain.end));
    let largest = |chains: &mut dyn Iterator<Item = TwoBoneChain>| chains.max_by(|a, b| area(a).total_cmp(&area(b)));
    // A hip bone that never turns makes a larger triangle than the thigh alone, and is no part of the leg.
    let lowest_upper = |chain: TwoBoneChain| {
        let turns = |joint: &usize| {
            (1..sampled.steps).step_by(4).any(|frame| {
                let local = |frame: usize| {
                    skeleton
                        .parent(*joint)
                        .map(|parent| sampled.matrix(frame, parent).inverse() * sampled.matrix(frame, *joint))
                        .unwrap_or_default()
                        .matrix3
                };
                !local(frame).abs_diff_eq(local(0), 1e-2)
            })
        };
        TwoBoneChain {
            upper: above
                .iter()
                .copied()
                .skip_while(|&joint| joint != chain.middle)
                .skip(1)
                .take_while(|&joint| joint != chain.upper)
                .filter(turns)
                .last()
                .filter(|_| !turns(&chain.upper))
                .unwrap_or(chain.upper),
            ..chain
        }
    };
    largest(&mut rigid.clone()).or_else(|| largest(&mut chains.clone())).map(lowest_upper)
}

/// How far the foot must be moved over the ground at each frame.
fn corrections(gait: &Gait, leg: &Leg, ground: Vec2) -> Vec<Vec2> {
    let steps = leg.path.len() as isize - 1;
    let step_seconds = gait.seconds / steps as f32;
    let cycle = gait.cycle_seconds.unwrap_or(gait.seconds) / step_seconds;
    let within = |frame: isize| if gait.loops { frame.rem_euclid(steps) } else { frame.clamp(0, steps) } as usize;
    let mark = |frame: isize| leg.path[within(frame)].xz() + ground * frame as f32 * step_seconds;
    let lowest = leg.path.iter().map(|place| place.y).fold(f32::INFINITY, f32::min);
    let span = |planted: [f32; 2]| {
        let [first, last] = planted.map(|seconds| (seconds / step_seconds).round() as isize);
        // A toe that is dragged as it comes or goes is held too, and then for a frame more, for what is between keys. One
        // that swings forward is not, however low it is, since the knee would snap as it was let go.
        let is_dragged = |frame: isize, way: isize| {
            let speed = mark(frame).distance(mark(frame - way)) / step_seconds;
            leg.path[within(frame - way)].y < lowest + DRAGGING_HEIGHT && speed < FASTEST_DRAG * ground.length()
        };
        let further = |edge: isize, way: isize| {
            let frames = (1..=(COAST * cycle) as isize).map(|step| edge + way * step);
            frames.take_while(|&frame| is_dragged(frame, way)).last().unwrap_or(edge)
        };
        let (first, last) = (further(first, -1), further(last, 1));
        if gait.loops { [first, last] } else { [first.max(0), last.min(steps)] }
    };
    let pin =
        |[first, last]: [isize; 2]| (first, last, (first..=last).map(mark).sum::<Vec2>() / (last + 1 - first) as f32);
    let laps = if gait.loops { -2..=1 } else { 0..=0 };
    let mut pins: Vec<_> = laps
        .flat_map(|lap| leg.contacts.iter().map(move |contact| span(contact.planted).map(|frame| frame + lap * steps)))
        .map(pin)
        .collect();
    pins.sort_by_key(|pin| pin.0);
    let correction = |frame: isize| {
        let next = pins.partition_point(|pin| pin.1 < frame);
        let (before, after) = (next.checked_sub(1).map(|index| pins[index]), pins.get(next).copied());
        if let Some((_, _, anchor)) = after.filter(|pin| pin.0 <= frame) {
            return anchor - mark(frame);
        }
        let gap = before.zip(after).map_or(f32::INFINITY, |(before, after)| (after.0 - before.1) as f32);
        // What a contact ends with fades out, and goes on a little as it was going, so that the foot is not jerked.
        let faded = |edge: isize, inward: isize, anchor: Vec2| {
            let (away, coast) = ((frame - edge).abs() as f32, (COAST * cycle).min(gap));
            let onward = (mark(edge + inward) - mark(edge)) * away * (1.0 - away / coast).max(0.0).powi(3);
            (anchor - mark(edge)) * (1.0 - smoothstep(away / (FADE * cycle).min(gap))) + onward
        };
        before.map(|pin| faded(pin.1, -1, pin.2)).unwrap_or_default()
            + after.map(|pin| faded(pin.0, 1, pin.2)).unwrap_or_default()
    };
    (0..=steps).map(correction).collect()
}

/// For each frame, `of` the values within `reach` frames of it.
fn around<T: Copy>(values: &[T], reach: usize, loops: bool, of: impl Fn(Vec<T>) -> T) -> Vec<T> {
    let (steps, reach) = (values.len() as isize - 1, reach as isize);
    let value = |frame: isize| values[if loops { frame.rem_euclid(steps) } else { frame.clamp(0, steps) } as usize];
    (0..=steps).map(|frame| of((frame - reach..=frame + reach).map(value).collect())).collect()
}

fn smoothed<T: Copy + Sum + Div<f32, Output = T>>(values: &[T], reach: usize, loops: bool) -> Vec<T> {
    let mean = |near: Vec<T>| near.into_iter().sum::<T>() / (2 * reach + 1) as f32;
    around(&around(values, reach, loops, mean), reach, loops, mean)
}

/// One leg's part in a lock. Lengths are in metres.
struct Held {
    foot: usize,
    chain: TwoBoneChain,
    length: f32,
    shifts: Vec<Vec3>,
    rises: Vec<Vec3>,
}

impl Held {
    fn reach(&self, sampled: &SampledClip, frame: usize) -> f32 {
        sampled
            .place(frame, self.chain.upper)
            .distance(sampled.place(frame, self.chain.end))
            .max(STRAIGHTEST * self.length)
    }

    /// How much further the ankle is from the hip than it was.
    fn stretch(&self, sampled: &SampledClip, frame: usize) -> f32 {
        let hip = sampled.place(frame, self.chain.upper);
        hip.distance(self.ankle(sampled, frame).0) - hip.distance(sampled.place(frame, self.chain.end))
    }

    /// The further turn of the foot about its toe, as a rotation vector, that takes up a stretch as far as a turn can.
    fn rise_for(&self, sampled: &SampledClip, frame: usize, stretch: f32) -> Vec3 {
        let ankle = self.ankle(sampled, frame).0;
        let heel = ankle - sampled.place(frame, self.foot) - self.shifts[frame];
        // The shortening for each radian, along the axis of the turn.
        let leverage = heel.cross((sampled.place(frame, self.chain.upper) - ankle).normalize_or_zero());
        (leverage * stretch / (leverage.length_squared() + 0.1 * heel.length_squared()).max(1e-12))
            .clamp_length_max(HIGHEST_HEEL)
    }

    /// Where holding the toe would stretch the leg, the heel rises. Then it takes up whatever is sudden in the stretch that
    /// is left, so that the knee bends as smoothly as it did.
    fn raise_heel(&mut self, sampled: &SampledClip, reach: usize, loops: bool) {
        let wanted: Vec<Vec3> = (0..=sampled.steps)
            .map(|frame| self.rise_for(sampled, frame, self.stretch(sampled, frame).max(0.0)))
            .collect();
        self.rises = smoothed(&wanted, reach, loops);
        let even = smoothed(
            &(0..=sampled.steps).map(|frame| self.stretch(sampled, frame)).collect::<Vec<f32>>(),
            reach,
            loops,
        );
        for (frame, even) in (0..3).flat_map(|_| even.iter().enumerate()) {
            let more = self.rise_for(sampled, frame, self.stretch(sampled, frame) - even);
            self.rises[frame] = (self.rises[frame] + more).clamp_length_max(HIGHEST_HEEL);
        }
    }

    /// Where the ankle goes, and how the foot turns.
    fn ankle(&self, sampled: &SampledClip, frame: usize) -> (Vec3, Quat) {
        let (toe, rise) = (sampled.place(frame, self.foot), Quat::from_scaled_axis(self.rises[frame]));
        (toe + self.shifts[frame] + rise * (sampled.place(frame, self.chain.end) - toe), rise)
    }

    /// How far the hip must come down for the ankle to be within reach.
    fn drop(&self, sampled: &SampledClip, frame: usize) -> f32 {
        let gap = sampled.place(frame, self.chain.upper) - self.ankle(sampled, frame).0;
        (gap.y - (self.reach(sampled, frame).powi(2) - gap.xz().length_squared()).max(0.0).sqrt())
            .clamp(0.0, DEEPEST_DROP * self.length)
    }

    fn plant(&self, sampled: &SampledClip, frame: usize, unit: f32, skeleton: &Skeleton, pose: &mut Pose) {
        let (ankle, rise) = self.ankle(sampled, frame);
        let axes = |joint: usize| sampled.matrix(frame, joint).matrix3 / unit;
        let goal =
            Affine3A { matrix3: Mat3A::from_quat(rise) * axes(self.chain.end), translation: (ankle / unit).into() };
        self.chain.plant(skeleton, pose, goal);
        pose.orient(skeleton, self.foot, axes(self.foot));
    }
}

/// `clip` with its feet held at the velocity of `gait`, which is its own measurement. `unit` is in metres.
pub fn lock(skeleton: &Skeleton, clip: &Clip, gait: &Gait, unit: f32) -> Result<Clip, LockError> {
    let ground = gait.velocity.filter(|_| !gait.legs.is_empty()).ok_or(LockError::NoSpeed)?;
    let sampled = SampledClip::of_clip(skeleton, clip, unit);
    let pelvis =
        hips(skeleton, gait.legs.iter().map(|leg| leg.foot)).filter(|_| gait.legs.len() > 1).unwrap_or(usize::MAX);
    let reach = (SMOOTHING * gait.cycle_seconds.unwrap_or(gait.seconds) / sampled.step_seconds()).ceil() as usize;
    let held = |leg: &Leg| {
        let chain = chain_of(&sampled, skeleton, leg.foot, pelvis)
            .ok_or_else(|| LockError::NoLeg { foot: skeleton.joints()[leg.foot].name.clone() })?;
        let length = sampled.gap(chain.upper, chain.middle)[1] + sampled.gap(chain.middle, chain.end)[1];
        let shifts = corrections(gait, leg, ground).into_iter().map(|shift| Vec3::new(shift.x, 0.0, shift.y)).collect();
        let mut held = Held { foot: leg.foot, chain, length, shifts, rises: vec![Vec3::ZERO; sampled.steps + 1] };
        held.raise_heel(&sampled, reach, gait.loops);
        Ok(held)
    };
    let legs = gait.legs.iter().map(held).collect::<Result<Vec<Held>, LockError>>()?;
    // The joint that the clip itself moves the body by, so that no bone is stretched.
    let is_carrier = |joint: &usize| {
        clip.tracks
            .iter()
            .any(|track| track.joint == *joint && track.property == Property::Translation && track.moves())
    };
    let above_all = || {
        skeleton
            .chain_to_root(legs[0].chain.upper)
            .skip(1)
            .filter(|&above| legs.iter().all(|leg| skeleton.carries(above, leg.foot)))
    };
    let carrier = above_all().find(is_carrier).or(above_all().last());
    let needed: Vec<f32> = (0..=sampled.steps)
        .map(|frame| {
            legs.iter().map(|leg| leg.drop(&sampled, frame) * f32::from(carrier.is_some())).fold(0.0, f32::max)
        })
        .collect();
    let drops = smoothed(
        &around(&needed, 2 * reach, gait.loops, |near| near.into_iter().fold(0.0, f32::max)),
        reach,
        gait.loops,
    );

    let times: Vec<f32> =
        (0..=sampled.steps).map(|frame| frame as f32 / sampled.steps as f32 * clip.duration()).collect();
    let pose = |(frame, &time): (usize, &f32)| {
        let mut pose = Pose::rest(skeleton);
        clip.sample(time, &mut pose);
        if let Some(carrier) = carrier {
            let mut local = pose.local(carrier);
            local.translation -=
                pose.parent_matrix(skeleton, carrier).inverse().transform_vector3(Vec3::Y * drops[frame] / unit);
            pose.set_local(carrier, local);
        }
        legs.iter().for_each(|leg| leg.plant(&sampled, frame, unit, skeleton, &mut pose));
        pose
    };
    let poses: Vec<Pose> = times.iter().enumerate().map(pose).collect();
    let mut turned: Vec<usize> =
        legs.iter().flat_map(|leg| [leg.chain.upper, leg.chain.middle, leg.chain.end, leg.foot]).collect();
    turned.sort_unstable();
    turned.dedup();
    let turn = |&joint: &usize| {
        let mut turns: Vec<Quat> = poses.iter().map(|pose| pose.local(joint).rotation).collect();
        (1..turns.len()).for_each(|key| turns[key] = turns[key] * turns[key].dot(turns[key - 1]).signum());
        Track::rotation(joint, Interpolation::Linear, &times, &turns)
    };
    let lowered = carrier.map(|joint| {
        Track::translation(
            joint,
            Interpolation::Linear,
            &times,
            &poses.iter().map(|pose| pose.local(joint).translation).collect::<Vec<_>>(),
        )
    });
    let mut tracks = turned.iter().map(turn).chain(lowered).collect::<Result<Vec<Track>, _>>()?;
    let is_kept = |old: &&Track| tracks.iter().all(|new| (new.joint, new.property) != (old.joint, old.property));
    let kept: Vec<Track> = clip.tracks.iter().filter(is_kept).cloned().collect();
    tracks.extend(kept);
    Ok(Clip::new(clip.name(), clip.duration(), tracks)?)
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum LockError {
    #[error("it has no speed to hold its feet at")]
    NoSpeed,
    #[error("{foot} has no thigh and shin to be held by")]
    NoLeg { foot: String },
    #[error("the pose overflows: {0}")]
    Overflow(#[from] crate::runtime::pose::PoseError),
}
