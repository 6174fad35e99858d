//! The Space tool's panel: the axes, the layout, and the points' places.

use super::BlendspaceEditor;
use crate::{
    export::equation::figure,
    math::weights::MOST_AXES,
    preset::{Axis, Blendspace, record::Setting},
    sections::{
        blendspace::{edits, leans, template},
        editing::unused_name,
    },
    studio::{theme::Palette, widgets},
};
use eframe::egui::Ui;

impl BlendspaceEditor {
    pub(super) fn space_inspector(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        widgets::group(ui, "Start over", true, false, |ui| {
            ui.horizontal_wrapped(|ui| {
                let leaner = self.staged.clone().filter(|staged| leans::fits(&staged.asset));
                let tooltip = "Pose a character's leans into turns and starts, and its fidgets, on this biped";
                if widgets::button_if(ui, leaner.is_some(), "Leans template", tooltip)
                    && let Some(staged) = leaner
                {
                    leans::apply(section, &staged.asset);
                    self.selection = None;
                }
                let biped = self.staged.clone().filter(|staged| template::fits(&staged.asset, &staged.staging));
                if widgets::button_if(
                    ui,
                    biped.is_some(),
                    "Surfer template",
                    "Pose the leans, the boost and the fidgets on this biped",
                ) {
                    biped.inspect(|staged| template::apply(section, &staged.asset));
                    self.selection = None;
                }
                if widgets::button(ui, "Empty space", "One axis, with the rest pose in its middle") {
                    edits::clear(section);
                    self.select_pose(&section.poses[0]);
                }
            });
        });
        widgets::group(ui, "Axes", true, false, |ui| self.axes(ui, section));
        widgets::group(ui, "Points", true, false, |ui| {
            widgets::choice(ui, "Layout", "How the poses are laid out and weighed.", &mut section.kind);
            widgets::note(ui, None, "Drag a pose on the pad to move it. On a grid, its whole line moves.");
            self.point_place(ui, section);
            self.add_point_button(ui, section);
            self.copy_slice(ui, section);
        });
    }

    fn axes(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        for (index, axis) in section.axes.iter().enumerate() {
            let detail = if axis.is_input() {
                format!("{} to {}", axis.min, axis.max)
            } else {
                format!("rate of {}", axis.rate_of)
            };
            if widgets::list_item(ui, index == self.axis, &axis.name, &detail).clicked() {
                self.axis = index;
            }
        }
        ui.horizontal(|ui| {
            if widgets::button_if(ui, section.axes.len() < MOST_AXES, "Add an axis", "A space has up to six") {
                edits::add_axis(section);
                self.axis = section.axes.len() - 1;
            }
            let can_remove = section.axes.len() > 1 && self.axis < section.axes.len();
            if widgets::button_if(
                ui,
                can_remove,
                "Remove the axis",
                "Of the poses along it, those nearest to zero stay",
            ) {
                edits::remove_axis(section, self.axis);
            }
        });
        self.axis = self.axis.min(section.axes.len().saturating_sub(1));
        let Some(name) = section.axes.get(self.axis).map(|axis| axis.name.clone()) else { return };
        let lost = edits::lost_with_axis(section, self.axis);
        if lost > 0 && section.axes.len() > 1 {
            let boost = if section.boost.axis == name { ", and turns the boost off" } else { "" };
            widgets::note(ui, None, format!("Removing {name} drops {lost} of the poses{boost}."));
        }
        if let Some(typed) =
            widgets::text(ui, "Axis name", "Its channel's name: letters, digits and underscores.", &name)
        {
            let name = unused_name(&typed.replace(' ', "_"), section.axes.iter().map(|axis| axis.name.as_str()));
            edits::rename_axis(section, self.axis, &name);
        }
        let others: Vec<String> =
            section.axes.iter().map(|axis| axis.name.clone()).filter(|other| *other != name).collect();
        // The range cannot shrink past a pose.
        let values = || section.authored().filter_map(|(_, pose)| pose.at.get(self.axis).copied());
        let (lowest, highest) = (values().fold(Axis::MIN.max, f64::min), values().fold(Axis::MAX.min, f64::max));
        let axis = &mut section.axes[self.axis];
        widgets::setting(
            ui,
            &Setting { max: lowest, default: Axis::MIN.default.min(lowest), ..Axis::MIN },
            &mut axis.min,
        );
        widgets::setting(
            ui,
            &Setting { min: highest, default: Axis::MAX.default.max(highest), ..Axis::MAX },
            &mut axis.max,
        );
        widgets::note(ui, None, format!("The range must hold the poses, from {lowest} to {highest}."));
        widgets::name(
            ui,
            "Rate of",
            "The axis whose signed rate of change drives this one.",
            &mut axis.rate_of,
            "none: an input",
            others.iter().map(String::as_str),
        );
        if axis.is_input() {
            widgets::setting(ui, &Axis::HALF_LIFE, &mut axis.half_life);
        } else {
            widgets::setting(ui, &Axis::GAIN, &mut axis.gain);
            widgets::setting(ui, &Axis::RISE_HALF_LIFE, &mut axis.rise_half_life);
            widgets::setting(ui, &Axis::FALL_HALF_LIFE, &mut axis.fall_half_life);
        }
    }

    fn point_place(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        let Some(pose) = self.selected_pose(section) else { return };
        // A pose from a file may have too few values, or too many.
        if section.poses[pose].at.len() != section.axes.len()
            && widgets::button(ui, "Give it one value for each axis", "Missing values become zero")
        {
            section.poses[pose].at.resize(section.axes.len(), 0.0);
        }
        for (index, axis) in section.axes.clone().iter().enumerate() {
            let Some(mut value) = section.poses[pose].at.get(index).copied() else { return };
            let setting = Setting {
                label: "Place",
                tooltip: "The selected pose's value on this axis.",
                min: axis.min,
                max: axis.max,
                default: axis.home().into(),
                ..Axis::MIN
            };
            let field = |ui: &mut Ui| {
                widgets::drag(ui, &setting, "", &mut value, ui.available_width() - 26.0).changed()
                    | widgets::reset(ui, &setting, &mut value)
            };
            if widgets::row(ui, &format!("Its {}", axis.name), setting.tooltip, field) {
                edits::move_pose(section, pose, index, value);
                self.select_pose(&section.poses[pose]);
            }
        }
    }

    /// Copies the poses that share the selected pose's value on the open axis to another value.
    fn copy_slice(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        let (Some(pose), Some(axis)) = (self.selected_pose(section), section.axes.get(self.axis).cloned()) else {
            return;
        };
        let from = section.poses[pose].place()[self.axis.min(MOST_AXES - 1)];
        let mut to = self.slice_target.filter(|target| target.0 == self.axis).map_or(axis.max, |target| target.1);
        let setting = Setting {
            label: "Copy to",
            tooltip: "The value on the open axis that the slice is copied to.",
            min: axis.min,
            max: axis.max,
            default: axis.max,
            ..Axis::MAX
        };
        if widgets::number(ui, &setting, &axis.name, &mut to) {
            self.slice_target = Some((self.axis, to));
        }
        let text = format!("Copy the slice at {} {}", axis.name, figure(from.into(), 4));
        if widgets::button_if(
            ui,
            to as f32 != from && self.axis < MOST_AXES,
            &text,
            "Copy every pose that has this value on the open axis",
        ) {
            edits::copy_slice(section, self.axis, from, to);
        }
        let replaced = edits::replaced_by_slice(section, self.axis.min(MOST_AXES - 1), from, to);
        if replaced > 0 {
            let warning = Some(Palette::of(ui).warning);
            widgets::note(ui, warning, format!("It replaces {replaced} of the poses at {} {to}.", axis.name));
        }
    }
}
