//! What R² does not show: single bad samples, and a bend.

use super::{
    GOOD_LINE,
    sums::{Moments, Point},
};

/// A sample that the others do not agree with.
#[derive(Clone, Debug, PartialEq)]
pub struct Outlier {
    /// Its place among the samples that were given.
    pub index: usize,
    /// The animation speed that the other samples lead to expect.
    pub expected: f64,
    /// R² without it, where it alone spoils the line.
    pub r_squared_without: Option<f64>,
}

/// Leaves each point out in turn, in closed form.
pub(super) fn outliers(points: &[Point]) -> Vec<Outlier> {
    let all = Moments::of(points);
    if points.len() < 4 || all.xx <= 0.0 || all.error() <= 1e-12 * all.yy {
        return Vec::new();
    }
    let (line, spread) = (all.line(), (all.yy / all.n).sqrt());
    let judge = |point: &Point| {
        let freedom = 1.0 - 1.0 / all.n - (point.x - all.mean_x).powi(2) / all.xx;
        let miss = (point.y - line.at(point.x)) / freedom;
        let error_without = (all.error() - miss * miss * freedom).max(0.0);
        // Nearly every point of a long log is within three standard errors, and needs no closer look.
        if miss * miss * freedom * (all.n - 3.0) < 9.0 * error_without && 5.0 * error_without > all.error() {
            return None;
        }
        let total_without = all.yy - (point.y - all.mean_y).powi(2) * all.n / (all.n - 1.0);
        let r_squared = if total_without > 1e-9 * all.yy { 1.0 - error_without / total_without } else { 1.0 };
        let expected = point.y - miss;
        let spoils =
            all.error() > (1.0 - GOOD_LINE) * all.yy && r_squared >= GOOD_LINE && 5.0 * error_without <= all.error();
        let sigmas = miss.abs() * freedom.sqrt() / (error_without / (all.n - 3.0)).sqrt();
        // It must be both unlikely and large enough to see.
        let stands_out =
            points.len() > 4 && sigmas > 5.0 && miss.abs() > 0.1 * expected.abs() && miss.abs() > 0.1 * spread;
        let outlier = Outlier { index: point.index, expected, r_squared_without: spoils.then_some(r_squared) };
        (freedom > 1e-9 && (spoils || stands_out)).then_some(outlier)
    };
    let mut found: Vec<Outlier> = points.iter().filter_map(judge).collect();
    // With few samples, more than one may be the culprit.
    if found.iter().any(|outlier| outlier.r_squared_without.is_some()) {
        found.retain(|outlier| outlier.r_squared_without.is_some());
    }
    found
}

/// Whether a squared term explains most of what a straight line leaves, by enough to see.
pub(super) fn curves(points: &[Point], all: &Moments) -> bool {
    let square = |point: &Point| (point.x - all.mean_x).powi(2);
    let (line, straight_part) =
        (all.line(), Moments::of_pairs(points.iter().map(|point| (point.x, square(point)))).line());
    let (mut along, mut length) = (0.0, 0.0);
    for point in points {
        let bend = square(point) - straight_part.at(point.x);
        along += bend * (point.y - line.at(point.x));
        length += bend * bend;
    }
    let explained = along * along / length;
    let f_ratio = explained * (all.n - 3.0) / (all.error() - explained).max(0.0);
    points.len() >= 5 && explained > 0.5 * all.error() && f_ratio > 12.0 && explained > 5e-4 * all.yy
}
