//! Undoes meshopt and Draco compression, so that the rest of the reader, and any copy, sees a plain file.

use super::{
    error::{GltfError, Place},
    json::{forget_extensions, items_mut},
};
use draco_core::{DataType, DecoderBuffer, Mesh, MeshDecoder, PointIndex};
use serde_json::{Value, json};

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const DRACO: &str = "KHR_draco_mesh_compression";

/// meshopt cannot shrink data by more than about 64 times, so a view that claims far more is damaged.
const GREATEST_RATIO: usize = 1024;
const MOST_UNPACKED_BYTES: usize = 256 << 20;

pub(super) fn is_known(extension: &str) -> bool {
    extension == DRACO || MESHOPT.contains(&extension)
}

/// Whether a buffer only stands in for what meshopt will decode.
pub(super) fn is_fallback(buffer: &Value) -> bool {
    MESHOPT.iter().any(|name| buffer["extensions"][name]["fallback"] == true)
}

fn number(value: &Value, key: &str) -> usize {
    value[key].as_u64().unwrap_or(0) as usize
}

fn bytes_of<'a>(view: &Value, buffers: &'a [Vec<u8>]) -> Result<&'a [u8], GltfError> {
    let bytes = buffers
        .get(number(view, "buffer"))
        .and_then(|data| data.get(number(view, "byteOffset")..)?.get(..number(view, "byteLength")));
    bytes.ok_or(GltfError::PackedOverruns)
}

fn take_extension(owner: &mut Value, names: &[&str]) -> Option<Value> {
    let extensions = owner.get_mut("extensions")?.as_object_mut()?;
    let found = names.iter().find_map(|name| extensions.shift_remove(*name));
    if extensions.is_empty() {
        owner.as_object_mut()?.shift_remove("extensions");
    }
    found
}

/// Decodes into new buffers, and points the views and the accessors there. Returns whether there was anything to do.
pub(super) fn expand(json: &mut Value, buffers: &mut Vec<Vec<u8>>) -> Result<bool, GltfError> {
    let (before, mut unpacked) = (buffers.len(), 0_usize);
    for (index, view) in items_mut(json, "bufferViews").enumerate() {
        if let Some(packed) = take_extension(view, &MESHOPT) {
            unpacked = unpacked.saturating_add(number(&packed, "count").saturating_mul(number(&packed, "byteStride")));
            if unpacked > MOST_UNPACKED_BYTES {
                return Err(GltfError::MeshoptTooLarge { most_bytes: MOST_UNPACKED_BYTES });
            }
            let bytes = meshopt_view(&packed, buffers).map_err(|cause| cause.within(Place::BufferView(index)))?;
            (view["buffer"], view["byteOffset"], view["byteLength"]) =
                (buffers.len().into(), 0.into(), bytes.len().into());
            buffers.push(bytes);
        }
    }
    let mut packed = Vec::new();
    for (index, mesh) in items_mut(json, "meshes").enumerate() {
        packed.extend(
            items_mut(mesh, "primitives")
                .filter_map(|primitive| Some((index, take_extension(primitive, &[DRACO])?, primitive.clone()))),
        );
    }
    for (index, packed, primitive) in packed {
        draco_primitive(&packed, &primitive, json, buffers).map_err(|cause| cause.within(Place::Mesh(index)))?;
    }
    forget_extensions(json, is_known);
    Ok(buffers.len() > before)
}

/// The decoder takes an element's size from a type.
#[derive(Clone)]
struct Element<const WORDS: usize>([[u8; 4]; WORDS]);

impl<const WORDS: usize> Default for Element<WORDS> {
    fn default() -> Self {
        Self([[0; 4]; WORDS])
    }
}

fn attributes(packed: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    fn decode<const WORDS: usize>(packed: &[u8], count: usize) -> Option<Vec<u8>> {
        let elements = meshopt::decode_vertex_buffer::<Element<WORDS>>(packed, count).ok()?;
        Some(elements.iter().flat_map(|element| element.0).flatten().collect())
    }
    macro_rules! by_words {
        ($($words:literal)*) => {
            match stride {
                $(stride if stride == 4 * $words => decode::<$words>(packed, count),)*
                _ => None,
            }
        };
    }
    by_words!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32)
}

/// How a number is read from its bytes, and written back.
type Codec<T, const SIZE: usize> = (fn([u8; SIZE]) -> T, fn(T) -> [u8; SIZE]);

/// Runs a filter over `bytes`, taken as elements of `N` numbers of `SIZE` bytes.
fn filter<T: Copy, const SIZE: usize, const N: usize>(
    bytes: &mut Vec<u8>,
    (read, write): Codec<T, SIZE>,
    run: fn(&mut [[T; N]]),
) {
    let mut numbers: Vec<T> = bytes.as_chunks().0.iter().map(|&number| read(number)).collect();
    run(numbers.as_chunks_mut().0);
    *bytes = numbers.into_iter().flat_map(write).collect();
}

fn meshopt_view(packed: &Value, buffers: &[Vec<u8>]) -> Result<Vec<u8>, GltfError> {
    let (source, count, stride) = (bytes_of(packed, buffers)?, number(packed, "count"), number(packed, "byteStride"));
    let narrowed =
        |indices: Vec<u32>| indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect();
    let decoded = match (packed["mode"].as_str(), stride) {
        _ if count.saturating_mul(stride) > GREATEST_RATIO * source.len() => None,
        (Some("ATTRIBUTES"), _) => attributes(source, count, stride),
        (Some("TRIANGLES"), 2 | 4) if count.is_multiple_of(3) => {
            meshopt::decode_index_buffer(source, count).ok().map(narrowed)
        }
        (Some("INDICES"), 2 | 4) => meshopt::decode_index_sequence(source, count).ok().map(narrowed),
        _ => None,
    };
    let mut bytes = decoded.ok_or(GltfError::MeshoptDamaged)?;
    let short: Codec<i16, 2> = (i16::from_le_bytes, i16::to_le_bytes);
    let tiny: Codec<i8, 1> = (i8::from_le_bytes, i8::to_le_bytes);
    match (packed["filter"].as_str().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => filter(&mut bytes, tiny, meshopt::decode_filter_oct),
        ("OCTAHEDRAL", 8) => filter(&mut bytes, short, meshopt::decode_filter_oct),
        ("COLOR", 4) => filter(&mut bytes, tiny, meshopt::decode_filter_color),
        ("COLOR", 8) => filter(&mut bytes, short, meshopt::decode_filter_color),
        ("QUATERNION", 8) => filter(&mut bytes, short, meshopt::decode_filter_quat),
        ("EXPONENTIAL", _) => {
            filter(&mut bytes, (u32::from_le_bytes, u32::to_le_bytes), meshopt::decode_filter_exp::<1>)
        }
        (name, _) => return Err(GltfError::MeshoptFilter { name: name.to_owned(), stride }),
    }
    Ok(bytes)
}

/// Draco rounds its numbers, so the stated bounds are a little off.
fn mend_bounds(bytes: &[u8], width: usize, fields: &mut Value) {
    let values: Vec<f32> = bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect();
    for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
        let bound = |axis: usize| values.iter().skip(axis).step_by(width).copied().reduce(pick).unwrap_or(0.0);
        fields[key] = (0..width).map(bound).collect();
    }
}

fn draco_primitive(
    packed: &Value,
    primitive: &Value,
    json: &mut Value,
    buffers: &mut Vec<Vec<u8>>,
) -> Result<(), GltfError> {
    let (mut mesh, source) = (Mesh::new(), bytes_of(&json["bufferViews"][number(packed, "bufferView")], buffers)?);
    MeshDecoder::new().decode(&mut DecoderBuffer::new(source), &mut mesh).map_err(GltfError::DracoDamaged)?;
    let mut store = |accessor: &Value, bytes: Vec<u8>, view: Value, fields: Value| {
        let mut view = view;
        (view["buffer"], view["byteLength"]) = (buffers.len().into(), bytes.len().into());
        buffers.push(bytes);
        let views = json.get_mut("bufferViews")?.as_array_mut()?;
        views.push(view);
        let index = views.len() - 1;
        let accessor = json.get_mut("accessors")?.get_mut(accessor.as_u64()? as usize)?.as_object_mut()?;
        accessor.extend(fields.as_object()?.clone());
        accessor.extend([("bufferView".to_owned(), index.into()), ("byteOffset".to_owned(), 0.into())]);
        Some(())
    };
    let corners = mesh.faces().iter().flatten().flat_map(|corner| corner.0.to_le_bytes()).collect();
    let indices = json!({ "componentType": 5125, "count": 3 * mesh.num_faces() });
    store(&primitive["indices"], corners, json!({ "target": 34963 }), indices).ok_or(GltfError::DracoLacksIndices)?;
    for (name, id) in packed["attributes"].as_object().into_iter().flatten() {
        let lacks = || GltfError::DracoLacksAttribute { name: name.clone() };
        let attribute = id.as_u64().and_then(|id| mesh.attribute_by_unique_id(id as u32)).ok_or_else(lacks)?;
        let (size, mut bytes) = (attribute.byte_stride() as usize, Vec::new());
        for point in 0..mesh.num_points() as u32 {
            let start = (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(size);
            bytes.extend(attribute.buffer().data().get(start..).and_then(|rest| rest.get(..size)).ok_or_else(lacks)?);
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        let mut fields = json!({ "count": mesh.num_points() });
        if attribute.data_type() == DataType::Float32 {
            mend_bounds(&bytes, size / 4, &mut fields);
        }
        let view = json!({ "byteStride": size.next_multiple_of(4), "target": 34962 });
        store(&primitive["attributes"][name], bytes, view, fields).ok_or_else(lacks)?;
    }
    Ok(())
}
