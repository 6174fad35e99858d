//! What the pointer does in the viewport: drawing, sketching, and moving points.

use super::{AirEditor, Tool};
use crate::{
    preset::{Air, CurrentShape},
    sections::{air::edits, editing::tidy},
    studio::viewport::{View, gizmo},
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

    pub(super) fn delete_point(&mut self, section: &mut Air) {
        let Some((current, point)) = self.current.zip(self.point) else { return };
        let points = section.currents[current].points.edit();
        points.remove(point);
        self.point = Some(point.saturating_sub(1));
        if points.is_empty() {
            section.currents.remove(current);
            self.select(None, None);
        }
    }

    /// The place under the pointer that is `height` above the level's surface, or above the floor.
    fn place_under(&self, view: &View, at: Pos2, height: f32) -> Option<Vec3> {
        let (origin, direction, level) = (view.eye - Vec3::Y * height, view.ray(at), self.surfaces());
        let to_floor = Some((level.map_or(0.0, |level| level.floor) - origin.y) / direction.y)
            .filter(|distance| (0.0..FURTHEST_CLICK).contains(distance));
        level
            .and_then(|level| level.hit(origin, direction, FURTHEST_CLICK))
            .or(to_floor)
            .map(|distance| view.eye + direction * distance)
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
                if let Some(at) = clicked {
                    let points = section.currents.iter().enumerate().flat_map(|(current, drawn)| {
                        drawn
                            .points
                            .iter()
                            .enumerate()
                            .map(move |(point, own)| ((current, point), own.position.to_vec3()))
                    });
                    let picked = gizmo::pick(view, at, points);
                    self.select(picked.map(|picked| picked.0), picked.map(|picked| picked.1));
                }
                self.move_point(ui, view, section);
            }
        }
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

    fn move_point(&mut self, ui: &Ui, view: &View, section: &mut Air) {
        let Some((current, point)) = self.current.zip(self.point) else { return };
        let place = section.currents[current].points[point].position.to_vec3();
        self.drawing.dragged_to.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        if let Some(by) = gizmo::translate(ui, view, "Point", place, Quat::IDENTITY) {
            let to = self.drawing.dragged_to.unwrap_or(place) + by;
            self.drawing.dragged_to = Some(to);
            // Only the axes that are being moved along snap.
            section.currents[current].points.edit()[point].position =
                tidy(Vec3::select(by.cmpeq(Vec3::ZERO), place, self.drawing.snapped(to)));
        }
    }
}
