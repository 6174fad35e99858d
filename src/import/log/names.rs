//! What a column's name says about it.

use crate::preset::{RateUnit, SpeedUnit};

/// A longer cell that mentions a speed is a title, not a name.
const MOST_WORDS_IN_A_NAME: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Velocity,
    /// A bare "speed", which is the velocity unless another column is.
    Speed,
    Rate,
    Clip,
    /// A time or a counter, which is never a sample's value.
    Clock,
    Unknown,
}

/// The lower-case words of `PlayRate`, `anim_speed` or `player.velocity (m/s)`, without what is in brackets.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.split(['(', '[']).next().unwrap_or("").chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(if c.is_alphanumeric() { c } else { ' ' }.to_lowercase());
        previous = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}

pub(super) fn role(name: &str) -> Role {
    let words = words(name);
    let joined = words.concat();
    let is = |names: &[&str]| names.contains(&joined.as_str());
    let has = |parts: &[&str]| parts.iter().any(|part| joined.contains(part));
    let has_word = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
    let paced = has(&["speed", "rate", "tempo", "scale", "mult", "fps", "geschwindigkeit", "vitesse", "veloci", "spd"]);
    if is(&["clip", "clipname", "animation", "anim", "animname", "animationname", "gait"]) {
        Role::Clip
    } else if is(&["y", "rate", "multiplier", "tempo"])
        || (has(&["anim", "playback", "abspiel", "clip"]) && paced)
        || has(&["playrate", "playspeed", "timescale", "speedscale", "speedmult", "ratescale"])
    {
        Role::Rate
    } else if is(&["x", "v"])
        || has(&["veloci", "geschwindigkeit", "vitesse", "snelheid", "скорость"])
        || has_word(&["vel"])
        || (has(&["move", "ground", "walk", "run"]) && paced)
    {
        Role::Velocity
    } else if has(&["speed"]) || has_word(&["spd"]) {
        Role::Speed
    } else if name.trim() == "#"
        || has_word(&["time", "timestamp", "t", "ts", "dt", "frame", "tick", "date", "zeit", "index", "id", "no", "nr"])
        || is(&["n", "i", "row", "sample", "seconds", "unnamed0"])
    {
        Role::Clock
    } else {
        Role::Unknown
    }
}

/// How many of the two values of a sample these names cover.
pub(super) fn header_score<S: AsRef<str>>(names: &[S]) -> usize {
    let roles: Vec<Role> =
        names.iter().map(S::as_ref).filter(|name| words(name).len() <= MOST_WORDS_IN_A_NAME).map(role).collect();
    let has = |wanted: &[Role]| usize::from(roles.iter().any(|role| wanted.contains(role)));
    (has(&[Role::Velocity]) + has(&[Role::Speed]) + has(&[Role::Rate, Role::Clip])).min(2)
}

/// The unit in `Speed (cm/s)`, `speed_cm_s` or a cell's `cm/s`.
pub(super) fn speed_unit(text: &str) -> Option<SpeedUnit> {
    let has = unit_finder(text);
    if has(&["cm s", "cmps", "cm sec", "uu s"]) {
        Some(SpeedUnit::CentimetresPerSecond)
    } else if has(&["m s", "mps", "m sec"]) {
        Some(SpeedUnit::MetresPerSecond)
    } else {
        has(&["units s", "u s", "px s", "units"]).then_some(SpeedUnit::GameUnitsPerSecond)
    }
}

/// A unit of speed that presets do not have.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct OtherUnit {
    pub name: &'static str,
    pub metres_per_second: f64,
}

pub(super) fn other_speed_unit(text: &str) -> Option<OtherUnit> {
    let has = unit_finder(text);
    if has(&["km h", "kmh", "kph", "kmph"]) {
        Some(OtherUnit { name: "km/h", metres_per_second: 1.0 / 3.6 })
    } else if has(&["mph", "mi h"]) {
        Some(OtherUnit { name: "mph", metres_per_second: 0.44704 })
    } else if has(&["ft s", "ftps"]) {
        Some(OtherUnit { name: "ft/s", metres_per_second: 0.3048 })
    } else {
        has(&["mm s"]).then_some(OtherUnit { name: "mm/s", metres_per_second: 0.001 })
    }
}

fn unit_finder(text: &str) -> impl Fn(&[&str]) -> bool + use<> {
    let text = format!(" {} ", text.to_lowercase().replace(['_', '/', '(', ')', '[', ']'], " "));
    move |spellings| spellings.iter().any(|unit| text.contains(&format!(" {unit} ")))
}

/// The unit in `Play rate (%)`, `anim_fps` or a cell's `x`.
pub(super) fn rate_unit(text: &str) -> Option<RateUnit> {
    let text = text.to_lowercase();
    if ["%", "percent", "pct"].iter().any(|unit| text.contains(unit)) {
        Some(RateUnit::Percent)
    } else if ["fps", "frames/s"].iter().any(|unit| text.contains(unit)) {
        Some(RateUnit::FramesPerSecond)
    } else {
        (["x", "×"].contains(&text.as_str()) || text.contains("(x)") || text.contains("(×)"))
            .then_some(RateUnit::Multiplier)
    }
}
