//! The blendspace editor's lists: every pose with its live weight, and the joints.

use super::{BlendspaceEditor, Selection, Tool};
use crate::{
    preset::Blendspace,
    runtime::Controller,
    studio::{
        editors::{Shell, model_panel},
        theme::Palette,
        widgets,
    },
};
use eframe::egui::{self, Rect, Ui};

/// A weight as a bar along the bottom of its row.
fn bar(ui: &Ui, row: Rect, weight: f32) {
    let bar = Rect::from_min_size(row.left_bottom() - egui::vec2(0.0, 2.0), egui::vec2(row.width() * weight, 2.0));
    ui.painter().rect_filled(bar, 1.0, Palette::of(ui).accent);
}

fn percent(weight: f32) -> String {
    if weight >= 0.005 { format!("{:.0}%", 100.0 * weight) } else { String::new() }
}

impl BlendspaceEditor {
    pub(super) fn show_outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.blendspace else { return };
        let reference = section.model();
        let authoring = &mut section.authoring;
        model_panel::show(ui, shell.models, shell.actions, &reference, &mut authoring.staging);
        let staged = self.staged.clone().filter(|_| self.tool == Tool::Pose);
        let height = if staged.is_some() { 0.4 * ui.available_height() } else { ui.available_height() - 30.0 };
        self.pose_list(ui, height, !section.boost.axis.is_empty());
        if self.layout.is_none() {
            self.plain_list(ui, height, section);
        }
        if let Some(staged) = staged {
            ui.separator();
            let (skeleton, posed) = (&staged.asset.model.skeleton, self.selected_joints(section).unwrap_or_default());
            let is_posed = |joint: usize| posed.iter().any(|offset| offset.joint == skeleton.joints()[joint].name);
            self.tree.show(ui, skeleton, |joint| if is_posed(joint) { "posed" } else { "" }.to_owned());
        }
    }

    /// The poses of a section that has an error, so that the one at fault can be mended or removed.
    fn plain_list(&mut self, ui: &mut Ui, height: f32, section: &Blendspace) {
        egui::ScrollArea::vertical().id_salt("plain poses").max_height(height).show(ui, |ui| {
            for (index, pose) in section.authored() {
                if widgets::list_item(ui, self.selected_pose(section) == Some(index), &pose.name, "").clicked() {
                    self.select_pose(pose);
                    self.tool = if self.is_posing() { self.tool } else { Tool::Space };
                }
            }
        });
    }

    fn pose_list(&mut self, ui: &mut Ui, height: f32, has_boost: bool) {
        let Some(layout) = &self.layout else { return };
        let (weights, selected) = (layout.weights(&self.place()), self.selected_cell());
        let derived = (0..weights.len()).filter(|&cell| self.is_derived(cell)).count();
        ui.label(
            egui::RichText::new(format!("Poses ({}, and {derived} derived)", weights.len() - derived))
                .size(14.0)
                .color(Palette::of(ui).ink),
        );
        let (mut clicked, row_height) = (None, ui.spacing().interact_size.y);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut list = egui::ScrollArea::vertical().id_salt("poses").max_height(height).auto_shrink(false);
            let id = ui.scope_id().with("scrolled to");
            if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), selected)) != selected
                && !ui.rect_contains_pointer(ui.max_rect())
            {
                list = list.vertical_scroll_offset((selected.unwrap_or(0) as f32 * row_height - height / 2.0).max(0.0));
            }
            let first = usize::from(has_boost);
            list.show_rows(ui, row_height, weights.len() + first, |ui, rows| {
                for cell in rows.map(|row| row.checked_sub(first)) {
                    let item = match cell {
                        None => widgets::list_item(ui, self.selection == Some(Selection::Boost), "boost", "a state"),
                        Some(cell) => {
                            let detail = format!(
                                "{} {}",
                                if self.is_derived(cell) { "derived" } else { "" },
                                percent(weights[cell])
                            );
                            let item =
                                widgets::list_item(ui, selected == Some(cell), &layout.cells[cell].name, &detail);
                            bar(ui, item.rect, weights[cell]);
                            // A derived pose's name may be too long for its row.
                            if self.is_derived(cell) { item.on_hover_text(&layout.cells[cell].name) } else { item }
                        }
                    };
                    clicked = clicked.or(item.clicked().then_some(cell));
                }
            });
        });
        match clicked {
            Some(Some(cell)) => self.select_cell(cell),
            Some(None) => (self.selection, self.tool) = (Some(Selection::Boost), Tool::Pose),
            None => {}
        }
    }

    /// The heaviest poses, with the boost and the fidgets.
    pub(super) fn live_weights(&self, ui: &mut Ui) {
        const MOST: usize = 8;
        let (Some(surfer), Some(layout)) = (self.surfer(), &self.layout) else { return };
        let (controller, output) = (surfer.controller(), surfer.controller().output());
        let mut rows: Vec<(String, f32)> =
            controller.poses().iter().cloned().zip(output.weights.iter().copied()).collect();
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        rows.truncate(MOST);
        rows.push(("boost".to_owned(), output.boost));
        rows.extend(
            layout
                .section
                .fidgets
                .list
                .iter()
                .zip(&output.fidgets)
                .map(|(fidget, &weight)| (format!("fidget {}", fidget.name), weight)),
        );
        for (name, weight) in rows.iter().filter(|row| row.1 >= 0.005) {
            let row = ui.add(
                egui::Label::new(egui::RichText::new(format!("{:>4}  {name}", percent(*weight))).size(12.0)).truncate(),
            );
            bar(ui, row.rect.with_max_x(ui.max_rect().right()).translate(egui::vec2(0.0, 2.0)), *weight);
        }
    }
}
