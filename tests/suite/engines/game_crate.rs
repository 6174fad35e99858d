//! Exports in a crate of its own, as a game links the library.

use super::{numbers, run};
use crate::{
    character,
    measure::corpus,
    support::{Folder, in_repository, mentions},
};
use animtune::glam::Vec3;

const GAME_TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/game");

/// A crate outside the checkout, which has animtune by a git URL with only these features.
fn game_crate(source: &str, features: &str) -> Folder {
    let folder = Folder::new();
    let root = in_repository("");
    // A repository of the files as they stand, committed or not.
    let listed =
        run(&folder, "git", &["-C", root.to_str().unwrap(), "ls-files", "--cached", "--others", "--exclude-standard"])
            .ok()
            .out;
    for file in listed.lines().filter(|file| root.join(file).is_file()) {
        folder.write(&format!("animtune/{file}"), std::fs::read(root.join(file)).unwrap());
    }
    let author = [
        "-C",
        "animtune",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ];
    for command in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "All"]] {
        run(&folder, "git", &[&author[..], command].concat()).ok();
    }
    let url = format!("file://{}", folder.path("animtune").display());
    let dependency = format!("animtune = {{ git = {url:?}, default-features = false, features = [{features}] }}");
    folder.write(
        "Cargo.toml",
        format!("[package]\nname = \"game\"\nedition = \"2024\"\n\n[dependencies]\nallocation-counter = \"0.8\"\n{dependency}\n"),
    );
    folder.write("src/main.rs", source);
    folder
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED and git, and builds a crate"]
fn a_crate_of_its_own_poses_exported_characters_as_simulate_does() {
    let game = game_crate(include_str!("../../engines/character_game.rs"), "");
    // It starts, curves up past its fastest gait and down again, and stops.
    let mut take = "time,velocity_x,velocity_z,yaw\n".to_owned();
    for frame in 0..=720 {
        let time = f64::from(frame) / 60.0;
        let (speed, yaw) = (6.5 * (time * std::f64::consts::PI / 11.0).sin().max(0.0).powi(2), 40.0 * time);
        take += &format!("{time},{},{},{yaw}\n", speed * yaw.to_radians().sin(), speed * yaw.to_radians().cos());
    }
    for files in [vec![corpus("gltf/mannequin.glb")], character::pab_files().to_vec()] {
        let folder = character::hero(&files.iter().map(String::as_str).collect::<Vec<_>>());
        folder.run(&["export", "hero.json", "--to", "json", "-o", "data"]).ok();
        folder.write("data/take.csv", &take);
        let model = character::baked(&folder, &["--input", "data/take.csv", "--travel"]);
        let data = folder.path("data");
        let frames = numbers(
            &run(&game, env!("CARGO"), &["run", "-q", "--target-dir", GAME_TARGET, data.to_str().unwrap()]).ok().out,
        );
        assert_eq!((frames.len(), frames[0].len()), (721, 3 * (model.skeleton.joints().len() - 1)));
        let mut worst = 0.0_f32;
        for (frame, joints) in frames.iter().enumerate() {
            let wanted = animtune::analysis::posed(&model.skeleton, model.clips.first(), (frame as f64 / 60.0) as f32);
            for (place, matrix) in joints.chunks(3).zip(wanted) {
                worst = worst.max(Vec3::from_slice(place).distance(matrix.translation.into()));
            }
        }
        println!("figure: {} is within {:.4} mm of simulate's", files[0], 1e3 * worst);
        assert!(worst < 1e-4);
    }
}

#[test]
#[ignore = "needs git, and builds a crate"]
fn a_crate_of_its_own_plays_an_export_through_a_git_url_with_no_gui_crate() {
    let folder = game_crate(include_str!("../../engines/game.rs"), "\"watch\"");
    let preset = in_repository("presets/locomotion.json");
    folder.run(&["export", preset.to_str().unwrap(), "--to", "json", "-o", "data"]).ok();
    mentions(run(&folder, env!("CARGO"), &["run", "-q", "--target-dir", GAME_TARGET]).ok().out, &["played"]);
    let tree = run(&folder, env!("CARGO"), &["tree", "--prefix", "none"]).ok().out;
    for gui in ["eframe", "egui", "epaint", "three-d", "rfd", "winit", "glow", "glutin", "wgpu", "x11", "wayland"] {
        assert!(tree.contains("glam") && !tree.contains(gui), "{tree}");
    }
}
