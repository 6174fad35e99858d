//! Damaged files give an error or a result, and never a panic or a hang. `ANIMTUNE_EFFORT` makes the search longer.

use crate::support::{
    CLEAN, Folder, cases, in_repository,
    presets::{self, EXAMPLES, example},
    seeded, shared,
};
use animtune::{
    analysis::{fit::fit, posed},
    assets::{Asset, ModelCache},
    export::{
        glb,
        plan::{Request, plan},
        target::Target,
    },
    import::{self, log},
    playback::{Performer, player::Player},
    preset::{FitModel, Preset, Staging},
    runtime::{Controller, LocomotionController},
    sections::{kind_of, problems},
};
use proptest::{
    prelude::*,
    sample::Index,
    test_runner::{Config, TestRunner},
};
use serde_json::{Value, json};
use std::{sync::mpsc, time::Duration};

/// Where to change a file, how, and a number that picks what with.
type Change = (Index, u8, u8);

const NUMBERS: [f64; 16] =
    [0.0, 1.0, -1.0, 2.0, 1e-300, 1e-30, 1e-9, 1e-3, 0.5, 180.0, 1e3, 1e5, 1e9, -1e9, 4294967295.0, 1e300];
const WORDS: [&str; 12] = ["0", "-1", "1e308", "NaN", "4294967295", "99999999", "\"", "{", "<a>", "\n", "\0", "é,"];

fn damage_bytes(bytes: &mut Vec<u8>, (at, how, with): Change) {
    let at = at.index(bytes.len().max(1)).min(bytes.len());
    let (word, end) = (WORDS[usize::from(with) % WORDS.len()], (at + usize::from(with)).min(bytes.len()));
    match how % 8 {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..end)),
        2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        3 => drop(bytes.splice(at..at, word.bytes())),
        4 => bytes[at..end].iter_mut().take(4).for_each(|byte| *byte = [0xff, 0x7f, 0][usize::from(with) % 3]),
        5 => {
            let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
            drop(bytes.splice(start..start + length, word.bytes()));
        }
        _ => bytes.get_mut(at).into_iter().for_each(|byte| *byte = with),
    }
}

/// Goes down by a random branch at each level, so that a long list is no likelier than a single setting.
fn damage_json(mut json: &mut Value, (at, how, with): Change) {
    let mut path = at.index(usize::MAX);
    let mut branch = |count: usize| {
        path = path.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (path >> 33) % count
    };
    while json.as_array().is_some_and(|items| !items.is_empty() && branch(8) > 0)
        || json.as_object().is_some_and(|fields| !fields.is_empty())
    {
        let index = branch(json.as_array().map_or_else(|| json.as_object().unwrap().len(), Vec::len));
        json = if json.is_array() {
            &mut json[index]
        } else {
            json.as_object_mut().unwrap().values_mut().nth(index).unwrap()
        };
    }
    let number = NUMBERS[usize::from(with) % NUMBERS.len()];
    match json {
        Value::Array(items) if how % 2 == 0 => items.truncate(usize::from(with) % 3),
        Value::Array(items) => items.extend(items.last().cloned()),
        Value::Bool(flag) => *flag ^= true,
        Value::Number(_) if how % 16 > 0 && number.fract() == 0.0 && number.abs() < 1e18 => {
            *json = json!(number as i64)
        }
        Value::Number(_) if how % 16 > 0 => *json = json!(number),
        _ => {
            *json = [json!(""), Value::Null, json!("root"), json!("free"), json!("smooth"), json!("MAT4")]
                [usize::from(with) % 6]
                .clone()
        }
    }
}

/// Runs `read` on each seed with random changes. A case that never ends is a failure too.
fn search<S: Clone + Send + 'static>(seeds: &[S], count: u32, read: fn(S, Vec<Change>)) {
    let strategy = (0..seeds.len(), prop::collection::vec(any::<Change>(), 1..12));
    let outcome =
        TestRunner::new(Config { max_shrink_iters: 24, ..seeded(cases(count)) }).run(&strategy, |(seed, changes)| {
            let ((sender, done), seed) = (mpsc::channel(), seeds[seed].clone());
            std::thread::spawn(move || {
                read(seed, changes);
                sender.send(())
            });
            done.recv_timeout(Duration::from_secs(60)).map_err(|error| TestCaseError::fail(error.to_string()))
        });
    outcome.unwrap();
}

fn damaged(mut bytes: Vec<u8>, changes: &[Change]) -> Vec<u8> {
    changes.iter().take(3).for_each(|&change| damage_bytes(&mut bytes, change));
    bytes
}

fn stays_finite(mut player: Player<impl Performer>) -> Result<(), String> {
    for frame in 0..60 {
        player.advance_to(f64::from(frame) * 0.26);
        let (controller, mut values) = (player.performer.any_controller(), Vec::new());
        controller.append_values(&mut values);
        if let Some(column) = values.iter().position(|value| !value.is_finite()) {
            return Err(format!("{} at frame {frame}", controller.outputs()[column]));
        }
    }
    Ok(())
}

/// As `check` and then `simulate` do.
fn check_and_play(preset: &Preset) {
    let cache = ModelCache::default();
    assert_eq!(Preset::from_json(&preset.to_json()).as_ref(), Ok(preset));
    if problems::all(preset, |reference| Some(cache.find(reference))).iter().all(|problem| !problem.is_error()) {
        for section in preset.present_sections() {
            let performer = kind_of(section).preview(preset, &cache).unwrap().performer;
            let played = stays_finite(Player::new(performer, preset.take(section).unwrap()));
            assert_eq!(played, Ok(()), "{}", preset.to_json().chars().take(6000).collect::<String>());
        }
        let request = Request {
            godot_libraries: Vec::new(),
            c_libraries: Vec::new(),
            preset: preset.exported(),
            file_name: "a.json".into(),
            origin: None,
            target: Target::Godot,
            folder: "a".into(),
        };
        plan(&request, &cache).unwrap();
    }
}

/// With every field written out, so that each can be changed.
fn whole_presets() -> Vec<Value> {
    let all = EXAMPLES.map(example).into_iter().chain(presets::variety().into_iter().map(|named| named.1));
    all.map(|json| serde_json::to_value(Preset::from_json(&json.to_string()).unwrap()).unwrap()).collect()
}

#[test]
fn any_preset_that_check_accepts_simulates_to_finite_numbers() {
    search(&whole_presets(), 120, |mut json, changes| {
        let section = presets::section_of(&json);
        for change in changes.iter().flat_map(|&(at, how, with)| [(at, how, with), (at, how, with / 16)]) {
            let mut next = json.clone();
            damage_json(&mut next[section], change);
            if Preset::from_json(&next.to_string())
                .is_ok_and(|preset| preset.problems().iter().all(|problem| !problem.is_error()))
            {
                json = next;
            }
        }
        check_and_play(&Preset::from_json(&json.to_string()).unwrap());
    });
}

#[test]
fn a_damaged_preset_is_refused_or_checked() {
    search(&whole_presets(), 150, |mut json, changes| {
        let text = import::text::decode(&damaged(json.to_string().into(), &changes)).unwrap_or_default();
        let section = presets::section_of(&json);
        changes.iter().take(2).for_each(|&change| damage_json(&mut json[section], change));
        [text, json.to_string()]
            .iter()
            .filter_map(|text| Preset::from_json(text).ok())
            .for_each(|preset| check_and_play(&preset));
    });
}

#[test]
fn a_damaged_log_or_take_is_refused_or_read() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_row_matrix(0, 0, [[1.0, 2.0], [2.0, 4.1], [3.0, 5.9]]).unwrap();
    let texts = [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";").replace('.', ",").replace("velocity;anim_speed", "time;speed"),
        "[0.1] velocity=1 animSpeed=2 clip=\"walk\"\nv: (1, 0, 2) anim speed: 3.5\nvelocity=4 animSpeed=9\n".to_owned(),
        r#"{ "samples": [{ "velocity": 1, "rate": 2 }, { "velocity": 2, "rate": 4 }], "a": { "v": [1, 2], "r": [3, 4] } }"#.to_owned(),
    ];
    let seeds: Vec<Vec<u8>> =
        texts.map(String::into_bytes).into_iter().chain([book.save_to_buffer().unwrap()]).collect();
    search(&seeds, 600, |bytes, changes| {
        let (bytes, folder) = (damaged(bytes, &changes), Folder::new());
        for log in log::parse(&bytes, "log".as_ref(), &Default::default()).iter() {
            for fit in [FitModel::Auto, FitModel::Proportional, FitModel::Piecewise]
                .iter()
                .filter_map(|&model| fit(&log.samples(), model, "").ok())
            {
                assert!(fit.pieces.iter().all(|piece| piece.segment.at(1.0).is_finite()));
            }
        }
        let preset = Preset::from_json(&example("locomotion").to_string()).unwrap();
        let channels = LocomotionController::from_preset(&preset).unwrap().input_channels();
        import::take::read(&folder.write("take.csv", bytes), &channels).ok();
    });
}

#[test]
fn a_damaged_rig_is_refused_or_played() {
    let whole = |name: &str| {
        let section = Preset::from_json(&example(name).to_string()).unwrap().hierarchy.unwrap();
        animtune::export::xml::text("rig", &section).unwrap()
    };
    search(&[crate::rigs::RIG.to_owned(), whole("hierarchy"), whole("robot_arm")], 400, |text, changes| {
        let text = import::text::decode(&damaged(text.into(), &changes[..1])).unwrap_or_default();
        import::rig::parse(&text).iter().for_each(check_and_play);
    });
}

/// Reads a model as the window does, and writes it out again.
fn open_damaged((name, mut bytes): (&'static str, Vec<u8>), changes: Vec<Change>) {
    match gltf::Glb::from_slice(&bytes.clone()) {
        Ok(mut file) if !changes[0].1.is_multiple_of(4) => {
            let mut json: Value = serde_json::from_slice(&file.json).unwrap();
            changes.iter().take(3).for_each(|&change| damage_json(&mut json, change));
            file.json = json.to_string().into_bytes().into();
            bytes = file.to_vec().unwrap();
        }
        _ => bytes = damaged(bytes, &changes),
    }
    let Ok(model) = import::model_from_bytes(&bytes, name.as_ref()) else { return };
    let character = Asset::new(model);
    let (model, staging) = (&character.model, Staging::default());
    let matrices = posed(&model.skeleton, model.clips.first(), 0.3);
    model.parts.iter().for_each(|part| model.deform(part, &matrices, |_, _| {}));
    character.anatomy(&staging);
    character.level();
    character.likely_moving_clip().map(|clip| character.locked(clip, &staging, None));
    glb::write(&character.for_writing(&staging));
}

#[test]
fn a_damaged_glb_or_bvh_is_refused_or_opened() {
    let joint = |name: &str, inner: &str| {
        format!("JOINT {name}\n{{\nOFFSET 0 -4 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n{inner}}}\n")
    };
    let leg = joint("thigh", &joint("shin", &joint("foot", "End Site\n{\nOFFSET 0 0 1\n}\n")));
    let frames: String = (0..30)
        .map(|frame| format!("0 12 {frame}{}\n", format!(" 0 {} 0", 20.0 * f64::sin(f64::from(frame) / 3.0)).repeat(6)))
        .collect();
    let root = "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n";
    let bvh = format!("{root}{leg}{leg}}}\nMOTION\nFrames: 30\nFrame Time: 0.033\n{frames}");
    let asset = |name: &'static str| (name, std::fs::read(in_repository(&format!("assets/{name}"))).unwrap());
    search(
        &[("a.bvh", bvh.into_bytes()), asset("pendulum.glb"), asset("board.glb"), asset("runner.glb")],
        300,
        open_damaged,
    );
}

#[test]
#[ignore = "needs the corpus"]
fn a_damaged_fbx_or_compressed_glb_is_refused_or_opened() {
    let names = [
        "fbx/blender_279_sausage_7400_binary.fbx",
        "fbx/maya_game_sausage_7500_ascii_combined.fbx",
        "fbx/maya_anim_interpolation_7700_binary.fbx",
        "fbx/max_transformed_skin_7500_binary.fbx",
        "gltf/cesium_man_draco.glb",
        "gltf/fox_meshopt.glb",
        "gltf/morph_cube.glb",
    ];
    search(&names.map(|name| (name, std::fs::read(shared(&format!("corpus/{name}"))).unwrap())), 500, open_damaged);
}
