//! Takes: recording, replaying, scrubbing and baking them. It knows no section.

pub mod bake;
pub mod deck;
pub mod player;
pub mod script;

use crate::{
    assets::Asset,
    preset::PresetError,
    runtime::{AnyController, pose::Pose},
};
use script::Step;

/// A controller, with whatever else moves along with it in a preview.
pub trait Performer {
    fn any_controller(&self) -> &dyn AnyController;

    /// Steps the controller with one cell per input channel. It may fill in cells that a take left empty.
    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32);

    /// The controller's own steps in the last advance, where that was cut up in a way that changes its results.
    fn pieces(&self) -> &[Step] {
        &[]
    }

    /// The model as it now stands, for baking.
    fn pose(&self, asset: &Asset) -> Pose;
}

impl Performer for Box<dyn Performer> {
    fn any_controller(&self) -> &dyn AnyController {
        (**self).any_controller()
    }

    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        (**self).advance(cells, dt);
    }

    fn pieces(&self) -> &[Step] {
        (**self).pieces()
    }

    fn pose(&self, asset: &Asset) -> Pose {
        (**self).pose(asset)
    }
}

/// A performer that an editor can change while it plays.
pub trait Tunable: Performer + Clone {
    /// Everything that it is built from.
    type Setup: Clone + PartialEq;

    fn new(setup: &Self::Setup) -> Result<Self, PresetError>;

    /// Takes a new setup and keeps the state.
    fn retune(&mut self, setup: &Self::Setup) -> Result<(), PresetError>;
}
