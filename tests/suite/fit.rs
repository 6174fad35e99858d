use crate::support::*;
use animtune::{
    analysis::fit::{Fit, FitError, fit},
    preset::{FitModel, Sample},
};
use proptest::prelude::*;

const CLEAN: [(f64, f64); 8] =
    [(0.5, 2.1), (1.0, 3.4), (1.5, 4.8), (2.25, 7.2), (3.0, 9.2), (4.0, 12.3), (5.0, 14.9), (6.5, 19.45)];

fn samples(pairs: impl IntoIterator<Item = (f64, f64)>) -> Vec<Sample> {
    pairs.into_iter().map(|(velocity, rate)| Sample::new(velocity, rate)).collect()
}

fn auto(samples: &[Sample]) -> Fit {
    fit(samples, FitModel::Auto, "").unwrap()
}

/// `count` samples of `rate` from 0.5 to 9, with a little repeatable noise.
fn noisy(count: u32, rate: impl Fn(f64) -> f64) -> Vec<Sample> {
    let sample = |index: u32| {
        let velocity = 0.5 + 8.5 * f64::from(index) / f64::from(count - 1);
        (velocity, rate(velocity) + 0.01 * (f64::from(index).powi(2) * 1.7).sin())
    };
    samples((0..count).map(sample))
}

#[test]
fn a_clean_log_is_one_line_with_nothing_to_warn_of() {
    let all = samples(CLEAN);
    let found = auto(&all);
    let segment = &found.pieces[0].segment;
    assert_eq!((found.model, found.samples, segment.from, segment.to), (FitModel::Linear, 8, 0.5, 6.5));
    near(segment.slope, 2.897809, 1e-6);
    near(segment.intercept, 0.565880, 1e-6);
    near(found.r_squared, 0.999657, 1e-6);
    assert_eq!(found.warnings(&all, |index| index.to_string()), [""; 0]);
}

#[test]
fn standard_errors_are_the_textbooks() {
    // Sxx = 5 and Sxy = 4.5, so the slope is 0.9 and the squared error 0.7, with two degrees of freedom.
    let found = fit(&samples([(1.0, 1.0), (2.0, 2.0), (3.0, 2.0), (4.0, 4.0)]), FitModel::Linear, "").unwrap();
    near(found.pieces[0].slope_error.unwrap(), (0.35_f64 / 5.0).sqrt(), 1e-12);
    near(found.pieces[0].intercept_error.unwrap(), (0.35_f64 * (0.25 + 6.25 / 5.0)).sqrt(), 1e-12);
    near(found.residuals[2].unwrap(), -0.7, 1e-12);
}

#[test]
fn a_typo_is_named_and_is_neither_dropped_nor_given_a_segment() {
    let mut all = samples(CLEAN);
    all[4].anim_speed = 92.0;
    let found = auto(&all);
    assert_eq!((found.pieces.len(), found.samples), (1, 8));
    near(found.r_squared, 0.043092, 1e-6);
    assert_eq!(found.outliers.iter().map(|outlier| outlier.index).collect::<Vec<_>>(), [4]);
    all[4].off = true;
    let without = auto(&all);
    near(without.pieces[0].segment.slope, 2.897879, 1e-6);
    near(without.pieces[0].segment.intercept, 0.574146, 1e-6);
    assert_eq!(without.residuals[4], None);
}

#[test]
fn a_knee_is_two_segments_that_meet_however_dense_the_log() {
    for count in [18, 50_000] {
        let found = auto(&noisy(count, |v| if v < 2.75 { 0.8 * v } else { 2.2 + 0.06 * (v - 2.75) }));
        let [low, high] = &found.segments()[..] else { panic!("{:?}", found.segments()) };
        near(low.to, 2.75, 0.05);
        assert_eq!(low.to, high.from);
        near(low.at(low.to), high.at(high.from), 1e-9);
    }
}

#[test]
fn rates_that_drop_twice_are_three_separate_segments() {
    for count in [18, 50_000] {
        let found = auto(&noisy(count, |v| {
            v * if v < 2.7 {
                0.9
            } else if v < 5.7 {
                0.32
            } else {
                0.18
            }
        }));
        assert_eq!((found.model, found.pieces.len()), (FitModel::Piecewise, 3));
        for (segment, (slope, to)) in found.segments().iter().zip([(0.9, 2.7), (0.32, 5.7), (0.18, 9.0)]) {
            near(segment.slope, slope, 0.01);
            near(segment.to, to, 9.0 / f64::from(count));
        }
    }
}

#[test]
fn mere_noise_stays_one_line_with_a_warning() {
    let all = noisy(40, |_| 1.0);
    let found = auto(&all);
    assert_eq!(found.pieces.len(), 1);
    mentions(found.warnings(&all, |_| String::new()).concat(), &["poorly"]);
}

#[test]
fn a_bend_under_a_high_r_squared_gets_a_hint() {
    let found = auto(&noisy(12, |v| v + 0.06 * v * v));
    assert!(found.r_squared > 0.98 && found.curved);
    assert!(!auto(&noisy(12, |v| v)).curved);
}

#[test]
fn one_velocity_fits_only_through_the_origin() {
    let all = samples([(3.0, 9.1), (3.0, 9.3), (3.0, 9.2)]);
    mentions(fit(&all, FitModel::Auto, "").unwrap_err(), &["second velocity"]);
    let found = fit(&all, FitModel::Proportional, "").unwrap();
    near(found.pieces[0].segment.slope, 3.066667, 1e-6);
    assert_eq!(found.pieces[0].segment.intercept, 0.0);
    assert_eq!(fit(&samples([(0.0, 1.0)]), FitModel::Proportional, ""), Err(FitError::StandingStill));
    assert_eq!(fit(&[], FitModel::Auto, ""), Err(FitError::NoSamples));
    assert_eq!(fit(&samples(CLEAN)[..5], FitModel::Piecewise, ""), Err(FitError::TooFewForSegments(5)));
}

#[test]
fn two_samples_and_equal_rates_fit_exactly() {
    let two = auto(&samples([(1.0, 1.0), (3.0, 2.0)]));
    assert_eq!((two.pieces[0].segment.slope, two.r_squared, two.pieces[0].slope_error), (0.5, 1.0, None));
    assert_eq!(auto(&samples([(1.0, 0.1), (2.0, 0.1), (3.0, 0.1)])).r_squared, 1.0);
}

#[test]
fn each_named_clip_gets_a_line_of_its_own() {
    let mut all = samples([(1.0, 1.0), (2.5, 2.5), (2.0, 0.5), (4.0, 1.0)]);
    all[2..].iter_mut().for_each(|sample| sample.clip = "run".into());
    let found: Vec<_> = auto(&all).segments().into_iter().map(|s| (s.from, s.to, s.slope, s.clip)).collect();
    assert_eq!(found, [(1.0, 2.25, 1.0, String::new()), (2.25, 4.0, 0.25, "run".into())]);
    mentions(auto(&all).warnings(&all, |_| String::new()).concat(), &["same velocities", "2.250"]);
    assert_eq!(fit(&all, FitModel::Auto, "run").unwrap().pieces.len(), 1);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_fit_is_a_line_that_plays(
        rows in prop::collection::vec((0..12_i32, -5.0..50.0_f64, 0..5_usize), 0..30),
        scale in prop::sample::select(vec![1e-300, 1e-3, 1.0, 1e7]),
        model in prop::sample::select(vec![FitModel::Auto, FitModel::Linear, FitModel::Proportional, FitModel::Piecewise]),
        clips in 1..4_usize,
    ) {
        let mut all = samples(rows.iter().map(|row| (f64::from(row.0) * scale, row.1)));
        all.iter_mut().zip(&rows).for_each(|(sample, row)| sample.clip = ["", "a", "b"][row.2 % clips].into());
        if let Ok(found) = fit(&all, model, "") {
            prop_assert!(found.r_squared.is_finite() && found.r_squared <= 1.0 + 1e-9);
            let preset = preset_with("locomotion", serde_json::json!({ "segments": found.segments() }));
            prop_assert!(!preset.problems().iter().any(|problem| problem.is_error()), "{:?}", preset.problems());
        }
    }
}

#[test]
fn a_long_log_has_the_textbook_standard_errors() {
    use animtune::{
        analysis::fit::fit,
        preset::{FitModel, Sample},
    };
    // At x = 1 and 3, each y is 0.1 off the line: s² = 0.01 n / (n − 2), and Σ(x − x̄)² = n.
    let n = 8000.0_f64;
    let samples: Vec<_> = [(1.0, 0.1), (3.0, -0.1), (3.0, 0.1), (1.0, -0.1)]
        .repeat(2000)
        .into_iter()
        .map(|(x, miss)| Sample::new(x, 2.0 * x + miss))
        .collect();
    let (piece, s) = (fit(&samples, FitModel::Auto, "").unwrap().pieces.remove(0), (0.01 * n / (n - 2.0)).sqrt());
    near(piece.segment.slope, 2.0, 1e-12);
    near(piece.slope_error.unwrap(), s / n.sqrt(), 1e-12);
    near(piece.intercept_error.unwrap(), s * (5.0 / n).sqrt(), 1e-12);
}

#[test]
fn an_outlier_that_has_since_been_removed_is_not_described() {
    let all = samples(CLEAN.into_iter().chain([(4.5, 40.0)]));
    let (found, place) = (auto(&all), |index: usize| format!("sample {index}"));
    assert!(found.warnings(&all, place)[0].starts_with("sample 8"));
    assert!(found.warnings(&all[..8], place).iter().all(|warning| !warning.contains("outlier")));
}
