//! Logs whose rows name their own fields: `key=value` lines, JSON and JSON Lines.

use super::{
    error::ReadError,
    names::{Role, header_score, role},
};
use crate::import::{
    number::{Decimal, is_number},
    table::{Row, Table},
};
use serde_json::{Value, value::RawValue};
use std::collections::{BTreeMap, HashMap};

/// More keys than this in one log are not a sample's fields.
const MOST_COLUMNS: usize = 256;

/// Samples are looked for below no more objects than this, since each level is parsed again.
const DEEPEST_OBJECT: usize = 4;

struct Field {
    key: String,
    value: String,
}

struct Record {
    line: usize,
    fields: Vec<Field>,
}

impl Record {
    fn get(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.key.eq_ignore_ascii_case(key)).map(|field| field.value.as_str())
    }

    fn numbers(&self) -> usize {
        self.fields.iter().filter(|field| is_number(&field.value)).count()
    }
}

/// The records that have the same keys in the same order.
struct Shape<'a> {
    keys: Vec<&'a str>,
    first: &'a Record,
    count: usize,
}

/// In the order in which they first appear.
fn shapes(records: &[Record]) -> Vec<Shape<'_>> {
    let mut shapes = Vec::new();
    let mut indices: HashMap<Vec<&str>, usize> = HashMap::new();
    for record in records {
        let keys = record.fields.iter().map(|field| field.key.as_str()).collect();
        let index = *indices.entry(keys).or_insert_with_key(|keys| {
            shapes.push(Shape { keys: keys.clone(), first: record, count: 0 });
            shapes.len() - 1
        });
        shapes[index].count += 1;
    }
    shapes
}

/// The keys of the records that name both of a sample's values, or else of the commonest that have two numbers.
fn sample_keys(records: &[Record]) -> Vec<String> {
    let shapes = shapes(records);
    let mut chosen: Vec<&Shape<'_>> = shapes.iter().filter(|shape| header_score(&shape.keys) >= 2).collect();
    if chosen.is_empty() {
        chosen.extend(shapes.iter().filter(|shape| shape.first.numbers() >= 2).max_by_key(|shape| shape.count));
    }
    let mut keys: Vec<String> = Vec::new();
    for &key in chosen.iter().flat_map(|shape| &shape.keys) {
        if keys.len() < MOST_COLUMNS && !keys.iter().any(|known| known.eq_ignore_ascii_case(key)) {
            keys.push(key.to_owned());
        }
    }
    keys
}

/// Lays records out under their keys. A log holds other things too, so the columns come from the records that look
/// most like samples, and a record with none of their values is not a row.
fn tabulate(records: &[Record]) -> Table {
    let header = sample_keys(records);
    let has_names = header_score(&header) >= 2;
    let is_value = |key: &&String| match role(key) {
        Role::Clock | Role::Clip => false,
        Role::Unknown => !has_names,
        Role::Velocity | Role::Speed | Role::Rate => true,
    };
    let value_keys: Vec<&String> = header.iter().filter(is_value).collect();
    let mut rows = Vec::new();
    for record in records {
        if value_keys.iter().any(|key| record.get(key).is_some()) {
            let cells = header.iter().map(|key| record.get(key).unwrap_or_default().to_owned()).collect();
            rows.push(Row { line: record.line, cells });
        }
    }
    Table { header, rows, ..Table::default() }
}

/// The `key=value` and `key: value` pairs of each line.
pub(super) fn key_values(text: &str) -> Table {
    let records: Vec<Record> = text.lines().zip(1..).map(|(text, line)| Record { line, fields: pairs(text) }).collect();
    // Programs do not group thousands when they print.
    Table { likely_decimal: Some(Decimal::Comma), ..tabulate(&records) }
}

fn pairs(line: &str) -> Vec<Field> {
    let mut found = Vec::new();
    let mut taken = 0;
    for (at, _) in line.match_indices(['=', ':']) {
        let Some(before) = line.get(taken..at).map(|text| text.trim_end().trim_end_matches(['"', '\''])) else {
            continue;
        };
        let key = key_ending(before);
        let rest = line[at + 1..].trim_start();
        let value = value_at(rest);
        let is_next_key = rest[value.len()..].trim_start().starts_with(['=', ':']) && !is_number(value);
        let starts_phrase = ["anim", "animation", "play", "move", "movement"].contains(&value.to_lowercase().as_str());
        if key.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            let value = if is_next_key || starts_phrase { "" } else { value };
            let text = magnitude(value).unwrap_or_else(|| value.trim_matches(['"', '\'']).to_owned());
            found.push(Field { key: key.to_owned(), value: text });
            taken = line.len() - rest.len() + value.len();
        }
    }
    found
}

/// The key that `text` ends with. "anim speed" and "movement rate" are one key.
fn key_ending(text: &str) -> &str {
    const QUALIFIERS: [&str; 7] = ["anim", "animation", "play", "playback", "move", "movement", "ground"];
    let start = last_word_start(text);
    let before = text[..start].trim_end();
    let qualifier_start = last_word_start(before);
    let is_qualified = QUALIFIERS.contains(&before[qualifier_start..].to_lowercase().as_str());
    if is_qualified { &text[qualifier_start..] } else { &text[start..] }
}

fn last_word_start(text: &str) -> usize {
    text.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-')).len()
}

/// The length of a vector that is printed as `(1.0, 0.0, 2.0)`.
fn magnitude(value: &str) -> Option<String> {
    let parts = value.strip_prefix('(')?.strip_suffix(')')?.split(',').map(|part| part.trim().parse::<f64>().ok());
    let parts: Vec<f64> = parts.collect::<Option<_>>()?;
    (2..=3).contains(&parts.len()).then(|| parts.iter().map(|part| part * part).sum::<f64>().sqrt().to_string())
}

/// The value that `text` starts with. A comma ends it, unless it stands between digits.
fn value_at(text: &str) -> &str {
    if let Some(close) = text.strip_prefix('"').and_then(|quoted| quoted.find('"')) {
        return &text[..close + 2];
    }
    if let Some(close) = text.strip_prefix('(').and_then(|inner| inner.find(')')) {
        return &text[..close + 2];
    }
    let is_digit = |at: Option<usize>| at.and_then(|at| text.as_bytes().get(at)).is_some_and(u8::is_ascii_digit);
    let ends = |&(at, c): &(usize, char)| match c {
        ',' => !(is_digit(at.checked_sub(1)) && is_digit(Some(at + 1))),
        _ => c.is_whitespace() || ";|&)]}=:\u{1b}".contains(c),
    };
    &text[..text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)]
}

/// One JSON document, or one to a line.
pub(super) fn json(text: &str) -> Result<Table, ReadError> {
    let error = match serde_json::from_str::<&RawValue>(text) {
        Ok(root) => return Ok(document(text, root, 0).unwrap_or_else(|| from_values([(1, root.get())].into_iter()))),
        Err(error) => error,
    };
    let lines = || text.lines().zip(1..).map(|(text, line)| (line, text.trim())).filter(|(_, text)| !text.is_empty());
    let is_whole =
        |(_, line): &(usize, &str)| line.starts_with(['{', '[']) && serde_json::from_str::<&RawValue>(line).is_ok();
    if 2 * lines().filter(is_whole).count() >= lines().count() {
        return Ok(from_values(lines()));
    }
    Err(ReadError::Json(error))
}

/// The samples in an array of rows, in an object of columns, or in either of those below an object.
fn document(text: &str, node: &RawValue, depth: usize) -> Option<Table> {
    if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(node.get()) {
        let has_rows = items.iter().any(|item| item.get().starts_with(['{', '[']));
        return has_rows.then(|| from_values(with_lines(text, &items).into_iter()));
    }
    let fields: BTreeMap<String, &RawValue> =
        serde_json::from_str(node.get()).ok().filter(|_| depth < DEEPEST_OBJECT)?;
    let below = fields.values().filter_map(|field| document(text, field, depth + 1));
    below.chain(columns(node)).max_by_key(|table| (header_score(&table.header), table.rows.len()))
}

/// Each of `items`, which are parts of `text` in order, after the line that it starts on.
fn with_lines<'a>(text: &str, items: &[&'a RawValue]) -> Vec<(usize, &'a str)> {
    let mut line = 1;
    let mut counted = 0;
    let mut located = Vec::with_capacity(items.len());
    for item in items {
        let offset = item.get().as_ptr() as usize - text.as_ptr() as usize;
        line += text[counted..offset].matches('\n').count();
        counted = offset;
        located.push((line, item.get()));
    }
    located
}

fn columns(node: &RawValue) -> Option<Table> {
    let Value::Object(fields) = serde_json::from_str(node.get()).ok()? else { return None };
    let is_flat = |items: &&Vec<Value>| items.iter().all(|item| !item.is_object() && !item.is_array());
    let columns: Vec<_> =
        fields.iter().filter_map(|(name, field)| Some((name, field.as_array().filter(is_flat)?))).collect();
    let length =
        columns.iter().map(|(_, values)| values.len()).max().filter(|_| (2..=MOST_COLUMNS).contains(&columns.len()))?;
    let cells =
        |index: usize| columns.iter().map(|(_, values)| values.get(index).map_or_else(String::new, cell)).collect();
    Some(Table {
        header: columns.iter().map(|&(name, _)| name.clone()).collect(),
        rows: (0..length).map(|index| Row { line: index + 1, cells: cells(index) }).collect(),
        ..Table::default()
    })
}

fn from_values<'a>(items: impl Iterator<Item = (usize, &'a str)>) -> Table {
    let mut records = Vec::new();
    let mut rows = Vec::new();
    let mut unreadable = Vec::new();
    for (line, item) in items {
        match serde_json::from_str(item) {
            Ok(Value::Array(cells)) => rows.push(Row { line, cells: cells.iter().map(cell).collect() }),
            Ok(object @ Value::Object(_)) => {
                let mut fields = Vec::new();
                flatten("", &object, &mut fields);
                records.push(Record { line, fields });
            }
            Ok(_) => unreadable.push((line, "it is neither an object nor an array".to_owned())),
            Err(error) if error.is_eof() => unreadable.push((line, "its JSON is cut short".to_owned())),
            Err(_) => unreadable.push((line, "it is not valid JSON".to_owned())),
        }
    }
    let table = if rows.len() > records.len() {
        unreadable.extend(records.iter().map(|record| (record.line, "it is an object among arrays".to_owned())));
        Table::from_rows(rows, header_score)
    } else {
        unreadable.extend(rows.iter().map(|row| (row.line, "it is an array among objects".to_owned())));
        tabulate(&records)
    };
    Table { unreadable, ..table }
}

fn flatten(path: &str, value: &Value, fields: &mut Vec<Field>) {
    match value {
        Value::Object(object) => {
            for (key, field) in object {
                flatten(&if path.is_empty() { key.clone() } else { format!("{path}.{key}") }, field, fields);
            }
        }
        other => fields.push(Field { key: path.to_owned(), value: cell(other) }),
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
