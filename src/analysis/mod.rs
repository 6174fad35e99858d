//! Measurements: of samples, and of models and their clips.

pub mod anatomy;
pub mod body_plan;
pub mod calibration;
pub mod characters;
pub mod currents;
pub mod drift;
pub mod extent;
pub mod fit;
pub mod gait;
pub mod level;
pub mod reach;
pub mod slide;
pub mod walkable;
pub mod zone;

use crate::runtime::pose::{Clip, Pose, Skeleton};
use glam::Affine3A;

/// Every joint's matrix to model space, with `clip` at `time` seconds over the rest pose.
pub fn posed(skeleton: &Skeleton, clip: Option<&Clip>, time: f32) -> Vec<Affine3A> {
    let mut pose = Pose::rest(skeleton);
    clip.inspect(|clip| clip.sample(time, &mut pose));
    matrices(skeleton, &pose)
}

/// Every joint's matrix to model space.
pub fn matrices(skeleton: &Skeleton, pose: &Pose) -> Vec<Affine3A> {
    let mut model_from_joint = Vec::new();
    pose.model_matrices(skeleton, &mut model_from_joint);
    model_from_joint
}

/// The few of some points, in rising order of x, whose straight lines keep within `tolerance` in y of them all.
pub fn thinned(points: &[[f64; 2]], tolerance: f64) -> Vec<[f64; 2]> {
    let (mut kept, mut ends) = (points[..points.len().min(1)].to_vec(), vec![points.len().saturating_sub(1)]);
    let mut start = 0;
    while let Some(&end) = ends.last().filter(|&&end| end > start) {
        let ([x0, y0], [x1, y1]) = (points[start], points[end]);
        let gap = |index: usize| (points[index][1] - y0 - (y1 - y0) * (points[index][0] - x0) / (x1 - x0)).abs();
        match (start + 1..end).max_by(|&a, &b| gap(a).total_cmp(&gap(b))).filter(|&worst| gap(worst) > tolerance) {
            Some(worst) => ends.push(worst),
            None => {
                kept.push(points[end]);
                start = ends.pop().unwrap_or(end);
            }
        }
    }
    kept
}
