//! How a value goes from 0 to 1 as time does.

use super::{
    Problem,
    record::{choice, record},
};
use crate::math::ease::{Family, Way};

pub(crate) const MOST_KEYS: usize = 2000;

choice! {
    /// A curve's formula.
    pub enum CurveKind {
        /// At an even speed.
        Linear = "linear",
        /// It starts with a quarter of a sine wave.
        InSine = "in_sine",
        /// It ends with a quarter of a sine wave.
        OutSine = "out_sine",
        /// It starts and ends with a quarter of a sine wave.
        InOutSine = "in_out_sine",
        /// It starts with t squared.
        InQuad = "in_quad",
        /// It ends with t squared.
        OutQuad = "out_quad",
        /// It starts and ends with t squared.
        InOutQuad = "in_out_quad",
        /// It starts with t cubed.
        InCubic = "in_cubic",
        /// It ends with t cubed.
        OutCubic = "out_cubic",
        /// It starts and ends with t cubed.
        InOutCubic = "in_out_cubic",
        /// It starts with t to the fourth.
        InQuart = "in_quart",
        /// It ends with t to the fourth.
        OutQuart = "out_quart",
        /// It starts and ends with t to the fourth.
        InOutQuart = "in_out_quart",
        /// It starts with t to the fifth.
        InQuint = "in_quint",
        /// It ends with t to the fifth.
        OutQuint = "out_quint",
        /// It starts and ends with t to the fifth.
        InOutQuint = "in_out_quint",
        /// It starts with an exponential.
        InExpo = "in_expo",
        /// It ends with an exponential.
        OutExpo = "out_expo",
        /// It starts and ends with an exponential.
        InOutExpo = "in_out_expo",
        /// It starts with a quarter of a circle.
        InCirc = "in_circ",
        /// It ends with a quarter of a circle.
        OutCirc = "out_circ",
        /// It starts and ends with a quarter of a circle.
        InOutCirc = "in_out_circ",
        /// It starts with an overshoot.
        InBack = "in_back",
        /// It ends with an overshoot.
        OutBack = "out_back",
        /// It starts and ends with an overshoot.
        InOutBack = "in_out_back",
        /// It starts with a dying swing.
        InElastic = "in_elastic",
        /// It ends with a dying swing.
        OutElastic = "out_elastic",
        /// It starts and ends with a dying swing.
        InOutElastic = "in_out_elastic",
        /// It starts with a bouncing ball.
        InBounce = "in_bounce",
        /// It ends with a bouncing ball.
        OutBounce = "out_bounce",
        /// It starts and ends with a bouncing ball.
        InOutBounce = "in_out_bounce",
        /// As CSS's cubic-bezier, through two handles.
        CubicBezier = "cubic_bezier",
        /// As a mass on a spring.
        Spring = "spring",
        /// Through keys drawn by hand.
        Keys = "keys",
        /// 1 − 2^(−8t), which ends at 0.996.
        ClassicExpo = "classic_expo",
        /// t^1.5, which gives a hop a cusp at its top.
        ClassicHop = "classic_hop",
    }
}

record! {
    /// The two handles of a cubic Bézier curve, as CSS has them.
    #[serde(default)]
    pub struct Bezier {
        /// The first handle's time.
        x1: f64 = 0.25 => X1("First time", Plain, 0.0, 1.0),
        /// The first handle's value.
        y1: f64 = 0.1 => Y1("First value", Plain, -100.0, 100.0),
        /// The second handle's time.
        x2: f64 = 0.25 => X2("Second time", Plain, 0.0, 1.0),
        /// The second handle's value.
        y2: f64 = 1.0 => Y2("Second value", Plain, -100.0, 100.0),
    }
}

record! {
    /// A point that a drawn curve goes through.
    #[serde(default)]
    pub struct CurveKey {
        /// Its time. Two keys with one time make a jump.
        t: f64 = 0.0 => T("Time", Plain, 0.0, 1.0),
        /// Its value.
        value: f64 = 0.0 => VALUE("Value", Plain, -100.0, 100.0),
        /// The curve's slope as it arrives.
        in_slope: f64 = 0.0 => IN_SLOPE("Slope in", Plain, -1e9, 1e9),
        /// The curve's slope as it leaves.
        out_slope: f64 = 0.0 => OUT_SLOPE("Slope out", Plain, -1e9, 1e9),
    }
}

record! {
    /// An easing curve. Each kind reads only its own parameters.
    #[serde(default)]
    pub struct Curve {
        /// Its formula.
        kind: CurveKind = CurveKind::Linear,
        /// How many times an expo or an elastic ease halves.
        exponent: f64 = 10.0 => EXPONENT("Exponent", Plain, 0.1, 60.0),
        /// How far a back ease overshoots: 1.70158 is a tenth.
        overshoot: f64 = 1.70158 => OVERSHOOT("Overshoot", Plain, 0.0, 50.0),
        /// How wide an elastic ease swings.
        amplitude: f64 = 1.0 => AMPLITUDE("Amplitude", Plain, 1.0, 20.0),
        /// The share of the time that one swing of an elastic ease takes.
        period: f64 = 0.3 => PERIOD("Period", Plain, 0.02, 4.0),
        /// A spring's damping ratio. From 1 it does not overshoot.
        damping: f64 = 0.4 => DAMPING("Damping", Plain, 0.0, 4.0),
        /// How many times a spring would swing with no damping.
        cycles: f64 = 2.5 => CYCLES("Cycles", Plain, 0.1, 50.0),
        /// A cubic Bézier's handles.
        bezier: Bezier = Bezier::default(),
        /// Drawn keys in order of time, from (0, 0) to (1, 1).
        keys: Vec<CurveKey> = Vec::new(),
    }
}

impl From<CurveKind> for Curve {
    fn from(kind: CurveKind) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl Bezier {
    pub(crate) fn to_array(&self) -> [f64; 4] {
        [self.x1, self.y1, self.x2, self.y2]
    }
}

impl Curve {
    /// The family and the way of one of the thirty standard eases, which follow `Linear` in threes.
    pub(crate) fn standard(&self) -> Option<(Family, Way)> {
        let Self { exponent, overshoot, amplitude, period, .. } = *self;
        let index = (self.kind as usize).checked_sub(1)?;
        let family = match index / 3 {
            0 => Family::Sine,
            power @ 1..=4 => Family::Power(power as i32 + 1),
            5 => Family::Expo { exponent },
            6 => Family::Circ,
            7 => Family::Back { overshoot },
            8 => Family::Elastic { exponent, amplitude, period },
            9 => Family::Bounce,
            _ => return None,
        };
        Some((family, [Way::In, Way::Out, Way::InOut][index % 3]))
    }

    pub(crate) fn check_rules(&self, path: &str, problems: &mut Vec<Problem>) {
        let is_at = |key: Option<&CurveKey>, end: f64| key.is_some_and(|key| key.t == end && key.value == end);
        let cause = if self.kind != CurveKind::Keys {
            return;
        } else if let Err(cause) = super::limits::Limit("keys", MOST_KEYS).check(self.keys.len()) {
            cause.to_string()
        } else if !(is_at(self.keys.first(), 0.0) && is_at(self.keys.last(), 1.0)) {
            "the first key must have a t and a value of 0, and the last of 1".to_owned()
        } else if let Some(index) = self.keys.windows(2).position(|pair| pair[0].t > pair[1].t) {
            format!("time goes back at key {}; sort the keys", index + 1)
        } else {
            return;
        };
        problems.push(Problem::error(format!("{path}.keys"), cause));
    }
}
