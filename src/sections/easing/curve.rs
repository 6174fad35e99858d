//! Changes to a curve: its kind, and its drawn keys.

use crate::{
    analysis::thinned,
    math::rounding::to_places,
    preset::{Curve, CurveKey, CurveKind},
    runtime::Ease,
};

/// Keys that are moved or drawn keep this far apart in time.
const APART: f64 = 0.005;

fn key(t: f64, value: f64, slope: f64) -> CurveKey {
    let slope = to_places(slope.clamp(-1e3, 1e3), 3);
    CurveKey {
        t: to_places(t, 4),
        value: to_places(value.clamp(-100.0, 100.0), 4),
        in_slope: slope,
        out_slope: slope,
        ..CurveKey::default()
    }
}

fn key_on(ease: &Ease, t: f64) -> CurveKey {
    let [before, after] = [(t - APART).max(0.0), (t + APART).min(1.0)];
    key(t, if t == 1.0 { 1.0 } else { ease.at(t) }, (ease.at(after) - ease.at(before)) / (after - before))
}

/// Makes it another kind. Keys that have not been drawn yet start as the shape that it had.
pub fn set_kind(curve: &mut Curve, kind: CurveKind) {
    if kind == CurveKind::Keys && Ease::new(&Curve { kind, ..curve.clone() }).is_err() {
        let Ok(ease) = Ease::new(curve).or_else(|_| Ease::new(&Curve::default())) else { return };
        let points: Vec<[f64; 2]> = (0..=100).map(|step| f64::from(step) / 100.0).map(|t| [t, ease.at(t)]).collect();
        curve.keys = thinned(&points, 0.05).into_iter().map(|[t, _]| key_on(&ease, t)).collect();
    }
    curve.kind = kind;
}

/// Adds a key, with the slope that the curve has there. Gives its index, unless another key is too near.
pub fn add_key(curve: &mut Curve, [t, value]: [f64; 2]) -> Option<usize> {
    let is_clear = (0.0..1.0).contains(&t) && curve.keys.iter().all(|key| (key.t - t).abs() >= APART);
    let slope = key_on(&Ease::new(curve).ok().filter(|_| is_clear)?, t).in_slope;
    let index = curve.keys.partition_point(|key| key.t < t);
    curve.keys.insert(index, key(t, value, slope));
    Some(index)
}

/// Whether a key is neither the first nor the last, which stay at (0, 0) and (1, 1).
pub fn is_inner(curve: &Curve, index: usize) -> bool {
    index > 0 && index + 1 < curve.keys.len()
}

/// Moves an inner key, no further than its neighbours.
pub fn move_key(curve: &mut Curve, index: usize, [t, value]: [f64; 2]) {
    if is_inner(curve, index) {
        let [before, after] = [index - 1, index + 1].map(|other| curve.keys[other].t);
        let moved = key(t.max(before + APART).min(after - APART), value, 0.0);
        (curve.keys[index].t, curve.keys[index].value) = (moved.t.max(before).min(after), moved.value);
    }
}

/// Moves the inner ones of some keys together, until one of them meets a key that stays.
pub fn shift_keys(curve: &mut Curve, keys: &[usize], [mut later, higher]: [f64; 2]) {
    let moved: Vec<usize> = keys.iter().copied().filter(|&index| is_inner(curve, index)).collect();
    for &index in &moved {
        let room_to = |other: usize| ((curve.keys[other].t - curve.keys[index].t).abs() - APART).max(0.0);
        if !moved.contains(&(index - 1)) {
            later = later.max(-room_to(index - 1));
        }
        if !moved.contains(&(index + 1)) {
            later = later.min(room_to(index + 1));
        }
    }
    for index in moved {
        let shifted = key(curve.keys[index].t + later, curve.keys[index].value + higher, 0.0);
        curve.keys[index].t = shifted.t;
        curve.keys[index].value = shifted.value;
    }
}

/// Redraws the part of the curve that a freehand stroke covers, in either direction.
pub fn draw(curve: &mut Curve, stroke: &[[f64; 2]]) {
    let mut stroke = stroke.to_vec();
    if stroke.first().zip(stroke.last()).is_some_and(|(first, last)| first[0] > last[0]) {
        stroke.reverse();
    }
    // A curve has one value at a time, so what goes backward is left out, as is what crowds an end.
    let mut reached = 4.0 * APART;
    stroke.retain(|&[t, _]| {
        let is_onward = t >= reached && t <= 1.0 - 4.0 * APART;
        reached = if is_onward { t + APART } else { reached };
        is_onward
    });
    let drawn = thinned(&stroke, 0.03);
    let [[from, _], .., [to, _]] = drawn[..] else { return };
    let start = curve.keys.partition_point(|key| key.t < from - APART).max(1);
    let end = curve.keys.partition_point(|key| key.t <= to + APART).min(curve.keys.len().saturating_sub(1));
    // The slope is the stroke's own over a short way either side, which evens out a shaky hand.
    let drawn_key = |&[t, value]: &[f64; 2]| {
        let own = stroke.partition_point(|point| point[0] < t);
        let before = stroke.partition_point(|point| point[0] < t - 4.0 * APART).min(own.saturating_sub(1));
        let after =
            (stroke.partition_point(|point| point[0] <= t + 4.0 * APART) - 1).max(own + 1).min(stroke.len() - 1);
        key(t, value, (stroke[after][1] - stroke[before][1]) / (stroke[after][0] - stroke[before][0]))
    };
    if start <= end {
        curve.keys.splice(start..end, drawn.iter().map(drawn_key));
    }
}
