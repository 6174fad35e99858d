//! XML as a small tree that remembers its lines. Names are folded to lower case.

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use std::fmt::Display;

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

/// A cause with its line.
pub fn at(line: usize, cause: impl Display) -> String {
    format!("line {line}: {cause}")
}

fn element(start: &BytesStart<'_>, line: usize, comments_before: Vec<String>) -> Result<Element, String> {
    let name = start.name().0.to_lowercase();
    let mut attributes = Vec::new();
    for attribute in start.attributes() {
        let attribute = attribute.map_err(|error| {
            at(
                line,
                format_args!("<{name}> is not well formed; write each attribute once, as name=\"value\" ({error})"),
            )
        })?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        let value = value.map_err(|error| at(line, format_args!("write a lone & as &amp; ({error})")))?;
        attributes.push((attribute.key.0.to_lowercase(), value.into_owned()));
    }
    Ok(Element { name, line, attributes, comments_before, ..Element::default() })
}

/// The document's one root. Entities that it declares are never expanded.
pub fn parse(text: &str) -> Result<Element, String> {
    let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_at = |offset: u64| 1 + breaks.partition_point(|&end| (end as u64) < offset);
    let mut reader = Reader::from_str(text);
    (reader.config_mut().expand_empty_elements, reader.config_mut().check_end_names) = (true, false);
    let (mut open, mut root, mut comments) = (Vec::<Element>::new(), None::<Element>, Vec::new());
    loop {
        let line = line_at(reader.buffer_position());
        match reader.read_event().map_err(|error| at(line_at(reader.error_position()), error))? {
            Event::Start(_) if root.is_some() => return Err(at(line, "this stands after the end of the root element")),
            Event::Start(_) if open.len() == DEEPEST => return Err(at(line, "the elements are nested too deeply")),
            Event::Start(start) => open.push(element(&start, line, std::mem::take(&mut comments))?),
            Event::End(end) => {
                let name = end.name().0.to_lowercase();
                let mut done = open.pop().ok_or_else(|| at(line, format_args!("</{name}> closes nothing")))?;
                if done.name != name {
                    return Err(at(
                        done.line,
                        format_args!("<{}> is not closed before </{name}> on line {line}", done.name),
                    ));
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
                (None, _) => return Err(at(line, "there is text outside the root element; put it in <!-- -->")),
            },
            Event::CData(words) => {
                open.last_mut().into_iter().for_each(|parent| parent.text.push_str(&words.xml10_content()))
            }
            Event::GeneralRef(name) => {
                return Err(at(line, format_args!("&{}; has no place here", name.xml10_content())));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    if let Some(unclosed) = open.last() {
        return Err(at(unclosed.line, format_args!("<{}> is never closed; the file may be cut short", unclosed.name)));
    }
    let mut root = root.ok_or("the file has no elements")?;
    root.comments_within.append(&mut comments);
    Ok(root)
}
