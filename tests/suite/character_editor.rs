//! The Character tab, and the tabs that share its character.

use crate::support::{ui::Ui, *};
use animtune::preset::{Facing, LocomotionKind, Preset, Staging};
use eframe::egui::Key;
use std::path::PathBuf;

fn own_runner(folder: &Folder, name: &str) -> PathBuf {
    folder.write(name, std::fs::read(in_repository("assets/runner.glb")).unwrap())
}

fn hold(ui: &mut Ui, key: Key, frames: usize) {
    ui.0.key_down(key);
    ui.0.run_steps(frames);
}

#[test]
fn dropping_a_character_is_all_its_set_up_and_one_undo_step() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Character");
    ui.shows("No problems");
    let examples = ui.preset();
    ui.drop_file(&own_runner(&folder, "hero.glb"));
    let preset = ui.preset();
    assert_eq!(preset.locomotion.unwrap().gaits.len(), 3);
    assert!(preset.aim.is_some() && preset.character.unwrap().authoring.take.duration() > 10.0);
    ui.shows("No problems");
    hold(&mut ui, Key::W, 120);
    ui.shows("1.40 m/s");
    ui.shows("walk  100%");
    ui.0.key_up(Key::W);
    ui.0.run_steps(90);
    ui.shows("idle  100%");
    ui.command(Key::Z);
    assert_eq!(ui.preset(), examples);
}

#[test]
fn a_character_dropped_on_the_lab_is_ready_in_the_tab_and_what_the_lab_tunes_shows_there() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&own_runner(&folder, "hero.glb")]);
    ui.click("Use this line");
    ui.click("Character");
    assert_eq!(ui.preset().locomotion.unwrap().kind, LocomotionKind::Line);
    ui.shows("It plays the lab's line");
    assert!(!ui.has("jog  "));
    ui.click("Edit the locomotion");
    ui.click("Gait set");
    ui.click("Character");
    ui.shows("It blends gaits");
    ui.shows("jog  ");
}

fn stagings(preset: Preset) -> [Staging; 3] {
    [
        preset.character.unwrap().authoring.staging,
        preset.locomotion.unwrap().authoring.staging,
        preset.aim.unwrap().authoring.staging,
    ]
}

#[test]
fn the_model_its_unit_its_props_and_its_clips_are_chosen_once_for_every_tab() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[&own_runner(&folder, "hero.glb")]);
    ui.click("Character");
    ui.click_part("m tall");
    ui.click("gun");
    ui.set("Model unit", "2");
    for staging in stagings(ui.preset()) {
        assert_eq!(
            (staging.unit_scale, staging.facing, staging.hidden_parts),
            (2.0, Facing::Auto, vec!["gun".to_owned()])
        );
    }
    near(ui.preset().locomotion.unwrap().gaits[0].speed, 2.8, 0.05);
    ui.command(Key::Z);
    assert_eq!(stagings(ui.preset()).map(|staging| staging.unit_scale), [0.0; 3]);
    near(ui.preset().locomotion.unwrap().gaits[0].speed, 1.4, 0.02);

    let clips = own_runner(&folder, "more.glb");
    ui.click("Attach clips…");
    ui.enter(clips.to_str().unwrap());
    let twin = own_runner(&folder, "twin.glb");
    let models = |preset: Preset| {
        let (character, locomotion, aim) =
            (preset.character.unwrap().authoring, preset.locomotion.unwrap().authoring, preset.aim.unwrap().authoring);
        [
            (character.model, character.clip_files),
            (locomotion.model, locomotion.clip_files),
            (aim.model, aim.clip_files),
        ]
    };
    assert!(models(ui.preset()).iter().all(|(_, attached)| attached == &[clips.to_str().unwrap()]));
    ui.drop_file(&twin);
    assert!(models(ui.preset()).iter().all(|(model, _)| model == twin.to_str().unwrap()));

    let path = folder.path("hero.json");
    animtune::document::file::write_preset(&ui.preset(), &path).unwrap();
    assert_eq!(folder.read("hero.json").matches("twin.glb").count(), 1);
    assert_eq!(animtune::document::file::read_preset(&path).unwrap(), ui.preset());
}

#[test]
fn a_character_with_no_walk_says_what_it_needs_and_walks_once_it_has_one() {
    let folder = Folder::new();
    let runner = animtune::assets::read_model(animtune::assets::RUNNER).unwrap();
    let still = folder.write("still.glb", animtune::export::glb::write_with_clips(&runner, &[]));
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Character");
    ui.drop_file(&still);
    ui.shows("It has no walk yet");
    ui.click("Attach a walk…");
    ui.enter(own_runner(&folder, "clips.glb").to_str().unwrap());
    assert_eq!(ui.preset().locomotion.unwrap().gaits.len(), 3);
    ui.shows("It blends gaits");
}

#[test]
fn detaching_the_clips_that_play_asks_nothing_and_keeps_the_settings() {
    let folder = Folder::new();
    let runner = animtune::assets::read_model(animtune::assets::RUNNER).unwrap();
    let still = folder.write("still.glb", animtune::export::glb::write_with_clips(&runner, &[]));
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Character");
    ui.drop_file(&still);
    ui.click("Attach a walk…");
    ui.enter(own_runner(&folder, "clips.glb").to_str().unwrap());
    ui.set("Turn half-life", "0.3");
    ui.click("1 attached");
    ui.click("Detach clips.glb");
    assert!(!ui.has("Start afresh"));
    let character = ui.preset().character.unwrap();
    assert!(character.authoring.clip_files.is_empty());
    assert_eq!(character.turn_half_life, 0.3);
}

#[test]
fn holding_the_facing_backs_up_with_the_backward_clips() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Character");
    ui.drop_file(&own_runner(&folder, "hero.glb"));
    hold(&mut ui, Key::W, 90);
    ui.shows("walk  100%");
    ui.click("Hold the facing (Q)");
    ui.0.key_up(Key::W);
    hold(&mut ui, Key::S, 120);
    ui.shows("walk  0%");
    ui.shows("idle  0%");
    assert!(!ui.has("walk_back  0%"));
}

#[test]
fn the_ground_is_flat_the_course_or_a_level_and_each_choice_undoes() {
    let folder = Folder::new();
    let level = folder.write("yard.glb", std::fs::read(in_repository("assets/course.glb")).unwrap());
    let mut ui = Ui::start(&folder, &[]);
    let ground = |ui: &Ui| ui.preset().character.unwrap().authoring.level;
    ui.click("Character");
    ui.click("Flat");
    assert_eq!(ground(&ui), "");
    ui.click("Your level…");
    ui.enter(level.to_str().unwrap());
    assert_eq!(ground(&ui), level.to_str().unwrap());
    ui.click("Course");
    assert_eq!(ground(&ui), "builtin:course");
    ui.shows("No problems");
    ui.command(Key::Z);
    assert_eq!(ground(&ui), level.to_str().unwrap());
}

#[test]
fn the_stack_switches_and_weighs_each_stage_and_the_keys_play_them() {
    let folder = Folder::new();
    let mut ui = Ui::start(&folder, &[]);
    ui.click("Character");
    ui.drop_file(&own_runner(&folder, "hero.glb"));
    ui.press(&[Key::C]);
    ui.0.run_steps(60);
    ui.shows("crouch_idle  100%");
    ui.click("Actions stage");
    ui.click("Add an action");
    ui.click("Add an event");
    assert_eq!(ui.preset().character.unwrap().actions[2].events.len(), 1);
    ui.click("Play the Jump stage");
    ui.set("Aiming stage's weight", "0.5");
    let section = ui.preset().character.unwrap();
    assert!(!section.plays_jump && section.aim_weight == 0.5);
    ui.click("Leans stage");
    ui.click("Edit the blendspace");
    ui.shows("speeding");
}
