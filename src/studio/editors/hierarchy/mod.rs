//! The hierarchy editor: rigs a machine of rigid parts, and aims it.

mod built;
mod geometry;
mod handles;
mod inspector;
mod outline;
mod plots;
mod stage;

use super::{Cause, Editor, Keys, Shell, Shortcuts, index_in, joint_tree::JointTree, start_button};
use crate::{
    analysis::reach::Reach,
    assets::Asset,
    playback::{deck::Deck, script::Cells},
    preset::{Hierarchy, Preset},
    runtime::{Controller, HierarchyController, HierarchyInput},
    sections::hierarchy::{
        edits,
        preview::{Machine, Setup},
    },
    studio::{
        job::Latest,
        timeline::AnyDeck,
        viewport::{Camera, Focus, Scene, View},
    },
};
use built::Built;
use eframe::egui::{Key, Response, Ui};
use glam::Vec3;
use std::collections::HashMap;

/// What the viewport shows and the pointer does. The last three show the machine at rest.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Aim,
    Part,
    Pivot,
    Shapes,
    Muzzle,
}

#[derive(Default)]
pub struct HierarchyEditor {
    deck: Option<Deck<Machine>>,
    built: Option<Built>,
    tool: Tool,
    /// Whether the gizmo turns things, and does not move them.
    turns: bool,
    /// Whether dragging a shape takes its part, and all below that, along.
    moves_whole_part: bool,
    parts: JointTree,
    nodes: JointTree,
    shows_nodes: bool,
    shape: Option<usize>,
    /// What the sliders say, by the part's name.
    sliders: HashMap<String, Vec3>,
    /// It follows the take until the user takes over.
    live: Option<HierarchyInput>,
    hides_reach: bool,
    reach: Latest<Hierarchy, Reach>,
    /// With whether it was made for aiming. It is set on opening and by F, and not as things move under the pointer.
    focus: Option<(Focus, bool)>,
}

impl HierarchyEditor {
    fn selected(&self, section: &Hierarchy) -> Option<usize> {
        section.find(self.parts.selected_name())
    }

    fn select(&mut self, section: &Hierarchy, part: Option<usize>) {
        self.parts.select_name(part.and_then(|part| section.parts.get(part)).map_or("", |part| &part.name));
        self.shape = None;
    }

    fn slider_values(&self, section: &Hierarchy) -> Vec<Vec3> {
        section.parts.iter().map(|part| self.sliders.get(&part.name).copied().unwrap_or_default()).collect()
    }

    /// The controller whose pose is shown, or none at rest.
    fn shown(&self) -> Option<&HierarchyController> {
        match self.tool {
            // With an error in the section, the deck plays on with parts that may no longer be these.
            Tool::Aim => self.built.as_ref()?.posed.as_ref().and(Some(self.deck.as_ref()?.performer().controller())),
            Tool::Part => self.built.as_ref()?.posed.as_ref(),
            Tool::Pivot | Tool::Shapes | Tool::Muzzle => None,
        }
    }

    fn input(&self) -> HierarchyInput {
        match &self.deck {
            Some(deck) if !deck.is_live() => deck.performer().input,
            _ => self.live.unwrap_or_else(|| {
                let [min, max] = self.built.as_ref().map_or([Vec3::ZERO; 2], |built| built.bounds);
                HierarchyInput::new(min.midpoint(max) + Vec3::new(0.7, 0.4, 1.5) * (max - min).max_element())
            }),
        }
    }

    fn take_over(&mut self, input: HierarchyInput) {
        self.live = Some(input);
        self.deck.iter_mut().for_each(Deck::go_live);
    }

    fn live_cells(&self) -> Vec<Option<f32>> {
        let HierarchyInput { target, base_position, base_yaw, base_pitch, base_roll } = self.input();
        [target.to_array(), base_position.to_array(), [base_yaw, base_pitch, base_roll]]
            .concat()
            .into_iter()
            .map(Some)
            .collect()
    }

    fn remove_selected(&mut self, section: &mut Hierarchy) {
        match (self.shape.take().filter(|_| self.tool == Tool::Shapes), self.selected(section)) {
            (Some(shape), _) => drop(section.authoring.shapes.remove(shape)),
            (None, Some(part)) => edits::remove(section, part),
            (None, None) => {}
        }
    }

    /// Brings what derives from the section up to date. Every panel calls it first, since the one before may have
    /// changed the parts.
    fn refresh(&mut self, shell: &mut Shell<'_>) {
        let Some(section) = &shell.preset.hierarchy else { return };
        let (model, goals) = (shell.models.get(&section.model()), self.slider_values(section));
        if self.built.as_ref().is_some_and(|built| built.model.is_some() != model.is_some()) {
            self.focus = None;
        }
        let selected = self.selected(section);
        let built = Built::follow(&mut self.built, section, model, selected);
        built.posed.iter_mut().for_each(|posed| posed.place(goals.iter().copied().enumerate()));
        let setup = Setup { section: section.without_authoring(), goals, rig: None };
        Deck::follow(&mut self.deck, &setup, &section.authoring.take);
        self.shape = self.shape.filter(|&shape| shape < section.authoring.shapes.len());
        let is_aiming = self.tool == Tool::Aim;
        if self.focus.is_none_or(|focus| focus.1 != is_aiming) {
            self.focus = Some((self.frame(section, None), is_aiming));
        }
    }
}

impl Editor for HierarchyEditor {
    fn model_changed(&mut self, _: &Asset, afresh: bool) {
        if afresh {
            *self = Self { tool: Tool::Part, shows_nodes: true, ..Self::default() };
        }
        self.focus = None;
    }

    fn follow(&mut self, shell: &mut Shell<'_>, _: Cause) {
        self.refresh(shell);
        match &shell.preset.hierarchy {
            Some(section) => self.reach.follow(shell.ctx, section.without_authoring(), Reach::of),
            None => *self = Self::default(),
        }
    }

    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys) {
        let Some(section) = &mut shell.preset.hierarchy else { return };
        for &(key, _) in &keys.pressed {
            match key {
                Key::Num1 => self.tool = Tool::Aim,
                Key::Num2 => self.tool = Tool::Part,
                Key::Num3 => self.tool = Tool::Pivot,
                Key::Num4 => self.tool = Tool::Shapes,
                Key::Num5 => self.tool = Tool::Muzzle,
                Key::W => self.turns = false,
                Key::E => self.turns = true,
                Key::R => self.turns = !self.turns,
                Key::Delete | Key::Backspace => self.remove_selected(section),
                Key::Escape => self.select(section, None),
                Key::F => self.focus = Some((self.frame(section, self.selected(section)), self.tool == Tool::Aim)),
                _ => {}
            }
        }
        self.refresh(shell);
        let cells = self.live_cells();
        if let Some(deck) = &mut self.deck {
            shell.transport.drive(shell.ctx, deck, &cells);
            if !deck.is_live() {
                self.live = Some(deck.performer().input);
            }
        }
    }

    fn deck(&mut self) -> Option<&mut dyn AnyDeck> {
        Some(self.deck.as_mut()?)
    }

    fn resting_input(&mut self, _: &Preset) -> Cells {
        self.live_cells()
    }

    fn is_calculating(&self) -> bool {
        self.reach.is_busy()
    }

    fn reveal(&mut self, path: &str) {
        let Some(section) = self.built.as_ref().map(|built| built.section.clone()) else { return };
        let shape = index_in(path, "shapes");
        let owner = shape.and_then(|shape| section.find(&section.authoring.shapes.get(shape)?.part));
        self.select(&section, index_in(path, "parts").or(owner));
        (self.shape, self.shows_nodes) = (shape, false);
        self.tool = match path {
            _ if shape.is_some() => Tool::Shapes,
            _ if path.contains(".muzzle") => Tool::Muzzle,
            _ if path.ends_with(".node") => Tool::Pivot,
            _ => Tool::Part,
        };
    }

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.refresh(shell);
        self.show_outline(ui, shell);
    }

    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.refresh(shell);
        shell.preset.hierarchy.iter_mut().for_each(|section| self.show_inspector(ui, section));
    }

    fn plot(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.refresh(shell);
        shell.preset.hierarchy.iter().for_each(|section| self.show_plots(ui, section));
    }

    /// Only the aiming tool shows what is scrubbed or recorded.
    fn timeline_used(&mut self) {
        self.tool = Tool::Aim;
    }

    fn offer_blank_start(&mut self, ui: &mut Ui, preset: &mut Preset) {
        if start_button(ui, "Start from boxes and cylinders").clicked() {
            preset.hierarchy = Some(Hierarchy::default());
        }
    }

    fn scene(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Scene {
        self.refresh(shell);
        self.describe_scene(ui).unwrap_or_default()
    }

    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response) {
        if let Some(section) = &mut shell.preset.hierarchy {
            self.show_read_out(ui, view, section);
            self.use_pointer(ui, view, response, section);
        }
    }

    fn home_camera(&self) -> Camera {
        Camera::THREE_QUARTERS
    }

    fn shortcuts(&self) -> Shortcuts {
        &[
            ("1 to 5", "aim, part, pivot, shape, muzzle"),
            ("Click", "pick a part or a shape"),
            ("W / E", "move, turn"),
            ("Delete", "remove the part or shape"),
            ("Escape", "pick nothing"),
        ]
    }

    fn hints(&self) -> Shortcuts {
        match self.tool {
            Tool::Aim => &[("Drag the target", "aim"), ("Click", "pick a part"), ("1 to 5", "tools")],
            Tool::Part => {
                &[("Click", "pick a part"), ("Drag an end", "set a limit"), ("Delete", "remove"), ("F", "frame")]
            }
            Tool::Pivot | Tool::Muzzle => {
                &[("Click", "pick a part"), ("W / E", "move, turn"), ("F", "frame"), ("1 to 5", "tools")]
            }
            Tool::Shapes => &[("Click", "pick a shape"), ("W / E", "move, turn"), ("Delete", "remove"), ("F", "frame")],
        }
    }
}

/// The unit of a part's axes.
fn unit_of(part: &crate::preset::RigidPart) -> &'static str {
    if part.kind == crate::preset::PartKind::Rotation { "°" } else { "m" }
}

/// How a part of the shown machine has moved from rest, into the world.
fn world_from_rest(shown: Option<&HierarchyController>, part: usize) -> glam::Affine3A {
    let moved =
        |shown: &HierarchyController| Some(shown.output().world_from_base * shown.output().parts.get(part)?.motion);
    shown.and_then(moved).unwrap_or_default()
}
