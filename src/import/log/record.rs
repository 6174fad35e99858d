//! One line or object of a log whose rows name their own fields.

use crate::import::table::RowFault;
use csv::StringRecord;
use std::ops::ControlFlow;

/// More keys than this are not a sample's fields.
pub(super) const MOST_KEYS: usize = 256;

/// It is filled again for each line, so that a long log does not allocate.
#[derive(Default)]
pub(super) struct Record {
    pub line: usize,
    pub keys: StringRecord,
    pub values: StringRecord,
    /// A line's words apart from its values and times, which tell what printed it. JSON has none.
    pub wording: String,
    pub fault: Option<RowFault>,
}

/// Takes each record, and says whether to go on.
pub(super) type VisitRecord<'a> = &'a mut dyn FnMut(&Record) -> ControlFlow<()>;

impl Record {
    pub fn start(&mut self, line: usize) {
        self.line = line;
        self.keys.clear();
        self.values.clear();
        self.wording.clear();
        self.fault = None;
    }

    pub fn push(&mut self, key: &str, value: &str) {
        if self.keys.len() < MOST_KEYS {
            self.keys.push_field(key);
            self.values.push_field(value);
        }
    }
}
