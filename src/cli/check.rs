//! `animtune check`

use super::{Failure, report};
use crate::{
    assets::Asset,
    document::file,
    import::{rig, text},
    preset::{Preset, PresetError, Problem},
    sections::problems,
};
use serde_json::json;
use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The presets, or rigs as XML, to validate
    #[arg(required = true, value_name = "PRESET")]
    presets: Vec<PathBuf>,
    /// Print the problems as JSON
    #[arg(long)]
    json: bool,
}

/// Every problem of a preset, with its models read from disk.
pub(super) fn problems_of(preset: &Preset) -> Vec<Problem> {
    problems::all(preset, |reference| Some(Asset::load(reference).map(Arc::new)))
}

/// A rig's errors, one to a line of the cause, each with its place apart.
fn rig_errors(cause: &str) -> Vec<Problem> {
    let error = |told: &str| match told.split_once(": ").filter(|_| told.starts_with("line ")) {
        Some((line, message)) => Problem::error(line, message),
        None => Problem::error("", told),
    };
    cause.lines().map(error).collect()
}

fn check(path: &Path) -> Vec<Problem> {
    let unreadable = |cause: String| match text::read(path, "a preset").map(|text| Preset::from_json(&text)) {
        // The reader's own error has the place apart from the cause.
        Ok(Err(PresetError::Unreadable(problem))) => problem,
        Ok(Err(PresetError::TooNew { .. })) => Problem::error("version", cause),
        _ => Problem::error("", cause),
    };
    match file::read_preset_or_rig(path) {
        Ok(preset) if file::is_rig(path) => {
            rig::with_lines(&text::read(path, "a rig").unwrap_or_default(), problems_of(&preset))
        }
        Ok(preset) => problems_of(&preset),
        Err(error) if file::is_rig(path) => rig_errors(&error.cause),
        Err(error) => vec![unreadable(error.cause)],
    }
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let mut listed = Vec::new();
    let mut result = Ok(());
    for path in &args.presets {
        let problems = check(path);
        let verdict = report(path, &problems);
        if !args.json && verdict.is_ok() {
            writeln!(out, "{}: ok", path.display())?;
        }
        result = result.and(verdict);
        listed.extend(problems.into_iter().map(|Problem { severity, path: place, message }| {
            json!({ "file": path.to_string_lossy(), "severity": severity, "path": place, "message": message })
        }));
    }
    if args.json {
        writeln!(out, "{:#}", json!({ "problems": listed }))?;
    }
    result
}
