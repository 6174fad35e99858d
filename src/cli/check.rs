//! `animtune check`

use super::{Failure, report};
use crate::{
    assets::Asset,
    document::{body_file, file},
    import::{FileError, rig, text},
    preset::{Preset, PresetError, Problem},
    runtime::Animator,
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
    /// The presets, rigs as XML, or .body files to validate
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

/// Why a rig was refused. The reader's own error has each line apart from its cause, which `refusal` has not.
fn rig_errors(path: &Path, refusal: FileError) -> Vec<Problem> {
    match text::read(path, "a rig").map(|text| rig::parse(&text)) {
        Ok(Err(error)) => error.into_problems().iter().flat_map(one_to_a_line).collect(),
        _ => vec![Problem::error("", refusal.cause)],
    }
}

/// A message may quote several lines of a rig, and a report has one line for each problem.
fn one_to_a_line(error: &Problem) -> impl Iterator<Item = Problem> {
    let paths = std::iter::once(error.path.as_str()).chain(std::iter::repeat(""));
    paths.zip(error.message.lines()).map(|(path, message)| Problem::error(path, message))
}

fn check_body(path: &Path) -> Vec<Problem> {
    body_file::read(path).err().map(|error| Problem::error("", error.cause)).into_iter().collect()
}

/// A preset's problems; and for an export of a character, what keeps it from playing on the body beside it.
fn with_its_body(preset: &Preset, path: &Path) -> Vec<Problem> {
    let mut problems = problems_of(preset);
    let Some(body) = body_file::beside(preset, path).filter(|_| !problems.iter().any(Problem::is_error)) else {
        return problems;
    };
    match body_file::read(&body).map(|body| Animator::new(preset, &body)) {
        Ok(Ok(_)) => {}
        Ok(Err(PresetError::Invalid(errors))) => problems.extend(errors),
        Ok(Err(error)) => problems.push(Problem::error("character", error.to_string())),
        Err(error) => problems.push(Problem::error("character", error.to_string())),
    }
    problems
}

fn check(path: &Path) -> Vec<Problem> {
    let unreadable = |cause: String| match text::read(path, "a preset").map(|text| Preset::from_json(&text)) {
        // The reader's own error has the place apart from the cause.
        Ok(Err(PresetError::Unreadable(problem))) => problem,
        Ok(Err(PresetError::TooNew { .. })) => Problem::error("version", cause),
        _ => Problem::error("", cause),
    };
    let mut problems = match file::read_preset_or_rig(path) {
        Ok(preset) if file::is_rig(path) => {
            rig::with_lines(&text::read(path, "a rig").unwrap_or_default(), problems_of(&preset))
        }
        Ok(preset) => with_its_body(&preset, path),
        Err(error) if file::is_rig(path) => rig_errors(path, error),
        Err(error) => return vec![unreadable(error.cause)],
    };
    problems.extend(text::Replaced::in_file(path).map(|replaced| Problem::warning("", replaced.to_string())));
    problems
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let mut listed = Vec::new();
    let mut result = Ok(());
    for path in &args.presets {
        let problems = if body_file::is_body(path) { check_body(path) } else { check(path) };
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
