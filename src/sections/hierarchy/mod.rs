//! The `hierarchy` section.

pub mod edits;
pub mod preview;
