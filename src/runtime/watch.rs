//! Following a preset's file while a game runs.

use super::Controller;
use crate::preset::{Preset, PresetError, SectionSettings};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

/// Why a preset's file cannot be followed or played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WatchError {
    /// The file cannot be read, or its folder cannot be watched.
    #[error("{}: {source}", path.display())]
    Io {
        /// The preset's file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The file is no preset, or has an error, or has lost a section.
    #[error("{}: {source}", path.display())]
    Preset {
        /// The preset's file.
        path: PathBuf,
        /// The cause.
        source: PresetError,
    },
}

/// The last good version of a preset that the editor saves or exports. It needs the `watch` feature.
///
/// ```no_run
/// use animtune::runtime::{Controller, LocomotionController, LocomotionInput, PresetWatcher};
///
/// let mut watcher = PresetWatcher::open("hero.json")?;
/// let mut controller = LocomotionController::from_preset(watcher.preset())?;
/// loop {
///     match watcher.poll() {
///         Ok(true) => watcher.retune(&mut controller)?,
///         Ok(false) => {}
///         Err(error) => eprintln!("the last good preset plays on: {error}"),
///     }
///     controller.step(&LocomotionInput::new(2.0), 1.0 / 60.0);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PresetWatcher {
    path: PathBuf,
    preset: Preset,
    was_written: Arc<AtomicBool>,
    _watcher: RecommendedWatcher,
}

impl PresetWatcher {
    /// Reads the file, and starts to follow it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, WatchError> {
        let failed = |source: io::Error| WatchError::Io { path: path.as_ref().to_owned(), source };
        let (path, was_written) = (path.as_ref().canonicalize().map_err(failed)?, Arc::new(AtomicBool::new(false)));
        let (name, flag) = (path.file_name().map(ToOwned::to_owned), was_written.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let is_ours = |event: &notify::Event| event.paths.iter().any(|path| path.file_name() == name.as_deref());
            if event.is_ok_and(|event| event.need_rescan() || (!event.kind.is_access() && is_ours(&event))) {
                flag.store(true, Ordering::Release);
            }
        };
        // The folder is watched, since saving replaces the file with a new one.
        let watcher = notify::recommended_watcher(on_event).and_then(|mut watcher| {
            watcher.watch(path.parent().unwrap_or(&path), RecursiveMode::NonRecursive).map(|()| watcher)
        });
        let _watcher = watcher.map_err(|error| failed(io::Error::other(error)))?;
        Ok(Self { preset: read(&path, &Preset::default())?, path, was_written, _watcher })
    }

    /// The last good version, as an export has it.
    pub fn preset(&self) -> &Preset {
        &self.preset
    }

    /// Call it each frame. It gives whether there is a new version, and does no work unless the file has been written. A
    /// broken version is an error, and the last good one stays.
    pub fn poll(&mut self) -> Result<bool, WatchError> {
        if !self.was_written.swap(false, Ordering::Acquire) {
            return Ok(false);
        }
        let old = read(&self.path, &self.preset).map(|new| std::mem::replace(&mut self.preset, new))?;
        Ok(old != self.preset)
    }

    /// Gives a controller the last good version, and keeps its state. It fails only for a section that the preset never had.
    pub fn retune<C: Controller<Settings: SectionSettings>>(&self, controller: &mut C) -> Result<(), PresetError> {
        controller.retune(C::Settings::of(&self.preset)?)
    }
}

/// A preset that plays, and has each section of `old`.
fn read(path: &Path, old: &Preset) -> Result<Preset, WatchError> {
    let bytes = std::fs::read(path).map_err(|source| WatchError::Io { path: path.to_owned(), source })?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    // As every command does, pass over the NULs and the Ctrl-Z that some tools end a file with.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let playable = Preset::from_json(text).map(|preset| preset.exported()).and_then(|preset| {
        PresetError::refuse_errors(preset.problems())?;
        let lost = old.present_sections().into_iter().find(|section| !preset.present_sections().contains(section));
        lost.map_or(Ok(preset), |section| Err(PresetError::NoSection(section)))
    });
    playable.map_err(|source| WatchError::Preset { path: path.to_owned(), source })
}
