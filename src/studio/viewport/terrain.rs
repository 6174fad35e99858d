//! A patch of terrain around the scene's origin, as triangles.

use super::scene::Terrain;
use glam::{Vec2, Vec3};

/// In metres: how far the patch reaches, and how fine it is.
pub(super) const REACH: f32 = 30.0;
const SPACING: f32 = 1.0;

#[derive(Default)]
pub(super) struct TerrainMesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// On the ground's own grid.
    pub places: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

impl TerrainMesh {
    /// The vertices lie on the ground's grid, so that they do not swim as it passes.
    pub fn of(terrain: &Terrain) -> Self {
        let side = 2 * (REACH / SPACING) as u32 + 3;
        let (scene_from_ground, height) = (terrain.ground_from_scene.inverse(), &terrain.height);
        let corner = ((terrain.ground_from_scene.translation - REACH) / SPACING).floor() * SPACING;
        let mut mesh = Self::default();
        for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
            let place = corner + Vec2::new(column as f32, row as f32) * SPACING;
            let at = scene_from_ground.transform_point2(place);
            let (y, step) = (height(at), 0.05);
            mesh.positions.push([at.x, y, at.y]);
            mesh.normals.push(
                Vec3::new(y - height(at + Vec2::X * step), step, y - height(at + Vec2::Y * step))
                    .normalize()
                    .to_array(),
            );
            mesh.places.push(place.to_array());
            if row > 0 && column > 0 {
                let own = row * side + column;
                mesh.indices.extend([own, own - side, own - 1, own - 1, own - side, own - side - 1]);
            }
        }
        mesh
    }
}
