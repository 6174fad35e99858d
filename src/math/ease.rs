//! The formulas of easing curves, for `t` from 0 to 1.

use std::f64::consts::{FRAC_PI_2, TAU};

/// The ten families of Robert Penner's eases, each with its parameters.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Family {
    Sine,
    Power(i32),
    Expo { exponent: f64 },
    Circ,
    Back { overshoot: f64 },
    Elastic { exponent: f64, amplitude: f64, period: f64 },
    Bounce,
}

/// The end at which an ease is slow.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Way {
    In,
    Out,
    InOut,
}

impl Family {
    pub fn at(self, way: Way, t: f64) -> f64 {
        match way {
            Way::In => self.easing_in(t),
            Way::Out => 1.0 - self.easing_in(1.0 - t),
            Way::InOut if t < 0.5 => 0.5 * self.for_half().easing_in(2.0 * t),
            Way::InOut => 1.0 - 0.5 * self.for_half().easing_in(2.0 - 2.0 * t),
        }
    }

    /// Penner widens these two, so that half an ease overshoots as far, and swings about as fast, as a whole one.
    fn for_half(self) -> Self {
        match self {
            Self::Back { overshoot } => Self::Back { overshoot: 1.525 * overshoot },
            Self::Elastic { exponent, amplitude, period } => {
                Self::Elastic { exponent, amplitude, period: 1.5 * period }
            }
            other => other,
        }
    }

    fn easing_in(self, t: f64) -> f64 {
        match self {
            Self::Sine => 1.0 - (FRAC_PI_2 * t).cos(),
            Self::Power(power) => t.powi(power),
            // 2^(k(t − 1)) starts at 2^−k, so it is stretched to start at 0.
            Self::Expo { exponent } => ((exponent * t).exp2() - 1.0) / (exponent.exp2() - 1.0),
            Self::Circ => 1.0 - (1.0 - t * t).sqrt(),
            Self::Back { overshoot } => t * t * (t + overshoot * (t - 1.0)),
            Self::Elastic { exponent, amplitude, period } => {
                let phase = amplitude.recip().asin();
                let swing = |left: f64| amplitude * (-exponent * left).exp2() * (TAU * left / period + phase).sin();
                // What has not died away at the far end is taken out evenly.
                swing(1.0 - t) - (1.0 - t) * swing(1.0)
            }
            Self::Bounce => {
                // Four arcs of one fall, each half as long as the last, in elevenths of the time.
                let time = 11.0 * (1.0 - t);
                let arcs = [(0.0, 4.0), (6.0, 2.0), (9.0, 1.0), (10.5, 0.5)];
                let heights = arcs.map(|(top, half): (f64, f64)| (half * half - (time - top).powi(2)) / 16.0);
                heights.into_iter().fold(0.0, f64::max)
            }
        }
    }
}

/// The height at `t` of the Bézier curve from (0, 0) to (1, 1) through two handles, whose x must be from 0 to 1.
pub(crate) fn bezier([x1, y1, x2, y2]: [f64; 4], t: f64) -> f64 {
    let along = |first: f64, second: f64, u: f64| 3.0 * u * (1.0 - u) * ((1.0 - u) * first + u * second) + u * u * u;
    // Halving is sure even where the curve stands upright and Newton's method is not.
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..40 {
        let middle = 0.5 * (low + high);
        *(if along(x1, x2, middle) < t { &mut low } else { &mut high }) = middle;
    }
    along(y1, y2, 0.5 * (low + high))
}

/// A mass on a spring, let go from 0 toward 1. Undamped it would swing `cycles` times; a `damping` of 1 is critical. What
/// is left of the gap at the end is closed smoothly.
pub(crate) fn spring(damping: f64, cycles: f64, t: f64) -> f64 {
    let gap = |t: f64| {
        let (angle, root) = (TAU * cycles * t, (1.0 - damping * damping).abs().sqrt());
        if root < 1e-4 {
            (-angle).exp() * (1.0 + angle)
        } else if damping < 1.0 {
            (-damping * angle).exp() * ((root * angle).cos() + damping / root * (root * angle).sin())
        } else {
            let [slow, fast] = [damping - root, damping + root];
            (fast * (-slow * angle).exp() - slow * (-fast * angle).exp()) / (2.0 * root)
        }
    };
    1.0 - gap(t) + gap(1.0) * t * t * (3.0 - 2.0 * t)
}

/// From 0 up to 1 and back, as `t` goes from 0 to 1.
pub(crate) fn triangle(t: f64) -> f64 {
    1.0 - (2.0 * t - 1.0).abs()
}
