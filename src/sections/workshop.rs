//! Edits of a model's recipes and corrections. They belong to no one section, and reach all that show the model.

use super::{editing::unused_name, locomotion::gaits, sharing};
use crate::{
    assets::{Asset, ModelRef},
    clips::edit::cuts::{Doing, Piece},
    math::rounding::to_places,
    preset::{Attachment, ClipRecipe, JointPair, Preset, RestTurn, RootMotion, Section, Workshop},
};

/// Gives every section that shows the model of `section` these recipes and corrections.
pub fn set(preset: &mut Preset, section: Section, workshop: &Workshop) {
    let file = preset.model(section).file;
    for section in sharing::showing(preset, &file) {
        preset.set_model(section, &ModelRef { workshop: workshop.clone(), ..preset.model(section) });
    }
}

/// The recipes and corrections that a preset has for the model in `file`, less those for files that are not in `reference`.
pub fn kept_for(preset: &Preset, reference: ModelRef) -> ModelRef {
    let same = Section::all().map(|section| preset.model(section)).find(|model| model.file == reference.file);
    let mut workshop = same.map(|model| model.workshop).unwrap_or_default();
    workshop.attachments.retain(|attachment| reference.clip_files.contains(&attachment.file));
    ModelRef { workshop, ..reference }
}

/// The recipe that leaves a clip as it is.
fn unchanged(clip: &str) -> ClipRecipe {
    ClipRecipe { name: clip.to_owned(), source: clip.to_owned(), ..ClipRecipe::default() }
}

pub fn recipe_of(workshop: &Workshop, clip: &str) -> ClipRecipe {
    workshop.clips.iter().find(|recipe| recipe.name == clip).cloned().unwrap_or_else(|| unchanged(clip))
}

/// Replaces the recipe for `clip`. None is kept that does nothing.
pub fn set_recipe(workshop: &mut Workshop, clip: &str, recipe: ClipRecipe) {
    match workshop.clips.iter_mut().find(|own| own.name == clip) {
        Some(own) => *own = recipe,
        None => workshop.clips.push(recipe),
    }
    workshop.clips.retain(|recipe| *recipe != unchanged(&recipe.name));
}

/// `wanted`, with a number if a clip or a recipe has that name.
pub fn free_name(workshop: &Workshop, asset: &Asset, wanted: &str) -> String {
    let recipes = workshop.clips.iter().map(|recipe| recipe.name.as_str());
    let taken: Vec<&str> = asset.model.clip_names().map(|(_, name)| name).chain(recipes).collect();
    unused_name(wanted, taken.iter().copied())
}

/// A recipe for each piece of a take, under a name that is free. What can repeat is made a loop in place.
pub fn recipes_for(workshop: &Workshop, asset: &Asset, take: &str, pieces: &[Piece]) -> Vec<ClipRecipe> {
    let mut with_these = workshop.clone();
    for piece in pieces {
        let loops = matches!(piece.doing, Doing::Idle | Doing::Walk | Doing::Run);
        with_these.clips.push(ClipRecipe {
            name: free_name(&with_these, asset, piece.doing.name()),
            from: to_places(piece.from, 4),
            to: to_places(piece.to, 4),
            loops,
            root_motion: if loops { RootMotion::InPlace } else { RootMotion::Keep },
            ..unchanged(take)
        });
    }
    with_these.clips.split_off(workshop.clips.len())
}

/// The moving clips that the preset's locomotion plays on the model in `file`.
pub fn gait_clips(preset: &Preset, file: &str) -> Vec<String> {
    let Some(section) = preset.locomotion.as_ref().filter(|section| section.authoring.model == file) else {
        return Vec::new();
    };
    let mut clips: Vec<String> = section.moving_clips().into_iter().map(str::to_owned).collect();
    for clip in gaits::clip_names(section) {
        if !clips.contains(&clip) {
            clips.push(clip);
        }
    }
    clips
}

pub fn set_locked(workshop: &mut Workshop, clips: &[String], lock: bool) {
    for clip in clips {
        set_recipe(workshop, clip, ClipRecipe { lock, ..recipe_of(workshop, clip) });
    }
}

/// Has `source` drive `joint`; or with none, takes the user's pair away.
pub fn set_pair(attachment: &mut Attachment, joint: &str, source: Option<&str>) {
    attachment.pairs.retain(|pair| pair.joint != joint);
    if let Some(source) = source {
        attachment.pairs.push(JointPair { joint: joint.to_owned(), source: source.to_owned(), ..JointPair::default() });
    }
}

pub fn turn_of(attachment: &Attachment, joint: &str) -> RestTurn {
    let own = attachment.rest.iter().find(|turn| turn.joint == joint);
    own.cloned().unwrap_or_else(|| RestTurn { joint: joint.to_owned(), ..RestTurn::default() })
}

pub fn set_turn(attachment: &mut Attachment, turn: RestTurn) {
    attachment.rest.retain(|own| own.joint != turn.joint);
    if [turn.x, turn.y, turn.z] != [0.0; 3] {
        attachment.rest.push(turn);
    }
}
