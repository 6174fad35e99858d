//! Spreadsheets: xlsx, and the older xls and ods.

use super::{error::ReadError, names::header_score};
use crate::import::{
    limits,
    table::{Row, Table},
};
use crate::preset::limits::LimitError;
use calamine::{Reader, Sheets};
use std::io::Cursor;

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0])
}

pub(super) struct Sheet {
    pub name: String,
    pub table: Table,
}

/// Each sheet that has rows.
pub(super) fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, ReadError> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| ReadError::DamagedWorkbook)?;
    let mut sheets = Vec::new();
    for name in book.sheet_names() {
        check_extent(&mut book, &name).map_err(|cause| ReadError::SheetTooLarge { name: name.clone(), cause })?;
        let range =
            book.worksheet_range(&name).map_err(|cause| ReadError::DamagedSheet { name: name.clone(), cause })?;
        let first_line = range.start().map_or(1, |(row, _)| row as usize + 1);
        let rows = range
            .rows()
            .zip(first_line..)
            .map(|(cells, line)| Row { line, cells: cells.iter().map(cell_text).collect() });
        let table = Table::from_rows(rows.collect(), header_score);
        if !table.rows.is_empty() {
            sheets.push(Sheet { name, table });
        }
    }
    Ok(sheets)
}

fn cell_text(cell: &calamine::Data) -> String {
    match cell {
        // A date is stored as a number, and must not pass for one.
        calamine::Data::DateTime(_) => "a date".to_owned(),
        other => other.to_string().trim().to_owned(),
    }
}

/// A sheet is read as the whole rectangle about its cells, which one stray cell can make enormous.
fn check_extent(book: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<(), LimitError> {
    let Sheets::Xlsx(book) = book else { return Ok(()) };
    let Ok(mut cells) = book.worksheet_cells_reader(name) else { return Ok(()) };
    let mut rows = 0;
    let mut columns = 0;
    let mut filled = 0;
    while let Ok(Some(cell)) = cells.next_cell() {
        if *cell.get_value() != calamine::DataRef::Empty {
            let (row, column) = cell.get_position();
            rows = rows.max(row as usize + 1);
            columns = columns.max(column as usize + 1);
            filled += 1;
        }
        limits::CELLS.check(usize::max(filled, rows * columns))?;
    }
    Ok(())
}
