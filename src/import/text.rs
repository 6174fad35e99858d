//! Bytes as text: UTF-8, or UTF-16 where a byte-order mark says so. Lines end in `\n`.

use super::{FileError, read_bytes};
use std::{
    cell::Cell,
    fs::File,
    io::{self, Read},
    ops::ControlFlow,
    path::Path,
};

/// Text is decoded this many bytes at a time, so that a long log is never in memory whole.
const CHUNK_BYTES: usize = 64 << 10;

/// What a file that is not text may be, for messages.
pub(super) const NOT_TEXT: &str = "a binary file (or UTF-16 with no byte-order mark)";

/// A crash pads a log with NULs, and DOS tools end a file with Ctrl-Z.
const PADDING: [char; 2] = ['\0', '\u{1a}'];

/// The text of `bytes`, or none if they are not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    TextSource::bytes(bytes).start(usize::MAX).ok().filter(|text| !is_binary(text))
}

/// A file's text. `expected` says what the file should have been, as in "a preset".
pub fn read(path: &Path, expected: &str) -> Result<String, FileError> {
    decode(&read_bytes(path)?).ok_or_else(|| FileError::new(path, format!("this is {NOT_TEXT}, not {expected}")))
}

/// Whether over 2% of the start of `text` is control characters, which no editor writes.
pub(super) fn is_binary(text: &str) -> bool {
    const CHARACTERS_CHECKED: usize = 4096;
    let is_control = |c: &char| c.is_control() && !matches!(c, '\n' | '\t' | '\u{c}' | '\u{1b}');
    text.chars().take(CHARACTERS_CHECKED).filter(is_control).count() * 50 > text.len().min(CHARACTERS_CHECKED)
}

/// The first place where bytes were not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: bytes that are not UTF-8 were replaced by \u{fffd}, here first; save the file as UTF-8")]
pub struct Replaced {
    line: usize,
}

impl Replaced {
    pub fn in_bytes(bytes: &[u8]) -> Option<Self> {
        TextSource::bytes(bytes).find_replaced()
    }

    /// None for a pipe, which cannot be read a second time.
    pub fn in_file(path: &Path) -> Option<Self> {
        path.is_file().then(|| TextSource::file(path).find_replaced())?
    }
}

enum Origin<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

/// Text that can be read from its start any number of times.
pub(super) struct TextSource<'a> {
    origin: Origin<'a>,
    replaced: Cell<Option<Replaced>>,
}

impl<'a> TextSource<'a> {
    pub fn file(path: &'a Path) -> Self {
        Self { origin: Origin::File(path), replaced: Cell::default() }
    }

    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self { origin: Origin::Bytes(bytes), replaced: Cell::default() }
    }

    /// What has been replaced in the part that has been read.
    pub fn replaced(&self) -> Option<Replaced> {
        self.replaced.get()
    }

    fn find_replaced(&self) -> Option<Replaced> {
        self.count_lines().ok().and(self.replaced())
    }

    pub fn open(&self) -> io::Result<Chunks<'_>> {
        let bytes: Box<dyn Read> = match self.origin {
            Origin::File(path) => Box::new(File::open(path)?),
            Origin::Bytes(bytes) => Box::new(bytes),
        };
        Ok(Chunks {
            bytes,
            decoder: Some(encoding_rs::UTF_8.new_decoder()),
            raw: Vec::with_capacity(CHUNK_BYTES),
            decoded: String::new(),
            text: String::new(),
            handed_out: 0,
            lines: 0,
            replaced: &self.replaced,
        })
    }

    /// At least the first `length` bytes of the text, or all of it.
    pub fn start(&self, length: usize) -> io::Result<String> {
        let mut chunks = self.open()?;
        let mut text = String::new();
        while text.len() < length
            && let Some(chunk) = chunks.next_chunk()?
        {
            text.push_str(chunk);
        }
        Ok(text)
    }

    pub fn count_lines(&self) -> io::Result<usize> {
        let mut chunks = self.open()?;
        while chunks.next_chunk()?.is_some() {}
        Ok(chunks.lines)
    }

    /// Visits each line with its number, which is counted from 1.
    pub fn scan_lines(&self, mut visit: impl FnMut(usize, &str) -> ControlFlow<()>) -> io::Result<()> {
        let mut chunks = self.open()?;
        let mut unread = String::new();
        let mut number = 0;
        while let Some(chunk) = chunks.next_chunk()? {
            let whole_lines = chunk.rfind('\n').map_or(0, |end| unread.len() + end + 1);
            unread.push_str(chunk);
            for line in unread[..whole_lines].split_terminator('\n') {
                number += 1;
                if visit(number, line).is_break() {
                    return Ok(());
                }
            }
            unread.drain(..whole_lines);
        }
        if !unread.is_empty() {
            let _ = visit(number + 1, &unread);
        }
        Ok(())
    }
}

/// One reading of a [`TextSource`].
pub(super) struct Chunks<'a> {
    bytes: Box<dyn Read + 'a>,
    /// None once the bytes have ended.
    decoder: Option<encoding_rs::Decoder>,
    raw: Vec<u8>,
    /// Between chunks, the returns and padding whose meaning depends on what follows them.
    decoded: String,
    text: String,
    /// How many bytes of `text` have been given out through [`Read`].
    handed_out: usize,
    /// How many line ends there have been.
    lines: usize,
    replaced: &'a Cell<Option<Replaced>>,
}

impl Chunks<'_> {
    pub fn next_chunk(&mut self) -> io::Result<Option<&str>> {
        let Some(decoder) = &mut self.decoder else { return Ok(None) };
        self.raw.clear();
        let is_last = self.bytes.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut self.raw)? < CHUNK_BYTES;
        self.decoded.reserve(decoder.max_utf8_buffer_length(self.raw.len()).unwrap_or_default());
        let (_, _, has_replaced) = decoder.decode_to_string(&self.raw, &mut self.decoded, is_last);

        let unpadded = self.decoded.trim_end_matches(PADDING).len();
        let last_returns = self.decoded[..unpadded].bytes().rev().take(2).take_while(|&byte| byte == b'\r').count();
        let settled = if is_last { unpadded } else { unpadded - last_returns };
        // One character of padding stands for any amount.
        self.decoded.truncate(unpadded + 1);
        self.text.clear();
        push_with_plain_line_ends(&self.decoded[..settled], &mut self.text);
        self.decoded.drain(..settled);

        if has_replaced && self.replaced.get().is_none() {
            let before = self.text.split('\u{fffd}').next().unwrap_or_default();
            self.replaced.set(Some(Replaced { line: self.lines + count_line_ends(before) + 1 }));
        }
        self.lines += count_line_ends(&self.text);
        if is_last {
            self.decoder = None;
        }
        Ok(Some(&self.text))
    }
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.handed_out == self.text.len() {
            if self.next_chunk()?.is_none() {
                return Ok(0);
            }
            self.handed_out = 0;
        }
        let count = (&self.text.as_bytes()[self.handed_out..]).read(buffer)?;
        self.handed_out += count;
        Ok(count)
    }
}

/// `\r`, `\r\n` and the `\r\r\n` of text that was converted twice each end one line.
fn push_with_plain_line_ends(mut text: &str, out: &mut String) {
    while let Some((line, rest)) = text.split_once('\r') {
        out.push_str(line);
        if !rest.starts_with('\n') && !rest.starts_with("\r\n") {
            out.push('\n');
        }
        text = rest;
    }
    out.push_str(text);
}

pub(super) fn count_line_ends(text: &str) -> usize {
    // Counting in bytes lets the compiler take many at once.
    let count = |part: &[u8]| part.iter().map(|&byte| u8::from(byte == b'\n')).fold(0, u8::wrapping_add);
    text.as_bytes().chunks(255).map(|part| usize::from(count(part))).sum()
}
