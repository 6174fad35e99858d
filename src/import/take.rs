//! A take from CSV: a `time` column and any of a section's inputs.

use super::{
    AtLine, Decimal, FileError, delimited,
    number::{self, NumberError},
    read_bytes,
    table::{AmbiguousComma, Row, RowFault, Table},
    text::{self, TextSource},
};
use crate::{
    preset::{
        Take,
        limits::{self, LimitError},
        problem::closest_hint,
    },
    runtime::{Channel, ChannelKind},
};
use std::{io, ops::ControlFlow, path::Path};

#[derive(Debug, thiserror::Error)]
enum TakeError {
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("this is {}, not a take as CSV", text::NOT_TEXT)]
    Binary,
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
    Fault(#[from] RowFault),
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

/// A take, and warnings about its text and the columns that it leaves out.
pub fn read(path: &Path, channels: &[Channel]) -> Result<(Take, Vec<String>), FileError> {
    parse(&TextSource::bytes(&read_bytes(path)?), channels).map_err(|cause| FileError::new(path, cause))
}

/// `Target X (m)` is `target_x`.
fn plain(name: &str) -> String {
    name.split(['(', '[']).next().unwrap_or("").trim().to_lowercase().replace([' ', '-'], "_")
}

fn parse(source: &TextSource<'_>, channels: &[Channel]) -> Result<(Take, Vec<String>), TakeError> {
    let start = source.start(delimited::START_BYTES)?;
    if text::is_binary(&start) {
        return Err(TakeError::Binary);
    }
    limits::ROWS.check(source.count_lines()?)?;
    // Two motions may differ only in what `plain` leaves out.
    let exactly = |name: &str| channels.iter().find(|channel| channel.name == name);
    let channel =
        |name: &str| exactly(name).or_else(|| channels.iter().find(|channel| plain(&channel.name) == plain(name)));
    let known = |cells: &[String]| cells.iter().filter(|cell| plain(cell) == "time" || channel(cell).is_some()).count();
    let table = delimited::table::<TakeError>(source, &start, known)?;
    let inputs = channels.iter().map(|channel| channel.name.as_str());
    let listed = inputs.clone().collect::<Vec<_>>().join(", ");
    let Some(time) = table.header.iter().position(|name| plain(name) == "time") else {
        return Err(TakeError::NoTime { inputs: inputs.map(String::from).collect() });
    };
    let mut columns = vec![Column { index: time, name: "time", kind: ChannelKind::Number }];
    let mut warnings: Vec<String> = source.replaced().iter().map(ToString::to_string).collect();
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
    Ok((take_of(&table, &columns)?, warnings))
}

fn take_of(table: &Table<'_, TakeError>, columns: &[Column<'_>]) -> Result<Take, TakeError> {
    let indices: Vec<usize> = columns.iter().map(|column| column.index).collect();
    let decimal = table.decimal(&indices)??;
    let mut take = Take { columns: columns.iter().map(|column| column.name.to_owned()).collect(), ..Take::default() };
    let mut lines = Vec::new();
    let mut failure = None;
    table.scan(|row| match row_values(table, row, columns, decimal) {
        Ok(values) => {
            take.rows.push(values);
            lines.push(row.line);
            ControlFlow::Continue(())
        }
        Err(cause) => {
            failure = Some(AtLine { line: row.line, cause });
            ControlFlow::Break(())
        }
    })?;
    if let Some(failure) = failure {
        return Err(failure.into());
    }
    match take.first_bad_row() {
        _ if take.rows.is_empty() => Err(TakeError::NoRows),
        Some((index, cause)) => Err(TakeError::Unplayable(AtLine { line: lines[index], cause })),
        None => Ok(take),
    }
}

fn row_values(
    table: &Table<'_, TakeError>,
    row: &Row,
    columns: &[Column<'_>],
    decimal: Decimal,
) -> Result<Vec<Option<f64>>, RowError> {
    table.check(row)?;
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
