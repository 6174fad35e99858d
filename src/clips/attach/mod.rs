//! Gives a character the clips of another file, joint by joint name.

mod axes;
mod fit;
mod mapping;
mod proportions;
mod scale_holders;

pub use fit::fits_by_name;

use crate::{
    import::{
        model::{Model, unique_names},
        stem,
    },
    runtime::pose::Clip,
};
use mapping::JointMapping;

/// A warning names no more joints than this, so that it stays short enough to read.
const MOST_LISTED: usize = 12;

/// Adds the clips of `source`, which messages call `file`, and warns of the joints that do not match. `scale` is a unit of
/// `source` in units of `model`. The two must share their joints' axes, as [`fits_by_name`] tells.
pub fn attach(model: &mut Model, source: &Model, file: &str, scale: f32) {
    let mapping = JointMapping::new(source, model, scale);
    if let Some(refusal) = refusal(&mapping, file) {
        model.warnings.push(refusal);
        return;
    }
    let mut warnings = mismatches(&mapping, file);
    let leg_ratio = proportions::leg_ratio(&mapping, scale);
    warnings.extend(leg_ratio.map(|ratio| {
        format!("the character's legs are {ratio:.2} times as long as those of {file}, so its travel is scaled by that")
    }));
    let holders = scale_holders::missing(&mapping);
    model.warnings.extend(warnings);
    scale_holders::add(model, &holders);

    let mapping = JointMapping::new(source, model, scale * leg_ratio.unwrap_or(1.0));
    let attached = |clip: &Clip| Clip::new(clip.name(), clip.duration(), mapping.tracks_of(clip)).ok();
    let clips = source.clips.iter().map(attached).collect();
    add_clips(model, source, file, clips);
}

/// Adds what has been made of each of the source's clips. A lone one is named after its file.
pub fn add_clips(model: &mut Model, source: &Model, file: &str, made: Vec<Option<Clip>>) {
    let mut clips = model.clips.clone();
    let mut former_names: Vec<String> = (0..clips.len()).map(|clip| model.former_name(clip).to_owned()).collect();
    let file_name = (source.clips.len() == 1).then(|| stem(file.as_ref()));
    for (index, clip) in made.into_iter().enumerate() {
        if let Some(clip) = clip {
            clips.push(clip.named(file_name.as_deref().unwrap_or(clip.name())));
            former_names.push(file_name.as_deref().unwrap_or(source.former_name(index)).to_owned());
        }
    }
    let names = unique_names(clips.iter().map(|clip| Some(clip.name())), "clip");
    let former_names = unique_names(former_names.iter().map(|name| Some(name.as_str())), "clip");
    model.clips = clips.iter().zip(&names).map(|(clip, name)| clip.named(name)).collect();
    model.former_names = former_names.into_iter().enumerate().filter(|(_, former)| !names.contains(former)).collect();
}

/// Why the clips would not move the character at all.
fn refusal(mapping: &JointMapping<'_>, file: &str) -> Option<String> {
    if mapping.source.clips.is_empty() {
        return Some(format!("{file} is not attached, since it has no clips"));
    }
    let lacking = mapping.moved_without_match();
    if mapping.matches().next().is_none() {
        return Some(format!(
            "{file} is not attached, since the character has none of its joints: {}",
            listed(&lacking)
        ));
    }
    None
}

/// What keeps the clips from playing on the character as they do in their own file.
fn mismatches(mapping: &JointMapping<'_>, file: &str) -> Vec<String> {
    let mut warnings = Vec::new();
    let lacking = mapping.moved_without_match();
    if !lacking.is_empty() {
        warnings.push(format!("{file} moves joints that the character lacks: {}", listed(&lacking)));
    }
    let at_rest = mapping.skinned_without_match();
    if !at_rest.is_empty() {
        warnings.push(format!("{file} lacks joints of the character, which stay at rest: {}", listed(&at_rest)));
    }
    let turned = axes::joints_with_other_axes(mapping);
    if !turned.is_empty() {
        warnings.push(format!(
            "{file} will play twisted, since its rig has the character's joint names but other joint axes or another rest \
             pose, at {}; let it be retargeted, in the Workshop tab",
            listed(&turned)
        ));
    }
    warnings
}

/// Each joint of `source` that has a namesake in `target`, with that; and the share of its moving joints that have one.
pub fn namesakes(source: &Model, target: &Model) -> (Vec<(usize, usize)>, f32) {
    let mapping = JointMapping::new(source, target, 1.0);
    let lacking_share = mapping.moved_without_match().len() as f32 / mapping.moved_joints().len().max(1) as f32;
    (mapping.matches().collect(), 1.0 - lacking_share)
}

fn listed(names: &[&str]) -> String {
    if names.len() > MOST_LISTED {
        format!("{} and {} more", names[..MOST_LISTED].join(", "), names.len() - MOST_LISTED)
    } else {
        names.join(", ")
    }
}
