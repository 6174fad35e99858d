//! Makes a log of a table's rows, in one pass over them.

use super::{
    Keys, Log, LogError, LogOptions, Reading, Skipped,
    cells::{CellReader, RowValues, Velocity},
    columns::{self, Columns},
    error::{CellError, LogTable, ReadError, RowError},
    ground::{UpAxis, Vectors},
    groups::{Filter, Watcher},
    keyed::WORDING_COLUMN,
    labels::Labels,
    sift::Sieve,
    units::VelocityUnit,
};
use crate::{
    import::table::{Row, go_on_if},
    preset::{SpeedUnit, limits},
};

/// Past this many, rows that cannot be read are only counted.
const MOST_SKIPPED: usize = 1000;

/// Reads the first `most_rows` of a table.
pub(super) fn log_of(table: &LogTable<'_>, options: &LogOptions, most_rows: usize) -> Result<Log, LogError> {
    if table.head.is_empty() {
        return Err(ReadError::NoSamples.into());
    }
    let columns = columns::choose(table, options)?;
    let decimal = match options.decimal {
        Some(decimal) => decimal,
        None => table.decimal(&columns.values().collect::<Vec<_>>())??,
    };
    let cells = CellReader::new(table, &columns, decimal);
    let mut collector = Collector {
        table,
        filters: options.picks.iter().map(|pick| Filter::new(table, pick)).collect::<Result<_, _>>()?,
        watcher: Watcher::new(table, &columns),
        is_keyed: table.header.last().is_some_and(|name| name == WORDING_COLUMN),
        percent_signs: if cells.rate_unit.unit.is_some() { PercentSigns::Optional } else { PercentSigns::NoneYet },
        log: Log {
            keys: Some(keys(table, &columns)),
            notes: columns.guess.iter().cloned().collect(),
            ..Log::default()
        },
        columns,
        cells,
        clips: Labels::default(),
        vectors: Vectors::default(),
        is_signed: false,
    };
    let mut rows = 0;
    table.scan(|row| {
        collector.add(row);
        rows += 1;
        go_on_if(rows < most_rows && limits::SAMPLES.check(rows).is_ok())
    })?;
    limits::SAMPLES.check(rows).map_err(ReadError::from)?;
    Ok(collector.finish(options.up)?)
}

fn keys(table: &LogTable<'_>, columns: &Columns) -> Keys {
    let name = |column: usize| match table.header.get(column) {
        Some(name) if !name.is_empty() => name.clone(),
        _ => format!("column {}", column + 1),
    };
    Keys {
        velocity: columns.velocity.columns().map(name).collect(),
        rate: name(columns.rate),
        clip: columns.clip.map(name),
    }
}

/// Among percentages, a bare 1.8 may be meant as 180%, unless the header states the unit.
#[derive(Clone, Copy, PartialEq)]
enum PercentSigns {
    Optional,
    NoneYet,
    Needed,
}

struct Collector<'a> {
    table: &'a LogTable<'a>,
    columns: Columns,
    cells: CellReader,
    filters: Vec<Filter>,
    watcher: Watcher,
    /// Whether the rows are those of a log's lines that had any of the samples' keys.
    is_keyed: bool,
    percent_signs: PercentSigns,
    clips: Labels,
    vectors: Vectors,
    is_signed: bool,
    log: Log,
}

impl Collector<'_> {
    fn add(&mut self, row: &Row) {
        self.log.last_line = row.line;
        if row.fault.is_none() {
            let is_about_something_else =
                self.is_keyed && self.columns.values().all(|column| row.cell(column).is_empty());
            if is_about_something_else || !self.filters.iter_mut().all(|filter| filter.keeps(row)) {
                return;
            }
        }
        match self.values(row) {
            Ok(values) => self.keep(row, values),
            Err(cause) => self.skip(row.line, &cause),
        }
    }

    fn values(&mut self, row: &Row) -> Result<RowValues, RowError> {
        self.table.check(row)?;
        let values = self.cells.read(row)?;
        match (self.percent_signs, values.has_percent_sign) {
            (PercentSigns::Needed, false) => return Err(no_percent_sign(values.rate)),
            (PercentSigns::NoneYet, true) => self.skip_rows_so_far(),
            _ => {}
        }
        Ok(values)
    }

    /// The first percent sign puts every rate before it in doubt.
    fn skip_rows_so_far(&mut self) {
        self.percent_signs = PercentSigns::Needed;
        for reading in std::mem::take(&mut self.log.readings) {
            self.skip(reading.line as usize, &no_percent_sign(reading.rate));
        }
        self.log.skipped.sort_by_key(|skipped| skipped.line);
        self.vectors = Vectors::default();
        self.watcher.forget_readings();
    }

    fn keep(&mut self, row: &Row, values: RowValues) {
        let clip = self.columns.clip.map_or(0, |column| self.clips.number(row.cell(column)));
        let mut reading = Reading { velocity: 0.0, rate: values.rate, line: row.line as u32, clip: clip as u32 };
        match values.velocity {
            Velocity::Vector(vector) => self.vectors.push(self.log.readings.len(), vector),
            Velocity::Signed(velocity) => {
                reading.velocity = velocity.abs();
                // A clip that plays backward when the character goes left has a rate of the velocity's sign.
                if velocity < 0.0 {
                    reading.rate = reading.rate.abs();
                    self.is_signed = true;
                }
            }
        }
        self.log.readings.push(reading);
        self.watcher.add(row);
    }

    fn skip(&mut self, line: usize, cause: &RowError) {
        if self.log.skipped.len() < MOST_SKIPPED {
            self.log.skipped.push(Skipped { line, cause: cause.to_string(), lacks_a_value: cause.is_missing_value() });
        } else {
            self.log.more_skipped += 1;
        }
    }

    fn finish(mut self, up: Option<UpAxis>) -> Result<Log, ReadError> {
        for filter in std::mem::take(&mut self.filters) {
            self.log.groupings.push(filter.finish()?);
        }
        if self.log.readings.is_empty() {
            let unreadable = |Skipped { line, cause, .. }| ReadError::NoReadableRow { line, cause };
            return Err(self.log.skipped.into_iter().next().map_or(ReadError::NoSamples, unreadable));
        }
        self.settle_velocities(up);
        let mut log = self.log;
        log.rate_unit = self.cells.rate_unit.unit;
        log.clips = if self.columns.clip.is_some() { self.clips.names } else { vec![String::new()] };

        let sieve = Sieve::new(&log.readings, &log.clips);
        log.groupings.extend(self.watcher.find(&log.readings, |reading| sieve.keeps(reading)));
        if !sieve.notes.is_empty() {
            log.readings.retain(|reading| sieve.keeps(reading));
        }
        log.readings.shrink_to_fit();
        log.notes.extend(sieve.notes);
        Ok(log)
    }

    /// Makes each velocity a speed over the ground, in a unit that presets have.
    fn settle_velocities(&mut self, up: Option<UpAxis>) {
        let log = &mut self.log;
        match self.cells.velocity_unit.unit {
            Some(VelocityUnit::Kept(unit)) => log.speed_unit = Some(unit),
            Some(VelocityUnit::Converted { .. }) => log.speed_unit = Some(SpeedUnit::MetresPerSecond),
            None if self.vectors.are_from_unreal() => {
                log.speed_unit = Some(SpeedUnit::CentimetresPerSecond);
                log.notes.push("the vectors are printed as Unreal prints them, which is in cm/s".to_owned());
            }
            None => {}
        }
        log.up = std::mem::take(&mut self.vectors).flatten(&mut log.readings, up);
        if let Some(VelocityUnit::Converted { name, metres_per_second }) = self.cells.velocity_unit.unit {
            for reading in &mut log.readings {
                reading.velocity *= metres_per_second;
            }
            log.notes.push(format!("the velocities were converted from {name} to m/s"));
        }
        if self.is_signed {
            log.notes
                .push("some velocities are negative, as if signed by direction; their magnitudes were used".to_owned());
        }
    }
}

fn no_percent_sign(value: f64) -> RowError {
    RowError::Rate(CellError::NoPercentSign { value })
}
