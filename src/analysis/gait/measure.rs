//! The steps from a sampled clip to its [`Gait`].

use super::{
    Gait, GivenContact, Leg, Subject,
    feet::{self, Foot, Heights},
    hips,
    legs::{self, Stepping},
    root::{self, RootMotion},
    sampled::SampledClip,
    sole::Sole,
};
use crate::runtime::pose::Skeleton;
use glam::Vec2;
use std::ops::Range;

/// Two speeds that differ by more than this share make the feet slide enough to warn of.
const DISAGREEMENT: f32 = 0.22;

/// A foot that takes `CREEP_STEPS` steps of the sampling to go `CREEP_DISTANCE` body heights is all but still. That speed
/// is the unit for the narrowest tolerances, so that they do not change when a clip is scaled or retimed.
const CREEP_DISTANCE: f32 = 0.02;
const CREEP_STEPS: f32 = 100.0;

impl Gait {
    pub fn measure(sampled: &SampledClip, subject: Subject<'_>) -> Self {
        let heights = Heights::of(sampled, subject.skeleton, subject.body);
        let height = heights.body;
        if !(sampled.seconds > 0.0 && height.is_normal() && height > 0.0) {
            return Self { seconds: sampled.seconds, ..Self::default() };
        }
        let feet = if subject.names_feet() {
            feet::named(sampled, subject.skeleton, subject.feet, height)
        } else {
            feet::find(sampled, subject.skeleton, &heights)
        };
        let hips =
            hips(subject.skeleton, feet.iter().map(|foot| foot.joint)).or(subject.body.first().copied()).unwrap_or(0);
        let root = RootMotion::of(sampled, hips, height);
        let loops = root::loops(sampled, subject.body, root::travel(root, sampled), height);
        Measurement { sampled, subject, height, hips, root, loops }.gait(&feet)
    }
}

impl Subject<'_> {
    fn names_feet(&self) -> bool {
        !self.feet.is_empty()
    }
}

/// What is known of a clip before its feet are followed.
struct Measurement<'a> {
    sampled: &'a SampledClip,
    subject: Subject<'a>,
    /// The body's, in metres.
    height: f32,
    hips: usize,
    /// None where the clip is in place.
    root: Option<RootMotion>,
    loops: bool,
}

impl Measurement<'_> {
    fn gait(&self, feet: &[Foot]) -> Gait {
        let legs = self.follow(feet);
        let fit = legs::mean_velocity(&legs);
        let feet_velocity = self.walks(&legs, fit).then_some(fit);
        let root_velocity = self.root.map(|root| root.velocity);
        let velocity = self.velocity(feet_velocity, &legs);
        let ground_velocity = root_velocity.or(feet_velocity).unwrap_or_default();
        let step_seconds = self.sampled.step_seconds();
        let mut gait = Gait {
            velocity,
            root_velocity,
            feet_velocity,
            legs: legs.into_iter().map(|leg| leg.into_leg(ground_velocity, self.height, step_seconds)).collect(),
            seconds: self.sampled.seconds,
            loops: self.loops,
            ..Gait::default()
        };
        gait.cycle_seconds = velocity.and_then(|_| median_cycle(&gait));
        gait.warnings = self.warnings(&gait);
        gait
    }

    /// The contacts and the speed of each foot that bears weight.
    fn follow(&self, feet: &[Foot]) -> Vec<Stepping> {
        let mut soles: Vec<Sole> = feet.iter().map(|&foot| self.sole_in_place(foot)).collect();
        let heading = soles.iter().map(Sole::drift).sum::<Vec2>().normalize_or_zero();
        if !self.subject.names_feet() {
            let limb_top = |foot: Foot| feet::limb_top(self.sampled, self.subject.skeleton, foot, self.hips);
            legs::keep_weight_bearing(&mut soles, heading, self.height, self.sampled.seconds, limb_top);
        }
        soles.into_iter().map(|sole| self.stepping(sole, heading)).collect()
    }

    /// A foot's sole with the root's travel taken out, and with the user's contacts in place of its own heights.
    fn sole_in_place(&self, foot: Foot) -> Sole {
        let mut sole = Sole::of(self.sampled, foot, self.height);
        let root_velocity = self.root.map_or(Vec2::ZERO, |root| root.velocity);
        sole.remove_travel(root_velocity, root::travel(self.root, self.sampled));
        let given = self.given_contacts(foot);
        if !given.is_empty() {
            sole.set_low_only_in(&given);
        }
        sole
    }

    fn stepping(&self, sole: Sole, heading: Vec2) -> Stepping {
        let step_seconds = self.sampled.step_seconds();
        let creep_speed = CREEP_DISTANCE * self.height / (step_seconds * CREEP_STEPS);
        let mut contacts = self.given_contacts(sole.foot);
        if contacts.is_empty() {
            contacts = sole.contacts(heading, creep_speed, self.height, self.loops);
        }
        let velocity = sole.velocity(&contacts, step_seconds, creep_speed);
        Stepping { sole, contacts, velocity }
    }

    /// The steps of each contact that the user gave a foot.
    fn given_contacts(&self, foot: Foot) -> Vec<Range<usize>> {
        let own = self.subject.contacts.iter().filter(|given| given.foot == foot.joint);
        own.map(|given| self.steps_of(given)).collect()
    }

    fn steps_of(&self, given: &GivenContact) -> Range<usize> {
        let steps = self.sampled.steps;
        let step_at = |seconds: f32| (seconds / self.sampled.step_seconds()).round() as usize;
        let from = step_at(given.from).min(steps - 1);
        let latest_end = if self.loops { from + steps } else { steps };
        from..step_at(given.to).clamp(from + 1, latest_end)
    }

    /// Whether the legs carry the body at `fit`. One leg is enough only where the user has named it.
    fn walks(&self, legs: &[Stepping], fit: Vec2) -> bool {
        let is_named = self.subject.names_feet();
        let fewest_legs = if is_named { 1 } else { 2 };
        let swims =
            !is_named && self.root.is_none() && legs::swims(legs, self.sampled, self.subject.ground, self.height);
        legs.len() >= fewest_legs && !swims && legs.iter().all(|leg| leg.strides(fit, self.sampled, self.height))
    }

    /// The clip's one velocity. A root's counts where it is steady, and the feet or the loop show that it is no lunge or fall.
    fn velocity(&self, feet_velocity: Option<Vec2>, legs: &[Stepping]) -> Option<Vec2> {
        let Some(root) = self.root else { return feet_velocity };
        let feet_agree = feet_velocity.is_some_and(|feet| feet.distance(root.velocity) < root.velocity.length());
        let is_travel = feet_agree || self.loops || legs.is_empty();
        (root.unsteady.is_none() && is_travel).then_some(root.velocity)
    }

    fn warnings(&self, gait: &Gait) -> Vec<String> {
        if let Some(unsteady) = self.root.and_then(|root| root.unsteady) {
            return vec![format!("it {unsteady} on its way, so it has no one speed")];
        }
        let Some(fit) = gait.feet_velocity else { return Vec::new() };
        let mut warnings = Vec::new();
        warnings.extend(feet_disagree(&gait.legs, fit, self.subject.skeleton));
        warnings.extend(gait.root_velocity.and_then(|root| root_disagrees(root, fit)));
        warnings
    }
}

fn feet_disagree(legs: &[Leg], fit: Vec2, skeleton: &Skeleton) -> Option<String> {
    let slowest = legs.iter().map(|leg| leg.speed).fold(f32::INFINITY, f32::min);
    let fastest = legs.iter().map(|leg| leg.speed).fold(0.0, f32::max);
    (fastest - slowest > DISAGREEMENT * fit.length()).then(|| {
        let speeds: Vec<String> =
            legs.iter().map(|leg| format!("{} {:.3}", skeleton.joints()[leg.foot].name, leg.speed)).collect();
        format!("its feet disagree ({} m/s), so some will slide at any speed; lock them", speeds.join(", "))
    })
}

fn root_disagrees(root: Vec2, fit: Vec2) -> Option<String> {
    (root.distance(fit) > DISAGREEMENT * root.length()).then(|| {
        format!(
            "its root goes at {:.3} m/s and its feet at {:.3}, so they slide; lock them",
            root.length(),
            fit.length()
        )
    })
}

/// The median over the legs of the seconds from one footfall to the next.
fn median_cycle(gait: &Gait) -> Option<f32> {
    let mut cycles: Vec<f32> = gait.legs.iter().filter_map(|leg| cycle_of(gait, leg)).collect();
    cycles.sort_by(f32::total_cmp);
    cycles.get(cycles.len() / 2).copied()
}

fn cycle_of(gait: &Gait, leg: &Leg) -> Option<f32> {
    let footfalls: Vec<f32> = gait.footfalls(leg).collect();
    match footfalls[..] {
        [_, ..] if gait.loops => Some(gait.seconds / footfalls.len() as f32),
        [first, .., last] => Some((last - first) / (footfalls.len() - 1) as f32),
        _ => None,
    }
}
