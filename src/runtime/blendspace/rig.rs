//! From a blendspace controller's numbers to a whole pose.

use super::{BlendspaceOutput, stage::BlendspaceStage};
use crate::{
    preset::{Blendspace, PresetError},
    runtime::{
        Body,
        binding::Binder,
        pose::{Clip, Pose, Skeleton},
    },
};

/// A preset's `blendspace` section bound to a skeleton and its clips. It gives the space's own pose, where a
/// [`BlendspaceStage`] adds it to another.
#[derive(Clone, Debug)]
pub struct BlendspaceRig {
    stage: BlendspaceStage,
}

impl BlendspaceRig {
    /// Finds the joints and the clips that `settings` names. The clips should have no root motion.
    pub fn new(settings: &Blendspace, skeleton: &Skeleton, clips: &[Clip]) -> Result<Self, PresetError> {
        Self::of_body(settings, &Body::new(skeleton, clips))
    }

    /// As [`new`](Self::new), with a body's skeleton and clips.
    pub fn of_body(settings: &Blendspace, body: &Body) -> Result<Self, PresetError> {
        let mut binder = Binder::of_body(body, "the model");
        let rig = Self::bind(settings, &mut binder)?;
        binder.finish().map(|()| rig)
    }

    /// Leaves out whatever the binder cannot find.
    pub(crate) fn bind(settings: &Blendspace, binder: &mut Binder<'_>) -> Result<Self, PresetError> {
        Ok(Self { stage: BlendspaceStage::bind(settings, binder)? })
    }

    /// Blends the poses, goes into boost, adds the fidgets and pins the feet, without allocating.
    pub fn apply(&mut self, output: &BlendspaceOutput) -> &Pose {
        self.stage.pose_space(output);
        self.stage.pin_feet_to_board();
        &self.stage.pose
    }

    /// How far the furthest foot of the last pose is from its place on the board, in the model's units.
    pub fn foot_drift(&self) -> f32 {
        self.stage.foot_drift()
    }
}

#[cfg(feature = "tools")]
impl BlendspaceRig {
    /// The weighted poses alone, with their clips at `phase`.
    pub(crate) fn blend(&mut self, weights: &[f32], phase: f32) -> &Pose {
        self.stage.blend(weights, phase);
        &self.stage.pose
    }

    /// The rest pose with one fidget added, at `share` of its length.
    pub(crate) fn fidget_over_rest(&mut self, skeleton: &Skeleton, fidget: usize, share: f32, weight: f32) -> &Pose {
        self.stage.pose.reset(skeleton);
        self.stage.add_fidget(fidget, share, weight);
        &self.stage.pose
    }
}
