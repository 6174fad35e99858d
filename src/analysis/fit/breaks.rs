//! Where a line breaks into segments.

use super::sums::{Line, Sums};
use std::ops::Range;

/// Two velocities fit any line, so a segment needs a third to show that it is one.
pub(super) const VELOCITIES_PER_SEGMENT: usize = 3;

/// Segments that reach this R² are not split further.
const GOOD_ENOUGH: f64 = 0.98;

/// Pairs of cuts are tried on a grid of this many places, and the best pair is then refined.
const GRID: usize = 200;

/// The ranges of velocities that become segments. Another segment must halve the residual standard error, except that
/// with `at_least_two` the first cut is free.
pub(super) fn split(sums: &Sums<'_>, at_least_two: bool) -> Vec<Range<usize>> {
    let count = sums.velocities();
    let whole = sums.moments(0..count);
    let standard_error = |cuts: &[usize]| (error(sums, cuts) / (whole.n - 2.0 * (cuts.len() + 1) as f64)).sqrt();
    let mut cuts = Vec::new();
    for segments in (2..=3).filter(|segments| count >= segments * VELOCITIES_PER_SEGMENT) {
        let forced = at_least_two && segments == 2;
        if !forced && error(sums, &cuts) <= (1.0 - GOOD_ENOUGH) * whole.yy {
            break;
        }
        let tried = if segments == 2 { vec![best_cut(sums, 0..count)] } else { best_pair(sums).to_vec() };
        if forced || standard_error(&tried) <= standard_error(&cuts) / 2.0 {
            cuts = tried;
        }
    }
    ranges(&cuts, count).collect()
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
    least((start + VELOCITIES_PER_SEGMENT..=end - VELOCITIES_PER_SEGMENT).map(cost))
        .unwrap_or(start + VELOCITIES_PER_SEGMENT)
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
