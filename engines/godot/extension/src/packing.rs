//! Puts the presets and their bodies into an exported game. Godot would leave them out, since no scene depends on them.

use crate::export_files::{BODIES, Export, body_path};
use godot::{
    classes::{DirAccess, EditorExportPlugin, EditorPlugin, FileAccess, IEditorExportPlugin, IEditorPlugin},
    prelude::*,
};

#[derive(GodotClass)]
#[class(tool, init, base = EditorPlugin, internal)]
struct AnimtuneEditorPlugin {
    base: Base<EditorPlugin>,
    packer: Option<Gd<AnimtunePacker>>,
}

#[godot_api]
impl IEditorPlugin for AnimtuneEditorPlugin {
    fn enter_tree(&mut self) {
        let packer = AnimtunePacker::new_gd();
        self.base_mut().add_export_plugin(&packer);
        self.packer = Some(packer);
    }

    fn exit_tree(&mut self) {
        if let Some(packer) = self.packer.take() {
            self.base_mut().remove_export_plugin(&packer);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, base = EditorExportPlugin, internal)]
struct AnimtunePacker {
    base: Base<EditorExportPlugin>,
    packed: Vec<String>,
}

/// Adds the files of every export in a folder and below it.
fn add_exports(folder: &GString, files: &mut Vec<String>) {
    if FileAccess::file_exists(&folder.path_join(".gdignore")) {
        return;
    }
    for name in DirAccess::get_files_at(folder).as_slice().iter().filter(|name| name.ends_with(".json")) {
        let path = folder.path_join(name).to_string();
        if Export::read(&path).is_ok_and(|export| !export.preset.sections.is_empty()) {
            let bodies = BODIES.map(|(_, extension)| body_path(&path, extension));
            files.extend(bodies.into_iter().filter(|body| FileAccess::file_exists(body)));
            files.push(path);
        }
    }
    for name in DirAccess::get_directories_at(folder).as_slice() {
        add_exports(&folder.path_join(name), files);
    }
}

#[godot_api]
impl IEditorExportPlugin for AnimtunePacker {
    fn get_name(&self) -> GString {
        "animtune".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        self.packed.clear();
        add_exports(&"res://".into(), &mut self.packed);
        for path in self.packed.clone() {
            self.base_mut().add_file(&path, &FileAccess::get_file_as_bytes(&path), false);
        }
    }

    fn export_file(&mut self, path: GString, _kind: GString, _features: PackedStringArray) {
        if self.packed.contains(&path.to_string()) {
            self.base_mut().skip();
        }
    }

    // Godot requires these, and calls them only for a plugin that asks to change resources or scenes.

    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
