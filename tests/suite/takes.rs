use crate::support::*;
use animtune::{
    playback::deck::Deck,
    preset::{Locomotion, Preset},
    runtime::Controller,
    sections::locomotion::preview::Walker,
};

fn example() -> Locomotion {
    Preset::from_json(include_str!("../../presets/locomotion.json")).unwrap().locomotion.unwrap()
}

fn deck(section: &Locomotion) -> Deck<Walker> {
    Deck::new(section, &section.authoring.take).unwrap()
}

fn phase(deck: &Deck<Walker>) -> f64 {
    deck.player().performer.controller().output().phase.into()
}

#[test]
fn scrubbing_shows_what_playing_showed_in_either_direction() {
    let (mut played, mut scrubbed) = (deck(&example()), deck(&example()));
    scrubbed.seek(21.0);
    for second in 1..=20 {
        (0..144).for_each(|_| played.advance(1.0 / 144.0, &[None]));
        scrubbed.seek(f64::from(second));
        near(phase(&scrubbed), phase(&played), 1e-4);
        near(scrubbed.player().performer.distance, played.player().performer.distance, 1e-3);
    }
}

#[test]
fn a_take_loops() {
    let mut deck = deck(&example());
    deck.advance(deck.duration() + 0.25, &[None]);
    near(deck.time(), 0.25, 1e-9);
    near(deck.player().performer.distance, 0.75, 1e-5);
}

#[test]
fn a_recording_replays_the_input_and_keeps_only_the_rows_that_it_needs() {
    let (mut section, mut deck) = (example(), deck(&example()));
    deck.start_recording();
    (0..=20).for_each(|frame| deck.advance(0.1, &[Some(if frame <= 10 { 1.0 } else { 2.0 })]));
    let take = deck.stop_recording().unwrap();
    let rows: Vec<_> = take.rows.iter().map(|row| [row[0].unwrap(), row[1].unwrap()]).collect();
    assert_eq!(rows, [[0.0, 1.0], [1.0, 1.0], [1.1, 2.0], [2.0, 2.0]]);
    section.authoring.take = take.into();
    deck.tune(&section, &section.authoring.take).unwrap();
    deck.seek(2.0);
    near(deck.player().performer.distance, 1.0 + 0.15 + 1.8, 1e-5);
}

#[test]
fn a_pinned_ghost_keeps_the_old_settings_and_a_change_keeps_the_phase() {
    let (mut section, mut deck) = (example(), deck(&example()));
    deck.advance(0.3, &[None]);
    deck.toggle_pin();
    let before = phase(&deck);
    section.segments[1].intercept += 1.0;
    deck.tune(&section, &section.authoring.take).unwrap();
    assert_eq!(phase(&deck), before);
    deck.seek(1.0);
    let rate = |walker: &Walker| walker.controller().output().anim_speed;
    near(rate(&deck.player().performer) - rate(deck.pinned().unwrap().1), 1.0, 1e-6);
}

#[test]
fn a_scrub_that_is_spread_over_frames_ends_where_a_seek_does() {
    use animtune::{
        assets::{ModelCache, ModelRef},
        playback::deck::Deck,
        runtime::Controller,
        sections::aim::preview::Aimer,
    };
    let mut section = animtune::preset::Preset::from_json(&presets::example("aim").to_string()).unwrap().aim.unwrap();
    let mut last = section.authoring.take.rows[1].clone();
    last[0] = Some(120.0);
    section.authoring.take.edit().rows.push(last);
    let setup = (
        section.clone(),
        ModelCache::default().staged(&ModelRef::new(&section.authoring.model), &section.authoring.staging),
    );
    let [mut sought, mut scrubbed] = [(); 2].map(|()| Deck::<Aimer>::new(&setup, &section.authoring.take).unwrap());
    for time in [100.51, 3.0, 119.2] {
        sought.seek(time);
        scrubbed.scrub(time);
        near(scrubbed.time(), time, 1e-9);
        while scrubbed.catch_up() {}
        assert_eq!(
            (scrubbed.lagging_time(), scrubbed.performer().controller().output()),
            (None, sought.performer().controller().output())
        );
    }
}
