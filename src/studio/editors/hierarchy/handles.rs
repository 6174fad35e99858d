//! What the pointer does in the hierarchy editor's viewport.

use super::{HierarchyEditor, Tool, unit_of, world_from_rest};
use crate::{
    math::rounding::to_places,
    preset::{Aiming, Freedom, Hierarchy, PartAxis, PartKind, Vector, hierarchy::turned_by},
    runtime::Controller,
    sections::{
        editing::tidy,
        hierarchy::{edits, inspect::world_from_axis},
    },
    studio::viewport::{
        View, gizmo,
        limits::{Range, Track},
    },
};
use eframe::egui::{Pos2, Response, Ui};
use glam::{Quat, Vec3};

impl HierarchyEditor {
    pub(super) fn use_pointer(&mut self, ui: &Ui, view: &View, response: &Response, section: &mut Hierarchy) {
        let part = self.selected(section);
        // Beside the target's gizmo, a limit's handles would be taken for its own.
        let is_clear = |&part: &usize| {
            let pivot = world_from_rest(self.shown(), part).transform_point3(section.parts[part].pivot.to_vec3());
            view.project(pivot).zip(view.project(self.input().target)).is_none_or(|(a, b)| a.distance(b) > 80.0)
        };
        if let Some(part) = part.filter(|part| self.tool == Tool::Part || (self.tool == Tool::Aim && is_clear(part))) {
            self.limit_handles(ui, view, section, part);
        }
        match (self.tool, part, self.shape) {
            (Tool::Aim, ..) => {
                let mut input = self.input();
                if let Some(by) = gizmo::translate(ui, view, "Target", input.target, Quat::IDENTITY) {
                    input.target += by;
                    self.take_over(input);
                }
            }
            (Tool::Pivot, Some(part), _) => {
                let (mut pivot, mut frame) = (section.parts[part].pivot.clone(), section.parts[part].frame.clone());
                if self.place(ui, view, "Pivot handle", &mut pivot, &mut frame) {
                    edits::set_pivot(section, part, pivot, frame);
                }
            }
            (Tool::Shapes, _, Some(index)) => {
                let mut shape = section.authoring.shapes[index].clone();
                if self.place(ui, view, "Shape handle", &mut shape.centre, &mut shape.turn) {
                    let by = shape.centre.to_vec3() - section.authoring.shapes[index].centre.to_vec3();
                    section
                        .find(&shape.part)
                        .filter(|_| self.moves_whole_part)
                        .inspect(|&part| edits::move_part(section, part, by));
                    section.authoring.shapes[index] = shape;
                }
            }
            (Tool::Muzzle, ..) => self.muzzle_handle(ui, view, section),
            _ => {}
        }
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            self.pick(view, at, section);
        }
    }

    /// The gizmo on a place and its frame. Returns whether it changed one.
    fn place(&self, ui: &Ui, view: &View, name: &str, place: &mut Vector, frame: &mut Vector) -> bool {
        let (point, axes) = (place.to_vec3(), turned_by(frame));
        if self.turns {
            let turn = gizmo::rotate(ui, view, name, point, axes.as_quat());
            turn.inspect(|turn| *frame = edits::degrees_of(turn.as_dquat() * axes)).is_some()
        } else {
            // To a tenth of a pixel, however small the machine is.
            let places = 1 - view.metres_per_point(point).log10().ceil().min(-2.0) as i32;
            let moved = gizmo::translate(ui, view, name, point, axes.as_quat());
            let shift = |value: &mut f64, by: f32| {
                *value = if by.abs() > 1e-7 { to_places(*value + f64::from(by), places) } else { *value }
            };
            moved
                .inspect(|by| {
                    [(&mut place.x, by.x), (&mut place.y, by.y), (&mut place.z, by.z)]
                        .into_iter()
                        .for_each(|(value, by)| shift(value, by))
                })
                .is_some()
        }
    }

    fn muzzle_handle(&self, ui: &Ui, view: &View, section: &mut Hierarchy) {
        let Some(((place, direction), part)) = edits::muzzle_at_rest(section).zip(section.find(&section.muzzle.part))
        else {
            return;
        };
        let axes = turned_by(&section.parts[part].frame).as_quat();
        if self.turns && section.kind == Aiming::Turret {
            gizmo::rotate(ui, view, "Muzzle handle", place, axes)
                .inspect(|&turn| edits::set_muzzle(section, place, turn * direction));
        } else if let Some(by) = gizmo::translate(ui, view, "Muzzle handle", place, axes) {
            section.muzzle.offset = tidy(section.muzzle.offset.to_vec3() + axes.inverse() * by);
        }
    }

    /// An arc or a rail for each axis. Dragging an end poses the part there, so that the limit is set by eye.
    fn limit_handles(&mut self, ui: &Ui, view: &View, section: &mut Hierarchy, part: usize) {
        let own = &section.parts[part];
        // An arc is drawn from the way that the part sticks out.
        let middle = self
            .built
            .as_ref()
            .and_then(|built| built.selected.1)
            .map(|[min, max]| (min.midpoint(max), (max - min).max_element()));
        let (unit, name, slides) = (unit_of(own), own.name.clone(), own.kind == PartKind::Translation);
        for axis in own.moving_axes().collect::<Vec<_>>() {
            let Some(shown) = self.shown() else { return };
            let Some((frame, state)) = world_from_axis(shown, part, axis).zip(shown.output().parts.get(part)) else {
                return;
            };
            let (along, usual) = (Vec3::AXES[axis], [Vec3::Z, Vec3::Z, Vec3::Y][axis]);
            let sticks_out = middle
                .map(|(middle, size)| (middle.reject_from(along), size))
                .filter(|(out, size)| out.length() > 0.2 * size);
            let nearest_axis = |(out, _): (Vec3, f32)| Vec3::AXES[out.abs().max_position()] * out.signum();
            let zero = frame.transform_vector3(sticks_out.map_or(usual, nearest_axis));
            let (origin, along) = (frame.translation.into(), frame.transform_vector3(along));
            let track = if slides { Track::Rail { origin, along } } else { Track::Arc { origin, about: along, zero } };
            let limits = &mut *section.parts[part].axes_mut()[axis];
            let ends = (limits.kind == Freedom::Limited).then_some([limits.min, limits.max].map(|end| end as f32));
            if let Some((end, by)) = (Range { axis, track, ends, value: state.values[axis], unit }).show(ui, view) {
                let moved = |value: f64| to_places(value + f64::from(by), if slides { 4 } else { 1 });
                if end == 0 {
                    limits.min = moved(limits.min).max(PartAxis::MIN.min).min(limits.max);
                } else {
                    limits.max = moved(limits.max).min(PartAxis::MAX.max).max(limits.min);
                }
                let value = [limits.min, limits.max][end];
                self.sliders.entry(name.clone()).or_default()[axis] = value as f32;
            }
        }
    }

    /// Picks what is under the pointer: a shape, a node, and the part that moves it.
    fn pick(&mut self, view: &View, at: Pos2, section: &Hierarchy) {
        let Some(built) = &self.built else { return };
        let figures = built.posed_figures(self.shown().map(Controller::output), None);
        let hits =
            figures.iter().enumerate().filter_map(|(index, figure)| Some((index, gizmo::pick_mesh(view, at, figure)?)));
        let mut shape = None;
        let part;
        match (hits.min_by(|a, b| a.1.1.total_cmp(&b.1.1)), built.source()) {
            (Some((0, (mesh, _))), Some(model)) => {
                self.nodes.select(&model.skeleton, model.parts[mesh].node);
                part = edits::part_of_node(section, model, model.parts[mesh].node);
                self.shows_nodes |= part.is_none();
            }
            (Some((_, (mesh, _))), _) => {
                shape = Some(mesh);
                part = section.authoring.shapes.get(mesh).and_then(|shape| section.find(&shape.part));
            }
            (None, _) => {
                let pivot = |(index, own): (usize, &crate::preset::RigidPart)| {
                    (index, world_from_rest(self.shown(), index).transform_point3(own.pivot.to_vec3()))
                };
                part = gizmo::pick(view, at, section.parts.iter().enumerate().map(pivot));
            }
        }
        self.select(section, part);
        self.shape = shape;
    }
}
