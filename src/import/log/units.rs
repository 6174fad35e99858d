//! The units that names and cells state.

use crate::preset::{RateUnit, SpeedUnit};
use std::fmt;

/// What a log's velocities are in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum VelocityUnit {
    Kept(SpeedUnit),
    /// A unit that presets do not have.
    Converted {
        name: &'static str,
        metres_per_second: f64,
    },
}

impl fmt::Display for VelocityUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kept(unit) => unit.fmt(f),
            Self::Converted { name, .. } => name.fmt(f),
        }
    }
}

const fn converted(name: &'static str, metres_per_second: f64) -> VelocityUnit {
    VelocityUnit::Converted { name, metres_per_second }
}

/// Each unit's spellings, with a space for a slash or an underscore.
const VELOCITY_UNITS: [(&[&str], VelocityUnit); 8] = [
    (&["km h", "km hr", "kmh", "kph", "kmph"], converted("km/h", 1.0 / 3.6)),
    (&["mph", "mi h"], converted("mph", 0.44704)),
    (&["ft s", "ft sec", "ftps"], converted("ft/s", 0.3048)),
    (&["mm s", "mm sec"], converted("mm/s", 0.001)),
    (&["knots", "kn", "kts"], converted("knots", 1852.0 / 3600.0)),
    (&["cm s", "cmps", "cm sec", "uu s", "uu sec"], VelocityUnit::Kept(SpeedUnit::CentimetresPerSecond)),
    (&["m s", "mps", "m sec"], VelocityUnit::Kept(SpeedUnit::MetresPerSecond)),
    (&["units", "u s", "px s", "pixels s", "studs s"], VelocityUnit::Kept(SpeedUnit::GameUnitsPerSecond)),
];

/// The unit in `Speed (cm/s)`, `speed_cm_s`, `speedKmh` or a cell's `cm/s`.
pub(super) fn velocity_unit(text: &str) -> Option<VelocityUnit> {
    let words = format!(" {} ", super::names::all_words(text).join(" "));
    let is_spelt = |spellings: &[&str]| spellings.iter().any(|unit| words.contains(&format!(" {unit} ")));
    VELOCITY_UNITS.iter().find(|(spellings, _)| is_spelt(spellings)).map(|&(_, unit)| unit)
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

/// Whether a word after a number is its unit. One with a slash is, though it may be none that we know.
pub(super) fn is_unit(word: &str) -> bool {
    let word = word.trim_matches(['(', ')', '[', ']', '.']);
    let single_words = VELOCITY_UNITS.iter().flat_map(|(spellings, _)| spellings.iter());
    let mut known = ["x", "×", "%", "percent", "fps"].iter().chain(single_words);
    let is_quotient = word.contains('/') && word.starts_with(char::is_alphabetic);
    is_quotient || known.any(|unit| unit.eq_ignore_ascii_case(word))
}
