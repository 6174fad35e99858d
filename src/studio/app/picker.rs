//! Choosing a file: with the system's dialog where there is one, and otherwise with a path field.

use super::{App, Dialog, opening::Request};
use crate::{
    document::file::{absolute, model_file, model_reference},
    import::log::LogOptions,
    preset::Section,
    studio::{
        actions::{Action, Purpose},
        job::Job,
        log_source::Source,
        widgets,
    },
};
use eframe::egui::{self, Key, Ui};
use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// A system dialog that closes sooner than a person could close it was never shown.
const TOO_SOON: Duration = Duration::from_millis(400);

impl Purpose {
    /// The dialog's title, its button, and the extensions that it lists.
    fn words(self) -> (&'static str, &'static str, &'static [&'static str]) {
        const ALL: [&str; 17] = [
            "glb", "gltf", "fbx", "bvh", "vrm", "vrma", "json", "jsonl", "ndjson", "csv", "tsv", "txt", "log", "xlsx",
            "xls", "ods", "xml",
        ];
        match self {
            Self::Open => ("Open a preset, a model, a rig or a log", "Open", &ALL),
            Self::Model => ("Choose a model", "Open", &ALL[..6]),
            Self::Character => ("Choose a character", "Open", &ALL[..6]),
            Self::Clips => ("Choose a file of clips", "Attach", &ALL[..6]),
            Self::Lock => ("Save the model with the locked clip", "Save", &ALL[..1]),
            Self::Board => ("Choose a board", "Open", &ALL[..6]),
            Self::Level => ("Choose a level to walk on", "Open", &ALL[..3]),
            Self::Log => ("Load samples", "Open", &ALL[6..16]),
            Self::Follow => ("Follow a game's log", "Follow", &ALL[6..13]),
            Self::SaveAs => ("Save the preset", "Save", &["json"]),
            Self::ExportFolder => ("Choose a folder to export to", "Choose", &[]),
        }
    }
}

/// Linux's dialogs match an extension by its case, and many tools write `.FBX`.
fn in_either_case(extensions: &[&str]) -> Vec<String> {
    let capitals =
        extensions.iter().map(|own| own.to_uppercase()).filter(|_| cfg!(all(unix, not(target_os = "macos"))));
    extensions.iter().map(|own| own.to_string()).chain(capitals).collect()
}

pub(super) struct Picker {
    purpose: Purpose,
    /// What is to happen after a save.
    then: Option<Action>,
    /// The system's dialog, while it is open, giving the choice and when it was made.
    native: Option<Job<(Option<PathBuf>, Instant)>>,
    text: String,
    wants_focus: bool,
    /// The folder that is listed, with its folders and then its files.
    listing: (PathBuf, Vec<(bool, String)>),
}

impl App {
    /// The folder of the open preset, or else of the most recent file.
    pub(super) fn near_folder(&self) -> PathBuf {
        let near = self.document.path().or(self.recent.paths().first().map(PathBuf::as_path)).and_then(Path::parent);
        near.map_or_else(|| absolute(Path::new(".")), Path::to_owned)
    }

    pub(super) fn pick(&mut self, purpose: Purpose, then: Option<Action>) {
        let folder = self.near_folder();
        let start = match purpose {
            Purpose::SaveAs => folder.join(self.file_name()),
            Purpose::Lock => folder.join("locked.glb"),
            Purpose::ExportFolder => self.exporter.folder(),
            _ => folder.join(""),
        };
        let native = self.native_dialogs.then(|| {
            let (title, _, extensions) = purpose.words();
            let mut dialog = rfd::AsyncFileDialog::new().set_title(title).set_directory(if start.is_dir() {
                &start
            } else {
                &folder
            });
            if !extensions.is_empty() {
                dialog = dialog
                    .add_filter("Files that animtune reads", &in_either_case(extensions))
                    .add_filter("All files", &["*"]);
            }
            // macOS wants the dialog made on this thread, and it is waited for on another.
            let choice: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match purpose {
                Purpose::SaveAs | Purpose::Lock => {
                    Box::pin(dialog.set_file_name(start.file_name().unwrap_or_default().to_string_lossy()).save_file())
                }
                Purpose::ExportFolder => Box::pin(dialog.pick_folder()),
                _ => Box::pin(dialog.pick_file()),
            };
            Job::spawn(&self.ctx, title, move || {
                (pollster::block_on(choice).map(|file| file.path().to_owned()), Instant::now())
            })
        });
        let text = start.to_string_lossy().into_owned();
        self.dialog =
            Some(Dialog::Pick(Picker { purpose, then, native, text, wants_focus: true, listing: Default::default() }));
    }

    /// Shows the picker, and gives it back if it is to stay open.
    pub(super) fn show_picker(&mut self, ui: &mut Ui, mut picker: Picker) -> Option<Dialog> {
        let (title, verb, _) = picker.purpose.words();
        ui.heading(title);
        let started = picker.native.as_ref().map(|job| job.started);
        match (Job::finish(&mut picker.native), started) {
            (Some(Ok((Some(path), _))), _) => return self.chosen(picker, path, true),
            (Some(Ok((None, closed))), Some(started)) if closed - started > TOO_SOON => return picker.dismissed(),
            (Some(_), _) => self.native_dialogs = false,
            (None, Some(_)) => {
                ui.label("Choose in the system's dialog.");
                if ui.button("Type a path instead").clicked() {
                    picker.native = None;
                }
                return Some(Dialog::Pick(picker));
            }
            (None, None) => {}
        }
        let entered = picker.field(ui);
        let opened = picker.list(ui);
        let (confirmed, cancelled) =
            ui.horizontal(|ui| (ui.button(verb).clicked(), ui.button("Cancel").clicked())).inner;
        let path = picker.path();
        if cancelled {
            picker.dismissed()
        } else if !(entered || opened || confirmed) || picker.text.trim().is_empty() {
            Some(Dialog::Pick(picker))
        } else if path.is_dir() && picker.purpose != Purpose::ExportFolder {
            picker.go_to(&path.join(""));
            Some(Dialog::Pick(picker))
        } else {
            self.chosen(picker, path, false)
        }
    }

    /// `has_asked` says that the system's dialog has asked about replacing a file.
    fn chosen(&mut self, Picker { purpose, then, .. }: Picker, path: PathBuf, has_asked: bool) -> Option<Dialog> {
        match purpose {
            Purpose::Open => self.actions.push(Action::Open(path)),
            Purpose::Model => self.requests.push_back(Request::Model(model_reference(&path))),
            Purpose::Character => {
                self.show_tab(Section::Character);
                self.requests.push_back(Request::Model(model_reference(&path)));
            }
            Purpose::Clips => self.attach_clips(model_file(&path)),
            Purpose::Lock | Purpose::Board | Purpose::Level => {
                self.with_editor(|editor, shell| editor.file_chosen(shell, &path, has_asked))
            }
            Purpose::Log => self.request_log(Source::File(path), LogOptions::default()),
            Purpose::Follow => self.request_log(Source::Growing(path), LogOptions::default()),
            Purpose::ExportFolder => {
                self.exporter.set_folder(&path);
                return Some(Dialog::Export);
            }
            Purpose::SaveAs => {
                let has_extension = path.extension().is_some();
                let path = if has_extension { path } else { path.with_extension("json") };
                if path.exists() && !(has_asked && has_extension) {
                    return Some(Dialog::Overwrite {
                        question: format!("{} exists already.", path.display()),
                        path,
                        then,
                    });
                }
                self.save_to(&path, then);
            }
        }
        None
    }
}

/// A path as people paste it: in quotes, or from `~/`.
pub(super) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches('"');
    text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| text.into())
}

impl Picker {
    fn path(&self) -> PathBuf {
        typed_path(&self.text)
    }

    /// The dialog to go back to.
    fn dismissed(&self) -> Option<Dialog> {
        (self.purpose == Purpose::ExportFolder).then_some(Dialog::Export)
    }

    fn go_to(&mut self, path: &Path) {
        (self.text, self.wants_focus) = (path.to_string_lossy().into_owned(), true);
    }

    /// Returns whether Enter was pressed in it.
    fn field(&mut self, ui: &mut Ui) -> bool {
        let mut shown = egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        let response = shown.response.response.clone().accessible_name("Path");
        // A dialog's first pass only measures it, and cannot take the focus.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            response.request_focus();
            let end = egui::text::CCursor::new(self.text.chars().count());
            shown.state.cursor.set_char_range(Some(egui::text::CCursorRange::one(end)));
            shown.state.store(ui.ctx(), response.id);
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Lists the folder that the path is in. Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let path = absolute(&self.path());
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path).to_owned();
        if self.listing.0 != folder {
            let extensions = self.purpose.words().2;
            let entry = |path: PathBuf| {
                let name = path.file_name()?.to_string_lossy().into_owned();
                let is_wanted = path
                    .extension()
                    .is_some_and(|end| extensions.iter().any(|wanted| end.eq_ignore_ascii_case(wanted)));
                (!name.starts_with('.') && (is_wanted || path.is_dir())).then(|| (!path.is_dir(), name))
            };
            let mut entries: Vec<_> = folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .take(5000)
                .filter_map(|found| entry(found.path()))
                .collect();
            entries.extend(folder.parent().map(|_| (false, "..".to_owned())));
            entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
            self.listing = (folder.clone(), entries);
        }
        let (mut next, mut opened) = (None, false);
        let scroll = egui::ScrollArea::vertical().max_height(240.0).min_scrolled_height(240.0).auto_shrink(false);
        scroll.show_rows(ui, ui.spacing().interact_size.y, self.listing.1.len(), |ui, rows| {
            for (is_file, name) in &self.listing.1[rows] {
                let target = absolute(&folder.join(name));
                let item = widgets::list_item(ui, target == path, name, if *is_file { "" } else { "folder" });
                opened |= *is_file && item.double_clicked();
                // A name that is being saved under goes along into the folder.
                let kept =
                    path.file_name().filter(|_| self.purpose == Purpose::SaveAs && !path.is_dir()).unwrap_or_default();
                next = next.take().or(item.clicked().then(|| if *is_file { target } else { target.join(kept) }));
            }
        });
        next.inspect(|next| self.go_to(next));
        opened
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn the_systems_dialog_lists_extensions_in_capitals_too() {
        assert_eq!(super::in_either_case(&["glb", "fbx"]), ["glb", "fbx", "GLB", "FBX"]);
    }
}
