//! A level's creases and borders, which are drawn so that faces of one colour can be told apart.

use crate::import::model::Mesh;
use glam::Vec3;
use std::collections::HashMap;

/// Faces whose normals have a smaller cosine than this meet in a crease. It is about 20°.
const CREASE: f32 = 0.94;
/// A mesh with more is a terrain or a scan, on which lines would be noise.
const MOST_TRIANGLES: usize = 200_000;

/// The faces that share an edge.
struct Sides {
    ends: [Vec3; 2],
    first_normal: Vec3,
    is_drawn: bool,
}

/// Corners count as one where they are in one place, since a flat-shaded mesh repeats them.
pub(super) fn of(mesh: &Mesh) -> Vec<[Vec3; 2]> {
    if mesh.indices.len() > 3 * MOST_TRIANGLES {
        return Vec::new();
    }
    let key = |corner: Vec3| (corner + 0.0).to_array().map(f32::to_bits);
    let mut edges: HashMap<[[u32; 3]; 2], Sides> = HashMap::new();
    for triangle in mesh.indices.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[triangle[corner] as usize]);
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        for ends in [[a, b], [b, c], [c, a]] {
            let mut both = ends.map(key);
            both.sort_unstable();
            edges
                .entry(both)
                .and_modify(|sides| sides.is_drawn = sides.first_normal.dot(normal) < CREASE)
                .or_insert(Sides { ends, first_normal: normal, is_drawn: true });
        }
    }
    edges.into_values().filter(|sides| sides.is_drawn).map(|sides| sides.ends).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_has_twelve_edges_and_no_diagonals() {
        let corner = |index: u8| Vec3::from([1, 2, 4].map(|bit| f32::from(index & bit > 0)));
        let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let positions: Vec<Vec3> = faces.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d].map(corner)).collect();
        let edges = of(&Mesh { indices: (0..36).collect(), positions, ..Mesh::default() });
        assert_eq!(edges.iter().map(|[from, to]| from.distance(*to)).collect::<Vec<_>>(), [1.0; 12]);
    }
}
