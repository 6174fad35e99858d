//! Tells which form a log's text has.

use super::{
    LogOptions,
    error::{LogTable, ReadError},
    json,
    keyed::{self, Layout},
    names::header_score,
    pairs,
};
use crate::{
    import::{
        Decimal, delimited,
        table::Row,
        text::{self, TextSource},
    },
    preset::limits,
};

/// The ways in which the text may be laid out as a table. There is at least one.
pub(super) fn layouts<'a>(source: &'a TextSource<'_>, options: &LogOptions) -> Result<Vec<Layout<'a>>, ReadError> {
    let start = source.start(delimited::START_BYTES)?;
    if text::is_binary(&start) {
        return Err(ReadError::IsBinary);
    }
    if start.trim().is_empty() && start.len() < delimited::START_BYTES {
        return Err(ReadError::Empty);
    }
    limits::SAMPLES.check(source.count_lines()?)?;
    let json = json::layouts(source, &start, options)?;
    if !json.is_empty() {
        return Ok(json);
    }
    let cells: LogTable<'_> = delimited::table(source, &start, header_score)?;
    if 2 * cells.head.iter().filter(|row| is_plain_row(row)).count() > cells.head.len() {
        return Ok(vec![cells.into()]);
    }
    let mut keyed = keyed::layouts(move |visit| Ok(pairs::scan(source, visit)?), options)?;
    for layout in &mut keyed {
        // Programs do not group thousands when they print.
        layout.table.likely_decimal = Some(Decimal::Comma);
    }
    Ok(if keyed.iter().any(|pairs| prefers_pairs(&pairs.table, &cells)) { keyed } else { vec![cells.into()] })
}

/// Whether a row has two numbers and nothing that could be a key.
fn is_plain_row(row: &Row) -> bool {
    let is_key_end = |pair: &[u8]| pair[1] == b'=' || (pair[1] == b':' && !pair[0].is_ascii_digit());
    row.numbers() >= 2 && !row.cells.as_slice().as_bytes().windows(2).any(is_key_end)
}

/// Stray numbers in a game's log can pass for a table, and a table's title can pass for a pair.
fn prefers_pairs(pairs: &LogTable<'_>, cells: &LogTable<'_>) -> bool {
    let pair_rows = rows_of_numbers(pairs);
    let has_better_names = header_score(&pairs.header) > header_score(&cells.header);
    pair_rows > 0 && (pair_rows >= rows_of_numbers(cells) || (has_better_names && pair_rows > 1))
}

fn rows_of_numbers(table: &LogTable<'_>) -> usize {
    /// Half of a table's head, so that a few bad rows in a long log do not decide.
    const ENOUGH: usize = crate::import::table::HEAD_ROWS / 2;
    table.head.iter().filter(|row| row.numbers() >= 2).take(ENOUGH).count()
}
