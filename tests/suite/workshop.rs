//! The Workshop tab, and the clip pickers.

use crate::support::{
    Folder,
    motion::{Played, load, scrambled},
    near,
    ui::Ui,
};
use animtune::{
    assets::{Asset, RUNNER},
    clips::sequence::PoseSequence,
    export::glb,
    import::model::Model,
    preset::{ClipRecipe, Workshop},
    runtime::pose::Pose,
};
use eframe::egui::{Event, Key, vec2};
use egui_kittest::kittest::Queryable;
use std::path::PathBuf;

/// A body with no clips, and a bare skeleton of other names and axes that walks for 3 s and then plays `then`.
fn hero_and_take(folder: &Folder, then: &str) -> [PathBuf; 2] {
    let runner = load(&[RUNNER]);
    let model = &runner.model;
    let pose_at = |share: f64| {
        let mut pose = Pose::rest(&model.skeleton);
        model.clips[model.clip_index(if share < 0.5 { "walk" } else { then }).unwrap()]
            .sample_looped(6.0 * share, &mut pose);
        pose
    };
    let take =
        PoseSequence::sample(&model.skeleton, 6.0, 720, pose_at).unwrap().lean_clip("take", &model.skeleton).unwrap();
    let bare = Asset::new(Model { clips: vec![take], parts: Vec::new(), skins: Vec::new(), ..model.clone() });
    let hero = folder.path("hero.glb");
    if !hero.exists() {
        folder.write("hero.glb", glb::write_with_clips(model, &[]));
    }
    [hero, folder.write("take.glb", scrambled(&bare, &["take"], "bone", 2))]
}

fn with_take(folder: &Folder) -> Ui {
    let [hero, take] = hero_and_take(folder, "jog");
    let mut ui = Ui::start(folder, &[&hero]);
    ui.click("Workshop");
    ui.drop_file(&take);
    ui
}

fn workshop_of(ui: &Ui) -> Workshop {
    ui.preset().locomotion.unwrap().authoring.workshop
}

fn recipe_of(ui: &Ui) -> ClipRecipe {
    workshop_of(ui).clips[0].clone()
}

fn speed_shown(ui: &Ui) -> Option<f64> {
    ui.texts().iter().find_map(|text| text.split_once(" m/s, slide")?.0.parse().ok())
}

#[test]
fn a_take_is_retargeted_trimmed_looped_undone_saved_and_opened_again() {
    let folder = Folder::new();
    let mut ui = with_take(&folder);
    let source_bytes = std::fs::read(folder.path("take.glb")).unwrap();
    ui.shows("It lasts 6.000 s");

    let (strip, handle) = (ui.rect("Source timeline"), ui.rect("Trim start").center());
    ui.drag(handle, handle + vec2(0.6 * strip.width(), 0.0));
    near(recipe_of(&ui).from, 3.6, 0.02);
    ui.click("Loop");
    near(speed_shown(&ui).unwrap(), 3.0, 0.03);
    ui.shows("and loops");
    ui.click("Mirror");
    assert!(recipe_of(&ui).mirror);
    ui.command(Key::Z);
    assert!(recipe_of(&ui).loops && !recipe_of(&ui).mirror);

    ui.command(Key::S);
    ui.enter(folder.path("hero.json").to_str().unwrap());
    let saved = ui.preset();
    assert_eq!(folder.json("hero.json")["locomotion"]["authoring"]["workshop"]["clips"][0]["loops"], true);
    assert_eq!(std::fs::read(folder.path("take.glb")).unwrap(), source_bytes);
    drop(ui);

    let mut ui = Ui::start(&folder, &[&folder.path("hero.json")]);
    ui.click("Workshop");
    assert_eq!(ui.preset(), saved);
    near(speed_shown(&ui).unwrap(), 3.0, 0.03);
    hero_and_take(&folder, "run");
    ui.wait_until("the recipe has followed its source", |ui| {
        speed_shown(ui).is_some_and(|speed| (speed - 5.0).abs() < 0.05)
    });
}

#[test]
fn a_clip_scrubs_in_frames_and_its_contacts_are_dragged() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Workshop");
    ui.click("walk");
    ui.click("Frames");
    ui.click("Clip timeline");
    let seconds = Played::of(&load(&[RUNNER]), "walk", 1).seconds;
    ui.press(&[Key::I]);
    near(recipe_of(&ui).from, (seconds / 2.0).into(), 0.02);
    ui.shows(" frames");
    ui.click("Revert");
    assert_eq!(workshop_of(&ui), Workshop::default());

    let (lane, end) = (ui.rect("Contacts of toe.L"), ui.rect("End of contact 1 of toe.L").center());
    ui.drag(end, end - vec2(0.1 * lane.width(), 0.0));
    near(ui.rect("End of contact 1 of toe.L").center().x, (end.x - 0.1 * lane.width()).into(), 4.0);
    assert_eq!(recipe_of(&ui).contacts.len(), 2);
    // Every section that shows the character has the recipe.
    assert_eq!(ui.preset().aim.unwrap().authoring.workshop, workshop_of(&ui));
}

#[test]
fn a_split_take_makes_a_character_whose_gaits_are_locked_at_once() {
    let folder = Folder::new();
    let mut ui = with_take(&folder);
    ui.click("Propose cuts");
    ui.set("Name of piece 2", "jog");
    ui.click("Make these clips");
    assert_eq!(workshop_of(&ui).clips.iter().map(|recipe| recipe.name.as_str()).collect::<Vec<_>>(), ["walk", "jog"]);
    ui.click("Character");
    let speeds = |ui: &Ui| ui.preset().locomotion.unwrap().gaits.iter().map(|gait| gait.speed).collect::<Vec<_>>();
    near(speeds(&ui)[0], 1.4, 0.03);
    near(speeds(&ui)[1], 3.0, 0.06);

    ui.click("Workshop");
    let before = ui.preset();
    ui.click("Lock the feet of every gait");
    assert!(workshop_of(&ui).clips.iter().all(|recipe| recipe.lock));
    ui.command(Key::Z);
    assert_eq!(ui.preset(), before);
}

#[test]
fn joints_are_paired_by_clicks_and_the_rest_pose_is_turned() {
    let folder = Folder::new();
    let mut ui = with_take(&folder);
    ui.click("take.glb");
    ui.shows("Retargeted, with");
    ui.click("T-pose");
    let elbow = format!("bone{}", load(&[RUNNER]).model.skeleton.find("forearm.L").unwrap());
    ui.click("Character's hand.L");
    ui.click(&format!("Source's {elbow}"));
    let pair = workshop_of(&ui).attachments[0].pairs[0].clone();
    assert_eq!([pair.joint, pair.source], ["hand.L", &elbow]);

    let before = ui.rect("Character's hand.L").center();
    ui.click("Character's upper_arm.L");
    ui.set("About Z, ahead value", "40");
    assert!(ui.rect("Character's hand.L").center().y < before.y - 20.0);
    ui.command(Key::Z);
    ui.command(Key::Z);
    assert_eq!(workshop_of(&ui), Workshop::default());
}

#[test]
fn a_picker_is_searched_and_shows_speeds_and_a_preview() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Gait set");
    ui.click("Add a gait");
    ui.click("Search clips");
    ui.0.event(Event::Text("BACK jog".to_owned()));
    ui.settle();
    assert!(ui.0.query_all_by_label("walk_left").next().is_none());
    ui.0.hover_at(ui.rect("jog_back").center());
    ui.settle();
    ui.shows("Preview of jog_back");
    ui.shows("m/s backward");
    ui.click("jog_back");
    assert!(ui.preset().locomotion.unwrap().other_ways.iter().any(|gait| gait.clip == "jog_back"));
}
