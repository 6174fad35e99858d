//! Finds and measures a character's other sets of gaits.

use super::named;
use crate::{
    assets::{Asset, GAIT_WORDS},
    preset::{GaitSet, Locomotion},
    sections::locomotion::gaits::{self, GaitSetError, Ways},
};

const CROUCH_WORDS: [&str; 2] = ["crouch", "sneak"];

/// Each usual set, with what its clips may be called. The first word that any clip has is the set's.
const USUAL: [(&str, &[&str]); 2] =
    [("crouch", &CROUCH_WORDS), ("armed", &["armed", "combat", "rifle", "pistol", "sword", "melee"])];

/// A clip with one of these in its name is neither an idle nor a gait of a set.
const OTHER_MOVES: [&str; 11] =
    ["unarmed", "attack", "aim", "shoot", "reload", "jump", "turn", "death", "start", "stop", "_to_"];

pub fn likely(locomotion: &Locomotion, asset: &Asset) -> Vec<GaitSet> {
    let name_of = |clip: usize| asset.model.clips[clip].name();
    let own_gaits = gaits::clip_names(locomotion);
    let mut sets = Vec::new();
    for (name, words) in USUAL {
        let Some(clips) = words.iter().map(|word| named(asset, &[word], &OTHER_MOVES)).find(|clips| !clips.is_empty())
        else {
            continue;
        };
        let is_free =
            |clip: &usize| name_of(*clip) != locomotion.idle_clip && !own_gaits.iter().any(|own| own == name_of(*clip));
        let (idles, others): (Vec<usize>, Vec<usize>) =
            clips.into_iter().filter(is_free).partition(|&clip| name_of(clip).to_lowercase().contains("idle"));
        let idle_clip = idles.first().map_or("", |&clip| name_of(clip)).to_owned();
        let mut set = GaitSet { name: name.to_owned(), idle_clip, ..GaitSet::default() };
        let mut moving = Vec::new();
        gaits::add_worth_blending(locomotion, asset, &mut moving, others, Ways::Any);
        // Where its gaits cannot be measured, the set still has its idle.
        measure(&mut set, locomotion, asset, &moving).ok();
        if !set.idle_clip.is_empty() || !set.gaits.is_empty() {
            sets.push(set);
        }
    }
    sets
}

/// The clips that are named as crouched, where the model has an upright gait too. They are no part of the usual set.
pub fn crouched_beside_a_walk(asset: &Asset) -> Vec<usize> {
    if named(asset, &GAIT_WORDS, &CROUCH_WORDS).is_empty() { Vec::new() } else { named(asset, &CROUCH_WORDS, &[]) }
}

/// The set's moving clips, the forward ones first.
pub fn clip_names(set: &GaitSet) -> Vec<String> {
    set.gaits.iter().chain(&set.other_ways).map(|gait| gait.clip.clone()).collect()
}

/// Has the set move by these clips, or with none, by the locomotion's. On an error it stays as it was.
pub fn measure(
    set: &mut GaitSet,
    locomotion: &Locomotion,
    asset: &Asset,
    clips: &[String],
) -> Result<(), GaitSetError> {
    let mut own = Locomotion { gaits: set.gaits.clone(), ..locomotion.clone() };
    if let Some(first) = clips.first() {
        gaits::align(&mut own, asset, clips, &locomotion.feet)?;
        if gaits::goes_forward(&own, asset) {
            set.gaits = own.gaits;
            set.other_ways = own.other_ways;
            return Ok(());
        }
        return Err(GaitSetError::NotForward(first.clone()));
    }
    set.gaits.clear();
    set.other_ways.clear();
    Ok(())
}

/// Measures each set again, as after a change of unit. One whose clips have gone stays as it is.
pub fn measure_all(sets: &mut [GaitSet], locomotion: &Locomotion, asset: &Asset) {
    for set in sets {
        measure(set, locomotion, asset, &clip_names(set)).ok();
    }
}
