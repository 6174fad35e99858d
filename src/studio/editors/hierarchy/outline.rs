//! The hierarchy editor's outline: the model, the tree of parts, and the model's own nodes.

use super::{HierarchyEditor, Tool};
use crate::{
    export::target::Target,
    import::model::Model,
    preset::{Hierarchy, PartKind, RigidPart, ShapeKind, hierarchy::AXIS_NAMES},
    sections::hierarchy::{self, edits, proposal},
    studio::{
        actions::Action,
        editors::{Shell, model_panel},
        notices::Notices,
        widgets,
    },
};
use eframe::egui::Ui;

fn motion_in_brief(part: &RigidPart) -> String {
    let axes: Vec<String> = part.moving_axes().map(|axis| AXIS_NAMES[axis].to_uppercase()).collect();
    match part.kind {
        _ if axes.is_empty() => "locked".to_owned(),
        PartKind::Rotation => format!("turns {}", axes.join(" ")),
        PartKind::Translation => format!("slides {}", axes.join(" ")),
    }
}

impl HierarchyEditor {
    pub(super) fn show_outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.hierarchy else { return };
        let character = self.built.as_ref().and_then(|built| built.model.clone());
        let model = character.as_ref().map(|character| &character.model);
        model_panel::heading(ui, shell.models, shell.actions, &section.model(), "No model");
        let mut unit = section.metres_per_unit;
        if model.is_some() && widgets::setting(ui, &Hierarchy::METRES_PER_UNIT, &mut unit) {
            edits::set_unit(section, unit);
            self.focus = None;
        }
        ui.horizontal(|ui| {
            let mut start = None;
            ui.menu_button("Start over", |ui| {
                let starts = [
                    ("Empty", Hierarchy::default as fn() -> Hierarchy),
                    ("Chin gun example", hierarchy::chin_gun),
                    ("Robot arm example", hierarchy::robot_arm),
                ];
                start = starts.into_iter().filter(|(name, _)| ui.button(*name).clicked()).last();
            });
            if let Some((_, start)) = start {
                *section = start();
                *self = Self { tool: if section.parts.is_empty() { Tool::Part } else { Tool::Aim }, ..Self::default() };
            }
            if widgets::button(ui, "Export XML…", "Write this section, whole, as a rig that opens again") {
                shell.actions.push(Action::Export(Some(Target::Xml)));
            }
        });
        ui.separator();
        let tabs = [(false, "Parts", "The machine's parts and their links"), (true, "Nodes", "The model's own tree")];
        self.shows_nodes = model.is_some() && widgets::tabs(ui, self.shows_nodes, &tabs).unwrap_or(self.shows_nodes);
        match model.filter(|_| self.shows_nodes) {
            Some(model) => self.node_list(ui, section, model),
            None => self.part_list(ui, section, model, shell.notices),
        }
    }

    fn node_list(&mut self, ui: &mut Ui, section: &mut Hierarchy, model: &Model) {
        let joints = model.skeleton.joints();
        let own_part =
            |section: &Hierarchy, node: usize| section.parts.iter().position(|part| part.node == joints[node].name);
        let chosen = self.nodes.selected(&model.skeleton).filter(|&node| own_part(section, node).is_none());
        ui.horizontal(|ui| {
            let one = widgets::button_if(
                ui,
                chosen.is_some(),
                "Make it a part",
                "Rig the node that is picked here or in the viewport",
            );
            let all = widgets::button(
                ui,
                "Rig all",
                "Make a part of each node that has a mesh or that a clip moves, and propose its axes",
            );
            if one || all {
                let nodes = if all { edits::likely_nodes(model) } else { chosen.into_iter().collect() };
                let first_new = section.parts.len();
                edits::add_nodes(section, model, &nodes);
                if all {
                    let new: Vec<usize> = (first_new..section.parts.len()).collect();
                    proposal::propose(section, model, &new);
                }
                let moving =
                    (first_new..section.parts.len()).find(|&part| section.parts[part].moving_axes().next().is_some());
                self.select(section, moving.or(nodes.first().and_then(|&node| own_part(section, node))));
                (self.tool, self.shows_nodes) = (Tool::Part, !all);
            }
        });
        let detail = |node: usize| match own_part(section, node) {
            Some(_) => "part".to_owned(),
            None => if model.parts.iter().any(|part| part.node == node) { "mesh" } else { "" }.to_owned(),
        };
        if self.nodes.show(ui, &model.skeleton, detail) {
            self.select(section, self.nodes.selected(&model.skeleton).and_then(|node| own_part(section, node)));
        }
    }

    fn part_list(&mut self, ui: &mut Ui, section: &mut Hierarchy, model: Option<&Model>, notices: &mut Notices) {
        ui.horizontal(|ui| {
            ui.label("New part");
            for (kind, name) in [(ShapeKind::Box, "Box"), (ShapeKind::Cylinder, "Cylinder")] {
                if widgets::button(ui, name, "Add a part of this shape, on top of the picked part and linked to it") {
                    let part = edits::add_solid_part(section, model, self.selected(section), kind);
                    self.select(section, Some(part));
                    (self.tool, self.shape, self.focus) =
                        (Tool::Shapes, section.authoring.shapes.len().checked_sub(1), None);
                }
            }
        });
        let Some(tree) =
            self.built.as_ref().map(|built| &built.tree).filter(|tree| tree.joints().len() == section.parts.len())
        else {
            return;
        };
        let asked = self.parts.show_linkable(ui, tree, |part| motion_in_brief(&section.parts[part]));
        if asked.clicked {
            self.shape = None;
        }
        if let Some((part, parent)) = asked.link {
            self.relink(section, part, parent).unwrap_or_else(|cause| notices.warn(cause));
        }
    }

    /// Shows the machine at rest, where the part has stayed put.
    pub(super) fn relink(
        &mut self,
        section: &mut Hierarchy,
        part: usize,
        parent: Option<usize>,
    ) -> Result<(), edits::CycleError> {
        edits::relink(section, part, parent)?;
        self.select(section, Some(part));
        self.sliders.clear();
        self.tool = if self.tool == Tool::Aim { Tool::Part } else { self.tool };
        Ok(())
    }
}
