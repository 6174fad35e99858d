//! JSON laid out for a diff: one setting, sample or row to a line.

use serde_json::Value;

const LINE_WIDTH: usize = 160;

pub(super) fn to_text(value: &Value) -> String {
    let mut text = String::new();
    write(value, 0, &mut text);
    text.push('\n');
    text
}

fn write(value: &Value, depth: usize, text: &mut String) {
    let (brackets, entries): ([char; 2], Vec<(Option<&String>, &Value)>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(fields) => (['{', '}'], fields.iter().map(|(key, item)| (Some(key), item)).collect()),
        scalar => return text.push_str(&scalar.to_string()),
    };
    let write_entries = |text: &mut String, first: &str, between: &str, last: &str| {
        text.push(brackets[0]);
        for (index, (key, item)) in entries.iter().enumerate() {
            text.push_str(if index == 0 { first } else { between });
            if let Some(key) = key {
                text.push_str(&Value::from(key.as_str()).to_string());
                text.push_str(": ");
            }
            write(item, depth + 1, text);
        }
        text.push_str(if entries.is_empty() { "" } else { last });
        text.push(brackets[1]);
    };
    if depth > 0 && entries.iter().all(|(_, item)| !item.is_array() && !item.is_object()) {
        let start = text.len();
        let padding = if value.is_object() { " " } else { "" };
        write_entries(text, padding, ", ", padding);
        if text.len() - start <= LINE_WIDTH {
            return;
        }
        text.truncate(start);
    }
    let outer = format!("\n{}", "  ".repeat(depth));
    write_entries(text, &format!("{outer}  "), &format!(",{outer}  "), &outer);
}
