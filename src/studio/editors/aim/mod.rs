//! The aim editor: scrubs a sweep, fires through the virtual cursor, and mixes tracks with masks.

mod inspector;
mod layers;
mod plot;
mod range;
mod stage;
mod survey;

use super::{Cause, Editor, Keys, Shell, Shortcuts, index_in, joint_tree::JointTree};
use crate::{
    assets::{Asset, StagedModel},
    playback::{deck::Deck, script::Cells},
    preset::{Aim, Preset},
    runtime::{AimOutput, Controller},
    sections::aim::{preview as aim, preview::Aimer},
    studio::{
        job::Latest,
        timeline::AnyDeck,
        viewport::{Scene, View},
    },
};
use eframe::egui::{Key, Response, Ui};
use glam::{Vec2, Vec3};
use range::Range;
use survey::Survey;

/// What the pointer does in the viewport.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Shoot,
    Mask,
    Muzzle,
}

/// What live input aims at.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    /// A point of the play plane, from the pointer.
    Point(Vec3),
    /// A direction from the head, along the plane and up, from the dial or a stick.
    Direction(Vec2),
}

pub struct AimEditor {
    deck: Option<Deck<Aimer>>,
    staged: Option<StagedModel>,
    surveyor: Latest<(Aim, Option<StagedModel>), Survey>,
    range: Range,
    tool: Tool,
    goal: Goal,
    /// Whether the character moves forward by itself, and how fast, in metres a second.
    keep_moving: bool,
    speed: Option<f64>,
    /// Asked for by on-screen controls since the last frame.
    pushed: f32,
    jump: bool,
    pad_stick: Vec2,
    from_muzzle: bool,
    layer: usize,
    tree: JointTree,
    /// The path of a problem that was clicked, until the panels have shown it.
    revealed: Option<String>,
}

impl Default for AimEditor {
    fn default() -> Self {
        Self {
            deck: None,
            staged: None,
            surveyor: Latest::default(),
            range: Range::default(),
            tool: Tool::default(),
            goal: Goal::Direction(Vec2::X),
            keep_moving: false,
            speed: None,
            pushed: 0.0,
            jump: false,
            pad_stick: Vec2::ZERO,
            from_muzzle: false,
            layer: 0,
            tree: JointTree::default(),
            revealed: None,
        }
    }
}

impl AimEditor {
    fn aimer(&self) -> Option<&Aimer> {
        self.deck.as_ref().map(Deck::performer)
    }

    fn output(&self) -> AimOutput {
        self.aimer().map(|aimer| aimer.controller().output().clone()).unwrap_or_default()
    }

    /// The speed at which the moving clip plays as it was made.
    fn natural_speed(&self, section: &Aim) -> f64 {
        let motion = self.staged.as_ref().and_then(|staged| staged.asset.motion_named(&section.move_clip));
        crate::math::rounding::rounded(
            section.stride / motion.map_or(1.0, |motion| f64::from(motion.clip.duration()).max(0.1)),
            3,
        )
    }

    fn go_live(&mut self) {
        self.deck.iter_mut().for_each(Deck::go_live);
    }

    fn aim_at(&mut self, goal: Goal) {
        self.goal = goal;
        self.go_live();
    }

    /// Aims at an angle from straight up, on the side that the character faces.
    fn aim_degrees(&mut self, degrees: f32) {
        let (sin, cos) = degrees.clamp(0.0, 180.0).to_radians().sin_cos();
        self.aim_at(Goal::Direction(Vec2::new(
            sin.max(0.0) * if self.output().facing < 0.0 { -1.0 } else { 1.0 },
            cos,
        )));
    }

    /// Aims at the angle that shows a frame of the sweep, or the nearest frame that any angle shows.
    fn aim_frame(&mut self, frame: f32) {
        let Some(controller) = self.aimer().map(Aimer::controller) else { return };
        let gap = |tenths: &u16| (controller.frame_at(f32::from(*tenths) / 10.0) - frame).abs();
        let tenths = (0..=1800).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(900);
        self.aim_degrees(f32::from(tenths) / 10.0);
    }

    fn aim_stick(&mut self, stick: Vec2) {
        if self.aimer().is_some_and(|aimer| aimer.controller().target_from_stick(Vec3::ZERO, stick).is_some()) {
            self.aim_at(Goal::Direction(stick.normalize()));
        }
    }

    fn choose_tool(&mut self, tool: Tool) {
        self.tool = tool;
        // A handle is hard to catch on a character that moves.
        if tool != Tool::Shoot {
            self.keep_moving = false;
            self.aim_degrees(if self.deck.as_ref().is_some_and(Deck::is_live) { self.output().degrees } else { 90.0 });
        }
    }

    fn live_input(&mut self, section: &Aim, push: f32) -> [Option<f32>; aim::CHANNELS] {
        let mut cells = [None; aim::CHANNELS];
        let target = match self.goal {
            Goal::Point(point) => Some(point),
            Goal::Direction(direction) => {
                self.aimer().and_then(|aimer| aimer.controller().target_from_stick(aimer.input().head, direction))
            }
        };
        target.inspect(|target| cells[aim::TARGET].copy_from_slice(&target.to_array().map(Some)));
        let push = if push == 0.0 && self.keep_moving { 1.0 } else { push };
        cells[aim::SPEED] = Some(push * self.speed.unwrap_or_else(|| self.natural_speed(section)) as f32);
        cells[aim::JUMP] = std::mem::take(&mut self.jump).then_some(1.0);
        cells
    }

    fn take_keys(&mut self, keys: &Keys, section: &Aim) -> f32 {
        for &(key, modifiers) in &keys.pressed {
            let degrees = self.output().degrees.round();
            let step = if modifiers.shift { 5.0 } else { 1.0 };
            match key {
                Key::Num1 => self.choose_tool(Tool::Shoot),
                Key::Num2 => self.choose_tool(Tool::Mask),
                Key::Num3 => self.choose_tool(Tool::Muzzle),
                Key::ArrowUp => self.aim_degrees(degrees - step),
                Key::ArrowDown => self.aim_degrees(degrees + step),
                Key::M => self.from_muzzle = !self.from_muzzle,
                _ => {}
            }
        }
        self.pad_stick = keys.pad.right;
        self.aim_stick(keys.pad.right);
        self.jump |= keys.was_pressed(Key::W) || keys.pad.jump;
        if keys.was_pressed(Key::Enter) || keys.pad.fire {
            self.range.pull_trigger();
        }
        let by_pad = if f64::from(keys.pad.left.x.abs()) > section.dead_zone { keys.pad.left.x } else { 0.0 };
        (std::mem::take(&mut self.pushed) + keys.axis(Key::A, Key::D) + by_pad).clamp(-1.0, 1.0)
    }
}

impl Editor for AimEditor {
    fn model_changed(&mut self, _: &Asset, afresh: bool) {
        if afresh {
            *self = Self::default();
        }
    }

    fn follow(&mut self, shell: &mut Shell<'_>, _: Cause) {
        let Some(section) = &shell.preset.aim else {
            return *self = Self::default();
        };
        let staging = section.authoring.staging.clone();
        self.staged = shell.models.get(&section.model()).map(|character| StagedModel { asset: character, staging });
        self.layer = self.layer.min(section.layers.len().saturating_sub(1));
        let setup = (section.without_authoring(), self.staged.clone());
        Deck::follow(&mut self.deck, &setup, &section.authoring.take);
        self.surveyor.follow(shell.ctx, setup, Survey::of);
    }

    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys) {
        let Some(section) = &shell.preset.aim else { return };
        let push = self.take_keys(keys, section);
        if push != 0.0 || self.jump {
            self.go_live();
        }
        let (input, before) = (self.live_input(section, push), self.output());
        let Some(deck) = &mut self.deck else { return };
        let seconds = shell.transport.drive(shell.ctx, deck, &input);
        let (aimer, output) = (deck.performer(), deck.performer().controller().output());
        if !deck.is_live() {
            // Going live goes on from the take's aim.
            self.goal =
                Goal::Direction(Vec2::new(output.direction.dot(aimer.controller().forward), output.direction.y));
        } else if (output.degrees - before.degrees).abs() > 1e-3 {
            // A direction is taken from the head, which the new aim has just moved.
            shell.ctx.request_repaint();
        }
        let height = self.staged.as_ref().map_or(1.8, |staged| staged.asset.size_in_metres(&staged.staging).y);
        self.range.advance(aimer, self.from_muzzle, height, seconds as f32);
    }

    fn deck(&mut self) -> Option<&mut dyn AnyDeck> {
        Some(self.deck.as_mut()?)
    }

    fn resting_input(&mut self, preset: &Preset) -> Cells {
        preset.aim.as_ref().map(|section| self.live_input(section, 0.0).to_vec()).unwrap_or_default()
    }

    fn is_calculating(&self) -> bool {
        self.surveyor.is_busy()
    }

    fn reveal(&mut self, path: &str) {
        self.layer = index_in(path, "layers").unwrap_or(self.layer);
        self.revealed = Some(path.to_owned());
        if path.contains("layers") {
            self.choose_tool(Tool::Mask);
        } else if path.contains("muzzle") || path.contains("head_joint") {
            self.choose_tool(Tool::Muzzle);
        } else {
            self.choose_tool(Tool::Shoot);
        }
    }

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        self.show_outline(ui, shell);
    }

    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        shell.preset.aim.iter_mut().for_each(|section| self.show_inspector(ui, section));
    }

    fn plot(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        shell.preset.aim.iter().for_each(|section| self.show_plots(ui, section));
    }

    fn before_timeline(&mut self, ui: &mut Ui, preset: &Preset) {
        if let Some(section) = &preset.aim {
            self.sweep_scrubber(ui, section);
        }
    }

    fn scene(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Scene {
        shell.preset.aim.as_ref().and_then(|section| self.describe_scene(ui, section)).unwrap_or_default()
    }

    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response) {
        self.show_overlay(ui, shell, view, response);
    }

    fn shortcuts(&self) -> Shortcuts {
        &[
            ("1 / 2 / 3", "shoot, mask, muzzle"),
            ("Click", "aim and fire, or pick a joint"),
            ("Enter", "fire"),
            ("Up / Down", "aim"),
            ("A / D", "run"),
            ("W", "jump"),
            ("M", "fire from the muzzle"),
        ]
    }

    fn hints(&self) -> Shortcuts {
        match self.tool {
            Tool::Mask => &[("Click", "pick a joint"), ("Up / Down", "aim"), ("1 / 2 / 3", "shoot, mask, muzzle")],
            Tool::Muzzle => {
                &[("Drag", "the muzzle's handles"), ("Up / Down", "aim"), ("1 / 2 / 3", "shoot, mask, muzzle")]
            }
            Tool::Shoot => &[
                ("Click", "aim and fire"),
                ("A / D", "run"),
                ("W", "jump"),
                ("Up / Down", "aim"),
                ("M", "fire from the muzzle"),
                ("1 / 2 / 3", "shoot, mask, muzzle"),
                ("Enter", "fire"),
            ],
        }
    }
}
