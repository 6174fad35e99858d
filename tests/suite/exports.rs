use crate::support::{
    Folder, in_repository, mentions, near,
    presets::{self, EXAMPLES, changed, example, section_of},
};
use animtune::{
    analysis::posed,
    assets::Asset,
    glam::Vec3,
    import::{model::Model, read_model},
    preset::{Preset, Staging},
    runtime::Ease,
};
use serde_json::{Value, json};

fn table(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

fn numbers_in(text: &str) -> Vec<f64> {
    text.replace("Vector2", "")
        .split([',', '(', ')', '[', ']', '='])
        .filter_map(|word| word.trim().parse().ok())
        .collect()
}

fn property<'a>(resource: &'a str, key: &str) -> &'a str {
    resource.lines().find_map(|line| line.strip_prefix(key)).unwrap()
}

/// A `Curve` as Godot samples it: a Bézier span whose handles are a third of the way along.
fn godot_curve(resource: &str) -> impl Fn(f64) -> f64 + use<> {
    let (data, x_max) =
        (numbers_in(property(resource, "_data =")), numbers_in(property(resource, "metadata/x_max"))[0]);
    assert_eq!(data.len() as f64, 6.0 * numbers_in(property(resource, "point_count"))[0]);
    for point in property(resource, "_data =").split("Vector2").skip(1) {
        assert!(point.split(',').take(4).all(|number| number.contains(['.', 'e'])), "{point}");
    }
    move |x| {
        let points: Vec<&[f64]> = data.chunks(6).collect();
        let next = points.partition_point(|point| point[0] <= x / x_max).clamp(1, points.len() - 1);
        let (a, b) = (points[next - 1], points[next]);
        let (third, u) = ((b[0] - a[0]) / 3.0, (x / x_max - a[0]) / (b[0] - a[0]));
        let handles = [a[1], a[1] + third * a[3], b[1] - third * b[2], b[1]];
        (0..4).map(|k| handles[k] * [1.0, 3.0, 3.0, 1.0][k] * u.powi(k as i32) * (1.0 - u).powi(3 - k as i32)).sum()
    }
}

/// A CurveTable's row, with linear interpolation.
fn unreal_curve(text: &str, row: &str) -> impl Fn(f64) -> f64 + use<> {
    let rows = table(text);
    let [xs, ys] =
        ["Name", row].map(|name| numbers_in(&rows.iter().find(|row| row[0] == name).unwrap()[1..].join(",")));
    assert!(xs.windows(2).all(|pair| (pair[0] as f32) < pair[1] as f32));
    move |x| {
        let next = xs.partition_point(|&key| key <= x).clamp(1, xs.len() - 1);
        ys[next - 1] + (ys[next] - ys[next - 1]) * (x - xs[next - 1]) / (xs[next] - xs[next - 1])
    }
}

#[test]
fn the_line_and_the_aim_table_are_curves_in_each_engines_units() {
    let folder = Folder::new();
    let segments = json!([
        { "from": 50, "to": 200, "slope": 0.4, "intercept": 10 },
        { "from": 200, "to": 500, "slope": 0.2, "intercept": 20 },
    ]);
    let units = [
        ("/speed_unit", json!("cm/s")),
        ("/rate_unit", json!("percent")),
        ("/stop_speed", json!(20)),
        ("/segments", segments),
    ];
    let mut preset = changed("locomotion", &units);
    let rows = json!([{ "degrees": 0, "frame": 0 }, { "degrees": 60, "frame": 240 }, { "degrees": 180, "frame": 360 }]);
    preset["aim"] = changed("aim", &[("/table", rows)])["aim"].clone();
    ["godot", "unreal"].into_iter().for_each(|target| drop(folder.export("hero", &preset, target)));
    let godot = godot_curve(&folder.read("out/curves/hero_locomotion_playback_rate.tres"));
    let unreal = unreal_curve(&folder.read("out/CT_hero_locomotion.csv"), "playback_rate");
    for (metres, rate) in [(0.1, 0.0), (0.21, 0.184), (1.0, 0.5), (1.999, 0.8996), (2.001, 0.6002), (7.0, 1.6)] {
        near(godot(metres), rate, 1e-5);
        near(unreal(100.0 * metres), rate, 1e-5);
    }
    let (godot, unreal) = (
        godot_curve(&folder.read("out/curves/hero_aim_frame.tres")),
        unreal_curve(&folder.read("out/CT_hero_aim.csv"), "seconds"),
    );
    for (degrees, frame) in [(30.0, 120.0), (120.0, 300.0), (180.0, 360.0)] {
        near(godot(degrees), frame, 1e-3);
        near(unreal(degrees), frame / 30.0, 1e-4);
    }
}

#[test]
fn every_ease_and_a_gait_sets_table_are_followed_within_a_thousandth() {
    let (folder, json, set) = (Folder::new(), presets::every_curve(), presets::gait_set());
    for target in ["godot", "unreal"] {
        folder.export("all", &json, target);
        folder.export("set", &set, target);
    }
    let dense = folder.read("out/CT_all_easing.csv");
    for motion in Preset::from_json(&json.to_string()).unwrap().easing.unwrap().motions {
        let (ease, name) = (Ease::new(&motion.channels[0].curve).unwrap(), format!("{}_position", motion.name));
        let (godot, unreal) =
            (godot_curve(&folder.read(&format!("out/curves/all_easing_{name}.tres"))), unreal_curve(&dense, &name));
        for t in (0..1000).map(|step| (f64::from(step) + 0.3) / 1000.0).chain([0.0, 1.0]) {
            assert!((godot(t) - ease.at(t)).abs().max((unreal(t) - ease.at(t)).abs()) < 1e-3, "{name} at {t}");
        }
    }
    let godot = godot_curve(&folder.read("out/curves/set_locomotion_weight_jog.tres"));
    let unreal = unreal_curve(&folder.read("out/CT_set_locomotion.csv"), "lift");
    for row in Preset::from_json(&set.to_string()).unwrap().locomotion.unwrap().table {
        near(godot(row.speed), row.weights[2], 1e-3);
        near(unreal(100.0 * row.speed), 100.0 * row.lift, 1e-3);
    }
}

#[test]
fn a_current_is_the_same_spline_in_godot_and_unreal_and_a_line_in_gltf() {
    let folder = Folder::new();
    let point = |[x, y, z]: [f64; 3]| json!({ "position": { "x": x, "y": y, "z": z }, "radius": 0.5, "speed": 7 });
    let points = [[0.0, 1.0, 0.0], [0.0, 1.0, 4.0], [4.0, 1.0, 4.0], [4.0, 5.0, 4.0]].map(point);
    let preset = changed("air", &[("/currents", json!([{ "name": "bend", "shape": "smooth", "points": points }]))]);
    ["godot", "unreal", "gltf"].into_iter().for_each(|target| drop(folder.export("sky", &preset, target)));
    // With even gaps, a Catmull-Rom tangent is half of the way from the point before to the one after.
    let curve =
        numbers_in(property(&folder.read("out/curves/sky_current_bend.tres"), "\"points\": PackedVector3Array"));
    let second = [-2.0 / 3.0, 0.0, -2.0 / 3.0, 2.0 / 3.0, 0.0, 2.0 / 3.0, 0.0, 1.0, 4.0];
    assert_eq!(curve.len(), 36);
    curve[9..18].iter().zip(second).for_each(|(&actual, wanted)| near(actual, wanted, 1e-6));
    let rows = table(&folder.read("out/DT_sky_bend.csv"));
    assert_eq!(rows[0], ["Name", "Position", "ArriveTangent", "LeaveTangent", "Radius", "Speed"]);
    assert_eq!(rows[3], ["Point_2", "(X=400,Y=400,Z=100)", "(X=200,Y=0,Z=200)", "(X=200,Y=0,Z=200)", "50", "700"]);
    let file = gltf::Gltf::open(folder.path("out/sky.glb")).unwrap();
    let line = file
        .nodes()
        .find(|node| node.name() == Some("current.bend"))
        .unwrap()
        .mesh()
        .unwrap()
        .primitives()
        .next()
        .unwrap();
    assert_eq!((line.mode(), line.bounding_box().max[1]), (gltf::mesh::Mode::LineStrip, 5.0));
}

fn clip_names(model: &Model) -> Vec<&str> {
    model.clips.iter().map(|clip| clip.name()).collect()
}

fn keyed_joints(folder: &Folder, file: &str, clip: &str) -> Vec<String> {
    let file = gltf::Gltf::open(folder.path(file)).unwrap();
    let clip = file.animations().find(|animation| animation.name() == Some(clip)).unwrap();
    clip.channels().map(|channel| channel.target().node().name().unwrap().to_owned()).collect()
}

#[test]
fn one_glb_has_the_characters_own_clips_and_all_that_was_authored_for_it() {
    let (folder, mut preset) = (Folder::new(), presets::gait_set());
    // A table that is far from the sweep's own even rate shows that it is the table that is baked.
    let rows = json!([{ "degrees": 0, "frame": 0 }, { "degrees": 90, "frame": 60 }, { "degrees": 180, "frame": 360 }]);
    preset["aim"] = changed("aim", &[("/table", rows)])["aim"].clone();
    ["blendspace", "hierarchy"].into_iter().for_each(|name| preset[name] = example(name)[name].clone());
    let glbs: Vec<String> =
        folder.export("hero", &preset, "gltf").into_iter().filter(|path| path.ends_with(".glb")).collect();
    assert_eq!(glbs, ["out/hero.glb", "out/hero_hierarchy.glb"]);
    let character = Asset::new(read_model(&folder.path("out/hero.glb")).unwrap());
    let (model, names) = (&character.model, clip_names(&character.model));
    let exported = folder.json("out/hero.json")["blendspace"].clone();
    let named = |list: &Value, kind: &str| {
        list.as_array().unwrap().iter().map(|own| format!("{kind}.{}", own["name"].as_str().unwrap())).collect()
    };
    let fixed = ["walk", "walk.locked", "run.stride", "boost", "take.locomotion", "take.aim", "take.blendspace"]
        .map(String::from)
        .to_vec();
    for name in [named(&exported["poses"], "pose"), named(&exported["fidgets"]["list"], "fidget"), fixed].concat() {
        assert!(names.contains(&name.as_str()), "{name} is not among {names:?}");
    }
    let at = |clip: &str, time: f32, joint: &str| {
        posed(&model.skeleton, Some(&model.clips[model.clip_index(clip).unwrap()]), time)
            [model.skeleton.find(joint).unwrap()]
    };
    near(at("aim.calibrated", 3.0, "gun").transform_vector3(Vec3::Z).angle_between(Vec3::Y).to_degrees(), 30.0, 0.1);
    let [masked, base] = ["aim.calibrated.masked", "jog.base"].map(|clip| keyed_joints(&folder, "out/hero.glb", clip));
    let has = |joints: &[String], name: &str| joints.iter().any(|joint| joint == name);
    assert!(has(&masked, "upper_arm.R") && !has(&masked, "hips") && has(&base, "hips") && !has(&base, "upper_arm.R"));
    for (gait, speed) in [("walk.stride", 1.4), ("run.stride", 5.0)] {
        let clip = &model.clips[model.clip_index(gait).unwrap()];
        near(character.measure(clip, &Staging::default(), None).velocity.unwrap().length(), speed, 0.02 * speed);
        assert!(at(gait, 0.0, "foot.L").abs_diff_eq(at(gait, clip.duration(), "foot.L"), 1e-4));
    }
    // A pose's clip is its offsets over rest, and all poses key the same tracks.
    let first = &exported["poses"][0];
    let offset = first["joints"].as_array().unwrap().iter().find(|offset| offset["joint"] == "hips").unwrap();
    let (hips, mut pose) = (model.skeleton.find("hips").unwrap(), animtune::runtime::pose::Pose::rest(&model.skeleton));
    let clips = [0, 5].map(|index| format!("pose.{}", exported["poses"][index]["name"].as_str().unwrap()));
    model.clips[model.clip_index(&clips[0]).unwrap()].sample(0.0, &mut pose);
    near(
        pose.local(hips).translation.y - model.skeleton.joints()[hips].rest.translation.y,
        offset["translation"]["y"].as_f64().unwrap(),
        1e-5,
    );
    assert_eq!(keyed_joints(&folder, "out/hero.glb", &clips[0]), keyed_joints(&folder, "out/hero.glb", &clips[1]));

    folder.write("bare.json", changed("locomotion", &[("/authoring/model", json!("lost.glb"))]).to_string());
    folder.run(&["export", "bare.json", "--to", "gltf", "-o", "none"]).fails(1, &["no model that opens"]);
    assert!(!folder.path("none").exists());
}

#[test]
fn vectors_hold_what_the_preview_shows() {
    let folder = Folder::new();
    for name in EXAMPLES {
        let (file, preset) = (format!("{name}.json"), example(name));
        assert_eq!(folder.export(name, &preset, "json"), [format!("out/{file}")]);
        let (rows, preview) = (
            table(&folder.read(&format!("out/vectors/{name}.{}.csv", section_of(&preset)))),
            folder.run(&["simulate", &file]).ok(),
        );
        let (names, preview, mut time) = (table(&preview.out).remove(0), table(&preview.out), 0.0);
        // The last step at each frame's time is what that frame shows.
        let mut by_frame = std::collections::BTreeMap::new();
        for row in &rows[1..] {
            time += row[0].parse::<f64>().unwrap() * 60.0;
            by_frame.extend(((time - time.round()).abs() < 1e-3).then_some((time.round() as usize, row)));
        }
        for (frame, shown) in preview[1..].iter().enumerate() {
            for (column, output) in
                rows[0].iter().enumerate().filter_map(|(column, name)| Some((column, name.strip_prefix("out.")?)))
            {
                let shown: f64 = shown[names.iter().rposition(|name| name == output).unwrap()].parse().unwrap();
                let gap = (by_frame[&frame][column].parse::<f64>().unwrap() - shown).abs();
                assert!(
                    gap < 1e-3 || (output.ends_with("phase") && gap > 0.999),
                    "{name}: {output} at frame {frame}: {gap}"
                );
            }
        }
    }
}

#[test]
fn an_export_replaces_only_what_it_wrote_and_writes_nothing_if_a_file_is_in_the_way() {
    let folder = Folder::new();
    let stamp = |path: &str| folder.path(path).metadata().unwrap().modified().unwrap();
    let export = |target: &str| folder.run(&["export", "hero.json", "--to", target, "-o", "out"]);
    let files = folder.export("hero", &example("aim"), "unity");
    for kind in ["Runtime", "Unity", "Editor"] {
        for source in in_repository("engines/unity").join(kind).read_dir().unwrap() {
            assert!(files.contains(&format!("out/Animtune/{kind}/{}", source.unwrap().file_name().display())));
        }
    }
    let (script, guide) = ("out/Animtune/Runtime/Hop.cs", "out/README-animtune-unity.md");
    let before = stamp(script);
    folder.write("out/vectors/hero.aim.csv", folder.read("out/vectors/hero.aim.csv").replace('\n', "\r\n"));
    folder.export("hero", &changed("aim", &[("/stride", json!(3))]), "unity");
    assert_eq!((stamp(script), folder.json("out/hero.json")["aim"]["stride"].clone()), (before, json!(3.0)));

    folder.write("hero.json", changed("aim", &[("/stride", json!(4))]).to_string());
    for (path, mine) in [(script, "// mine"), (guide, "mine"), ("out/hero.json", "{}")] {
        let theirs = folder.read(path);
        folder.write(path, mine);
        export("unity").fails(1, &[path, "changed since it was exported"]);
        assert_eq!(folder.read(path), mine);
        folder.write(path, theirs);
        assert_eq!(folder.json("out/hero.json")["aim"]["stride"], 3.0);
    }
    folder.write("out/hero.glb", "mine");
    export("gltf").fails(1, &["hero.glb", "did not write"]);
    folder.write("out/README-animtune-json.md", "mine");
    mentions(export("json").ok().err, &["README-animtune-json.md", "not written"]);
    assert_eq!(
        (folder.read("out/README-animtune-json.md").as_str(), &folder.json("out/hero.json")["aim"]["stride"]),
        ("mine", &json!(4.0))
    );

    // A model that an export wrote, and that the preset has since taken as its own.
    folder.export("copy", &example("aim"), "gltf");
    folder.write("copy.json", changed("aim", &[("/authoring/model", json!("out/copy.glb"))]).to_string());
    folder.run(&["export", "copy.json", "--to", "gltf", "-o", "out"]).fails(1, &["own model"]);
}

#[test]
fn sections_can_be_picked_and_files_listed_first() {
    let (folder, mut preset) = (Folder::new(), example("aim"));
    preset["air"] = example("air")["air"].clone();
    folder.write("both.json", preset.to_string());
    let args = ["export", "both.json", "--to", "unreal", "-o", "out", "--section"];
    let listed = folder.run(&[&args[..], &["aim", "--dry-run"]].concat()).ok().out;
    assert_eq!(
        listed,
        "out/both.json\nout/CT_both_aim.csv\nout/README-animtune-unreal.md\nout/vectors/both.aim.csv\nout/vectors/.gdignore\n"
    );
    assert!(!folder.path("out").exists());
    assert_eq!(folder.run(&[&args[..], &["aim"]].concat()).ok().out, listed);
    assert_eq!(folder.json("out/both.json")["sections"], json!(["aim"]));
    folder.run(&[&args[..], &["easing"]].concat()).fails(1, &["no easing section"]);
}

const HOSTILE: [&str; 9] =
    ["../../up", "..\\up", "=cmd|' /C calc'!A0", "-2+3", "a\"]\n[sub_resource x]\\", "CON", "Twin", "twin", "風 ✓,;"];

#[test]
fn names_that_users_typed_stay_text_and_stay_in_the_folder() {
    let (folder, mut preset) = (Folder::new(), example("air"));
    let long = "é".repeat(300);
    let names = || HOSTILE.into_iter().chain([long.as_str()]);
    let current = preset["air"]["currents"][0].clone();
    preset["air"]["currents"] = names().map(|name| json!({ "name": name, "points": current["points"] })).collect();
    preset["easing"] =
        json!({ "motions": names().map(|name| json!({ "name": name, "channels": [{}] })).collect::<Vec<_>>() });
    for target in ["godot", "unreal", "gltf", "unity"] {
        let files = folder.export("a b", &preset, target);
        let distinct: std::collections::HashSet<String> = files.iter().map(|path| path.to_lowercase()).collect();
        assert_eq!(distinct.len(), files.len());
        for path in files {
            let is_plain = |c: char| c.is_alphanumeric() || "/._- ".contains(c);
            assert!(
                path.starts_with("out/") && !path.contains("..") && path.chars().all(is_plain) && path.len() < 150,
                "{path}"
            );
            if path.ends_with(".csv") {
                let is_formula = |cell: &String| cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
                assert!(!table(&folder.read(&path)).concat().iter().any(is_formula), "{path}");
            } else if path.ends_with(".tres") {
                let text = folder.read(&path);
                assert_eq!(text.lines().filter(|line| line.starts_with('[')).count(), 2, "{text}");
                assert!(serde_json::from_str::<String>(property(&text, "resource_name = ")).is_ok(), "{text}");
            }
        }
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
    assert!(table(&folder.read("out/vectors/a b.easing.csv"))[0].contains(&format!("in.play.{}", HOSTILE[4])));
}
