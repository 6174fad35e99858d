//! `animtune clip`

use super::{
    Failure,
    measure::{Common, Measured, print},
    model_flags::tell_about,
    number_in, warn,
};
use crate::{
    assets::{Asset, ModelRef},
    export,
    import::FileError,
    preset::{Attachment, ClipRecipe, RootMotion, Staging, record::HUGE},
    sections::editing::unused_name,
};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file that has the clip, which is never changed
    source: PathBuf,
    /// The clip, where the file has several
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// The character to put it on, retargeted if need be. --unit-scale stays the source's
    #[arg(long, value_name = "MODEL")]
    onto: Option<PathBuf>,
    /// Where in the clip to start
    #[arg(long, value_name = "SECONDS", value_parser = number_in(0.0..=HUGE))]
    from: Option<f64>,
    /// Where in the clip to end
    #[arg(long, value_name = "SECONDS", value_parser = number_in(1e-3..=HUGE))]
    to: Option<f64>,
    /// Cut it down to its best cycle, and close the seam
    #[arg(long = "loop")]
    loops: bool,
    /// Have left and right change places
    #[arg(long)]
    mirror: bool,
    /// Hold each planted foot to the ground
    #[arg(long)]
    lock: bool,
    /// Take the travel and the turning out
    #[arg(long, conflicts_with = "root_motion")]
    in_place: bool,
    /// Give a clip that is in place the travel that its feet show
    #[arg(long)]
    root_motion: bool,
    /// The new clip's name [default: the source clip's, with a number if the model has that]
    #[arg(long)]
    name: Option<String>,
    /// Where to write the copy of the model, which has the new clip last
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
    #[command(flatten)]
    common: Common,
}

/// The model that gets the clip.
struct Bench {
    reference: ModelRef,
    asset: Asset,
    staging: Staging,
    /// The clip that the new one is made from, among the asset's.
    clip: usize,
    /// How many of the asset's clips the copy has.
    kept_clips: usize,
}

pub(super) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let Bench { reference, asset, staging, clip, kept_clips } = bench(args)?;
    let source = asset.model.clips[clip].name();
    let mut model = asset.model.clone();
    model.clips.truncate(kept_clips);
    model.former_names.retain(|&clip, _| clip < kept_clips);
    let free_name = || unused_name(source, model.clips.iter().map(|clip| clip.name()));
    let recipe =
        ClipRecipe { name: args.name.clone().unwrap_or_else(free_name), source: source.to_owned(), ..args.steps() };

    let refused = |cause| FileError::new(&args.source, format!("no clip is made from {source:?}: {cause}"));
    let made = asset.add_made(&mut model, &recipe, &staging).map_err(refused)?;
    if let Some(cause) = made.skipped.into_iter().next() {
        return Err(refused(cause).into());
    }
    for warning in made.warnings.into_iter().chain(export::glb::lost_textures(&model)) {
        warn(&args.source, warning);
    }
    // The copy stands as its source did, whatever is guessed from its new clip.
    let staging = Staging { unit_scale: asset.file_unit(&staging), ..staging };
    let copy = Asset::new(model);
    export::model_copy(&copy.for_writing(&staging), &reference, &args.output)?;
    let gait = copy.measured(made.clip, &staging, None);
    print(&[Measured { file: &args.output, character: &copy, name: &recipe.name, gait }], &staging, &args.common, out)
}

impl Args {
    fn steps(&self) -> ClipRecipe {
        let root_motion = match (self.in_place, self.root_motion) {
            (true, _) => RootMotion::InPlace,
            (_, true) => RootMotion::Travel,
            _ => RootMotion::Keep,
        };
        let (from, to) = (self.from.unwrap_or(0.0), self.to.unwrap_or(0.0));
        ClipRecipe {
            from,
            to,
            loops: self.loops,
            mirror: self.mirror,
            lock: self.lock,
            root_motion,
            ..ClipRecipe::default()
        }
    }

    fn chosen_clip(&self, source: &Asset) -> Result<usize, FileError> {
        let refused = |cause: String| FileError::new(&self.source, cause);
        match (&self.clip, source.model.clips.len()) {
            (_, 0) => Err(refused("it has no clips; export it with its animations".to_owned())),
            (Some(wanted), _) => source.model.find_clip(wanted).map_err(|cause| refused(cause.to_string())),
            (None, 1) => Ok(0),
            (None, count) => {
                Err(refused(format!("it has {count} clips, which `animtune inspect` lists; choose one with --clip")))
            }
        }
    }
}

fn bench(args: &Args) -> Result<Bench, FileError> {
    let flags = &args.common.model;
    let Some(onto) = &args.onto else {
        let asset = flags.load(&args.source)?;
        let (clip, kept_clips) = (args.chosen_clip(&asset)?, asset.model.clips.len());
        return Ok(Bench {
            reference: flags.typed_reference(&args.source),
            asset,
            staging: flags.staging(),
            clip,
            kept_clips,
        });
    };
    let mut reference = flags.typed_reference(onto);
    let file = args.source.to_string_lossy().into_owned();
    reference.clip_files.push(file.clone());
    reference.workshop.set_attachment(Attachment {
        file,
        unit_scale: flags.staging().unit_scale,
        ..Attachment::default()
    });
    let asset = Asset::load(&reference)?;
    let (Some(source), Some(attached)) =
        (asset.files.as_ref().and_then(|files| files.sources.last()), asset.attached.last())
    else {
        return Err(FileError::new(&args.source, "it was not attached"));
    };
    let source = &source.as_ref().map_err(FileError::clone)?.asset;
    let chosen = args.chosen_clip(source)?;
    tell_about(onto, &asset, &Staging::default());
    if attached.clips.len() != source.model.clips.len() {
        return Err(FileError::new(
            &args.source,
            format!("it cannot be put on {}, for the cause above", onto.display()),
        ));
    }
    let (clip, kept_clips) = (attached.clips.start + chosen, attached.clips.start);
    Ok(Bench { reference, asset, staging: Staging::default(), clip, kept_clips })
}
