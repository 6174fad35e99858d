//! Takes a clip's travel and its turning out, and gives travel to a clip that has none.

use super::frames::{Frames, Station, common_carrier};
use crate::{
    clips::smoothing::Window,
    math::plan::{bearing, wrapped},
};
use glam::{Affine3A, Vec2, Vec3};
use std::{
    iter::Sum,
    ops::{Div, Mul, Sub},
};

/// A path is smoothed this far either way, twice, which leaves out the sway of a step.
const SMOOTHING_SECONDS: f32 = 0.35;
/// As shares of the body's height: a path that keeps this near to an even, straight line is one,
const STRAIGHT_WITHIN: f32 = 0.1;
/// and one that is shorter than this is no travel.
const SHORTEST_TRAVEL: f32 = 0.05;
/// In radians. A smaller turn is drift.
pub(super) const LEAST_TURN: f32 = 0.35;
/// In radians: travel that is this near to the way that the hips face goes straight ahead,
const AHEAD: f32 = 0.45;
/// and hips that are further than this from the model's facing are not just in a stance.
const WIDEST_STANCE: f32 = 0.9;

/// The body's way over the ground without its sway, at each frame. A loop's is even, so that its ends still meet.
pub(super) fn path(frames: &Frames<'_>, loops: bool) -> Vec<Station> {
    let stations = frames.stations();
    let window = Window { radius: frames.in_seconds(SMOOTHING_SECONDS), loops: false };
    let places = smoothed(&stations.iter().map(|station| station.place).collect::<Vec<_>>(), window);
    let headings = smoothed(&stations.iter().map(|station| station.heading).collect::<Vec<_>>(), window);
    let mean_heading = headings.iter().sum::<f32>() / headings.len() as f32;
    let (first, last) = (stations[0], stations[frames.last()]);
    let turn = last.heading - first.heading;
    let turns = if loops {
        turn.abs() > LEAST_TURN
    } else {
        headings.iter().any(|heading| (heading - mean_heading).abs() > LEAST_TURN)
    };
    if loops && turns {
        return arc(first, last, frames.last());
    }

    let share = |frame: usize| frame as f32 / frames.last() as f32;
    let on_line = |frame: usize| first.place.lerp(last.place, share(frame));
    let sway =
        (0..stations.len()).map(|frame| stations[frame].place - on_line(frame)).sum::<Vec2>() / stations.len() as f32;
    let is_near_line =
        |frame: usize| places[frame].distance(on_line(frame) + sway) < STRAIGHT_WITHIN * frames.subject.height;
    let is_straight = loops || (0..stations.len()).all(is_near_line);
    let station = |frame: usize| Station {
        place: if is_straight { on_line(frame) + sway } else { places[frame] },
        heading: if turns { headings[frame] } else { mean_heading },
    };
    (0..stations.len()).map(station).collect()
}

/// Smoothed, with each end carried on as it was going, so that the ends stay where they are.
fn smoothed<T>(values: &[T], window: Window) -> Vec<T>
where
    T: Copy + Sum + Div<f32, Output = T> + Mul<f32, Output = T> + Sub<Output = T>,
{
    let last = values.len() - 1;
    let window = Window { radius: window.radius.min(last / 2), ..window };
    let margin = 2 * window.radius;
    let before = (1..=margin).rev().map(|away| values[0] * 2.0 - values[away]);
    let after = (1..=margin).map(|away| values[last] * 2.0 - values[last - away]);
    let extended: Vec<T> = before.chain(values.iter().copied()).chain(after).collect();
    window.smooth(&extended)[margin..=margin + last].to_vec()
}

/// From one station to another, at an even speed and an even rate of turn.
pub(super) fn arc(first: Station, last: Station, spans: usize) -> Vec<Station> {
    let turn = last.heading - first.heading;
    // As complex numbers, in which a turn about Y is a turn the other way.
    let swept = |share: f32| Vec2::from_angle(-turn * share) - Vec2::X;
    let whole = swept(1.0);
    let station = |frame: usize| {
        let share = frame as f32 / spans as f32;
        let curved = swept(share).rotate(Vec2::new(whole.x, -whole.y)) / whole.length_squared();
        let part = if whole.length() > 0.01 { curved } else { Vec2::X * share };
        Station { place: first.place + part.rotate(last.place - first.place), heading: first.heading + turn * share }
    };
    (0..=spans).map(station).collect()
}

/// The way that the body is taken to face at the start of `path`: the model's own, unless it plainly faces another.
fn ahead(frames: &Frames<'_>, path: &[Station], facing: f32) -> f32 {
    let (first, last) = (path[0], path[path.len() - 1]);
    let travel = last.place - first.place;
    let goes_ahead = first.heading == last.heading
        && travel.length() > SHORTEST_TRAVEL * frames.subject.height
        && wrapped(bearing(travel) - first.heading).abs() < AHEAD;
    match frames.subject.rig.plan {
        None => facing,
        Some(_) if goes_ahead => bearing(travel),
        Some(_) if wrapped(first.heading - facing).abs() > WIDEST_STANCE => first.heading,
        Some(_) => facing,
    }
}

/// Where the body stands when it is in place.
fn home(frames: &Frames<'_>, path: &[Station]) -> Vec2 {
    let is_at_home = path.iter().all(|station| station.place.length() < 2.0 * STRAIGHT_WITHIN * frames.subject.height);
    if is_at_home { path[0].place } else { frames.subject.rig.home() }
}

/// Keeps the body at the model's origin, facing `facing`.
pub fn take_out(frames: &mut Frames<'_>, loops: bool, facing: f32) {
    let path = path(frames, loops);
    let stance = path[0].heading - ahead(frames, &path, facing);
    let standing = Station { place: home(frames, &path), heading: facing + stance }.matrix();
    for (frame, station) in path.iter().enumerate() {
        frames.move_body(frame, standing * station.matrix().inverse());
    }
}

/// Has a piece of a take start at the model's origin, facing `facing`. It travels as it did.
pub fn bring_home(frames: &mut Frames<'_>, loops: bool, facing: f32) {
    let path = path(frames, loops);
    let start = Station { place: path[0].place, heading: ahead(frames, &path, facing) };
    let by = Station { place: home(frames, &path), heading: facing }.matrix() * start.matrix().inverse();
    for frame in 0..frames.poses.len() {
        frames.move_body(frame, by);
    }
}

/// Moves the body on at a velocity, in its own units. That goes on the joint above the hips, where engines look for it.
pub fn add(frames: &mut Frames<'_>, velocity: Vec2) {
    let skeleton = frames.skeleton();
    let hips = frames.subject.rig.plan.as_ref().map(|plan| plan.trunk.hips);
    let mut carriers = frames.carriers.clone();
    if let Some(&first) = carriers.first() {
        let top = common_carrier(skeleton, &carriers, first);
        let root = if Some(top) == hips { skeleton.parent(top).unwrap_or(top) } else { top };
        if carriers.iter().all(|&carrier| skeleton.carries(root, carrier)) {
            carriers = vec![root];
        }
    }
    frames.carriers = carriers;
    for frame in 0..frames.poses.len() {
        let moved = velocity * frame as f32 * frames.step_seconds;
        frames.move_body(frame, Affine3A::from_translation(Vec3::new(moved.x, 0.0, moved.y)));
    }
}
