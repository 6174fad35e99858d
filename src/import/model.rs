//! A model in memory, whatever format it came from.

use super::{limits, texture::Texture};
use crate::{
    preset::{limits::LimitError, problem::closest_hint},
    runtime::pose::{Clip, Interpolation, Joint, Skeleton},
};
use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
    sync::Arc,
};

/// The alpha below which a cut-out material is not drawn, where its file gives none. It is glTF's own default.
pub(super) const MASKED_CUTOFF: f32 = 0.5;
/// The preview blends nothing, so it draws a see-through material solid down to this alpha.
pub(super) const BLENDED_CUTOFF: f32 = 0.2;

#[derive(Clone, Debug)]
pub struct Model {
    /// Every node of the file, in the file's order.
    pub skeleton: Skeleton,
    pub clips: Vec<Clip>,
    pub parts: Vec<Part>,
    pub skins: Vec<Skin>,
    pub materials: Vec<Material>,
    pub warnings: Vec<String>,
    /// The other files that were read, such as buffers and textures.
    pub side_files: Vec<PathBuf>,
    /// The glTF that it was read from, so that a copy keeps what the preview does not show.
    pub source: Option<Arc<GltfSource>>,
    pub unit: FileUnit,
    /// By node, in its own space: the point that it turns about, where that is not its origin.
    pub pivots: BTreeMap<usize, Vec3>,
    /// By joint: the child that holds its scale, so that the joints below it are not scaled too. Maya's rigs need these.
    pub scale_holders: BTreeMap<usize, usize>,
    /// By clip: the name that it had before it was named after its file. Presets and scripts may still use that.
    pub former_names: BTreeMap<usize, String>,
}

/// What a file says of its unit of length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileUnit {
    Metres,
    /// It is this many metres, and the model has been brought to metres.
    Converted(f32),
    Unstated,
}

#[derive(Clone, Debug)]
pub struct GltfSource {
    /// Without its animations.
    pub json: serde_json::Value,
    pub buffers: Vec<Vec<u8>>,
    /// The bytes of each image that is given by a URI, where they could be read.
    pub images: Vec<Option<Vec<u8>>>,
    pub morphs: Vec<MorphTrack>,
}

/// The keys of a node's morph weights in one clip. The preview does not show them, and a copy keeps them.
#[derive(Clone, Debug)]
pub struct MorphTrack {
    pub clip: String,
    pub node: usize,
    pub interpolation: Interpolation,
    /// From the clip's start.
    pub times: Vec<f32>,
    pub weights: Vec<f32>,
}

impl MorphTrack {
    /// Keeps the keys between two times, moved to begin at zero. The last one that is not after `from` becomes the first.
    pub fn trim(&mut self, from: f32, to: f32) {
        let first = self.times.partition_point(|&time| time <= from).saturating_sub(1);
        let end = self.times.partition_point(|&time| time <= to).max(first + 1).min(self.times.len());
        let weights_per_key = self.weights.len() / self.times.len().max(1);
        self.weights = self.weights[first * weights_per_key..end * weights_per_key].to_vec();
        self.times = self.times[first..end].iter().map(|time| (time - from).max(0.0)).collect();
    }
}

/// A mesh placed in the model.
#[derive(Clone, Debug)]
pub struct Part {
    pub node: usize,
    /// With a skin, the joints place the mesh and `node`'s own transform is ignored.
    pub skin: Option<usize>,
    /// Shared by the parts that are copies of it.
    pub mesh: Arc<Mesh>,
    /// The identity, but for one of several copies on one node.
    pub node_from_mesh: Affine3A,
}

impl Part {
    pub fn new(node: usize, skin: Option<usize>, mesh: Arc<Mesh>) -> Self {
        Self { node, skin, mesh, node_from_mesh: Affine3A::IDENTITY }
    }

    /// From its mesh to the space that the joints' matrices lead to, unless a skin places each vertex.
    pub fn rigid_matrix(&self, from_joint: &[Affine3A]) -> Option<Affine3A> {
        self.skin.is_none().then(|| from_joint[self.node] * self.node_from_mesh)
    }
}

#[derive(Clone, Debug)]
pub struct Skin {
    pub joints: Vec<usize>,
    pub joint_from_mesh: Vec<Affine3A>,
}

/// Triangles. Each list of vertex data is as long as `positions`, or empty where that is allowed.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// May be empty.
    pub uvs: Vec<[f32; 2]>,
    /// Linear RGBA. May be empty.
    pub colours: Vec<[f32; 4]>,
    /// The same number for each vertex, with weights that sum to 1. May be empty.
    pub influences: Vec<Influence>,
    pub indices: Vec<u32>,
    pub material: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// An index into the skin's joints.
    pub slot: u16,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    /// Linear RGBA.
    pub colour: [f32; 4],
    pub texture: Option<Texture>,
    /// Texels with less alpha than this are not drawn.
    pub alpha_cutoff: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self { name: String::new(), colour: [0.62, 0.62, 0.62, 1.0], texture: None, alpha_cutoff: 0.0 }
    }
}

impl Material {
    /// A plain material, named for its colour.
    pub fn of_srgb(rgb: [u8; 3]) -> Self {
        let [red, green, blue] = rgb.map(|byte| match f32::from(byte) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        });
        Self {
            name: format!("#{:02x}{:02x}{:02x}", rgb[0], rgb[1], rgb[2]),
            colour: [red, green, blue, 1.0],
            ..Self::default()
        }
    }
}

impl Mesh {
    pub fn influences_of(&self, vertex: usize) -> &[Influence] {
        let each = self.influences.len() / self.positions.len().max(1);
        &self.influences[vertex * each..(vertex + 1) * each]
    }

    /// Normals averaged over the triangles at each vertex, by area.
    pub fn smooth_normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for triangle in self.indices.chunks_exact(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| self.positions[triangle[corner] as usize]);
            triangle.iter().for_each(|&vertex| normals[vertex as usize] += (b - a).cross(c - a));
        }
        normals.iter().map(|normal| normal.normalize_or(Vec3::Y)).collect()
    }
}

/// A name or an index that is none of a model's clips.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("there is no clip {wanted:?} among its {count}, which `animtune inspect` lists{hint}")]
pub struct NoSuchClip {
    wanted: String,
    count: usize,
    /// Names the closest clip, or is empty.
    hint: String,
}

impl Model {
    /// Each name that a clip answers to, with the clip. The former names come last.
    pub fn clip_names(&self) -> impl Iterator<Item = (usize, &str)> {
        let former = self.former_names.iter().map(|(&clip, name)| (clip, name.as_str()));
        self.clips.iter().map(Clip::name).enumerate().chain(former)
    }

    pub fn clip_index(&self, name: &str) -> Option<usize> {
        self.clip_names().find(|&(_, own)| own == name).map(|(clip, _)| clip)
    }

    /// Whether `wanted` is the name of the clip called `name`, or its former one.
    pub fn is_name_of(&self, wanted: &str, name: &str) -> bool {
        self.clip_index(wanted).is_some_and(|clip| self.clips[clip].name() == name)
    }

    /// A clip's name before any was named after its file.
    pub fn former_name(&self, clip: usize) -> &str {
        self.former_names.get(&clip).map_or(self.clips[clip].name(), String::as_str)
    }

    /// Decodes the textures for the preview, with a warning for each that is damaged.
    pub fn decode_textures(&mut self) {
        for texture in self.materials.iter().filter_map(|material| material.texture.as_ref()) {
            if let Err(cause) = texture.image.preview() {
                let warning = format!("a texture is not shown: {cause}");
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
    }

    /// Whether any clip moves the joint against its parent.
    pub fn is_animated(&self, joint: usize) -> bool {
        self.clips.iter().flat_map(|clip| clip.tracks.iter()).any(|track| track.joint == joint && track.moves())
    }

    /// A clip by its name, or else by its index, as a command line gives it.
    pub fn find_clip(&self, wanted: &str) -> Result<usize, NoSuchClip> {
        let count = self.clips.len();
        let found = self.clip_index(wanted).or_else(|| wanted.parse().ok().filter(|&index| index < count));
        found.ok_or_else(|| NoSuchClip {
            wanted: wanted.to_owned(),
            count,
            hint: closest_hint(wanted, self.clips.iter().map(Clip::name)),
        })
    }

    pub(super) fn check_size(&self) -> Result<(), LimitError> {
        let mut depths = vec![0; self.skeleton.joints().len()];
        for &node in self.skeleton.parents_first() {
            depths[node] = 1 + self.skeleton.parent(node).map_or(0, |parent| depths[parent]);
        }
        limits::NODES.check(depths.len())?;
        limits::DEPTH.check(depths.into_iter().max().unwrap_or(0))?;
        limits::KEYS
            .check(self.clips.iter().flat_map(|clip| clip.tracks.iter()).map(|track| track.times.len()).sum())?;
        let vertices = |part: &Part| part.mesh.positions.len();
        let mut seen = HashSet::new();
        let is_held = |part: &&Part| part.skin.is_some() || seen.insert(Arc::as_ptr(&part.mesh));
        limits::VERTICES.check(self.parts.iter().filter(is_held).map(vertices).sum())?;
        limits::PLACED_VERTICES.check(self.parts.iter().map(vertices).sum())
    }

    /// A model with nothing in it.
    pub fn empty() -> Self {
        Self {
            skeleton: Skeleton::empty(),
            clips: Vec::new(),
            parts: Vec::new(),
            skins: Vec::new(),
            materials: Vec::new(),
            warnings: Vec::new(),
            side_files: Vec::new(),
            source: None,
            unit: FileUnit::Metres,
            pivots: BTreeMap::new(),
            scale_holders: BTreeMap::new(),
            former_names: BTreeMap::new(),
        }
    }

    /// A copy with more nodes after its own, unless they form a cycle. A name that is taken gets a number.
    pub fn with_nodes(&self, more: Vec<Joint>) -> Option<Self> {
        let mut joints = [self.skeleton.joints(), &more].concat();
        let names = unique_names(joints.iter().map(|joint| Some(joint.name.as_str())), "node");
        joints.iter_mut().zip(names).for_each(|(joint, name)| joint.name = name);
        Some(Self { skeleton: Skeleton::new(joints).ok()?, ..self.clone() })
    }

    /// The same model with the roots among its first `count` nodes hung from `parent`, unless that forms a cycle.
    pub fn with_roots_under(self, count: usize, parent: usize) -> Option<Self> {
        let mut joints = self.skeleton.joints().to_vec();
        joints.iter_mut().take(count).for_each(|joint| joint.parent = joint.parent.or(Some(parent)));
        Some(Self { skeleton: Skeleton::new(joints).ok()?, ..self })
    }

    /// A copy that hangs from one more node, which is the last.
    pub fn with_root(&self, root: Joint) -> Option<Self> {
        let count = self.skeleton.joints().len();
        self.with_nodes(vec![root])?.with_roots_under(count, count)
    }

    /// Whether a node only holds a skinned mesh, which follows its joints and not that node.
    pub fn only_holds_a_skin(&self, node: usize) -> bool {
        self.parts.iter().any(|part| part.node == node && part.skin.is_some()) && self.skeleton.is_tip(node)
    }

    /// A copy in which the nodes of these names have no meshes.
    pub fn without_meshes_named(&self, names: &[String]) -> Self {
        let nodes: Vec<usize> = names.iter().filter_map(|name| self.skeleton.find(name)).collect();
        let mut model = self.clone();
        model.parts.retain(|part| !nodes.contains(&part.node));
        if let Some(source) = model.source.as_mut().filter(|_| !nodes.is_empty()).map(Arc::make_mut) {
            source.morphs.retain(|track| !nodes.contains(&track.node));
            for node in nodes {
                let fields = source.json.pointer_mut(&format!("/nodes/{node}")).and_then(|own| own.as_object_mut());
                if let Some(fields) = fields {
                    fields.retain(|key, _| !["mesh", "skin", "weights"].contains(&key.as_str()));
                }
            }
        }
        model
    }

    /// Calls `each` with the position and the normal (not of unit length) of every vertex of `part`, in the space that
    /// the joints' matrices lead to.
    pub fn deform(&self, part: &Part, from_joint: &[Affine3A], mut each: impl FnMut(Vec3, Vec3)) {
        let mesh = &part.mesh;
        if let Some(matrix) = part.rigid_matrix(from_joint) {
            let for_normals = normal_matrix(matrix.matrix3);
            for (&position, &normal) in mesh.positions.iter().zip(&mesh.normals) {
                each(matrix.transform_point3(position), (for_normals * Vec3A::from(normal)).into());
            }
            return;
        }
        let palette: Vec<Affine3A> = part.skin.map_or_else(Vec::new, |skin| {
            let Skin { joints, joint_from_mesh } = &self.skins[skin];
            joints.iter().zip(joint_from_mesh).map(|(&joint, &bind)| from_joint[joint] * bind).collect()
        });
        for (vertex, (&position, &normal)) in mesh.positions.iter().zip(&mesh.normals).enumerate() {
            let mut matrix = Affine3A::ZERO;
            for influence in mesh.influences_of(vertex).iter().filter(|influence| influence.weight > 0.0) {
                let joint = &palette[usize::from(influence.slot)];
                matrix.matrix3 += joint.matrix3 * influence.weight;
                matrix.translation += joint.translation * influence.weight;
            }
            each(matrix.transform_point3(position), (normal_matrix(matrix.matrix3) * Vec3A::from(normal)).into());
        }
    }
}

/// The inverse transpose up to a positive factor, which stays finite when a scale is zero.
fn normal_matrix(m: Mat3A) -> Mat3A {
    let cofactors = Mat3A::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis));
    cofactors * m.x_axis.dot(cofactors.x_axis).signum()
}

/// Names that presets can refer to: a missing one becomes `node_3`, and a repeat `Hand#2`.
pub(crate) fn unique_names<'a>(names: impl Iterator<Item = Option<&'a str>> + Clone, kind: &str) -> Vec<String> {
    let given: HashSet<&str> = names.clone().flatten().collect();
    let mut uses: std::collections::HashMap<String, usize> = std::collections::HashMap::new();
    let unique = |(index, name): (usize, Option<&str>)| {
        let name = name.filter(|name| !name.trim().is_empty());
        let base = name.map_or_else(|| format!("{kind}_{index}"), String::from);
        if name.is_none() && given.contains(base.as_str()) {
            return (2..).map(|n| format!("{base}##{n}")).find(|made| !given.contains(made.as_str())).unwrap_or(base);
        }
        let count = uses.entry(base.clone()).or_insert(0);
        loop {
            *count += 1;
            let made = if *count == 1 { base.clone() } else { format!("{base}#{count}") };
            if *count == 1 || !given.contains(made.as_str()) {
                return made;
            }
        }
    };
    names.enumerate().map(unique).collect()
}
