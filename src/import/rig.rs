//! A hierarchy from its XML. Whatever it does not know is an error, so that nothing is dropped on the way back.

use super::{
    AtLine,
    number::plain as number,
    xml::{self, Element, XmlError},
};
use crate::preset::{
    Freedom, Hierarchy, Inherited, PartAxis, Preset, Problem, Remark, RigidPart, Shape, ShapeKind, Take, Tip, Vector,
    hierarchy::AXIS_NAMES, problem::closest_hint, record::Choice,
};
use std::collections::HashMap;

/// The version of the XML that this release reads and writes.
pub const VERSION: &str = "1";

/// Why a text gives no hierarchy that plays.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RigError {
    #[error(transparent)]
    Xml(#[from] XmlError),
    #[error(transparent)]
    Element(AtLine<ElementError>),
    /// The errors of a rig that was read. A problem's path is its line, where that is known.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
    Unplayable(Vec<Problem>),
}

impl RigError {
    /// Each error with its place apart from its cause.
    pub fn into_problems(self) -> Vec<Problem> {
        match self {
            Self::Xml(error @ XmlError::NoElements) => vec![Problem::error("", error.to_string())],
            Self::Xml(XmlError::Syntax(error)) => vec![Problem::error(line_path(error.line), error.cause.to_string())],
            Self::Element(error) => vec![Problem::error(line_path(error.line), error.cause.to_string())],
            Self::Unplayable(problems) => problems,
        }
    }
}

/// What is wrong with an element that is well formed as XML.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ElementError {
    #[error("this is not a rig, which starts with <hierarchy> and not <{root}>")]
    NotARig { root: String },
    #[error("this rig is of version {version}, and this animtune reads {VERSION}")]
    OtherVersion { version: String },
    #[error("<{element}> has no attribute {key:?}{}", mend(key, known))]
    UnknownAttribute { element: String, key: String, known: Names },
    #[error("<{element}> holds no <{child}>{}", mend(child, known))]
    UnknownChild { element: String, child: String, known: Names },
    #[error("<{element}> holds no text; put it in <!-- -->")]
    StrayText { element: String },
    /// `form` says how it should have been written.
    #[error("{key}={text:?} is not {form}")]
    BadValue { key: String, text: String, form: String },
    #[error("<{element}> may hold only one <{child}>")]
    RepeatedChild { element: String, child: String },
    #[error("<axis> needs a name: x, y or z")]
    UnnamedAxis,
    #[error("axis {axis} was given on line {first_line} already")]
    RepeatedAxis { axis: &'static str, first_line: usize },
    #[error("a limited axis needs both min and max")]
    MissingLimit,
    #[error("<link> needs a parent")]
    LinkWithoutParent,
    #[error("{cell:?} is not a number")]
    NotANumber { cell: String },
}

/// The attributes or the children that an element may have.
type Names = &'static [&'static str];

/// The end of a message about an unknown name: the closest known one, or else all of them.
fn mend(wrong: &str, known: Names) -> String {
    let hint = closest_hint(wrong, known.iter().copied());
    if hint.is_empty() && !known.is_empty() { format!("; it has {}", known.join(", ")) } else { hint }
}

fn at(line: usize, cause: ElementError) -> RigError {
    RigError::Element(AtLine { line, cause })
}

/// What stands for a problem's path in a rig.
fn line_path(line: usize) -> String {
    format!("line {line}")
}

/// An element whose attributes and children have been checked against those that it may have.
struct Known<'a>(&'a Element);

impl<'a> Known<'a> {
    fn new(element: &'a Element, attributes: Names, children: Names) -> Result<Self, RigError> {
        let Element { name, line, .. } = element;
        let is_own = |key: &&String| !key.starts_with("xmlns") && !key.starts_with("xsi:");
        let keys = element.attributes.iter().map(|attribute| &attribute.0).filter(is_own);
        if let Some(key) = keys.into_iter().find(|key| !attributes.contains(&key.as_str())) {
            let cause = ElementError::UnknownAttribute { element: name.clone(), key: key.clone(), known: attributes };
            return Err(at(*line, cause));
        }
        if let Some(child) = element.children.iter().find(|child| !children.contains(&child.name.as_str())) {
            let cause =
                ElementError::UnknownChild { element: name.clone(), child: child.name.clone(), known: children };
            return Err(at(child.line, cause));
        }
        if name != "row" && !element.text.trim().is_empty() {
            return Err(at(*line, ElementError::StrayText { element: name.clone() }));
        }
        Ok(Self(element))
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.attributes.iter().find(|attribute| attribute.0 == key).map(|attribute| attribute.1.as_str())
    }

    fn text(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_owned()
    }

    /// The attribute through `parse`, or `default` where it is absent. `form` says how it should have been written.
    fn parsed<T>(&self, key: &str, default: T, form: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, RigError> {
        let Some(text) = self.get(key) else { return Ok(default) };
        parse(&text.trim().to_lowercase()).ok_or_else(|| {
            at(
                self.0.line,
                ElementError::BadValue { key: key.to_owned(), text: text.to_owned(), form: form.to_owned() },
            )
        })
    }

    fn number(&self, key: &str, default: f64) -> Result<f64, RigError> {
        self.parsed(key, default, "a plain number, such as -12.5", number)
    }

    fn vector(&self, key: &str, default: Vector) -> Result<Vector, RigError> {
        self.parsed(key, default, "three numbers, such as \"0 1.5 -2\"", |text| {
            let words: Vec<&str> =
                if text.contains(',') { text.split(',').collect() } else { text.split_whitespace().collect() };
            let [x, y, z] = words.into_iter().map(number).collect::<Option<Vec<f64>>>()?.try_into().ok()?;
            Some(Vector { x, y, z, ..Vector::default() })
        })
    }

    fn choice<C: Choice>(&self, key: &str, default: C) -> Result<C, RigError> {
        let spellings: Vec<&str> = C::ALL.iter().map(|entry| entry.1).collect();
        self.parsed(key, default, &format!("one of {}", spellings.join(", ")), spelled)
    }

    fn inherited(&self, key: &str) -> Result<Inherited, RigError> {
        self.parsed(key, Inherited::default(), "some of the letters xyz, or \"none\"", |text| {
            let letters = if text == "none" { "" } else { text };
            let [x, y, z] = AXIS_NAMES.map(|letter| letters.contains(letter));
            letters.chars().all(|letter| "xyz ,".contains(letter)).then_some(Inherited {
                x,
                y,
                z,
                ..Inherited::default()
            })
        })
    }

    fn children(&self, name: &'a str) -> impl Iterator<Item = &'a Element> + use<'a> {
        self.0.children.iter().filter(move |child| child.name == name)
    }

    fn only_child(&self, name: &'a str) -> Result<Option<&'a Element>, RigError> {
        if let Some(second) = self.children(name).nth(1) {
            let cause = ElementError::RepeatedChild { element: self.0.name.clone(), child: name.to_owned() };
            return Err(at(second.line, cause));
        }
        Ok(self.children(name).next())
    }
}

fn spelled<C: Choice>(text: &str) -> Option<C> {
    C::ALL.iter().find(|entry| entry.1 == text).map(|entry| entry.0)
}

/// The line that each path of the preset came from.
type Lines = HashMap<String, usize>;

fn part(element: &Element, path: &str, lines: &mut Lines) -> Result<RigidPart, RigError> {
    let attributes = &["name", "type", "node", "pivot", "frame", "top_speed", "half_life", "aimed"];
    let (object, usual) = (Known::new(element, attributes, &["axis", "link"])?, RigidPart::default());
    let switch = |text: &str| {
        ["false", "true", "0", "1", "no", "yes"].iter().position(|word| *word == text).map(|index| index % 2 == 1)
    };
    let kind = object.choice("type", usual.kind)?;
    let mut part = RigidPart {
        name: object.text("name"),
        node: object.text("node"),
        kind,
        pivot: object.vector("pivot", usual.pivot.clone())?,
        frame: object.vector("frame", usual.frame.clone())?,
        top_speed: object.number("top_speed", kind.usual_speed())?,
        half_life: object.number("half_life", usual.half_life)?,
        aimed: object.parsed("aimed", usual.aimed, "true or false", switch)?,
        ..usual
    };
    lines.insert(path.to_owned(), element.line);
    for element in object.children("axis") {
        let (axis, line) = (Known::new(element, &["name", "type", "min", "max"], &[])?, element.line);
        let index =
            axis.parsed("name", None, "x, y or z", |text| AXIS_NAMES.iter().position(|name| *name == text).map(Some))?;
        let index = index.ok_or_else(|| at(line, ElementError::UnnamedAxis))?;
        if let Some(first_line) = lines.insert(format!("{path}.{}", AXIS_NAMES[index]), line) {
            return Err(at(line, ElementError::RepeatedAxis { axis: AXIS_NAMES[index], first_line }));
        }
        let limits = ["min", "max"].iter().filter(|key| axis.get(key).is_some()).count();
        let kind = axis.choice("type", if limits == 0 { Freedom::Free } else { Freedom::Limited })?;
        if kind == Freedom::Limited && limits < 2 {
            return Err(at(line, ElementError::MissingLimit));
        }
        *part.axes_mut()[index] =
            PartAxis { kind, min: axis.number("min", 0.0)?, max: axis.number("max", 0.0)?, ..PartAxis::default() };
    }
    if let Some(element) = object.only_child("link")? {
        let link = Known::new(element, &["parent", "rotation", "translation"], &[])?;
        part.parent = link.get("parent").ok_or_else(|| at(element.line, ElementError::LinkWithoutParent))?.to_owned();
        part.inherit_rotation = link.inherited("rotation")?;
        part.inherit_translation = link.inherited("translation")?;
        lines.insert(format!("{path}.parent"), element.line);
    }
    Ok(part)
}

fn shape(element: &Element, kind: ShapeKind) -> Result<Shape, RigError> {
    let (known, usual) = (Known::new(element, &["object", "centre", "size", "turn", "colour"], &[])?, Shape::default());
    Ok(Shape {
        part: known.text("object"),
        kind,
        centre: known.vector("centre", usual.centre)?,
        size: known.vector("size", usual.size)?,
        turn: known.vector("turn", usual.turn)?,
        colour: known.get("colour").map_or(usual.colour, String::from),
        ..Shape::default()
    })
}

fn take(element: &Element, lines: &mut Lines) -> Result<Take, RigError> {
    const PATH: &str = "hierarchy.authoring.take";
    let known = Known::new(element, &["columns"], &["row"])?;
    let columns = known.get("columns").into_iter().flat_map(|names| names.split(','));
    let mut take = Take { columns: columns.map(|name| name.trim().to_lowercase()).collect(), ..Take::default() };
    lines.insert(PATH.to_owned(), element.line);
    for (index, row) in known.children("row").enumerate() {
        let cell = |text: &str| match text.trim() {
            "" => Ok(None),
            text => {
                number(text).map(Some).ok_or_else(|| at(row.line, ElementError::NotANumber { cell: text.to_owned() }))
            }
        };
        take.rows.push(Known::new(row, &[], &[])?.0.text.split(',').map(cell).collect::<Result<_, _>>()?);
        lines.insert(format!("{PATH}.rows[{index}]"), row.line);
    }
    Ok(take)
}

fn comments<'a>(element: &'a Element, found: &mut Vec<&'a String>) {
    found.extend(&element.comments_before);
    element.children.iter().for_each(|child| comments(child, found));
    found.extend(&element.comments_within);
}

/// A comment before or inside an object belongs to it. The others head the file.
fn remarks(root: &Element) -> Vec<Remark> {
    let (objects, others): (Vec<&Element>, Vec<&Element>) =
        root.children.iter().partition(|child| child.name == "object");
    let mut heading: Vec<&String> = root.comments_before.iter().collect();
    others.into_iter().for_each(|other| comments(other, &mut heading));
    heading.extend(&root.comments_within);
    let owned = objects.into_iter().map(|object| {
        let mut found = Vec::new();
        comments(object, &mut found);
        (Known(object).text("name"), found)
    });
    let remarks = |(part, texts): (String, Vec<&String>)| -> Vec<Remark> {
        texts.into_iter().map(|text| Remark { part: part.clone(), text: text.clone(), ..Remark::default() }).collect()
    };
    std::iter::once((String::new(), heading)).chain(owned).flat_map(remarks).collect()
}

/// The problem with a line in place of its path.
fn locate(problem: Problem, lines: &Lines) -> Problem {
    let mut owners = std::iter::successors(Some(problem.path.as_str()), |path| Some(path.rsplit_once('.')?.0));
    let Some((owner, line)) = owners.find_map(|owner| Some((owner, lines.get(owner)?))) else { return problem };
    let message = match problem.path[owner.len()..].trim_start_matches('.').trim_start_matches("authoring.") {
        "" | "part" => problem.message,
        field => format!("{field}: {}", problem.message),
    };
    Problem { path: line_path(*line), message, ..problem }
}

/// Problems of the preset that `text` gave, each with its line in place of its path.
pub fn with_lines(text: &str, problems: Vec<Problem>) -> Vec<Problem> {
    let lines = read(text).map(|read| read.1).unwrap_or_default();
    problems.into_iter().map(|problem| locate(problem, &lines)).collect()
}

/// A preset that holds only this hierarchy, which plays. Each error is told with its line.
pub fn parse(text: &str) -> Result<Preset, RigError> {
    let (preset, lines) = read(text)?;
    let errors = preset.problems().into_iter().filter(Problem::is_error);
    let errors: Vec<Problem> = errors.map(|error| locate(error, &lines)).collect();
    if errors.is_empty() { Ok(preset) } else { Err(RigError::Unplayable(errors)) }
}

fn read(text: &str) -> Result<(Preset, Lines), RigError> {
    let element = xml::parse(text)?;
    if element.name != "hierarchy" {
        return Err(at(element.line, ElementError::NotARig { root: element.name }));
    }
    if let Some(version) = Known(&element).get("version").filter(|version| number(version) != number(VERSION)) {
        return Err(at(element.line, ElementError::OtherVersion { version: version.to_owned() }));
    }
    let children = &["object", "aim", "box", "cylinder", "sphere", "take"];
    let root = Known::new(&element, &["version", "name", "model", "metres_per_unit"], children)?;
    let (mut section, mut lines) = (Hierarchy::default(), Lines::from([("hierarchy".to_owned(), element.line)]));
    section.metres_per_unit = root.number("metres_per_unit", section.metres_per_unit)?;
    section.authoring.model = root.text("model");
    section.authoring.remarks = remarks(&element);
    for (index, object) in root.children("object").enumerate() {
        section.parts.push(part(object, &format!("hierarchy.parts[{index}]"), &mut lines)?);
    }
    for (index, (child, kind)) in
        element.children.iter().filter_map(|child| Some((child, spelled(&child.name)?))).enumerate()
    {
        section.authoring.shapes.push(shape(child, kind)?);
        lines.insert(format!("hierarchy.authoring.shapes[{index}]"), child.line);
    }
    if let Some(child) = root.only_child("aim")? {
        let (aim, usual) = (Known::new(child, &["type", "object", "offset", "direction"], &[])?, Tip::default());
        let (offset, direction) = (aim.vector("offset", usual.offset)?, aim.vector("direction", usual.direction)?);
        section.kind = aim.choice("type", section.kind)?;
        section.muzzle = Tip { part: aim.text("object"), offset, direction, ..Tip::default() };
        lines.insert("hierarchy.muzzle".to_owned(), child.line);
    }
    if let Some(child) = root.only_child("take")? {
        section.authoring.take = take(child, &mut lines)?.into();
    }
    Ok((Preset { name: root.text("name"), hierarchy: Some(section), ..Preset::default() }, lines))
}
