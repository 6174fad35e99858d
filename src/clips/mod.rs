//! Changes to clips: each takes clips or poses, and gives new ones.

pub mod attach;
pub mod edit;
pub mod half_cycle;
mod linkage;
pub mod lock;
pub mod poser;
pub mod retarget;
pub mod root_motion;
pub mod sequence;
mod smoothing;
pub mod stance;
pub mod t_pose;
pub mod upright;
