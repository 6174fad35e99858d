//! Why a node cannot play.

use animtune::{
    preset::PresetError,
    runtime::{BodyError, pose::PoseError, scene::BoneMapError},
};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Problem {
    #[error("choose the Preset, which is the .json that animtune exported")]
    NoPreset,
    #[error("{0} is missing; export the preset again, for Godot")]
    Missing(String),
    #[error(transparent)]
    Preset(#[from] PresetError),
    #[error("{path}: {cause}")]
    Body { path: String, cause: BodyError },
    #[error(transparent)]
    Pose(#[from] PoseError),
    #[error("make this node a child of the model's Skeleton3D")]
    NoSkeleton,
    #[error(
        "the Skeleton3D is not the preset's model, by its bones' names or by its shape; use the model that was tuned"
    )]
    OtherSkeleton,
    #[error(
        "the Skeleton3D has another rest pose and other axes than the preset's model; import it without Fix Silhouette"
    )]
    OtherRestPose,
    #[error("the preset has no motion {name:?}; it has {known}")]
    NoMotion { name: String, known: String },
    #[error("{0:?} is not a section's name")]
    NoSuchSection(String),
}

impl From<BoneMapError> for Problem {
    fn from(error: BoneMapError) -> Self {
        if error == BoneMapError::OtherRestPose { Self::OtherRestPose } else { Self::OtherSkeleton }
    }
}
