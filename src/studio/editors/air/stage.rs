//! What the air editor shows in the viewport: the level, the currents with their rings, and the rider.

use super::{AirEditor, Tool};
use crate::{
    analysis::currents::Fate,
    preset::{Air, air::Node},
    runtime::{Controller, Ground, pose::Pose},
    sections::air::preview::Glider,
    studio::{
        editors::model_panel,
        theme::Palette,
        viewport::{Dot, Line, Scene},
    },
};
use eframe::egui::{Color32, Ui};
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

    pub(super) fn describe_scene(&self, ui: &Ui, section: &Air) -> Scene {
        let (palette, focus) = (Palette::of(ui), self.focus.unwrap_or_default());
        let (mut scene, size) = (Scene { focus, ..Scene::default() }, 0.016 * focus.half_size[1]);
        if let Some(level) = &self.level {
            let rest = Pose::rest(&level.asset.model.skeleton);
            scene.figures.push(model_panel::figure_of(&level.asset, &level.staging, &rest, Affine3A::IDENTITY, None));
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
            for point in drawn.points.iter().filter(|_| self.tool != Tool::Ride).map(|point| point.position.to_vec3()) {
                scene.dots.push(Dot {
                    centre: point,
                    radius: size,
                    colour: if is_selected { palette.ink } else { colour },
                    filled: true,
                });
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
                Fate::FellOut => palette.warning,
                Fate::Stuck => palette.error,
            };
            scene.lines.push(Line::solid(ride.path.clone(), 1.0, colour));
            let end = ride.path.last().filter(|_| ride.fate != Fate::Carried);
            scene.dots.extend(end.map(|&centre| Dot {
                centre,
                radius: size,
                colour,
                filled: ride.fate == Fate::Stuck,
            }));
        }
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
