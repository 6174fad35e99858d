//! What the air editor says of a ride: the read-out, the plots and the drop test's report.

use super::AirEditor;
use crate::{
    analysis::currents::{DropTest, Fate},
    preset::Air,
    studio::{dashes::Styled, editors::corner, job::Job, theme::Palette, viewport::View, widgets},
};
use eframe::egui::{Align2, RichText, Ui};
use egui_plot::PlotBounds;

impl AirEditor {
    pub(super) fn show_read_out(&self, ui: &mut Ui, view: &View, section: &Air) {
        let (output, palette) = (self.output(), Palette::of(ui));
        let (state, colour) = match output.current.and_then(|current| section.currents.get(current)) {
            Some(current) => (format!("riding {}", current.name), palette.zone),
            None => (if output.grounded { "on the ground" } else { "in the air" }.to_owned(), palette.ink),
        };
        corner(ui, view, Align2::LEFT_TOP, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.set_min_width(110.0);
            ui.label(RichText::new(state).size(16.0).color(colour));
            ui.label(RichText::new(format!("{:.1} m/s", output.velocity.length())).small());
        });
    }

    pub(super) fn show_plots(&self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        let readings: Vec<[f32; 3]> = self.deck.iter().flat_map(|deck| &deck.performer().readings).copied().collect();
        let pinned: Vec<[f32; 3]> = self
            .deck
            .iter()
            .filter_map(|deck| deck.pinned())
            .flat_map(|(_, glider)| &glider.readings)
            .copied()
            .collect();
        let most = |column: usize, least: f32| {
            f64::from(readings.iter().chain(&pinned).map(|reading| reading[column]).fold(least, f32::max))
        };
        let from = readings.first().map_or(0.0, |first| first[0].into());
        ui.columns_const(|columns: &mut [Ui; 2]| {
            let plots = [
                (1, "Speed along the ride", "m/s", 5.0, palette.accent),
                (2, "Distance from the centre", "m", 0.5, palette.slide),
            ];
            for (ui, (column, title, unit, least, colour)) in columns.iter_mut().zip(plots) {
                let line = |readings: &[[f32; 3]]| {
                    widgets::line(
                        readings
                            .iter()
                            .map(|reading| [reading[0].into(), reading[column].into()])
                            .collect::<Vec<[f64; 2]>>(),
                    )
                };
                let shown = widgets::plot(ui, title, Some("m"), unit).show(ui, |plot| {
                    plot.set_plot_bounds(PlotBounds::from_min_max(
                        [from, -0.08 * most(column, least)],
                        [1.05 * most(0, 10.0), 1.3 * most(column, least)],
                    ));
                    plot.add(Styled(line(&pinned).color(palette.ghost), egui_plot::LineStyle::dashed_loose()));
                    plot.line(line(&readings).color(colour).width(2.0));
                });
                widgets::caption(
                    ui,
                    &shown,
                    title,
                    readings
                        .is_empty()
                        .then(|| ("ride a current to see it".to_owned(), ui.visuals().weak_text_color()))
                        .as_slice(),
                );
            }
        });
    }

    pub(super) fn drop_test_panel(&mut self, ui: &mut Ui, section: &Air) {
        let current = self.current.or(self.output().current).unwrap_or(0);
        ui.horizontal(|ui| {
            let name = section
                .currents
                .get(current)
                .filter(|_| self.paths.1.get(current).is_some_and(|path| path.len() > 1))
                .map(|current| current.name.as_str());
            if widgets::button_if(
                ui,
                name.is_some(),
                "Drop 300 riders",
                "Release riders around and along the selected current",
            ) {
                self.select(Some(current), None);
                let (section, level) =
                    (section.without_authoring(), self.level.as_ref().map(|level| level.asset.level().clone()));
                self.drop_job =
                    Some(Job::spawn(ui.ctx(), "", move || DropTest::run(&section, current, level.as_deref())));
            }
            if self.drop_test.is_some() && widgets::button(ui, "Clear", "Hide the paths and the report") {
                self.drop_test = None;
            }
            if !Job::show(&mut self.drop_job, ui) && self.drop_job.is_none() {
                widgets::note(ui, None, name.map_or_else(String::new, |name| format!("into {name}")));
            }
        });
        let (Some(test), palette) = (&self.drop_test, Palette::of(ui)) else { return };
        let [carried, fell, stuck] = [Fate::Carried, Fate::FellOut, Fate::Stuck].map(|fate| test.count(fate));
        let goal =
            if section.currents.get(current).is_some_and(|current| current.closed) { "round" } else { "to the end" };
        let share = format!("{}% carried {goal}", 100 * carried / test.rides.len());
        ui.label(RichText::new(share).size(15.0).color(if carried == test.rides.len() {
            palette.zone
        } else {
            palette.warning
        }));
        let ride = test
            .ride_seconds
            .map_or_else(|| "No ride from the start".to_owned(), |seconds| format!("Riding takes {seconds:.1} s"));
        widgets::note(ui, Some(palette.ink), format!("{ride}; walking as far takes {:.1} s.", test.walk_seconds));
        if let Some([metres, degrees]) = test.exit_spread {
            widgets::note(
                ui,
                Some(palette.ink),
                format!(
                    "All leave within {degrees:.1}° of its direction, and those from its first half within {metres:.2} m of the centre."
                ),
            );
        }
        for (fate, count, words, colour) in [
            (Fate::FellOut, fell, "fell out (rings)", palette.warning),
            (Fate::Stuck, stuck, "stuck (crosses)", palette.error),
        ] {
            if let Some(place) = test.rides.iter().find(|ride| ride.fate == fate).and_then(|ride| ride.path.last()) {
                widgets::note(ui, Some(colour), format!("{count} {words}, the first at {place:.1}."));
            }
        }
    }
}
