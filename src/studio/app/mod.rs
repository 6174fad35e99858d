//! The window's state, and the order in which a frame happens.

mod autosave;
mod dialogs;
mod exporting;
mod history;
mod keys;
mod layout;
mod menu;
mod model_choice;
mod opening;
mod picker;
mod problem_list;
mod recent;
mod saving;
mod screenshot;
mod view;
mod welcome;

pub use screenshot::Screenshot;

use super::{
    actions::Action,
    editors::{Cause, Editor, Editors, Shell},
    job::Job,
    log_source::{Arrival, Source},
    models::Models,
    notices::Notices,
    theme,
    timeline::Transport,
    viewport::Viewport,
};
use crate::{
    assets::{Asset, ModelRef},
    document::{Document, recovery::Slot},
    import::log::{LogError, LogOptions},
    preset::{Preset, Problem, Section},
    sections::{
        kind_of,
        sharing::{self, Shown},
    },
};
use autosave::Autosave;
use eframe::egui;
use opening::{Opened, Request};
use picker::Picker;
use recent::Recent;
use std::{collections::VecDeque, io::Write, path::PathBuf, sync::Arc};

/// How the window starts.
#[derive(Default)]
pub struct Startup {
    pub files: Vec<PathBuf>,
    pub section: Option<Section>,
    /// Where recent files, autosaves and export choices are kept. Without it, none outlasts the window.
    pub state_folder: Option<PathBuf>,
    /// Whether to use the desktop: its file dialogs before our own path field, and its browser for the manual.
    pub native_dialogs: bool,
}

/// The question that is open.
enum Dialog {
    Pick(Picker),
    /// The action would lose unsaved work.
    Unsaved(Action),
    Overwrite {
        question: String,
        path: PathBuf,
        then: Option<Action>,
    },
    /// Work that a crash left.
    Recover(Slot, Box<Document>),
    AskAboutLog(Source, LogOptions, LogError),
    /// With why the log cannot replace the samples, if it cannot.
    ReplaceOrAdd(Arrival, Option<String>),
    /// A model that lacks something that the sections name, and the question about it.
    KeepOrRestart(ModelRef, Arc<Asset>, String),
    Export,
    /// Why each of the exports failed that quitting waited for.
    NotExported(Vec<String>),
    Shortcuts,
}

pub struct App {
    ctx: egui::Context,
    document: Document,
    section: Section,
    /// Whether the Workshop tab is shown, on the model of `section`.
    shows_workshop: bool,
    editors: Editors,
    models: Models,
    viewport: Viewport,
    transport: Transport,
    notices: Notices,
    actions: Vec<Action>,
    dialog: Option<Dialog>,
    /// Files wait their turn, so that a model and a log that are dropped together land in order.
    requests: VecDeque<Request>,
    reading: Option<Job<Opened>>,
    problems: Vec<Problem>,
    /// Where each problem is, as the window would say it. They are worked out when the list is opened.
    problem_places: Vec<String>,
    /// The preset and the models' revision that the problems were found in.
    checked: Option<(Preset, u64)>,
    recent: Recent,
    state_folder: Option<PathBuf>,
    /// The tab that shows the welcome, until that is closed or the examples are left.
    welcome_tab: Option<Section>,
    shows_plot: bool,
    step_names: history::StepNames,
    autosave: Autosave,
    keyboard: keys::Keyboard,
    native_dialogs: bool,
    has_browser: bool,
    exporter: exporting::Exporter,
    title: String,
    may_close: bool,
    pub(super) screenshot: Option<Screenshot>,
}

/// Every section's example in one preset.
fn examples() -> Preset {
    let mut preset = Preset { name: "Examples".to_owned(), ..Preset::default() };
    for section in Section::all() {
        kind_of(section).use_example(&mut preset);
    }
    preset
}

impl App {
    pub fn new(creation: &eframe::CreationContext<'_>, startup: Startup) -> Self {
        let ctx = &creation.egui_ctx;
        theme::install(ctx);
        let mut app = Self {
            ctx: ctx.clone(),
            document: Document::new(examples()),
            section: startup.section.unwrap_or_default(),
            shows_workshop: false,
            editors: Editors::default(),
            models: Models::new(ctx),
            viewport: Viewport::new(creation.gl.clone()),
            transport: Transport::default(),
            notices: Notices::default(),
            actions: Vec::new(),
            dialog: None,
            requests: VecDeque::new(),
            reading: None,
            problems: Vec::new(),
            problem_places: Vec::new(),
            checked: None,
            recent: Recent::load(startup.state_folder.as_deref()),
            state_folder: startup.state_folder.clone(),
            welcome_tab: (startup.files.is_empty() && startup.section.is_none()).then(Section::default),
            shows_plot: true,
            step_names: history::StepNames::default(),
            autosave: Autosave::new(startup.state_folder.as_deref()),
            keyboard: keys::Keyboard::default(),
            native_dialogs: startup.native_dialogs,
            has_browser: startup.native_dialogs,
            exporter: exporting::Exporter::load(startup.state_folder.as_deref()),
            title: String::new(),
            may_close: false,
            screenshot: None,
        };
        app.dialog = app.autosave.find_abandoned().map(|(slot, document)| Dialog::Recover(slot, Box::new(document)));
        app.requests.extend(
            startup.files.into_iter().map(|path| Request::Any { path, keep_section: startup.section.is_some() }),
        );
        app.follow(Cause::History);
        app
    }

    /// The open preset.
    pub fn preset(&self) -> &Preset {
        &self.document.preset
    }

    /// Whether a file is being read or something worked out.
    pub fn is_working(&mut self) -> bool {
        let is_calculating = self.editors.all().any(|editor| editor.is_calculating());
        let waits = !self.requests.is_empty() && self.dialog.is_none();
        let is_calculating = is_calculating || self.exporter.is_working();
        waits || self.reading.is_some() || self.models.is_loading() || !self.actions.is_empty() || is_calculating
    }

    /// The editors, and what they work on.
    fn split(&mut self) -> (&mut Editors, Shell<'_>) {
        let Self { ctx, document, models, notices, transport, actions, editors, .. } = self;
        (editors, Shell { ctx, preset: &mut document.preset, models, notices, transport, actions })
    }

    /// Calls `act` with the editor that is shown.
    fn with_editor<R>(&mut self, act: impl FnOnce(&mut dyn Editor, &mut Shell<'_>) -> R) -> R {
        let (section, shows_workshop) = (self.section, self.shows_workshop);
        let (editors, mut shell) = self.split();
        act(if shows_workshop { editors.workshop(section) } else { editors.get(section) }, &mut shell)
    }

    fn follow(&mut self, cause: Cause) {
        let (editors, mut shell) = self.split();
        for editor in editors.all() {
            editor.follow(&mut shell, cause);
        }
    }

    /// Whether a recording or an edit is under way, during which no undo step is made.
    fn is_busy(&mut self) -> bool {
        self.editors.all().any(|editor| editor.is_mid_edit() || editor.deck().is_some_and(|deck| deck.is_recording()))
    }

    /// Whether the document is still the examples that the window started with.
    fn shows_examples(&self) -> bool {
        self.document.path().is_none() && !self.document.has_unsaved_work() && self.document.preset == examples()
    }

    fn carry_out(&mut self, action: Action) {
        match action {
            Action::Pick(purpose) => self.pick(purpose, None),
            Action::Open(path) => self.requests.push_back(Request::Any { path, keep_section: false }),
            Action::OpenModel(reference) => self.requests.push_back(Request::Model(reference)),
            Action::Show(section) => self.show_tab(section),
            Action::Paste(text) => self.request_log(Source::Pasted(text), Default::default()),
            Action::Save => self.save(None),
            Action::Export(target) => self.open_export(target),
            Action::Manual(page) => self.open_manual(page),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            loses_work if self.document.has_unsaved_work() => self.dialog = Some(Dialog::Unsaved(loses_work)),
            loses_nothing => self.leave_document(loses_nothing),
        }
    }

    /// Carries out an action that the open work does not outlast.
    fn leave_document(&mut self, action: Action) {
        match action {
            Action::New => self.install(Document::new(examples())),
            Action::Replace(document) => self.install(*document),
            Action::Quit => match self.question_about_exports() {
                Some(question) => self.dialog = Some(question),
                None => self.close(),
            },
            other => self.carry_out(other),
        }
    }

    /// Waits for the exports that are under way. One that fails must be seen before the window goes.
    fn question_about_exports(&mut self) -> Option<Dialog> {
        let failures = self.finish_exports();
        (!failures.is_empty()).then_some(Dialog::NotExported(failures))
    }

    fn close(&mut self) {
        self.may_close = true;
        self.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
    }

    fn install(&mut self, document: Document) {
        if let Some(path) = document.path() {
            self.recent.add(path);
        }
        self.document = document;
        self.editors = Editors::default();
        self.welcome_tab = self.shows_examples().then_some(self.section);
        self.exporter.forget_untitled();
        self.viewport.frame_all();
        self.follow(Cause::History);
    }

    fn refresh_problems(&mut self) {
        let (preset, models) = (&self.document.preset, &mut self.models);
        if models.has_stand_in() {
            return;
        }
        if self.checked.as_ref().is_none_or(|(seen, revision)| seen != preset || *revision != models.revision) {
            self.problems = crate::sections::problems::all(preset, |reference| models.find(reference));
            self.problem_places.clear();
            self.checked = Some((preset.clone(), models.revision));
            // Whatever derives from this frame's edits is drawn in the next.
            self.ctx.request_repaint();
        }
    }

    fn refresh_title(&mut self) {
        let title =
            format!("{}{} - animtune", self.document.title(), if self.document.has_unsaved_work() { " *" } else { "" });
        if title != self.title {
            self.title = title.clone();
            self.ctx.send_viewport_cmd(egui::ViewportCommand::Title(title));
        }
    }
}

impl eframe::App for App {
    /// This runs while the window is hidden too, when a close must still be asked about.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if !ctx.input(|input| input.viewport().close_requested()) || self.may_close {
            return;
        }
        let question = if self.document.has_unsaved_work() {
            Some(Dialog::Unsaved(Action::Quit))
        } else {
            self.question_about_exports()
        };
        if question.is_some() {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(egui::ViewportCommand::Focus);
            self.dialog = question;
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = self.ctx.clone();
        let dropped: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        self.actions.extend(dropped.into_iter().map(Action::Open));
        self.models.update(&mut self.notices);
        self.read_files();
        self.prepare_screenshot();
        let keys = self.take_keys();
        self.with_editor(|editor, shell| editor.advance(shell, &keys));

        let edited = self.section;
        let shown_before = Shown::of(&mut self.document.preset, edited);
        self.lay_out(ui);
        if let Some(before) = shown_before {
            sharing::spread_staging(&mut self.document.preset, edited, &before);
        }
        self.show_dialog();
        self.note_typing();

        self.follow(Cause::Edit);
        let is_editing = ctx.egui_is_using_pointer() || ctx.text_edit_focused() || self.is_busy();
        if !is_editing {
            self.document.settle();
        }
        for action in std::mem::take(&mut self.actions) {
            self.carry_out(action);
            ctx.request_repaint();
        }
        self.refresh_problems();
        self.run_exports();
        self.autosave.update(&ctx, &self.document, &mut self.notices);
        self.refresh_title();
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.viewport.shut_down();
        for cause in self.finish_exports() {
            // There is no window left to say it in.
            writeln!(std::io::stderr(), "error: not exported: {cause}").ok();
        }
        if self.may_close || !self.document.has_unsaved_work() {
            self.autosave.discard();
        }
    }

    fn persist_egui_memory(&self) -> bool {
        self.screenshot.is_none()
    }
}
