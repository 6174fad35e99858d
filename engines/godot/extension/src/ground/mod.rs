//! The ground, from Godot's physics.

mod patch;
mod rays;

use animtune::{
    glam::Vec3,
    runtime::{Surface, Terrain},
};
use godot::{classes::CharacterBody3D, prelude::*};
use patch::{Patch, Surveyor};
use rays::Rays;
use std::cell::RefCell;

/// In metres: the ground under the character is looked for this far above and below it.
const UNDER_WITHIN: f32 = 0.35;
/// In seconds: a patch is surveyed this often, so that what has come onto it is seen.
const SURVEY_EVERY: f32 = 0.3;

pub struct Ground {
    rays: RefCell<Rays>,
    surveyor: Surveyor,
    carrier: Option<Gd<CharacterBody3D>>,
    patch: Option<Patch>,
    until_survey: f32,
}

/// Where the character is in this frame, in the world.
#[derive(Clone, Copy)]
pub struct Whereabouts {
    pub place: Vec3,
    pub velocity: Vec3,
    pub scale: f32,
    pub layers: u32,
    pub seconds: f32,
}

impl Ground {
    /// The rays pass through the body that carries `skeleton`, and all that it holds.
    pub fn new(skeleton: &Gd<Node3D>) -> Option<Self> {
        let body = rays::own_body(&skeleton.clone().upcast());
        let own_colliders = rays::colliders(body.as_ref().unwrap_or(&skeleton.clone().upcast()));
        Some(Self {
            rays: RefCell::new(Rays::new(skeleton.get_world_3d()?, &own_colliders)),
            surveyor: Surveyor::new(&own_colliders),
            carrier: body.and_then(|body| body.try_cast().ok()),
            patch: None,
            until_survey: 0.0,
        })
    }

    /// Whether a CharacterBody3D carries the character, and says that it stands.
    pub fn is_on_floor(&self) -> bool {
        self.carrier.as_ref().is_some_and(|body| body.is_instance_valid() && body.is_on_floor())
    }

    /// Call it first in each frame. It gives the ground under the character.
    pub fn follow(&mut self, now: Whereabouts) -> Option<Surface> {
        let rays = self.rays.get_mut();
        rays.set_layers(now.layers);
        let under = rays.cast(now.place + Vec3::Y * UNDER_WITHIN * now.scale, 2.0 * UNDER_WITHIN * now.scale);
        self.patch = self.patch.filter(|patch| under.is_some_and(|under| patch.has(&under)));
        self.until_survey -= now.seconds;
        if self.until_survey <= 0.0 {
            self.until_survey = SURVEY_EVERY;
            let travel = now.velocity * SURVEY_EVERY;
            self.patch = under.and_then(|under| self.surveyor.patch_round(&under, travel, now.scale, rays));
        }
        under.map(|under| under.surface)
    }
}

impl Terrain for Ground {
    fn surface(&self, from: Vec3, depth: f32) -> Option<Surface> {
        let known = self.patch.and_then(|patch| patch.surface(from, depth));
        known.or_else(|| Some(self.rays.borrow_mut().cast(from, depth)?.surface))
    }
}
