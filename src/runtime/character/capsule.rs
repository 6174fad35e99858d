//! Rides a terrain as a game's capsule does: it snaps up and down steps, goes with platforms, jumps, and falls off ledges.
//!
//! It has no sides, so that a take always goes where its velocities lead.

use crate::{
    preset::record::HUGE,
    runtime::terrain::{Surface, Terrain},
};
use glam::{DVec3, Vec3};

/// In metres a second squared.
const GRAVITY: f64 = 9.81;
/// In metres: a long move looks for the ground this often, so that it climbs stairs one by one.
const LOOK_EVERY: f64 = 0.1;
const MOST_LOOKS: f64 = 256.0;
/// In metres: a character that is put down with no ground near or below it stands on the first from this far above.
const SKY: f32 = 1000.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Capsule {
    /// Its lowest point.
    pub position: DVec3,
    /// Of what it stands on, or none in the air.
    ground_velocity: Option<Vec3>,
    fall_speed: f64,
}

impl Capsule {
    /// Stands it on the ground that is nearest to its place.
    pub fn settle(&mut self, terrain: &dyn Terrain, highest_step: f32) {
        let from_above = |height: f32| terrain.surface(self.position.as_vec3() + Vec3::Y * height, 2.0 * SKY);
        let below = from_above(highest_step);
        let is_near = |ground: &Surface| f64::from(ground.point.y + highest_step) >= self.position.y;
        let overhead = from_above(SKY).filter(|_| !below.as_ref().is_some_and(is_near));
        let distance = |ground: &Surface| (f64::from(ground.point.y) - self.position.y).abs();
        let nearest = below.into_iter().chain(overhead).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.stand_on(nearest);
    }

    fn stand_on(&mut self, ground: Option<Surface>) {
        self.ground_velocity = ground.map(|ground| ground.velocity);
        if let Some(ground) = ground {
            self.position.y = ground.point.y.into();
            self.fall_speed = 0.0;
        }
    }

    /// Leaves the ground fast enough to rise by `height` metres. In the air it does nothing.
    pub fn jump(&mut self, height: f64) {
        if height > 0.0 && self.ground_velocity.take().is_some() {
            self.fall_speed = -(2.0 * GRAVITY * height).sqrt();
        }
    }

    /// Goes `over_the_ground`, on no terrain.
    fn glide(&mut self, over_the_ground: DVec3) {
        self.position = (self.position + over_the_ground).clamp(DVec3::splat(-HUGE), DVec3::splat(HUGE));
    }

    /// Goes `over_the_ground` in `seconds`. `terrain` is as it is when those have passed.
    pub fn travel(&mut self, over_the_ground: DVec3, seconds: f64, terrain: &dyn Terrain, highest_step: f32) {
        self.go_with_the_ground(seconds, terrain, highest_step);
        let looks = (over_the_ground.length() / LOOK_EVERY).ceil().clamp(1.0, MOST_LOOKS);
        for _ in 0..looks as usize {
            self.glide(over_the_ground / looks);
            let seconds = seconds / looks;
            let fall = (self.fall_speed + 0.5 * GRAVITY * seconds) * seconds;
            let below = if self.ground_velocity.is_some() { highest_step.max(fall as f32) } else { fall as f32 };
            let depth = highest_step + below;
            let from = self.position.as_vec3() + Vec3::Y * highest_step;
            let ground = terrain.surface(from, depth).filter(|ground| from.y - ground.point.y <= depth);
            self.stand_on(ground);
            if ground.is_none() {
                self.glide(DVec3::NEG_Y * fall);
                self.fall_speed += GRAVITY * seconds;
            }
        }
    }

    fn go_with_the_ground(&mut self, seconds: f64, terrain: &dyn Terrain, highest_step: f32) {
        let Some(before) = self.ground_velocity else { return };
        let expected = self.position.as_vec3() + before * seconds as f32;
        let ground = terrain.surface(expected + Vec3::Y * highest_step, 2.0 * highest_step);
        let after = ground.map_or(before, |ground| ground.velocity);
        self.glide(before.midpoint(after).as_dvec3() * seconds);
    }
}
