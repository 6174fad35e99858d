//! One character: the sections that it plays, as stages over one pose.

mod aiming;
mod animator;
mod capsule;
mod controller;
mod feet_stage;
mod input;
mod walker;

pub use animator::Animator;
pub use controller::CharacterController;
pub use feet_stage::FeetStage;
pub use input::AnimatorInput;
