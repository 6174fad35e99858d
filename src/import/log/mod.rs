//! Sample logs: pairs of a velocity and the animation speed that looked right.

mod bulk;
mod columns;
mod names;
mod records;
mod workbook;

pub use columns::Candidate;

use super::{Decimal, FileKind, delimited, number, table::Table, text};
use crate::preset::{RateUnit, Sample, SpeedUnit, limits};
use columns::Columns;
use std::path::Path;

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
    #[error("{0}")]
    Unreadable(String),
    #[error("cannot tell which columns are the velocity and the animation speed among {}", listed(.0))]
    AmbiguousColumns(Vec<Candidate>),
    #[error("there is no column {wanted:?}; the columns of numbers are {}", listed(candidates))]
    NoSuchColumn { wanted: String, candidates: Vec<Candidate> },
    #[error("{0}")]
    AmbiguousDecimal(String),
}

impl LogError {
    fn no_samples() -> Self {
        let mend = "a log needs two columns of numbers, or lines such as \"velocity=3 animSpeed=9.2\"";
        Self::Unreadable(format!("no samples were found; {mend}"))
    }
}

fn listed(candidates: &[Candidate]) -> String {
    candidates.iter().map(Candidate::to_string).collect::<Vec<_>>().join(", ")
}

/// Reads a log's bytes. `path` only helps to tell a wrong kind of file.
pub fn parse(bytes: &[u8], path: &Path, options: &LogOptions) -> Result<Log, LogError> {
    let refuse = |cause: &str| Err(LogError::Unreadable(cause.to_owned()));
    if workbook::is_workbook(bytes) {
        return from_sheets(workbook::sheets(bytes).map_err(LogError::Unreadable)?, options);
    }
    match FileKind::of(path, bytes) {
        FileKind::Model => refuse("this is a model, not a log of samples; open it in the window"),
        FileKind::Preset => refuse("this is a preset, not a log of samples; open it in the window"),
        FileKind::Rig => refuse("this is XML, not a log of samples; use CSV, TSV, xlsx, JSON or key=value lines"),
        FileKind::Log => {
            limits::SAMPLES.check(text::count_lines(bytes)).map_err(LogError::Unreadable)?;
            bulk::read(bytes, options)
                .map(Ok)
                .or_else(|| Some(parse_text(&text::decode(bytes)?, options)))
                .unwrap_or_else(|| {
                    refuse("this is a binary file, not a log; use CSV, TSV, xlsx, JSON or key=value lines")
                })
        }
    }
}

/// Reads a log's text, or cells pasted from a spreadsheet.
pub fn parse_text(text: &str, options: &LogOptions) -> Result<Log, LogError> {
    from_table(&table_of(text)?, options)
}

fn table_of(text: &str) -> Result<Table, LogError> {
    let start = text.trim_start();
    if start.is_empty() {
        return Err(LogError::Unreadable("the file is empty".to_owned()));
    }
    // A game's log may also start with a bracket, around a time.
    let after_bracket = start.strip_prefix('[').map(str::trim_start);
    let is_json = start.starts_with('{')
        || after_bracket.is_some_and(|rest| rest.starts_with(['{', '[', ']']) || rest.is_empty());
    match records::json(text) {
        Ok(table) => return Ok(table),
        Err(cause) if is_json => return Err(LogError::Unreadable(cause)),
        Err(_) => {}
    }
    let pairs = if text.contains(['=', ':']) { records::key_values(text) } else { Table::default() };
    let cells = delimited::read(text, names::header_score);
    let worth = |table: &Table| table.rows.iter().take(1000).filter(|row| row.numbers() >= 2).count();
    // Stray numbers in a game's log can pass for a table, and a table's title can pass for a pair.
    let (pair_names, cell_names) = (names::header_score(&pairs.header), names::header_score(&cells.header));
    let prefers_pairs =
        worth(&pairs) > 0 && (worth(&pairs) >= worth(&cells) || (pair_names > cell_names && worth(&pairs) > 1));
    Ok(if prefers_pairs { pairs } else { cells })
}

fn from_sheets(sheets: Vec<(String, Table)>, options: &LogOptions) -> Result<Log, LogError> {
    let names = sheets.iter().map(|sheet| format!("{:?}", sheet.0)).collect::<Vec<_>>().join(", ");
    let wanted = |name: &str| options.sheet.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
    let best = sheets
        .iter()
        .rev()
        .filter(|sheet| wanted(&sheet.0))
        .max_by_key(|(_, table)| (from_table(table, options).is_ok(), names::header_score(&table.header)));
    let (name, table) = best.ok_or_else(|| match &options.sheet {
        Some(wanted) => LogError::Unreadable(format!("there is no sheet {wanted:?} with rows; the sheets are {names}")),
        None => LogError::no_samples(),
    })?;
    let mut log = from_table(table, options)?;
    if sheets.len() > 1 && options.sheet.is_none() {
        log.notes.push(format!("the samples are from sheet {name:?}, of {names}"));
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
    /// A velocity unit that presets do not have, with its size in metres a second.
    other_unit: Option<(&'static str, f64)>,
}

impl Layout {
    fn of(table: &Table, options: &LogOptions) -> Result<Self, LogError> {
        if table.rows.is_empty() {
            return Err(LogError::no_samples());
        }
        let columns @ Columns { velocity, rate, .. } = columns::choose(table, options)?;
        Ok(Self {
            columns,
            decimal: options
                .decimal
                .map_or_else(|| table.decimal(&[velocity, rate]), Ok)
                .map_err(LogError::AmbiguousDecimal)?,
            rate_unit: table.header.get(rate).and_then(|name| names::rate_unit(name)),
            other_unit: table.header.get(velocity).and_then(|name| names::other_speed_unit(name)),
        })
    }

    fn sample(&self, velocity: f64, rate: f64, clip: &str) -> Sample {
        let speed = velocity.abs() * self.other_unit.map_or(1.0, |(_, size)| size);
        // A clip that plays backward when the character goes left has a rate of the velocity's sign.
        Sample { clip: clip.to_owned(), ..Sample::new(speed, if velocity < 0.0 { rate.abs() } else { rate }) }
    }
}

fn from_table(table: &Table, options: &LogOptions) -> Result<Log, LogError> {
    let layout = Layout::of(table, options)?;
    let Layout { columns: Columns { velocity, rate, clip, guessed }, decimal, rate_unit, other_unit } = layout;
    let speed_unit = table.header.get(velocity).and_then(|name| names::speed_unit(name));
    let mut log = Log { speed_unit, rate_unit, skipped: table.unreadable.clone(), ..Log::default() };
    if guessed {
        let (velocity, rate) = (columns::candidate(table, velocity), columns::candidate(table, rate));
        log.notes.push(format!("{velocity} was taken as the velocity and {rate} as the animation speed"));
    }
    if let Some((name, _)) = other_unit {
        log.speed_unit = Some(SpeedUnit::MetresPerSecond);
        log.notes.push(format!("the velocities were converted from {name} to m/s"));
    }
    // Among percentages, a bare 1.8 may be meant as 180%.
    let needs_percent = log.rate_unit.is_none() && table.rows.iter().any(|row| row.cell(rate).ends_with('%'));
    let mut signed = false;
    for row in &table.rows {
        let pair = table.overflow(row).map_or(Ok(()), Err).and_then(|()| {
            let x = measure(row.cell(velocity), decimal, &mut log.speed_unit, names::speed_unit);

            let y = measure(row.cell(rate), decimal, &mut log.rate_unit, names::rate_unit).and_then(|y| {
                let is_bare = needs_percent && !row.cell(rate).ends_with('%');
                if is_bare { Err(format!("{y} has no %, as other rows have")) } else { Ok(y) }
            });
            Ok((
                x.map_err(|cause| format!("the velocity {cause}"))?,
                y.map_err(|cause| format!("the animation speed {cause}"))?,
            ))
        });
        match pair {
            Ok((x, y)) => {
                signed |= x < 0.0;
                log.samples.push(layout.sample(x, y, clip.map_or("", |column| row.cell(column))));
                log.lines.push(row.line);
            }
            Err(cause) => log.skipped.push((row.line, cause)),
        }
    }
    log.skipped.sort();
    if signed {
        log.note_signs();
    }
    match log.skipped.first() {
        Some((line, cause)) if log.samples.is_empty() => {
            Err(LogError::Unreadable(format!("no row can be read; on line {line}, {cause}")))
        }
        _ => Ok(log),
    }
}

/// A cell's value. A unit after it must be the column's, and becomes that if the column has none yet.
fn measure<U: Copy + PartialEq + std::fmt::Display>(
    cell: &str,
    decimal: Decimal,
    column_unit: &mut Option<U>,
    unit_of: fn(&str) -> Option<U>,
) -> Result<f64, String> {
    let (value, suffix) = number::read(cell, decimal)?;
    // A float literal's `f` is no unit.
    if suffix.is_empty() || suffix == "f" {
        return Ok(value);
    }
    let unit = unit_of(suffix).ok_or_else(|| format!("{cell:?} is not a number in a known unit"))?;
    let expected = *column_unit.get_or_insert(unit);
    if unit == expected { Ok(value) } else { Err(format!("{cell:?} is not in {expected}, as the other rows are")) }
}
