//! How low each joint of a body comes in a clip, and how tall the body is.

use super::sampled::SampledClip;
use crate::runtime::pose::Skeleton;

pub struct Heights {
    /// For each joint, its least; infinite for those outside the body.
    pub lowest: Vec<f32>,
    pub floor: f32,
    /// From the floor to the highest joint, in the median frame.
    pub body: f32,
}

impl Heights {
    pub fn of(sampled: &SampledClip, skeleton: &Skeleton, body: &[usize]) -> Self {
        let mut lowest = vec![f32::INFINITY; skeleton.joints().len()];
        for joint in (0..lowest.len()).filter(|&joint| is_tip_beside_body(skeleton, body, joint)) {
            lowest[joint] = sampled.lowest(joint);
        }
        for &joint in body {
            lowest[joint] = sampled.lowest(joint);
        }
        let mut spans: Vec<f32> = (0..=sampled.steps).map(|frame| vertical_span(sampled, body, frame)).collect();
        spans.sort_by(f32::total_cmp);
        Self { floor: lowest.iter().copied().fold(f32::INFINITY, f32::min), lowest, body: spans[spans.len() / 2] }
    }
}

/// Where a bone's mesh is a node of its own, the bone's tip carries nothing visible, and is that node's sibling.
fn is_tip_beside_body(skeleton: &Skeleton, body: &[usize], joint: usize) -> bool {
    let Some(parent) = skeleton.parent(joint) else { return false };
    let is_sibling_tip =
        |&other: &usize| other != joint && skeleton.parent(other) == Some(parent) && skeleton.is_tip(other);
    body.binary_search(&joint).is_err() && skeleton.is_tip(joint) && body.iter().any(is_sibling_tip)
}

/// From the body's lowest joint to its highest.
fn vertical_span(sampled: &SampledClip, body: &[usize], frame: usize) -> f32 {
    let heights = body.iter().map(|&joint| sampled.place(frame, joint).y);
    heights.clone().fold(f32::NEG_INFINITY, f32::max) - heights.fold(f32::INFINITY, f32::min)
}
