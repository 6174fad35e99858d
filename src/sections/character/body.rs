//! The body that a preset's character plays: the clips that its sections name, with their feet and contacts.

use super::stages;
use crate::{
    analysis::gait::Gait,
    assets::StagedModel,
    clips::stance,
    preset::{Aim, Blendspace, Correction, Locomotion, LocomotionKind, Preset},
    runtime::{
        AimRig, BlendspaceStage, Body, Controller, LocomotionController,
        body::{BodyClip, BodyParts, Contact},
        character::bind_all,
        pose::LazyClip,
    },
};
use std::sync::Arc;

pub fn of_preset(preset: &Preset, staged: &StagedModel) -> Body {
    // Binding a stage shows which clips it plays. What is missing is told when the animator binds it again.
    let mut binder = staged.asset.binder("");
    bind_all(preset, &mut binder);
    let mut clips = binder.used_clips;
    let controller = preset.locomotion.as_ref().and_then(|locomotion| LocomotionController::new(locomotion).ok());
    clips.extend(controller.iter().flat_map(LocomotionController::clips).map(String::as_str));
    clips.extend(preset.locomotion.iter().flat_map(Locomotion::clip_fields).map(|field| field.clip));

    let mut parts = staged.asset.body_parts(&staged.staging, &clips);
    if let Some(locomotion) = &preset.locomotion {
        let mut moving = locomotion.moving_clips();
        let sets = preset.character.iter().flat_map(|character| &character.sets);
        let others = sets.flat_map(|set| set.gaits.iter().chain(&set.other_ways)).chain(&locomotion.other_ways);
        moving.extend(others.map(|gait| gait.clip.as_str()));
        add_contacts(&mut parts, locomotion, &moving, staged);
        keep_facing(&mut parts, preset, &moving);
        add_spine(&mut parts, staged);
        if staged.asset.model.clip_index(&locomotion.idle_clip).is_none() {
            add_stance(&mut parts, locomotion);
        }
        if preset
            .character
            .as_ref()
            .is_some_and(|own| own.plays_jump && own.jump.clip.is_empty() && own.jump.fall_clip.is_empty())
        {
            add_air_pose(&mut parts, locomotion);
        }
    }
    Body::of_parts(parts)
}

/// A body for the aim section alone, with its base clips.
pub fn of_aim(section: &Aim, staged: &StagedModel) -> Body {
    let mut binder = staged.asset.binder("");
    AimRig::bind(section, &mut binder);
    Body::of_parts(staged.asset.body_parts(&staged.staging, &binder.used_clips))
}

/// A body for the blendspace section alone.
pub fn of_blendspace(section: &Blendspace, staged: &StagedModel) -> Body {
    let mut binder = staged.asset.binder("");
    BlendspaceStage::bind(section, &mut binder).ok();
    Body::of_parts(staged.asset.body_parts(&staged.staging, &binder.used_clips))
}

/// Only a biped twists at the waist.
fn add_spine(parts: &mut BodyParts, staged: &StagedModel) {
    if parts.legs.len() == 2 {
        let carries_a_leg = |joint: &usize| parts.legs.iter().any(|leg| parts.skeleton.carries(*joint, leg.foot));
        parts.spine = staged.asset.anatomy(&staged.staging).spine.into_iter().skip_while(carries_a_leg).collect();
    }
}

fn add_stance(parts: &mut BodyParts, locomotion: &Locomotion) {
    let Some(&slowest) = locomotion.moving_clips().first() else { return };
    let walk = parts.clips.iter().find(|own| own.clip.source.name() == slowest);
    if let Some(Ok(stance)) = walk.map(|walk| stance::from_walk(parts, walk)) {
        parts.stance = Some(parts.clips.len());
        parts.clips.push(BodyClip::new(LazyClip::new(stance)));
    }
}

fn add_air_pose(parts: &mut BodyParts, locomotion: &Locomotion) {
    let Some(&fastest) = locomotion.moving_clips().last() else { return };
    let run = parts.clips.iter().find(|own| own.clip.source.name() == fastest);
    if let Some(Ok(pose)) = run.map(|run| stance::in_the_air(parts, run)) {
        parts.clips.push(BodyClip::new(LazyClip::new(pose)));
    }
}

/// A lunge or a step back is no gait, and is not turned to go the way that its feet do.
fn keep_facing(parts: &mut BodyParts, preset: &Preset, moving: &[&str]) {
    let played = stages::clips(preset);
    for clip in &mut parts.clips {
        let name = clip.clip.source.name();
        if played.iter().any(|own| own == name) && !moving.contains(&name) {
            clip.heading = 0.0;
        }
    }
}

/// A moving clip as the lab measures it, or on `feet` where it would stand on other joints.
fn measure(locomotion: &Locomotion, staged: &StagedModel, name: &str, feet: &[String]) -> Option<Arc<Gait>> {
    let StagedModel { asset, staging } = staged;
    let clip = asset.model.clip_index(name)?;
    let gait = asset.measured(clip, staging, locomotion.correction(name));
    if feet.is_empty() || asset.feet_of(&gait) == feet {
        return Some(gait);
    }
    Some(asset.measured(clip, staging, Some(&Correction { feet: feet.to_vec(), ..Correction::default() })))
}

/// A set names its feet. A line has those of its slowest clip that stands on any.
fn feet_names(locomotion: &Locomotion, staged: &StagedModel) -> Vec<String> {
    match locomotion.kind {
        LocomotionKind::Gaits => locomotion.feet.clone(),
        LocomotionKind::Line => {
            let mut gaits =
                locomotion.moving_clips().into_iter().filter_map(|name| measure(locomotion, staged, name, &[]));
            gaits.find(|gait| !gait.legs.is_empty()).map(|gait| staged.asset.feet_of(&gait)).unwrap_or_default()
        }
    }
}

/// The legs are as the slowest clip that walks shows them.
fn add_legs(parts: &mut BodyParts, locomotion: &Locomotion, staged: &StagedModel, feet: &[String]) {
    let StagedModel { asset, .. } = staged;
    for name in locomotion.moving_clips() {
        let gait = measure(locomotion, staged, name, feet).filter(|gait| !gait.legs.is_empty());
        if let Some((gait, clip)) = gait.zip(asset.model.clip_index(name)) {
            parts.legs = asset.body_legs(clip, &gait);
            parts.links.clone_from(&gait.links);
            return;
        }
    }
}

fn add_contacts(parts: &mut BodyParts, locomotion: &Locomotion, moving: &[&str], staged: &StagedModel) {
    let feet = feet_names(locomotion, staged);
    add_legs(parts, locomotion, staged, &feet);
    for clip in parts.clips.iter_mut().filter(|own| moving.contains(&own.clip.source.name())) {
        let Some(gait) = measure(locomotion, staged, clip.clip.source.name(), &feet) else { continue };
        clip.speed = gait.feet_velocity.map_or(0.0, |velocity| velocity.length());
        for leg in &gait.legs {
            if let Some(foot) = parts.legs.iter().position(|own| own.foot == leg.foot) {
                clip.contacts.extend(leg.contacts.iter().map(|contact| Contact {
                    foot,
                    from: contact.from,
                    to: contact.to,
                }));
            }
        }
    }
}
