//! Spreadsheets: xlsx, and the older xls and ods.

use super::{
    error::{LogTable, ReadError},
    names::header_score,
};
use crate::import::{
    limits,
    table::{HEAD_ROWS, Row, Table, Visit, go_on_if},
};
use calamine::{Data, Reader, Sheets, Xlsx};
use std::{cell::RefCell, fmt::Write, io::Cursor};

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0])
}

pub(super) struct Workbook<'a>(RefCell<Sheets<Cursor<&'a [u8]>>>);

pub(super) struct Sheet<'a> {
    pub name: String,
    pub table: LogTable<'a>,
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| ReadError::DamagedWorkbook)?;
        Ok(Self(RefCell::new(book)))
    }

    /// Each sheet that has rows.
    pub fn sheets(&self) -> Result<Vec<Sheet<'_>>, ReadError> {
        let names = self.0.borrow().sheet_names();
        let mut sheets = Vec::new();
        for name in names {
            let (own_name, margin) = (name.clone(), self.margin(&name)?);
            let table = Table::find_header(move |visit| self.scan(&own_name, margin, visit), header_score)?;
            if !table.head.is_empty() {
                sheets.push(Sheet { name, table });
            }
        }
        Ok(sheets)
    }

    /// How many columns are empty at the left of a sheet. Columns are counted from after those.
    fn margin(&self, name: &str) -> Result<usize, ReadError> {
        let mut margins = Vec::new();
        self.scan(name, 0, &mut |row| {
            margins.extend(row.texts().position(|cell| !cell.is_empty()));
            go_on_if(margins.len() < HEAD_ROWS)
        })?;
        Ok(margins.into_iter().min().unwrap_or(0))
    }

    fn scan(&self, name: &str, margin: usize, visit: Visit<'_>) -> Result<(), ReadError> {
        let mut book = self.0.borrow_mut();
        if let Sheets::Xlsx(book) = &mut *book {
            return scan_xlsx(book, name, margin, visit);
        }
        let range = book.worksheet_range(name).map_err(|cause| damaged(name, cause))?;
        let first_line = range.start().map_or(1, |(row, _)| row as usize + 1);
        let mut row = Row::default();
        let mut spare = String::new();
        for (cells, line) in range.rows().zip(first_line..) {
            row.line = line;
            row.cells.clear();
            for cell in cells.iter().skip(margin) {
                row.cells.push_field(cell_text(cell, &mut spare));
            }
            if visit(&row).is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn damaged(name: &str, cause: impl Into<calamine::Error>) -> ReadError {
    ReadError::DamagedSheet { name: name.to_owned(), cause: cause.into() }
}

/// Only xlsx can be read a cell at a time.
fn scan_xlsx(book: &mut Xlsx<Cursor<&[u8]>>, name: &str, margin: usize, visit: Visit<'_>) -> Result<(), ReadError> {
    let mut cells = match book.worksheet_cells_reader(name) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(()),
        other => other.map_err(|cause| damaged(name, cause))?,
    };
    let mut row = Row::default();
    let mut spare = String::new();
    let (mut filled, mut width) = (0, 0);
    while let Some(cell) = cells.next_cell().map_err(|cause| damaged(name, cause))? {
        let value = Data::from(cell.get_value().clone());
        if value == Data::Empty {
            continue;
        }
        let (line, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
        filled += 1;
        width = width.max(column + 1);
        // A sheet counts as the whole rectangle about its cells, which one stray cell can make enormous.
        let size = limits::CELLS.check(line.saturating_mul(width).max(filled));
        size.map_err(|cause| ReadError::SheetTooLarge { name: name.to_owned(), cause })?;
        if line != row.line {
            if visit(&row).is_break() {
                return Ok(());
            }
            row.line = line;
            row.cells.clear();
        }
        if let Some(gap) = column.checked_sub(margin + row.cells.len()) {
            row.cells.extend(std::iter::repeat_n("", gap));
            row.cells.push_field(cell_text(&value, &mut spare));
        }
    }
    let _ = visit(&row);
    Ok(())
}

fn cell_text<'a>(cell: &Data, spare: &'a mut String) -> &'a str {
    spare.clear();
    match cell {
        // A date is stored as a number, and must not pass for one.
        Data::DateTime(_) => "a date",
        other => write!(spare, "{other}").map_or("", |()| spare),
    }
}
