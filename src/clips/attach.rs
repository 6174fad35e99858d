//! Gives a character the clips of another file, joint by joint name.

use crate::{
    import::model::{Model, unique_names},
    runtime::pose::{Clip, Interpolation, Pose, Track, clip::Property},
};
use glam::{Affine3A, Quat, Vec3};
use std::collections::HashMap;

/// A list of joints names no more than this many.
const MOST_LISTED: usize = 12;

/// A name without its namespace, its case or its punctuation. Some exporters drop the colon from Mixamo's.
fn bare(name: &str) -> String {
    let own = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    let own = own
        .strip_prefix("mixamorig")
        .map_or(own.as_str(), |rest| rest.trim_start_matches(|letter: char| letter.is_ascii_digit()));
    own.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn listed(names: &[&str]) -> String {
    let more =
        if names.len() > MOST_LISTED { format!(" and {} more", names.len() - MOST_LISTED) } else { String::new() };
    format!("{}{more}", names[..names.len().min(MOST_LISTED)].join(", "))
}

/// Adds the clips of `source`, which messages call `file`, and warns of the joints that do not match. `scale` is a unit of
/// `source` in units of `model`. The two must share their joints' axes: this is no retargeting.
pub fn attach(model: &mut Model, source: &Model, file: &str, scale: f32) {
    let (own, theirs) = (&model.skeleton, &source.skeleton);
    let by_name: HashMap<String, usize> =
        own.joints().iter().enumerate().rev().map(|(index, joint)| (bare(&joint.name), index)).collect();
    let matches: Vec<Option<usize>> = theirs
        .joints()
        .iter()
        .map(|joint| own.find(&joint.name).or_else(|| by_name.get(&bare(&joint.name)).copied()))
        .collect();
    let mut is_moved = vec![false; matches.len()];
    source
        .clips
        .iter()
        .flat_map(|clip| clip.tracks.iter())
        .filter(|track| track.moves())
        .for_each(|track| is_moved[track.joint] = true);
    let lacking: Vec<&str> = (0..matches.len())
        .filter(|&joint| is_moved[joint] && matches[joint].is_none())
        .map(|joint| theirs.joints()[joint].name.as_str())
        .collect();
    if source.clips.is_empty() || matches.iter().all(Option::is_none) {
        let cause = if source.clips.is_empty() {
            "it has no clips".to_owned()
        } else {
            format!("the character has none of its joints: {}", listed(&lacking))
        };
        return model.warnings.push(format!("{file} is not attached, since {cause}"));
    } else if !lacking.is_empty() {
        model.warnings.push(format!("{file} moves joints that the character lacks: {}", listed(&lacking)));
    }
    let skinned =
        model.skins.iter().flat_map(|skin| &skin.joints).copied().collect::<std::collections::BTreeSet<usize>>();
    let idle: Vec<&str> = skinned
        .into_iter()
        .filter(|&joint| !matches.contains(&Some(joint)))
        .map(|joint| own.joints()[joint].name.as_str())
        .collect();
    if !idle.is_empty() {
        model.warnings.push(format!("{file} lacks joints of the character, which stay at rest: {}", listed(&idle)));
    }
    let (own_rest, their_rest) = (Pose::rest(own), Pose::rest(theirs));
    let converted = |track: &Track| {
        let joint = matches[track.joint]?;
        let own_from_theirs = own_rest.parent_matrix(own, joint).inverse()
            * Affine3A::from_scale(Vec3::splat(scale))
            * their_rest.parent_matrix(theirs, track.joint);
        let is_top = theirs.chain_to_root(track.joint).skip(1).all(|above| matches[above].is_none());
        let (size, turn, _) = own_from_theirs.to_scale_rotation_translation();
        // Below the top only the unit differs. At the top, what the two hang from may differ too.
        let (change, turn) = if is_top {
            (own_from_theirs, turn)
        } else {
            (Affine3A::from_scale(Vec3::splat(size.y.abs())), Quat::IDENTITY)
        };
        let is_value = |key: usize| track.interpolation != Interpolation::Cubic || key % 3 == 1;
        let value = |(key, value): (usize, &glam::Vec4)| match track.property {
            Property::Translation if is_value(key) => change.transform_point3(value.truncate()).extend(0.0),
            Property::Translation => change.transform_vector3(value.truncate()).extend(0.0),
            Property::Rotation => (turn * Quat::from_vec4(*value)).into(),
            Property::Scale => {
                (value.truncate() * own_rest.local(joint).scale / their_rest.local(track.joint).scale).extend(0.0)
            }
        };
        // A bone whose length does not change keeps the character's own.
        let is_needed = track.property == Property::Rotation
            || track.moves()
            || (is_top && track.property == Property::Translation);
        let values = is_needed.then(|| track.values.iter().enumerate().map(value).collect())?;
        Track::new(joint, track.property, track.interpolation, track.times.clone(), values).ok()
    };
    let mut clips = model.clips.clone();
    for clip in &source.clips {
        // A joint that a clip leaves alone is as its own file has it.
        let is_turned = |joint: &usize| {
            clip.tracks.iter().any(|track| track.joint == *joint && track.property == Property::Rotation)
        };
        let held = |joint: usize| {
            Track::rotation(joint, Interpolation::Step, &[0.0], &[their_rest.local(joint).rotation]).ok()
        };
        let held: Vec<Track> = (0..matches.len()).filter(|joint| !is_turned(joint)).filter_map(held).collect();
        let mut tracks: Vec<Track> = clip.tracks.iter().chain(&held).filter_map(converted).collect();
        let mut seen = std::collections::HashSet::new();
        tracks.retain(|track| seen.insert((track.joint, track.property.name())));
        let name = if source.clips.len() == 1 { crate::import::stem(file.as_ref()) } else { clip.name().to_owned() };
        clips.extend(Clip::new(name, clip.duration(), tracks));
    }
    let names = unique_names(clips.iter().map(|clip| Some(clip.name())), "clip");
    model.clips = clips.iter().zip(&names).map(|(clip, name)| clip.named(name)).collect();
}
