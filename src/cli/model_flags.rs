//! The flags that correct what is guessed about a model, and the loading of models that a command line names.

use super::{choice, number_in, say, warn};
use crate::{
    assets::{Asset, ModelRef, parse_reference, short_name},
    document::file,
    import::FileError,
    preset::{Staging, UpAxis},
};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct UpFlag {
    /// The axis that points up in a BVH file
    #[arg(long = "up", value_name = "AXIS", value_parser = choice::<UpAxis>(), default_value = "auto")]
    pub axis: UpAxis,
}

#[derive(clap::Args)]
pub(super) struct ModelFlags {
    /// The length of one unit of the file, where it is guessed wrong
    #[arg(long, value_name = "METRES", value_parser = number_in(1e-6..=Staging::UNIT_SCALE.max))]
    pub unit_scale: Option<f64>,
    #[command(flatten)]
    up: UpFlag,
}

impl ModelFlags {
    pub fn staging(&self) -> Staging {
        Staging { unit_scale: self.unit_scale.unwrap_or(0.0), ..Staging::default() }
    }

    /// The model that a command line names, with its paths as they were typed.
    pub fn typed_reference(&self, path: &Path) -> ModelRef {
        ModelRef { up_axis: self.up.axis, ..parse_reference(&path.to_string_lossy(), Path::new("")) }
    }

    /// The first of `models`, with the clips of the others.
    pub fn whole_reference(&self, models: &[PathBuf]) -> ModelRef {
        let each: Vec<ModelRef> = models.iter().map(|model| file::model_reference(model)).collect();
        let files = each.iter().flat_map(ModelRef::files).map(str::to_owned);
        ModelRef { up_axis: self.up.axis, ..ModelRef::from_files(files) }
    }

    /// Reads a model, and prints what there is to say about it.
    pub fn load(&self, path: &Path) -> Result<Asset, FileError> {
        let asset = Asset::load(&self.typed_reference(path))?;
        tell_about(path, &asset, &self.staging());
        Ok(asset)
    }
}

/// Prints a model's warnings, and says so if its unit is a guess.
pub(super) fn tell_about(path: &Path, asset: &Asset, staging: &Staging) {
    for warning in &asset.model.warnings {
        warn(path, warning);
    }
    for file in asset.attached.iter().filter(|file| file.is_retargeted && !file.clips.is_empty()) {
        say("note", format_args!("{}: {} is retargeted", path.display(), short_name(&file.corrections.file)));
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
