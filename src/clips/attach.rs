//! Gives a character the clips of another file, joint by joint name.

use crate::{
    import::{
        model::{Model, Skin, unique_names},
        stem,
    },
    runtime::pose::{Clip, Interpolation, Pose, Skeleton, Track, clip::Property},
};
use glam::{Affine3A, Quat, Vec3, Vec4};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A warning names no more joints than this, so that it stays short enough to read.
const MOST_LISTED: usize = 12;

/// Adds the clips of `source`, which messages call `file`, and warns of the joints that do not match. `scale` is a unit of
/// `source` in units of `model`. The two must share their joints' axes: this is no retargeting.
pub fn attach(model: &mut Model, source: &Model, file: &str, scale: f32) {
    if source.clips.is_empty() {
        model.warnings.push(format!("{file} is not attached, since it has no clips"));
        return;
    }
    let mapping = JointMapping::new(&source.skeleton, &model.skeleton, scale);
    let lacking = mapping.moved_without_match(&source.clips);
    if mapping.targets.iter().all(Option::is_none) {
        model
            .warnings
            .push(format!("{file} is not attached, since the character has none of its joints: {}", listed(&lacking)));
        return;
    }
    if !lacking.is_empty() {
        model.warnings.push(format!("{file} moves joints that the character lacks: {}", listed(&lacking)));
    }
    let at_rest = mapping.skinned_without_match(&model.skins);
    if !at_rest.is_empty() {
        model.warnings.push(format!("{file} lacks joints of the character, which stay at rest: {}", listed(&at_rest)));
    }

    let mut clips = model.clips.clone();
    for clip in &source.clips {
        let name = if source.clips.len() == 1 { stem(file.as_ref()) } else { clip.name().to_owned() };
        clips.extend(Clip::new(name, clip.duration(), mapping.tracks_of(clip)));
    }
    let names = unique_names(clips.iter().map(|clip| Some(clip.name())), "clip");
    model.clips = clips.iter().zip(&names).map(|(clip, name)| clip.named(name)).collect();
}

fn listed(names: &[&str]) -> String {
    if names.len() > MOST_LISTED {
        format!("{} and {} more", names[..MOST_LISTED].join(", "), names.len() - MOST_LISTED)
    } else {
        names.join(", ")
    }
}

/// A name without its namespace, its case or its punctuation. Some exporters drop the colon from Mixamo's.
fn bare_name(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    let name = match name.strip_prefix("mixamorig") {
        Some(rest) => rest.trim_start_matches(|letter: char| letter.is_ascii_digit()),
        None => &name,
    };
    name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// Which joint of the character each joint of a file of clips drives.
struct JointMapping<'a> {
    source: &'a Skeleton,
    target: &'a Skeleton,
    source_rest: Pose,
    target_rest: Pose,
    /// For each of the source's joints, the target's.
    targets: Vec<Option<usize>>,
    /// A unit of the source in units of the target.
    scale: f32,
}

/// What brings one joint's keys from the source's skeleton to the target's.
struct Conversion {
    /// Between the spaces of the two joints' parents.
    target_from_source: Affine3A,
    rotation: Quat,
    source_rest_scale: Vec3,
    target_rest_scale: Vec3,
}

impl<'a> JointMapping<'a> {
    /// Matches a joint by its exact name, or else to the first with the same bare name.
    fn new(source: &'a Skeleton, target: &'a Skeleton, scale: f32) -> Self {
        let mut by_bare_name = HashMap::new();
        for (index, joint) in target.joints().iter().enumerate() {
            by_bare_name.entry(bare_name(&joint.name)).or_insert(index);
        }
        let find = |name: &str| target.find(name).or_else(|| by_bare_name.get(&bare_name(name)).copied());
        let targets = source.joints().iter().map(|joint| find(&joint.name)).collect();
        Self { source, target, source_rest: Pose::rest(source), target_rest: Pose::rest(target), targets, scale }
    }

    /// The names of the source's joints that `clips` move, and that the target lacks.
    fn moved_without_match(&self, clips: &[Clip]) -> Vec<&'a str> {
        let tracks = clips.iter().flat_map(|clip| clip.tracks.iter());
        let moved: BTreeSet<usize> = tracks.filter(|track| track.moves()).map(|track| track.joint).collect();
        let unmatched = moved.into_iter().filter(|&joint| self.targets[joint].is_none());
        unmatched.map(|joint| self.source.joints()[joint].name.as_str()).collect()
    }

    /// The names of the target's joints that `skins` use, and that the source lacks.
    fn skinned_without_match(&self, skins: &[Skin]) -> Vec<&'a str> {
        let skinned: BTreeSet<usize> = skins.iter().flat_map(|skin| &skin.joints).copied().collect();
        let unmatched = skinned.into_iter().filter(|&joint| !self.targets.contains(&Some(joint)));
        unmatched.map(|joint| self.target.joints()[joint].name.as_str()).collect()
    }

    /// A source clip's tracks, for the target. Where two would drive the same thing, the first does.
    fn tracks_of(&self, clip: &Clip) -> Vec<Track> {
        let at_rest = self.rest_rotations(clip);
        let mut driven = HashSet::new();
        let mut tracks = Vec::new();
        for track in clip.tracks.iter().chain(&at_rest).filter_map(|track| self.convert(track)) {
            if driven.insert((track.joint, track.property.name())) {
                tracks.push(track);
            }
        }
        tracks
    }

    /// A still track for each joint that `clip` does not turn, so that it is as its own file has it.
    fn rest_rotations(&self, clip: &Clip) -> Vec<Track> {
        let mut tracks = Vec::new();
        for joint in 0..self.targets.len() {
            if !clip.tracks.iter().any(|track| track.joint == joint && track.property == Property::Rotation) {
                let rest = self.source_rest.local(joint).rotation;
                tracks.extend(Track::rotation(joint, Interpolation::Step, &[0.0], &[rest]));
            }
        }
        tracks
    }

    /// None for a track that the target has no joint for, or no need of.
    fn convert(&self, track: &Track) -> Option<Track> {
        let joint = self.targets[track.joint]?;
        // A bone whose length does not change keeps the character's own.
        let is_needed = match track.property {
            Property::Rotation => true,
            Property::Translation => track.moves() || self.is_top(track.joint),
            Property::Scale => track.moves(),
        };
        if !is_needed {
            return None;
        }
        let conversion = self.conversion(track.joint, joint);
        let values = (0..track.values.len()).map(|index| conversion.value(track, index)).collect();
        Track::new(joint, track.property, track.interpolation, track.times.clone(), values).ok()
    }

    /// Whether no joint above this one of the source has a match.
    fn is_top(&self, source_joint: usize) -> bool {
        self.source.chain_to_root(source_joint).skip(1).all(|above| self.targets[above].is_none())
    }

    fn conversion(&self, source_joint: usize, target_joint: usize) -> Conversion {
        let target_from_source = self.target_rest.parent_matrix(self.target, target_joint).inverse()
            * Affine3A::from_scale(Vec3::splat(self.scale))
            * self.source_rest.parent_matrix(self.source, source_joint);
        let (size, rotation, _) = target_from_source.to_scale_rotation_translation();
        let whole = Conversion {
            target_from_source,
            rotation,
            source_rest_scale: self.source_rest.local(source_joint).scale,
            target_rest_scale: self.target_rest.local(target_joint).scale,
        };
        // At the top, what the two hang from may differ. Below it only the unit does.
        if self.is_top(source_joint) {
            return whole;
        }
        Conversion {
            target_from_source: Affine3A::from_scale(Vec3::splat(size.y.abs())),
            rotation: Quat::IDENTITY,
            ..whole
        }
    }
}

impl Conversion {
    fn value(&self, track: &Track, index: usize) -> Vec4 {
        let value = track.values[index];
        // A cubic key is three values: a tangent, the point and a tangent.
        let is_tangent = track.interpolation == Interpolation::Cubic && index % 3 != 1;
        match track.property {
            Property::Translation if is_tangent => {
                self.target_from_source.transform_vector3(value.truncate()).extend(0.0)
            }
            Property::Translation => self.target_from_source.transform_point3(value.truncate()).extend(0.0),
            Property::Rotation => (self.rotation * Quat::from_vec4(value)).into(),
            Property::Scale => (value.truncate() * self.target_rest_scale / self.source_rest_scale).extend(0.0),
        }
    }
}
