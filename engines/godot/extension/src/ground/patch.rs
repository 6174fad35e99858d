//! A square of ground that is known to be one plane with nothing on it, so that it needs no rays.
//!
//! Most of a level is floor, and rays would be half of what a character costs. A convex face that holds a square's four
//! corners holds all of it, and one query shows that nothing stands there.

use super::rays::{Hit, Rays};
use crate::space::{transform3d, vector3};
use animtune::{
    glam::{Affine3A, Quat, Vec3, Vec3Swizzles},
    runtime::Surface,
};
use godot::{
    classes::{BoxShape3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, physics_server_3d::ShapeType},
    prelude::*,
};

// These are in metres, for a character at its own size.

/// A step reaches about this far from the character.
const REACH: f32 = 1.2;
/// A ray is answered if it starts no further than this above the plane.
const HEADROOM: f32 = 0.8;
/// What is nearer than this to the plane is part of it.
const FLAT_WITHIN: f32 = 0.005;

/// A plane whose normal has less Y than this is too steep to be worth a survey. It is about 45°.
const STEEPEST: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct Patch {
    body: Rid,
    centre: Vec3,
    normal: Vec3,
    half_width: f32,
    scale: f32,
}

impl Patch {
    fn point_under(&self, place: Vec3) -> Vec3 {
        place.with_y(self.centre.y - self.normal.xz().dot((place - self.centre).xz()) / self.normal.y)
    }

    /// Whether a hit is on its plane.
    pub fn has(&self, hit: &Hit) -> bool {
        let point = hit.surface.point;
        hit.body == self.body && (point.y - self.point_under(point).y).abs() < FLAT_WITHIN * self.scale
    }

    /// None where it cannot tell.
    pub fn surface(&self, from: Vec3, depth: f32) -> Option<Surface> {
        let point = self.point_under(from);
        let is_over_it = (from - self.centre).xz().abs().max_element() <= self.half_width;
        let is_in_reach = (0.0..=depth.min(HEADROOM * self.scale)).contains(&(from.y - point.y));
        (is_over_it && is_in_reach).then(|| Surface::new(point, self.normal))
    }
}

pub struct Surveyor {
    query: Gd<PhysicsShapeQueryParameters3D>,
    space_above: Gd<BoxShape3D>,
    shape_key: Variant,
    face_key: Variant,
}

/// A shape of a body, and a triangle of that if it has any.
#[derive(Clone, Copy, PartialEq)]
struct Face {
    shape: i32,
    triangle: Option<i32>,
}

impl Surveyor {
    pub fn new(passed_through: &Array<Rid>) -> Self {
        let (mut query, space_above) = (PhysicsShapeQueryParameters3D::new_gd(), BoxShape3D::new_gd());
        query.set_exclude(passed_through);
        query.set_shape(&space_above);
        Self { query, space_above, shape_key: "shape".to_variant(), face_key: "face_index".to_variant() }
    }

    fn last_face(&self, rays: &Rays) -> Option<Face> {
        let triangle = rays.last_hit.get_or_nil(&self.face_key).try_to().ok().filter(|&index: &i32| index >= 0);
        Some(Face { shape: rays.last_hit.get_or_nil(&self.shape_key).try_to().ok()?, triangle })
    }

    /// `under` must be the last hit of `rays`. The patch covers the steps of a character that goes by `travel` from there.
    pub fn patch_round(&mut self, under: &Hit, travel: Vec3, scale: f32, rays: &mut Rays) -> Option<Patch> {
        let Surface { point, normal, .. } = under.surface;
        let face = self.last_face(rays).filter(|_| under.is_still && normal.y >= STEEPEST)?;
        if face.triangle.is_none() && !is_convex(under.body, face.shape) {
            return None;
        }
        let half_width = REACH * scale + travel.xz().length();
        let mut patch = Patch { body: under.body, centre: point, normal, half_width, scale };
        patch.centre = patch.point_under(point + travel);
        for (x, z) in [(-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)] {
            let corner = patch.point_under(patch.centre + Vec3::new(x, 0.0, z) * half_width);
            let hit = rays.cast(corner + Vec3::Y * HEADROOM * scale, 2.0 * HEADROOM * scale)?;
            if !patch.has(&hit) || self.last_face(rays) != Some(face) {
                return None;
            }
        }
        self.is_clear(&patch, rays).then_some(patch)
    }

    fn is_clear(&mut self, patch: &Patch, rays: &mut Rays) -> bool {
        let (width, height) = (2.0 * patch.half_width / patch.normal.y, HEADROOM * patch.scale);
        self.space_above.set_size(vector3(Vec3::new(width, height, width)));
        let middle = patch.centre + patch.normal * (0.5 * height + 2.0 * FLAT_WITHIN * patch.scale);
        let turn = Quat::from_rotation_arc(Vec3::Y, patch.normal);
        self.query.set_transform(transform3d(Affine3A::from_rotation_translation(turn, middle)));
        self.query.set_collision_mask(rays.layers);
        rays.space().is_some_and(|space| space.intersect_shape_ex(&self.query).max_results(1).done().is_empty())
    }
}

fn is_convex(body: Rid, shape: i32) -> bool {
    let server = PhysicsServer3D::singleton();
    let kind = server.shape_get_type(server.body_get_shape(body, shape));
    [ShapeType::BOX, ShapeType::CONVEX_POLYGON, ShapeType::CYLINDER, ShapeType::WORLD_BOUNDARY].contains(&kind)
}
