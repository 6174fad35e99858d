//! What an export is for, and the files that it is made of.

use crate::preset::record::choice;
use std::path::PathBuf;

choice! {
    /// What an export is for.
    pub enum Target {
        /// The preset without its authoring data, for Rust or a port of your own
        Json = "json",
        /// The preset, and a package with a C# runtime and components
        Unity = "unity",
        /// The preset, a scene that plays it, the addon, and Curve resources
        Godot = "godot",
        /// The preset, CurveTable CSVs, and a DataTable CSV for each current
        Unreal = "unreal",
        /// The preset, and your model with what was authored as named clips
        Gltf = "gltf",
        /// The hierarchy section, whole, as a rig that opens again
        Xml = "xml",
        /// The preset, the C library with its header, and an example that checks them
        C = "c",
        /// The preset and its model, for the plugin to load as assets
        Bevy = "bevy",
    }
}

#[derive(Clone, Debug)]
pub struct OutFile {
    /// Within the folder.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether every preset's export has this same file, as it has the code and the guide.
    pub(super) is_common: bool,
    /// Whether the user or the engine is meant to change it. It is then kept, and does not stop the export.
    pub(super) gives_way: bool,
}

impl OutFile {
    pub(super) fn new(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into(), is_common: false, gives_way: false }
    }

    pub(super) fn to_start_from(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { gives_way: true, ..Self::new(path, bytes) }
    }

    pub(super) fn common(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { is_common: true, ..Self::new(path, bytes) }
    }
}
