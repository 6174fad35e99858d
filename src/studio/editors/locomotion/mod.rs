//! The lab: finds the animation speed that looks right at each velocity.

mod feet;
mod fitter;
mod gaits;
mod inspector;
mod logs;
mod outline;
mod plot;
mod read_out;
mod stage;

use super::{Cause, Editor, Keys, Shell, Shortcuts, index_in};
use crate::{
    assets::Asset,
    math::rounding::rounded,
    playback::{deck::Deck, script::Cells},
    preset::{Locomotion, LocomotionKind, Outside, Preset, RateUnit, Sample, Segment, record::HUGE},
    runtime::{
        Controller, LocomotionController,
        locomotion::{Mode, line::Line},
    },
    sections::locomotion::{edits, preview::Walker},
    studio::{
        log_source::Arrival,
        notices::Notices,
        timeline::AnyDeck,
        viewport::{Scene, View},
    },
};
use eframe::egui::{Key, Response, Ui};
use fitter::Fitter;
use logs::Logs;

/// A comfortable walk, in metres a second.
const FIRST_SPEED: f64 = 1.4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Selection {
    Sample(usize),
    Segment(usize),
}

/// The user's live input, in metres a second and as a multiplier, so that it outlasts a change of units.
struct Controls {
    speed: f64,
    rate: f64,
    /// Whether the line sets the animation speed.
    auto: bool,
    /// 1 to the right, and −1 to the left.
    direction: f64,
    keep_moving: bool,
    /// The direction of an on-screen button that is held.
    pushed: f32,
    /// The clip of a sample that is being previewed, in place of the section's.
    clip: Option<String>,
}

pub struct Lab {
    controls: Controls,
    deck: Option<Deck<Walker>>,
    /// The section's controller, where it plays.
    controller: Option<LocomotionController>,
    fitter: Fitter,
    feet: feet::Feet,
    kind: LocomotionKind,
    /// The clips of a set that has yet to be measured.
    gaits_due: Option<Vec<String>>,
    logs: Logs,
    selection: Option<Selection>,
    /// The path of a problem that was clicked, until the panels have shown it.
    revealed: Option<String>,
    scroll_to_selection: bool,
    plot: plot::State,
    feet_camera: bool,
    convert_numbers: bool,
    /// The last frame's speed and kind, if it was paused.
    asked_while_paused: Option<(Option<f32>, LocomotionKind)>,
}

impl Default for Lab {
    fn default() -> Self {
        Self {
            controls: Controls {
                speed: FIRST_SPEED,
                rate: 1.0,
                auto: true,
                direction: 1.0,
                keep_moving: true,
                pushed: 0.0,
                clip: None,
            },
            deck: None,
            controller: None,
            fitter: Fitter::default(),
            feet: feet::Feet::default(),
            kind: LocomotionKind::Line,
            gaits_due: None,
            logs: Logs::default(),
            selection: None,
            revealed: None,
            scroll_to_selection: false,
            plot: plot::State::default(),
            feet_camera: false,
            convert_numbers: false,
            asked_while_paused: None,
        }
    }
}

/// What the preview is doing, in the section's units.
struct Reading {
    speed: f64,
    rate: f64,
    clip: String,
    /// What the line gives for that clip at that speed.
    line_rate: Option<f64>,
}

fn rate_symbol(unit: RateUnit) -> &'static str {
    match unit {
        RateUnit::Multiplier => "×",
        RateUnit::Percent => "%",
        RateUnit::FramesPerSecond => "fps",
    }
}

/// One press of 1 or 2, and of 3 or 4, in the section's units.
fn key_steps(section: &Locomotion) -> (f64, f64) {
    (rounded(0.1 / section.metres_per_second(), 1), rounded(0.02 * section.normal_rate(), 1))
}

/// Leaving the idle takes time, and none passes in a pause, so a paused character would stand whatever speed it was given.
fn leave_the_idle(deck: &mut Deck<Walker>, input: &[Option<f32>]) {
    const SECONDS: f64 = 1.0;
    if deck.performer().controller().output().segment.is_some() {
        return;
    }
    if !deck.is_live() {
        deck.seek(deck.time());
    } else if input != [Some(0.0)] {
        deck.advance(SECONDS, input);
    }
}

impl Lab {
    /// Whether the section sets the animation speed, as a gait set always does.
    fn is_auto(&self) -> bool {
        match self.kind {
            LocomotionKind::Line => self.controls.auto && self.controller.is_some(),
            LocomotionKind::Gaits => true,
        }
    }

    /// The section's line, where it has one that plays.
    fn line(&self) -> Option<&Line> {
        match &self.controller.as_ref()?.mode {
            Mode::Line(line) => Some(line),
            Mode::Gaits(_) => None,
        }
    }

    /// The clip whose feet are reported on: the one that plays, or the chosen one while it idles.
    fn shown_clip(&self, section: &Locomotion) -> String {
        let playing = Some(self.reading(section).clip).filter(|clip| *clip != section.idle_clip && !clip.is_empty());
        playing.unwrap_or_else(|| match (self.kind, section.gaits.first()) {
            (LocomotionKind::Gaits, Some(slowest)) => slowest.clip.clone(),
            _ => section.clip.clone(),
        })
    }

    fn manual_clip<'a>(&'a self, section: &'a Locomotion) -> &'a str {
        self.controls.clip.as_deref().unwrap_or(&section.clip)
    }

    /// What the preview plays. A rate set by hand is a flat line, so it too goes through the runtime.
    fn setup(&self, section: &Locomotion) -> Locomotion {
        let mut setup = section.without_authoring();
        setup.authoring.staging = section.authoring.staging.clone();
        if !self.is_auto() {
            let (intercept, clip) = (self.controls.rate * section.normal_rate(), self.manual_clip(section).to_owned());
            setup.segments = vec![Segment { to: HUGE, slope: 0.0, intercept, clip, ..Segment::default() }];
            setup.outside = Outside::Extend;
        }
        setup
    }

    fn reading(&self, section: &Locomotion) -> Reading {
        let walker = self.deck.as_ref().map(|deck| &deck.player().performer);
        let speed = match (&self.deck, walker) {
            (Some(deck), Some(walker)) if !deck.is_live() => walker.speed().abs().into(),
            _ => self.controls.speed / section.metres_per_second(),
        };
        let by_hand = Reading {
            speed,
            rate: self.controls.rate * section.normal_rate(),
            clip: self.manual_clip(section).to_owned(),
            line_rate: None,
        };
        let Some(controller) = &self.controller else { return by_hand };
        let clips = section.moving_clips();
        let playing = walker.and_then(|walker| walker.controller().output().segment);
        let automatic = |segment: Option<usize>, rate: f64| {
            let clip = segment.map_or(section.idle_clip.as_str(), |index| clips.get(index).copied().unwrap_or(""));
            Reading { speed, rate, clip: clip.to_owned(), line_rate: Some(rate) }
        };
        let Some(line) = self.line() else {
            let rate = controller.rate_at(speed as f32);
            return automatic(playing.or((rate > 0.0).then_some(0)), rate.into());
        };
        let steady = line.choose(None, speed);
        if self.is_auto() {
            let segment = playing.or(steady);
            return automatic(segment, line.rate(segment, speed));
        }
        // A clip is judged against its own part of the line, extended if need be.
        let own = (0..clips.len()).filter(|&index| clips[index] == by_hand.clip);
        let nearest = own.min_by_key(|&index| index.abs_diff(steady.unwrap_or(0)));
        Reading { line_rate: nearest.map(|index| line.rate(Some(index), speed)), ..by_hand }
    }

    /// Leaves the take, and goes on from the speed that it had.
    fn go_live(&mut self, section: &Locomotion) {
        if let Some(deck) = self.deck.as_mut().filter(|deck| !deck.is_live()) {
            let speed = f64::from(deck.player().performer.speed());
            self.controls.direction = if speed < 0.0 { -1.0 } else { 1.0 };
            self.controls.speed = rounded(speed.abs(), 3) * section.metres_per_second();
            deck.go_live();
        }
    }

    fn set_speed(&mut self, section: &Locomotion, speed: f64) {
        self.go_live(section);
        self.controls.speed = speed.clamp(0.0, HUGE) * section.metres_per_second();
    }

    /// Switching to a rate by hand goes on from the line's rate and clip, at a speed that holds still.
    fn set_auto(&mut self, section: &Locomotion, auto: bool) {
        if self.is_auto() && !auto {
            let Reading { rate, clip, .. } = self.reading(section);
            if rate > 0.0 {
                (self.controls.rate, self.controls.clip) = (rate / section.normal_rate(), Some(clip));
            }
            self.go_live(section);
        }
        self.controls.auto = auto;
    }

    fn set_rate(&mut self, section: &Locomotion, rate: f64) {
        self.set_auto(section, false);
        self.controls.rate = rate.clamp(0.0, HUGE) / section.normal_rate();
    }

    fn nudge_speed(&mut self, section: &Locomotion, presses: f64) {
        let step = key_steps(section).0;
        self.set_speed(section, ((self.reading(section).speed / step).round() + presses) * step);
    }

    fn nudge_rate(&mut self, section: &Locomotion, presses: f64) {
        let step = key_steps(section).1;
        self.set_rate(section, ((self.reading(section).rate / step).round() + presses) * step);
    }

    fn toggle_auto(&mut self, section: &Locomotion, notices: &mut Notices) {
        if self.controller.is_none() {
            notices.inform("There is no line to follow yet: record samples at two velocities first.");
        } else {
            self.set_auto(section, !self.is_auto());
        }
    }

    fn record_sample(&mut self, section: &mut Locomotion) {
        let Reading { speed, rate, clip, .. } = self.reading(section);
        // The first samples make a line, which must not take the rate out of the user's hands.
        self.controls.auto = self.is_auto();
        let samples = section.authoring.samples.edit();
        samples.push(Sample { clip, ..Sample::new(rounded(speed, 5), rounded(rate, 5)) });
        (self.selection, self.scroll_to_selection) = (Some(Selection::Sample(samples.len() - 1)), true);
    }

    /// Selects a sample, and plays it.
    fn preview_sample(&mut self, section: &Locomotion, index: usize) {
        if let Some(sample) = section.authoring.samples.get(index) {
            self.selection = Some(Selection::Sample(index));
            self.set_speed(section, sample.velocity.abs());
            self.set_rate(section, sample.anim_speed);
            self.controls.clip = Some(sample.clip.clone()).filter(|clip| !clip.is_empty());
            if let Some(segment) =
                self.line().and_then(|line| line.choose(None, sample.velocity.abs())).filter(|_| sample.clip.is_empty())
            {
                self.controls.clip =
                    section.segments.get(segment).map(|segment| segment.clip.clone()).filter(|clip| !clip.is_empty());
            }
        }
    }

    fn remove_sample(&mut self, section: &mut Locomotion, index: usize) {
        if index < section.authoring.samples.len() {
            section.authoring.samples.edit().remove(index);
            self.selection = None;
        }
    }

    /// The keys that only a line has.
    fn press_line_key(&mut self, key: Key, presses: f64, section: &mut Locomotion, notices: &mut Notices) {
        match (key, self.selection) {
            (Key::Num3, _) => self.nudge_rate(section, -presses),
            (Key::Num4, _) => self.nudge_rate(section, presses),
            (Key::Num9, _) => self.toggle_auto(section, notices),
            (Key::Enter, _) => self.record_sample(section),
            (Key::Delete | Key::Backspace, Some(Selection::Sample(index))) => self.remove_sample(section, index),
            _ => {}
        }
    }

    /// A gait set has no switch for this.
    fn keeps_moving(&self) -> bool {
        self.controls.keep_moving || self.kind == LocomotionKind::Gaits
    }

    fn live_input(&self, section: &Locomotion, is_steered: bool) -> [Option<f32>; 1] {
        let Controls { speed, direction, .. } = self.controls;
        let moves = is_steered || self.keeps_moving();
        [Some(if moves { (direction * speed / section.metres_per_second()) as f32 } else { 0.0 })]
    }

    fn tune(&mut self, section: &Locomotion) {
        let setup = self.setup(section);
        Deck::follow(&mut self.deck, &setup, &section.authoring.take);
    }
}

impl Editor for Lab {
    fn model_changed(&mut self, asset: &Asset, afresh: bool) {
        if afresh {
            *self = Self::default();
            let height = f64::from(asset.size_in_metres(&Default::default()).y);
            self.controls.speed = (10.0 * FIRST_SPEED * (height / 1.8).sqrt()).round().max(1.0) / 10.0;
        }
        self.controls.clip = None;
    }

    fn follow(&mut self, shell: &mut Shell<'_>, cause: Cause) {
        let Some(section) = &mut shell.preset.locomotion else {
            return *self = Self::default();
        };
        if cause == Cause::History {
            (self.selection, self.controls.clip) = (None, None);
        } else if self.logs.poll(shell.ctx, section, shell.models, shell.notices) {
            self.scroll_to_selection = true;
        }
        if self.fitter.follow(shell.ctx, section, cause)
            && let Some(character) = shell.models.get(&section.model())
        {
            edits::list_clips(section, &character.model, false);
        }
        self.controller = LocomotionController::new(section).ok();
        self.kind = section.kind;
        self.tune(section);
        self.feet.follow(section, shell.models.get(&section.model()), &self.shown_clip(section));
    }

    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys) {
        if let Some(text) = &keys.pasted {
            shell.actions.push(crate::studio::actions::Action::Paste(text.clone()));
        }
        let Some(section) = &mut shell.preset.locomotion else { return };
        for &(key, modifiers) in &keys.pressed {
            let presses = if modifiers.shift { 5.0 } else { 1.0 };
            match (key, self.kind) {
                (Key::Num1, _) => self.nudge_speed(section, -presses),
                (Key::Num2, _) => self.nudge_speed(section, presses),
                (Key::C, _) => self.feet_camera = !self.feet_camera,
                (_, LocomotionKind::Line) => self.press_line_key(key, presses, section, shell.notices),
                (_, LocomotionKind::Gaits) => {}
            }
        }
        let steered =
            Some(std::mem::take(&mut self.controls.pushed) + keys.axis(Key::A, Key::D)).filter(|&push| push != 0.0);
        if let Some(direction) = steered {
            self.go_live(section);
            self.controls.direction = direction.signum().into();
        }
        self.tune(section);
        let input = self.live_input(section, steered.is_some());
        if let Some(deck) = &mut self.deck {
            shell.transport.drive(shell.ctx, deck, &input);
            let asked = (!shell.transport.playing && !deck.is_recording()).then_some((input[0], self.kind));
            if std::mem::replace(&mut self.asked_while_paused, asked) != asked && asked.is_some() {
                leave_the_idle(deck, &input);
            }
            // Going live from the timeline goes on from the take's speed too.
            let speed = f64::from(deck.player().performer.speed());
            if !deck.is_live() && speed != 0.0 {
                (self.controls.speed, self.controls.direction) =
                    (rounded(speed.abs(), 3) * section.metres_per_second(), speed.signum());
            }
        }
    }

    fn deck(&mut self) -> Option<&mut dyn AnyDeck> {
        Some(self.deck.as_mut()?)
    }

    fn resting_input(&mut self, preset: &Preset) -> Cells {
        preset.locomotion.as_ref().map(|section| self.live_input(section, true).to_vec()).unwrap_or_default()
    }

    fn is_mid_edit(&self) -> bool {
        self.fitter.is_busy() || self.gaits_due.is_some()
    }

    fn is_calculating(&self) -> bool {
        self.fitter.is_busy() || self.logs.is_busy()
    }

    fn reveal(&mut self, path: &str) {
        let selection =
            index_in(path, "segments").map(Selection::Segment).or(index_in(path, "samples").map(Selection::Sample));
        (self.selection, self.scroll_to_selection, self.revealed) = (selection, true, Some(path.to_owned()));
    }

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.show_outline(ui, shell);
    }

    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.show_inspector(ui, shell);
    }

    fn plot(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.locomotion else { return };
        match section.kind {
            LocomotionKind::Line => self.show_plot(ui, section),
            LocomotionKind::Gaits => self.show_gait_plots(ui, section),
        }
    }

    fn before_timeline(&mut self, ui: &mut Ui, preset: &Preset) {
        if let Some(section) = &preset.locomotion {
            self.contact_bars(ui, section);
        }
    }

    fn receive_log(&mut self, shell: &mut Shell<'_>, arrival: Arrival, replace: bool) {
        self.fitter.suit_thresholds = replace && shell.preset.locomotion.as_ref().is_none_or(edits::is_untuned);
        self.logs.receive(shell, arrival, replace);
        self.selection = None;
        self.controls.auto = true;
        self.controls.clip = None;
        self.plot.refit_view();
        if replace {
            self.deck = None;
        }
    }

    fn show_progress(&mut self, ui: &mut Ui) {
        self.fitter.show_progress(ui);
    }

    fn file_chosen(&mut self, shell: &mut Shell<'_>, path: &std::path::Path, may_replace: bool) {
        if let Some(section) = &shell.preset.locomotion {
            self.save_locked(section, path, may_replace, shell.notices);
        }
    }

    fn scene(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Scene {
        self.describe_scene(ui, shell).unwrap_or_default()
    }

    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, _: &Response) {
        self.show_overlay(ui, shell, view);
    }

    fn hints(&self) -> Shortcuts {
        match self.kind {
            LocomotionKind::Line => self.shortcuts(),
            LocomotionKind::Gaits => {
                &[("1 / 2", "movement rate"), ("A / D", "move"), ("C", "feet camera"), ("Shift", "five steps at once")]
            }
        }
    }

    fn shortcuts(&self) -> Shortcuts {
        &[
            ("1 / 2", "movement rate"),
            ("3 / 4", "animation speed"),
            ("A / D", "move"),
            ("9", "automatic"),
            ("Enter", "record a sample"),
            ("C", "feet camera"),
            ("Shift", "five steps at once"),
            ("Delete", "remove the selected sample"),
            ("Ctrl+V", "paste samples"),
        ]
    }
}
