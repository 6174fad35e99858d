//! One playing copy of a named motion.

use super::{
    Ease, MotionState,
    glide::{Glide, Timing},
    is_usable,
};
use crate::{
    preset::{Motion, Property},
    runtime::ticker::Ticker,
};
use glam::{DVec3, Vec3};

#[derive(Clone, Debug)]
pub(crate) struct Lane {
    property: Property,
    /// Its start and its end.
    ends: [DVec3; 2],
    /// On the way back and on the way there: channels go back in the opposite order.
    delays: [f64; 2],
    pub timing: Timing,
    pub glide: Glide,
    /// Which of `ends` it is bound for, unless the game has sent it elsewhere.
    pub heading: Option<usize>,
}

impl Lane {
    /// A scale that overshoots does not turn its object inside out, unless one of its own ends does.
    fn value(&self) -> DVec3 {
        let (value, least) = (self.glide.value(&self.timing), self.glide.from.min(self.glide.to));
        if self.property == Property::Scale {
            DVec3::select(least.cmpge(DVec3::ZERO), value.max(DVec3::ZERO), value)
        } else {
            value
        }
    }

    /// `seconds` is the motion's clock, which starts again if this is a new goal.
    fn send(&mut self, goal: DVec3, heading: Option<usize>, seconds: &mut f64) {
        if goal != self.glide.to {
            *seconds = 0.0;
            self.glide.retarget(&self.timing, goal, &self.timing, self.delays[heading.unwrap_or(1)]);
        }
        self.heading = heading;
    }
}

/// A named motion that is played by itself, so that a game can have one for each door. Get it from
/// [`EasingController::motion`](super::EasingController::motion), and clone it.
#[derive(Clone, Debug)]
pub struct Tween {
    pub(super) name: String,
    pub(crate) lanes: Vec<Lane>,
    /// Since it last set off.
    seconds: f64,
}

impl Tween {
    pub(super) fn new(motion: &Motion) -> Self {
        let lane = |channel: &crate::preset::MotionChannel| Lane {
            property: channel.kind,
            ends: [channel.from.to_dvec3(), channel.to.to_dvec3()],
            delays: [motion.seconds() - (channel.delay + channel.seconds), channel.delay],
            timing: Timing { ease: Ease::of_valid(&channel.curve), seconds: channel.seconds },
            glide: Glide::at_rest(channel.from.to_dvec3()),
            heading: Some(0),
        };
        Self { name: motion.name.clone(), lanes: motion.channels.iter().map(lane).collect(), seconds: 0.0 }
    }

    /// Takes over the state of `old`, channel by channel. What was at an end, or bound for one, goes with that end.
    pub(super) fn resume(&mut self, old: &Self) {
        self.seconds = old.seconds;
        for (lane, old) in self.lanes.iter_mut().zip(&old.lanes).filter(|(lane, old)| lane.property == old.property) {
            (lane.glide, lane.heading) = (old.glide, old.heading);
            old.ends.iter().position(|&end| end == old.glide.from).inspect(|&end| lane.glide.from = lane.ends[end]);
            old.heading.inspect(|&end| lane.glide.to = lane.ends[end]);
        }
    }

    /// Plays it to its end: from its start if it is at rest, and otherwise from where it is.
    pub fn play(&mut self) {
        let is_at_rest = !self.is_playing();
        for lane in &mut self.lanes {
            if is_at_rest {
                lane.glide = Glide::at_rest(lane.ends[0]);
            }
            lane.send(lane.ends[1], Some(1), &mut self.seconds);
        }
    }

    /// Plays it back to its start, from where it is.
    pub fn reverse(&mut self) {
        self.lanes.iter_mut().for_each(|lane| lane.send(lane.ends[0], Some(0), &mut self.seconds));
    }

    /// Sends its position, rotation or scale to `goal`, from where it is. The last channel of that kind takes it there.
    /// Returns whether there is one.
    pub fn retarget(&mut self, property: Property, goal: Vec3) -> bool {
        let last = self.lanes.iter().rposition(|lane| lane.property == property).filter(|_| is_usable(goal));
        let Some(last) = last else { return false };
        let others = combined(&self.lanes[..last], property, |lane| lane.glide.to);
        let own = if property == Property::Scale { goal.as_dvec3() / others } else { goal.as_dvec3() - others };
        self.lanes[last].send(DVec3::select(own.is_finite_mask(), own, DVec3::ONE), None, &mut self.seconds);
        true
    }

    /// Whether any channel is moving, or waiting to.
    pub fn is_playing(&self) -> bool {
        self.lanes.iter().any(|lane| !lane.glide.is_done())
    }

    /// Advances by `dt` seconds.
    pub fn step(&mut self, dt: f32) -> MotionState {
        self.seconds += Ticker::seconds(dt);
        for lane in &mut self.lanes {
            lane.glide.advance(&lane.timing, Ticker::seconds(dt));
        }
        self.state()
    }

    /// Where it is.
    pub fn state(&self) -> MotionState {
        // Many large scales could overflow an f32.
        let most = DVec3::splat(1e30);
        let of = |property| combined(&self.lanes, property, Lane::value).max(-most).min(most).as_vec3();
        let left = self.lanes.iter().map(|lane| lane.timing.seconds - lane.glide.clock).fold(0.0, f64::max);
        let progress = if left > 0.0 { self.seconds / (self.seconds + left) } else { 1.0 } as f32;
        MotionState {
            position: of(Property::Position),
            degrees: of(Property::Rotation),
            scale: of(Property::Scale),
            progress,
        }
    }
}

fn combined(lanes: &[Lane], property: Property, value: impl Fn(&Lane) -> DVec3) -> DVec3 {
    let values = lanes.iter().filter(|lane| lane.property == property).map(value);
    if property == Property::Scale { values.product() } else { values.sum() }
}
