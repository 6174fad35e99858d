//! CSV and its kin, with the separator found from the text.

use super::{
    number::{Decimal, is_number},
    table::{Row, Table},
};

/// In order of preference. A space stands for any run of white space.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];

pub(super) fn read(text: &str, header_score: impl Fn(&[String]) -> usize) -> Table {
    let numeric_lines: Vec<&str> =
        text.lines().filter(|line| line.bytes().any(|b| b.is_ascii_digit())).take(200).collect();
    let start: Vec<&str> = text.lines().take(30).collect();
    let score = |separator: u8| {
        let is_data = |line: &&&str| split(line, separator).iter().filter(|cell| is_number(cell)).count() >= 2;
        let data_lines = numeric_lines.iter().filter(is_data).count();
        let names = start.iter().map(|line| header_score(&split(line, separator))).max().unwrap_or(0);
        // `0,5;2,1` also splits at its commas, so a separator earlier in the list wins if it serves most lines.
        (
            2 * data_lines > numeric_lines.len(),
            names.min(2),
            if 2 * data_lines > numeric_lines.len() { 0 } else { data_lines },
        )
    };
    let separator = SEPARATORS.into_iter().rev().max_by_key(|&separator| score(separator)).unwrap_or(b',');
    let mut table = Table::from_rows(rows(text, separator), header_score);
    (table.likely_decimal, table.separator) = ((separator == b';').then_some(Decimal::Comma), Some(separator));
    table
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
    let lines: Vec<&str> = text.lines().collect();
    let mut rows = Vec::with_capacity(lines.len());
    let mut index = 0;
    while let Some(&line) = lines.get(index) {
        // A quoted cell may run over lines. A quote that is never closed must not swallow the rows after it.
        let is_open = |line: &&str| line.bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
        let opens_cell = is_open(&line) && line.split(char::from(separator)).any(|cell| cell.starts_with('"'));
        let more = opens_cell.then(|| lines[index + 1..].iter().take(20).position(is_open)).flatten();
        let length = more.map_or(1, |between| between + 2);
        let cells = if length == 1 {
            split(line, separator)
        } else {
            split(&lines[index..index + length].join("\n"), separator)
        };
        // A comment is skipped, but numpy writes the header as one.
        let comment = line.trim_start().strip_prefix('#').or_else(|| line.trim_start().strip_prefix("//"));
        match comment {
            Some(rest) if rows.is_empty() && !rest.bytes().any(|byte| byte.is_ascii_digit()) => {
                let is_column = rest.trim_start().starts_with(char::from(separator));
                rows.push(Row { line: index + 1, cells: if is_column { cells } else { split(rest, separator) } });
            }
            None if line.starts_with("```") => {}
            Some(rest) if !rest.starts_with(|c: char| c.is_ascii_uppercase()) => {}
            _ => rows.push(Row { line: index + 1, cells }),
        }
        index += length;
    }
    rows
}

fn split(record: &str, separator: u8) -> Vec<String> {
    let clean = |cell: &str| {
        cell.trim_matches(|c: char| c.is_whitespace() || "\"\u{200b}\u{feff}".contains(c))
            .chars()
            .map(narrow)
            .collect::<String>()
    };
    if separator == b' ' {
        return record.split_whitespace().map(|cell| clean(cell.trim_end_matches(','))).collect();
    }
    if !record.contains('"') {
        return record.split(char::from(separator)).map(clean).collect();
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .buffer_capacity(256)
        .from_reader(record.as_bytes());
    reader.records().next().and_then(Result::ok).map_or_else(Vec::new, |cells| cells.iter().map(clean).collect())
}

/// An East Asian keyboard's full-width digits and signs as plain ones.
fn narrow(c: char) -> char {
    if ('＋'..='９').contains(&c) { char::from_u32(c as u32 - 0xfee0).unwrap_or(c) } else { c }
}
