//! Measures a model's clips with the user's corrections, and locks their feet.

use super::Asset;
use crate::{
    analysis::gait::{Gait, GivenContact, Subject, sampled::Sampler},
    clips::lock::{LockError, Rig, leg_bones, lock},
    preset::{Correction, Staging},
    runtime::{
        BodyLeg,
        pose::{Clip, LazyClip},
    },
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
        let question = Question { clip, unit: self.unit(staging), correction: correction.cloned() };
        self.measurements.answer(question, || Arc::new(self.measure(&self.model.clips[clip], staging, correction)))
    }

    /// One of the model's clips in place, with its feet locked at their own speed. Asking again costs nothing.
    pub(crate) fn locked_in_place(
        &self,
        clip: usize,
        correction: Option<&Correction>,
    ) -> Result<LazyClip, LockRefused> {
        // A lock is the same in any unit.
        let staging = &Staging::default();
        let question = Question { clip, unit: self.unit(staging), correction: correction.cloned() };
        self.locks.answer(question, || {
            let (locked, _) = self.lock_clip(&self.motion(clip).clip, staging, correction)?;
            Ok(LazyClip::new(locked))
        })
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

    pub fn locked(
        &self,
        clip: usize,
        staging: &Staging,
        correction: Option<&Correction>,
    ) -> Result<Locked, LockRefused> {
        let (locked, gait) = self.lock_clip(&self.model.clips[clip], staging, correction)?;
        let mut model = self.model.clone();
        model.clips[clip] = locked;
        Ok(Locked { asset: Self::new(model), gait })
    }

    /// The locked clip, and its measurement.
    fn lock_clip(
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
}
