//! Declares a preset type once, for reading, writing, validation, the schema and the inspector.

use super::problem::{Problem, closest_hint};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    fmt,
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

/// No number in a preset is larger than this, so that products of two stay finite in `f32`.
pub(crate) const HUGE: f64 = 1e9;

/// Past this many, a list's further problems would only bury the first.
const MOST_PROBLEMS: usize = 100;

/// What a number is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// The locomotion section's `speed_unit`.
    Speed,
    /// The locomotion section's `rate_unit`.
    Rate,
    /// Rate per speed.
    Slope,
    Metres,
    Seconds,
    Percent,
    FramesPerSecond,
    MetresPerSecond,
    MetresPerSecondSquared,
    PerSecond,
    Degrees,
    Frames,
    /// A share, a count, or a length in a model's own units.
    Plain,
}

#[cfg(feature = "tools")]
impl Unit {
    pub(crate) const fn symbol(self) -> &'static str {
        match self {
            Self::Speed => "speed_unit",
            Self::Rate => "rate_unit",
            Self::Slope => "rate_unit per speed_unit",
            Self::Metres => "m",
            Self::Seconds => "s",
            Self::Percent => "%",
            Self::FramesPerSecond => "fps",
            Self::MetresPerSecond => "m/s",
            Self::MetresPerSecondSquared => "m/s²",
            Self::PerSecond => "/s",
            Self::Degrees => "°",
            Self::Frames => "frames",
            Self::Plain => "",
        }
    }
}

/// A number's description.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "studio"), expect(dead_code, reason = "the inspector reads the rest"))]
pub(crate) struct Setting {
    pub label: &'static str,
    pub tooltip: &'static str,
    pub unit: Unit,
    pub min: f64,
    pub max: f64,
    pub default: f64,
}

impl Setting {
    pub(crate) fn check(&self, value: f64, place: Place<'_>, problems: &mut Vec<Problem>) {
        if !(self.min..=self.max).contains(&value) {
            let message = format!("{value:?} is out of range; use {} to {}", self.min, self.max);
            problems.push(Problem::error(place, message));
        }
    }
}

/// A path into a preset, spelled out only when a problem needs it.
#[derive(Clone, Copy)]
pub(crate) enum Place<'a> {
    Top,
    Key(&'a Place<'a>, &'a str),
    Index(&'a Place<'a>, usize),
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Top => Ok(()),
            Self::Key(Self::Top, key) => f.write_str(key),
            Self::Key(parent, key) => write!(f, "{parent}.{key}"),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// Anything that can stand in a preset.
pub(crate) trait Field {
    /// Lists numbers out of range and unknown fields.
    fn check_fields(&self, _place: Place<'_>, _problems: &mut Vec<Problem>) {}
    fn drop_unknown(&mut self) {}
}

impl Field for f64 {}
impl Field for u32 {}
impl Field for bool {}
impl Field for String {}

impl<T: Field> Field for Option<T> {
    fn check_fields(&self, place: Place<'_>, problems: &mut Vec<Problem>) {
        self.iter().for_each(|value| value.check_fields(place, problems));
    }

    fn drop_unknown(&mut self) {
        self.iter_mut().for_each(T::drop_unknown);
    }
}

impl<T: Field> Field for Vec<T> {
    fn check_fields(&self, place: Place<'_>, problems: &mut Vec<Problem>) {
        let before = problems.len();
        for (index, item) in self.iter().enumerate() {
            let start = problems.len();
            item.check_fields(Place::Index(&place, index), problems);
            if start - before >= MOST_PROBLEMS {
                // One error is still kept, so that warnings cannot hide it.
                let error = problems.drain(start..).find(Problem::is_error);
                if let Some(error) = error {
                    problems.push(error);
                    break;
                }
            }
        }
    }

    fn drop_unknown(&mut self) {
        self.iter_mut().for_each(T::drop_unknown);
    }
}

/// A large value that copies of a preset share until one of them changes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "tools", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Shared<T> {
    value: Arc<T>,
    // Whether its fields have been checked and have no problems, so that a million samples are not checked at each edit.
    #[serde(skip)]
    is_sound: Arc<AtomicBool>,
}

impl<T: Clone> Shared<T> {
    /// The value for changing, copied first if another preset shares it.
    pub fn edit(&mut self) -> &mut T {
        self.is_sound = Arc::default();
        Arc::make_mut(&mut self.value)
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self { value: Arc::new(value), is_sound: Arc::default() }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value) || self.value == other.value
    }
}

impl<T: Field + Clone> Field for Shared<T> {
    fn check_fields(&self, place: Place<'_>, problems: &mut Vec<Problem>) {
        if !self.is_sound.load(Ordering::Relaxed) {
            let before = problems.len();
            self.value.check_fields(place, problems);
            self.is_sound.store(problems.len() == before, Ordering::Relaxed);
        }
    }

    fn drop_unknown(&mut self) {
        self.edit().drop_unknown();
    }
}

/// The fields of an object that this release does not know, kept so that saving loses nothing.
pub(crate) type Unknown = BTreeMap<String, serde_json::Value>;

pub(crate) fn warn_of_unknown(unknown: &Unknown, known: &[&str], place: Place<'_>, problems: &mut Vec<Problem>) {
    for key in unknown.keys() {
        let hint = closest_hint(key, known.iter().copied());
        let message = format!("unknown field {key:?} is kept on saving and left out of exports{hint}");
        problems.push(Problem::warning(Place::Key(&place, key), message));
    }
}

/// The problems of one section, which is called `name`: those of its fields, then those that `rules` finds.
pub(crate) fn own_problems<S: Field>(name: &str, section: &S, rules: fn(&S, &mut Vec<Problem>)) -> Vec<Problem> {
    let mut problems = Vec::new();
    section.check_fields(Place::Key(&Place::Top, name), &mut problems);
    rules(section, &mut problems);
    problems
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a preset struct. Each field is `name: Type = default`, under a one-line doc that is also its tooltip. A
/// number adds `=> CONSTANT("Label", Unit, min, max)`, which declares its [`Setting`].
macro_rules! record {
    ($(#[$attribute:meta])* pub struct $name:ident {$(
        #[doc = $doc:literal]
        $(#[serde($($serde:tt)*)])?
        $field:ident: $type:ty = $default:expr $(=> $setting:ident($label:literal, $unit:ident, $min:expr, $max:expr))?,
    )*}) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "tools", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        $(#[$attribute])*
        pub struct $name {
            $(
                #[doc = $doc]
                $(#[serde($($serde)*)])?
                $(#[cfg_attr(feature = "tools", schemars(
                    title = $label,
                    range(min = $min, max = $max),
                    extend("x-unit" = $name::$setting.unit.symbol())
                ))])?
                pub $field: $type,
            )*
            #[serde(flatten)]
            #[cfg_attr(feature = "tools", schemars(skip))]
            pub(crate) unknown: $crate::preset::record::Unknown,
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* unknown: Default::default() }
            }
        }

        impl $name {$($(
            pub(crate) const $setting: $crate::preset::record::Setting = $crate::preset::record::Setting {
                label: $label,
                tooltip: $doc.trim_ascii(),
                unit: $crate::preset::record::Unit::$unit,
                min: $min,
                max: $max,
                default: $default,
            };
        )?)*}

        impl $crate::preset::record::Field for $name {
            fn check_fields(&self, place: $crate::preset::record::Place<'_>, problems: &mut Vec<$crate::preset::Problem>) {
                $(
                    let here = $crate::preset::record::Place::Key(&place, stringify!($field));
                    $(Self::$setting.check(self.$field, here, problems);)?
                    $crate::preset::record::Field::check_fields(&self.$field, here, problems);
                )*
                $crate::preset::record::warn_of_unknown(&self.unknown, &[$(stringify!($field)),*], place, problems);
            }

            fn drop_unknown(&mut self) {
                $($crate::preset::record::Field::drop_unknown(&mut self.$field);)*
                self.unknown.clear();
            }
        }
    };
}

/// Declares a choice that a preset spells as a string. Each variant is `Name = "spelling"`; the first is the default.
macro_rules! choice {
    ($(#[$attribute:meta])* pub enum $name:ident {$(#[doc = $doc:literal] $variant:ident = $spelling:literal,)+}) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "tools", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        $(#[$attribute])*
        pub enum $name {$(#[doc = $doc] #[serde(rename = $spelling)] $variant,)+}

        impl $crate::preset::record::Choice for $name {
            const ALL: &[(Self, &str, &str)] = &[$((Self::$variant, $spelling, $doc.trim_ascii())),+];
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::preset::record::Choice>::ALL[0].0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self {$(Self::$variant => $spelling),+})
            }
        }

        impl $crate::preset::record::Field for $name {}
    };
}

/// One of a few named alternatives.
pub(crate) trait Choice: Copy + PartialEq + fmt::Display + Send + Sync + 'static {
    /// Each alternative with its spelling and its tooltip.
    const ALL: &'static [(Self, &'static str, &'static str)];
}

pub(crate) use {choice, record};
