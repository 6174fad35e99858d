//! Between Bevy's vectors and the runtime's, which are of another version of glam. Their axes are the same.

use animtune::{glam, runtime::pose};
use bevy::prelude::*;

pub fn to_bevy(vector: glam::Vec3) -> Vec3 {
    vector.to_array().into()
}

pub fn from_bevy(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

pub fn from_global(transform: GlobalTransform) -> glam::Affine3A {
    glam::Affine3A::from_cols_array(&transform.affine().to_cols_array())
}

pub fn from_transform(local: &Transform) -> pose::Transform {
    let rotation = glam::Quat::from_array(local.rotation.to_array());
    pose::Transform { translation: from_bevy(local.translation), rotation, scale: from_bevy(local.scale) }
}

pub fn to_transform(local: pose::Transform) -> Transform {
    let rotation = Quat::from_array(local.rotation.to_array());
    Transform { translation: to_bevy(local.translation), rotation, scale: to_bevy(local.scale) }
}
