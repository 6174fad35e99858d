//! CSV and its kin, with the separator found from the text.

use super::{
    number::Decimal,
    table::{Row, RowFault, Table, Visit, go_on_if},
    text::{TextSource, count_line_ends},
    vector,
};
use csv::StringRecord;
use std::{
    io::{self, Read},
    ops::ControlFlow,
};

/// This much of a text's start tells its form.
pub(super) const START_BYTES: usize = 128 << 10;

/// In order of preference. A space stands for any run of white space.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];

/// A separator is judged by this many rows that have digits, and by the names in this many of the first rows.
const DATA_ROWS_JUDGED: usize = 200;
const NAME_ROWS_JUDGED: usize = 30;

/// `start` is the start of the source's text.
pub(super) fn table<'a, E: From<io::Error>>(
    source: &'a TextSource<'_>,
    start: &str,
    header_score: impl Fn(&[String]) -> usize,
) -> Result<Table<'a, E>, E> {
    let best = SEPARATORS.into_iter().rev().max_by_key(|&separator| merit(start, separator, &header_score));
    let separator = best.unwrap_or(b',');
    let mut table = Table::<E>::find_header(move |visit| Ok(scan(source.open()?, separator, visit)?), header_score)?;
    table.likely_decimal = (separator == b';').then_some(Decimal::Comma);
    Ok(table)
}

/// How well a separator serves. The fields are in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    serves_most_rows: bool,
    known_names: usize,
    /// `0,5;2,1` also splits at its commas, so this counts only among separators that do not serve most rows.
    rows_served: usize,
}

fn merit(start: &str, separator: u8, header_score: impl Fn(&[String]) -> usize) -> Merit {
    let (mut rows, mut with_digits, mut served, mut known_names) = (0, 0, 0, 0);
    let mut judge = |row: &Row| {
        rows += 1;
        if rows <= NAME_ROWS_JUDGED {
            known_names = header_score(&row.to_strings()).clamp(known_names, 2);
        }
        with_digits += usize::from(row.cells.as_slice().contains(char::is_numeric));
        served += usize::from(row.numbers() >= 2);
        go_on_if(with_digits < DATA_ROWS_JUDGED)
    };
    let serves_most_rows = scan(start.as_bytes(), separator, &mut judge).is_ok() && 2 * served > with_digits;
    Merit { serves_most_rows, known_names, rows_served: if serves_most_rows { 0 } else { served } }
}

fn scan(text: impl Read, separator: u8, visit: Visit<'_>) -> io::Result<()> {
    // With line ends after the last row too, the reader always stops on the line after a row.
    const END: &str = "\n\n";
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.chain(END.as_bytes()));
    let mut tidier = Tidier { separator: char::from(separator), spare: StringRecord::new(), is_first: true };
    let mut row = Row::default();
    let mut last_line = 0;
    while reader.read_record(&mut row.cells)? {
        // The reader passes over empty lines, so a row's line is counted back from where it ends.
        let end_line = reader.position().line() as usize - 1;
        let inner_ends = if end_line == last_line + 1 { 0 } else { count_line_ends(row.cells.as_slice()) };
        // A quote that is never closed has taken in the last line end too.
        let is_unclosed = inner_ends > 0 && row.cells.as_slice().ends_with(END);
        row.line = end_line - inner_ends + usize::from(is_unclosed);
        last_line = end_line;
        let flow = if inner_ends > 0 && tidier.holds_rows(&row) {
            tidier.hand_on_swallowed(&row, visit)
        } else {
            tidier.hand_on(&mut row, visit)
        };
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}

/// Makes rows of the CSV reader's records.
struct Tidier {
    separator: char,
    /// Where cells are put together anew.
    spare: StringRecord,
    /// Whether no row has been handed on yet.
    is_first: bool,
}

impl Tidier {
    fn hand_on(&mut self, row: &mut Row, visit: Visit<'_>) -> ControlFlow<()> {
        if self.separator == ' ' {
            self.split_at_white_space(row);
        }
        if !self.uncomment(row) {
            return ControlFlow::Continue(());
        }
        if row.cells.as_slice().bytes().any(|byte| matches!(byte, b'(' | b'[')) {
            self.join_vectors(row);
        }
        self.is_first = false;
        visit(row)
    }

    fn split_at_white_space(&mut self, row: &mut Row) {
        self.spare.clear();
        for cell in row.cells.iter().flat_map(|cell| cell.split('\t')).filter(|cell| !cell.is_empty()) {
            self.spare.push_field(cell.trim_end_matches(','));
        }
        std::mem::swap(&mut row.cells, &mut self.spare);
    }

    /// Whether the row is to be kept. A comment is not, but numpy writes the header as one, and `#REF!` is a cell.
    fn uncomment(&mut self, row: &mut Row) -> bool {
        let first = row.cells.get(0).unwrap_or_default().trim_ascii_start();
        let Some(rest) = first.strip_prefix('#').or_else(|| first.strip_prefix("//")) else {
            return !first.starts_with("```");
        };
        if !self.is_first || row.cells.as_slice().contains(|c: char| c.is_ascii_digit()) {
            return rest.starts_with(|c: char| c.is_ascii_uppercase());
        }
        let names_a_column = rest.trim().is_empty() && self.separator != ' ';
        if !names_a_column {
            row.cells =
                Some(rest).filter(|rest| !rest.is_empty()).into_iter().chain(row.cells.iter().skip(1)).collect();
        }
        true
    }

    /// Makes one cell of a vector that was written with no quotes around it.
    fn join_vectors(&mut self, row: &mut Row) {
        self.spare.clear();
        let mut index = 0;
        let mut joined = String::new();
        while let Some(cell) = row.cells.get(index) {
            let is_open = cell.contains(['(', '[']) && !cell.contains([')', ']']);
            let more = row.cells.iter().skip(index + 1).take(if is_open { 2 } else { 0 });
            joined.clear();
            joined.push_str(cell);
            let mut length = 1;
            for (count, part) in (2..).zip(more) {
                joined.push(self.separator);
                joined.push_str(part);
                if part.contains([')', ']']) && vector::read(joined.trim_start()).is_some() {
                    length = count;
                    break;
                }
            }
            self.spare.push_field(if length > 1 { &joined } else { cell });
            index += length;
        }
        std::mem::swap(&mut row.cells, &mut self.spare);
    }

    fn split_plainly(&self, line: usize, text: &str) -> Row {
        Row { line, cells: text.split(self.separator).collect(), fault: None }
    }

    /// Whether a quoted cell has lines that look like rows, as it does when its quote was a stray one.
    fn holds_rows(&self, row: &Row) -> bool {
        let mut inner_lines = row.cells.iter().flat_map(|cell| cell.lines().skip(1));
        inner_lines.any(|line| self.split_plainly(0, line).numbers() >= 2)
    }

    /// Hands on the lines that a stray quote took in, after the row that has the quote.
    fn hand_on_swallowed(&mut self, record: &Row, visit: Visit<'_>) -> ControlFlow<()> {
        let text = record.cells.iter().collect::<Vec<_>>().join(&self.separator.to_string());
        for (line, text) in (record.line..).zip(text.lines()) {
            let mut row = self.split_plainly(line, text);
            row.fault = (line == record.line).then_some(RowFault::OpenQuote);
            self.hand_on(&mut row, visit)?;
        }
        ControlFlow::Continue(())
    }
}
