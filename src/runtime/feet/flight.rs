//! The time for which no foot stands.
//!
//! A sudden stop or reversal can make one foot lift while the other is still swinging. The body would then hang in the air
//! for a whole step, so the foot that is nearest to landing is hurried down.

use crate::runtime::gait::{GaitPlayer, StepCue};

/// In seconds: a flight may last this much longer than the gait's own.
const SPARE_SECONDS: f32 = 0.2;
/// In seconds: a whole swing is hurried to no less than this, which is a stumbling person's step.
const QUICKEST_SWING: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flight {
    /// Since a foot last stood. One that lands and lifts at once has not.
    seconds: f32,
}

impl Flight {
    pub fn advance(&mut self, seconds: f32) {
        self.seconds += seconds;
    }

    pub fn end(&mut self) {
        self.seconds = 0.0;
    }

    /// In shares of a swing a second: the pace that ends this flight in time, for a foot that is `share` through its swing.
    pub fn least_pace(&self, share: f32, cues: impl Iterator<Item = StepCue> + Clone, gait: &GaitPlayer) -> f32 {
        let cycles_per_second = gait.stepping_cycles_per_second();
        let seconds_left = longest_flight_cycles(cues) / cycles_per_second + SPARE_SECONDS - self.seconds;
        (QUICKEST_SWING.max(seconds_left / (1.0 - share))).recip()
    }
}

/// The longest part of a gait's cycle in which no foot is down. A walk has none.
fn longest_flight_cycles(cues: impl Iterator<Item = StepCue> + Clone) -> f32 {
    /// In cycles: feet that lift within this of each other lift together.
    const TOGETHER: f32 = 1e-3;
    let mut longest = 0.0_f32;
    for lifting in cues.clone() {
        let lift = lifting.middle + lifting.half_stance + TOGETHER;
        let mut shortest_wait = 1.0_f32;
        for other in cues.clone() {
            let until_it_lifts = (other.middle + other.half_stance - lift).rem_euclid(1.0);
            shortest_wait = shortest_wait.min(until_it_lifts - 2.0 * other.half_stance);
        }
        longest = longest.max(shortest_wait);
    }
    longest
}
