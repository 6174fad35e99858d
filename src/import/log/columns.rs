//! Decides which columns hold the velocity and the animation speed.

use super::{
    LogError, LogOptions,
    error::ReadError,
    names::{Role, role},
};
use crate::import::table::Table;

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
        preview: table.rows.iter().take(3).map(|row| row.cell(column)).collect::<Vec<_>>().join("  "),
    }
}

pub(super) fn choose(table: &Table, options: &LogOptions) -> Result<Columns, LogError> {
    let width = table.width().min(1000);
    let roles: Vec<Role> =
        (0..width).map(|column| table.header.get(column).map_or(Role::Unknown, |name| role(name))).collect();
    let numeric: Vec<usize> = (0..width).filter(|&column| table.holds_numbers(column)).collect();
    let candidates = || numeric.iter().map(|&column| candidate(table, column)).collect::<Vec<_>>();
    let asked = |wanted: &Option<String>| match wanted {
        None => Ok(None),
        Some(wanted) => {
            let by_name = table.header.iter().position(|name| name.to_lowercase() == wanted.trim().to_lowercase());
            let by_number = wanted.trim().parse::<usize>().ok().filter(|number| (1..=width).contains(number));
            let found = by_name.or(by_number.map(|number| number - 1));
            found.map(Some).ok_or_else(|| LogError::NoSuchColumn { wanted: wanted.clone(), candidates: candidates() })
        }
    };
    let (asked_velocity, asked_rate) = (asked(&options.velocity_column)?, asked(&options.rate_column)?);
    if asked_velocity.is_some() && asked_velocity == asked_rate {
        return Err(ReadError::SameColumn.into());
    }

    // A column named as a value is taken even if it holds no numbers, so that its rows say what is wrong with them.
    let named = |wanted: &[Role]| -> Vec<usize> {
        let free = |column: &usize| ![asked_velocity, asked_rate].contains(&Some(*column));
        let all: Vec<usize> = (0..width).filter(free).filter(|&column| wanted.contains(&roles[column])).collect();
        let with_numbers: Vec<usize> = all.iter().copied().filter(|column| numeric.contains(column)).collect();
        let by_letter = |column: &usize| table.header.get(*column).is_some_and(|name| name.trim().len() == 1);
        let found = if with_numbers.is_empty() && wanted != [Role::Clip] { all } else { with_numbers };
        // `x` and `y` are a position when a better name is there.
        if found.iter().all(by_letter) {
            found
        } else {
            found.into_iter().filter(|column| !by_letter(column)).collect()
        }
    };
    let mut rates = asked_rate.map_or_else(|| named(&[Role::Rate]), |column| vec![column]);
    if rates.is_empty() {
        rates = named(&[Role::Clip]);
    }
    let mut velocities = asked_velocity.map_or_else(|| named(&[Role::Velocity, Role::Speed]), |column| vec![column]);
    let mut guessed = false;
    if rates.is_empty() && velocities.len() == 2 && roles[velocities[0]] != roles[velocities[1]] {
        (rates, velocities) = velocities.iter().partition(|&&column| roles[column] == Role::Speed);
        guessed = true;
    }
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
            let clip = (0..width).find(|column| roles[*column] == Role::Clip && !numeric.contains(column));
            Ok(Columns { velocity, rate, clip, guessed })
        }
        _ if numeric.len() >= 2 => Err(LogError::AmbiguousColumns(candidates())),
        _ => Err(ReadError::NoSamples.into()),
    }
}
