//! Editing the selected pose: by gizmo, by numbers, and as a whole.

use super::{BlendspaceEditor, Selection};
use crate::{
    assets::StagedModel,
    clips::poser::{self, Poser},
    math::rounding::rounded,
    preset::{BlendPose, Blendspace, ClipPose, JointOffset, Shared, Vector},
    runtime::{
        binding::Binder,
        pose::{Pose, TwoBoneChain},
    },
    sections::{blendspace::edits, editing::unused_name},
    studio::{
        editors::{
            clip_picker::{ClipList, clip_row},
            model_panel::pose_rows,
        },
        theme::Palette,
        viewport::{View, gizmo},
        widgets,
    },
};
use eframe::egui::{Response, Ui};
use glam::{EulerRot, Quat, Vec3};

#[derive(Default)]
pub(super) struct State {
    /// Whether the gizmo moves the joint, and does not turn it.
    moves: bool,
    free_feet: bool,
    pub shows_neighbours: bool,
    copied: Option<Pose>,
    frame: ClipPose,
    /// The pose of a problem that was clicked, until it is selected.
    pub revealed: Option<usize>,
}

/// A moment of a clip, or the rest pose, with offsets over it.
fn posed(staged: &StagedModel, clip: &str, time: f32, joints: &[JointOffset]) -> Pose {
    let (skeleton, motion) = (&staged.asset.model.skeleton, staged.asset.motion_named(clip));
    let mut pose = Pose::rest(skeleton);
    if let Some(motion) = motion {
        motion.clip.sample(time, &mut pose);
    }
    Binder::for_joints(skeleton, "the model").offsets("", joints).add_to(&mut pose);
    pose
}

impl BlendspaceEditor {
    /// The clip and the offsets of what is selected, if that can be edited.
    fn editable<'a>(&self, section: &'a mut Blendspace) -> Option<(&'a mut String, &'a mut Shared<Vec<JointOffset>>)> {
        if self.selection == Some(Selection::Boost) {
            return Some((&mut section.boost.clip, &mut section.boost.joints));
        }
        let pose = self.selected_pose(section).map(|index| &mut section.poses[index])?;
        Some((&mut pose.clip, &mut pose.joints))
    }

    pub(super) fn selected_joints(&self, section: &mut Blendspace) -> Option<Shared<Vec<JointOffset>>> {
        self.editable(section).map(|(_, joints)| joints.clone())
    }

    /// Whether the viewport shows the selected pose itself, and not a blend.
    pub(super) fn is_at_selection(&self) -> bool {
        let cell = self.selected_cell().zip(self.layout.as_ref());
        self.selection == Some(Selection::Boost)
            || cell.is_some_and(|(cell, layout)| layout.cells[cell].at == self.cursor)
    }

    /// The poses blended at a place, with their clips at their start.
    pub(super) fn blend(&self, weights: &[f32]) -> Option<Pose> {
        Some(self.surfer()?.rig.clone()?.blend(weights, 0.0).clone())
    }

    /// What the viewport shows while posing.
    pub(super) fn shown_pose(&self, section: &Blendspace) -> Option<Pose> {
        match self.selection {
            Some(Selection::Boost) => {
                Some(posed(self.staged.as_ref()?, &section.boost.clip, 0.0, &section.boost.joints))
            }
            _ => self.blend(&self.layout.as_ref()?.weights(&self.cursor)),
        }
    }

    /// Changes the selected pose in stage space, and shows it.
    fn edit(&mut self, section: &mut Blendspace, change: impl FnOnce(&mut Poser<'_>)) -> Option<()> {
        let staged = self.staged.clone()?;
        let (clip, joints) = self.editable(section)?;
        let mut poser = staged.asset.poser(&staged.staging, Some(posed(&staged, clip, 0.0, joints)));
        change(&mut poser);
        // Joints that this model lacks are kept, since they may be another model's.
        let foreign = joints.iter().filter(|offset| poser.skeleton.find(&offset.joint).is_none()).cloned();
        *joints = poser::offsets(poser.skeleton, &poser.pose, &posed(&staged, clip, 0.0, &[]))
            .into_iter()
            .chain(foreign)
            .collect::<Vec<_>>()
            .into();
        self.selected_pose(section).map(|index| self.select_pose(&section.poses[index]))
    }

    /// The legs that stay put when `joint` moves, which are those that it carries.
    fn pinned_legs(&self, staged: &StagedModel, joint: usize) -> Vec<TwoBoneChain> {
        let is_carried =
            |leg: &TwoBoneChain| leg.upper != joint && staged.asset.model.skeleton.carries(joint, leg.upper);
        staged
            .asset
            .anatomy(&staged.staging)
            .legs
            .into_iter()
            .flatten()
            .filter(|leg| !self.posing.free_feet && is_carried(leg))
            .collect()
    }

    /// The handles on the hands, the feet and the hips, and the gizmo on the selected joint.
    pub(super) fn pose_handles(
        &mut self,
        ui: &Ui,
        view: &View,
        response: &Response,
        section: &mut Blendspace,
    ) -> Option<()> {
        let staged = self.staged.clone()?;
        let shown = staged.asset.poser(&staged.staging, self.shown_pose(section));
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let joint =
                gizmo::pick(view, at, staged.asset.body_joints.iter().map(|&joint| (joint, shown.position(joint))));
            joint.inspect(|&joint| self.tree.select(shown.skeleton, joint));
        }
        self.editable(section).filter(|_| self.is_at_selection())?;
        let (anatomy, palette) = (staged.asset.anatomy(&staged.staging), Palette::of(ui));
        let limbs = ["Left hand", "Right hand", "Left foot", "Right foot"]
            .into_iter()
            .zip(anatomy.arms.into_iter().chain(anatomy.legs));
        for (name, limb) in limbs.filter_map(|(name, limb)| Some((name, limb?))) {
            if let Some(by) = gizmo::handle(ui, view, name, shown.position(limb.end), palette.warning) {
                self.edit(section, |poser| poser.pull(limb, by));
            }
        }
        let hips = anatomy.hips(shown.skeleton);
        let mut shifted =
            hips.and_then(|hips| Some((hips, gizmo::handle(ui, view, "Hips", shown.position(hips), palette.warning)?)));
        if let Some(joint) = self.tree.selected(shown.skeleton) {
            let at = shown.position(joint);
            if self.posing.moves {
                shifted = gizmo::translate(ui, view, "Move", at, Quat::IDENTITY).map(|by| (joint, by)).or(shifted);
            } else if let Some(turn) = gizmo::rotate(ui, view, "Turn", at, Quat::IDENTITY) {
                let legs = self.pinned_legs(&staged, joint);
                self.edit(section, |poser| poser.with_feet_pinned(&legs, |poser| poser.turn(joint, turn)));
            }
        }
        let (joint, by) = shifted?;
        let legs = self.pinned_legs(&staged, joint);
        self.edit(section, |poser| poser.with_feet_pinned(&legs, |poser| poser.shift(joint, by)))
    }

    pub(super) fn pose_inspector(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        self.posing.revealed.take().and_then(|index| section.poses.get(index)).inspect(|pose| self.select_pose(pose));
        widgets::group(ui, "Cursor", true, false, |ui| {
            self.sliders(ui);
            self.add_point_button(ui, section);
        });
        if self.editable(section).is_some() {
            widgets::group(ui, "Joint", true, false, |ui| self.joint_numbers(ui, section));
            widgets::group(ui, "Whole pose", true, false, |ui| self.whole_pose(ui, section));
        } else if let Some(pose) = self.selected_as_pose() {
            widgets::note(ui, None, "This cell is derived from the poses around it, and follows them as they change.");
            if widgets::button(ui, "Take it over", "Make it a pose of its own, which can be edited") {
                let index = edits::put_pose(section, pose);
                self.select_pose(&section.poses[index]);
            }
        } else {
            widgets::note(ui, None, "Click a point on the pad, or a pose in the list.");
        }
    }

    pub(super) fn add_point_button(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        let is_free = section.authored().all(|(_, pose)| pose.place() != self.cursor);
        if widgets::button_if(
            ui,
            is_free,
            "Add a point here",
            "Add a pose at the cursor, starting as the blend that is there",
        ) {
            let blend = self.layout.as_ref().and_then(|layout| self.blend(&layout.weights(&self.cursor)));
            let skeleton = self.staged.as_ref().map(|staged| &staged.asset.model.skeleton);
            let joints =
                skeleton.zip(blend).map(|(skeleton, blend)| poser::offsets(skeleton, &blend, &Pose::rest(skeleton)));
            let index = edits::add_pose(section, &self.cursor, joints.unwrap_or_default());
            self.select_pose(&section.poses[index]);
        }
    }

    fn joint_numbers(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.posing.moves, false, "Turn").on_hover_text("The gizmo turns the joint");
            ui.selectable_value(&mut self.posing.moves, true, "Move").on_hover_text("The gizmo moves the joint");
            widgets::unless(ui, "Pin feet", "Keep the feet in place when the hips move", &mut self.posing.free_feet);
            widgets::switch(ui, "Ghosts", "Show the neighbouring poses", &mut self.posing.shows_neighbours);
        });
        let Some((staged, joint)) = self
            .staged
            .clone()
            .and_then(|staged| Some((staged.clone(), self.tree.selected(&staged.asset.model.skeleton)?)))
        else {
            return widgets::note(
                ui,
                None,
                "Pick a joint in the viewport or the tree, or drag an amber dot to move a hand, a foot or the hips.",
            );
        };
        let name = &staged.asset.model.skeleton.joints()[joint].name;
        let offset = self
            .selected_joints(section)
            .and_then(|joints| joints.iter().rfind(|offset| offset.joint == *name).cloned())
            .unwrap_or_default();
        let (y, x, z) = offset.rotation.to_quat().to_euler(EulerRot::YXZ);
        let (mut degrees, mut moved) = (
            Vector::from(Vec3::new(x, y, z).map(|angle| (10.0 * angle.to_degrees()).round() / 10.0)),
            offset.translation.clone(),
        );
        ui.strong(name);
        let turned =
            widgets::vector(ui, "Turn (°)", "From rest, about the joint's own X, Y and Z.", &mut degrees, Vec3::ZERO);
        if widgets::vector(
            ui,
            "Move (own units)",
            "From rest, in the parent's space and the model's units.",
            &mut moved,
            Vec3::ZERO,
        ) || turned
        {
            let angles = degrees.to_vec3().map(f32::to_radians);
            let rotation = if turned {
                Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z)
            } else {
                offset.rotation.to_quat()
            };
            let legs = self.pinned_legs(&staged, joint);
            let change = |poser: &mut Poser<'_>| {
                let mut local = poser.pose.local(joint);
                local.rotation = local.rotation * offset.rotation.to_quat().inverse() * rotation;
                local.translation += moved.to_vec3() - offset.translation.to_vec3();
                poser.pose.set_local(joint, local);
            };
            self.edit(section, |poser| poser.with_feet_pinned(&legs, change));
        }
    }

    fn whole_pose(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        let staged = self.staged.clone();
        let (model, index) =
            (staged.as_ref().map(|staged| ClipList::of(&staged.asset, &staged.staging)), self.selected_pose(section));
        if let Some(index) = index
            && let Some(name) =
                widgets::text(ui, "Name", "Its weight's channel is named after it.", &section.poses[index].name)
        {
            section.poses[index].name = unused_name(&name, section.poses.iter().map(|pose| pose.name.as_str()));
            self.select_pose(&section.poses[index]);
        }
        let mut becomes = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if widgets::button(ui, "Copy", "Copy the pose that is shown") {
                self.posing.copied = self.shown_pose(section);
            }
            if widgets::button_if(ui, self.posing.copied.is_some(), "Paste", "Replace this pose with the copied one") {
                becomes = self.posing.copied.clone();
            }
            if widgets::button(ui, "Mirror", "Swap left and right, which are found from the skeleton") {
                self.edit(section, |poser| poser.mirror());
            }
            if widgets::button_if(
                ui,
                !self.is_at_selection(),
                "Fill from the blend",
                "Move the cursor, then replace this pose with the blend that is shown",
            ) {
                becomes = self.shown_pose(section);
            }
            if let Some(index) = index.filter(|_| {
                widgets::button_if(ui, section.authored().count() > 1, "Remove", "On a grid, its cell is then derived")
            }) {
                section.poses.remove(index);
                self.selection = None;
            }
        });
        pose_rows(ui, "From a clip", "A frame to take this pose from.", &mut self.posing.frame, model);
        if widgets::button(ui, "Take that frame", "Replace this pose with the chosen frame") {
            becomes = staged
                .as_ref()
                .map(|staged| posed(staged, &self.posing.frame.clip, self.posing.frame.time as f32, &[]));
        }
        if let Some(pose) = becomes {
            self.edit(section, |poser| {
                (0..poser.skeleton.joints().len()).for_each(|joint| poser.pose.set_local(joint, pose.local(joint)))
            });
        }
        let Some((clip, joints)) = self.editable(section) else { return };
        let is_new = clip_row(
            ui,
            "Looping clip",
            "A clip that plays at this point. Choosing one clears the posed joints.",
            clip,
            "none",
            model,
        );
        if is_new && !clip.is_empty() {
            *joints = Shared::default();
        }
        if let (Some(BlendPose { clip, clip_seconds, .. }), Some(model)) =
            (self.selected_pose(section).map(|index| &mut section.poses[index]), model)
        {
            let seconds = model.clip_index(clip).map_or(0.0, |clip| rounded(model.clips[clip].duration().into(), 6));
            if is_new
                || (seconds != *clip_seconds
                    && widgets::button(ui, "Update its length", "The clip is not as long as the preset says"))
            {
                *clip_seconds = seconds;
            }
        }
    }
}
