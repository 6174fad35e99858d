//! Spreadsheets: xlsx, and the older xls and ods.

use super::names::header_score;
use crate::import::table::{Row, Table};
use calamine::Reader;

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0])
}

/// Each sheet that has rows, with its name.
pub(super) fn sheets(bytes: &[u8]) -> Result<Vec<(String, Table)>, String> {
    let mut book = calamine::open_workbook_auto_from_rs(std::io::Cursor::new(bytes)).map_err(
        |_| "this is not a spreadsheet that can be read: it is cut short, damaged, locked or another kind of archive",
    )?;
    let mut sheets = Vec::new();
    for name in book.sheet_names() {
        let range = book.worksheet_range(&name).map_err(|error| format!("sheet {name:?} cannot be read: {error}"))?;
        let first_line = range.start().map_or(1, |(row, _)| row as usize + 1);
        let text = |cell: &calamine::Data| match cell {
            // A date is stored as a number, and must not pass for one.
            calamine::Data::DateTime(_) => "a date".to_owned(),
            other => other.to_string().trim().to_owned(),
        };
        let rows =
            range.rows().zip(first_line..).map(|(cells, line)| Row { line, cells: cells.iter().map(text).collect() });
        let table = Table::from_rows(rows.collect(), header_score);
        if !table.rows.is_empty() {
            sheets.push((name, table));
        }
    }
    Ok(sheets)
}
