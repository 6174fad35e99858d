//! Text in the encodings that editors, spreadsheets and shells save.

use super::{FileError, read_bytes};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::path::Path;

/// The text of `bytes` with `\n` line ends, or none if they are not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark_length..]);
    // A crash pads a log with NULs, and DOS tools end a file with Ctrl-Z.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let is_binary = |c: &char| c.is_control() && !matches!(c, '\n' | '\r' | '\t' | '\u{c}' | '\u{1b}');
    if text.chars().take(4096).filter(is_binary).count() * 50 > text.len().min(4096) {
        return None;
    }
    Some(if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.to_owned()
    })
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let start = &bytes[..bytes.len().min(512)];
    let mostly_zero =
        |offset: usize| start.iter().skip(offset).step_by(2).filter(|&&b| b == 0).count() * 3 > start.len();
    match (mostly_zero(0), mostly_zero(1), std::str::from_utf8(bytes)) {
        (false, true, _) => UTF_16LE,
        (true, false, _) => UTF_16BE,
        // An error with no length is a character cut off by the end of the file.
        (_, _, Err(error)) if error.error_len().is_some() => WINDOWS_1252,
        _ => UTF_8,
    }
}

/// A file's text. `expected` says what the file should have been, as in "a preset".
pub fn read(path: &Path, expected: &str) -> Result<String, FileError> {
    decode(&read_bytes(path)?).ok_or_else(|| FileError::new(path, format!("this is a binary file, not {expected}")))
}

/// About how many lines there are, in any encoding.
pub(super) fn count_lines(bytes: &[u8]) -> usize {
    // Counting in bytes lets the compiler take many at once.
    let count = |end: u8| {
        bytes
            .chunks(255)
            .map(|chunk| usize::from(chunk.iter().map(|&byte| u8::from(byte == end)).fold(0, u8::wrapping_add)))
            .sum()
    };
    usize::max(count(b'\n'), count(b'\r'))
}
