//! Cuts the arrays of a JSON document into their items as it streams by, so that each can be parsed alone.

use super::error::ReadError;
use crate::import::text::TextSource;
use std::ops::ControlFlow;

/// Arrays are looked for below no more objects than this.
const DEEPEST_OBJECT: usize = 4;

/// An item of an array that is inside no other array.
pub(super) struct Item<'a> {
    /// Which of those arrays it is in, counted from 1.
    pub array: usize,
    /// Which object holds that array, counted from 1; or 0 where the array is the document.
    pub object: usize,
    /// The array's key in that object.
    pub key: &'a str,
    pub line: usize,
    pub text: &'a str,
}

/// Visits the items in order. Returns how many values it passed at the top, of which a document has one.
pub(super) fn scan(
    source: &TextSource<'_>,
    mut visit: impl FnMut(&Item<'_>) -> ControlFlow<()>,
) -> Result<usize, ReadError> {
    let mut cutter = Cutter::default();
    let mut chunks = source.open()?;
    while let Some(chunk) = chunks.next_chunk()? {
        if cutter.take(chunk, &mut visit).is_break() {
            return Ok(cutter.roots);
        }
    }
    if cutter.depth > 0 { Err(ReadError::JsonCutShort { line: cutter.line_ends + 1 }) } else { Ok(cutter.roots) }
}

#[derive(Default)]
struct Cutter {
    line_ends: usize,
    in_string: bool,
    is_escaped: bool,
    /// How many brackets are open.
    depth: usize,
    /// The depth inside the array that is being cut.
    array_depth: Option<usize>,
    /// The number of each object that is open, outside that array.
    open_objects: Vec<usize>,
    objects: usize,
    arrays: usize,
    roots: usize,
    key: String,
    /// The text since the last cut, and the line that it starts on.
    piece: String,
    piece_line: usize,
}

impl Cutter {
    fn take(&mut self, chunk: &str, visit: &mut impl FnMut(&Item<'_>) -> ControlFlow<()>) -> ControlFlow<()> {
        let mut start = 0;
        for (at, byte) in chunk.bytes().enumerate() {
            if self.is_cut(byte) {
                self.piece.push_str(&chunk[start..at]);
                start = at + 1;
                self.cut(byte, visit)?;
            }
        }
        self.piece.push_str(&chunk[start..]);
        ControlFlow::Continue(())
    }

    /// Follows strings and the brackets within an item. Says whether `byte` is punctuation outside both.
    fn is_cut(&mut self, byte: u8) -> bool {
        let in_item = |cutter: &Self| cutter.array_depth.is_some_and(|depth| cutter.depth > depth);
        match byte {
            b'\n' => self.line_ends += 1,
            _ if self.in_string => {
                self.in_string = self.is_escaped || byte != b'"';
                self.is_escaped = !self.is_escaped && byte == b'\\';
            }
            b'"' => self.in_string = true,
            b'[' | b'{' if self.array_depth.is_some() => self.depth += 1,
            b']' | b'}' if in_item(self) => self.depth -= 1,
            b'[' | b'{' | b']' | b'}' | b',' => return !in_item(self),
            _ => {}
        }
        false
    }

    fn cut(&mut self, byte: u8, visit: &mut impl FnMut(&Item<'_>) -> ControlFlow<()>) -> ControlFlow<()> {
        let text = self.piece.trim_ascii();
        if self.array_depth.is_some_and(|depth| depth <= DEEPEST_OBJECT + 1) && !text.is_empty() {
            let blank = self.piece.bytes().take_while(u8::is_ascii_whitespace);
            let line = self.piece_line + blank.filter(|&byte| byte == b'\n').count();
            let object = self.open_objects.last().copied().unwrap_or(0);
            visit(&Item { array: self.arrays, object, key: &self.key, line, text })?;
        }
        self.roots += usize::from(self.depth == 0 && matches!(byte, b'[' | b'{'));
        match byte {
            b'[' => {
                self.depth += 1;
                self.arrays += 1;
                self.array_depth = Some(self.depth);
                self.key = serde_json::from_str(text.trim_end_matches(':')).unwrap_or_default();
            }
            b'{' => {
                self.depth += 1;
                self.objects += 1;
                if self.depth <= DEEPEST_OBJECT {
                    self.open_objects.push(self.objects);
                }
            }
            b']' | b'}' => {
                self.depth = self.depth.saturating_sub(1);
                self.array_depth = None;
                self.open_objects.truncate(self.depth);
            }
            _ => {}
        }
        self.piece.clear();
        self.piece_line = self.line_ends + 1;
        ControlFlow::Continue(())
    }
}
