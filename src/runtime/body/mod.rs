//! What is fixed for one character, and shared by a crowd of it.

mod file;

pub use file::BodyError;

use super::pose::{Clip, LazyClip, PackedClip, Pose, Skeleton, TwoBoneChain};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

/// A leg whose length is not known is taken to be a person's.
const USUAL_LEG_METRES: f32 = 0.85;

/// A character's skeleton, its clips in place, its unit and facing, and when its feet are down.
///
/// An export of the `character` section writes one, as `PRESET.body`. A clone shares the data, and any number of
/// [`Animator`](super::Animator)s on any threads can play it.
#[derive(Clone, Debug)]
pub struct Body {
    pub(crate) parts: Arc<BodyParts>,
    /// Of the file that it was read from.
    checksum: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct BodyParts {
    pub skeleton: Skeleton,
    pub standing: Standing,
    /// The roots that are moved to move the whole character. A skinned mesh's own node is not among them.
    pub roots: Vec<usize>,
    pub legs: Vec<BodyLeg>,
    pub links: Vec<Link>,
    /// The joints that turn the chest back when the legs are turned, lowest first. Each is the parent of the next.
    pub spine: Vec<usize>,
    pub clips: Vec<BodyClip>,
    /// The clip that it stands in where its locomotion has no idle.
    pub stance: Option<usize>,
}

/// One leg of a [`Body`], by its joints.
///
/// Each of them follows the one above, and need not be its child: an IK foot hangs from the root. [`Body::leader`] tells
/// which joints those are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyLeg {
    /// The joint that it stands on.
    pub foot: usize,
    /// The point that it stands on, in the space of `foot`. It is zero unless the leg ends at the shin, with no joint.
    pub sole: Vec3,
    /// The hip, the knee and the ankle, or none for a leg that does not bend. Where the leg ends at the shin, the knee
    /// is `foot`, and stands for the ankle too.
    pub bones: Option<TwoBoneChain>,
}

/// A joint that is keyed to stay on a bone that is not its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub joint: usize,
    pub leader: usize,
}

/// How a model stands in its own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standing {
    pub metres_per_unit: f32,
    /// The way that it faces, in radians about Y from +Z.
    pub facing: f32,
    /// The point on the ground that it stands over.
    pub origin: Vec3,
}

impl Standing {
    /// Stands the model at the origin, in metres, facing +Z.
    pub fn character_from_model(&self) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.metres_per_unit))
            * Affine3A::from_rotation_y(-self.facing)
            * Affine3A::from_translation(-self.origin)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BodyClip {
    pub clip: LazyClip,
    /// The way that it travels, in radians about Y from the way that the model faces.
    pub heading: f32,
    /// By its feet, in metres a second.
    pub speed: f32,
    pub contacts: Vec<Contact>,
}

impl BodyClip {
    /// A clip that stays put.
    pub fn new(clip: LazyClip) -> Self {
        Self { clip, heading: 0.0, speed: 0.0, contacts: Vec::new() }
    }

    pub fn is_down(&self, foot: usize, time: f32) -> bool {
        let next_lap = time + self.clip.source.duration();
        let mut spans = self.contacts.iter().filter(|own| own.foot == foot).map(|own| own.from..=own.to);
        spans.any(|span| span.contains(&time) || span.contains(&next_lap))
    }
}

/// A span of a clip in which a foot is down, in seconds. In a loop, `to` may be past the clip's end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// An index into the body's legs.
    pub foot: usize,
    pub from: f32,
    pub to: f32,
}

impl Body {
    /// A body of your own skeleton and clips, for running stages over your own poses. It is taken to be in metres and to
    /// face +Z, and it has no feet. The clips should have no root motion.
    pub fn new(skeleton: &Skeleton, clips: &[Clip]) -> Self {
        let body_clip = |clip: &Clip| BodyClip::new(LazyClip::new(clip.clone()));
        Self::of_parts(BodyParts {
            skeleton: skeleton.clone(),
            standing: Standing { metres_per_unit: 1.0, facing: 0.0, origin: Vec3::ZERO },
            roots: (0..skeleton.joints().len()).filter(|&joint| skeleton.parent(joint).is_none()).collect(),
            legs: Vec::new(),
            links: Vec::new(),
            spine: Vec::new(),
            stance: None,
            clips: clips.iter().map(body_clip).collect(),
        })
    }

    pub(crate) fn of_parts(parts: BodyParts) -> Self {
        Self { parts: Arc::new(parts), checksum: None }
    }

    /// Every node of the model, in its file's order.
    pub fn skeleton(&self) -> &Skeleton {
        &self.parts.skeleton
    }

    /// Its legs, in the order of an animator's feet.
    pub fn legs(&self) -> &[BodyLeg] {
        &self.parts.legs
    }

    /// The bone that a joint of a leg is keyed to stay on, where that is not its parent. Whatever moves that bone must
    /// move the joint with it.
    pub fn leader(&self, joint: usize) -> Option<usize> {
        self.parts.links.iter().find(|link| link.joint == joint).map(|link| link.leader)
    }

    /// The matrix that stands the model at the origin, in metres, facing +Z.
    pub fn character_from_model(&self) -> Affine3A {
        self.parts.standing.character_from_model()
    }

    /// Where a pose has a leg's toe, in the character's space.
    pub(crate) fn toe(&self, leg: usize, pose: &Pose) -> Vec3 {
        let BodyLeg { foot, sole, .. } = self.parts.legs[leg];
        (self.character_from_model() * pose.model_matrix(self.skeleton(), foot)).transform_point3(sole)
    }

    /// The thigh and the shin together, at rest, in metres.
    pub(crate) fn leg_length(&self, leg: usize) -> f32 {
        let rest = Pose::rest(self.skeleton());
        let place = |joint: usize| {
            Vec3::from((self.character_from_model() * rest.model_matrix(self.skeleton(), joint)).translation)
        };
        let toe = self.toe(leg, &rest);
        let length = match self.parts.legs[leg].bones {
            Some(TwoBoneChain { upper, middle, end }) => {
                let ankle = if end == middle { toe } else { place(end) };
                place(upper).distance(place(middle)) + place(middle).distance(ankle)
            }
            None => toe.distance(place(self.parts.legs[leg].foot)),
        };
        if length.is_normal() { length } else { USUAL_LEG_METRES }
    }

    pub(crate) fn longest_leg(&self) -> f32 {
        (0..self.legs().len()).map(|leg| self.leg_length(leg)).reduce(f32::max).unwrap_or(USUAL_LEG_METRES)
    }

    /// As a preset's `body_checksum` has it.
    pub(crate) fn checksum_text(&self) -> Option<String> {
        self.checksum.map(|checksum| format!("{checksum:08x}"))
    }

    pub(crate) fn find_clip(&self, name: &str) -> Option<usize> {
        self.parts.clips.iter().position(|own| own.clip.source.name() == name)
    }

    pub(crate) fn packed(&self, clip: usize) -> PackedClip {
        self.parts.clips[clip].clip.packed(self.skeleton())
    }
}
