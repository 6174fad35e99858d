//! What plays over a blendspace: boost and fidgets.

use super::{
    ClipPose, JointOffset, Shared,
    record::{HUGE, record},
};

record! {
    /// A state, not a blend: past a threshold, a short transition leads to one pose.
    #[serde(default)]
    pub struct Boost {
        /// The axis that is watched. Empty means that there is no boost.
        axis: String = String::new(),
        /// Boost starts when the axis reaches this.
        threshold: f64 = 15.0 => THRESHOLD("Threshold", Plain, -HUGE, HUGE),
        /// Boost ends when the axis falls this far below the threshold.
        hysteresis: f64 = 1.5 => HYSTERESIS("Hysteresis", Plain, 0.0, HUGE),
        /// How long the transition takes, each way.
        seconds: f64 = 0.25 => SECONDS("Transition time", Seconds, 0.0, 10.0),
        /// A clip that leads into boost, and backward out of it. Empty cross-fades.
        transition_clip: String = String::new(),
        /// A clip that loops while boosting. Empty means the rest pose.
        clip: String = String::new(),
        /// How the joints differ from the clip or the rest pose.
        joints: Shared<Vec<JointOffset>> = Shared::default(),
    }
}

record! {
    /// One key of a fidget that has no clip.
    #[serde(default)]
    pub struct FidgetKey {
        /// What is added to the joints.
        joints: Vec<JointOffset> = Vec::new(),
    }
}

record! {
    /// A small motion that is added to the blended pose.
    #[serde(default)]
    pub struct Fidget {
        /// Its channel is named after it.
        name: String = String::new(),
        /// The motion. Empty means `keys`.
        clip: String = String::new(),
        /// What the clip is measured against.
        reference: ClipPose = ClipPose::default(),
        /// The motion where there is no clip: eased keys at even times, from nothing and back to nothing.
        keys: Shared<Vec<FidgetKey>> = Shared::default(),
        /// How long it takes. A clip is stretched to fit.
        seconds: f64 = 1.0 => SECONDS("Length", Seconds, 0.02, 600.0),
        /// How likely it is to be picked, against the others of its set.
        chance: f64 = 1.0 => CHANCE("Chance", Plain, 0.0, 1000.0),
        /// How much of it shows.
        strength: f64 = 1.0 => STRENGTH("Strength", Plain, 0.0, 1.0),
        /// Whether it belongs to boost's set.
        boost: bool = false,
        /// Whether it loops all the time, as a shake does, and is never picked.
        constant: bool = false,
    }
}

record! {
    /// One-shots that keep a character alive while it goes straight.
    #[serde(default)]
    pub struct Fidgets {
        /// The axis that says how hard the character turns. Empty lets fidgets play at any time.
        turn_axis: String = String::new(),
        /// Fidgets play only while that axis is within this of zero.
        turn_limit: f64 = 0.35 => TURN_LIMIT("Turning range", Plain, 0.0, HUGE),
        /// The shortest calm before a fidget.
        min_interval: f64 = 0.8 => MIN_INTERVAL("Shortest wait", Seconds, 0.0, 3600.0),
        /// The longest calm before a fidget.
        max_interval: f64 = 2.2 => MAX_INTERVAL("Longest wait", Seconds, 0.0, 3600.0),
        /// How long a fidget takes to fade in, and out at its end or when a hard turn begins.
        fade_seconds: f64 = 0.15 => FADE_SECONDS("Fade time", Seconds, 0.0, 10.0),
        /// The same seed gives the same fidgets.
        seed: u32 = 1,
        /// The fidgets of both sets.
        list: Vec<Fidget> = Vec::new(),
    }
}
