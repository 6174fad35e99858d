//! A character's velocity, from where an engine puts it.

use super::scale_of;
use glam::{Affine3A, Vec3};

/// A move that is this far from what the velocity so far would give is a teleport, in metres for a character at its own size.
const TELEPORT_METRES: f32 = 1.0;

/// Reads how a character moves, whether the game moves it in physics ticks or in frames.
#[derive(Clone, Copy, Debug, Default)]
pub struct MotionTracker {
    /// Where it was last seen.
    seen: Option<Affine3A>,
    ticks: Share,
    frames: Share,
    /// Whether a frame has passed.
    has_begun: bool,
    has_teleported: bool,
}

/// The part of the motion that happens in ticks, or in frames.
#[derive(Clone, Copy, Debug, Default)]
struct Share {
    velocity: Vec3,
    is_moving: bool,
    /// What it has been seen to move since its velocity was measured.
    moved_before: Vec3,
    /// Since the last reading.
    seconds: f32,
}

/// What has happened since the last reading.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Movement {
    /// In the world, in metres a second.
    pub velocity: Vec3,
    /// It is zero where the last pose should stand.
    pub seconds: f32,
    /// Whether it has been put somewhere else, or has jumped by over a metre.
    pub has_teleported: bool,
}

impl MotionTracker {
    /// Says that it has been put somewhere else.
    pub fn teleport(&mut self) {
        self.has_teleported = true;
    }

    /// Call it before each physics tick, if the game may have moved the character since the last frame's reading.
    pub fn before_tick(&mut self, world_from_character: Affine3A) {
        if let Some(before) = self.seen.replace(world_from_character) {
            self.frames.moved_before += Vec3::from(world_from_character.translation - before.translation);
        }
    }

    /// Call it after each physics tick, once the game has moved the character.
    pub fn after_tick(&mut self, world_from_character: Affine3A, seconds: f32) {
        self.ticks.seconds += seconds;
        self.ticks = self.measured(self.ticks, world_from_character, seconds);
    }

    /// Call it once in each frame, before [`read`](Self::read).
    pub fn pass_frame(&mut self, seconds: f32) {
        // It may have been posed as it entered the tree, before the game had put it in its place.
        if std::mem::replace(&mut self.has_begun, true) {
            self.frames.seconds += seconds;
        } else {
            *self = Self { has_begun: true, has_teleported: true, ..Self::default() };
        }
    }

    /// A body that moves in ticks, and is drawn where the last tick left it, is posed once a tick. Between ticks its legs
    /// would go on while its hips stood still.
    pub fn read(&mut self, world_from_character: Affine3A, is_interpolated: bool) -> Movement {
        self.frames = self.measured(self.frames, world_from_character, self.frames.seconds);
        let goes_by_ticks = self.ticks.is_moving && !self.frames.is_moving && !is_interpolated;
        let seconds = if goes_by_ticks { self.ticks.seconds } else { self.frames.seconds };
        self.ticks.seconds = 0.0;
        self.frames.seconds = 0.0;
        let has_teleported = std::mem::take(&mut self.has_teleported);
        Movement { velocity: self.ticks.velocity + self.frames.velocity, seconds, has_teleported }
    }

    fn measured(&mut self, so_far: Share, now: Affine3A, seconds: f32) -> Share {
        if seconds <= 0.0 {
            return so_far;
        }
        let before = self.seen.replace(now).unwrap_or(now);
        let moved = so_far.moved_before + Vec3::from(now.translation - before.translation);
        let so_far = Share { moved_before: Vec3::ZERO, ..so_far };
        let slack = TELEPORT_METRES * scale_of(now) + so_far.velocity.length() * seconds;
        if self.has_teleported || moved.distance(so_far.velocity * seconds) > slack {
            self.has_teleported = true;
            return so_far;
        }
        Share { velocity: moved / seconds, is_moving: now != before || moved != Vec3::ZERO, ..so_far }
    }
}
