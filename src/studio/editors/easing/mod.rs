//! The easing editor: a board to play on, and the curve of every motion.

mod board;
mod curve_panel;
mod curve_plot;
mod gallery;
mod inspector;
mod item;
mod outline;
mod plots;
mod stage;

use super::{Cause, Editor, Keys, Shell, Shortcuts, start_button};
use crate::{
    assets::Asset,
    playback::{deck::Deck, script::Cells},
    preset::{Easing, Preset},
    runtime::{Controller, Tween, easing::cell},
    sections::easing::{
        edits, inspect,
        preview::{BoardGame, width_of},
    },
    studio::{
        timeline::AnyDeck,
        viewport::{Camera, Focus, Scene, View},
    },
};
use eframe::egui::{Key, Response, Ui};
use glam::Vec2;
use item::Item;
use std::sync::Arc;

/// A motion that loops rests this long at each end.
const PAUSE_SECONDS: f64 = 0.5;

/// Live input that has been asked for since the last frame.
#[derive(Default)]
struct Asked {
    select: Option<Vec2>,
    move_to: Option<Vec2>,
    /// For the picked motion: 1 to play it, and −1 to reverse it.
    cue: Option<f32>,
}

#[derive(Default)]
pub struct EasingEditor {
    deck: Option<Deck<BoardGame>>,
    item: Item,
    piece: Option<Arc<Asset>>,
    things: stage::Things,
    asked: Asked,
    /// The pointer's tile, once it has been over the board.
    hovered: Option<Vec2>,
    /// Whether the take is only waiting for the pointer to leave the board.
    is_visiting: bool,
    plays_once: bool,
    seconds_at_rest: f64,
    /// Whether the game's camera is looked at, and not through.
    stands_back: bool,
    hides_ghosts: bool,
    /// The game's camera, or one that suits a named motion.
    camera: Option<Camera>,
    /// For a named motion. It is set on picking one and by F, and not as its ends are dragged.
    focus: Option<Focus>,
    curve_plot: curve_plot::State,
}

impl EasingEditor {
    fn table(&self) -> Option<&BoardGame> {
        self.deck.as_ref().map(Deck::performer)
    }

    fn pick(&mut self, item: Item) {
        if item.motion() != self.item.motion() {
            self.focus = None;
        }
        (self.item, self.curve_plot) = (item, Default::default());
    }

    /// The picked named motion, as it plays.
    fn tween(&self, section: &Easing) -> Option<&Tween> {
        self.table()?.controller().motion(&section.motions.get(self.item.motion()?)?.name)
    }

    fn live_cells(&mut self) -> Vec<Option<f32>> {
        let (Asked { select, move_to, cue }, motion) = (std::mem::take(&mut self.asked), self.item.motion());
        let Some(table) = self.table() else { return Vec::new() };
        let mut cells = vec![None; table.controller().input_channels().len()];
        let wanted = self.hovered.unwrap_or(table.cursor_target);
        let target = table.tiles().min_by(|a, b| a.distance(wanted).total_cmp(&b.distance(wanted))).unwrap_or(wanted);
        for (first, tile) in [(cell::CURSOR, Some(target)), (cell::SELECT, select), (cell::MOVE, move_to)] {
            tile.inspect(|tile| cells[first..first + 2].copy_from_slice(&tile.to_array().map(Some)));
        }
        cells[cell::HIGHLIGHTED] = Some(table.is_highlighted(target).into());
        motion.and_then(|motion| cells.get_mut(cell::PLAY + motion)).into_iter().for_each(|cell| *cell = cue);
        cells
    }

    fn take_over(&mut self) {
        self.is_visiting = false;
        self.deck.iter_mut().for_each(Deck::go_live);
    }

    fn cue(&mut self, way: f32) {
        self.asked.cue = Some(way);
        if let Some(deck) = &mut self.deck {
            deck.resume();
        }
        self.take_over();
    }

    /// Cues the picked motion, there and back, whenever it has rested.
    fn keep_looping(&mut self, section: &Easing, seconds: f64) {
        let is_live = self.deck.as_ref().is_some_and(|deck| deck.is_live() && deck.recorded_seconds().is_none());
        let resting = self
            .tween(section)
            .filter(|tween| is_live && !self.plays_once && !tween.is_playing())
            .map(inspect::is_back);
        self.seconds_at_rest = if resting.is_some() { self.seconds_at_rest + seconds } else { 0.0 };
        if self.seconds_at_rest > PAUSE_SECONDS {
            (self.asked.cue, self.seconds_at_rest) = (Some(if resting == Some(true) { 1.0 } else { -1.0 }), 0.0);
        }
    }

    fn remove_picked(&mut self, section: &mut Easing) {
        match self.item {
            Item::Channel(motion, channel) => {
                section.motions[motion].channels.remove(channel);
                self.pick(Item::Channel(motion, channel.saturating_sub(1)).within(section));
            }
            Item::Motion(motion) => {
                edits::remove(section, motion);
                self.pick(Item::default());
            }
            _ => {}
        }
    }
}

impl Editor for EasingEditor {
    fn model_changed(&mut self, _: &Asset, afresh: bool) {
        if afresh {
            *self = Self::default();
        }
    }

    fn follow(&mut self, shell: &mut Shell<'_>, _: Cause) {
        let Some(section) = &shell.preset.easing else {
            return *self = Self::default();
        };
        Deck::follow(&mut self.deck, &(section.without_authoring(), width_of(section)), &section.authoring.take);
        (self.piece, self.item) = (shell.models.get(&section.model()), self.item.within(section));
    }

    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys) {
        let Some(section) = &mut shell.preset.easing else { return };
        self.item = self.item.within(section);
        for &(key, _) in &keys.pressed {
            match key {
                Key::P if self.item.motion().is_some() => self.cue(1.0),
                Key::B if self.item.motion().is_some() => self.cue(-1.0),
                Key::R => self.restart_game(),
                Key::C => self.stands_back = !self.stands_back,
                Key::F => self.focus = None,
                Key::Delete | Key::Backspace if self.curve_plot.keys.active().is_some() => {
                    self.item.curve_mut(section).into_iter().for_each(|curve| self.curve_plot.remove_keys(curve))
                }
                Key::Delete | Key::Backspace => self.remove_picked(section),
                _ => {}
            }
        }
        if let Some((text, curve)) = keys.pasted.as_ref().zip(self.item.curve_mut(section)) {
            curve_panel::paste(text, curve, shell.notices);
        }

        let cells = self.live_cells();
        let seconds = self.deck.as_mut().map_or(0.0, |deck| shell.transport.drive(shell.ctx, deck, &cells));
        self.keep_looping(section, seconds);
    }

    fn deck(&mut self) -> Option<&mut dyn AnyDeck> {
        Some(self.deck.as_mut()?)
    }

    fn resting_input(&mut self, _: &Preset) -> Cells {
        self.live_cells()
    }

    fn reveal(&mut self, path: &str) {
        self.pick(Item::at(path));
    }

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.show_outline(ui, shell);
    }

    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        if let Some(section) = &mut shell.preset.easing {
            self.item = self.item.within(section);
            self.show_inspector(ui, section, shell.notices);
        }
    }

    fn plot(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        shell.preset.easing.iter_mut().for_each(|section| self.show_plots(ui, section));
    }

    fn offer_blank_start(&mut self, ui: &mut Ui, preset: &mut Preset) {
        for (prop, name) in outline::STARTS {
            if start_button(ui, &format!("Start from {}", name.to_lowercase())).clicked() {
                preset.easing = Some(edits::of_one_motion(prop));
            }
        }
    }

    fn scene(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Scene {
        shell.preset.easing.as_ref().and_then(|section| self.describe_scene(ui, section)).unwrap_or_default()
    }

    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response) {
        match (&mut shell.preset.easing, self.item.motion()) {
            (Some(section), Some(_)) => self.end_handles(ui, view, section),
            (Some(_), None) => self.play_board(ui, view, response, shell.transport),
            (None, _) => {}
        }
    }

    fn home_camera(&self) -> Camera {
        self.camera.unwrap_or(Camera::OVERVIEW)
    }

    fn shortcuts(&self) -> Shortcuts {
        &[
            ("Click", "pick a piece, then a tile"),
            ("R", "new game"),
            ("C", "look through or at the game's camera"),
            ("P / B", "play a named motion, or play it back"),
            ("Delete", "remove the key, channel or motion"),
            ("Ctrl+V", "paste a CSS easing"),
        ]
    }

    fn hints(&self) -> Shortcuts {
        match self.item.motion() {
            None => &[
                ("Click", "pick a piece, then a tile"),
                ("R", "new game"),
                ("C", "camera"),
                ("Ctrl+V", "paste a CSS easing"),
            ],
            Some(_) => &[("P", "play"), ("B", "play back"), ("Delete", "remove"), ("Ctrl+V", "paste a CSS easing")],
        }
    }
}
