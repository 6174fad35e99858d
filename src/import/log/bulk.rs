//! A quick way through a long table. Its start settles the layout, and rows of plain numbers are then read without a
//! [`Table`](crate::import::table::Table). All other rows go the usual way, so the result is the same.

use super::{Layout, Log, LogOptions, columns::Columns, from_table, table_of};
use crate::{
    import::{Decimal, text},
    preset::RateUnit,
};

/// Enough for every guess that is made about a table.
const HEAD_LINES: usize = 2000;

/// None where the log is short, or is not that simple.
pub(super) fn read(bytes: &[u8], options: &LogOptions) -> Option<Log> {
    let whole = std::str::from_utf8(bytes).ok()?;
    let (head, rest) = whole.split_at(whole.match_indices('\n').nth(HEAD_LINES - 1)?.0 + 1);
    let head = text::decode(head.as_bytes()).filter(|head| head.lines().count() == HEAD_LINES)?;
    let table = table_of(&head).ok()?;
    let (separator, layout) = (table.separator?, Layout::of(&table, options).ok()?);
    // A quote that is open may take in the lines after it.
    if table.rows.len() < HEAD_LINES / 2 || head.lines().skip(HEAD_LINES - 21).any(|line| line.contains('"')) {
        return None;
    }
    let width = table.width();
    let Log { mut samples, mut lines, .. } = from_table(&table, options).ok()?;
    let of_head = samples.len();
    samples.reserve(rest.len() / (head.len() / HEAD_LINES).max(4));
    let (mut odd_text, mut odd_lines, mut is_signed) = (head, Vec::new(), false);
    for (row, line) in rest.lines().zip(HEAD_LINES + 1..) {
        let plain = if separator == b' ' {
            plain_row(
                row.as_bytes().split(|&byte| byte == b' ' || byte == b'\t').filter(|cell| !cell.is_empty()),
                &layout,
                width,
            )
        } else {
            plain_row(row.as_bytes().split(|&byte| byte == separator), &layout, width)
        };
        if let Some((velocity, rate, clip)) = plain.filter(|_| !row.trim_start().starts_with(['#', '/', '`'])) {
            is_signed |= velocity < 0.0;
            samples.push(layout.sample(velocity, rate, clip));
            lines.push(line);
        } else if row.contains(|c: char| c == '"' || (c.is_control() && c != '\t')) {
            return None;
        } else {
            odd_text.extend([row, "\n"]);
            odd_lines.push(line);
        }
    }

    let table = table_of(&odd_text).ok()?;
    let mut log = from_table(&table, options).ok()?;
    let has_bare_rates = log.rate_unit == Some(RateUnit::Percent) && layout.rate_unit.is_none();
    if has_bare_rates || Layout::of(&table, options).ok()? != layout {
        return None;
    }
    let in_file = |line: usize| line.checked_sub(HEAD_LINES + 1).map_or(line, |odd| odd_lines[odd]);
    log.skipped.iter_mut().for_each(|skipped| skipped.0 = in_file(skipped.0));
    if log.samples.len() > of_head {
        let odd = log.lines.iter().map(|&line| in_file(line)).zip(std::mem::take(&mut log.samples)).skip(of_head);
        let mut all: Vec<_> = lines.into_iter().zip(samples).chain(odd).collect();
        all.sort_by_key(|row| row.0);
        (lines, samples) = all.into_iter().unzip();
    }
    if is_signed {
        log.note_signs();
    }
    Some(Log { samples, lines, ..log })
}

/// The velocity, the rate and the clip of a row that has nothing odd about it.
fn plain_row<'a>(cells: impl Iterator<Item = &'a [u8]>, layout: &Layout, width: usize) -> Option<(f64, f64, &'a str)> {
    let Columns { velocity, rate, clip, .. } = layout.columns;
    let mut found = (None, None, "");
    for (column, cell) in cells.map(<[u8]>::trim_ascii).enumerate() {
        if column == velocity {
            found.0 = plain_number(cell, layout.decimal);
        } else if column == rate {
            found.1 = plain_number(cell, layout.decimal);
        } else if column >= width
            || !cell.iter().all(|&byte| (b' '..=b'~').contains(&byte) && byte != b'"')
            || cell.ends_with(b",")
        {
            return None;
        } else if Some(column) == clip {
            found.2 = std::str::from_utf8(cell).ok()?;
        }
    }
    Some((found.0?, found.1?, found.2))
}

fn plain_number(cell: &[u8], decimal: Decimal) -> Option<f64> {
    const TENS: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let mark = if decimal == Decimal::Point { b'.' } else { b',' };
    let digits = cell.strip_prefix(b"-").unwrap_or(cell);
    let (mut whole, mut places, mut is_short) = (0_u64, None, digits.len() <= 15);
    for (index, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => whole = whole.wrapping_mul(10).wrapping_add(u64::from(byte - b'0')),
            _ if byte == mark && places.is_none() => places = Some(digits.len() - index - 1),
            b'e' | b'E' | b'+' | b'-' => is_short = false,
            _ => return None,
        }
    }
    // A whole number and a power of ten that are both exact give the nearest float.
    let value = match (is_short, decimal) {
        (true, _) => whole as f64 / TENS[places.unwrap_or(0)] * if digits.len() < cell.len() { -1.0 } else { 1.0 },
        (false, Decimal::Point) => std::str::from_utf8(cell).ok()?.parse().ok()?,
        (false, Decimal::Comma) => std::str::from_utf8(cell).ok()?.replace(',', ".").parse().ok()?,
    };
    (digits.last()?.is_ascii_digit() && value.abs() <= crate::preset::record::HUGE).then_some(value)
}
