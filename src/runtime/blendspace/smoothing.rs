//! How the axes follow their inputs, or the rates of other axes. It runs at every tick, so it takes four axes at once.

use crate::{
    math::{decay_along, weights::Place},
    preset::Axis,
};
use glam::{BVec4A, Vec4};
use std::f32::consts::LN_2;

/// Below this exponent, which a tick seldom passes, the series for the lag is exact in an `f32`.
const SMALL_EXPONENT: f32 = 0.1;

#[derive(Debug)]
pub(super) struct Smoothing {
    groups: Vec<Group>,
}

/// Four axes. One that the space lacks is held at zero.
#[derive(Debug)]
struct Group {
    min: Vec4,
    max: Vec4,
    is_input: BVec4A,
    /// An input's two are the same.
    rise_half_life: Vec4,
    fall_half_life: Vec4,
}

impl Smoothing {
    pub fn new(axes: &[Axis]) -> Self {
        Self { groups: axes.chunks(4).map(Group::new).collect() }
    }

    /// Moves `values` on by `dt`, in which the inputs go evenly from `from` to `to`. A rate's axis heads for its goal.
    #[inline]
    pub fn follow(&self, values: &mut Place, [from, to, goals]: [&Place; 3], dt: f32) {
        let first = |place: &Place| Vec4::from_slice(place);
        let second = |place: &Place| Vec4::new(place[4], place[5], 0.0, 0.0);
        if let Some(group) = self.groups.first() {
            group.follow([&*values, from, to, goals].map(first), dt).write_to_slice(values);
        }
        if let Some(group) = self.groups.get(1) {
            let followed = group.follow([&*values, from, to, goals].map(second), dt);
            values[4..].copy_from_slice(&followed.to_array()[..2]);
        }
    }
}

impl Group {
    fn new(axes: &[Axis]) -> Self {
        let lanes = |spare: f32, of: fn(&Axis) -> f64| {
            Vec4::from(std::array::from_fn(|lane| axes.get(lane).map_or(spare, |axis| of(axis) as f32)))
        };
        Self {
            min: lanes(0.0, |axis| axis.min),
            max: lanes(0.0, |axis| axis.max),
            is_input: BVec4A::from(std::array::from_fn(|lane| axes.get(lane).is_some_and(Axis::is_input))),
            rise_half_life: lanes(1.0, |axis| if axis.is_input() { axis.half_life } else { axis.rise_half_life }),
            fall_half_life: lanes(1.0, |axis| if axis.is_input() { axis.half_life } else { axis.fall_half_life }),
        }
    }

    /// [`decay_along`] for each.
    #[inline(always)]
    fn follow(&self, [value, from, to, goal]: [Vec4; 4], dt: f32) -> Vec4 {
        let clamped = |own: Vec4| own.max(self.min).min(self.max);
        let [from, to] = [from, to].map(|input| Vec4::select(self.is_input, clamped(input), goal));
        let is_rising = (goal * (goal - value)).cmpgt(Vec4::ZERO);
        let [rising, falling] = [self.rise_half_life, self.fall_half_life].map(|half_life| LN_2 * dt / half_life);
        let x = Vec4::select(is_rising, rising, falling);
        if !x.cmplt(Vec4::splat(SMALL_EXPONENT)).all() {
            let half_life = Vec4::select(is_rising, self.rise_half_life, self.fall_half_life);
            let one = |lane: usize| decay_along(value[lane], from[lane], to[lane], half_life[lane], dt);
            return clamped(Vec4::from(std::array::from_fn(one)));
        }
        // (1 − e^−x) / x
        let lag = (1.0 - 0.5 * x) + x * x * ((1.0 / 6.0 - x * (1.0 / 24.0)) + x * x * (1.0 / 120.0));
        clamped(to + (value - from) * (1.0 - x * lag) - (to - from) * lag)
    }
}
