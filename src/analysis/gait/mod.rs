//! Reads a clip's ground speed from its feet, with no set-up.

mod feet;
pub mod sampled;
mod sole;

use crate::runtime::pose::Skeleton;
use feet::Heights;
use glam::{Vec2, Vec3, Vec3Swizzles};
use sampled::SampledClip;
use sole::{PLANTED_HEIGHT, Sole, WINDOW, mode};
use std::ops::Range;

/// Legs whose speeds are further apart than this share of the best fit disagree.
const DISAGREEMENT: f32 = 0.22;

/// A gait's feet go at least this many body heights while they are down, and a root this many in the whole clip.
const SHORTEST_STEP: f32 = 0.06;
const SHORTEST_TRAVEL: f32 = 0.12;

/// What the clip's body is, and what the user has corrected.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub skeleton: &'a Skeleton,
    /// The joints that carry something visible.
    pub body: &'a [usize],
    /// The height of the ground that the character stands on, in metres.
    pub ground: f32,
    /// Empty to find them.
    pub feet: &'a [usize],
    /// A foot with none has its own found.
    pub contacts: &'a [GivenContact],
}

/// The seconds from and to which the user says that a foot is down.
#[derive(Clone, Copy)]
pub struct GivenContact {
    pub foot: usize,
    pub from: f32,
    pub to: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    /// In seconds. In a loop, `to` may be past the clip's end.
    pub from: f32,
    pub to: f32,
    /// The part of that in which the foot's joint is at its lowest, and should not move.
    pub planted: [f32; 2],
    /// How far that joint then goes over the ground at the clip's speed, in metres.
    pub slide: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    /// The joint that it stands on.
    pub foot: usize,
    /// By this leg alone, in metres a second.
    pub speed: f32,
    pub contacts: Vec<Contact>,
    /// The foot's joint at even steps through the clip, in metres.
    pub path: Vec<Vec3>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gait {
    /// Along X and Z, in metres a second: the root's where it travels, and otherwise the feet's. None where the clip has
    /// no one speed.
    pub velocity: Option<Vec2>,
    /// The root's own, where it travels.
    pub root_velocity: Option<Vec2>,
    /// The velocity that would best hold the feet still.
    pub feet_velocity: Option<Vec2>,
    pub legs: Vec<Leg>,
    pub seconds: f32,
    /// Whether it ends in the pose that it starts in.
    pub loops: bool,
    /// From one footfall to that foot's next.
    pub cycle_seconds: Option<f32>,
    pub warnings: Vec<String>,
}

/// The lowest joint that all the feet hang from.
pub fn hips(skeleton: &Skeleton, feet: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let carries_all = |joint: &usize| feet.clone().all(|foot| foot != *joint && skeleton.carries(*joint, foot));
    skeleton.chain_to_root(feet.clone().next()?).find(carries_all)
}

/// The hips' velocity from the first frame to the last, and how it is not steady if it is not.
fn root_motion(sampled: &SampledClip, hips: usize, height: f32) -> Option<(Vec2, Option<&'static str>)> {
    let between = |from: usize, to: usize| {
        (sampled.place(to, hips) - sampled.place(from, hips)).xz() / ((to - from) as f32 * sampled.step_seconds())
    };
    let (whole, third) = (between(0, sampled.steps), sampled.steps / 3);
    let [early, late] = [between(0, third), between(sampled.steps - third, sampled.steps)];
    let unsteady = match () {
        () if (early.length() - late.length()).abs() > 0.45 * whole.length() => Some("speeds up or slows down"),
        () if early.angle_to(late).abs() > 35_f32.to_radians() => Some("turns"),
        () => None,
    };
    (whole.length() * sampled.seconds > SHORTEST_TRAVEL * height).then_some((whole, unsteady))
}

/// Leaves out the limbs that bear no weight: those that do not push back along `way` as the others do, and arms, which
/// join the body far higher up than legs.
fn keep_legs(soles: &mut Vec<Sole>, way: Vec2, height: f32, top: impl Fn(feet::Foot) -> f32, seconds: f32) {
    let push = |sole: &Sole| sole.drift().dot(way);
    let strongest = soles.iter().map(push).fold(0.0, f32::max);
    let floor = soles.iter().map(|sole| sole.foot.lowest).fold(f32::INFINITY, f32::min);
    let is_moving = strongest * seconds > SHORTEST_TRAVEL * height;
    soles.retain(|sole| sole.foot.lowest < floor + 0.04 * height || (is_moving && push(sole) > 0.3 * strongest));
    let lowest_top = soles
        .iter()
        .filter(|sole| !is_moving || push(sole) > 0.1 * strongest)
        .map(|sole| top(sole.foot))
        .fold(f32::INFINITY, f32::min);
    soles.retain(|sole| top(sole.foot) < 1.5 * lowest_top);
    // Where most push, one that only drags is a tail.
    let count = soles.len();
    let pushes = soles.iter().filter(|sole| push(sole) > 0.1 * strongest).count();
    soles.retain(|sole| !is_moving || pushes < 2 || 2 * pushes <= count || push(sole) > 0.1 * strongest);
}

/// Whether the body ends as it began, but for its `travel`.
fn loops(sampled: &SampledClip, body: &[usize], travel: Vec3, height: f32) -> bool {
    body.iter().all(|&joint| {
        // Some loops leave out the key that would repeat their first.
        let moved = |from: usize, to: usize| {
            sampled.place(to, joint) - sampled.place(from, joint) - travel * ((to - from) as f32 / sampled.steps as f32)
        };
        let per_key =
            moved(0, sampled.key_steps).length().max(moved(sampled.steps - sampled.key_steps, sampled.steps).length());
        moved(0, sampled.steps).length() < 0.03 * height + 1.5 * per_key
    })
}

/// The steps of each of a foot's contacts, and its sole.
type Stepping = (Vec<Range<usize>>, Sole);

/// In a gait, every leg carries the body a good way, and goes mostly that way for as long as it is low.
fn strides((contacts, sole): &Stepping, fit: Vec2, sampled: &SampledClip, height: f32) -> bool {
    let longest = contacts.iter().map(Range::len).max().unwrap_or(0);
    let is_led = sole.drift().dot(fit) > 0.2 * fit.length_squared();
    longest < sampled.steps && fit.length() * longest as f32 * sampled.step_seconds() > SHORTEST_STEP * height && is_led
}

/// A swimmer's feet are not at the ground; or they tread through it, with long spells on nothing.
fn swims(legs: &[Stepping], sampled: &SampledClip, ground: f32, height: f32) -> bool {
    let lowest = (legs.iter().map(|leg| leg.1.foot.lowest).fold(f32::INFINITY, f32::min) - ground) / height;
    let borne: usize = legs.iter().flat_map(|leg| &leg.0).map(Range::len).sum();
    lowest.abs() > 0.15 || (lowest < -0.035 && 5 * borne < 3 * sampled.steps)
}

impl Gait {
    pub fn measure(sampled: &SampledClip, subject: Subject<'_>) -> Self {
        let (skeleton, mut gait) = (subject.skeleton, Self { seconds: sampled.seconds, ..Self::default() });
        let heights = Heights::of(sampled, skeleton, subject.body);
        let height = heights.body;
        if !(sampled.seconds > 0.0 && height.is_normal() && height > 0.0) {
            return gait;
        }
        let is_named = !subject.feet.is_empty();
        let feet = if is_named {
            feet::named(sampled, skeleton, subject.feet, height)
        } else {
            feet::find(sampled, skeleton, &heights)
        };
        let hips = hips(skeleton, feet.iter().map(|foot| foot.joint)).or(subject.body.first().copied()).unwrap_or(0);
        let root = root_motion(sampled, hips, height);
        let carried = root.map_or(Vec2::ZERO, |root| root.0);
        let travel = Vec3::new(carried.x, 0.0, carried.y) * sampled.seconds;
        gait.loops = loops(sampled, subject.body, travel, height);
        let mut soles: Vec<Sole> = feet.into_iter().map(|foot| Sole::of(sampled, foot, height)).collect();
        for sole in &mut soles {
            // From here on it is as if the clip were in place.
            sole.pushes.iter_mut().chain(&mut sole.ankle_pushes).for_each(|push| *push += carried);
            sole.path
                .iter_mut()
                .enumerate()
                .for_each(|(frame, place)| *place -= travel * (frame as f32 / sampled.steps as f32));
            let given = gait.steps_of(subject.contacts, sole.foot.joint, sampled);
            if !given.is_empty() {
                sole.lowness.fill(0.0);
                given.into_iter().flatten().for_each(|step| sole.lowness[step % sampled.steps] = 1.0);
            }
        }
        let way = soles.iter().map(Sole::drift).sum::<Vec2>().normalize_or_zero();
        if !is_named {
            keep_legs(&mut soles, way, height, |foot| feet::limb_top(sampled, skeleton, foot, hips), sampled.seconds);
        }
        let least = 0.02 * height / (sampled.step_seconds() * 100.0);
        let with_contacts = |sole: Sole| {
            let rough =
                mode(sole.votes().filter(|vote| vote.0.dot(way) >= 0.0), 2.0 * WINDOW, least).unwrap_or_default();
            match gait.steps_of(subject.contacts, sole.foot.joint, sampled) {
                given if given.is_empty() => {
                    (sole.contacts(rough, (0.4 * rough.length()).max(4.0 * least), height, gait.loops), sole)
                }
                given => (given, sole),
            }
        };
        let legs: Vec<Stepping> = soles.into_iter().map(with_contacts).collect();
        let velocities: Vec<Option<Vec2>> =
            legs.iter().map(|(contacts, sole)| sole.velocity(contacts, sampled.step_seconds(), 0.1 * least)).collect();
        let known = velocities.iter().flatten();
        let fit = known.clone().sum::<Vec2>() / known.count().max(1) as f32;
        let swims = !is_named && root.is_none() && swims(&legs, sampled, subject.ground, height);
        let walks =
            legs.iter().all(|leg| strides(leg, fit, sampled, height)) && legs.len() > usize::from(!is_named) && !swims;
        (gait.feet_velocity, gait.root_velocity) = (walks.then_some(fit), root.map(|root| root.0));
        gait.velocity = root.map_or(gait.feet_velocity, |(velocity, unsteady)| {
            (unsteady.is_none()
                && ((walks && fit.distance(velocity) < velocity.length()) || gait.loops || legs.is_empty()))
            .then_some(velocity)
        });
        let ground = gait.root_velocity.or(gait.feet_velocity).unwrap_or_default();
        for ((contacts, sole), velocity) in legs.into_iter().zip(velocities) {
            let contacts = contacts
                .into_iter()
                .map(|steps| contact(&sole, steps, ground, height, sampled.step_seconds()))
                .collect();
            gait.legs.push(Leg {
                foot: sole.foot.joint,
                speed: velocity.map_or(0.0, Vec2::length),
                contacts,
                path: sole.path,
            });
        }
        gait.cycle_seconds = gait.velocity.and_then(|_| gait.cycle());
        gait.warn(skeleton, root.and_then(|root| root.1));
        gait
    }

    /// The contacts that the user gave a foot, as steps of the sampled.
    fn steps_of(&self, contacts: &[GivenContact], foot: usize, sampled: &SampledClip) -> Vec<Range<usize>> {
        let steps = |given: &GivenContact| {
            let [from, to] = [given.from, given.to].map(|seconds| (seconds / sampled.step_seconds()).round() as usize);
            let from = from.min(sampled.steps - 1);
            from..to.clamp(from + 1, if self.loops { from + sampled.steps } else { sampled.steps })
        };
        contacts.iter().filter(|contact| contact.foot == foot).map(steps).collect()
    }

    /// The times at which a leg lands. A contact that a clip starts in is no landing, unless the clip loops.
    pub fn footfalls<'a>(&self, leg: &'a Leg) -> impl Iterator<Item = f32> + use<'a> {
        let loops = self.loops;
        leg.contacts.iter().map(|contact| contact.from).filter(move |&from| loops || from > 0.0)
    }

    fn cycle(&self) -> Option<f32> {
        let own = |leg: &Leg| match self.footfalls(leg).collect::<Vec<_>>()[..] {
            ref all @ [_, ..] if self.loops => Some(self.seconds / all.len() as f32),
            ref all @ [first, .., last] => Some((last - first) / (all.len() - 1) as f32),
            _ => None,
        };
        let mut cycles: Vec<f32> = self.legs.iter().filter_map(own).collect();
        cycles.sort_by(f32::total_cmp);
        cycles.get(cycles.len() / 2).copied()
    }

    fn warn(&mut self, skeleton: &Skeleton, unsteady: Option<&str>) {
        if let Some(how) = unsteady {
            return self.warnings.push(format!("it {how} on its way, so it has no one speed"));
        }
        let Some(fit) = self.feet_velocity else { return };
        let [least, most] = self
            .legs
            .iter()
            .fold([f32::INFINITY, 0.0_f32], |[least, most], leg| [least.min(leg.speed), most.max(leg.speed)]);
        if most - least > DISAGREEMENT * fit.length() {
            let each: Vec<String> =
                self.legs.iter().map(|leg| format!("{} {:.3}", skeleton.joints()[leg.foot].name, leg.speed)).collect();
            self.warnings.push(format!(
                "its feet disagree ({} m/s), so some will slide at any speed; lock them",
                each.join(", ")
            ));
        }
        if let Some(root) = self.root_velocity.filter(|root| root.distance(fit) > DISAGREEMENT * root.length()) {
            let (root, feet) = (root.length(), fit.length());
            self.warnings
                .push(format!("its root goes at {root:.3} m/s and its feet at {feet:.3}, so they slide; lock them"));
        }
    }

    /// In metres a second.
    pub fn speed(&self) -> Option<f32> {
        self.velocity.map(Vec2::length)
    }

    /// How far it goes in a cycle, in metres.
    pub fn stride(&self) -> Option<f32> {
        Some(self.speed()? * self.cycle_seconds?)
    }

    /// The mean over its steps, in centimetres.
    pub fn slide_cm(&self) -> f32 {
        let slides = self.legs.iter().flat_map(|leg| &leg.contacts).map(|contact| contact.slide);
        100.0 * slides.clone().sum::<f32>() / slides.count().max(1) as f32
    }

    /// The feet that are planted at a time of the clip.
    pub fn planted_at(&self, seconds: f32) -> impl Iterator<Item = usize> {
        let is_within = move |contact: &Contact| {
            [seconds, seconds + self.seconds]
                .iter()
                .any(|time| (contact.planted[0]..=contact.planted[1]).contains(time))
        };
        self.legs.iter().filter(move |leg| leg.contacts.iter().any(is_within)).map(|leg| leg.foot)
    }
}

fn contact(sole: &Sole, steps: Range<usize>, ground: Vec2, height: f32, step_seconds: f32) -> Contact {
    let count = sole.pushes.len();
    let place = |frame: usize| sole.path[if frame > count { frame - count } else { frame }];
    let frames = steps.start..=steps.end;
    let lowest = frames.clone().map(|frame| place(frame).y).fold(f32::INFINITY, f32::min);
    let is_low = |frame: &usize| place(*frame).y <= lowest + PLANTED_HEIGHT * height;
    let [first, last] =
        [frames.clone().find(is_low), frames.clone().rfind(is_low)].map(|frame| frame.unwrap_or(steps.start));
    let marks: Vec<Vec2> =
        (first..=last).map(|frame| place(frame).xz() + ground * frame as f32 * step_seconds).collect();
    let furthest =
        |from: Vec2| marks.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap_or(from);
    let end = furthest(marks[0]);
    Contact {
        from: steps.start as f32 * step_seconds,
        to: steps.end as f32 * step_seconds,
        planted: [first, last].map(|frame| frame as f32 * step_seconds),
        slide: end.distance(furthest(end)),
    }
}
