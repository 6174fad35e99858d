use crate::support::*;
use animtune::preset::{Preset, PresetError, Severity};
use serde_json::{Value, json};

fn line() -> Value {
    json!([{ "from": 0.5, "to": 6.5, "slope": 2.9, "intercept": 0.56 }])
}

#[test]
fn the_smallest_preset_has_no_problems() {
    let body = json!({ "kind": "line", "segments": line(), "authoring": { "model": "../art/hero.glb", "samples": [], "take": {} } });
    assert_eq!(preset_with("locomotion", body).problems(), []);
}

#[test]
fn every_example_is_canonical_and_passes_check_without_a_warning() {
    for entry in std::fs::read_dir(in_repository("presets")).unwrap() {
        let path = entry.unwrap().path();
        if !path.ends_with("schema.json") {
            let text = std::fs::read_to_string(&path).unwrap();
            assert_eq!(Preset::from_json(&text).unwrap().to_json(), text, "{path:?}");
            assert_eq!(Folder::new().run(&["check", path.to_str().unwrap()]).ok().err, "");
        }
    }
}

#[test]
fn the_committed_schema_is_that_of_the_types() {
    let committed = std::fs::read_to_string(in_repository("presets/schema.json")).unwrap();
    assert!(committed == animtune::export::schema(), "run `cargo run --example generate`");
    let setting =
        &serde_json::from_str::<Value>(&committed).unwrap()["$defs"]["Locomotion"]["properties"]["fade_half_life"];
    assert_eq!([&setting["minimum"], &setting["maximum"], &setting["x-unit"]], [&json!(0.0), &json!(2.0), &json!("s")]);
}

#[test]
fn an_unknown_field_is_named_and_kept_but_not_exported() {
    let mut segments = line();
    segments[0]["note"] = json!({ "by": ["me"] });
    let preset = preset_with("locomotion", json!({ "segments": segments, "hysterisis": 0.3 }));
    let problems = preset.problems();
    assert!(problems.iter().all(|problem| problem.severity == Severity::Warning));
    assert_eq!(problems[0].path, "locomotion.segments[0].note");
    mentions(&problems[1], &["locomotion.hysterisis", "the closest is \"hysteresis\""]);
    let saved: Value = serde_json::from_str(&preset.to_json()).unwrap();
    assert_eq!(saved["locomotion"]["segments"][0]["note"], json!({ "by": ["me"] }));
    assert_eq!(Preset::from_json(&preset.to_json()).unwrap().to_json(), preset.to_json());
    let exported = preset.exported().to_json();
    assert!(!exported.contains("note") && !exported.contains("hysterisis"));
}

#[test]
fn an_export_has_every_field_and_nothing_that_unity_cannot_read() {
    fn walk(value: &Value, in_array: bool) {
        match value {
            Value::Null => panic!("a null"),
            Value::Array(items) => items.iter().for_each(|item| {
                assert!(!in_array, "an array of arrays");
                walk(item, true);
            }),
            Value::Object(fields) => fields.values().for_each(|field| walk(field, false)),
            _ => {}
        }
    }
    let preset = preset_with("locomotion", json!({ "segments": line(), "authoring": { "model": "a.glb" } }));
    let exported: Value = serde_json::from_str(&preset.exported().to_json()).unwrap();
    walk(&exported, false);
    assert_eq!(exported["sections"], json!(["locomotion"]));
    assert_eq!(exported["locomotion"]["outside"], "extend");
    assert_eq!(exported["locomotion"]["segments"][0]["clip"], "");
    assert!(exported["locomotion"].get("authoring").is_none());
}

#[test]
fn a_newer_version_is_refused_for_its_version_whatever_its_fields() {
    let error = Preset::from_json(r#"{ "format": "animtune", "version": 7, "locomotion": 3 }"#).unwrap_err();
    assert!(matches!(error, PresetError::TooNew { needed: 7 }));
    mentions(error, &["version 7"]);
}

#[test]
fn an_unreadable_preset_names_the_cause_and_the_place() {
    let start = r#"{ "format": "animtune", "version": 1, "locomotion": "#;
    for (text, parts) in [
        (String::new(), &["empty"][..]),
        ("[1, 2]".into(), &["not an animtune preset"]),
        (r#"{ "asset": {} }"#.into(), &["not an animtune preset"]),
        (r#"{ "format": "animtune", "version": "1" }"#.into(), &["version"]),
        (start.into(), &["cut short"]),
        (format!(r#"{start}{{ "stop_speed": NaN }} }}"#), &["not valid JSON", "line 1"]),
        (format!(r#"{start}{{ "outside": "wrap" }} }}"#), &["locomotion.outside", "extend", "clamp"]),
        (
            format!(r#"{start}{{ "segments": [{{ "from": 0, "to": 1, "intercept": 0 }}] }} }}"#),
            &["segments[0]", "slope"],
        ),
    ] {
        mentions(Preset::from_json(&text).unwrap_err(), parts);
    }
}

#[test]
fn values_that_cannot_play_are_errors_at_their_paths() {
    let segment = |from, to| json!({ "from": from, "to": to, "slope": 1, "intercept": 0 });
    let take = json!({ "columns": ["time", "speed"], "rows": [[1, 0], [0.5, 0]] });
    for (body, path) in [
        (json!({}), "locomotion.segments"),
        (json!({ "segments": [segment(3, 1)] }), "locomotion.segments[0]"),
        (json!({ "segments": [segment(0, 2), segment(1, 3)] }), "locomotion.segments[1]"),
        (json!({ "segments": line(), "hysteresis": -1 }), "locomotion.hysteresis"),
        (json!({ "segments": line(), "authoring": { "take": take } }), "locomotion.authoring.take.rows[1]"),
    ] {
        let errors: Vec<_> =
            preset_with("locomotion", body).problems().into_iter().filter(|problem| problem.is_error()).collect();
        assert_eq!(errors.iter().map(|error| error.path.as_str()).collect::<Vec<_>>(), [path]);
    }
}

#[test]
fn samples_that_were_sound_are_checked_again_after_an_edit() {
    let sound = Preset::from_json(&presets::example("locomotion").to_string()).unwrap();
    assert!(sound.problems().is_empty());
    let mut edited = sound.clone();
    edited.locomotion.as_mut().unwrap().authoring.samples.edit()[0].velocity = f64::NAN;
    for _ in 0..2 {
        assert!(edited.problems().iter().any(|problem| problem.path.contains("samples[0]")));
        assert!(sound.problems().is_empty());
    }
}
