//! What is being posed: a pose, the boost or a fidget's key. Each is kept as offsets from a base.

use super::{BlendspaceEditor, Selection};
use crate::{
    assets::StagedModel,
    clips::poser::{self, Poser},
    preset::{Blendspace, JointOffset},
    runtime::{
        binding::Binder,
        pose::{Pose, TwoBoneChain},
    },
};

/// A moment of a clip, or the rest pose, with offsets over it.
pub(super) fn posed(staged: &StagedModel, clip: &str, time: f32, joints: &[JointOffset]) -> Pose {
    let mut pose = Pose::rest(&staged.asset.model.skeleton);
    if let Some(motion) = staged.asset.motion_named(clip) {
        motion.clip.sample(time, &mut pose);
    }
    with_offsets(staged, pose, joints)
}

fn with_offsets(staged: &StagedModel, mut pose: Pose, joints: &[JointOffset]) -> Pose {
    Binder::for_joints(&staged.asset.model.skeleton, "the model").offsets("", joints).add_to(&mut pose);
    pose
}

impl BlendspaceEditor {
    /// The offsets of what is selected, if that can be edited.
    pub(super) fn selected_joints<'a>(&self, section: &'a Blendspace) -> Option<&'a [JointOffset]> {
        Some(match self.selection.as_ref()? {
            Selection::Cell(_) => &section.poses[self.selected_pose(section)?].joints,
            Selection::Boost => &section.boost.joints,
            &Selection::FidgetKey { fidget, key } => &section.fidgets.list.get(fidget)?.keys.get(key)?.joints,
        })
    }

    fn set_selected_joints(&self, section: &mut Blendspace, joints: Vec<JointOffset>) -> Option<()> {
        match self.selection.as_ref()? {
            Selection::Cell(_) => {
                let pose = self.selected_pose(section)?;
                section.poses[pose].joints = joints.into();
            }
            Selection::Boost => section.boost.joints = joints.into(),
            &Selection::FidgetKey { fidget, key } => {
                section.fidgets.list.get_mut(fidget)?.keys.edit().get_mut(key)?.joints = joints;
            }
        }
        Some(())
    }

    /// What the selected offsets are added to. A fidget is shown over the pose that it plays over.
    fn selected_base(&self, section: &Blendspace) -> Option<Pose> {
        let (staged, boost) = (self.staged.as_ref()?, &section.boost);
        match self.selection.as_ref()? {
            Selection::Cell(_) => Some(posed(staged, &section.poses[self.selected_pose(section)?].clip, 0.0, &[])),
            Selection::Boost => Some(posed(staged, &boost.clip, 0.0, &[])),
            &Selection::FidgetKey { fidget, .. } if section.fidgets.list.get(fidget)?.boost => {
                Some(posed(staged, &boost.clip, 0.0, &boost.joints))
            }
            Selection::FidgetKey { .. } => self.home_pose(),
        }
    }

    fn selected_as_posed(&self, section: &Blendspace) -> Option<Pose> {
        Some(with_offsets(self.staged.as_ref()?, self.selected_base(section)?, self.selected_joints(section)?))
    }

    /// The cell that is nearest to zero on every axis.
    pub(super) fn home_cell(&self) -> Option<usize> {
        let layout = self.layout.as_ref()?;
        Some(layout.section.nearest(&layout.cells, &layout.section.home()))
    }

    pub(super) fn home_pose(&self) -> Option<Pose> {
        let layout = self.layout.as_ref()?;
        self.blend(&layout.weights(&layout.cells[self.home_cell()?].at))
    }

    /// Whether the viewport shows the selected pose itself, and not a blend.
    pub(super) fn is_at_selection(&self) -> bool {
        match (&self.selection, self.selected_cell().zip(self.layout.as_ref())) {
            (Some(Selection::Boost | Selection::FidgetKey { .. }), _) => true,
            (_, cell) => cell.is_some_and(|(cell, layout)| layout.cells[cell].at == self.cursor),
        }
    }

    /// The poses blended at a place, with their clips at their start.
    pub(super) fn blend(&self, weights: &[f32]) -> Option<Pose> {
        Some(self.surfer()?.rig.clone()?.blend(weights, 0.0).clone())
    }

    /// What the viewport shows while posing.
    pub(super) fn shown_pose(&self, section: &Blendspace) -> Option<Pose> {
        let is_a_cell = matches!(self.selection, None | Some(Selection::Cell(_)));
        let blend = || self.blend(&self.layout.as_ref()?.weights(&self.cursor));
        if is_a_cell { blend() } else { self.selected_as_posed(section).or_else(blend) }
    }

    /// Changes the selected pose in stage space, and shows it.
    pub(super) fn edit(&mut self, section: &mut Blendspace, change: impl FnOnce(&mut Poser<'_>)) -> Option<()> {
        let staged = self.staged.clone()?;
        let mut poser = staged.asset.poser(&staged.staging, Some(self.selected_as_posed(section)?));
        change(&mut poser);
        let mut joints = poser::offsets(poser.skeleton, &poser.pose, &self.selected_base(section)?);
        // Joints that this model lacks are kept, since they may be another model's.
        let is_foreign = |offset: &&JointOffset| poser.skeleton.find(&offset.joint).is_none();
        joints.extend(self.selected_joints(section)?.iter().filter(is_foreign).cloned());
        self.set_selected_joints(section, joints)?;
        self.selected_pose(section).map(|index| self.select_pose(&section.poses[index]))
    }

    /// As [`Self::edit`], and the feet that `joint` carries stay where they are, if they are pinned.
    pub(super) fn edit_joint(&mut self, section: &mut Blendspace, joint: usize, change: impl FnOnce(&mut Poser<'_>)) {
        let Some(staged) = self.staged.clone() else { return };
        let is_carried =
            |leg: &TwoBoneChain| leg.upper != joint && staged.asset.model.skeleton.carries(joint, leg.upper);
        let legs = staged.asset.anatomy(&staged.staging).legs.into_iter().flatten();
        let pinned: Vec<TwoBoneChain> = legs.filter(|leg| !self.posing.free_feet && is_carried(leg)).collect();
        self.edit(section, |poser| poser.with_feet_pinned(&pinned, change));
    }
}
