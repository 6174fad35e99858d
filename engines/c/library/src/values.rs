//! Vectors, transforms and matrices as C holds them.

use rust::{
    glam::{Affine3A, Mat4, Quat, Vec3},
    runtime::pose::Transform,
};

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct AnimtuneVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a unit quaternion.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AnimtuneQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A joint's place in its parent's space: scaled, then turned, then moved.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AnimtuneTransform {
    pub translation: AnimtuneVec3,
    pub rotation: AnimtuneQuat,
    pub scale: AnimtuneVec3,
}

/// A 4 by 4 matrix, column by column as in glTF and OpenGL, so that 12, 13 and 14 are its translation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AnimtuneMatrix {
    pub m: [f32; 16],
}

impl From<Vec3> for AnimtuneVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<AnimtuneVec3> for Vec3 {
    fn from(AnimtuneVec3 { x, y, z }: AnimtuneVec3) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Transform> for AnimtuneTransform {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { translation: translation.into(), rotation: AnimtuneQuat { x, y, z, w }, scale: scale.into() }
    }
}

impl From<AnimtuneTransform> for Transform {
    fn from(AnimtuneTransform { translation, rotation, scale }: AnimtuneTransform) -> Self {
        let rotation = Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w);
        Self { translation: translation.into(), rotation, scale: scale.into() }
    }
}

impl From<Affine3A> for AnimtuneMatrix {
    fn from(matrix: Affine3A) -> Self {
        Self { m: Mat4::from(matrix).to_cols_array() }
    }
}

impl From<AnimtuneMatrix> for Affine3A {
    fn from(matrix: AnimtuneMatrix) -> Self {
        Self::from_mat4(Mat4::from_cols_array(&matrix.m))
    }
}
