//! The Character tab: drives the whole character over the ground, as a game would.

mod driving;
mod feet_panel;
mod gait_finder;
mod panels;
mod plots;
mod slide_map;
mod stage;

use super::{Cause, Editor, Keys, Shell, Shortcuts};
use crate::{
    analysis::slide::Touch,
    assets::{Asset, ModelRef, StagedModel},
    document::file::model_file,
    playback::{deck::Deck, script::Cells},
    preset::Preset,
    sections::character::{
        course::Paces,
        preview::{Setup, Traveller},
        setup,
    },
    studio::{
        timeline::AnyDeck,
        viewport::{Camera, Scene, View},
    },
};
use driving::Driver;
use eframe::egui::{Key, Response, Ui};
use gait_finder::GaitFinder;
use slide_map::MapPlot;
use std::path::Path;

/// A step that slides more than this is marked, in centimetres. Captured people slide up to about this much.
const HOLDING_CM: f32 = 3.0;

#[derive(Default)]
pub struct CharacterEditor {
    deck: Option<Deck<Traveller>>,
    staged: Option<StagedModel>,
    paces: Option<Paces>,
    driver: Driver,
    gait_finder: GaitFinder,
    map: MapPlot,
    /// Each foot's steps in the last few seconds.
    touches: Vec<Vec<Touch>>,
}

impl CharacterEditor {
    fn traveller(&self) -> Option<&Traveller> {
        self.deck.as_ref().map(Deck::performer)
    }

    /// Leaves the take, and goes on at the velocity that it had.
    fn take_over(&mut self) {
        if let Some(deck) = &mut self.deck {
            deck.go_live();
        }
    }
}

impl Editor for CharacterEditor {
    fn model_changed(&mut self, _: &Asset, afresh: bool) {
        if afresh {
            *self = Self::default();
        }
        self.gait_finder.expect_model();
    }

    fn follow(&mut self, shell: &mut Shell<'_>, cause: Cause) {
        let Some(section) = &shell.preset.character else {
            return *self = Self::default();
        };
        let staging = section.authoring.staging.clone();
        let staged = shell.models.get(&section.model()).map(|asset| StagedModel { asset, staging });
        // The last good settings play on through an error, but only on their own model.
        let is_same_model = |(old, new): (&StagedModel, &StagedModel)| std::sync::Arc::ptr_eq(&old.asset, &new.asset);
        if !self.staged.as_ref().zip(staged.as_ref()).is_some_and(is_same_model) {
            self.deck = None;
        }
        self.staged = staged;
        let Some(staged) = &self.staged else { return };
        self.gait_finder.follow(shell, staged, cause);
        self.paces = shell.preset.locomotion.as_ref().and_then(Paces::of);
        if let Some(section) = &shell.preset.character {
            let level = shell.models.get(&ModelRef::new(&section.authoring.level));
            let level = level.map(|asset| StagedModel { asset, staging: Default::default() });
            Deck::follow(&mut self.deck, &Setup::new(shell.preset, staged.clone(), level), &section.authoring.take);
        }
    }

    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys) {
        let (Some(deck), Some(paces)) = (&mut self.deck, self.paces) else { return };
        if keys.was_pressed(Key::E) || keys.pad.fire {
            self.driver.is_aiming = !self.driver.is_aiming && shell.preset.played_aim().is_some();
            deck.go_live();
        }
        if keys.was_pressed(Key::Q) {
            self.driver.holds_facing = !self.driver.holds_facing;
        }
        for (key, presses) in [(Key::Num1, -1.0), (Key::Num2, 1.0)] {
            if keys.was_pressed(key) {
                self.driver.nudge_speed(presses, paces);
            }
        }
        let is_running = shell.ctx.input(|input| input.modifiers.shift);
        if self.driver.steer(keys, is_running, paces) {
            deck.go_live();
        }
        let input = self.driver.input(deck.performer());
        let seconds = shell.transport.drive(shell.ctx, deck, &input);
        if deck.is_live() {
            self.driver.accelerate(seconds as f32);
        } else {
            self.driver.match_velocity(deck.performer().velocity());
        }
        self.touches = deck.performer().touches();
    }

    fn deck(&mut self) -> Option<&mut dyn AnyDeck> {
        Some(self.deck.as_mut()?)
    }

    fn resting_input(&mut self, _: &Preset) -> Cells {
        self.traveller().map(|traveller| self.driver.input(traveller)).unwrap_or_default()
    }

    fn is_mid_edit(&self) -> bool {
        self.gait_finder.is_busy()
    }

    fn is_calculating(&self) -> bool {
        self.gait_finder.is_busy() || self.map.is_busy()
    }

    fn file_chosen(&mut self, shell: &mut Shell<'_>, path: &Path, _: bool) {
        setup::choose_level(shell.preset, &model_file(path));
    }

    fn show_progress(&mut self, ui: &mut Ui) {
        self.gait_finder.show_progress(ui);
    }

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.show_outline(ui, shell);
    }

    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.show_inspector(ui, shell);
    }

    fn plot(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.show_plots(ui, shell.preset);
    }

    fn scene(&mut self, ui: &Ui, _: &mut Shell<'_>) -> Scene {
        self.describe_scene(ui).unwrap_or_default()
    }

    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, _: &Response) {
        self.driver.look_through(view);
        self.show_overlay(ui, shell, view);
    }

    fn home_camera(&self) -> Camera {
        Camera::THIRD_PERSON
    }

    fn shortcuts(&self) -> Shortcuts {
        &[
            ("W A S D", "move"),
            ("Shift", "run"),
            ("Q", "strafe"),
            ("Z / X", "turn"),
            ("1 / 2", "slower, faster"),
            ("E", "aim"),
            ("Drag", "look around"),
        ]
    }

    fn hints(&self) -> Shortcuts {
        self.shortcuts()
    }
}
