//! A clip as poses at even steps, and how the body as a whole is moved in them.

use crate::{
    analysis::{body_plan::Matrices, matrices},
    clips::{
        retarget::Rig,
        sequence::{BakeError, PoseSequence, check_length, spans_of},
    },
    math::plan::{bearing, wrapped},
    runtime::pose::{Clip, Pose, Skeleton, clip::Property},
};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use std::ops::RangeInclusive;

/// The character that a clip is edited for.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub rig: &'a Rig,
    /// The joints that carry something visible.
    pub body: &'a [usize],
    /// In its own units.
    pub height: f32,
}

/// Where a body is over the ground, and the way that it faces, as an angle about Y.
#[derive(Clone, Copy, Debug, Default)]
pub struct Station {
    pub place: Vec2,
    pub heading: f32,
}

impl Station {
    /// From standing at the origin facing +Z, to standing here.
    pub fn matrix(self) -> Affine3A {
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(self.heading),
            Vec3::new(self.place.x, 0.0, self.place.y),
        )
    }
}

pub struct Frames<'a> {
    pub subject: Subject<'a>,
    /// At least two.
    pub poses: Vec<Pose>,
    pub step_seconds: f32,
    /// The source's time at the first.
    pub start_seconds: f32,
    /// The joints that are moved to move the whole body.
    pub(super) carriers: Vec<usize>,
}

impl<'a> Frames<'a> {
    /// The part of a clip between two times, at about its own keys.
    pub fn of(subject: Subject<'a>, clip: &Clip, [from, to]: [f32; 2]) -> Result<Self, BakeError> {
        let skeleton = &subject.rig.skeleton;
        let spans = (spans_of(clip) as f32 * (to - from) / clip.duration()).round().max(1.0);
        check_length("the clip", spans.into(), skeleton)?;
        let step_seconds = (to - from) / spans;
        let pose_at = |frame: usize| {
            let mut pose = Pose::rest(skeleton);
            clip.sample(from + frame as f32 * step_seconds, &mut pose);
            pose
        };
        let poses = (0..=spans as usize).map(pose_at).collect();
        Ok(Self { subject, poses, step_seconds, start_seconds: from, carriers: carriers(subject, clip) })
    }

    pub fn skeleton(&self) -> &'a Skeleton {
        &self.subject.rig.skeleton
    }

    pub fn last(&self) -> usize {
        self.poses.len() - 1
    }

    pub fn matrices(&self, frame: usize) -> Matrices {
        matrices(self.skeleton(), &self.poses[frame])
    }

    /// The number of frames in so many seconds, which is at least one.
    pub fn in_seconds(&self, seconds: f32) -> usize {
        ((seconds / self.step_seconds).round() as usize).clamp(1, self.poses.len())
    }

    pub fn keep(&mut self, frames: RangeInclusive<usize>) {
        self.poses.truncate(frames.end() + 1);
        self.poses.drain(..*frames.start());
        self.start_seconds += *frames.start() as f32 * self.step_seconds;
    }

    pub fn clip(&self, name: &str) -> Result<Clip, BakeError> {
        let mut sequence = PoseSequence::default();
        for (frame, pose) in self.poses.iter().enumerate() {
            sequence.push(frame as f64 * f64::from(self.step_seconds), pose.clone());
        }
        sequence.lean_clip(name, self.skeleton())
    }

    /// The hips at each frame. The heading runs on past a whole turn.
    pub fn stations(&self) -> Vec<Station> {
        let first = self.matrices(0);
        let mut stations: Vec<Station> = Vec::new();
        for frame in 0..self.poses.len() {
            let pose = self.matrices(frame);
            let place = &|joint: usize| Vec3::from(pose[joint].translation);
            let (centre, forward) = match (&self.subject.rig.plan, self.carriers.first()) {
                (Some(plan), _) => (plan.centre(place), plan.forward(place)),
                (None, Some(&top)) => (place(top), pose[top].matrix3 * first[top].matrix3.inverse() * Vec3::Z),
                (None, None) => (Vec3::ZERO, Vec3::Z),
            };
            let before = stations.last().map_or(0.0, |station| station.heading);
            let turn = forward.xz().try_normalize().map_or(0.0, |forward| wrapped(bearing(forward) - before));
            stations.push(Station { place: centre.xz(), heading: before + turn });
        }
        stations
    }

    /// Moves the whole body in one frame, by a rigid motion in the model's space.
    pub fn move_body(&mut self, frame: usize, by: Affine3A) {
        let (skeleton, pose) = (self.skeleton(), &mut self.poses[frame]);
        for &carrier in &self.carriers {
            let before = pose.model_matrix(skeleton, carrier);
            let after = by * before;
            pose.shift(skeleton, carrier, (after.translation - before.translation).into());
            pose.orient(skeleton, carrier, after.matrix3);
        }
    }
}

/// The highest joints by which the clip itself moves the body. Where it moves none of some part, the lowest that carry it all.
fn carriers(subject: Subject<'_>, clip: &Clip) -> Vec<usize> {
    let skeleton = &subject.rig.skeleton;
    let mut slides = vec![false; skeleton.joints().len()];
    for track in clip.tracks.iter().filter(|track| track.property == Property::Translation && track.moves()) {
        slides[track.joint] = true;
    }
    let highest = |&joint: &usize| skeleton.chain_to_root(joint).filter(|&above| slides[above]).last();
    let mut carriers: Vec<usize> = match subject.body.iter().map(highest).collect() {
        Some(own) => own,
        None => subject.body.iter().map(|&joint| common_carrier(skeleton, subject.body, joint)).collect(),
    };
    carriers.sort_unstable();
    carriers.dedup();
    carriers
}

/// The lowest joint above `joint` that carries all of `body`, or else its root.
pub(super) fn common_carrier(skeleton: &Skeleton, body: &[usize], joint: usize) -> usize {
    let is_enough =
        |&above: &usize| skeleton.parent(above).is_none() || body.iter().all(|&own| skeleton.carries(above, own));
    skeleton.chain_to_root(joint).find(is_enough).unwrap_or(joint)
}
