//! The `air` section.

pub mod edits;
pub mod preview;
