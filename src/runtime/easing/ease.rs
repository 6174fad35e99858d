//! A curve, ready to play.

use crate::{
    math::ease::{self, Family, Way},
    preset::{Curve, CurveKey, CurveKind, PresetError, record::own_problems},
};
use std::sync::Arc;

#[derive(Clone, Debug)]
enum Form {
    Linear,
    Standard(Family, Way),
    Bezier([f64; 4]),
    Spring { damping: f64, cycles: f64 },
    Keys(Arc<[CurveKey]>),
    ClassicExpo,
    ClassicHop,
}

/// A compiled [`Curve`].
#[derive(Clone, Debug)]
pub struct Ease(Form);

impl Ease {
    /// Validates a curve and compiles it.
    pub fn new(curve: &Curve) -> Result<Self, PresetError> {
        let problems = own_problems("curve", curve, |curve, problems| curve.check_rules("curve", problems));
        PresetError::refuse_errors(problems).map(|()| Self::of_valid(curve))
    }

    pub(super) fn of_valid(curve: &Curve) -> Self {
        Self(match curve.kind {
            CurveKind::CubicBezier => Form::Bezier(curve.bezier.to_array()),
            CurveKind::Spring => Form::Spring { damping: curve.damping, cycles: curve.cycles },
            CurveKind::Keys => Form::Keys(curve.keys.as_slice().into()),
            CurveKind::ClassicExpo => Form::ClassicExpo,
            CurveKind::ClassicHop => Form::ClassicHop,
            _ => curve.standard().map_or(Form::Linear, |(family, way)| Form::Standard(family, way)),
        })
    }

    /// The value at `t`. It is exactly 0 up to a `t` of 0, and exactly 1 from 1 on, but for `classic_expo`.
    pub fn at(&self, t: f64) -> f64 {
        match &self.0 {
            _ if t <= 0.0 || t.is_nan() => 0.0,
            Form::ClassicExpo => 1.0 - (-8.0 * t.min(1.0)).exp2(),
            _ if t >= 1.0 => 1.0,
            Form::Linear => t,
            Form::Standard(family, way) => family.at(*way, t),
            Form::Bezier(handles) => ease::bezier(*handles, t),
            Form::Spring { damping, cycles } => ease::spring(*damping, *cycles, t),
            Form::ClassicHop => t.powf(1.5),
            Form::Keys(keys) => {
                let next = keys.partition_point(|key| key.t <= t);
                let (from, to) = (&keys[next - 1], &keys[next]);
                let (span, u) = (to.t - from.t, (t - from.t) / (to.t - from.t));
                // A Hermite span, as the straight line plus what each slope differs from it by.
                let rise = to.value - from.value;
                let bend = (1.0 - u) * (from.out_slope * span - rise) - u * (to.in_slope * span - rise);
                from.value + u * (rise + (1.0 - u) * bend)
            }
        }
    }

    /// Up by the curve, and down by its mirror.
    pub(crate) fn arch(&self, t: f64) -> f64 {
        self.at(ease::triangle(t))
    }

    /// An arch above zero, and then one below.
    pub(crate) fn wave(&self, t: f64) -> f64 {
        if t < 0.5 { self.arch(2.0 * t) } else { -self.arch(2.0 * t - 1.0) }
    }
}
