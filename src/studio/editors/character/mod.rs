//! The Character tab: drives the whole character over the ground, as a game would.

mod action_panels;
mod aim_panel;
mod driving;
mod feet_panel;
mod gait_finder;
mod panels;
mod plots;
mod sets_panel;
mod slide_map;
mod stack;
mod stage;
mod targets;

use super::{Cause, Editor, Keys, Shell, Shortcuts};
use crate::{
    analysis::slide::Touch,
    assets::{Asset, ModelRef, StagedModel},
    document::file::model_file,
    playback::{deck::Deck, script::Cells},
    preset::{Character, Preset},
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
use stack::Stage;
use std::path::Path;
use targets::Targets;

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
    targets: Targets,
    /// The stage whose settings are shown, and the chosen action.
    stage: Stage,
    action: usize,
    /// Why the last change to a set was not made.
    set_refusal: Option<String>,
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

    /// The keys of the stages over the gait.
    fn act(&mut self, section: &Character, keys: &Keys) {
        if keys.was_pressed(Key::E) {
            self.driver.is_aiming = !self.driver.is_aiming;
            self.take_over();
        }
        if keys.was_pressed(Key::T) {
            self.targets.choose_next();
        }
        if keys.was_pressed(Key::Enter) || keys.pad.fire {
            self.shoot(section);
        }
        if keys.was_pressed(Key::J) || keys.pad.jump {
            self.driver.fire("jump", 1.0);
        }
        if let Some(action) = section.actions.get(self.action).filter(|_| keys.was_pressed(Key::R)) {
            self.play(self.action, action);
        }
        if keys.was_pressed(Key::C) {
            let present = section.sets.iter().position(|set| Some(&set.name) == self.driver.set.as_ref());
            self.driver.set = section.sets.get(present.map_or(0, |set| set + 1)).map(|set| set.name.clone());
            self.take_over();
        }
    }

    /// It raises its weapon, and once that is up, shoots.
    fn shoot(&mut self, section: &Character) {
        let was_aiming = std::mem::replace(&mut self.driver.is_aiming, true);
        self.take_over();
        let Some(traveller) = self.deck.as_ref().map(Deck::performer).filter(|_| was_aiming) else { return };
        self.targets.shoot(traveller.animator(), traveller.seconds);
        if section.actions.iter().any(|action| action.name == "shoot") {
            self.driver.fire("action.shoot", 1.0);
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
        if let Some(section) = &shell.preset.character {
            self.act(section, keys);
        }
        let (Some(deck), Some(paces), Some(staged)) = (&mut self.deck, self.paces, &self.staged) else { return };
        let controller = deck.performer().controller();
        self.targets.keep_about(
            controller.position(),
            controller.yaw(),
            staged.asset.size_in_metres(&staged.staging).y,
        );
        self.driver.target = self.targets.chosen();
        if keys.was_pressed(Key::Q) {
            self.driver.holds_facing = !self.driver.holds_facing;
        }
        for (key, presses) in [(Key::Num1, -1.0), (Key::Num2, 1.0)] {
            if keys.was_pressed(key) {
                self.driver.nudge_speed(presses, paces);
            }
        }
        let is_running = shell.ctx.input(|input| input.modifiers.shift);
        if self.driver.steer(keys, is_running, paces) || !self.driver.events.is_empty() {
            deck.go_live();
        }
        let input = self.driver.input(deck.performer());
        self.driver.events.clear();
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

    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response) {
        let click = response.interact_pointer_pos().filter(|_| response.clicked());
        let origin = self.traveller().map(stage::origin_of);
        if click.zip(origin).is_some_and(|(pointer, origin)| self.targets.pick(pointer, view, origin))
            && let Some(section) = &shell.preset.character
        {
            self.driver.is_aiming = true;
            self.driver.target = self.targets.chosen();
            self.shoot(section);
        }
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
            ("T", "next target"),
            ("Enter", "shoot"),
            ("J", "jump"),
            ("R", "play the chosen action"),
            ("C", "next set of gaits"),
            ("Drag", "look around"),
        ]
    }

    fn hints(&self) -> Shortcuts {
        &[
            ("W A S D", "move"),
            ("Shift", "run"),
            ("Q", "strafe"),
            ("E", "aim"),
            ("Enter", "shoot"),
            ("J", "jump"),
            ("R", "act"),
            ("C", "change gaits"),
        ]
    }
}
