//! The window.

mod actions;
mod app;
mod dashes;
mod editors;
mod gamepad;
mod job;
mod log_source;
mod manual;
mod models;
mod notices;
mod places;
mod probe;
mod selecting;
mod theme;
mod timeline;
mod viewport;
mod widgets;

pub use app::{App, Startup};

use crate::cli::{Theme, WindowArgs, WindowError};
use app::Screenshot;
use eframe::egui;

/// winit has no dropped files on Wayland, so X11 is taken where that is offered too.
#[cfg(all(unix, not(target_os = "macos")))]
fn suit_the_desktop(events: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(events);
    }
}

/// The system's own menu would take Cmd+Q, and quit without asking about unsaved work.
#[cfg(target_os = "macos")]
fn suit_the_desktop(events: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(events, false);
}

#[cfg(not(unix))]
fn suit_the_desktop(_: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {}

/// Runs the window until it closes.
pub fn run(args: WindowArgs) -> Result<(), WindowError> {
    let screenshot = args.screenshot.map(|path| Screenshot::new(path, args.at.unwrap_or(0.0)));
    let outcome = screenshot.as_ref().map(Screenshot::outcome);
    // A picture must not depend on the last session, nor leave anything for the next.
    let folders = directories::ProjectDirs::from("", "", "animtune").filter(|_| screenshot.is_none());
    let state_folder = folders.map(|folders| folders.data_local_dir().to_owned());
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_title("animtune")
            .with_app_id("animtune")
            .with_inner_size(args.size.unwrap_or([1280.0, 720.0]))
            .with_min_inner_size([640.0, 480.0])
            .with_clamp_size_to_monitor_size(screenshot.is_none())
            .with_drag_and_drop(true),
        depth_buffer: 24,
        event_loop_builder: Some(Box::new(suit_the_desktop)),
        persist_window: state_folder.is_some() && args.size.is_none(),
        // An empty path is a store that holds nothing.
        persistence_path: Some(state_folder.as_ref().map_or_else(Default::default, |folder| folder.join("window.ron"))),
        ..Default::default()
    };
    let startup = Startup { files: args.files, section: args.section, state_folder, native_dialogs: true };
    let create = |creation: &eframe::CreationContext<'_>| {
        let ctx = &creation.egui_ctx;
        args.theme
            .inspect(|&theme| ctx.set_theme(if theme == Theme::Dark { egui::Theme::Dark } else { egui::Theme::Light }));
        probe::install(ctx);
        let mut app = App::new(creation, startup);
        app.screenshot = screenshot;
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native("animtune", options, Box::new(create))
        .map_err(|error| WindowError::CannotOpen(error.to_string()))?;
    match outcome.map(|outcome| outcome.get().cloned()) {
        Some(None) => Err(WindowError::BadFile("the window was closed before its picture was taken".to_owned())),
        Some(Some(result)) => result,
        None => Ok(()),
    }
}
