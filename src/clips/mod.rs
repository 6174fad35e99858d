//! Changes to clips: each takes clips or poses, and gives new ones.

pub mod attach;
pub mod half_cycle;
pub mod lock;
pub mod poser;
pub mod root_motion;
pub mod sequence;
pub mod stance;
pub mod t_pose;
pub mod upright;
