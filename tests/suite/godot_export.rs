//! What an export for Godot writes. [`godot`](crate::godot) loads it in the engine.

use crate::{
    character::hero,
    support::{presets::*, *},
};
use animtune::{
    assets::{RUNNER, read_model},
    export::godot::addon,
};

fn export(folder: &Folder, more: &[&str]) -> Ran {
    folder.write("built/any.so", "library");
    let args = ["export", "hero.json", "--to", "godot", "-o", "out", "--godot-library", "built/any.so"];
    folder.run(&[&args, more].concat())
}

#[test]
fn a_named_library_is_copied_and_one_that_is_missing_is_named() {
    let folder = hero(&[RUNNER]);
    folder.write("built/other.dll", "for Windows");
    assert_eq!(export(&folder, &["--godot-library", "built/other.dll"]).ok().err, "");
    assert_eq!(folder.read("out/addons/animtune/libanimtune_godot.so"), "library");
    assert_eq!(folder.read("out/addons/animtune/animtune_godot.dll"), "for Windows");
    mentions(folder.read("out/addons/animtune/animtune.gdextension"), &["libanimtune_godot.so", "animtune_godot.dll"]);
    export(&folder, &["--godot-library", "lost.dylib"]).fails(1, &["lost.dylib"]);
    export(&folder, &["--godot-library", "hero.json"]).fails(1, &["a .so, a .dll or a .dylib"]);
}

#[test]
fn with_no_library_there_is_no_addon_and_a_warning_gives_the_command() {
    let folder = Folder::new();
    let find = || {
        let mut warnings = Vec::new();
        let files = addon::files(&[], &[folder.path("built")], &folder.path("out"), &mut warnings).unwrap();
        (files.len(), warnings.concat())
    };
    assert_eq!(find().0, 0);
    mentions(find().1, &["cargo build --release --manifest-path engines/godot/extension/Cargo.toml"]);
    assert!(in_repository("engines/godot/extension/Cargo.toml").is_file());
    folder.write("out/addons/animtune/animtune_godot.dll", "a teammate's");
    assert_eq!(find(), (0, String::new()));
    folder.write("built/libanimtune_godot.so", "library");
    assert_eq!(find(), (2, String::new()));
}

#[test]
fn a_scene_that_the_user_has_changed_is_kept_and_does_not_stop_the_export() {
    let folder = hero(&[RUNNER]);
    export(&folder, &[]).ok();
    let own = folder.read("out/hero.tscn") + "; mine\n";
    folder.write("out/hero.tscn", &own);
    for _ in 0..2 {
        assert_eq!(export(&folder, &[]).ok().err, "");
        assert_eq!(folder.read("out/hero.tscn"), own);
    }
    let mut preset = folder.json("hero.json");
    preset["air"] = example("air")["air"].clone();
    folder.write("hero.json", preset.to_string());
    mentions(export(&folder, &[]).ok().err, &["hero.tscn", "your own scene is kept"]);
    assert!(folder.read("out/hero.tscn") == own && folder.json("out/hero.json")["air"].is_object());
}

#[test]
fn a_locomotion_with_no_character_gets_a_body_and_a_scene() {
    let folder = Folder::new();
    folder.write("hero.json", example("locomotion").to_string());
    export(&folder, &[]).ok();
    assert_eq!(folder.json("out/hero.json")["sections"], serde_json::json!(["locomotion"]));
    mentions(folder.read("out/hero.tscn"), &["AnimtuneCharacter", "hero.character.glb"]);
    folder.run(&["check", "out/hero.body"]).ok();
}

#[test]
fn the_surfers_glb_has_its_board_and_no_gun_and_every_target_hides_its_vectors_from_godot() {
    let folder = Folder::new();
    folder.export("surfer", &example("blendspace"), "gltf");
    let model = read_model(folder.path("out/surfer.glb").to_str().unwrap()).unwrap();
    let has_mesh = |name: &str| model.parts.iter().any(|part| model.skeleton.joints()[part.node].name == name);
    assert!(has_mesh("board") && !has_mesh("gun"));
    for target in ["json", "unity", "godot", "unreal", "c", "bevy", "gltf", "xml"] {
        let folder = Folder::new();
        folder.export("turret", &example("hierarchy"), target);
        assert!(folder.path("out/vectors/.gdignore").is_file(), "{target}");
    }
}
