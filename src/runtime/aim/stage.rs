//! Lays the aim's sweep and layers over a pose.

use super::AimOutput;
use crate::{
    preset::{Aim, LayerMode, PresetError, SweepKind},
    runtime::{
        Body,
        binding::Binder,
        pose::{Layer, Mixer, PackedClip, Pose, Skeleton, Space, Workspace},
    },
};
use glam::Vec3;
use std::sync::Arc;

/// A preset's `aim` section as a stage: it lays the sweep and the other layers over any pose of a [`Body`].
#[derive(Clone, Debug)]
pub struct AimStage {
    pub(crate) parts: Arc<Parts>,
    pub(super) room: Workspace,
    /// The pose as it was given, for a weight below 1.
    given: Pose,
}

#[derive(Debug)]
pub(crate) struct Parts {
    skeleton: Skeleton,
    sweep: Sweep,
    pub layers: Vec<BoundLayer>,
    head: Option<usize>,
    muzzle: Option<Muzzle>,
}

/// The offset and the direction are in the joint's space.
#[derive(Clone, Copy, Debug)]
struct Muzzle {
    joint: usize,
    offset: Vec3,
    direction: Vec3,
}

#[derive(Debug)]
enum Sweep {
    Missing,
    Clip {
        clip: PackedClip,
        fps: f32,
    },
    /// Two or more.
    Poses(Vec<Pose>),
}

#[derive(Debug)]
pub(crate) struct BoundLayer {
    /// None for the sweep.
    pub clip: Option<PackedClip>,
    pub layer: Layer,
}

impl Sweep {
    fn bind(settings: &Aim, binder: &mut Binder<'_>) -> Self {
        match settings.kind {
            SweepKind::Clip => match binder.clip("aim.clip", &settings.clip) {
                Some(clip) => Self::Clip { clip, fps: settings.clip_fps as f32 },
                None => Self::Missing,
            },
            SweepKind::Poses if settings.poses.len() < 2 => Self::Missing,
            SweepKind::Poses => {
                let poses = settings.poses.iter().enumerate();
                Self::Poses(poses.map(|(index, pose)| binder.pose(&format!("aim.poses[{index}]"), pose)).collect())
            }
        }
    }

    /// Inlined in a loop, one variant's fields are read ahead whichever it is. That is harmless, but valgrind reports it to
    /// users of the C library.
    #[inline(never)]
    fn sample(&self, frame: f32, mixer: &mut Mixer, pose: &mut Pose) {
        match self {
            Self::Clip { clip, fps } => mixer.sample(clip, frame / fps, pose),
            Self::Poses(poses) => {
                let place = (frame / Aim::POSE_FRAMES).clamp(0.0, 1.0) * (poses.len() - 1) as f32;
                let before = (place as usize).min(poses.len() - 2);
                pose.copy_from(&poses[before]);
                pose.blend(&poses[before + 1], place - before as f32);
            }
            Self::Missing => {}
        }
    }
}

impl Parts {
    /// Lays the layers over `pose` in full. `instead` takes the sweep's place.
    pub fn lay_over(&self, output: &AimOutput, instead: Option<&Pose>, room: &mut Workspace, pose: &mut Pose) {
        let Self { skeleton, sweep, layers, .. } = self;
        for BoundLayer { clip, layer } in layers {
            match (clip, instead) {
                (Some(clip), _) => room.mixer.sample(clip, clip.looped(output.seconds), &mut room.sampled),
                (None, Some(instead)) => room.sampled.copy_from(instead),
                (None, None) => sweep.sample(output.frame, &mut room.mixer, &mut room.sampled),
            }
            layer.apply(&room.sampled, skeleton, pose);
        }
    }
}

impl AimStage {
    /// Finds the joints and the clips that `settings` names for its sweep and its layers.
    pub fn new(settings: &Aim, body: &Body) -> Result<Self, PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        let mut binder = Binder::of_body(body, "the body");
        let stage = Self::bind(settings, &mut binder);
        binder.finish().map(|()| stage)
    }

    /// Leaves out whatever the binder cannot find.
    pub(crate) fn bind(settings: &Aim, binder: &mut Binder<'_>) -> Self {
        let sweep = Sweep::bind(settings, binder);
        let mut layers = Vec::new();
        for (index, layer) in settings.layers.iter().enumerate() {
            let path = format!("aim.layers[{index}]");
            let clip = binder.clip(&format!("{path}.clip"), &layer.clip);
            let is_additive = layer.mode == LayerMode::Additive;
            let reference = is_additive.then(|| binder.pose(&format!("{path}.reference"), &layer.reference));
            let mask = binder.mask(&format!("{path}.mask"), &layer.mask, layer.weight);
            let space = if layer.model_space { Space::Model } else { Space::Local };
            let bound = BoundLayer { clip, layer: Layer::new(mask, space, reference, binder.skeleton) };
            if bound.clip.is_some() || (layer.clip.is_empty() && !matches!(sweep, Sweep::Missing)) {
                layers.push(bound);
            }
        }
        let head = binder.joint("aim.head_joint", &settings.head_joint);
        let muzzle = binder.joint("aim.muzzle.joint", &settings.muzzle.joint).map(|joint| Muzzle {
            joint,
            offset: settings.muzzle.offset.to_vec3(),
            direction: settings.muzzle.direction.to_vec3(),
        });
        let skeleton = binder.skeleton;
        Self {
            parts: Arc::new(Parts { skeleton: skeleton.clone(), sweep, layers, head, muzzle }),
            room: Workspace::new(skeleton),
            given: Pose::rest(skeleton),
        }
    }

    /// Lays the layers over `pose` at the output's `frame` and `seconds`, without allocating. `weight` is from 0, which
    /// changes nothing, to 1.
    pub fn apply(&mut self, output: &AimOutput, weight: f32, pose: &mut Pose) {
        if weight.is_nan() || weight <= 0.0 {
            return;
        }
        self.given.copy_from(pose);
        self.parts.lay_over(output, None, &mut self.room, pose);
        if weight < 1.0 {
            pose.blend(&self.given, 1.0 - weight);
        }
    }

    /// The head joint's place in `pose`, in model space, if the preset names one.
    pub fn head(&self, pose: &Pose) -> Option<Vec3> {
        self.parts.head.map(|joint| pose.model_matrix(&self.parts.skeleton, joint).translation.into())
    }

    /// The muzzle's place and its unit direction in `pose`, in model space, if the preset names its joint.
    pub fn muzzle(&self, pose: &Pose) -> Option<(Vec3, Vec3)> {
        let Muzzle { joint, offset, direction } = self.parts.muzzle?;
        let model_from_joint = pose.model_matrix(&self.parts.skeleton, joint);
        Some((
            model_from_joint.transform_point3(offset),
            model_from_joint.transform_vector3(direction).try_normalize()?,
        ))
    }
}
