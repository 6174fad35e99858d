//! Measures a model's clips with the user's corrections, and locks their feet.

use super::Asset;
use crate::{
    analysis::gait::{Gait, GivenContact, Subject, sampled::SampledClip},
    clips::lock::{LockError, lock},
    preset::{Correction, Staging},
    runtime::pose::Clip,
};
use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError},
};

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

/// A drag of the unit asks for a new measurement each frame, so only this many are kept.
const MOST_REMEMBERED: usize = 64;

/// The last measurements of a model's clips, oldest first.
#[derive(Debug, Default)]
pub(super) struct Measurements(Mutex<VecDeque<(Question, Arc<Gait>)>>);

/// Everything that a measurement depends on.
#[derive(Debug, PartialEq)]
struct Question {
    clip: usize,
    unit: f32,
    correction: Option<Correction>,
}

impl Asset {
    /// As [`Self::measure`], for one of the model's clips. Asking again costs nothing.
    pub fn measured(&self, clip: usize, staging: &Staging, correction: Option<&Correction>) -> Arc<Gait> {
        let question = Question { clip, unit: self.unit(staging), correction: correction.cloned() };
        let remembered = || self.measurements.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, gait)) = remembered().iter().find(|(asked, _)| *asked == question) {
            return gait.clone();
        }
        let gait = Arc::new(self.measure(&self.model.clips[clip], staging, correction));
        let mut remembered = remembered();
        if remembered.len() == MOST_REMEMBERED {
            remembered.pop_front();
        }
        remembered.push_back((question, gait.clone()));
        gait
    }

    /// Measures a clip of this model's, in metres.
    pub fn measure(&self, clip: &Clip, staging: &Staging, correction: Option<&Correction>) -> Gait {
        let sampled = SampledClip::of_clip(&self.model.skeleton, clip, self.unit(staging));
        self.measure_sampled(&sampled, staging, correction)
    }

    pub fn measure_sampled(&self, sampled: &SampledClip, staging: &Staging, correction: Option<&Correction>) -> Gait {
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
        let ground = self.extent.min.y * self.unit(staging);
        Gait::measure(sampled, Subject { skeleton, body: &self.body_joints, ground, feet: &feet, contacts: &contacts })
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
        let source = &self.model.clips[clip];
        let before = self.measure(source, staging, correction);
        let locked = lock(&self.model.skeleton, source, &before, self.unit(staging))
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
        let mut model = self.model.clone();
        model.clips[clip] = locked;
        Ok(Locked { asset: Self::new(model), gait: after })
    }
}
