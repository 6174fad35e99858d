//! The handles on a curve's plot: a Bézier's two, and drawn keys with their slopes.

use super::item::Graph;
use crate::{
    math::rounding::to_places,
    preset::{Bezier, Curve, CurveKind},
    sections::easing::curve as edits,
    studio::{
        selecting::{Selected, dragged_box},
        theme::Palette,
    },
};
use eframe::egui::{self, Color32, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2};
use egui_plot::{PlotPoint, PlotResponse, PlotTransform};

/// In points.
const GRIP: f32 = 16.0;
const SLOPE_ARM: f32 = 34.0;

#[derive(Default)]
pub(super) struct State {
    pub keys: Selected<usize>,
    /// Whether a drag draws the curve, and does not select.
    pub draws: bool,
    /// The plot's least and greatest value, which hold still during a drag.
    pub range: Option<[f64; 2]>,
    stroke: Vec<Pos2>,
    css: (Curve, String),
}

/// Between a curve's own space and the screen.
struct Sheet<'a> {
    ui: &'a Ui,
    transform: &'a PlotTransform,
    graph: Graph,
}

impl Sheet<'_> {
    fn on_screen(&self, point: [f64; 2]) -> Pos2 {
        self.transform.position_from_point(&PlotPoint::from(self.graph.placed(point)))
    }

    fn on_curve(&self, at: Pos2) -> [f64; 2] {
        let PlotPoint { x, y } = self.transform.value_from_position(at);
        self.graph.on_curve([x, y])
    }

    /// A dot, on a stem from `root`.
    fn handle(&self, name: &str, root: Pos2, at: Pos2, colour: Color32) -> Response {
        let frame = *self.transform.frame();
        let response = self.ui.interact(
            Rect::from_center_size(at, Vec2::splat(GRIP)),
            self.ui.scope_id().with(name),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, name));
        let (painter, radius) = (
            self.ui.painter_at(frame.expand(GRIP / 2.0)),
            if response.hovered() || response.dragged() { 6.5 } else { 5.0 },
        );
        painter.line_segment([root, at], Stroke::new(1.0, colour));
        painter.circle(at, radius, colour, Stroke::new(1.0, Color32::from_black_alpha(160)));
        response.on_hover_cursor(egui::CursorIcon::Grab)
    }

    /// Where a handle is being dragged to.
    fn dragged_to(&self, response: &Response) -> Option<[f64; 2]> {
        response.interact_pointer_pos().filter(|_| response.dragged()).map(|at| self.on_curve(at))
    }
}

impl State {
    /// The first and the last stay.
    pub fn remove_keys(&mut self, curve: &mut Curve) {
        for key in (0..curve.keys.len()).rev().filter(|&key| self.keys.contains(key)) {
            if edits::is_inner(curve, key) {
                curve.keys.remove(key);
            }
        }
        self.keys.set(None);
    }

    /// Empty where the curve has an error.
    pub fn css_of(&mut self, curve: &Curve) -> &str {
        if self.css.0 != *curve || self.css.1.is_empty() {
            self.css = (curve.clone(), crate::export::css::text(curve).unwrap_or_default());
        }
        &self.css.1
    }

    pub fn edit(&mut self, ui: &Ui, plot: &PlotResponse<()>, graph: Graph, curve: &mut Curve) {
        let sheet = Sheet { ui, transform: &plot.transform, graph };
        self.keys.retain(|key| curve.kind == CurveKind::Keys && key < curve.keys.len());
        match curve.kind {
            CurveKind::CubicBezier => bezier_handles(&sheet, &mut curve.bezier),
            CurveKind::Keys => {
                if self.draws {
                    self.sketch(&sheet, &plot.response, curve);
                }
                self.select(&sheet, &plot.response, curve);
                self.key_handles(&sheet, curve);
            }
            _ => {}
        }
    }

    fn sketch(&mut self, sheet: &Sheet<'_>, response: &Response, curve: &mut Curve) {
        let pointer = response.interact_pointer_pos();
        if response.drag_started() {
            self.stroke.extend(sheet.ui.input(|input| input.pointer.press_origin()));
        }
        if response.dragged() {
            self.stroke.extend(pointer);
            sheet
                .ui
                .painter_at(*sheet.transform.frame())
                .line(self.stroke.clone(), Stroke::new(1.5, Palette::of(sheet.ui).ink));
        } else if !self.stroke.is_empty() {
            edits::draw(curve, &self.stroke.drain(..).map(|at| sheet.on_curve(at)).collect::<Vec<_>>());
            self.keys.set(None);
        }
    }

    /// What the pointer does away from the keys.
    fn select(&mut self, sheet: &Sheet<'_>, response: &Response, curve: &mut Curve) {
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.double_clicked()) {
            self.keys.set(edits::add_key(curve, sheet.on_curve(at)));
        } else if response.clicked() {
            self.keys.click(sheet.ui, None);
        } else if let Some(rect) = (!self.draws).then(|| dragged_box(sheet.ui, response)).flatten() {
            let is_inside =
                |&index: &usize| rect.contains(sheet.on_screen([curve.keys[index].t, curve.keys[index].value]));
            self.keys.enclose(sheet.ui, (0..curve.keys.len()).filter(is_inside));
        }
    }

    fn key_handles(&mut self, sheet: &Sheet<'_>, curve: &mut Curve) {
        let palette = Palette::of(sheet.ui);
        for index in 0..curve.keys.len() {
            let place = [curve.keys[index].t, curve.keys[index].value];
            let colour = if self.keys.contains(index) { palette.warning } else { palette.ink };
            let response =
                sheet.handle(&format!("Key {}", index + 1), sheet.on_screen(place), sheet.on_screen(place), colour);
            if response.clicked() || (response.drag_started() && !self.keys.contains(index)) {
                self.keys.click(sheet.ui, Some(index));
            }
            if let Some([t, value]) = sheet.dragged_to(&response).filter(|_| edits::is_inner(curve, index)) {
                edits::shift_keys(curve, self.keys.all(), [t - place[0], value - place[1]]);
            }
        }
        let &[index] = self.keys.all() else { return };
        let (last, key) = (curve.keys.len() - 1, &mut curve.keys[index]);
        let (root, is_smooth) = (sheet.on_screen([key.t, key.value]), key.in_slope == key.out_slope);
        for (name, way, is_shown) in [("Slope in handle", -1.0, index > 0), ("Slope out handle", 1.0, index < last)] {
            let slope = if way < 0.0 { key.in_slope } else { key.out_slope };
            let arm = (sheet.on_screen([key.t + way, key.value + way * slope]) - root).normalized() * SLOPE_ARM;
            let handle = is_shown.then(|| sheet.handle(name, root, root + arm, palette.warning));
            if let Some([t, value]) = handle.and_then(|handle| sheet.dragged_to(&handle)) {
                let slope = to_places(way * (value - key.value) / (way * (t - key.t)).max(1e-3), 3);
                // A smooth key stays smooth. Typing one slope breaks it.
                key.in_slope = if is_smooth || way < 0.0 { slope } else { key.in_slope };
                key.out_slope = if is_smooth || way > 0.0 { slope } else { key.out_slope };
            }
        }
    }
}

fn bezier_handles(sheet: &Sheet<'_>, Bezier { x1, y1, x2, y2, .. }: &mut Bezier) {
    for (name, end, x, y) in [("First handle", 0.0, x1, y1), ("Second handle", 1.0, x2, y2)] {
        let handle =
            sheet.handle(name, sheet.on_screen([end; 2]), sheet.on_screen([*x, *y]), Palette::of(sheet.ui).warning);
        if let Some([t, value]) = sheet.dragged_to(&handle) {
            (*x, *y) = (to_places(t.clamp(0.0, 1.0), 3), to_places(value.clamp(Bezier::Y1.min, Bezier::Y1.max), 3));
        }
    }
}
