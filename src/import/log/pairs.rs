//! The `key=value` and `key: value` pairs in the lines of a game's log.

use super::{
    markup,
    record::{MOST_KEYS, Record, VisitRecord},
    units,
};
use crate::import::{
    text::TextSource,
    vector::{self, Style},
};
use std::{io, ops::ControlFlow};

/// Words that belong to the key after them wherever they stand, as in "anim speed" and "frame rate".
const QUALIFIERS: [&str; 17] = [
    "anim",
    "animation",
    "animator",
    "play",
    "playback",
    "move",
    "movement",
    "ground",
    "frame",
    "tick",
    "max",
    "min",
    "target",
    "turn",
    "angular",
    "vertical",
    "wind",
];

/// Words that only join the pairs of a sentence.
const JOINING_WORDS: [&str; 10] = ["and", "at", "for", "gives", "has", "is", "so", "the", "to", "with"];

/// A longer text in brackets after a key is not its unit.
const LONGEST_UNIT_BYTES: usize = 16;

/// Visits each line that has pairs.
pub(super) fn scan(source: &TextSource<'_>, visit: VisitRecord<'_>) -> io::Result<()> {
    let mut record = Record::default();
    let mut spare = String::new();
    source.scan_lines(|number, line| {
        record.start(number);
        read_pairs(markup::strip(line, &mut spare), &mut record);
        if record.keys.is_empty() { ControlFlow::Continue(()) } else { visit(&record) }
    })
}

fn read_pairs(line: &str, record: &mut Record) {
    // Where the last value ended, and where the next sign is looked for.
    let (mut taken, mut searched) = (0, 0);
    let mut follows_number = false;
    while let Some(offset) = line.as_bytes()[searched..].iter().position(|byte| matches!(byte, b'=' | b':')) {
        let sign = searched + offset;
        searched = sign + 1;
        let before = line[taken..sign].trim_ascii_end().trim_end_matches(['"', '\'']);
        let mut key = key_ending(before, follows_number);
        if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            continue;
        }
        let mut rest = line[searched..].trim_start();
        // In `Velocity X=1 Y=0 Z=2`, the vector starts with what looks like a key.
        if let Some(name) = before.strip_suffix(['X', 'x']).filter(|name| name.ends_with(' '))
            && let vector_key = key_ending(name.trim_ascii_end(), false)
            && !vector_key.is_empty()
            && vector_length(vector_key, &line[taken + name.len()..]).is_some()
        {
            key = vector_key;
            rest = &line[taken + name.len()..];
        }
        let value = value_at(key, rest);
        add_words(before, &mut record.wording);
        push_pair(record, key, value.text.trim_matches(['"', '\'']));
        follows_number = value.is_number;
        taken = line.len() - rest.len() + value.text.len();
        searched = searched.max(taken);
    }
}

/// A key that a line has twice gets a number the second time, so that neither value hides the other.
fn push_pair(record: &mut Record, key: &str, value: &str) {
    if record.keys.len() < MOST_KEYS && record.keys.iter().any(|known| known.eq_ignore_ascii_case(key)) {
        record.push(&format!("{key} #{}", record.keys.len() + 1), value);
    } else {
        record.push(key, value);
    }
}

/// Adds the words of `text` that start with a letter.
fn add_words(text: &str, wording: &mut String) {
    for word in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
        if word.starts_with(char::is_alphabetic) {
            if !wording.is_empty() {
                wording.push(' ');
            }
            wording.push_str(word);
        }
    }
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The key that `text` ends with, with any unit in brackets.
///
/// The word before it may be part of it or may be the line's own. Between two values it has nothing else to belong to,
/// and before a bare "rate" it says what the rate is of.
fn key_ending(text: &str, follows_number: bool) -> &str {
    let unit_start = text.strip_suffix([')', ']']).and_then(|inner| inner.rfind(['(', '[']));
    let unit_start = unit_start.filter(|&at| text.len() - at <= LONGEST_UNIT_BYTES && units::is_unit(&text[at..]));
    let name = text[..unit_start.unwrap_or(text.len())].trim_ascii_end();
    let start = last_word_start(name);
    let Some(before) = name[..start].strip_suffix(' ') else { return &text[start..] };
    let word_start = last_word_start(before);
    let word = &before[word_start..];
    let is_free = word.starts_with(char::is_alphabetic) && !word.ends_with('.') && !is_among(word, &JOINING_WORDS);
    let belongs = is_among(word, &QUALIFIERS) || (is_free && (follows_number || &name[start..] == "rate"));
    &text[if belongs { word_start } else { start }..]
}

fn last_word_start(text: &str) -> usize {
    text.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-')).len()
}

struct Value<'a> {
    /// With its unit.
    text: &'a str,
    /// A vector counts as one.
    is_number: bool,
}

/// The value that `text` starts with. It is empty where `text` starts with the next key.
fn value_at<'a>(key: &str, text: &'a str) -> Value<'a> {
    if let Some(close) = text.strip_prefix('"').and_then(|quoted| quoted.find('"')) {
        return Value { text: &text[..close + 2], is_number: false };
    }
    let (word, after) = text.split_at(word_length(text));
    let starts_as_number = word.trim_start_matches(['-', '+', '.', '−']).starts_with(|c: char| c.is_ascii_digit());
    // A number is the first of three only if another follows it.
    let next_is_number = after.trim_start_matches([',', ' ', '-']).starts_with(|c: char| c.is_ascii_digit());
    let may_be_vector = !starts_as_number || next_is_number || word.contains(',');
    let vector = if may_be_vector { vector_length(key, text) } else { None };
    if let Some(length) = vector.or(starts_as_number.then_some(word.len())) {
        return Value { text: &text[..length + unit_length(&text[length..])], is_number: true };
    }
    let is_next_key = starts_with_sign(after) || (is_among(word, &QUALIFIERS) && starts_with_key(after));
    Value { text: if is_next_key { "" } else { word }, is_number: false }
}

fn starts_with_sign(text: &str) -> bool {
    text.trim_ascii_start().starts_with(['=', ':'])
}

fn starts_with_key(text: &str) -> bool {
    text.strip_prefix(' ').is_some_and(|text| starts_with_sign(&text[word_length(text)..]))
}

/// The length of the vector that `text` starts with. A bare `x=1 y=2` may be a sample, so it needs a velocity's key.
fn vector_length(key: &str, text: &str) -> Option<usize> {
    let (vector, rest) = vector::read(text)?;
    let is_bare_pair = vector.style == Style::Flat && text.starts_with(['x', 'X']);
    let is_velocity = || ["vel", "speed"].iter().any(|part| key.to_lowercase().contains(part));
    (!is_bare_pair || is_velocity()).then_some(text.len() - rest.len())
}

/// The length of the unit that `text` starts with, with the space before it.
fn unit_length(text: &str) -> usize {
    let Some(rest) = text.strip_prefix([' ', '\u{a0}']) else { return 0 };
    let (word, after) = rest.split_at(word_length(rest));
    if starts_with_sign(after) || !units::is_unit(word) {
        return 0;
    }
    let is_bracketed = word.starts_with(['(', '[']) && after.starts_with([')', ']']);
    text.len() - after.len() + usize::from(is_bracketed)
}

/// A comma ends a word, unless it stands between digits.
fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_digit = |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_digit);
    let ends = |&at: &usize| match bytes[at] {
        b',' => !(is_digit(at.checked_sub(1)) && is_digit(Some(at + 1))),
        byte => matches!(byte, 0..=b' ' | b';' | b'|' | b'&' | b')' | b']' | b'}' | b'=' | b':'),
    };
    (0..bytes.len()).find(ends).unwrap_or(bytes.len())
}
