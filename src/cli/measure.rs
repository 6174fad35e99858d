//! `animtune measure`

use super::{Failure, keep_input, number_in, say, warn};
use crate::{
    analysis::gait::Gait,
    assets::{Asset, ModelRef, parse_reference},
    document::file,
    import::{FileError, stem},
    math::rounding::to_places,
    preset::{Preset, Section, Staging, problem::closest_hint},
    sections::{
        locomotion::{edits as locomotion, gaits},
        sharing,
    },
};
use serde_json::{Value, json};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The models or clips to measure, each on its own skeleton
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

#[derive(clap::Args)]
pub(super) struct UnitFlag {
    /// The length of one unit of the file, where it is guessed wrong
    #[arg(long, value_name = "METRES", value_parser = number_in(1e-6..=Staging::UNIT_SCALE.max))]
    pub unit_scale: Option<f64>,
}

/// The flags that `lock` shares.
#[derive(clap::Args)]
pub(super) struct Common {
    #[command(flatten)]
    unit: UnitFlag,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Common {
    pub(super) fn staging(&self) -> Staging {
        Staging { unit_scale: self.unit.unit_scale.unwrap_or(0.0), ..Staging::default() }
    }
}

/// One clip's measurement.
pub(super) struct Measured<'a> {
    pub file: &'a std::path::Path,
    pub character: &'a Asset,
    pub name: &'a str,
    pub gait: Gait,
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
        })
    }

    fn line(&self) -> String {
        let Self { name, gait, .. } = self;
        let Some(velocity) = gait.velocity else { return format!("{name}: no speed") };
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

pub(super) fn print(measured: &[Measured<'_>], common: &Common, out: &mut dyn Write) -> Result<(), Failure> {
    for Measured { file, name, gait, .. } in measured {
        gait.warnings.iter().for_each(|warning| warn(file, format_args!("clip {name:?}: {warning}")));
    }
    if common.json {
        let clips: Value = measured.iter().map(|clip| clip.json(&common.staging())).collect();
        return Ok(writeln!(out, "{:#}", json!({ "clips": clips }))?);
    }
    measured.iter().try_for_each(|clip| Ok(writeln!(out, "{}", clip.line())?))
}

/// Prints a model's warnings, and says so if its unit is a guess.
pub(super) fn tell_about(path: &std::path::Path, asset: &Asset, staging: &Staging) {
    for warning in &asset.model.warnings {
        warn(path, warning);
    }
    if staging.unit_scale == 0.0 && asset.unit(staging) != 1.0 {
        let (unit, height) = (asset.file_unit(staging), asset.size_in_metres(staging).y);
        warn(
            path,
            format_args!(
                "a unit is taken to be {unit} m, which makes it {height:.2} m tall; correct that with --unit-scale"
            ),
        );
    }
}

pub(super) fn load(path: &std::path::Path, common: &Common) -> Result<Asset, FileError> {
    let asset = Asset::load(&typed_reference(path))?;
    tell_about(path, &asset, &common.staging());
    Ok(asset)
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let characters = args.models.iter().map(|path| load(path, &args.common)).collect::<Result<Vec<_>, _>>()?;
    let names = || characters.iter().flat_map(|character| character.model.clip_names()).map(|(_, name)| name);
    if let Some(missing) = args.clips.iter().find(|wanted| names().all(|name| name != *wanted)) {
        return Err(FileError::new(
            &args.models[0],
            format!("there is no clip {missing:?}{}", closest_hint(missing, names())),
        )
        .into());
    } else if names().next().is_none() {
        return Err(
            FileError::new(&args.models[0], "there are no clips to measure; export it with its animations").into()
        );
    }
    let (staging, mut measured) = (args.common.staging(), Vec::new());
    for (file, character) in args.models.iter().zip(&characters) {
        for clip in character.model.clips.iter().filter(|clip| {
            args.clips.is_empty() || args.clips.iter().any(|wanted| character.model.is_name_of(wanted, clip.name()))
        }) {
            measured.push(Measured {
                file,
                character,
                name: clip.name(),
                gait: character.measure(clip, &staging, None),
            });
        }
    }
    args.output.iter().try_for_each(|path| write_preset(args, path, characters[0].model.clips.len()))?;
    print(&measured, &args.common, out)
}

/// With no `--clip`, a model's walk, jog, run and sprint are taken, and every clip of the other files. The first
/// model has `own` clips.
fn write_preset(args: &Args, path: &std::path::Path, own: usize) -> Result<(), Failure> {
    args.models.iter().try_for_each(|model| keep_input(model, path))?;
    let mut preset =
        if path.exists() { file::read_preset(path)? } else { Preset { name: stem(path), ..Preset::default() } };
    super::warn_of_text(path);
    let reference = whole_reference(&args.models);
    let character = Asset::load(&reference)?;
    // A preset's character follows its locomotion.
    let sections = sharing::changing_together(&mut preset, Section::Locomotion, &reference);
    if sections.contains(&Section::Character) {
        for &section in &sections {
            preset.set_model(section, &reference);
        }
        if let Some(unit_scale) = args.common.unit.unit_scale {
            sharing::set_unit(&mut preset, &reference.file, unit_scale);
        }
    }
    let section = preset.locomotion.get_or_insert_default();
    character
        .model
        .warnings
        .iter()
        .filter(|_| args.models.len() > 1)
        .for_each(|warning| warn(&args.models[0], warning));
    section.authoring.staging.unit_scale = args.common.unit.unit_scale.unwrap_or(section.authoring.staging.unit_scale);
    locomotion::attach_model(section, &reference, &character);
    let attached = character.model.clips[own..].iter().map(|clip| clip.name().to_owned());
    let mut named = args.clips.clone();
    if named.is_empty() {
        named = gaits::likely_clips(section, &character);
        named.retain(|name| character.model.clip_index(name).is_some_and(|clip| clip < own));
        named.extend(attached);
    }
    let sorted = gaits::sort_clips(section, &character, named, !args.clips.is_empty());
    for name in &sorted.left_out {
        warn(path, format_args!("clip {name:?} is left out, since it has no one speed on this character"));
    }
    gaits::build(section, &character, &sorted.moving)
        .map_err(|cause| FileError::new(path, format!("not written: {cause}")))?;
    say("note", format_args!("{}: it blends {}", path.display(), gaits::summary(section)));
    Ok(file::write_preset(&preset, path)?)
}

/// The model that a command line names, with its paths as they were typed.
pub(super) fn typed_reference(path: &std::path::Path) -> ModelRef {
    parse_reference(&path.to_string_lossy(), std::path::Path::new(""))
}

/// The first of `models`, with the clips of the others.
pub(super) fn whole_reference(models: &[PathBuf]) -> ModelRef {
    let each: Vec<ModelRef> = models.iter().map(|model| file::model_reference(model)).collect();
    ModelRef::from_files(each.iter().flat_map(ModelRef::files).map(str::to_owned))
}
