//! JSON laid out for a diff: one setting, sample, joint or row to a line.

use serde_json::Value;

const LINE_WIDTH: usize = 200;

pub(super) fn to_text(value: &Value) -> String {
    let mut text = String::new();
    write(value, Some(0), &mut text);
    text.push('\n');
    text
}

fn entries(value: &Value) -> Vec<(Option<&String>, &Value)> {
    match value {
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, item)| (Some(key), item)).collect(),
        _ => Vec::new(),
    }
}

/// Whether it holds only plain values, or is an object of those and of vectors.
fn is_one_thing(value: &Value) -> bool {
    let is_plain = |item: &Value| !item.is_array() && !item.is_object();
    let is_vector = |item: &Value| {
        value.is_object() && item.as_object().is_some_and(|fields| fields.values().all(Value::is_number))
    };
    entries(value).iter().all(|(_, item)| is_plain(item) || is_vector(item))
}

/// With no `depth`, it all goes on one line.
fn write(value: &Value, depth: Option<usize>, text: &mut String) {
    let brackets = match value {
        Value::Array(_) => ['[', ']'],
        Value::Object(_) => ['{', '}'],
        scalar => return text.push_str(&scalar.to_string()),
    };
    if depth.is_some_and(|depth| depth > 0) && is_one_thing(value) {
        let start = text.len();
        write(value, None, text);
        if text.len() - start <= LINE_WIDTH {
            return;
        }
        text.truncate(start);
    }
    let padding = if value.is_object() { " " } else { "" };
    let [inner, outer] =
        [1, 0].map(|more| depth.map_or_else(|| padding.to_owned(), |depth| format!("\n{}", "  ".repeat(depth + more))));
    let entries = entries(value);
    text.push(brackets[0]);
    for (index, (key, item)) in entries.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { "," });
        text.push_str(if index > 0 && depth.is_none() { " " } else { &inner });
        if let Some(key) = key {
            text.push_str(&Value::from(key.as_str()).to_string());
            text.push_str(": ");
        }
        write(item, depth.map(|depth| depth + 1), text);
    }
    text.push_str(if entries.is_empty() { "" } else { &outer });
    text.push(brackets[1]);
}
