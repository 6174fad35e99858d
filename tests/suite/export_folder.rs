//! Several presets, and a preset's earlier exports, in one folder.

use crate::support::{
    Folder, Ran, mentions,
    presets::{changed, example},
    ui::Ui,
};
use eframe::egui::{Event, Key, Modifiers};
use serde_json::json;

fn export(folder: &Folder, preset: &str, target: &str) -> Ran {
    folder.run(&["export", preset, "--to", target, "-o", "out"])
}

fn hero_and_ogre() -> Folder {
    let folder = Folder::new();
    folder.write("hero/moves.json", changed("aim", &[("/stride", json!(2))]).to_string());
    folder.write("ogre/moves.json", changed("aim", &[("/stride", json!(5))]).to_string());
    folder
}

#[test]
fn an_export_does_not_replace_that_of_another_preset_with_the_same_file_name() {
    let folder = hero_and_ogre();
    let stride = || folder.json("out/moves.json")["aim"]["stride"].clone();
    export(&folder, "hero/moves.json", "unity").ok();
    for target in ["json", "unity", "godot"] {
        export(&folder, "ogre/moves.json", target).fails(1, &["another preset, ../hero/moves.json", "rename"]);
    }
    let mut ui = Ui::start(&folder, &[&folder.path("ogre/moves.json")]);
    ui.command(Key::E);
    ui.set("Export folder", folder.path("out").to_str().unwrap());
    ui.shows("another preset, ../hero/moves.json");
    ui.click("Export");
    assert_eq!(stride(), 2.0);

    // The same preset by another path, and another name, are welcome.
    let ledger = folder.read("out/.animtune-files");
    assert_eq!(export(&folder, "ogre/../hero/moves.json", "unity").ok().err, "");
    assert_eq!(folder.read("out/.animtune-files"), ledger);
    folder.write("ogre/stomps.json", folder.read("ogre/moves.json"));
    assert_eq!(export(&folder, "ogre/stomps.json", "unity").ok().err, "");

    std::fs::remove_file(folder.path("out/moves.json")).unwrap();
    export(&folder, "ogre/moves.json", "json").ok();
    assert_eq!(stride(), 5.0);
    export(&folder, "hero/moves.json", "unity").fails(1, &["../ogre/moves.json"]);
}

#[test]
fn replacing_an_export_whose_preset_cannot_be_found_is_a_warning() {
    let folder = hero_and_ogre();
    export(&folder, "hero/moves.json", "json").ok();
    std::fs::rename(folder.path("hero"), folder.path("knight")).unwrap();
    mentions(export(&folder, "ogre/moves.json", "json").ok().err, &["replaces the export of ../hero/moves.json"]);
    assert_eq!(export(&folder, "ogre/moves.json", "json").ok().err, "");

    // The first release listed only fingerprints.
    let mut ledger = folder.json("out/.animtune-files");
    ledger.as_object_mut().unwrap().remove("/exports").unwrap();
    folder.write("out/.animtune-files", ledger.to_string());
    let mut knight = folder.json("knight/moves.json");
    knight["name"] = json!("Knight");
    folder.write("knight/moves.json", knight.to_string());
    mentions(export(&folder, "knight/moves.json", "unreal").ok().err, &["a preset with another name"]);
}

#[test]
fn files_that_an_export_no_longer_writes_are_named_until_they_are_deleted() {
    let folder = Folder::new();
    folder.export("other", &example("air"), "godot");
    folder.export("sky", &changed("air", &[("/currents/0/name", json!("lift"))]), "unreal");
    folder.export("sky", &changed("air", &[("/currents/0/name", json!("lift"))]), "godot");
    folder.write("sky.json", changed("air", &[("/currents/0/name", json!("gale"))]).to_string());
    let stale = "out/curves/sky_current_lift.tres";
    // With a library named, there is no warning of one where the addon has not been built.
    folder.write("any.so", "library");
    let for_godot = |more: &[&str]| {
        folder.run(&[&["export", "sky.json", "--to", "godot", "-o", "out", "--godot-library", "any.so"], more].concat())
    };
    for ran in [for_godot(&["--dry-run"]), for_godot(&[]), for_godot(&[])] {
        mentions(&ran.err, &[stale, "earlier export"]);
        assert_eq!(ran.ok().err.lines().count(), 1);
    }
    let mut ui = Ui::start(&folder, &[&folder.path("sky.json")]);
    ui.command(Key::E);
    ui.click("Godot 4");
    ui.set("Export folder", folder.path("out").to_str().unwrap());
    ui.shows("curves/sky_current_lift.tres: left from an earlier export");
    std::fs::remove_file(folder.path(stale)).unwrap();
    assert_eq!(for_godot(&[]).ok().err, "");

    std::fs::rename(folder.path("other.json"), folder.path("renamed.json")).unwrap();
    mentions(
        export(&folder, "renamed.json", "godot").ok().err,
        &["out/other.json", "../other.json, which is no longer there"],
    );
}

#[test]
fn an_export_that_fails_while_quitting_holds_the_window_open() {
    let folder = Folder::new();
    let preset = folder.write("hero.json", example("aim").to_string());
    let mut ui = Ui::start(&folder, &[&preset]);
    ui.command(Key::E);
    ui.click("Export on every save");
    ui.click("Export");
    folder.write("export/hero.json", "mine");
    // Both in one frame, so that the export cannot have ended before the quit.
    for key in [Key::S, Key::Q] {
        let pressed =
            Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::COMMAND };
        ui.0.input_mut().events.push(pressed);
    }
    ui.settle();
    ui.shows("The export failed");
    ui.shows("changed since it was exported");
    ui.click("Stay");
    assert!(!ui.has("Quit anyway"));
}
