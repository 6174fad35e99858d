//! A clip's joints in metres, sampled finely.

use crate::runtime::pose::{Clip, Pose, Skeleton};
use glam::{Affine3A, Mat3A, Vec3};

/// A sprint's contact lasts two or three keys, so each span between keys is cut up. The counts go by keys and not by
/// seconds, so that retiming a clip changes nothing.
const STEPS_PER_KEY: usize = 3;
const FEWEST_STEPS: usize = 96;
const MOST_STEPS: usize = 6000;

/// Steps times joints. At 64 bytes each, this keeps a large skeleton's samples to about 256 MB.
const MOST_MATRICES: usize = 4_000_000;
/// A clip of very few keys is taken to have this many, so that one key's motion is a small part of the whole.
const FEWEST_KEYS: usize = 12;
/// The distance between two joints changes slowly, so it is read at about this many frames.
const GAP_FRAMES: usize = 48;

/// The range of the distance between two joints over a clip, in metres.
#[derive(Clone, Copy)]
pub struct Gap {
    pub least: f32,
    pub most: f32,
}

pub struct SampledClip {
    /// Frame by frame, one more than there are steps.
    matrices: Vec<Affine3A>,
    joints: usize,
    pub steps: usize,
    pub seconds: f32,
    /// About how many steps lie between one key and the next.
    pub key_steps: usize,
}

impl SampledClip {
    /// `pose_at` sets a pose, which starts at rest, to a share of the way through.
    pub fn new(
        skeleton: &Skeleton,
        unit: f32,
        steps: usize,
        seconds: f32,
        mut pose_at: impl FnMut(f32, &mut Pose),
    ) -> Self {
        let joints = skeleton.joints().len();
        let metres_from_model = Affine3A::from_scale(Vec3::splat(unit));
        let mut pose = Pose::rest(skeleton);
        let mut frame = Vec::new();
        let mut matrices = Vec::with_capacity(joints * (steps + 1));
        for step in 0..=steps {
            pose_at(step as f32 / steps as f32, &mut pose);
            pose.model_matrices(skeleton, &mut frame);
            matrices.extend(frame.iter().map(|matrix| metres_from_model * *matrix));
        }
        Self { matrices, joints, steps, seconds, key_steps: 1 }
    }

    pub fn of_clip(skeleton: &Skeleton, clip: &Clip, unit: f32) -> Self {
        let spans = clip.tracks.iter().map(|track| track.times.len() - 1).max().unwrap_or(0).max(1);
        let most = MOST_STEPS.min(MOST_MATRICES / skeleton.joints().len().max(1)).max(FEWEST_STEPS);
        let steps = (spans * STEPS_PER_KEY.max(FEWEST_STEPS.div_ceil(spans))).min(most);
        let sampled =
            Self::new(skeleton, unit, steps, clip.duration(), |share, pose| clip.sample(share * clip.duration(), pose));
        Self { key_steps: (steps / spans).clamp(1, steps / FEWEST_KEYS), ..sampled }
    }

    pub fn step_seconds(&self) -> f32 {
        self.seconds / self.steps as f32
    }

    pub fn matrix(&self, frame: usize, joint: usize) -> Affine3A {
        self.matrices[frame * self.joints + joint]
    }

    pub fn place(&self, frame: usize, joint: usize) -> Vec3 {
        self.matrices[frame * self.joints + joint].translation.into()
    }

    /// A joint's axes in the space of `parent`.
    pub fn axes_in(&self, frame: usize, joint: usize, parent: usize) -> Mat3A {
        (self.matrix(frame, parent).inverse() * self.matrix(frame, joint)).matrix3
    }

    /// A joint's place at every frame.
    pub fn path(&self, joint: usize) -> impl Iterator<Item = Vec3> + Clone {
        (0..=self.steps).map(move |frame| self.place(frame, joint))
    }

    pub fn gap(&self, a: usize, b: usize) -> Gap {
        let mut gap = Gap { least: f32::INFINITY, most: 0.0 };
        for frame in (0..=self.steps).step_by(self.steps / GAP_FRAMES + 1) {
            let distance = self.place(frame, a).distance(self.place(frame, b));
            gap.least = gap.least.min(distance);
            gap.most = gap.most.max(distance);
        }
        gap
    }
}
