//! What is picked in the easing editor, and where that is in the section.

use crate::{
    preset::{Curve, Easing},
    runtime::Ease,
    studio::editors::index_in,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Item {
    Cursor,
    Pop,
    Shrink,
    Travel,
    #[default]
    Lift,
    Rock,
    Turn,
    Swing,
    Motion(usize),
    /// A motion, and one of its channels.
    Channel(usize, usize),
}

/// The board's motions, each with its channels and their names in the preset.
pub(super) const BOARD: [(&str, &[(Item, &str)]); 4] = [
    ("Cursor", &[(Item::Cursor, "follow")]),
    ("Highlight", &[(Item::Pop, "pop"), (Item::Shrink, "shrink")]),
    ("Hop", &[(Item::Travel, "travel"), (Item::Lift, "lift"), (Item::Rock, "rock"), (Item::Turn, "turn")]),
    ("Camera", &[(Item::Swing, "swing")]),
];

/// How a channel's value comes from its curve.
#[derive(Clone, Copy)]
pub(super) struct Graph {
    /// How many times the curve is laid end to end, each mirroring the last: 1, 2 or 4.
    pub folds: u8,
    /// The value where the curve is 0, and where it is 1.
    pub ends: [f64; 2],
    pub unit: &'static str,
    pub seconds: f64,
}

impl Graph {
    pub fn value(&self, ease: &Ease, t: f64) -> f64 {
        let share = match self.folds {
            2 => ease.arch(t),
            4 => ease.wave(t),
            _ => ease.at(t),
        };
        self.ends[0] + (self.ends[1] - self.ends[0]) * share
    }

    /// Where a point of the curve is in the plot.
    pub fn placed(&self, [t, share]: [f64; 2]) -> [f64; 2] {
        [t / f64::from(self.folds), self.ends[0] + (self.ends[1] - self.ends[0]) * share]
    }

    /// The reverse of [`Self::placed`].
    pub fn on_curve(&self, [t, value]: [f64; 2]) -> [f64; 2] {
        [t * f64::from(self.folds), (value - self.ends[0]) / (self.ends[1] - self.ends[0])]
    }
}

/// One body for a shared and for a unique borrow.
macro_rules! curve_of {
    ($item:expr, $section:expr, $get:ident $(, $mutable:tt)?) => {
        Some(match $item {
            Item::Cursor | Item::Motion(_) => return None,
            Item::Pop => &$($mutable)? $section.highlight.pop,
            Item::Shrink => &$($mutable)? $section.highlight.shrink,
            Item::Travel => &$($mutable)? $section.hop.travel,
            Item::Lift => &$($mutable)? $section.hop.lift,
            Item::Rock => &$($mutable)? $section.hop.rock,
            Item::Turn => &$($mutable)? $section.hop.turn,
            Item::Swing => &$($mutable)? $section.camera.swing,
            Item::Channel(motion, channel) => &$($mutable)? $section.motions.$get(motion)?.channels.$get(channel)?.curve,
        })
    };
}

impl Item {
    /// What a problem's path names.
    pub fn at(path: &str) -> Self {
        let all = || {
            BOARD.iter().flat_map(|(motion, channels)| channels.iter().map(move |&(item, name)| (item, motion, name)))
        };
        let own = || all().filter(|(_, motion, _)| path.starts_with(&format!("easing.{}", motion.to_lowercase())));
        match (index_in(path, "motions"), index_in(path, "channels")) {
            (Some(motion), Some(channel)) => Self::Channel(motion, channel),
            (Some(motion), None) => Self::Motion(motion),
            _ => own().find(|(.., name)| path.contains(name)).or(own().next()).map(|found| found.0).unwrap_or_default(),
        }
    }

    pub fn motion(self) -> Option<usize> {
        match self {
            Self::Motion(motion) | Self::Channel(motion, _) => Some(motion),
            _ => None,
        }
    }

    pub fn is_of_hop(self) -> bool {
        matches!(self, Self::Travel | Self::Lift | Self::Rock | Self::Turn)
    }

    /// This, or the nearest that the section has.
    pub fn within(self, section: &Easing) -> Self {
        match self.motion() {
            None if section.authoring.hides_board && !section.motions.is_empty() => Self::Channel(0, 0).within(section),
            Some(motion) if motion >= section.motions.len() => Self::default().within(section),
            Some(motion) if self.curve(section).is_none() => Self::Motion(motion),
            _ => self,
        }
    }

    pub fn curve(self, section: &Easing) -> Option<&Curve> {
        curve_of!(self, section, get)
    }

    pub fn curve_mut(self, section: &mut Easing) -> Option<&mut Curve> {
        curve_of!(self, section, get_mut, mut)
    }

    pub fn graph(self, section: &Easing) -> Option<Graph> {
        let Easing { highlight, hop, camera, .. } = section;
        let (folds, ends, unit, seconds) = match self {
            Self::Cursor | Self::Motion(_) => return None,
            Self::Pop => (1, [0.0, 100.0], "%", highlight.pop_seconds),
            Self::Shrink => (1, [100.0, 0.0], "%", highlight.shrink_seconds),
            Self::Travel | Self::Turn => (1, [0.0, 100.0], "%", hop.seconds),
            Self::Lift => (2, [0.0, hop.height], "m", hop.seconds),
            Self::Rock => (4, [0.0, hop.rock_degrees], "°", hop.seconds),
            Self::Swing => (1, [0.0, 180.0], "°", camera.seconds),
            Self::Channel(motion, channel) => {
                (1, [0.0, 100.0], "%", section.motions.get(motion)?.channels.get(channel)?.seconds)
            }
        };
        // With no height or no rock there is still a curve to shape.
        let (ends, unit) = if ends[0] == ends[1] { ([0.0, 100.0], "%") } else { (ends, unit) };
        Some(Graph { folds, ends, unit, seconds })
    }
}
