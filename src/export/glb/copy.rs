//! Copies a glTF source into one binary buffer, leaving out the data that only its clips used.

use super::Builder;
use crate::import::model::GltfSource;
use serde_json::Value;
use std::collections::HashMap;

struct Copier<'a> {
    source: &'a GltfSource,
    out: Builder,
    /// From an index in the source to its index in the copy.
    views: HashMap<u64, usize>,
    accessors: HashMap<u64, usize>,
}

/// The values at a path below `json`, where `*` is every item or field.
fn each<'a>(json: &'a mut Value, path: &str) -> Vec<&'a mut Value> {
    let step = |found: Vec<&'a mut Value>, key: &str| {
        let below = |value: &'a mut Value| match value {
            Value::Array(items) if key == "*" => items.iter_mut().collect(),
            Value::Object(fields) => {
                fields.iter_mut().filter(|(name, _)| key == "*" || *name == key).map(|(_, field)| field).collect()
            }
            _ => Vec::new(),
        };
        found.into_iter().flat_map(below).collect()
    };
    path.split('.').fold(vec![json], step)
}

pub(super) fn without_clips(source: &GltfSource) -> Builder {
    let mut copier = Copier {
        source,
        out: Builder { json: Value::Null, data: Vec::new() },
        views: HashMap::new(),
        accessors: HashMap::new(),
    };
    let mut json = source.json.clone();
    for path in [
        "meshes.*.primitives.*.attributes.*",
        "meshes.*.primitives.*.indices",
        "meshes.*.primitives.*.targets.*.*",
        "skins.*.inverseBindMatrices",
        "nodes.*.extensions.EXT_mesh_gpu_instancing.attributes.*",
    ] {
        each(&mut json, path).into_iter().for_each(|index| copier.accessor(index));
    }
    each(&mut json, "images.*.bufferView").into_iter().for_each(|index| copier.view(index));
    for (image, bytes) in each(&mut json, "images.*").into_iter().zip(&source.images) {
        if let (Some(fields), Some(bytes)) = (image.as_object_mut(), bytes) {
            fields.shift_remove("uri");
            fields.insert(
                "mimeType".to_owned(),
                image::guess_format(bytes).map_or("image/png", |format| format.to_mime_type()).into(),
            );
            fields.insert("bufferView".to_owned(), copier.out.view(bytes.iter().copied(), None).into());
        }
    }
    if let Some(fields) = json.as_object_mut() {
        fields.retain(|key, _| !["accessors", "bufferViews", "buffers"].contains(&key.as_str()));
        fields.extend(copier.out.json.as_object().cloned().unwrap_or_default());
    }
    Builder { json, data: copier.out.data }
}

impl Copier<'_> {
    /// Copies the accessor at `index`, once, and points `index` at the copy.
    fn accessor(&mut self, index: &mut Value) {
        let Some(old) = index.as_u64() else { return };
        if !self.accessors.contains_key(&old) {
            let mut accessor = self.source.json["accessors"][old as usize].clone();
            for path in ["bufferView", "sparse.*.bufferView"] {
                each(&mut accessor, path).into_iter().for_each(|view| self.view(view));
            }
            self.accessors.insert(old, self.out.push("accessors", accessor));
        }
        *index = self.accessors[&old].into();
    }

    /// Likewise for a buffer view.
    fn view(&mut self, index: &mut Value) {
        let Some(old) = index.as_u64() else { return };
        if !self.views.contains_key(&old) {
            let view = &self.source.json["bufferViews"][old as usize];
            let number = |key: &str| view[key].as_u64().unwrap_or(0) as usize;
            let bytes = self
                .source
                .buffers
                .get(number("buffer"))
                .and_then(|buffer| buffer.get(number("byteOffset")..)?.get(..number("byteLength")));
            let new = self
                .out
                .view(bytes.unwrap_or_default().iter().copied(), view["target"].as_u64().map(|target| target as u32));
            if !view["byteStride"].is_null() {
                self.out.json["bufferViews"][new]["byteStride"] = view["byteStride"].clone();
            }
            self.views.insert(old, new);
        }
        *index = self.views[&old].into();
    }
}
