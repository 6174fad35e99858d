//! What the pointer does in the viewport: drawing, sketching, and moving points.

use super::{AirEditor, PointId, Tool};
use crate::{
    preset::{Air, CurrentShape},
    sections::{air::edits, editing::tidy},
    studio::{
        selecting::dragged_box,
        viewport::{Ray, View, gizmo},
    },
};
use eframe::egui::{self, Pos2, Response, Sense, Ui};
use glam::{Quat, Vec3};

/// In points on the screen: how closely a sketched current follows the stroke.
const SKETCH_TOLERANCE: f32 = 6.0;

/// In metres: how far above a click the rider is dropped from, and how far off a click can land.
const DROP_HEIGHT: f32 = 2.0;
const FURTHEST_CLICK: f32 = 5000.0;

pub(super) const USUAL_HEIGHT: f64 = 1.5;
pub(super) const USUAL_SNAP: f64 = 0.5;

pub(super) struct State {
    /// Above the ground, in metres.
    pub height: f64,
    pub snaps: bool,
    pub snap: f64,
    pub stroke: Vec<Vec3>,
    /// Where the next point would go.
    pub preview: Option<Vec3>,
    /// Where the point that is being dragged would be without snapping.
    dragged_to: Option<Vec3>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            height: USUAL_HEIGHT,
            snaps: false,
            snap: USUAL_SNAP,
            stroke: Vec::new(),
            preview: None,
            dragged_to: None,
        }
    }
}

impl State {
    fn snapped(&self, place: Vec3) -> Vec3 {
        if self.snaps { (place / self.snap as f32).round() * self.snap as f32 } else { place }
    }
}

impl AirEditor {
    /// The next click starts a new current.
    pub(super) fn start_drawing(&mut self) {
        self.tool = Tool::Draw;
        self.select(None, None);
    }

    /// A current goes with its last point. Where one point was picked, the one before it then is.
    pub(super) fn delete_points(&mut self, section: &mut Air) {
        let mut picked = self.points.all().to_vec();
        picked.sort();
        let currents = section.currents.len();
        for &PointId { current, point } in picked.iter().rev() {
            section.currents[current].points.edit().remove(point);
            if section.currents[current].points.is_empty() {
                section.currents.remove(current);
            }
        }
        match picked[..] {
            _ if section.currents.len() < currents => self.select(None, None),
            [PointId { current, point }] => self.select(Some(current), Some(point.saturating_sub(1))),
            _ => self.points.set(None),
        }
    }

    /// The place under the pointer that is `height` above the level's surface, or above the floor. A view from the side sees
    /// no ground, and there it is at the depth of what the camera looks at.
    fn place_under(&self, view: &View, at: Pos2, height: f32) -> Option<Vec3> {
        let (Ray { origin, direction }, level) = (view.ray(at), self.surfaces());
        if view.is_orthographic && direction.y.abs() < 1e-3 {
            return Some(origin + (view.target - origin).project_onto(direction));
        }
        let lowered = origin - Vec3::Y * height;
        let to_floor = Some((level.map_or(0.0, |level| level.floor) - lowered.y) / direction.y)
            .filter(|distance| (0.0..FURTHEST_CLICK).contains(distance));
        let distance = level.and_then(|level| level.hit(lowered, direction, FURTHEST_CLICK)).or(to_floor)?;
        Some(origin + direction * distance)
    }

    pub(super) fn use_pointer(&mut self, ui: &Ui, view: &View, response: &Response, section: &mut Air) {
        let height = self.drawing.height as f32;
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        let hovered =
            response.hover_pos().filter(|_| self.tool == Tool::Draw).and_then(|at| self.place_under(view, at, height));
        // The height above a surface is kept as it is, and only the place over it snaps.
        self.drawing.preview = hovered.map(|place| self.drawing.snapped(place).with_y(place.y));
        match self.tool {
            Tool::Ride => {
                self.asked.place = self.asked.place.or(clicked.and_then(|at| self.place_under(view, at, DROP_HEIGHT)))
            }
            Tool::Draw => {
                if let Some(place) = self.drawing.preview.filter(|_| clicked.is_some()) {
                    let current =
                        self.current.unwrap_or_else(|| edits::add_current(section, CurrentShape::Straight, &[]));
                    edits::append_point(&mut section.currents[current], place);
                    self.select(Some(current), Some(section.currents[current].points.len() - 1));
                }
            }
            Tool::Sketch => self.sketch(ui, view, section),
            Tool::Edit => {
                self.pick_points(ui, view, response, section);
                self.move_points(ui, view, section);
            }
        }
    }

    fn pick_points(&mut self, ui: &Ui, view: &View, response: &Response, section: &Air) {
        let all = section.currents.iter().enumerate().flat_map(|(current, drawn)| {
            drawn
                .points
                .iter()
                .enumerate()
                .map(move |(point, own)| (PointId { current, point }, own.position.to_vec3()))
        });
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            self.points.click(ui, gizmo::pick(view, at, all));
        } else if let Some(rect) = dragged_box(ui, response) {
            let inside = all.filter(|&(_, place)| view.project(place).is_some_and(|at| rect.contains(at)));
            self.points.enclose(ui, inside.map(|(id, _)| id));
        } else {
            return;
        }
        self.set_current(self.points.active().map(|id| id.current));
    }

    fn sketch(&mut self, ui: &Ui, view: &View, section: &mut Air) {
        // It lies over the viewport, so that a drag draws and does not orbit.
        let paper = ui
            .interact(view.rect, ui.scope_id().with("sketch"), Sense::DRAG)
            .on_hover_cursor(egui::CursorIcon::Crosshair);
        let place = paper.interact_pointer_pos().and_then(|at| self.place_under(view, at, self.drawing.height as f32));
        self.drawing.stroke.extend(place.filter(|place| self.drawing.stroke.last() != Some(place)));
        if !paper.dragged() {
            let stroke = std::mem::take(&mut self.drawing.stroke);
            let tolerance = stroke.first().map_or(0.0, |&first| SKETCH_TOLERANCE * view.metres_per_point(first));
            if stroke.iter().any(|place| place.distance(stroke[0]) > 3.0 * tolerance) {
                let current = edits::add_current(section, CurrentShape::Smooth, &edits::simplified(&stroke, tolerance));
                self.select(Some(current), None);
            }
        }
    }

    /// The gizmo is on the active point, and the others go along.
    fn move_points(&mut self, ui: &Ui, view: &View, section: &mut Air) {
        let Some(active) = self.points.active() else { return };
        let place = section.currents[active.current].points[active.point].position.to_vec3();
        self.drawing.dragged_to.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        let Some(by) = gizmo::translate(ui, view, "Point", place, Quat::IDENTITY) else { return };
        let to = self.drawing.dragged_to.unwrap_or(place) + by;
        self.drawing.dragged_to = Some(to);
        // Only the axes that are being moved along snap.
        let shift = Vec3::select(by.cmpeq(Vec3::ZERO), place, self.drawing.snapped(to)) - place;
        for id in self.points.all() {
            let position = &mut section.currents[id.current].points.edit()[id.point].position;
            *position = tidy(position.to_vec3() + shift);
        }
    }
}
