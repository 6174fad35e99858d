//! The command that opens the window.

use super::{BadValue, Failure, choice, number_in};
use crate::preset::{Section, Take};
use std::path::PathBuf;

/// Runs the window until it closes.
pub type OpenWindow = fn(WindowArgs) -> Result<(), WindowError>;

#[derive(Clone, Debug)]
pub enum WindowError {
    /// The display or OpenGL refused.
    CannotOpen(String),
    /// A screenshot's input could not be read, or its picture could not be written.
    BadFile(String),
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct WindowArgs {
    /// Presets, models or sample logs to open
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The editor to show first
    #[arg(long, value_name = "NAME", value_parser = choice::<Section>())]
    pub section: Option<Section>,
    /// Save a picture of the whole window, and exit
    #[arg(long, value_name = "OUT.png")]
    pub screenshot: Option<PathBuf>,
    /// The moment of the take that the picture shows
    #[arg(long, value_name = "SECONDS", requires = "screenshot", value_parser = number_in(0.0..=Take::LONGEST_SECONDS))]
    pub at: Option<f64>,
    /// The window's size in points
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    pub size: Option<[f32; 2]>,
    /// The window's colours
    #[arg(long)]
    pub theme: Option<Theme>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Theme {
    Dark,
    Light,
}

fn size(text: &str) -> Result<[f32; 2], BadValue> {
    let (width, height) = text.split_once('x').ok_or(BadValue::NoSize)?;
    Ok([number_in(640.0..=8192.0)(width)? as f32, number_in(480.0..=8192.0)(height)? as f32])
}

const COMMANDS: &str = "these commands need no window: fit, inspect, pose, measure, lock, clip, character, check, simulate, slide, export (see animtune --help)";

pub(super) fn run(args: WindowArgs, open: Option<OpenWindow>) -> Result<(), Failure> {
    let is_word = |file: &&PathBuf| !file.exists() && file.to_string_lossy().chars().all(char::is_alphabetic);
    if let Some(word) = args.files.first().filter(is_word) {
        return Err(Failure::Usage(format!("{word:?} is neither a command nor a file; {COMMANDS}")));
    }
    let open = open.ok_or_else(|| Failure::Usage(format!("this build has no window; {COMMANDS}")))?;
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(Failure::Input(format!("there is no display to open the window on; {COMMANDS}")));
    }
    open(args).map_err(|error| match error {
        WindowError::CannotOpen(cause) => {
            Failure::Input(format!("the window cannot open on this display: {cause}; {COMMANDS}"))
        }
        WindowError::BadFile(cause) => Failure::Input(cause),
    })
}
