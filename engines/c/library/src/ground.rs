//! The game's ground, through a callback.

use crate::{pointers::given, status::Outcome, values::AnimtuneVec3};
use rust::{
    glam::Vec3,
    runtime::{Ground, Surface, Terrain},
};
use std::ffi::c_void;

/// Where a ray meets the ground, in the world.
#[repr(C)]
pub struct AnimtuneSurface {
    pub point: AnimtuneVec3,
    /// Out of the surface. It is straight up until you set it.
    pub normal: AnimtuneVec3,
    /// How that place moves, on a moving platform. It is zero until you set it.
    pub velocity: AnimtuneVec3,
}

/// Casts a ray straight down from `from`, through the character itself. If it meets ground within `depth`, it fills `hit`
/// in and gives true. It is called on the thread that steps, about five times a frame. It must return, so it may not throw,
/// and it must not use the handle that is being stepped.
pub type AnimtuneGround = Option<
    unsafe extern "C" fn(user: *mut c_void, from: *const AnimtuneVec3, depth: f32, hit: *mut AnimtuneSurface) -> bool,
>;

#[derive(Debug)]
pub struct Callback {
    function: AnimtuneGround,
    user: *mut c_void,
}

// SAFETY: it is called only within a step, on the thread that the game has chosen for that.
unsafe impl Send for Callback {}
unsafe impl Sync for Callback {}

impl Callback {
    pub fn new(function: AnimtuneGround, user: *mut c_void) -> Outcome<Self> {
        given(function, "ground")?;
        Ok(Self { function, user })
    }
}

impl Terrain for Callback {
    fn surface(&self, from: Vec3, depth: f32) -> Option<Surface> {
        let mut hit = AnimtuneSurface { point: from.into(), normal: Vec3::Y.into(), velocity: Vec3::ZERO.into() };
        // SAFETY: the game has promised a function of this type.
        let is_hit = unsafe { self.function?(self.user, &AnimtuneVec3::from(from), depth, &mut hit) };
        is_hit.then(|| Surface::new(hit.point.into(), hit.normal.into()).moving(hit.velocity.into()))
    }
}

impl Ground for Callback {
    fn height_below(&self, point: Vec3) -> Option<f32> {
        self.surface(point, f32::INFINITY).map(|surface| surface.point.y).filter(|height| height.is_finite())
    }
}
