//! Vectors as engines print them: `(1, 0, 2)`, `Vec3(1, 0, 2)`, `X=1 Y=0 Z=2`, `{x: 1, y: 0, z: 2}` and their kin.

/// A longer text is not looked through for its closing bracket.
const LONGEST_VECTOR_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Vector {
    /// X, Y and Z. One that was not printed is 0.
    pub parts: [f64; 3],
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Only X and Y.
    Flat,
    /// `X=1 Y=0 Z=2`
    Unreal,
    Other,
}

/// The vector that `text` starts with, and the text after it.
pub(super) fn read(text: &str) -> Option<(Vector, &str)> {
    let name_length = match text.bytes().next()? {
        first if first.is_ascii_alphabetic() => text.bytes().take_while(u8::is_ascii_alphanumeric).count(),
        _ => 0,
    };
    let (name, after_name) = text.split_at(name_length);
    // Rust prints a struct with a space after its name.
    let bracketed = after_name.strip_prefix(' ').filter(|rest| rest.starts_with('{')).unwrap_or(after_name);
    let close = match bracketed.bytes().next()? {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        _ if name.is_empty() => return bare(text),
        _ => return labelled(text).filter(|found| found.count >= 2).map(|found| (found.vector, found.rest)),
    };
    let end = bracketed.bytes().take(LONGEST_VECTOR_BYTES).position(|byte| byte == close)?;
    let inside = bracketed[1..end].trim_ascii();
    // Unreal's compact form leaves out the parts that are 0.
    let is_compact = name == "V";
    let vector = match labelled(inside) {
        Some(found) if !found.rest.is_empty() => return None,
        Some(found) if is_compact => Vector { style: Style::Unreal, ..found.vector },
        Some(found) => (found.count >= 2).then_some(found.vector)?,
        None if is_compact && inside == "0" => Vector { parts: [0.0; 3], style: Style::Unreal },
        None => listed(inside)?,
    };
    Some((vector, &bracketed[end + 1..]))
}

struct Labelled<'a> {
    vector: Vector,
    /// How many parts were printed.
    count: usize,
    rest: &'a str,
}

/// Parts that follow their names, in the order X, Y, Z.
fn labelled(text: &str) -> Option<Labelled<'_>> {
    let mut parts = [None; 3];
    let mut rest = text;
    for (part, letter) in parts.iter_mut().zip(*b"xyz") {
        let next = rest.trim_start_matches([' ', ',', ';', '"', '\'']);
        if next.bytes().next().is_some_and(|first| first.to_ascii_lowercase() == letter)
            && let Some(value) = next[1..].trim_start_matches([' ', '"', '\'']).strip_prefix(['=', ':'])
        {
            let (number, after) = leading_number(value.trim_ascii_start(), true)?;
            *part = Some(number);
            rest = after;
        }
    }
    let style = match parts {
        [None, None, None] => return None,
        [_, _, None] => Style::Flat,
        _ if text.starts_with("X=") => Style::Unreal,
        _ => Style::Other,
    };
    let vector = Vector { parts: parts.map(Option::unwrap_or_default), style };
    Some(Labelled { vector, count: parts.iter().flatten().count(), rest })
}

/// Two or three numbers that fill `text`.
fn listed(text: &str) -> Option<Vector> {
    // In `0,30, 0,00, 0,40` the commas between digits are decimal marks.
    let has_decimal_commas = text.contains([' ', ';']) && !text.contains('.');
    let mut parts = [0.0; 3];
    let mut rest = text;
    for (index, part) in parts.iter_mut().enumerate() {
        (*part, rest) = leading_number(rest, has_decimal_commas)?;
        if rest.is_empty() && index > 0 {
            return Some(Vector { parts, style: if index == 1 { Style::Flat } else { Style::Other } });
        }
        rest = after_separator(rest)?;
    }
    None
}

/// Three numbers with no brackets. `1,250,000` is one number, so one of them must have a point, or a space before it.
fn bare(text: &str) -> Option<(Vector, &str)> {
    let (x, rest) = leading_number(text, false)?;
    let (y, rest) = leading_number(after_separator(rest)?, false)?;
    let (z, rest) = leading_number(after_separator(rest)?, false)?;
    let printed = &text[..text.len() - rest.len()];
    let is_vector = printed.contains('.') || printed.matches(", ").count() == 2;
    is_vector.then_some((Vector { parts: [x, y, z], style: Style::Other }, rest))
}

fn after_separator(text: &str) -> Option<&str> {
    Some(text.strip_prefix([',', ';', ' '])?.trim_ascii_start())
}

/// The number that `text` starts with, and what follows it and a float literal's `f`.
fn leading_number(text: &str, has_decimal_commas: bool) -> Option<(f64, &str)> {
    let length_in = |text: &str| {
        text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b'e' | b'E')).count()
    };
    let (whole, rest) = text.split_at(length_in(text));
    let fraction = rest.strip_prefix(',').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let (value, rest): (f64, &str) = match fraction {
        Some(fraction) if has_decimal_commas && !whole.contains('.') => {
            let (fraction, rest) = fraction.split_at(length_in(fraction));
            (format!("{whole}.{fraction}").parse().ok()?, rest)
        }
        _ => (whole.parse().ok()?, rest),
    };
    Some((value, rest.strip_prefix('f').unwrap_or(rest)))
}
