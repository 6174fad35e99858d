//! The editors, one for each section, and what the window asks of them.

mod aim;
mod air;
mod blendspace;
mod character;
mod clip_picker;
mod easing;
mod hierarchy;
mod joint_tree;
mod locomotion;
mod model_panel;
mod workshop;

use super::{
    actions::Action,
    gamepad::Pad,
    log_source::Arrival,
    models::Models,
    notices::Notices,
    timeline::{AnyDeck, Transport},
    viewport::{Camera, Scene, View},
};
use crate::{
    assets::Asset,
    playback::script::Cells,
    preset::{Preset, Section},
};
use eframe::egui::{self, Key, Modifiers, Response, Ui};
use std::path::Path;

/// The one list of sections in this layer.
fn new_editor(section: Section) -> Box<dyn Editor> {
    match section {
        Section::Locomotion => Box::<locomotion::Lab>::default(),
        Section::Aim => Box::<aim::AimEditor>::default(),
        Section::Blendspace => Box::<blendspace::BlendspaceEditor>::default(),
        Section::Air => Box::<air::AirEditor>::default(),
        Section::Hierarchy => Box::<hierarchy::HierarchyEditor>::default(),
        Section::Easing => Box::<easing::EasingEditor>::default(),
        Section::Character => Box::<character::CharacterEditor>::default(),
    }
}

/// Every editor, in the order of the sections. Each keeps its state while another is shown.
pub struct Editors {
    of_sections: Vec<Box<dyn Editor>>,
    workshop: workshop::Workshop,
}

impl Default for Editors {
    fn default() -> Self {
        Self { of_sections: Section::all().map(new_editor).collect(), workshop: Default::default() }
    }
}

impl Editors {
    pub fn get(&mut self, section: Section) -> &mut dyn Editor {
        &mut *self.of_sections[section as usize]
    }

    /// The Workshop tab, working on the model of `section`.
    pub fn workshop(&mut self, section: Section) -> &mut dyn Editor {
        self.workshop.section = section;
        &mut self.workshop
    }

    pub fn all(&mut self) -> impl Iterator<Item = &mut (dyn Editor + 'static)> {
        self.of_sections.iter_mut().map(Box::as_mut).chain([&mut self.workshop as &mut dyn Editor])
    }
}

/// What an editor may read and change. It changes the preset directly; the window keeps the history.
pub struct Shell<'a> {
    pub ctx: &'a egui::Context,
    pub preset: &'a mut Preset,
    pub models: &'a mut Models,
    pub notices: &'a mut Notices,
    pub transport: &'a mut Transport,
    pub actions: &'a mut Vec<Action>,
}

/// Why the document differs from what an editor last saw.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The user changed it, so whatever derives from the change belongs in the same undo step.
    Edit,
    /// It was opened, undone or redone, and must stay exactly as it is.
    History,
}

/// This frame's keyboard, which is silent while a text field or a dialog has it.
#[derive(Default)]
pub struct Keys {
    /// Presses and repeats, by their place on the keyboard, so that 1 to 4 and A and D work in any layout.
    pub pressed: Vec<(Key, Modifiers)>,
    pub held: Vec<Key>,
    pub pasted: Option<String>,
    pub pad: Pad,
}

impl Keys {
    pub fn was_pressed(&self, key: Key) -> bool {
        self.pressed.iter().any(|pressed| pressed.0 == key)
    }

    /// Whether a key is held, or was tapped within the frame.
    pub fn is_down(&self, key: Key) -> bool {
        self.held.contains(&key) || self.was_pressed(key)
    }

    /// −1, 0 or 1 for a pair of keys.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.is_down(positive)) - f32::from(self.is_down(negative))
    }
}

pub trait Editor {
    /// The section has been given a model, and was started anew if `afresh`.
    fn model_changed(&mut self, asset: &Asset, afresh: bool);

    /// Catches up with the document. It is called for every editor, whether or not it is shown.
    fn follow(&mut self, shell: &mut Shell<'_>, cause: Cause);

    /// Takes the keys, and moves the preview on.
    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys);

    /// What plays its section, once that has settings that play.
    fn deck(&mut self) -> Option<&mut dyn AnyDeck>;

    /// The input as its controls stand, for showing a moment of a section that has no take.
    fn resting_input(&mut self, preset: &Preset) -> Cells;

    /// Whether what derives from the last edit is still on its way, and belongs in the same undo step.
    fn is_mid_edit(&self) -> bool {
        false
    }

    /// Whether something that it shows is still being worked out.
    fn is_calculating(&self) -> bool {
        false
    }

    /// Selects what a problem's path names.
    fn reveal(&mut self, _path: &str) {}

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>);
    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>);
    fn plot(&mut self, ui: &mut Ui, shell: &mut Shell<'_>);

    fn scene(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Scene;

    /// Adds to the start of the timeline.
    fn before_timeline(&mut self, _ui: &mut Ui, _preset: &Preset) {}

    /// The user has scrubbed the take, or started or stopped a recording.
    fn timeline_used(&mut self) {}

    /// Shows its slow work in the status bar, whether or not the editor is shown.
    fn show_progress(&mut self, _ui: &mut Ui) {}

    /// Adds buttons that start the section with no model, to the tab of a preset that lacks it.
    fn offer_blank_start(&mut self, _ui: &mut Ui, _preset: &mut Preset) {}

    /// Takes in a log that was opened or pasted.
    fn receive_log(&mut self, _shell: &mut Shell<'_>, _arrival: Arrival, _replace: bool) {}

    /// Takes a file that it asked for, such as a board or a level. One that is there may be replaced only if `may_replace`.
    fn file_chosen(&mut self, _shell: &mut Shell<'_>, _path: &Path, _may_replace: bool) {}

    /// Draws over the viewport, and takes its clicks.
    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response);

    /// Adds its own items to the top of the viewport's menu.
    fn context_menu(&mut self, _ui: &mut Ui, _shell: &mut Shell<'_>) {}

    /// The point of view that suits what is shown. The camera goes there whenever this changes.
    fn home_camera(&self) -> Camera {
        Camera::SIDE
    }

    /// All of this editor's keys, for Help.
    fn shortcuts(&self) -> Shortcuts;

    /// Those that matter with the present tool, the most useful first.
    fn hints(&self) -> Shortcuts;
}

/// Keys, each with what it does.
pub type Shortcuts = &'static [(&'static str, &'static str)];

/// The number in the first `list[…]` of a problem's path.
fn index_in(path: &str, list: &str) -> Option<usize> {
    path.split_once(&format!("{list}["))?.1.split_once(']')?.0.parse().ok()
}

/// Lays `add` out in a corner of the viewport, on a card.
fn corner(ui: &mut Ui, view: &View, align: egui::Align2, add: impl FnOnce(&mut Ui)) {
    let layout = match (align.y(), align.x()) {
        (egui::Align::Max, x) => egui::Layout::bottom_up(x),
        (_, x) => egui::Layout::top_down(x),
    };
    let mut child = ui
        .new_child(egui::UiBuilder::new().id_salt(format!("{align:?}")).max_rect(view.rect.shrink(8.0)).layout(layout));
    child.set_clip_rect(view.rect);
    super::widgets::card(ui).show(&mut child, add);
}

/// One of the ways to start a section that the preset lacks.
pub fn start_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(egui::Button::new(text).min_size(egui::vec2(220.0, 28.0)))
}
