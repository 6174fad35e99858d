//! Being caught by a current, carried along it, and let go.

use super::{
    field::{Field, Touch},
    position::Position,
};
use crate::{
    math::remaining,
    preset::{Air, PresetError},
    runtime::ticker::{TICKS_PER_SECOND, Ticker},
};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// A rider that is held this far outside its current, by a wall for one, has fallen out. In metres.
const LOST: f32 = 0.5;

/// What an [`AirRider`] tells a game's own character controller.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AirFlow {
    /// The velocity to move by in this frame, in place of the character's own. None leaves that alone.
    pub velocity: Option<Vec3>,
    /// Whether gravity applies in this frame.
    pub gravity: bool,
    /// The current that the character rides at the frame's end, as an index into the preset's.
    pub current: Option<usize>,
}

/// One character's dealings with a preset's currents, for a game that has its own character controller. A clone shares
/// the currents, so make one and clone it for each character.
///
/// ```
/// use animtune::{glam::{Vec2, Vec3}, preset::Preset, runtime::AirRider};
///
/// let preset = Preset::from_json(r#"{ "format": "animtune", "version": 1, "air": { "currents": [{ "points":
///     [{ "position": { "y": 0 }, "speed": 6 }, { "position": { "y": 9 }, "speed": 6 }] }] } }"#)?;
/// let mut rider = AirRider::new(&preset.air.unwrap_or_default())?;
/// let flow = rider.step(Vec3::Y, Vec2::ZERO, Vec3::ZERO, 1.0 / 60.0);
/// assert!(!flow.gravity && flow.velocity.is_some_and(|velocity| velocity.distance(Vec3::Y * 6.0) < 1e-3));
/// # Ok::<(), animtune::preset::PresetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct AirRider {
    pub(super) field: Arc<Field>,
    /// The segment that is being ridden.
    segment: Option<usize>,
    seconds_riding: f64,
    force: Vec3,
    /// Currents that have just let go, and may not catch again until the rider is clear of them.
    bars: [Option<Bar>; 4],
    /// Where the game last said the character was.
    position: Option<Vec3>,
    /// The velocity with which a spout has just let go, which the game is still to be told.
    thrown: Option<Vec3>,
    pub(super) spouts: u32,
}

#[derive(Clone, Copy, Debug)]
struct Bar {
    current: usize,
    /// Whether letting the stick go lifts it.
    by_stick: bool,
}

impl AirRider {
    /// Validates `settings` and compiles its currents.
    pub fn new(settings: &Air) -> Result<Self, PresetError> {
        let field = Arc::new(Field::new(settings)?);
        Ok(Self {
            field,
            segment: None,
            seconds_riding: 0.0,
            force: Vec3::ZERO,
            bars: [None; 4],
            position: None,
            thrown: None,
            spouts: 0,
        })
    }

    /// Takes new settings. A rider that is still within a current is caught again at the next step, on the nearest
    /// stretch. On an error nothing changes.
    pub fn retune(&mut self, settings: &Air) -> Result<(), PresetError> {
        let old = std::mem::replace(&mut self.field, Arc::new(Field::new(settings)?));
        if (&old.settings.currents, old.settings.tolerance) != (&settings.currents, settings.tolerance) {
            (self.segment, self.bars) = (None, [None; 4]);
        }
        Ok(())
    }

    /// Forgets the ride, the force and the last position. Call it on a teleport, and on a jump from the ground, so that
    /// a lift that has let the character go takes it again.
    pub fn reset(&mut self) {
        (self.segment, self.force, self.bars, self.position, self.thrown) = (None, Vec3::ZERO, [None; 4], None, None);
    }

    /// Call it before moving the character by `dt` seconds. `position` is its centre, and `impulse` is any change of
    /// velocity from outside since the last call. It does not allocate, and ignores numbers that are not finite.
    ///
    /// The whole way from the last position is searched, so a thin current is not missed in a long frame, and the
    /// velocity leads to where the ride will be after `dt`, so a corner is not overshot.
    pub fn step(&mut self, position: Vec3, stick: Vec2, impulse: Vec3, dt: f32) -> AirFlow {
        if !(position.is_finite() && stick.is_finite() && impulse.is_finite() && Ticker::accepts(dt)) {
            return AirFlow { velocity: None, gravity: self.segment.is_none(), current: self.current() };
        }
        let from = self.position.replace(position).unwrap_or(position);
        self.push(impulse);
        let mut at = Position::new(self.decide([from, position], stick).unwrap_or(position));
        let (thrown, dt) = (self.thrown.take(), Ticker::seconds(dt) as f32);
        let mut velocity = None;
        let pieces = (f64::from(dt) * TICKS_PER_SECOND).ceil().max(1.0) as f32;
        for _ in 0..pieces as usize {
            match (self.carry(&mut at, dt / pieces), velocity) {
                (Some(carried), _) => velocity = Some(carried),
                (None, Some(last)) => at.move_by(last * dt / pieces),
                (None, None) => {}
            }
        }
        self.thrown = velocity.filter(|_| self.segment.is_none());
        self.pass_time(dt);
        match velocity {
            Some(last) => AirFlow {
                velocity: Some(if dt > 0.0 { at.offset_from(position) / dt } else { last }),
                gravity: false,
                current: self.current(),
            },
            None => AirFlow { velocity: thrown, gravity: true, current: None },
        }
    }

    pub(super) fn current(&self) -> Option<usize> {
        self.segment.map(|segment| self.field.segments[segment].current)
    }

    pub(super) fn distance_from_centre(&self, position: Vec3) -> f32 {
        self.segment.map_or(0.0, |segment| self.field.segments[segment].locate(position).1.length())
    }

    fn is_forced(&self) -> bool {
        self.force.length() > self.field.settings.force_threshold as f32
    }

    pub(super) fn push(&mut self, impulse: Vec3) {
        self.force += impulse;
        if self.is_forced() {
            (self.segment, self.thrown) = (None, None);
        }
    }

    pub(super) fn pass_time(&mut self, dt: f32) {
        self.force *= remaining(self.field.settings.force_half_life as f32, dt);
        self.seconds_riding += f64::from(dt);
    }

    fn let_go(&mut self, by_stick: bool) {
        if let Some(current) = self.current() {
            self.bars.rotate_right(1);
            (self.bars[0], self.segment) = (Some(Bar { current, by_stick }), None);
        }
    }

    /// Lets go or catches, for a rider that has just come along `sweep`. Gives the place of a catch.
    pub(super) fn decide(&mut self, sweep: [Vec3; 2], stick: Vec2) -> Option<Vec3> {
        let settings = &self.field.settings;
        let is_steering = stick.length() > settings.stick_threshold as f32;
        if let Some(segment) = self.segment.map(|segment| &self.field.segments[segment]) {
            let is_lost = segment.locate(sweep[1]).1.length() > segment.widest + settings.rider_radius as f32 + LOST;
            // Half a tick of slack keeps a round grace time from landing on a tick.
            let leaves = is_steering && self.seconds_riding + 0.5 / TICKS_PER_SECOND >= settings.grace_seconds;
            if is_lost || leaves {
                self.let_go(leaves);
            }
            return None;
        }
        self.bars.iter_mut().for_each(|bar| *bar = bar.filter(|bar| is_steering || !bar.by_stick));
        let caught = self.catch(sweep);
        caught.inspect(|_| self.seconds_riding = 0.0)
    }

    /// Takes the nearest current that is not barred, and lifts the bars of those that the rider is clear of.
    fn catch(&mut self, sweep: [Vec3; 2]) -> Option<Vec3> {
        let (field, mut nearest) = (&*self.field, None::<Touch>);
        let mut is_near = self.bars.map(|bar| bar.is_some_and(|bar| field.is_over_spout(bar.current, sweep[1])));
        for touch in field.touches(sweep) {
            match self
                .bars
                .iter()
                .position(|bar| bar.is_some_and(|bar| bar.current == field.segments[touch.segment].current))
            {
                Some(bar) => is_near[bar] = true,
                // Ties go to the earlier segment, whatever the order of the search.
                None => {
                    nearest = nearest
                        .filter(|best| (best.distance, best.segment) < (touch.distance, touch.segment))
                        .or(Some(touch))
                }
            }
        }
        self.bars.iter_mut().zip(is_near).for_each(|(bar, is_near)| *bar = bar.filter(|_| is_near));
        let touch = nearest.filter(|_| !self.is_forced())?;
        self.segment = Some(touch.segment);
        Some(touch.position)
    }

    /// Moves `position` along the current for a tick or less, and gives the velocity at the end, if it was riding.
    ///
    /// The rider goes on to the next segment only on passing its own segment's end plane. Taking the nearest segment
    /// would lose it at a crossing, and hold it at a sharp corner.
    pub(super) fn carry(&mut self, position: &mut Position, dt: f32) -> Option<Vec3> {
        const MOST_SEGMENTS: usize = 4096;
        let (mut left, mut velocity) = (dt, None);
        for _ in 0..MOST_SEGMENTS {
            let Some(segment) = self.segment.map(|segment| &self.field.segments[segment]) else { break };
            let (settings, (along, across)) = (&self.field.settings, segment.locate(position.rounded));
            let speed = segment.speed(along);
            let seconds = ((segment.length - along) / speed).clamp(0.0, left);
            let (half_life, settles) =
                (settings.settle_half_life as f32, segment.to_spout - along > settings.spout_length as f32);
            let pull = if settles { across } else { Vec3::ZERO };
            position.move_by(segment.direction * speed * seconds - pull * (1.0 - remaining(half_life, seconds)));
            left -= seconds;
            if left <= 0.0 {
                return Some(segment.direction * speed - pull * std::f32::consts::LN_2 / half_life);
            }
            velocity = Some(segment.direction * speed);
            if segment.next.is_some() {
                self.segment = segment.next;
            } else {
                // Where it ends inside another current, that one takes over at once.
                self.spouts = self.spouts.wrapping_add(1);
                let beyond = segment.direction * speed * left;
                self.let_go(false);
                if self.catch([position.rounded; 2]).is_none() {
                    position.move_by(beyond);
                }
            }
        }
        velocity
    }
}
