//! Running sums, from which any run of sorted points gets its least-squares line in constant time.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
    /// Which sample it is.
    pub index: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    pub slope: f64,
    pub intercept: f64,
}

impl Line {
    pub fn at(&self, x: f64) -> f64 {
        self.slope * x + self.intercept
    }
}

/// The count, the means and the centred second moments of some points.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub n: f64,
    pub mean_x: f64,
    pub mean_y: f64,
    pub xx: f64,
    pub xy: f64,
    pub yy: f64,
}

impl Moments {
    /// In two passes, which keeps the digits that running sums lose.
    pub fn of(points: &[Point]) -> Self {
        Self::of_pairs(points.iter().map(|point| (point.x, point.y)))
    }

    pub fn of_pairs(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let (n, x, y) = pairs.clone().fold((0.0, 0.0, 0.0), |sum, (x, y)| (sum.0 + 1.0, sum.1 + x, sum.2 + y));
        let (mean_x, mean_y) = (x / n, y / n);
        pairs.fold(Self { n, mean_x, mean_y, ..Self::default() }, |sum, (x, y)| {
            let (dx, dy) = (x - mean_x, y - mean_y);
            Self { xx: sum.xx + dx * dx, xy: sum.xy + dx * dy, yy: sum.yy + dy * dy, ..sum }
        })
    }

    pub fn line(&self) -> Line {
        let slope = if self.xx > 0.0 { self.xy / self.xx } else { 0.0 };
        Line { slope, intercept: self.mean_y - slope * self.mean_x }
    }

    /// The squared error of [`Self::line`].
    pub fn error(&self) -> f64 {
        (self.yy - self.line().slope * self.xy).max(0.0)
    }
}

/// Puts points in order of `x`, which is never negative, and then of `y`.
pub(super) fn sort(points: &mut [Point]) {
    // The bits of floats that are not negative are in the same order, and compare faster.
    points.sort_unstable_by_key(|point| point.x.to_bits());
    for same_x in points.chunk_by_mut(|a, b| a.x == b.x) {
        same_x.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
    }
}

/// Points in order of `x`, with sums up to each distinct `x`. Ranges count those distinct values.
pub(super) struct Sums<'a> {
    points: &'a [Point],
    whole: Moments,
    /// Where each distinct `x` starts in `points`, then the end.
    starts: Vec<usize>,
    /// Σx, Σy, Σx², Σxy and Σy² before each start, about the mean of all the points.
    sums: Vec<[f64; 5]>,
}

impl<'a> Sums<'a> {
    pub fn new(points: &'a [Point]) -> Self {
        let whole = Moments::of(points);
        let (mut starts, mut sums, mut sum) = (vec![0], vec![[0.0; 5]], [0.0; 5]);
        let distinct = points.chunk_by(|a, b| a.x == b.x).count();
        starts.reserve_exact(distinct);
        sums.reserve_exact(distinct);
        for same_x in points.chunk_by(|a, b| a.x == b.x) {
            for point in same_x {
                let (x, y) = (point.x - whole.mean_x, point.y - whole.mean_y);
                sum.iter_mut().zip([x, y, x * x, x * y, y * y]).for_each(|(sum, term)| *sum += term);
            }
            starts.push(starts[starts.len() - 1] + same_x.len());
            sums.push(sum);
        }
        Self { points, whole, starts, sums }
    }

    pub fn velocities(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn x(&self, velocity: usize) -> f64 {
        self.points[self.starts[velocity]].x
    }

    pub fn points(&self, range: Range<usize>) -> &'a [Point] {
        &self.points[self.starts[range.start]..self.starts[range.end]]
    }

    pub fn moments(&self, range: Range<usize>) -> Moments {
        let n = (self.starts[range.end] - self.starts[range.start]) as f64;
        let [x, y, xx, xy, yy] = std::array::from_fn(|i| self.sums[range.end][i] - self.sums[range.start][i]);
        let (mean_x, mean_y) = (self.whole.mean_x + x / n, self.whole.mean_y + y / n);
        Moments { n, mean_x, mean_y, xx: xx - x * x / n, xy: xy - x * y / n, yy: yy - y * y / n }
    }
}
