//! How far blending alone moves the feet off their places, across a blendspace.

use crate::{
    math::weights::{MOST_AXES, Place, Weigher, grid_lines},
    preset::Blendspace,
    runtime::BlendspaceRig,
};

/// A larger space is sampled more thinly.
const MOST_SAMPLES: usize = 4000;

#[derive(Clone)]
pub struct Drift {
    rig: BlendspaceRig,
    weigher: Weigher,
    weights: Vec<f32>,
    /// Each axis's poses' values, and the middles between them.
    stops: [Vec<f32>; MOST_AXES],
    centimetres_per_unit: f32,
}

impl Drift {
    /// `unit` is the length of a model unit in metres. The section must have no errors.
    pub fn new(section: &Blendspace, rig: BlendspaceRig, unit: f32) -> Self {
        let cells = section.cells();
        let with_middles = |values: Vec<f32>| {
            values
                .windows(2)
                .flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])])
                .chain(values.last().copied())
                .collect()
        };
        let stops = grid_lines(&cells.iter().map(|cell| cell.at).collect::<Vec<_>>()).map(with_middles);
        Self {
            rig,
            weigher: section.weigher(&cells),
            weights: vec![0.0; cells.len()],
            stops,
            centimetres_per_unit: 100.0 * unit,
        }
    }

    /// The further foot's distance from its place, in centimetres, before any pinning.
    pub fn at(&mut self, place: &Place) -> f32 {
        self.weigher.weigh(place, &mut self.weights);
        self.rig.blend(&self.weights, 0.0);
        self.rig.foot_drift() * self.centimetres_per_unit
    }

    /// The largest drift at the poses and half-way between them, where a blend strays most.
    pub fn worst(&mut self) -> f32 {
        let count = self.stops.iter().fold(1_u64, |count, stops| count.saturating_mul(stops.len() as u64));
        // A step that is prime visits every axis's values evenly.
        let step = if count > MOST_SAMPLES as u64 { 2_147_483_647 } else { 1 };
        let drift = |sample: u64| {
            let mut rest = sample * step % count;
            let place = self.stops.each_ref().map(|stops| {
                let value = stops[(rest % stops.len() as u64) as usize];
                rest /= stops.len() as u64;
                value
            });
            self.at(&place)
        };
        (0..count.min(MOST_SAMPLES as u64)).map(drift).fold(0.0, f32::max)
    }
}
