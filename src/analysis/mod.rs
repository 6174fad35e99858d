//! Measurements: of samples, and of models and their clips.

pub mod extent;
pub mod fit;
pub mod root_motion;
pub mod touches;
pub mod zone;

use crate::runtime::pose::{Clip, Pose, Skeleton};
use glam::Affine3A;

/// Every joint's matrix to model space, with `clip` at `time` seconds over the rest pose.
pub fn posed(skeleton: &Skeleton, clip: Option<&Clip>, time: f32) -> Vec<Affine3A> {
    let mut pose = Pose::rest(skeleton);
    clip.inspect(|clip| clip.sample(time, &mut pose));
    let mut model_from_joint = Vec::new();
    pose.model_matrices(skeleton, &mut model_from_joint);
    model_from_joint
}
