//! The preset file: plain data, its validation, and its canonical JSON.

mod aim;
pub(crate) mod air;
mod blendspace;
mod canonical;
pub(crate) mod cells;
mod character;
pub(crate) mod curve;
pub(crate) mod easing;
mod flourish;
mod gaits;
pub(crate) mod hierarchy;
mod layer;
pub(crate) mod limits;
mod locomotion;
#[cfg(feature = "tools")]
pub(crate) mod model_ref;
mod offset;
pub(crate) mod problem;
pub(crate) mod record;
mod section_list;
mod shape;
pub(crate) mod size;
mod stages;
mod staging;
mod take;
mod vector;
mod workshop;

pub use aim::{Aim, AimAuthoring, AimMapping, AimPoint, Muzzle, SweepKind};
pub use air::{Air, AirAuthoring, Current, CurrentPoint, CurrentShape, Emitter};
pub use blendspace::{Axis, BlendPose, Blendspace, BlendspaceAuthoring, Board, LayoutKind, Leg};
pub use character::{Character, CharacterAuthoring};
pub use curve::{Bezier, Curve, CurveKey, CurveKind};
pub use easing::{
    CameraMotion, CursorMotion, Easing, EasingAuthoring, HighlightMotion, HopMotion, Motion, MotionChannel, Prop,
    PropKind, Property,
};
pub use flourish::{Boost, Fidget, FidgetKey, Fidgets};
pub use gaits::{FootContact, GaitClip, GaitRow, GaitSet};
pub use hierarchy::{
    Aiming, Freedom, Hierarchy, HierarchyAuthoring, Inherited, PartAxis, PartKind, Remark, RigidPart, Tip,
};
pub use layer::{ClipPose, JointWeight, Layer, LayerMode};
pub use locomotion::{
    ClipLength, Correction, FitModel, Locomotion, LocomotionAuthoring, LocomotionKind, Outside, RateUnit, Sample,
    Segment, SpeedUnit,
};
pub use offset::{JointOffset, Rotation};
pub use problem::{PresetError, Problem, Severity};
pub use record::Shared;
pub use shape::{Shape, ShapeKind};
pub use stages::{Action, ActionEvent, CharacterAim, GridPose, Jump, Leans};
pub use staging::{Facing, Staging, UpAxis};
pub use take::Take;
pub use vector::Vector;
pub use workshop::{Attachment, ClipRecipe, JointPair, RestTurn, Retargeting, RootMotion, Workshop};

use record::{Choice, Field, Place, choice, record};
use section_list::sections;
use serde::Deserialize;
use serde_json::Value;

/// The newest format version that this release reads, and the one that it writes.
pub const VERSION: u32 = 1;

const FORMAT: &str = "animtune";

// The one list of sections in this layer. Each names its field, its type, its spelling, and the method that gives it as
// a game loads it.
sections! {
    /// Animation speed against movement.
    locomotion: Locomotion = "locomotion", without_authoring;
    /// Aiming by scrubbing a sweep, and mixing tracks with masks.
    aim: Aim = "aim", without_authoring;
    /// Poses blended in a space of up to six axes.
    blendspace: Blendspace = "blendspace", exported;
    /// Currents of air that carry a character.
    air: Air = "air", exported;
    /// Machines of rigid parts: turrets and robot arms.
    hierarchy: Hierarchy = "hierarchy", without_authoring;
    /// Easing curves, board-game motion and tweens.
    easing: Easing = "easing", without_authoring;
    /// One character that plays the locomotion, the blendspace and the aim together.
    character: Character = "character", without_authoring;
}

impl Section {
    /// Every section, in the order of a preset's fields.
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().map(|&(section, ..)| section)
    }
}

impl Preset {
    /// Reads a preset. Values are not judged here, so that a preset with a mistake can still be opened and mended:
    /// see [`Preset::problems`].
    pub fn from_json(text: &str) -> Result<Self, PresetError> {
        let text = text.trim_start_matches('\u{feff}');
        let size::Tally { listed: [samples, rows], others } = size::tally(text, ["samples", "rows"]);
        let fits = limits::SAMPLES.check(samples).and(limits::ROWS.check(rows)).and(limits::VALUES.check(others));
        fits.map_err(|cause| PresetError::Unreadable(Problem::error("", cause.to_string())))?;
        check_header(text)?;
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
            let path = if error.path().iter().len() == 0 { String::new() } else { error.path().to_string() };
            PresetError::Unreadable(Problem::error(path, error.into_inner().to_string()))
        })
    }

    /// The canonical text: the same preset always gives the same bytes.
    pub fn to_json(&self) -> String {
        let mut preset = self.clone();
        if !preset.sections.is_empty() {
            preset.sections = self.section_names();
        }
        // Only a map with keys that are not strings can fail to serialise, and a preset has none.
        canonical::to_text(&serde_json::to_value(preset).unwrap_or_default())
    }

    /// Everything wrong that can be told without opening a model.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        self.check_fields(Place::Top, &mut problems);
        self.check_sections(&mut problems);
        if self.character.is_some() && self.locomotion.is_none() {
            problems.push(Problem::error(
                "character",
                "there is no locomotion section for it to play; `animtune character` makes both",
            ));
        }
        if let Some((character, blendspace)) = self.character.as_ref().zip(self.played_blendspace()) {
            character.leans.check_against(blendspace, &mut problems);
        }
        if self.present_sections().is_empty() {
            problems.push(Problem::warning("", "the preset has no section, so there is nothing to play"));
        }
        problems
    }

    /// What a game loads: no `authoring`, no unknown fields, and a `sections` list.
    pub fn exported(&self) -> Self {
        let mut preset = Self { schema: String::new(), sections: self.section_names(), ..self.clone() };
        preset.export_sections();
        preset.drop_unknown();
        preset
    }

    /// The sections that this preset has.
    pub fn present_sections(&self) -> Vec<Section> {
        Section::all().filter(|&section| self.has(section)).collect()
    }

    /// The preset as an [`Animator`](crate::runtime::Animator) takes it. A locomotion with no character gets one with the
    /// default settings, which plays the locomotion alone.
    #[must_use]
    pub fn as_a_character(&self) -> Self {
        let mut preset = self.clone();
        if preset.character.is_none() && preset.locomotion.is_some() {
            preset.character = Some(Character { plays_aim: false, plays_blendspace: false, ..Character::default() });
        }
        preset
    }

    /// The blendspace's axes that a game sets for the character, in the order of
    /// [`AnimatorInput::axes`](crate::runtime::AnimatorInput::axes).
    pub fn character_axes(&self) -> impl Iterator<Item = &Axis> {
        let is_led = |axis: &Axis| self.character.as_ref().is_some_and(|own| own.leans.drives(&axis.name));
        let axes = self.played_blendspace().into_iter().flat_map(|space| &space.axes);
        axes.filter(move |axis| axis.is_input() && !is_led(axis))
    }

    /// The aim section, if the character plays it.
    pub(crate) fn played_aim(&self) -> Option<&Aim> {
        self.aim.as_ref().filter(|_| self.character.as_ref().is_some_and(|character| character.plays_aim))
    }

    /// The blendspace, if the character plays it.
    pub(crate) fn played_blendspace(&self) -> Option<&Blendspace> {
        self.blendspace.as_ref().filter(|_| self.character.as_ref().is_some_and(|character| character.plays_blendspace))
    }

    /// The section that the whole preset is for: its only one, or a character that plays all the others.
    #[cfg(feature = "tools")]
    pub(crate) fn main_section(&self) -> Option<Section> {
        let mut sections = self.present_sections();
        sections.retain(|&section| !self.is_played_by_character(section));
        match sections[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Whether the character section plays this other one.
    #[cfg(feature = "tools")]
    pub(crate) fn is_played_by_character(&self, section: Section) -> bool {
        match section {
            Section::Locomotion => self.character.is_some() && self.locomotion.is_some(),
            Section::Aim => self.played_aim().is_some(),
            Section::Blendspace => self.played_blendspace().is_some(),
            _ => false,
        }
    }

    /// The preset with these sections alone, and with those that a character among them plays.
    #[cfg(feature = "tools")]
    pub(crate) fn only(&self, sections: &[Section]) -> Self {
        let mut preset = self.clone();
        let has_character = sections.contains(&Section::Character);
        let is_kept =
            |section: Section| sections.contains(&section) || (has_character && self.is_played_by_character(section));
        for other in Section::all().filter(|&section| !is_kept(section)) {
            preset.copy_section(other, &Self::default());
        }
        preset
    }

    fn section_names(&self) -> Vec<String> {
        self.present_sections().iter().map(Section::to_string).collect()
    }
}

/// A section's settings, which a [`Controller`](crate::runtime::Controller) is compiled from.
pub trait SectionSettings {
    /// This section of `preset`.
    fn of(preset: &Preset) -> Result<&Self, PresetError>;
}

/// Looks at `format` and `version` alone, so that a newer file is refused for its version and not for a field.
fn check_header(text: &str) -> Result<(), PresetError> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<Value>,
        version: Option<Value>,
    }
    let refuse = |path: &str, message: &str| PresetError::Unreadable(Problem::error(path, message));
    match text.trim_start().chars().next() {
        None => return Err(refuse("", "the file is empty")),
        Some('{') => {}
        Some(_) => return Err(refuse("", "not an animtune preset, which is a JSON object")),
    }
    let header: Header = serde_json::from_str(text).map_err(|error| {
        let cause = if error.is_eof() { "the file is cut short" } else { "not valid JSON" };
        refuse("", &format!("{cause}: {error}"))
    })?;
    if header.format.as_ref().and_then(Value::as_str) != Some(FORMAT) {
        return Err(refuse("format", "not an animtune preset, which has \"format\": \"animtune\""));
    }
    match header.version.as_ref().and_then(Value::as_u64) {
        Some(needed) if needed > u64::from(VERSION) => Err(PresetError::TooNew { needed }),
        Some(1..) => Ok(()),
        _ => Err(refuse("version", "the version must be a whole number from 1, as in \"version\": 1")),
    }
}
