//! Measures a model's clips with the user's corrections, and locks their feet.

use super::{Asset, GAIT_WORDS};
use crate::{
    analysis::{
        body_plan::{BodyPlan, Reading},
        gait::{Gait, GivenContact, Subject, sampled::Sampler},
    },
    clips::lock::{LockError, Rig, leg_bones, lock},
    preset::{Correction, Staging},
    runtime::{BodyLeg, body::Link, pose::Clip},
};
use std::sync::Arc;

/// A lock may leave this many times the source's slide, and this many centimetres more, before it counts as worse.
const SLIDE_FACTOR_ALLOWED: f32 = 1.1;
const SLIDE_CM_ALLOWED: f32 = 0.5;

/// A model with one clip's feet locked.
pub struct Locked {
    pub asset: Asset,
    /// The locked clip's measurement.
    pub gait: Gait,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum LockRefused {
    #[error("clip {clip:?} cannot be locked: {cause}")]
    Impossible { clip: String, cause: LockError },
    #[error(
        "clip {clip:?} cannot be locked: its legs cannot reach far enough to hold their feet; correct its feet and contacts in the lab"
    )]
    NoBetter { clip: String },
}

/// Everything that a measurement or a lock depends on.
#[derive(Debug, PartialEq)]
pub(super) struct Question {
    clip: usize,
    unit: f32,
    correction: Option<Correction>,
}

impl Asset {
    /// As [`Self::measure`], for one of the model's clips. Asking again costs nothing.
    pub fn measured(&self, clip: usize, staging: &Staging, correction: Option<&Correction>) -> Arc<Gait> {
        let by_recipe =
            self.made.iter().flatten().find(|made| made.clip == clip).and_then(|made| made.correction.as_ref());
        let correction = correction.or(by_recipe);
        let question = Question { clip, unit: self.unit(staging), correction: correction.cloned() };
        self.measurements.answer(question, || Arc::new(self.measure(&self.model.clips[clip], staging, correction)))
    }

    /// The legs that `gait`, which is a measurement of `clip`, stands on. Asking again costs nothing.
    pub(crate) fn body_legs(&self, clip: usize, gait: &Gait) -> Vec<BodyLeg> {
        let feet = Correction { feet: self.feet_of(gait), ..Correction::default() };
        self.legs.answer(Question { clip, unit: 1.0, correction: Some(feet) }, || {
            let bones = leg_bones(self.mesh_ends(), &self.model.clips[clip], gait);
            gait.legs.iter().zip(bones).map(|(leg, bones)| BodyLeg { foot: leg.foot, sole: leg.sole, bones }).collect()
        })
    }

    /// Measures a clip of this model's, in metres.
    pub fn measure(&self, clip: &Clip, staging: &Staging, correction: Option<&Correction>) -> Gait {
        let sampler = Sampler::of_clip(&self.mesh_ends().skeleton, clip, self.unit(staging));
        self.measure_sampled(&sampler, staging, correction)
    }

    /// `sampler` poses the skeleton of [`Self::mesh_ends`].
    pub fn measure_sampled(&self, sampler: &Sampler<'_>, staging: &Staging, correction: Option<&Correction>) -> Gait {
        let Some(walk) = self.walk() else { return self.measure_with_no_walk(sampler, staging, correction) };
        let gait = self.measure_alone(sampler, staging, correction, &walk.links);
        if gait.velocity.is_none()
            || correction.is_some_and(|own| !own.feet.is_empty())
            || self.uses_the_legs_of(&gait, walk)
        {
            return gait;
        }
        // A fist or a fang that sweeps the floor has been taken for a foot.
        let on_its_feet = Correction { feet: self.feet_of(walk), ..correction.cloned().unwrap_or_default() };
        self.measure_alone(sampler, staging, Some(&on_its_feet), &walk.links)
    }

    /// A biped that seems to stand on its hands alone, as when it swims, is measured on its legs.
    fn measure_with_no_walk(&self, sampler: &Sampler<'_>, staging: &Staging, correction: Option<&Correction>) -> Gait {
        let gait = self.measure_alone(sampler, staging, correction, &[]);
        if gait.velocity.is_none() || correction.is_some_and(|own| !own.feet.is_empty()) {
            return gait;
        }
        let Some(plan) = self.plan_at_rest() else { return gait };
        let skeleton = &self.model.skeleton;
        let is_a_hand = |foot: usize| plan.arms.iter().flatten().any(|arm| skeleton.carries(arm.upper, foot));
        if gait.legs.is_empty() || !gait.legs.iter().all(|leg| is_a_hand(leg.foot)) {
            return gait;
        }
        let feet = plan.legs.iter().flatten().map(|leg| skeleton.joints()[leg.last()].name.clone()).collect();
        self.measure_alone(sampler, staging, Some(&Correction { feet, ..correction.cloned().unwrap_or_default() }), &[])
    }

    /// Its parts as its mesh's rest pose shows them, which takes no measuring.
    fn plan_at_rest(&self) -> Option<&BodyPlan> {
        let read = || Reading::of(&self.model, &self.body_joints, &[], &[]).filter(|reading| reading.rest.is_some());
        let is_one_body = !self.model.parts.is_empty() && self.characters.len() < 2;
        self.plan_at_rest.get_or_init(|| is_one_body.then(read)?.map(|reading| reading.plan)).as_ref()
    }

    /// The clip that is named as the model's walk, if that has a speed. It shows which limbs are the legs.
    fn walk(&self) -> Option<&Gait> {
        let measure = || {
            let clip =
                GAIT_WORDS.iter().find_map(|word| self.plainest_clip(word)).filter(|_| self.characters.len() < 2)?;
            let sampler = Sampler::of_clip(&self.mesh_ends().skeleton, &self.model.clips[clip], self.likely_unit());
            Some(self.measure_alone(&sampler, &Staging::default(), None, &[]))
        };
        self.walk.get_or_init(measure).as_ref().filter(|walk| walk.velocity.is_some())
    }

    /// Whether `gait` stands on each of the walk's legs, by any of its joints.
    fn uses_the_legs_of(&self, gait: &Gait, walk: &Gait) -> bool {
        let skeleton = &self.model.skeleton;
        let share_a_leg = |a: usize, b: usize| {
            let fork = skeleton.chain_to_root(a).find(|&above| skeleton.carries(above, b));
            fork.is_some_and(|fork| walk.legs.iter().filter(|leg| skeleton.carries(fork, leg.foot)).count() == 1)
        };
        walk.legs.iter().all(|usual| gait.legs.iter().any(|own| share_a_leg(own.foot, usual.foot)))
    }

    fn measure_alone(
        &self,
        sampler: &Sampler<'_>,
        staging: &Staging,
        correction: Option<&Correction>,
        usual_links: &[Link],
    ) -> Gait {
        let skeleton = &self.model.skeleton;
        let mut feet = Vec::new();
        let mut contacts = Vec::new();
        if let Some(correction) = correction {
            feet.extend(correction.feet.iter().filter_map(|name| skeleton.find(name)));
            for contact in &correction.contacts {
                if let Some(foot) = skeleton.find(&contact.foot) {
                    contacts.push(GivenContact { foot, from: contact.from as f32, to: contact.to as f32 });
                }
            }
        }
        let subject = Subject {
            ends: self.mesh_ends(),
            body: &self.body_joints,
            characters: &self.characters,
            has_mesh: !self.model.parts.is_empty(),
            ground: self.extent.min.y * self.unit(staging),
            feet: &feet,
            usual_links,
            contacts: &contacts,
        };
        Gait::measure(sampler, subject)
    }

    /// As [`Self::measure`], for a clip that is to stand on these joints.
    pub fn measure_on_feet(&self, clip: &Clip, staging: &Staging, feet: &[String]) -> Gait {
        self.measure(clip, staging, Some(&Correction { feet: feet.to_vec(), ..Correction::default() }))
    }

    /// The names of the joints that a gait stands on.
    pub fn feet_of(&self, gait: &Gait) -> Vec<String> {
        gait.legs.iter().map(|leg| self.model.skeleton.joints()[leg.foot].name.clone()).collect()
    }

    /// A clip of this model's with its feet locked, and the measurement of that.
    pub fn lock(
        &self,
        source: &Clip,
        staging: &Staging,
        correction: Option<&Correction>,
    ) -> Result<(Clip, Gait), LockRefused> {
        let before = self.measure(source, staging, correction);
        let rig = Rig { ends: self.mesh_ends(), body: &self.body_joints, unit: self.unit(staging) };
        let locked = lock(rig, source, &before)
            .map_err(|cause| LockRefused::Impossible { clip: source.name().to_owned(), cause })?;
        let mut after = self.measure_on_feet(&locked, staging, &self.feet_of(&before));
        if after.velocity.is_none() || after.slide_cm() > SLIDE_FACTOR_ALLOWED * before.slide_cm() + SLIDE_CM_ALLOWED {
            return Err(LockRefused::NoBetter { clip: source.name().to_owned() });
        }
        // The velocity that the feet were pinned at is known, and need not be read back.
        after.velocity = before.velocity;
        for warning in &mut after.warnings {
            *warning = warning.replace("lock them", "their legs cannot reach far enough to hold them");
        }
        Ok((locked, after))
    }

    pub fn locked(
        &self,
        clip: usize,
        staging: &Staging,
        correction: Option<&Correction>,
    ) -> Result<Locked, LockRefused> {
        let (locked, gait) = self.lock(&self.model.clips[clip], staging, correction)?;
        let mut model = self.model.clone();
        model.clips[clip] = locked;
        Ok(Locked { asset: Self::new(model), gait })
    }
}
