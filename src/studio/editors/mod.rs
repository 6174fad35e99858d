//! The editors, one for each section, and what the window asks of them.

pub mod aim;
pub mod air;
pub mod blendspace;
pub mod easing;
pub mod hierarchy;
mod joint_tree;
pub mod locomotion;
mod model_panel;

use super::{
    app::Action,
    gamepad::Pad,
    models::Models,
    notices::Notices,
    timeline::Transport,
    viewport::{Camera, Scene, View},
};
use crate::{assets::Asset, preset::Preset};
use eframe::egui::{self, Key, Modifiers, Response, Ui};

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
    /// Makes `character` the model of this section, which is started anew if `afresh`. Otherwise the section keeps its
    /// settings, and the editor stays as it is.
    fn use_model(&mut self, preset: &mut Preset, reference: &str, character: &Asset, afresh: bool);

    /// Catches up with the document. It is called for every editor, whether or not it is shown.
    fn follow(&mut self, shell: &mut Shell<'_>, cause: Cause);

    /// Takes the keys, and moves the preview on.
    fn advance(&mut self, shell: &mut Shell<'_>, keys: &Keys);

    /// Shows the moment `seconds` into the take, or into live input where there is none.
    fn show_moment(&mut self, shell: &mut Shell<'_>, seconds: f64);

    /// Whether a recording or a calculation is under way, during which no undo step is made.
    fn is_busy(&self) -> bool;

    /// Whether something that it shows is still being worked out.
    fn is_calculating(&self) -> bool;

    /// Selects what a problem's path names.
    fn reveal(&mut self, path: &str);

    fn outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>);
    fn inspector(&mut self, ui: &mut Ui, shell: &mut Shell<'_>);
    fn plot(&mut self, ui: &mut Ui, shell: &mut Shell<'_>);
    fn timeline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>);
    fn scene(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Scene;

    /// Draws over the viewport, and takes its clicks.
    fn overlay(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, view: &View, response: &Response);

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
