//! Sample logs: pairs of a velocity and the animation speed that looked right.
//!
//! Each form of log becomes a table whose rows stream by: `form` tells which, `keyed` lays out those that name their
//! fields, and `collect` reads the rows.

mod cells;
mod collect;
mod columns;
mod error;
mod form;
mod ground;
mod groups;
mod json;
mod json_items;
mod keyed;
mod labels;
mod markup;
mod names;
mod pairs;
mod record;
mod shapes;
mod sift;
mod trend;
mod units;
mod workbook;

pub use columns::Candidate;
pub use ground::UpAxis;
pub use groups::{Grouping, Pick};
pub use labels::is_same_name;

use super::{
    Decimal, FileKind,
    limits::LARGEST_FILE_BYTES,
    read_bytes,
    table::{AmbiguousComma, HEAD_ROWS},
    text::{self, Replaced, TextSource},
};
use crate::preset::{RateUnit, Sample, SpeedUnit};
use error::{ReadError, quoted};
use keyed::Layout;
use shapes::Side;
use std::{fmt, fs::File, io::Read, path::Path};
use trend::Trend;
use workbook::{Sheet, Workbook};

/// This much of a file's start tells its kind.
const START_BYTES: u64 = 64 << 10;

/// A user's answers, for a log that is ambiguous.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LogOptions {
    /// A name, or a number from 1.
    pub velocity_column: Option<String>,
    /// A name, or a number from 1.
    pub rate_column: Option<String>,
    pub decimal: Option<Decimal>,
    pub sheet: Option<String>,
    pub up: Option<UpAxis>,
    /// A row is read only if it is in each of these groups.
    pub picks: Vec<Pick>,
}

/// A sample as a log holds it, in a third of the memory of a preset's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub velocity: f64,
    pub rate: f64,
    pub line: u32,
    /// Its place in [`Log::clips`].
    pub clip: u32,
}

/// A row that gave no sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Skipped {
    pub line: usize,
    pub cause: String,
    lacks_a_value: bool,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}; the row is left out", self.line, self.cause)
    }
}

/// The names of the keys or columns that were read.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Keys {
    /// One, or one for each axis.
    pub velocity: Vec<String>,
    #[serde(rename = "anim_speed")]
    pub rate: String,
    pub clip: Option<String>,
}

impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "velocity from {}, animation speed from {:?}", quoted(&self.velocity), self.rate)?;
        self.clip.iter().try_for_each(|clip| write!(f, ", clip from {clip:?}"))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    pub readings: Vec<Reading>,
    /// An empty name stands for no clip.
    pub clips: Vec<String>,
    /// None for a log that has no samples yet.
    pub keys: Option<Keys>,
    /// The units that the log itself states.
    pub speed_unit: Option<SpeedUnit>,
    pub rate_unit: Option<RateUnit>,
    /// None unless the velocities were vectors.
    pub up: Option<UpAxis>,
    /// The columns that a group was picked by, and then any that one should be picked by.
    pub groupings: Vec<Grouping>,
    /// The first rows that gave no sample, and how many more there were.
    pub skipped: Vec<Skipped>,
    more_skipped: usize,
    replaced: Option<Replaced>,
    /// What was assumed on the user's behalf, but for the up axis.
    pub notes: Vec<String>,
    /// Where the last row starts, whether or not it gave a sample.
    last_line: usize,
}

impl Log {
    pub fn samples(&self) -> Vec<Sample> {
        let sample = |reading: &Reading| Sample {
            clip: self.clips[reading.clip as usize].clone(),
            ..Sample::new(reading.velocity, reading.rate)
        };
        self.readings.iter().map(sample).collect()
    }

    /// What was wrong with the text and its rows. Doubts about groups are in [`Self::groupings`].
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let more = (self.more_skipped > 0).then(|| format!("{} more rows are left out", self.more_skipped));
        self.replaced.iter().map(Replaced::to_string).chain(self.skipped.iter().map(Skipped::to_string)).chain(more)
    }

    /// How vectors became speeds, if the velocities were vectors.
    pub fn vector_note(&self) -> Option<String> {
        Some(match self.up? {
            UpAxis::None => "the velocities are vectors, and their whole length was used".to_owned(),
            up => format!("the velocities are vectors; their speed over the ground was used, with {} up", up.name()),
        })
    }

    /// Whether this is the `earlier` log with rows appended, and not one from a new run.
    pub fn continues(&self, earlier: &Self) -> bool {
        let is_changed = |old: &Reading| {
            let on_its_line = self.readings[self.readings.partition_point(|new| new.line < old.line)..].iter();
            let mut on_its_line = on_its_line.take_while(|new| new.line == old.line).peekable();
            // Another up axis changes the velocities.
            let is_same =
                |new: &Reading| new.rate == old.rate && (new.velocity == old.velocity || self.up != earlier.up);
            on_its_line.peek().is_some() && !on_its_line.any(is_same)
        };
        let is_longer = || self.last_line >= earlier.last_line && !earlier.readings.iter().any(is_changed);
        self.readings.starts_with(&earlier.readings) || is_longer()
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

/// Reads a log's file. Text is streamed, unless it comes from a pipe, which can be read only once.
pub fn read(path: &Path, options: &LogOptions) -> Result<Log, LogError> {
    let mut start = Vec::new();
    let can_stream = path.metadata().is_ok_and(|file| file.is_file() && (1..=LARGEST_FILE_BYTES).contains(&file.len()))
        && File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start)).is_ok()
        && !workbook::is_workbook(&start);
    if can_stream {
        check_kind(path, &start)?;
        return from_text(&TextSource::file(path), options);
    }
    parse(&read_bytes(path).map_err(|error| LogError::Unreadable(error.cause))?, path, options)
}

/// Reads a file that a game may be writing, without its last line or sample if that is unfinished.
pub fn read_growing(path: &Path, options: &LogOptions) -> Result<Log, LogError> {
    let bytes = read_bytes(path).map_err(|error| LogError::Unreadable(error.cause))?;
    let mut log = match text::decode(&bytes).filter(|text| !text.ends_with(['\n', ']', '}'])) {
        Some(text) => {
            let log = parse_text(&text[..text.rfind('\n').unwrap_or(0)], options)?;
            Log { replaced: Replaced::in_bytes(&bytes), ..log }
        }
        None => parse(&bytes, path, options)?,
    };
    log.skipped.pop_if(|skipped| skipped.lacks_a_value && skipped.line == log.last_line);
    Ok(log)
}

/// Reads a log's bytes. `path` only helps to tell a wrong kind of file.
pub fn parse(bytes: &[u8], path: &Path, options: &LogOptions) -> Result<Log, LogError> {
    if workbook::is_workbook(bytes) {
        return from_sheets(&Workbook::open(bytes)?.sheets()?, options);
    }
    check_kind(path, bytes)?;
    from_text(&TextSource::bytes(bytes), options)
}

/// Reads a log's text, or cells pasted from a spreadsheet.
pub fn parse_text(text: &str, options: &LogOptions) -> Result<Log, LogError> {
    from_text(&TextSource::bytes(text.as_bytes()), options)
}

fn check_kind(path: &Path, start: &[u8]) -> Result<(), ReadError> {
    match FileKind::of(path, start) {
        FileKind::Model => Err(ReadError::IsModel),
        FileKind::Preset => Err(ReadError::IsPreset),
        FileKind::Rig => Err(ReadError::IsXml),
        FileKind::Log => Ok(()),
    }
}

fn from_text(source: &TextSource<'_>, options: &LogOptions) -> Result<Log, LogError> {
    let layouts = form::layouts(source, options)?;
    let best = layouts.iter().reduce(|best, next| if pairs_better(next, best, options) { next } else { best });
    let layout = best.ok_or(ReadError::NoSamples)?;
    let mut log = collect::log_of(&layout.table, options, usize::MAX)?;
    log.replaced = source.replaced();
    if let Some(first) = layout.first {
        let place = if first == Side::Velocity { "after" } else { "before" };
        log.notes.push(format!("the values are on separate lines; each velocity was paired with the rate {place} it"));
    }
    Ok(log)
}

/// Whether `layout` pairs the first values so that they lie clearly nearer a line, or as near with fewer left over.
fn pairs_better(layout: &Layout<'_>, other: &Layout<'_>, options: &LogOptions) -> bool {
    let [own, other] = [layout, other].map(|layout| collect::log_of(&layout.table, options, HEAD_ROWS));
    let (Ok(own), Ok(other)) = (&own, &other) else { return own.is_ok() };
    let [own_trend, other_trend] = [own, other].map(|log| {
        let mut trend = Trend::default();
        for reading in &log.readings {
            trend.add(reading.velocity, reading.rate);
        }
        trend
    });
    own_trend.is_clearly_better_than(&other_trend)
        || (!other_trend.is_clearly_better_than(&own_trend) && own.skipped.len() < other.skipped.len())
}

fn from_sheets(sheets: &[Sheet<'_>], options: &LogOptions) -> Result<Log, LogError> {
    let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let wanted = |name: &str| options.sheet.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
    let merit = |Sheet { table, .. }: &&Sheet<'_>| {
        (collect::log_of(table, options, HEAD_ROWS).is_ok(), names::header_score(&table.header))
    };
    let best = sheets.iter().rev().filter(|sheet| wanted(&sheet.name)).max_by_key(merit);
    let Sheet { name, table } = best.ok_or_else(|| match &options.sheet {
        Some(wanted) => ReadError::NoSuchSheet { wanted: wanted.clone(), sheets: names.clone() },
        None => ReadError::NoSamples,
    })?;
    let mut log = collect::log_of(table, options, usize::MAX)?;
    if sheets.len() > 1 && options.sheet.is_none() {
        log.notes.push(format!("the samples are from sheet {name:?}, of {}", quoted(&names)));
    }
    Ok(log)
}
