//! Turns the channels of `KHR_animation_pointer` that drive nodes into plain ones.

use super::json::{forget_extensions, items_mut};
use serde_json::{Value, json};

const EXTENSION: &str = "KHR_animation_pointer";

/// Leaves only the channels that drive a node, and gives a warning for each clip that had other pointers.
pub(super) fn resolve(json: &mut Value) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, animation) in items_mut(json, "animations").enumerate() {
        let mut unplayed = Vec::new();
        for channel in items_mut(animation, "channels") {
            let Some(pointer) = channel["target"]["extensions"][EXTENSION]["pointer"].as_str() else { continue };
            let target = plain_target(pointer);
            if target.is_none() {
                unplayed.push(pointer.to_owned());
            }
            channel["target"] = target.unwrap_or_default();
        }
        if let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
        if let [first, others @ ..] = &unplayed[..] {
            let clip = animation["name"].as_str().map_or_else(|| format!("clip_{index}"), str::to_owned);
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            warnings.push(format!(
                "clip {clip:?} animates {first:?}{more}, which the preview and copies leave out; only nodes' motion is read"
            ));
        }
    }
    forget_extensions(json, |name| name == EXTENSION);
    warnings
}

/// The target that a pointer such as `/nodes/8/rotation` stands for.
fn plain_target(pointer: &str) -> Option<Value> {
    let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    let node: u32 = node.parse().ok()?;
    ["translation", "rotation", "scale", "weights"].contains(&path).then(|| json!({ "node": node, "path": path }))
}
