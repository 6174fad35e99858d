//! A model's surfaces in its own coordinates, for clicks, for standing on, and for currents to avoid.

use super::posed;
use crate::{
    import::model::{Model, Part},
    math::{
        closest,
        tree::{Bounds, Tree},
    },
    runtime::Ground,
};
use glam::{Affine3A, Vec3, Vec3A};
use std::{collections::HashMap, sync::Arc};

/// In metres. Boxes are this much larger than what they hold, so that a ray along a flat one still meets it.
const MARGIN: f32 = 1e-4;

/// A mesh's triangles in its own space. Its copies share them.
#[derive(Debug)]
struct Surface {
    triangles: Vec<[Vec3; 3]>,
    tree: Tree,
}

/// One copy of a surface.
#[derive(Debug)]
struct Placed {
    surface: Arc<Surface>,
    level_from_surface: Affine3A,
}

#[derive(Debug)]
pub struct Level {
    placed: Vec<Placed>,
    tree: Tree,
    /// The height of the floor that is taken to lie under it all: its lowest point, or zero.
    pub floor: f32,
}

/// Where a ray meets a level.
#[derive(Clone, Copy)]
pub struct Hit {
    /// In lengths of the ray's direction.
    pub distance: f32,
    pub triangle: [Vec3; 3],
}

impl Surface {
    fn new(positions: &[Vec3], indices: &[u32]) -> Arc<Self> {
        let corners = |triangle: &[u32]| [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
        let mut triangles: Vec<[Vec3; 3]> = indices.chunks_exact(3).map(corners).collect();
        triangles.retain(|corners| corners.iter().all(|corner| corner.is_finite()));
        Arc::new(Self { tree: Tree::new(triangles.iter().map(|corners| Bounds::around(corners, 0.0))), triangles })
    }
}

impl Placed {
    /// The box in the level around one in the surface's space.
    fn in_level(&self, own: &Bounds) -> Bounds {
        let centre = self.level_from_surface.transform_point3a(own.min.midpoint(own.max));
        let half_size = self.level_from_surface.matrix3.abs() * (own.max - own.min) / 2.0;
        // Far from the origin, rounding is more than the margin.
        let reach = half_size + MARGIN + 4.0 * f32::EPSILON * (centre.abs() + half_size);
        Bounds { min: centre - reach, max: centre + reach }
    }

    /// None where it has no triangles, or is scaled past what a float holds.
    fn bounds(&self) -> Option<Bounds> {
        let whole = self.in_level(&self.surface.tree.bounds()?);
        (whole.min.is_finite() && whole.max.is_finite()).then_some(whole)
    }

    /// The triangles, in the level, whose boxes pass `test`.
    fn find(&self, test: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = [Vec3; 3]> {
        let found = self.surface.tree.find(move |own| test(&self.in_level(own)));
        found.map(|index| self.surface.triangles[index].map(|corner| self.level_from_surface.transform_point3(corner)))
    }
}

impl Level {
    pub fn of(model: &Model) -> Self {
        Self::of_parts(model, &model.parts, &posed(&model.skeleton, None, 0.0))
    }

    /// Some of a model's parts, with its joints at `rest`.
    pub fn of_parts<'a>(model: &Model, parts: impl IntoIterator<Item = &'a Part>, rest: &[Affine3A]) -> Self {
        let mut surfaces = HashMap::new();
        let mut placed = Vec::new();
        for part in parts {
            let mesh = &part.mesh;
            if let Some(level_from_surface) = part.rigid_matrix(rest) {
                let make = || Surface::new(&mesh.positions, &mesh.indices);
                let surface = surfaces.entry(Arc::as_ptr(mesh)).or_insert_with(make).clone();
                placed.push(Placed { surface, level_from_surface });
            } else {
                let mut positions = Vec::new();
                model.deform(part, rest, |position, _| positions.push(position));
                let surface = Surface::new(&positions, &mesh.indices);
                placed.push(Placed { surface, level_from_surface: Affine3A::IDENTITY });
            }
        }
        placed.retain(|copy| copy.bounds().is_some());
        let mut floor = 0.0;
        for copy in &placed {
            floor = copy.find(|bounds| bounds.min.y < floor).flatten().map(|corner| corner.y).fold(floor, f32::min);
        }
        Self { tree: Tree::new(placed.iter().filter_map(Placed::bounds)), placed, floor }
    }

    /// How many lengths of `direction` it is from `origin` to the first surface, if that is no more than `reach`.
    pub fn hit(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<f32> {
        self.cast(origin, direction, reach).map(|hit| hit.distance)
    }

    /// As [`Self::hit`], with the triangle that is met.
    pub fn cast(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        let (start, per_step) =
            (Vec3A::from(origin), Vec3A::from(direction).recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30)));
        let is_crossed = |bounds: &Bounds| {
            let (a, b) = ((bounds.min - start) * per_step, (bounds.max - start) * per_step);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(reach)
        };
        let hit = |triangle| {
            let distance = closest::along_ray(origin, direction, triangle).filter(|&distance| distance <= reach)?;
            Some(Hit { distance, triangle })
        };
        let triangles = self.tree.find(is_crossed).flat_map(|copy| self.placed[copy].find(is_crossed));
        triangles.filter_map(hit).min_by(|a, b| a.distance.total_cmp(&b.distance))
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
