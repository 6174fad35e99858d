//! Gamepads, in a build with the `gamepad` feature. Without it, the pad is always at rest.

use eframe::egui;
use glam::Vec2;

/// The first connected gamepad, this frame. A stick's `y` is up.
#[derive(Clone, Copy, Default)]
pub struct Pad {
    pub left: Vec2,
    pub right: Vec2,
    /// Whether the lower face button, or the right trigger, has just been pressed.
    pub jump: bool,
    pub fire: bool,
}

#[derive(Default)]
pub struct Gamepads {
    /// Started on first use. The inner none is a system that has no gamepad support.
    #[cfg(feature = "gamepad")]
    library: Option<Option<gilrs::Gilrs>>,
}

impl Gamepads {
    #[cfg(not(feature = "gamepad"))]
    pub fn poll(&mut self, _: &egui::Context) -> Pad {
        Pad::default()
    }

    #[cfg(feature = "gamepad")]
    pub fn poll(&mut self, ctx: &egui::Context) -> Pad {
        use gilrs::{Axis, Button, EventType, GilrsBuilder};
        let mut pad = Pad::default();
        // The preset's own dead zone is what is being tuned, so the library's is off.
        let start = || GilrsBuilder::new().with_default_filters(false).build().ok();
        let Some(library) = self.library.get_or_insert_with(start) else { return pad };
        while let Some(event) = library.next_event() {
            match event.event {
                EventType::ButtonPressed(Button::South, _) => pad.jump = true,
                EventType::ButtonPressed(Button::RightTrigger | Button::RightTrigger2, _) => pad.fire = true,
                _ => {}
            }
        }
        if let Some((_, gamepad)) = library.gamepads().next() {
            pad.left = Vec2::new(gamepad.value(Axis::LeftStickX), gamepad.value(Axis::LeftStickY));
            pad.right = Vec2::new(gamepad.value(Axis::RightStickX), gamepad.value(Axis::RightStickY));
            // A gamepad's events do not wake the window.
            ctx.request_repaint_after_secs(0.03);
        }
        pad
    }
}
