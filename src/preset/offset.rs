//! A pose as each joint's difference from rest, which can be added and subtracted without the skeleton.

use super::{Vector, record::record, vector::to_six_places};
use glam::{Quat, Vec3, Vec4};

record! {
    /// A quaternion. It need not be of unit length.
    #[serde(default)]
    pub struct Rotation {
        /// Its X part.
        x: f64 = 0.0 => X("X", Plain, -2.0, 2.0),
        /// Its Y part.
        y: f64 = 0.0 => Y("Y", Plain, -2.0, 2.0),
        /// Its Z part.
        z: f64 = 0.0 => Z("Z", Plain, -2.0, 2.0),
        /// Its real part.
        w: f64 = 1.0 => W("W", Plain, -2.0, 2.0),
    }
}

impl Rotation {
    /// The same rotation, for maths. One of no length is no rotation.
    pub fn to_quat(&self) -> Quat {
        Vec4::from([self.x, self.y, self.z, self.w].map(|part| part as f32))
            .try_normalize()
            .map_or(Quat::IDENTITY, Quat::from_vec4)
    }
}

/// Keeps six decimals, so that a preset stays readable.
impl From<Quat> for Rotation {
    fn from(rotation: Quat) -> Self {
        let [x, y, z, w] = (rotation * rotation.w.signum()).to_array().map(to_six_places);
        Self { x, y, z, w, ..Self::default() }
    }
}

record! {
    /// How one joint of a pose differs from its base.
    #[serde(default)]
    pub struct JointOffset {
        /// The joint's name.
        joint: String = String::new(),
        /// Added to the joint's translation, in its parent's space and units.
        translation: Vector = Vector::default(),
        /// Multiplied onto the right of the joint's rotation, so it is about the joint's own axes.
        rotation: Rotation = Rotation::default(),
    }
}

impl JointOffset {
    /// The offset, unless it is too small to matter.
    pub(crate) fn of(joint: &str, translation: Vec3, rotation: Quat) -> Option<Self> {
        let matters = translation.abs().max_element() > 2e-6 || rotation.xyz().abs().max_element() > 2e-6;
        matters.then(|| Self {
            joint: joint.to_owned(),
            translation: translation.into(),
            rotation: rotation.into(),
            ..Self::default()
        })
    }
}

/// `base` + (`pose` − `reference`), which for a rotation is `base · reference⁻¹ · pose`.
pub(crate) fn sum([base, pose, reference]: [&[JointOffset]; 3]) -> Vec<JointOffset> {
    let mut seen = std::collections::HashSet::new();
    let names = [base, pose, reference]
        .into_iter()
        .flatten()
        .map(|offset| offset.joint.as_str())
        .filter(|name| seen.insert(*name));
    let offset = |name: &str| {
        let of = |offsets: &[JointOffset]| {
            offsets
                .iter()
                .rfind(|offset| offset.joint == name)
                .map_or((Vec3::ZERO, Quat::IDENTITY), |own| (own.translation.to_vec3(), own.rotation.to_quat()))
        };
        let [base, pose, reference] = [base, pose, reference].map(of);
        JointOffset::of(name, base.0 + pose.0 - reference.0, base.1 * reference.1.inverse() * pose.1)
    };
    names.filter_map(offset).collect()
}
