//! Blend weights for points in up to six dimensions. They sum to 1, are never negative, are continuous, and are exact at
//! a point's own place. Points that share a place share its weight evenly.

pub(crate) const MOST_AXES: usize = 6;

/// How many of the points nearest to a place are tried first. In up to six dimensions, these leave almost every far point
/// with no weight, so that it need not be compared with the rest.
const NEAR_POINTS: usize = 16;

/// A place in a space. Axes that the space does not have are zero.
pub type Place = [f32; MOST_AXES];

/// One over each axis's range.
type Scales = [f64; MOST_AXES];

#[derive(Clone, Debug)]
pub(crate) struct Weigher {
    points: Vec<Place>,
    /// The same numbers, axis by axis.
    by_axis: [Vec<f32>; MOST_AXES],
    /// One over the number of points at each point's place.
    shares: Vec<f32>,
    method: Method,
}

#[derive(Clone, Debug)]
enum Method {
    /// Multilinear between the grid's values on each axis, which are in rising order.
    Grid([Vec<f32>; MOST_AXES]),
    /// Gradient bands, with each axis measured in its own range.
    Bands { scales: Scales },
}

/// The values that `points` take on each axis, in rising order.
pub(crate) fn grid_lines(points: &[Place]) -> [Vec<f32>; MOST_AXES] {
    std::array::from_fn(|axis| {
        let mut values: Vec<f32> = points.iter().map(|point| point[axis]).collect();
        values.sort_by(f32::total_cmp);
        values.dedup();
        values
    })
}

impl Weigher {
    /// `points` must fill every cell of their grid.
    pub fn grid(points: Vec<Place>) -> Self {
        Self::new(Method::Grid(grid_lines(&points)), points)
    }

    /// `spans` are the axes' ranges, so that an axis in metres does not outweigh one from −1 to 1.
    pub fn scattered(points: Vec<Place>, spans: impl Iterator<Item = f64>) -> Self {
        let mut scales = [0.0; MOST_AXES];
        scales.iter_mut().zip(spans).for_each(|(scale, span)| *scale = 1.0 / span);
        Self::new(Method::Bands { scales }, points)
    }

    fn new(method: Method, points: Vec<Place>) -> Self {
        let shares =
            points.iter().map(|point| 1.0 / points.iter().filter(|other| *other == point).count() as f32).collect();
        let by_axis = std::array::from_fn(|axis| points.iter().map(|point| point[axis]).collect());
        Self { points, by_axis, shares, method }
    }

    /// Fills one weight for each point, without allocating.
    pub fn weigh(&self, at: &Place, weights: &mut [f32]) {
        match &self.method {
            Method::Grid(lines) => {
                for (weight, &share) in weights.iter_mut().zip(&self.shares) {
                    *weight = share;
                }
                for axis in (0..MOST_AXES).filter(|&axis| lines[axis].len() > 1) {
                    let (low, high, share) = span_around(&lines[axis], at[axis]);
                    for (weight, &value) in weights.iter_mut().zip(&self.by_axis[axis]) {
                        *weight *=
                            if value == low { 1.0 - share } else { 0.0 } + if value == high { share } else { 0.0 };
                    }
                }
            }
            Method::Bands { scales } => {
                let near = self.nearest(at, scales);
                for ((weight, point), share) in weights.iter_mut().zip(&self.points).zip(&self.shares) {
                    *weight = share * self.band(point, at, scales, &near);
                }
                // The nearest point's band is at least a half, so the total is never zero.
                let total: f32 = weights.iter().sum();
                weights.iter_mut().for_each(|weight| *weight /= total);
            }
        }
    }

    /// The indices of the points nearest to `at`, the nearest first. Where there are too few, the first point fills up.
    fn nearest(&self, at: &Place, scales: &Scales) -> [usize; NEAR_POINTS] {
        let mut indices = [0; NEAR_POINTS];
        let mut squared_distances = [f64::INFINITY; NEAR_POINTS];
        for (index, point) in self.points.iter().enumerate() {
            let gap = scaled_gap(at, point, scales);
            let own = dot(&gap, &gap);
            if own < squared_distances[NEAR_POINTS - 1] {
                let rank = squared_distances.partition_point(|&other| other <= own);
                indices.copy_within(rank..NEAR_POINTS - 1, rank + 1);
                squared_distances.copy_within(rank..NEAR_POINTS - 1, rank + 1);
                indices[rank] = index;
                squared_distances[rank] = own;
            }
        }
        indices
    }

    /// Rune Skovbo Johansen's influence: the least, over the other points, of how far `at` still is from reaching one.
    /// Trying those that are `near` first changes no result.
    fn band(&self, point: &Place, at: &Place, scales: &Scales, near: &[usize]) -> f32 {
        let to_place = scaled_gap(point, at, scales);
        let mut least = 1.0_f64;
        for other in near.iter().map(|&index| &self.points[index]).chain(&self.points) {
            if other != point {
                let to_other = scaled_gap(point, other, scales);
                least = least.min(1.0 - dot(&to_place, &to_other) / dot(&to_other, &to_other));
                if least <= 0.0 {
                    return 0.0;
                }
            }
        }
        least as f32
    }
}

fn scaled_gap(from: &Place, to: &Place, scales: &Scales) -> [f64; MOST_AXES] {
    std::array::from_fn(|axis| (f64::from(to[axis]) - f64::from(from[axis])) * scales[axis])
}

fn dot(a: &[f64; MOST_AXES], b: &[f64; MOST_AXES]) -> f64 {
    (0..MOST_AXES).map(|axis| a[axis] * b[axis]).sum()
}

/// The values on either side of `value`, and how far it is from the lower to the higher. Outside, both are the end.
fn span_around(values: &[f32], value: f32) -> (f32, f32, f32) {
    let next = values.partition_point(|&line| line <= value);
    let (low, high) = (values[next.saturating_sub(1)], values[next.min(values.len() - 1)]);
    (low, high, if high > low { (value - low) / (high - low) } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Places spread evenly, with no pattern, over four axes from 0 to 1.
    fn spread(indices: std::ops::Range<u16>) -> Vec<Place> {
        let steps = [2.0, 3.0, 5.0, 7.0, 0.0, 0.0].map(f64::sqrt);
        indices.map(|index| steps.map(|step| (f64::from(index) * step).fract() as f32)).collect()
    }

    #[test]
    fn five_hundred_scattered_points_weigh_as_if_every_pair_were_compared() {
        let points = spread(0..500);
        let weigher = Weigher::scattered(points.clone(), [1.0; 4].into_iter());
        let mut weights = vec![0.0; points.len()];
        for at in spread(495..510) {
            let influence = |point: &Place| {
                let mut least = 1.0_f32;
                for other in points.iter().filter(|other| *other != point) {
                    let along: f32 = (0..4).map(|axis| (at[axis] - point[axis]) * (other[axis] - point[axis])).sum();
                    let whole: f32 = (0..4).map(|axis| (other[axis] - point[axis]).powi(2)).sum();
                    least = least.min(1.0 - along / whole);
                }
                least.max(0.0)
            };
            let influences: Vec<f32> = points.iter().map(influence).collect();
            let total: f32 = influences.iter().sum();
            weigher.weigh(&at, &mut weights);
            assert!(weights.iter().zip(influences).all(|(weight, own)| (weight - own / total).abs() < 1e-5));
        }
    }
}
