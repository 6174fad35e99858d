//! The `locomotion` section.

pub mod edits;
pub mod gaits;
pub mod preview;
