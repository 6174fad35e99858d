//! Every kind of curve as a moving thumbnail.

use crate::{
    preset::{Curve, CurveKind, record::Choice},
    runtime::Ease,
    sections::easing::curve as edits,
    studio::theme::Palette,
};
use eframe::egui::{self, Align2, FontId, Sense, Stroke, Ui, pos2, vec2};

const COLUMNS: usize = 6;
const TILE: egui::Vec2 = vec2(88.0, 76.0);

/// A thumbnail plays in this many seconds, and then rests.
const PLAY_SECONDS: f64 = 1.3;
const REST_SECONDS: f64 = 0.5;

/// A button that opens the gallery. Gives the kind that was picked there.
pub(super) fn button(ui: &mut Ui, curve: &Curve) -> Option<CurveKind> {
    let size = [ui.available_width() - 26.0, ui.spacing().interact_size.y];
    let button = ui.add_sized(size, egui::Button::new(format!("{} ⏷", curve.kind))).accessible_name("Gallery");
    let mut picked = None;
    egui::Popup::menu(&button).align(egui::RectAlign::LEFT_START).show(|ui| {
        ui.ctx().request_repaint();
        let t = ui.input(|input| input.time) % (PLAY_SECONDS + REST_SECONDS) / PLAY_SECONDS;
        // The thirty go first, so that each family keeps its three side by side.
        let mut kinds = CurveKind::ALL.to_vec();
        kinds.sort_by_key(|entry| Curve::from(entry.0).standard().is_none());
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for row in kinds.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for &(kind, name, tooltip) in row {
                    let mut shown = curve.clone();
                    edits::set_kind(&mut shown, kind);
                    if thumbnail(ui, &shown, name, kind == curve.kind, t.min(1.0)).on_hover_text(tooltip).clicked() {
                        picked = Some(kind);
                    }
                }
            });
        }
    });
    picked
}

fn thumbnail(ui: &mut Ui, curve: &Curve, name: &str, is_picked: bool, t: f64) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(TILE, Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::accesskit::Role::Button, true, is_picked, name));
    let (painter, palette, visuals) = (ui.painter_at(rect), Palette::of(ui), ui.visuals());
    let fill = match (is_picked, response.hovered()) {
        (true, _) => visuals.selection.bg_fill,
        (_, true) => visuals.widgets.hovered.weak_bg_fill,
        _ => visuals.extreme_bg_color,
    };
    painter.rect_filled(rect, 4.0, fill);
    painter.text(
        rect.center_bottom() - vec2(0.0, 2.0),
        Align2::CENTER_BOTTOM,
        name,
        FontId::proportional(11.0),
        palette.ink,
    );
    let Ok(ease) = Ease::new(curve) else { return response };
    let area = egui::Rect::from_min_max(rect.min + vec2(8.0, 15.0), rect.max - vec2(20.0, 26.0));
    let at = |t: f64| pos2(area.left() + t as f32 * area.width(), area.bottom() - ease.at(t) as f32 * area.height());
    painter.line((0..=60).map(|step| at(f64::from(step) / 60.0)).collect(), Stroke::new(1.5, palette.ice));
    painter.circle_filled(at(t), 2.5, palette.ink);
    painter.vline(rect.right() - 10.0, area.y_range(), Stroke::new(1.0, visuals.weak_text_color()));
    painter.circle_filled(pos2(rect.right() - 10.0, at(t).y), 4.5, palette.slide);
    response
}
