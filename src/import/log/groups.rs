//! Rows that fall into groups with lines of their own, as those of two characters do.

use super::{
    Reading,
    columns::Columns,
    error::{LogTable, ReadError, first_few},
    keyed::WORDING_COLUMN,
    labels::{Labels, is_same_name},
    names::{self, Role},
    trend::Trend,
};
use crate::import::table::Row;
use std::{collections::HashMap, str::FromStr};

/// A column with more values than this holds measurements or remarks.
const MOST_GROUPS: usize = 1000;
/// No more columns than this are watched, so that a wide log is not slow.
const MOST_COLUMNS: usize = 12;
/// Fewer rows than this with one value are a remark on them, not a group.
const FEWEST_ROWS: usize = 3;
/// Lines of their own must explain this many times what chance would (an F ratio).
const LEAST_F_RATIO: f64 = 10.0;
/// They must also be this far from the shared line, as a share of the mean rate.
const LEAST_GAP: f64 = 0.01;

/// What a user calls the [wording](WORDING_COLUMN) of a game's lines.
const LINE: &str = "line";

/// Keeps only the rows that have `value` in `column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pick {
    pub column: String,
    pub value: String,
}

#[derive(Debug, thiserror::Error)]
#[error("write it as COLUMN=VALUE, as in character=Player")]
pub struct NotAPick;

impl FromStr for Pick {
    type Err = NotAPick;

    fn from_str(text: &str) -> Result<Self, NotAPick> {
        let (column, value) = text.split_once('=').ok_or(NotAPick)?;
        Ok(Self { column: column.trim().to_owned(), value: value.trim().to_owned() })
    }
}

/// A column that a group may be picked by.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    pub column: String,
    /// The commonest first.
    pub values: Vec<String>,
    /// How the groups differ, unless one has been picked.
    pub doubt: Option<String>,
}

/// The name that a column is picked by.
fn column_name(table: &LogTable<'_>, column: usize) -> String {
    let has_own_line = || table.header.iter().any(|name| is_same_name(name, LINE));
    match table.header.get(column).map_or("", String::as_str) {
        WORDING_COLUMN if !has_own_line() => LINE.to_owned(),
        "" => (column + 1).to_string(),
        name => name.to_owned(),
    }
}

/// A [`Pick`] at work.
pub(super) struct Filter {
    column: usize,
    name: String,
    wanted: String,
    seen: Labels,
    has_matched: bool,
}

impl Filter {
    pub fn new(table: &LogTable<'_>, pick: &Pick) -> Result<Self, ReadError> {
        let columns: Vec<String> = (0..table.width()).map(|column| column_name(table, column)).collect();
        let by_number = || pick.column.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < columns.len());
        let Some(column) = columns.iter().position(|name| is_same_name(name, &pick.column)).or_else(by_number) else {
            return Err(ReadError::NoGroupColumn { wanted: pick.column.clone(), columns });
        };
        let (name, wanted) = (columns[column].clone(), pick.value.clone());
        Ok(Self { column, name, wanted, seen: Labels::default(), has_matched: false })
    }

    pub fn keeps(&mut self, row: &Row) -> bool {
        let cell = row.cell(self.column);
        if self.seen.names.len() < MOST_GROUPS {
            self.seen.number(cell);
        }
        let matches = cell == self.wanted || is_same_name(cell, &self.wanted);
        self.has_matched |= matches;
        matches
    }

    pub fn finish(self) -> Result<Grouping, ReadError> {
        let (column, values) = (self.name, self.seen.names);
        if !self.has_matched {
            return Err(ReadError::NoSuchGroup { column, wanted: self.wanted, values });
        }
        Ok(Grouping { column, values, doubt: None })
    }
}

/// A column that may turn out to tell groups apart.
struct Watched {
    column: usize,
    name: String,
    is_wording: bool,
    labels: Labels,
    /// The group of each reading.
    groups: Vec<u16>,
}

pub(super) struct Watcher(Vec<Watched>);

impl Watcher {
    /// Watches the columns of text and of whole numbers, but for clocks.
    pub fn new(table: &LogTable<'_>, columns: &Columns) -> Self {
        let name = |column: usize| table.header.get(column).map_or("", String::as_str);
        let is_label = |&column: &usize| {
            let is_measured = || table.head.iter().any(|row| row.cell(column).contains(['.', ',']));
            let is_clock = names::role(name(column)) == Role::Clock && !names::is_identity(name(column));
            !(columns.uses(column) || is_clock || (table.holds_numbers(column) && is_measured()))
        };
        let mut found: Vec<usize> = (0..table.width().min(super::columns::MOST_COLUMNS)).filter(is_label).collect();
        found.sort_by_key(|&column| (!names::is_identity(name(column)), table.holds_numbers(column)));
        let watch = |column: usize| Watched {
            column,
            name: column_name(table, column),
            is_wording: name(column) == WORDING_COLUMN,
            labels: Labels::default(),
            groups: Vec::new(),
        };
        let mut watched: Vec<Watched> = found.into_iter().take(MOST_COLUMNS).map(watch).collect();
        // Where a key's presence splits the rows as the wording does, the wording says more.
        watched.sort_by_key(|watched| !watched.is_wording);
        Self(watched)
    }

    /// Notes the row of the next reading.
    pub fn add(&mut self, row: &Row) {
        for watched in &mut self.0 {
            watched.groups.push(watched.labels.number(row.cell(watched.column)) as u16);
        }
        self.0.retain(|watched| watched.labels.names.len() <= MOST_GROUPS);
    }

    pub fn forget_readings(&mut self) {
        for watched in &mut self.0 {
            watched.groups.clear();
        }
    }

    /// The column whose groups differ most, among the readings that are kept.
    pub fn find(&self, readings: &[Reading], is_kept: impl Fn(&Reading) -> bool) -> Option<Grouping> {
        let varied = self.0.iter().filter(|watched| watched.labels.names.len() > 1);
        let gains = varied.filter_map(|watched| Some((watched, watched.gain(readings, &is_kept)?)));
        // A column must do clearly better than one before it, since finer groups always fit a little better.
        let (best, _) = gains.reduce(|best, next| if next.1 > 1.1 * best.1 { next } else { best })?;
        Some(best.describe(readings, &is_kept))
    }
}

impl Watched {
    fn members<'a>(
        &'a self,
        readings: &'a [Reading],
        is_kept: &'a impl Fn(&Reading) -> bool,
    ) -> impl Iterator<Item = (&'a Reading, usize)> {
        readings.iter().zip(self.groups.iter().map(|&group| usize::from(group))).filter(|(reading, _)| is_kept(reading))
    }

    /// The squared error that a line for each group would remove, if that is too much for chance and enough to see.
    /// Each clip has its own line anyway, so groups are compared within clips.
    fn gain(&self, readings: &[Reading], is_kept: &impl Fn(&Reading) -> bool) -> Option<f64> {
        let mut shared: HashMap<u32, Trend> = HashMap::new();
        let mut own: HashMap<(u32, usize), Trend> = HashMap::new();
        let mut all = Trend::default();
        for (reading, group) in self.members(readings, is_kept) {
            all.add(reading.velocity, reading.rate);
            shared.entry(reading.clip).or_default().add(reading.velocity, reading.rate);
            own.entry((reading.clip, group)).or_default().add(reading.velocity, reading.rate);
        }
        let own_error: f64 = own.values().map(Trend::error).sum();
        let gain = shared.values().map(Trend::error).sum::<f64>() - own_error;
        let own_coefficients: usize = own.values().map(Trend::coefficients).sum();
        let added = own_coefficients.checked_sub(shared.values().map(Trend::coefficients).sum())?;
        let freedom = all.count - own_coefficients;

        let large_groups = own.values().filter(|trend| trend.count >= FEWEST_ROWS).count();
        let has_groups = large_groups >= if self.is_wording { 1 } else { 2 };
        let is_significant = gain * freedom as f64 > LEAST_F_RATIO * own_error * added as f64;
        let is_visible = (gain / all.count as f64).sqrt() > LEAST_GAP * all.mean_rate().abs();
        (has_groups && is_significant && is_visible).then_some(gain)
    }

    fn describe(&self, readings: &[Reading], is_kept: &impl Fn(&Reading) -> bool) -> Grouping {
        let mut groups: Vec<Group<'_>> = self.labels.names.iter().map(|name| Group::new(name)).collect();
        for (reading, group) in self.members(readings, is_kept) {
            groups[group].add(reading);
        }
        groups.retain(|group| group.trend.count > 0);
        groups.sort_by_key(|group| std::cmp::Reverse(group.trend.count));
        let by = if self.is_wording { "the wording of their lines".to_owned() } else { format!("{:?}", self.name) };
        let listed = first_few(groups.iter().map(Group::describe), groups.len());
        Grouping {
            column: self.name.clone(),
            values: groups.iter().map(|group| group.name.to_owned()).collect(),
            doubt: Some(format!("the rows fall into groups by {by}, which one fit mixes: {listed}")),
        }
    }
}

struct Group<'a> {
    name: &'a str,
    trend: Trend,
    first_lines: Vec<String>,
}

impl<'a> Group<'a> {
    const LINES_NAMED: usize = 3;

    fn new(name: &'a str) -> Self {
        Self { name, trend: Trend::default(), first_lines: Vec::new() }
    }

    fn add(&mut self, reading: &Reading) {
        self.trend.add(reading.velocity, reading.rate);
        if self.first_lines.len() < Self::LINES_NAMED {
            self.first_lines.push(reading.line.to_string());
        }
    }

    fn describe(&self) -> String {
        let lines = match self.trend.count {
            1 => format!("line {}", self.first_lines[0]),
            ..=Self::LINES_NAMED => format!("lines {}", self.first_lines.join(", ")),
            count => format!("lines {} and {} more", self.first_lines.join(", "), count - Self::LINES_NAMED),
        };
        if self.trend.has_slope() {
            format!("{:?} (slope {:.4}; {lines})", self.name, self.trend.slope())
        } else {
            format!("{:?} (at velocity {}; {lines})", self.name, self.trend.fastest)
        }
    }
}
