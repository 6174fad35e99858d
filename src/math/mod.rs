//! Small formulas that the controllers share.

pub(crate) mod closest;
pub(crate) mod ease;
pub(crate) mod plan;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod rounding;
pub(crate) mod spline;
pub(crate) mod spring;
pub(crate) mod tree;
pub(crate) mod weights;

/// The share of a gap that is left after `dt` seconds, when it halves every `half_life` seconds whatever the frame
/// rate. A half-life of zero leaves nothing.
pub fn remaining(half_life: f32, dt: f32) -> f32 {
    if half_life > 0.0 { (-dt / half_life).exp2() } else { 0.0 }
}

/// Moves `value` toward `goal`, halving the gap every `half_life` seconds. A half-life of zero snaps.
pub fn decay(value: f32, goal: f32, half_life: f32, dt: f32) -> f32 {
    goal + (value - goal) * remaining(half_life, dt)
}

/// As [`decay`], for a goal that goes in a straight line from `from` to `to` during `dt`. It is exact, so cutting the
/// time up differently gives the same result.
pub fn decay_along(value: f32, from: f32, to: f32, half_life: f32, dt: f32) -> f32 {
    let exponent = f64::from(dt) * std::f64::consts::LN_2 / f64::from(half_life);
    // The share of the goal's move that the value still lags by: (1 − e^−x) / x.
    let lag = match exponent {
        _ if half_life <= 0.0 => 0.0,
        0.0 => 1.0,
        _ => -(-exponent).exp_m1() / exponent,
    };
    to + (value - from) * remaining(half_life, dt) - (to - from) * lag as f32
}

/// An S from 0 at `u` = 0 to 1 at `u` = 1, and flat outside.
pub fn smoothstep(u: f32) -> f32 {
    hermite_weights(u.clamp(0.0, 1.0))[2]
}

/// The weights of `[start, start tangent, end, end tangent]` on a cubic Hermite span, at `u` in [0, 1].
/// Tangents are per unit of `u`.
pub fn hermite_weights(u: f32) -> [f32; 4] {
    let (u2, u3) = (u * u, u * u * u);
    [2.0 * u3 - 3.0 * u2 + 1.0, u3 - 2.0 * u2 + u, 3.0 * u2 - 2.0 * u3, u3 - u2]
}

/// The turn from one angle to another the short way round, in degrees from −180 to 180.
pub(crate) fn short_way(from: f64, to: f64) -> f64 {
    to - from - ((to - from) / 360.0).round() * 360.0
}

/// As `value.rem_euclid(period)`, which is slow enough to show in a frame.
#[inline]
pub(crate) fn within_period(value: f64, period: f64) -> f64 {
    let left = value - (value / period) as i64 as f64 * period;
    if (0.0..period).contains(&left) { left } else { value.rem_euclid(period) }
}

/// A running count of cycles as a phase in [0, 1). Narrowing alone can round up to 1.
pub(crate) fn phase_of(cycles: f64) -> f32 {
    let phase = within_period(cycles, 1.0) as f32;
    if phase < 1.0 { phase } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_halves_each_half_life_however_the_time_is_cut() {
        let cut = (0..30).fold(8.0, |value, _| decay(value, 0.0, 0.25, 0.5 / 30.0));
        assert!((cut - 2.0).abs() < 1e-4);
        assert_eq!(decay(8.0, 0.0, 0.25, 0.5), 2.0);
    }

    #[test]
    fn a_value_lags_a_steady_ramp_by_its_time_constant() {
        let value = (0..100_u8)
            .map(f32::from)
            .fold(0.0, |value, step| decay_along(value, 0.2 * step, 0.2 * (step + 1.0), 0.3, 0.1));
        assert!((value - (20.0 - 2.0 * 0.3 / std::f32::consts::LN_2)).abs() < 1e-4);
    }

    #[test]
    fn a_half_life_of_zero_snaps_even_in_no_time() {
        assert_eq!(decay(8.0, 3.0, 0.0, 0.0), 3.0);
    }

    #[test]
    fn a_phase_never_reaches_one() {
        assert_eq!(phase_of(1.0 - 1e-12), 0.0);
        assert_eq!(phase_of(-0.25), 0.75);
    }
}
