//! Copies a glTF source into one binary buffer, leaving out the data that only its clips used.

use super::{Builder, FLOAT};
use crate::import::{model::GltfSource, texture::image_type};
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
    each(&mut json, "meshes.*.primitives.*.attributes")
        .into_iter()
        .for_each(|attributes| copier.mend_weights(attributes));
    each(&mut json, "images.*.bufferView").into_iter().for_each(|index| copier.view(index));
    for (image, bytes) in each(&mut json, "images.*").into_iter().zip(&source.images) {
        let Some(fields) = image.as_object_mut().filter(|fields| fields.contains_key("uri")) else { continue };
        // A picture that is missing becomes white, so that the copy needs no other file.
        let bytes = bytes.clone().or_else(white_png).unwrap_or_default();
        fields.shift_remove("uri");
        fields.insert("mimeType".to_owned(), image_type(&bytes).into());
        fields.insert("bufferView".to_owned(), copier.out.view(bytes, None).into());
    }
    if let Some(fields) = json.as_object_mut() {
        fields.retain(|key, _| !["accessors", "bufferViews", "buffers"].contains(&key.as_str()));
        fields.extend(copier.out.json.as_object().cloned().unwrap_or_default());
    }
    Builder { json, data: copier.out.data }
}

fn white_png() -> Option<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(1, 1, [255; 4].into()).write_to(&mut bytes, image::ImageFormat::Png).ok()?;
    Some(bytes.into_inner())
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

    /// Makes each vertex's copied weights sum to 1, as the preview does. Exporters and compression leave some that do not.
    fn mend_weights(&mut self, attributes: &Value) {
        let Builder { json, data } = &mut self.out;
        let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
        let sets = (0..).map_while(|set| attributes.get(format!("WEIGHTS_{set}")));
        for index in sets.clone() {
            // Bounds are optional here, and would no longer be true.
            let accessor = json["accessors"].get_mut(number(index)).and_then(Value::as_object_mut);
            accessor.into_iter().for_each(|fields| fields.retain(|key, _| key != "min" && key != "max"));
        }
        // For each set: where its first vertex is, the step to the next, and how many there are.
        let layout = |index: &Value| {
            let accessor = &json["accessors"][number(index)];
            let view = &json["bufferViews"][accessor["bufferView"].as_u64()? as usize];
            let start = number(&view["byteOffset"]).checked_add(number(&accessor["byteOffset"]))?;
            let is_plain = accessor["componentType"] == FLOAT && accessor["sparse"].is_null();
            is_plain.then(|| (start, number(&view["byteStride"]).clamp(16, 252), number(&accessor["count"])))
        };
        let Some(sets) = sets.map(layout).collect::<Option<Vec<_>>>() else { return };
        let fitting = |&(start, step, count): &(usize, usize, usize)| {
            count.min((data.len().saturating_sub(start) + step - 16) / step)
        };
        for vertex in 0..sets.iter().map(fitting).min().unwrap_or(0) {
            let places =
                || sets.iter().flat_map(|(start, step, _)| (0..4).map(move |slot| start + vertex * step + 4 * slot));
            let weight = |data: &[u8], at: usize| f32::from_le_bytes([0, 1, 2, 3].map(|byte| data[at + byte]));
            let total: f32 = places().map(|at| weight(data, at)).sum();
            for at in places().filter(|_| total > 0.0 && (total - 1.0).abs() > 1.5e-7) {
                let mended = weight(data, at) / total;
                data[at..at + 4].copy_from_slice(&mended.to_le_bytes());
            }
        }
    }

    /// As [`Self::accessor`], for a buffer view.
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
