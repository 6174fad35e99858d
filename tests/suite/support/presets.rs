//! The examples, and presets that reach what they do not.

use super::{Folder, in_repository};
use serde_json::{Value, json};

pub const EXAMPLES: [&str; 8] =
    ["locomotion", "aim", "blendspace", "air", "hierarchy", "easing", "pendulum", "robot_arm"];

pub fn example(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(in_repository(&format!("presets/{name}.json"))).unwrap()).unwrap()
}

/// The name of an example's one section.
pub fn section_of(preset: &Value) -> &'static str {
    EXAMPLES.into_iter().find(|name| preset.get(name).is_some()).unwrap()
}

/// An example, with the values at some JSON pointers within its section set.
pub fn changed(name: &str, changes: &[(&str, Value)]) -> Value {
    let mut preset = example(name);
    let section = section_of(&preset);
    for (pointer, value) in changes {
        let (owner, key) = pointer.rsplit_once('/').unwrap();
        preset[section].pointer_mut(owner).unwrap()[key] = value.clone();
    }
    preset
}

pub fn gait_set() -> Value {
    let folder = Folder::new();
    folder.run(&["measure", "builtin:runner", "-o", "gaits.json"]).ok();
    folder.json("gaits.json")
}

/// A motion for each kind of curve, played, reversed on the way and played again.
pub fn every_curve() -> Value {
    let families = ["sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "elastic", "bounce"];
    let standard = families.iter().flat_map(|family| ["in", "out", "in_out"].map(|way| format!("{way}_{family}")));
    let others = ["linear", "cubic_bezier", "spring", "keys", "classic_expo", "classic_hop"].map(String::from);
    let kinds: Vec<String> = standard.chain(others).collect();
    let keys =
        json!([{ "out_slope": 3 }, { "t": 0.4, "value": 0.3 }, { "t": 0.4, "value": 1.2 }, { "t": 1, "value": 1 }]);
    let motion = |kind: &String| {
        let curve = json!({ "kind": kind, "keys": keys });
        let moves = json!({ "kind": "position", "to": { "x": 2 }, "seconds": 0.93, "curve": curve });
        let grows = json!({ "kind": "scale", "to": { "x": 1, "y": 2 }, "delay": 0.21, "curve": curve });
        json!({ "name": kind, "channels": [moves, grows] })
    };
    let columns: Vec<String> =
        ["time".to_owned()].into_iter().chain(kinds.iter().map(|kind| format!("play.{kind}"))).collect();
    let row = |(time, way): (f64, f64)| [vec![time], vec![way; kinds.len()]].concat();
    let take = json!({ "columns": columns, "rows": ([(0.0, 1.0), (0.61, -1.0), (2.0, 1.0), (3.5, -1.0), (5.0, 0.0)].map(row)) });
    changed(
        "easing",
        &[("/motions", kinds.iter().map(motion).collect()), ("/authoring/take", take), ("/authoring/props", json!([]))],
    )
}

/// A grid with empty cells, whose poses have clips of different lengths.
pub fn blended_clips() -> Value {
    let pose = |clip: &str, seconds: f64, at: [f64; 4]| json!({ "name": clip, "clip": clip, "clip_seconds": seconds, "at": at });
    let axes = example("blendspace")["blendspace"]["axes"].as_array().unwrap().len();
    let mut poses = json!([
        { "name": "rest", "at": [0, 0, 0, 0] },
        pose("walk", 1.05, [1.0, 0.0, 0.0, 0.0]),
        pose("jog", 0.75, [0.0, 1.0, 0.0, 0.0]),
        pose("run", 0.65, [-1.0, -1.0, 0.0, 0.0]),
    ]);
    poses.as_array_mut().unwrap().iter_mut().for_each(|pose| pose["at"].as_array_mut().unwrap().truncate(axes));
    changed("blendspace", &[("/poses", poses), ("/pin_feet", json!(false)), ("/boost/transition_clip", json!("jump"))])
}

pub fn aimed_by_poses() -> Value {
    let poses = [0, 6, 12].map(|time| json!({ "clip": "aim", "time": time }));
    let mut layers = example("aim")["aim"]["layers"].clone();
    let mask = json!([{ "joint": "head", "weight": 0.7 }, { "joint": "spine", "weight": 1 }]);
    for (mode, model_space) in [("additive", true), ("additive", false), ("override", false)] {
        let layer = json!({ "clip": "run", "mode": mode, "model_space": model_space, "weight": 0.5, "mask": mask });
        layers.as_array_mut().unwrap().push(layer);
    }
    changed(
        "aim",
        &[("/kind", json!("poses")), ("/poses", json!(poses)), ("/mapping", json!("linear")), ("/layers", layers)],
    )
}

/// Each with a name for its file.
pub fn variety() -> Vec<(&'static str, Value)> {
    let joined = json!([
        { "from": 0.5, "to": 2, "slope": 40, "intercept": 10 },
        { "from": 2, "to": 5, "slope": 20, "intercept": 50 },
    ]);
    let slides = json!({ "kind": "limited", "min": -0.3, "max": 0.4 });
    vec![
        ("gaits", gait_set()),
        (
            "percent",
            changed(
                "locomotion",
                &[("/rate_unit", json!("percent")), ("/outside", json!("clamp")), ("/segments", joined)],
            ),
        ),
        (
            "turned",
            changed("aim", &[("/plane_yaw", json!(35)), ("/plane_offset", json!(0.4)), ("/arc_to", json!(150))]),
        ),
        ("poses", aimed_by_poses()),
        (
            "scattered",
            changed("blendspace", &[("/kind", json!("scattered")), ("/fidgets/seed", json!(4_000_000_000_u32))]),
        ),
        ("clips", blended_clips()),
        ("level", changed("air", &[("/authoring/model", json!("builtin:board")), ("/start", json!({ "y": 2 }))])),
        ("looped", changed("air", &[("/currents/0/closed", json!(true)), ("/currents/0/shape", json!("smooth"))])),
        (
            "sliding",
            changed(
                "robot_arm",
                &[
                    ("/parts/0/kind", json!("translation")),
                    ("/parts/0/x", slides.clone()),
                    ("/parts/0/y", slides),
                    ("/parts/2/inherit_rotation", json!({ "x": false })),
                    ("/parts/2/inherit_translation", json!({ "z": false })),
                    ("/parts/1/frame", json!({ "x": 10, "y": 30, "z": -20 })),
                ],
            ),
        ),
        ("curves", every_curve()),
        (
            "classic",
            changed(
                "easing",
                &[("/cursor/classic", json!(true)), ("/hop/classic_rock", json!(true)), ("/hop/squash", json!(0.4))],
            ),
        ),
    ]
}

impl Folder {
    /// Writes a preset as `NAME.json`, exports it into `out`, and gives the paths that were printed.
    #[track_caller]
    pub fn export(&self, name: &str, preset: &Value, target: &str) -> Vec<String> {
        let file = format!("{name}.json");
        self.write(&file, preset.to_string());
        self.run(&["export", &file, "--to", target, "-o", "out"]).ok().out.lines().map(String::from).collect()
    }
}
