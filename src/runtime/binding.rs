//! Finds the joints and clips that a preset names, and lists those that are not there.

use super::{
    Body,
    pose::{LazyClip, Mask, PackedClip, Pose, Skeleton},
};
use crate::preset::{ClipPose, JointOffset, JointWeight, PresetError, Problem, problem::closest_hint};
use glam::{Quat, Vec3};

/// What is added to a joint's translation, and multiplied onto its rotation.
#[derive(Debug)]
struct Offset {
    joint: usize,
    translation: Vec3,
    rotation: Quat,
}

/// A pose, as changes to some joints of another.
#[derive(Debug)]
pub(crate) struct Offsets(Vec<Offset>);

impl Offsets {
    pub fn add_to(&self, pose: &mut Pose) {
        for offset in &self.0 {
            let mut local = pose.local(offset.joint);
            local.translation += offset.translation;
            local.rotation *= offset.rotation;
            pose.set_local(offset.joint, local);
        }
    }
}

pub(crate) struct Binder<'a> {
    pub skeleton: &'a Skeleton,
    clip_names: Vec<&'a str>,
    /// Gives the clip at an index as it is to be played.
    prepare: Box<dyn Fn(usize) -> LazyClip + 'a>,
    /// What messages call the model.
    model: String,
    /// The clips that were found.
    pub used_clips: Vec<&'a str>,
    pub problems: Vec<Problem>,
}

impl<'a> Binder<'a> {
    pub fn new(
        skeleton: &'a Skeleton,
        clip_names: Vec<&'a str>,
        prepare: impl Fn(usize) -> LazyClip + 'a,
        model: &str,
    ) -> Self {
        Self {
            skeleton,
            clip_names,
            prepare: Box::new(prepare),
            model: model.to_owned(),
            used_clips: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub fn of_body(body: &'a Body, model: &str) -> Self {
        let clips = &body.parts.clips;
        let names = clips.iter().map(|own| own.clip.source.name()).collect();
        Self::new(body.skeleton(), names, |index| clips[index].clip.clone(), model)
    }

    /// A binder that knows no clips.
    pub fn for_joints(skeleton: &'a Skeleton, model: &str) -> Self {
        Self::new(skeleton, Vec::new(), |_| unreachable!("there is no clip to prepare"), model)
    }

    /// Fails with what was not found.
    pub fn finish(self) -> Result<(), PresetError> {
        PresetError::refuse_errors(self.problems)
    }

    fn find<'n>(
        &mut self,
        path: &str,
        kind: &str,
        name: &str,
        mut known: impl Iterator<Item = &'n str> + Clone,
    ) -> Option<usize> {
        let all = known.clone();
        let found = known.position(|candidate| candidate == name);
        if found.is_none() && !name.is_empty() {
            self.problems.push(Problem::error(
                path,
                format!("{kind} {name:?} is not in {}{}", self.model, closest_hint(name, all)),
            ));
        }
        found
    }

    /// An empty name is no joint, and no problem.
    pub fn joint(&mut self, path: &str, name: &str) -> Option<usize> {
        self.find(path, "joint", name, self.skeleton.joints().iter().map(|joint| joint.name.as_str()))
    }

    /// As [`Self::joint`], for a model that has no skin.
    pub fn node(&mut self, path: &str, name: &str) -> Option<usize> {
        self.find(path, "node", name, self.skeleton.joints().iter().map(|joint| joint.name.as_str()))
    }

    /// An empty name is no clip, and no problem.
    pub fn source_clip(&mut self, path: &str, name: &str) -> Option<LazyClip> {
        let index = self.find(path, "clip", name, self.clip_names.clone().into_iter())?;
        self.used_clips.push(self.clip_names[index]);
        Some((self.prepare)(index))
    }

    /// As [`Self::source_clip`], ready for a mixer.
    pub fn clip(&mut self, path: &str, name: &str) -> Option<PackedClip> {
        Some(self.source_clip(path, name)?.packed(self.skeleton))
    }

    pub fn pose(&mut self, path: &str, source: &ClipPose) -> Pose {
        let mut pose = Pose::rest(self.skeleton);
        if let Some(clip) = self.source_clip(&format!("{path}.clip"), &source.clip) {
            clip.source.sample(source.time as f32, &mut pose);
        }
        pose
    }

    pub fn offsets(&mut self, path: &str, joints: &[JointOffset]) -> Offsets {
        let mut offsets = Vec::new();
        for own in joints {
            if let Some(joint) = self.joint(path, &own.joint) {
                offsets.push(Offset {
                    joint,
                    translation: own.translation.to_vec3(),
                    rotation: own.rotation.to_quat(),
                });
            }
        }
        Offsets(offsets)
    }

    /// The mask, with every weight times `scale`.
    pub fn mask(&mut self, path: &str, joints: &[JointWeight], scale: f64) -> Mask {
        let mut weights = vec![0.0; self.skeleton.joints().len()];
        for (index, entry) in joints.iter().enumerate() {
            if let Some(joint) = self.joint(&format!("{path}[{index}]"), &entry.joint) {
                weights[joint] = (entry.weight * scale) as f32;
            }
        }
        Mask::new(weights)
    }
}
