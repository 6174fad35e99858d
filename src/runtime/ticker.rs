//! Cuts frames of any length at the same fixed instants, so that thresholds and timers trip alike at any frame rate.

pub(super) const TICKS_PER_SECOND: f64 = 240.0;

/// A longer step is cut short, so that a huge `dt` cannot stall the game.
const LONGEST_STEP_SECONDS: f32 = 10.0;

#[derive(Clone, Debug)]
pub(super) struct Ticker {
    /// The share of a tick that has passed since the last one.
    filled: f64,
    per_second: f64,
}

/// A part of a step that ends at a tick, or at the step's end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slice {
    pub seconds: f32,
    /// Where the slice ends, as a share of the step.
    pub end: f32,
    pub ends_on_tick: bool,
}

impl Ticker {
    /// Starts half full: otherwise round times land on ticks, and rounding picks the side.
    pub fn new() -> Self {
        Self::at(TICKS_PER_SECOND)
    }

    /// With another number of ticks a second.
    pub fn at(per_second: f64) -> Self {
        Self { filled: 0.5, per_second }
    }

    /// How far it is from the last tick to the next, for interpolating what changes only on ticks.
    pub fn share(&self) -> f32 {
        self.filled as f32
    }

    /// Whether `dt` can be stepped by.
    pub fn accepts(dt: f32) -> bool {
        dt.is_finite() && dt >= 0.0
    }

    /// The time that a step of `dt` lasts, which is none where it cannot be stepped by.
    pub fn seconds(dt: f32) -> f64 {
        if Self::accepts(dt) { dt.min(LONGEST_STEP_SECONDS).into() } else { 0.0 }
    }

    /// The slices of a step, in order. A step of no length has none.
    pub fn advance(&mut self, dt: f32) -> impl Iterator<Item = Slice> + use<> {
        let per_second = self.per_second;
        let span = Self::seconds(dt) * per_second;
        let start = self.filled;
        let ticks = (start + span) as u32;
        self.filled = start + span - f64::from(ticks);
        (0..=ticks).filter_map(move |index| {
            let from = (f64::from(index) - start).max(0.0);
            let to = (f64::from(index) + 1.0 - start).min(span);
            (to > from).then(|| Slice {
                seconds: ((to - from) / per_second) as f32,
                end: (to / span) as f32,
                ends_on_tick: index < ticks,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_has_240_ticks_and_lasts_a_second_at_any_frame_rate() {
        for fps in [1, 7, 30, 60, 144, 1000] {
            let mut ticker = Ticker::new();
            let slices: Vec<_> = (0..fps).flat_map(|_| ticker.advance(1.0 / fps as f32)).collect();
            assert_eq!(slices.iter().filter(|slice| slice.ends_on_tick).count(), 240, "{fps}");
            assert!((slices.iter().map(|slice| f64::from(slice.seconds)).sum::<f64>() - 1.0).abs() < 1e-6);
        }
    }

    #[test]
    fn a_jump_has_no_slices_and_a_huge_step_has_few() {
        assert_eq!(Ticker::new().advance(0.0).count(), 0);
        assert_eq!(Ticker::new().advance(f32::MAX).count(), 2401);
    }
}
