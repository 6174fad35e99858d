//! Opening presets, models and logs. Each is read off the UI thread, and a failure leaves the open work as it was.

use super::{App, Dialog, examples};
use crate::{
    analysis::fit::fit_log,
    assets::{BUILTIN_PREFIX, ModelRef, short_name},
    document::{Document, body_file, file},
    import::{
        self, FileKind,
        log::{Log, LogError, LogOptions},
        text::Replaced,
    },
    preset::{FitModel, Preset, Section},
    studio::{
        actions::Action,
        editors::Cause,
        job::Job,
        log_source::{Arrival, Source},
        models::Loaded,
    },
};
use std::path::{Path, PathBuf};

pub(super) enum Request {
    /// A file of any kind. A preset brings up its own tab, unless `keep_section`.
    Any {
        path: PathBuf,
        keep_section: bool,
    },
    Model(ModelRef),
    Log(Source, LogOptions),
}

pub(super) enum Opened {
    Preset {
        document: Box<Document>,
        keep_section: bool,
        warning: Option<String>,
    },
    Model(ModelRef, Loaded),
    /// With why it could not stand alone as a section's samples, if it could not.
    Log(Box<Arrival>, Option<String>),
    Question(Source, LogOptions, LogError),
    Failed(String),
}

impl Request {
    fn name(&self) -> String {
        match self {
            Self::Any { path, .. } => short_name(&path.to_string_lossy()),
            Self::Model(reference) => reference.short_name(),
            Self::Log(source, _) => source.name(),
        }
    }

    fn read(self, model: FitModel) -> Opened {
        match self {
            Self::Any { path, .. } if path.to_string_lossy().starts_with(BUILTIN_PREFIX) => {
                Self::Model(file::model_reference(&path)).read(model)
            }
            Self::Any { path, .. } if body_file::is_body(&path) => Opened::Failed(format!(
                "{}: a body is for a game to load; open the preset that it was exported from",
                path.display()
            )),
            Self::Any { path, keep_section } => {
                match import::read_bytes(&path).map(|bytes| FileKind::of(&path, &bytes)) {
                    Err(error) => Opened::Failed(error.to_string()),
                    Ok(FileKind::Model) => Self::Model(file::model_reference(&path)).read(model),
                    Ok(FileKind::Log) => Self::Log(Source::File(path), LogOptions::default()).read(model),
                    Ok(FileKind::Preset | FileKind::Rig) => match Document::open(&path) {
                        Ok(document) => {
                            let warning =
                                Replaced::in_file(&path).map(|replaced| format!("{}: {replaced}", path.display()));
                            Opened::Preset { document: Box::new(document), keep_section, warning }
                        }
                        Err(error) => Opened::Failed(error.to_string()),
                    },
                }
            }
            Self::Model(reference) => {
                let loaded = Loaded::read(&reference);
                Opened::Model(reference, loaded)
            }
            Self::Log(source, options) => match (source.read(&options), &source) {
                (Ok(log), Source::File(_)) => {
                    let model = if model == FitModel::Proportional { model } else { FitModel::Linear };
                    let objection = fit_log(&log, model, "").err().map(|error| format!("{}: {error}", source.name()));
                    Opened::Log(Box::new(Arrival { source, options, log }), objection)
                }
                (Ok(log), _) => Opened::Log(Box::new(Arrival { source, options, log }), None),
                // A game may not have logged its first sample yet.
                (Err(LogError::Unreadable(_)), Source::Growing(path)) if could_become_a_log(path) => {
                    Opened::Log(Box::new(Arrival { source, options, log: Log::default() }), None)
                }
                (Err(error @ (LogError::AmbiguousColumns(_) | LogError::AmbiguousDecimal(_))), _) => {
                    Opened::Question(source, options, error)
                }
                (Err(error), _) => Opened::Failed(format!("{}: {error}", source.name())),
            },
        }
    }
}

fn could_become_a_log(path: &Path) -> bool {
    let is_text_log =
        |bytes: Vec<u8>| FileKind::of(path, &bytes) == FileKind::Log && import::text::decode(&bytes).is_some();
    path.is_file() && import::read_bytes(path).map_or(true, is_text_log)
}

impl App {
    pub(super) fn request_log(&mut self, source: Source, options: LogOptions) {
        self.requests.push_front(Request::Log(source, options));
    }

    /// Takes in the file that has been read, and starts on the next. Both wait while a dialog is open.
    pub(super) fn read_files(&mut self) {
        if self.dialog.is_some() {
            return;
        }
        match Job::finish(&mut self.reading) {
            Some(opened) => self.take_in(
                opened.unwrap_or_else(|_| Opened::Failed("The file is damaged, and cannot be read.".to_owned())),
            ),
            None if self.reading.is_none() => {
                let model =
                    self.document.preset.locomotion.as_ref().map(|section| section.authoring.fit).unwrap_or_default();
                let start = |request: Request| {
                    Job::spawn(&self.ctx, format!("Reading {}", request.name()), move || request.read(model))
                };
                self.reading = self.requests.pop_front().map(start);
            }
            None => {}
        }
        if !self.requests.is_empty() {
            self.ctx.request_repaint();
        }
    }

    /// Goes to the tab that a preset is for. If it is for several, the one that is shown stays where it is among them.
    pub(super) fn choose_tab_for(&mut self, preset: &Preset) {
        let present = preset.present_sections();
        if let Some(main) = preset.main_section() {
            self.section = main;
        } else if !present.contains(&self.section) {
            self.section = present.first().copied().unwrap_or(self.section);
        }
    }

    fn take_in(&mut self, opened: Opened) {
        match opened {
            Opened::Failed(cause) => self.notices.error(cause),
            Opened::Question(source, options, error) => self.dialog = Some(Dialog::AskAboutLog(source, options, error)),
            Opened::Preset { document, keep_section, warning } => {
                if let Some(warning) = warning {
                    self.notices.warn(warning);
                }
                if !keep_section {
                    self.choose_tab_for(&document.preset);
                }
                self.shows_workshop = false;
                self.carry_out(Action::Replace(document));
            }
            Opened::Model(reference, loaded) => self.take_model(reference, loaded),
            Opened::Log(arrival, objection) => {
                let arrival = *arrival;
                let own_samples =
                    self.document.preset.locomotion.as_ref().map(|section| &section.authoring.samples).filter(
                        |samples| {
                            !samples.is_empty()
                                && examples().locomotion.is_none_or(|example| example.authoring.samples != **samples)
                        },
                    );
                match (own_samples, objection, &arrival.source) {
                    (Some(_), _, Source::Pasted(_)) => self.accept_log(arrival, false),
                    (Some(_), objection, _) => self.dialog = Some(Dialog::ReplaceOrAdd(arrival, objection)),
                    (None, Some(objection), _) => self.notices.error(objection),
                    (None, None, _) => self.accept_log(arrival, true),
                }
            }
        }
    }

    pub(super) fn accept_log(&mut self, arrival: Arrival, replace: bool) {
        if let Source::File(path) | Source::Growing(path) = &arrival.source {
            self.recent.add(path);
        }
        self.show_tab(Section::Locomotion);
        self.leave_examples(&arrival.source.name(), |app| {
            app.with_editor(|editor, shell| editor.receive_log(shell, arrival, replace));
        });
    }

    /// Makes a change with the user's own file. If the examples are open, it goes into a preset of its own, named
    /// after that file, so that saving does not carry the examples along.
    pub(super) fn leave_examples(&mut self, file_name: &str, change: impl FnOnce(&mut Self)) {
        if self.shows_examples() {
            let name = crate::import::stem(Path::new(file_name));
            self.document.preset = Preset { name, ..Preset::default() };
            self.follow(Cause::History);
        }
        change(self);
        self.follow(Cause::Edit);
    }
}
