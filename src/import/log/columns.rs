//! Decides which columns hold the velocity and the animation speed.

use super::{
    LogError, LogOptions,
    error::ReadError,
    names::{Role, role},
};
use crate::import::table::Table;

/// Columns past this are not looked at, so that a damaged file with one vast row is not slow.
const MOST_COLUMNS: usize = 1000;
/// How many of a column's values a user is shown, to know it by.
const PREVIEW_ROWS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Columns {
    pub velocity: usize,
    pub rate: usize,
    pub clip: Option<usize>,
    /// Whether names were there, but did not settle it.
    pub guessed: bool,
}

/// A column that a user may choose.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Counted from 1.
    pub number: usize,
    /// Empty where the log has no header.
    pub name: String,
    /// Its first few values.
    pub preview: String,
    /// Whether its name says that it is an animation speed.
    pub is_rate: bool,
}

impl std::fmt::Display for Candidate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.name.is_empty() {
            write!(f, "column {}", self.number)
        } else {
            write!(f, "{:?} (column {})", self.name, self.number)
        }
    }
}

pub(super) fn candidate(table: &Table, column: usize) -> Candidate {
    Candidate {
        number: column + 1,
        name: table.header.get(column).cloned().unwrap_or_default(),
        is_rate: table.header.get(column).is_some_and(|name| role(name) == Role::Rate),
        preview: table.rows.iter().take(PREVIEW_ROWS).map(|row| row.cell(column)).collect::<Vec<_>>().join("  "),
    }
}

/// What a table's names and cells say about its columns.
struct Survey<'a> {
    table: &'a Table,
    /// One for each column.
    roles: Vec<Role>,
    /// The columns that hold numbers.
    numeric: Vec<usize>,
}

impl<'a> Survey<'a> {
    fn of(table: &'a Table) -> Self {
        let columns = 0..table.width().min(MOST_COLUMNS);
        let roles =
            columns.clone().map(|column| table.header.get(column).map_or(Role::Unknown, |name| role(name))).collect();
        Self { table, roles, numeric: columns.filter(|&column| table.holds_numbers(column)).collect() }
    }

    fn candidates(&self) -> Vec<Candidate> {
        self.numeric.iter().map(|&column| candidate(self.table, column)).collect()
    }

    /// A column by its name, or else by its number from 1.
    fn find(&self, wanted: &str) -> Result<usize, LogError> {
        let by_name = self.table.header.iter().position(|name| name.to_lowercase() == wanted.trim().to_lowercase());
        let by_number = wanted.trim().parse::<usize>().ok().filter(|number| (1..=self.roles.len()).contains(number));
        let found = by_name.or(by_number.map(|number| number - 1));
        found.ok_or_else(|| LogError::NoSuchColumn { wanted: wanted.to_owned(), candidates: self.candidates() })
    }

    /// The likeliest columns whose names have one of the `wanted` roles, apart from those that are `taken`.
    fn named(&self, wanted: &[Role], taken: [Option<usize>; 2]) -> Vec<usize> {
        let free = (0..self.roles.len()).filter(|&column| !taken.contains(&Some(column)));
        let mut found: Vec<usize> = free.filter(|&column| wanted.contains(&self.roles[column])).collect();
        // A column named as a value is kept even if it holds no numbers, so that its rows say what is wrong with them.
        if wanted == [Role::Clip] || found.iter().any(|column| self.numeric.contains(column)) {
            found.retain(|column| self.numeric.contains(column));
        }
        // `x` and `y` are a position when a better name is there.
        if !found.iter().all(|&column| self.is_one_letter(column)) {
            found.retain(|&column| !self.is_one_letter(column));
        }
        found
    }

    fn is_one_letter(&self, column: usize) -> bool {
        self.table.header.get(column).is_some_and(|name| name.trim().len() == 1)
    }
}

pub(super) fn choose(table: &Table, options: &LogOptions) -> Result<Columns, LogError> {
    let survey = Survey::of(table);
    let Survey { roles, numeric, .. } = &survey;
    let asked_velocity = options.velocity_column.as_deref().map(|wanted| survey.find(wanted)).transpose()?;
    let asked_rate = options.rate_column.as_deref().map(|wanted| survey.find(wanted)).transpose()?;
    if asked_velocity.is_some() && asked_velocity == asked_rate {
        return Err(ReadError::SameColumn.into());
    }

    let taken = [asked_velocity, asked_rate];
    let mut rates = asked_rate.map_or_else(|| survey.named(&[Role::Rate], taken), |column| vec![column]);
    if rates.is_empty() {
        rates = survey.named(&[Role::Clip], taken);
    }
    let mut velocities =
        asked_velocity.map_or_else(|| survey.named(&[Role::Velocity, Role::Speed], taken), |column| vec![column]);
    // Beside a velocity, a bare "speed" is the animation's.
    let mut guessed = false;
    if rates.is_empty() && velocities.len() == 2 && roles[velocities[0]] != roles[velocities[1]] {
        rates.extend(velocities.extract_if(.., |column| roles[*column] == Role::Speed));
        guessed = true;
    }
    // Columns of numbers with no known name fill the gaps, in order, if there are just enough of them.
    let mut spare: Vec<usize> = numeric.clone();
    spare.retain(|column| roles[*column] != Role::Clock && !velocities.contains(column) && !rates.contains(column));
    if spare.len() == usize::from(velocities.is_empty()) + usize::from(rates.is_empty()) {
        for (list, column) in [&mut velocities, &mut rates].into_iter().filter(|list| list.is_empty()).zip(spare) {
            list.push(column);
            guessed = !table.header.is_empty();
        }
    }
    match (velocities.as_slice(), rates.as_slice()) {
        (&[velocity], &[rate]) => {
            let clip = (0..roles.len()).find(|column| roles[*column] == Role::Clip && !numeric.contains(column));
            Ok(Columns { velocity, rate, clip, guessed })
        }
        _ if numeric.len() >= 2 => Err(LogError::AmbiguousColumns(survey.candidates())),
        _ => Err(ReadError::NoSamples.into()),
    }
}
