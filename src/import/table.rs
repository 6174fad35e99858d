//! Rows of cells under a header, whatever format they came from. Only a table's first rows are kept in memory.

use super::{
    number::{Decimal, Marks, is_number},
    vector,
};
use csv::StringRecord;
use std::ops::ControlFlow;

/// This many rows are enough for every guess that is made about a table.
pub(super) const HEAD_ROWS: usize = 2000;

/// A header is looked for this many rows below the first that looks like data.
const LATE_HEADER_ROWS: usize = 30;

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    /// The line, or a sheet's row, counted from 1.
    pub line: usize,
    pub cells: StringRecord,
    pub fault: Option<RowFault>,
}

/// Why a row's cells cannot be trusted.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(super) enum RowFault {
    #[error("it has {cells} cells under {columns} columns; with decimal commas, separate cells by semicolons")]
    TooManyCells { cells: usize, columns: usize },
    #[error("it opens a quote that it does not close")]
    OpenQuote,
    #[error("its JSON is cut short")]
    JsonCutShort,
    #[error("it is not valid JSON")]
    InvalidJson,
    #[error("it is not a JSON {0}, as the other rows are")]
    OtherJson(&'static str),
}

impl Row {
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", trimmed)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(trimmed)
    }

    pub fn numbers(&self) -> usize {
        self.texts().filter(|cell| is_value(cell)).count()
    }

    fn filled(&self) -> usize {
        self.texts().filter(|cell| !cell.is_empty()).count()
    }

    pub fn to_strings(&self) -> Vec<String> {
        self.texts().map(String::from).collect()
    }
}

fn trimmed(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'#'..=b'~', .., b'#'..=b'~'] => cell,
        _ => cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{200b}' | '\u{feff}')),
    }
}

/// Whether a cell is a number or a vector.
pub(super) fn is_value(cell: &str) -> bool {
    is_number(cell) || vector::read(cell).is_some()
}

/// Takes each row, and says whether to go on.
pub(super) type Visit<'a> = &'a mut dyn FnMut(&Row) -> ControlFlow<()>;

/// Goes through a file's rows from its start, each time that it is called.
type Scan<'a, E> = Box<dyn Fn(Visit<'_>) -> Result<(), E> + 'a>;

/// `E` is what can go wrong in reading its file.
pub(super) struct Table<'a, E> {
    /// Empty where the file has no header.
    pub header: Vec<String>,
    /// The first rows under the header.
    pub head: Vec<Row>,
    /// The decimal mark that the format makes likely.
    pub likely_decimal: Option<Decimal>,
    scan: Scan<'a, E>,
    /// How many rows the titles, the header and its units take.
    rows_above: usize,
    /// The header as the file has it, to know it when it comes again.
    header_row: Row,
}

/// A cell such as `1,250`, in columns that show their decimal mark nowhere else.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: the comma in {cell:?} could mark decimals or thousands")]
pub struct AmbiguousComma {
    line: usize,
    cell: String,
}

impl<'a, E> Table<'a, E> {
    /// A table whose header is known, and is none of its rows.
    pub fn with_header(header: Vec<String>, scan: impl Fn(Visit<'_>) -> Result<(), E> + 'a) -> Result<Self, E> {
        let mut table = Self {
            header,
            head: Vec::new(),
            likely_decimal: None,
            scan: Box::new(scan),
            rows_above: 0,
            header_row: Row::default(),
        };
        table.head = table.first_rows()?;
        Ok(table)
    }

    /// Finds the header among the rows, and passes over titles above it.
    /// `header_score` says how many of a row's cells are names that the reader knows.
    pub fn find_header(
        scan: impl Fn(Visit<'_>) -> Result<(), E> + 'a,
        header_score: impl Fn(&[String]) -> usize,
    ) -> Result<Self, E> {
        let mut table = Self::with_header(Vec::new(), scan)?;
        let rows = &table.head;
        if let Some(at) = header_index(rows, header_score) {
            table.header = rows[at].to_strings();
            table.header_row = rows[at].clone();
            table.rows_above = at + 1;
            if let Some(units) = rows.get(at + 1).filter(|row| row.fault.is_none() && row.texts().all(is_unit)) {
                table.rows_above += 1;
                for (name, unit) in table.header.iter_mut().zip(units.texts()).filter(|(_, unit)| !unit.is_empty()) {
                    *name += &format!(" ({unit})");
                }
            }
        } else {
            table.rows_above = rows.iter().take_while(|row| row.fault.is_none() && row.numbers() == 0).count();
        }
        table.head = table.first_rows()?;
        Ok(table)
    }

    fn first_rows(&self) -> Result<Vec<Row>, E> {
        let mut rows = Vec::new();
        self.scan(|row| {
            rows.push(row.clone());
            go_on_if(rows.len() < HEAD_ROWS)
        })?;
        Ok(rows)
    }

    /// Visits the rows under the header, but for empty ones and repeats of the header.
    pub fn scan(&self, mut visit: impl FnMut(&Row) -> ControlFlow<()>) -> Result<(), E> {
        let mut above = self.rows_above;
        let first_name = self.header_row.cell(0);
        (self.scan)(&mut |row| {
            let first = row.cell(0);
            if first.is_empty() && row.fault.is_none() && row.filled() == 0 {
                ControlFlow::Continue(())
            } else if above > 0 {
                above -= 1;
                ControlFlow::Continue(())
            } else if first == first_name && row.fault.is_none() && row.texts().eq(self.header_row.texts()) {
                ControlFlow::Continue(())
            } else {
                visit(row)
            }
        })
    }

    pub fn width(&self) -> usize {
        let widest = || self.head.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        if self.header.is_empty() { widest() } else { self.header.len() }
    }

    /// Whether most of a column's filled cells are numbers or vectors.
    pub fn holds_numbers(&self, column: usize) -> bool {
        const CELLS_CHECKED: usize = 200;
        let cells = || self.head.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).take(CELLS_CHECKED);
        let numbers = cells().filter(|cell| is_value(cell)).count();
        numbers > 0 && 2 * numbers >= cells().count()
    }

    /// Refuses a row with a fault. Numbers beyond the header's last column are one: it may have been split wrongly.
    pub fn check(&self, row: &Row) -> Result<(), RowFault> {
        let (cells, columns) = (row.cells.len(), self.header.len());
        match row.fault {
            Some(fault) => Err(fault),
            None if columns > 0 && cells > columns && row.texts().skip(columns).any(is_number) => {
                Err(RowFault::TooManyCells { cells, columns })
            }
            None => Ok(()),
        }
    }

    /// The decimal mark of these columns, from the first of their cells that have one.
    pub fn decimal(&self, columns: &[usize]) -> Result<Result<Decimal, AmbiguousComma>, E> {
        let mut marks = Marks::default();
        let mut first_doubt = None;
        self.scan(|row| {
            for cell in columns.iter().map(|&column| row.cell(column)) {
                if cell.contains(['.', ',']) && vector::read(cell).is_none() {
                    marks.add(cell);
                    if first_doubt.is_none() && marks.decimal().is_none() {
                        first_doubt = Some(AmbiguousComma { line: row.line, cell: cell.to_owned() });
                    }
                }
            }
            go_on_if(marks.count() < HEAD_ROWS || marks.decimal().is_none())
        })?;
        Ok(match (marks.decimal().or(self.likely_decimal), first_doubt) {
            (None, Some(doubt)) => Err(doubt),
            (decimal, _) => Ok(decimal.unwrap_or(Decimal::Point)),
        })
    }
}

pub(super) fn go_on_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

fn header_index(rows: &[Row], header_score: impl Fn(&[String]) -> usize) -> Option<usize> {
    let first_data = rows.iter().position(|row| row.numbers() >= 2).unwrap_or(rows.len());
    let score = |index: usize| header_score(&rows[index].to_strings());
    let named = (0..rows.len().min(first_data + LATE_HEADER_ROWS))
        .filter(|&index| rows[index].numbers() == 0)
        .map(|index| (score(index), index))
        .filter(|&(score, index)| score >= 2 || (score == 1 && index < first_data && rows[index].filled() >= 2))
        // Of equals, the last above the data; or else the first below what only looked like data.
        .max_by_key(|&(score, index)| (score, index < first_data, if index < first_data { index } else { !index }));
    let unnamed = || (0..first_data).rfind(|&index| rows[index].numbers() == 0 && rows[index].filled() >= 2);
    let lone = || (0..first_data).find(|&index| first_data == rows.len() && score(index) > 0);
    named.map(|(_, index)| index).or_else(unnamed).or_else(lone)
}

/// Whether a cell could be in a row of units under the names.
fn is_unit(cell: &str) -> bool {
    let unit = cell.trim_matches(['(', ')', '[', ']']);
    let is_speed = (unit.contains("/s") || unit.contains("/h")) && !is_number(unit);
    is_speed || ["", "-", "s", "x", "×", "%", "fps", "mph", "kph"].contains(&unit)
}
