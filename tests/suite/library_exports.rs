//! What the exports for C, Unity and Bevy lay out. [`engines`](crate::engines) runs the first two.

use crate::{
    character::hero,
    support::{presets::*, *},
};
use animtune::{
    assets::{RUNNER, read_model},
    export::c,
};

fn export(folder: &Folder, target: &str, libraries: &[&str]) -> Ran {
    let mut args = vec!["export", "hero.json", "--to", target, "-o", "out"];
    for library in libraries {
        folder.write(library, library);
        args.extend(["--c-library", library]);
    }
    folder.run(&args)
}

#[test]
fn the_c_export_has_the_header_the_example_the_data_and_each_kind_of_library() {
    let folder = hero(&[RUNNER]);
    assert_eq!(export(&folder, "c", &["a.so", "b.dll", "b.dll.lib", "c.LIB", "d.a"]).ok().err, "");
    let copies = ["libanimtune.so", "animtune.dll", "animtune.dll.lib", "animtune.lib", "libanimtune.a"];
    assert_eq!(copies.map(|name| folder.read(&format!("out/{name}"))), ["a.so", "b.dll", "b.dll.lib", "c.LIB", "d.a"]);
    for name in
        ["animtune.h", "example.c", "hero.json", "hero.body", "vectors/hero.character.csv", "README-animtune-c.md"]
    {
        assert!(folder.path("out").join(name).is_file(), "{name}");
    }
    export(&folder, "c", &["a.zip"]).fails(1, &["a.zip", "a .a or a .lib"]);
    export(&folder, "c", &["a.so", "b.so"]).fails(1, &["b.so", "name one"]);

    let warning = |output: &str| {
        let mut warnings = Vec::new();
        assert!(c::files(&[], &[], &folder.path(output), &mut warnings).unwrap().is_empty());
        warnings.concat()
    };
    mentions(warning("new"), &["cargo build --release --manifest-path engines/c/library/Cargo.toml"]);
    assert_eq!(warning("out"), "");
}

#[test]
fn the_unity_export_is_a_package_with_a_body_that_unity_loads_and_the_library() {
    let folder = hero(&[RUNNER]);
    assert_eq!(export(&folder, "unity", &["a.dll"]).ok().err, "");
    assert_eq!(folder.read("out/Animtune/Plugins/animtune.dll"), "a.dll");
    let bytes = |name: &str| std::fs::read(folder.path(name)).unwrap();
    assert_eq!(bytes("out/hero.body.bytes"), bytes("out/hero.body"));
    let runtime = folder.json("out/Animtune/Animtune.Runtime.asmdef");
    let editor = folder.json("out/Animtune/Editor/Animtune.Editor.asmdef");
    assert_eq!((&editor["references"][0], &editor["includePlatforms"][0]), (&runtime["name"], &"Editor".into()));
    assert_eq!(folder.json("out/Animtune/package.json")["version"], env!("CARGO_PKG_VERSION"));
    export(&folder, "unity", &["a.a"]).fails(1, &["a .so, a .dll or a .dylib"]);
}

#[test]
fn a_unity_folder_that_holds_the_users_own_script_is_not_made_a_package() {
    let folder = hero(&[RUNNER]);
    folder.write("out/Animtune/Unity/MyAim.cs", "class MyAim { Player player; }");
    mentions(export(&folder, "unity", &["a.so"]).ok().err, &["MyAim.cs", "not made a package"]);
    assert!(!folder.path("out/Animtune/Animtune.Runtime.asmdef").exists());
    std::fs::rename(folder.path("out/Animtune/Unity/MyAim.cs"), folder.path("out/MyAim.cs")).unwrap();
    assert_eq!(export(&folder, "unity", &["a.so"]).ok().err, "");
    assert!(folder.path("out/Animtune/Animtune.Runtime.asmdef").exists());
}

#[test]
fn the_bevy_export_has_a_model_for_a_character_or_a_locomotion_and_says_when_it_has_none() {
    let folder = Folder::new();
    for (name, preset) in [("hero", example("character")), ("gaits", gait_set())] {
        let files = folder.export(name, &preset, "bevy");
        assert!(files.contains(&format!("out/{name}.body")), "{files:?}");
        let model = read_model(folder.path(&format!("out/{name}.bevy.glb")).to_str().unwrap()).unwrap();
        assert!(model.skeleton.find("hips").is_some() && !model.parts.is_empty());
    }
    folder.write("sky.json", example("air").to_string());
    mentions(folder.run(&["export", "sky.json", "--to", "bevy", "-o", "out"]).ok().err, &["no character"]);
}
