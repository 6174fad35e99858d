use crate::support::{
    Folder,
    presets::{changed, example},
    ui::Ui,
};
use eframe::egui::Key;
use serde_json::json;

fn open(folder: &Folder) -> Ui {
    let mut ui = Ui::start(folder, &[&folder.path("hero.json")]);
    ui.command(Key::E);
    ui
}

#[test]
fn the_dialog_lists_before_it_writes_remembers_its_choices_and_exports_on_save() {
    let (folder, mut preset) = (Folder::new(), example("aim"));
    preset["air"] = example("air")["air"].clone();
    folder.write("hero.json", preset.to_string());
    let mut ui = open(&folder);
    ui.click("Godot 4");
    ui.set("Export folder", folder.path("game").to_str().unwrap());
    ui.shows("hero.air.csv");
    ui.click("Air");
    ui.shows("curves/hero_aim_frame.tres");
    assert!(!ui.has("hero.air.csv") && !folder.path("game").exists());
    ui.click("Export on every save");
    ui.click("Export");
    ui.shows("Exported");
    assert_eq!(folder.json("game/hero.json")["sections"], json!(["aim"]));
    drop(ui);

    preset["aim"]["stride"] = json!(3);
    folder.write("hero.json", preset.to_string());
    let mut ui = open(&folder);
    ["replaced", "unchanged", "curves/hero_aim_frame.tres"].into_iter().for_each(|text| ui.shows(text));
    ui.click("Cancel");
    assert_eq!(folder.json("game/hero.json")["aim"]["stride"], 2.25);
    ui.command(Key::S);
    assert_eq!(folder.json("game/hero.json")["aim"]["stride"], 3.0);
}

#[test]
fn a_file_in_the_way_or_an_error_is_shown_and_nothing_is_written() {
    let folder = Folder::new();
    folder.write("hero.json", example("aim").to_string());
    folder.write("export/README-animtune-json.md", "mine");
    let mut ui = open(&folder);
    ui.shows("README-animtune-json.md: animtune did not write");
    ui.click("Export");
    assert!(!folder.path("export/hero.json").exists());
    ui.click("Browse…");
    ui.enter(folder.path("other").to_str().unwrap());
    ui.click("Export");
    assert!(folder.path("other/vectors/hero.aim.csv").exists());
    drop(ui);

    folder.write("hero.json", changed("aim", &[("/arc_to", json!(0))]).to_string());
    open(&folder).shows("This cannot be exported. Aim › Arc to");
}

#[test]
fn each_target_follows_saves_into_its_own_folder_until_it_is_switched_off() {
    let folder = Folder::new();
    folder.write("hero.json", example("aim").to_string());
    for (target, name) in [("Godot 4", "godot"), ("Unreal", "unreal")] {
        let mut ui = open(&folder);
        ui.click(target);
        ui.set("Export folder", folder.path(name).to_str().unwrap());
        ui.click("Export on every save");
        ui.click("Export");
    }
    let save_with = |stride: f64| {
        folder.write("hero.json", changed("aim", &[("/stride", json!(stride))]).to_string());
        let mut ui = Ui::start(&folder, &[&folder.path("hero.json")]);
        ui.command(Key::S);
        ui
    };
    drop(save_with(3.0));
    assert_eq!(folder.json("godot/hero.json")["aim"]["stride"], 3.0);
    assert_eq!(folder.json("unreal/hero.json")["aim"]["stride"], 3.0);

    folder.write("godot/hero.json", "mine");
    let mut ui = open(&folder);
    ui.click("Godot 4");
    ui.shows("in the way");
    ui.click("Export on every save");
    ui.click("Cancel");
    drop(ui);
    assert!(!save_with(4.0).has("Not exported"));
    assert_eq!(folder.json("unreal/hero.json")["aim"]["stride"], 4.0);
}
