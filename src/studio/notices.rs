//! Messages about what just happened. News fades; warnings and errors stay in their tab until they are dismissed.

use super::{theme::Palette, widgets};
use crate::preset::Section;
use eframe::egui::{self, Align2, Rect};
use std::time::Instant;

const NEWS_SECONDS: f32 = 4.0;
const MOST_SHOWN: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    News,
    Warning,
    Error,
}

/// A section's tab, or with none the Workshop's.
type Tab = Option<Section>;

struct Notice {
    level: Level,
    text: String,
    since: Instant,
    /// Where it was first shown.
    tab: Option<Tab>,
}

#[derive(Default)]
pub struct Notices {
    list: Vec<Notice>,
}

impl Notices {
    pub fn inform(&mut self, text: impl ToString) {
        self.drop_news();
        self.add(Level::News, text.to_string());
    }

    pub fn warn(&mut self, text: impl ToString) {
        self.add(Level::Warning, text.to_string());
    }

    pub fn error(&mut self, text: impl ToString) {
        self.add(Level::Error, text.to_string());
    }

    /// One warning that lists `lines` under a heading, if there are any.
    pub fn warn_of_all(&mut self, heading: &str, lines: impl Iterator<Item = String>) {
        const MOST_LINES: usize = 500;
        let mut lines: Vec<String> = lines.collect();
        if let Some(more) = lines.len().checked_sub(MOST_LINES).filter(|&more| more > 0) {
            lines.splice(MOST_LINES.., [format!("and {more} more")]);
        }
        if !lines.is_empty() {
            self.warn(format!("{heading}\n{}", lines.join("\n")));
        }
    }

    fn add(&mut self, level: Level, text: String) {
        self.list.retain(|notice| notice.text != text);
        self.list.push(Notice { level, text, since: Instant::now(), tab: None });
    }

    pub fn first_error(&self) -> Option<&str> {
        self.list.iter().find(|notice| notice.level == Level::Error).map(|notice| notice.text.as_str())
    }

    pub fn drop_news(&mut self) {
        self.list.retain(|notice| notice.level != Level::News);
    }

    /// Shows the tab's newest few at the top right of `area`, clear of the feet.
    pub fn show(&mut self, ctx: &egui::Context, area: Rect, tab: Tab) {
        self.list.retain(|notice| notice.level != Level::News || notice.since.elapsed().as_secs_f32() < NEWS_SECONDS);
        let shown: Vec<usize> =
            (0..self.list.len()).filter(|&index| *self.list[index].tab.get_or_insert(tab) == tab).collect();
        if shown.is_empty() {
            return;
        }
        if self.list.iter().any(|notice| notice.level == Level::News) {
            ctx.request_repaint_after_secs(0.5);
        }
        let mut dismissed = None;
        let place = egui::Area::new(egui::Id::unique("notices")).pivot(Align2::RIGHT_TOP).order(egui::Order::Middle);
        place.fixed_pos(area.right_top() + egui::vec2(-8.0, 46.0)).show(ctx, |ui| {
            let palette = Palette::of(ui);
            for &index in &shown[shown.len().saturating_sub(MOST_SHOWN)..] {
                let Notice { level, text, .. } = &self.list[index];
                let (icon, colour) = match level {
                    Level::News => ("✔", palette.zone),
                    Level::Warning => ("⚠", palette.warning),
                    Level::Error => ("⛔", palette.error),
                };
                widgets::card(ui).stroke((1.0, colour)).show(ui, |ui| {
                    ui.set_max_width((0.38 * area.width()).clamp(220.0, 520.0));
                    ui.horizontal_top(|ui| {
                        if *level != Level::News && widgets::icon_button(ui, "✖", "Dismiss").clicked() {
                            dismissed = Some(index);
                        }
                        ui.colored_label(colour, icon);
                        let scroll =
                            egui::ScrollArea::vertical().id_salt(text).max_height(110.0).min_scrolled_height(110.0);
                        scroll.show(ui, |ui| ui.add(egui::Label::new(text).wrap().selectable(true)));
                    });
                });
            }
        });
        dismissed.map(|index| self.list.remove(index));
    }
}
