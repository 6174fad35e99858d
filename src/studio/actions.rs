//! What an editor or a menu asks of the window as a whole.

use crate::{assets::ModelRef, document::Document, export::target::Target, preset::Section};
use std::path::PathBuf;

/// Something that the user asked of the window as a whole. It is carried out between frames.
pub enum Action {
    Pick(Purpose),
    Open(PathBuf),
    OpenModel(ModelRef),
    /// Goes to a section's tab.
    Show(Section),
    Paste(String),
    Save,
    /// Opens the dialog, on this target if there is one.
    Export(Option<Target>),
    /// Opens a page of the manual, by its file's stem.
    Manual(&'static str),
    Undo,
    Redo,
    /// These three lose the open work, so they ask first.
    New,
    Replace(Box<Document>),
    Quit,
}

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Model,
    /// A model that is set up in the Character tab.
    Character,
    /// A file whose clips are attached to the shown section's model.
    Clips,
    Lock,
    Board,
    Level,
    Log,
    Follow,
    SaveAs,
    ExportFolder,
}
