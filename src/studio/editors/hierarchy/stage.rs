//! What the hierarchy editor shows in the viewport: the machine, its links, its reach and its target.

use super::{HierarchyEditor, Tool, built::Built, world_from_rest};
use crate::{
    analysis::reach::BEARINGS,
    preset::{Aiming, Hierarchy, Staging},
    runtime::{Controller, HierarchyOutput, pose::Pose},
    sections::hierarchy::edits,
    studio::{
        editors::{corner, model_panel},
        theme::Palette,
        viewport::{Dot, Figure, Focus, Line, Scene, View},
    },
};
use eframe::egui::{Align2, Color32, RichText, Ui};
use glam::{Affine3A, BVec3, Vec3};
use std::f32::consts::TAU;

/// A settled machine is on target within these.
const HIT_DEGREES: f32 = 0.5;
const HIT_METRES: f32 = 0.005;

fn corners([min, max]: [Vec3; 2]) -> [Vec3; 8] {
    std::array::from_fn(|bits| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min))
}

impl Built {
    /// The model and the shapes as `output` has them, or at rest.
    pub(super) fn posed_figures(&self, output: Option<&HierarchyOutput>, ghost: Option<Color32>) -> Vec<Figure> {
        let unit = Affine3A::from_scale(Vec3::splat(self.section.metres_per_unit as f32));
        let world_from_model = output.map(|output| output.world_from_base).unwrap_or_default() * unit;
        let figures = self.figures.iter().map(|(character, rig)| {
            let mut pose = Pose::rest(&character.model.skeleton);
            output.inspect(|output| rig.apply(output, &mut pose));
            model_panel::figure_of(character, &Staging::default(), &pose, world_from_model, ghost)
        });
        figures.collect()
    }
}

impl HierarchyEditor {
    /// One part as it now stands; or the whole machine, with all that its take does when it is aiming.
    pub(super) fn frame(&self, section: &Hierarchy, part: Option<usize>) -> Focus {
        let Some(built) = &self.built else { return Focus::default() };
        let (mut places, size) = (corners(built.bounds).to_vec(), built.size());
        if let Some((part, bounds)) = part.zip(built.selected.1) {
            let frame = world_from_rest(self.shown(), part) * edits::base_from_part(&section.parts[part]);
            places = corners(bounds.map(|corner| 1.6 * corner)).map(|corner| frame.transform_point3(corner)).to_vec();
        } else if let Some(part) = part {
            let pivot = world_from_rest(self.shown(), part).transform_point3(section.parts[part].pivot.to_vec3());
            places = vec![pivot - 0.1 * size, pivot + 0.1 * size];
        } else if self.tool == Tool::Aim {
            let inputs = self.deck.iter().flat_map(|deck| {
                let controller = deck.performer().controller();
                deck.player()
                    .script()
                    .rows
                    .iter()
                    .filter(|_| deck.duration() > 0.0)
                    .map(|row| controller.input_from(&row.cells))
            });
            let middle = built.bounds[0].midpoint(built.bounds[1]);
            places.clear();
            for input in inputs.chain([self.input()]) {
                let centre = input.base_position + middle;
                // A far target is left out of view, so that the machine does not shrink to a dot.
                places.push(centre + (input.target - centre).clamp_length_max(2.0 * size));
                places.extend(built.bounds.map(|corner| input.base_position + corner));
            }
        }
        // Unless a take says where it goes, there is room round it for handles, and for parts that swing.
        let is_known = self.tool == Tool::Aim && self.deck.as_ref().is_some_and(|deck| deck.duration() > 0.0);
        let focus = Focus::around(places, 0.01 * size);
        Focus { half_size: focus.half_size.map(|half| half * if is_known { 1.0 } else { 1.3 }), ..focus }
    }

    pub(super) fn describe_scene(&self, ui: &Ui) -> Option<Scene> {
        let (palette, built, shown) = (Palette::of(ui), self.built.as_ref()?, self.shown());
        let (section, output, focus) = (&built.section, shown.map(Controller::output), self.focus?.0);
        let figures = built.posed_figures(output, None);
        let mut scene = Scene { figures, focus, floor: built.bounds[0].y.min(0.0), ..Scene::default() };
        let size = 0.012 * focus.half_size[1];
        let pinned = self.deck.as_ref().and_then(|deck| deck.pinned()).filter(|_| self.tool == Tool::Aim);
        if let Some((_, machine)) = pinned.filter(|(setup, _)| setup.section.parts.len() == section.parts.len()) {
            scene.figures.extend(built.posed_figures(Some(machine.controller().output()), Some(palette.ghost)));
        }
        // Until they are rigged, nodes with no mesh would not show at all.
        if let Some(figure) = scene.figures.first().filter(|_| section.parts.is_empty()) {
            let (skeleton, place) =
                (&figure.asset.model.skeleton, |node: usize| figure.world_from_joint[node].translation.into());
            let link = |node: usize| Some(vec![place(skeleton.parent(node)?), place(node)]);
            scene
                .lines
                .extend((0..skeleton.joints().len()).filter_map(link).map(|ends| Line::dashed(ends, 1.2, palette.ink)));
        }
        scene.figures.retain(|figure| !figure.asset.model.parts.is_empty());
        if let Some(output) = output.filter(|_| self.tool == Tool::Aim) {
            self.draw_aim(&mut scene, section, output, &palette, size);
        }
        if self.tool != Tool::Aim || built.is_bare {
            let link = |ends: Vec<Vec3>| match self.tool {
                Tool::Aim => Line::solid(ends, 2.5, palette.ink),
                _ => Line::dashed(ends, 1.2, palette.ink),
            };
            let pivot =
                |part: usize| world_from_rest(shown, part).transform_point3(section.parts[part].pivot.to_vec3());
            for (part, parent) in section.parents().into_iter().enumerate() {
                scene.lines.extend(parent.map(|parent| link(vec![pivot(parent), pivot(part)])));
                scene.dots.push(Dot {
                    centre: pivot(part),
                    radius: size,
                    colour: palette.ink,
                    filled: built.selected.0 == Some(part),
                });
            }
            if let Some(((place, direction), part)) =
                edits::muzzle_at_rest(section).zip(section.find(&section.muzzle.part))
            {
                let length = if section.kind == Aiming::Turret { 30.0 * size } else { 0.0 };
                let ends =
                    [place, place + direction * length].map(|end| world_from_rest(shown, part).transform_point3(end));
                scene.lines.push(Line::solid(ends.to_vec(), 1.5, palette.slide));
                scene.dots.push(Dot { centre: ends[0], radius: size, colour: palette.slide, filled: true });
            }
        }
        if let (Some(part), Some(bounds)) = built.selected {
            let frame = world_from_rest(shown, part) * edits::base_from_part(&section.parts[part]);
            let corners = corners(bounds).map(|corner| frame.transform_point3(corner));
            let edges =
                (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit])).filter(|edge| edge[0] != edge[1]);
            scene
                .lines
                .extend(edges.map(|edge| Line::solid(edge.map(|end| corners[end]).to_vec(), 1.0, palette.warning)));
        }
        Some(scene)
    }

    fn draw_aim(&self, scene: &mut Scene, section: &Hierarchy, output: &HierarchyOutput, palette: &Palette, size: f32) {
        let (target, reach) = (self.input().target, &self.reach.answer);
        let gun = section.find(&section.muzzle.part).filter(|_| section.kind == Aiming::Turret);
        let centre = gun.map_or(output.world_from_base.transform_point3(reach.centre), |gun| {
            world_from_rest(self.shown(), gun).transform_point3(section.parts[gun].pivot.to_vec3())
        });
        let toward = output.world_from_base.inverse().transform_point3(target) - reach.centre;
        let bearing = (toward.x.atan2(toward.z) / TAU * BEARINGS as f32).round().rem_euclid(BEARINGS as f32) as u32;
        let heights = reach.runs.iter().map(|run| run.points[0].y);
        let level = heights.min_by(|a, b| (a - toward.y).abs().total_cmp(&(b - toward.y).abs()));
        // A turret's directions are drawn on a globe. An arm's reach is cut, upright and level, through the target.
        let radius = if section.kind == Aiming::Turret { 0.5 * scene.focus.half_size[1] } else { 1.0 };
        for run in reach.runs.iter().filter(|_| !self.hides_reach) {
            let place = |&point: &Vec3| centre + output.world_from_base.transform_vector3(point * radius);
            let strength = match section.kind {
                Aiming::Turret if run.is_reachable => 0.5,
                Aiming::Turret if run.bearing % 2 == 0 => 0.35,
                Aiming::Arm if run.bearing == bearing && place(&run.points[0]).y >= scene.floor => 0.7,
                Aiming::Arm if Some(run.points[0].y) == level => 0.5,
                _ => continue,
            };
            let points = run.points.iter().map(place).collect();
            scene.lines.push(match run.is_reachable {
                true => Line::solid(points, 1.0, palette.zone.gamma_multiply(strength)),
                false => Line::dashed(points, 1.0, palette.error.gamma_multiply(0.8 * strength)),
            });
        }
        let (under, colour) = (target.with_y(scene.floor), if output.reachable { palette.zone } else { palette.error });
        scene
            .lines
            .extend([Line::dashed(vec![target, under], 1.0, colour), Line::circle(under, Vec3::Y, 4.0 * size, colour)]);
        scene.dots.push(Dot { centre: target, radius: 4.5 * size, colour, filled: false });
        if section.find(&section.muzzle.part).is_some() {
            scene.lines.push(match section.kind {
                Aiming::Turret => {
                    let shot = output.muzzle + output.direction * target.distance(output.muzzle);
                    Line::solid(vec![output.muzzle, shot], 2.0, palette.slide)
                }
                Aiming::Arm => Line::dashed(vec![output.muzzle, target], 1.5, palette.slide),
            });
        }
    }

    pub(super) fn show_read_out(&self, ui: &mut Ui, view: &View, section: &Hierarchy) {
        let (palette, tip) = (Palette::of(ui), edits::tip_name(section));
        let Some(output) = self.shown().map(Controller::output).filter(|_| self.tool == Tool::Aim) else { return };
        let (error, is_hit) = match section.kind {
            Aiming::Turret => (format!("{:.2}° off", output.error_degrees), output.error_degrees < HIT_DEGREES),
            Aiming::Arm => (format!("{:.1} mm off", 1e3 * output.error_metres), output.error_metres < HIT_METRES),
        };
        let (state, colour, detail) = match () {
            () if section.muzzle.part.is_empty() => {
                (format!("no {tip} yet"), palette.warning, "press 5 to place it".to_owned())
            }
            () if is_hit => ("on target".to_owned(), palette.zone, error),
            () if output.reachable => ("following".to_owned(), palette.ink, error),
            () => ("out of reach".to_owned(), palette.error, error),
        };
        corner(ui, view, Align2::LEFT_TOP, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.set_min_width(100.0);
            ui.label(RichText::new(state).size(16.0).color(colour));
            ui.label(RichText::new(detail).small());
        });
    }
}
