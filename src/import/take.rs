//! A take from CSV: a `time` column and any of a section's inputs.

use super::{
    AtLine, Decimal, FileError, delimited,
    number::{self, NumberError},
    table::{AmbiguousComma, Row, Table, TooManyCells},
    text,
};
use crate::{
    preset::{
        Take,
        limits::{self, LimitError},
        problem::closest_hint,
    },
    runtime::{Channel, ChannelKind},
};
use std::path::Path;

#[derive(Debug, thiserror::Error)]
enum TakeError {
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("there is no \"time\" column; a take's header is time and any of: {}", inputs.join(", "))]
    NoTime { inputs: Vec<String> },
    #[error("two columns are named {name:?}; remove one")]
    RepeatedColumn { name: String },
    #[error("{0}; write it with a decimal point")]
    AmbiguousComma(#[from] AmbiguousComma),
    #[error("there are no rows under the header")]
    NoRows,
    #[error(transparent)]
    Row(#[from] AtLine<RowError>),
    /// A row that was read, and that a preset would refuse, with the preset's own message.
    #[error(transparent)]
    Unplayable(AtLine<String>),
}

#[derive(Debug, thiserror::Error)]
enum RowError {
    #[error(transparent)]
    TooManyCells(#[from] TooManyCells),
    #[error("{column} {cell:?} is not a plain number")]
    HasUnit { column: String, cell: String },
    #[error("{column} {cause}")]
    Number { column: String, cause: NumberError },
}

/// A column of the file that the take keeps.
struct Column<'a> {
    index: usize,
    /// As the section spells it.
    name: &'a str,
    kind: ChannelKind,
}

/// A take, and warnings about the columns that it leaves out.
pub fn read(path: &Path, channels: &[Channel]) -> Result<(Take, Vec<String>), FileError> {
    parse(&text::read(path, "a take as CSV")?, channels).map_err(|cause| FileError::new(path, cause))
}

/// `Target X (m)` is `target_x`.
fn plain(name: &str) -> String {
    name.split(['(', '[']).next().unwrap_or("").trim().to_lowercase().replace([' ', '-'], "_")
}

fn parse(text: &str, channels: &[Channel]) -> Result<(Take, Vec<String>), TakeError> {
    limits::ROWS.check(text::count_lines(text.as_bytes()))?;
    // Two motions may differ only in what `plain` leaves out.
    let exactly = |name: &str| channels.iter().find(|channel| channel.name == name);
    let channel =
        |name: &str| exactly(name).or_else(|| channels.iter().find(|channel| plain(&channel.name) == plain(name)));
    let known = |cells: &[String]| cells.iter().filter(|cell| plain(cell) == "time" || channel(cell).is_some()).count();
    let table = delimited::read(text, known);
    let inputs = channels.iter().map(|channel| channel.name.as_str());
    let listed = inputs.clone().collect::<Vec<_>>().join(", ");
    let Some(time) = table.header.iter().position(|name| plain(name) == "time") else {
        return Err(TakeError::NoTime { inputs: inputs.map(String::from).collect() });
    };
    let mut columns = vec![Column { index: time, name: "time", kind: ChannelKind::Number }];
    let mut warnings = Vec::new();
    for (index, name) in table.header.iter().enumerate().filter(|&(index, name)| index != time && !name.is_empty()) {
        match channel(name) {
            Some(found) if columns.iter().any(|column| column.name == found.name) => {
                return Err(TakeError::RepeatedColumn { name: name.clone() });
            }
            Some(found) => columns.push(Column { index, name: &found.name, kind: found.kind }),
            None if plain(name) == "time" => return Err(TakeError::RepeatedColumn { name: "time".to_owned() }),
            None => {
                let hint = closest_hint(name, inputs.clone());
                warnings.push(format!("column {name:?} is ignored, since the inputs are {listed}{hint}"));
            }
        }
    }
    for name in columns.iter().map(|column| &table.header[column.index]) {
        let unit = name.split_once(['(', '[']).map_or("", |(_, rest)| rest.trim_matches([')', ']', ' ']));
        if !["", "-", "s", "m"].contains(&unit) {
            warnings
                .push(format!("column {name:?} is not converted; a take is in seconds and in the preset's own units"));
        }
    }
    let take = Take {
        columns: columns.iter().map(|column| column.name.to_owned()).collect(),
        rows: values(&table, &columns)?,
        ..Take::default()
    };
    match take.first_bad_row() {
        _ if take.rows.is_empty() => Err(TakeError::NoRows),
        Some((index, cause)) => Err(TakeError::Unplayable(AtLine { line: table.rows[index].line, cause })),
        None => Ok((take, warnings)),
    }
}

fn values(table: &Table, columns: &[Column<'_>]) -> Result<Vec<Vec<Option<f64>>>, TakeError> {
    let indices: Vec<usize> = columns.iter().map(|column| column.index).collect();
    let decimal = table.decimal(&indices)?;
    let mut rows = Vec::with_capacity(table.rows.len());
    for row in &table.rows {
        rows.push(row_values(table, row, columns, decimal).map_err(|cause| AtLine { line: row.line, cause })?);
    }
    Ok(rows)
}

fn row_values(
    table: &Table,
    row: &Row,
    columns: &[Column<'_>],
    decimal: Decimal,
) -> Result<Vec<Option<f64>>, RowError> {
    table.check_width(row)?;
    columns.iter().map(|column| cell_value(row.cell(column.index), column, decimal)).collect()
}

fn cell_value(cell: &str, column: &Column<'_>, decimal: Decimal) -> Result<Option<f64>, RowError> {
    match cell.to_lowercase().as_str() {
        "" => Ok(None),
        "true" | "yes" if column.kind != ChannelKind::Number => Ok(Some(1.0)),
        "false" | "no" if column.kind != ChannelKind::Number => Ok(Some(0.0)),
        _ => match number::read(cell, decimal) {
            Ok((value, "")) => Ok(Some(value)),
            Ok(_) => Err(RowError::HasUnit { column: column.name.to_owned(), cell: cell.to_owned() }),
            Err(cause) => Err(RowError::Number { column: column.name.to_owned(), cause }),
        },
    }
}
