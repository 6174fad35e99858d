//! Writes a model as binary glTF.

mod copy;

use crate::{
    import::{
        model::{Material, Mesh, Model, MorphTrack, Part},
        texture::{Texture, TextureImage},
    },
    runtime::pose::{Clip, Interpolation, Transform, clip::Property},
};
use glam::{Mat4, Vec3};
use serde_json::{Value, json};
use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);
const LINE_STRIP: u32 = 3;

/// A line through two or more points, on a node of its own.
pub struct Line {
    pub node: usize,
    pub points: Vec<Vec3>,
    pub extras: Value,
}

/// The model with its own clips, named as its file has them.
pub fn write(model: &Model) -> Vec<u8> {
    let clips = model.clips.iter().enumerate().map(|(index, clip)| clip.named(model.former_name(index)));
    write_with_clips(model, &clips.collect::<Vec<_>>())
}

/// The model with `clips` in place of its own.
pub fn write_with_clips(model: &Model, clips: &[Clip]) -> Vec<u8> {
    write_with_lines(model, clips, &[])
}

/// Everything else in a glTF source is kept as it is, and the nodes that the model has gained since are added. Of another
/// source, the nodes, meshes, skins, base colours and textures are written. The nodes keep their order.
pub fn write_with_lines(model: &Model, clips: &[Clip], lines: &[Line]) -> Vec<u8> {
    let fresh =
        || Builder { json: json!({ "asset": { "version": "2.0", "generator": "animtune" } }), data: Vec::new() };
    let mut out = model.source.as_deref().map_or_else(fresh, copy::without_clips);
    out.extend(model);
    let copied_skins = out.json.get("skins").and_then(Value::as_array).map_or(0, Vec::len);
    for (index, skin) in model.skins.iter().enumerate().take(copied_skins) {
        // Attached clips may have put other nodes in it.
        out.json["skins"][index]["joints"] = json!(skin.joints);
    }
    for skin in model.skins.iter().skip(copied_skins) {
        let columns: Vec<f32> =
            skin.joint_from_mesh.iter().flat_map(|&matrix| Mat4::from(matrix).to_cols_array()).collect();
        let matrices = out.floats(&columns, 16, None);
        out.push("skins", json!({ "joints": skin.joints, "inverseBindMatrices": matrices }));
    }
    for joint in clips.iter().flat_map(|clip| clip.tracks.iter()).map(|track| track.joint) {
        // An animated node may not have a matrix.
        let node = &mut out.json["nodes"][joint];
        if node.as_object_mut().is_some_and(|fields| fields.shift_remove("matrix").is_some()) {
            set_transform(node, model.skeleton.joints()[joint].rest);
        }
    }
    lines.iter().for_each(|line| out.line(line));
    for clip in clips {
        let morphs = model.source.iter().flat_map(|source| &source.morphs);
        let is_own = |track: &&MorphTrack| track.clip == clip.name() || model.is_name_of(&track.clip, clip.name());
        out.clip(clip, morphs.filter(is_own));
    }
    out.finish()
}

/// A warning for each texture that a GLB of the model lacks. A glTF source's are copied as they are.
pub fn lost_textures(model: &Model) -> BTreeSet<String> {
    let converted = model.materials.iter().filter(|_| model.source.is_none());
    let errors = converted.filter_map(|material| material.texture.as_ref()?.image.file().err());
    errors.map(|cause| format!("a texture is left out: {cause}")).collect()
}

fn flat(vectors: &[Vec3]) -> Vec<f32> {
    vectors.iter().flat_map(Vec3::to_array).collect()
}

fn set_transform(node: &mut Value, Transform { translation, rotation, scale }: Transform) {
    node["translation"] = json!(translation.to_array());
    node["rotation"] = json!(rotation.to_array());
    node["scale"] = json!(scale.to_array());
}

/// Adds to an array, making it if need be, and gives the new item's index.
fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

struct Builder {
    json: Value,
    data: Vec<u8>,
}

/// The indices of what is shared, so that it is written once.
#[derive(Default)]
struct Written {
    images: HashMap<*const TextureImage, usize>,
    /// By their primitives.
    meshes: HashMap<Vec<*const Mesh>, usize>,
}

impl Builder {
    fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Adds the model's nodes and materials beyond those that are there, and the new nodes' meshes.
    fn extend(&mut self, model: &Model) {
        let [nodes, materials] =
            ["nodes", "materials"].map(|list| self.json.get(list).and_then(Value::as_array).map_or(0, Vec::len));
        let joints = || model.skeleton.joints().iter().enumerate().skip(nodes);
        for (_, joint) in joints() {
            let mut node = json!({ "name": joint.name });
            set_transform(&mut node, joint.rest);
            self.push("nodes", node);
        }
        if nodes == 0 && !model.skeleton.joints().is_empty() {
            self.json["scene"] = self.push("scenes", json!({})).into();
        }
        let scene = format!("/scenes/{}", self.json.get("scene").and_then(Value::as_u64).unwrap_or(0));
        // An old node that now hangs from a new one leaves its scene or its parent.
        let adopted =
            || model.skeleton.joints().iter().enumerate().take(nodes).filter(|(_, joint)| joint.parent >= Some(nodes));
        let leaving: BTreeSet<u64> = adopted().map(|(index, _)| index as u64).collect();
        for (owners, list) in [("scenes", "nodes"), ("nodes", "children")] {
            for owner in self.json.get_mut(owners).and_then(Value::as_array_mut).into_iter().flatten() {
                if let Some(members) = owner.get_mut(list).and_then(Value::as_array_mut) {
                    members.retain(|member| !member.as_u64().is_some_and(|index| leaving.contains(&index)));
                }
            }
        }
        for (index, joint) in adopted().chain(joints()) {
            let (owner, list) =
                joint.parent.map_or((scene.clone(), "nodes"), |parent| (format!("/nodes/{parent}"), "children"));
            self.json.pointer_mut(&owner).map(|owner| append(&mut owner[list], index.into()));
        }
        let mut written = Written::default();
        for material in model.materials.iter().skip(materials) {
            self.material(material, &mut written);
        }
        for parts in model.parts.chunk_by(|a, b| a.node == b.node).filter(|parts| parts[0].node >= nodes) {
            self.mesh(parts, &mut written);
        }
    }

    fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.data.len().next_multiple_of(4);
        self.data.resize(start, 0);
        self.data.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start });
        target.inspect(|&target| view["target"] = target.into());
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, view: usize, component: u32, count: usize, width: usize) -> usize {
        let shape = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "count": count, "type": shape }))
    }

    fn floats(&mut self, values: &[f32], width: usize, target: Option<u32>) -> usize {
        let view = self.view(values.iter().flat_map(|value| value.to_le_bytes()), target);
        self.accessor(view, FLOAT, values.len() / width, width)
    }

    /// Positions and key times must state their bounds.
    fn bounded_floats(&mut self, values: &[f32], width: usize, target: Option<u32>) -> usize {
        let index = self.floats(values, width, target);
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = |axis: usize| values.iter().skip(axis).step_by(width).copied().reduce(pick).unwrap_or(0.0);
            self.json["accessors"][index][key] = (0..width).map(bound).collect();
        }
        index
    }

    fn material(&mut self, material: &Material, written: &mut Written) {
        let mut pbr = json!({ "baseColorFactor": material.colour, "metallicFactor": 0.0, "roughnessFactor": 0.6 });
        if let Some(texture) = material.texture.as_ref().and_then(|texture| self.texture(texture, written)) {
            pbr["baseColorTexture"] = json!({ "index": texture });
        }
        let mut entry = json!({ "name": material.name, "pbrMetallicRoughness": pbr });
        if material.colour[3] < 1.0 {
            entry["alphaMode"] = "BLEND".into();
        } else if material.alpha_cutoff > 0.0 {
            entry["alphaMode"] = "MASK".into();
            entry["alphaCutoff"] = material.alpha_cutoff.into();
        }
        self.push("materials", entry);
    }

    /// None for one of [`lost_textures`].
    fn texture(&mut self, texture: &Texture, written: &mut Written) -> Option<usize> {
        let file = texture.image.file().ok()?;
        let image = *written.images.entry(Arc::as_ptr(&texture.image)).or_insert_with(|| {
            let view = self.view(file.bytes.iter().copied(), None);
            self.push("images", json!({ "bufferView": view, "mimeType": file.mime_type }))
        });
        let filter = if texture.smooth { 9729 } else { 9728 };
        let sampler =
            self.push("samplers", json!({ "wrapS": texture.wrap[0], "wrapT": texture.wrap[1], "magFilter": filter }));
        Some(self.push("textures", json!({ "source": image, "sampler": sampler })))
    }

    /// `parts` all belong to one node.
    fn mesh(&mut self, parts: &[Part], written: &mut Written) {
        let key = parts.iter().map(|part| Arc::as_ptr(&part.mesh)).collect();
        let mesh = *written.meshes.entry(key).or_insert_with(|| {
            let primitives: Vec<Value> = parts.iter().map(|part| self.primitive(&part.mesh)).collect();
            self.push("meshes", json!({ "primitives": primitives }))
        });
        let Part { node, skin, .. } = parts[0];
        self.json["nodes"][node]["mesh"] = mesh.into();
        if let Some(skin) = skin {
            self.json["nodes"][node]["skin"] = skin.into();
        }
    }

    fn primitive(&mut self, mesh: &Mesh) -> Value {
        let mut attributes = json!({
            "POSITION": self.bounded_floats(&flat(&mesh.positions), 3, VERTICES),
            "NORMAL": self.floats(&flat(&mesh.normals), 3, VERTICES),
        });
        for (name, values, width) in
            [("TEXCOORD_0", mesh.uvs.as_flattened(), 2), ("COLOR_0", mesh.colours.as_flattened(), 4)]
        {
            if !values.is_empty() {
                attributes[name] = self.floats(values, width, VERTICES).into();
            }
        }
        let count = mesh.positions.len();
        for set in 0..mesh.influences_of(0).len().div_ceil(4) {
            let four = |vertex: usize| {
                (0..4)
                    .map(move |i| mesh.influences_of(vertex).get(4 * set + i).copied().filter(|held| held.weight > 0.0))
            };
            let influences: Vec<_> = (0..count).flat_map(four).map(Option::unwrap_or_default).collect();
            let slots = self.view(influences.iter().flat_map(|influence| influence.slot.to_le_bytes()), VERTICES);
            attributes[format!("JOINTS_{set}")] = self.accessor(slots, UNSIGNED_SHORT, count, 4).into();
            let weights: Vec<f32> = influences.iter().map(|influence| influence.weight).collect();
            attributes[format!("WEIGHTS_{set}")] = self.floats(&weights, 4, VERTICES).into();
        }
        let indices = self.view(mesh.indices.iter().flat_map(|index| index.to_le_bytes()), INDICES);
        let mut primitive =
            json!({ "attributes": attributes, "indices": self.accessor(indices, UNSIGNED_INT, mesh.indices.len(), 1) });
        mesh.material.inspect(|&material| primitive["material"] = material.into());
        primitive
    }

    fn line(&mut self, Line { node, points, extras }: &Line) {
        let attributes = json!({ "POSITION": self.bounded_floats(&flat(points), 3, VERTICES) });
        let mesh = self.push("meshes", json!({ "primitives": [{ "attributes": attributes, "mode": LINE_STRIP }] }));
        self.json["nodes"][node]["mesh"] = mesh.into();
        self.json["nodes"][node]["extras"] = extras.clone();
    }

    fn clip<'a>(&mut self, clip: &'a Clip, morphs: impl Iterator<Item = &'a MorphTrack>) {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        let mut written_times: Vec<(&[f32], usize)> = Vec::new();
        let of_joints = clip.tracks.iter().map(|track| {
            let width = if track.property == Property::Rotation { 4 } else { 3 };
            let values = track.values.iter().flat_map(|value| value.to_array().into_iter().take(width)).collect();
            (track.joint, track.property.name(), track.interpolation, &track.times, values, width)
        });
        let of_morphs =
            morphs.map(|track| (track.node, "weights", track.interpolation, &track.times, track.weights.clone(), 1));
        for (node, path, interpolation, times, values, width) in of_joints.chain(of_morphs) {
            let known = written_times.iter().find(|(written, _)| written == times).map(|&(_, accessor)| accessor);
            let input = known.unwrap_or_else(|| self.bounded_floats(times, 1, None));
            written_times.extend(known.is_none().then_some((times.as_slice(), input)));
            let interpolation = match interpolation {
                Interpolation::Step => "STEP",
                Interpolation::Linear => "LINEAR",
                Interpolation::Cubic => "CUBICSPLINE",
            };
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
            samplers.push(
                json!({ "input": input, "output": self.floats(&values, width, None), "interpolation": interpolation }),
            );
        }
        // glTF has no empty animations.
        if !channels.is_empty() {
            self.push("animations", json!({ "name": clip.name(), "samplers": samplers, "channels": channels }));
        }
    }

    fn finish(mut self) -> Vec<u8> {
        if !self.data.is_empty() {
            self.json["buffers"] = json!([{ "byteLength": self.data.len() }]);
        }
        let mut chunks = Vec::new();
        for (kind, mut bytes, padding) in
            [(b"JSON", self.json.to_string().into_bytes(), b' '), (b"BIN\0", self.data, 0)]
        {
            bytes.resize(bytes.len().next_multiple_of(4), padding);
            if !bytes.is_empty() {
                chunks.extend([&(bytes.len() as u32).to_le_bytes(), kind.as_slice(), &bytes].concat());
            }
        }
        [b"glTF".as_slice(), &2_u32.to_le_bytes(), &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
    }
}
