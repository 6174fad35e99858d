//! The classes that a game uses.

mod aim;
mod air_rider;
mod axes;
mod blendspace;
mod character;
mod controller;
mod current_lines;
mod gait;
mod machine_parts;
mod motion;
mod node_link;
mod turret;

use crate::playing::is_editor;
use godot::prelude::*;

/// Nodes that read their own motion run after the game's own have moved them.
const AFTER_THE_GAME: i32 = 1000;

/// Gives a node that priority, unless the user has given it another.
fn tick_after_the_game(node: &mut Node) {
    if !is_editor() && node.get_physics_process_priority() == 0 {
        node.set_physics_process_priority(AFTER_THE_GAME);
    }
}

/// Emits a signal once the node's own code has returned, since a handler may free the node.
fn emit_soon(node: &mut Node, signal: &str, arguments: &[Variant]) {
    node.call_deferred("emit_signal", &[&[signal.to_variant()], arguments].concat());
}
