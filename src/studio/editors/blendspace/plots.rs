//! Seeing the space: the pad, every slice side by side, the axes over time, and the feet's drift.

use super::{
    BlendspaceEditor, Layout, Tool,
    pad::{Heat, Pad, Slice, every_slice},
};
use crate::{
    analysis::drift::Drift,
    assets::StagedModel,
    math::{rounding::to_places, weights::Place},
    preset::{Blendspace, cells::Source},
    sections::blendspace::{edits, preview as blendspace, preview::HISTORY_SECONDS},
    studio::{dashes::Styled, theme::Palette, widgets},
};
use eframe::egui::{self, Rect, Sense, Stroke, Ui, vec2};
use egui_plot::{LineStyle, PlotBounds};

const TRAIL_SECONDS: f64 = 1.5;

/// The drift at which a map is at its brightest, in centimetres.
const FULL_DRIFT: f32 = 2.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Slices,
    Time,
    Drift,
}

#[derive(Default)]
pub(super) struct State {
    page: Page,
    /// The pose that is being dragged on the pad.
    dragged: Option<usize>,
}

pub(super) type DriftQuestion = (Blendspace, Option<StagedModel>, [usize; 2], Vec<Place>);

#[derive(Default)]
pub(super) struct DriftMap {
    slices: Vec<Heat>,
    /// In centimetres, over the whole space.
    pub worst: Option<f32>,
}

impl DriftMap {
    fn of((section, staged, axes, slices): &DriftQuestion) -> Option<Self> {
        let StagedModel { asset: character, staging } = staged.as_ref().filter(|_| !section.legs.is_empty())?;
        let mut drift = Drift::new(section, blendspace::rig(section, character).0?, character.unit(staging));
        let heat = |&through: &Place| {
            Heat::of(&Slice { section, axes: *axes, through }, 9, |place| drift.at(place) / FULL_DRIFT)
        };
        Some(Self { slices: slices.iter().map(heat).collect(), worst: Some(drift.worst()) })
    }
}

impl BlendspaceEditor {
    pub(super) fn follow_drift(&mut self, ctx: &egui::Context) {
        if let Some(layout) = &self.layout {
            let slices = if self.plots.page == Page::Drift { every_slice(layout, self.pad_axes) } else { Vec::new() };
            self.drift.follow(ctx, (layout.section.clone(), self.staged.clone(), self.pad_axes, slices), DriftMap::of);
        }
    }

    pub(super) fn show_plots(&mut self, ui: &mut Ui, section: &mut Blendspace) {
        // The layout is lent to the pads while they change the rest of the editor.
        let (place, selected) = (self.place(), self.selected_cell());
        let Some(layout) = self.layout.take() else { return };
        let weights = layout.weights(&place);
        let (mut clicked, height) = (None, ui.available_height());
        ui.horizontal_top(|ui| {
            let side = (height - 26.0).min(0.4 * ui.available_width()).max(60.0);
            ui.allocate_ui(vec2(side, height), |ui| {
                ui.vertical(|ui| {
                    self.axis_choice(ui, &layout, side);
                    clicked = self.main_pad(ui, &layout, section, side, &weights, selected);
                });
            });
            ui.vertical(|ui| {
                ui.horizontal(|ui| {
                    for (page, name) in
                        [(Page::Slices, "Slices"), (Page::Time, "Over time"), (Page::Drift, "Foot drift")]
                    {
                        ui.selectable_value(&mut self.plots.page, page, name);
                    }
                    let key = match (self.plots.page, self.drift.answer.worst) {
                        (Page::Slices, _) => "disc: posed   square: derived".to_owned(),
                        (Page::Time, _) => "each axis as a share of its range".to_owned(),
                        (Page::Drift, Some(worst)) => {
                            format!("at most {worst:.2} cm unpinned; brightest is {FULL_DRIFT} cm")
                        }
                        (Page::Drift, None) => "choose the legs under Extras".to_owned(),
                    };
                    ui.add(egui::Label::new(egui::RichText::new(key).small().weak()).truncate());
                });
                match self.plots.page {
                    Page::Time => self.time_plot(ui, &layout),
                    _ => clicked = clicked.or(self.small_multiples(ui, &layout, &weights, selected)),
                }
            });
        });
        self.layout = Some(layout);
        clicked.inspect(|&cell| self.select_cell(cell));
    }

    fn axis_choice(&mut self, ui: &mut Ui, layout: &Layout, width: f32) {
        let (axes, shared) = (&layout.section.axes, self.pad_axes);
        ui.horizontal(|ui| {
            for (slot, name) in ["Across", "Up"].into_iter().enumerate().take(axes.len()) {
                let (before, options) =
                    (self.pad_axes[slot], axes.iter().enumerate().map(|(index, axis)| (index, axis.name.as_str(), "")));
                let shown = &axes[before].name;
                let pick = |ui: &mut Ui| {
                    ui.name_inputs(name, |ui| widgets::pick(ui, shown, &mut self.pad_axes[slot], options))
                };
                // The two share the width as their names do.
                let room = |axis: usize| axes[axis].name.len().min(12) as f32 + 6.0;
                let size = vec2((width - 6.0) * room(before) / shared.map(room).iter().sum::<f32>(), 20.0);
                if ui.push_id(name, |ui| ui.allocate_ui(size, pick).inner).inner && self.pad_axes[0] == self.pad_axes[1]
                {
                    self.pad_axes[1 - slot] = before;
                }
            }
        });
    }

    /// A drag moves the cursor, or with the Space tool the pose under it. Gives the pose that was clicked.
    fn main_pad(
        &mut self,
        ui: &mut Ui,
        layout: &Layout,
        section: &mut Blendspace,
        side: f32,
        weights: &[f32],
        selected: Option<usize>,
    ) -> Option<usize> {
        let rect = ui.allocate_space(vec2(side, side)).1.shrink2(vec2(0.0, super::pad::LABEL_HEIGHT));
        let response = ui.interact(rect, ui.scope_id().with("pad"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Pad"));
        let (palette, place) = (Palette::of(ui), self.place());
        let pad = Pad { layout, slice: Slice { section: &layout.section, axes: self.pad_axes, through: place }, rect };
        // Gradient bands cost the square of the number of poses, so a large space gets a coarser map.
        let side = (2000 / layout.cells.len()).clamp(3, 21);
        let influence = selected
            .filter(|_| layout.cells.len() > 1)
            .map(|cell| Heat::of(&pad.slice, side, |at| layout.weights(at)[cell]));
        pad.draw(ui, weights, selected, influence.as_ref().map(|heat| (heat, palette.warning.gamma_multiply(0.6))));
        if let Some(history) = self.surfer().filter(|_| !self.is_posing()).map(|surfer| &surfer.history) {
            let now = history.back().map_or(0.0, |entry| entry.0);
            for (from, to) in
                history.iter().zip(history.iter().skip(1)).filter(|(from, _)| now - from.0 < TRAIL_SECONDS)
            {
                let colour = palette.slide.gamma_multiply((1.0 - (now - from.0) / TRAIL_SECONDS) as f32);
                ui.painter_at(rect)
                    .line_segment([pad.position(&from.1), pad.position(&to.1)], Stroke::new(1.5, colour));
            }
        }
        pad.draw_ranges(ui);
        pad.draw_cursor(ui, &place);

        let pointer = response.interact_pointer_pos()?;
        let under = pad.cell_at(ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer));
        if response.drag_started() {
            let source = under.filter(|_| self.tool == Tool::Space).map(|cell| layout.cells[cell].source);
            self.plots.dragged = if let Some(Source::Authored(pose)) = source { Some(pose) } else { None };
        }
        if response.clicked() && under.is_some() {
            return under;
        }
        let to = pad.place(pointer);
        for axis in self.pad_axes.into_iter().filter(|_| response.clicked() || response.dragged()) {
            let range = &layout.section.axes[axis];
            let value =
                range.clamp(to_places(to[axis], 2 - ((range.max - range.min) / 2.0).log10().floor() as i32) as f32);
            match self.plots.dragged.filter(|&pose| response.dragged() && pose < section.poses.len()) {
                Some(pose) => {
                    edits::move_pose(section, pose, axis, layout.section.coordinates(&[value; 6])[axis]);
                    self.select_pose(&section.poses[pose]);
                }
                None => self.move_cursor(axis, value),
            }
        }
        None
    }

    fn small_multiples(
        &mut self,
        ui: &mut Ui,
        layout: &Layout,
        weights: &[f32],
        selected: Option<usize>,
    ) -> Option<usize> {
        const TITLE: f32 = 14.0;
        let (slices, room, place) =
            (every_slice(layout, self.pad_axes), ui.available_size() - vec2(10.0, 0.0), self.place());
        let size_with = |columns: usize| vec2(room.x / columns as f32, room.y / slices.len().div_ceil(columns) as f32);
        let fit = |columns: usize| (size_with(columns).x / 1.3).min(size_with(columns).y);
        let columns =
            (1..=slices.len().min((room.x / 100.0) as usize)).max_by(|&a, &b| fit(a).total_cmp(&fit(b))).unwrap_or(1);
        let (size, mut clicked) = (size_with(columns).max(vec2(0.0, 70.0)).min(vec2(260.0, 260.0)), None);
        egui::ScrollArea::vertical().id_salt("slices").auto_shrink(false).show(ui, |ui| {
            let (area, response) = ui.allocate_exact_size(
                size * vec2(columns as f32, slices.len().div_ceil(columns) as f32) - vec2(0.0, 1.0),
                Sense::CLICK,
            );
            for (index, &through) in slices.iter().enumerate() {
                let outer = Rect::from_min_size(
                    area.min + size * vec2((index % columns) as f32, (index / columns) as f32),
                    size,
                )
                .shrink(2.0);
                let pad = Pad {
                    layout,
                    slice: Slice { section: &layout.section, axes: self.pad_axes, through },
                    rect: outer.with_min_y(outer.top() + TITLE),
                };
                let drift = self.drift.answer.slices.get(index).filter(|_| self.plots.page == Page::Drift);
                pad.draw(ui, weights, selected, drift.map(|heat| (heat, Palette::of(ui).error)));
                ui.painter_at(outer).text(
                    outer.left_top(),
                    egui::Align2::LEFT_TOP,
                    pad.title(),
                    egui::FontId::proportional(11.0),
                    ui.visuals().text_color(),
                );
                if pad.holds(&place) {
                    pad.draw_cursor(ui, &place);
                }
                clicked = clicked.or(response
                    .interact_pointer_pos()
                    .filter(|at| response.clicked() && outer.contains(*at))
                    .and_then(|at| pad.cell_at(at)));
            }
        });
        clicked
    }

    fn time_plot(&self, ui: &mut Ui, layout: &Layout) {
        let (Some(surfer), palette) = (self.surfer(), Palette::of(ui)) else { return };
        let colours = [palette.accent, palette.zone, palette.slide, palette.ghost, palette.warning, palette.error];
        let styles = [
            ("solid", LineStyle::Solid),
            ("dashed", LineStyle::dashed_dense()),
            ("thick", LineStyle::Solid),
            ("dotted", LineStyle::dotted_dense()),
        ];
        let (now, axes) = (surfer.history.back().map_or(0.0, |entry| entry.0), &layout.section.axes);
        let shown = widgets::plot(ui, "axes", Some("s"), "").show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max([-HISTORY_SECONDS, -1.1], [0.05, 1.1]));
            for (index, axis) in axes.iter().enumerate() {
                let points = surfer
                    .history
                    .iter()
                    .map(|(time, place)| [time - now, f64::from(place[index]) / axis.max.max(-axis.min)]);
                let (name, style) = styles[index % styles.len()];
                plot.add(Styled(
                    widgets::line(points.collect::<Vec<_>>()).color(colours[index]).width(if name == "thick" {
                        3.0
                    } else {
                        1.5
                    }),
                    style,
                ));
            }
        });
        let key: Vec<_> = axes
            .iter()
            .zip(styles.iter().cycle())
            .zip(colours)
            .map(|((axis, style), colour)| (format!("{}: {}", style.0, axis.name), colour))
            .collect();
        widgets::caption(ui, &shown, "The last five seconds", &key);
    }
}
