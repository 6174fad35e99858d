//! A clip's joints in metres, sampled finely.

use super::stepped::Stepped;
use crate::runtime::pose::{Clip, Pose, Skeleton};
use glam::{Affine3A, Mat3A, Vec3};
use std::borrow::Cow;

/// A sprint's contact lasts two or three keys, so each span between keys is cut up. The counts go by keys and not by
/// seconds, so that retiming a clip changes nothing.
const STEPS_PER_KEY: usize = 3;
const FEWEST_STEPS: usize = 96;
/// A clip of very few keys is taken to have this many, so that one key's motion is a small part of the whole.
const FEWEST_KEYS: usize = 12;

/// An overview has no more steps than this, and no more matrices, which are 64 bytes each.
const MOST_OVERVIEW_STEPS: usize = 6000;
const MOST_OVERVIEW_MATRICES: usize = 2_000_000;
/// Followed joints take at most about 512 MB: half an hour of a biped's legs at 120 keys a second.
const MOST_FOLLOWED_MATRICES: usize = 8_000_000;

/// What changes slowly is read at this many frames.
const SCATTERED_FRAMES: u8 = 48;
/// A joint is fixed to another while no element of its axes changes by more than this, which allows for rounding.
const RIGID_TOLERANCE: f32 = 1e-3;

/// Sets a pose, which starts at rest, to a share of the way through a motion.
type PoseAt<'a> = Box<dyn Fn(f64, &mut Pose) + 'a>;

/// A motion, and how finely it must be sampled.
///
/// The whole skeleton is looked over in an [`overview`](Self::overview), which is thinned where the motion is long. Legs
/// are then [followed](Self::follow) at every step, so that no result depends on the length.
pub struct Sampler<'a> {
    skeleton: &'a Skeleton,
    metres_from_model: Affine3A,
    pose_at: PoseAt<'a>,
    pub steps: usize,
    pub seconds: f32,
    /// About how many steps lie between one key and the next.
    pub key_steps: usize,
}

/// Following the joints would take too much memory.
#[derive(Clone, Copy, Debug)]
pub struct TooLong;

impl<'a> Sampler<'a> {
    /// `pose_at` sets a pose, which starts at rest, to a share of the way through. `unit` is in metres.
    pub fn new(
        skeleton: &'a Skeleton,
        unit: f32,
        steps: usize,
        seconds: f32,
        pose_at: impl Fn(f64, &mut Pose) + 'a,
    ) -> Self {
        let metres_from_model = Affine3A::from_scale(Vec3::splat(unit));
        Self { skeleton, metres_from_model, pose_at: Box::new(pose_at), steps, seconds, key_steps: 1 }
    }

    /// A clip that jumps from pose to pose is read as if it went smoothly between them.
    pub fn of_clip(skeleton: &'a Skeleton, clip: &Clip, unit: f32) -> Self {
        let clip = Stepped::of(clip).map_or_else(|| clip.clone(), |stepped| stepped.smooth);
        let spans = clip.tracks.iter().map(|track| track.times.len() - 1).max().unwrap_or(0).max(1);
        let steps_per_key = STEPS_PER_KEY.max(FEWEST_STEPS.div_ceil(spans));
        let steps = spans * steps_per_key;
        let seconds = clip.duration();
        let pose_at = move |share: f64, pose: &mut Pose| clip.sample((share * f64::from(seconds)) as f32, pose);
        Self { key_steps: steps_per_key.min(steps / FEWEST_KEYS), ..Self::new(skeleton, unit, steps, seconds, pose_at) }
    }

    /// Every joint.
    pub fn overview(&self) -> SampledClip {
        let joints: Vec<usize> = (0..self.skeleton.joints().len()).collect();
        let most = (MOST_OVERVIEW_MATRICES / joints.len().max(1)).clamp(FEWEST_STEPS, MOST_OVERVIEW_STEPS);
        self.sample(&joints, self.steps.min(most))
    }

    /// At least `joints`, at every step.
    pub fn follow<'o>(&self, overview: &'o SampledClip, joints: &[usize]) -> Result<Cow<'o, SampledClip>, TooLong> {
        if overview.steps == self.steps {
            return Ok(Cow::Borrowed(overview));
        }
        let mut joints = joints.to_vec();
        joints.sort_unstable();
        joints.dedup();
        if joints.len() * self.steps > MOST_FOLLOWED_MATRICES {
            return Err(TooLong);
        }
        Ok(Cow::Owned(self.sample(&joints, self.steps)))
    }

    /// Sets a pose, which starts at rest, to a frame.
    pub fn pose(&self, frame: usize, pose: &mut Pose) {
        (self.pose_at)(frame as f64 / self.steps as f64, pose);
    }

    /// Every joint's place at one frame.
    pub fn places(&self, frame: usize) -> Vec<Vec3> {
        let mut pose = Pose::rest(self.skeleton);
        let mut model_from_joint = Vec::new();
        self.pose(frame, &mut pose);
        pose.model_matrices(self.skeleton, &mut model_from_joint);
        model_from_joint.iter().map(|matrix| (self.metres_from_model * *matrix).translation.into()).collect()
    }

    fn sample(&self, joints: &[usize], steps: usize) -> SampledClip {
        let mut columns = vec![0; self.skeleton.joints().len()];
        for (column, &joint) in joints.iter().enumerate() {
            columns[joint] = column;
        }
        let mut pose = Pose::rest(self.skeleton);
        let mut model_from_joint = Vec::new();
        let mut matrices = Vec::with_capacity(joints.len() * (steps + 1));
        for frame in 0..=steps {
            (self.pose_at)(frame as f64 / steps as f64, &mut pose);
            pose.model_matrices(self.skeleton, &mut model_from_joint);
            matrices.extend(joints.iter().map(|&joint| self.metres_from_model * model_from_joint[joint]));
        }
        SampledClip { matrices, columns, width: joints.len(), steps, seconds: self.seconds }
    }
}

/// The range of the distance between two joints over a clip, in metres.
#[derive(Clone, Copy)]
pub struct Gap {
    pub least: f32,
    pub most: f32,
}

/// Some joints' matrices at even steps. Only those joints may be asked about.
#[derive(Clone)]
pub struct SampledClip {
    /// Frame by frame, one more than there are steps.
    matrices: Vec<Affine3A>,
    /// Each sampled joint's place in a frame.
    columns: Vec<usize>,
    /// How many joints a frame has.
    width: usize,
    pub steps: usize,
    pub seconds: f32,
}

impl SampledClip {
    pub fn step_seconds(&self) -> f32 {
        self.seconds / self.steps as f32
    }

    pub fn matrix(&self, frame: usize, joint: usize) -> Affine3A {
        self.matrices[frame * self.width + self.columns[joint]]
    }

    pub fn place(&self, frame: usize, joint: usize) -> Vec3 {
        self.matrix(frame, joint).translation.into()
    }

    /// A joint's place in the space of `other`.
    pub fn place_in(&self, frame: usize, joint: usize, other: usize) -> Vec3 {
        self.matrix(frame, other).inverse().transform_point3(self.place(frame, joint))
    }

    /// A joint's axes in the space of `other`.
    pub fn axes_in(&self, frame: usize, joint: usize, other: usize) -> Mat3A {
        self.matrix(frame, other).matrix3.inverse() * self.matrix(frame, joint).matrix3
    }

    /// A joint's place at every frame.
    pub fn path(&self, joint: usize) -> impl Iterator<Item = Vec3> + Clone {
        (0..=self.steps).map(move |frame| self.place(frame, joint))
    }

    /// A few frames from all over the clip. Even ones could all fall at one phase of a cycle.
    pub fn scattered(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<> {
        const GOLDEN_RATIO: f32 = 0.618_034;
        let steps = self.steps as f32;
        (0..SCATTERED_FRAMES).map(move |index| ((f32::from(index) * GOLDEN_RATIO).fract() * steps) as usize)
    }

    pub fn lowest(&self, joint: usize) -> f32 {
        self.path(joint).map(|place| place.y).fold(f32::INFINITY, f32::min)
    }

    pub fn mean_height(&self, joint: usize) -> f32 {
        self.scattered().map(|frame| self.place(frame, joint).y).sum::<f32>() / f32::from(SCATTERED_FRAMES)
    }

    /// How far a joint gets from where it starts.
    pub fn range(&self, joint: usize) -> f32 {
        let start = self.place(0, joint);
        self.scattered().map(|frame| self.place(frame, joint).distance(start)).fold(0.0, f32::max)
    }

    pub fn gap(&self, a: usize, b: usize) -> Gap {
        let mut gap = Gap { least: f32::INFINITY, most: 0.0 };
        for frame in self.scattered() {
            let distance = self.place(frame, a).distance(self.place(frame, b));
            gap.least = gap.least.min(distance);
            gap.most = gap.most.max(distance);
        }
        gap
    }

    /// How far a joint gets from one point that is fixed to `other`, in metres.
    pub fn play(&self, joint: usize, other: usize) -> f32 {
        let sum: Vec3 = self.scattered().map(|frame| self.place_in(frame, joint, other)).sum();
        let point = sum / f32::from(SCATTERED_FRAMES);
        if !point.is_finite() {
            return f32::INFINITY;
        }
        let distance = |frame| self.matrix(frame, other).transform_point3(point).distance(self.place(frame, joint));
        self.scattered().map(distance).fold(0.0, f32::max)
    }

    /// Whether a joint never turns against `other`.
    pub fn turns_with(&self, joint: usize, other: usize) -> bool {
        let at_start = self.axes_in(0, joint, other);
        self.scattered().all(|frame| self.axes_in(frame, joint, other).abs_diff_eq(at_start, RIGID_TOLERANCE))
    }
}
