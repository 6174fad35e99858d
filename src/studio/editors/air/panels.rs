//! The air editor's outline and inspector.

use super::{
    AirEditor, DEAD_ZONE, PointId, Tool,
    drawing::{USUAL_HEIGHT, USUAL_SNAP},
};
use crate::{
    export::equation::figure,
    preset::{Air, AirAuthoring, CurrentPoint, record::Setting},
    sections::{air::edits, editing::tidy},
    studio::{
        actions::{Action, Purpose},
        editors::Shell,
        theme::Palette,
        widgets,
    },
};
use eframe::egui::{self, Ui};
use glam::Vec3;

impl AirEditor {
    pub(super) fn show_outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.air else { return };
        widgets::group(ui, "Level", true, false, |ui| {
            let model = section.model();
            match shell.models.find(&model) {
                Some(Err(error)) => widgets::note(ui, Some(Palette::of(ui).warning), format!("⚠ {error}")),
                _ if model.is_empty() => widgets::note(ui, None, "None: the ground is flat."),
                _ => drop(ui.add(egui::Label::new(model.short_name()).truncate())),
            }
            if let Some(level) = &self.level {
                let [x, y, z] = level.asset.extent.size().to_array().map(|side| figure(side.into(), 3));
                widgets::note(ui, None, format!("{x} by {z} m, and {y} m tall."));
                let mut unit = section.authoring.level_unit;
                if widgets::setting(ui, &AirAuthoring::LEVEL_UNIT, &mut unit) {
                    edits::set_level_unit(section, unit);
                }
            }
            ui.horizontal(|ui| {
                if widgets::button(ui, "Load a level…", "A glTF or FBX backdrop, in its own coordinates") {
                    shell.actions.push(Action::Pick(Purpose::Model));
                }
                if widgets::button_if(ui, !model.is_empty(), "Remove the level", "Go back to flat ground") {
                    section.set_model(&Default::default());
                }
            });
        });
        ui.label(
            egui::RichText::new(format!("Currents ({})", section.currents.len())).size(14.0).color(Palette::of(ui).ink),
        );
        if widgets::button(ui, "New current", "Then click in the viewport to add its points (2)") {
            self.start_drawing();
        }
        // The selected current lists its points.
        let selected = self.current;
        let points = |current: usize| {
            (0..section.currents[current].points.len()).filter(move |_| selected == Some(current)).map(Some)
        };
        let rows: Vec<_> = (0..section.currents.len())
            .flat_map(|current| [None].into_iter().chain(points(current)).map(move |point| (current, point)))
            .collect();
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ui.spacing().interact_size.y,
            rows.len(),
            |ui, range| {
                for &(current, point) in &rows[range] {
                    let (drawn, id) = (&section.currents[current], point.map(|point| PointId { current, point }));
                    let is_whole = self.current == Some(current) && self.points.active().is_none();
                    let is_selected = id.map_or(is_whole, |id| self.points.contains(id));
                    let (name, detail) = match point {
                        Some(point) => (
                            format!("    point {}", point + 1),
                            format!("{} m wide, {} m/s", 2.0 * drawn.points[point].radius, drawn.points[point].speed),
                        ),
                        None => {
                            (drawn.name.clone(), format!("{}{}", drawn.shape, if drawn.closed { " loop" } else { "" }))
                        }
                    };
                    match (widgets::list_item(ui, is_selected, &name, &detail).clicked(), id) {
                        (true, Some(_)) => {
                            self.points.click(ui, id);
                            self.tool = Tool::Edit;
                        }
                        (true, None) => self.select(Some(current), None),
                        (false, _) => {}
                    }
                }
            },
        );
    }

    pub(super) fn show_inspector(&mut self, ui: &mut Ui, section: &mut Air) {
        let tools = [
            (Tool::Ride, "Ride", "Walk, jump and ride (1)"),
            (Tool::Draw, "Draw", "Click to add the points of a new current (2)"),
            (Tool::Sketch, "Sketch", "Drag to sketch a current freehand (3)"),
            (Tool::Edit, "Edit", "Pick points and move them (4)"),
        ];
        match widgets::tabs(ui, self.tool, &tools) {
            Some(Tool::Draw) => self.start_drawing(),
            Some(tool) => self.tool = tool,
            None => {}
        }
        if self.tool == Tool::Ride {
            widgets::group(ui, "Try it", true, false, |ui| self.live_controls(ui, section));
            widgets::group(ui, "Drop test", true, false, |ui| self.drop_test_panel(ui, section));
            return settings(ui, section, self.output().position);
        }
        widgets::group(ui, "Placing", true, false, |ui| {
            let height = Setting {
                label: "Height",
                tooltip: "How far above the ground new points go.",
                default: USUAL_HEIGHT,
                ..CurrentPoint::RADIUS
            };
            widgets::setting(ui, &height, &mut self.drawing.height);
            widgets::switch(
                ui,
                "Snap to a grid",
                "Round the places of new and dragged points",
                &mut self.drawing.snaps,
            );
            let step = Setting {
                label: "Grid step",
                tooltip: "What places are rounded to.",
                min: 0.01,
                default: USUAL_SNAP,
                ..CurrentPoint::RADIUS
            };
            ui.add_enabled_ui(self.drawing.snaps, |ui| widgets::setting(ui, &step, &mut self.drawing.snap));
        });
        if let Some(PointId { current, point }) = self.points.active() {
            let title = match self.points.all().len() {
                1 => format!("Point {}", point + 1),
                count => format!("{count} points"),
            };
            widgets::group(ui, &title, true, false, |ui| self.point_panel(ui, section, current, point));
        }
        if let Some(current) = self.current {
            widgets::group(ui, "Current", true, false, |ui| self.current_panel(ui, section, current));
        }
    }

    fn live_controls(&mut self, ui: &mut Ui, section: &Air) {
        ui.horizontal(|ui| {
            self.asked.stick += widgets::stick(
                ui,
                "Stick",
                84.0,
                section.stick_threshold.max(DEAD_ZONE.into()).min(1.0) as f32,
                self.pad_stick,
            )
            .unwrap_or_default();
            ui.vertical(|ui| {
                self.asked.jump |= widgets::button(ui, "Jump (E)", "Jump from the ground");
                self.asked.knock |=
                    widgets::button(ui, "Knock (K)", "Hit the rider from the left, with an outside force");
                if widgets::button(ui, "Restart (R)", "Drop the rider into the selected current, or at its own start") {
                    self.restart(section);
                }
            });
        });
    }

    fn point_panel(&mut self, ui: &mut Ui, section: &mut Air, current: usize, index: usize) {
        let before = section.currents[current].points[index].clone();
        let (mut point, on_ground) = (before.clone(), before.position.to_vec3().with_y(0.0));
        let tooltip = "Where it is in the level. Reset puts it on the ground.";
        let is_moved = widgets::vector(ui, "Place (m)", tooltip, &mut point.position, on_ground);
        let has_radius = widgets::setting(ui, &CurrentPoint::RADIUS, &mut point.radius);
        let has_speed = widgets::setting(ui, &CurrentPoint::SPEED, &mut point.speed);
        // The other selected points move as far, and take the same radius or speed.
        for id in self.points.all().iter().filter(|_| is_moved || has_radius || has_speed) {
            let own = &mut section.currents[id.current].points.edit()[id.point];
            if is_moved {
                own.position = tidy(own.position.to_vec3() - before.position.to_vec3() + point.position.to_vec3());
            }
            own.radius = if has_radius { point.radius } else { own.radius };
            own.speed = if has_speed { point.speed } else { own.speed };
        }
        ui.horizontal_wrapped(|ui| {
            if widgets::button(ui, "Give to all", "Give every point of the current this radius and speed") {
                section.currents[current]
                    .points
                    .edit()
                    .iter_mut()
                    .for_each(|other| (other.radius, other.speed) = (point.radius, point.speed));
            }
            if widgets::button(ui, "Insert", "Add a point after this one") {
                edits::insert_point(&mut section.currents[current], index, section.tolerance.max(Air::TOLERANCE.min));
                self.select(Some(current), Some(index + 1));
            }
            if widgets::button(ui, "Delete", "Remove the selected points") {
                self.delete_points(section);
            }
        });
    }

    fn current_panel(&mut self, ui: &mut Ui, section: &mut Air, current: usize) {
        let drawn = &mut section.currents[current];
        drawn.name = widgets::text(ui, "Name", "A name for people.", &drawn.name).unwrap_or_else(|| drawn.name.clone());
        widgets::choice(ui, "Shape", "How it gets from one point to the next.", &mut drawn.shape);
        widgets::switch(ui, "Close into a loop", "Its last point leads back to its first", &mut drawn.closed);
        ui.horizontal_wrapped(|ui| {
            if widgets::button(ui, "Reverse", "Make it flow the other way") {
                let points = section.currents[current].points.edit();
                points.reverse();
                self.select(Some(current), self.points.active().map(|id| points.len() - 1 - id.point));
            }
            if widgets::button(ui, "Draw on", "Click to add points at its end") {
                self.tool = Tool::Draw;
            }
            if widgets::button(ui, "Remove it", "Remove the whole current") {
                section.currents.remove(current);
                self.select(None, None);
            }
        });
    }
}

fn settings(ui: &mut Ui, section: &mut Air, rider: Vec3) {
    widgets::group(ui, "Riding", true, false, |ui| {
        widgets::settings(
            ui,
            [
                (Air::RIDER_RADIUS, &mut section.rider_radius),
                (Air::SETTLE_HALF_LIFE, &mut section.settle_half_life),
                (Air::SPOUT_LENGTH, &mut section.spout_length),
                (Air::STICK_THRESHOLD, &mut section.stick_threshold),
                (Air::GRACE_SECONDS, &mut section.grace_seconds),
                (Air::FORCE_THRESHOLD, &mut section.force_threshold),
                (Air::FORCE_HALF_LIFE, &mut section.force_half_life),
                (Air::TOLERANCE, &mut section.tolerance),
                (Air::RING_INTERVAL, &mut section.ring_interval),
            ],
        );
    });
    widgets::group(ui, "The test rider", false, false, |ui| {
        widgets::settings(
            ui,
            [
                (Air::GRAVITY, &mut section.gravity),
                (Air::WALK_SPEED, &mut section.walk_speed),
                (Air::JUMP_SPEED, &mut section.jump_speed),
                (Air::AIR_CONTROL, &mut section.air_control),
            ],
        );
        widgets::vector(ui, "Start (m)", "Where the rider's centre starts a take.", &mut section.start, Vec3::Y);
        if widgets::button(ui, "Start where it is now", "Takes and recordings begin here") {
            section.start = tidy(rider);
        }
    });
}
