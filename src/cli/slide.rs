//! `animtune slide`

use super::{Failure, number_in, playing::PlayFlags};
use crate::{
    assets::ModelCache,
    document::{body_file, file},
    import::FileError,
    math::rounding::to_places,
    preset::{Preset, Section, Take},
    sections::character::{
        self,
        course::course,
        preview::Placing,
        slide_report::{SlideReport, Step},
    },
};
use serde_json::json;
use std::{io::Write, path::PathBuf};

/// Every frame's toes are kept, so there is a limit. It is nine hours at 60 frames a second.
const MOST_FRAMES: f64 = 2e6;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The preset whose character is played
    preset: PathBuf,
    #[command(flatten)]
    play: PlayFlags,
    /// Exit with 1 if any step slides more than this
    #[arg(long, value_name = "CM", value_parser = number_in(0.0..=1e6))]
    max_cm: Option<f64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let path = &args.preset;
    let refused = |cause: &str| Failure::from(FileError::new(path, cause));
    let mut preset = file::read_preset(path)?;
    super::warn_of_text(path);
    let cache = ModelCache::default();
    args.play.prepare(&mut preset, path, Section::Character, &cache)?;
    let body = body_file::beside(&preset, path).map(|body| body_file::read(&body)).transpose()?;
    let traveller = character::traveller(&preset, body, &cache, Placing::AsTheModel)
        .map_err(|error| FileError::new(path, error))?;
    let body = traveller.animator().body().clone();
    let feet: Vec<&str> = body.legs().iter().map(|leg| body.skeleton().joints()[leg.foot].name.as_str()).collect();
    if feet.is_empty() {
        return Err(refused(
            "the character has no feet; name them in the Locomotion tab, under Correct the feet and contacts",
        ));
    }
    let player = args.play.player(traveller, &own_take_or_course(&preset), path)?;
    if player.duration() * args.play.fps > MOST_FRAMES {
        return Err(refused("the take has too many frames to measure; shorten it, or lower --fps"));
    }
    let report = SlideReport::of_take(player, args.play.fps);
    let (Some(mean_cm), Some(worst)) = (report.mean_cm(), report.worst()) else {
        return Err(refused("no toe touches the ground for 50 ms, so there is no step to measure; play a longer take"));
    };
    if args.json {
        let step = |step: &Step| {
            let Step { leg, touch } = step;
            json!({ "foot": feet[*leg], "time": to_places(touch.from_seconds, 4), "slide_cm": to_places(touch.slide_cm(), 3) })
        };
        let result = json!({
            "mean_cm": to_places(mean_cm, 3),
            "worst_cm": to_places(worst.touch.slide_cm(), 3),
            "deepest_cm": to_places(report.deepest_cm, 3),
            "steps": report.steps.iter().map(step).collect::<Vec<_>>(),
        });
        writeln!(out, "{result:#}")?;
    } else {
        let Step { leg, touch } = worst;
        writeln!(out, "steps    {}", report.steps.len())?;
        writeln!(out, "mean     {mean_cm:.2} cm")?;
        writeln!(out, "worst    {:.2} cm, {} at {:.2} s", touch.slide_cm(), feet[*leg], touch.from_seconds)?;
        writeln!(out, "deepest  {:.2} cm into the ground", report.deepest_cm)?;
    }
    let worst_cm = worst.touch.slide_cm();
    match args.max_cm {
        Some(limit) if f64::from(worst_cm) > limit => {
            Err(refused(&format!("a step slides {worst_cm:.3} cm, which is more than {limit} cm")))
        }
        _ => Ok(()),
    }
}

fn own_take_or_course(preset: &Preset) -> Take {
    match (&preset.character, &preset.locomotion) {
        (Some(character), _) if !character.authoring.take.rows.is_empty() => (*character.authoring.take).clone(),
        (Some(character), Some(locomotion)) => course(locomotion, &character.authoring.level),
        _ => Take::default(),
    }
}
