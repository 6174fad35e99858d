//! A model as the runtime's stages take it.

use super::Asset;
use crate::{
    preset::{Facing, Staging},
    runtime::{
        binding::Binder,
        body::{BodyClip, BodyParts},
    },
};

impl Asset {
    /// Finds a section's joints and in-place clips. `file` is what messages call the model.
    pub(crate) fn binder(&self, file: &str) -> Binder<'_> {
        let (clips, names): (Vec<usize>, _) = self.model.clip_names().unzip();
        Binder::new(&self.model.skeleton, names, move |found| self.motion(clips[found]).lazy.clone(), file)
    }

    /// The roots that are moved to move the whole model. A skinned mesh follows its joints, and its own node must not be
    /// animated.
    pub fn roots(&self) -> Vec<usize> {
        let skeleton = &self.model.skeleton;
        let is_moved = |&node: &usize| skeleton.parent(node).is_none() && !self.model.only_holds_a_skin(node);
        (0..skeleton.joints().len()).filter(is_moved).collect()
    }

    /// A body with those of the named clips that the model has, in the model's order. It has no feet yet.
    pub(crate) fn body_parts(&self, staging: &Staging, clip_names: &[&str]) -> BodyParts {
        let facing = self.facing(staging);
        let mut clips = Vec::new();
        for (index, name) in self.model.clip_names() {
            if clip_names.contains(&name) {
                let motion = self.motion(index);
                // A facing that the user has chosen holds for every clip.
                let heading = motion.heading.filter(|_| staging.facing == Facing::Auto).unwrap_or(facing);
                clips.push(BodyClip { heading: heading - facing, ..BodyClip::new(motion.lazy.named(name)) });
            }
        }
        BodyParts {
            skeleton: self.model.skeleton.clone(),
            standing: self.standing_toward(staging, facing),
            roots: self.roots(),
            legs: Vec::new(),
            links: Vec::new(),
            spine: Vec::new(),
            clips,
            stance: None,
        }
    }
}
