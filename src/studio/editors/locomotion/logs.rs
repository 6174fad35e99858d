//! Samples that come from a log or the clipboard: what was read, reading it another way, and following it as it grows.

use crate::{
    assets::{BUILTIN_PREFIX, ModelRef, RUNNER},
    document::file::Stamp,
    import::log::{Grouping, Log, LogError, LogOptions, Pick, UpAxis},
    preset::{Locomotion, LocomotionKind},
    sections::locomotion::edits,
    studio::{
        editors::Shell,
        job::Job,
        log_source::{Arrival, Source},
        models::Models,
        notices::Notices,
        theme::Palette,
        widgets,
    },
};
use eframe::egui::{self, Ui};

/// How often a followed log is looked at. File events are no use here: Windows sends none for a file that is held open.
const POLL_SECONDS: f32 = 0.25;

/// A reading of the log that is under way.
struct Reread {
    options: LogOptions,
    job: Option<Job<Result<Log, LogError>>>,
}

/// The last log that was opened.
#[derive(Default)]
pub struct Logs {
    last: Option<Arrival>,
    following: bool,
    stamp: Option<Stamp>,
    reread: Option<Reread>,
}

impl Logs {
    pub(super) fn receive(&mut self, shell: &mut Shell<'_>, mut arrival: Arrival, replace: bool) {
        let section = shell.preset.locomotion.get_or_insert_default();
        if section.authoring.model.is_empty() {
            let reference = ModelRef::new(RUNNER);
            if let Some(runner) = shell.models.get(&reference) {
                edits::attach_model(section, &reference, &runner);
            }
        }
        respell_clips(&mut arrival.log, section, shell.models);
        let (name, log) = (arrival.source.name(), &arrival.log);
        if replace {
            // The example's gaits say nothing about a game's.
            if section.authoring.model.starts_with(BUILTIN_PREFIX) || log.readings.is_empty() {
                clear_line(section);
            }
            edits::replace_samples(section, log);
        } else {
            edits::add_samples(section, log, 0);
        }
        let keys = log.keys.as_ref().map_or_else(String::new, |keys| format!(": {keys}"));
        shell.notices.inform(format!("Read {} samples from {name}{keys}", log.readings.len()));
        let unplayed = (section.kind == LocomotionKind::Gaits)
            .then(|| "the gait set still plays; these samples are for the line".to_owned());
        shell.notices.warn_of_all(&format!("In {name}:"), remarks(log).chain(unplayed));
        // Pasting a few cells does not stop a file being followed.
        if !(self.following && matches!(arrival.source, Source::Pasted(_))) {
            let following = matches!(arrival.source, Source::Growing(_));
            *self = Self { last: Some(arrival), following, stamp: None, reread: None };
        }
    }

    /// Whether the log is being read with other options.
    pub(super) fn is_busy(&self) -> bool {
        self.reread.as_ref().zip(self.last.as_ref()).is_some_and(|(reread, last)| reread.options != last.options)
    }

    fn read_again(&mut self, ctx: &egui::Context, options: LogOptions) {
        let source = match self.last.as_ref().map(|last| last.source.clone()) {
            Some(Source::File(path)) if self.following => Source::Growing(path),
            Some(source) => source,
            None => return,
        };
        let own_options = options.clone();
        self.reread = Some(Reread { options, job: Some(Job::spawn(ctx, "", move || source.read(&own_options))) });
    }

    /// Takes in what a followed log has gained, or what other options give. Returns whether the samples changed.
    pub(super) fn poll(
        &mut self,
        ctx: &egui::Context,
        section: &mut Locomotion,
        models: &mut Models,
        notices: &mut Notices,
    ) -> bool {
        if self.following {
            self.watch_file(ctx);
        }
        let Some(result) = self.reread.as_mut().and_then(|reread| Job::finish(&mut reread.job)) else { return false };
        let (Some(Reread { options, .. }), Some(seen), Ok(result)) = (self.reread.take(), &mut self.last, result)
        else {
            return false;
        };
        let (name, has_other_options) = (seen.source.name(), options != seen.options);
        let mut log = match result {
            Ok(log) => log,
            Err(error) => {
                if has_other_options {
                    notices.error(format!("{name}: {error}"));
                // A log with no samples yet is one that the game has just started.
                } else if !matches!(error, LogError::Unreadable(_)) {
                    notices.warn(format!("Stopped following {name}: {error}. Open it to choose."));
                    self.following = false;
                }
                return false;
            }
        };
        respell_clips(&mut log, section, models);
        let has_changed = if has_other_options {
            notices.inform(format!("Read {} samples from {name}", log.readings.len()));
            exchange(section, &seen.log, &log, notices)
        } else {
            follow(section, &seen.log, &log, notices)
        };
        // Notes and doubts count rows, and so change with each line. They are in the panel.
        let told: Vec<String> = seen.log.warnings().filter(|_| has_other_options || log.continues(&seen.log)).collect();
        notices.warn_of_all(&format!("In {name}:"), log.warnings().filter(|warning| !told.contains(warning)));
        seen.options = options;
        seen.log = log;
        has_changed
    }

    fn watch_file(&mut self, ctx: &egui::Context) {
        let Some(Arrival { source: Source::File(path) | Source::Growing(path), options, .. }) = &self.last else {
            return;
        };
        ctx.request_repaint_after_secs(POLL_SECONDS);
        let stamp = Stamp::of(path);
        if self.reread.is_none() && stamp != self.stamp {
            self.stamp = stamp;
            self.read_again(ctx, options.clone());
        }
    }

    /// Says what was read, with the choices that the log has.
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let Some(Arrival { source, options, log }) = &self.last else { return };
        if !matches!(source, Source::Pasted(_)) {
            ui.checkbox(&mut self.following, format!("Follow {}", source.name()))
                .on_hover_text("Add samples as they are appended to it");
        }
        if let Some(keys) = &log.keys {
            widgets::note(ui, None, format!("Read the {keys}."));
        }
        for note in log.notes.iter().filter(|_| self.following) {
            widgets::note(ui, None, widgets::sentence(note));
        }
        let mut chosen = options.clone();
        if let Some(up) = log.up {
            ui.push_id("up", |ui| choose_up(ui, up, &mut chosen.up));
        }
        for grouping in &log.groupings {
            ui.push_id(&grouping.column, |ui| choose_group(ui, grouping, &mut chosen.picks));
        }
        if chosen != *options {
            self.read_again(ui.ctx(), chosen);
        }
    }
}

fn choose_up(ui: &mut Ui, used: UpAxis, chosen: &mut Option<UpAxis>) {
    let mut up = used;
    let axes = UpAxis::ALL.into_iter().map(|axis| (axis, axis.name(), ""));
    let tooltip = "The part of the log's vectors that is not speed over the ground";
    if widgets::row(ui, "Log's up axis", tooltip, |ui| widgets::pick(ui, used.name(), &mut up, axes)) {
        *chosen = Some(up);
    }
}

fn choose_group(ui: &mut Ui, Grouping { column, values, doubt }: &Grouping, picks: &mut Vec<Pick>) {
    const ALL: &str = "all rows";
    fn text(value: &str) -> &str {
        if value.is_empty() { "(empty)" } else { value }
    }
    let before = picks.iter().find(|pick| pick.column == *column).map(|pick| pick.value.clone());
    let mut value = before.as_deref();
    let choices = values.iter().map(|value| (Some(value.as_str()), text(value), ""));
    let choices = std::iter::once((None, ALL, "")).chain(choices);
    let tooltip = format!("Use only the log's rows that have this in {column:?}");
    let shown = value.map_or(ALL, text);
    if widgets::row(ui, &format!("Only {column}"), &tooltip, |ui| widgets::pick(ui, shown, &mut value, choices)) {
        picks.retain(|pick| pick.column != *column);
        picks.extend(value.map(|value| Pick { column: column.clone(), value: value.to_owned() }));
    }
    if doubt.is_some() {
        let warning = "⚠ These groups have different lines, and the fit mixes them. Pick one.";
        widgets::note(ui, Some(Palette::of(ui).warning), warning);
    }
}

/// All that there is to say about a log.
fn remarks(log: &Log) -> impl Iterator<Item = String> {
    let doubts = log.groupings.iter().filter_map(|grouping| grouping.doubt.as_ref());
    let doubts = doubts.map(|doubt| format!("{doubt}; pick one under Samples"));
    doubts.chain(log.warnings()).chain(log.notes.iter().cloned()).chain(log.vector_note())
}

fn respell_clips(log: &mut Log, section: &Locomotion, models: &mut Models) {
    let character = models.get(&section.model());
    edits::respell_clips(log, section, character.as_ref().map(|character| &character.model));
}

/// Removes the line, and with it a take that only swept it. A recorded take stays.
fn clear_line(section: &mut Locomotion) {
    let sweeps = edits::has_sweep_for_take(section);
    section.segments.clear();
    if sweeps {
        section.authoring.take = edits::sweep(section).into();
    }
}

/// Adds what a log has gained since it was `seen`. Returns whether the samples changed.
fn follow(section: &mut Locomotion, seen: &Log, log: &Log, notices: &mut Notices) -> bool {
    if log.readings.starts_with(&seen.readings) && log.speed_unit == seen.speed_unit {
        let has_news = log.readings.len() > seen.readings.len();
        if has_news {
            edits::add_samples(section, log, seen.readings.len());
        }
        has_news
    } else if log.continues(seen) {
        // The new rows have shown that old ones are to be left out, or read another way.
        exchange(section, seen, log, notices)
    } else {
        edits::add_samples(section, log, 0);
        true
    }
}

/// Puts the samples of `log` in place of those that were `seen`. Returns whether they differ.
fn exchange(section: &mut Locomotion, seen: &Log, log: &Log, notices: &mut Notices) -> bool {
    if seen.readings == log.readings && seen.clips == log.clips && seen.speed_unit == log.speed_unit {
        return false;
    }
    let changed = edits::remove_samples(section, seen);
    if changed > 0 && !section.authoring.samples.is_empty() {
        notices
            .warn(format!("{changed} of the log's samples had been changed or removed. Those that were changed stay."));
    }
    edits::add_samples(section, log, 0);
    true
}
