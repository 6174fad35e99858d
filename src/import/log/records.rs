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

struct Record {
    line: usize,
    fields: Vec<(String, String)>,
}

/// Lays records out under their keys. A log holds other things too, so the columns come from the records that look
/// most like samples, and a record with none of their values is not a row.
fn tabulate(records: &[Record]) -> Table {
    let mut shapes: HashMap<Vec<&str>, (usize, usize)> = HashMap::new();
    for (index, record) in records.iter().enumerate() {
        shapes.entry(record.fields.iter().map(|field| field.0.as_str()).collect()).or_insert((index, 0)).1 += 1;
    }
    let mut shapes: Vec<_> = shapes.into_iter().map(|(keys, seen)| (seen, header_score(&keys) >= 2, keys)).collect();
    shapes.sort();
    let numbers = |first: usize| records[first].fields.iter().filter(|field| is_number(&field.1)).count();
    let commonest = shapes.iter().filter(|shape| numbers(shape.0.0) >= 2).max_by_key(|shape| shape.0.1);
    let named: Vec<_> = shapes.iter().filter(|shape| shape.1).collect();
    let mut header: Vec<String> = Vec::new();
    for key in if named.is_empty() { commonest.into_iter().collect() } else { named }.iter().flat_map(|shape| &shape.2)
    {
        if header.len() < MOST_COLUMNS && !header.iter().any(|known| known.eq_ignore_ascii_case(key)) {
            header.push((*key).to_owned());
        }
    }
    let is_value: Vec<bool> = header.iter().map(|name| !matches!(role(name), Role::Clock | Role::Clip)).collect();
    let has_names = header_score(&header) >= 2;
    let counts: Vec<bool> =
        (0..header.len()).map(|i| is_value[i] && !(has_names && role(&header[i]) == Role::Unknown)).collect();
    let row = |record: &Record| {
        let find = |name: &String| record.fields.iter().find(|field| field.0.eq_ignore_ascii_case(name));
        let cells = header.iter().map(|name| find(name).map_or_else(String::new, |field| field.1.clone())).collect();
        header
            .iter()
            .zip(&counts)
            .any(|(name, &counts)| counts && find(name).is_some())
            .then_some(Row { line: record.line, cells })
    };
    Table { rows: records.iter().filter_map(row).collect(), header, ..Table::default() }
}

/// The `key=value` and `key: value` pairs of each line.
pub(super) fn key_values(text: &str) -> Table {
    let records: Vec<Record> = text.lines().zip(1..).map(|(text, line)| Record { line, fields: pairs(text) }).collect();
    // Programs do not group thousands when they print.
    Table { likely_decimal: Some(Decimal::Comma), ..tabulate(&records) }
}

fn pairs(line: &str) -> Vec<(String, String)> {
    let is_key = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-');
    let last_word =
        |text: &str| text.len() - text.chars().rev().take_while(|&c| is_key(c)).map(char::len_utf8).sum::<usize>();
    let mut found = Vec::new();
    let mut taken = 0;
    for (at, _) in line.match_indices(['=', ':']) {
        let Some(before) = line.get(taken..at).map(|text| text.trim_end().trim_end_matches(['"', '\''])) else {
            continue;
        };
        let mut start = last_word(before);
        // "anim speed" and "movement rate" are one key.
        let ahead = before[..start].trim_end();
        let qualifier = ahead[last_word(ahead)..].to_lowercase();
        if ["anim", "animation", "play", "playback", "move", "movement", "ground"].contains(&qualifier.as_str()) {
            start = last_word(ahead);
        }
        let key = &before[start..];
        let rest = line[at + 1..].trim_start();
        let value = value_at(rest);
        let is_next_key = rest[value.len()..].trim_start().starts_with(['=', ':']) && !is_number(value);
        let starts_phrase = ["anim", "animation", "play", "move", "movement"].contains(&value.to_lowercase().as_str());
        if key.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            let value = if is_next_key || starts_phrase { "" } else { value };
            found
                .push((key.to_owned(), magnitude(value).unwrap_or_else(|| value.trim_matches(['"', '\'']).to_owned())));
            taken = line.len() - rest.len() + value.len();
        }
    }
    found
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
        let (mut line, mut counted) = (1, 0);
        let located = items.iter().map(|item| {
            let offset = item.get().as_ptr() as usize - text.as_ptr() as usize;
            line += text[counted..offset].matches('\n').count();
            counted = offset;
            (line, item.get())
        });
        return items.iter().any(|item| item.get().starts_with(['{', '['])).then(|| from_values(located));
    }
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(node.get()).ok().filter(|_| depth < 4)?;
    let below = fields.values().filter_map(|field| document(text, field, depth + 1));
    below.chain(columns(node)).max_by_key(|table| (header_score(&table.header), table.rows.len()))
}

fn columns(node: &RawValue) -> Option<Table> {
    let Value::Object(fields) = serde_json::from_str(node.get()).ok()? else { return None };
    let is_flat = |items: &&Vec<Value>| items.iter().all(|item| !item.is_object() && !item.is_array());
    let columns: Vec<_> =
        fields.iter().filter_map(|(name, field)| Some((name, field.as_array().filter(is_flat)?))).collect();
    let length =
        columns.iter().map(|column| column.1.len()).max().filter(|_| (2..=MOST_COLUMNS).contains(&columns.len()))?;
    let cells =
        |index: usize| columns.iter().map(|column| column.1.get(index).map_or_else(String::new, cell)).collect();
    Some(Table {
        header: columns.iter().map(|column| column.0.clone()).collect(),
        rows: (0..length).map(|index| Row { line: index + 1, cells: cells(index) }).collect(),
        ..Table::default()
    })
}

fn from_values<'a>(items: impl Iterator<Item = (usize, &'a str)>) -> Table {
    let (mut records, mut rows, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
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

fn flatten(path: &str, value: &Value, fields: &mut Vec<(String, String)>) {
    match value {
        Value::Object(object) => {
            for (key, field) in object {
                flatten(&if path.is_empty() { key.clone() } else { format!("{path}.{key}") }, field, fields);
            }
        }
        other => fields.push((path.to_owned(), cell(other))),
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
