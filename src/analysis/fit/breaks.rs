//! Where a line breaks into segments.

use super::{
    QUICK_SAMPLES,
    sums::{self, Line, Moments, Point, Sums},
};
use std::ops::Range;

/// Two velocities fit any line, so a segment needs a third to show that it is one.
pub(super) const VELOCITIES_PER_SEGMENT: usize = 3;

/// Segments that reach this R² are split further only for a clear gain.
const GOOD_ENOUGH: f64 = 0.98;

/// Pairs of cuts are tried on a grid of this many places, and the best pair is then refined.
const GRID: usize = 200;

/// A single cut is tried on a grid of this many places, and then at each velocity about the best.
const FINE_GRID: usize = QUICK_SAMPLES;

/// A gain is clear if it is this many times what chance would give (an F ratio). It is high because the cuts are chosen
/// to flatter.
const CLEAR_F_RATIO: f64 = 30.0;
/// It must also move the line by this share of the mean rate, or no one would see it.
const VISIBLE_SHARE: f64 = 0.02;

/// What the piecewise model would make of samples that one line fits fairly well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    pub segments: usize,
    pub r_squared: f64,
}

/// The ranges of velocities that become segments. Another segment must halve the residual standard error or be a clear
/// gain, except that with `at_least_two` the first cut is free.
pub(super) fn split(sums: &Sums<'_>, at_least_two: bool) -> Vec<Range<usize>> {
    ranges(&cuts(sums, at_least_two), sums.velocities()).collect()
}

fn cuts(sums: &Sums<'_>, at_least_two: bool) -> Vec<usize> {
    let count = sums.velocities();
    let whole = sums.moments(0..count);
    let standard_error = |cuts: &[usize]| (error(sums, cuts) / freedom(&whole, cuts)).sqrt();
    let mut cuts = Vec::new();
    for segments in (2..=3).filter(|segments| count >= segments * VELOCITIES_PER_SEGMENT) {
        let forced = at_least_two && segments == 2;
        let is_good = error(sums, &cuts) <= (1.0 - GOOD_ENOUGH) * whole.yy;
        if !forced && is_good && !is_visible(error(sums, &cuts), &whole) {
            break;
        }
        let tried = if segments == 2 { vec![best_cut(sums, 0..count)] } else { best_pair(sums).to_vec() };
        let halves = !is_good && standard_error(&tried) <= standard_error(&cuts) / 2.0;
        if forced || halves || is_clear_gain(sums, &cuts, &tried) {
            cuts = tried;
        }
    }
    cuts
}

/// The segments that are a clear gain over one line, if any are. A long log is judged by an even share of its points.
pub(super) fn offer(points: &[Point]) -> Option<Offer> {
    let mut some: Vec<Point> = points.iter().step_by(points.len().div_ceil(QUICK_SAMPLES)).copied().collect();
    sums::sort(&mut some);
    let sums = Sums::new(&some);
    let cuts = cuts(&sums, true);
    let r_squared = 1.0 - error(&sums, &cuts) / sums.moments(0..sums.velocities()).yy;
    is_clear_gain(&sums, &[], &cuts).then_some(Offer { segments: cuts.len() + 1, r_squared })
}

/// How many more samples there are than coefficients.
fn freedom(whole: &Moments, cuts: &[usize]) -> f64 {
    whole.n - 2.0 * (cuts.len() + 1) as f64
}

fn is_visible(squared_error: f64, whole: &Moments) -> bool {
    (squared_error / whole.n).sqrt() > VISIBLE_SHARE * whole.mean_y.abs()
}

/// Whether the cuts `after` remove over half of the error of those `before`, by enough to see and too much for chance.
fn is_clear_gain(sums: &Sums<'_>, before: &[usize], after: &[usize]) -> bool {
    let whole = sums.moments(0..sums.velocities());
    let left = error(sums, after);
    let gain = error(sums, before) - left;
    let added = freedom(&whole, before) - freedom(&whole, after);
    gain > left && is_visible(gain, &whole) && gain * freedom(&whole, after) > CLEAR_F_RATIO * left * added
}

fn ranges(cuts: &[usize], count: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = std::iter::once(0).chain(cuts.iter().copied());
    starts.zip(cuts.iter().copied().chain([count])).map(|(start, end)| start..end)
}

fn error(sums: &Sums<'_>, cuts: &[usize]) -> f64 {
    ranges(cuts, sums.velocities()).map(|range| sums.moments(range).error()).sum()
}

fn least<T>(scored: impl Iterator<Item = (f64, T)>) -> Option<T> {
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best)
}

fn best_cut(sums: &Sums<'_>, within: Range<usize>) -> usize {
    let (start, end) = (within.start, within.end);
    let cost = |cut| (sums.moments(start..cut).error() + sums.moments(cut..end).error(), cut);
    let (first, last) = (start + VELOCITIES_PER_SEGMENT, end - VELOCITIES_PER_SEGMENT);
    let step = within.len().div_ceil(FINE_GRID);
    let rough = least((first..=last).step_by(step).map(cost)).unwrap_or(first);
    least((rough.saturating_sub(step).max(first)..=last.min(rough + step)).map(cost)).unwrap_or(rough)
}

fn best_pair(sums: &Sums<'_>) -> [usize; 2] {
    let (count, room) = (sums.velocities(), VELOCITIES_PER_SEGMENT);
    let step = count.div_ceil(GRID);
    let seconds = |first: usize| (first + room..=count - room).step_by(step).map(move |second| [first, second]);
    let pairs = (room..=count - 2 * room).step_by(step).flat_map(seconds);
    let mut cuts = least(pairs.map(|cuts| (error(sums, &cuts), cuts))).unwrap_or([room, 2 * room]);
    for _ in 0..if step > 1 { 3 } else { 0 } {
        let first = best_cut(sums, 0..cuts[1]);
        let refined = [first, best_cut(sums, first..count)];
        if std::mem::replace(&mut cuts, refined)[1] == refined[1] {
            break;
        }
    }
    cuts
}

/// Where one segment gives way to the next: where their lines cross, if that is within a sample of their gap, and
/// otherwise in the middle of the gap.
pub(super) fn border(
    sums: &Sums<'_>,
    (below, lower): (&Range<usize>, Line),
    (above, upper): (&Range<usize>, Line),
) -> f64 {
    let crossing = (upper.intercept - lower.intercept) / (lower.slope - upper.slope);
    // In a dense log one sample is no distance at all, so a tenth of the segment stands in for it.
    let reach = |range: &Range<usize>| (range.len() / 10).max(1);
    let (from, to) = (sums.x(below.end - 1 - reach(below)), sums.x(above.start + reach(above)));
    if from < crossing && crossing < to { crossing } else { sums.x(below.end - 1).midpoint(sums.x(above.start)) }
}
