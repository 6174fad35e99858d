//! The steps from a motion to its [`Gait`].

use super::{
    Gait, GivenContact, NoSpeed, Subject, doubts,
    feet::{Foot, LegKind, Search},
    heights::Heights,
    legs::{self, Stepping},
    links, pace,
    root::{self, RootMotion, Seam, Unsteady},
    sampled::{SampledClip, Sampler},
    sole::Sole,
    trunk::Trunk,
};
use crate::runtime::{body::Link, pose::Skeleton};
use glam::Vec2;
use std::ops::Range;

/// A foot that takes `CREEP_STEPS` steps of the sampling to go `CREEP_DISTANCE` body heights is all but still. That speed
/// is the unit for the narrowest tolerances, so that they do not change when a clip is scaled or retimed.
const CREEP_DISTANCE: f32 = 0.02;
const CREEP_STEPS: f32 = 100.0;

impl Gait {
    /// Of several characters in one file, the first that walks is measured.
    pub fn measure(sampler: &Sampler<'_>, subject: Subject<'_>) -> Self {
        let overview = sampler.overview();
        let of_body = |body: &[usize]| match Survey::of(sampler, &overview, subject, body) {
            Some(survey) => survey.gait(),
            None => Self::without_speed(sampler.seconds, NoSpeed::SinglePose),
        };
        let has_named_feet = |body: &&Vec<usize>| {
            let skeleton = &subject.ends.skeleton;
            subject.feet.iter().all(|&foot| body.iter().any(|&joint| skeleton.carries(foot, joint)))
        };
        let mut gaits: Vec<Self> = subject.characters.iter().filter(has_named_feet).map(|body| of_body(body)).collect();
        let walking = gaits.iter().filter(|gait| gait.velocity.is_some()).count();
        let Some(first) = gaits.iter().position(|gait| gait.velocity.is_some()) else { return of_body(subject.body) };
        let mut gait = gaits.swap_remove(first);
        if walking > 1 {
            gait.warnings.push(doubts::several_walk(walking));
        }
        gait
    }

    fn without_speed(seconds: f32, cause: NoSpeed) -> Self {
        let mut gait = Self { seconds, no_speed: Some(cause), ..Self::default() };
        gait.warnings.extend(doubts::surprise(&gait));
        gait
    }
}

impl Subject<'_> {
    fn names_feet(&self) -> bool {
        !self.feet.is_empty()
    }
}

/// One body in a clip, looked over as a whole.
struct Survey<'a> {
    sampler: &'a Sampler<'a>,
    overview: &'a SampledClip,
    subject: Subject<'a>,
    /// With its meshes' ends.
    body: Vec<usize>,
    heights: Heights,
    links: Vec<Link>,
    /// The skeleton with those links made.
    linked: Skeleton,
}

impl<'a> Survey<'a> {
    /// None for a clip with no length, or a body with no height.
    fn of(sampler: &'a Sampler<'a>, overview: &'a SampledClip, subject: Subject<'a>, body: &[usize]) -> Option<Self> {
        let skeleton = &subject.ends.skeleton;
        let body = subject.ends.with_ends(body);
        let heights = Heights::of(overview, skeleton, &body);
        if !(sampler.seconds > 0.0 && heights.body.is_normal() && heights.body > 0.0) {
            return None;
        }
        let links = links::find(overview, skeleton, &body, &heights, subject.usual_links);
        Some(Self { sampler, overview, subject, body, heights, linked: links::linked(skeleton, &links), links })
    }

    fn gait(&self) -> Gait {
        let ends = self.subject.ends;
        let linked =
            Search { sampled: self.overview, ends, skeleton: &self.linked, links: &self.links, heights: &self.heights };
        if self.subject.names_feet() {
            return self.gait_on(&linked.named(self.subject.feet));
        }
        // With no mesh, nothing tells a foot from an IK helper that follows it, so the tree is trusted first.
        let by_tree = Search { skeleton: &ends.skeleton, links: &[], ..linked };
        let searches = match self.subject.has_mesh {
            true => [(&linked, LegKind::Jointed), (&linked, LegKind::OnePiece), (&linked, LegKind::Absent)],
            false => [(&by_tree, LegKind::Jointed), (&linked, LegKind::Jointed), (&linked, LegKind::OnePiece)],
        };
        let mut first = None;
        for (search, kind) in searches {
            let gait = self.gait_on(&search.find(kind));
            if gait.legs.len() >= 2 {
                return gait;
            }
            first.get_or_insert(gait);
        }
        first.unwrap_or_default()
    }

    fn gait_on(&self, feet: &[Foot]) -> Gait {
        let height = self.heights.body;
        let followed: Vec<usize> = feet.iter().flat_map(|foot| [foot.joint, foot.ankle]).collect();
        let Ok(sampled) = self.sampler.follow(self.overview, &followed) else {
            return Gait::without_speed(self.sampler.seconds, NoSpeed::TooLong);
        };
        let trunk = Trunk::of(self.overview, &self.linked, &self.body, feet, height);
        let root = RootMotion::of(self.overview, &trunk, height);
        let legs: Vec<usize> = feet.iter().flat_map(|foot| self.linked.chain_to_root(foot.joint)).collect();
        let seam = Seam::of(self.sampler, &self.body, &legs, root::travel(root, self.sampler.seconds), height);
        let measurement = Measurement { survey: self, sampled: &sampled, trunk, root, loops: seam == Seam::Closed };
        let gait = measurement.gait(feet);
        if seam != Seam::Short || gait.velocity.is_none() || gait.cycle_seconds.is_some() {
            return gait;
        }
        // It holds less than a whole cycle, and was surely meant to be one.
        let mut looped = Measurement { loops: true, ..measurement }.gait(feet);
        looped.warnings.push(doubts::SHORT_LOOP.to_owned());
        if looped.velocity.is_some() { looped } else { gait }
    }
}

/// What is known of a clip before its feet are followed.
struct Measurement<'a> {
    survey: &'a Survey<'a>,
    /// The feet, at every step.
    sampled: &'a SampledClip,
    trunk: Trunk,
    /// None where the clip is in place.
    root: Option<RootMotion>,
    loops: bool,
}

impl Measurement<'_> {
    fn gait(&self, feet: &[Foot]) -> Gait {
        let Survey { subject, heights, links, .. } = self.survey;
        let legs = self.follow(feet);
        let by_feet = self.feet_velocity(&legs);
        let velocity = self.velocity(&by_feet, &legs);
        let feet_velocity = by_feet.ok();
        let root_velocity = self.root.map(|root| root.velocity);
        let ground_velocity = root_velocity.or(feet_velocity).unwrap_or_default();
        let into_leg =
            |leg: Stepping| leg.into_leg(subject.ends, ground_velocity, heights.body, self.sampled.step_seconds());
        let mut gait = Gait {
            velocity: velocity.clone().ok(),
            no_speed: velocity.err(),
            root_velocity,
            feet_velocity,
            legs: legs.into_iter().map(into_leg).collect(),
            links: links.clone(),
            seconds: self.sampled.seconds,
            loops: self.loops,
            ..Gait::default()
        };
        gait.cycle_seconds = gait.velocity.and_then(|_| gait.median_cycle());
        gait.warnings = doubts::all(&gait, &subject.ends.skeleton);
        gait
    }

    fn height(&self) -> f32 {
        self.survey.heights.body
    }

    /// The contacts and the speed of each foot that bears weight.
    fn follow(&self, feet: &[Foot]) -> Vec<Stepping> {
        let mut soles: Vec<Sole> = feet.iter().map(|&foot| self.sole_in_place(foot)).collect();
        let heading = soles.iter().map(Sole::drift).sum::<Vec2>().normalize_or_zero();
        if !self.survey.subject.names_feet() {
            let limb_top = |foot: Foot| self.trunk.limb_top(self.survey.overview, &self.survey.linked, foot);
            legs::keep_weight_bearing(&mut soles, heading, self.height(), self.sampled.seconds, limb_top);
        }
        soles.into_iter().map(|sole| self.stepping(sole, heading)).collect()
    }

    /// A foot's sole with the root's travel taken out, and with the user's contacts in place of its own heights.
    fn sole_in_place(&self, foot: Foot) -> Sole {
        let mut sole = Sole::of(self.sampled, foot, self.height());
        let root_velocity = self.root.map_or(Vec2::ZERO, |root| root.velocity);
        sole.remove_travel(root_velocity, root::travel(self.root, self.sampled.seconds));
        let given = self.given_contacts(foot);
        if !given.is_empty() {
            sole.set_low_only_in(&given);
        }
        sole
    }

    fn stepping(&self, sole: Sole, heading: Vec2) -> Stepping {
        let step_seconds = self.sampled.step_seconds();
        let creep_speed = CREEP_DISTANCE * self.height() / (step_seconds * CREEP_STEPS);
        let mut contacts = self.given_contacts(sole.foot);
        if contacts.is_empty() {
            contacts = sole.contacts(heading, creep_speed, self.height(), self.loops);
        }
        let usual = sole.velocity(&contacts, step_seconds, creep_speed);
        let velocity = usual.map(|usual| legs::evened(&sole, &contacts, usual, self.height(), step_seconds));
        let footsteps = sole.footsteps(heading, step_seconds, creep_speed, self.loops);
        Stepping { sole, contacts, velocity, footsteps }
    }

    /// The steps of each contact that the user gave a foot.
    fn given_contacts(&self, foot: Foot) -> Vec<Range<usize>> {
        let Subject { contacts, ends, .. } = self.survey.subject;
        let own = contacts.iter().filter(|given| given.foot == ends.own_joint(foot.joint));
        own.map(|given| self.steps_of(given)).collect()
    }

    fn steps_of(&self, given: &GivenContact) -> Range<usize> {
        let steps = self.sampled.steps;
        let step_at = |seconds: f32| (seconds / self.sampled.step_seconds()).round() as usize;
        let from = step_at(given.from).min(steps - 1);
        let latest_end = if self.loops { from + steps } else { steps };
        from..step_at(given.to).clamp(from + 1, latest_end)
    }

    /// The velocity at which the legs carry the body.
    fn feet_velocity(&self, legs: &[Stepping]) -> Result<Vec2, NoSpeed> {
        if !self.survey.subject.names_feet() {
            self.check_that_it_stands(legs)?;
        }
        let fit = legs::mean_velocity(legs);
        let idlers: Vec<&Stepping> = legs.iter().filter(|leg| !leg.strides(fit, self.sampled, self.height())).collect();
        if idlers.len() == legs.len() {
            return Err(NoSpeed::NoSteps);
        }
        if let Some(idler) = idlers.first() {
            return Err(NoSpeed::OutOfStep(self.name_of(idler)));
        }
        if self.root.is_none() && !self.loops && legs::stand_at_an_end(legs, fit, self.sampled) {
            return Err(NoSpeed::Unsteady(Unsteady::ChangesSpeed));
        }
        let footsteps: Vec<_> = legs.iter().map(|leg| leg.footsteps.clone()).collect();
        pace::changes(&footsteps).map_or(Ok(fit), |paces| Err(NoSpeed::ChangesPace(paces)))
    }

    /// Feet that the user has named are believed without this.
    fn check_that_it_stands(&self, legs: &[Stepping]) -> Result<(), NoSpeed> {
        let Survey { overview, body, heights, subject, .. } = self.survey;
        match legs {
            [] => Err(NoSpeed::NoLegs),
            _ if self.trunk.tumbles(overview, body, heights) => Err(NoSpeed::Tumbles),
            [only] => Err(NoSpeed::OneLeg(self.name_of(only))),
            _ if self.root.is_none() && legs::swims(legs, self.sampled, subject.ground, heights.body) => {
                Err(NoSpeed::OffTheGround)
            }
            _ => Ok(()),
        }
    }

    fn name_of(&self, leg: &Stepping) -> String {
        self.survey.linked.joints()[leg.sole.foot.joint].name.clone()
    }

    /// The clip's one velocity. A root's counts where it is steady, and the feet or the loop show that it is no lunge or fall.
    fn velocity(&self, by_feet: &Result<Vec2, NoSpeed>, legs: &[Stepping]) -> Result<Vec2, NoSpeed> {
        let Some(root) = self.root else { return by_feet.clone() };
        let feet_agree = by_feet.as_ref().is_ok_and(|feet| feet.distance(root.velocity) < root.velocity.length());
        match (by_feet, root.unsteady) {
            (Err(NoSpeed::Tumbles), _) => Err(NoSpeed::Tumbles),
            (Err(NoSpeed::ChangesPace(_)), None) => by_feet.clone(),
            (_, Some(unsteady)) => Err(NoSpeed::Unsteady(unsteady)),
            _ if feet_agree || self.loops || legs.is_empty() => Ok(root.velocity),
            _ => Err(NoSpeed::Lunges),
        }
    }
}
