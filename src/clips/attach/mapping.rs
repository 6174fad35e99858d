//! Which joint of a character each joint of a file of clips drives, and that file's keys in the character's terms.

use crate::{
    import::model::Model,
    runtime::pose::{Clip, Interpolation, Pose, Track, clip::Property},
};
use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A still key that is within this share of its joint's rest value only repeats that.
const SAME_AS_REST: f32 = 1e-3;

/// A name without its namespace, its case or its punctuation. Some exporters drop the colon from Mixamo's.
fn bare_name(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    let name = match name.strip_prefix("mixamorig") {
        Some(rest) => rest.trim_start_matches(|letter: char| letter.is_ascii_digit()),
        None => &name,
    };
    name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// The joint whose scale `node` holds, if it does.
fn owner_of(model: &Model, node: usize) -> Option<usize> {
    model.skeleton.parent(node).filter(|parent| model.scale_holders.get(parent) == Some(&node))
}

pub(super) struct JointMapping<'a> {
    pub source: &'a Model,
    pub target: &'a Model,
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
    /// Multiplies a scale.
    scale: Vec3,
}

impl<'a> JointMapping<'a> {
    /// Matches a joint by its exact name, or else to the first with the same bare name. A holder of a scale has a made-up
    /// name, and goes by its joint.
    pub fn new(source: &'a Model, target: &'a Model, scale: f32) -> Self {
        let mut by_bare_name = HashMap::new();
        for (index, joint) in target.skeleton.joints().iter().enumerate() {
            by_bare_name.entry(bare_name(&joint.name)).or_insert(index);
        }
        let by_name = |joint: usize| {
            let name = &source.skeleton.joints()[joint].name;
            let found = target.skeleton.find(name).or_else(|| by_bare_name.get(&bare_name(name)).copied());
            found.filter(|&found| owner_of(target, found).is_none())
        };
        let find = |joint: usize| match owner_of(source, joint) {
            Some(owner) => target.scale_holders.get(&by_name(owner)?).copied(),
            None => by_name(joint),
        };
        let targets = (0..source.skeleton.joints().len()).map(find).collect();
        let (source_rest, target_rest) = (Pose::rest(&source.skeleton), Pose::rest(&target.skeleton));
        Self { source, target, source_rest, target_rest, targets, scale }
    }

    pub fn target_of(&self, source_joint: usize) -> Option<usize> {
        self.targets[source_joint]
    }

    /// Each joint of the source that has a match, with that match.
    pub fn matches(&self) -> impl Iterator<Item = (usize, usize)> {
        self.targets.iter().enumerate().filter_map(|(joint, target)| Some((joint, (*target)?)))
    }

    /// The source's joints that its clips move or scale.
    pub fn moved_joints(&self) -> BTreeSet<usize> {
        let tracks = self.source.clips.iter().flat_map(|clip| clip.tracks.iter()).filter(|track| track.moves());
        tracks.map(|track| owner_of(self.source, track.joint).unwrap_or(track.joint)).collect()
    }

    /// The source's joints that its clips move about on their parents.
    pub fn sliding_joints(&self) -> BTreeSet<usize> {
        let tracks = self.source.clips.iter().flat_map(|clip| clip.tracks.iter());
        let slides = tracks.filter(|track| track.property == Property::Translation && track.moves());
        slides.map(|track| track.joint).collect()
    }

    /// The names of the moved joints that the target lacks.
    pub fn moved_without_match(&self) -> Vec<&'a str> {
        let unmatched = self.moved_joints().into_iter().filter(|&joint| self.targets[joint].is_none());
        unmatched.map(|joint| self.source.skeleton.joints()[joint].name.as_str()).collect()
    }

    /// The names of the target's joints that its skins use, and that the source lacks.
    pub fn skinned_without_match(&self) -> Vec<&'a str> {
        let nodes = self.target.skins.iter().flat_map(|skin| &skin.joints);
        let skinned: BTreeSet<usize> = nodes.map(|&node| owner_of(self.target, node).unwrap_or(node)).collect();
        let unmatched = skinned.into_iter().filter(|&joint| !self.targets.contains(&Some(joint)));
        unmatched.map(|joint| self.target.skeleton.joints()[joint].name.as_str()).collect()
    }

    /// A source clip's tracks, for the target. Where two would drive the same thing, the first does.
    pub fn tracks_of(&self, clip: &Clip) -> Vec<Track> {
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
        let (source_rest, target_rest) = (self.source_rest.local(track.joint), self.target_rest.local(joint));
        let mut conversion = self.conversion(track.joint, joint);
        match track.property {
            Property::Rotation => {}
            _ if track.moves() || owner_of(self.source, track.joint).is_some() => {}
            Property::Translation if self.is_top(track.joint) => {}
            // A bone that the clip leaves at its rest length keeps the character's own.
            Property::Translation if repeats(track, source_rest.translation) => return None,
            Property::Scale if repeats(track, source_rest.scale) => return None,
            Property::Scale => {}
            // One that it holds at another length is changed by as much.
            Property::Translation => {
                let converted_rest = conversion.target_from_source.transform_point3(source_rest.translation);
                conversion.target_from_source.translation += Vec3A::from(target_rest.translation - converted_rest);
            }
        }
        let values = (0..track.values.len()).map(|index| conversion.value(track, index)).collect();
        Track::new(joint, track.property, track.interpolation, track.times.clone(), values).ok()
    }

    /// Whether no joint above this one of the source has a match.
    fn is_top(&self, source_joint: usize) -> bool {
        self.source.skeleton.chain_to_root(source_joint).skip(1).all(|above| self.targets[above].is_none())
    }

    fn conversion(&self, source_joint: usize, target_joint: usize) -> Conversion {
        let target_from_source = self.target_rest.parent_matrix(&self.target.skeleton, target_joint).inverse()
            * Affine3A::from_scale(Vec3::splat(self.scale))
            * self.source_rest.parent_matrix(&self.source.skeleton, source_joint);
        let (size, rotation, _) = target_from_source.to_scale_rotation_translation();
        let mut whole = Conversion {
            target_from_source,
            rotation,
            scale: self.target_rest.local(target_joint).scale / self.source_rest.local(source_joint).scale,
        };
        // A clip's file may rest in any frame, so a holder's rest says nothing. With its joint it gives the same scale in both.
        if let Some((source_owner, target_owner)) =
            owner_of(self.source, source_joint).zip(owner_of(self.target, target_joint))
        {
            whole.scale = self.source_rest.local(source_owner).scale / self.target_rest.local(target_owner).scale;
        }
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

/// Whether a still track holds `rest`.
fn repeats(track: &Track, rest: Vec3) -> bool {
    // A cubic key starts with a tangent.
    let value = track.values[usize::from(track.interpolation == Interpolation::Cubic)];
    value.truncate().distance(rest) <= SAME_AS_REST * rest.length()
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
            Property::Scale => (value.truncate() * self.scale).extend(0.0),
        }
    }
}
