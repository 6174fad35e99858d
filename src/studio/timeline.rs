//! The bar that plays, steps, records and scrubs a section's take, and pins it for A/B.

use super::theme::Palette;
use crate::{
    export::equation::figure,
    playback::{Tunable, deck::Deck},
    preset::{Shared, Take},
};
use eframe::egui::{self, Align2, FontId, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};

const STEP_SECONDS: f64 = 1.0 / 60.0;

/// After a stall, the preview goes on from where it was.
const LONGEST_FRAME_SECONDS: f64 = 0.25;

/// How time passes, for every editor.
pub struct Transport {
    pub playing: bool,
    pub speed: f64,
    /// Single frames asked for; negative ones go back.
    pub steps: i32,
}

impl Default for Transport {
    fn default() -> Self {
        Self { playing: true, speed: 1.0, steps: 0 }
    }
}

impl Transport {
    pub fn step(&mut self, frames: i32) {
        self.playing = false;
        self.steps += frames;
    }

    /// How much of the preview's time this frame holds, while it plays.
    pub fn frame_seconds(&self, ctx: &egui::Context) -> f64 {
        f64::from(ctx.input(|input| input.stable_dt)).min(LONGEST_FRAME_SECONDS) * self.speed
    }

    /// Moves a deck on by this frame's share of time, and gives that in seconds.
    pub fn drive<P: Tunable>(&mut self, ctx: &egui::Context, deck: &mut Deck<P>, live_input: &[Option<f32>]) -> f64 {
        self.playing |= deck.take_resume();
        if deck.catch_up() {
            ctx.request_repaint();
            return 0.0;
        }
        let steps = f64::from(std::mem::take(&mut self.steps)) * STEP_SECONDS;
        let seconds = if self.playing { self.frame_seconds(ctx) } else { steps.max(0.0) };
        if self.playing {
            ctx.request_repaint();
        }
        if self.playing || deck.is_live() {
            // A step of no length lets a paused pose follow the controls.
            deck.advance(seconds, live_input);
        } else if steps != 0.0 {
            deck.scrub((deck.time() + steps).rem_euclid(deck.duration()));
        }
        seconds
    }

    pub fn show_buttons(&mut self, ui: &mut Ui, can_step_back: bool) {
        if button(ui, can_step_back, "⏮".into(), "Step back", "One frame back (Left)") {
            self.step(-1);
        }
        let (icon, name) = if self.playing { ("⏸", "Pause") } else { ("▶", "Play") };
        if button(ui, true, icon.into(), name, "Play or pause (Space)") {
            self.playing = !self.playing;
        }
        if button(ui, true, "⏭".into(), "Step", "One frame on (Right)") {
            self.step(1);
        }
    }

    pub fn show_speeds(&mut self, ui: &mut Ui) {
        let speeds = egui::ComboBox::from_id_salt("speed")
            .width(62.0)
            .selected_text(format!("{}×", self.speed))
            .show_ui(ui, |ui| {
                for speed in [0.05, 0.1, 0.25, 0.5, 1.0, 2.0] {
                    ui.selectable_value(&mut self.speed, speed, format!("{speed}×"));
                }
            });
        speeds.response.accessible_name("Preview speed").on_hover_text("Slow motion");
    }

    fn show<P: Tunable>(&mut self, ui: &mut Ui, deck: &mut Deck<P>, take: &mut Shared<Take>) {
        let palette = Palette::of(ui);
        let (has_take, recorded) = (deck.duration() > 0.0, deck.recorded_seconds());
        self.show_buttons(ui, !deck.is_live());
        let (icon, name) = if recorded.is_some() { ("⏹", "Stop recording") } else { ("⏺", "Record a take") };
        if button(ui, true, RichText::new(icon).color(palette.error), name, "Record your input as this section's take")
        {
            match recorded {
                None => {
                    deck.start_recording();
                    self.playing = true;
                }
                Some(_) => deck.stop_recording().into_iter().for_each(|recorded| *take = recorded.into()),
            }
        }
        self.show_speeds(ui);
        ui.separator();
        let on_take = ui.add_enabled(has_take && recorded.is_none(), egui::Button::selectable(!deck.is_live(), "Take"));
        if on_take.on_hover_text("Loop the recorded input").on_disabled_hover_text("Record a take first").clicked() {
            deck.scrub(deck.time());
        }
        if ui.selectable_label(deck.is_live(), "Live").on_hover_text("Drive the preview with your own input").clicked()
        {
            deck.go_live();
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let pin = ui.selectable_label(deck.pinned().is_some(), "A/B");
            if pin.on_hover_text("Pin the present settings as a ghost, then change them and compare").clicked() {
                deck.toggle_pin();
            }
            let clock = match recorded {
                Some(seconds) => RichText::new(format!("recording {seconds:5.1} s")).color(palette.error),
                None => RichText::new(format!("{:6.2} / {:.2} s", deck.time(), deck.duration())),
            };
            ui.label(clock.monospace());
            ruler(ui, deck);
        });
    }
}

fn button(ui: &mut Ui, enabled: bool, text: RichText, name: &str, tooltip: &str) -> bool {
    let response = ui.add_enabled(enabled, egui::Button::new(text).min_size(vec2(30.0, 24.0)));
    response.accessible_name(name).on_hover_text(tooltip).on_disabled_hover_text(tooltip).clicked()
}

/// What the window does with the deck of any editor.
pub trait AnyDeck {
    /// Shows the bar. Returns whether the user scrubbed, or started or stopped a recording.
    fn show_timeline(&mut self, ui: &mut Ui, transport: &mut Transport, take: &mut Shared<Take>) -> bool;

    /// See [`Deck::show_moment`].
    fn show_moment(&mut self, seconds: f64, live_input: &[Option<f32>]);

    fn is_recording(&self) -> bool;
}

impl<P: Tunable> AnyDeck for Deck<P> {
    fn show_timeline(&mut self, ui: &mut Ui, transport: &mut Transport, take: &mut Shared<Take>) -> bool {
        let before = (self.time(), self.is_recording());
        transport.show(ui, self, take);
        before != (self.time(), self.is_recording())
    }

    fn show_moment(&mut self, seconds: f64, live_input: &[Option<f32>]) {
        Deck::show_moment(self, seconds, live_input);
    }

    fn is_recording(&self) -> bool {
        Deck::is_recording(self)
    }
}

/// The take's length with the first input that changes drawn along it. A click or a drag scrubs.
fn ruler<P: Tunable>(ui: &mut Ui, deck: &mut Deck<P>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(20.0), 26.0), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Slider, true, "Timeline"));
    let (palette, weak, painter) = (Palette::of(ui), ui.visuals().weak_text_color(), ui.painter_at(rect));
    painter.rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
    let (duration, inner) = (deck.duration(), rect.shrink2(vec2(6.0, 3.0)));
    if duration == 0.0 {
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            "No take yet: record one to loop and scrub it",
            FontId::proportional(11.0),
            weak,
        );
        return;
    }
    if let Some(pointer) = response.interact_pointer_pos() {
        deck.scrub(f64::from((pointer.x - inner.left()) / inner.width()) * duration);
    }
    let x = |time: f64| inner.left() + (time / duration) as f32 * inner.width();
    let rows = &deck.take().rows;
    let column = |index: usize| -> Vec<(f64, f64)> {
        rows.iter()
            .step_by(rows.len() / 1000 + 1)
            .filter_map(|row| Some(((*row.first()?)?, (*row.get(index)?)?)))
            .collect()
    };
    let changes = |values: &Vec<(f64, f64)>| values.windows(2).any(|pair| pair[0].1 != pair[1].1);
    let values = (1..deck.take().columns.len()).map(column).find(changes).unwrap_or_default();
    let (low, high) =
        values.iter().fold((0.0_f64, 1e-9_f64), |(low, high), value| (low.min(value.1), high.max(value.1)));
    let point = |&(time, value): &(f64, f64)| {
        pos2(x(time), inner.bottom() - ((value - low) / (high - low)) as f32 * inner.height())
    };
    painter.line(values.iter().map(point).collect(), Stroke::new(1.0, palette.accent.gamma_multiply(0.55)));
    let fits = |step: &f64| x(*step) - x(0.0) >= 44.0;
    let step = [0.1, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0, 3600.0].into_iter().find(fits).unwrap_or(duration);
    for time in (0..=(duration / step) as u32).map(|tick| f64::from(tick) * step) {
        painter.vline(x(time), rect.bottom() - 5.0..=rect.bottom(), Stroke::new(1.0, weak));
        if x(time) < inner.right() - 18.0 {
            painter.text(
                pos2(x(time) + 3.0, rect.bottom() - 1.0),
                Align2::LEFT_BOTTOM,
                figure(time, 6),
                FontId::proportional(10.0),
                weak,
            );
        }
    }
    if let Some(shown) = deck.lagging_time() {
        painter.rect_filled(rect.with_max_x(x(shown)), 4.0, palette.accent.gamma_multiply(0.25));
        ui.ctx().request_repaint();
    }
    let head = Rect::from_center_size(pos2(x(deck.time()), rect.center().y), vec2(4.0, rect.height()));
    painter.rect_filled(head, 2.0, if deck.is_live() { weak } else { palette.accent });
}
