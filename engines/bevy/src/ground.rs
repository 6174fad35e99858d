//! The game's own ground.

use bevy::{
    ecs::system::{ReadOnlySystemParam, SystemParamItem},
    prelude::*,
};

/// A system parameter that casts rays down, such as one that holds a physics crate's spatial query.
///
/// ```
/// use animtune_bevy::{AnimtunePlugin, Ground, GroundHit};
/// use bevy::{ecs::system::SystemParam, prelude::*};
///
/// #[derive(Resource)]
/// struct Floor(f32);
///
/// #[derive(SystemParam)]
/// struct Level<'w> {
///     floor: Res<'w, Floor>,
/// }
///
/// impl Ground for Level<'static> {
///     fn cast_down(level: &Level<'_>, _: Entity, from: Vec3, depth: f32) -> Option<GroundHit> {
///         let is_in_reach = (0.0..=depth).contains(&(from.y - level.floor.0));
///         is_in_reach.then(|| GroundHit::new(from.with_y(level.floor.0), Vec3::Y))
///     }
/// }
///
/// let plugin = AnimtunePlugin::with_ground::<Level>();
/// ```
pub trait Ground: ReadOnlySystemParam + 'static {
    /// The first ground within `depth` straight below `from`, in the world. The ray must pass through `character` itself. It is
    /// called about five times a frame for each character, from several threads.
    fn cast_down(ground: &SystemParamItem<Self>, character: Entity, from: Vec3, depth: f32) -> Option<GroundHit>;
}

impl Ground for () {
    fn cast_down(_: &(), _: Entity, _: Vec3, _: f32) -> Option<GroundHit> {
        None
    }
}

/// Where a ray meets the ground, in the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GroundHit {
    /// The place.
    pub point: Vec3,
    /// Out of the surface.
    pub normal: Vec3,
    /// How that place moves, on a moving platform.
    pub velocity: Vec3,
}

impl GroundHit {
    /// Ground that holds still.
    pub fn new(point: Vec3, normal: Vec3) -> Self {
        Self { point, normal, velocity: Vec3::ZERO }
    }

    /// The same on a moving platform, whose place there has this velocity.
    #[must_use]
    pub fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }
}
