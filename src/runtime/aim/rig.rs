//! From an aim controller's numbers to a whole pose.

use super::{AimOutput, stage::AimStage};
use crate::{
    preset::{Aim, PresetError},
    runtime::{
        Body,
        binding::Binder,
        pose::{Clip, PackedClip, Pose, Skeleton},
    },
};
use glam::Vec3;

/// A preset's `aim` section bound to a skeleton and its clips: an [`AimStage`] over the section's own base clips.
#[derive(Clone, Debug)]
pub struct AimRig {
    pub(crate) stage: AimStage,
    /// The rest pose, where the section has no idle.
    idle: PackedClip,
    moving: Option<PackedClip>,
    jumping: Option<PackedClip>,
    pose: Pose,
}

impl AimRig {
    /// Finds the joints and the clips that `settings` names. The clips should have no root motion.
    pub fn new(settings: &Aim, skeleton: &Skeleton, clips: &[Clip]) -> Result<Self, PresetError> {
        Self::of_body(settings, &Body::new(skeleton, clips))
    }

    /// As [`new`](Self::new), with a body's skeleton and clips.
    pub fn of_body(settings: &Aim, body: &Body) -> Result<Self, PresetError> {
        let mut binder = Binder::of_body(body, "the model");
        let rig = Self::bind(settings, &mut binder);
        PresetError::refuse_errors([settings.playing_problems(), binder.problems].concat()).map(|()| rig)
    }

    /// Leaves out whatever the binder cannot find.
    pub(crate) fn bind(settings: &Aim, binder: &mut Binder<'_>) -> Self {
        Self {
            stage: AimStage::bind(settings, binder),
            idle: binder
                .clip("aim.idle_clip", &settings.idle_clip)
                .unwrap_or_else(|| PackedClip::rest(binder.skeleton)),
            moving: binder.clip("aim.move_clip", &settings.move_clip),
            jumping: binder.clip("aim.jump_clip", &settings.jump_clip),
            pose: Pose::rest(binder.skeleton),
        }
    }

    /// Poses the base clips and the layers over them, without allocating. The output's `yaw` and `height` are left to
    /// whoever places the character.
    pub fn apply(&mut self, output: &AimOutput) -> &Pose {
        let idle_time = self.idle.looped(output.seconds);
        let [idle_weight, moving_weight, jumping_weight] = output.weights;
        let mut layers = [
            (&self.idle, idle_time, idle_weight),
            (&self.idle, idle_time, moving_weight),
            (&self.idle, idle_time, jumping_weight),
        ];
        // The idle stands in for a clip that is not there.
        if let Some(clip) = &self.moving {
            layers[1] = (clip, output.phase * clip.duration(), moving_weight);
        }
        if let Some(clip) = &self.jumping {
            layers[2] = (clip, output.jump_phase * clip.duration(), jumping_weight);
        }
        self.stage.room.mixer.mix(layers).write_pose(&mut self.pose);
        self.stage.apply(output, 1.0, &mut self.pose);
        &self.pose
    }

    /// The pose that was last applied.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The head joint's place in that pose, in model space, if the preset names one.
    pub fn head(&self) -> Option<Vec3> {
        self.stage.head(&self.pose)
    }

    /// The muzzle's place and its unit direction in that pose, in model space, if the preset names its joint.
    pub fn muzzle(&self) -> Option<(Vec3, Vec3)> {
        self.stage.muzzle(&self.pose)
    }
}
