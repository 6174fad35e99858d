//! An engine's own skeleton, bound to a body.

use crate::{
    status::{AnimtuneStatus, Failure, Outcome},
    values::AnimtuneMatrix,
};
use rust::{
    glam::Affine3A,
    runtime::{
        Body,
        pose::{Pose, Skeleton},
        scene::{BoneMap, MotionTracker},
    },
};
use std::sync::Arc;

#[derive(Clone)]
pub struct Bones {
    pub skeleton: Arc<Skeleton>,
    pub map: BoneMap,
    pub tracker: MotionTracker,
    /// The game's own pose, and its matrices.
    pub own_pose: Pose,
    pub skeleton_from_bone: Vec<Affine3A>,
}

impl Bones {
    pub fn new(body: &Body, skeleton: Skeleton) -> Outcome<Self> {
        Ok(Self {
            map: BoneMap::new(body, &skeleton)?,
            tracker: MotionTracker::default(),
            own_pose: Pose::rest(&skeleton),
            skeleton_from_bone: vec![Affine3A::IDENTITY; skeleton.joints().len()],
            skeleton: Arc::new(skeleton),
        })
    }

    pub fn for_body(&self, body: &Body) -> Outcome<Self> {
        Ok(Self { map: BoneMap::new(body, &self.skeleton)?, ..self.clone() })
    }

    pub fn world_from_character(&self, world_from_skeleton: AnimtuneMatrix) -> Affine3A {
        Affine3A::from(world_from_skeleton) * self.map.skeleton_from_character()
    }
}

pub fn bound<T>(bones: Option<T>) -> Outcome<T> {
    bones.ok_or_else(|| {
        Failure::new(AnimtuneStatus::BadSkeleton, "no bones are bound; call animtune_animator_bind first")
    })
}
