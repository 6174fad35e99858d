//! For an engine's plug-in: playing a character whose place and whose bones the engine holds.
//!
//! In each frame a [`MotionTracker`] reads how the character has moved, a [`Follower`] poses it there, and a [`BoneMap`] turns
//! that pose into the engine's own bones. The Godot addon, the Bevy plugin and the C library are built on these three.

mod bone;
mod bone_map;
mod follower;
mod matching;
mod tracker;
mod tree;

pub use bone_map::BoneMap;
pub use follower::{Follower, FollowerInput};
pub use matching::BoneMapError;
pub use tracker::{MotionTracker, Movement};
pub use tree::name_key;

/// By how much a matrix scales lengths, on the whole.
pub fn scale_of(matrix: glam::Affine3A) -> f32 {
    matrix.matrix3.determinant().abs().cbrt()
}
