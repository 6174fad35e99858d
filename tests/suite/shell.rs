//! What is round every editor: the welcome, the manual, the views, the problems and the history.

use crate::support::{ui::Ui, *};
use animtune::preset::Preset;
use eframe::egui::{Key, Modifiers, os::OperatingSystem};
use std::path::PathBuf;

fn own_runner(folder: &Folder) -> PathBuf {
    folder.write("hero.glb", std::fs::read(in_repository("assets/runner.glb")).unwrap())
}

#[test]
fn the_welcome_offers_recent_files_and_goes_once_there_is_work() {
    let folder = Folder::new();
    let model = own_runner(&folder);
    let mut ui = Ui::start(&folder, &[]);
    ui.shows("Open a character…");
    assert!(!ui.has("Recent"));
    ui.drop_file(&model);
    assert!(!ui.has("Open a character…"));
    assert!(!Ui::start(&folder, &[&model]).has("Open a character…"));

    let folder = Folder::new();
    let preset = folder.write("mine.json", std::fs::read(in_repository("presets/easing.json")).unwrap());
    drop(Ui::start(&folder, &[&preset]));
    let mut ui = Ui::start(&folder, &[]);
    ui.click_part("mine.json");
    assert!(ui.preset().easing.is_some() && ui.preset().aim.is_none());
}

#[test]
fn a_characters_preset_opens_on_its_own_tab_and_not_on_one_that_it_plays() {
    let folder = Folder::new();
    let shows_stages = |name: &str| Ui::start(&folder, &[&in_repository(name)]).has("Fill in the stages");
    assert!(shows_stages("presets/character.json"));
    assert!(!shows_stages("presets/locomotion.json"));
}

#[test]
fn a_healthy_model_shows_no_error_in_any_tab_and_its_clips_can_be_attached_at_once() {
    let folder = Folder::new();
    let model = own_runner(&folder);
    let mut ui = Ui::start(&folder, &[&model]);
    ui.shows("Attach clips…");
    for tab in ["Character", "Aim", "Blendspace", "Air", "Hierarchy", "Easing"] {
        let mut ui = Ui::start(&Folder::new(), &[]);
        ui.click(tab);
        ui.drop_file(&model);
        if ui.has("Problems") {
            ui.click("Problems");
        }
        assert!(!ui.has("⛔"), "{tab}: {:#?}", ui.texts());
    }
    ui.click("Problems");
    assert!(ui.has("➡") && !ui.has("⛔"), "{:#?}", ui.texts());
}

#[test]
fn help_writes_the_manual_and_each_of_its_links_leads_to_a_heading_or_a_file() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Help");
    ui.click("Tutorial");
    ui.shows("tutorial.html");
    let docs = std::fs::read_dir(folder.path("state/manual/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> =
        docs.filter(|path| path.is_file()).chain([folder.path("state/manual/README.html")]).collect();
    assert!(pages.len() > 20);
    for page in &pages {
        let html = std::fs::read_to_string(page).unwrap();
        let links = ["href=\"", "src=\""].into_iter().flat_map(|start| html.split(start).skip(1));
        for link in links.map(|rest| rest.split('"').next().unwrap()).filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.is_file(), "{} links to {link}", page.display());
            let has_heading = || std::fs::read_to_string(&target).unwrap().contains(&format!("id=\"{heading}\""));
            assert!(heading.is_empty() || has_heading(), "{} links to {link}", page.display());
        }
    }
}

#[test]
fn a_view_along_an_axis_has_no_perspective_and_the_plots_fold_away() {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.click("Blendspace");
    ui.click("slow_centre");
    let feet = |ui: &Ui| ui.rect("Left foot").center() - ui.rect("Right foot").center();
    ui.0.key_press_modifiers(Modifiers::ALT, Key::Num1);
    ui.0.run_steps(40);
    let from_the_front = feet(&ui);
    // One foot is well ahead of the other, so perspective would show this from behind at another size.
    ui.click("Front view");
    ui.0.run_steps(40);
    near(feet(&ui).x, (-from_the_front.x).into(), 0.1);
    near(feet(&ui).y, from_the_front.y.into(), 0.1);

    let height = ui.rect("Viewport").height();
    ui.click("Fold the plots away");
    ui.0.run_steps(30);
    assert!(ui.rect("Viewport").height() > height + 100.0);
    ui.right_click("Viewport");
    ui.click("Plots");
    ui.0.run_steps(30);
    near(ui.rect("Viewport").height(), height.into(), 1.0);
}

#[test]
fn undo_names_its_step_and_a_toast_stays_in_its_tab() {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.click("Air");
    ui.set("Settle half-life", "0.5");
    ui.click("Easing");
    ui.click("Edit");
    ui.shows("Undo: Air › Settle half-life");
    ui.press(&[Key::Escape]);
    ui.command(Key::Z);
    ui.shows("Undone: Air › Settle half-life");
    ui.click("Aim");
    assert!(!ui.has("Undone"));
}

#[test]
fn a_problem_is_named_as_the_window_names_its_place_and_fits_the_screen() {
    let folder = Folder::new();
    let mut preset = Preset::from_json(&std::fs::read_to_string(in_repository("presets/air.json")).unwrap()).unwrap();
    let current = &mut preset.air.as_mut().unwrap().currents[1];
    current.name = "a_very_long_name_".repeat(12);
    current.points.edit()[2].radius = -1.0;
    let mut ui = Ui::start(&folder, &[&folder.write("a.json", serde_json::to_string(&preset).unwrap())]);
    ui.click("Problems");
    let row = ui.texts().into_iter().find(|text| text.contains("› point 3 › Radius")).unwrap();
    assert!(!row.contains("points[") && ui.rect(&row).left() >= 0.0 && ui.rect(&row).right() <= 1280.0, "{row}");
}

#[test]
fn a_mac_reads_cmd_and_its_quit_key_asks_about_unsaved_work() {
    let mut ui = Ui::start(&Folder::new(), &[]);
    ui.0.ctx.set_os(OperatingSystem::Mac);
    ui.click("Easing");
    ui.press(&[Key::F1]);
    assert!(ui.has("Cmd+V") && !ui.has("Ctrl"), "{:#?}", ui.texts());
    ui.press(&[Key::Escape]);
    ui.click("Use classic");
    ui.command(Key::Q);
    ui.shows("Cancel");
}
