//! The `easing` section.

pub mod curve;
pub mod edits;
pub mod preview;
pub mod props;
