//! A model's surfaces in its own coordinates, for clicks, for standing on, and for currents to avoid.

use super::posed;
use crate::{
    import::model::Model,
    math::{
        closest,
        tree::{Bounds, Tree},
    },
    runtime::Ground,
};
use glam::{Vec3, Vec3A};

#[derive(Debug)]
pub struct Level {
    triangles: Vec<[Vec3; 3]>,
    tree: Tree,
    /// The height of the floor that is taken to lie under it all: its lowest point, or zero.
    pub floor: f32,
}

impl Level {
    pub fn of(model: &Model) -> Self {
        let (rest, mut triangles) = (posed(&model.skeleton, None, 0.0), Vec::new());
        for part in &model.parts {
            let mut positions = Vec::new();
            model.deform(part, &rest, |position, _| positions.push(position));
            triangles.extend(
                part.mesh
                    .indices
                    .chunks_exact(3)
                    .map(|corners| [0, 1, 2].map(|corner| positions[corners[corner] as usize])),
            );
        }
        triangles.retain(|corners| corners.iter().all(|corner| corner.is_finite()));
        let floor = triangles.iter().flatten().map(|corner| corner.y).fold(0.0, f32::min);
        Self { tree: Tree::new(triangles.iter().map(|corners| Bounds::around(corners, 1e-4))), triangles, floor }
    }

    /// How many lengths of `direction` it is from `origin` to the first surface, if that is no more than `reach`.
    pub fn hit(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<f32> {
        let (start, per_step) =
            (Vec3A::from(origin), Vec3A::from(direction).recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30)));
        let is_crossed = |bounds: &Bounds| {
            let (a, b) = ((bounds.min - start) * per_step, (bounds.max - start) * per_step);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(reach)
        };
        let distance = |triangle| closest::along_ray(origin, direction, triangle).filter(|&distance| distance <= reach);
        self.tree.find(is_crossed).filter_map(|triangle| distance(self.triangles[triangle])).reduce(f32::min)
    }

    /// Where the way from `from` to `to` first meets a surface.
    pub fn crossing(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.hit(from, to - from, 1.0).map(|share| from.lerp(to, share))
    }
}

impl Ground for Level {
    fn height_below(&self, point: Vec3) -> Option<f32> {
        self.hit(point, Vec3::NEG_Y, f32::MAX)
            .map(|drop| point.y - drop)
            .or((point.y >= self.floor).then_some(self.floor))
    }
}
