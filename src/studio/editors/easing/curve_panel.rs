//! A curve's part of the inspector: its kind, its parameters, and its CSS.

use super::{curve_plot::State, gallery};
use crate::{
    export, import,
    math::ease::Family,
    preset::{Bezier, Curve, CurveKey, CurveKind},
    sections::easing::curve as edits,
    studio::{notices::Notices, widgets},
};
use eframe::egui::Ui;

/// Takes the shape from CSS, and keeps the parameters of the other kinds.
pub(super) fn paste(text: &str, curve: &mut Curve, notices: &mut Notices) {
    match import::css::parse(text) {
        Ok(Curve { kind: kind @ CurveKind::CubicBezier, bezier, .. }) => (curve.kind, curve.bezier) = (kind, bezier),
        Ok(Curve { kind: kind @ CurveKind::Keys, keys, .. }) => (curve.kind, curve.keys) = (kind, keys),
        Ok(pasted) => *curve = Curve { bezier: curve.bezier.clone(), keys: std::mem::take(&mut curve.keys), ..pasted },
        Err(cause) => notices.warn(format!("The curve is unchanged. {}", widgets::sentence(cause))),
    }
}

pub(super) fn show(ui: &mut Ui, curve: &mut Curve, usual: &Curve, plot: &mut State, notices: &mut Notices) {
    widgets::row(ui, "Ease", "Pick one from the gallery.", |ui| {
        gallery::button(ui, curve).inspect(|&kind| edits::set_kind(curve, kind));
        if ui.add_enabled_ui(curve != usual, |ui| widgets::icon_button(ui, "⟲", "Reset the curve")).inner.clicked() {
            *curve = usual.clone();
        }
    });
    let exponent = crate::preset::record::Setting { default: usual.exponent, ..Curve::EXPONENT };
    match (curve.standard().map(|standard| standard.0), curve.kind) {
        (Some(Family::Expo { .. }), _) => widgets::settings(ui, [(exponent, &mut curve.exponent)]),
        (Some(Family::Back { .. }), _) => widgets::settings(ui, [(Curve::OVERSHOOT, &mut curve.overshoot)]),
        (Some(Family::Elastic { .. }), _) => widgets::settings(
            ui,
            [
                (Curve::AMPLITUDE, &mut curve.amplitude),
                (Curve::PERIOD, &mut curve.period),
                (exponent, &mut curve.exponent),
            ],
        ),
        (_, CurveKind::Spring) => {
            widgets::settings(ui, [(Curve::DAMPING, &mut curve.damping), (Curve::CYCLES, &mut curve.cycles)])
        }
        (_, CurveKind::CubicBezier) => {
            let Bezier { x1, y1, x2, y2, .. } = &mut curve.bezier;
            widgets::settings(ui, [(Bezier::X1, x1), (Bezier::Y1, y1), (Bezier::X2, x2), (Bezier::Y2, y2)]);
        }
        (_, CurveKind::Keys) => key_rows(ui, curve, plot),
        _ => {}
    }
    let css = plot.css_of(curve).to_owned();
    let tooltip = widgets::keys_here(ui, "Type or paste a CSS easing here, or press Ctrl+V anywhere.");
    if let Some(text) = widgets::text(ui, "CSS", &tooltip, &css) {
        paste(&text, curve, notices);
    }
    widgets::row(ui, "", "", |ui| {
        if widgets::button(ui, "Copy the CSS", "As a keyword, a cubic-bezier(), or a linear() within 0.001") {
            match export::css::text(curve) {
                Ok(css) => {
                    ui.ctx().copy_text(css);
                    notices.inform("Copied the CSS easing");
                }
                Err(error) => notices.error(error),
            }
        }
    });
}

fn key_rows(ui: &mut Ui, curve: &mut Curve, plot: &mut State) {
    widgets::switch(
        ui,
        "Draw freehand",
        "A drag in the plot redraws the curve, and does not select keys",
        &mut plot.draws,
    );
    let Some(index) = plot.keys.active().filter(|&index| index < curve.keys.len()) else {
        return widgets::note(
            ui,
            None,
            "Double-click the plot to add a key. Click a key to pick it, or Shift-click or drag a box for several.",
        );
    };
    if let count @ 2.. = plot.keys.all().len() {
        if widgets::button(ui, &format!("Remove the {count} keys"), "The first and the last stay (Delete)") {
            plot.remove_keys(curve);
        }
        return;
    }
    let (mut t, mut value) = (curve.keys[index].t, curve.keys[index].value);
    ui.add_enabled_ui(edits::is_inner(curve, index), |ui| {
        if widgets::setting(ui, &CurveKey::T, &mut t) | widgets::setting(ui, &CurveKey::VALUE, &mut value) {
            edits::move_key(curve, index, [t, value]);
        }
    });
    let CurveKey { in_slope, out_slope, .. } = &mut curve.keys[index];
    widgets::settings(ui, [(CurveKey::IN_SLOPE, in_slope), (CurveKey::OUT_SLOPE, out_slope)]);
    if widgets::button_if(ui, edits::is_inner(curve, index), "Remove the key", "The first and the last stay (Delete)") {
        plot.remove_keys(curve);
    }
}
