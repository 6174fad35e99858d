//! Handles in the viewport that move and turn things. Each gives this frame's change, in world space.

use super::{Figure, View};
use crate::math::closest;
use eframe::egui::{self, Align2, Color32, FontId, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2};
use glam::{Quat, Vec3};
use std::f32::consts::TAU;

/// In points: an arrow's length, and how near the pointer must be to take hold.
const SIZE: f32 = 62.0;
const GRIP: f32 = 8.0;

pub(super) const AXES: [(&str, Vec3, Color32); 3] = [
    ("X", Vec3::X, Color32::from_rgb(0xf2, 0x5f, 0x5c)),
    ("Y", Vec3::Y, Color32::from_rgb(0x6f, 0xd0, 0x4f)),
    ("Z", Vec3::Z, Color32::from_rgb(0x4f, 0x9b, 0xff)),
];

fn grip(ui: &Ui, view: &View, name: &str, at: Pos2) -> Response {
    let rect = Rect::from_center_size(at, Vec2::splat(2.0 * GRIP)).intersect(view.rect);
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, name));
    response.on_hover_cursor(egui::CursorIcon::Grab)
}

fn is_lit(response: &Response) -> bool {
    response.hovered() || response.dragged()
}

/// How far a point goes along `direction`, in lengths of that, for a drag on the screen. A direction that points at the
/// camera gives none, since a small drag would throw the point far.
fn travel(view: &View, point: Vec3, direction: Vec3, drag: Vec2) -> Option<f32> {
    let step = view.metres_per_point(point) / direction.length();
    let on_screen = view.project(point + direction * step)? - view.project(point)?;
    (on_screen.length() > 0.15).then(|| drag.dot(on_screen) / on_screen.length_sq() * step)
}

/// A dot that is dragged across the view.
pub fn handle(ui: &Ui, view: &View, name: &str, point: Vec3, colour: Color32) -> Option<Vec3> {
    let at = view.project(point)?;
    let response = grip(ui, view, name, at).on_hover_text(name);
    ui.painter_at(view.rect).circle(
        at,
        if is_lit(&response) { 7.0 } else { 5.5 },
        colour,
        Stroke::new(1.5, Color32::from_black_alpha(190)),
    );
    (response.drag_delta() != Vec2::ZERO).then(|| view.slide(point, response.drag_delta()))
}

/// Three arrows along `axes`, and a dot between them.
pub fn translate(ui: &Ui, view: &View, name: &str, point: Vec3, axes: Quat) -> Option<Vec3> {
    let (painter, from) = (ui.painter_at(view.rect), view.project(point)?);
    let mut moved = None;
    for (letter, axis, colour) in AXES {
        let direction = axes * axis;
        let tip = view.project(point + direction * SIZE * view.metres_per_point(point));
        let Some(tip) = tip.filter(|tip| tip.distance(from) > 2.0 * GRIP) else { continue };
        let response = grip(ui, view, &format!("{name} {letter}"), tip);
        painter.line_segment([from, tip], Stroke::new(if is_lit(&response) { 3.0 } else { 2.0 }, colour));
        knob(&painter, tip, letter, colour, &response);
        if response.drag_delta() != Vec2::ZERO {
            moved = travel(view, point, direction, response.drag_delta()).map(|length| direction * length);
        }
    }
    handle(ui, view, name, point, Color32::WHITE).or(moved)
}

/// Three rings about `axes`. Once a ring is held, the drag counts along its tangent at that place, so a ring that is seen
/// edge on turns as well as any.
pub fn rotate(ui: &Ui, view: &View, name: &str, point: Vec3, axes: Quat) -> Option<Quat> {
    const STEPS: u8 = 48;
    let (painter, radius) = (ui.painter_at(view.rect), SIZE * view.metres_per_point(point));
    let pointer = ui.input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
    let mut turned = None;
    for (index, (letter, axis, colour)) in AXES.into_iter().enumerate() {
        let (name, axis, start) = (
            format!("{name} {letter}"),
            axes * axis,
            axes * (AXES[(index + 1) % 3].1 + AXES[(index + 2) % 3].1).normalize(),
        );
        let spoke = |step: u8| Quat::from_axis_angle(axis, TAU * f32::from(step) / f32::from(STEPS)) * start * radius;
        let ring: Vec<(Vec3, Pos2)> =
            (0..=STEPS).map(spoke).filter_map(|spoke| Some((spoke, view.project(point + spoke)?))).collect();
        let &knob_at = ring.first()?;
        let gap = |at: Pos2| pointer.map_or(f32::INFINITY, |pointer| pointer.distance(at));
        // The whole ring can be held, but its knob wins where rings cross.
        let is_on_a_knob = AXES.iter().any(|other| {
            view.project(point + axes * (Vec3::ONE - other.1).normalize() * radius).is_some_and(|at| gap(at) < GRIP)
        });
        let under = ring
            .iter()
            .copied()
            .filter(|(_, at)| !is_on_a_knob && gap(*at) < GRIP)
            .min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)));
        let (spoke, at) = under.unwrap_or(knob_at);
        let response = grip(ui, view, &name, at);
        if !response.dragged() || response.drag_started() {
            ui.data_mut(|data| data.insert_temp(response.id, (axis, spoke)));
        }
        painter.line(
            ring.iter().map(|place| place.1).collect(),
            Stroke::new(if is_lit(&response) { 3.0 } else { 1.8 }, colour),
        );
        knob(&painter, knob_at.1, letter, colour, &response);
        if let Some((axis, spoke)) =
            ui.data(|data| data.get_temp::<(Vec3, Vec3)>(response.id)).filter(|_| response.drag_delta() != Vec2::ZERO)
        {
            turned = travel(view, point + spoke, axis.cross(spoke), response.drag_delta())
                .map(|angle| Quat::from_axis_angle(axis, angle));
        }
    }
    turned
}

/// A lettered knob on one of the three axes. Gives how far it was dragged, in lengths of `direction`.
pub(super) fn slide_along(ui: &Ui, view: &View, name: &str, axis: usize, point: Vec3, direction: Vec3) -> Option<f32> {
    let at = view.project(point)?;
    let response = grip(ui, view, name, at).on_hover_text(name);
    knob(&ui.painter_at(view.rect), at, AXES[axis].0, AXES[axis].2, &response);
    travel(view, point, direction, response.drag_delta()).filter(|&length| length != 0.0)
}

/// Words on a dark backing, which read over anything.
pub fn label(ui: &Ui, view: &View, at: Pos2, align: Align2, words: String) {
    let painter = ui.painter_at(view.rect);
    let text = painter.layout_no_wrap(words, FontId::proportional(11.0), Color32::WHITE);
    let rect = align.anchor_size(at, text.size() + Vec2::splat(4.0));
    painter.rect_filled(rect, 3.0, Color32::from_black_alpha(150));
    painter.galley(rect.shrink(2.0).min, text, Color32::WHITE);
}

fn knob(painter: &egui::Painter, at: Pos2, letter: &str, colour: Color32, response: &Response) {
    painter.circle_filled(at, if is_lit(response) { 8.5 } else { 7.0 }, colour);
    painter.text(at, Align2::CENTER_CENTER, letter, FontId::monospace(10.0), Color32::BLACK);
}

/// The nearest of `points` to a place on the screen, within a comfortable reach.
pub fn pick<T>(view: &View, at: Pos2, points: impl Iterator<Item = (T, Vec3)>) -> Option<T> {
    let distances = points.filter_map(|(item, point)| Some((view.project(point)?.distance(at), item)));
    distances.filter(|found| found.0 < 4.0 * GRIP).min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
}

/// The nearest of a figure's meshes under a place on the screen, as an index into its model's parts, and its distance.
pub fn pick_mesh(view: &View, at: Pos2, figure: &Figure) -> Option<(usize, f32)> {
    let (model, ray) = (&figure.asset.model, view.ray(at));
    let hit = |(index, part): (usize, &crate::import::model::Part)| {
        let mut positions = Vec::new();
        model.deform(part, &figure.world_from_joint, |position, _| positions.push(position));
        let triangles = part
            .mesh
            .indices
            .chunks_exact(3)
            .map(|corners| [0, 1, 2].map(|corner| positions[corners[corner] as usize]));
        Some((
            index,
            triangles
                .filter_map(|triangle| closest::along_ray(ray.origin, ray.direction, triangle))
                .reduce(f32::min)?,
        ))
    };
    model.parts.iter().enumerate().filter_map(hit).min_by(|a, b| a.1.total_cmp(&b.1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::studio::viewport::{Camera, Focus};
    use eframe::egui::{pos2, vec2};

    /// 200 points to 1.2 m at the focus.
    fn side_view() -> (View, Vec3) {
        (
            Camera::SIDE.view(&Focus::default(), Rect::from_min_max(pos2(0.0, 0.0), pos2(800.0, 400.0))),
            Focus::default().centre,
        )
    }

    #[test]
    fn an_arrow_follows_only_the_part_of_a_drag_that_is_along_it() {
        let (view, centre) = side_view();
        assert!((travel(&view, centre, Vec3::Z, vec2(100.0, 37.0)).unwrap() - 0.6).abs() < 1e-3);
        assert_eq!(travel(&view, centre, view.eye - centre, vec2(100.0, 37.0)), None);
    }

    #[test]
    fn a_click_picks_the_nearest_point_or_none() {
        let (view, centre) = side_view();
        let points = || [("middle", centre), ("ahead", centre + Vec3::Z * 0.12)].into_iter();
        assert_eq!(
            [405.0, 415.0, 600.0].map(|x| pick(&view, pos2(x, 200.0), points())),
            [Some("middle"), Some("ahead"), None]
        );
    }
}
