//! `animtune fit`

use super::{Failure, check::problems_of, choice, keep_input, keep_other_kinds, say, warn};
use crate::{
    analysis::fit::{Fit, Piece, fit},
    document::file,
    export::{
        equation::{figure, formula},
        plot,
    },
    import::{
        self, Decimal, FileError, FileKind,
        log::{self, Log, LogError, LogOptions},
    },
    preset::{FitModel, Locomotion, Preset, RateUnit, SpeedUnit},
    sections::locomotion::edits as locomotion,
};
use serde_json::json;
use std::{
    io::{self, Write},
    path::PathBuf,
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
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    [&args.output, &args.plot].into_iter().flatten().try_for_each(|output| keep_input(&args.log, output))?;
    args.plot.iter().try_for_each(|path| keep_other_kinds(path, FileKind::Log))?;
    let mut log = read_log(args)?;
    let mut warnings: Vec<String> = log.warnings().collect();
    warnings.iter().for_each(|warning| warn(&args.log, warning));
    log.notes.iter().for_each(|note| say("note", format_args!("{}: {note}", args.log.display())));

    let title = crate::import::stem(&args.log);
    let mut preset = match args.output.as_ref().filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)) {
        Some(path) => file::read_preset(path)?,
        None => Preset { name: title.clone(), ..Preset::default() },
    };
    let is_new = preset.locomotion.is_none();
    let section = preset.locomotion.get_or_insert_default();
    let samples = std::mem::take(&mut log.samples);
    locomotion::replace_samples(section, &log, samples);
    let fit =
        fit(&section.authoring.samples, args.model, &section.clip).map_err(|error| FileError::new(&args.log, error))?;
    section.authoring.fit = args.model;
    locomotion::adopt_fit(section, &fit);
    section.kind = crate::preset::LocomotionKind::Line;
    if is_new {
        locomotion::suit_range(section);
    }
    for warning in fit.warnings(&section.authoring.samples, |index| format!("line {}", log.lines[index])) {
        warn(&args.log, &warning);
        warnings.push(warning);
    }

    if args.model != FitModel::Auto && args.model != fit.model {
        say("note", format_args!("{}: each clip has a {} fit of its own", args.log.display(), args.model));
    }

    let section = section.clone();
    if let Some(path) = &args.plot {
        file::write_bytes(path, plot::svg(&section, &fit, &title).as_bytes())?;
    }
    if let Some(path) = &args.output {
        file::write_preset(&preset, path)?;
        if is_new && log.speed_unit.is_none() && section.segments.iter().any(|segment| segment.to > 60.0) {
            say("note", "velocities this high are seldom in m/s; if they are in cm/s, add --speed-unit cm/s");
        }
        // The samples' own doubts have been told already.
        problems_of(&preset)
            .iter()
            .filter(|problem| !problem.path.contains("samples"))
            .for_each(|problem| warn(path, problem));
    }
    if !args.json {
        return Ok(describe(&fit, &section, out)?);
    }
    let segment = |Piece { segment, samples, slope_error, intercept_error }: &Piece| {
        json!({
            "from": segment.from, "to": segment.to, "slope": segment.slope, "intercept": segment.intercept, "clip": segment.clip,
            "samples": samples, "slope_error": slope_error, "intercept_error": intercept_error,
        })
    };
    let result = json!({
        "model": fit.model, "samples": fit.samples, "r_squared": fit.r_squared,
        "segments": fit.pieces.iter().map(segment).collect::<Vec<_>>(),
        "speed_unit": section.speed_unit, "rate_unit": section.rate_unit, "warnings": warnings, "notes": log.notes,
    });
    Ok(writeln!(out, "{result:#}")?)
}

fn read_log(args: &Args) -> Result<Log, FileError> {
    let options = LogOptions {
        velocity_column: args.velocity_column.clone(),
        rate_column: args.rate_column.clone(),
        decimal: args.decimal,
        sheet: args.sheet.clone(),
    };
    let log = log::parse(&import::read_bytes(&args.log)?, &args.log, &options).map_err(|error| {
        let mend = match error {
            LogError::AmbiguousColumns(_) => "; choose them with --velocity-column and --rate-column",
            LogError::AmbiguousDecimal(_) => "; say which with --decimal comma or --decimal point",
            _ => "",
        };
        FileError::new(&args.log, format!("{error}{mend}"))
    })?;
    Ok(Log { speed_unit: args.speed_unit.or(log.speed_unit), rate_unit: args.rate_unit.or(log.rate_unit), ..log })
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
