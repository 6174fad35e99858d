//! Looks over the ground under a step: where the foot has room to land, and what it must clear on its way.

use crate::{
    math::{
        plan::{at_height, toward},
        smoothstep,
    },
    runtime::terrain::{Probe, Surface},
};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use std::f32::consts::FRAC_PI_4;

// These are shares of the leg's length.

/// Ground that stays within this of one plane is even.
const EVEN_WITHIN: f32 = 0.015;
/// Two samples side by side that are this far out of plane have an edge between them.
const EDGE_HEIGHT: f32 = 0.04;
/// Even ground is trusted this far from where it was surveyed.
pub(super) const TRUSTED_WITHIN: f32 = 0.1;
/// Uneven ground is sampled at this spacing.
const SPACING: f32 = 0.05;
/// A toe lands this far from a riser if it can: that is room for its heel behind it, and for its swing ahead.
const RISER_ROOM: f32 = 0.27;
/// And this far from a drop.
const DROP_ROOM: f32 = 0.09;
/// A landing is moved no further than this to find that room.
const MOST_SHIFT: f32 = 0.3;
/// Whichever way an edge runs, a toe is moved until it is this far from it, by up to this many nudges.
const ALL_ROUND_ROOM: f32 = 0.1;
const NUDGES: u8 = 5;
/// A swinging toe clears the ground that is within this of it.
const SWING_ROOM: f32 = 0.08;
/// A rise of more than this gets no more room to spare, which would lift the knee to the chest.
const HIGHEST_SPARED: f32 = 0.4;

const MOST_SAMPLES: usize = 96;
/// As shares of the way: where ground is looked at to see whether it is even.
const GLANCES: [f32; 3] = [0.35, 0.7, 1.0];
/// Having no room at all costs as much as this many times the greatest shift.
const ROOM_COST: f32 = 12.0;
/// A swing is checked at this many moments, and this share of it at each end is too near its own ground to clear more.
const MOMENTS: u8 = 16;
const END_SHARE: f32 = 0.2;

/// What a step needs to know of its ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Relief {
    pub landing: Surface,
    /// Whether it is all one plane, on which the landing may be moved freely.
    pub is_even: bool,
    /// The heights of the [`humps`] that carry the toe over what is in its way.
    pub humps: Vec4,
}

/// Four humps, one after another through a swing, each level at both of its ends.
pub(super) fn humps(share: f32) -> Vec4 {
    let (a, b) = (share, 1.0 - share);
    Vec4::new(21.0 * b * b * b, 35.0 * a * b * b, 35.0 * a * a * b, 21.0 * a * a * a) * (a * a * b * b)
}

/// A step to be surveyed. Places are in the world.
pub(super) struct Step {
    pub from: Surface,
    pub to: Vec2,
    /// The way to look along where the step is too short to have one.
    pub facing: Vec2,
    pub leg_length: f32,
    /// The landing must stay within `freedom` of `heading_for`.
    pub heading_for: Vec2,
    pub freedom: f32,
}

/// The ground along a line, at even spacing.
struct Profile {
    start: Vec2,
    /// From one sample to the next.
    stride: Vec2,
    count: usize,
    heights: [f32; MOST_SAMPLES],
    /// How far each sample is above the plane of the one before. A gap is a drop into it, and a drop out of it.
    jumps: [f32; MOST_SAMPLES],
    has_ground: [bool; MOST_SAMPLES],
}

impl Step {
    /// `swing` gives the toe's progress and its lift at each share of its time.
    pub fn survey(&self, probe: Probe<'_>, clearance: f32, swing: impl Fn(f32) -> (f32, f32)) -> Relief {
        if let Some(landing) = self.even_landing(probe) {
            return Relief { landing, is_even: true, humps: Vec4::ZERO };
        }
        let profile = self.profile(probe);
        let chosen = self.roomiest(&profile);
        let place = at_height(profile.place(chosen), profile.heights[chosen]);
        let landing = self.clear_of_edges(probe.near(place).unwrap_or(Surface::new(place, Vec3::Y)), probe);
        Relief { landing, is_even: false, humps: self.humps_over(probe, landing.point, clearance, swing) }
    }

    /// The ground at `place`, if it lies in the plane of `ground`.
    fn on_plane_of(&self, ground: &Surface, place: Vec2, probe: Probe<'_>) -> Option<Surface> {
        let expected = at_height(place, ground.height_at(place));
        probe.near(expected).filter(|found| (found.point.y - expected.y).abs() < EVEN_WITHIN * self.leg_length)
    }

    /// Moves a landing away from edges that the profile runs along or misses.
    fn clear_of_edges(&self, mut landing: Surface, probe: Probe<'_>) -> Surface {
        let room = ALL_ROUND_ROOM * self.leg_length;
        for _ in 0..NUDGES {
            let place = landing.point.xz();
            let ways = (0..8_u8).map(|eighth| toward(FRAC_PI_4 * f32::from(eighth)));
            let blocked: Vec2 =
                ways.filter(|&way| self.on_plane_of(&landing, place + way * room, probe).is_none()).sum();
            let nudged = place - blocked.normalize_or_zero() * room / 4.0;
            match self.on_plane_of(&landing, nudged, probe).filter(|_| blocked.length() > 0.5) {
                Some(roomier) => landing = roomier,
                None => break,
            }
        }
        landing
    }

    fn way(&self) -> Vec2 {
        let span = self.to - self.from.point.xz();
        if span.length() > RISER_ROOM * self.leg_length { span.normalize() } else { self.facing }
    }

    fn even_landing(&self, probe: Probe<'_>) -> Option<Surface> {
        let on_plane = |place: Vec2| self.on_plane_of(&self.from, place, probe);
        let ahead = self.way() * RISER_ROOM * self.leg_length;
        for around in [ahead, ahead.perp(), -ahead, -ahead.perp()] {
            on_plane(self.to + around)?;
        }
        let mut landing = None;
        for share in GLANCES {
            landing = Some(on_plane(self.from.point.xz().lerp(self.to, share))?);
        }
        landing
    }

    /// It is followed out from the foot both ways, so that a table is not taken for a step.
    fn profile(&self, probe: Probe<'_>) -> Profile {
        let way = self.way();
        let margin = (RISER_ROOM + MOST_SHIFT) * self.leg_length;
        let behind = (self.to - self.from.point.xz()).dot(way);
        let back = behind.max(margin);
        let spacing = (SPACING * self.leg_length).max((back + margin) / (MOST_SAMPLES - 2) as f32);
        let samples_back = (back / spacing).ceil();
        let mut profile = Profile {
            start: self.to - way * spacing * samples_back,
            stride: way * spacing,
            count: ((samples_back + margin / spacing) as usize).clamp(1, MOST_SAMPLES),
            heights: [self.from.point.y; MOST_SAMPLES],
            jumps: [0.0; MOST_SAMPLES],
            has_ground: [false; MOST_SAMPLES],
        };
        let own = profile.nearest(self.from.point.xz());
        profile.follow(probe, self.from, own..profile.count, 0);
        profile.follow(probe, self.from, (0..own).rev(), 1);
        profile
    }

    /// The sample to land on.
    fn roomiest(&self, profile: &Profile) -> usize {
        let spacing = profile.stride.length();
        let edge_height = EDGE_HEIGHT * self.leg_length;
        let cost = |index: usize| {
            let place = profile.place(index);
            let mut crowding: f32 = if profile.has_ground[index] { 0.0 } else { ROOM_COST };
            for edge in (1..profile.count).filter(|&edge| profile.jumps[edge].abs() > edge_height) {
                let distance = (edge as f32 - 0.5 - index as f32) * spacing;
                let is_riser = profile.jumps[edge] * distance > 0.0;
                let room = if is_riser { RISER_ROOM } else { DROP_ROOM } * self.leg_length;
                crowding += (1.0 - distance.abs() / room).max(0.0).powi(2);
            }
            let out_of_reach = (place.distance(self.heading_for) - self.freedom).max(0.0) / spacing;
            (place.distance(self.to) / (MOST_SHIFT * self.leg_length)).powi(2) + ROOM_COST * (crowding + out_of_reach)
        };
        let wanted = profile.nearest(self.to);
        let reach = (2.0 * MOST_SHIFT * self.leg_length / spacing) as usize;
        let mut best = (wanted, f32::INFINITY);
        for index in wanted.saturating_sub(reach)..profile.count.min(wanted + reach / 2 + 1) {
            let own = cost(index);
            if own < best.1 {
                best = (index, own);
            }
        }
        best.0
    }

    fn humps_over(&self, probe: Probe<'_>, to: Vec3, clearance: f32, swing: impl Fn(f32) -> (f32, f32)) -> Vec4 {
        let from = self.from.point;
        let room = (to - from).with_y(0.0).normalize_or_zero() * SWING_ROOM * self.leg_length;
        let mut heights = Vec4::ZERO;
        // From the middle out, since a hump that is raised for the middle helps the ends.
        for turn in 0..MOMENTS - 1 {
            let out = f32::from(turn.div_ceil(2)) / f32::from(MOMENTS);
            let share = if turn % 2 == 0 { 0.5 + out } else { 0.5 - out };
            let (progress, lift) = swing(share);
            let on_line = from.lerp(to, progress);
            let ground = |offset: Vec3| probe.near(on_line + offset).map_or(on_line.y, |own| own.point.y);
            let highest = ground(-room).max(ground(Vec3::ZERO)).max(ground(room));
            // A step up rises early and a step down sinks late, with room to spare for a change of plan.
            let spare = (to.y - from.y).abs().min(HIGHEST_SPARED * self.leg_length) * progress * (1.0 - progress);
            let needed = (highest + clearance + spare - on_line.y) * smoothstep(share.min(1.0 - share) / END_SHARE);
            let shape = humps(share);
            heights += shape * (needed - lift - heights.dot(shape)).max(0.0) / shape.length_squared();
        }
        heights
    }
}

impl Profile {
    fn place(&self, index: usize) -> Vec2 {
        self.start + self.stride * index as f32
    }

    fn nearest(&self, place: Vec2) -> usize {
        let along = (place - self.start).dot(self.stride) / self.stride.length_squared();
        (along.round() as usize).min(self.count - 1)
    }

    /// Samples the ground at each of `indices` in turn. `edge_offset` leads from a sample to the edge that was crossed.
    fn follow(&mut self, probe: Probe<'_>, start: Surface, indices: impl Iterator<Item = usize>, edge_offset: usize) {
        let forward = if edge_offset == 0 { 1.0 } else { -1.0 };
        let mut last = start;
        let mut had_ground = true;
        for index in indices {
            let place = self.place(index);
            let found = probe.near(at_height(place, last.point.y));
            let jump = match found {
                Some(found) if had_ground => found.point.y - last.height_at(place),
                Some(_) => probe.highest_step,
                None if had_ground => -probe.highest_step,
                None => 0.0,
            };
            had_ground = found.is_some();
            last = found.unwrap_or(last);
            self.jumps[index + edge_offset] = forward * jump;
            self.heights[index] = last.point.y;
            self.has_ground[index] = had_ground;
        }
    }
}
