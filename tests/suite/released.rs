//! Presets in released formats, with what the release that saved them played. These files are never made again.

use crate::support::{Folder, Ran, in_repository};
use animtune::preset::Preset;
use serde_json::Value;

/// Whether all that `old` holds is in `new`.
fn is_within(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => old.iter().all(|(key, value)| is_within(value, &new[key])),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
        }
        _ => old == new,
    }
}

#[test]
fn version_one_opens_whole_and_plays_as_it_did() {
    let (folder, released) = (Folder::new(), in_repository("tests/released/v1"));
    let sections = ["locomotion", "aim", "blendspace", "air", "hierarchy", "easing"];
    for (name, section) in sections.map(|section| ("all", section)).into_iter().chain([("gaits", "locomotion")]) {
        let path = released.join(format!("{name}.json"));
        let text = std::fs::read_to_string(&path).unwrap();
        let preset = Preset::from_json(&text).unwrap();
        assert_eq!(preset.problems(), []);
        assert!(is_within(&serde_json::from_str(&text).unwrap(), &serde_json::from_str(&preset.to_json()).unwrap()));
        let rows = folder.run(&["simulate", path.to_str().unwrap(), "--section", section, "--fps", "3"]).ok().rows();
        let out = std::fs::read_to_string(released.join(format!("{name}.{section}.csv"))).unwrap();
        let wanted = Ran { status: 0, out, err: String::new() }.rows();
        assert!(wanted.len() > 15 && rows.len() == wanted.len());
        for (row, wanted) in rows.iter().zip(wanted) {
            for (column, value) in wanted.iter().filter(|(_, value)| !value.is_nan()) {
                assert!((row[column] - value).abs() <= 1e-3, "{name}: {column} at {} s", row["time"]);
            }
        }
    }
}
