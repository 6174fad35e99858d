//! What is decided for a foot, and what a game is told of it.

use glam::Vec3;

/// Where a foot is wanted, in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FootGoal {
    /// The place under the toe that touches the ground when it is planted.
    pub sole: Vec3,
    /// Of the ground that it stands on or is stepping over.
    pub ground_height: f32,
    pub normal: Vec3,
    /// The way that the legs would face for the pose to have the foot turned as it should be.
    pub yaw: f32,
    /// From 0 on the ground to 1 in mid-swing, where the toe may miss its goal for the sake of a smooth knee.
    pub freedom: f32,
    /// How far below its goal a free toe may be, before it is in the ground.
    pub room: f32,
}

/// What one of a body's feet is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FootState {
    /// Whether it stands on the ground.
    pub planted: bool,
    /// Whether it landed in the last step.
    pub landed: bool,
    /// How many times it has landed.
    pub footfalls: u32,
    /// Where it last landed, in the world.
    pub place: Vec3,
    /// The ground's normal there.
    pub normal: Vec3,
}

impl FootState {
    pub(super) fn land(&mut self, place: Vec3, normal: Vec3) {
        *self = Self { planted: true, landed: true, footfalls: self.footfalls.wrapping_add(1), place, normal };
    }
}

/// A foot's landing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footfall {
    /// Its place among [`Body::legs`](crate::runtime::Body::legs).
    pub leg: usize,
    /// On the ground under the toe, in the world.
    pub place: Vec3,
    /// The ground's normal there.
    pub normal: Vec3,
}

pub(crate) fn footfalls(states: &[FootState]) -> impl Iterator<Item = Footfall> {
    let landed = states.iter().enumerate().filter(|(_, state)| state.landed);
    landed.map(|(leg, state)| Footfall { leg, place: state.place, normal: state.normal })
}
