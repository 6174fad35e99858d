//! The keyboard: the window's own shortcuts, and what is left for the editor.

use super::{App, Dialog};
use crate::studio::{
    actions::{Action, Purpose},
    editors::Keys,
    gamepad::Gamepads,
};
use eframe::egui::{Event, Key, KeyboardShortcut, Modifiers};

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn command_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// A menu item: its text, its shortcut and what it does.
pub(super) type Command = (&'static str, KeyboardShortcut, fn() -> Action);

pub(super) const NEW: Command = ("New", command(Key::N), || Action::New);
pub(super) const OPEN: Command = ("Open…", command(Key::O), || Action::Pick(Purpose::Open));
pub(super) const SAVE: Command = ("Save", command(Key::S), || Action::Save);
pub(super) const SAVE_AS: Command = ("Save As…", command_shift(Key::S), || Action::Pick(Purpose::SaveAs));
pub(super) const EXPORT: Command = ("Export…", command(Key::E), || Action::Export(None));
pub(super) const QUIT: Command = ("Quit", command(Key::Q), || Action::Quit);
pub(super) const UNDO: Command = ("Undo", command(Key::Z), || Action::Undo);
pub(super) const REDO: Command = ("Redo", command_shift(Key::Z), || Action::Redo);
const REDO_AS_ON_WINDOWS: Command = ("Redo", command(Key::Y), || Action::Redo);

pub(super) const COMMANDS: [Command; 9] = [NEW, OPEN, SAVE, SAVE_AS, EXPORT, QUIT, UNDO, REDO, REDO_AS_ON_WINDOWS];

/// Keys that work in every editor, beyond those in the menus.
pub(super) const GENERAL: [(&str, &str); 10] = [
    ("Space", "play or pause"),
    ("Left / Right", "one frame back or on"),
    ("F", "frame the selection"),
    ("Drag", "orbit, as a right drag always does"),
    ("Shift+drag", "pan, as a middle drag always does"),
    ("Scroll, pinch", "zoom"),
    ("Right click", "the viewport's menu"),
    ("Alt+1, 3, 7", "front, right, top; Shift reverses"),
    ("Alt+5, Alt+0", "orthographic, the usual view"),
    ("Alt+P", "fold the plots away"),
];

#[derive(Default)]
pub(super) struct Keyboard {
    held: Vec<Key>,
    gamepads: Gamepads,
    /// Whether a text field had the focus as the last frame ended. Escape and Enter end an edit before it is asked.
    was_typing: bool,
    /// What a menu has pressed, for the editor's next frame.
    from_menu: Option<Key>,
}

impl Keyboard {
    pub fn press(&mut self, key: Key) {
        self.from_menu = Some(key);
    }
}

impl App {
    /// Acts on the window's shortcuts, and gives the other keys.
    pub(super) fn take_keys(&mut self) -> Keys {
        let ctx = self.ctx.clone();
        let is_typing = std::mem::take(&mut self.keyboard.was_typing) || ctx.text_edit_focused();
        if is_typing || self.dialog.is_some() || !ctx.input(|input| input.focused) {
            self.keyboard.held.clear();
        }
        if is_typing || self.dialog.is_some() {
            return Keys::default();
        }
        // Space and Enter belong to a button that Tab has reached, and the arrows to a slider.
        let is_taken = |key: Key| {
            ctx.egui_wants_keyboard_input() && [Key::Space, Key::Enter, Key::ArrowLeft, Key::ArrowRight].contains(&key)
        };
        let mut keys = Keys::default();
        keys.pressed.extend(self.keyboard.from_menu.take().map(|key| (key, Modifiers::NONE)));
        for event in ctx.input(|input| input.events.clone()) {
            let (key, physical_key, pressed, repeat, modifiers) = match event {
                Event::Key { key, physical_key, pressed, repeat, modifiers } => {
                    (key, physical_key, pressed, repeat, modifiers)
                }
                Event::Paste(text) => {
                    keys.pasted = Some(text);
                    continue;
                }
                _ => continue,
            };
            let placed = physical_key.unwrap_or(key);
            self.keyboard.held.retain(|held| *held != placed);
            if pressed && modifiers.command {
                let found = COMMANDS.iter().find(|(_, shortcut, _)| {
                    shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
                });
                self.actions.extend(found.map(|command| command.2()));
            } else if pressed && modifiers.alt {
                if !repeat {
                    self.press_view_key(placed, modifiers.shift);
                }
            } else if pressed && !is_taken(key) {
                self.keyboard.held.push(placed);
                let is_toggle =
                    [Key::Space, Key::Enter, Key::Num9, Key::C, Key::M, Key::K, Key::R, Key::X].contains(&placed);
                match key {
                    _ if repeat && is_toggle => {}
                    Key::Space => self.transport.playing = !self.transport.playing,
                    Key::ArrowLeft => self.transport.step(-1),
                    Key::ArrowRight => self.transport.step(1),
                    Key::F => {
                        self.viewport.camera.frame();
                        keys.pressed.push((key, modifiers));
                    }
                    Key::F1 => self.dialog = Some(Dialog::Shortcuts),
                    _ => keys.pressed.push((placed, modifiers)),
                }
            }
        }
        keys.held = self.keyboard.held.clone();
        keys.pad = self.keyboard.gamepads.poll(&ctx);
        keys
    }

    /// Call when the frame's widgets have all run.
    pub(super) fn note_typing(&mut self) {
        self.keyboard.was_typing = self.ctx.text_edit_focused();
    }
}
