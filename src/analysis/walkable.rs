//! A model as ground to walk on. It keeps its own coordinates, and the parts that its clips move are platforms.

use super::{level::Level, posed};
use crate::{
    import::model::{Model, Part},
    runtime::{
        Surface,
        pose::{Clip, Pose, Transform},
        terrain::Scenery,
    },
};
use glam::{Affine3A, Vec3};
use std::collections::BTreeMap;

/// A platform's path is kept as this many keys a second, and no more than so many in all.
const KEYS_PER_SECOND: f32 = 60.0;
const MOST_KEYS: f32 = 3600.0;

/// Which of a level's platforms, or none for all that stays put.
pub type Carrier = Option<usize>;

#[derive(Debug)]
struct Platform {
    /// As it is at rest.
    surfaces: Level,
    seconds: f32,
    /// From where it is at rest, at even times from the start of its loop to the end.
    keys: Vec<Transform>,
}

#[derive(Debug)]
pub struct Walkable {
    still: Level,
    platforms: Vec<Platform>,
    /// The height of the floor that is taken to lie under it all.
    pub floor: f32,
}

/// The ground under a place.
#[derive(Clone, Copy, Debug)]
pub struct Underfoot {
    pub surface: Surface,
    pub carrier: Carrier,
}

/// The side of a triangle that faces up.
fn upward_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
    normal * normal.y.signum()
}

impl Platform {
    fn new(model: &Model, node: usize, clip: &Clip, surfaces: Level) -> Self {
        let mut pose = Pose::rest(&model.skeleton);
        let node_from_rest = pose.model_matrix(&model.skeleton, node).inverse();
        let spans = (clip.duration() * KEYS_PER_SECOND).round().clamp(1.0, MOST_KEYS);
        let mut keys = Vec::new();
        for key in 0..=spans as usize {
            clip.sample(clip.duration() * key as f32 / spans, &mut pose);
            let moved = pose.model_matrix(&model.skeleton, node) * node_from_rest;
            let (scale, rotation, translation) = moved.to_scale_rotation_translation();
            keys.push(Transform { translation, rotation, scale });
        }
        Self { surfaces, seconds: clip.duration(), keys }
    }

    fn spans(&self) -> f32 {
        (self.keys.len() - 1) as f32
    }

    /// How many keys along its loop it is.
    fn along(&self, seconds: f64) -> f32 {
        (seconds / f64::from(self.seconds)).rem_euclid(1.0) as f32 * self.spans()
    }

    fn world_from_rest(&self, along: f32) -> Affine3A {
        let key = (along as usize).min(self.keys.len() - 2);
        self.keys[key].mix(&self.keys[key + 1], along - key as f32).matrix()
    }

    fn surface(&self, seconds: f64, from: Vec3, depth: f32) -> Option<Surface> {
        let along = self.along(seconds);
        let world_from_rest = self.world_from_rest(along);
        let rest_from_world = Some(world_from_rest.inverse()).filter(|matrix| matrix.is_finite())?;
        let down = rest_from_world.transform_vector3(Vec3::NEG_Y);
        let hit = self.surfaces.cast(rest_from_world.transform_point3(from), down, depth)?;
        let point = from - Vec3::Y * hit.distance;
        let normal = upward_normal(hit.triangle.map(|corner| world_from_rest.transform_point3(corner)));

        let (before, after) = ((along - 0.5).max(0.0), (along + 0.5).min(self.spans()));
        let at = |along: f32| self.world_from_rest(along).transform_point3(rest_from_world.transform_point3(point));
        let velocity = (at(after) - at(before)) * self.spans() / ((after - before) * self.seconds);
        Some(Surface::new(point, normal).moving(velocity))
    }
}

impl Walkable {
    pub fn of(model: &Model) -> Self {
        let skeleton = &model.skeleton;
        let rest = posed(skeleton, None, 0.0);
        let mut clip_of_node = vec![None; rest.len()];
        for clip in model.clips.iter().filter(|clip| clip.duration() > 0.0) {
            for track in clip.tracks.iter().filter(|track| track.moves()) {
                clip_of_node[track.joint] = Some(clip);
            }
        }
        let mut still = Vec::new();
        let mut moving: BTreeMap<usize, Vec<&Part>> = BTreeMap::new();
        for part in &model.parts {
            let mover = skeleton.chain_to_root(part.node).find(|&node| clip_of_node[node].is_some());
            match mover.filter(|_| part.skin.is_none()) {
                Some(node) => moving.entry(node).or_default().push(part),
                None => still.push(part),
            }
        }
        let platform = |(node, parts): (usize, Vec<&Part>)| {
            Some(Platform::new(model, node, clip_of_node[node]?, Level::of_parts(model, parts, &rest)))
        };
        let platforms: Vec<Platform> = moving.into_iter().filter_map(platform).collect();
        let still = Level::of_parts(model, still, &rest);
        let floor = platforms.iter().map(|platform| platform.surfaces.floor).fold(still.floor, f32::min);
        Self { still, platforms, floor }
    }

    /// The first ground straight below `from`, within `depth` metres.
    pub fn underfoot(&self, seconds: f64, from: Vec3, depth: f32) -> Option<Underfoot> {
        let hit = self.still.cast(from, Vec3::NEG_Y, depth);
        let still = hit.map(|hit| Surface::new(from - Vec3::Y * hit.distance, upward_normal(hit.triangle)));
        let has_floor = (0.0..=depth).contains(&(from.y - self.floor));
        let still = still.or(has_floor.then(|| Surface::new(from.with_y(self.floor), Vec3::Y)));
        let mut highest = still.map(|surface| Underfoot { surface, carrier: None });
        for (index, platform) in self.platforms.iter().enumerate() {
            if let Some(surface) = platform.surface(seconds, from, depth)
                && highest.is_none_or(|other| surface.point.y >= other.surface.point.y)
            {
                highest = Some(Underfoot { surface, carrier: Some(index) });
            }
        }
        highest
    }

    /// Takes a carrier from where it is at rest to where it is at a time.
    pub fn world_from_rest(&self, carrier: Carrier, seconds: f64) -> Affine3A {
        let platform = carrier.and_then(|index| self.platforms.get(index));
        platform.map_or(Affine3A::IDENTITY, |platform| platform.world_from_rest(platform.along(seconds)))
    }
}

impl Scenery for Walkable {
    fn surface_at(&self, seconds: f64, from: Vec3, depth: f32) -> Option<Surface> {
        self.underfoot(seconds, from, depth).map(|ground| ground.surface)
    }
}
