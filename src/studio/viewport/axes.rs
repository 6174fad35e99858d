//! The axis widget in the viewport's corner. It shows how the world is turned, and a click looks along an axis.

use super::{
    camera::{AxisView, View},
    gizmo::AXES,
};
use eframe::egui::{self, Align2, Color32, FontId, Rect, Sense, Stroke, Ui, Vec2, vec2};

/// In points.
const ARM: f32 = 22.0;
const KNOB: f32 = 7.0;
/// From the viewport's bottom right corner, clear of the hints.
const FROM_CORNER: Vec2 = vec2(-38.0, -58.0);

/// Gives the view that was clicked. A click on the one that is shown gives its opposite.
pub(super) fn show(ui: &Ui, view: &View) -> Option<AxisView> {
    let (centre, painter) = (view.rect.right_bottom() + FROM_CORNER, ui.painter_at(view.rect));
    painter.circle_filled(centre, ARM + KNOB + 2.0, ui.visuals().panel_fill.gamma_multiply(0.55));
    let mut furthest_first = AxisView::ALL;
    furthest_first.sort_by(|a, b| view.seen(a.toward_eye()).z.total_cmp(&view.seen(b.toward_eye()).z));
    let mut clicked = None;
    for side in furthest_first {
        let (way, seen) = (side.toward_eye(), view.seen(side.toward_eye()));
        let (letter, axis, colour) = AXES[way.abs().max_position()];
        let at = centre + vec2(seen.x, -seen.y) * ARM;
        let name = format!("{} view", side.name());
        let response =
            ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * KNOB)), ui.scope_id().with(&name), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
        let radius = if response.hovered() { KNOB + 1.5 } else { KNOB };
        if way == axis {
            painter.line_segment([centre, at], Stroke::new(2.0, colour));
            painter.circle_filled(at, radius, colour);
            painter.text(at, Align2::CENTER_CENTER, letter, FontId::monospace(10.0), Color32::BLACK);
        } else {
            painter.circle(at, radius - 1.5, colour.gamma_multiply(0.3), Stroke::new(1.2, colour));
        }
        if response.on_hover_text(name).clicked() {
            clicked = Some(if seen.z > 0.999 { side.opposite() } else { side });
        }
    }
    clicked
}
