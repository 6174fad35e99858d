//! A hierarchy as the XML that `import::rig` reads. An attribute at its default is left out.

use crate::{
    import::rig::VERSION,
    preset::{Freedom, Hierarchy, Inherited, PartAxis, RigidPart, Shape, Take, Tip, Vector, hierarchy::AXIS_NAMES},
};
use quick_xml::escape::escape;

/// How a value is spelled in an attribute.
trait Spelled: PartialEq {
    fn spelled(&self) -> String;
}

macro_rules! spelled_as_shown {
    ($($type:ty),*) => {$(impl Spelled for $type {
        fn spelled(&self) -> String {
            self.to_string()
        }
    })*};
}
spelled_as_shown!(String, f64, bool);

impl Spelled for Vector {
    fn spelled(&self) -> String {
        format!("{} {} {}", self.x, self.y, self.z)
    }
}

impl Spelled for Inherited {
    fn spelled(&self) -> String {
        let letters: String =
            AXIS_NAMES.into_iter().zip([self.x, self.y, self.z]).filter_map(|(name, on)| on.then_some(name)).collect();
        if letters.is_empty() { "none".to_owned() } else { letters }
    }
}

/// A start tag, without its brackets.
struct Tag(String);

impl Tag {
    fn new(name: impl ToString) -> Self {
        Self(name.to_string())
    }

    fn with(self, key: &str, value: impl ToString) -> Self {
        // A reader turns a tab or a line break into a space, unless it is written as a reference.
        let value = escape(value.to_string()).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;");
        Self(format!("{} {key}=\"{value}\"", self.0))
    }

    fn unless<T: Spelled>(self, key: &str, value: &T, default: &T) -> Self {
        if value == default { self } else { self.with(key, value.spelled()) }
    }

    /// The element's lines, with `inside` indented.
    fn around(self, inside: Vec<String>) -> Vec<String> {
        if inside.is_empty() {
            return vec![format!("<{}/>", self.0)];
        }
        let end = format!("</{}>", self.0.split(' ').next().unwrap_or_default());
        let inside = inside.into_iter().map(|line| format!("  {line}"));
        std::iter::once(format!("<{}>", self.0)).chain(inside).chain([end]).collect()
    }

    fn empty(self) -> Vec<String> {
        self.around(Vec::new())
    }
}

fn object(part: &RigidPart) -> Vec<String> {
    let (usual, mut inside) = (RigidPart::default(), Vec::new());
    for (name, axis) in AXIS_NAMES.into_iter().zip(part.axes()).filter(|(_, axis)| **axis != PartAxis::default()) {
        let tag = Tag::new("axis").with("name", name).with("type", axis.kind);
        let has_limits = axis.kind == Freedom::Limited || [axis.min, axis.max] != [0.0; 2];
        inside.extend(if has_limits { tag.with("min", axis.min).with("max", axis.max) } else { tag }.empty());
    }
    let all = &usual.inherit_rotation;
    if !part.parent.is_empty() || [&part.inherit_rotation, &part.inherit_translation] != [all; 2] {
        let link = Tag::new("link").with("parent", &part.parent).unless("rotation", &part.inherit_rotation, all);
        inside.extend(link.unless("translation", &part.inherit_translation, all).empty());
    }
    Tag::new("object")
        .with("name", &part.name)
        .with("type", part.kind)
        .unless("node", &part.node, &usual.node)
        .unless("pivot", &part.pivot, &usual.pivot)
        .unless("frame", &part.frame, &usual.frame)
        .unless("top_speed", &part.top_speed, &part.kind.usual_speed())
        .unless("half_life", &part.half_life, &usual.half_life)
        .unless("aimed", &part.aimed, &usual.aimed)
        .around(inside)
}

fn shape(shape: &Shape) -> Vec<String> {
    let usual = Shape::default();
    Tag::new(shape.kind)
        .unless("object", &shape.part, &usual.part)
        .unless("centre", &shape.centre, &usual.centre)
        .unless("size", &shape.size, &usual.size)
        .unless("turn", &shape.turn, &usual.turn)
        .unless("colour", &shape.colour, &usual.colour)
        .empty()
}

fn take(take: &Take) -> Vec<String> {
    let row = |row: &Vec<Option<f64>>| {
        let cells: Vec<String> =
            row.iter().map(|cell| cell.map(|value| value.to_string()).unwrap_or_default()).collect();
        format!("<row>{}</row>", cells.join(", "))
    };
    Tag::new("take").with("columns", take.columns.join(", ")).around(take.rows.iter().map(row).collect())
}

/// The file's text, or why XML cannot hold it.
pub fn text(name: &str, section: &Hierarchy) -> Result<String, XmlError> {
    let Hierarchy { muzzle, authoring, .. } = section;
    // A remark whose part has gone heads the file. A comment cannot hold two hyphens.
    let remarks = |part: Option<usize>| {
        let own = authoring.remarks.iter().filter(move |remark| section.find(&remark.part) == part);
        own.map(|remark| format!("<!-- {} -->", remark.text.replace("--", "- -").replace("--", "- -")))
    };
    let mut inside = Vec::new();
    for (index, part) in section.parts.iter().enumerate() {
        inside.extend(remarks(Some(index)).chain(object(part)));
    }
    let (usual, none) = (Tip::default(), String::new());
    if *muzzle != usual || section.kind != Default::default() {
        let aim = Tag::new("aim").with("type", section.kind).unless("object", &muzzle.part, &none);
        inside.extend(
            aim.unless("offset", &muzzle.offset, &usual.offset)
                .unless("direction", &muzzle.direction, &usual.direction)
                .empty(),
        );
    }
    inside.extend(authoring.shapes.iter().flat_map(shape));
    if !authoring.take.columns.is_empty() {
        inside.extend(take(&authoring.take));
    }
    let root = Tag::new("hierarchy")
        .with("version", VERSION)
        .unless("name", &name.to_owned(), &none)
        .unless("model", &section.model().to_string(), &none)
        .unless("metres_per_unit", &section.metres_per_unit, &1.0);
    let lines = ["<?xml version=\"1.0\" encoding=\"UTF-8\"?>".to_owned()]
        .into_iter()
        .chain(remarks(None))
        .chain(root.around(inside));
    let text: String = lines.map(|line| line + "\n").collect();
    match text.chars().find(|&letter| {
        (letter < ' ' && !matches!(letter, '\t' | '\n' | '\r')) || matches!(letter, '\u{fffe}' | '\u{ffff}')
    }) {
        Some(letter) => Err(XmlError { letter }),
        None => Ok(text),
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("a name holds the character {letter:?}, which XML does not allow; rename it")]
pub struct XmlError {
    letter: char,
}
