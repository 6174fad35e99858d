//! Fits the line from velocity to animation speed.

mod breaks;
mod doubts;
mod sums;
mod warnings;

pub use breaks::Offer;
pub use doubts::Outlier;

use crate::{
    import::log::Log,
    preset::{FitModel, Sample, Segment, record::HUGE},
};
use std::{collections::BTreeMap, ops::Range};
use sums::{Line, Moments, Point, Sums};

/// Up to this many samples can be fitted within a frame.
pub const QUICK_SAMPLES: usize = 5000;

/// At this R², one line is enough.
const GOOD_LINE: f64 = 0.9;

#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The shape that was chosen, which is never `Auto`.
    pub model: FitModel,
    /// How many samples were fitted.
    pub samples: usize,
    /// About the mean, for every model.
    pub r_squared: f64,
    pub pieces: Vec<Piece>,
    /// For each sample given, its animation speed less its segment's; none for one that is switched off.
    pub residuals: Vec<Option<f64>>,
    pub outliers: Vec<Outlier>,
    /// Whether the residuals of a line with a high R² bend.
    pub curved: bool,
    /// Segments that would follow the samples far better than such a line.
    pub offer: Option<Offer>,
    /// The segments whose samples reach into the next one's, which is of another clip.
    pub overlaps: Vec<usize>,
}

/// A segment with its statistics.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub segment: Segment,
    pub samples: usize,
    /// Standard errors, where there are more samples than coefficients.
    pub slope_error: Option<f64>,
    pub intercept_error: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FitError {
    #[error("there are no samples to fit")]
    NoSamples,
    #[error("every sample is at velocity {0}; add a sample at a second velocity, or use the proportional model")]
    OneVelocity(f64),
    #[error("every sample is at velocity 0; add a sample at a second velocity")]
    StandingStill,
    #[error("a piecewise fit needs six different velocities, and there are {0}; add samples, or use the linear model")]
    TooFewForSegments(usize),
    #[error("the velocities are too close together to give a slope; add a sample at another velocity")]
    TooSteep,
}

/// The samples of one clip.
#[derive(Default)]
struct ClipPoints {
    points: Vec<Point>,
    /// Whether any of them names it.
    is_named: bool,
}

type ByClip<'a> = BTreeMap<&'a str, ClipPoints>;

/// Adds neighbouring samples that name the same clip, or none.
fn add_run<'a>(by_clip: &mut ByClip<'a>, clip: &'a str, default_clip: &'a str, run: impl Iterator<Item = Point>) {
    let own = by_clip.entry(if clip.is_empty() { default_clip } else { clip }).or_default();
    let before = own.points.len();
    own.points.reserve(run.size_hint().1.unwrap_or(0));
    own.points.extend(run.filter(|point| point.x <= HUGE && point.y.abs() <= HUGE));
    own.is_named |= !clip.is_empty() && own.points.len() > before;
}

/// Fits the samples that are switched on. Rates of different clips cannot be compared, so each clip gets a line of its
/// own; a sample that names none belongs to `default_clip`.
pub fn fit(samples: &[Sample], model: FitModel, default_clip: &str) -> Result<Fit, FitError> {
    let mut by_clip = ByClip::new();
    let mut first = 0;
    for run in samples.chunk_by(|a, b| a.clip.len() == b.clip.len() && (a.clip.is_empty() || a.clip == b.clip)) {
        let on = run.iter().zip(first..).filter(|(sample, _)| !sample.off);
        let points = on.map(|(sample, index)| Point { x: sample.velocity.abs(), y: sample.anim_speed, index });
        add_run(&mut by_clip, &run[0].clip, default_clip, points);
        first += run.len();
    }
    fit_clips(by_clip, samples.len(), model)
}

/// As [`fit`] of the log's samples, without the memory that those take.
pub fn fit_log(log: &Log, model: FitModel, default_clip: &str) -> Result<Fit, FitError> {
    let mut by_clip = ByClip::new();
    let mut first = 0;
    for run in log.readings.chunk_by(|a, b| a.clip == b.clip) {
        let points =
            run.iter().zip(first..).map(|(reading, index)| Point { x: reading.velocity, y: reading.rate, index });
        add_run(&mut by_clip, &log.clips[run[0].clip as usize], default_clip, points);
        first += run.len();
    }
    fit_clips(by_clip, log.readings.len(), model)
}

/// `given` is how many samples the points' indices count.
fn fit_clips(mut by_clip: ByClip<'_>, given: usize, model: FitModel) -> Result<Fit, FitError> {
    by_clip.retain(|_, clip| !clip.points.is_empty());
    let mut fit = Fit {
        model: if model == FitModel::Proportional { model } else { FitModel::Linear },
        samples: by_clip.values().map(|clip| clip.points.len()).sum(),
        r_squared: 1.0,
        pieces: Vec::new(),
        residuals: vec![None; given],
        outliers: Vec::new(),
        curved: false,
        offer: None,
        overlaps: Vec::new(),
    };
    let is_alone = by_clip.len() == 1;
    for (clip, ClipPoints { points, is_named }) in &mut by_clip {
        let first_new = fit.pieces.len();
        fit.add_clip(points, model, is_alone)?;
        if *is_named {
            fit.pieces[first_new..].iter_mut().for_each(|piece| piece.segment.clip = (*clip).to_owned());
        }
    }
    fit.close_gaps()?;
    fit.outliers.sort_by_key(|outlier| outlier.index);

    let whole = Moments::of_pairs(by_clip.values().flat_map(|clip| &clip.points).map(|point| (point.x, point.y)));
    let error: f64 = fit.residuals.iter().flatten().map(|miss| miss * miss).sum();
    // Rates that are all alike have no variance to explain, only rounding.
    let noise = 1e-20 * whole.n * whole.mean_y * whole.mean_y;
    fit.r_squared = if whole.yy > noise { 1.0 - error / whole.yy } else { f64::from(error <= noise) };
    if fit.pieces.len() > 1 {
        fit.model = FitModel::Piecewise;
    }
    Ok(fit)
}

impl Fit {
    pub fn segments(&self) -> Vec<Segment> {
        self.pieces.iter().map(|piece| piece.segment.clone()).collect()
    }

    fn add_clip(&mut self, points: &mut [Point], model: FitModel, is_alone: bool) -> Result<(), FitError> {
        // In order, the last digits do not depend on the order of the log. A long log is sorted only for segments.
        if points.len() <= QUICK_SAMPLES {
            sums::sort(points);
        }
        let (low, high) =
            points.iter().fold((f64::INFINITY, 0.0_f64), |(low, high), point| (low.min(point.x), high.max(point.x)));
        match (low == high, model) {
            (true, _) if is_alone && low == 0.0 => return Err(FitError::StandingStill),
            (true, FitModel::Auto | FitModel::Linear | FitModel::Piecewise) if is_alone => {
                return Err(FitError::OneVelocity(low));
            }
            (true, _) | (_, FitModel::Proportional) => {
                self.add_piece(through_origin(points), points, if low == high && is_alone { 0.0 } else { low }, high);
                self.outliers.extend(doubts::outliers(points));
                return Ok(());
            }
            _ => {}
        }
        let whole = Moments::of(points);
        let is_good = whole.error() <= (1.0 - GOOD_LINE) * whole.yy;
        let one_spoils_it = || doubts::outliers(points).iter().any(|outlier| outlier.r_squared_without.is_some());
        if model == FitModel::Piecewise || (model == FitModel::Auto && !is_good && !one_spoils_it()) {
            sums::sort(points);
            let sums = Sums::new(points);
            if model == FitModel::Piecewise && is_alone && sums.velocities() < 2 * breaks::VELOCITIES_PER_SEGMENT {
                return Err(FitError::TooFewForSegments(sums.velocities()));
            }
            let ranges = breaks::split(&sums, model == FitModel::Piecewise);
            if ranges.len() > 1 {
                self.add_segments(&sums, &ranges);
                return Ok(());
            }
        }
        self.add_piece(with_intercept(points), points, low, high);
        // The ends of a bend are not outliers.
        let is_curved = is_good && doubts::curves(points, &whole);
        let offer = (is_good && model != FitModel::Piecewise).then(|| breaks::offer(points)).flatten();
        self.curved |= is_curved;
        self.offer = self.offer.or(offer);
        if !is_curved && offer.is_none() {
            self.outliers.extend(doubts::outliers(points));
        }
        Ok(())
    }

    fn add_segments(&mut self, sums: &Sums<'_>, ranges: &[Range<usize>]) {
        let estimates: Vec<Estimate> = ranges.iter().map(|range| with_intercept(sums.points(range.clone()))).collect();
        let side = |index: usize| (&ranges[index], estimates[index].line);
        let (mut from, mut rest) = (sums.x(0), sums.points(0..sums.velocities()));
        for (index, &estimate) in estimates.iter().enumerate() {
            let is_last = index + 1 == ranges.len();
            let to = if is_last {
                sums.x(sums.velocities() - 1)
            } else {
                breaks::border(sums, side(index), side(index + 1))
            };
            let (own, above) =
                rest.split_at(if is_last { rest.len() } else { rest.partition_point(|point| point.x < to) });
            self.add_piece(estimate, own, from, to);
            (from, rest) = (to, above);
        }
        self.outliers.extend(ranges.iter().flat_map(|range| doubts::outliers(sums.points(range.clone()))));
    }

    fn add_piece(&mut self, estimate: Estimate, points: &[Point], from: f64, to: f64) {
        let Estimate { line, slope_error, intercept_error } = estimate;
        points.iter().for_each(|point| self.residuals[point.index] = Some(point.y - line.at(point.x)));
        let segment = Segment { from, to, slope: line.slope, intercept: line.intercept, ..Segment::default() };
        self.pieces.push(Piece { segment, samples: points.len(), slope_error, intercept_error });
    }

    /// Puts the pieces in order, and has each meet the next in the middle of their gap or their overlap.
    fn close_gaps(&mut self) -> Result<(), FitError> {
        let middle = |piece: &Piece| piece.segment.from + piece.segment.to;
        self.pieces.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        let mut from =
            self.pieces.iter().map(|piece| piece.segment.from).reduce(f64::min).ok_or(FitError::NoSamples)?;
        let end = self.pieces.iter().map(|piece| piece.segment.to).fold(from, f64::max);
        for index in 0..self.pieces.len() {
            let next = self.pieces.get(index + 1).map(|piece| piece.segment.from);
            let segment = &mut self.pieces[index].segment;
            self.overlaps.extend(next.is_some_and(|next| next < segment.to).then_some(index));
            if !(segment.slope.abs() <= HUGE && segment.intercept.abs() <= HUGE) {
                return Err(FitError::TooSteep);
            }
            (segment.from, segment.to) = (from, next.map_or(end, |next| segment.to.midpoint(next)).max(from));
            from = segment.to;
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Estimate {
    line: Line,
    slope_error: Option<f64>,
    intercept_error: Option<f64>,
}

fn with_intercept(points: &[Point]) -> Estimate {
    let moments = Moments::of(points);
    // Two points leave no freedom for statistics, and a spread of almost nothing has no decomposition.
    let has_statistics = points.len() > 2 && moments.xx > 1e-18;
    let errors = has_statistics.then(|| standard_errors(points, &moments)).flatten();
    let error = |index: usize| errors.map(|errors| errors[index]).filter(|error| error.is_finite());
    // The centred formula gives the coefficients, since it is exact where the samples are.
    Estimate { line: moments.line(), slope_error: error(1), intercept_error: error(0) }
}

/// The intercept's and the slope's. linregress decomposes the whole matrix, so a long log gets the closed form.
fn standard_errors(points: &[Point], moments: &Moments) -> Option<[f64; 2]> {
    if points.len() > QUICK_SAMPLES {
        let variance = moments.error() / (moments.n - 2.0);
        return Some(
            [variance / moments.n + variance * moments.mean_x.powi(2) / moments.xx, variance / moments.xx]
                .map(f64::sqrt),
        );
    }
    let rows: Vec<f64> = points.iter().flat_map(|point| [point.y, 1.0, point.x]).collect();
    linregress::fit_low_level_regression_model(&rows, points.len(), 3).ok()?.se().first_chunk().copied()
}

/// linregress needs an intercept, so this one is by hand.
fn through_origin(points: &[Point]) -> Estimate {
    let xx: f64 = points.iter().map(|point| point.x * point.x).sum();
    if xx == 0.0 {
        return with_intercept(points);
    }
    let line = Line { slope: points.iter().map(|point| point.x * point.y).sum::<f64>() / xx, intercept: 0.0 };
    let error: f64 = points.iter().map(|point| (point.y - line.at(point.x)).powi(2)).sum();
    let slope_error = (points.len() > 1).then(|| (error / (points.len() - 1) as f64 / xx).sqrt());
    Estimate { line, slope_error, intercept_error: None }
}
