//! Skeletons, clips and poses: sampling, blending and inverse kinematics.
//!
//! A joint is an index into its [`Skeleton`]. "Model space" is the space above the skeleton's roots.

pub(crate) mod clip;
mod fade;
mod ik;
mod layer;
mod matrices;
mod mean;
mod mixer;
mod packed;
mod skeleton;
mod workspace;

pub use clip::{Clip, Interpolation, Track};
pub(crate) use fade::Fade;
pub use ik::TwoBoneChain;
pub(crate) use layer::{Layer, span_of};
pub use layer::{Mask, Space};
pub use matrices::MatrixStage;
pub(crate) use mean::{Mean, PackedPose};
pub use mixer::Mixer;
pub(crate) use packed::LazyClip;
pub use packed::PackedClip;
pub use skeleton::{Joint, Skeleton};
pub(crate) use workspace::Workspace;

use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3};

/// Why a skeleton or a clip could not be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PoseError {
    /// The named joint's parent does not exist, or is the joint itself or one below it.
    #[error("joint {0:?} has a parent that is missing or below it")]
    BadParent(String),
    /// A transform, a key or a time is NaN or infinite.
    #[error("a value is NaN or infinite")]
    NotFinite,
    /// A track's times go backward.
    #[error("its key times go backward")]
    TimesOutOfOrder,
    /// A track has no keys, or not the number of values that its times call for.
    #[error("it has {values} values for {times} key times")]
    KeyCount {
        /// The number of key times.
        times: usize,
        /// The number of values.
        values: usize,
    },
}

/// A joint's place in its parent's space: scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's units.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Along the joint's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// No change.
    pub const IDENTITY: Self = Self::from_translation(Vec3::ZERO);

    /// A move with no turn or scale.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// The parts of a matrix that has no shear.
    pub(crate) fn of_matrix(matrix: Affine3A) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { translation, rotation, scale }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }

    /// The matrix from the joint's space to its parent's.
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// `share` of the way to `other`, turning the short way. It is exact at 0 and at 1.
    #[inline(always)]
    pub fn mix(&self, other: &Self, share: f32) -> Self {
        match share {
            ..=0.0 => *self,
            1.0.. => *other,
            _ if self == other => *self,
            _ => Self {
                translation: self.translation.lerp(other.translation, share),
                rotation: slerp(self.rotation, other.rotation, share),
                scale: self.scale.lerp(other.scale, share),
            },
        }
    }
}

/// A local transform for each joint of a skeleton.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    locals: Vec<Transform>,
}

impl Pose {
    /// The skeleton's rest pose.
    pub fn rest(skeleton: &Skeleton) -> Self {
        Self { locals: skeleton.joints().iter().map(|joint| joint.rest).collect() }
    }

    /// Goes back to the rest pose without allocating.
    pub fn reset(&mut self, skeleton: &Skeleton) {
        self.locals.clear();
        self.locals.extend(skeleton.joints().iter().map(|joint| joint.rest));
    }

    /// A joint's transform in its parent's space, or the identity for a joint that the pose lacks.
    #[inline]
    pub fn local(&self, joint: usize) -> Transform {
        self.locals.get(joint).copied().unwrap_or(Transform::IDENTITY)
    }

    /// Sets a joint's transform in its parent's space. A joint that the pose lacks is ignored.
    #[inline]
    pub fn set_local(&mut self, joint: usize, transform: Transform) {
        if let Some(local) = self.locals.get_mut(joint) {
            *local = transform;
        }
    }

    /// Turns a joint in its parent's space.
    #[inline]
    pub(crate) fn turn(&mut self, joint: usize, turn: Quat) {
        if let Some(local) = self.locals.get_mut(joint) {
            local.rotation = turn * local.rotation;
        }
    }

    /// Moves every joint `share` of the way to `other`.
    pub fn blend(&mut self, other: &Self, share: f32) {
        for (local, other) in self.locals.iter_mut().zip(&other.locals) {
            *local = local.mix(other, share);
        }
    }

    /// Fills `model_from_joint` with each joint's matrix to model space. It allocates only to grow the vector.
    pub fn model_matrices(&self, skeleton: &Skeleton, model_from_joint: &mut Vec<Affine3A>) {
        model_from_joint.resize(skeleton.joints().len(), Affine3A::IDENTITY);
        for &joint in skeleton.parents_first() {
            let local = self.local(joint).matrix();
            model_from_joint[joint] = skeleton.parent(joint).map_or(local, |parent| model_from_joint[parent] * local);
        }
    }

    /// One joint's matrix to model space.
    pub fn model_matrix(&self, skeleton: &Skeleton, joint: usize) -> Affine3A {
        skeleton.chain_to_root(joint).fold(Affine3A::IDENTITY, |below, above| self.local(above).matrix() * below)
    }

    /// Becomes `other`, which is of the same skeleton, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        let count = self.locals.len().min(other.locals.len());
        self.locals[..count].copy_from_slice(&other.locals[..count]);
    }

    /// Moves the whole model by a rigid motion in its own space, which `roots` take up.
    pub(crate) fn move_roots(&mut self, roots: &[usize], turn: Quat, shift: Vec3) {
        for &root in roots {
            let local = self.local(root);
            let moved = Transform {
                translation: turn * local.translation + shift,
                rotation: (turn * local.rotation).normalize(),
                ..local
            };
            self.set_local(root, moved);
        }
    }

    /// Turns a joint so that its axes in model space are `axes`, which may be scaled or mirrored as it is.
    pub(crate) fn orient(&mut self, skeleton: &Skeleton, joint: usize, axes: Mat3A) {
        let local = self.local(joint);
        let turn =
            self.parent_matrix(skeleton, joint).matrix3.inverse() * axes * Mat3A::from_diagonal(local.scale.recip());
        let turn = Mat3A::from_cols(turn.x_axis.normalize(), turn.y_axis.normalize(), turn.z_axis.normalize());
        if turn.is_finite() {
            self.set_local(joint, Transform { rotation: unit_rotation(Quat::from_mat3a(&turn)), ..local });
        }
    }

    /// Moves a joint by a vector in model space.
    #[cfg(feature = "tools")]
    pub(crate) fn shift(&mut self, skeleton: &Skeleton, joint: usize, by: Vec3) {
        let by = self.parent_matrix(skeleton, joint).inverse().transform_vector3(by);
        let local = self.local(joint);
        if by.is_finite() {
            self.set_local(joint, Transform { translation: local.translation + by, ..local });
        }
    }

    /// The matrix from a joint's parent to model space.
    pub(crate) fn parent_matrix(&self, skeleton: &Skeleton, joint: usize) -> Affine3A {
        skeleton.parent(joint).map_or(Affine3A::IDENTITY, |parent| self.model_matrix(skeleton, parent))
    }
}

/// Turns `share` of the short way from one rotation to another, at an even rate.
#[inline]
fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    /// The cosine of half the angle between the two, above which three terms of sin tθ / sin θ are as good as all.
    const NEAR: f32 = 0.9;
    let cos = from.dot(to);
    if cos.abs() < NEAR {
        return from.slerp(to, share).normalize();
    }
    let (t, gap) = (Vec2::new(1.0 - share, share), cos.abs() - 1.0);
    let term = |i: f32| (t * t - i * i) * (gap * (1.0 / (i * (2.0 * i + 1.0))));
    let weights = t * (1.0 + term(1.0) * (1.0 + term(2.0) * (1.0 + term(3.0))));
    nearer_unit(from * weights.x + to * weights.y.copysign(cos))
}

/// A rotation that rounding has put off unit length, brought back without a square root.
#[inline]
fn nearer_unit(rotation: Quat) -> Quat {
    let squared = rotation.length_squared();
    if (squared - 1.0).abs() < 1e-3 { rotation * (1.5 - 0.5 * squared) } else { rotation.normalize() }
}

/// `rotation` at unit length, or no rotation where it has no length.
pub(crate) fn unit_rotation(rotation: Quat) -> Quat {
    glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
