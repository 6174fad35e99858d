//! Why an FBX, or one of its textures, cannot be read.

use super::MOST_BYTES;
use crate::{
    import::{FileError, limits, texture::PictureError},
    preset::limits::LimitError,
    runtime::pose::PoseError,
};

#[derive(Debug, thiserror::Error)]
pub(in crate::import) enum FbxError {
    #[error("the file is cut short")]
    CutShort,
    #[error("its nodes are in a chain of more than the limit of {}", limits::DEPTH.1)]
    TooDeep,
    #[error("it is damaged, or unpacks to more than the limit of {} MiB", MOST_BYTES >> 20)]
    TooLarge,
    /// With ufbx's own description.
    #[error("this FBX is damaged, or is no FBX ({description}); export it again")]
    Damaged { description: String },
    #[error("the model has no nodes")]
    NoNodes,
    #[error("nodes: {0}")]
    Skeleton(PoseError),
    #[error("mesh {mesh:?}: a vertex is NaN or infinite")]
    VertexNotFinite { mesh: String },
    #[error("take {name:?}: {cause}")]
    InTake { name: String, cause: Box<FbxError> },
    #[error(transparent)]
    Pose(#[from] PoseError),
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl From<ufbx::Error> for FbxError {
    fn from(error: ufbx::Error) -> Self {
        match error.type_ {
            ufbx::ErrorType::TruncatedFile => Self::CutShort,
            ufbx::ErrorType::NodeDepthLimit => Self::TooDeep,
            ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => Self::TooLarge,
            _ => Self::Damaged { description: error.description.to_lowercase() },
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum TextureError {
    #[error("{name} is missing; keep it beside the model, or embed it")]
    Missing { name: String },
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Picture(#[from] PictureError),
}
