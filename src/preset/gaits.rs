//! A gait set: clips that are played on one phase, and the measured table that blends them by speed.

use super::record::{HUGE, is_default, record};

record! {
    /// One moving clip of a set.
    #[serde(default)]
    pub struct GaitClip {
        /// The clip's name.
        clip: String = String::new(),
        /// Its own speed, by its feet.
        speed: f64 = 0.0 => SPEED("Speed", Speed, 0.0, HUGE),
        /// For one of `other_ways`: the way that it goes, about Y from the way that the character faces. 90 is its left.
        #[serde(skip_serializing_if = "is_default")]
        direction: f64 = 0.0 => DIRECTION("Direction", Degrees, -180.0, 180.0),
        /// It takes over from the slower gait at this speed, and is not blended with it. Zero blends them.
        #[serde(skip_serializing_if = "is_default")]
        threshold: f64 = 0.0 => THRESHOLD("Changes at", Speed, 0.0, HUGE),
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
    /// Another set of gaits that a character can change to, such as crouched. Its speeds are in the locomotion's unit.
    #[serde(default)]
    pub struct GaitSet {
        /// Its channel is named after it.
        name: String = String::new(),
        /// The clip that it stands in. Empty keeps the locomotion's.
        idle_clip: String = String::new(),
        /// The clips that go forward, slowest first. With none, it moves by the locomotion's.
        gaits: Vec<GaitClip> = Vec::new(),
        /// The clips that go backward or sideways.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        other_ways: Vec<GaitClip> = Vec::new(),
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

record! {
    /// A span in which a foot is on the ground.
    #[serde(default)]
    pub struct FootContact {
        /// The foot's joint.
        foot: String = String::new(),
        /// When it lands.
        from: f64 = 0.0 => FROM("Lands", Seconds, 0.0, HUGE),
        /// When it lifts. In a loop this may be past the clip's end.
        to: f64 = 0.0 => TO("Lifts", Seconds, 0.0, HUGE),
    }
}
