//! Recorded input.

use super::{
    Problem,
    record::{HUGE, record},
};

record! {
    /// A section's input over time, laid out as its CSV is.
    #[serde(default)]
    pub struct Take {
        /// "time", then any of the section's inputs.
        columns: Vec<String> = Vec::new(),
        /// One cell per column, in order of time. A null is an empty cell; two rows with one time make a jump.
        rows: Vec<Vec<Option<f64>>> = Vec::new(),
    }
}

impl Take {
    /// No take is longer than a day.
    pub(crate) const LONGEST_SECONDS: f64 = 86_400.0;

    /// The time of the last row, in seconds.
    pub fn duration(&self) -> f64 {
        self.rows.last().and_then(|row| *row.first()?).unwrap_or(0.0)
    }

    /// The first row that cannot be played, and why.
    pub(crate) fn first_bad_row(&self) -> Option<(usize, String)> {
        let mut previous = 0.0;
        self.rows.iter().enumerate().find_map(|(index, row)| {
            let cause = match row.first().copied().flatten() {
                _ if row.len() != self.columns.len() => {
                    format!("the row has {} cells for {} columns", row.len(), self.columns.len())
                }
                None => "the row has no time".to_owned(),
                Some(time) if !(0.0..=Self::LONGEST_SECONDS).contains(&time) => {
                    format!("time {time} is out of range; use 0 to {} seconds", Self::LONGEST_SECONDS)
                }
                Some(time) if time < previous => format!("time goes back from {previous} to {time}; sort the rows"),
                Some(_) if row.iter().flatten().any(|value| !(-HUGE..=HUGE).contains(value)) => {
                    format!("a value is not within ±{HUGE:e}")
                }
                Some(time) => {
                    previous = time;
                    return None;
                }
            };
            Some((index, cause))
        })
    }

    pub(crate) fn check(&self, path: &str, problems: &mut Vec<Problem>) {
        if !self.rows.is_empty() && self.columns.first().is_none_or(|name| name != "time") {
            problems.push(Problem::error(format!("{path}.columns"), "the first column must be \"time\""));
        } else if let Some((index, cause)) = self.first_bad_row() {
            problems.push(Problem::error(format!("{path}.rows[{index}]"), cause));
        }
    }
}
