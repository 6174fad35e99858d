//! What the sections share in making clips that any engine can play.

use crate::{
    assets::LockRefused,
    clips::sequence::{BakeError, PoseSequence},
    runtime::pose::{Clip, Skeleton},
};

pub const FRAMES_PER_SECOND: f64 = 60.0;

/// Why an export lacks a clip.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LeftOut {
    #[error(transparent)]
    Lock(#[from] LockRefused),
    #[error("{clip} is left out: {cause}")]
    Bake { clip: String, cause: BakeError },
    #[error(transparent)]
    Take(BakeError),
}

/// A clip, or why it cannot be made.
pub type Made = Result<Clip, LeftOut>;

pub(super) fn spans_in(seconds: f64) -> usize {
    (seconds * FRAMES_PER_SECOND).round().max(1.0) as usize
}

pub(super) fn named(name: &str, baked: Result<Clip, BakeError>) -> Made {
    baked.map_err(|cause| LeftOut::Bake { clip: name.to_owned(), cause })
}

/// A clip with no track for what stays at rest.
pub(super) fn lean_clip(name: &str, sequence: Result<PoseSequence, BakeError>, skeleton: &Skeleton) -> Made {
    named(name, sequence.and_then(|sequence| sequence.lean_clip(name, skeleton)))
}
