//! The `.import` file that tells Godot which of a GLB's clips loop. glTF has no way to say so.

use super::text::{quoted, valid_name};
use crate::export::target::OutFile;

/// None where no clip loops. Godot takes the file over at the first import.
pub fn for_model(glb_name: &str, looping_clips: &[&str]) -> Option<OutFile> {
    let entry = |clip: &&str| format!("{}: {{ \"settings/loop_mode\": 1 }}", quoted(&valid_name(clip)));
    let entries: Vec<String> = looping_clips.iter().map(entry).collect();
    let text = format!(
        "[remap]\n\nimporter=\"scene\"\ntype=\"PackedScene\"\n\n[params]\n\n_subresources={{\n\"animations\": {{\n{}\n}}\n}}\n",
        entries.join(",\n")
    );
    (!entries.is_empty()).then(|| OutFile::to_start_from(format!("{glb_name}.import"), text))
}
