//! Finds the joints and clips that a preset names, and lists those that are not there.

use super::pose::{Clip, Mask, Pose, Skeleton};
use crate::preset::{ClipPose, JointOffset, JointWeight, Problem, problem::closest_hint};
use glam::{Quat, Vec3};

/// Joints, each with what is added to its translation and multiplied onto its rotation.
#[derive(Debug)]
pub(crate) struct Offsets(Vec<(usize, Vec3, Quat)>);

impl Offsets {
    /// Sets `pose` to these offsets over a moment of a clip, or over the rest pose.
    pub fn over(&self, clip: Option<&Clip>, time: f32, skeleton: &Skeleton, pose: &mut Pose) {
        pose.reset(skeleton);
        clip.inspect(|clip| clip.sample(time, pose));
        for &(joint, translation, rotation) in &self.0 {
            let mut local = pose.local(joint);
            (local.translation, local.rotation) = (local.translation + translation, local.rotation * rotation);
            pose.set_local(joint, local);
        }
    }
}

pub(crate) struct Binder<'a> {
    pub skeleton: &'a Skeleton,
    clips: &'a [Clip],
    /// Gives the clip at an index as it is to be played.
    prepare: &'a dyn Fn(usize) -> Clip,
    /// What messages call the model.
    model: &'a str,
    pub problems: Vec<Problem>,
}

impl<'a> Binder<'a> {
    pub fn new(skeleton: &'a Skeleton, clips: &'a [Clip], prepare: &'a dyn Fn(usize) -> Clip, model: &'a str) -> Self {
        Self { skeleton, clips, prepare, model, problems: Vec::new() }
    }

    /// A binder that knows no clips.
    pub fn for_joints(skeleton: &'a Skeleton, model: &'a str) -> Self {
        Self::new(skeleton, &[], &|_| unreachable!("there is no clip to prepare"), model)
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
    pub fn clip(&mut self, path: &str, name: &str) -> Option<Clip> {
        self.find(path, "clip", name, self.clips.iter().map(Clip::name)).map(self.prepare)
    }

    pub fn pose(&mut self, path: &str, source: &ClipPose) -> Pose {
        let mut pose = Pose::rest(self.skeleton);
        self.clip(&format!("{path}.clip"), &source.clip).inspect(|clip| clip.sample(source.time as f32, &mut pose));
        pose
    }

    pub fn offsets(&mut self, path: &str, joints: &[JointOffset]) -> Offsets {
        Offsets(
            joints
                .iter()
                .filter_map(|own| {
                    Some((self.joint(path, &own.joint)?, own.translation.to_vec3(), own.rotation.to_quat()))
                })
                .collect(),
        )
    }

    /// The mask, with every weight times `scale`.
    pub fn mask(&mut self, path: &str, joints: &[JointWeight], scale: f64) -> Mask {
        let mut weights = vec![0.0; self.skeleton.joints().len()];
        for (index, entry) in joints.iter().enumerate() {
            self.joint(&format!("{path}[{index}]"), &entry.joint)
                .inspect(|&joint| weights[joint] = (entry.weight * scale) as f32);
        }
        Mask::new(weights)
    }
}
