//! A clip's joints in metres, sampled finely.

use crate::runtime::pose::{Clip, Pose, Skeleton};
use glam::{Affine3A, Vec3};

/// A sprint's contact lasts two or three keys, so each span between keys is cut up. The counts go by keys and not by
/// seconds, so that retiming a clip changes nothing.
const STEPS_PER_KEY: usize = 3;
const FEWEST_STEPS: usize = 96;
const MOST_STEPS: usize = 6000;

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
        let (mut pose, mut frame, joints) = (Pose::rest(skeleton), Vec::new(), skeleton.joints().len());
        let (mut matrices, scale) = (Vec::with_capacity(joints * (steps + 1)), Affine3A::from_scale(Vec3::splat(unit)));
        for step in 0..=steps {
            pose_at(step as f32 / steps as f32, &mut pose);
            pose.model_matrices(skeleton, &mut frame);
            matrices.extend(frame.iter().map(|matrix| scale * *matrix));
        }
        Self { matrices, joints, steps, seconds, key_steps: 1 }
    }

    pub fn of_clip(skeleton: &Skeleton, clip: &Clip, unit: f32) -> Self {
        let spans = clip.tracks.iter().map(|track| track.times.len() - 1).max().unwrap_or(0).max(1);
        let most = MOST_STEPS.min(4_000_000 / skeleton.joints().len().max(1)).max(FEWEST_STEPS);
        let steps = (spans * STEPS_PER_KEY.max(FEWEST_STEPS.div_ceil(spans))).min(most);
        let sampled =
            Self::new(skeleton, unit, steps, clip.duration(), |share, pose| clip.sample(share * clip.duration(), pose));
        Self { key_steps: (steps / spans).clamp(1, steps / 12), ..sampled }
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

    /// A joint's place at every frame.
    pub fn path(&self, joint: usize) -> impl Iterator<Item = Vec3> + Clone {
        (0..=self.steps).map(move |frame| self.place(frame, joint))
    }

    /// The least and the greatest distance between two joints.
    pub fn gap(&self, a: usize, b: usize) -> [f32; 2] {
        let frames = (0..=self.steps).step_by(self.steps / 48 + 1);
        let gaps = frames.map(|frame| self.place(frame, a).distance(self.place(frame, b)));
        gaps.fold([f32::INFINITY, 0.0], |[least, most], gap| [least.min(gap), most.max(gap)])
    }
}
