//! Samples that come from a log or the clipboard, and following a log as a game appends to it.

use crate::{
    assets::{BUILTIN_PREFIX, ModelRef, RUNNER},
    document::file::Stamp,
    import::log::{Log, LogError},
    preset::Locomotion,
    sections::locomotion::edits,
    studio::{
        editors::Shell,
        job::Job,
        log_source::{Arrival, Source},
        notices::Notices,
    },
};
use eframe::egui;
use std::path::PathBuf;

/// How often a followed log is looked at. File events are no use here: Windows sends none for a file that is held open.
const POLL_SECONDS: f32 = 0.25;

/// The last log file that was opened.
#[derive(Default)]
pub struct Logs {
    last: Option<(PathBuf, Arrival)>,
    pub following: bool,
    stamp: Option<Stamp>,
    job: Option<Job<Result<Log, LogError>>>,
}

impl Logs {
    pub(super) fn name(&self) -> Option<String> {
        self.last.as_ref().map(|(_, arrival)| arrival.source.name())
    }

    pub(super) fn receive(&mut self, shell: &mut Shell<'_>, arrival: Arrival, replace: bool) {
        let section = shell.preset.locomotion.get_or_insert_default();
        if section.authoring.model.is_empty() {
            let reference = ModelRef::new(RUNNER);
            if let Some(runner) = shell.models.get(&reference) {
                edits::attach_model(section, &reference, &runner);
            }
        }
        let (name, log) = (arrival.source.name(), &arrival.log);
        if replace {
            // The example's gaits say nothing about a game's.
            if section.authoring.model.starts_with(BUILTIN_PREFIX) || log.samples.is_empty() {
                section.segments.clear();
            }
            edits::replace_samples(section, log, log.samples.clone());
        } else {
            edits::add_samples(section, log, &log.samples);
        }
        shell.notices.inform(format!("Read {} samples from {name}", log.samples.len()));
        shell.notices.warn_of_all(&format!("In {name}:"), log.warnings().chain(log.notes.iter().cloned()));
        if let Source::File(path) | Source::Growing(path) = &arrival.source {
            let following = matches!(arrival.source, Source::Growing(_));
            *self = Self { last: Some((path.clone(), arrival)), following, stamp: None, job: None };
        }
    }

    /// Adds what the followed log has gained. Returns whether it added anything.
    pub(super) fn poll(&mut self, ctx: &egui::Context, section: &mut Locomotion, notices: &mut Notices) -> bool {
        let Some((path, seen)) = self.last.as_mut().filter(|_| self.following) else { return false };
        ctx.request_repaint_after_secs(POLL_SECONDS);
        let stamp = Stamp::of(path);
        if self.job.is_none() && stamp != self.stamp {
            self.stamp = stamp;
            let (source, options) = (Source::Growing(path.clone()), seen.options.clone());
            self.job = Some(Job::spawn(ctx, "", move || source.read(&options)));
        }
        let log = match Job::finish(&mut self.job) {
            Some(Ok(Ok(log))) => log,
            // A log with no samples yet is one that the game has just started.
            None | Some(Err(_) | Ok(Err(LogError::Unreadable(_)))) => return false,
            Some(Ok(Err(error))) => {
                notices.warn(format!("Stopped following {}: {error}. Open it to choose.", seen.source.name()));
                self.following = false;
                return false;
            }
        };
        // A log that does not start as it did is from a new run, and all of it is new.
        let is_longer = log.samples.starts_with(&seen.log.samples);
        let (known, reported) = if is_longer { (seen.log.samples.len(), seen.log.skipped.len()) } else { (0, 0) };
        let has_news = log.samples.len() > known;
        if has_news {
            edits::add_samples(section, &log, &log.samples[known..]);
        }
        notices.warn_of_all(&format!("In {}:", seen.source.name()), log.warnings().skip(reported));
        seen.log = log;
        has_news
    }
}
