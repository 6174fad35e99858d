//! Sample logs: pairs of a velocity and the animation speed that looked right.

mod bulk;
mod columns;
mod error;
mod names;
mod records;
mod workbook;

pub use columns::Candidate;

use super::{
    Decimal, FileKind, delimited, number,
    table::{AmbiguousComma, Row, Table},
    text,
};
use crate::preset::{RateUnit, Sample, SpeedUnit, limits};
use columns::Columns;
use error::{CellError, ReadError, RowError, quoted};
use names::OtherUnit;
use std::path::Path;
use workbook::Sheet;

/// Two ways to read a text are compared over this many rows, so that a long log is not slow.
const ROWS_COMPARED: usize = 1000;

/// A user's answers, for a log that is ambiguous.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LogOptions {
    /// A name, or a number from 1.
    pub velocity_column: Option<String>,
    /// A name, or a number from 1.
    pub rate_column: Option<String>,
    pub decimal: Option<Decimal>,
    pub sheet: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    pub samples: Vec<Sample>,
    /// The line that each sample came from.
    pub lines: Vec<usize>,
    /// The units that the log itself states.
    pub speed_unit: Option<SpeedUnit>,
    pub rate_unit: Option<RateUnit>,
    /// Each row that gave no sample: its line, and why.
    pub skipped: Vec<(usize, String)>,
    /// What was assumed on the user's behalf.
    pub notes: Vec<String>,
}

impl Log {
    fn note_signs(&mut self) {
        const NOTE: &str = "some velocities are negative, as if signed by direction; their magnitudes were used";
        if self.notes.iter().all(|note| note != NOTE) {
            self.notes.push(NOTE.to_owned());
        }
    }

    /// One message for each row that gave no sample.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|(line, cause)| format!("line {line}: {cause}; the row is left out"))
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LogError {
    /// No answer from the user would help.
    #[error("{0}")]
    Unreadable(String),
    #[error("cannot tell which columns are the velocity and the animation speed among {}", listed(.0))]
    AmbiguousColumns(Vec<Candidate>),
    #[error("there is no column {wanted:?}; the columns of numbers are {}", listed(candidates))]
    NoSuchColumn { wanted: String, candidates: Vec<Candidate> },
    #[error(transparent)]
    AmbiguousDecimal(#[from] AmbiguousComma),
}

impl From<ReadError> for LogError {
    fn from(error: ReadError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

fn listed(candidates: &[Candidate]) -> String {
    candidates.iter().map(Candidate::to_string).collect::<Vec<_>>().join(", ")
}

/// Reads a log's bytes. `path` only helps to tell a wrong kind of file.
pub fn parse(bytes: &[u8], path: &Path, options: &LogOptions) -> Result<Log, LogError> {
    if workbook::is_workbook(bytes) {
        return from_sheets(workbook::sheets(bytes)?, options);
    }
    match FileKind::of(path, bytes) {
        FileKind::Model => return Err(ReadError::IsModel.into()),
        FileKind::Preset => return Err(ReadError::IsPreset.into()),
        FileKind::Rig => return Err(ReadError::IsXml.into()),
        FileKind::Log => {}
    }
    limits::SAMPLES.check(text::count_lines(bytes)).map_err(ReadError::Limit)?;
    if let Some(log) = bulk::read(bytes, options) {
        return Ok(log);
    }
    parse_text(&text::decode(bytes).ok_or(ReadError::IsBinary)?, options)
}

/// Reads a log's text, or cells pasted from a spreadsheet.
pub fn parse_text(text: &str, options: &LogOptions) -> Result<Log, LogError> {
    from_table(&table_of(text)?, options)
}

fn table_of(text: &str) -> Result<Table, ReadError> {
    let start = text.trim_start();
    if start.is_empty() {
        return Err(ReadError::Empty);
    }
    // A game's log may also start with a bracket, around a time.
    let after_bracket = start.strip_prefix('[').map(str::trim_start);
    let is_json = start.starts_with('{')
        || after_bracket.is_some_and(|rest| rest.starts_with(['{', '[', ']']) || rest.is_empty());
    match records::json(text) {
        Ok(table) => return Ok(table),
        Err(cause) if is_json => return Err(cause),
        Err(_) => {}
    }
    let pairs = if text.contains(['=', ':']) { records::key_values(text) } else { Table::default() };
    let cells = delimited::read(text, names::header_score);
    Ok(if prefers_pairs(&pairs, &cells) { pairs } else { cells })
}

/// Stray numbers in a game's log can pass for a table, and a table's title can pass for a pair.
fn prefers_pairs(pairs: &Table, cells: &Table) -> bool {
    let pair_rows = rows_of_numbers(pairs);
    let has_better_names = names::header_score(&pairs.header) > names::header_score(&cells.header);
    pair_rows > 0 && (pair_rows >= rows_of_numbers(cells) || (has_better_names && pair_rows > 1))
}

fn rows_of_numbers(table: &Table) -> usize {
    table.rows.iter().take(ROWS_COMPARED).filter(|row| row.numbers() >= 2).count()
}

fn from_sheets(sheets: Vec<Sheet>, options: &LogOptions) -> Result<Log, LogError> {
    let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let wanted = |name: &str| options.sheet.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
    let best = sheets
        .iter()
        .rev()
        .filter(|sheet| wanted(&sheet.name))
        .max_by_key(|Sheet { table, .. }| (from_table(table, options).is_ok(), names::header_score(&table.header)));
    let Sheet { name, table } = best.ok_or_else(|| match &options.sheet {
        Some(wanted) => ReadError::NoSuchSheet { wanted: wanted.clone(), sheets: names.clone() },
        None => ReadError::NoSamples,
    })?;
    let mut log = from_table(table, options)?;
    if sheets.len() > 1 && options.sheet.is_none() {
        log.notes.push(format!("the samples are from sheet {name:?}, of {}", quoted(&names)));
    }
    Ok(log)
}

/// How a table's cells become samples.
#[derive(PartialEq)]
struct Layout {
    columns: Columns,
    decimal: Decimal,
    /// The unit that the header states.
    rate_unit: Option<RateUnit>,
    other_unit: Option<OtherUnit>,
}

impl Layout {
    fn of(table: &Table, options: &LogOptions) -> Result<Self, LogError> {
        if table.rows.is_empty() {
            return Err(ReadError::NoSamples.into());
        }
        let columns @ Columns { velocity, rate, .. } = columns::choose(table, options)?;
        Ok(Self {
            columns,
            decimal: options.decimal.map_or_else(|| table.decimal(&[velocity, rate]), Ok)?,
            rate_unit: table.header.get(rate).and_then(|name| names::rate_unit(name)),
            other_unit: table.header.get(velocity).and_then(|name| names::other_speed_unit(name)),
        })
    }

    fn sample(&self, velocity: f64, rate: f64, clip: &str) -> Sample {
        let speed = velocity.abs() * self.other_unit.map_or(1.0, |unit| unit.metres_per_second);
        // A clip that plays backward when the character goes left has a rate of the velocity's sign.
        Sample { clip: clip.to_owned(), ..Sample::new(speed, if velocity < 0.0 { rate.abs() } else { rate }) }
    }
}

fn from_table(table: &Table, options: &LogOptions) -> Result<Log, LogError> {
    let layout = Layout::of(table, options)?;
    let Layout { columns: Columns { velocity, rate, clip, guessed }, rate_unit, other_unit, .. } = layout;
    let speed_unit = table.header.get(velocity).and_then(|name| names::speed_unit(name));
    let mut log = Log { speed_unit, rate_unit, skipped: table.unreadable.clone(), ..Log::default() };
    if guessed {
        let (velocity, rate) = (columns::candidate(table, velocity), columns::candidate(table, rate));
        log.notes.push(format!("{velocity} was taken as the velocity and {rate} as the animation speed"));
    }
    if let Some(OtherUnit { name, .. }) = other_unit {
        log.speed_unit = Some(SpeedUnit::MetresPerSecond);
        log.notes.push(format!("the velocities were converted from {name} to m/s"));
    }
    // Among percentages, a bare 1.8 may be meant as 180%.
    let needs_percent = log.rate_unit.is_none() && table.rows.iter().any(|row| row.cell(rate).ends_with('%'));
    let mut signed = false;
    for row in &table.rows {
        match read_row(table, row, &layout, needs_percent, &mut log) {
            Ok(values) => {
                signed |= values.velocity < 0.0;
                log.samples.push(layout.sample(
                    values.velocity,
                    values.rate,
                    clip.map_or("", |column| row.cell(column)),
                ));
                log.lines.push(row.line);
            }
            Err(cause) => log.skipped.push((row.line, cause.to_string())),
        }
    }
    log.skipped.sort();
    if signed {
        log.note_signs();
    }
    match log.skipped.first() {
        Some((line, cause)) if log.samples.is_empty() => {
            Err(ReadError::NoReadableRow { line: *line, cause: cause.clone() }.into())
        }
        _ => Ok(log),
    }
}

/// What a row says, with its signs and in the log's units.
struct RowValues {
    velocity: f64,
    rate: f64,
}

/// A row's velocity and rate. The first unit that a column's cells state becomes the log's.
fn read_row(
    table: &Table,
    row: &Row,
    layout: &Layout,
    needs_percent: bool,
    log: &mut Log,
) -> Result<RowValues, RowError> {
    table.check_width(row)?;
    let rate_cell = row.cell(layout.columns.rate);
    // Both cells are read before either is refused, since a row that is left out may still state a unit.
    let velocity = measure(row.cell(layout.columns.velocity), layout.decimal, &mut log.speed_unit, names::speed_unit);
    let rate = measure(rate_cell, layout.decimal, &mut log.rate_unit, names::rate_unit);
    let velocity = velocity.map_err(RowError::Velocity)?;
    let rate = rate.map_err(RowError::Rate)?;
    if needs_percent && !rate_cell.ends_with('%') {
        return Err(RowError::Rate(CellError::NoPercentSign { value: rate }));
    }
    Ok(RowValues { velocity, rate })
}

/// A cell's value. A unit after it must be the column's, and becomes that if the column has none yet.
fn measure<U: Copy + PartialEq + std::fmt::Display>(
    cell: &str,
    decimal: Decimal,
    column_unit: &mut Option<U>,
    unit_of: fn(&str) -> Option<U>,
) -> Result<f64, CellError> {
    let (value, suffix) = number::read(cell, decimal)?;
    // A float literal's `f` is no unit.
    if suffix.is_empty() || suffix == "f" {
        return Ok(value);
    }
    let unit = unit_of(suffix).ok_or_else(|| CellError::UnknownUnit { cell: cell.to_owned() })?;
    let expected = *column_unit.get_or_insert(unit);
    if unit == expected {
        Ok(value)
    } else {
        Err(CellError::OtherUnit { cell: cell.to_owned(), expected: expected.to_string() })
    }
}
