//! Places in a preset, as the window names them: `slow_right` and "point 3", where the file has `poses[2]` and `points[2]`.

use super::widgets::{capitalised, tab_name};
use crate::preset::{Preset, Section};
use serde_json::Value;
use std::sync::LazyLock;

/// It has the label of each number.
static SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Preset).to_value());

/// Parts of a path that stand for nothing in the window.
const UNSEEN: [&str; 2] = ["authoring", "list"];

/// A preset as JSON, without its takes and its samples, which may be huge.
pub struct Outline(Value);

impl Outline {
    pub fn of(preset: &Preset) -> Self {
        let mut light = preset.clone();
        for section in Section::all() {
            if let Some(take) = light.take_mut(section) {
                *take = Default::default();
            }
        }
        if let Some(section) = &mut light.locomotion {
            section.authoring.samples = Default::default();
        }
        Self(serde_json::to_value(light).unwrap_or_default())
    }

    /// `Air › lift › point 3 › Radius` for `air.currents[0].points[2].radius`.
    pub fn place(&self, path: &str) -> String {
        let (mut value, mut schema) = (&self.0, &*SCHEMA);
        let mut words: Vec<String> = Vec::new();
        for part in path.split('.') {
            let mut pieces = part.split(['[', ']']);
            let key = pieces.next().unwrap_or_default();
            value = &value[key];
            schema = &resolved(schema)["properties"][key];
            if let Some(index) = pieces.next().and_then(|index| index.parse::<usize>().ok()) {
                value = &value[index];
                schema = &resolved(schema)["items"];
                words.push(item_name(key, index, value));
            } else if !UNSEEN.contains(&key) {
                words.push(schema["title"].as_str().map_or_else(|| key.replace('_', " "), str::to_owned));
            }
        }
        capitalised(&words.join(" › "))
    }
}

/// The schema that one refers to, or that an optional one has when it is there.
fn resolved(schema: &Value) -> &Value {
    match (schema["$ref"].as_str(), schema["anyOf"].get(0)) {
        (Some(reference), _) => SCHEMA.pointer(reference.trim_start_matches('#')).unwrap_or(schema),
        (None, Some(present)) => resolved(present),
        (None, None) => schema,
    }
}

/// An item's own name, or else its kind and its number from 1.
fn item_name(list: &str, index: usize, item: &Value) -> String {
    let keys: &[&str] = match list {
        "gaits" | "other_ways" => &["clip"],
        "channels" => &["kind"],
        _ => &["name", "joint"],
    };
    if let Some(name) = keys.iter().filter_map(|&key| item[key].as_str()).find(|name| !name.is_empty()) {
        return name.to_owned();
    }
    let kind = match list {
        "axes" => "axis",
        "table" => "row",
        "list" => "fidget",
        _ => list.strip_suffix('s').unwrap_or(list),
    };
    format!("{} {}", kind.replace('_', " "), index + 1)
}

/// What one step of the history has changed.
pub fn step_name([before, after]: [&Preset; 2]) -> String {
    let in_tab = |section: Section, what: &str| format!("{} › {what}", tab_name(section));
    let differs = |test: &dyn Fn(Section) -> bool| Section::all().find(|&section| test(section));
    if let Some(section) =
        differs(&|section| after.has(section) && before.model(section).file != after.model(section).file)
    {
        return in_tab(section, "model");
    }
    if let Some(section) = differs(&|section| before.has(section) != after.has(section)) {
        return format!("{} the {section} section", if after.has(section) { "Start" } else { "Remove" });
    }
    if let Some(section) = differs(&|section| before.model(section) != after.model(section)) {
        return in_tab(section, "clips");
    }
    let samples = |preset: &Preset| preset.locomotion.as_ref().map(|section| section.authoring.samples.clone());
    if samples(before) != samples(after) {
        return in_tab(Section::Locomotion, "samples");
    }
    let [old, new] = [before, after].map(Outline::of);
    match change(&old.0, &new.0, "") {
        Some(Change::Added(path)) => format!("Add {}", new.place(&path)),
        Some(Change::Removed(path)) => format!("Remove {}", old.place(&path)),
        Some(Change::Set(path)) => new.place(&path),
        None => differs(&|section| before.take(section) != after.take(section))
            .map_or_else(String::new, |section| in_tab(section, "take")),
    }
}

/// Each has the path of what it is about.
enum Change {
    Added(String),
    Removed(String),
    Set(String),
}

impl Change {
    fn depth(&self) -> usize {
        let (Self::Added(path) | Self::Removed(path) | Self::Set(path)) = self;
        path.matches(['.', '[']).count()
    }
}

/// The change that is nearest to the top, since the rest is likely to have been worked out from that.
fn change(old: &Value, new: &Value, path: &str) -> Option<Change> {
    match (old, new) {
        _ if old == new => None,
        (Value::Array(old), Value::Array(new)) if !path.ends_with(".joints") && !path.ends_with(".mask") => {
            let first = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            let item = format!("{path}[{first}]");
            match new.len() as isize - old.len() as isize {
                0 => change(&old[first], &new[first], &item),
                1 => Some(Change::Added(item)),
                -1 => Some(Change::Removed(item)),
                _ => Some(Change::Set(path.to_owned())),
            }
        }
        // A vector or a rotation is one setting.
        (Value::Object(old_fields), Value::Object(new_fields)) if !new["x"].is_number() => {
            let within = |key: &String| change(&old[key], &new[key], format!("{path}.{key}").trim_start_matches('.'));
            let gone = old_fields.keys().filter(|key| !new_fields.contains_key(*key));
            new_fields.keys().chain(gone).filter_map(within).min_by_key(Change::depth)
        }
        _ => Some(Change::Set(path.to_owned())),
    }
}
