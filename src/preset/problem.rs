//! What can be wrong with a preset, and where.

use serde::Serialize;
use std::fmt;

/// Whether a problem stops a section from playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The section cannot be compiled.
    Error,
    /// The section plays, perhaps not as intended.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// One finding about a preset.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it stops the section from playing.
    pub severity: Severity,
    /// The place in the file, such as `locomotion.segments[1].to`. Empty for the file as a whole.
    pub path: String,
    /// The cause, and the mend.
    pub message: String,
}

impl Problem {
    pub(crate) fn error(path: impl ToString, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, path: path.to_string(), message: message.into() }
    }

    pub(crate) fn warning(path: impl ToString, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(path, message) }
    }

    /// Whether it stops the section from playing.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() { f.write_str(&self.message) } else { write!(f, "{}: {}", self.path, self.message) }
    }
}

/// Why a preset could not be read or compiled.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PresetError {
    /// The text is not JSON, or not a preset, or a field has the wrong type.
    #[error("{0}")]
    Unreadable(Problem),
    /// A later release wrote the file.
    #[error(
        "this preset needs format version {needed}, and this animtune reads up to {}; update animtune",
        super::VERSION
    )]
    TooNew {
        /// The file's format version.
        needed: u64,
    },
    /// The preset does not have the section that was asked for.
    #[error("the preset has no {0} section")]
    NoSection(super::Section),
    /// The section has errors, which are listed.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("; "))]
    Invalid(Vec<Problem>),
}

impl PresetError {
    /// Fails with the errors among `problems`, if there are any.
    pub(crate) fn refuse_errors(mut problems: Vec<Problem>) -> Result<(), Self> {
        problems.retain(Problem::is_error);
        if problems.is_empty() { Ok(()) } else { Err(Self::Invalid(problems)) }
    }
}

/// `; the closest is "…"` for the known name nearest to a wrong one, or nothing where none is near.
pub(crate) fn closest_hint<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let wrong = wrong.to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&wrong, &name.to_lowercase()), name))
        .filter(|&(likeness, _)| likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| format!("; the closest is {name:?}"))
}
