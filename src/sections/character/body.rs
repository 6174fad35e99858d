//! The body that a preset's character plays: the clips that its sections name, with their feet and contacts.

use crate::{
    analysis::gait::Gait,
    assets::{Asset, LockRefused, StagedModel},
    preset::{Correction, Locomotion, LocomotionKind, Preset},
    runtime::{
        AimStage, BlendspaceStage, Body, Controller, LocomotionController,
        body::{BodyParts, Contact},
        pose::LazyClip,
    },
};
use std::sync::Arc;

pub fn of_preset(preset: &Preset, staged: &StagedModel) -> Body {
    // Binding a stage shows which clips it plays. What is missing is told when the animator binds it again.
    let mut binder = staged.asset.binder("");
    if let Some(aim) = preset.played_aim() {
        AimStage::bind(aim, &mut binder);
    }
    if let Some(blendspace) = preset.played_blendspace() {
        BlendspaceStage::bind(blendspace, &mut binder).ok();
    }
    let mut clips = binder.used_clips;
    let controller = preset.locomotion.as_ref().and_then(|locomotion| LocomotionController::new(locomotion).ok());
    clips.extend(controller.iter().flat_map(LocomotionController::clips).map(String::as_str));
    clips.extend(preset.locomotion.iter().flat_map(Locomotion::clip_fields).map(|field| field.clip));

    let mut parts = staged.asset.body_parts(&staged.staging, &clips);
    if let Some(locomotion) = &preset.locomotion {
        add_contacts(&mut parts, locomotion, staged);
    }
    for (name, locked) in locked_clips(preset, &staged.asset) {
        if let (Some(own), Ok(locked)) = (parts.clips.iter_mut().find(|own| own.clip.source.name() == name), locked) {
            own.clip = locked.named(name);
        }
    }
    Body::of_parts(parts)
}

/// Each moving clip with its feet locked, where the character locks them.
fn locked_clips<'a>(preset: &'a Preset, asset: &Asset) -> Vec<(&'a str, Result<LazyClip, LockRefused>)> {
    let locks_feet = preset.character.as_ref().is_some_and(|character| character.locks_feet);
    let Some(locomotion) = preset.locomotion.as_ref().filter(|_| locks_feet) else { return Vec::new() };
    let mut names = locomotion.moving_clips();
    names.sort_unstable();
    names.dedup();
    let locked =
        |name: &'a str| Some((name, asset.locked_in_place(asset.model.clip_index(name)?, locomotion.correction(name))));
    names.into_iter().filter_map(locked).collect()
}

/// Why each moving clip that should be locked is played as it was made. Asking again costs nothing.
pub fn refused_locks(preset: &Preset, asset: &Asset) -> Vec<LockRefused> {
    locked_clips(preset, asset).into_iter().filter_map(|(_, locked)| locked.err()).collect()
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

fn add_contacts(parts: &mut BodyParts, locomotion: &Locomotion, staged: &StagedModel) {
    let feet = feet_names(locomotion, staged);
    add_legs(parts, locomotion, staged, &feet);
    let moving = locomotion.moving_clips();
    for clip in parts.clips.iter_mut().filter(|own| moving.contains(&own.clip.source.name())) {
        let Some(gait) = measure(locomotion, staged, clip.clip.source.name(), &feet) else { continue };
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
