//! Why a log, or one of its rows, gives no samples.

use crate::{
    import::{number::NumberError, table::RowFault, text},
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
    #[error("this is {}, not a log; use CSV, TSV, xlsx, JSON or key=value lines", text::NOT_TEXT)]
    IsBinary,
    #[error("the file is empty")]
    Empty,
    #[error("cannot be read: {0}")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("the JSON is cut short at line {line}")]
    JsonCutShort { line: usize },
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
    #[error("no row has {:?} in {column:?}; its values are {}", wanted, quoted(values))]
    NoSuchGroup { column: String, wanted: String, values: Vec<String> },
    #[error("there is no column {wanted:?} to pick a group by; the columns are {}", quoted(columns))]
    NoGroupColumn { wanted: String, columns: Vec<String> },
    #[error("no row can be read; on line {line}, {cause}")]
    NoReadableRow { line: usize, cause: String },
}

/// The table of any form of log.
pub(super) type LogTable<'a> = crate::import::table::Table<'a, ReadError>;

/// Names in quotes, with commas between them.
pub(super) fn quoted(names: &[String]) -> String {
    first_few(names.iter().map(|name| format!("{name:?}")), names.len())
}

/// The first few of `count` items, with commas between them.
pub(super) fn first_few(items: impl Iterator<Item = String>, count: usize) -> String {
    const MOST_LISTED: usize = 12;
    let listed = items.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    if count > MOST_LISTED { format!("{listed} and {} more", count - MOST_LISTED) } else { listed }
}

/// Why a row gives no sample.
#[derive(Debug, thiserror::Error)]
pub(super) enum RowError {
    #[error(transparent)]
    Fault(#[from] RowFault),
    #[error("the velocity {0}")]
    Velocity(CellError),
    #[error("the animation speed {0}")]
    Rate(CellError),
}

impl RowError {
    pub fn is_missing_value(&self) -> bool {
        matches!(self, Self::Velocity(cause) | Self::Rate(cause) if matches!(cause, CellError::Number(NumberError::Missing)))
    }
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
