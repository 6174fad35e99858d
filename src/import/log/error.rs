//! Why a log, or one of its rows, gives no samples.

use crate::{
    import::{number::NumberError, table::TooManyCells},
    preset::limits::LimitError,
};

/// Why a log cannot be read at all. Callers get its text, in [`LogError::Unreadable`](super::LogError::Unreadable).
#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    #[error("this is a model, not a log of samples; open it in the window")]
    IsModel,
    #[error("this is a preset, not a log of samples; open it in the window")]
    IsPreset,
    #[error("this is XML, not a log of samples; use CSV, TSV, xlsx, JSON or key=value lines")]
    IsXml,
    #[error("this is a binary file, not a log; use CSV, TSV, xlsx, JSON or key=value lines")]
    IsBinary,
    #[error("the file is empty")]
    Empty,
    #[error(transparent)]
    Limit(LimitError),
    #[error("{}: {}", if .0.is_eof() { "the JSON is cut short" } else { "not valid JSON" }, .0)]
    Json(serde_json::Error),
    #[error("this is not a spreadsheet that can be read: it is cut short, damaged, locked or another kind of archive")]
    DamagedWorkbook,
    #[error("sheet {name:?} cannot be read: {cause}")]
    DamagedSheet { name: String, cause: calamine::Error },
    #[error("sheet {name:?}: {cause}; remove stray cells, or save it as CSV")]
    SheetTooLarge { name: String, cause: LimitError },
    #[error("there is no sheet {wanted:?} with rows; the sheets are {}", quoted(sheets))]
    NoSuchSheet { wanted: String, sheets: Vec<String> },
    #[error("one column cannot be both the velocity and the animation speed")]
    SameColumn,
    #[error("no samples were found; a log needs two columns of numbers, or lines such as \"velocity=3 animSpeed=9.2\"")]
    NoSamples,
    #[error("no row can be read; on line {line}, {cause}")]
    NoReadableRow { line: usize, cause: String },
}

/// Names in quotes, with commas between them.
pub(super) fn quoted(names: &[String]) -> String {
    names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}

/// Why a row gives no sample.
#[derive(Debug, thiserror::Error)]
pub(super) enum RowError {
    #[error(transparent)]
    TooManyCells(#[from] TooManyCells),
    #[error("the velocity {0}")]
    Velocity(CellError),
    #[error("the animation speed {0}")]
    Rate(CellError),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum CellError {
    #[error(transparent)]
    Number(#[from] NumberError),
    #[error("{cell:?} is not a number in a known unit")]
    UnknownUnit { cell: String },
    #[error("{cell:?} is not in {expected}, as the other rows are")]
    OtherUnit { cell: String, expected: String },
    #[error("{value} has no %, as other rows have")]
    NoPercentSign { value: f64 },
}
