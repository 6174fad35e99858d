//! Sets a character up with no questions.

use super::{
    course::{course, is_course},
    stages::sets,
};
use crate::{
    assets::{Asset, ModelRef},
    preset::{Character, CharacterAuthoring, Locomotion, LocomotionKind, Preset, Section},
    sections::locomotion::{
        edits,
        gaits::{self, GaitSetError, Ways},
        left_out::{self, LeftOut},
    },
};

/// Starts the section for a model. A locomotion section on that model stays as it is, and any other is replaced by one
/// whose gaits are yet to be measured.
pub fn start(preset: &mut Preset, reference: &ModelRef, asset: &Asset) {
    preset.locomotion.take_if(|locomotion| !locomotion.model().is_empty() && locomotion.model().file != reference.file);
    let locomotion = preset.locomotion.get_or_insert_default();
    if locomotion.model() != *reference {
        edits::attach_model(locomotion, reference, asset);
    }
    let mut character = Character::default();
    character.set_model(reference);
    character.authoring.staging = locomotion.authoring.staging.clone();
    character.authoring.take = course(locomotion, "").into();
    preset.character = Some(character);
    leave_out_other_characters(preset);
}

/// Has the character not play an aim or a blendspace that is for another model.
pub fn leave_out_other_characters(preset: &mut Preset) {
    let own = preset.model(Section::Character).file;
    let is_for_another = |section: Section| preset.has(section) && preset.model(section).file != own;
    let (other_aim, other_blendspace) = (is_for_another(Section::Aim), is_for_another(Section::Blendspace));
    if let Some(character) = &mut preset.character {
        character.plays_aim &= !other_aim;
        character.plays_blendspace &= !other_blendspace;
    }
}

/// Replaces the locomotion section. Until the user records a take, the character's follows that section's speeds.
pub fn adopt_locomotion(preset: &mut Preset, locomotion: Locomotion) {
    if let Some(character) = &mut preset.character {
        let CharacterAuthoring { take, level, .. } = &mut character.authoring;
        let old = preset.locomotion.as_ref().unwrap_or(&locomotion);
        if take.rows.is_empty() || (is_course(take, old, level) && !is_course(take, &locomotion, level)) {
            *take = course(&locomotion, level).into();
        }
    }
    preset.locomotion = Some(locomotion);
}

/// Puts the character on a level, or with an empty path on level ground. Until the user records a take, it gets the one for
/// that ground.
pub fn choose_level(preset: &mut Preset, path: &str) {
    let Some(Character { authoring, .. }) = &mut preset.character else { return };
    if let Some(locomotion) = &preset.locomotion
        && is_course(&authoring.take, locomotion, &authoring.level)
        && course(locomotion, path) != course(locomotion, &authoring.level)
    {
        authoring.take = course(locomotion, path).into();
    }
    path.clone_into(&mut authoring.level);
}

/// Makes the section a set of the clips that the user has named.
pub fn measure_named(
    section: &mut Locomotion,
    asset: &Asset,
    names: Vec<String>,
) -> Result<Vec<LeftOut>, GaitSetError> {
    if let Some(missing) = names.iter().find(|name| asset.model.clip_index(name).is_none()) {
        return Err(GaitSetError::NoSuchClip(missing.clone()));
    }
    let moving = gaits::take_idle(section, asset, &names, true);
    gaits::build(section, asset, if moving.is_empty() { &names } else { &moving })?;
    Ok(left_out::of_asked(section, asset, &names))
}

/// Makes the section a set of `kept`, or else of the model's likely gaits every way, and of the attached clips that add to those.
/// Where no set can be made, it becomes the measured line of the model's walk.
pub fn measure_likely(
    section: &mut Locomotion,
    asset: &Asset,
    kept: Vec<String>,
) -> Result<Vec<LeftOut>, GaitSetError> {
    let mut clips = kept;
    clips.retain(|name| asset.model.clip_index(name).is_some());
    if clips.is_empty() {
        clips = gaits::likely_clips(section, asset);
        gaits::add_worth_blending(section, asset, &mut clips, asset.named_as_other_ways(), Ways::Any);
    }
    let attached = asset.own_clips..asset.model.clips.len();
    let crouched = sets::crouched_beside_a_walk(asset);
    let attached = attached.filter(|clip| !crouched.contains(clip));
    gaits::add_worth_blending(section, asset, &mut clips, attached.clone(), Ways::Any);

    // An idle that was found by its name is kept, and else an attached clip may be one.
    if section.idle_clip.is_empty() {
        let others: Vec<String> = attached.map(|clip| asset.model.clips[clip].name().to_owned()).collect();
        gaits::take_idle(section, asset, &others, false);
    }

    while let Err(error) = gaits::build(section, asset, &clips) {
        match clips.iter().position(|name| Some(name.as_str()) == error.clip()) {
            Some(refused) => drop(clips.remove(refused)),
            None if adopt_line(section, asset) => break,
            None => return Err(why_no_gait(section, asset).unwrap_or(error)),
        }
    }
    Ok(left_out::of_all(section, asset))
}

/// Why the clip that is named as the model's walk has no speed.
fn why_no_gait(section: &Locomotion, asset: &Asset) -> Option<GaitSetError> {
    let clip = asset.model.clips[*gaits::named_as_gaits(asset).first()?].name().to_owned();
    let cause = edits::measure(section, asset, &clip)?.no_speed.clone()?;
    Some(GaitSetError::NoSpeed { clip, cause })
}

/// A walk whose feet cannot be followed through a cycle may still have a speed. Returns whether it has.
fn adopt_line(section: &mut Locomotion, asset: &Asset) -> bool {
    let Some(walk) = asset.likely_moving_clip().map(|clip| asset.model.clips[clip].name()) else { return false };
    let has_speed = edits::measure(section, asset, walk).is_some_and(|gait| gait.speed().is_some());
    if has_speed {
        section.kind = LocomotionKind::Line;
        edits::adopt_measured(section, asset, walk);
    }
    has_speed
}

/// What the character plays, in words.
pub fn summary(section: &Locomotion) -> String {
    match section.kind {
        LocomotionKind::Gaits => format!("it blends {}", gaits::summary(section)),
        LocomotionKind::Line => {
            format!("it plays {} at the rate that its speed calls for", section.moving_clips().join(", "))
        }
    }
}
