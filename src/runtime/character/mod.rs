//! One character: the sections that it plays, as stages over one pose.

mod aiming;
mod animator;
mod controller;
mod feet;

pub use animator::{Animator, AnimatorInput};
pub use controller::CharacterController;
pub use feet::FootState;
