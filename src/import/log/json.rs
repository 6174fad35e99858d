//! JSON and JSON Lines: rows as objects or as arrays, or an object of columns.

use super::{
    LogOptions,
    error::{LogTable, ReadError},
    json_items::{self, Item},
    keyed::{self, Layout},
    names::header_score,
    record::{MOST_KEYS, Record, VisitRecord},
};
use crate::import::{
    table::{Row, RowFault, Table, Visit, go_on_if},
    text::TextSource,
};
use csv::StringRecord;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::{borrow::Cow, collections::BTreeMap, fmt, ops::ControlFlow};

/// An object's fields are read no deeper than this, since each level is parsed again.
const DEEPEST_FIELD: usize = 8;

/// An array is judged by this many of its first items.
const ITEMS_JUDGED: usize = 50;

/// Where a log's rows are.
#[derive(Clone, Copy)]
enum Place {
    Lines,
    /// A document's array, by its [number](Item::array).
    Array(usize),
}

/// The ways to lay out a text that is JSON; none if it is not, or has no rows. `start` is the start of the text.
pub(super) fn layouts<'a>(
    source: &'a TextSource<'_>,
    start: &str,
    options: &LogOptions,
) -> Result<Vec<Layout<'a>>, ReadError> {
    let lines: Vec<&str> = start.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_whole = |line: &&str| line.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(line).is_ok();
    let whole: Vec<&str> = lines.iter().copied().filter(is_whole).collect();
    if lines.len() > 1 && 2 * whole.len() >= lines.len() {
        return row_layouts(source, Place::Lines, &whole, options);
    }
    // A game's log may also start with a bracket, around a time.
    let after_bracket = start.trim_start().strip_prefix('[').map(str::trim_start);
    if start.trim_start().starts_with('{') || after_bracket.is_some_and(|rest| rest.starts_with(['{', '[', ']'])) {
        return document_layouts(source, options);
    }
    Ok(Vec::new())
}

/// What a first look at a document finds of one of its arrays.
struct Array {
    number: usize,
    object: usize,
    key: String,
    first_items: Vec<String>,
    length: usize,
}

impl Array {
    /// How many of a sample's values its first items name.
    fn names(&self) -> usize {
        let mut record = Record::default();
        let score = |item: &String| {
            read_item(1, item, &mut record);
            let names = if item.starts_with('{') { &record.keys } else { &record.values };
            header_score(&names.iter().collect::<Vec<_>>())
        };
        self.first_items.iter().map(score).max().unwrap_or(0)
    }

    fn has_rows(&self) -> bool {
        self.first_items.iter().any(|item| item.starts_with(['{', '[']))
    }
}

/// Takes the array of rows or the object of columns that has the best names, and then the most rows.
fn document_layouts<'a>(source: &'a TextSource<'_>, options: &LogOptions) -> Result<Vec<Layout<'a>>, ReadError> {
    let arrays = find_arrays(source)?;
    let best_rows = arrays.iter().filter(|array| array.has_rows()).max_by_key(|array| (array.names(), array.length));
    let mut objects: BTreeMap<usize, Vec<&Array>> = BTreeMap::new();
    // A column of vectors also looks like rows, so its name decides.
    for array in arrays.iter().filter(|array| !array.has_rows() || header_score(&[&array.key]) > 0) {
        objects.entry(array.object).or_default().push(array);
    }
    let merit = |columns: &Vec<&Array>| {
        let names: Vec<&String> = columns.iter().map(|column| &column.key).collect();
        (header_score(&names), columns.iter().map(|column| column.length).max().unwrap_or(0))
    };
    let best_columns =
        objects.into_values().filter(|columns| (2..=MOST_KEYS).contains(&columns.len())).max_by_key(merit);
    match (best_rows, best_columns) {
        (rows, Some(columns)) if rows.is_none_or(|rows| (rows.names(), rows.length) < merit(&columns)) => {
            Ok(vec![column_table(source, &columns)?.into()])
        }
        (Some(rows), _) => row_layouts(source, Place::Array(rows.number), &rows.first_items, options),
        (None, _) => Ok(Vec::new()),
    }
}

/// None where the text is several values, and so no document.
fn find_arrays(source: &TextSource<'_>) -> Result<Vec<Array>, ReadError> {
    /// Past this many, an array is kept only while it is being read.
    const MOST_ARRAYS: usize = 10_000;
    let mut arrays: Vec<Array> = Vec::new();
    let roots = json_items::scan(source, |&Item { array: number, object, key, text, .. }| {
        if arrays.last().is_none_or(|last| last.number != number) {
            arrays.truncate(MOST_ARRAYS);
            arrays.push(Array { number, object, key: key.to_owned(), first_items: Vec::new(), length: 0 });
        }
        let Some(array) = arrays.last_mut() else { return ControlFlow::Break(()) };
        array.length += 1;
        if array.length <= ITEMS_JUDGED {
            array.first_items.push(text.to_owned());
        }
        // An array that is the whole document has no rival.
        go_on_if(object > 0 || array.length < ITEMS_JUDGED)
    })?;
    Ok(if roots == 1 { arrays } else { Vec::new() })
}

fn column_table<'a>(source: &TextSource<'_>, arrays: &[&Array]) -> Result<LogTable<'a>, ReadError> {
    let mut columns = vec![StringRecord::new(); arrays.len()];
    json_items::scan(source, |item| {
        if let Ok(index) = arrays.binary_search_by_key(&item.array, |array| array.number) {
            columns[index].push_field(&cell(item.text));
        }
        ControlFlow::Continue(())
    })?;
    Table::with_header(arrays.iter().map(|array| array.key.clone()).collect(), move |visit| {
        let mut row = Row::default();
        for index in 0..columns.iter().map(StringRecord::len).max().unwrap_or(0) {
            row.line = index + 1;
            row.cells.clear();
            row.cells.extend(columns.iter().map(|column| column.get(index).unwrap_or_default()));
            if visit(&row).is_break() {
                break;
            }
        }
        Ok(())
    })
}

fn row_layouts<'a>(
    source: &'a TextSource<'_>,
    place: Place,
    first_items: &[impl AsRef<str>],
    options: &LogOptions,
) -> Result<Vec<Layout<'a>>, ReadError> {
    let count = |bracket: char| first_items.iter().filter(|item| item.as_ref().starts_with(bracket)).count();
    if count('[') <= count('{') {
        return keyed::layouts(move |visit| scan_records(source, place, '{', visit), options);
    }
    let scan = move |visit: Visit<'_>| {
        let mut row = Row::default();
        scan_records(source, place, '[', &mut |record| {
            row.line = record.line;
            row.fault = record.fault;
            row.cells.clear();
            row.cells.extend(&record.values);
            visit(&row)
        })
    };
    Ok(vec![Table::find_header(scan, header_score)?.into()])
}

/// Visits the items at `place`, which should each start with `bracket`.
fn scan_records(source: &TextSource<'_>, place: Place, bracket: char, visit: VisitRecord<'_>) -> Result<(), ReadError> {
    let mut record = Record::default();
    let mut take = |line: usize, text: &str| {
        read_item(line, text, &mut record);
        if !text.starts_with(bracket) {
            record.fault = Some(RowFault::OtherJson(if bracket == '{' { "object" } else { "array" }));
        }
        visit(&record)
    };
    match place {
        Place::Lines => source.scan_lines(|line, text| match text.trim() {
            "" => ControlFlow::Continue(()),
            text => take(line, text),
        })?,
        Place::Array(wanted) => {
            json_items::scan(source, |item| {
                if item.array == wanted { take(item.line, item.text) } else { go_on_if(item.array < wanted) }
            })?;
        }
    }
    Ok(())
}

/// Fills `record` with an object's keys and values, or with an array's values.
fn read_item(line: usize, text: &str, record: &mut Record) {
    record.start(line);
    let result = if text.starts_with('[') {
        serde_json::from_str(text)
            .map(|items: Vec<&RawValue>| record.values.extend(items.iter().map(|item| cell(item.get()))))
    } else {
        Fields { record, path: "", depth: 0 }.read(text)
    };
    record.fault =
        result.err().map(|error| if error.is_eof() { RowFault::JsonCutShort } else { RowFault::InvalidJson });
}

/// A value's text as a cell. An array stays as it is written, since it may be a vector.
fn cell(json: &str) -> Cow<'_, str> {
    match json {
        "null" => "".into(),
        _ if json.starts_with('"') => serde_json::from_str::<String>(json).map_or(json.into(), Cow::from),
        _ => json.into(),
    }
}

/// Adds an object's fields to a record, with keys such as `player.speed` for those of the objects within it.
struct Fields<'a> {
    record: &'a mut Record,
    path: &'a str,
    depth: usize,
}

impl Fields<'_> {
    fn read(self, json: &str) -> serde_json::Result<()> {
        let mut parser = serde_json::Deserializer::from_str(json);
        parser.deserialize_map(self)?;
        parser.end()
    }
}

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some((key, value)) = fields.next_entry::<String, &RawValue>()? {
            let path = if self.path.is_empty() { key } else { [self.path, &key].join(".") };
            if value.get().starts_with('{') && self.depth < DEEPEST_FIELD {
                let inner = Fields { record: self.record, path: &path, depth: self.depth + 1 };
                inner.read(value.get()).map_err(serde::de::Error::custom)?;
            } else {
                self.record.push(&path, &cell(value.get()));
            }
        }
        Ok(())
    }
}
