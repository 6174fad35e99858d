//! Which feet are down, and when they land.

use crate::runtime::{
    Body, BodyLeg, LocomotionController, LocomotionOutput, LocomotionStage,
    locomotion::{Mode, Played},
};

/// A foot is planted while the clips that have it down make up more than this share of the pose.
const PLANTED_WEIGHT: f32 = 0.5;

/// What one of a body's feet is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FootState {
    /// Whether the clips have it on the ground.
    pub planted: bool,
    /// Whether it landed in the last step.
    pub landed: bool,
    /// How many times it has landed.
    pub footfalls: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Feet {
    /// One for each of the body's feet.
    pub states: Vec<FootState>,
    /// For each, its place among a gait set's feet. The set counts their footfalls.
    in_set: Vec<Option<usize>>,
}

impl Feet {
    pub fn new(body: &Body, controller: &LocomotionController) -> Self {
        let in_set = |leg: &BodyLeg| match &controller.mode {
            Mode::Gaits(set) => set.feet().iter().position(|name| *name == body.skeleton().joints()[leg.foot].name),
            Mode::Line(_) => None,
        };
        Self { states: vec![FootState::default(); body.legs().len()], in_set: body.legs().iter().map(in_set).collect() }
    }

    pub fn begin_step(&mut self) {
        for state in &mut self.states {
            state.landed = false;
        }
    }

    /// Counts the landings in a stretch that a line has played.
    pub fn count_line(&mut self, played: Played, stage: &LocomotionStage, body: &Body) {
        let Some(clip) = stage.body_clip(played.slot).map(|index| &body.parts.clips[index]) else { return };
        for contact in &clip.contacts {
            let phase = f64::from(contact.from / clip.clip.source.duration());
            let landings = (played.to - phase).floor() - (played.from - phase).floor();
            self.states[contact.foot].land(landings as u32);
        }
    }

    /// Counts the landings that a gait set has had since its counts were `before`.
    pub fn count_set(&mut self, before: &[u32], output: &LocomotionOutput) {
        for (state, in_set) in self.states.iter_mut().zip(&self.in_set) {
            if let Some(foot) = *in_set {
                state.land(output.footfalls[foot].wrapping_sub(before[foot]));
            }
        }
    }

    pub fn find_planted(&mut self, output: &LocomotionOutput, stage: &LocomotionStage, body: &Body) {
        for (foot, state) in self.states.iter_mut().enumerate() {
            let mut down = 0.0;
            for (slot, &weight) in output.weights.iter().enumerate() {
                if weight > 0.0 && is_down(foot, slot, output, stage, body) {
                    down += weight;
                }
            }
            state.planted = down > PLANTED_WEIGHT;
        }
    }
}

impl FootState {
    fn land(&mut self, times: u32) {
        self.landed |= times > 0;
        self.footfalls = self.footfalls.wrapping_add(times);
    }
}

/// Whether one of the controller's clips has a foot down. A clip with no contacts, as an idle is, stands on every foot.
fn is_down(foot: usize, slot: usize, output: &LocomotionOutput, stage: &LocomotionStage, body: &Body) -> bool {
    let shown = stage.shown(output, slot);
    let Some(clip) = stage.body_clip(shown.slot).map(|index| &body.parts.clips[index]) else { return true };
    let next_lap = shown.time + clip.clip.source.duration();
    let mut spans =
        clip.contacts.iter().filter(|contact| contact.foot == foot).map(|contact| contact.from..=contact.to);
    clip.contacts.is_empty() || spans.any(|span| span.contains(&shown.time) || span.contains(&next_lap))
}
