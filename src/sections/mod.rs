//! One module for each section of a preset: its preview, its example, its problems and its edits.

pub mod aim;
pub mod air;
pub mod authored;
pub mod blendspace;
pub mod character;
pub mod easing;
pub mod editing;
pub mod hierarchy;
pub mod kind;
pub mod locomotion;
pub mod problems;
pub mod sharing;
pub mod workshop;

use crate::preset::Section;
use kind::SectionKind;

/// The one list of sections in this layer.
pub fn kind_of(section: Section) -> &'static dyn SectionKind {
    match section {
        Section::Locomotion => &locomotion::Kind,
        Section::Aim => &aim::Kind,
        Section::Blendspace => &blendspace::Kind,
        Section::Air => &air::Kind,
        Section::Hierarchy => &hierarchy::Kind,
        Section::Easing => &easing::Kind,
        Section::Character => &character::Kind,
    }
}
