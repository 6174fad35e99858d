//! Unity's Character component under Mono, through the real C library, which `.ci/run` builds.

use super::{
    numbers, run,
    unity::{harness, scene},
};
use crate::{
    character::{baked, path_of, slides_cm_at, write_take_of_every_stage},
    measure::corpus,
    support::{Folder, Ran, mentions, near},
};
use animtune::{
    assets::{Asset, ModelRef, RUNNER},
    glam::Vec3,
    runtime::pose::Clip,
};
use serde_json::json;

/// Exports a character, and writes a scene with its model and the rows of a take.
fn set_up(folder: &Folder, model: &str) {
    std::fs::remove_file(folder.path("hero.json")).ok();
    folder.run(&["character", model, "-o", "hero.json"]).ok();
    let said = folder.run(&["export", "hero.json", "--to", "unity", "-o", "out"]).ok().err;
    assert!(!said.contains("cargo build"), "{said}");
    let set = write_take_of_every_stage(folder);
    let rows = folder.run(&["simulate", "hero.json", "--input", "take.txt"]).ok().rows();
    let columns: Vec<&String> = rows[0].keys().collect();
    let cell = |value: f64| if value.is_finite() { value } else { 0.0 };
    let cells: Vec<Vec<f64>> = rows.iter().map(|row| columns.iter().map(|&name| cell(row[name])).collect()).collect();
    let asset = Asset::load(&ModelRef::new(model)).unwrap();
    let walk = asset.model.clips.iter().position(|clip| clip.name() == "walk");
    let clips: Vec<Clip> = walk.iter().map(|&walk| asset.motion(walk).clip.clone()).collect();
    let mut scene = scene(&asset.model, &clips);
    scene["set"] = json!(set);
    scene["columns"] = json!(columns);
    scene["rows"] = json!(cells);
    folder.write("scene.json", scene.to_string());
}

fn trial(folder: &Folder, name: &str) -> Ran {
    let mono = ["mono", "harness.exe", name, "out/hero.json", "character", "scene.json"];
    run(folder, "env", &[&["LD_LIBRARY_PATH=out/Animtune/Plugins"][..], &mono].concat()).ok()
}

fn points(numbers: &[f32]) -> Vec<Vec3> {
    numbers.chunks(3).map(|own| Vec3::new(-own[0], own[1], own[2])).collect()
}

fn mean_slide_cm(toe: &[Vec3], fps: f32) -> f32 {
    let slides = slides_cm_at(toe, fps);
    assert!(slides.len() >= 3, "{slides:?}");
    slides.iter().sum::<f32>() / slides.len() as f32
}

#[test]
#[ignore = "needs Mono, the C library and ANIMTUNE_SHARED"]
fn the_joints_are_where_simulate_has_them_with_every_stage_on_and_nothing_allocates() {
    let folder = harness();
    for model in [RUNNER.to_owned(), corpus("gltf/mannequin.glb"), corpus("gltf/knight.glb")] {
        set_up(&folder, &model);
        let bake = baked(&folder, &["--input", "take.txt", "--travel"]);
        let ran = trial(&folder, "FollowRows");
        let mut frames = numbers(&ran.out);
        let [footfalls, events, landings] = frames.pop().unwrap()[..] else { panic!() };
        let mut worst_mm = 0.0_f32;
        for joint in 0..frames[0].len() / 3 {
            let wanted = path_of(&bake, &bake.skeleton.joints()[joint].name);
            assert_eq!(wanted.len(), frames.len());
            for (frame, wanted) in frames.iter().zip(wanted) {
                worst_mm = worst_mm.max(1000.0 * points(&frame[3 * joint..][..3])[0].distance(wanted));
            }
        }
        println!("figure: {model} in the Character component is within {worst_mm:.3} mm");
        assert!(worst_mm < 1.0 && ran.err.is_empty(), "{}", ran.err);

        let last = folder.run(&["simulate", "hero.json", "--input", "take.txt"]).ok().rows().pop().unwrap();
        let total = |kind: &str| last.iter().filter(|(name, _)| name.starts_with(kind)).map(|own| own.1).sum::<f64>();
        assert_eq!([footfalls, events, landings].map(f64::from), [total("footfalls."), total("events."), 1.0]);
        let bytes = numbers(&trial(&folder, "AllocationsOfRows").out).concat();
        assert!(bytes[0] == 0.0 && bytes[1] > 0.0, "{bytes:?}");
    }
}

#[test]
#[ignore = "needs Mono and the C library"]
fn it_holds_its_feet_on_a_rigidbody_and_goes_over_an_animator() {
    let folder = harness();
    set_up(&folder, RUNNER);
    let slide = mean_slide_cm(&points(&numbers(&trial(&folder, "WalkOnARigidbody").out).concat()), 144.0);
    assert!(slide < 1.0, "{slide}");

    let ways: Vec<Vec<Vec3>> = numbers(&trial(&folder, "OverAnAnimator").out).iter().map(|way| points(way)).collect();
    let [none, faded, masked, feet_only] = &ways[..] else { panic!() };
    let toe = |way: &[Vec3]| way.iter().copied().step_by(2).collect::<Vec<_>>();
    let hand = |way: &[Vec3]| way.iter().copied().skip(1).step_by(2).collect::<Vec<_>>();
    let gap = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
    assert!(
        gap(faded, none) < 1e-4 && gap(&hand(masked), &hand(none)) < 1e-4 && gap(&hand(feet_only), &hand(none)) < 1e-3
    );
    // The Animator plays a walk of 1.4 m/s while the character goes at 1.15.
    let slides = [none, masked, feet_only].map(|way| mean_slide_cm(&toe(way), 60.0));
    assert!(slides[0] > 8.0 && slides[1] < 1.0 && slides[2] < 2.5, "{slides:?}");

    let bends = numbers(&trial(&folder, "HalfOverRest").out).concat();
    assert!(bends[1] > 0.2);
    near(bends[0] / bends[1], 0.5, 0.01);
}

#[test]
#[ignore = "needs Mono and the C library"]
fn it_takes_up_a_new_export_and_names_each_mistake_once() {
    let folder = harness();
    set_up(&folder, RUNNER);
    let without_library =
        run(&folder, "mono", &["harness.exe", "HalfOverRest", "out/hero.json", "character", "scene.json"]);
    mentions(without_library.ok().err, &["Animtune/Plugins has no library"]);

    let ran = trial(&folder, "ReloadsAndMistakes");
    assert_eq!(ran.out.split_whitespace().collect::<Vec<_>>(), ["False", "False", "True", "False"]);
    for cause in ["cut short", "no set of gaits \"swim\"", "`target` holds NaN", "not the preset's model"] {
        assert_eq!(ran.err.matches(cause).count(), 1, "{cause} in {}", ran.err);
    }
    mentions(ran.err, &["no action \"slash\"; it has: "]);
}
