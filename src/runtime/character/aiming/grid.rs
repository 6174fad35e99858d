//! Poses over yaw and pitch, blended for any direction.

use crate::{
    math::weights::{Place, Weigher, grid_lines},
    preset::GridPose,
    runtime::{
        binding::Binder,
        pose::{Mean, PackedPose, Pose},
    },
};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Grid {
    poses: Arc<Vec<PackedPose>>,
    first: Arc<Pose>,
    mean: Mean,
    weigher: Arc<Weigher>,
    joints: Arc<Vec<usize>>,
    weights: Vec<f32>,
    blend: Pose,
}

fn place_of(yaw_degrees: f32, pitch_degrees: f32) -> Place {
    // Adding zero turns −0 into 0.
    [yaw_degrees + 0.0, pitch_degrees + 0.0, 0.0, 0.0, 0.0, 0.0]
}

impl Grid {
    /// None where there are no poses.
    pub fn bind(grid: &[GridPose], binder: &mut Binder<'_>) -> Option<Self> {
        let bound =
            |(index, own): (usize, &GridPose)| binder.pose(&format!("character.aim.grid[{index}].pose"), &own.pose);
        let poses: Vec<Pose> = grid.iter().enumerate().map(bound).collect();
        let blend = poses.first()?.clone();
        let places: Vec<Place> = grid.iter().map(|own| place_of(own.yaw as f32, own.pitch as f32)).collect();
        let [yaws, pitches, ..] = grid_lines(&places);
        let is_full = yaws.iter().all(|&yaw| pitches.iter().all(|&pitch| places.contains(&place_of(yaw, pitch))));
        let weigher = if is_full { Weigher::grid(places) } else { Weigher::scattered(places, [180.0; 2].into_iter()) };
        let moves = |&joint: &usize| poses.iter().any(|pose| pose.local(joint) != blend.local(joint));
        let joints: Vec<usize> = (0..binder.skeleton.joints().len()).filter(moves).collect();
        Some(Self {
            poses: Arc::new(poses.iter().map(|pose| PackedPose::still(&joints, pose, &blend)).collect()),
            first: Arc::new(blend.clone()),
            mean: Mean::new(joints.len()),
            joints: Arc::new(joints),
            weights: vec![0.0; poses.len()],
            weigher: Arc::new(weigher),
            blend,
        })
    }

    /// The angles are in radians.
    pub fn pose_at(&mut self, yaw: f32, pitch: f32) -> &Pose {
        self.weigher.weigh(&place_of(yaw.to_degrees(), pitch.to_degrees()), &mut self.weights);
        for (pose, &weight) in self.poses.iter().zip(&self.weights).filter(|(_, weight)| **weight > 0.0) {
            self.mean.add(pose, weight);
        }
        self.mean.finish(&self.joints, &self.first, &mut self.blend);
        &self.blend
    }
}
