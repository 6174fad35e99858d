//! The feet stage. A goal is chosen for each foot, and then the legs are bent to them.
//!
//! `planner` chooses the goals where the steps are known beforehand, and `pins` where there is only a pose to go by.

mod flight;
mod goal;
mod legs;
mod motion;
mod pins;
mod pitch;
mod planner;
mod reach;
mod ride;
mod rig;
mod survey;
mod swing;

pub use goal::{FootState, Footfall};
pub(super) use {
    goal::{FootGoal, footfalls},
    legs::{Carriage, Legs},
    motion::{Motion, Stance, Trend},
    pins::{Frame, Pins, PosedToe},
    planner::{Planner, Scene},
    ride::{Ride, RideState},
};
