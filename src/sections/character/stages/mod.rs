//! Sets a character's stages up from its skeleton's shape and its clips' names.

pub mod actions;
pub mod aim;
pub mod jump;
pub mod sets;

use crate::{
    analysis::{body_plan::Matrices, posed},
    assets::Asset,
    preset::{Jump, Leans, Preset, Section},
    sections::blendspace::leans,
};

/// A clip is looked through at this many moments a second, and at no more than this many in all.
const MOMENTS_PER_SECOND: f32 = 60.0;
const MOST_MOMENTS: f32 = 600.0;

/// Measures the other sets as the gaits have just been, and if it `fills`, fills in each stage that has nothing yet.
pub fn follow_gaits(preset: &mut Preset, asset: &Asset, fills: bool) {
    if let (Some(character), Some(locomotion)) = (&mut preset.character, &preset.locomotion) {
        sets::measure_all(&mut character.sets, locomotion, asset);
    }
    if fills {
        fill_in(preset, asset);
    }
}

/// Fills in each stage that has nothing yet. The character's gaits must have been measured.
pub fn fill_in(preset: &mut Preset, asset: &Asset) {
    aim::fill_in(preset, asset);
    let (reference, aim_clips) = (preset.model(Section::Character), aim::clips(preset));
    let (Some(character), Some(locomotion)) = (&mut preset.character, &preset.locomotion) else { return };
    if character.jump == Jump::default() {
        character.jump = jump::likely(asset, &character.authoring.staging);
    }
    if character.actions.is_empty() {
        character.actions = actions::likely(asset, aim_clips.first().map_or("", String::as_str));
    }
    if character.sets.is_empty() {
        character.sets = sets::likely(locomotion, asset);
    }
    if preset.blendspace.is_none() && character.leans == Leans::default() {
        preset.blendspace = leans::for_model(&reference, asset, &character.authoring.staging);
        character.leans = preset.blendspace.as_ref().map(|_| leans::driven_axes()).unwrap_or_default();
    }
}

/// Suits the `fresh` sections to a character that was started with them. They start as a side-scroller's gunner and a
/// surfer, and stay so unless the model was chosen `for_the_character`.
pub fn suit(preset: &mut Preset, asset: &Asset, fresh: &[Section], for_the_character: bool) {
    let Some(character) = &mut preset.character else { return };
    if let Some(blendspace) = preset.blendspace.as_mut().filter(|_| fresh.contains(&Section::Blendspace)) {
        character.plays_blendspace = for_the_character && leans::fits(asset);
        if character.plays_blendspace {
            leans::apply(blendspace, asset);
            character.leans = leans::driven_axes();
        }
    }
    preset.aim.take_if(|_| for_the_character && fresh.contains(&Section::Aim));
}

/// Each clip that a stage plays, beside the gaits.
pub fn clips(preset: &Preset) -> Vec<String> {
    let mut clips = aim::clips(preset);
    if let Some(character) = &preset.character {
        let Jump { clip, fall_clip, land_clip, .. } = &character.jump;
        clips.extend([clip, fall_clip, land_clip].map(String::clone));
        clips.extend(character.actions.iter().map(|action| action.clip.clone()));
        for set in &character.sets {
            clips.push(set.idle_clip.clone());
            clips.extend(sets::clip_names(set));
        }
    }
    clips.retain(|clip| !clip.is_empty());
    clips
}

/// What the stages have, in words: `it aims, leans, jumps; its actions are attack, shoot; its other sets are crouch`.
pub fn summary(preset: &Preset) -> String {
    let Some(character) = &preset.character else { return String::new() };
    let is_armed = preset.played_aim().is_some() || !character.aim.muzzle.joint.is_empty();
    let can_look = character.plays_aim && !character.aim.neck.is_empty();
    let leans = preset.played_blendspace().is_some() && character.leans != Leans::default();
    let does =
        [(is_armed, "aims"), (can_look && !is_armed, "looks"), (leans, "leans"), (character.plays_jump, "jumps")];
    let lists = [
        ("it", does.iter().filter(|(does, _)| *does).map(|(_, verb)| *verb).collect::<Vec<_>>()),
        ("its actions are", character.actions.iter().map(|action| action.name.as_str()).collect()),
        ("its other sets are", character.sets.iter().map(|set| set.name.as_str()).collect()),
    ];
    let said =
        lists.iter().filter(|(_, list)| !list.is_empty()).map(|(start, list)| format!("{start} {}", list.join(", ")));
    said.collect::<Vec<_>>().join("; ")
}

/// The clips whose names have one of `words` and none of `but_not`, the plainest first.
fn named(asset: &Asset, words: &[&str], but_not: &[&str]) -> Vec<usize> {
    let name = |clip: usize| asset.model.clips[clip].name().to_lowercase();
    let has_any = |clip: usize, words: &[&str]| words.iter().any(|word| name(clip).contains(word));
    let mut clips: Vec<usize> =
        (0..asset.model.clips.len()).filter(|&clip| has_any(clip, words) && !has_any(clip, but_not)).collect();
    clips.sort_by_key(|&clip| name(clip).len());
    clips
}

/// A clip's poses from its start to its end, each with its time.
fn moments(asset: &Asset, clip: usize) -> impl Iterator<Item = (f32, Matrices)> {
    let clip = &asset.model.clips[clip];
    let spans = (clip.duration() * MOMENTS_PER_SECOND).ceil().clamp(1.0, MOST_MOMENTS);
    (0..=spans as u16).map(move |moment| {
        let time = clip.duration() * f32::from(moment) / spans;
        (time, posed(&asset.model.skeleton, Some(clip), time))
    })
}
