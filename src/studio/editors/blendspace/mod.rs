//! The blendspace editor: shows all of a space, poses it, and surfs it.

mod editing;
mod extras;
mod fidget_panel;
mod handles;
mod outline;
mod pad;
mod plots;
mod posing;
mod space;
mod stage;
mod surf;

use super::{Cause, Editor, Keys, Shell, Shortcuts, index_in, joint_tree::JointTree};
use crate::{
    assets::{Asset, StagedModel},
    math::weights::{Place, Weigher, grid_lines},
    playback::{deck::Deck, script::Cells},
    preset::{
        BlendPose, Blendspace, Preset,
        cells::{Cell, Source},
    },
    runtime::Controller,
    sections::blendspace::preview::Surfer,
    studio::{
        job::Latest,
        timeline::AnyDeck,
        viewport::{Camera, Scene, View},
        widgets,
    },
};
use eframe::egui::{Key, Response, Ui};
use handles::Gizmo;
use plots::{DriftMap, DriftQuestion};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Surf,
    Pose,
    Space,
    Extras,
}

#[derive(Clone, Debug, PartialEq)]
enum Selection {
    /// By name, which outlasts the cells being made anew.
    Cell(String),
    Boost,
    FidgetKey {
        fidget: usize,
        key: usize,
    },
}

/// The last version of the section that had no errors, laid out.
struct Layout {
    section: Blendspace,
    cells: Vec<Cell>,
    weigher: Weigher,
    /// The values that the poses have on each axis.
    lines: [Vec<f32>; 6],
}

impl Layout {
    fn of(section: &Blendspace) -> Option<Self> {
        let cells = section.playing_problems().iter().all(|problem| !problem.is_error()).then(|| section.cells())?;
        let lines = grid_lines(&cells.iter().map(|cell| cell.at).collect::<Vec<_>>());
        Some(Self { section: section.without_authoring(), weigher: section.weigher(&cells), cells, lines })
    }

    fn weights(&self, at: &Place) -> Vec<f32> {
        let mut weights = vec![0.0; self.cells.len()];
        self.weigher.weigh(at, &mut weights);
        weights
    }
}

#[derive(Default)]
pub struct BlendspaceEditor {
    deck: Option<Deck<Surfer>>,
    staged: Option<StagedModel>,
    layout: Option<Layout>,
    has_dunes: bool,
    tool: Tool,
    /// While posing, the place that is shown. While surfing live, the inputs.
    cursor: Place,
    /// The pad's axes: across, and up.
    pad_axes: [usize; 2],
    selection: Option<Selection>,
    tree: JointTree,
    surf: surf::State,
    posing: posing::State,
    plots: plots::State,
    drift: Latest<DriftQuestion, DriftMap>,
    /// The axis and the fidget whose settings are open.
    axis: usize,
    fidget: usize,
    audition: Option<fidget_panel::Audition>,
    /// The axis and the value that a slice is copied to.
    slice_target: Option<(usize, f64)>,
}

impl BlendspaceEditor {
    fn surfer(&self) -> Option<&Surfer> {
        self.deck.as_ref().map(Deck::performer)
    }

    /// Whether the character stands still at the cursor, and does not ride.
    fn is_posing(&self) -> bool {
        matches!(self.tool, Tool::Pose | Tool::Space)
    }

    /// Where in the space the character is.
    fn place(&self) -> Place {
        self.surfer().filter(|_| !self.is_posing()).map_or(self.cursor, |surfer| surfer.controller().output().axes)
    }

    fn selected_cell(&self) -> Option<usize> {
        let Some(Selection::Cell(name)) = &self.selection else { return None };
        self.layout.as_ref()?.cells.iter().position(|cell| cell.name == *name)
    }

    /// The selected pose's place in the section, if it is an authored one.
    fn selected_pose(&self, section: &Blendspace) -> Option<usize> {
        let Some(Selection::Cell(name)) = &self.selection else { return None };
        section.authored().find(|(_, pose)| pose.name == *name).map(|(index, _)| index)
    }

    /// The selected cell as a pose of its own.
    fn selected_as_pose(&self) -> Option<BlendPose> {
        let (layout, cell) = (self.layout.as_ref()?, self.selected_cell()?);
        layout.section.cell_poses(&layout.cells[..=cell]).pop()
    }

    fn select_cell(&mut self, cell: usize) {
        if let Some(Cell { name, at, .. }) = self.layout.as_ref().and_then(|layout| layout.cells.get(cell)) {
            (self.selection, self.cursor) = (Some(Selection::Cell(name.clone())), *at);
            self.tool = if self.is_posing() { self.tool } else { Tool::Pose };
        }
    }

    fn select_pose(&mut self, pose: &BlendPose) {
        (self.selection, self.cursor) = (Some(Selection::Cell(pose.name.clone())), pose.place());
    }

    fn choose_tool(&mut self, tool: Tool) {
        let (was_posing, place) = (self.is_posing(), self.place());
        self.tool = tool;
        if self.is_posing() && !was_posing {
            let nearest = self.layout.as_ref().map(|layout| layout.section.nearest(&layout.cells, &place));
            self.selected_cell().or(nearest).inspect(|&cell| self.select_cell(cell));
        }
    }

    /// Moves the cursor along an axis, and takes the preview there.
    fn move_cursor(&mut self, axis: usize, value: f32) {
        if !self.is_posing() {
            self.go_live();
            self.surf.is_steering = false;
        }
        self.cursor[axis] = value;
    }

    fn go_live(&mut self) {
        self.deck.iter_mut().for_each(Deck::go_live);
    }

    fn is_derived(&self, cell: usize) -> bool {
        self.layout.as_ref().is_some_and(|layout| matches!(layout.cells[cell].source, Source::Derived(_)))
    }
}

impl Editor for BlendspaceEditor {
    fn model_changed(&mut self, _: &Asset, afresh: bool) {
        if afresh {
            *self = Self::default();
        }
    }

    fn follow(&mut self, shell: &mut Shell<'_>, cause: Cause) {
        let Some(section) = &shell.preset.blendspace else {
            return *self = Self::default();
        };
        let staging = section.authoring.staging.clone();
        self.staged = shell.models.get(&section.model()).map(|character| StagedModel { asset: character, staging });
        self.has_dunes = section.authoring.dunes;
        let setup = (section.without_authoring(), self.staged.clone());
        Deck::follow(&mut self.deck, &setup, &section.authoring.take);
        if self.layout.as_ref().is_none_or(|layout| layout.section != setup.0) {
            let is_first = self.layout.is_none();
            self.layout = Layout::of(section).or(self.layout.take());
            if is_first {
                // Lean against its rate shows the loops that delta leans are about.
                self.pad_axes = [0, section.axes.iter().position(|axis| !axis.is_input()).unwrap_or(1)];
                self.surf.compare = !section.authoring.dunes && section.axes.iter().any(|axis| !axis.is_input());
            }
            if let Some(cell) = self.selected_cell().filter(|_| cause == Cause::History && self.is_posing()) {
                self.select_cell(cell);
            }
        }
        if let Some(axes) = self.layout.as_ref().map(|layout| &layout.section.axes) {
            self.pad_axes = self.pad_axes.map(|axis| axis.min(axes.len() - 1));
            if self.pad_axes[0] == self.pad_axes[1] {
                self.pad_axes[1] = (self.pad_axes[0] + 1) % axes.len();
            }
            self.cursor =
                std::array::from_fn(|index| axes.get(index).map_or(0.0, |axis| axis.clamp(self.cursor[index])));
        }
        self.follow_drift(shell.ctx);
    }

    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys) {
        for (key, tool) in
            [(Key::Num1, Tool::Surf), (Key::Num2, Tool::Pose), (Key::Num3, Tool::Space), (Key::Num4, Tool::Extras)]
        {
            if keys.was_pressed(key) {
                self.choose_tool(tool);
            }
        }
        self.surf.compare ^= keys.was_pressed(Key::C);
        if keys.was_pressed(Key::P) {
            self.play_fidget(self.fidget);
        }
        if !self.is_posing() {
            return self.ride(shell, keys);
        }
        for (key, gizmo) in [(Key::W, Gizmo::Move), (Key::E, Gizmo::Turn), (Key::R, Gizmo::Reach)] {
            if keys.was_pressed(key) {
                self.posing.gizmo = gizmo;
            }
        }
        self.posing.has_local_axes ^= keys.was_pressed(Key::X);
    }

    fn deck(&mut self) -> Option<&mut dyn AnyDeck> {
        Some(self.deck.as_mut()?)
    }

    fn resting_input(&mut self, _: &Preset) -> Cells {
        self.live_input()
    }

    fn is_calculating(&self) -> bool {
        self.drift.is_busy()
    }

    fn reveal(&mut self, path: &str) {
        (self.axis, self.fidget) =
            (index_in(path, "axes").unwrap_or(self.axis), index_in(path, "list").unwrap_or(self.fidget));
        self.posing.revealed = index_in(path, "poses");
        self.tool = match () {
            () if self.posing.revealed.is_some() => Tool::Pose,
            () if path.contains("axes") || path.ends_with("kind") => Tool::Space,
            () => Tool::Extras,
        };
    }

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.show_outline(ui, shell);
    }

    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let tools = [
            (Tool::Surf, "Surf", "Ride the space (1)"),
            (Tool::Pose, "Pose", "Edit the selected pose (2)"),
            (Tool::Space, "Space", "Edit the axes and the layout (3)"),
            (Tool::Extras, "Extras", "Boost, fidgets and the board (4)"),
        ];
        widgets::tabs(ui, self.tool, &tools).inspect(|&tool| self.choose_tool(tool));
        let Some(section) = &mut shell.preset.blendspace else { return };
        match self.tool {
            Tool::Surf => self.surf_inspector(ui, section),
            Tool::Pose => self.pose_inspector(ui, section),
            Tool::Space => self.space_inspector(ui, section),
            Tool::Extras => self.extras_inspector(ui, section, shell.actions),
        }
    }

    fn plot(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        shell.preset.blendspace.iter_mut().for_each(|section| self.show_plots(ui, section));
    }

    fn before_timeline(&mut self, ui: &mut Ui, _: &Preset) {
        // Using the timeline is asking to see the space move.
        if self.is_posing()
            && ui.rect_contains_pointer(ui.available_rect_before_wrap())
            && ui.input(|input| input.pointer.primary_pressed())
        {
            self.tool = Tool::Surf;
        }
    }

    fn file_chosen(&mut self, shell: &mut Shell<'_>, path: &std::path::Path, _: bool) {
        if let Some(section) = &mut shell.preset.blendspace {
            section.authoring.board.model = crate::document::file::model_file(path);
        }
    }

    fn scene(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Scene {
        self.describe_scene(ui, shell).unwrap_or_default()
    }

    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response) {
        self.show_overlay(ui, shell, view, response);
    }

    fn context_menu(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = shell.preset.blendspace.as_mut().filter(|_| self.tool == Tool::Pose) else { return };
        self.gizmo_choice(ui);
        if self.selected_joints(section).is_some() {
            self.mirror_button(ui, section);
        }
        ui.separator();
    }

    fn home_camera(&self) -> Camera {
        match (self.has_dunes, self.is_posing()) {
            (true, false) => Camera::CHASE,
            (false, false) => Camera::BEHIND,
            (_, true) => Camera::THREE_QUARTERS,
        }
    }

    fn shortcuts(&self) -> Shortcuts {
        &[
            ("1 to 4", "surf, pose, space, extras"),
            ("A / D", "lean"),
            ("W / S", "speed"),
            ("C", "compare without delta leans"),
            ("P", "play the selected fidget"),
            ("Click", "pick a bone to pose"),
            ("W / E / R", "move it, turn it, reach with it"),
            ("X", "its own axes, or the world's"),
        ]
    }

    fn hints(&self) -> Shortcuts {
        if self.is_posing() {
            return &[
                ("Click", "pick a bone"),
                ("W / E / R", "move, turn, reach"),
                ("X", "local axes"),
                ("1 to 4", "tools"),
            ];
        }
        &[
            ("A / D", "lean"),
            ("W / S", "speed"),
            ("C", "without delta leans"),
            ("1 / 2 / 3 / 4", "surf, pose, space, extras"),
        ]
    }
}
