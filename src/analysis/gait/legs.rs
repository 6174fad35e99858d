//! Which limbs are legs, and whether they walk.

use super::{
    Contact, Leg,
    feet::Foot,
    mesh_ends::MeshEnds,
    pace::Footstep,
    root::SHORTEST_TRAVEL,
    sampled::SampledClip,
    sole::{PLANTED_HEIGHT, Sole},
};
use crate::math::smoothstep;
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::ops::Range;

/// In body heights: a limb that comes this near to the lowest one stands on the same floor.
const ON_THE_FLOOR: f32 = 0.04;
/// As a share of the strongest limb's push: one that stays above the floor, as a paw's joint does, is a leg if it has this.
const FIRM_PUSH: f32 = 0.3;
/// As a share of the strongest limb's push: one with no more than this is only dragged along.
const FAINT_PUSH: f32 = 0.1;
/// A limb that joins the body this many times as high as the lowest leg does is an arm.
const ARM_HEIGHT: f32 = 1.5;

/// In body heights: a foot that goes less far than this while it is down only shuffles.
const SHORTEST_STEP: f32 = 0.06;
/// As a share of the gait's speed: a foot that drifts slower than this while it is low goes to and fro, and does not walk.
const LEAST_DRIFT: f32 = 0.2;

/// In body heights: feet that are further than this above or below the ground do not stand on it.
const OFF_THE_GROUND: f32 = 0.15;
/// In body heights: feet that go deeper than this below the ground may be treading water.
const TREADING_DEPTH: f32 = 0.035;
/// They are, if their contacts add up to less than this many fifths of the clip.
const LEAST_SUPPORT_FIFTHS: usize = 3;

/// As a share of a clip: feet that all go slower than `STANDING_PACE` of its speed through this much of an end are standing.
const STANDING_SHARE: f32 = 0.1;
const STANDING_PACE: f32 = 0.15;

/// In body heights: from the first of these slides up, a foot's pace in a contact is uneven; from the second, it has no usual one.
const UNEVEN_SLIDES: [f32; 2] = [0.06, 0.1];

/// Leaves out the limbs that bear no weight, such as arms and tails. `limb_top` is how high a limb joins the body.
pub fn keep_weight_bearing(
    soles: &mut Vec<Sole>,
    heading: Vec2,
    height: f32,
    seconds: f32,
    limb_top: impl Fn(Foot) -> f32,
) {
    let push = |sole: &Sole| sole.drift().dot(heading);
    let strongest = soles.iter().map(push).fold(0.0, f32::max);
    let is_moving = strongest * seconds > SHORTEST_TRAVEL * height;
    let pushes = |sole: &Sole| push(sole) > FAINT_PUSH * strongest;

    // A leg reaches the floor, or else pushes back as the others do.
    let floor = soles.iter().map(|sole| sole.lowest).fold(f32::INFINITY, f32::min);
    soles.retain(|sole| {
        sole.lowest < floor + ON_THE_FLOOR * height || (is_moving && push(sole) > FIRM_PUSH * strongest)
    });

    // Arms join the body far higher up than legs.
    let likely_legs = soles.iter().filter(|sole| !is_moving || pushes(sole));
    let lowest_top = likely_legs.map(|sole| limb_top(sole.foot)).fold(f32::INFINITY, f32::min);
    soles.retain(|sole| limb_top(sole.foot) < ARM_HEIGHT * lowest_top);

    // Where most limbs push, one that only drags is a tail.
    let pushing = soles.iter().filter(|sole| pushes(sole)).count();
    if is_moving && pushing >= 2 && 2 * pushing > soles.len() {
        soles.retain(pushes);
    }
}

/// A leg with its contacts, in steps of the sampling.
pub struct Stepping {
    pub sole: Sole,
    pub contacts: Vec<Range<usize>>,
    /// The ground velocity that holds this foot still.
    pub velocity: Option<Vec2>,
    /// Each of its steps, whatever their pace.
    pub footsteps: Vec<Footstep>,
}

/// The mean over the legs that have a velocity, or zero.
pub fn mean_velocity(legs: &[Stepping]) -> Vec2 {
    let known: Vec<Vec2> = legs.iter().filter_map(|leg| leg.velocity).collect();
    known.iter().sum::<Vec2>() / known.len().max(1) as f32
}

/// A swimmer's feet are not at the ground; or they tread through it, with long spells on nothing.
pub fn swims(legs: &[Stepping], sampled: &SampledClip, ground: f32, height: f32) -> bool {
    let lowest = legs.iter().map(|leg| leg.sole.lowest).fold(f32::INFINITY, f32::min);
    let above_ground = (lowest - ground) / height;
    let supported_steps: usize = legs.iter().flat_map(|leg| &leg.contacts).map(Range::len).sum();
    let treads = above_ground < -TREADING_DEPTH && 5 * supported_steps < LEAST_SUPPORT_FIFTHS * sampled.steps;
    above_ground.abs() > OFF_THE_GROUND || treads
}

/// Whether the clip starts or ends at a standstill, as a start, a stop or a jump to an idle does.
pub fn stand_at_an_end(legs: &[Stepping], fit: Vec2, sampled: &SampledClip) -> bool {
    let span = (STANDING_SHARE * sampled.steps as f32).ceil() as usize;
    let least_move = STANDING_PACE * fit.length() * span as f32 * sampled.step_seconds();
    let stands = |path: &[Vec3]| path.iter().all(|place| place.distance(path[0]) < least_move);
    [0, sampled.steps - span].into_iter().any(|from| legs.iter().all(|leg| stands(&leg.sole.path[from..=from + span])))
}

/// A foot that is eased back along the floor slides far at its `usual` velocity, which is only its fastest. Its velocity is
/// then the one at which it lifts from where it landed.
pub fn evened(sole: &Sole, contacts: &[Range<usize>], usual: Vec2, height: f32, step_seconds: f32) -> Vec2 {
    let mut slide = 0.0;
    let mut carried = Vec2::ZERO;
    let mut seconds = 0.0;
    for steps in contacts {
        let own = contact(sole, steps, usual, height, step_seconds);
        let [lands, lifts] = own.planted.map(|time| sole.place((time / step_seconds).round() as usize).xz());
        slide += own.slide / (height * contacts.len() as f32);
        carried += lands - lifts;
        seconds += own.planted[1] - own.planted[0];
    }
    let [from, to] = UNEVEN_SLIDES;
    if slide > from { usual.lerp(carried / seconds, smoothstep((slide - from) / (to - from))) } else { usual }
}

impl Stepping {
    /// Whether the leg takes part in a gait at the velocity `fit`.
    pub fn strides(&self, fit: Vec2, sampled: &SampledClip, height: f32) -> bool {
        let longest = self.contacts.iter().map(Range::len).max().unwrap_or(0);
        let lifts = longest < sampled.steps;
        let carries_far = fit.length() * longest as f32 * sampled.step_seconds() > SHORTEST_STEP * height;
        let goes_along = self.sole.drift().dot(fit) > LEAST_DRIFT * fit.length_squared();
        lifts && carries_far && goes_along
    }

    /// The leg in seconds, with its slide when the body goes at `ground_velocity`.
    pub fn into_leg(self, ends: &MeshEnds, ground_velocity: Vec2, height: f32, step_seconds: f32) -> Leg {
        let contacts =
            self.contacts.iter().map(|steps| contact(&self.sole, steps, ground_velocity, height, step_seconds));
        Leg {
            foot: ends.own_joint(self.sole.foot.joint),
            sole: ends.offset(self.sole.foot.joint),
            speed: self.velocity.map_or(0.0, Vec2::length),
            contacts: contacts.collect(),
            path: self.sole.path,
        }
    }
}

fn contact(sole: &Sole, steps: &Range<usize>, ground_velocity: Vec2, height: f32, step_seconds: f32) -> Contact {
    let frames = steps.start..=steps.end;
    let lowest = frames.clone().map(|frame| sole.place(frame).y).fold(f32::INFINITY, f32::min);
    let is_planted = |frame: &usize| sole.place(*frame).y <= lowest + PLANTED_HEIGHT * height;
    let first = frames.clone().find(is_planted).unwrap_or(steps.start);
    let last = frames.clone().rfind(is_planted).unwrap_or(steps.start);
    let on_ground: Vec<Vec2> =
        (first..=last).map(|frame| sole.place(frame).xz() + ground_velocity * frame as f32 * step_seconds).collect();
    Contact {
        from: steps.start as f32 * step_seconds,
        to: steps.end as f32 * step_seconds,
        planted: [first as f32 * step_seconds, last as f32 * step_seconds],
        slide: diameter(&on_ground),
    }
}

/// About the greatest distance between two of the points, of which there is at least one.
fn diameter(points: &[Vec2]) -> f32 {
    let end = furthest(points, points[0]);
    end.distance(furthest(points, end))
}

fn furthest(points: &[Vec2], from: Vec2) -> Vec2 {
    points.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap_or(from)
}
