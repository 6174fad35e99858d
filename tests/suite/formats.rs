//! FBX, BVH, compressed glTF, and clips from other files.

use crate::{
    corpus::load,
    support::{gltf::Gltf, ui::Ui, *},
};
use animtune::{
    analysis::posed,
    assets::{Asset, ModelRef},
    glam::Vec3,
    import::{model::Model, model_from_bytes},
};
use proptest::prelude::*;
use serde_json::json;

const BVH: &str = "HIERARCHY
ROOT rig:Hips
{
  OFFSET 9 9 9
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:Left Leg
  {
    OFFSET 0 -40 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 0 -120 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 160 0 0 0 0 0 0 0
10 160 20 90 90 0 -90 0 0
";

fn bvh(text: &str) -> Result<Model, String> {
    model_from_bytes(text.as_bytes(), "kick.bvh".as_ref()).map_err(|error| error.to_string())
}

fn place(model: &Model, clip: usize, time: f32, joint: &str) -> Vec3 {
    posed(&model.skeleton, model.clips.get(clip), time)[model.skeleton.find(joint).unwrap()].translation.into()
}

#[test]
fn a_bvh_turns_in_the_order_of_its_channels_and_is_named_for_its_file() {
    let windows = format!(
        "\u{feff}{}",
        BVH.replace('\n', "\r\n").replace("  ", "\t").replace("OFFSET", "Offset").replace("\r\n{", " {")
    );
    for text in [BVH, &windows, &BVH.replace("0.5", "0,5")] {
        let model = bvh(text).unwrap();
        assert_eq!((model.clips[0].name(), model.clips[0].duration(), model.warnings.len()), ("kick", 0.5, 0));
        // About Z and then its own X, the thigh goes from −Y to −Z. The knee undoes the X, and leaves the shin along +X.
        assert!(place(&model, 0, 0.5, "rig:Left Leg_end").distance(Vec3::new(130.0, 160.0, -20.0)) < 1e-3);
        assert_eq!(Asset::new(model).likely_unit(), 0.01);
    }
}

#[test]
fn a_damaged_bvh_names_its_line_and_a_short_one_keeps_its_whole_frames() {
    for (right, wrong, words) in [
        ("0 -40 0", "0 -40", "line 8"),
        ("Yrotation Zrotation", "Yrotation Wrotation", "line 9"),
        ("10 160", "10 NaN", "line 20"),
        ("  }\n}", "  }", "never closed"),
        ("Time: 0.5", "Time: 0", "frame time"),
    ] {
        mentions(bvh(&BVH.replace(right, wrong)).unwrap_err(), &["kick.bvh", words]);
    }
    mentions(&bvh(&BVH[..BVH.len() - 8]).unwrap().warnings[0], &["2 frames", "1 whole"]);
}

fn character_in_metres(folder: &Folder) -> std::path::PathBuf {
    let nodes = json!([
        { "name": "mixamorig:Hips", "translation": [0, 1.6, 0], "children": [1] },
        { "name": "mixamorigLeftLeg", "translation": [0, -0.5, 0], "children": [2] },
        { "name": "Foot", "translation": [0, -1, 0], "mesh": 0 },
    ]);
    let mut model = Gltf::new(nodes);
    let corners = model.floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0], 3);
    model.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": corners } }] }));
    folder.write("hero.gltf", model.text())
}

#[test]
fn clips_attach_by_joint_name_whatever_the_prefix_and_the_unit_and_what_does_not_match_is_listed() {
    let folder = Folder::new();
    let files = [
        character_in_metres(&folder),
        folder.write("kick.bvh", BVH),
        folder.write("odd.bvh", BVH.replace("Left Leg", "Tail")),
        folder.path("gone.bvh"),
    ];
    let model = Asset::load(&ModelRef::from_files(files.map(|file| file.to_str().unwrap().to_owned()))).unwrap().model;
    assert_eq!(model.clips.iter().map(|clip| clip.name()).collect::<Vec<_>>(), ["kick", "odd"]);
    // The character's own bones are 0.5 and 1 m long. Its thigh is 1.25 times the clip's, and so is its hips' place.
    assert!(place(&model, 0, 0.5, "Foot").distance(Vec3::new(1.125, 2.0, -0.25)) < 1e-4);
    mentions(model.warnings.join("\n"), &["odd.bvh moves joints that the character lacks: rig:Tail", "gone.bvh"]);
}

#[test]
fn dropped_clips_join_the_users_character_and_are_saved_by_relative_paths() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&character_in_metres(&folder)]);
    ui.drop_file(&folder.write("clips/kick.bvh", BVH));
    ui.wait_until("the clip", |ui| ui.preset().locomotion.unwrap().clip == "kick");
    animtune::document::file::write_preset(&ui.preset(), &folder.path("p.json")).unwrap();
    let authoring = &folder.json("p.json")["locomotion"]["authoring"];
    assert_eq!([&authoring["model"], &authoring["clip_files"][0]], ["hero.gltf", "clips/kick.bvh"]);
}

#[test]
fn the_one_line_spelling_of_attached_clips_opens_and_so_does_a_path_with_a_bar() {
    let folder = Folder::new();
    let hero = std::fs::read(character_in_metres(&folder)).unwrap();
    folder.write("clips/kick.bvh", BVH);
    let opened = |preset: &str, model: &str| {
        let body = serde_json::json!({ "authoring": { "model": model } });
        let read =
            animtune::document::file::read_preset(&folder.write(preset, preset_with("locomotion", body).to_json()));
        let authoring = read.unwrap().locomotion.unwrap().authoring;
        ModelRef { clip_files: authoring.clip_files, up_axis: authoring.up_axis, ..ModelRef::new(authoring.model) }
    };
    let whole = |file: &str| folder.path(file).to_str().unwrap().to_owned();
    let old = opened("old.json", "hero.gltf | clips/kick.bvh");
    assert_eq!(old, ModelRef::from_files(["hero.gltf", "clips/kick.bvh"].map(whole)));
    assert!(Asset::load(&old).unwrap().model.clip_index("kick").is_some());
    mentions(folder.run(&["measure", "hero.gltf | clips/kick.bvh"]).ok().out, &["kick"]);

    for (preset, model, file) in
        [("a.json", "v1.2 | final.gltf", "v1.2 | final.gltf"), ("art | old/a.json", "hero.gltf", "art | old/hero.gltf")]
    {
        folder.write(file, &hero);
        assert_eq!(opened(preset, model), ModelRef::new(whole(file)));
        assert!(Asset::load(&opened(preset, model)).is_ok());
    }
    assert_eq!(opened("lost.json", "new | lost.gltf"), ModelRef::new(whole("new | lost.gltf")));
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn a_compressed_model_is_its_plain_twin_and_its_copy_is_plain() {
    for (plain, packed, tolerance) in [("fox", "fox_meshopt", 1e-6), ("cesium_man", "cesium_man_draco", 1e-3)] {
        let [plain, packed] = [plain, packed].map(|name| load(&shared(&format!("corpus/gltf/{name}.glb"))));
        let copy = animtune::export::glb::write_with_clips(&packed.model, &packed.model.clips);
        assert!(!String::from_utf8_lossy(&copy).contains("_compression"));
        for other in [packed, Asset::new(model_from_bytes(&copy, "copy.glb".as_ref()).unwrap())] {
            assert_eq!(other.model.parts[0].mesh.indices.len(), plain.model.parts[0].mesh.indices.len());
            assert!(
                other.extent.min.distance(plain.extent.min) + other.extent.max.distance(plain.extent.max)
                    < 3.0 * tolerance * plain.extent.longest_side()
            );
        }
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn fbx_comes_in_metres_with_its_takes_named_and_its_clips_fit_its_character() {
    let path = |name: &str| shared(&format!("corpus/fbx/{name}.fbx")).to_str().unwrap().to_owned();
    let names = |character: &Asset| character.model.clips.iter().map(|clip| clip.name().to_owned()).collect::<Vec<_>>();
    let (alone, walk) = (
        Asset::load(&ModelRef::new(path("pab_arnaud"))).unwrap(),
        Asset::load(&ModelRef::new(path("pab_walk"))).unwrap(),
    );
    assert!(names(&alone).is_empty() && (1.6..2.0).contains(&alone.extent.size().y), "{:?}", alone.extent);
    assert_eq!(
        (names(&walk), names(&Asset::load(&ModelRef::new(path("pab_locomotions"))).unwrap()).len()),
        (vec!["pab_walk".to_owned()], 3)
    );
    let dressed = Asset::load(&ModelRef::from_files([path("pab_arnaud"), path("pab_walk")])).unwrap();
    assert!(place(&dressed.model, 0, 0.7, "LeftFoot").distance(place(&walk.model, 0, 0.7, "LeftFoot")) < 0.01);

    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Hierarchy");
    ui.drop_file(path("robot_arm").as_ref());
    ui.click("Rig all");
    assert!(ui.preset().hierarchy.unwrap().parts.iter().filter(|part| !part.parent.is_empty()).count() >= 3);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_mangled_bvh_is_read_and_measured_or_refused(at in 0..BVH.len(), cut in 0..30_usize, with in "[{} 0-9eE.\n-]{0,4}") {
        if let Ok(model) = bvh(&format!("{}{with}{}", &BVH[..at], &BVH[(at + cut).min(BVH.len())..])) {
            let character = Asset::new(model);
            for clip in &character.model.clips {
                prop_assert!(character.measure(clip, &Default::default(), None).speed().is_none_or(f32::is_finite));
            }
        }
    }
}
