//! The `blendspace` section.

pub mod edits;
pub mod preview;
pub mod template;
