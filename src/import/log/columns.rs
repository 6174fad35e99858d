//! Decides which columns hold the velocity and the animation speed.

use super::{
    LogError, LogOptions,
    error::{LogTable, ReadError},
    labels::is_same_name,
    names::{self, Role},
};

/// Columns past this are not looked at, so that a damaged file with one vast row is not slow.
pub(super) const MOST_COLUMNS: usize = 1000;
/// How many of a column's values a user is shown, to know it by.
const PREVIEW_ROWS: usize = 3;

/// Where a value is in a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Column(usize),
    /// A column for each of X, Y and Z, of which there are at least two.
    Axes([Option<usize>; 3]),
}

impl Place {
    pub fn columns(self) -> impl Iterator<Item = usize> {
        match self {
            Self::Column(column) => [Some(column), None, None],
            Self::Axes(columns) => columns,
        }
        .into_iter()
        .flatten()
    }

    fn overlaps(self, other: Self) -> bool {
        self.columns().any(|column| other.columns().any(|theirs| theirs == column))
    }
}

pub(super) struct Columns {
    pub velocity: Place,
    pub rate: usize,
    pub clip: Option<usize>,
    /// What to tell a user, where names were there but did not settle it.
    pub guess: Option<String>,
}

impl Columns {
    pub fn values(&self) -> impl Iterator<Item = usize> {
        self.velocity.columns().chain([self.rate])
    }

    pub fn uses(&self, column: usize) -> bool {
        self.values().chain(self.clip).any(|used| used == column)
    }
}

/// A column, or a velocity's columns for each axis, that a user may choose.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// What [`LogOptions`] takes to choose it: a column's number from 1, or the name that the axes share.
    pub choice: String,
    /// As a message names it.
    pub label: String,
    /// Its first few values.
    pub preview: String,
    /// Whether its name says that it is an animation speed.
    pub is_rate: bool,
}

impl std::fmt::Display for Candidate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.label)
    }
}

/// A column, or a set of axes.
struct Entry {
    place: Place,
    name: String,
    role: Role,
    holds_numbers: bool,
    /// Whether it is one column of a set of axes. It is then taken only when it is asked for.
    is_part: bool,
}

impl Entry {
    fn candidate(&self, table: &LogTable<'_>) -> Candidate {
        let numbers: Vec<String> = self.place.columns().map(|column| (column + 1).to_string()).collect();
        let numbers = numbers.join(", ");
        let (choice, label) = match self.place {
            Place::Column(_) if self.name.is_empty() => (numbers.clone(), format!("column {numbers}")),
            Place::Column(_) => (numbers.clone(), format!("{:?} (column {numbers})", self.name)),
            Place::Axes(_) => (self.name.clone(), format!("{:?} (columns {numbers})", self.name)),
        };
        let rows = table.head.iter().take(PREVIEW_ROWS);
        let cells: Vec<&str> = rows.flat_map(|row| self.place.columns().map(|column| row.cell(column))).collect();
        Candidate { choice, label, preview: cells.join("  "), is_rate: self.role == Role::Rate }
    }
}

/// Each column in order, and then each set of axes.
fn entries(table: &LogTable<'_>) -> Vec<Entry> {
    let entry = |column: usize| {
        let name = table.header.get(column).cloned().unwrap_or_default();
        let (role, holds_numbers) = (names::role(&name), table.holds_numbers(column));
        Entry { place: Place::Column(column), name, role, holds_numbers, is_part: false }
    };
    let mut entries: Vec<Entry> = (0..table.width().min(MOST_COLUMNS)).map(entry).collect();
    let mut sets = std::collections::BTreeMap::<String, [Option<usize>; 3]>::new();
    for (column, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.holds_numbers) {
        if let Some(component) = names::component(&entry.name) {
            sets.entry(component.stem).or_default()[component.axis] = Some(column);
        }
    }
    for (name, axes) in sets.into_iter().filter(|(_, axes)| axes.iter().flatten().count() >= 2) {
        for &column in axes.iter().flatten() {
            entries[column].is_part = true;
        }
        entries.push(Entry {
            place: Place::Axes(axes),
            name,
            role: Role::Velocity,
            holds_numbers: true,
            is_part: false,
        });
    }
    entries
}

/// What a table's names and cells say about its columns.
struct Survey<'a> {
    table: &'a LogTable<'a>,
    entries: Vec<Entry>,
}

impl Survey<'_> {
    fn candidates(&self) -> Vec<Candidate> {
        self.entries.iter().filter(|entry| entry.holds_numbers).map(|entry| entry.candidate(self.table)).collect()
    }

    /// An entry by its name, or else a column by its number from 1.
    fn find(&self, wanted: &str) -> Result<&Entry, LogError> {
        let by_name = self.entries.iter().find(|entry| is_same_name(&entry.name, wanted.trim()));
        let column = wanted.trim().parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let by_number = self.entries.iter().find(|entry| Some(entry.place) == column.map(Place::Column));
        let missing = || LogError::NoSuchColumn { wanted: wanted.to_owned(), candidates: self.candidates() };
        by_name.or(by_number).ok_or_else(missing)
    }

    /// The entries that may be taken unasked, beside those that are `taken`.
    fn free(&self, taken: &[&Entry]) -> Vec<&Entry> {
        let is_free = |entry: &&Entry| !entry.is_part && !taken.iter().any(|taken| taken.place.overlaps(entry.place));
        self.entries.iter().filter(is_free).collect()
    }

    /// The likeliest entries whose names have one of the `wanted` roles.
    fn named(&self, wanted: &[Role], taken: &[&Entry]) -> Vec<&Entry> {
        let mut found = self.free(taken);
        found.retain(|entry| wanted.contains(&entry.role));
        // A column named as a value is kept even if it holds no numbers, so that its rows say what is wrong with them.
        if wanted == [Role::Clip] || found.iter().any(|entry| entry.holds_numbers) {
            found.retain(|entry| entry.holds_numbers);
        }
        if !found.iter().all(|entry| names::is_second_best(&entry.name)) {
            found.retain(|entry| !names::is_second_best(&entry.name));
        }
        found
    }
}

pub(super) fn choose(table: &LogTable<'_>, options: &LogOptions) -> Result<Columns, LogError> {
    let survey = Survey { table, entries: entries(table) };
    let asked_velocity = options.velocity_column.as_deref().map(|wanted| survey.find(wanted)).transpose()?;
    let asked_rate = options.rate_column.as_deref().map(|wanted| survey.find(wanted)).transpose()?;
    if asked_velocity.zip(asked_rate).is_some_and(|(velocity, rate)| velocity.place.overlaps(rate.place)) {
        return Err(ReadError::SameColumn.into());
    }

    let asked: Vec<&Entry> = asked_velocity.into_iter().chain(asked_rate).collect();
    let mut rates = asked_rate.map_or_else(|| survey.named(&[Role::Rate], &asked), |entry| vec![entry]);
    if rates.is_empty() {
        rates = survey.named(&[Role::Clip], &asked);
    }
    let mut velocities =
        asked_velocity.map_or_else(|| survey.named(&[Role::Velocity, Role::Speed], &asked), |entry| vec![entry]);
    // Beside a velocity, a bare "speed" is the animation's.
    let mut is_guess = false;
    if rates.is_empty() && velocities.len() == 2 && velocities[0].role != velocities[1].role {
        rates.extend(velocities.extract_if(.., |entry| entry.role == Role::Speed));
        is_guess = true;
    }
    // Columns of numbers with no known name fill the gaps, in order, if there are just enough of them.
    let mut spare = survey.free(&[&velocities[..], &rates[..]].concat());
    spare.retain(|entry| entry.holds_numbers && entry.role != Role::Clock);
    if spare.len() == usize::from(velocities.is_empty()) + usize::from(rates.is_empty()) {
        for (list, entry) in [&mut velocities, &mut rates].into_iter().filter(|list| list.is_empty()).zip(spare) {
            list.push(entry);
            is_guess = !table.header.is_empty();
        }
    }
    match (velocities.as_slice(), rates.as_slice()) {
        (&[velocity], &[rate @ &Entry { place: Place::Column(rate_column), .. }]) => {
            let clip = survey.entries.iter().position(|entry| entry.role == Role::Clip && !entry.holds_numbers);
            let guess = is_guess.then(|| {
                let (velocity, rate) = (velocity.candidate(table), rate.candidate(table));
                format!("{velocity} was taken as the velocity and {rate} as the animation speed")
            });
            Ok(Columns { velocity: velocity.place, rate: rate_column, clip, guess })
        }
        _ if survey.candidates().len() >= 2 => Err(LogError::AmbiguousColumns(survey.candidates())),
        _ => Err(ReadError::NoSamples.into()),
    }
}
