//! Blend weights for points in up to six dimensions. They sum to 1, are never negative, are continuous, and are exact at
//! a point's own place. Points that share a place share its weight evenly.

pub(crate) const MOST_AXES: usize = 6;

/// A place in a space. Axes that the space does not have are zero.
pub type Place = [f32; MOST_AXES];

#[derive(Clone, Debug)]
pub(crate) struct Weigher {
    points: Vec<Place>,
    /// One over the number of points at each point's place.
    shares: Vec<f32>,
    method: Method,
}

#[derive(Clone, Debug)]
enum Method {
    /// Multilinear between the grid's values on each axis, which are in rising order.
    Grid([Vec<f32>; MOST_AXES]),
    /// Gradient bands, with each axis measured in its own range.
    Bands { scales: [f64; MOST_AXES] },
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
        Self { points, shares, method }
    }

    /// Fills one weight for each point, without allocating.
    pub fn weigh(&self, at: &Place, weights: &mut [f32]) {
        let slots = weights.iter_mut().zip(&self.points).zip(&self.shares);
        match &self.method {
            Method::Grid(lines) => {
                let spans: [_; MOST_AXES] = std::array::from_fn(|axis| span_around(&lines[axis], at[axis]));
                let hat = |(&value, &(low, high, share)): (&f32, &(f32, f32, f32))| {
                    f32::from(value == low) * (1.0 - share) + f32::from(value == high) * share
                };
                slots.for_each(|((weight, point), share)| {
                    *weight = share * point.iter().zip(&spans).map(hat).product::<f32>()
                });
            }
            Method::Bands { scales } => {
                slots.for_each(|((weight, point), share)| *weight = share * self.band(point, at, scales));
                // The nearest point's band is at least a half, so the total is never zero.
                let total: f32 = weights.iter().sum();
                weights.iter_mut().for_each(|weight| *weight /= total);
            }
        }
    }

    /// Rune Skovbo Johansen's influence: the least, over the other points, of how far `at` still is from reaching one.
    fn band(&self, point: &Place, at: &Place, scales: &[f64; MOST_AXES]) -> f32 {
        let from_point = |other: &Place, axis: usize| (f64::from(other[axis]) - f64::from(point[axis])) * scales[axis];
        let dot =
            |a: &Place, b: &Place| (0..MOST_AXES).map(|axis| from_point(a, axis) * from_point(b, axis)).sum::<f64>();
        let left =
            self.points.iter().filter(|other| *other != point).map(|other| 1.0 - dot(at, other) / dot(other, other));
        left.fold(1.0, f64::min).max(0.0) as f32
    }
}

/// The values on either side of `value`, and how far it is from the lower to the higher. Outside, both are the end.
fn span_around(values: &[f32], value: f32) -> (f32, f32, f32) {
    let next = values.partition_point(|&line| line <= value);
    let (low, high) = (values[next.saturating_sub(1)], values[next.min(values.len() - 1)]);
    (low, high, if high > low { (value - low) / (high - low) } else { 0.0 })
}
