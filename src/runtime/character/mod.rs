//! One character: the sections that it plays, as stages over one pose.

mod actions;
mod aiming;
mod animator;
mod capsule;
mod controller;
mod feet_stage;
mod input;
mod jumping;
mod leaning;
mod stages;
mod walker;

pub use actions::FiredEvent;
pub use aiming::Shot;
pub use animator::Animator;
pub use controller::CharacterController;
pub use feet_stage::FeetStage;
pub use input::AnimatorInput;
#[cfg(feature = "tools")]
pub(crate) use {jumping::AIR_POSE, stages::bind_all};
