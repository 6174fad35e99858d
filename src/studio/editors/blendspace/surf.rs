//! Steering the ride, and the Surf tool's panel.

use super::BlendspaceEditor;
use crate::{
    preset::Blendspace,
    studio::{
        editors::{Keys, Shell},
        widgets,
    },
};
use eframe::egui::{self, Key, Ui};
use glam::Vec2;

/// A held key takes the speed across its whole range in this time.
const SPEED_SECONDS: f32 = 2.5;
const DEAD_ZONE: f32 = 0.15;

#[derive(Default)]
pub(super) struct State {
    /// Whether the lean springs back and the dunes give the slope. The pad and the sliders turn it off.
    pub is_steering: bool,
    /// Whether a second rider shows the same input without the rate axes.
    pub compare: bool,
    /// From the on-screen stick since the last frame, and from a gamepad.
    pushed: Vec2,
    pad: Vec2,
}

impl BlendspaceEditor {
    pub(super) fn live_input(&self) -> Vec<Option<f32>> {
        let axes = self.layout.iter().flat_map(|layout| &layout.section.axes);
        axes.zip(self.cursor).filter(|(axis, _)| axis.is_input()).map(|(_, value)| Some(value)).collect()
    }

    pub(super) fn ride(&mut self, shell: &mut Shell<'_>, keys: &Keys) {
        self.surf.pad = keys.pad.left;
        let by_pad = if keys.pad.left.length() > DEAD_ZONE { keys.pad.left } else { Vec2::ZERO };
        let push = std::mem::take(&mut self.surf.pushed)
            + by_pad
            + Vec2::new(keys.axis(Key::A, Key::D), keys.axis(Key::S, Key::W));
        let push = push.clamp(Vec2::NEG_ONE, Vec2::ONE);
        if push != Vec2::ZERO {
            self.go_live();
            self.surf.is_steering = true;
        }
        let (Some(layout), Some(deck)) = (&self.layout, &self.deck) else { return };
        let section = &layout.section;
        if !deck.is_live() {
            // Going live goes on from the take's input.
            let inputs = section.axes.iter().zip(&mut self.cursor).filter(|(axis, _)| axis.is_input());
            inputs.zip(deck.player().cells()).for_each(|((axis, value), cell)| *value = cell.unwrap_or(axis.home()));
            self.surf.is_steering = true;
        } else if self.surf.is_steering {
            let lean = section.axis("lean").unwrap_or(0);
            self.cursor[lean] =
                push.x.abs() * if push.x < 0.0 { section.axes[lean].min } else { section.axes[lean].max } as f32;
            section
                .axis("slope")
                .filter(|_| self.has_dunes)
                .inspect(|&slope| self.cursor[slope] = deck.performer().ground_slope());
        }
        let (speed, input) =
            (section.axis("speed").map(|index| (index, section.axes[index].clone())), self.live_input());
        let seconds = self.deck.as_mut().map_or(0.0, |deck| shell.transport.drive(shell.ctx, deck, &input));
        self.advance_audition(seconds);
        if let Some((index, axis)) = speed {
            self.cursor[index] =
                axis.clamp(self.cursor[index] + push.y * (axis.max - axis.min) as f32 * seconds as f32 / SPEED_SECONDS);
        }
    }

    pub(super) fn surf_inspector(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        widgets::group(ui, "Steer", true, false, |ui| {
            ui.horizontal(|ui| {
                self.surf.pushed += widgets::stick(ui, "Stick", 84.0, DEAD_ZONE, self.surf.pad).unwrap_or_default();
                ui.vertical(|ui| {
                    widgets::note(ui, None, "Across leans, and up or down changes the speed.");
                    widgets::switch(
                        ui,
                        "Ride over dunes",
                        "The ground then drives the axis named slope",
                        &mut section.authoring.dunes,
                    );
                });
            });
            let has_rate = section.axes.iter().any(|axis| !axis.is_input());
            let tooltip = "Show the same input with and without the rate axes, side by side (C)";
            ui.add_enabled_ui(has_rate, |ui| {
                widgets::switch(ui, "Compare without delta leans", tooltip, &mut self.surf.compare)
            });
        });
        widgets::group(ui, "Axes", true, false, |ui| self.sliders(ui));
        widgets::group(ui, "Live weights", true, false, |ui| self.live_weights(ui));
    }

    /// A slider for each axis. A rate axis can be set only while posing.
    pub(super) fn sliders(&mut self, ui: &mut Ui) {
        let (axes, place) =
            (self.layout.as_ref().map(|layout| layout.section.axes.clone()).unwrap_or_default(), self.place());
        for (index, axis) in axes.iter().enumerate() {
            let mut value = if axis.is_input() { self.cursor[index] } else { place[index] };
            let tooltip = if axis.is_input() {
                "An input.".to_owned()
            } else {
                format!("The rate of change of {}.", axis.rate_of)
            };
            let is_enabled = axis.is_input() || self.is_posing();
            let changed = widgets::row(ui, &axis.name, &tooltip, |ui| {
                ui.spacing_mut().slider_width = (ui.available_width() - 62.0).max(30.0);
                let slider = egui::Slider::new(&mut value, axis.min as f32..=axis.max as f32)
                    .fixed_decimals(2)
                    .clamping(egui::SliderClamping::Edits);
                ui.add_enabled(is_enabled, slider).accessible_name(format!("Cursor {}", axis.name)).changed()
            });
            if changed && value.is_finite() {
                self.move_cursor(index, value);
            }
        }
    }
}
