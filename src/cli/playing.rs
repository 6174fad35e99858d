//! What `simulate` and `slide` share: a section that is checked, on its ground, with its take.

use super::{Failure, number_in, report, warn};
use crate::{
    assets::{ModelCache, ModelRef},
    document::file,
    import::{self, FileError},
    playback::{Performer, player::Player},
    preset::{Preset, PresetError, Section, Take},
    sections::{character::setup, problems},
};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct PlayFlags {
    /// Play this take in place of the preset's own
    #[arg(long, value_name = "TAKE.csv")]
    pub input: Option<PathBuf>,
    /// Have the character ride this model's ground as a capsule would. builtin:course has ramps, stairs and a platform
    #[arg(long, value_name = "MODEL")]
    pub level: Option<PathBuf>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "60", value_parser = number_in(0.1..=100_000.0))]
    pub fps: f64,
}

impl PlayFlags {
    /// Puts the preset on the level, if one is given, and fails if the section does not play. `path` is the preset's.
    pub fn prepare(
        &self,
        preset: &mut Preset,
        path: &Path,
        section: Section,
        cache: &ModelCache,
    ) -> Result<(), Failure> {
        if !preset.present_sections().contains(&section) {
            return Err(FileError::new(path, PresetError::NoSection(section)).into());
        }
        if let Some(level) = &self.level {
            let model = file::model_file(level);
            if cache.find(&ModelRef::new(&model))?.model.parts.is_empty() {
                return Err(FileError::new(level, "it has no mesh to walk on").into());
            }
            setup::choose_level(preset, &model);
        }
        let mut problems = problems::all(&preset.only(&[section]), |reference| Some(cache.find(reference)));
        // Only the take that is played matters.
        let own_take = format!("{section}.authoring.take");
        problems.retain(|problem| {
            !problem.path.contains(".authoring.take") || (self.input.is_none() && problem.path.starts_with(&own_take))
        });
        report(path, &problems)
    }

    /// Plays the given take, or else `own_take`, which is that of the preset at `path`.
    pub fn player<P: Performer>(&self, performer: P, own_take: &Take, path: &Path) -> Result<Player<P>, Failure> {
        let Some(input) = &self.input else {
            if own_take.rows.is_empty() {
                let cause = "the section has no take; record one in the window, or give one with --input TAKE.csv";
                return Err(FileError::new(path, cause).into());
            }
            return Ok(Player::new(performer, own_take));
        };
        let (take, warnings) = import::take::read(input, &performer.any_controller().inputs())?;
        for warning in &warnings {
            warn(input, warning);
        }
        Ok(Player::new(performer, &take))
    }
}
