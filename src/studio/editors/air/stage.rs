//! What the air editor shows in the viewport: the level, the currents with their rings, and the rider.

use super::{AirEditor, PointId, Tool};
use crate::{
    analysis::currents::Fate,
    preset::{Air, air::Node},
    runtime::{Controller, Ground, pose::Pose},
    sections::air::preview::Glider,
    studio::{
        editors::model_panel,
        theme::Palette,
        viewport::{Dot, Line, Scene, View, gizmo},
    },
};
use eframe::egui::{Align2, Color32, Pos2, Ui, vec2};
use glam::{Affine3A, Vec3};

/// With more than this, the rings are thinned.
const MOST_RINGS: f32 = 500.0;

fn seconds_along(pair: &[Node]) -> f32 {
    pair[0].position.distance(pair[1].position) / pair[0].speed.midpoint(pair[1].speed)
}

/// Rings leave the start every `interval` seconds and go from node to node at its speed.
fn rings(path: &[Node], clock: f64, interval: f32, colour: Color32, lines: &mut Vec<Line>) {
    let mut age = clock.rem_euclid(interval.into()) as f32;
    for pair in path.windows(2) {
        let (lifetime, direction) = (seconds_along(pair), (pair[1].position - pair[0].position).normalize());
        while age < lifetime {
            let share = age / lifetime;
            lines.push(Line::circle(
                pair[0].position.lerp(pair[1].position, share),
                direction,
                pair[0].radius + (pair[1].radius - pair[0].radius) * share,
                colour,
            ));
            age += interval;
        }
        age -= lifetime;
    }
}

impl AirEditor {
    fn under(&self, place: Vec3) -> Vec3 {
        place.with_y(self.surfaces().and_then(|level| level.height_below(place)).unwrap_or(0.0))
    }

    /// Names each buried span, and crosses out each stuck rider, over everything else.
    pub(super) fn mark_troubles(&self, ui: &Ui, view: &View) {
        const ARM: f32 = 3.5;
        let painter = ui.painter_at(view.rect);
        let rides = self.drop_test.iter().flat_map(|test| &test.rides).filter(|ride| ride.fate == Fate::Stuck);
        let stuck: Vec<Pos2> = rides.filter_map(|ride| view.project(*ride.path.last()?)).collect();
        for &at in &stuck {
            painter.circle(at, 2.0 * ARM, Palette::of(ui).error, (1.5, Color32::WHITE));
            for arm in [vec2(ARM, ARM), vec2(ARM, -ARM)] {
                painter.line_segment([at - arm, at + arm], (1.5, Color32::WHITE));
            }
        }
        for at in self.buried.iter().filter_map(|span| view.project(span[span.len() / 2])) {
            gizmo::label(ui, view, at - vec2(0.0, 10.0), Align2::CENTER_BOTTOM, "⚠ buried".to_owned());
        }
    }

    pub(super) fn describe_scene(&self, ui: &Ui, section: &Air) -> Scene {
        let (palette, focus) = (Palette::of(ui), self.focus.unwrap_or_default());
        let (mut scene, size) =
            (Scene { focus, takes_drags: self.tool == Tool::Edit, ..Scene::default() }, 0.016 * focus.half_size[1]);
        if let Some(level) = &self.level {
            let rest = Pose::rest(&level.asset.model.skeleton);
            scene.figures.push(model_panel::level_figure(level, &rest, Affine3A::IDENTITY));
        }
        let all_seconds: f32 = self.paths.1.iter().flat_map(|path| path.windows(2)).map(seconds_along).sum();
        let interval = (section.ring_interval as f32).max(all_seconds / MOST_RINGS).max(0.02);
        for (index, (path, drawn)) in self.paths.1.iter().zip(&section.currents).enumerate() {
            let is_selected = self.current == Some(index);
            let colour = if is_selected { palette.warning } else { palette.ice };
            let places: Vec<Vec3> = path.iter().map(|node| node.position).collect();
            scene.lines.push(Line::solid(
                places.iter().map(|&place| self.under(place)).collect(),
                3.0,
                Color32::from_black_alpha(60),
            ));
            rings(path, self.seconds, interval, colour.gamma_multiply(0.6), &mut scene.lines);
            if let Some(&[before, end]) = places.last_chunk().filter(|_| !drawn.closed) {
                // An arrowhead marks the spout.
                let (back, side) =
                    ((before - end).normalize() * 5.0 * size, (before - end).normalize().any_orthonormal_pair());
                scene.lines.extend([side.0, side.1].map(|side| {
                    Line::solid(vec![end + back + side * 2.0 * size, end, end + back - side * 2.0 * size], 2.0, colour)
                }));
            }
            scene.lines.push(Line::solid(places, if is_selected { 2.5 } else { 1.8 }, colour));
            for (number, point) in drawn.points.iter().enumerate().filter(|_| self.tool != Tool::Ride) {
                let (point, is_picked) =
                    (point.position.to_vec3(), self.points.contains(PointId { current: index, point: number }));
                let colour = if is_selected || is_picked { palette.ink } else { colour };
                scene.dots.push(Dot { centre: point, radius: size, colour, filled: true });
                scene.dots.extend(is_picked.then_some(Dot {
                    centre: point,
                    radius: 2.2 * size,
                    colour: palette.slide,
                    filled: false,
                }));
                scene.lines.extend(
                    is_selected
                        .then(|| Line::dashed(vec![point, self.under(point)], 1.0, palette.ink.gamma_multiply(0.6))),
                );
            }
        }
        if let Some(next) = self.drawing.preview {
            let last = self
                .current
                .and_then(|current| section.currents.get(current)?.points.last())
                .map(|point| point.position.to_vec3());
            scene.lines.push(Line::dashed(
                last.into_iter().chain([next, self.under(next)]).collect(),
                1.5,
                palette.ink,
            ));
            scene.dots.push(Dot { centre: next, radius: size, colour: palette.ink, filled: false });
        }
        scene.lines.push(Line::solid(self.drawing.stroke.clone(), 2.0, palette.ink));
        for ride in self.drop_test.iter().flat_map(|test| &test.rides) {
            let colour = match ride.fate {
                Fate::Carried => palette.zone.gamma_multiply(0.2),
                Fate::FellOut => palette.warning.gamma_multiply(0.3),
                Fate::Stuck => palette.error.gamma_multiply(0.3),
            };
            scene.lines.push(Line::solid(ride.path.clone(), 1.0, colour));
            let end = ride.path.last().filter(|_| ride.fate == Fate::FellOut);
            scene.dots.extend(end.map(|&centre| Dot { centre, radius: size, colour: palette.warning, filled: false }));
        }
        scene.lines.extend(self.buried.iter().map(|span| Line::solid(span.clone(), 5.0, palette.error)));
        let mut rider = |glider: &Glider, radius: f64, colour: Color32| {
            let centre = glider.controller().output().position;
            scene.lines.push(Line::solid(
                glider.trail.iter().copied().chain([centre]).collect(),
                1.5,
                colour.gamma_multiply(0.8),
            ));
            scene.lines.push(Line::dashed(vec![centre, self.under(centre)], 1.0, colour));
            scene.lines.push(Line::circle(self.under(centre), Vec3::Y, radius as f32, colour));
            scene.dots.push(Dot { centre, radius: (radius as f32).max(size), colour, filled: true });
        };
        if let Some(deck) = &self.deck {
            deck.pinned().inspect(|(setup, glider)| rider(glider, setup.0.rider_radius, palette.ghost));
            rider(deck.performer(), section.rider_radius, palette.slide);
        }
        scene
    }
}
