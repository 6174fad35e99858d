//! Edits of a clip, each made on its [`Frames`]: looping, mirroring, root motion, and where to cut a long take.

pub mod cuts;
pub mod cycle;
mod frames;
pub mod mirror;
pub mod travel;

pub use frames::{Frames, Subject};
