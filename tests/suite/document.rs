use crate::support::*;
use animtune::{
    document::{
        Document, file,
        recovery::{Draft, Slot},
    },
    preset::{Preset, RateUnit, SpeedUnit},
    sections::locomotion::edits as locomotion,
};
use serde_json::json;

#[test]
fn all_that_changes_between_two_settles_is_one_undo_step() {
    let mut document = Document::new(Preset::default());
    for name in ["a", "ab", "abc"] {
        document.preset.name = name.into();
    }
    document.settle();
    document.preset.name = "d".into();
    let mut after = |act: fn(&mut Document)| {
        act(&mut document);
        (document.preset.name.clone(), document.has_unsaved_work())
    };
    assert_eq!(after(Document::undo), ("abc".into(), true));
    assert_eq!(after(Document::undo), (String::new(), false));
    assert_eq!(after(Document::undo), (String::new(), false));
    assert_eq!(after(Document::redo), ("abc".into(), true));
    document.preset.name = "e".into();
    document.redo();
    assert_eq!(document.preset.name, "e");
}

#[test]
fn save_as_rewrites_the_models_path_and_saving_twice_gives_the_same_bytes() {
    let folder = Folder::new();
    let path = folder.write(
        "presets/hero.json",
        preset_with("locomotion", json!({ "authoring": { "model": "..\\art\\hero.glb" } })).to_json(),
    );
    let mut document = Document::open(&path).unwrap();
    document.save_as(&folder.path("a/b/copy.json")).unwrap();
    assert_eq!(folder.json("a/b/copy.json")["locomotion"]["authoring"]["model"], "../../art/hero.glb");
    let first = folder.read("a/b/copy.json");
    Document::open(&folder.path("a/b/copy.json")).unwrap().save_as(&folder.path("a/b/copy.json")).unwrap();
    assert_eq!(folder.read("a/b/copy.json"), first);
}

#[test]
fn a_write_that_fails_half_way_leaves_the_old_file_whole_and_nothing_else() {
    let folder = Folder::new();
    let path = folder.write("hero.json", "old");
    let error = file::write_with(&path, |out| {
        out.write_all(&[b'x'; 100_000])?;
        assert_eq!(folder.read("hero.json"), "old");
        Err(std::io::ErrorKind::StorageFull.into())
    });
    mentions(error.unwrap_err(), &["hero.json", "storage"]);
    assert_eq!((folder.read("hero.json").as_str(), folder.path("").read_dir().unwrap().count()), ("old", 1));
}

#[cfg(unix)]
#[test]
fn a_process_that_is_killed_while_it_writes_leaves_the_old_preset_whole() {
    let folder = Folder::new();
    folder.write("log.csv", CLEAN);
    folder.run(&["fit", "log.csv", "-o", "hero.json"]).ok();
    let old = folder.read("hero.json");
    folder.write("log.csv", format!("{CLEAN}{}", "2,6.4\n".repeat(500)));
    // Going over the limit on file size kills the process in the middle of the write.
    let script = format!("ulimit -f 4; exec '{}' fit log.csv -o hero.json", env!("CARGO_BIN_EXE_animtune"));
    assert!(
        !std::process::Command::new("sh")
            .args(["-c", &script])
            .current_dir(folder.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(folder.read("hero.json"), old);
}

#[test]
fn a_draft_is_offered_only_once_its_window_is_gone() {
    let folder = Folder::new();
    let path = folder.write("hero.json", Preset::default().to_json());
    let mut document = Document::open(&path).unwrap();
    document.preset.name = "unsaved".into();
    let slot = Slot::create(&folder.path("recovery")).unwrap();
    slot.write(&Draft::of(&document)).unwrap();
    assert!(Slot::find_abandoned(&folder.path("recovery")).is_none());
    drop(slot);
    let (slot, found) = Slot::find_abandoned(&folder.path("recovery")).unwrap();
    assert_eq!(
        (found.preset.name.as_str(), found.path(), found.has_unsaved_work()),
        ("unsaved", Some(path.as_path()), true)
    );
    assert!(!found.changed_on_disk());
    slot.clear();
    drop(slot);
    assert_eq!(folder.path("recovery").read_dir().unwrap().count(), 0);
}

#[test]
fn converting_units_restates_every_number() {
    let body = json!({
        "segments": [{ "from": 0.5, "to": 6.5, "slope": 2.9, "intercept": 0.56 }],
        "authoring": { "samples": [{ "velocity": 1.1, "anim_speed": 3.4 }], "take": { "columns": ["time", "speed"], "rows": [[2, 3]] } },
    });
    let mut section = preset_with("locomotion", body).locomotion.unwrap();
    locomotion::convert_units(&mut section, SpeedUnit::CentimetresPerSecond, RateUnit::FramesPerSecond);
    let (segment, sample) = (&section.segments[0], &section.authoring.samples[0]);
    assert_eq!([segment.from, segment.to, segment.slope, segment.intercept], [50.0, 650.0, 0.87, 16.8]);
    assert_eq!([sample.velocity, sample.anim_speed, section.stop_speed, section.hysteresis], [110.0, 102.0, 5.0, 10.0]);
    assert_eq!(section.authoring.take.rows, [[Some(2.0), Some(300.0)]]);
}

#[test]
fn kills_at_random_moments_of_a_save_leave_the_old_preset_or_the_new_one() {
    let folder = Folder::new();
    let log = |slope: u32| (1..8000).map(|row| format!("{row},{}\n", slope * row)).collect::<String>();
    let (logs, start) =
        ([2, 3].map(|slope| folder.write(&format!("{slope}.csv"), log(slope))), std::time::Instant::now());
    let save = |index: usize| {
        let mut command = folder.command();
        command.args(["fit", logs[index].to_str().unwrap(), "-o", "hero.json"]);
        command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap()
    };
    let wholes = [0, 1, 0].map(|index| save(index).wait().map(|_| folder.read("hero.json")).unwrap());
    let (usual, mut killed) = (start.elapsed() / 3, 0);
    for round in 0..40_u8 {
        let mut child = save(usize::from(folder.read("hero.json") == wholes[2]));
        std::thread::sleep(usual.mul_f64(1.3 * (f64::from(round) * 0.618).fract()));
        child.kill().unwrap();
        killed += usize::from(!child.wait().unwrap().success());
        assert!(wholes.contains(&folder.read("hero.json")));
    }
    assert!(killed > 0);
}

#[test]
#[cfg(unix)]
fn a_linked_preset_finds_its_model_beside_itself_and_is_saved_so() {
    let folder = Folder::new();
    let model_of = |preset: &Preset| std::path::PathBuf::from(&preset.locomotion.as_ref().unwrap().authoring.model);
    folder.write("art/hero.json", preset_with("locomotion", json!({ "authoring": { "model": "hero.glb" } })).to_json());
    let beside_link = folder.write("game/hero.glb", "");
    let link = folder.path("game/link.json");
    std::os::unix::fs::symlink("../art/hero.json", &link).unwrap();
    // The first release saved paths from the link.
    assert_eq!(model_of(&file::read_preset(&link).unwrap()), beside_link);

    let model = folder.write("art/hero.glb", "");
    let mut document = Document::open(&link).unwrap();
    assert_eq!(model_of(&document.preset), model);
    document.save_as(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(folder.json("art/hero.json")["locomotion"]["authoring"]["model"], "hero.glb");
}
