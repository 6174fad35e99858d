//! Where a toe is held on the ground, and how it is let go.

use crate::clips::smoothing::frame_within;
use crate::{
    analysis::{
        gait::{Contact, Gait, Leg},
        slide,
    },
    math::smoothstep,
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::ops::RangeInclusive;

/// A toe that goes over the ground more than this many times as fast as the body is swinging.
const FASTEST_DRAG: f32 = 1.4;

/// As a share of a cycle: how long a shift takes to fade, which is most of a swing.
const FADE: f32 = 0.3;
/// As a share of a cycle: how long a shift's velocity takes to fade. A pin grows by no more than this at either end.
const COAST: f32 = 0.12;

/// A loop's pins are laid out for these laps, so that each frame of lap 0 has one before and one after it. A contact
/// may run on into the lap after its own.
const LAPS: RangeInclusive<Frame> = -2..=1;

/// Counted from the clip's start. In a loop it may be in an earlier or a later lap.
type Frame = isize;

const EARLIER: Frame = -1;
const LATER: Frame = 1;

/// A run of frames in which a toe is held at one place on the ground.
struct Pin {
    first: Frame,
    last: Frame,
    anchor: Vec2,
}

/// How far the toe must be moved over the ground at each frame, in metres.
pub fn toe_shifts(gait: &Gait, leg: &Leg, ground_velocity: Vec2) -> Vec<Vec2> {
    let toe = Toe::new(gait, leg, ground_velocity);
    let laps = if gait.loops { LAPS } else { 0..=0 };
    let mut pins = Vec::new();
    for lap in laps {
        pins.extend(leg.contacts.iter().map(|contact| toe.pin(contact, lap)));
    }
    pins.sort_by_key(|pin| pin.first);
    (0..=toe.steps).map(|frame| toe.shift(&pins, frame)).collect()
}

/// A toe's path as the clip has it, under a body that goes at a steady velocity.
struct Toe<'a> {
    /// In place, at each frame.
    path: &'a [Vec3],
    /// Below this it is seen to be on the ground.
    touching_height: f32,
    ground_velocity: Vec2,
    steps: Frame,
    step_seconds: f32,
    cycle_frames: f32,
    loops: bool,
}

impl<'a> Toe<'a> {
    fn new(gait: &Gait, leg: &'a Leg, ground_velocity: Vec2) -> Self {
        let steps = leg.path.len() as Frame - 1;
        let step_seconds = gait.seconds / steps as f32;
        Self {
            path: &leg.path,
            touching_height: slide::highest_touch(leg.path.iter().map(|place| place.y).collect()),
            ground_velocity,
            steps,
            step_seconds,
            cycle_frames: gait.cycle_seconds.unwrap_or(gait.seconds) / step_seconds,
            loops: gait.loops,
        }
    }

    fn in_place(&self, frame: Frame) -> Vec3 {
        self.path[frame_within(frame, self.steps, self.loops)]
    }

    fn on_ground(&self, frame: Frame) -> Vec2 {
        self.in_place(frame).xz() + self.ground_velocity * frame as f32 * self.step_seconds
    }

    /// Holds the toe at its mean place in a contact.
    fn pin(&self, contact: &Contact, lap: Frame) -> Pin {
        let [from, to] = contact.planted.map(|seconds| (seconds / self.step_seconds).round() as Frame);
        let mut first = self.end_of_drag(from, EARLIER) + lap * self.steps;
        let mut last = self.end_of_drag(to, LATER) + lap * self.steps;
        if !self.loops {
            first = first.max(0);
            last = last.min(self.steps);
        }
        let sum: Vec2 = (first..=last).map(|frame| self.on_ground(frame)).sum();
        Pin { first, last, anchor: sum / (last + 1 - first) as f32 }
    }

    /// A toe that is dragged as it comes or goes is held too, and then for a frame more, for what is between keys.
    fn end_of_drag(&self, edge: Frame, outward: Frame) -> Frame {
        let frames = (1..=(COAST * self.cycle_frames) as Frame).map(|step| edge + outward * step);
        frames.take_while(|&frame| self.is_dragged(frame - outward, frame)).last().unwrap_or(edge)
    }

    /// A toe that swings forward is not dragged, however low it is. If it were held, the knee would snap as it was let go.
    fn is_dragged(&self, from: Frame, to: Frame) -> bool {
        let speed = self.on_ground(to).distance(self.on_ground(from)) / self.step_seconds;
        self.in_place(from).y < self.touching_height && speed < FASTEST_DRAG * self.ground_velocity.length()
    }

    fn shift(&self, pins: &[Pin], frame: Frame) -> Vec2 {
        let ended = pins.partition_point(|pin| pin.last < frame);
        let previous = pins[..ended].last();
        let next = pins.get(ended);
        if let Some(holding) = next.filter(|pin| pin.first <= frame) {
            return holding.anchor - self.on_ground(frame);
        }
        let swing_frames = match (previous, next) {
            (Some(previous), Some(next)) => (next.first - previous.last) as f32,
            _ => f32::INFINITY,
        };
        let leaving =
            previous.map_or(Vec2::ZERO, |pin| self.faded_shift(pin.anchor, pin.last, EARLIER, frame, swing_frames));
        let landing =
            next.map_or(Vec2::ZERO, |pin| self.faded_shift(pin.anchor, pin.first, LATER, frame, swing_frames));
        leaving + landing
    }

    /// What is left of a pin's shift at a frame beyond its `edge`. The shift fades out, and first goes on a little as it was
    /// going, so that the foot is not jerked.
    fn faded_shift(&self, anchor: Vec2, edge: Frame, inward: Frame, frame: Frame, swing_frames: f32) -> Vec2 {
        let frames_away = (frame - edge).abs() as f32;
        let fade_frames = (FADE * self.cycle_frames).min(swing_frames);
        let coast_frames = (COAST * self.cycle_frames).min(swing_frames);
        let shift = anchor - self.on_ground(edge);
        let shift_per_frame = self.on_ground(edge + inward) - self.on_ground(edge);
        let coasted = shift_per_frame * frames_away * (1.0 - frames_away / coast_frames).max(0.0).powi(3);
        shift * (1.0 - smoothstep(frames_away / fade_frames)) + coasted
    }
}
