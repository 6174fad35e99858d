//! An axis's range in the viewport: an arc or a rail, whose ends can be dragged.

use super::{View, gizmo};
use crate::export::equation::figure;
use eframe::egui::{self, Align2, Color32, Pos2, Stroke, Ui};
use glam::{Quat, Vec3};

/// In points: the radius of an arc about X. Those about Y and Z are a little wider, so that their ends keep apart.
const RADIUS: f32 = 74.0;
const WIDER: f32 = 11.0;

/// What a value moves along.
#[derive(Clone, Copy)]
pub enum Track {
    /// In degrees about a unit axis, from a unit spoke.
    Arc { origin: Vec3, about: Vec3, zero: Vec3 },
    /// In metres along a unit direction.
    Rail { origin: Vec3, along: Vec3 },
}

pub struct Range {
    /// Which of X, Y and Z it is.
    pub axis: usize,
    pub track: Track,
    /// None where it is free.
    pub ends: Option<[f32; 2]>,
    pub value: f32,
    pub unit: &'static str,
}

impl Range {
    /// Where a value is, and how far that goes for one unit more.
    fn at(&self, view: &View, value: f32) -> (Vec3, Vec3) {
        match self.track {
            Track::Rail { origin, along } => (origin + along * value, along),
            Track::Arc { origin, about, zero } => {
                let radius = (RADIUS + WIDER * self.axis as f32) * view.metres_per_point(origin);
                let spoke = Quat::from_axis_angle(about, value.to_radians()) * zero * radius;
                (origin + spoke, about.cross(spoke) * 1_f32.to_radians())
            }
        }
    }

    /// Draws it. Gives the end that is being dragged, 0 or 1, and this frame's change.
    pub fn show(&self, ui: &Ui, view: &View) -> Option<(usize, f32)> {
        const STEPS: u8 = 64;
        let ((letter, _, colour), painter) = (gizmo::AXES[self.axis], ui.painter_at(view.rect));
        let (Track::Arc { origin, .. } | Track::Rail { origin, .. }) = self.track;
        let (is_arc, centre) = (matches!(self.track, Track::Arc { .. }), view.project(origin)?);
        let endless = if is_arc { 180.0 } else { 1.5 * RADIUS * view.metres_per_point(origin) };
        let [min, max] = self.ends.unwrap_or([self.value - endless, self.value + endless]);
        let place =
            |value: f32| view.project(self.at(view, value).0).filter(|at| view.rect.expand(4000.0).contains(*at));
        let span = if is_arc { (max - min).min(360.0) } else { max - min };
        let path: Vec<Pos2> =
            (0..=STEPS).filter_map(|step| place(min + span * f32::from(step) / f32::from(STEPS))).collect();
        if self.ends.is_none() {
            painter.extend(egui::Shape::dashed_line(&path, Stroke::new(2.0, colour), 7.0, 4.0));
        } else {
            let mut fan = egui::Mesh::default();
            std::iter::once(&centre).chain(&path).for_each(|&at| fan.colored_vertex(at, colour.gamma_multiply(0.2)));
            (2..=path.len() as u32).filter(|_| is_arc).for_each(|next| fan.add_triangle(0, next - 1, next));
            painter.add(fan);
            painter.line(path, Stroke::new(2.5, colour));
        }
        if let Some(at) = place(self.value) {
            painter.line_segment([if is_arc { centre } else { at }, at], Stroke::new(1.5, Color32::WHITE));
            painter.circle_filled(at, 3.0, Color32::WHITE);
        }
        let drag = |(end, value): (usize, f32)| {
            let ((point, per_unit), at) = (self.at(view, value), place(value)?);
            let words = format!("{}{}{}", figure(value.into(), 4), if is_arc { "" } else { " " }, self.unit);

            let away = if is_arc { (at - centre).normalized() * 26.0 } else { egui::vec2(34.0, 0.0) };
            gizmo::label(ui, view, at + away, Align2::CENTER_CENTER, words);
            let name = format!("{} {letter} limit", ["Lower", "Upper"][end]);
            Some((end, gizmo::slide_along(ui, view, &name, self.axis, point, per_unit)?))
        };
        self.ends?.into_iter().enumerate().map(drag).fold(None, Option::or)
    }
}
