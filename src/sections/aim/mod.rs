//! The `aim` section.

pub mod edits;
pub mod preview;
