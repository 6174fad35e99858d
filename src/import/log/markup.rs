//! The colours and styles that consoles show, and that log files keep as text.

/// Godot's tags. Other words in square brackets name where a line comes from.
const BBCODE: [&str; 14] = [
    "b",
    "i",
    "u",
    "s",
    "code",
    "color",
    "bgcolor",
    "fgcolor",
    "url",
    "center",
    "right",
    "indent",
    "font",
    "font_size",
];

/// A longer text in brackets is no tag.
const LONGEST_TAG_BYTES: usize = 100;

/// `line` without rich-text tags, BBCode and terminal codes. It is put in `spare` if it has any.
pub(super) fn strip<'a>(line: &'a str, spare: &'a mut String) -> &'a str {
    let has_tags = line.contains('<') && (line.contains("</") || line.contains("<color"));
    if !has_tags && !line.contains('\u{1b}') && !line.contains('[') {
        return line;
    }
    spare.clear();
    let mut rest = line;
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'<' | b'[' | 0x1b)) {
        let length = tag_length(&rest[at..], has_tags);
        spare.push_str(&rest[..at + usize::from(length.is_none())]);
        rest = &rest[at + length.unwrap_or(1)..];
    }
    spare.push_str(rest);
    spare
}

/// The length of the tag that `text` starts with.
fn tag_length(text: &str, has_tags: bool) -> Option<usize> {
    let through = |is_end: fn(&u8) -> bool| Some(text.as_bytes().iter().take(LONGEST_TAG_BYTES).position(is_end)? + 1);
    match text.as_bytes() {
        [0x1b, b'[', ..] => through(u8::is_ascii_alphabetic),
        [b'<', b'/' | b'#' | b'a'..=b'z' | b'A'..=b'Z', ..] if has_tags => through(|&byte| byte == b'>'),
        [b'[', b'/' | b'a'..=b'z', ..] => {
            let length = through(|&byte| byte == b']')?;
            let name = text[1..length - 1].trim_start_matches('/').split('=').next()?;
            BBCODE.contains(&name).then_some(length)
        }
        _ => None,
    }
}
