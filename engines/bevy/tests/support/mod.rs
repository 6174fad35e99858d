//! A headless app over a folder of assets, and the program that fills that folder.

use animtune_bevy::{AnimtunePlugin, Character};
use bevy::world_serialization::WorldSerializationPlugin;
use bevy::{gltf::GltfPlugin, mesh::MeshPlugin, prelude::*, time::TimeUpdateStrategy};
use std::{
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};
use tempfile::TempDir;

fn from_environment(variable: &str, usual: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(std::env::var(variable).unwrap_or(usual.to_owned()))
}

pub fn mannequin() -> PathBuf {
    from_environment("ANIMTUNE_SHARED", "../shared").join("corpus/gltf/mannequin.glb")
}

/// Runs the program that `cargo build` has made at the root, or else `ANIMTUNE`, and gives what it printed.
pub fn animtune(folder: &Path, args: &[&str]) -> String {
    let program = from_environment("ANIMTUNE", "target/debug/animtune");
    let output = Command::new(program).args(args).current_dir(folder).output().expect("animtune has not been built");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A folder with `hero.json`, and its export in `assets`.
pub fn exported(model: &Path) -> TempDir {
    let folder = TempDir::new().unwrap();
    animtune(folder.path(), &["character", model.to_str().unwrap(), "-o", "hero.json"]);
    animtune(folder.path(), &["export", "hero.json", "--to", "bevy", "-o", "assets"]);
    folder
}

/// Its frames last 1 / `fps` seconds, however long they take.
pub fn app(folder: &Path, plugin: AnimtunePlugin, fps: f64) -> App {
    let assets = AssetPlugin { file_path: folder.join("assets").to_str().unwrap().to_owned(), ..default() };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, TransformPlugin, WorldSerializationPlugin))
        .add_plugins((ImagePlugin::default(), MeshPlugin, GltfPlugin::default(), AnimationPlugin, plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / fps)));
    app.finish();
    app.cleanup();
    app
}

pub fn load<A: Asset>(app: &App, path: &str) -> Handle<A> {
    app.world().resource::<AssetServer>().load(path.to_owned())
}

/// A file that is asked for again while it loads is loaded twice, and its scenes are then spawned anew.
pub fn load_gltf(app: &mut App, file: &str) -> Handle<Gltf> {
    let handle = load(app, file);
    update_until(app, file, |world| world.resource::<AssetServer>().is_loaded_with_dependencies(&handle));
    handle
}

pub fn scene(app: &App, file: &str) -> WorldAssetRoot {
    WorldAssetRoot(load(app, &format!("{file}#Scene0")))
}

pub fn hero(app: &App) -> Character {
    Character::new(load(app, "hero.json"), load(app, "hero.body"))
}

pub fn update_until(app: &mut App, what: &str, mut holds: impl FnMut(&mut World) -> bool) {
    let start = Instant::now();
    while !holds(app.world_mut()) {
        assert!(start.elapsed() < Duration::from_secs(120), "still waiting for {what}");
        app.update();
        std::thread::sleep(Duration::from_millis(2));
    }
}
