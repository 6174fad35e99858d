//! `animtune measure`

use super::{Failure, gait_set, keep_input, model_flags::ModelFlags, warn};
use crate::{
    analysis::gait::Gait,
    assets::Asset,
    import::FileError,
    math::rounding::to_places,
    preset::{Staging, problem::closest_hint},
};
use serde_json::{Value, json};
use std::{io::Write, ops::Range, path::PathBuf, sync::Arc};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The models or clips to measure. A file with no mesh is measured on the first model, where that has one
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// Measure only this clip; may be given again
    #[arg(long = "clip", value_name = "NAME")]
    clips: Vec<String>,
    /// Write a locomotion preset that blends the clips, on the first model
    #[arg(short, long, value_name = "PRESET")]
    output: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

/// The flags that `lock` and `clip` share.
#[derive(clap::Args)]
pub(super) struct Common {
    #[command(flatten)]
    pub model: ModelFlags,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// One clip's measurement.
pub(super) struct Measured<'a> {
    pub file: &'a std::path::Path,
    pub character: &'a Asset,
    pub name: &'a str,
    pub gait: Arc<Gait>,
}

impl Measured<'_> {
    fn json(&self, staging: &Staging) -> Value {
        let (Self { file, character, name, gait }, short) = (self, |value: f32| to_places(value, 5));
        let foot = |joint: usize| &character.model.skeleton.joints()[joint].name;
        let leg = |leg: &crate::analysis::gait::Leg| {
            let contact = |contact: &crate::analysis::gait::Contact| json!({ "from": short(contact.from), "to": short(contact.to), "slide_cm": short(100.0 * contact.slide) });
            json!({ "foot": foot(leg.foot), "speed": short(leg.speed), "contacts": leg.contacts.iter().map(contact).collect::<Value>() })
        };
        let velocity = gait.velocity.unwrap_or_default();
        json!({
            "name": name,
            "file": file.to_string_lossy(),
            "speed": gait.speed().map(short),
            "velocity": { "x": short(velocity.x), "z": short(velocity.y) },
            "slide_cm": short(gait.slide_cm()),
            "feet": gait.legs.iter().map(|leg| foot(leg.foot)).collect::<Vec<_>>(),
            "warnings": gait.warnings,
            "cycle_seconds": gait.cycle_seconds.map(short),
            "stride": gait.stride().map(short),
            "root_speed": gait.root_velocity.map(|root| short(root.length())),
            "feet_speed": gait.feet_velocity.map(|feet| short(feet.length())),
            "unit_scale": character.file_unit(staging),
            "legs": gait.legs.iter().map(leg).collect::<Value>(),
            "no_speed": gait.no_speed.as_ref().map(ToString::to_string),
        })
    }

    fn line(&self) -> String {
        let Self { name, gait, .. } = self;
        if let Some(cause) = &gait.no_speed {
            return format!("{name}: no speed\n    {cause}");
        }
        let velocity = gait.velocity.unwrap_or_default();
        let heading = velocity.x.atan2(velocity.y).to_degrees().round() + 0.0;
        let cycle = gait
            .cycle_seconds
            .zip(gait.stride())
            .map(|(seconds, stride)| format!(", cycle {seconds:.3} s, stride {stride:.3} m"));
        let legs: Vec<String> = gait
            .legs
            .iter()
            .map(|leg| format!("{} {:.3}", self.character.model.skeleton.joints()[leg.foot].name, leg.speed))
            .collect();
        let off = |(root, feet): (glam::Vec2, glam::Vec2)| {
            format!(
                "; by its root, from which the feet differ by {:+.1}%",
                100.0 * (feet.length() / root.length() - 1.0)
            )
        };
        format!(
            "{name}: {:.3} m/s at {heading}° from +Z{}, slide {:.1} cm a step\n    {}{}",
            velocity.length(),
            cycle.unwrap_or_default(),
            gait.slide_cm(),
            if legs.is_empty() { "no feet".to_owned() } else { legs.join(", ") },
            gait.root_velocity.zip(gait.feet_velocity).map(off).unwrap_or_default(),
        )
    }
}

pub(super) fn print(
    measured: &[Measured<'_>],
    staging: &Staging,
    common: &Common,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    for Measured { file, name, gait, .. } in measured {
        gait.warnings.iter().for_each(|warning| warn(file, format_args!("clip {name:?}: {warning}")));
    }
    if common.json {
        let clips: Value = measured.iter().map(|clip| clip.json(staging)).collect();
        return Ok(writeln!(out, "{:#}", json!({ "clips": clips }))?);
    }
    measured.iter().try_for_each(|clip| Ok(writeln!(out, "{}", clip.line())?))
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let flags = &args.common.model;
    let models = args.models.iter().map(|path| flags.load(path)).collect::<Result<Vec<_>, _>>()?;
    let names = || models.iter().flat_map(|model| model.model.clip_names()).map(|(_, name)| name);
    if let Some(missing) = args.clips.iter().find(|wanted| names().all(|name| name != *wanted)) {
        let cause = format!("there is no clip {missing:?}{}", closest_hint(missing, names()));
        return Err(FileError::new(&args.models[0], cause).into());
    }
    if names().next().is_none() {
        let cause = "there are no clips to measure; export it with its animations";
        return Err(FileError::new(&args.models[0], cause).into());
    }

    let is_for_the_first =
        |model: &Asset| args.output.is_some() || (model.model.parts.is_empty() && !models[0].model.parts.is_empty());
    let reference = flags.whole_reference(&args.models);
    let dressed = models[1..].iter().any(is_for_the_first).then(|| Asset::load(&reference)).transpose()?;
    let character = dressed.as_ref().unwrap_or(&models[0]);
    let is_told =
        |warning: &&String| models.iter().flat_map(|model| &model.model.warnings).any(|own| warning.ends_with(own));
    for warning in character.model.warnings.iter().filter(|warning| !is_told(warning)) {
        warn(&args.models[0], warning);
    }

    let staging = flags.staging();
    let mut measured = Vec::new();
    // The character has the first model's clips, and then each other file's. `first_file` counts the files before a model's.
    let mut first_file = 0;
    let mut asked = Vec::new();
    for (file, model) in args.models.iter().zip(&models) {
        let on_character = clips_of_files(character, first_file..first_file + 1 + model.attached.len());
        first_file += 1 + model.attached.len();
        let is_attached = on_character.len() == model.model.clips.len();
        for (index, clip) in model.model.clips.iter().enumerate() {
            if !args.clips.is_empty() && !args.clips.iter().any(|wanted| model.model.is_name_of(wanted, clip.name())) {
                continue;
            }
            let played = is_attached.then(|| on_character.start + index);
            asked.push(played.map_or(clip, |played| &character.model.clips[played]).name().to_owned());
            let (character, gait) = match played.filter(|_| is_for_the_first(model)) {
                Some(played) => (character, character.measured(played, &staging, None)),
                None => (model, model.measured(index, &staging, None)),
            };
            measured.push(Measured { file, character, name: clip.name(), gait });
        }
    }
    if let Some(path) = &args.output {
        args.models.iter().try_for_each(|model| keep_input(model, path))?;
        let asked = Some(asked).filter(|_| !args.clips.is_empty());
        gait_set::write(path, &reference, character, asked, flags.unit_scale)?;
    }
    print(&measured, &staging, &args.common, out)
}

/// The clips that a character has from some of its files, of which its own is the first.
fn clips_of_files(character: &Asset, files: Range<usize>) -> Range<usize> {
    let ends: Vec<usize> =
        [0, character.own_clips].into_iter().chain(character.attached.iter().map(|file| file.clips.end)).collect();
    ends.get(files.start).zip(ends.get(files.end)).map_or(0..0, |(&start, &end)| start..end)
}
