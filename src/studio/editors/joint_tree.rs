//! A skeleton as a tree that folds, can be searched, selects a joint, and may let one be dragged onto another.

use crate::{
    runtime::pose::Skeleton,
    studio::{theme::Palette, widgets},
};
use eframe::egui::{self, Ui};
use std::collections::HashSet;

const INDENT: f32 = 8.0;
const DEEPEST_INDENT: usize = 12;

#[derive(Default)]
pub struct JointTree {
    /// By name, which outlasts a reload of the model.
    selected: String,
    folded: HashSet<String>,
    filter: String,
    scroll_to_selection: bool,
    /// Joints that only a search lists.
    pub hidden: Vec<usize>,
}

/// What the user did to a tree this frame.
#[derive(Default)]
pub struct Asked {
    pub clicked: bool,
    /// A joint that was dropped, and its new parent.
    pub link: Option<(usize, Option<usize>)>,
}

/// The joint that is being dragged.
struct Dragged(usize);

impl JointTree {
    pub fn selected_name(&self) -> &str {
        &self.selected
    }

    pub fn select_name(&mut self, name: &str) {
        (self.selected, self.scroll_to_selection) = (name.to_owned(), true);
    }

    pub fn selected(&self, skeleton: &Skeleton) -> Option<usize> {
        skeleton.find(&self.selected)
    }

    /// Selects a joint from elsewhere, and brings it into view.
    pub fn select(&mut self, skeleton: &Skeleton, joint: usize) {
        for above in skeleton.chain_to_root(joint).skip(1) {
            self.folded.remove(&skeleton.joints()[above].name);
        }
        (self.selected, self.scroll_to_selection) = (skeleton.joints()[joint].name.clone(), true);
    }

    /// Fills what is left of `ui`, with `detail` at the end of each row. Returns whether a joint was clicked.
    pub fn show(&mut self, ui: &mut Ui, skeleton: &Skeleton, detail: impl Fn(usize) -> String) -> bool {
        self.rows(ui, skeleton, false, detail).clicked
    }

    /// As [`Self::show`], and a row can be dropped on another, or on the base above them all.
    pub fn show_linkable(&mut self, ui: &mut Ui, skeleton: &Skeleton, detail: impl Fn(usize) -> String) -> Asked {
        self.rows(ui, skeleton, true, detail)
    }

    fn rows(&mut self, ui: &mut Ui, skeleton: &Skeleton, links: bool, detail: impl Fn(usize) -> String) -> Asked {
        let (mut asked, hint) = (Asked::default(), if links { "Search parts" } else { "Search joints" });
        ui.add(egui::TextEdit::singleline(&mut self.filter).hint_text(hint).desired_width(f32::INFINITY))
            .accessible_name(hint);
        if links {
            let base = widgets::list_item(ui, false, "No parent", "drag a part to link it");
            asked.link = dropped_on(ui, &base).map(|joint| (joint, None));
            if base.clicked() {
                (self.selected, asked.clicked) = (String::new(), true);
            }
        }
        let (joints, filter) = (skeleton.joints(), self.filter.to_lowercase());
        let is_listed = |&joint: &usize| match filter.as_str() {
            "" if self.hidden.contains(&joint) => false,
            "" => {
                self.folded.is_empty()
                    || skeleton.chain_to_root(joint).skip(1).all(|above| !self.folded.contains(&joints[above].name))
            }
            wanted => joints[joint].name.to_lowercase().contains(wanted),
        };
        let rows: Vec<usize> = skeleton.parents_first().iter().copied().filter(is_listed).collect();
        ui.spacing_mut().item_spacing = egui::vec2(0.0, 0.0);
        let height = ui.spacing().interact_size.y;
        let mut scroll = egui::ScrollArea::vertical().id_salt("joints").auto_shrink(false);
        if std::mem::take(&mut self.scroll_to_selection) {
            let row = rows.iter().position(|&joint| joints[joint].name == self.selected).unwrap_or(0);
            scroll = scroll.vertical_scroll_offset((row as f32 * height - ui.available_height() / 2.0).max(0.0));
        }
        scroll.show_rows(ui, height, rows.len(), |ui, range| {
            for &joint in &rows[range] {
                let name = &joints[joint].name;
                // A part's name is the user's own.
                let shown = if links { name } else { widgets::joint_name(name) };
                ui.push_id(joint, |ui| {
                    ui.horizontal(|ui| {
                        ui.add_space(INDENT * (skeleton.chain_to_root(joint).take(DEEPEST_INDENT).count() - 1) as f32);
                        self.fold_button(ui, name, !skeleton.is_tip(joint));
                        let mut row = widgets::list_item(ui, *name == self.selected, shown, &detail(joint));
                        if shown != name {
                            row = row.on_hover_text(name);
                        }
                        if links {
                            row = row.interact(egui::Sense::DRAG);
                            row.dnd_set_drag_payload(Dragged(joint));
                            let dropped = dropped_on(ui, &row).filter(|&other| other != joint && other < joints.len());
                            asked.link = dropped.map(|other| (other, Some(joint))).or(asked.link);
                        }
                        if row.clicked() || row.drag_started() {
                            (self.selected, asked.clicked) = (name.clone(), true);
                        }
                    });
                });
            }
        });
        asked
    }

    fn fold_button(&mut self, ui: &mut Ui, name: &str, has_children: bool) {
        let (_, response) = ui.allocate_exact_size(egui::vec2(11.0, 11.0), egui::Sense::CLICK);
        if has_children {
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Fold {name}")));
            egui::collapsing_header::paint_default_icon(ui, f32::from(!self.folded.contains(name)), &response);
            if response.clicked() && !self.folded.remove(name) {
                self.folded.insert(name.to_owned());
            }
        }
    }
}

/// Outlines a row while a joint is held over it, and gives the joint that is let go there.
fn dropped_on(ui: &Ui, row: &egui::Response) -> Option<usize> {
    if row.dnd_hover_payload::<Dragged>().is_some() {
        ui.painter().rect_stroke(row.rect, 4.0, (1.5, Palette::of(ui).accent), egui::StrokeKind::Inside);
    }
    row.dnd_release_payload::<Dragged>().map(|dragged| dragged.0)
}
