//! Lets a test that drives the real window see it as a screen reader does.
//!
//! With `ANIMTUNE_WIDGETS` set to a path, each frame's labelled widgets are written there as JSON, with their places in
//! pixels.

use eframe::egui::{self, accesskit::Toggled};
use serde_json::{Value, json};
use std::path::PathBuf;

pub fn install(ctx: &egui::Context) {
    if let Some(path) = std::env::var_os("ANIMTUNE_WIDGETS") {
        ctx.enable_accesskit();
        ctx.add_plugin(Probe { path: path.into() });
    }
}

struct Probe {
    path: PathBuf,
}

impl egui::Plugin for Probe {
    fn debug_name(&self) -> &'static str {
        "probe"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        let Some(tree) = &output.platform_output.accesskit_update else { return };
        let scale = f64::from(output.pixels_per_point);
        let describe = |(_, node): &(_, egui::accesskit::Node)| {
            let bounds = node.bounds()?;
            let rect = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|edge| edge * scale);
            let is_on = node.toggled() == Some(Toggled::True);
            Some(json!({ "label": node.label().or(node.value())?, "value": node.value(), "on": is_on, "rect": rect }))
        };
        let widgets: Value = tree.nodes.iter().filter_map(describe).collect();
        // A reader must never see half a file. A failed write shows as a test that waits in vain.
        let draft = self.path.with_extension("part");
        std::fs::write(&draft, widgets.to_string()).and_then(|()| std::fs::rename(&draft, &self.path)).ok();
    }
}
