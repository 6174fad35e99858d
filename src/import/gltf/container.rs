//! The JSON and the binary data of a .glb or a .gltf.

use super::{
    compression,
    error::{GltfError, Place},
    json::{items, items_mut, make_integers_plain},
    pointer,
};
use crate::{
    import::{limits, read_bytes, text},
    preset::size::tally,
};
use base64::Engine;
use gltf::json::Root;
use serde_json::Value;
use std::{
    cell::Cell,
    collections::HashSet,
    path::{Path, PathBuf},
};

/// How the names start of the extensions that a file may require: we read them, or they change only what we do not show.
const ALLOWED_EXTENSIONS: [&str; 7] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_mesh_quantization",
    "KHR_lights_",
    "KHR_animation_pointer",
    "EXT_mesh_gpu_instancing",
];

pub(super) struct Container {
    pub root: Root,
    /// As the file has it, but without its animations.
    pub json: Value,
    pub buffers: Vec<Vec<u8>>,
    pub side_files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    folder: PathBuf,
    /// How many numbers have been read from accessors that have data, and from those that have none.
    pub(super) spent: Cell<[usize; 2]>,
}

impl Container {
    pub fn open(bytes: &[u8], path: &Path) -> Result<Self, GltfError> {
        let (json, mut embedded) = split(bytes)?;
        limits::JSON_VALUES.check(tally(&json, []).others)?;
        let mut json: Value = serde_json::from_str(json.trim_end_matches('\0')).map_err(GltfError::Json)?;
        check_support(&json)?;
        make_integers_plain(&mut json);
        check_claims(&json)?;
        let warnings = pointer::resolve(&mut json);
        let kept = json.as_object().into_iter().flatten().filter(|(key, _)| *key != "animations");
        let kept = Value::Object(kept.map(|(key, value)| (key.clone(), value.clone())).collect());
        relax(&mut json);
        let root: Root = serde_path_to_error::deserialize(json).map_err(GltfError::Schema)?;
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let mut container = Self {
            root,
            json: kept,
            buffers: Vec::new(),
            side_files: Vec::new(),
            warnings,
            folder,
            spent: Cell::default(),
        };
        for (index, buffer) in container.root.buffers.clone().iter().enumerate() {
            if compression::is_fallback(&container.json["buffers"][index]) {
                container.buffers.push(Vec::new());
                continue;
            }
            let data = match &buffer.uri {
                Some(uri) => container.fetch(uri),
                None => embedded.take().ok_or(GltfError::NoData),
            };
            let data = data.map_err(|cause| cause.within(Place::Buffer(index)))?;
            if (data.len() as u64) < buffer.byte_length.0 {
                return Err(GltfError::BufferCutShort {
                    buffer: index,
                    actual: data.len(),
                    stated: buffer.byte_length.0,
                });
            }
            container.buffers.push(data);
        }
        if compression::expand(&mut container.json, &mut container.buffers)? {
            container.root.buffer_views =
                serde_json::from_value(container.json["bufferViews"].clone()).map_err(GltfError::UnpackedSchema)?;
            container.root.accessors =
                serde_json::from_value(container.json["accessors"].clone()).map_err(GltfError::UnpackedSchema)?;
        }
        Ok(container)
    }

    /// The bytes of a data URI or of a file beside the model. Nothing is ever fetched over a network.
    pub fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, GltfError> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(";base64,").ok_or(GltfError::NotBase64)?;
            let engine = base64::engine::general_purpose::STANDARD_NO_PAD;
            return engine.decode(encoded.trim_end_matches('=')).map_err(GltfError::Base64);
        }
        let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if relative.contains("://") || relative.starts_with("//") {
            return Err(GltfError::NetworkAddress { uri: uri.to_owned() });
        }
        let path = self.folder.join(relative);
        self.side_files.push(path.clone());
        if !path.is_file() {
            return Err(GltfError::MissingFile { path });
        }
        Ok(read_bytes(&path)?)
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), GltfError> {
        let view = self.root.buffer_views.get(index).ok_or(GltfError::NoSuchView { view: index })?;
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        let bytes = self
            .buffers
            .get(view.buffer.value())
            .and_then(|data| data.get(start..)?.get(..view.byte_length.0 as usize));
        let bytes = bytes.ok_or(GltfError::ViewOverruns { view: index })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
}

fn split(bytes: &[u8]) -> Result<(String, Option<Vec<u8>>), GltfError> {
    if !bytes.starts_with(b"glTF") {
        let json = text::decode(bytes).filter(|text| text.trim_start().starts_with('{'));
        return Ok((json.ok_or(GltfError::UnknownFormat)?, None));
    }
    let word = |at: usize| bytes.get(at..at + 4).map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as usize);
    let (Some(version), Some(length), Some(_)) = (word(4), word(8), word(16)) else {
        return Err(GltfError::HeaderCutShort);
    };
    if version != 2 {
        return Err(GltfError::GlbVersion { version });
    }
    if !(20..=bytes.len()).contains(&length) {
        return Err(GltfError::GlbLength { stated: length, actual: bytes.len() });
    }
    let glb = gltf::Glb::from_slice(&bytes[..length]).map_err(GltfError::GlbDamaged)?;
    Ok((String::from_utf8_lossy(&glb.json).into_owned(), glb.bin.map(|bin| bin.into_owned())))
}

fn check_support(json: &Value) -> Result<(), GltfError> {
    match json["asset"]["version"].as_str() {
        None => return Err(GltfError::NoVersion),
        Some(version) if !version.starts_with('2') => {
            return Err(GltfError::AssetVersion { version: version.to_owned() });
        }
        Some(_) => {}
    }
    let mut required = json["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required
        .find(|name| !compression::is_known(name) && !ALLOWED_EXTENSIONS.iter().any(|known| name.starts_with(known)))
    {
        Some(name) => Err(GltfError::NeedsExtension { name: name.to_owned() }),
        None => Ok(()),
    }
}

/// Refuses what the accessors' counts add up to, before any is read.
fn check_claims(json: &Value) -> Result<(), GltfError> {
    let index = |value: &Value| value.as_u64().map_or(usize::MAX, |index| index as usize);
    let count = |accessor: &Value| {
        let accessor = &json["accessors"][index(accessor)];
        let room = json["bufferViews"][index(&accessor["bufferView"])]["byteLength"].as_u64().unwrap_or(u64::MAX);
        // More elements than bytes is damage, which reading will refuse with the accessor's name.
        accessor["count"].as_u64().filter(|&count| count <= room).unwrap_or(0) as usize
    };
    limits::NODES.check(items(&json["nodes"]).count())?;
    let keys = items(&json["animations"]).flat_map(|clip| {
        items(&clip["channels"]).map(|channel| count(&clip["samplers"][index(&channel["sampler"])]["input"]))
    });
    limits::KEYS.check(keys.fold(0, usize::saturating_add))?;
    let of_mesh = |mesh: &Value| {
        items(&mesh["primitives"])
            .map(|primitive| count(&primitive["attributes"]["POSITION"]).max(1))
            .fold(0, usize::saturating_add)
    };
    let meshes: Vec<usize> = items(&json["meshes"]).map(of_mesh).collect();
    let shown: HashSet<usize> = items(&json["nodes"]).map(|node| index(&node["mesh"])).collect();
    let vertices = shown.into_iter().filter_map(|mesh| meshes.get(mesh).copied());
    limits::VERTICES.check(vertices.fold(0, usize::saturating_add))?;
    Ok(())
}

/// Fills in what the specification leaves optional and the `gltf` crate requires.
fn relax(json: &mut Value) {
    for scene in items_mut(json, "scenes").filter(|scene| scene.is_object() && scene["nodes"].is_null()) {
        scene["nodes"] = Value::Array(Vec::new());
    }
    for texture in items_mut(json, "textures").filter(|texture| texture.is_object() && texture["source"].is_null()) {
        texture["source"] =
            texture["extensions"]["EXT_texture_webp"]["source"].as_u64().unwrap_or(u32::MAX.into()).into();
    }
}
