//! Rows of cells under a header, whatever format they came from.

use super::number::{Decimal, is_number};

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    /// The line, or a sheet's row, counted from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).count()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// Empty where the file has no header.
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    /// Lines that could not be split into cells, and why.
    pub unreadable: Vec<(usize, String)>,
    /// The decimal mark that the format makes likely.
    pub likely_decimal: Option<Decimal>,
    /// What stands between the cells of a delimited text.
    pub separator: Option<u8>,
}

/// A row with numbers beyond the header's last column.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("it has {cells} cells under {columns} columns; with decimal commas, separate cells by semicolons")]
pub(super) struct TooManyCells {
    cells: usize,
    columns: usize,
}

/// A cell such as `1,250`, in columns that show their decimal mark nowhere else.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: the comma in {cell:?} could mark decimals or thousands")]
pub struct AmbiguousComma {
    line: usize,
    cell: String,
}

impl Table {
    /// Finds the header among `rows`, and drops empty rows, titles above the header and repeats of it.
    /// `header_score` says how many of a row's cells are names that the reader knows.
    pub fn from_rows(mut rows: Vec<Row>, header_score: impl Fn(&[String]) -> usize) -> Self {
        rows.retain(|row| row.cells.iter().any(|cell| !cell.is_empty()));
        let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let first_data = rows.iter().position(|row| row.numbers() >= 2).unwrap_or(rows.len());
        let named = (0..rows.len().min(first_data + 30))
            .filter(|&index| rows[index].numbers() == 0)
            .map(|index| (header_score(&rows[index].cells), index))
            .filter(|&(score, index)| score >= 2 || (score == 1 && index < first_data && filled(&rows[index]) >= 2))
            // Of equals, the last above the data; or else the first below what only looked like data.
            .max_by_key(|&(score, index)| (score, index < first_data, if index < first_data { index } else { !index }));
        let unnamed = || (0..first_data).rfind(|&index| rows[index].numbers() == 0 && filled(&rows[index]) >= 2);
        let lone = || (0..first_data).find(|&index| header_score(&rows[index].cells) > 0 && first_data == rows.len());
        let Some(at) = named.map(|(_, index)| index).or_else(unnamed).or_else(lone) else {
            let titles = rows.iter().take(first_data).take_while(|row| row.numbers() == 0).count();
            return Self { rows: rows.split_off(titles), ..Self::default() };
        };
        let mut below = rows.split_off(at + 1);
        let mut header = std::mem::take(&mut rows[at].cells);
        below.retain(|row| row.cells != header);
        // A row of units under the names is a part of them.
        let is_unit = |cell: &String| {
            ["", "-", "s", "x", "×", "%", "fps"].contains(&cell.trim_matches(['(', ')', '[', ']']))
                || cell.contains("/s")
        };
        if below.first().is_some_and(|row| row.numbers() == 0 && row.cells.iter().all(is_unit)) {
            let units = below.remove(0).cells;
            header
                .iter_mut()
                .zip(units)
                .filter(|(_, unit)| !unit.is_empty())
                .for_each(|(name, unit)| *name += &format!(" ({unit})"));
        }
        Self { header, rows: below, ..Self::default() }
    }

    pub fn width(&self) -> usize {
        let widest = || self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        if self.header.is_empty() { widest() } else { self.header.len() }
    }

    /// Whether most of a column's filled cells are numbers.
    pub fn holds_numbers(&self, column: usize) -> bool {
        let cells = self.rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).take(200);
        let (numbers, all) =
            cells.fold((0, 0), |(numbers, all), cell| (numbers + usize::from(is_number(cell)), all + 1));
        numbers > 0 && 2 * numbers >= all
    }

    /// Refuses a row that has numbers beyond the header's last column, since its cells may have been split wrongly.
    pub fn check_width(&self, row: &Row) -> Result<(), TooManyCells> {
        let columns = self.header.len();
        if columns > 0 && row.cells.iter().skip(columns).any(|cell| is_number(cell)) {
            return Err(TooManyCells { cells: row.cells.len(), columns });
        }
        Ok(())
    }

    /// The decimal mark of these columns.
    pub fn decimal(&self, columns: &[usize]) -> Result<Decimal, AmbiguousComma> {
        let cells = self.rows.iter().flat_map(|row| columns.iter().map(|&column| row.cell(column)));
        Decimal::detect(cells, self.likely_decimal).map_err(|index| {
            let row = &self.rows[index / columns.len()];
            let cell = row.cell(columns[index % columns.len()]);
            AmbiguousComma { line: row.line, cell: cell.to_owned() }
        })
    }
}
