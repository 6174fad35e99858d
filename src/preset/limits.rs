//! The most that a preset may hold.

use super::Problem;

/// What is counted, and the most that there may be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit(pub &'static str, pub usize);

/// A count that is past its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are {count} {things}, and the limit is {most}")]
pub struct LimitError {
    things: &'static str,
    count: usize,
    most: usize,
}

impl Limit {
    pub fn check(self, count: usize) -> Result<(), LimitError> {
        let Self(things, most) = self;
        if count <= most { Ok(()) } else { Err(LimitError { things, count, most }) }
    }

    /// Lists an error past the limit. Returns whether there is one.
    pub(super) fn is_passed(self, count: usize, path: &str, problems: &mut Vec<Problem>) -> bool {
        let Err(error) = self.check(count) else { return false };
        problems.push(Problem::error(path, error.to_string()));
        true
    }
}

pub(crate) const SAMPLES: Limit = Limit("samples", 16_000_000);
pub(crate) const ROWS: Limit = Limit("rows in takes", 6_000_000);
pub(super) const VALUES: Limit = Limit("values beside samples and takes", 2_000_000);
pub(super) const SEGMENTS: Limit = Limit("segments and gaits", 10_000);
pub(super) const LAYERS: Limit = Limit("layers and poses", 10_000);
pub(super) const ACTIONS: Limit = Limit("actions, events and sets", 1000);
pub(super) const FIDGETS: Limit = Limit("fidgets", 10_000);
pub(super) const POINTS: Limit = Limit("points", 200_000);
pub(super) const PIECES: Limit = Limit("straight pieces of currents", 2_000_000);
pub(super) const PARTS: Limit = Limit("parts", 1000);
pub(super) const MOTIONS: Limit = Limit("motions", 1000);
