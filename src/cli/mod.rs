//! The command line. Results go to standard output, and warnings and errors to standard error.

mod character;
mod check;
mod clip;
mod export;
mod fit;
mod gait_set;
mod inspect;
mod lock;
mod measure;
mod model_flags;
mod playing;
mod pose;
mod simulate;
mod slide;
mod window;

pub use window::{OpenWindow, Theme, WindowArgs, WindowError};

use crate::{
    import::{self, FileError, FileKind},
    preset::{Problem, record::Choice},
};
use clap::{
    Parser,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

/// Tune game animation by eye and by measurement, and export presets that play the same in the game.
///
/// With no command, opens the window.
#[derive(Parser)]
#[command(name = "animtune", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: WindowArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Fit the line from velocity to animation speed to a log of samples
    Fit(fit::Args),
    /// List a model's joints and clips
    Inspect(inspect::Args),
    /// Print where a clip puts each joint, root motion included
    Pose(pose::Args),
    /// Read the ground speed of each clip from its feet
    Measure(measure::Args),
    /// Bake the slide out of a clip, into a copy of its model
    Lock(lock::Args),
    /// Make a clip: retarget, trim, loop, mirror or lock one, into a copy of the model
    Clip(clip::Args),
    /// Set a character up: pick and measure its clips, and write a preset that plays it
    Character(character::Args),
    /// Validate presets and bodies, and exit with 1 on an error
    Check(check::Args),
    /// Play a take through the runtime, and print each frame as CSV
    Simulate(simulate::Args),
    /// Play a character through a take, and report how far its feet slide
    Slide(slide::Args),
    /// Write what a game loads
    Export(export::Args),
}

/// Why a command stopped.
#[derive(Debug)]
enum Failure {
    /// Exit status 1.
    Input(String),
    /// Exit status 1, with the cause already printed.
    Reported,
    /// Exit status 2.
    Usage(String),
    /// Whoever was reading the output has stopped, which is no error.
    PipeClosed,
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::Input(format!("the output cannot be written: {error}")),
        }
    }
}

/// Runs the command in the process's arguments. A build without the window passes none.
pub fn run(open_window: Option<OpenWindow>) -> ExitCode {
    let cli = Cli::parse();
    let out = &mut io::BufWriter::new(io::stdout());
    let result = match cli.command {
        None => window::run(cli.window, open_window),
        Some(Command::Fit(args)) => fit::run(&args, out),
        Some(Command::Inspect(args)) => inspect::run(&args, out),
        Some(Command::Pose(args)) => pose::run(&args, out),
        Some(Command::Measure(args)) => measure::run(&args, out),
        Some(Command::Lock(args)) => lock::run(&args, out),
        Some(Command::Clip(args)) => clip::run(&args, out),
        Some(Command::Character(args)) => character::run(&args, out),
        Some(Command::Check(args)) => check::run(&args, out),
        Some(Command::Simulate(args)) => simulate::run(&args, out),
        Some(Command::Slide(args)) => slide::run(&args, out),
        Some(Command::Export(args)) => export::run(&args, out),
    };
    let flushed = out.flush().map_err(Failure::from);
    let (status, message) = match result.and(flushed) {
        Ok(()) | Err(Failure::PipeClosed) => (0, None),
        Err(Failure::Reported) => (1, None),
        Err(Failure::Input(message)) => (1, Some(message)),
        Err(Failure::Usage(message)) => (2, Some(message)),
    };
    message.inspect(|message| say("error", message));
    ExitCode::from(status)
}

fn say(kind: impl Display, message: impl Display) {
    // With standard error closed there is no one left to tell.
    writeln!(io::stderr(), "{kind}: {message}").ok();
}

fn warn(file: &Path, message: impl Display) {
    say("warning", format_args!("{}: {message}", file.display()));
}

/// Warns if a preset or a rig has bytes that are not text.
fn warn_of_text(file: &Path) {
    if let Some(replaced) = import::text::Replaced::in_file(file) {
        warn(file, replaced);
    }
}

/// Prints a preset's problems, and fails if one is an error.
fn report(file: &Path, problems: &[Problem]) -> Result<(), Failure> {
    problems.iter().for_each(|problem| say(problem.severity, format_args!("{}: {problem}", file.display())));
    if problems.iter().any(Problem::is_error) { Err(Failure::Reported) } else { Ok(()) }
}

/// Refuses an output path that would replace one of the command's own inputs.
fn keep_input(input: &Path, output: &Path) -> Result<(), Failure> {
    if crate::document::file::is_same_file(input, output) {
        return Err(
            FileError::new(output, "this is an input of the command, and would be lost; choose another path").into()
        );
    }
    Ok(())
}

/// Refuses to replace a preset, a model or a rig with a file of another kind.
fn keep_other_kinds(output: &Path, writing: FileKind) -> Result<(), Failure> {
    let there =
        output.is_file().then(|| import::read_bytes(output).ok()).flatten().map(|bytes| FileKind::of(output, &bytes));
    let what = match there.filter(|&kind| kind != writing) {
        Some(FileKind::Preset) => "a preset",
        Some(FileKind::Model) => "a model",
        Some(FileKind::Rig) => "XML",
        Some(FileKind::Log) | None => return Ok(()),
    };
    Err(FileError::new(output, format!("this is {what}, and would be lost; choose another path")).into())
}

/// Parses one of a preset's choices by its spelling.
fn choice<C: Choice>() -> impl TypedValueParser<Value = C> {
    let values = C::ALL.iter().map(|&(_, spelling, help)| PossibleValue::new(spelling).help(help));
    PossibleValuesParser::new(values).map(|given| C::ALL.iter().find(|entry| entry.1 == given).unwrap_or(&C::ALL[0]).0)
}

/// What is wrong with a flag's value.
#[derive(Debug, thiserror::Error)]
enum BadValue {
    #[error("use a number from {least} to {most}")]
    NotInRange { least: f64, most: f64 },
    #[error("write it as 1280x720")]
    NoSize,
}

/// Parses a finite number within a range.
fn number_in(range: std::ops::RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, BadValue> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|value| range.contains(value));
        value.ok_or(BadValue::NotInRange { least: *range.start(), most: *range.end() })
    }
}
