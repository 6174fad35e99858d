//! Gives a model a whole cycle for each of its gaits that holds only a step.

use super::{Asset, GAIT_WORDS};
use crate::{clips::half_cycle, preset::Staging, runtime::pose::Clip};

/// A longer clip holds more than a step.
const LONGEST_STEP_SECONDS: f32 = 1.0;

impl Asset {
    /// Adds "NAME loop" for each such gait, with a warning.
    #[must_use]
    pub fn with_whole_cycles(self) -> Self {
        let mut gaits: Vec<usize> = GAIT_WORDS.iter().filter_map(|word| self.plainest_clip(word)).collect();
        gaits.dedup();
        let cycles: Vec<(usize, Clip)> =
            gaits.into_iter().filter_map(|clip| Some((clip, self.whole_cycle(clip)?))).collect();
        if cycles.is_empty() {
            return self;
        }
        let mut model = self.model;
        for (source, cycle) in cycles {
            let (source, made) = (model.clips[source].name(), cycle.name());
            model
                .warnings
                .push(format!("clip {source:?} holds only a step, so {made:?} is made of it and its mirror image"));
            model.clips.push(cycle);
        }
        Self::new(model)
    }

    /// None unless the cycle walks where the clip does not.
    fn whole_cycle(&self, clip: usize) -> Option<Clip> {
        let (source, staging) = (&self.model.clips[clip], &Staging::default());
        let name = format!("{} loop", source.name());
        if source.duration() > LONGEST_STEP_SECONDS || self.model.clip_index(&name).is_some() {
            return None;
        }
        let cycle =
            half_cycle::completed(&self.model.skeleton, self.stage_from_model(staging, 0.0), source, &name).ok()??;
        let own = self.measured(clip, staging, None);
        let is_part = !own.loops && own.cycle_seconds.is_none() && own.root_velocity.is_none();
        (is_part && self.measure(&cycle, staging, None).velocity.is_some()).then_some(cycle)
    }
}
