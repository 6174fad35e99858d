//! The air editor: draws currents in 3D, and rides them.

mod drawing;
mod panels;
mod report;
mod stage;

use super::{Cause, Editor, Keys, Shell, Shortcuts, index_in, start_button};
use crate::{
    analysis::{
        currents::{DropTest, buried_spans},
        level::Level,
    },
    assets::{Asset, StagedModel},
    playback::{deck::Deck, script::Cells},
    preset::{Air, Preset, air::Node},
    runtime::{AirOutput, Controller},
    sections::air::{level_of, preview::Glider},
    studio::{
        job::Job,
        selecting::Selected,
        timeline::AnyDeck,
        viewport::{Camera, Focus, Scene, View},
    },
};
use eframe::egui::{Button, Key, Response, Ui};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// A knock, in metres a second: across the screen, and up.
const KNOCK: [f32; 2] = [5.0, 4.0];
const DEAD_ZONE: f32 = 0.15;

/// What the pointer does in the viewport.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Ride,
    Draw,
    Sketch,
    Edit,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PointId {
    current: usize,
    point: usize,
}

/// Live input that has been asked for since the last frame. The stick is as the screen shows it, with `y` away.
#[derive(Default)]
struct Asked {
    stick: Vec2,
    jump: bool,
    knock: bool,
    place: Option<Vec3>,
}

#[derive(Default)]
pub struct AirEditor {
    deck: Option<Deck<Glider>>,
    level: Option<StagedModel>,
    /// Each current's path, with the section that they were made from.
    paths: (Air, Vec<Vec<Node>>),
    tool: Tool,
    current: Option<usize>,
    /// The active one is of that current.
    points: Selected<PointId>,
    /// Where the currents are inside the level.
    buried: Vec<Vec<Vec3>>,
    drawing: drawing::State,
    asked: Asked,
    pad_stick: Vec2,
    /// The screen's right, as X and Z.
    right: Vec2,
    /// It is set on opening and by F, and not as points move under the pointer.
    focus: Option<Focus>,
    /// For the rings.
    seconds: f64,
    drop_job: Option<Job<Option<DropTest>>>,
    drop_test: Option<DropTest>,
}

impl AirEditor {
    fn output(&self) -> AirOutput {
        self.deck.as_ref().map(|deck| deck.performer().controller().output().clone()).unwrap_or_default()
    }

    fn surfaces(&self) -> Option<&Level> {
        self.level.as_ref().map(|level| &**level.asset.level())
    }

    fn select(&mut self, current: Option<usize>, point: Option<usize>) {
        self.points.set(current.zip(point).map(|(current, point)| PointId { current, point }));
        self.set_current(current);
    }

    fn set_current(&mut self, current: Option<usize>) {
        if std::mem::replace(&mut self.current, current) != current {
            self.drop_test = None;
            self.drop_job = None;
        }
    }

    /// Drops the rider into the start of the selected current, or where the preset starts it.
    fn restart(&mut self, section: &Air) {
        let start = self.current.and_then(|current| self.paths.1.get(current)?.first());
        self.asked.place =
            Some(start.map_or(section.start.to_vec3(), |node| node.position + Vec3::Y * 0.7 * node.radius));
        if let Some(deck) = &mut self.deck {
            deck.resume();
        }
    }

    fn live_input(&mut self) -> [Option<f32>; 9] {
        let Asked { stick, jump, knock, place } = std::mem::take(&mut self.asked);
        let right = self.right.normalize_or(Vec2::X);
        let (stick, mut cells) = ((right * stick.x - right.perp() * stick.y).clamp_length_max(1.0), [None; 9]);
        cells[..3].copy_from_slice(&[Some(stick.x), Some(stick.y), jump.then_some(1.0)]);
        let knock = knock.then_some(Vec3::new(right.x * KNOCK[0], KNOCK[1], right.y * KNOCK[0]));
        for (first, vector) in [(3, knock), (6, place)] {
            vector.inspect(|vector| cells[first..first + 3].copy_from_slice(&vector.to_array().map(Some)));
        }
        cells
    }

    /// The selected current, or else everything.
    fn frame(&self, section: &Air) -> Focus {
        let selected = self.current.and_then(|current| self.paths.1.get(current)).filter(|path| !path.is_empty());
        let nodes: Vec<&Node> =
            selected.map_or_else(|| self.paths.1.iter().flatten().collect(), |path| path.iter().collect());
        let level = self
            .level
            .iter()
            .filter(|_| selected.is_none())
            .flat_map(|level| [level.asset.extent.min, level.asset.extent.max]);
        let start = selected.is_none().then(|| section.start.to_vec3());
        let places = nodes
            .iter()
            .flat_map(|node| [node.position, node.position.with_y(node.position.y.min(0.0))])
            .chain(level)
            .chain(start);
        let (min, max) =
            places.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), place| (min.min(place), max.max(place)));
        let (centre, size) = (min.midpoint(max), (max - min).max(Vec3::new(12.0, 4.0, 12.0)));
        Focus {
            centre,
            half_size: [0.56 * size.with_y(0.0).length(), 0.55 * size.y + 0.2 * size.x.max(size.z)],
            reach: centre.length() + 0.6 * size.length(),
        }
    }
}

impl Editor for AirEditor {
    fn model_changed(&mut self, _: &Asset, afresh: bool) {
        if afresh {
            *self = Self { tool: Tool::Draw, ..Self::default() };
        }
        self.focus = None;
    }

    fn follow(&mut self, shell: &mut Shell<'_>, _: Cause) {
        let Some(section) = &shell.preset.air else {
            return *self = Self::default();
        };
        let model = shell.models.get(&section.model());
        let level = model.map(|asset| level_of(section, StagedModel { asset, staging: Default::default() }));
        let setup = (section.without_authoring(), level);
        Deck::follow(&mut self.deck, &setup, &section.authoring.take);
        if self.level != setup.1 {
            self.focus = None;
        }
        if self.paths.0 != setup.0 || self.level != setup.1 {
            let plays = section.playing_problems().iter().all(|problem| !problem.is_error());
            let path =
                |current: &crate::preset::Current| if plays { current.path(section.tolerance) } else { Vec::new() };
            self.paths = (setup.0, section.currents.iter().map(path).collect());
            self.level = setup.1;
            let buried_in = |level: &Level| self.paths.1.iter().flat_map(|path| buried_spans(path, level)).collect();
            self.buried = self.surfaces().map(buried_in).unwrap_or_default();
            // A drop test is about the settings that it ran on.
            self.drop_test = None;
            self.drop_job = None;
        }
        self.current = self.current.filter(|&current| current < section.currents.len());
        self.points
            .retain(|id| section.currents.get(id.current).is_some_and(|current| id.point < current.points.len()));
        self.focus = self.focus.or_else(|| Some(self.frame(section)));
        if let Some(result) = Job::finish(&mut self.drop_job) {
            self.drop_test = result.ok().flatten();
            shell.ctx.request_repaint();
        }
    }

    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys) {
        let Some(section) = &mut shell.preset.air else { return };
        for &(key, _) in &keys.pressed {
            match key {
                Key::Num1 => self.tool = Tool::Ride,
                Key::Num2 => self.start_drawing(),
                Key::Num3 => self.tool = Tool::Sketch,
                Key::Num4 => self.tool = Tool::Edit,
                Key::Enter | Key::Escape if self.tool == Tool::Draw => self.tool = Tool::Edit,
                Key::Delete | Key::Backspace => self.delete_points(section),
                Key::E => self.asked.jump = true,
                Key::K => self.asked.knock = true,
                Key::R => self.restart(section),
                Key::F => self.focus = None,
                _ => {}
            }
        }
        self.pad_stick = keys.pad.left;
        self.asked.stick += Vec2::new(keys.axis(Key::A, Key::D), keys.axis(Key::S, Key::W))
            + keys.pad.left * f32::from(keys.pad.left.length() > DEAD_ZONE);
        (self.asked.jump, self.asked.knock) = (self.asked.jump || keys.pad.jump, self.asked.knock || keys.pad.fire);
        self.focus = self.focus.or_else(|| Some(self.frame(section)));

        let input = self.live_input();
        if let Some(deck) = &mut self.deck {
            if input[..2].iter().any(|cell| *cell != Some(0.0)) || input[2..].iter().any(Option::is_some) {
                deck.go_live();
            }
            self.seconds += shell.transport.drive(shell.ctx, deck, &input);
        }
    }

    fn deck(&mut self) -> Option<&mut dyn AnyDeck> {
        Some(self.deck.as_mut()?)
    }

    fn resting_input(&mut self, _: &Preset) -> Cells {
        self.live_input().to_vec()
    }

    fn is_calculating(&self) -> bool {
        self.drop_job.is_some()
    }

    fn reveal(&mut self, path: &str) {
        self.select(index_in(path, "currents"), index_in(path, "points"));
        self.tool = if self.current.is_some() { Tool::Edit } else { Tool::Ride };
    }

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.show_outline(ui, shell);
    }

    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        shell.preset.air.iter_mut().for_each(|section| self.show_inspector(ui, section));
    }

    fn plot(&mut self, ui: &mut Ui, _: &mut Shell<'_>) {
        self.show_plots(ui);
    }

    fn offer_blank_start(&mut self, ui: &mut Ui, preset: &mut Preset) {
        if start_button(ui, "Start on flat ground").clicked() {
            preset.air = Some(Air::default());
        }
    }

    fn scene(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Scene {
        shell.preset.air.as_ref().map(|section| self.describe_scene(ui, section)).unwrap_or_default()
    }

    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response) {
        self.right = view.right().xz();
        if let Some(section) = &mut shell.preset.air {
            self.use_pointer(ui, view, response, section);
            self.show_read_out(ui, view, section);
            self.mark_troubles(ui, view);
        }
    }

    fn context_menu(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.air else { return };
        if ui.button("New current").clicked() {
            self.start_drawing();
        }
        if ui.add_enabled(self.current.is_some(), Button::new("Ride it").shortcut_text("R")).clicked() {
            self.restart(section);
        }
        if ui.add_enabled(self.points.active().is_some(), Button::new("Delete the selected points")).clicked() {
            self.delete_points(section);
        }
        ui.separator();
    }

    fn home_camera(&self) -> Camera {
        Camera::OVERVIEW
    }

    fn shortcuts(&self) -> Shortcuts {
        &[
            ("1 to 4", "ride, draw, sketch, edit"),
            ("W A S D", "walk and steer"),
            ("E", "jump"),
            ("K", "knock the rider"),
            ("R", "ride the picked current"),
            ("Click", "drop the rider, add a point or pick one"),
            ("Shift+click, drag", "pick several points"),
            ("Enter", "finish drawing"),
            ("Delete", "remove the points"),
        ]
    }

    fn hints(&self) -> Shortcuts {
        match self.tool {
            Tool::Ride => &[
                ("W A S D", "walk"),
                ("E", "jump"),
                ("K", "knock"),
                ("R", "restart"),
                ("Click", "drop the rider"),
                ("1 to 4", "tools"),
            ],
            Tool::Draw => &[("Click", "add a point"), ("Delete", "remove it"), ("Enter", "finish"), ("R", "ride it")],
            Tool::Sketch => &[("Drag", "sketch a current"), ("R", "ride it"), ("1 to 4", "tools")],
            Tool::Edit => &[
                ("Click, Shift+click, drag", "pick points"),
                ("Right drag", "orbit"),
                ("Delete", "remove"),
                ("R", "ride"),
            ],
        }
    }
}
