//! What the blendspace editor shows in the viewport: the ride, or the pose at the cursor.

use super::{BlendspaceEditor, Selection, Tool};
use crate::{
    assets::{Asset, StagedModel},
    preset::{Board, Staging},
    runtime::{BlendspaceOutput, Controller, pose::Pose},
    sections::blendspace::{
        preview::{Surfer, dune_height},
        template,
    },
    studio::{
        editors::{Shell, corner, model_panel},
        theme::Palette,
        viewport::{Figure, Focus, Scene, Terrain, View},
    },
};
use eframe::egui::{Align2, Color32, FontId, Response, RichText, Ui};
use glam::{Affine2, Affine3A, DVec2, Vec2, Vec3, Vec3Swizzles};
use std::sync::Arc;

/// In the character's heights: how high the board floats, and how far apart riders are.
const HOVER: f32 = 0.09;
const APART: f32 = 0.95;
const MOST_NEIGHBOURS: usize = 4;

/// A character with its board.
struct Rider<'a> {
    staged: &'a StagedModel,
    board: Option<(Arc<Asset>, &'a Board)>,
}

impl Rider<'_> {
    fn figures(&self, surfer: &Surfer, pose: &Pose, scene_from_stage: Affine3A, ghost: Option<Color32>) -> Vec<Figure> {
        let StagedModel { asset: character, staging } = self.staged;
        let stage_from_model = character.standing(staging);
        let mut figures =
            vec![model_panel::figure_of(character, staging, pose, scene_from_stage * stage_from_model, ghost)];
        if let Some((board, settings)) = self.board.as_ref().filter(|_| surfer.rig.is_some()) {
            let placed = crate::sections::blendspace::board::stage_from_board(settings, board);
            let carried = scene_from_stage
                * stage_from_model
                * surfer.board_motion(&self.staged.asset.model.skeleton, pose)
                * stage_from_model.inverse()
                * placed;
            figures.push(model_panel::figure_of(
                board,
                &Staging::default(),
                &Pose::rest(&board.model.skeleton),
                carried,
                ghost,
            ));
        }
        figures
    }
}

/// The dunes in the rider's own frame, tilted so that they have `gradient` under it.
fn terrain(surfer: &Surfer, gradient: Vec2) -> Terrain {
    let (place, turn, tilt) = (surfer.place, DVec2::from_angle(-surfer.heading), gradient - surfer.gradient());
    let level = dune_height(place);
    Terrain {
        // The grid repeats every two metres, and an f32 would lose the centimetres of a long ride.
        ground_from_scene: Affine2::from_angle_translation(
            -surfer.heading as f32,
            place.rem_euclid(DVec2::splat(2.0)).as_vec2(),
        ),
        height: Arc::new(move |at: Vec2| dune_height(place + turn.rotate(at.as_dvec2())) - level + tilt.dot(at)),
    }
}

impl BlendspaceEditor {
    fn compares(&self) -> bool {
        self.surf.compare
            && !self.is_posing()
            && self.layout.as_ref().is_some_and(|layout| layout.section.axes.iter().any(|axis| !axis.is_input()))
    }

    /// Where the rider stands across the scene, where the one without delta leans does, and where the pinned one does.
    fn lanes(&self, height: f32) -> [f32; 3] {
        let apart = APART * height;
        if self.compares() { [-apart / 2.0, apart / 2.0, -1.5 * apart] } else { [0.0, 0.0, apart] }
    }

    pub(super) fn describe_scene(&self, ui: &Ui, shell: &mut Shell<'_>) -> Option<Scene> {
        let (section, deck, staged, palette) =
            (shell.preset.blendspace.as_ref()?, self.deck.as_ref()?, self.staged.as_ref()?, Palette::of(ui));
        let board = &section.authoring.board;
        let (rider, surfer) = (
            Rider {
                staged,
                board: shell.models.get(&crate::assets::ModelRef::new(&board.model)).map(|model| (model, board)),
            },
            deck.performer(),
        );
        let size = staged.asset.size_in_metres(&staged.staging);
        let height = size.y.max(0.5 * size.max_element());
        let focus = Focus {
            centre: Vec3::Y * if section.legs.is_empty() { 0.5 } else { 0.43 } * size.y,
            half_size: [0.6 * height, 0.64 * height],
            reach: size.max_element(),
        };
        let mut scene = Scene { focus, ..Scene::default() };
        if self.is_posing() {
            let pose = self.shown_pose(section)?;
            scene.figures = rider.figures(surfer, &pose, Affine3A::IDENTITY, None);
            for pose in self.neighbours().unwrap_or_default() {
                scene.figures.push(
                    Rider { board: None, ..rider }
                        .figures(surfer, &pose, Affine3A::IDENTITY, Some(palette.ghost.gamma_multiply(0.4)))
                        .remove(0),
                );
            }
            return Some(scene);
        }

        let inputs = section.axes.iter().filter(|axis| axis.is_input()).zip(deck.player().cells());
        let gradient = surfer.ridden_gradient(
            inputs.into_iter().find(|(axis, _)| axis.name == "slope").map(|(axis, cell)| cell.unwrap_or(axis.home())),
        );
        let dunes = self.has_dunes.then(|| terrain(surfer, gradient));
        let [own, plain, pinned] = self.lanes(height);
        let mut add = |surfer: &Surfer, output: &BlendspaceOutput, across: f32, ghost: Option<Color32>| {
            let foot = Vec3::X * across;
            let stand = |dunes: &Terrain| {
                Affine3A::from_rotation_translation(
                    surfer.root_rotation(gradient),
                    foot + Vec3::Y * ((dunes.height)(foot.xz()) + HOVER * height),
                )
            };
            let scene_from_stage = dunes.as_ref().map_or(Affine3A::from_translation(foot), stand);
            scene.figures.extend(
                surfer
                    .rig
                    .clone()
                    .into_iter()
                    .flat_map(|mut rig| rider.figures(surfer, rig.apply(output), scene_from_stage, ghost)),
            );
        };
        add(surfer, self.auditioned().as_ref().unwrap_or(surfer.controller().output()), own, None);
        if self.compares() {
            add(surfer, &surfer.without_rates(), plain, None);
        }
        deck.pinned().inspect(|(_, old)| add(old, old.controller().output(), pinned, Some(palette.ghost)));
        let widest = if deck.pinned().is_some() { pinned.abs() } else { own.abs() };
        scene.focus.half_size =
            [scene.focus.half_size[0] + widest, scene.focus.half_size[1] * if widest > 0.0 { 1.2 } else { 1.05 }];
        scene.focus.reach += widest;
        Some(Scene { terrain: dunes, ..scene })
    }

    /// The poses nearest to the selected one, in the pad's slice for choice.
    fn neighbours(&self) -> Option<Vec<Pose>> {
        let (layout, selected) =
            (self.layout.as_ref().filter(|_| self.posing.shows_neighbours)?, self.selected_cell()?);
        let here = &layout.cells[selected].at;
        let is_off_slice = |cell: usize| {
            (0..here.len()).any(|axis| !self.pad_axes.contains(&axis) && layout.cells[cell].at[axis] != here[axis])
        };
        let gap =
            |cell: usize| layout.section.distance(&layout.cells[cell].at, here) + 10.0 * f32::from(is_off_slice(cell));
        let mut others: Vec<usize> = (0..layout.cells.len()).filter(|&cell| cell != selected).collect();
        others.sort_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let reach = 1.3 * gap(*others.first()?);
        others
            .iter()
            .take(MOST_NEIGHBOURS)
            .filter(|&&cell| gap(cell) <= reach)
            .map(|&cell| self.blend(&layout.weights(&layout.cells[cell].at)))
            .collect()
    }

    pub(super) fn show_overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response) {
        let Some(section) = &mut shell.preset.blendspace else { return };
        let palette = Palette::of(ui);
        if self.tool == Tool::Pose {
            self.pose_handles(ui, view, response, section);
        }
        if let Some(staged) = self.staged.as_ref().filter(|_| self.compares()) {
            let size = staged.asset.size_in_metres(&staged.staging);
            for (across, words) in
                self.lanes(size.y.max(0.5 * size.max_element())).into_iter().zip(["with delta leans", "without"])
            {
                let at = view
                    .project(Vec3::new(across, 1.06 * size.y, 0.0))
                    .map(|at| at.max(view.rect.min + eframe::egui::vec2(0.0, 18.0)));
                at.map(|at| {
                    ui.painter_at(view.rect).text(
                        at,
                        Align2::CENTER_BOTTOM,
                        words,
                        FontId::proportional(13.0),
                        palette.ink,
                    )
                });
            }
        }
        let is_bare =
            |staged: &StagedModel| section.poses.len() == 1 && !template::fits(&staged.asset, &staged.staging);
        let heading = match &self.selection {
            _ if self.layout.is_none() => Some("The space has an error. Click it in the list of problems.".to_owned()),
            _ if !self.is_posing() && self.staged.as_ref().is_some_and(is_bare) => {
                Some("The surfer needs a biped. Press 2 to pose this model.".to_owned())
            }
            _ if !self.is_posing() => {
                self.surfer().filter(|surfer| surfer.controller().output().boost > 0.5).map(|_| "boosting".to_owned())
            }
            Some(Selection::Boost) => Some("boost".to_owned()),
            &Some(Selection::FidgetKey { fidget, key }) => {
                section.fidgets.list.get(fidget).map(|fidget| format!("{}, key {}", fidget.name, key + 1))
            }
            Some(Selection::Cell(name)) if self.is_at_selection() => Some(name.clone()),
            _ => Some("a blend".to_owned()),
        };
        if let Some(heading) = heading {
            corner(ui, view, Align2::LEFT_TOP, |ui| {
                drop(ui.label(RichText::new(heading).size(16.0).color(palette.ink)))
            });
        }
        let reference = section.model();
        model_panel::invite(ui, shell, &reference, view.rect);
    }
}
