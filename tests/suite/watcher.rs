use crate::support::{Folder, mentions, near};
use animtune::{
    document::file::write_bytes,
    runtime::{AimController, Controller, LocomotionController, LocomotionInput, PresetWatcher, WatchError},
};
use std::time::{Duration, Instant};

fn line(slope: f64, to: f64) -> String {
    let segment = format!(r#"{{ "from": 0, "to": {to}, "slope": {slope}, "intercept": 0 }}"#);
    format!(r#"{{ "format": "animtune", "version": 1, "locomotion": {{ "segments": [{segment}] }} }}"#)
}

/// Saves as the editor does, and waits for the watcher to say something.
fn save(folder: &Folder, watcher: &mut PresetWatcher, text: &str) -> Result<bool, WatchError> {
    std::thread::sleep(Duration::from_millis(30));
    watcher.poll().ok();
    write_bytes(&folder.path("hero.json"), text.as_bytes()).unwrap();
    let start = Instant::now();
    loop {
        match watcher.poll() {
            Ok(false) => assert!(start.elapsed() < Duration::from_secs(30), "the save was not seen"),
            news => return news,
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_saved_preset_is_taken_up_with_the_state_kept_and_a_broken_one_is_not() {
    let folder = Folder::new();
    let mut watcher = PresetWatcher::open(folder.write("hero.json", line(0.5, 9.0))).unwrap();
    let (mut controller, input) =
        (LocomotionController::from_preset(watcher.preset()).unwrap(), LocomotionInput::new(1.0));
    near(controller.step(&input, 0.5).phase, 0.25, 1e-5);
    assert!(!watcher.poll().unwrap());

    assert!(save(&folder, &mut watcher, &line(1.0, 9.0)).unwrap());
    watcher.retune(&mut controller).unwrap();
    near(controller.step(&input, 0.25).phase, 0.5, 1e-5);

    let other_section = r#"{ "format": "animtune", "version": 1, "air": {} }"#;
    for (text, cause) in
        [(&line(3.0, 9.0)[..50], "cut short"), (&line(3.0, -1.0), "segments[0].to"), (other_section, "no locomotion")]
    {
        mentions(save(&folder, &mut watcher, text).unwrap_err(), &["hero.json", cause]);
        watcher.retune(&mut controller).unwrap();
        assert_eq!(controller.step(&input, 0.0).anim_speed, 1.0);
    }
    assert!(save(&folder, &mut watcher, &line(2.0, 9.0)).unwrap());
    mentions(watcher.retune(&mut AimController::new(&Default::default()).unwrap()).unwrap_err(), &["no aim section"]);
    mentions(PresetWatcher::open(folder.path("lost.json")).unwrap_err(), &["lost.json"]);
}

#[test]
fn the_watcher_reads_a_preset_in_each_form_that_check_accepts() {
    let folder = Folder::new();
    let text = line(0.5, 9.0).replace("\"version\"", "\"name\": \"Héro\", \"version\"");
    let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
    let forms: [Vec<u8>; 5] = [
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
        format!("\u{feff}{text}\r\n\u{1a}").into(),
        format!("{text}\0\0").into(),
    ];
    for bytes in forms {
        let path = folder.write("hero.json", bytes);
        folder.run(&["check", "hero.json"]).ok();
        let watcher = PresetWatcher::open(path).unwrap();
        assert_eq!(LocomotionController::from_preset(watcher.preset()).unwrap().rate_at(4.0), 2.0);
    }
}
