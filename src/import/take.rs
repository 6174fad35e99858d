//! A take from CSV: a `time` column and any of a section's inputs.

use super::{FileError, delimited, number, table::Table, text};
use crate::{
    preset::{Take, limits, problem::closest_hint},
    runtime::{Channel, ChannelKind},
};
use std::path::Path;

/// A take, and warnings about the columns that it leaves out.
pub fn read(path: &Path, channels: &[Channel]) -> Result<(Take, Vec<String>), FileError> {
    parse(&text::read(path, "a take as CSV")?, channels).map_err(|cause| FileError::new(path, cause))
}

/// `Target X (m)` is `target_x`.
fn plain(name: &str) -> String {
    name.split(['(', '[']).next().unwrap_or("").trim().to_lowercase().replace([' ', '-'], "_")
}

fn parse(text: &str, channels: &[Channel]) -> Result<(Take, Vec<String>), String> {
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
        return Err(format!("there is no \"time\" column; a take's header is time and any of: {listed}"));
    };
    let mut columns = vec![(time, "time", ChannelKind::Number)];
    let mut warnings = Vec::new();
    for (index, name) in table.header.iter().enumerate().filter(|&(index, name)| index != time && !name.is_empty()) {
        match channel(name) {
            Some(found) if columns.iter().any(|column| column.1 == found.name) => {
                return Err(format!("two columns are named {name:?}; remove one"));
            }
            Some(found) => columns.push((index, &found.name, found.kind)),
            None if plain(name) == "time" => return Err("two columns are named \"time\"; remove one".to_owned()),
            None => {
                let hint = closest_hint(name, inputs.clone());
                warnings.push(format!("column {name:?} is ignored, since the inputs are {listed}{hint}"));
            }
        }
    }
    for name in columns.iter().map(|column| &table.header[column.0]) {
        let unit = name.split_once(['(', '[']).map_or("", |(_, rest)| rest.trim_matches([')', ']', ' ']));
        if !["", "-", "s", "m"].contains(&unit) {
            warnings
                .push(format!("column {name:?} is not converted; a take is in seconds and in the preset's own units"));
        }
    }
    let take = Take {
        columns: columns.iter().map(|column| column.1.to_owned()).collect(),
        rows: values(&table, &columns)?,
        ..Take::default()
    };
    match take.first_bad_row() {
        _ if take.rows.is_empty() => Err("there are no rows under the header".to_owned()),
        Some((index, cause)) => Err(format!("line {}: {cause}", table.rows[index].line)),
        None => Ok((take, warnings)),
    }
}

fn values(table: &Table, columns: &[(usize, &str, ChannelKind)]) -> Result<Vec<Vec<Option<f64>>>, String> {
    let decimal = table.decimal(&columns.iter().map(|column| column.0).collect::<Vec<_>>());
    let decimal = decimal.map_err(|cause| format!("{cause}; write it with a decimal point"))?;
    let value = |cell: &str, name: &str, kind: ChannelKind| match cell.to_lowercase().as_str() {
        "" => Ok(None),
        "true" | "yes" if kind != ChannelKind::Number => Ok(Some(1.0)),
        "false" | "no" if kind != ChannelKind::Number => Ok(Some(0.0)),
        _ => match number::read(cell, decimal) {
            Ok((value, "")) => Ok(Some(value)),
            Ok(_) => Err(format!("{name} {cell:?} is not a plain number")),
            Err(cause) => Err(format!("{name} {cause}")),
        },
    };
    let row_values = |row: &super::table::Row| match table.overflow(row) {
        Some(cause) => Err(cause),
        None => columns.iter().map(|&(index, name, kind)| value(row.cell(index), name, kind)).collect(),
    };
    table.rows.iter().map(|row| row_values(row).map_err(|cause| format!("line {}: {cause}", row.line))).collect()
}
