//! The inspector's panels for where things are at rest: a pivot, the shapes and the muzzle.

use super::{HierarchyEditor, built::Built};
use crate::{
    preset::{Aiming, Hierarchy, Shape, ShapeKind, record::Choice},
    sections::{editing::tidy, hierarchy::edits},
    studio::{editors::model_panel, widgets},
};
use eframe::egui::Ui;
use glam::Vec3;

impl HierarchyEditor {
    fn gizmo_row(&mut self, ui: &mut Ui) {
        widgets::row(ui, "The gizmo", "What dragging it in the viewport does (R).", |ui| {
            ui.selectable_value(&mut self.turns, false, "Moves");
            ui.selectable_value(&mut self.turns, true, "Turns");
        });
    }

    pub(super) fn pivot_panel(&mut self, ui: &mut Ui, section: &mut Hierarchy, part: usize) {
        widgets::note(ui, None, format!("What {} turns about. Its mesh stays where it is.", section.parts[part].name));
        self.gizmo_row(ui);
        let Some(built) = &self.built else { return };
        let (model, own) = (built.source(), &section.parts[part]);
        let node = model.and_then(|model| Some((model, model.skeleton.find(&own.node)?)));
        let usual = node.map(|(model, node)| edits::pivot_of_node(section, model, node)).unwrap_or_default();
        let (mut pivot, mut frame) = (own.pivot.clone(), own.frame.clone());
        let mut changed = widgets::vector(
            ui,
            "Pivot (m)",
            "A point of the model at rest. Reset goes to the node's own pivot.",
            &mut pivot,
            usual.0.to_vec3(),
        );
        changed |= widgets::vector(
            ui,
            "Axes (°)",
            "How its axes lie: turned about Y, then X, then Z. Reset takes the node's.",
            &mut frame,
            usual.1.to_vec3(),
        );
        ui.horizontal(|ui| {
            let middle =
                built.selected.1.map(|[min, max]| edits::base_from_part(own).transform_point3(min.midpoint(max)));
            if widgets::button_if(ui, middle.is_some(), "Centre it", "Put the pivot in the middle of the part") {
                (pivot, changed) = (tidy(middle.unwrap_or_default()), true);
            }
            if widgets::button(ui, "Use the world's axes", "Y up, and Z forward") {
                (frame, changed) = (Vec3::ZERO.into(), true);
            }
        });
        if changed {
            edits::set_pivot(section, part, pivot, frame);
        }
        ui.separator();
        model_panel::joint_row(ui, "Node", "The model's node that it moves.", &mut section.parts[part].node, model);
    }

    pub(super) fn shapes_panel(&mut self, ui: &mut Ui, section: &mut Hierarchy, part: Option<usize>) {
        let owner = part.map(|part| section.parts[part].name.clone()).unwrap_or_default();
        ui.horizontal_wrapped(|ui| {
            for &(kind, name, _) in ShapeKind::ALL {
                let tooltip = format!("Add one to {}", if part.is_some() { &owner } else { "the base" });
                if widgets::button(ui, &format!("+ {name}"), &tooltip) {
                    let foot = part.map_or(Vec3::ZERO, |part| section.parts[part].pivot.to_vec3());
                    let size = self
                        .built
                        .as_ref()
                        .map_or(0.25, |built| crate::math::rounding::rounded((0.15 * built.size()).into(), 1) as f32);
                    edits::add_shape(section, part, kind, foot, size);
                    self.shape = Some(section.authoring.shapes.len() - 1);
                }
            }
        });
        if part.is_none() {
            widgets::note(ui, None, "No part is picked, so these shapes ride on the base.");
        }
        ui.separator();
        if let Some(index) = self.shape {
            self.gizmo_row(ui);
            widgets::switch(
                ui,
                "Move the whole part",
                "Dragging takes its pivot and its children along",
                &mut self.moves_whole_part,
            );
            shape_rows(ui, &mut section.authoring.shapes[index]);
            if widgets::button(ui, "Remove the shape", "The part stays (Delete)") {
                self.remove_selected(section);
            }
            ui.separator();
        }
        for (index, shape) in section.authoring.shapes.iter().enumerate().filter(|(_, shape)| shape.part == owner) {
            let size = format!("{} × {} × {} m", shape.size.x, shape.size.y, shape.size.z);
            if widgets::list_item(ui, self.shape == Some(index), &format!("{} {}", shape.kind, index + 1), &size)
                .clicked()
            {
                self.shape = Some(index);
            }
        }
    }

    pub(super) fn muzzle_panel(&mut self, ui: &mut Ui, section: &mut Hierarchy, picked: Option<usize>) {
        widgets::choice(ui, "Machine", "What it does about its target.", &mut section.kind);
        let (tip, model) = (edits::tip_name(section), self.built.as_ref().and_then(Built::source));
        let (mut carrier, names) = (section.muzzle.part.clone(), section.parts.iter().map(|part| part.name.as_str()));
        let is_chosen = widgets::name(ui, "On part", "The part that carries it.", &mut carrier, "none", names);
        let tooltip = "At the end of that part that is furthest from its pivot";
        if widgets::button_if(ui, picked.is_some(), &format!("Put the {tip} on the picked part"), tooltip) || is_chosen
        {
            match if is_chosen { section.find(&carrier) } else { picked } {
                Some(part) => edits::put_muzzle_on(section, model, part),
                None => section.muzzle.part.clear(),
            }
        }
        if section.muzzle.part.is_empty() {
            return;
        }
        ui.separator();
        widgets::vector(
            ui,
            "Offset (m)",
            "From the part's pivot, along the part's axes.",
            &mut section.muzzle.offset,
            Vec3::ZERO,
        );
        if section.kind == Aiming::Turret {
            widgets::vector(
                ui,
                "Direction",
                "The way that it shoots, along the part's axes.",
                &mut section.muzzle.direction,
                Vec3::Z,
            );
            self.gizmo_row(ui);
        }
    }
}

fn shape_rows(ui: &mut Ui, shape: &mut Shape) {
    widgets::choice(ui, "Solid", "Which solid it is.", &mut shape.kind);
    widgets::vector(
        ui,
        "Size (m)",
        "Its whole length along each of its own axes.",
        &mut shape.size,
        Shape::default().size.to_vec3(),
    );
    widgets::vector(ui, "Centre (m)", "Its middle, with the machine at rest.", &mut shape.centre, Vec3::ZERO);
    widgets::vector(ui, "Turn (°)", "How it lies: turned about Y, then X, then Z.", &mut shape.turn, Vec3::ZERO);
    widgets::row(ui, "Colour", "Its colour.", |ui| {
        let mut rgb = shape.rgb().unwrap_or([160; 3]);
        if ui.color_edit_button_srgb(&mut rgb).changed() {
            shape.colour = format!("#{:02x}{:02x}{:02x}", rgb[0], rgb[1], rgb[2]);
        }
    });
}
