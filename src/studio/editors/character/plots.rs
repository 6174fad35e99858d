//! The Character tab's plots: the last few seconds of the clips' weights and of each step's slide, and the slide map.

use super::{CharacterEditor, HOLDING_CM};
use crate::{
    analysis::slide::Touch,
    preset::Preset,
    sections::character::preview::{TRAIL_SECONDS, Traveller},
    studio::{theme::Palette, widgets},
};
use eframe::egui::{Color32, Ui};
use egui_plot::{HLine, LineStyle, PlotBounds};

impl CharacterEditor {
    pub(super) fn show_plots(&mut self, ui: &mut Ui, preset: &Preset) {
        let Some((deck, locomotion)) = self.deck.as_ref().zip(preset.locomotion.as_ref()) else { return };
        let traveller = deck.performer();
        ui.columns_const(|[left, middle, right]: &mut [Ui; 3]| {
            weights(left, traveller);
            slides(middle, traveller, &self.touches);
            self.map.show(right, deck.setup(), locomotion, traveller);
        });
    }
}

fn weights(ui: &mut Ui, traveller: &Traveller) {
    let palette = Palette::of(ui);
    let colours = [
        palette.ghost,
        palette.accent,
        palette.warning,
        palette.ink,
        palette.error,
        palette.ice,
        palette.sand,
        palette.grid,
    ];
    let mut key: Vec<(String, Color32)> = Vec::new();
    let shown = widgets::plot(ui, "Clip weights", Some("s"), "%").show(ui, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max([-TRAIL_SECONDS, -5.0], [0.0, 125.0]));
        for (slot, (name, &colour)) in traveller.animator().clips().iter().zip(colours.iter().cycle()).enumerate() {
            let trail = traveller.trail.iter();
            let points: Vec<[f64; 2]> = trail
                .map(|moment| [moment.seconds - traveller.seconds, 100.0 * f64::from(moment.weights[slot])])
                .collect();
            if points.iter().any(|[_, percent]| *percent > 0.0) {
                plot.line(widgets::line(points).color(colour).width(2.0));
                key.push((name.clone(), colour));
            }
        }
    });
    widgets::caption(ui, &shown, "Clip weights", &key);
}

/// Each step is a bar from its landing to its lifting, as high as it slid.
fn slides(ui: &mut Ui, traveller: &Traveller, touches: &[Vec<Touch>]) {
    let palette = Palette::of(ui);
    let steps = || touches.iter().flatten().filter(|touch| touch.is_step());
    let top = 1.3 * steps().map(Touch::slide_cm).fold(2.0 * HOLDING_CM, f32::max);
    let shown = widgets::plot(ui, "Slide in each step", Some("s"), "cm").show(ui, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max([-TRAIL_SECONDS, -0.05 * f64::from(top)], [0.0, top.into()]));
        plot.hline(HLine::new("", HOLDING_CM).color(palette.zone).style(LineStyle::dashed_dense()));
        for touch in steps() {
            let slide = touch.slide_cm();
            let ends =
                [touch.from_seconds, touch.to_seconds].map(|seconds| [seconds - traveller.seconds, slide.into()]);
            plot.line(
                widgets::line(ends.to_vec())
                    .color(if slide <= HOLDING_CM { palette.zone } else { palette.slide })
                    .width(4.0),
            );
        }
    });
    widgets::caption(
        ui,
        &shown,
        "Slide in each step",
        &[(format!("people slide up to {HOLDING_CM} cm"), palette.zone)],
    );
}
