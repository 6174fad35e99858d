//! A gait set: clips that are played on one phase, and the measured table that blends them by speed.

use super::{
    Locomotion, Problem,
    record::{HUGE, record},
};

record! {
    /// One moving clip of a set.
    #[serde(default)]
    pub struct GaitClip {
        /// The clip's name.
        clip: String = String::new(),
        /// Its own speed, by its feet.
        speed: f64 = 0.0 => SPEED("Speed", Speed, 0.0, HUGE),
        /// From one footfall to that foot's next.
        cycle_seconds: f64 = 1.0 => CYCLE_SECONDS("Cycle", Seconds, 1e-3, HUGE),
        /// Where the part that repeats starts.
        loop_start: f64 = 0.0 => LOOP_START("Loop start", Seconds, 0.0, HUGE),
        /// The length of that part, which is a whole number of cycles.
        loop_seconds: f64 = 1.0 => LOOP_SECONDS("Loop length", Seconds, 1e-3, HUGE),
        /// How far into that part the set's phase is 0.
        offset: f64 = 0.0 => OFFSET("Offset", Seconds, 0.0, HUGE),
        /// The phase at which each of the section's feet lands.
        footfalls: Vec<f64> = Vec::new(),
    }
}

record! {
    /// How a gait set plays at one speed. Between rows, everything changes linearly.
    #[serde(default)]
    pub struct GaitRow {
        /// The speed that its feet hold.
        speed: f64 = 0.0 => SPEED("Speed", Speed, 0.0, HUGE),
        /// The idle clip's weight, and then each gait's.
        weights: Vec<f64> = Vec::new(),
        /// A multiplier on the blend's own pace.
        playback_rate: f64 = 1.0 => PLAYBACK_RATE("Playback rate", Plain, 0.0, 1000.0),
        /// How far the character is raised, so that its blended feet do not sink.
        lift: f64 = 0.0 => LIFT("Lift", Metres, 0.0, 1000.0),
        /// How far a foot still slides in a step, in centimetres.
        slide_cm: f64 = 0.0 => SLIDE_CM("Slide", Plain, 0.0, HUGE),
    }
}

impl Locomotion {
    pub(super) fn check_gaits(&self, problems: &mut Vec<Problem>) {
        if self.gaits.is_empty() || self.table.is_empty() {
            return problems
                .push(Problem::error("locomotion.gaits", "the set has no gaits, or no table; add a walk or a run"));
        }
        for (index, gait) in self.gaits.iter().enumerate() {
            let path = format!("locomotion.gaits[{index}]");
            if gait.clip.is_empty()
                || gait.clip == self.idle_clip
                || self.gaits[..index].iter().any(|other| other.clip == gait.clip)
            {
                problems.push(Problem::error(path, "each gait needs a clip of its own"));
            } else if gait.footfalls.len() != self.feet.len()
                || gait.footfalls.iter().any(|phase| !(0.0..=1.0).contains(phase))
            {
                problems.push(Problem::error(
                    path,
                    "it needs one footfall from 0 to 1 for each foot; measure the set again",
                ));
            }
        }
        let is_sound = |row: &GaitRow| {
            let is_share = |weight: &f64| (0.0..=1.0).contains(weight);
            row.weights.len() == self.gaits.len() + 1
                && row.weights.iter().all(is_share)
                && (row.weights.iter().sum::<f64>() - 1.0).abs() < 1e-3
        };
        if let Some(index) = self.table.iter().position(|row| !is_sound(row)) {
            let message =
                "it needs a weight for the idle clip and one for each gait, which sum to 1; measure the set again";
            problems.push(Problem::error(format!("locomotion.table[{index}]"), message));
        } else if let Some(index) = self.table.windows(2).position(|pair| pair[0].speed >= pair[1].speed) {
            problems.push(Problem::error(
                format!("locomotion.table[{}]", index + 1),
                "its speed is not above the last row's; sort the rows",
            ));
        }
        let ends = [&self.table[0], &self.table[self.table.len() - 1]].map(|row| row.playback_rate);
        if ends != [self.min_playback_rate, self.max_playback_rate] {
            problems.push(Problem::warning(
                "locomotion.table",
                "the table was made for other playback limits; measure the set again",
            ));
        }
    }
}
