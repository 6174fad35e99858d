//! The preset file: plain data, its validation, and its canonical JSON.

mod aim;
pub(crate) mod air;
mod blendspace;
mod canonical;
pub(crate) mod cells;
pub(crate) mod curve;
pub(crate) mod easing;
mod flourish;
mod gaits;
pub(crate) mod hierarchy;
mod layer;
pub(crate) mod limits;
mod locomotion;
mod offset;
pub(crate) mod problem;
pub(crate) mod record;
mod shape;
pub(crate) mod size;
mod staging;
mod take;
mod vector;

pub use aim::{Aim, AimAuthoring, AimMapping, AimPoint, Muzzle, SweepKind};
pub use air::{Air, AirAuthoring, Current, CurrentPoint, CurrentShape, Emitter};
pub use blendspace::{Axis, BlendPose, Blendspace, BlendspaceAuthoring, Board, LayoutKind, Leg};
pub use curve::{Bezier, Curve, CurveKey, CurveKind};
pub use easing::{
    CameraMotion, CursorMotion, Easing, EasingAuthoring, HighlightMotion, HopMotion, Motion, MotionChannel, Prop,
    PropKind, Property,
};
pub use flourish::{Boost, Fidget, FidgetKey, Fidgets};
pub use gaits::{GaitClip, GaitRow};
pub use hierarchy::{
    Aiming, Freedom, Hierarchy, HierarchyAuthoring, Inherited, PartAxis, PartKind, Remark, RigidPart, Tip,
};
pub use layer::{ClipPose, JointWeight, Layer, LayerMode};
pub use locomotion::{
    ClipLength, Correction, FitModel, FootContact, Locomotion, LocomotionAuthoring, LocomotionKind, Outside, RateUnit,
    Sample, Segment, SpeedUnit,
};
pub use offset::{JointOffset, Rotation};
pub use problem::{PresetError, Problem, Severity};
pub use record::Shared;
pub use shape::{Shape, ShapeKind};
pub use staging::{Facing, Staging};
pub use take::Take;
pub use vector::Vector;

use record::{Choice, Field, Place, choice, record};
use serde::Deserialize;
use serde_json::Value;

/// The newest format version that this release reads, and the one that it writes.
pub const VERSION: u32 = 1;

const FORMAT: &str = "animtune";

choice! {
    /// One of the systems that a preset can hold.
    pub enum Section {
        /// Animation speed against movement.
        Locomotion = "locomotion",
        /// Aiming by scrubbing a sweep, and mixing tracks with masks.
        Aim = "aim",
        /// Poses blended in a space of up to six axes.
        Blendspace = "blendspace",
        /// Currents of air that carry a character.
        Air = "air",
        /// Machines of rigid parts: turrets and robot arms.
        Hierarchy = "hierarchy",
        /// Easing curves, board-game motion and tweens.
        Easing = "easing",
    }
}

record! {
    /// A preset file. Read one with [`Preset::from_json`], then compile a section with a
    /// [`Controller`](crate::runtime::Controller).
    #[serde(default)]
    pub struct Preset {
        /// Where a text editor finds the JSON Schema. Exports leave it out.
        #[serde(rename = "$schema", skip_serializing_if = "String::is_empty")]
        schema: String = String::new(),
        /// Always "animtune".
        format: String = FORMAT.to_owned(),
        /// The format's version.
        version: u32 = VERSION,
        /// A name for people.
        name: String = String::new(),
        /// In an export, the sections present, for readers that cannot tell that a field is absent.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        sections: Vec<String> = Vec::new(),
        /// Animation speed against movement.
        #[serde(skip_serializing_if = "Option::is_none")]
        locomotion: Option<Locomotion> = None,
        /// Aiming by scrubbing a sweep, and mixing tracks with masks.
        #[serde(skip_serializing_if = "Option::is_none")]
        aim: Option<Aim> = None,
        /// Poses blended in a space of up to six axes.
        #[serde(skip_serializing_if = "Option::is_none")]
        blendspace: Option<Blendspace> = None,
        /// Currents of air that carry a character.
        #[serde(skip_serializing_if = "Option::is_none")]
        air: Option<Air> = None,
        /// Machines of rigid parts: turrets and robot arms.
        #[serde(skip_serializing_if = "Option::is_none")]
        hierarchy: Option<Hierarchy> = None,
        /// Easing curves, board-game motion and tweens.
        #[serde(skip_serializing_if = "Option::is_none")]
        easing: Option<Easing> = None,
    }
}

impl Preset {
    /// Reads a preset. Values are not judged here, so that a preset with a mistake can still be opened and mended:
    /// see [`Preset::problems`].
    pub fn from_json(text: &str) -> Result<Self, PresetError> {
        let text = text.trim_start_matches('\u{feff}');
        let size::Tally { listed: [samples, rows], others } = size::tally(text, ["samples", "rows"]);
        let fits = limits::SAMPLES.check(samples).and(limits::ROWS.check(rows)).and(limits::VALUES.check(others));
        fits.map_err(|cause| PresetError::Unreadable(Problem::error("", cause)))?;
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
        if let Some(locomotion) = &self.locomotion {
            locomotion.check_rules(&mut problems);
            locomotion.authoring.take.check("locomotion.authoring.take", &mut problems);
        }
        if let Some(aim) = &self.aim {
            aim.check_rules(&mut problems);
            aim.authoring.take.check("aim.authoring.take", &mut problems);
        }
        if let Some(blendspace) = &self.blendspace {
            blendspace.check_rules(&mut problems);
            blendspace.authoring.take.check("blendspace.authoring.take", &mut problems);
        }
        if let Some(air) = &self.air {
            air.check_rules(&mut problems);
            air.authoring.take.check("air.authoring.take", &mut problems);
        }
        if let Some(hierarchy) = &self.hierarchy {
            hierarchy.check_rules(&mut problems);
            hierarchy.authoring.take.check("hierarchy.authoring.take", &mut problems);
        }
        if let Some(easing) = &self.easing {
            easing.check_rules(&mut problems);
            easing.authoring.take.check("easing.authoring.take", &mut problems);
        }
        if self.present_sections().is_empty() {
            problems.push(Problem::warning("", "the preset has no section, so there is nothing to play"));
        }
        problems
    }

    /// What a game loads: no `authoring`, no unknown fields, and a `sections` list.
    pub fn exported(&self) -> Self {
        let mut preset = Self { schema: String::new(), sections: self.section_names(), ..self.clone() };
        preset.locomotion = self.locomotion.as_ref().map(Locomotion::without_authoring);
        preset.aim = self.aim.as_ref().map(Aim::without_authoring);
        preset.blendspace = self.blendspace.as_ref().map(Blendspace::exported);
        preset.air = self.air.as_ref().map(Air::exported);
        preset.hierarchy = self.hierarchy.as_ref().map(Hierarchy::without_authoring);
        preset.easing = self.easing.as_ref().map(Easing::without_authoring);
        preset.drop_unknown();
        preset
    }

    /// The sections that this preset has.
    pub fn present_sections(&self) -> Vec<Section> {
        let has = |section: &Section| match section {
            Section::Locomotion => self.locomotion.is_some(),
            Section::Aim => self.aim.is_some(),
            Section::Air => self.air.is_some(),
            Section::Blendspace => self.blendspace.is_some(),
            Section::Hierarchy => self.hierarchy.is_some(),
            Section::Easing => self.easing.is_some(),
        };
        Section::ALL.iter().map(|entry| entry.0).filter(has).collect()
    }

    /// The preset without its other sections.
    #[cfg(feature = "tools")]
    pub(crate) fn only(&self, sections: &[Section]) -> Self {
        let (mut preset, lacks) = (self.clone(), |section| !sections.contains(&section));
        preset.locomotion.take_if(|_| lacks(Section::Locomotion));
        preset.aim.take_if(|_| lacks(Section::Aim));
        preset.blendspace.take_if(|_| lacks(Section::Blendspace));
        preset.air.take_if(|_| lacks(Section::Air));
        preset.hierarchy.take_if(|_| lacks(Section::Hierarchy));
        preset.easing.take_if(|_| lacks(Section::Easing));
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

macro_rules! section_settings {
    ($($field:ident: $name:ident),*) => {$(
        impl SectionSettings for $name {
            fn of(preset: &Preset) -> Result<&Self, PresetError> {
                preset.$field.as_ref().ok_or(PresetError::NoSection(Section::$name))
            }
        }
    )*};
}

section_settings!(locomotion: Locomotion, aim: Aim, blendspace: Blendspace, air: Air, hierarchy: Hierarchy, easing: Easing);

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
