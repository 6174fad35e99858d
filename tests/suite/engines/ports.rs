//! The C# runtime under Mono, and the GDScript under gdtoolkit.

use super::{STRICT, everything, numbers, run, unity::harness};
use crate::support::{
    Folder, mentions, near,
    presets::{self, EXAMPLES, changed, example, section_of},
    shared,
};
use animtune::{
    preset::{Preset, SectionSettings},
    runtime::{
        AimController, AirController, BlendspaceController, Controller, EasingController, HierarchyController,
        LocomotionController,
    },
};
use serde_json::{Value, json};

#[test]
#[ignore = "needs Mono"]
fn the_c_sharp_runtime_replays_every_vector_and_fails_on_a_changed_one() {
    let folder = Folder::new();
    let files: Vec<String> =
        everything().iter().map(|(name, preset)| folder.export(name, preset, "unity").remove(0)).collect();
    run(&folder, "mcs", &[&STRICT[..], &["-define:ANIMTUNE_SELF_CHECK", "-out:check.exe"]].concat()).ok();
    for flag in ["-O=float32", "-O=-float32"] {
        let args: Vec<&str> = [flag, "check.exe"].into_iter().chain(files.iter().map(String::as_str)).collect();
        let said = run(&folder, "mono", &args).ok().out;
        assert_eq!(said.lines().filter(|line| line.starts_with("ok: ")).count(), files.len());
        let worst =
            said.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).fold(0.0, f64::max);
        println!("figure: with {flag}, {} presets differ by at most {worst:e}", files.len());
        assert!(worst <= 1e-3);
    }
    folder.export("hero", &example("character"), "unity");
    mentions(
        run(&folder, "mono", &["check.exe", "out/hero.json"]).ok().out,
        &["ok: locomotion", "ok: aim", "skipped: character"],
    );
    for name in EXAMPLES {
        let path = format!("out/vectors/{name}.{}.csv", section_of(&example(name)));
        let mut rows: Vec<String> = folder.read(&path).lines().map(String::from).collect();
        let (start, last) = rows[101].rsplit_once(',').unwrap();
        rows[101] = format!("{start},{}", last.parse::<f64>().unwrap() + 0.002);
        folder.write(&path, rows.join("\r\n"));
        run(&folder, "mono", &["check.exe", &format!("out/{name}.json")]).fails(1, &["step 100", "should be"]);
    }
    folder.write("out/cut.json", &folder.read("out/aim.json")[..300]);
    folder.write("out/new.json", folder.read("out/aim.json").replace("\"version\": 1", "\"version\": 2"));
    folder.write("out/wrong.json", folder.read("out/aim.json").replace("\"stride\": 2.25", "\"stride\": \"long\""));
    folder.write("out/vectors/wrong.aim.csv", folder.read("out/vectors/aim.aim.csv"));
    let causes = ["cut short", "newer runtime", "aim.stride: it must be a number", "for editing"];
    run(&folder, "mono", &["check.exe", "out/cut.json", "out/new.json", "out/wrong.json", "aim.json"])
        .fails(1, &causes);
}

#[test]
#[ignore = "needs Mono"]
fn the_c_sharp_runtime_keeps_its_state_through_a_retune_as_the_rust_one_does() {
    fn retuned<C: Controller<Settings: SectionSettings>>(vectors: &str, [first, second]: [&Preset; 2]) -> String {
        let (mut controller, mut rows) =
            (C::from_preset(first).unwrap(), vectors.lines().map(String::from).collect::<Vec<_>>());
        let (inputs, half) = (controller.input_channels().len(), (rows.len() - 1) / 2);
        for (step, row) in rows[1..].iter_mut().enumerate() {
            let given: Vec<&str> = row.split(',').take(1 + inputs).collect();
            let (cells, mut values) = (given.iter().map(|cell| cell.parse().ok()).collect::<Vec<_>>(), Vec::new());
            (step == half).then(|| controller.retune(C::Settings::of(second).unwrap()).unwrap());
            controller.step(&controller.input_from(&cells[1..]), cells[0].unwrap());
            controller.write_output(&mut values);
            *row = format!("{},{}", given.join(","), values.iter().map(f32::to_string).collect::<Vec<_>>().join(","));
        }
        rows.join("\n")
    }
    type Retuned = fn(&str, [&Preset; 2]) -> String;
    let folder = harness();
    for (name, pointer, value, retuned) in [
        ("locomotion", "/segments/1/slope", 0.5, retuned::<LocomotionController> as Retuned),
        ("aim", "/stride", 1.0, retuned::<AimController>),
        ("blendspace", "/axes/0/half_life", 0.5, retuned::<BlendspaceController>),
        ("air", "/gravity", 5.0, retuned::<AirController>),
        ("hierarchy", "/parts/1/top_speed", 20.0, retuned::<HierarchyController>),
        ("easing", "/hop/seconds", 1.1, retuned::<EasingController>),
    ] {
        let both = [example(name), changed(name, &[(pointer, json!(value))])];
        let files = [(name, &both[0]), ("other", &both[1])]
            .map(|(name, preset)| folder.export(name, preset, "unity").remove(0));
        let (path, both) =
            (format!("out/vectors/{name}.{name}.csv"), both.map(|json| Preset::from_json(&json.to_string()).unwrap()));
        let args = ["harness.exe", "retune", &files[0], name, &files[1]];
        assert!(run(&folder, "mono", &args).err.contains("should be"), "the retune of {name} changes nothing");
        folder.write(&path, retuned(&folder.read(&path), both.each_ref()));
        run(&folder, "mono", &args).ok();
    }
}

#[test]
#[ignore = "needs Mono"]
fn the_c_sharp_runtime_turns_a_line_into_a_set_and_back_as_the_rust_one_does() {
    let folder = Folder::new();
    let presets = [("line", example("locomotion")), ("set", presets::gait_set())];
    let [line, set] = presets.map(|(name, preset)| folder.export(name, &preset, "unity").remove(0));
    let source = r#"class Retuning { static void Main(string[] files) {
        var controller = new Animtune.LocomotionController(new Animtune.Preset(System.IO.File.ReadAllText(files[0])));
        foreach (string file in files) {
            controller.Retune(new Animtune.Preset(System.IO.File.ReadAllText(file)));
            controller.Step(3, 0.05f);
            var values = new float[controller.OutputNames.Length];
            controller.WriteOutput(values);
            var culture = System.Globalization.CultureInfo.InvariantCulture;
            System.Console.WriteLine(string.Join(" ", System.Array.ConvertAll(values, value => value.ToString(culture))));
        } } }"#;
    folder.write("Retuning.cs", source);
    run(&folder, "mcs", &[&STRICT[..], &["Retuning.cs", "-out:retuning.exe"]].concat()).ok();
    let rows = numbers(&run(&folder, "mono", &["retuning.exe", &line, &set, &line]).ok().out);
    assert_eq!(rows.len(), 3);
    let settings = |file: &str| Preset::from_json(&folder.read(file)).unwrap().locomotion.unwrap();
    let mut controller = LocomotionController::new(&settings(&line)).unwrap();
    for (file, row) in [&line, &set, &line].into_iter().zip(rows) {
        controller.retune(&settings(file)).unwrap();
        near(controller.step(&animtune::runtime::LocomotionInput::new(3.0), 0.05).weights[0], 0.0, 1e-3);
        let mut values = Vec::new();
        controller.write_output(&mut values);
        assert_eq!(values.len(), row.len());
        values.into_iter().zip(row).for_each(|(wanted, value)| near(value, wanted.into(), 1e-3));
    }
}

#[test]
#[ignore = "needs Mono and ANIMTUNE_SHARED"]
fn the_c_sharp_runtime_agrees_far_from_the_origin_and_among_five_hundred_poses() {
    let folder = Folder::new();
    let read = |name: &str| -> Value {
        serde_json::from_slice(&std::fs::read(shared(&format!("faults/presets/{name}.json"))).unwrap()).unwrap()
    };
    let mut far = read("far_rider");
    let columns = ["time", "stick_z", "place_x", "place_y", "place_z"];
    let rows = json!([
        [0, 0.25, null, null, null],
        [10, 0.25, 50, 2, 10000],
        [10, 0, null, null, null],
        [13, 0, null, null, null]
    ]);
    far["air"]["authoring"] = json!({ "take": { "columns": columns, "rows": rows } });
    folder.export("far", &far, "unity");
    folder.export("crowd", &read("scattered_500"), "unity");
    run(&folder, "mcs", &[&STRICT[..], &["-define:ANIMTUNE_SELF_CHECK", "-out:check.exe"]].concat()).ok();
    mentions(
        run(&folder, "mono", &["check.exe", "out/far.json", "out/crowd.json"]).ok().out,
        &["ok: air", "ok: blendspace"],
    );
}

#[test]
#[ignore = "needs gdtoolkit"]
fn the_gdscript_passes_gdtoolkit_and_the_godot_export_has_a_runtime_that_compiles() {
    let folder = Folder::new();
    folder.export("hero", &presets::gait_set(), "godot");
    run(&folder, "gdlint", &["out/animtune_locomotion.gd"]).ok();
    run(&folder, "gdformat", &["--check", "out/animtune_locomotion.gd"]).ok();
    run(&folder, "mcs", &[&STRICT[..], &["-define:GODOT", "-target:library", "-out:godot.dll"]].concat()).ok();
}
