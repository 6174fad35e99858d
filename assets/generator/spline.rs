//! Smooth curves through a few values.

use animtune::math::{hermite_weights, smoothstep};

/// The value at `x` of a cubic spline through `keys`, which are `(x, value)` in order. Its slopes at the two ends are
/// given; each other slope is that of the parabola through a key and its neighbours.
pub fn through(keys: &[(f32, f32)], end_slopes: [f32; 2], x: f32) -> f32 {
    let last = keys.len() - 1;
    let span = |index: usize| keys[index + 1].0 - keys[index].0;
    let chord = |index: usize| (keys[index + 1].1 - keys[index].1) / span(index);
    let slope = |index: usize| match index {
        0 => end_slopes[0],
        _ if index == last => end_slopes[1],
        _ => (chord(index - 1) * span(index) + chord(index) * span(index - 1)) / (span(index - 1) + span(index)),
    };
    let index = keys.partition_point(|key| key.0 <= x).clamp(1, last) - 1;
    let [a, b, c, d] = hermite_weights((x - keys[index].0) / span(index));
    a * keys[index].1 + c * keys[index + 1].1 + span(index) * (b * slope(index) + d * slope(index + 1))
}

/// 0 below `from`, 1 above `to`, and an S between.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    smoothstep((x - from) / (to - from))
}
