//! Where in a clip the workshop is, and how its times are written.

use crate::{
    export::equation::figure,
    preset::{Shared, Take},
    runtime::pose::Clip,
    studio::timeline::{AnyDeck, Transport},
};
use eframe::egui::{self, RichText, Ui};

/// For a clip whose keys are too few to show its own.
const USUAL_FRAMES_A_SECOND: f32 = 30.0;

pub struct Playhead {
    pub seconds: f32,
    pub duration: f32,
    /// The source clip's.
    pub frames_a_second: f32,
    pub shows_frames: bool,
}

impl Default for Playhead {
    fn default() -> Self {
        Self { seconds: 0.0, duration: 0.0, frames_a_second: USUAL_FRAMES_A_SECOND, shows_frames: false }
    }
}

impl Playhead {
    pub fn take_rate_of(&mut self, source: &Clip) {
        let spans = source.tracks.iter().map(|track| track.times.len() - 1).max().unwrap_or(0);
        let own = (spans as f32 / source.duration()).round();
        self.frames_a_second = if (10.0..=1000.0).contains(&own) { own } else { USUAL_FRAMES_A_SECOND };
    }

    pub fn advance(&mut self, ctx: &egui::Context, transport: &mut Transport) {
        let steps = std::mem::take(&mut transport.steps);
        if steps != 0 {
            let frames = (self.duration * self.frames_a_second).round();
            let frame = ((self.seconds * self.frames_a_second).round() + steps as f32).rem_euclid(frames + 1.0);
            self.seconds = frame / self.frames_a_second;
        } else if transport.playing && self.duration > 0.0 {
            self.seconds = (self.seconds + transport.frame_seconds(ctx) as f32) % self.duration;
            ctx.request_repaint();
        }
        self.seconds = self.seconds.min(self.duration);
    }

    /// To the nearest frame.
    pub fn snapped(&self, seconds: f32) -> f32 {
        (seconds * self.frames_a_second).round() / self.frames_a_second
    }

    /// How many of the unit that is shown are in a second, and its symbol.
    pub fn unit(&self) -> (f64, &'static str) {
        if self.shows_frames { (self.frames_a_second.into(), "frames") } else { (1.0, "s") }
    }

    pub fn words(&self, seconds: f32) -> String {
        if self.shows_frames { format!("{:.0}", seconds * self.frames_a_second) } else { format!("{seconds:.3}") }
    }
}

impl AnyDeck for Playhead {
    fn show_timeline(&mut self, ui: &mut Ui, transport: &mut Transport, _: &mut Shared<Take>) -> bool {
        transport.show_buttons(ui, true);
        transport.show_speeds(ui);
        ui.separator();
        ui.selectable_value(&mut self.shows_frames, false, "Seconds").on_hover_text("Show times in seconds");
        let tooltip = format!("Show times in the clip's frames, {} a second", figure(self.frames_a_second.into(), 4));
        ui.selectable_value(&mut self.shows_frames, true, "Frames").on_hover_text(tooltip);
        let clock = format!("{} / {} {}", self.words(self.seconds), self.words(self.duration), self.unit().1);
        ui.label(RichText::new(clock).monospace());
        false
    }

    fn show_moment(&mut self, seconds: f64, _: &[Option<f32>]) {
        self.seconds = seconds as f32;
    }

    fn is_recording(&self) -> bool {
        false
    }
}
