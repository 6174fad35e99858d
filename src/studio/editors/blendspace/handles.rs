//! Posing in the viewport: the bones, the handles on the limbs, and the gizmo on the selected joint.

use super::BlendspaceEditor;
use crate::{
    analysis::anatomy::Anatomy,
    clips::poser::Poser,
    preset::Blendspace,
    runtime::pose::TwoBoneChain,
    studio::{
        theme::Palette,
        viewport::{View, bones::Bones, gizmo},
    },
};
use eframe::egui::{Response, Shape, Stroke, Ui};
use glam::{Affine3A, Quat, Vec3};

/// What a drag on the selected joint's gizmo does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Gizmo {
    Move,
    #[default]
    Turn,
    /// Moves it by bending the two joints above it.
    Reach,
}

/// As a share of a limb's upper bone: how far its elbow's or its knee's handle stands off.
const POLE_SHARE: f32 = 0.6;

const ARM_HANDLES: [[&str; 2]; 2] = [["Left hand", "Left elbow"], ["Right hand", "Right elbow"]];
const LEG_HANDLES: [[&str; 2]; 2] = [["Left foot", "Left knee"], ["Right foot", "Right knee"]];

impl BlendspaceEditor {
    pub(super) fn pose_handles(&mut self, ui: &Ui, view: &View, response: &Response, section: &mut Blendspace) {
        let Some(staged) = self.staged.clone() else { return };
        let shown = staged.asset.poser(&staged.staging, self.shown_pose(section));
        let (anatomy, palette) = (staged.asset.anatomy(&staged.staging), Palette::of(ui));
        let selected = self.tree.selected(shown.skeleton);
        self.tree.hidden = if self.posing.shows_fingers { Vec::new() } else { anatomy.fingers(shown.skeleton) };

        let mut joints = staged.asset.body_joints.clone();
        joints.retain(|&joint| Some(joint) == selected || !self.tree.hidden.contains(&joint));
        let mut stage_from_joint: Vec<Affine3A> = Vec::new();
        shown.pose.model_matrices(shown.skeleton, &mut stage_from_joint);
        for matrix in &mut stage_from_joint {
            *matrix = shown.stage_from_model * *matrix;
        }
        let bones = Bones::of(view, shown.skeleton, &stage_from_joint, &joints);
        bones.draw(
            &ui.painter_at(view.rect),
            |joint| if Some(joint) == selected { palette.slide } else { palette.accent },
        );
        if let Some(joint) =
            response.interact_pointer_pos().filter(|_| response.clicked()).and_then(|at| bones.pick(at))
        {
            self.tree.select(shown.skeleton, joint);
        }
        if self.selected_joints(section).is_some() && self.is_at_selection() {
            self.limb_handles(ui, view, section, &shown, &anatomy);
            if let Some(joint) = selected {
                self.joint_gizmo(ui, view, section, &shown, joint);
            }
        }
    }

    fn limb_handles(&mut self, ui: &Ui, view: &View, section: &mut Blendspace, shown: &Poser<'_>, anatomy: &Anatomy) {
        let palette = Palette::of(ui);
        // A straight arm bends backward, and a straight leg forward.
        let arms = ARM_HANDLES.into_iter().zip(anatomy.arms).map(|(names, arm)| (names, arm, Vec3::NEG_Z));
        let legs = LEG_HANDLES.into_iter().zip(anatomy.legs).map(|(names, leg)| (names, leg, Vec3::Z));
        for ([end_name, middle_name], limb, usual_bend) in arms.chain(legs) {
            let Some(limb) = limb else { continue };
            let middle = shown.position(limb.middle);
            let stand_off = POLE_SHARE * middle.distance(shown.position(limb.upper));
            let pole = middle + shown.bend_of(limb).unwrap_or(usual_bend) * stand_off;
            if let Some((from, to)) = view.project(middle).zip(view.project(pole)) {
                ui.painter_at(view.rect).extend(Shape::dashed_line(
                    &[from, to],
                    Stroke::new(1.0, palette.ghost),
                    3.0,
                    3.0,
                ));
            }
            if let Some(by) = gizmo::handle(ui, view, middle_name, pole, palette.ghost) {
                self.edit(section, |poser| poser.swivel(limb, pole + by));
            }
            if let Some(by) = gizmo::handle(ui, view, end_name, shown.position(limb.end), palette.warning) {
                self.edit(section, |poser| poser.pull(limb, by));
            }
        }
        let Some(hips) = anatomy.hips(shown.skeleton) else { return };
        if let Some(by) = gizmo::handle(ui, view, "Hips", shown.position(hips), palette.warning) {
            self.edit_joint(section, hips, |poser| poser.shift(hips, by));
        }
    }

    fn joint_gizmo(&mut self, ui: &Ui, view: &View, section: &mut Blendspace, shown: &Poser<'_>, joint: usize) {
        let (_, own_axes, place) = shown.matrix(joint).to_scale_rotation_translation();
        let axes =
            if self.posing.has_local_axes && own_axes.is_finite() { own_axes.normalize() } else { Quat::IDENTITY };
        if self.posing.gizmo == Gizmo::Turn {
            if let Some(turn) = gizmo::rotate(ui, view, "Turn", place, axes) {
                self.edit_joint(section, joint, |poser| poser.turn(joint, turn));
            }
            return;
        }
        let Some(by) = gizmo::translate(ui, view, "Move", place, axes) else { return };
        let above: Vec<usize> = shown.skeleton.chain_to_root(joint).skip(1).take(2).collect();
        match (self.posing.gizmo, &above[..]) {
            (Gizmo::Reach, &[middle, upper]) => {
                self.edit_joint(section, upper, |poser| poser.pull(TwoBoneChain { upper, middle, end: joint }, by));
            }
            _ => self.edit_joint(section, joint, |poser| poser.shift(joint, by)),
        }
    }
}
