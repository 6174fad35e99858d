//! The centripetal Catmull–Rom spline, which has no cusps or loops between its points, and its flattening.

use super::{closest, hermite_weights};
use glam::Vec3;

/// A span is cut into at most two to this power pieces.
pub(crate) const DEEPEST: u8 = 10;

/// The span from `points[1]` to `points[2]`. Neighbouring points must differ.
pub(crate) struct Span {
    ends: [Vec3; 2],
    pub tangents: [Vec3; 2],
}

impl Span {
    pub fn new(points: [Vec3; 4]) -> Self {
        let gaps = [0, 1, 2].map(|index| points[index].distance(points[index + 1]).sqrt());
        let chord = |index: usize| (points[index + 1] - points[index]) / gaps[index];
        let tangent = |index: usize| {
            (chord(index) * gaps[index + 1] + chord(index + 1) * gaps[index]) / (gaps[index] + gaps[index + 1])
                * gaps[1]
        };
        Self { ends: [points[1], points[2]], tangents: [tangent(0), tangent(1)] }
    }

    pub fn at(&self, u: f32) -> Vec3 {
        // From the start, which keeps the digits of a span that is far from the origin.
        let [_, b, c, d] = hermite_weights(u);
        self.ends[0] + (self.ends[1] - self.ends[0]) * c + self.tangents[0] * b + self.tangents[1] * d
    }

    /// Calls `each` with the end of each piece after `from` up to `to`, such that the pieces are within `tolerance` of
    /// the span.
    pub fn flatten(&self, [from, to]: [f32; 2], tolerance: f32, each: &mut impl FnMut(f32)) {
        let chord = [self.at(from), self.at(to)];
        let strays = |step: u8| {
            let point = self.at(from + (to - from) * f32::from(step) / 8.0);
            // Between its samples a cubic can stray a little further.
            point.distance(chord[0].lerp(chord[1], closest::on_segment(chord, point))) > 0.9 * tolerance
        };
        if to - from > 0.5_f32.powi(DEEPEST.into()) && (1..8).any(strays) {
            self.flatten([from, from.midpoint(to)], tolerance, each);
            self.flatten([from.midpoint(to), to], tolerance, each);
        } else {
            each(to);
        }
    }
}
