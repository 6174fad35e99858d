//! The `.body` file: a header, and then the records below in postcard's encoding.
//!
//! The records are the format. Changing one takes a new version, and a reader for the old one.

use super::{Body, BodyClip, BodyLeg, BodyParts, Contact, Link, Standing};
use crate::runtime::pose::{
    Clip, Interpolation, Joint, LazyClip, PoseError, Skeleton, Track, Transform, TwoBoneChain, clip::Property,
};
use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"ANIMBODY";

/// The newest version that this release reads, and the one that it writes.
const VERSION: u32 = 1;

/// Why a `.body` could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BodyError {
    /// The bytes do not start as a body does.
    #[error("this is not an animtune body; load the .body that the export wrote beside the preset")]
    NotABody,
    /// A later release wrote the file.
    #[error("this body needs format version {needed}, and this animtune reads up to {VERSION}; update animtune")]
    TooNew {
        /// The file's format version.
        needed: u32,
    },
    /// The file ends before its data does.
    #[error("the body is cut short; export it again")]
    CutShort,
    /// The data is not what was written.
    #[error("the body is damaged: {0}; export it again, and keep it as a binary file in version control")]
    Damaged(&'static str),
    /// Its skeleton or one of its clips cannot be built.
    #[error("the body is damaged: {0}; export it again")]
    Pose(#[from] PoseError),
}

#[derive(Serialize, Deserialize)]
struct BodyRecord {
    metres_per_unit: f32,
    facing: f32,
    origin: [f32; 3],
    joints: Vec<JointRecord>,
    roots: Vec<usize>,
    legs: Vec<LegRecord>,
    links: Vec<LinkRecord>,
    spine: Vec<usize>,
    clips: Vec<ClipRecord>,
    stance: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct LegRecord {
    foot: usize,
    sole: [f32; 3],
    /// The hip, the knee and the ankle.
    bones: Option<[usize; 3]>,
}

#[derive(Serialize, Deserialize)]
struct LinkRecord {
    joint: usize,
    leader: usize,
}

#[derive(Serialize, Deserialize)]
struct JointRecord {
    name: String,
    parent: Option<usize>,
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

#[derive(Serialize, Deserialize)]
struct ClipRecord {
    name: String,
    seconds: f32,
    heading: f32,
    speed: f32,
    contacts: Vec<ContactRecord>,
    tracks: Vec<TrackRecord>,
}

#[derive(Serialize, Deserialize)]
struct ContactRecord {
    foot: usize,
    from: f32,
    to: f32,
}

#[derive(Serialize, Deserialize)]
struct TrackRecord {
    joint: usize,
    /// Indices into [`PROPERTIES`] and [`INTERPOLATIONS`].
    property: usize,
    interpolation: usize,
    times: Vec<f32>,
    values: Vec<[f32; 4]>,
}

const PROPERTIES: [Property; 3] = [Property::Translation, Property::Rotation, Property::Scale];
const INTERPOLATIONS: [Interpolation; 3] = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];

fn require(holds: bool, otherwise: &'static str) -> Result<(), BodyError> {
    if holds { Ok(()) } else { Err(BodyError::Damaged(otherwise)) }
}

impl JointRecord {
    fn of(Joint { name, parent, rest }: &Joint) -> Self {
        Self {
            name: name.clone(),
            parent: *parent,
            translation: rest.translation.into(),
            rotation: rest.rotation.into(),
            scale: rest.scale.into(),
        }
    }

    fn into_joint(self) -> Joint {
        let rest = Transform {
            translation: self.translation.into(),
            rotation: Quat::from_array(self.rotation),
            scale: self.scale.into(),
        };
        Joint::new(self.name, self.parent, rest)
    }
}

impl LegRecord {
    fn of(leg: &BodyLeg) -> Self {
        let bones = leg.bones.map(|bones| [bones.upper, bones.middle, bones.end]);
        Self { foot: leg.foot, sole: leg.sole.into(), bones }
    }

    fn into_leg(self, joints: usize) -> Result<BodyLeg, BodyError> {
        let sole = Vec3::from(self.sole);
        let has_joints = self.foot < joints && self.bones.iter().flatten().all(|&joint| joint < joints);
        require(has_joints && sole.is_finite(), "a leg has no joints or no sole")?;
        let bones = self.bones.map(|[upper, middle, end]| TwoBoneChain { upper, middle, end });
        Ok(BodyLeg { foot: self.foot, sole, bones })
    }
}

impl TrackRecord {
    fn of(track: &Track) -> Self {
        Self {
            joint: track.joint,
            property: PROPERTIES.iter().position(|own| *own == track.property).unwrap_or_default(),
            interpolation: INTERPOLATIONS.iter().position(|own| *own == track.interpolation).unwrap_or_default(),
            times: track.times.clone(),
            values: track.values.iter().map(Vec4::to_array).collect(),
        }
    }

    fn into_track(self, joints: usize) -> Result<Track, BodyError> {
        require(self.joint < joints, "a track is for a joint that it lacks")?;
        let kind = PROPERTIES.get(self.property).zip(INTERPOLATIONS.get(self.interpolation));
        let (&property, &interpolation) = kind.ok_or(BodyError::Damaged("a track is of no known kind"))?;
        let values = self.values.into_iter().map(Vec4::from).collect();
        Ok(Track::new(self.joint, property, interpolation, self.times, values)?)
    }
}

impl ClipRecord {
    fn of(BodyClip { clip, heading, speed, contacts }: &BodyClip) -> Self {
        Self {
            name: clip.source.name().to_owned(),
            seconds: clip.source.duration(),
            heading: *heading,
            speed: *speed,
            contacts: contacts.iter().map(|&Contact { foot, from, to }| ContactRecord { foot, from, to }).collect(),
            tracks: clip.source.tracks.iter().map(TrackRecord::of).collect(),
        }
    }

    fn into_clip(self, joints: usize, feet: usize) -> Result<BodyClip, BodyError> {
        require(self.heading.is_finite() && self.speed.is_finite(), "a clip has no heading or no speed")?;
        let mut contacts = Vec::new();
        for ContactRecord { foot, from, to } in self.contacts {
            require(foot < feet && from.is_finite() && to.is_finite(), "a contact has no foot or no time")?;
            contacts.push(Contact { foot, from, to });
        }
        let tracks = self.tracks.into_iter().map(|track| track.into_track(joints)).collect::<Result<_, _>>()?;
        Ok(BodyClip {
            clip: LazyClip::new(Clip::new(self.name, self.seconds, tracks)?),
            heading: self.heading,
            speed: self.speed,
            contacts,
        })
    }
}

impl BodyRecord {
    fn of(parts: &BodyParts) -> Self {
        Self {
            metres_per_unit: parts.standing.metres_per_unit,
            facing: parts.standing.facing,
            origin: parts.standing.origin.into(),
            joints: parts.skeleton.joints().iter().map(JointRecord::of).collect(),
            roots: parts.roots.clone(),
            legs: parts.legs.iter().map(LegRecord::of).collect(),
            links: parts.links.iter().map(|&Link { joint, leader }| LinkRecord { joint, leader }).collect(),
            spine: parts.spine.clone(),
            stance: parts.stance,
            clips: parts.clips.iter().map(ClipRecord::of).collect(),
        }
    }

    fn into_parts(self) -> Result<BodyParts, BodyError> {
        let standing =
            Standing { metres_per_unit: self.metres_per_unit, facing: self.facing, origin: Vec3::from(self.origin) };
        let has_unit = standing.metres_per_unit.is_normal() && standing.metres_per_unit > 0.0;
        require(has_unit && standing.character_from_model().is_finite(), "it has no unit, facing or origin")?;
        let joints = self.joints.len();
        let linked = self.links.iter().flat_map(|link| [&link.joint, &link.leader]);
        require(
            self.roots.iter().chain(&self.spine).chain(linked).all(|&joint| joint < joints),
            "it names a joint that it lacks",
        )?;
        require(self.stance.is_none_or(|stance| stance < self.clips.len()), "it names a clip that it lacks")?;
        let skeleton = Skeleton::new(self.joints.into_iter().map(JointRecord::into_joint).collect())?;
        let legs: Vec<BodyLeg> = self.legs.into_iter().map(|leg| leg.into_leg(joints)).collect::<Result<_, _>>()?;
        let links = self.links.into_iter().map(|LinkRecord { joint, leader }| Link { joint, leader }).collect();
        let clips = self.clips.into_iter().map(|clip| clip.into_clip(joints, legs.len())).collect::<Result<_, _>>()?;
        Ok(BodyParts {
            skeleton,
            standing,
            roots: self.roots,
            legs,
            links,
            spine: self.spine,
            clips,
            stance: self.stance,
        })
    }
}

/// Takes the next bytes of the header off the front of `bytes`.
fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], BodyError> {
    let (first, rest) = bytes.split_first_chunk().ok_or(BodyError::CutShort)?;
    *bytes = rest;
    Ok(*first)
}

impl Body {
    /// Reads the contents of a `.body` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BodyError> {
        let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
            return Err(if MAGIC.starts_with(bytes) { BodyError::CutShort } else { BodyError::NotABody });
        };
        let version = u32::from_le_bytes(take(&mut rest)?);
        if version > VERSION {
            return Err(BodyError::TooNew { needed: version });
        }
        require(version > 0, "it has no version")?;
        let checksum = u32::from_le_bytes(take(&mut rest)?);
        let length = u64::from_le_bytes(take(&mut rest)?);
        if (rest.len() as u64) < length {
            return Err(BodyError::CutShort);
        }
        require(rest.len() as u64 == length && crc32fast::hash(rest) == checksum, "it does not match its checksum")?;
        let record: BodyRecord =
            postcard::from_bytes(rest).map_err(|_| BodyError::Damaged("its data is not a body's"))?;
        Ok(Self { checksum: Some(checksum), ..Self::of_parts(record.into_parts()?) })
    }

    /// The contents of a `.body` file. The same body always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Only a list of unknown length can fail to encode, and a record has none.
        let data = postcard::to_allocvec(&BodyRecord::of(&self.parts)).unwrap_or_default();
        let checksum = crc32fast::hash(&data);
        [MAGIC.as_slice(), &VERSION.to_le_bytes(), &checksum.to_le_bytes(), &(data.len() as u64).to_le_bytes(), &data]
            .concat()
    }
}
