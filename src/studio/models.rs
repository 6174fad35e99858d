//! The models that the open preset names. They live outside the document, and reload when their files change.

use super::{job::Job, notices::Notices};
use crate::{
    assets::{Asset, BUILTIN_PREFIX, ModelCache, ModelRef, is_remote},
    document::file::Stamp,
    import::FileError,
    sections::kind::Found,
};
use eframe::egui;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

/// An exporter writes in several goes, so a change is acted on only this long after its first sign.
const QUIET: Duration = Duration::from_millis(250);

/// This many workings of one set of files are kept, so that the last few edits are undone at once.
const MOST_WORKINGS: usize = 6;

/// A read of a model, with the state that its files were in.
pub struct Loaded {
    pub character: Result<Arc<Asset>, FileError>,
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

impl Loaded {
    pub fn read(reference: &ModelRef) -> Self {
        let stamped = |path: PathBuf| (path.clone(), Stamp::of(&path));
        let mut stamps: Vec<_> = (!reference.is_builtin() && !is_remote(&reference.file))
            .then(|| stamped(reference.file.clone().into()))
            .into_iter()
            .collect();
        let character = Asset::load(reference).map(|mut asset| {
            asset.model.decode_textures();
            Arc::new(asset)
        });
        stamps.extend(character.iter().flat_map(|character| character.model.side_files.clone()).map(stamped));
        Self { character, stamps }
    }
}

#[derive(Default)]
struct Entry {
    reference: ModelRef,
    character: Found,
    /// The same files with other recipes, which is shown while these are followed.
    stand_in: Option<Arc<Asset>>,
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    job: Option<Job<Loaded>>,
}

impl Entry {
    fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }
}

pub struct Models {
    ctx: egui::Context,
    /// The one that was last asked for is the last.
    entries: Vec<Entry>,
    watcher: Option<RecommendedWatcher>,
    last_event: Arc<Mutex<Option<Instant>>>,
    /// Goes up whenever a model arrives.
    pub revision: u64,
}

impl Models {
    pub fn new(ctx: &egui::Context) -> Self {
        let last_event = Arc::new(Mutex::new(None));
        let (shared, waker) = (last_event.clone(), ctx.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access()) {
                shared.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(Instant::now);
                waker.request_repaint_after(QUIET);
            }
        };
        Self {
            ctx: ctx.clone(),
            entries: Vec::new(),
            watcher: notify::recommended_watcher(on_event).ok(),
            last_event,
            revision: 0,
        }
    }

    /// The model, as far as it is known. The first call starts to read it.
    pub fn find(&mut self, reference: &ModelRef) -> Found {
        if reference.is_empty() {
            return None;
        }
        let known = self.entries.iter().position(|entry| entry.reference == *reference);
        let entry = match known {
            Some(index) => self.entries.remove(index),
            None => self.start_entry(reference),
        };
        let found = entry.character.clone().or(entry.stand_in.clone().map(Ok));
        self.entries.push(entry);
        found
    }

    fn start_entry(&mut self, reference: &ModelRef) -> Entry {
        let mut entry = Entry { reference: reference.clone(), ..Entry::default() };
        let is_alike = |other: &Entry| other.reference.has_the_files_of(reference);
        let last_shown = |other: &Entry| other.character.clone().and_then(Result::ok).or(other.stand_in.clone());
        let alike = self
            .entries
            .iter()
            .rev()
            .filter(|other| is_alike(other))
            .find_map(|other| Some((last_shown(other)?, other.stamps.clone())));
        if let Some((asset, stamps)) = alike {
            let reference = reference.clone();
            entry.stand_in = Some(asset.clone());
            entry.stamps = stamps.clone();
            entry.job = Some(Job::spawn(&self.ctx, "Making the clips", move || Loaded {
                character: Ok(asset.reworked(&reference)),
                stamps,
            }));
        } else if reference.files().all(|file| file.starts_with(BUILTIN_PREFIX)) {
            entry.character = Some(Loaded::read(reference).character);
            self.revision += 1;
        } else {
            entry.job = Some(start(&self.ctx, reference));
        }
        if self.entries.iter().filter(|other| is_alike(other)).count() >= MOST_WORKINGS
            && let Some(oldest) = self.entries.iter().position(is_alike)
        {
            self.entries.remove(oldest);
        }
        entry
    }

    /// Whether [`Self::find`] gives an earlier working of some model, while its clips are being made.
    pub fn has_stand_in(&self) -> bool {
        self.entries.iter().any(|entry| entry.character.is_none() && entry.stand_in.is_some())
    }

    pub fn get(&mut self, reference: &ModelRef) -> Option<Arc<Asset>> {
        self.find(reference)?.ok()
    }

    pub fn insert(&mut self, reference: &ModelRef, Loaded { character, stamps }: Loaded) {
        // The folder is watched, since saving often replaces a file with a new one.
        for folder in stamps.iter().filter_map(|(path, _)| path.parent()) {
            self.watcher.as_mut().map(|watcher| watcher.watch(folder, RecursiveMode::NonRecursive));
        }
        self.entries.retain(|entry| entry.reference != *reference);
        self.entries.push(Entry {
            reference: reference.clone(),
            character: Some(character),
            stamps,
            ..Entry::default()
        });
        self.revision += 1;
    }

    /// The models that have been read, for work on another thread.
    pub fn cache(&self) -> ModelCache {
        let read = |entry: &Entry| Some((entry.reference.clone(), entry.character.clone()?.ok()?));
        self.entries.iter().filter_map(read).collect()
    }

    pub fn is_loading(&self) -> bool {
        self.entries.iter().any(|entry| entry.job.is_some())
    }

    /// Takes in finished reads, and starts to read again what has changed.
    pub fn update(&mut self, notices: &mut Notices) {
        let mut last_event = self.last_event.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = last_event.take_if(|time| time.elapsed() >= QUIET && !self.is_loading()).is_some();
        last_event.inspect(|_| self.ctx.request_repaint_after(QUIET));
        drop(last_event);

        if is_due {
            self.forget_stale_workings();
        }
        let mut arrived = Vec::new();
        for entry in &mut self.entries {
            let reference = &entry.reference;
            if is_due && entry.has_changed() {
                entry.job = Some(start(&self.ctx, reference));
            }
            let Some(result) = Job::finish(&mut entry.job) else { continue };
            let mut loaded = result.unwrap_or_else(|_| failed(reference, "it is damaged"));
            match (&entry.character, &loaded.character) {
                (Some(Ok(old)), Err(error)) => {
                    notices.warn(format!("The model changed and cannot be read, so the last good one stays. {error}"));
                    loaded.stamps = entry.stamps.iter().map(|(path, _)| (path.clone(), Stamp::of(path))).collect();
                    loaded.character = Ok(old.clone());
                }
                (Some(_), Ok(_)) => notices.inform(format!("Reloaded {}", reference.short_name())),
                _ => {}
            }
            arrived.push((reference.clone(), loaded));
        }
        arrived.into_iter().for_each(|(reference, loaded)| self.insert(&reference, loaded));
    }

    /// Of the workings of files that have changed, only the one that was last asked for is read again.
    fn forget_stale_workings(&mut self) {
        for index in (0..self.entries.len()).rev() {
            let (own, later) = (&self.entries[index], &self.entries[index + 1..]);
            if own.has_changed() && later.iter().any(|other| other.reference.has_the_files_of(&own.reference)) {
                self.entries.remove(index);
            }
        }
    }

    pub fn show_progress(&mut self, ui: &mut egui::Ui) {
        for entry in &mut self.entries {
            let reference = &entry.reference;
            if Job::show(&mut entry.job, ui) && entry.character.is_none() {
                entry.character = Some(failed(reference, "reading it was cancelled").character);
                self.revision += 1;
            }
        }
    }
}

fn start(ctx: &egui::Context, reference: &ModelRef) -> Job<Loaded> {
    let reference = reference.clone();
    Job::spawn(ctx, format!("Reading {}", reference.short_name()), move || Loaded::read(&reference))
}

fn failed(reference: &ModelRef, cause: &str) -> Loaded {
    Loaded { character: Err(FileError::new(&reference.file, cause)), stamps: Vec::new() }
}
