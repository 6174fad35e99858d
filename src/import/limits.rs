//! The most that a file may hold.

use crate::preset::limits::Limit;

/// No file that we read is larger.
pub(super) const LARGEST_FILE_BYTES: u64 = 512 << 20;

pub(super) const NODES: Limit = Limit("nodes", 100_000);
/// Joints are followed up to their roots one by one.
pub(super) const DEPTH: Limit = Limit("nodes in a chain", 1000);
pub(super) const KEYS: Limit = Limit("keys", 20_000_000);
/// A rigid mesh counts once, however many copies there are. A skinned one counts for each, since each is deformed.
pub(super) const VERTICES: Limit = Limit("vertices", 10_000_000);
/// Finding a model's size visits every one.
pub(super) const PLACED_VERTICES: Limit = Limit("vertices in all the copies of its meshes", 250_000_000);
pub(super) const PARTS: Limit = Limit("copies of meshes", 2_000_000);
pub(super) const JSON_VALUES: Limit = Limit("JSON values", 8_000_000);
/// What is read from accessors, which may share their data.
pub(super) const NUMBERS: Limit = Limit("numbers", 250_000_000);
pub(super) const CELLS: Limit = Limit("cells in a sheet", 10_000_000);
