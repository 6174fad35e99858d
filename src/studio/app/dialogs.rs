//! The questions that the window asks. One is open at a time, and Escape answers it harmlessly.

use super::{App, Dialog, keys};
use crate::{
    import::{
        Decimal,
        log::{LogError, LogOptions},
    },
    studio::{actions::Purpose, log_source::Source, widgets},
};
use eframe::egui::{self, Ui};

/// A heading, a sentence and a row of buttons. Gives the button that was clicked.
fn ask<'a>(ui: &mut Ui, heading: &str, words: &str, answers: &[&'a str]) -> Option<&'a str> {
    ui.heading(heading);
    ui.label(words);
    buttons(ui, answers)
}

fn buttons<'a>(ui: &mut Ui, answers: &[&'a str]) -> Option<&'a str> {
    ui.add_space(6.0);
    let button = |ui: &mut Ui, text: &str| ui.add(egui::Button::new(text).min_size(egui::vec2(72.0, 24.0))).clicked();
    ui.horizontal(|ui| answers.iter().copied().filter(|answer| button(ui, answer)).collect::<Vec<_>>().pop()).inner
}

impl App {
    pub(super) fn show_dialog(&mut self) {
        let Some(dialog) = self.dialog.take() else { return };
        let (ctx, kind) = (self.ctx.clone(), std::mem::discriminant(&dialog));
        let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(16);
        let shown = egui::Modal::new(egui::Id::unique(("dialog", kind))).frame(frame).show(&ctx, |ui| {
            ui.set_width(480.0);
            ui.spacing_mut().item_spacing.y = 6.0;
            self.answer(ui, dialog)
        });
        let is_dismissed = ctx.input(|input| input.key_pressed(egui::Key::Escape)) && !shown.any_popup_open;
        // An answer may have opened the next dialog.
        self.dialog = self.dialog.take().or(shown.inner.filter(|_| !is_dismissed));
        if self.dialog.as_ref().map(std::mem::discriminant) != Some(kind) {
            ctx.request_repaint();
        }
    }

    /// Shows a dialog, and gives the one that is to be open next.
    fn answer(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Dialog> {
        match dialog {
            Dialog::Pick(picker) => return self.show_picker(ui, picker),
            Dialog::AskAboutLog(source, options, error) => return self.ask_about_log(ui, source, options, error),
            Dialog::Shortcuts => return self.list_shortcuts(ui),
            Dialog::Export => return self.show_export(ui),
            Dialog::Unsaved(action) => {
                let words = format!("{} has changes that are not saved.", self.document.title());
                match ask(ui, "Save your work?", &words, &["Save", "Don't save", "Cancel"]) {
                    None => return Some(Dialog::Unsaved(action)),
                    Some("Save") => self.save(Some(action)),
                    Some("Don't save") => self.leave_document(action),
                    Some(_) => {}
                }
            }
            Dialog::NotExported(causes) => {
                let words = format!("{}.", causes.join(".\n"));
                match ask(ui, "The export failed", &words, &["Stay", "Quit anyway"]) {
                    None => return Some(Dialog::NotExported(causes)),
                    Some("Quit anyway") => self.close(),
                    Some(_) => {}
                }
            }
            Dialog::Overwrite { question, path, then } => {
                match ask(ui, "Replace the file?", &question, &["Replace", "Save As…", "Cancel"]) {
                    None => return Some(Dialog::Overwrite { question, path, then }),
                    Some("Replace") => self.save_to(&path, then),
                    Some("Save As…") => self.pick(Purpose::SaveAs, then),
                    Some(_) => {}
                }
            }
            Dialog::Recover(slot, document) => {
                let words = format!(
                    "animtune stopped with unsaved changes to {} ({}).",
                    document.title(),
                    document.preset.name
                );
                match ask(ui, "Recover unsaved work?", &words, &["Recover", "Discard", "Later"]) {
                    None => return Some(Dialog::Recover(slot, document)),
                    Some("Recover") => {
                        // The files that were asked for at the start would only replace it again.
                        self.requests.clear();
                        self.choose_tab_for(&document.preset);
                        self.autosave.adopt(slot);
                        self.install(*document);
                    }
                    Some("Discard") => slot.clear(),
                    Some(_) => {}
                }
            }
            Dialog::KeepOrRestart(reference, character, words) => {
                match ask(
                    ui,
                    "This model does not fit the settings",
                    &words,
                    &["Start afresh", "Keep the settings", "Cancel"],
                ) {
                    None => return Some(Dialog::KeepOrRestart(reference, character, words)),
                    Some("Cancel") => {}
                    Some(answer) => self.accept_model(&reference, &character, answer == "Start afresh"),
                }
            }
            Dialog::ReplaceOrAdd(arrival, objection) => {
                let words = format!(
                    "{} has {} samples, and the preset has some already.",
                    arrival.source.name(),
                    arrival.log.readings.len()
                );
                let answers: &[&str] = if objection.is_some() {
                    &["Add to them", "Cancel"]
                } else {
                    &["Add to them", "Replace them", "Cancel"]
                };
                match ask(
                    ui,
                    "Keep the present samples?",
                    &format!("{words}\n{}", objection.as_deref().unwrap_or("")),
                    answers,
                ) {
                    None => return Some(Dialog::ReplaceOrAdd(arrival, objection)),
                    Some("Cancel") => {}
                    Some(answer) => self.accept_log(arrival, answer == "Replace them"),
                }
            }
        }
        None
    }

    fn ask_about_log(
        &mut self,
        ui: &mut Ui,
        source: Source,
        mut options: LogOptions,
        error: LogError,
    ) -> Option<Dialog> {
        let answer = if let LogError::AmbiguousColumns(candidates) = &error {
            options.rate_column =
                options.rate_column.or_else(|| Some(candidates.iter().find(|column| column.is_rate)?.choice.clone()));
            ui.heading(format!("Which columns of {}?", source.name()));
            egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                egui::Grid::new("columns").spacing([14.0, 4.0]).show(ui, |ui| {
                    ["Column", "Starts with", "Velocity", "Animation speed"]
                        .into_iter()
                        .for_each(|title| drop(ui.weak(title)));
                    ui.end_row();
                    for candidate in candidates {
                        ui.label(candidate.to_string());
                        ui.label(candidate.preview.chars().take(28).collect::<String>());
                        for (role, column) in
                            [("Velocity", &mut options.velocity_column), ("Animation speed", &mut options.rate_column)]
                        {
                            let radio = ui.radio_value(column, Some(candidate.choice.clone()), "");
                            radio.accessible_name(format!("{role} is column {}", candidate.choice));
                        }
                        ui.end_row();
                    }
                });
            });
            let is_settled = options.velocity_column.is_some()
                && options.rate_column.is_some()
                && options.velocity_column != options.rate_column;
            buttons(ui, if is_settled { &["Use these columns", "Cancel"] } else { &["Cancel"] })
        } else {
            let answer = ask(
                ui,
                &format!("What is a comma in {}?", source.name()),
                &widgets::sentence(&error),
                &["Decimals", "Thousands", "Cancel"],
            );
            options.decimal = answer.map(|answer| if answer == "Decimals" { Decimal::Comma } else { Decimal::Point });
            answer
        };
        match answer {
            None => return Some(Dialog::AskAboutLog(source, options, error)),
            Some("Cancel") => {}
            Some(_) => self.request_log(source, options),
        }
        None
    }

    fn list_shortcuts(&mut self, ui: &mut Ui) -> Option<Dialog> {
        let owned = |list: &[(&str, &str)]| -> Vec<[String; 2]> {
            list.iter().map(|&(keys, what)| [keys, what].map(str::to_owned)).collect()
        };
        let commands = keys::COMMANDS.map(|(what, shortcut, _)| {
            [ui.ctx().format_shortcut(&shortcut), what.trim_end_matches('…').to_lowercase()]
        });
        let own = owned(self.with_editor(|editor, _| editor.shortcuts()));
        ui.set_width(700.0);
        ui.columns_const(|[left, right]: &mut [Ui; 2]| {
            key_list(left, &self.tab_title(), &own);
            key_list(left, "Files and history", &commands);
            key_list(right, "Everywhere", &owned(&keys::GENERAL));
        });
        buttons(ui, &["Close"]).is_none().then_some(Dialog::Shortcuts)
    }
}

fn key_list(ui: &mut Ui, heading: &str, list: &[[String; 2]]) {
    ui.heading(heading);
    egui::Grid::new(heading).min_col_width(90.0).spacing([8.0, 0.0]).show(ui, |ui| {
        for [keys, what] in list {
            ui.strong(widgets::keys_here(ui, keys));
            ui.label(what);
            ui.end_row();
        }
    });
    ui.add_space(6.0);
}
