//! `animtune fit`

use super::{Failure, check::problems_of, choice, keep_input, keep_other_kinds, say, warn, warn_of_text};
use crate::{
    analysis::fit::{Fit, Piece, fit_log},
    document::file,
    export::{
        equation::{figure, formula},
        plot,
    },
    import::{
        self, Decimal, FileError, FileKind,
        log::{self, Log, LogError, LogOptions, Pick, UpAxis},
    },
    preset::{FitModel, Locomotion, LocomotionKind, Preset, RateUnit, SpeedUnit},
    sections::locomotion::edits as locomotion,
};
use serde_json::json;
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// CSV, TSV, xlsx, JSON, JSON Lines, or a game's log with key=value lines
    log: PathBuf,
    /// The shape to fit
    #[arg(long, default_value = "auto", value_parser = choice::<FitModel>())]
    model: FitModel,
    /// Write the line and its samples into this preset, keeping the rest of it
    #[arg(short, long, value_name = "PRESET")]
    output: Option<PathBuf>,
    /// Draw the samples, the line and the residuals
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The column of velocities, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    velocity_column: Option<String>,
    /// The column of animation speeds, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    rate_column: Option<String>,
    /// What the log's velocities are in, where it does not say
    #[arg(long, value_name = "UNIT", value_parser = choice::<SpeedUnit>())]
    speed_unit: Option<SpeedUnit>,
    /// What the log's animation speeds are in, where it does not say
    #[arg(long, value_name = "UNIT", value_parser = choice::<RateUnit>())]
    rate_unit: Option<RateUnit>,
    /// The log's decimal mark, where it is ambiguous
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The part of a vector that is not speed over the ground, where the guess is wrong
    #[arg(long, alias = "up-axis", value_name = "AXIS", ignore_case = true)]
    up: Option<UpAxis>,
    /// Read only the rows of this group, as in character=Player
    #[arg(long, value_name = "COLUMN=VALUE")]
    group: Vec<Pick>,
}

/// A character seldom goes faster than this in m/s.
const FASTEST_METRES_PER_SECOND: f64 = 60.0;

/// What has been said on standard error, kept for the JSON.
#[derive(Default)]
struct Remarks {
    warnings: Vec<String>,
    notes: Vec<String>,
}

impl Remarks {
    fn warn(&mut self, file: &Path, warning: String) {
        warn(file, &warning);
        self.warnings.push(warning);
    }

    fn note(&mut self, file: &Path, note: String) {
        say("note", format_args!("{}: {note}", file.display()));
        self.notes.push(note);
    }
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    [&args.output, &args.plot].into_iter().flatten().try_for_each(|output| keep_input(&args.log, output))?;
    args.plot.iter().try_for_each(|path| keep_other_kinds(path, FileKind::Log))?;
    let mut log = read_log(args)?;
    let mut remarks = Remarks::default();
    remark_on_log(args, &log, &mut remarks);

    let title = import::stem(&args.log);
    let mut preset = match args.output.as_ref().filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)) {
        Some(path) => file::read_preset(path)?,
        None => Preset { name: title.clone(), ..Preset::default() },
    };
    args.output.iter().for_each(|path| warn_of_text(path));
    let is_new = preset.locomotion.is_none();
    let section = preset.locomotion.get_or_insert_default();
    let was_gait_set = section.kind == LocomotionKind::Gaits;
    locomotion::respell_clips(&mut log, section, None);
    let fit = fit_log(&log, args.model, &section.clip).map_err(|error| FileError::new(&args.log, error))?;
    for warning in fit.log_warnings(&log) {
        remarks.warn(&args.log, warning);
    }
    if args.model != FitModel::Auto && args.model != fit.model {
        say("note", format_args!("{}: each clip has a {} fit of its own", args.log.display(), args.model));
    }

    // Only a file needs the samples, which take three times the memory of the log.
    if args.output.is_some() || args.plot.is_some() {
        locomotion::replace_samples(section, &log);
    } else {
        locomotion::adopt_units(section, &log);
    }
    log.readings = Vec::new();
    section.authoring.fit = args.model;
    locomotion::adopt_fit(section, &fit);
    section.kind = LocomotionKind::Line;
    if is_new {
        locomotion::suit_thresholds(section);
        section.authoring.take = locomotion::sweep(section).into();
    }

    let section = section.clone();
    if let Some(path) = &args.plot {
        file::write_bytes(path, plot::svg(&section, &fit, &title).as_bytes())?;
    }
    if let Some(path) = &args.output {
        file::write_preset(&preset, path)?;
        if was_gait_set {
            let note = "its gait set is turned off, and this line plays instead; the set is kept, and plays again \
                        with locomotion.kind set to \"gaits\"";
            remarks.note(path, note.to_owned());
        }
        let is_fast = section.segments.iter().any(|segment| segment.to > FASTEST_METRES_PER_SECOND);
        if is_new && log.speed_unit.is_none() && is_fast {
            say("note", "velocities this high are seldom in m/s; if they are in cm/s, add --speed-unit cm/s");
        }
        // The samples' own doubts have been told already.
        for problem in problems_of(&preset).iter().filter(|problem| !problem.path.contains("samples")) {
            warn(path, problem);
        }
    }
    if args.json {
        writeln!(out, "{:#}", to_json(&fit, &section, &log, &remarks))?;
    } else {
        describe(&fit, &section, out)?;
    }
    Ok(())
}

fn remark_on_log(args: &Args, log: &Log, remarks: &mut Remarks) {
    if let Some(keys) = log.keys.as_ref().filter(|_| !args.json) {
        say("note", format_args!("{}: read the {keys}", args.log.display()));
    }
    for warning in log.warnings() {
        remarks.warn(&args.log, warning);
    }
    for grouping in &log.groupings {
        if let (Some(doubt), Some(commonest)) = (&grouping.doubt, grouping.values.first()) {
            let pick = format!("{}={commonest}", grouping.column);
            remarks.warn(&args.log, format!("{doubt}; pick one, as with --group {pick:?}"));
        }
    }
    for note in &log.notes {
        remarks.note(&args.log, note.clone());
    }
    if let Some(note) = log.vector_note() {
        let mend = if args.up.is_none() { "; --up chooses the up axis" } else { "" };
        remarks.note(&args.log, format!("{note}{mend}"));
    } else if args.up.is_some() {
        remarks.note(&args.log, "the velocities are not vectors, so --up changes nothing".to_owned());
    }
}

fn to_json(fit: &Fit, section: &Locomotion, log: &Log, remarks: &Remarks) -> serde_json::Value {
    let segment = |Piece { segment, samples, slope_error, intercept_error }: &Piece| {
        json!({
            "from": segment.from, "to": segment.to, "slope": segment.slope, "intercept": segment.intercept, "clip": segment.clip,
            "samples": samples, "slope_error": slope_error, "intercept_error": intercept_error,
        })
    };
    let groups = log.groupings.iter().map(|grouping| json!({ "column": grouping.column, "values": grouping.values }));
    json!({
        "model": fit.model, "samples": fit.samples, "r_squared": fit.r_squared,
        "segments": fit.pieces.iter().map(segment).collect::<Vec<_>>(),
        "speed_unit": section.speed_unit, "rate_unit": section.rate_unit, "warnings": remarks.warnings, "notes": remarks.notes,
        "keys": log.keys, "up": log.up.map(UpAxis::name), "groups": groups.collect::<Vec<_>>(),
    })
}

fn read_log(args: &Args) -> Result<Log, FileError> {
    let options = LogOptions {
        velocity_column: args.velocity_column.clone(),
        rate_column: args.rate_column.clone(),
        decimal: args.decimal,
        sheet: args.sheet.clone(),
        up: args.up,
        picks: args.group.clone(),
    };
    let mut log = log::read(&args.log, &options).map_err(|error| {
        let mend = match error {
            LogError::AmbiguousColumns(_) => "; choose them with --velocity-column and --rate-column",
            LogError::AmbiguousDecimal(_) => "; say which with --decimal comma or --decimal point",
            _ => "",
        };
        FileError::new(&args.log, format!("{error}{mend}"))
    })?;
    log.speed_unit = args.speed_unit.or(log.speed_unit);
    log.rate_unit = args.rate_unit.or(log.rate_unit);
    Ok(log)
}

fn describe(fit: &Fit, section: &Locomotion, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} fit of {} samples, R² = {:.6}", fit.model, fit.samples, fit.r_squared)?;
    for Piece { segment, slope_error, intercept_error, .. } in &fit.pieces {
        let clip = if segment.clip.is_empty() { String::new() } else { format!(", clip {:?}", segment.clip) };
        writeln!(out, "from {} to {} {}{clip}:", figure(segment.from, 6), figure(segment.to, 6), section.speed_unit)?;
        writeln!(out, "  animation speed ({}) = {}", section.rate_unit, formula(segment, 7))?;
        let errors = [("slope", slope_error), ("intercept", intercept_error)];
        let errors: Vec<String> =
            errors.iter().filter_map(|(name, error)| Some(format!("{name} ±{}", figure((**error)?, 3)))).collect();
        if !errors.is_empty() {
            writeln!(out, "  standard errors: {}", errors.join(", "))?;
        }
    }
    Ok(())
}
