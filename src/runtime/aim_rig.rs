//! From an aim controller's numbers to a pose.

use super::{
    AimOutput,
    binding::Binder,
    pose::{Clip, Mask, Pose, Skeleton, Space},
};
use crate::preset::{Aim, LayerMode, PresetError, SweepKind};
use glam::Vec3;
use std::sync::Arc;

/// A preset's `aim` section bound to a skeleton and its clips.
#[derive(Clone, Debug)]
pub struct AimRig {
    parts: Arc<Parts>,
    pose: Pose,
    scratch: Pose,
}

#[derive(Debug)]
struct Parts {
    skeleton: Skeleton,
    /// The idle, the moving and the jumping clip.
    base: [Option<Clip>; 3],
    sweep: Sweep,
    layers: Vec<BoundLayer>,
    head: Option<usize>,
    /// The joint, the offset and the direction.
    muzzle: Option<(usize, Vec3, Vec3)>,
}

#[derive(Debug)]
enum Sweep {
    Missing,
    Clip {
        clip: Clip,
        fps: f32,
    },
    /// Two or more.
    Poses(Vec<Pose>),
}

#[derive(Debug)]
struct BoundLayer {
    /// None for the sweep.
    clip: Option<Clip>,
    /// Only an additive layer has one.
    reference: Option<Pose>,
    mask: Mask,
    space: Space,
}

impl AimRig {
    /// Finds the joints and the clips that `settings` names. The clips should have no root motion.
    pub fn new(settings: &Aim, skeleton: &Skeleton, clips: &[Clip]) -> Result<Self, PresetError> {
        let as_it_is = |index: usize| clips[index].clone();
        let mut binder = Binder::new(skeleton, clips, &as_it_is, "the model");
        let rig = Self::bind(settings, &mut binder);
        PresetError::refuse_errors([settings.playing_problems(), binder.problems].concat()).map(|()| rig)
    }

    /// Leaves out whatever the binder cannot find.
    pub(crate) fn bind(settings: &Aim, binder: &mut Binder<'_>) -> Self {
        let sweep = match settings.kind {
            SweepKind::Clip => binder
                .clip("aim.clip", &settings.clip)
                .map_or(Sweep::Missing, |clip| Sweep::Clip { clip, fps: settings.clip_fps as f32 }),
            SweepKind::Poses if settings.poses.len() < 2 => Sweep::Missing,
            SweepKind::Poses => Sweep::Poses(
                settings
                    .poses
                    .iter()
                    .enumerate()
                    .map(|(index, pose)| binder.pose(&format!("aim.poses[{index}]"), pose))
                    .collect(),
            ),
        };
        let mut layers = Vec::new();
        for (index, layer) in settings.layers.iter().enumerate() {
            let path = format!("aim.layers[{index}]");
            let bound = BoundLayer {
                clip: binder.clip(&format!("{path}.clip"), &layer.clip),
                reference: (layer.mode == LayerMode::Additive)
                    .then(|| binder.pose(&format!("{path}.reference"), &layer.reference)),
                mask: binder.mask(&format!("{path}.mask"), &layer.mask, layer.weight),
                space: if layer.model_space { Space::Model } else { Space::Local },
            };
            let has_pose = bound.clip.is_some() || (layer.clip.is_empty() && !matches!(sweep, Sweep::Missing));
            layers.extend(has_pose.then_some(bound));
        }
        let muzzle = &settings.muzzle;
        let base = [
            ("idle_clip", &settings.idle_clip),
            ("move_clip", &settings.move_clip),
            ("jump_clip", &settings.jump_clip),
        ];
        let parts = Parts {
            skeleton: binder.skeleton.clone(),
            base: base.map(|(field, name)| binder.clip(&format!("aim.{field}"), name)),
            sweep,
            layers,
            head: binder.joint("aim.head_joint", &settings.head_joint),
            muzzle: binder
                .joint("aim.muzzle.joint", &muzzle.joint)
                .map(|joint| (joint, muzzle.offset.to_vec3(), muzzle.direction.to_vec3())),
        };
        Self { pose: Pose::rest(binder.skeleton), scratch: Pose::rest(binder.skeleton), parts: Arc::new(parts) }
    }

    /// Poses the base clips and the layers over them, without allocating. The output's `yaw` and `height` are left to
    /// whoever places the character.
    pub fn apply(&mut self, output: &AimOutput) -> &Pose {
        let Parts { skeleton, base, sweep, layers, .. } = &*self.parts;
        self.pose.reset(skeleton);
        let mut total = 0.0;
        for (index, &weight) in output.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            self.scratch.reset(skeleton);
            match (index, base) {
                (1, [_, Some(clip), _]) => clip.sample(output.phase * clip.duration(), &mut self.scratch),
                (2, [.., Some(clip)]) => clip.sample(output.jump_phase * clip.duration(), &mut self.scratch),
                // The idle stands in for a clip that is not there.
                (_, [Some(clip), ..]) => clip.sample_looped(output.seconds, &mut self.scratch),
                _ => {}
            }
            total += weight;
            self.pose.blend(&self.scratch, weight / total);
        }
        for layer in layers {
            self.scratch.reset(skeleton);
            match (&layer.clip, sweep) {
                (Some(clip), _) => clip.sample_looped(output.seconds, &mut self.scratch),
                (None, Sweep::Clip { clip, fps }) => clip.sample(output.frame / fps, &mut self.scratch),
                (None, Sweep::Poses(poses)) => {
                    let place = (output.frame / Aim::POSE_FRAMES).clamp(0.0, 1.0) * (poses.len() - 1) as f32;
                    let before = (place as usize).min(poses.len() - 2);
                    self.scratch.blend(&poses[before], 1.0);
                    self.scratch.blend(&poses[before + 1], place - before as f32);
                }
                (None, Sweep::Missing) => {}
            }
            match &layer.reference {
                None => self.pose.override_with(&self.scratch, &layer.mask, layer.space, skeleton),
                Some(reference) => self.pose.add(&self.scratch, reference, &layer.mask, layer.space, skeleton),
            }
        }
        &self.pose
    }

    /// The length of the longest clip that loops on a layer.
    #[cfg(feature = "tools")]
    pub(crate) fn longest_layer_seconds(&self) -> f32 {
        self.parts.layers.iter().filter_map(|layer| layer.clip.as_ref()).map(Clip::duration).fold(0.0, f32::max)
    }

    /// The pose that was last applied.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The head joint's place in that pose, in model space, if the preset names one.
    pub fn head(&self) -> Option<Vec3> {
        self.parts.head.map(|joint| self.pose.model_matrix(&self.parts.skeleton, joint).translation.into())
    }

    /// The muzzle's place and its unit direction in that pose, in model space, if the preset names its joint.
    pub fn muzzle(&self) -> Option<(Vec3, Vec3)> {
        let (joint, offset, direction) = self.parts.muzzle?;
        let model_from_joint = self.pose.model_matrix(&self.parts.skeleton, joint);
        Some((
            model_from_joint.transform_point3(offset),
            model_from_joint.transform_vector3(direction).try_normalize()?,
        ))
    }
}
