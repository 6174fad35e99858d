//! Other people's files, against the answers that come with them.

use crate::support::*;
use animtune::{
    analysis::{extent::Extent, posed},
    assets::{Asset, ModelRef},
    glam::{Mat4, Vec3},
    preset::Staging,
};
use std::path::{Path, PathBuf};

pub fn load(path: &Path) -> Asset {
    Asset::load(&ModelRef::new(path.to_str().unwrap())).unwrap()
}

fn models_below(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_model = |path: &PathBuf| {
        path.extension().is_some_and(|end| ["glb", "gltf", "fbx", "bvh"].iter().any(|known| end == *known))
    };
    paths.flat_map(|path| if path.is_dir() { models_below(&path) } else { vec![path] }).filter(is_model).collect()
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn every_model_opens_on_the_ground_at_a_likely_size() {
    let paths = models_below(&shared("corpus"));
    assert!(paths.len() >= 78);
    for path in paths {
        let (character, staging) = (load(&path), Staging::default());
        let stage = character.stage_from_model(&staging, character.facing(&staging));
        let clip = character.likely_moving_clip().map(|index| &character.motion(index).clip);
        let at = |step: u8| {
            posed(&character.model.skeleton, clip, clip.map_or(0.0, |clip| clip.duration()) * f32::from(step) / 24.0)
        };
        let staged =
            Extent::of(&character.model, (0..24).map(|step| at(step).into_iter().map(|joint| stage * joint).collect()));
        let size = staged.longest_side();
        // The longest are a dinosaur of 31 m and a level of 52 m.
        assert!((0.05..60.0).contains(&size) && staged.min.y.abs() < 0.07 * size, "{path:?}: {staged:?}");
        assert!(staged.centre().with_y(0.0).length() < 0.6 * size, "{path:?}: {staged:?}");
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn poses_match_the_reference_within_a_thousandth_of_the_models_size() {
    let (table, mut worst) = (std::fs::read_to_string(shared("corpus/poses.tsv")).unwrap(), 0.0_f32);
    for row in table.lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let path = shared("corpus").join(cells[0]);
        let posed = Folder::new()
            .run(&["pose", path.to_str().unwrap(), "--clip", cells[1], "--time", cells[2], "--json"])
            .ok()
            .json();
        let world: [f32; 16] =
            serde_json::from_value(posed["nodes"][cells[3].parse::<usize>().unwrap()]["world"].clone()).unwrap();
        let expected = Vec3::from([4, 5, 6].map(|cell| cells[cell].parse::<f32>().unwrap()));
        let miss = Mat4::from_cols_array(&world).transform_point3(Vec3::new(0.1, 0.2, 0.3)).distance(expected);
        worst = worst.max(miss / load(&path).extent.longest_side());
        assert!(worst < 1e-3, "{row}: {miss}");
    }
    println!("the worst pose is off by {worst:e} of its model's size");
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn clips_are_turned_the_way_that_they_travel() {
    let knight = load(&shared("corpus/gltf/knight.glb"));
    let degrees = |clip| knight.motion_named(clip).unwrap().heading.map(|heading| heading.to_degrees().round().abs());
    assert_eq!(
        ["Walking_A", "Running_A", "Walking_Backwards", "Idle"].map(degrees),
        [Some(0.0), Some(0.0), Some(180.0), None]
    );
    let mannequin = load(&shared("corpus/gltf/mannequin.glb"));
    assert!(mannequin.motion_named("Roll_RM").unwrap().root_velocity.z > 1.0);
    assert_eq!(mannequin.motion_named("Walk_Loop").unwrap().root_velocity, Vec3::ZERO);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn every_sample_log_gives_its_stated_fit() {
    let fit = |name: &str, more: &[&str]| {
        Folder::new().run(&[&["fit", shared("samples").join(name).to_str().unwrap(), "--json"], more].concat())
    };
    let field = |ran: &Ran, name: &str| -> Vec<f64> {
        ran.json()["segments"].as_array().unwrap().iter().map(|s| s[name].as_f64().unwrap()).collect()
    };
    let line = |name: &str, expected: [f64; 3], tolerance: f64| {
        let ran = fit(name, &[]).ok();
        let found =
            [field(&ran, "slope"), field(&ran, "intercept"), vec![ran.json()["r_squared"].as_f64().unwrap()]].concat();
        assert_eq!(found.len(), 3);
        found.into_iter().zip(expected).for_each(|(found, expected)| near(found, expected, tolerance));
        ran.err
    };
    let clean = [2.897809, 0.565880, 0.999657];
    for name in ["clean.csv", "excel_de.csv", "reordered.tsv", "game.log", "powershell_utf16.txt"] {
        assert_eq!(line(name, clean, 1e-6), "");
    }
    mentions(line("left_and_right.csv", clean, 1e-6), &["magnitudes"]);
    assert_eq!(line("nist_norris.csv", [1.00211681802045, -0.262323073774029, 0.999993745883712], 1e-11), "");
    let typo = fit("typo.csv", &[]).ok();
    mentions(&typo.err, &["line 6"]);
    near(typo.json()["r_squared"].as_f64().unwrap(), 0.043092, 1e-6);
    for (name, slopes) in [("knee.csv", &[0.79, 0.061][..]), ("three_gaits.csv", &[0.913, 0.324, 0.178])] {
        let found = field(&fit(name, &[]).ok(), "slope");
        assert_eq!(found.len(), slopes.len());
        found.into_iter().zip(slopes).for_each(|(found, &expected)| near(found, expected, 0.006 * expected));
    }
    near(field(&fit("knee.csv", &[]), "to")[0], 2.75, 0.02);
    fit("one_velocity.csv", &[]).fails(1, &["second velocity"]);
    near(field(&fit("one_velocity.csv", &["--model", "proportional"]), "slope")[0], 3.066667, 1e-6);
}
