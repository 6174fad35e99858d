//! What is fixed for one character, and shared by a crowd of it.

mod file;

pub use file::BodyError;

use super::pose::{Clip, LazyClip, PackedClip, Skeleton};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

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
    /// The joint that each leg stands on.
    pub feet: Vec<usize>,
    pub clips: Vec<BodyClip>,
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
    pub contacts: Vec<Contact>,
}

/// A span of a clip in which a foot is down, in seconds. In a loop, `to` may be past the clip's end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// An index into the body's feet.
    pub foot: usize,
    pub from: f32,
    pub to: f32,
}

impl Body {
    /// A body of your own skeleton and clips, for running stages over your own poses. It is taken to be in metres and to
    /// face +Z, and it has no feet. The clips should have no root motion.
    pub fn new(skeleton: &Skeleton, clips: &[Clip]) -> Self {
        let body_clip =
            |clip: &Clip| BodyClip { clip: LazyClip::new(clip.clone()), heading: 0.0, contacts: Vec::new() };
        Self::of_parts(BodyParts {
            skeleton: skeleton.clone(),
            standing: Standing { metres_per_unit: 1.0, facing: 0.0, origin: Vec3::ZERO },
            roots: (0..skeleton.joints().len()).filter(|&joint| skeleton.parent(joint).is_none()).collect(),
            feet: Vec::new(),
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

    /// The joint that each leg stands on.
    pub fn feet(&self) -> &[usize] {
        &self.parts.feet
    }

    /// The matrix that stands the model at the origin, in metres, facing +Z.
    pub fn character_from_model(&self) -> Affine3A {
        self.parts.standing.character_from_model()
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
