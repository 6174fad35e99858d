//! XML as a small tree that remembers its lines. Names are folded to lower case.

use super::AtLine;
use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event, attributes::AttrError},
};

const DEEPEST: usize = 32;

#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    pub line: usize,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// Those between the element before it and its start.
    pub comments_before: Vec<String>,
    /// Those after its last child. The root has those after the document too.
    pub comments_within: Vec<String>,
}

/// Why a text is not XML.
#[derive(Clone, Debug, thiserror::Error)]
pub enum XmlError {
    #[error("the file has no elements")]
    NoElements,
    #[error(transparent)]
    Syntax(#[from] AtLine<SyntaxError>),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum SyntaxError {
    #[error(transparent)]
    Parser(quick_xml::Error),
    #[error("<{element}> is not well formed; write each attribute once, as name=\"value\" ({cause})")]
    Attribute { element: String, cause: AttrError },
    #[error("write a lone & as &amp; ({0})")]
    Escape(quick_xml::Error),
    #[error("this stands after the end of the root element")]
    SecondRoot,
    #[error("the elements are nested too deeply")]
    TooDeep,
    #[error("</{element}> closes nothing")]
    ClosesNothing { element: String },
    #[error("<{element}> is not closed before </{end}> on line {end_line}")]
    WrongEnd { element: String, end: String, end_line: usize },
    #[error("there is text outside the root element; put it in <!-- -->")]
    TextOutsideRoot,
    #[error("&{name}; has no place here")]
    Entity { name: String },
    #[error("<{element}> is never closed; the file may be cut short")]
    Unclosed { element: String },
}

fn at(line: usize, cause: SyntaxError) -> XmlError {
    AtLine { line, cause }.into()
}

fn element(start: &BytesStart<'_>, line: usize, comments_before: Vec<String>) -> Result<Element, XmlError> {
    let name = start.name().0.to_lowercase();
    let mut attributes = Vec::new();
    for attribute in start.attributes() {
        let attribute = attribute.map_err(|cause| at(line, SyntaxError::Attribute { element: name.clone(), cause }))?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        let value = value.map_err(|error| at(line, SyntaxError::Escape(error)))?;
        attributes.push((attribute.key.0.to_lowercase(), value.into_owned()));
    }
    Ok(Element { name, line, attributes, comments_before, ..Element::default() })
}

/// The document's one root. Entities that it declares are never expanded.
pub fn parse(text: &str) -> Result<Element, XmlError> {
    let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_at = |offset: u64| 1 + breaks.partition_point(|&end| (end as u64) < offset);
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let (mut open, mut root, mut comments) = (Vec::<Element>::new(), None::<Element>, Vec::new());
    loop {
        let line = line_at(reader.buffer_position());
        match reader.read_event().map_err(|error| at(line_at(reader.error_position()), SyntaxError::Parser(error)))? {
            Event::Start(_) if root.is_some() => return Err(at(line, SyntaxError::SecondRoot)),
            Event::Start(_) if open.len() == DEEPEST => return Err(at(line, SyntaxError::TooDeep)),
            Event::Start(start) => open.push(element(&start, line, std::mem::take(&mut comments))?),
            Event::End(end) => {
                let name = end.name().0.to_lowercase();
                let mut done =
                    open.pop().ok_or_else(|| at(line, SyntaxError::ClosesNothing { element: name.clone() }))?;
                if done.name != name {
                    return Err(at(done.line, SyntaxError::WrongEnd { element: done.name, end: name, end_line: line }));
                }
                done.comments_within = std::mem::take(&mut comments);
                match open.last_mut() {
                    Some(parent) => parent.children.push(done),
                    None => root = Some(done),
                }
            }
            Event::Comment(comment) => comments.push(comment.xml10_content().trim().to_owned()),
            Event::Text(words) => match (open.last_mut(), words.xml10_content()) {
                (Some(parent), words) => parent.text.push_str(&words),
                (None, words) if words.trim().is_empty() => {}
                (None, _) => return Err(at(line, SyntaxError::TextOutsideRoot)),
            },
            Event::CData(words) => {
                open.last_mut().into_iter().for_each(|parent| parent.text.push_str(&words.xml10_content()))
            }
            Event::GeneralRef(name) => {
                return Err(at(line, SyntaxError::Entity { name: name.xml10_content().into_owned() }));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    if let Some(unclosed) = open.pop() {
        return Err(at(unclosed.line, SyntaxError::Unclosed { element: unclosed.name }));
    }
    let mut root = root.ok_or(XmlError::NoElements)?;
    root.comments_within.append(&mut comments);
    Ok(root)
}
