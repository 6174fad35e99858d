//! Why a clip has no speed, and what to do about it.

use super::{pace::Pace, root::Unsteady};

/// A message lists no more stretches than this.
const MOST_PACES: usize = 4;

const NAME_THE_FEET: &str = "name its feet in the Locomotion tab, under Correct the feet and contacts";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoSpeed {
    #[error("it is a single pose; choose a clip that walks or runs")]
    SinglePose,
    #[error("it has too many keys to follow at once; cut it into shorter clips")]
    TooLong,
    #[error("no legs were found that reach the ground; if it walks, see that it stands upright, or {NAME_THE_FEET}")]
    NoLegs,
    #[error("only {0} was found to stand on the ground; if it walks, {NAME_THE_FEET}")]
    OneLeg(String),
    #[error("its feet take no steps; choose a clip that walks or runs")]
    NoSteps,
    #[error("it rolls over or falls down; choose a clip that walks or runs")]
    Tumbles,
    #[error("its feet are not on the ground, as in a swim or a fall; if it walks, {NAME_THE_FEET}")]
    OffTheGround,
    #[error("{0} does not step along with the others; if it walks, export a whole cycle, or {NAME_THE_FEET}")]
    OutOfStep(String),
    #[error("it moves once, as a lunge or a jump does, and its feet do not walk that way; choose a clip that repeats")]
    Lunges,
    #[error("it {0} on its way, so it has no one speed; cut out a part that goes straight and steadily")]
    Unsteady(Unsteady),
    #[error("its steps have no one speed{}; cut it into a clip for each gait", listed(.0))]
    ChangesPace(Vec<Pace>),
}

impl NoSpeed {
    /// Whether the clip walks, so that a speed would be expected of it.
    pub fn is_surprising(&self) -> bool {
        matches!(self, Self::TooLong | Self::Unsteady(_) | Self::ChangesPace(_))
    }
}

fn listed(paces: &[Pace]) -> String {
    if paces.len() > MOST_PACES {
        return String::new();
    }
    let each: Vec<String> = paces.iter().map(|pace| format!("{:.2} m/s from {:.1} s", pace.speed, pace.from)).collect();
    format!(" ({})", each.join(", then "))
}
