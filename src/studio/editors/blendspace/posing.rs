//! The Pose tool's panel: the selected joint by numbers, and the pose as a whole.

use super::{BlendspaceEditor, Selection, editing::posed, handles::Gizmo};
use crate::{
    clips::poser::{self, Poser},
    math::rounding::rounded,
    preset::{BlendPose, Blendspace, ClipPose, Shared, Vector},
    runtime::pose::Pose,
    sections::{blendspace::edits, editing::unused_name},
    studio::{
        editors::{
            clip_picker::{ClipList, clip_row},
            model_panel::pose_rows,
        },
        widgets,
    },
};
use eframe::egui::Ui;
use glam::{EulerRot, Quat, Vec3};

#[derive(Default)]
pub(super) struct State {
    pub gizmo: Gizmo,
    /// Whether the gizmo has the joint's own axes, and not the world's.
    pub has_local_axes: bool,
    pub free_feet: bool,
    pub shows_fingers: bool,
    pub shows_neighbours: bool,
    copied: Option<Pose>,
    frame: ClipPose,
    /// The pose of a problem that was clicked, until it is selected.
    pub revealed: Option<usize>,
}

impl BlendspaceEditor {
    pub(super) fn pose_inspector(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        self.posing.revealed.take().and_then(|index| section.poses.get(index)).inspect(|pose| self.select_pose(pose));
        if let Some(Selection::FidgetKey { fidget, key }) = self.selection {
            self.fidget_key_panel(ui, section, fidget, key);
        } else {
            widgets::group(ui, "Cursor", true, false, |ui| {
                self.sliders(ui);
                self.add_point_button(ui, section);
            });
        }
        if self.selected_joints(section).is_some() {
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

    fn fidget_key_panel(&mut self, ui: &mut Ui, section: &mut Blendspace, index: usize, key: usize) {
        let Some(fidget) = section.fidgets.list.get_mut(index).filter(|fidget| key < fidget.keys.len()) else {
            return self.selection = None;
        };
        self.fidget = index;
        widgets::group(ui, &format!("Fidget {}", fidget.name), true, false, |ui| {
            self.key_row(ui, fidget);
            ui.horizontal(|ui| {
                if widgets::button(ui, "Play it", "Play this fidget (P)") {
                    self.play_fidget(index);
                }
                if widgets::button(ui, "Remove the key", "The others spread out") {
                    fidget.keys.edit().remove(key);
                    self.selection = Some(Selection::FidgetKey { fidget: index, key: key.saturating_sub(1) });
                }
            });
        });
    }

    /// What the panel and the viewport's menu both have.
    pub(super) fn gizmo_choice(&mut self, ui: &mut Ui) {
        let gizmos = [
            (Gizmo::Move, "Move", "Move the joint (W)"),
            (Gizmo::Turn, "Turn", "Turn the joint (E)"),
            (Gizmo::Reach, "Reach", "Move the joint by bending the two above it (R)"),
        ];
        for (gizmo, text, tooltip) in gizmos {
            ui.selectable_value(&mut self.posing.gizmo, gizmo, text).on_hover_text(tooltip);
        }
        widgets::switch(
            ui,
            "Local axes",
            "Use the joint's own axes, and not the world's (X)",
            &mut self.posing.has_local_axes,
        );
        widgets::switch(ui, "Fingers", "Show the fingers' bones", &mut self.posing.shows_fingers);
    }

    /// A rider who stands sideways keeps that stance, and only leans the other way.
    pub(super) fn mirror_button(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        let Some(staged) = self.staged.clone() else { return };
        let legs: Vec<_> = staged.asset.anatomy(&staged.staging).legs.into_iter().flatten().collect();
        let home = self.home_pose().map(|home| staged.asset.poser(&staged.staging, Some(home)));
        let Some(home) = home.filter(|home| home.stands_sideways(&legs)) else {
            if widgets::button(ui, "Mirror", "Swap left and right, which are found from the skeleton") {
                self.edit(section, |poser| poser.mirror());
            }
            return;
        };
        let leans = self.selection != Some(Selection::Boost) && self.selected_cell() != self.home_cell();
        let tooltip = "Lean the other way from the middle pose, and keep its sideways stance";
        if widgets::button_if(ui, leans, "Mirror", tooltip) {
            self.edit(section, |poser| poser.mirror_about(&home, &legs));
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
            self.gizmo_choice(ui);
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
                "Click a bone to pose it. Amber dots move the hands, the feet and the hips, and violet ones point the elbows and the knees.",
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
        ui.strong(widgets::joint_name(name));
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
            let change = |poser: &mut Poser<'_>| {
                let mut local = poser.pose.local(joint);
                local.rotation = local.rotation * offset.rotation.to_quat().inverse() * rotation;
                local.translation += moved.to_vec3() - offset.translation.to_vec3();
                poser.pose.set_local(joint, local);
            };
            self.edit_joint(section, joint, change);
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
            self.mirror_button(ui, section);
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
        self.looping_clip(ui, section, model);
    }

    fn looping_clip(&mut self, ui: &mut Ui, section: &mut Blendspace, model: Option<ClipList<'_>>) {
        let index = self.selected_pose(section);
        let (clip, joints) = match (index, &self.selection) {
            (Some(index), _) => {
                let BlendPose { clip, joints, .. } = &mut section.poses[index];
                (clip, joints)
            }
            (None, Some(Selection::Boost)) => (&mut section.boost.clip, &mut section.boost.joints),
            (None, _) => return,
        };
        let (former, tooltip) =
            (clip.clone(), "A clip that plays at this point. Choosing one clears the posed joints.");
        let is_new = clip_row(ui, "Looping clip", tooltip, clip, "none", model);
        if is_new && !clip.is_empty() {
            *joints = Shared::default();
        }
        let (Some(index), Some(model)) = (index, model) else { return };
        if is_new {
            edits::name_after_clip(section, index, &former);
            self.select_pose(&section.poses[index]);
        }
        let BlendPose { clip, clip_seconds, .. } = &mut section.poses[index];
        let seconds = model.clip_index(clip).map_or(0.0, |clip| rounded(model.clips[clip].duration().into(), 6));
        let tooltip = "The clip is not as long as the preset says";
        if is_new || (seconds != *clip_seconds && widgets::button(ui, "Update its length", tooltip)) {
            *clip_seconds = seconds;
        }
    }
}
