//! Between Godot's vectors and the runtime's.

use animtune::glam::{Affine3A, Vec2, Vec3};
use godot::prelude::*;

pub fn vec2(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(vec3);
    Affine3A::from_cols(x.into(), y.into(), z.into(), vec3(transform.origin).into())
}

pub fn transform3d(matrix: Affine3A) -> Transform3D {
    let [x, y, z, origin] = [matrix.x_axis, matrix.y_axis, matrix.z_axis, matrix.w_axis].map(|own| vector3(own.into()));
    Transform3D::from_cols(x, y, z, origin)
}

/// The matrix as a joint of a pose holds it.
pub fn joint_transform(matrix: Affine3A) -> animtune::runtime::pose::Transform {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    animtune::runtime::pose::Transform { translation, rotation: rotation.normalize(), scale }
}
