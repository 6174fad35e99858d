//! Lays records out as a table, with a column for each of the samples' keys.

use super::{
    LogOptions,
    error::{LogTable, ReadError},
    record::{Record, VisitRecord},
    shapes::{KeyColumn, SampleKeys, Shapes, Side},
};
use crate::import::table::{Row, Table, Visit};
use std::ops::ControlFlow;

/// The name of a last column, which has each row's [wording](Record::wording). No key has brackets around it.
pub(super) const WORDING_COLUMN: &str = "(line)";

/// One way to lay a log out.
pub(super) struct Layout<'a> {
    pub table: LogTable<'a>,
    /// Where a sample's values are on separate lines, which of them comes first.
    pub first: Option<Side>,
}

impl<'a> From<LogTable<'a>> for Layout<'a> {
    fn from(table: LogTable<'a>) -> Self {
        Self { table, first: None }
    }
}

/// The ways to lay out the records that `scan` visits. Values on separate lines pair up in two ways, since the log
/// may start in the middle of a sample.
pub(super) fn layouts<'a>(
    scan: impl Fn(VisitRecord<'_>) -> Result<(), ReadError> + Clone + 'a,
    options: &LogOptions,
) -> Result<Vec<Layout<'a>>, ReadError> {
    let mut shapes = Shapes::new(options);
    scan(&mut |record| shapes.add(record))?;
    let SampleKeys { columns, is_split } = shapes.sample_keys();
    if columns.is_empty() {
        return Ok(Vec::new());
    }
    if !is_split {
        return Ok(vec![table(scan, columns, None)?.into()]);
    }
    let mut layouts = Vec::new();
    let first_seen = columns.iter().find_map(|column| column.side.filter(|_| column.marks_sample));
    for side in [Side::Velocity, Side::Rate] {
        let opens = |column: &KeyColumn| column.marks_sample && (first_seen == Some(side) || column.side == Some(side));
        if let Some(opener) = columns.iter().position(opens) {
            layouts.push(Layout { table: table(scan.clone(), columns.clone(), Some(opener))?, first: Some(side) });
        }
    }
    Ok(layouts)
}

/// With an `opener`, a row goes on over records until the next that has that column.
fn table<'a>(
    scan: impl Fn(VisitRecord<'_>) -> Result<(), ReadError> + 'a,
    columns: Vec<KeyColumn>,
    opener: Option<usize>,
) -> Result<LogTable<'a>, ReadError> {
    let header = columns.iter().map(|column| column.name.clone()).chain([WORDING_COLUMN.to_owned()]).collect();
    Table::with_header(header, move |visit| {
        let mut builder = RowBuilder::new(&columns, opener);
        let mut flow = ControlFlow::Continue(());
        scan(&mut |record| {
            flow = builder.add(record, visit);
            flow
        })?;
        if flow.is_continue() {
            let _ = builder.hand_on(visit);
        }
        Ok(())
    })
}

struct RowBuilder<'a> {
    columns: &'a [KeyColumn],
    opener: Option<usize>,
    /// The column of each of the present record's keys.
    places: Vec<Option<usize>>,
    /// The row so far.
    cells: Vec<String>,
    wording: String,
    /// The line of the row's first value.
    line: Option<usize>,
    row: Row,
}

impl<'a> RowBuilder<'a> {
    fn new(columns: &'a [KeyColumn], opener: Option<usize>) -> Self {
        let (places, wording, row) = Default::default();
        Self { columns, opener, places, cells: vec![String::new(); columns.len()], wording, line: None, row }
    }

    fn add(&mut self, record: &Record, visit: Visit<'_>) -> ControlFlow<()> {
        if record.fault.is_some() {
            return visit(&Row { line: record.line, fault: record.fault, ..Row::default() });
        }
        let columns = self.columns;
        let place = |key: &str| columns.iter().position(|column| column.name.eq_ignore_ascii_case(key));
        self.places.clear();
        self.places.extend(record.keys.iter().map(place));
        let marks = || self.places.iter().flatten().copied().filter(|&place| columns[place].marks_sample);
        if marks().next().is_none() {
            return ControlFlow::Continue(());
        }
        let has_value = self.opener.is_none() || marks().any(|place| columns[place].side.is_some());
        let is_repeat = |place: usize| columns[place].side.is_some() && !self.cells[place].is_empty();
        if marks().any(|place| Some(place) == self.opener || is_repeat(place)) {
            self.hand_on(visit)?;
        }

        for (place, value) in self.places.iter().zip(&record.values) {
            if let &Some(place) = place {
                value.clone_into(&mut self.cells[place]);
            }
        }
        if has_value {
            self.line.get_or_insert(record.line);
            self.wording.push_str(&record.wording);
            self.wording.push(' ');
        }
        if self.opener.is_none() { self.hand_on(visit) } else { ControlFlow::Continue(()) }
    }

    /// Hands on the row so far, if it has a value, and starts the next.
    fn hand_on(&mut self, visit: Visit<'_>) -> ControlFlow<()> {
        self.row.cells.clear();
        for cell in self.cells.iter_mut().chain([&mut self.wording]) {
            self.row.cells.push_field(cell);
            cell.clear();
        }
        let Some(line) = self.line.take() else { return ControlFlow::Continue(()) };
        self.row.line = line;
        visit(&self.row)
    }
}
