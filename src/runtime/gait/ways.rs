//! Chooses the cycles for a speed and a direction.
//!
//! Cycles that go one way are blended by speed. Two ways that are close are blended by direction. Across a wider gap
//! the nearer way is played alone, since a blend would cross the legs, and the legs are turned for the rest.

use super::cycle::Cycle;
use crate::math::plan::{bearing, toward, wrapped};
use glam::Vec2;
use std::f32::consts::{PI, TAU};

// These are in radians.

/// Cycles that go within this of each other go one way.
const SAME_WAY: f32 = 0.5;
/// Ways that are further apart than this are not blended.
const WIDEST_BLEND: f32 = 100.0 * PI / 180.0;
/// Within this of a way, it is played alone.
const ALONE_WITHIN: f32 = 10.0 * PI / 180.0;
/// Of two ways that are not blended, the one that plays is kept until the other is this much nearer.
const KEPT_BY: f32 = 20.0 * PI / 180.0;

/// A way is passed over at speeds that are this many times its fastest cycle's, where the forward way is faster; and
/// likewise at the slow end.
const MOST_STRETCH: f32 = 1.6;
/// A way that plays is kept for this many times as far, so that it does not flicker.
const KEPT_STRETCH: f32 = 1.15;
/// A gait that has taken over at a threshold is kept down to this share of it, for the same reason.
const KEPT_THRESHOLD: f32 = 0.92;

#[derive(Clone, Debug)]
struct Way {
    direction: f32,
    /// Slowest first; for a line, one for each segment.
    cycles: Vec<usize>,
    /// The speeds at which it is played.
    speeds: [f32; 2],
    /// Whether it was played the last time.
    is_playing: bool,
    /// The cycle that has taken over at its threshold, if one has.
    taken_over: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Ways {
    /// The forward way is the first.
    ways: Vec<Way>,
}

/// What is asked for.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub speed: f32,
    /// From the way that the character faces.
    pub direction: f32,
    /// For a line, which segment plays.
    pub segment: Option<usize>,
}

impl Way {
    fn new(direction: f32, cycles: Vec<usize>) -> Self {
        Self { direction, cycles, speeds: [0.0, f32::INFINITY], is_playing: false, taken_over: None }
    }

    fn suits(&self, speed: f32) -> bool {
        let slack = if self.is_playing { KEPT_STRETCH } else { 1.0 };
        (self.speeds[0] / slack..=self.speeds[1] * slack).contains(&speed)
    }

    /// Adds `weight`, shared between the two cycles whose blend has the speed.
    fn share(&mut self, cycles: &[Cycle], wanted: Wanted, weight: f32, shares: &mut [f32]) {
        let last = self.cycles.len() - 1;
        if let Some(segment) = wanted.segment {
            shares[self.cycles[segment.min(last)]] += weight;
            return;
        }
        let next = self.cycles.partition_point(|&cycle| cycles[cycle].speed() <= wanted.speed);
        let (slow, fast) = (self.cycles[next.saturating_sub(1)], self.cycles[next.min(last)]);
        // A blend goes the blend of the strides in the blend of the times.
        let shortfall = |cycle: usize| wanted.speed * cycles[cycle].seconds - cycles[cycle].stride;
        let mut to_fast = share_of(shortfall(slow), shortfall(slow) - shortfall(fast));
        if let Some(threshold) = cycles[fast].threshold() {
            let kept = if self.taken_over == Some(fast) { KEPT_THRESHOLD } else { 1.0 };
            to_fast = f32::from(wanted.speed >= kept * threshold);
        }
        self.taken_over = Some(if to_fast > 0.0 { fast } else { slow });
        shares[slow] += weight * (1.0 - to_fast);
        shares[fast] += weight * to_fast;
    }
}

impl Ways {
    /// A line's cycle for each segment, forward and then, if there are any, backward.
    pub fn of_line(forward: Vec<usize>, backward: Vec<usize>) -> Self {
        let mut ways = vec![Way::new(0.0, forward), Way::new(PI, backward)];
        ways.retain(|way| !way.cycles.is_empty());
        Self { ways }
    }

    /// The set has `cycles` from `first` on, and that one goes forward.
    pub fn of_set(cycles: &[Cycle], first: usize) -> Self {
        let mut ways: Vec<Way> = Vec::new();
        for (index, cycle) in cycles.iter().enumerate().skip(first) {
            match ways.iter_mut().find(|way| is_same_way(way.direction, cycle.direction)) {
                Some(way) => way.cycles.push(index),
                None => ways.push(Way::new(cycle.direction, vec![index])),
            }
        }
        for way in &mut ways {
            way.cycles.sort_by(|&a, &b| cycles[a].speed().total_cmp(&cycles[b].speed()));
        }
        let range = |way: &Way| [0, way.cycles.len() - 1].map(|end| cycles[way.cycles[end]].speed());
        let [slowest, fastest] = range(&ways[0]);
        for way in &mut ways {
            let [from, to] = range(way);
            if from > MOST_STRETCH * slowest {
                way.speeds[0] = from / MOST_STRETCH;
            }
            if to * MOST_STRETCH < fastest {
                way.speeds[1] = to * MOST_STRETCH;
            }
        }
        Self { ways }
    }

    /// Sets each cycle's share, and gives the direction that those go together.
    pub fn choose(&mut self, cycles: &[Cycle], wanted: Wanted, shares: &mut [f32]) -> f32 {
        let (left, to_left) = self.nearest(wanted, 1.0);
        let (right, to_right) = self.nearest(wanted, -1.0);
        let gap = to_left + to_right;
        let left_weight = if left == right {
            1.0
        } else if gap <= WIDEST_BLEND {
            share_of(to_right - ALONE_WITHIN, gap - 2.0 * ALONE_WITHIN)
        } else {
            let kept = |way: usize| if self.ways[way].is_playing { KEPT_BY } else { 0.0 };
            // From a standstill, a step straight to the side is taken forward.
            let is_ahead = |way: usize| if way == 0 { KEPT_BY / 4.0 } else { 0.0 };
            f32::from(to_left - kept(left) - is_ahead(left) < to_right - kept(right) - is_ahead(right))
        };
        for way in &mut self.ways {
            way.is_playing = false;
        }
        shares.fill(0.0);
        for (way, weight) in [(left, left_weight), (right, 1.0 - left_weight)] {
            if weight > 0.0 {
                self.ways[way].is_playing = true;
                self.ways[way].share(cycles, wanted, weight, shares);
            }
        }
        let [left, right] = [left, right].map(|way| self.ways[way].direction);
        match left_weight {
            1.0 => left,
            0.0 => right,
            _ => bearing(Vec2::lerp(toward(right), toward(left), left_weight)),
        }
    }

    /// The slowest cycle that goes forward.
    pub fn slowest(&self) -> usize {
        self.ways[0].cycles[0]
    }

    /// Forgets which ways were playing.
    pub fn rest(&mut self) {
        for way in &mut self.ways {
            way.is_playing = false;
        }
    }

    /// Goes on with the ways that `old` was playing.
    pub fn resume(&mut self, old: &Self) {
        for way in &mut self.ways {
            way.is_playing = old.ways.iter().any(|old| old.is_playing && is_same_way(old.direction, way.direction));
        }
    }

    /// The first way that suits the speed, going round to the left (1) or the right (−1), and the angle to it.
    fn nearest(&self, wanted: Wanted, side: f32) -> (usize, f32) {
        let mut nearest = (0, f32::INFINITY);
        for (index, way) in self.ways.iter().enumerate().filter(|(_, way)| way.suits(wanted.speed)) {
            let angle = wrapped(side * (way.direction - wanted.direction));
            let angle = if angle < 0.0 { angle + TAU } else { angle };
            if angle < nearest.1 {
                nearest = (index, angle);
            }
        }
        nearest
    }
}

pub(super) fn is_same_way(a: f32, b: f32) -> bool {
    wrapped(a - b).abs() < SAME_WAY
}

/// From 0 to 1, and 0 for no part of nothing.
fn share_of(part: f32, whole: f32) -> f32 {
    let share = part / whole;
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}
