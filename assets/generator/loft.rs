//! Rounded shapes, skinned over a row of cross-sections.

use crate::spline;
use animtune::{
    glam::Vec3,
    import::model::{Influence, Mesh},
};
use std::f32::consts::{FRAC_PI_2, TAU};

const AROUND: usize = 20;
const BETWEEN: usize = 3;
const CAP_RINGS: usize = 5;

/// A cross-section: its place along the axis, its half-width in X, and its two ends in the third direction.
pub type Section = [f32; 4];

#[derive(Clone, Copy)]
pub struct Loft<'a> {
    pub origin: Vec3,
    /// Y for limbs, whose sections lie in X and Z; Z for feet, whose sections lie in X and Y.
    pub along_z: bool,
    /// In order along the axis.
    pub sections: &'a [Section],
    /// How far the rounded ends stand out.
    pub caps: [f32; 2],
    /// 2 is an ellipse, and more is nearer a box.
    pub squareness: f32,
}

impl<'a> Loft<'a> {
    pub fn upright(origin: Vec3, sections: &'a [Section], caps: [f32; 2]) -> Self {
        Self { origin, along_z: false, sections, caps, squareness: 2.0 }
    }

    pub fn forward(origin: Vec3, sections: &'a [Section], caps: [f32; 2], squareness: f32) -> Self {
        Self { origin, along_z: true, sections, caps, squareness }
    }

    /// The sections with smooth steps between them and the caps at their ends.
    fn rings(&self) -> Vec<Section> {
        let (first, last) = (self.sections[0], self.sections[self.sections.len() - 1]);
        let cap = |[at, half, low, high]: Section, length: f32, ring: usize| {
            let (out, size) = (FRAC_PI_2 * ring as f32 / CAP_RINGS as f32).sin_cos();
            let (middle, reach) = (low.midpoint(high), size * (high - low) / 2.0);
            [at + length * out, half * size, middle - reach, middle + reach]
        };
        let value = |field: usize, at: f32| {
            let keys: Vec<(f32, f32)> = self.sections.iter().map(|section| (section[0], section[field])).collect();
            spline::through(&keys, [0.0; 2], at)
        };
        let places = self.sections.windows(2).flat_map(|pair| {
            (0..BETWEEN).map(move |step| pair[0][0] + (pair[1][0] - pair[0][0]) * step as f32 / BETWEEN as f32)
        });
        let start = (1..=CAP_RINGS).rev().map(|ring| cap(first, -self.caps[0], ring));
        let end = (0..=CAP_RINGS).map(|ring| cap(last, self.caps[1], ring));
        start.chain(places.map(|at| [at, value(1, at), value(2, at), value(3, at)])).chain(end).collect()
    }

    /// Adds the shape to `mesh`, with `bind` giving each vertex's two influences from its position.
    pub fn add_to(&self, mesh: &mut Mesh, bind: impl Fn(Vec3) -> [Influence; 2]) {
        let (rings, base) = (self.rings(), mesh.positions.len());
        let square = |value: f32| value.abs().powf(2.0 / self.squareness).copysign(value);
        for &[at, half, low, high] in &rings {
            for step in 0..AROUND {
                let (sin, cos) = (TAU * step as f32 / AROUND as f32).sin_cos();
                let (x, third) = (half * square(cos), low.midpoint(high) + (high - low) / 2.0 * square(sin));
                let position =
                    self.origin + if self.along_z { Vec3::new(-x, third, at) } else { Vec3::new(x, at, third) };
                mesh.positions.push(position);
                mesh.influences.extend(bind(position));
            }
        }
        // Each end's ring is one point, so its first vertex stands for all of it.
        let is_tip = |ring: usize| ring == 0 || ring == rings.len() - 1;
        let vertex =
            |ring: usize, step: usize| (base + ring * AROUND + if is_tip(ring) { 0 } else { step % AROUND }) as u32;
        for (ring, step) in (0..rings.len() - 1).flat_map(|ring| (0..AROUND).map(move |step| (ring, step))) {
            let [a, b, c, d] =
                [vertex(ring, step), vertex(ring, step + 1), vertex(ring + 1, step), vertex(ring + 1, step + 1)];
            mesh.indices
                .extend([(a != b).then_some([a, c, b]), (c != d).then_some([b, c, d])].into_iter().flatten().flatten());
        }
    }
}
