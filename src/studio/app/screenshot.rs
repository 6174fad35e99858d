//! `--screenshot`: waits for the files, shows one moment, saves the window's picture and closes.

use super::{App, Dialog};
use crate::{cli::WindowError, document::file};
use eframe::egui::{self, ColorImage};
use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

/// Panels and plots take a few frames to find their sizes.
const SETTLING_FRAMES: u32 = 6;

/// Set when the picture is saved, or cannot be.
type Outcome = Arc<OnceLock<Result<(), WindowError>>>;

pub struct Screenshot {
    path: PathBuf,
    seconds: f64,
    /// Since the files were all read.
    frames: u32,
    outcome: Outcome,
}

impl Screenshot {
    pub fn new(path: PathBuf, seconds: f64) -> Self {
        Self { path, seconds, frames: 0, outcome: Outcome::default() }
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome.clone()
    }
}

fn save(image: &ColorImage, path: &Path) -> Result<(), WindowError> {
    let pixels: Vec<u8> = image.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    let [width, height] = image.resolution().map(|side| side as u32);
    let encode = |out: &mut dyn std::io::Write| {
        let encoder = image::codecs::png::PngEncoder::new_with_quality(
            out,
            image::codecs::png::CompressionType::Default,
            Default::default(),
        );
        image::ImageEncoder::write_image(encoder, &pixels, width, height, image::ExtendedColorType::Rgb8)
            .map_err(std::io::Error::other)
    };
    file::write_with(path, encode).map_err(|error| WindowError::BadFile(error.to_string()))
}

impl App {
    pub(super) fn prepare_screenshot(&mut self) {
        let Some(mut shot) = self.screenshot.take() else { return };
        self.ctx.request_repaint();
        self.ctx.all_styles_mut(|style| style.animation_time = 0.0);
        self.transport.playing = false;
        self.notices.drop_news();
        self.welcome_tab = None;
        // No one is there to answer, and the files are only shown.
        match self.dialog.take() {
            Some(Dialog::ReplaceOrAdd(arrival, _)) => self.accept_log(arrival, false),
            Some(Dialog::KeepOrRestart(reference, character, _)) => self.accept_model(&reference, &character, true),
            Some(Dialog::Unsaved(action)) => self.leave_document(action),
            other => self.dialog = other,
        }
        if let Some(error) = self.notices.first_error() {
            shot.outcome.get_or_init(|| Err(WindowError::BadFile(error.to_owned())));
        }
        if shot.outcome.get().is_some() {
            self.may_close = true;
            self.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        } else if shot.frames > 0 || !self.is_working() {
            shot.frames += 1;
            if shot.frames == 2 {
                let editor = self.editors.get(self.section);
                let input = editor.resting_input(&self.document.preset);
                if let Some(deck) = editor.deck() {
                    deck.show_moment(shot.seconds, &input);
                }
            } else if shot.frames == SETTLING_FRAMES {
                let (path, outcome) = (shot.path.clone(), shot.outcome());
                self.ctx.request_screenshot(move |image| drop(outcome.set(save(&image, &path))));
            }
        }
        self.screenshot = Some(shot);
    }
}
