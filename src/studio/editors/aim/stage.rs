//! What the aim editor shows in the viewport, and what the pointer does there.

use super::{AimEditor, Goal, Tool};
use crate::{
    assets::StagedModel,
    playback::deck::Deck,
    preset::Aim,
    sections::aim::{edits::weights_of, preview::Aimer},
    studio::{
        editors::{Shell, corner, model_panel},
        theme::Palette,
        viewport::{Dot, Figure, Focus, Line, Scene, View, gizmo},
    },
};
use eframe::egui::{self, Align2, Color32, Response, RichText, Ui};
use glam::{Affine3A, Quat, Vec3};

/// How far along the barrel its handle is, on the screen.
const DIRECTION_HANDLE_POINTS: f32 = 110.0;

/// A mask's weight as a colour that also brightens, from slate at 0 to amber at 1.
pub(super) fn weight_colour(weight: f64) -> Color32 {
    Color32::from_rgb(0x46, 0x55, 0x78).lerp_to_gamma(Color32::from_rgb(0xff, 0xb3, 0x2e), weight as f32)
}

fn figure(aimer: &Aimer, staged: &StagedModel, offset: Vec3, ghost: Option<Color32>) -> Option<Figure> {
    let (rig, world_from_model) = aimer.posed()?;
    Some(model_panel::figure_of(
        &staged.asset,
        &staged.staging,
        rig.pose(),
        Affine3A::from_translation(offset) * world_from_model,
        ghost,
    ))
}

impl AimEditor {
    pub(super) fn describe_scene(&self, ui: &Ui, section: &Aim) -> Option<Scene> {
        let (deck, palette) = (self.deck.as_ref()?, Palette::of(ui));
        let aimer = deck.performer();
        let (forward, origin) = (aimer.controller().forward, aimer.controller().onto_plane(Vec3::ZERO));
        let size = self.staged.as_ref().map_or(Vec3::splat(1.8), |staged| staged.asset.size_in_metres(&staged.staging));
        let (height, is_close) = (size.y, self.tool != Tool::Shoot);
        let half_size = if is_close { [0.7 * height, 0.66 * height] } else { [1.7 * height, 0.93 * height] };
        let mut scene = Scene {
            travelled: [forward.x, forward.z].map(|share| f64::from(share) * aimer.distance),
            focus: Focus {
                centre: origin + Vec3::Y * if is_close { 0.52 } else { 0.72 } * height,
                half_size,
                reach: size.max_element() + origin.length(),
            },
            ..Scene::default()
        };
        if self.tool == Tool::Muzzle {
            scene.focus.centre += (0.3 * self.output().direction + 0.1 * Vec3::Y) * height;
            scene.focus.half_size[1] *= 1.15;
        }
        if let Some(staged) = &self.staged {
            scene.figures.extend(figure(aimer, staged, Vec3::ZERO, None));
            scene.figures.extend(deck.pinned().and_then(|(setup, pinned)| {
                figure(pinned, setup.1.as_ref()?, forward * -0.6 * height, Some(palette.ghost))
            }));
            if let (Tool::Mask, Some(layer), Some(figure)) =
                (self.tool, section.layers.get(self.layer), scene.figures.first_mut())
            {
                let skeleton = &staged.asset.model.skeleton;
                figure.joint_colours = Some(weights_of(&layer.mask, skeleton).into_iter().map(weight_colour).collect());
                let dot = |joint: usize, radius: f32, filled| Dot {
                    centre: figure.world_from_joint[joint].translation.into(),
                    radius: radius * height,
                    colour: palette.ink,
                    filled,
                };
                scene.dots.extend(staged.asset.body_joints.iter().map(|&joint| dot(joint, 0.003, true)));
                scene.dots.extend(self.tree.selected(skeleton).map(|joint| dot(joint, 0.022, false)));
            }
        }
        // A model with no gun of its own is shown holding a line.
        if let (Some(staged), Some(figure), Some(shot)) = (&self.staged, scene.figures.first(), aimer.muzzle_shot()) {
            let model = &staged.asset.model;
            let is_bare = |&joint: &usize| {
                model.skeleton.subtree(joint).all(|below| model.parts.iter().all(|part| part.node != below))
            };
            let grip = model
                .skeleton
                .find(&section.muzzle.joint)
                .filter(is_bare)
                .map(|joint| figure.world_from_joint[joint].translation.into());
            scene.lines.extend(grip.map(|grip| Line::solid(vec![grip, shot.from], 3.0, palette.ink)));
        }
        let line = |from: Vec3, to: Vec3, colour, dashed| Line { points: vec![from, to], width: 1.5, colour, dashed };
        if let Some(shot) = aimer.muzzle_shot().filter(|_| self.tool == Tool::Muzzle || (self.from_muzzle && !is_close))
        {
            scene.lines.push(line(shot.from, shot.at(2.0 * height), palette.slide, false));
        }
        if self.tool != Tool::Mask {
            let (shot, cursor) = (aimer.shot(), self.range.cursor(aimer));
            scene.lines.push(line(shot.from, cursor, palette.accent, true));
            scene.dots.push(Dot { centre: shot.from, radius: 0.008 * height, colour: palette.accent, filled: true });
            scene.dots.push(Dot { centre: cursor, radius: 0.03 * height, colour: palette.accent, filled: false });
        }
        if !is_close {
            self.range.describe(&mut scene, &palette);
        }
        Some(scene)
    }

    pub(super) fn show_overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response) {
        let Some(section) = &mut shell.preset.aim else { return };
        match self.tool {
            Tool::Shoot => self.point(ui, view, response),
            Tool::Mask => drop(self.pick_joint(view, response)),
            Tool::Muzzle => drop(self.muzzle_handles(ui, view, section)),
        }
        let (output, palette) = (self.output(), Palette::of(ui));
        corner(ui, view, Align2::LEFT_TOP, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.set_min_width(140.0);
            ui.label(
                RichText::new(format!("{:.1}°   frame {:.1}", output.degrees, output.frame))
                    .size(17.0)
                    .color(palette.ink),
            );
            if let Some([miss, in_depth]) = self.range.last_miss.filter(|_| self.tool == Tool::Shoot) {
                let (words, colour) = match miss {
                    ..0.001 => ("the last shot went through the cursor".to_owned(), palette.zone),
                    _ => (
                        format!("the last shot missed by {:.1} cm, {:.1} cm in depth", 100.0 * miss, 100.0 * in_depth),
                        palette.slide,
                    ),
                };
                ui.label(RichText::new(words).small().color(colour));
                ui.label(
                    RichText::new(format!("{} of {} shots hit a target", self.range.hits, self.range.fired))
                        .small()
                        .weak(),
                );
            }
        });
        let reference = section.model();
        model_panel::invite(ui, shell, &reference, view.rect);
    }

    /// With live input the aim follows the pointer. A click goes live, and fires.
    fn point(&mut self, ui: &Ui, view: &View, response: &Response) {
        let has_moved = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        let follows =
            (has_moved || matches!(self.goal, Goal::Point(_))) && self.deck.as_ref().is_some_and(Deck::is_live);
        let pointer = response.hover_pos().filter(|_| response.clicked() || (follows && !response.dragged()));
        let target = pointer
            .map(|at| view.ray(at))
            .and_then(|ray| self.aimer()?.controller().target_from_ray(ray.origin, ray.direction));
        if let Some(goal) = target.map(Goal::Point).filter(|goal| *goal != self.goal) {
            self.aim_at(goal);
            ui.ctx().request_repaint();
        }
        if response.clicked() {
            self.range.pull_trigger();
            ui.ctx().request_repaint();
        }
        response.clone().on_hover_cursor(egui::CursorIcon::Crosshair);
    }

    fn pick_joint(&mut self, view: &View, response: &Response) -> Option<()> {
        let (at, staged) = (response.interact_pointer_pos().filter(|_| response.clicked())?, self.staged.as_ref()?);
        let posed = figure(self.aimer()?, staged, Vec3::ZERO, None)?.world_from_joint;
        let joint = gizmo::pick(
            view,
            at,
            staged.asset.body_joints.iter().map(|&joint| (joint, posed[joint].translation.into())),
        )?;
        self.tree.select(&staged.asset.model.skeleton, joint);
        Some(())
    }

    fn muzzle_handles(&self, ui: &Ui, view: &View, section: &mut Aim) -> Option<()> {
        let (aimer, staged) = (self.aimer()?, self.staged.as_ref()?);
        let (skeleton, (rig, world_from_model), shot) =
            (&staged.asset.model.skeleton, aimer.posed()?, aimer.muzzle_shot()?);
        let joint_from_world =
            (world_from_model * rig.pose().model_matrix(skeleton, skeleton.find(&section.muzzle.joint)?)).inverse();
        let muzzle = &mut section.muzzle;
        let tip = shot.at(DIRECTION_HANDLE_POINTS * view.metres_per_point(shot.from));
        if let Some(moved) = gizmo::handle(ui, view, "Barrel direction", tip, Palette::of(ui).slide) {
            // The camera looks a little down, and the drag must not take the barrel out of its plane.
            let moved = moved.reject_from_normalized(Vec3::Y.cross(aimer.controller().forward));
            muzzle.direction = joint_from_world.transform_vector3(tip + moved - shot.from).try_normalize()?.into();
        }
        let moved = joint_from_world.transform_vector3(gizmo::translate(
            ui,
            view,
            "Muzzle position",
            shot.from,
            Quat::IDENTITY,
        )?);
        moved.is_finite().then(|| muzzle.offset = (muzzle.offset.to_vec3() + moved).into())
    }
}
