//! The Godot addon: a node for each section of a preset, over the one runtime.
//!
//! Godot's axes are the runtime's, so nothing here mirrors or turns them. The `///` comments of the classes in `nodes` are
//! their help in Godot's editor.

mod bones;
mod export_files;
mod ground;
mod nodes;
mod packing;
mod playing;
mod problem;
mod space;

use godot::prelude::*;

struct Animtune;

#[gdextension]
unsafe impl ExtensionLibrary for Animtune {}
