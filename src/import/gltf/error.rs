//! Why a glTF cannot be read, and where in it.

use crate::{
    import::{FileError, texture::PictureError},
    preset::limits::LimitError,
    runtime::pose::PoseError,
};
use gltf::json::mesh::Semantic;
use std::{fmt, path::PathBuf};

#[derive(Debug, thiserror::Error)]
pub(in crate::import) enum GltfError {
    #[error("{place}: {cause}")]
    Within { place: Place, cause: Box<GltfError> },
    #[error("it does not exist")]
    DoesNotExist,
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Pose(#[from] PoseError),

    // The file as a whole.
    #[error("this is not a model that animtune reads; export it as .glb, .gltf, .fbx or .bvh")]
    UnknownFormat,
    #[error("the file is cut short inside its header")]
    HeaderCutShort,
    #[error("this is glTF version {version}; export it as glTF 2.0")]
    GlbVersion { version: usize },
    #[error("the file is cut short or damaged: its header says {stated} bytes, and it has {actual}")]
    GlbLength { stated: usize, actual: usize },
    #[error("the file is damaged: {0}")]
    GlbDamaged(gltf::Error),
    #[error("{}: {}", if .0.is_eof() { "the file is cut short" } else { "its JSON is not valid" }, .0)]
    Json(serde_json::Error),
    #[error("this JSON is not a glTF model: it has no asset.version")]
    NoVersion,
    #[error("this is glTF {version}; export it as glTF 2.0")]
    AssetVersion { version: String },
    #[error("it needs the extension {name}; export it without")]
    NeedsExtension { name: String },
    #[error("not valid glTF: {0}")]
    Schema(serde_path_to_error::Error<serde_json::Error>),
    #[error("not valid glTF: {0}")]
    UnpackedSchema(serde_json::Error),

    // Buffers and images.
    #[error("it has no data")]
    NoData,
    #[error("buffers[{buffer}] is cut short: it has {actual} of {stated} bytes")]
    BufferCutShort { buffer: usize, actual: usize, stated: u64 },
    #[error("its data URI is not base64")]
    NotBase64,
    #[error("its data is damaged: {0}")]
    Base64(base64::DecodeError),
    #[error("{uri:?} is a network address; put the file beside the model")]
    NetworkAddress { uri: String },
    #[error("{} is missing; keep it beside the model, or export a .glb", path.display())]
    MissingFile { path: PathBuf },
    #[error(transparent)]
    SideFile(#[from] FileError),
    #[error("bufferViews[{view}] does not exist")]
    NoSuchView { view: usize },
    #[error("bufferViews[{view}] runs past the end of its buffer")]
    ViewOverruns { view: usize },
    #[error("it has no PNG, JPEG or WebP image")]
    NoImage,
    #[error("images[{image}] has no data")]
    EmptyImage { image: usize },
    #[error(transparent)]
    Picture(#[from] PictureError),

    // Compression.
    #[error("its compressed data runs past the end of its buffer")]
    PackedOverruns,
    #[error("its meshopt data is damaged, or unpacks to more than the limit of {} MiB", most_bytes >> 20)]
    MeshoptTooLarge { most_bytes: usize },
    #[error("its meshopt data is damaged, or has elements of more than 128 bytes")]
    MeshoptDamaged,
    #[error("the meshopt filter {name} cannot be undone on elements of {stride} bytes")]
    MeshoptFilter { name: String, stride: usize },
    #[error("its Draco data is damaged: {0}")]
    DracoDamaged(draco_core::DracoError),
    #[error("its Draco data is damaged: it has no indices")]
    DracoLacksIndices,
    #[error("its Draco data is damaged: it lacks {name}")]
    DracoLacksAttribute { name: String },

    // Accessors.
    #[error("its type is unknown")]
    UnknownType,
    #[error("it has {width} numbers to an element, where {needed} are needed")]
    WrongWidth { width: usize, needed: usize },
    #[error("it claims {count} elements and has no data")]
    ElementsWithoutData { count: usize },
    #[error("its {count} elements run past the end of their data")]
    ElementsOverrun { count: usize },
    #[error("its index type is unknown")]
    UnknownIndexType,
    #[error("a sparse index is out of range")]
    SparseIndex,
    #[error("a value is NaN or infinite")]
    NotFinite,

    // Nodes and skins.
    #[error("the model has no nodes")]
    NoNodes,
    #[error("nodes: {0}")]
    Skeleton(PoseError),
    #[error("nodes[{node}]: child {child} does not exist")]
    NoSuchChild { node: usize, child: usize },
    #[error("nodes[{node}] has two parents")]
    TwoParents { node: usize },
    #[error("nodes[{node}]: skin {skin} does not exist")]
    NoSuchSkin { node: usize, skin: usize },
    #[error("the scene has a node that does not exist")]
    NoSuchSceneNode,
    #[error("node {node} does not exist")]
    NoSuchJoint { node: usize },
    #[error("it has {matrices} inverse bind matrices for {joints} joints")]
    TooFewBindMatrices { matrices: usize, joints: usize },

    // Meshes.
    #[error("{semantic:?} has {values} values for {vertices} vertices")]
    AttributeCount { semantic: Semantic, values: usize, vertices: usize },
    #[error("a triangle uses a vertex that does not exist")]
    NoSuchVertex,
    #[error("a vertex is bound to a joint that its skin does not have")]
    JointOutsideSkin,
    #[error("its instances do not all have the same attributes")]
    UnevenInstances,

    // Clips.
    #[error("channel {channel} has no sampler")]
    NoSampler { channel: usize },
    #[error("channel {channel} drives node {node}, which does not exist")]
    NoSuchTarget { channel: usize, node: usize },
}

impl GltfError {
    pub(super) fn within(self, place: Place) -> Self {
        Self::Within { place, cause: Box::new(self) }
    }
}

/// A part of a glTF, by its index or its name.
#[derive(Debug)]
pub(in crate::import) enum Place {
    Accessor(usize),
    Buffer(usize),
    BufferView(usize),
    Channel(usize),
    Clip(String),
    Mesh(usize),
    Node(usize),
    Skin(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accessor(index) => write!(f, "accessors[{index}]"),
            Self::Buffer(index) => write!(f, "buffers[{index}]"),
            Self::BufferView(index) => write!(f, "bufferViews[{index}]"),
            Self::Channel(index) => write!(f, "channel {index}"),
            Self::Clip(name) => write!(f, "clip {name:?}"),
            Self::Mesh(index) => write!(f, "meshes[{index}]"),
            Self::Node(index) => write!(f, "nodes[{index}]"),
            Self::Skin(index) => write!(f, "skins[{index}]"),
        }
    }
}
