//! A curve as a CSS easing function.

use crate::{
    analysis::thinned,
    math::rounding::to_places,
    preset::{Curve, CurveKind, PresetError},
    runtime::Ease,
};

/// How far the CSS may be from the curve.
const TOLERANCE: f64 = 1e-3;
const SAMPLES: u16 = 2000;

/// A keyword or a `cubic-bezier` where one is the same curve, and otherwise `linear()` with as few stops as will do.
pub fn text(curve: &Curve) -> Result<String, PresetError> {
    let ease = Ease::new(curve)?;
    let bezier = |handles: [f64; 4]| {
        format!("cubic-bezier({})", handles.map(|handle| to_places(handle, 5).to_string()).join(", "))
    };
    match curve.kind {
        CurveKind::Linear => return Ok("linear".to_owned()),
        CurveKind::CubicBezier => return Ok(bezier(curve.bezier.to_array())),
        _ => {}
    }
    let keys =
        curve.keys.iter().filter(|_| curve.kind == CurveKind::Keys).flat_map(|key| [key.t - 1e-9, key.t, key.t + 1e-9]);
    let mut times: Vec<f64> =
        (0..=SAMPLES).map(|step| f64::from(step) / f64::from(SAMPLES)).chain(keys).map(|t| t.clamp(0.0, 1.0)).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let points: Vec<[f64; 2]> = times.into_iter().map(|t| [t, ease.at(t)]).collect();
    // With its handles at a third and two thirds, a Bézier is a cubic in t, which two values fix.
    let [first, second] = [ease.at(1.0 / 3.0), ease.at(2.0 / 3.0)];
    let handles =
        [1.0 / 3.0, 3.0 * first - 1.5 * second + 1.0 / 3.0, 2.0 / 3.0, 3.0 * second - 1.5 * first - 5.0 / 6.0];
    if points.iter().all(|&[t, value]| (crate::math::ease::bezier(handles, t) - value).abs() < 0.5 * TOLERANCE) {
        return Ok(bezier(handles));
    }
    let stop = |&[t, value]: &[f64; 2]| format!("{} {}%", to_places(value, 4), to_places(100.0 * t, 4));
    Ok(format!("linear({})", thinned(&points, 0.8 * TOLERANCE).iter().map(stop).collect::<Vec<_>>().join(", ")))
}
