//! Small glTF files, written without the crate's own writer.

use animtune::import::{FileError, model::Model, model_from_bytes};
use base64::Engine;
use serde_json::{Value, json};

pub struct Gltf {
    pub json: Value,
    data: Vec<u8>,
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        Self { json: json!({ "asset": { "version": "2.0" }, "nodes": nodes }), data: vec![0; 4] }
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        self.json[list] = items.clone().into();
        items.len() - 1
    }

    fn accessor(&mut self, bytes: Vec<u8>, component: u32, count: usize, width: usize) -> usize {
        let view =
            self.push("bufferViews", json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() }));
        self.data.extend(bytes);
        let shape = ["", "SCALAR", "VEC2", "VEC3", "VEC4"].get(width).unwrap_or(&"MAT4");
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "count": count, "type": shape }))
    }

    pub fn floats(&mut self, values: &[f32], width: usize) -> usize {
        self.accessor(values.iter().flat_map(|value| value.to_le_bytes()).collect(), 5126, values.len() / width, width)
    }

    pub fn slots(&mut self, values: &[u8]) -> usize {
        self.accessor(values.to_vec(), 5121, values.len() / 4, 4)
    }

    /// Adds a clip of `(node, path, interpolation, times, values)` channels.
    #[expect(clippy::type_complexity)]
    pub fn clip(mut self, name: &str, channels: &[(usize, &str, &str, &[f32], &[f32])]) -> Self {
        let (mut samplers, mut targets) = (Vec::new(), Vec::new());
        for &(node, path, interpolation, times, values) in channels {
            targets.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
            let (input, output) = (self.floats(times, 1), self.floats(values, if path == "rotation" { 4 } else { 3 }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        self.push("animations", json!({ "name": name, "samplers": samplers, "channels": targets }));
        self
    }

    pub fn text(&self) -> String {
        let mut json = self.json.clone();
        let uri = format!(
            "data:application/octet-stream;base64,{}",
            base64::engine::general_purpose::STANDARD.encode(&self.data)
        );
        json["buffers"] = json!([{ "byteLength": self.data.len(), "uri": uri }]);
        json.to_string()
    }

    pub fn read(&self) -> Result<Model, FileError> {
        model_from_bytes(self.text().as_bytes(), "test.gltf".as_ref())
    }
}
