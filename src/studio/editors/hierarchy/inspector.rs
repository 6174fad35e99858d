//! The hierarchy editor's inspector: its tools, the target, and how a part moves and is linked.

use super::{HierarchyEditor, Tool, unit_of};
use crate::{
    math::rounding::to_places,
    preset::{
        Freedom, Hierarchy, Inherited, PartAxis, PartKind, RigidPart,
        hierarchy::AXIS_NAMES,
        record::{Choice, Setting, Unit},
    },
    runtime::Controller,
    sections::{editing::tidy, hierarchy::edits},
    studio::widgets,
};
use eframe::egui::{self, Ui};
use glam::Vec3;

const BASE_ANGLE: Setting = Setting { label: "", tooltip: "", unit: Unit::Degrees, min: -1e4, max: 1e4, default: 0.0 };

impl HierarchyEditor {
    pub(super) fn show_inspector(&mut self, ui: &mut Ui, section: &mut Hierarchy) {
        let tip = if edits::tip_name(section) == "tip" { "Tip" } else { "Muzzle" };
        let tools = [
            (Tool::Aim, "Aim", "Drag the target, or watch the take (1)"),
            (Tool::Part, "Part", "A part's axes, limits, speed and link (2)"),
            (Tool::Pivot, "Pivot", "What a part turns about (3)"),
            (Tool::Shapes, "Shape", "Boxes, cylinders and spheres (4)"),
            (Tool::Muzzle, tip, "The end that aims (5)"),
        ];
        let tabs = ui.scope(|ui| {
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (2.0, 3.0);
            widgets::tabs(ui, self.tool, &tools)
        });
        self.tool = tabs.inner.unwrap_or(self.tool);
        match (self.tool, self.selected(section)) {
            (Tool::Aim, _) => self.aim_panel(ui, section),
            (Tool::Shapes, part) => self.shapes_panel(ui, section, part),
            (Tool::Muzzle, part) => self.muzzle_panel(ui, section, part),
            (Tool::Part, Some(part)) => self.part_panel(ui, section, part),
            (Tool::Pivot, Some(part)) => self.pivot_panel(ui, section, part),
            (_, None) if section.parts.is_empty() => widgets::note(
                ui,
                None,
                "There are no parts yet. Make some on the left, from a model's nodes or from boxes and cylinders.",
            ),
            (_, None) => widgets::note(ui, None, "Pick a part, on the left or in the viewport."),
        }
    }

    fn aim_panel(&mut self, ui: &mut Ui, section: &mut Hierarchy) {
        widgets::group(ui, "Aiming", true, false, |ui| {
            widgets::choice(ui, "Machine", "What it does about its target.", &mut section.kind);
            let mut input = self.input();
            let mut changed = false;
            for (label, tooltip, place, default) in [
                ("Target (m)", "Where it aims, in the world.", &mut input.target, Vec3::new(0.0, 1.0, 2.0)),
                ("Base (m)", "Where the whole machine is, in the world.", &mut input.base_position, Vec3::ZERO),
            ] {
                let mut shown = tidy(*place);
                if widgets::vector(ui, label, tooltip, &mut shown, default) {
                    (*place, changed) = (shown.to_vec3(), true);
                }
            }
            for (label, tooltip, angle) in [
                ("Base yaw", "The whole machine's turn about Y.", &mut input.base_yaw),
                ("Base pitch", "How far its nose is lowered.", &mut input.base_pitch),
                ("Base roll", "How far it banks.", &mut input.base_roll),
            ] {
                let mut shown = to_places(*angle, 1);
                if widgets::setting(ui, &Setting { label, tooltip, ..BASE_ANGLE }, &mut shown) {
                    (*angle, changed) = (shown as f32, true);
                }
            }
            if changed {
                self.take_over(input);
            }
            widgets::unless(
                ui,
                "Show the reach",
                "Solid lines are within reach, and dashed ones are not",
                &mut self.hides_reach,
            );
        });
        widgets::group(ui, "Axes", true, false, |ui| {
            for (part, own) in section.parts.iter().enumerate() {
                own.moving_axes().for_each(|axis| self.slider(ui, section, part, axis));
            }
        });
        if let Some(part) = self.selected(section) {
            let title = format!("Speed of {}", section.parts[part].name);
            widgets::group(ui, &title, true, false, |ui| speeds(ui, &mut section.parts[part]));
        }
    }

    /// Poses an axis by hand. Taking hold of one that aiming moves stops the machine where it is.
    fn slider(&mut self, ui: &mut Ui, section: &Hierarchy, part: usize, axis: usize) {
        let (own, size) = (&section.parts[part], self.built.as_ref().map_or(1.0, |built| built.size()));
        let span = if own.kind == PartKind::Rotation { 180.0 } else { f64::from(size) };
        let [min, max] = own.axes()[axis].range().map(|end| if end.is_finite() { end } else { span.copysign(end) });
        let Some(shown) = self.shown().filter(|_| min <= max) else { return };
        let present: Vec<Vec3> = shown.output().parts.iter().map(|state| state.values).collect();
        let is_aimed = self.tool == Tool::Aim && shown.aims_with(part);
        let held = if is_aimed { present.get(part) } else { self.sliders.get(&own.name) };
        let mut value = f64::from(held.map_or(0.0, |values| values[axis]));
        if own.kind == PartKind::Rotation && own.axes()[axis].kind == Freedom::Free && value.abs() > span {
            value = crate::math::short_way(0.0, value);
        }
        let (name, mut value) = (format!("{}.{}", own.name, AXIS_NAMES[axis]), value.clamp(min, max));
        if widgets::slider(ui, &name, "Move it by hand. The pose is not saved.", unit_of(own), min..=max, &mut value) {
            if is_aimed {
                self.sliders = section.parts.iter().map(|part| part.name.clone()).zip(present).collect();
                self.tool = Tool::Part;
                self.select(section, Some(part));
            }
            self.sliders.entry(own.name.clone()).or_default()[axis] = value as f32;
        }
    }

    fn part_panel(&mut self, ui: &mut Ui, section: &mut Hierarchy, part: usize) {
        let size = self.built.as_ref().map_or(1.0, |built| built.size());
        if let Some(name) =
            widgets::text(ui, "Name", "What links and output columns call it.", &section.parts[part].name)
        {
            edits::rename(section, part, &name);
            self.select(section, Some(part));
        }
        let mut kind = section.parts[part].kind;
        if widgets::choice(
            ui,
            "Moves by",
            "Whether it turns or slides. Changing this resets its limits and its speed.",
            &mut kind,
        ) {
            edits::set_kind(&mut section.parts[part], kind, size);
            self.sliders.remove(&section.parts[part].name);
        }
        ui.separator();
        for (axis, letter) in AXIS_NAMES.map(str::to_uppercase).into_iter().enumerate() {
            let (unit, usual) = (unit_of(&section.parts[part]), edits::usual_limits(kind, size));
            let own = &mut *section.parts[part].axes_mut()[axis];
            widgets::row(ui, &format!("{letter} axis"), "How far it may move on this axis of its rest frame.", |ui| {
                (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (6.0, 2.0);
                for &(freedom, name, tooltip) in Freedom::ALL {
                    let button = ui.add(egui::Button::new(name).selected(own.kind == freedom));
                    if button.accessible_name(format!("{letter} {name}")).on_hover_text(tooltip).clicked() {
                        edits::set_freedom(own, freedom, usual);
                    }
                }
            });
            if own.kind == Freedom::Limited {
                ui.push_id(axis, |ui| limits(ui, &letter, unit, own, usual));
            }
            if own.kind != Freedom::Locked {
                self.slider(ui, section, part, axis);
            }
        }
        ui.separator();
        speeds(ui, &mut section.parts[part]);
        let tooltip = "Off for a part that the game moves itself, such as a recoiling barrel";
        widgets::switch(ui, "Aiming may move it", tooltip, &mut section.parts[part].aimed);
        ui.separator();
        widgets::group(ui, "Link", true, false, |ui| self.link_panel(ui, section, part));
        if widgets::button(ui, "Remove the part", "Its children pass to its parent (Delete)") {
            edits::remove(section, part);
        }
    }

    fn link_panel(&mut self, ui: &mut Ui, section: &mut Hierarchy, part: usize) {
        let (mut parent, below) = (section.parts[part].parent.clone(), section.subtree(part));
        let others = (0..section.parts.len())
            .filter(|other| !below.contains(other))
            .map(|other| section.parts[other].name.as_str());
        if widgets::name(
            ui,
            "Parent",
            "The part that carries it. Dragging it in the tree does the same.",
            &mut parent,
            "none",
            others,
        ) {
            self.relink(section, part, section.find(&parent)).ok();
        }
        let own = &mut section.parts[part];
        ui.add_enabled_ui(!own.parent.is_empty(), |ui| {
            inherited(ui, "Turns with it", "The axes about which it turns with its parent.", &mut own.inherit_rotation);
            inherited(
                ui,
                "Moves with it",
                "The axes along which its pivot is carried by its parent.",
                &mut own.inherit_translation,
            );
        });
    }
}

/// Each limit stops at the other.
fn limits(ui: &mut Ui, letter: &str, unit: &str, axis: &mut PartAxis, usual: [f64; 2]) {
    widgets::row(ui, "   from, to", "Its least and its greatest value, from rest.", |ui| {
        let width = (ui.available_width() - 32.0) / 2.0;
        let least = Setting { max: axis.max, default: usual[0], ..PartAxis::MIN };
        widgets::drag(ui, &least, unit, &mut axis.min, width).accessible_name(format!("{letter} minimum"));
        let most = Setting { min: axis.min, default: usual[1], ..PartAxis::MAX };
        widgets::drag(ui, &most, unit, &mut axis.max, width).accessible_name(format!("{letter} maximum"));
        let reset = |ui: &mut Ui| widgets::icon_button(ui, "⟲", "Reset the limits");
        if ui.add_enabled_ui([axis.min, axis.max] != usual, reset).inner.clicked() {
            [axis.min, axis.max] = usual;
        }
    });
}

fn speeds(ui: &mut Ui, part: &mut RigidPart) {
    let unit = if part.kind == PartKind::Rotation { "°/s" } else { "m/s" };
    widgets::number(
        ui,
        &Setting { default: part.kind.usual_speed(), ..RigidPart::TOP_SPEED },
        unit,
        &mut part.top_speed,
    );
    widgets::setting(ui, &RigidPart::HALF_LIFE, &mut part.half_life);
}

fn inherited(ui: &mut Ui, label: &str, tooltip: &str, axes: &mut Inherited) {
    widgets::row(ui, label, tooltip, |ui| {
        for (letter, on) in [("X", &mut axes.x), ("Y", &mut axes.y), ("Z", &mut axes.z)] {
            ui.checkbox(on, letter).accessible_name(format!("{label} {letter}")).on_hover_text(tooltip);
        }
    });
}
